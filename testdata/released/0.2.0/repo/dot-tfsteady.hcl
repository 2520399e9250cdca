env        = { MODULES_REF = "v1.4.0" }
source_map = { "example.invalid/org/modules" = ".code" }
vendor     = "third_party"

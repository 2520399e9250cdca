source_map = { "example.com/modules" = ".modules" }

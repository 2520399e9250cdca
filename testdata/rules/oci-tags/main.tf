# fires: defined_tags, freeform_tags
resource "oci_core_vcn" "tagged" {
  defined_tags = {
    "Finance.CostCenter" = "42"
  }
  freeform_tags = {
    team = "web"
  }
}

# near miss: a map that is not set is left alone
resource "oci_core_vcn" "untagged" {
  display_name = "main"
}

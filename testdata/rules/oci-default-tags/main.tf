# fires: defined_tags["Oracle-Tags.CreatedBy"], defined_tags["Oracle-Tags.CreatedOn"]
resource "oci_core_vcn" "tagged" {
  defined_tags = {
    "Finance.CostCenter" = "42"
  }
}

# near miss: a map that is not set is left alone
resource "oci_core_vcn" "untagged" {
  display_name = "main"
}

# fires: parameters
resource "aws_glue_catalog_table" "events" {
  table_type = "EXTERNAL_TABLE"
}

# near miss: a view is not crawled
resource "aws_glue_catalog_table" "report" {
  table_type = "VIRTUAL_VIEW"
}

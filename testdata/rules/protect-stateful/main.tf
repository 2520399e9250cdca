# fires: prevent_destroy
resource "aws_db_instance" "orders" {
  engine = "postgres"
}

# fires: prevent_destroy
resource "azurerm_storage_account" "files" {
  name = "files"
}

# fires: prevent_destroy
resource "google_sql_database_instance" "main" {
  name = "main"
}

# fires: prevent_destroy
resource "vsphere_virtual_disk" "data" {
  size = 20
}

# manual: prevent_destroy
resource "aws_s3_bucket" "by_variable" {
  lifecycle {
    prevent_destroy = var.is_production
  }
}

# near miss: its author has said that it may go
resource "aws_s3_bucket" "scratch" {
  lifecycle {
    prevent_destroy = false
  }
}

# near miss: the cluster holds the data
resource "aws_rds_cluster_instance" "reader" {
  engine = "aurora-postgresql"
}

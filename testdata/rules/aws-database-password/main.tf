# fires: password
resource "aws_db_instance" "main" {
  password = random_password.main.result
}

# fires: master_password
resource "aws_rds_cluster" "main" {
  master_password = var.password
}

# near miss: AWS manages the password
resource "aws_db_instance" "managed" {
  manage_master_user_password = true
}

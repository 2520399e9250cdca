# fires: length, special
resource "random_password" "database" {
  length  = 32
  special = false
}

# near miss: it is no password
resource "random_id" "suffix" {
  byte_length = 4
}

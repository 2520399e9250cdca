# fires: addresses
resource "aws_wafv2_ip_set" "blocked" {
  addresses = []
}

# near miss: Terraform lists the addresses
resource "aws_wafv2_ip_set" "office" {
  addresses = ["192.0.2.0/24"]
}

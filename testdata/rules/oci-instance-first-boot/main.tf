# fires: metadata["ssh_authorized_keys"], metadata["user_data"]
resource "oci_core_instance" "web" {
  metadata = {
    ssh_authorized_keys = var.key
    user_data           = filebase64("boot.sh")
  }
}

# near miss: other keys are updated in place
resource "oci_core_instance" "labelled" {
  metadata = {
    role = "web"
  }
}

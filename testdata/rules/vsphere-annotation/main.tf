# fires: annotation
resource "vsphere_virtual_machine" "noted" {
  annotation = "Web server"
}

# near miss: an unset annotation accepts any text
resource "vsphere_virtual_machine" "plain" {
  name = "web"
}

# fires: clone[0].customize
resource "vsphere_virtual_machine" "customized" {
  clone {
    template_uuid = var.template

    customize {
      dns_server_list = var.dns_servers
    }
  }
}

# near miss: a clone without customization
resource "vsphere_virtual_machine" "plain" {
  clone {
    template_uuid = var.template
  }
}

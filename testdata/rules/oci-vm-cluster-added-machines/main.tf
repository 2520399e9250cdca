# fires: cpu_core_count, db_servers
resource "oci_database_vm_cluster" "grown" {
  cpu_core_count = 4
  db_servers     = var.servers
}

resource "oci_database_vm_cluster_add_virtual_machine" "third" {
  vm_cluster_id = oci_database_vm_cluster.grown.id
}

# near miss: nothing adds machines
resource "oci_database_vm_cluster" "fixed" {
  cpu_core_count = 4
}

# Oracle Cloud Infrastructure. Whole tag maps are in tags.hcl.

rule "oci-default-tags" {
  level     = "opt-in"
  resources = ["oci_*"]
  when      = set(defined_tags)

  case {
    when   = maybe(!set(defined_tags["Oracle-Tags.CreatedBy"]))
    ignore = [defined_tags["Oracle-Tags.CreatedBy"]]
  }

  case {
    when   = maybe(!set(defined_tags["Oracle-Tags.CreatedOn"]))
    ignore = [defined_tags["Oracle-Tags.CreatedOn"]]
  }

  reason   = "OCI records who created the resource, and when."
  cause    = "By default a tenancy adds two Oracle-Tags to every new resource. Where the configuration sets defined_tags, the plan removes them."
  cost     = "Next to none: all other tags stay managed."
  cure     = "List both keys in the provider's ignore_defined_tags."
  versions = "oci 4 and later"
  sources = [
    "https://github.com/oracle/terraform-provider-oci/issues/1283",
    "https://github.com/oci-landing-zones/oci-landing-zone-operating-entities/issues/52",
  ]
}

rule "oci-pool-autoscaled-size" {
  level     = "auto"
  resources = ["oci_core_instance_pool"]
  when = companion("oci_autoscaling_auto_scaling_configuration", auto_scaling_resources[0].id,
    is_enabled != false && policies.is_enabled != false &&
    set(policies.capacity) && policies.capacity[0].min != policies.capacity[0].max
  )
  ignore = [size]

  reason   = "An autoscaling configuration sets the pool's size."
  cause    = "Autoscaling resizes the instance pool. The provider reads back the new size, and each apply resets it."
  cost     = "size sets only the starting size. After that, change the policy's capacity."
  versions = "oci 8"
  sources = [
    "https://github.com/oracle/terraform-provider-oci/blob/v8.28.0/website/docs/r/core_instance_pool.html.markdown",
    "https://github.com/oracle/terraform-provider-oci/blob/v8.28.0/internal/service/core/core_instance_pool_resource.go",
  ]
}

rule "oci-oke-autoscaled-size" {
  level     = "opt-in"
  resources = ["oci_containerengine_node_pool"]
  when      = set(node_config_details[0].size)
  ignore    = [node_config_details[0].size]

  reason   = "The cluster autoscaler sets the pool's size."
  cause    = "The Kubernetes cluster autoscaler resizes the node pool, and each apply resets it. The autoscaler runs in the cluster, so the configuration does not show whether there is one."
  cost     = "size sets only the starting size. Without an autoscaler, the pool has to be resized outside Terraform."
  versions = "oci 4 and later"
  sources  = ["https://github.com/oracle-terraform-modules/terraform-oci-oke/blob/25ef9a02ada3/modules/workers/nodepools.tf"]
}

rule "oci-instance-latest-image" {
  level     = "opt-in"
  resources = ["oci_core_instance"]
  when      = from_data(source_details[0].source_id, "oci_core_images")
  ignore    = [source_details[0].source_id]

  reason   = "A newer image must not replace the boot volume."
  cause    = "The lookup returns another image whenever Oracle publishes one. The apply then replaces the instance's boot volume."
  cost     = "The instance is no longer patched that way, and choosing another image has no effect until it is rebuilt."
  cure     = "Pin the image's OCID."
  versions = "oci 8"
  sources = [
    "https://github.com/oracle/terraform-provider-oci/blob/v8.28.0/website/docs/r/core_instance.html.markdown",
    "https://github.com/oracle-terraform-modules/terraform-oci-oke/blob/25ef9a02ada3/modules/operator/compute.tf",
  ]
}

rule "oci-instance-first-boot" {
  level     = "sensitive"
  resources = ["oci_core_instance"]
  ignore    = [if_set(metadata["ssh_authorized_keys"]), if_set(metadata["user_data"])]

  reason   = "New first-boot data must not replace the instance."
  cause    = "The provider replaces an instance when the user data or the SSH keys in its metadata change."
  cost     = "A new key is not installed, and the old key still opens the instance. Edits to the user data wait for a rebuild."
  cure     = "Manage keys on the running instance, and keep user data to a fixed script."
  versions = "oci 4 and later"
  sources  = ["https://github.com/oracle/terraform-provider-oci/blob/v8.28.0/internal/service/core/core_instance_resource.go"]
}

rule "oci-imported-database-password" {
  level     = "sensitive"
  resources = ["oci_database_db_home", "oci_database_db_system"]
  when      = imported()

  case {
    resources = ["oci_database_db_home"]
    ignore    = [if_set(database[0].admin_password)]
  }

  case {
    resources = ["oci_database_db_system"]
    ignore    = [if_set(db_home[0].database[0].admin_password)]
  }

  reason   = "OCI never returns the password to an import."
  cause    = "An import leaves the admin password empty in the state. The configured one then looks new, and the plan can replace the database home."
  cost     = "A new password in the configuration is not applied, and the old one stays valid."
  versions = "oci 8"
  sources = [
    "https://github.com/oracle/terraform-provider-oci/blob/v8.28.0/website/docs/r/database_db_system.html.markdown",
    "https://github.com/oracle/terraform-provider-oci/blob/v8.28.0/website/docs/r/database_db_home.html.markdown",
  ]
}

rule "oci-vm-cluster-added-machines" {
  level     = "opt-in"
  resources = ["oci_database_vm_cluster"]
  when      = companion("oci_database_vm_cluster_add_virtual_machine", vm_cluster_id)
  ignore    = [cpu_core_count, if_set(db_servers)]

  reason   = "A separate resource adds machines to the cluster."
  cause    = "The cluster reads back the servers and cores that oci_database_vm_cluster_add_virtual_machine added, and plans to return to its own."
  cost     = "Editing cpu_core_count no longer scales the cluster."
  cure     = "Write the new servers and the new core count into the cluster."
  versions = "oci 8"
  sources  = ["https://github.com/oracle/terraform-provider-oci/blob/v8.28.0/website/docs/r/database_vm_cluster_add_virtual_machine.html.markdown"]
}

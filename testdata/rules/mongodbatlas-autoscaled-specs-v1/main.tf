terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 1.41"
    }
  }
}

# fires: replication_specs[0].region_configs[0].electable_specs[0].instance_size
resource "mongodbatlas_advanced_cluster" "scaled" {
  replication_specs {
    region_configs {
      electable_specs {
        instance_size = "M10"
      }
      auto_scaling {
        disk_gb_enabled = true
      }
    }
  }
}

# near miss: auto-scaling is off
resource "mongodbatlas_advanced_cluster" "fixed" {
  replication_specs {
    region_configs {
      electable_specs {
        instance_size = "M10"
      }
    }
  }
}

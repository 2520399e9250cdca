terraform {
  required_providers {
    mongodbatlas = {
      source  = "mongodb/mongodbatlas"
      version = "~> 2.0"
    }
  }
}

# fires: replication_specs[0].region_configs[0].electable_specs.instance_size
resource "mongodbatlas_advanced_cluster" "scaled" {
  replication_specs = [{
    region_configs = [{
      electable_specs = {
        instance_size = "M10"
      }
      auto_scaling = {
        compute_enabled = true
      }
    }]
  }]
}

# manual: replication_specs[0].region_configs[0].electable_specs.instance_size
resource "mongodbatlas_advanced_cluster" "two_regions" {
  replication_specs = [{
    region_configs = [{
      electable_specs = {
        instance_size = "M10"
      }
      auto_scaling = {
        compute_enabled = true
      }
      }, {
      electable_specs = {
        instance_size = "M10"
      }
      auto_scaling = {
        compute_enabled = true
      }
    }]
  }]
}

# near miss: the provider keeps the configured sizes
resource "mongodbatlas_advanced_cluster" "effective" {
  use_effective_fields = true
  replication_specs = [{
    region_configs = [{
      electable_specs = {
        instance_size = "M10"
      }
      auto_scaling = {
        compute_enabled = true
      }
    }]
  }]
}

# near miss: auto-scaling is off
resource "mongodbatlas_advanced_cluster" "fixed" {
  replication_specs = [{
    region_configs = [{
      electable_specs = {
        instance_size = "M10"
      }
    }]
  }]
}

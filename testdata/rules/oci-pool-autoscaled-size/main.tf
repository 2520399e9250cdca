# fires: size
resource "oci_core_instance_pool" "scaled" {
  size = 2
}

resource "oci_autoscaling_auto_scaling_configuration" "scaled" {
  auto_scaling_resources {
    id = oci_core_instance_pool.scaled.id
  }
  policies {
    capacity {
      min = 1
      max = 5
    }
  }
}

# near miss: its autoscaling is turned off
resource "oci_core_instance_pool" "paused" {
  size = 2
}

resource "oci_autoscaling_auto_scaling_configuration" "paused" {
  is_enabled = false
  auto_scaling_resources {
    id = oci_core_instance_pool.paused.id
  }
  policies {
    capacity {
      min = 1
      max = 5
    }
  }
}

# near miss: nothing scales it
resource "oci_core_instance_pool" "fixed" {
  size = 2
}

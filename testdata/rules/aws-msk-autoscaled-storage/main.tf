# fires: broker_node_group_info[0].storage_info[0].ebs_storage_info[0].volume_size
resource "aws_msk_cluster" "growing" {
  broker_node_group_info {
    storage_info {
      ebs_storage_info {
        volume_size = 100
      }
    }
  }
}

resource "aws_appautoscaling_target" "storage" {
  resource_id        = aws_msk_cluster.growing.arn
  scalable_dimension = "kafka:broker-storage:VolumeSize"
  min_capacity       = 1
  max_capacity       = 500
}

# near miss: nothing scales it
resource "aws_msk_cluster" "fixed" {
  broker_node_group_info {
    storage_info {
      ebs_storage_info {
        volume_size = 100
      }
    }
  }
}

# fires: compute_resources[0].desired_vcpus
resource "aws_batch_compute_environment" "sized" {
  compute_resources {
    min_vcpus     = 0
    max_vcpus     = 16
    desired_vcpus = 0
  }
}

# near miss: it leaves the number to Batch
resource "aws_batch_compute_environment" "unset" {
  compute_resources {
    min_vcpus = 0
    max_vcpus = 16
  }
}

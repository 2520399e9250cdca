# fires: kms_key_id
resource "aws_efs_file_system" "looked_up" {
  kms_key_id = data.aws_kms_key.shared.key_id
}

# fires: root_block_device[0].kms_key_id
resource "aws_instance" "alias" {
  root_block_device {
    kms_key_id = "alias/disks"
  }
}

# near miss: it passes the key's ARN
resource "aws_instance" "arn" {
  root_block_device {
    kms_key_id = aws_kms_key.disks.arn
  }
}

resource "aws_kms_key" "disks" {
}

data "aws_kms_alias" "disks" {}

# manual: root_block_device[0].kms_key_id
resource "aws_instance" "by_id" {
  root_block_device {
    kms_key_id = aws_kms_key.disks.key_id
  }
}

# manual: root_block_device[0].kms_key_id
resource "aws_instance" "by_alias" {
  root_block_device {
    kms_key_id = data.aws_kms_alias.disks.target_key_id
  }
}

# manual: root_block_device[0].kms_key_id
resource "aws_instance" "by_literal" {
  root_block_device {
    kms_key_id = "1234abcd-12ab-34cd-56ef-1234567890ab"
  }
}

# near miss: the ARN
resource "aws_instance" "by_arn" {
  root_block_device {
    kms_key_id = aws_kms_key.disks.arn
  }
}

# near miss: the id is a part of an ARN
resource "aws_instance" "in_arn" {
  root_block_device {
    kms_key_id = "arn:aws:kms:eu-west-1:111122223333:key/${aws_kms_key.disks.key_id}"
  }
}

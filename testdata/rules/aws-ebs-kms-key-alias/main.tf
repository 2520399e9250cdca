# fires: kms_key_id
resource "aws_ebs_volume" "looked_up" {
  kms_key_id = data.aws_kms_alias.disks.arn
}

# fires: kms_key_id
resource "aws_ebs_volume" "alias" {
  kms_key_id = "arn:aws:kms:eu-west-1:111122223333:alias/disks"
}

# near miss: the key is named by its ARN
resource "aws_ebs_volume" "key" {
  kms_key_id = "arn:aws:kms:eu-west-1:111122223333:key/1234"
}

# Resources that manage a part of another resource. If that resource sets the part itself too, each
# apply of one undoes the other.
#
# `link` is the argument that holds the other resource's id, name or ARN. `of` lists TYPE.ATTRIBUTE,
# with `*` as a wildcard.

part "aws_autoscaling_attachment" {
  link = "autoscaling_group_name"
  of   = ["aws_autoscaling_group.load_balancers", "aws_autoscaling_group.target_group_arns"]
}

part "aws_autoscaling_group_tag" {
  link = "autoscaling_group_name"
  of   = ["aws_autoscaling_group.tag"]
}

part "aws_ec2_tag" {
  link = "resource_id"
  of   = ["aws_*.tags"]
}

part "aws_iam_role_policy" {
  link = "role"
  of   = ["aws_iam_role.inline_policy"]
}

part "aws_iam_role_policy_attachment" {
  link = "role"
  of   = ["aws_iam_role.managed_policy_arns"]
}

part "aws_kms_key_policy" {
  link = "key_id"
  of   = ["aws_kms_key.policy"]
}

part "aws_network_acl_association" {
  link = "network_acl_id"
  of   = ["aws_*network_acl.subnet_ids"]
}

part "aws_network_acl_rule" {
  link = "network_acl_id"
  of   = ["aws_*network_acl.ingress", "aws_*network_acl.egress"]
}

part "aws_route" {
  link = "route_table_id"
  of   = ["aws_*route_table.route"]
}

part "aws_s3_bucket_policy" {
  link = "bucket"
  of   = ["aws_s3_bucket.policy"]
}

part "aws_security_group_rule" {
  link = "security_group_id"
  of   = ["aws_*security_group.ingress", "aws_*security_group.egress"]
}

part "aws_sns_topic_policy" {
  link = "arn"
  of   = ["aws_sns_topic.policy"]
}

part "aws_sqs_queue_policy" {
  link = "queue_url"
  of   = ["aws_sqs_queue.policy"]
}

part "aws_vpc_security_group_egress_rule" {
  link = "security_group_id"
  of   = ["aws_*security_group.egress"]
}

part "aws_vpc_security_group_ingress_rule" {
  link = "security_group_id"
  of   = ["aws_*security_group.ingress"]
}

part "azurerm_key_vault_access_policy" {
  link = "key_vault_id"
  of   = ["azurerm_key_vault.access_policy"]
}

part "azurerm_network_security_rule" {
  link = "network_security_group_name"
  of   = ["azurerm_network_security_group.security_rule"]
}

part "azurerm_route" {
  link = "route_table_name"
  of   = ["azurerm_route_table.route"]
}

part "azurerm_storage_account_network_rules" {
  link = "storage_account_id"
  of   = ["azurerm_storage_account.network_rules"]
}

part "azurerm_subnet" {
  link = "virtual_network_name"
  of   = ["azurerm_virtual_network.subnet"]
}

part "azurerm_virtual_network_dns_servers" {
  link = "virtual_network_id"
  of   = ["azurerm_virtual_network.dns_servers"]
}

part "google_bigquery_dataset_access" {
  link = "dataset_id"
  of   = ["google_bigquery_dataset.access"]
}

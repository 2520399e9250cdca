# Resources that undo each other. These rules advise: the cure is a change to the code, and not an entry.

rule "inline-rule-conflict" {
  level = "auto"

  case {
    resources = ["aws_security_group", "aws_default_security_group"]
    when = set(ingress) && (
      companion("aws_security_group_rule", security_group_id, type == "ingress") ||
      companion("aws_vpc_security_group_ingress_rule", security_group_id)
    )
    about = [ingress]
  }

  case {
    resources = ["aws_security_group", "aws_default_security_group"]
    when = set(egress) && (
      companion("aws_security_group_rule", security_group_id, type == "egress") ||
      companion("aws_vpc_security_group_egress_rule", security_group_id)
    )
    about = [egress]
  }

  case {
    resources = ["aws_route_table", "aws_default_route_table"]
    when      = set(route) && companion("aws_route", route_table_id)
    about     = [route]
  }

  case {
    resources = ["azurerm_network_security_group"]
    when      = set(security_rule) && companion("azurerm_network_security_rule", network_security_group_name)
    about     = [security_rule]
  }

  case {
    resources = ["azurerm_route_table"]
    when      = set(route) && companion("azurerm_route", route_table_name)
    about     = [route]
  }

  case {
    resources = ["azurerm_virtual_network"]
    when      = set(subnet) && companion("azurerm_subnet", virtual_network_name)
    about     = [subnet]
  }

  reason   = "Inline blocks and separate resources undo each other."
  cause    = "Inline rules, routes or subnets claim the whole list. So each apply of this resource removes what the separate resources added, and the next one adds it again. To keep the separate resources, import each inline block as one before you delete it."
  cure     = "Choose one form: move the inline blocks into resources of their own, or the separate resources into the block. An entry would only hide later edits to the inline blocks."
  versions = "all aws and azurerm versions"
  sources = [
    "https://github.com/hashicorp/terraform-provider-aws/blob/044fb3171c30/website/docs/r/route.html.markdown",
    "https://github.com/hashicorp/terraform-provider-azurerm/blob/033f40eb3a26/website/docs/r/network_security_rule.html.markdown",
  ]
}

rule "aws-exclusive-policy-attachment" {
  level     = "auto"
  resources = ["aws_iam_policy_attachment"]

  case {
    when = (
      sibling("aws_iam_policy_attachment", [policy_arn], roles, roles) ||
      sibling("aws_iam_role_policy_attachment", [policy_arn], roles, role)
    )
  }

  case {
    when = (
      sibling("aws_iam_policy_attachment", [policy_arn], users, users) ||
      sibling("aws_iam_user_policy_attachment", [policy_arn], users, user)
    )
  }

  case {
    when = (
      sibling("aws_iam_policy_attachment", [policy_arn], groups, groups) ||
      sibling("aws_iam_group_policy_attachment", [policy_arn], groups, group)
    )
  }

  reason   = "This attachment detaches what another one of the policy attaches."
  cause    = "aws_iam_policy_attachment claims every attachment of its policy in the account. It reads back the roles, users and groups that another resource has attached, and detaches them."
  cure     = "Use aws_iam_role_policy_attachment, or its form for a user or a group, once for each of them. Retire this resource with a `removed` block that has destroy = false, because destroying it detaches the policy from everyone."
  versions = "all aws versions"
  sources = [
    "https://github.com/hashicorp/terraform-provider-aws/blob/0c7a09fd7c88/website/docs/r/iam_policy_attachment.html.markdown",
    "https://github.com/hashicorp/terraform-provider-aws/issues/106",
    "https://github.com/hashicorp/terraform-provider-aws/issues/94",
  ]
}

rule "aws-bucket-configured-twice" {
  level = "auto"

  case {
    resources = ["aws_s3_bucket_policy"]
    when      = sibling("aws_s3_bucket_policy", [bucket])
    about     = [policy]
  }

  case {
    resources = ["aws_s3_bucket_notification"]
    when      = sibling("aws_s3_bucket_notification", [bucket])
    about     = [eventbridge, lambda_function, queue, topic]
  }

  case {
    resources = ["aws_s3_bucket_lifecycle_configuration"]
    when      = sibling("aws_s3_bucket_lifecycle_configuration", [bucket])
    about     = [rule]
  }

  reason   = "Another resource of this type configures the same bucket."
  cause    = "A bucket has one policy, one notification configuration and one lifecycle configuration. Each resource writes the whole of it, so the last one wins, and the next plan changes the other."
  cure     = "Merge them into one resource. Retire the others with a `removed` block that has destroy = false, because destroying one deletes the setting from the bucket."
  versions = "all aws versions"
  sources = [
    "https://github.com/hashicorp/terraform-provider-aws/issues/43060",
    "https://github.com/hashicorp/terraform-provider-aws/issues/23951",
    "https://github.com/hashicorp/terraform-provider-aws/issues/23612",
  ]
}

rule "aws-exclusive-group-membership" {
  level     = "auto"
  resources = ["aws_iam_group_membership"]
  when      = sibling("aws_iam_group_membership", [group], users, users)

  reason   = "This membership removes the users that another one adds."
  cause    = "aws_iam_group_membership claims all the users of its group. It reads back those that another resource has added, and removes them."
  cure     = "List all the users in one aws_iam_group_membership, or use aws_iam_user_group_membership for each user."
  versions = "all aws versions"
  sources  = ["https://github.com/hashicorp/terraform-provider-aws/blob/01a3425dbc69/website/docs/r/iam_group_membership.html.markdown"]
}

rule "aws-role-inline-policies" {
  level     = "auto"
  resources = ["aws_iam_role"]

  case {
    when = set(managed_policy_arns) && companion("aws_iam_role_policy_attachment", role)
  }

  case {
    when = set(inline_policy) && companion("aws_iam_role_policy", role)
  }

  reason   = "The role removes the policies that separate resources give it."
  cause    = "managed_policy_arns and inline_policy each claim all policies of their kind. So each apply of the role removes what the separate resources added, and the next one adds it again."
  cure     = "Move what the role lists into aws_iam_role_policy_attachment or aws_iam_role_policy resources, and take the argument out. The role keeps its policies when you do."
  versions = "all aws versions that have these arguments"
  sources = [
    "https://github.com/hashicorp/terraform-provider-aws/blob/7ebd1153134a/website/docs/r/iam_role_policy_attachment.html.markdown",
    "https://github.com/hashicorp/terraform-provider-aws/pull/5904",
  ]
}

rule "aws-network-acl-inline-rules" {
  level     = "auto"
  resources = ["aws_network_acl"]

  case {
    when = set(ingress) && companion("aws_network_acl_rule", network_acl_id, egress != true)
  }

  case {
    when = set(egress) && companion("aws_network_acl_rule", network_acl_id, egress == true)
  }

  reason   = "The inline rules remove those that separate resources add."
  cause    = "Inline rules claim all rules of their direction. So each apply of the network ACL removes what aws_network_acl_rule added, and the next one adds it again."
  cure     = "Choose one form: write each rule of that direction as an inline block, or each as an aws_network_acl_rule."
  versions = "all aws versions"
  sources  = ["https://github.com/hashicorp/terraform-provider-aws/blob/0413c661ec1b/website/docs/r/network_acl_rule.html.markdown"]
}

rule "aws-interface-inline-groups" {
  level = "auto"

  case {
    resources = ["aws_network_interface"]
    when      = set(security_groups) && companion("aws_network_interface_sg_attachment", network_interface_id)
  }

  case {
    resources = ["aws_instance"]
    when      = set(vpc_security_group_ids) && companion("aws_network_interface_sg_attachment", network_interface_id)
  }

  reason   = "This list removes the security group that an attachment adds."
  cause    = "The list claims all security groups of the network interface. So each apply removes the group of the aws_network_interface_sg_attachment, and the next one adds it again."
  cure     = "Add the group to this list, and retire the attachment with a `removed` block that has destroy = false."
  versions = "all aws versions"
  sources  = ["https://github.com/hashicorp/terraform-provider-aws/blob/0c7a09fd7c88/website/docs/r/network_interface_sg_attachment.html.markdown"]
}

rule "azure-key-vault-inline-policies" {
  level     = "auto"
  resources = ["azurerm_key_vault"]
  when      = set(access_policy) && companion("azurerm_key_vault_access_policy", key_vault_id)

  reason   = "The inline policies remove those that separate resources add."
  cause    = "access_policy claims all policies of the vault. So each apply of the vault removes what azurerm_key_vault_access_policy added, and the next one adds it again."
  cure     = "Import each inline policy as an azurerm_key_vault_access_policy, and take access_policy out. Do not set it to [], which removes all policies."
  versions = "all azurerm versions"
  sources  = ["https://github.com/hashicorp/terraform-provider-azurerm/blob/69697b7fe6a9/website/docs/r/key_vault.html.markdown"]
}

rule "azure-storage-network-rules-twice" {
  level = "auto"

  case {
    resources = ["azurerm_storage_account"]
    when      = set(network_rules) && companion("azurerm_storage_account_network_rules", storage_account_id)
  }

  case {
    resources = ["azurerm_storage_account_network_rules"]
    when      = sibling("azurerm_storage_account_network_rules", [storage_account_id])
    about     = [bypass, default_action, ip_rules, private_link_access, virtual_network_subnet_ids]
  }

  reason   = "Another resource sets the network rules of the same account."
  cause    = "A storage account has one set of network rules. The network_rules block and each azurerm_storage_account_network_rules write the whole of it, so the last one wins."
  cure     = "Merge all rules into one place. Retire an azurerm_storage_account_network_rules with a `removed` block that has destroy = false, because destroying it resets the rules."
  versions = "azurerm 3 and later"
  sources  = ["https://github.com/hashicorp/terraform-provider-azurerm/blob/69697b7fe6a9/website/docs/r/storage_account_network_rules.html.markdown"]
}

rule "azure-network-inline-dns-servers" {
  level     = "auto"
  resources = ["azurerm_virtual_network"]
  when      = set(dns_servers) && companion("azurerm_virtual_network_dns_servers", virtual_network_id)

  reason   = "A separate resource sets the DNS servers of this network too."
  cause    = "dns_servers and azurerm_virtual_network_dns_servers each write the whole list, so the last one wins, and the next plan changes the other."
  cure     = "Take dns_servers out of the network, and list all servers in the azurerm_virtual_network_dns_servers."
  versions = "all azurerm versions"
  sources  = ["https://github.com/hashicorp/terraform-provider-azurerm/blob/69697b7fe6a9/website/docs/r/virtual_network_dns_servers.html.markdown"]
}

rule "azure-iothub-inline-routing" {
  level     = "auto"
  resources = ["azurerm_iothub"]

  case {
    when = set(endpoint) && companion("azurerm_iothub_endpoint_*", iothub_id)
  }

  case {
    when = set(route) && companion("azurerm_iothub_route", iothub_name)
  }

  case {
    when = set(enrichment) && companion("azurerm_iothub_enrichment", iothub_name)
  }

  reason   = "The hub's own list removes what separate resources add."
  cause    = "endpoint, route and enrichment each claim their whole list. So each apply of the hub removes what the separate resources added, and the next one adds it again."
  cure     = "Choose one form: write each of them in the hub, or each as a resource of its own."
  versions = "azurerm 3 and later"
  sources  = ["https://github.com/hashicorp/terraform-provider-azurerm/blob/69697b7fe6a9/website/docs/r/iothub.html.markdown"]
}

rule "google-exclusive-iam-binding" {
  level = "auto"

  case {
    resources = ["google_project_iam_binding"]
    when = (
      sibling("google_project_iam_binding", [project, role, condition], members, members) ||
      sibling("google_project_iam_member", [project, role, condition], members, member)
    )
  }

  case {
    resources = ["google_folder_iam_binding"]
    when = (
      sibling("google_folder_iam_binding", [folder, role, condition], members, members) ||
      sibling("google_folder_iam_member", [folder, role, condition], members, member)
    )
  }

  case {
    resources = ["google_organization_iam_binding"]
    when = (
      sibling("google_organization_iam_binding", [org_id, role, condition], members, members) ||
      sibling("google_organization_iam_member", [org_id, role, condition], members, member)
    )
  }

  case {
    resources = ["google_storage_bucket_iam_binding"]
    when = (
      sibling("google_storage_bucket_iam_binding", [bucket, role, condition], members, members) ||
      sibling("google_storage_bucket_iam_member", [bucket, role, condition], members, member)
    )
  }

  case {
    resources = ["google_service_account_iam_binding"]
    when = (
      sibling("google_service_account_iam_binding", [service_account_id, role, condition], members, members) ||
      sibling("google_service_account_iam_member", [service_account_id, role, condition], members, member)
    )
  }

  case {
    resources = ["google_kms_crypto_key_iam_binding"]
    when = (
      sibling("google_kms_crypto_key_iam_binding", [crypto_key_id, role, condition], members, members) ||
      sibling("google_kms_crypto_key_iam_member", [crypto_key_id, role, condition], members, member)
    )
  }

  case {
    resources = ["google_secret_manager_secret_iam_binding"]
    when = (
      sibling("google_secret_manager_secret_iam_binding", [secret_id, project, role, condition], members, members) ||
      sibling("google_secret_manager_secret_iam_member", [secret_id, project, role, condition], members, member)
    )
  }

  case {
    resources = ["google_pubsub_topic_iam_binding"]
    when = (
      sibling("google_pubsub_topic_iam_binding", [topic, project, role, condition], members, members) ||
      sibling("google_pubsub_topic_iam_member", [topic, project, role, condition], members, member)
    )
  }

  reason   = "This binding takes the role from those whom another resource gives it."
  cause    = "An iam_binding claims all members of its role. It reads back those that another binding or an iam_member has added, and removes them."
  cure     = "List all members of the role in one binding, or use an iam_member for each. Retire a binding with a `removed` block that has destroy = false, because destroying it takes the role from everyone."
  versions = "all google versions"
  sources = [
    "https://github.com/hashicorp/terraform-provider-google/blob/e03b7622a26c/website/docs/r/google_project_iam.html.markdown",
    "https://github.com/hashicorp/terraform-provider-google/blob/e03b7622a26c/website/docs/r/storage_bucket_iam.html.markdown",
  ]
}

rule "google-exclusive-iam-policy" {
  level = "auto"

  case {
    resources = ["google_project_iam_policy"]
    when = (
      sibling("google_project_iam_binding", [project]) ||
      sibling("google_project_iam_member", [project])
    )
    about = [policy_data]
  }

  case {
    resources = ["google_storage_bucket_iam_policy"]
    when = (
      sibling("google_storage_bucket_iam_binding", [bucket]) ||
      sibling("google_storage_bucket_iam_member", [bucket])
    )
    about = [policy_data]
  }

  case {
    resources = ["google_service_account_iam_policy"]
    when = (
      sibling("google_service_account_iam_binding", [service_account_id]) ||
      sibling("google_service_account_iam_member", [service_account_id])
    )
    about = [policy_data]
  }

  case {
    resources = ["google_secret_manager_secret_iam_policy"]
    when = (
      sibling("google_secret_manager_secret_iam_binding", [secret_id, project]) ||
      sibling("google_secret_manager_secret_iam_member", [secret_id, project])
    )
    about = [policy_data]
  }

  reason   = "This policy removes the roles that separate resources grant."
  cause    = "An iam_policy claims the whole policy of its project or resource. So each apply removes what an iam_binding or an iam_member granted, and the next one grants it again."
  cure     = "Move those grants into policy_data, and retire their resources with a `removed` block that has destroy = false."
  versions = "all google versions"
  sources = [
    "https://github.com/hashicorp/terraform-provider-google/blob/e03b7622a26c/website/docs/r/google_project_iam.html.markdown",
    "https://github.com/hashicorp/terraform-provider-google/blob/e03b7622a26c/website/docs/r/storage_bucket_iam.html.markdown",
  ]
}

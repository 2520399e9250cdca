# Outside changes that Terraform should revert. `fix --plan` never writes these in bulk, not even
# with --accept, and `audit` marks the entries that hide them.
#
# `attributes` are tried against every name and map key of a path, in lower case and with `_`
# between its words, and against the names that change inside a block. On the types in `resources`, every attribute
# is protected. `paths` are TYPE.NAME.NAME, and outrank `harmless`. `*` is a wildcard. The lists err
# towards protecting, because `tfsteady add` remains for whatever they catch wrongly.

# A name that src/secrets.rs takes for a secret's is protected too, whether it is listed here or not.

# A path through one of these names is bookkeeping, whatever the type and whatever the key.
harmless = ["tags", "tags_all", "labels", "resource_labels", "user_labels"]

protect "a secret" {
  attributes = [
    "*password*", "*passwd*", "*passphrase*", "*secret*", "*token", "*tokens", "*credential*", "*connection_string*",
    "admin_username", "administrator_login", "master_username", "os_profile*", "custom_data", "user_data*",
    "*startup_script*",
  ]
  resources = ["*_secret", "*_secret_v1", "*_secret_version", "*_secret_rotation", "aws_ssm_parameter", "*_password*"]
}

protect "a key" {
  attributes = [
    "*ssh_key*", "*public_key*", "*private_key*", "*access_key*", "*api_key*", "*account_key*", "*shared_key*",
    "*license_key*", "key_name", "key_id", "*_key_id", "*_key_arn", "*kms*", "*customer_managed_key*", "*key_vault*",
    "*encrypt*", "*certificate*", "*_cert", "*tls*", "*ssl*", "*https*only*",
  ]
  resources = ["*_kms_*", "*_key", "*_keys", "*_key_pair", "*_certificate", "azurerm_key_vault_*", "tls_*"]
}

protect "a firewall" {
  attributes = [
    "ingress*", "egress*", "*security_group*", "*security_rule*", "*firewall*", "network_rule*", "network_acl*",
    "ip_rule*", "*ip_restriction*", "*ip_range*", "*ip_filter*", "*authorized_*", "*allowed_*", "*allowlist*",
    "*whitelist*", "source_ranges", "*cidrs", "*cidr_blocks", "*public*", "*web_acl*", "*waf*", "access_config",
    "from_port", "to_port",
  ]
  paths = ["google_compute_*.tags", "google_container_*.node_config.tags"]
  resources = [
    "*security_group*", "*security_rule*", "*firewall*", "*network_acl*", "*network_rule*", "*_network_policy*",
    "aws_waf*", "*_ip_group*", "*_prefix_list*", "google_compute_*security_policy*", "google_access_context_manager_*",
  ]
}

protect "an access policy" {
  attributes = [
    "policy", "policies", "policy_*", "*_policy_arn*", "access", "access_polic*", "assume_role*", "inline_policy",
    "*resource_policy", "*permission*", "acl", "*_acl", "grant*", "role", "roles", "*role_arn*", "*iam_*", "*rbac*",
    "*role_based*", "identity", "member", "members", "owners", "*principal*", "service_account*", "auth", "auth_*",
    "*_auth", "*authentication*", "*authorization*", "*administrator*", "*admin_group*", "admin_enabled", "*_access_type",
    "*oslogin*", "metadata_options",
  ]
  paths = ["kubernetes_*pod_security_kubernetes_io*"]
  resources = [
    "*_iam_*", "*_policy", "*_policy_attachment", "*_policy_assignment", "*_policy_definition", "*_role", "*_role_*",
    "*_permission*", "*_acl", "*_access", "*_access_*", "*_grant", "*_authorization*", "azuread_*",
  ]
}

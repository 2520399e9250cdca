# What tfsteady knows about particular values in a plan. `*` is a wildcard.

# The attributes that tell one object from the others of its type, and those that say where it is. A destroy and a
# create are one object if a name agrees and no place differs. An attribute that ends in `_name` is often a place.
names  = ["name", "bucket", "identifier", "cluster_identifier", "function_name", "alarm_name", "domain_name", "family"]
places = ["*_id", "*_ids", "*_arn", "*_name", "location", "namespace", "project", "region", "*zone", "role", "type"]

# Data sources that give a new token each time they are read. An entry would keep the first one, which expires.

token "aws_ecr_authorization_token" {
  attributes = ["authorization_token", "password"]
  cure       = "Log in to the registry in the provider's block, which is not stored in the state."
}

token "aws_ecrpublic_authorization_token" {
  attributes = ["authorization_token", "password"]
  cure       = "Log in to the registry in the provider's block, which is not stored in the state."
}

token "aws_codeartifact_authorization_token" {
  attributes = ["authorization_token"]
}

token "aws_eks_cluster_auth" {
  attributes = ["token"]
}

token "google_client_config" {
  attributes = ["access_token"]
}

token "google_service_account_access_token" {
  attributes = ["access_token"]
}

token "google_service_account_id_token" {
  attributes = ["id_token"]
}

token "google_service_account_jwt" {
  attributes = ["jwt"]
}

token "github_actions_registration_token" {
  attributes = ["token"]
}

token "github_actions_organization_registration_token" {
  attributes = ["token"]
}

token "github_app_token" {
  attributes = ["token"]
}

token "vault_aws_access_credentials" {
  attributes = ["access_key", "secret_key", "security_token"]
}

token "vault_azure_access_credentials" {
  attributes = ["client_id", "client_secret"]
}

# Resources whose secret exists only in the state. `installed` are the attributes that other resources are given.

credential "tls_private_key" {
  what      = "private key"
  installed = ["public_key_openssh", "public_key_pem"]
}

credential "random_password" {
  what      = "password"
  installed = ["result"]
}

# Updates that delete data. Each block of `attribute` is named by `key`. It is deleted if no block has that name after
# the update or, for a provider that keeps it in the list, if its name becomes `marker`.

loss "vsphere_virtual_machine" {
  attribute = "disk"
  key       = "label"
  marker    = "<deleted>"
  what      = "disk"
  cure      = "To keep it, give a disk block its real label."
}

loss "aws_dynamodb_table" {
  attribute = "replica"
  key       = "region_name"
  what      = "replica in"
  cure      = "To keep it, write its replica block."
}

loss "google_bigtable_table" {
  attribute = "column_family"
  key       = "family"
  what      = "column family"
  cure      = "To keep it, write its column_family block."
}

# Attributes that name a revision, as `NAME:NUMBER` or as an ARN that ends so. Terraform registers one revision with
# the resource type `of`. A later one that is in use was deployed by something else.

revision "aws_ecs_service.task_definition" {
  of = "aws_ecs_task_definition"
}

# The better cure for a change inside an attribute that holds a JSON text.

document "azapi_*.body" {
  cure = "With azapi 2, write body as an object, so that an entry can name one part. azapi 1 has ignore_body_changes."
}

locals {
  tags = { Created = formatdate("YYYY-MM-DD", timestamp()), Team = "core" }
}

# fires: tags["Since"]
resource "azurerm_resource_group" "direct" {
  tags = { Since = timestamp(), Team = "core" }
}

# fires: tags["Created"]
resource "aws_vpc" "merged" {
  tags = merge(local.tags, { Name = "main" })
}

# manual: tags
resource "aws_vpc" "filtered" {
  tags = { for key, value in local.tags : key => value if value != "" }
}

# near miss: the date is stored in the state
resource "aws_vpc" "stored" {
  tags = { Created = time_static.created.rfc3339 }
}

# near miss: a trigger that calls timestamp() is meant to change
resource "null_resource" "always" {
  triggers = { run = timestamp() }
}

locals {
  facts = { now = timestamp(), env = "prod" }
}

# near miss: the tag takes another member of a local that calls it
resource "aws_vpc" "picked" {
  tags = { Env = lookup(local.facts, "env") }
}

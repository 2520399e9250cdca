//! Pieces of configuration that many tests are made of.

pub const REPOSITORY: &str = "git::https://example.com/modules.git";
/// Has the code of [`REPOSITORY`] read from `.code`.
pub const SOURCE_MAP: &str = "git::https://example.com/modules.git=.code";
pub const RULE: &str = "rule \"input\" {\n  resources = [\"terraform_data\"]\n  ignore    = [input]\n  reason    = \"Set elsewhere.\"\n}\n";
pub const BARE: &str = "resource \"terraform_data\" \"x\" {\n  input = var.a\n}\n";
/// It ignores `triggers_replace` itself.
pub const MODULE: &str = "resource \"terraform_data\" \"x\" {\n  input = var.a\n\n  lifecycle {\n    ignore_changes = [triggers_replace]\n  }\n}\n";

pub fn ignoring(name: &str, entries: &str) -> String {
    format!("resource \"terraform_data\" \"{name}\" {{\n  lifecycle {{\n    ignore_changes = [{entries}]\n  }}\n}}\n")
}

pub fn call(name: &str, source: &str) -> String {
    format!("module \"{name}\" {{\n  source = \"{source}\"\n}}\n")
}

pub fn moved(from: &str, to: &str) -> String {
    format!("moved {{\n  from = {from}\n  to   = {to}\n}}\n")
}

pub fn source(address: &str) -> String {
    format!("terraform {{\n  source = \"{address}\"\n}}\n")
}

pub fn remote(version: &str) -> String {
    source(&format!("{REPOSITORY}//app?ref={version}"))
}

pub fn include(path: &str) -> String {
    format!("include {{\n  path = \"{path}\"\n}}\n")
}

pub fn generate(name: &str, path: &str, if_exists: &str, contents: &str) -> String {
    format!(
        "generate \"{name}\" {{\n  path      = \"{path}\"\n  if_exists = \"{if_exists}\"\n  contents  = <<EOF\n{contents}EOF\n}}\n"
    )
}

pub fn requires(local_name: &str, version: &str) -> String {
    let requirement = format!("{{ source = \"hashicorp/azurerm\", version = \"{version}\" }}");
    format!("terraform {{\n  required_providers {{\n    {local_name} = {requirement}\n  }}\n}}\n")
}

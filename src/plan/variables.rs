//! The values of the root module's variables, and which of them are secrets.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::language::eval;
use crate::language::secrets::is_secret_name;

/// A shorter text turns up by chance in values that have nothing to do with it.
const SHORTEST_SECRET: usize = 6;

#[derive(Debug, Deserialize)]
pub struct Variable {
    #[serde(default)]
    pub value: Value,
    /// Whether it is declared sensitive, or a provider takes it as a credential.
    #[serde(skip)]
    pub(super) is_confidential: bool,
}

impl Variable {
    pub fn evaluated(&self) -> eval::Value {
        hcl::to_value(&self.value).map_or(eval::Value::Null, eval::Value::from)
    }
}

/// The little that is needed of a plan's `configuration`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct PlanConfiguration {
    provider_config: Value,
    root_module: RootModule,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RootModule {
    variables: BTreeMap<String, VariableDeclaration>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct VariableDeclaration {
    sensitive: bool,
}

impl PlanConfiguration {
    pub fn mark_confidential(&self, variables: &mut BTreeMap<String, Variable>) {
        let mut references = Vec::new();
        strings_under_secret_names(&self.provider_config, false, &mut references);
        let credentials = references.into_iter().filter_map(|reference| reference.strip_prefix("var."));
        let declared = self.root_module.variables.iter().filter(|(_, declaration)| declaration.sensitive);
        for name in declared.map(|(name, _)| name.as_str()).chain(credentials) {
            if let Some(variable) = variables.get_mut(name) {
                variable.is_confidential = true;
            }
        }
    }
}

/// The secrets that only a name gives away. Terraform does not mark the attributes that they end up in.
pub(super) fn unmarked_secrets(variables: &BTreeMap<String, Variable>) -> Vec<String> {
    let mut found = Vec::new();
    for (name, variable) in variables {
        strings_under_secret_names(&variable.value, is_secret_name(name), &mut found);
    }
    found.into_iter().filter(|text| text.len() >= SHORTEST_SECRET).map(str::to_owned).collect()
}

/// Collects the strings below a key that is a secret's name. With `is_under_one`, that is every string in the value.
pub(super) fn strings_under_secret_names<'v>(value: &'v Value, is_under_one: bool, found: &mut Vec<&'v str>) {
    match value {
        Value::String(text) if is_under_one => found.push(text),
        Value::Array(elements) => {
            elements.iter().for_each(|each| strings_under_secret_names(each, is_under_one, found))
        }
        Value::Object(members) => {
            for (name, each) in members {
                strings_under_secret_names(each, is_under_one || is_secret_name(name), found);
            }
        }
        _ => {}
    }
}

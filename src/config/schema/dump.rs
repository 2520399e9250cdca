//! Turns the output of `terraform providers schema -json` into shapes.

use std::collections::BTreeMap;
use std::path::Path;

use miette::Diagnostic;
use serde::Deserialize;
use serde_json::Value;
use thiserror::Error;

use crate::system::problem::Problem;

/// Objects below this depth are recorded as "anything". A few aws types repeat themselves for
/// megabytes down there.
const DEPTH: usize = 6;

#[derive(Debug, Error, Diagnostic)]
#[error("is not a provider schema: {0}")]
#[diagnostic(help("Make it with `terraform providers schema -json > schema.json`, after `terraform init`."))]
struct NotASchema(serde_json::Error);

#[derive(Deserialize)]
struct Dump {
    provider_schemas: BTreeMap<String, ProviderSchema>,
}

#[derive(Deserialize)]
struct ProviderSchema {
    #[serde(default)]
    resource_schemas: BTreeMap<String, NestedSchema>,
}

#[derive(Deserialize)]
struct NestedSchema {
    #[serde(default)]
    nesting_mode: String,
    #[serde(default)]
    block: BlockSchema,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct BlockSchema {
    attributes: BTreeMap<String, AttributeSchema>,
    block_types: BTreeMap<String, NestedSchema>,
    /// Only in an attribute's `nested_type`.
    nesting_mode: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct AttributeSchema {
    r#type: Value,
    nested_type: Option<BlockSchema>,
    optional: bool,
    computed: bool,
    sensitive: bool,
}

pub(super) fn parse(path: &Path, bytes: &[u8]) -> Result<BTreeMap<String, String>, Problem> {
    let dump: Dump = serde_json::from_slice(bytes).map_err(|error| Problem::in_file(path, NotASchema(error)))?;
    let resources = dump.provider_schemas.into_values().flat_map(|provider| provider.resource_schemas);
    Ok(resources.map(|(name, schema)| (name, block_shape("single", &schema.block, DEPTH))).collect())
}

fn block_shape(nesting_mode: &str, block: &BlockSchema, depth: usize) -> String {
    let collection = match nesting_mode {
        "set" => return "s".to_owned(),
        "list" => "l",
        "map" => "m",
        _ => "",
    };
    let Some(depth) = depth.checked_sub(1) else { return format!("{collection}d") };
    let attributes = block.attributes.iter().map(|(name, attribute)| attribute_member(name, attribute, depth));
    let blocks = block
        .block_types
        .iter()
        .map(|(name, nested)| member(name, &block_shape(&nested.nesting_mode, &nested.block, depth)));
    format!("{collection}{}", object(attributes.chain(blocks)))
}

fn attribute_member(name: &str, attribute: &AttributeSchema, depth: usize) -> String {
    if attribute.computed && !attribute.optional {
        return format!("{name}!");
    }
    let shape = match &attribute.nested_type {
        Some(nested) => block_shape(&nested.nesting_mode, nested, depth),
        None => type_shape(&attribute.r#type),
    };
    let flags =
        [(attribute.computed, "?"), (attribute.sensitive, "*")].map(|(is_set, flag)| if is_set { flag } else { "" });
    member(&format!("{name}{}", flags.concat()), &shape)
}

fn type_shape(r#type: &Value) -> String {
    match (r#type.as_str().or(r#type[0].as_str()), &r#type[1]) {
        (Some("string" | "number" | "bool"), _) => String::new(),
        (Some("set"), _) => "s".to_owned(),
        (Some("list"), element) => format!("l{}", type_shape(element)),
        (Some("map"), element) => format!("m{}", type_shape(element)),
        (Some("object"), Value::Object(members)) => {
            object(members.iter().map(|(name, inner)| member(name, &type_shape(inner))))
        }
        _ => "d".to_owned(),
    }
}

fn member(head: &str, shape: &str) -> String {
    if shape.is_empty() { head.to_owned() } else { format!("{head}:{shape}") }
}

fn object(members: impl Iterator<Item = String>) -> String {
    let mut members: Vec<_> = members.collect();
    members.sort();
    format!("{{{}}}", members.join(" "))
}

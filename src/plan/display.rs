//! A value of a plan, short enough for a line and safe to print.

use serde_json::Value;

use super::compare::{are_alike, is_empty};

pub const HIDDEN: &str = "(sensitive)";
const SHOWN_CHARACTERS: usize = 120;
/// Finding the elements that two lists share takes the square of their length.
const COMPARED_ELEMENTS: usize = 500;

/// Of a list, only the elements that `other` lacks are shown.
pub(super) fn shown(value: &Value, other: &Value, secrets: &[&str]) -> String {
    // Terraform does not mark a secret that the provider copied into another attribute.
    if holds_any(value, secrets) {
        return HIDDEN.to_owned();
    }
    let text = match (value, other) {
        (Value::Array(elements), Value::Array(others)) if elements.len().max(others.len()) <= COMPARED_ELEMENTS => {
            let mut parts: Vec<_> = elements
                .iter()
                .filter(|each| !others.iter().any(|other| are_alike(each, other)))
                .map(|each| lean(each).to_string())
                .collect();
            let shared = elements.len() - parts.len();
            parts.extend((shared > 0).then(|| format!("({shared} unchanged)")));
            format!("[{}]", parts.join(", "))
        }
        _ => lean(value).to_string(),
    };
    match text.char_indices().nth(SHOWN_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

fn holds_any(value: &Value, secrets: &[&str]) -> bool {
    match value {
        Value::String(text) => secrets.iter().any(|secret| text == secret || secret.len() > 3 && text.contains(secret)),
        Value::Array(elements) => elements.iter().any(|each| holds_any(each, secrets)),
        Value::Object(members) => members.values().any(|each| holds_any(each, secrets)),
        _ => false,
    }
}

/// Without the empty members that fill every block.
fn lean(value: &Value) -> Value {
    match value {
        Value::Array(elements) => elements.iter().map(lean).collect(),
        Value::Object(members) => {
            members.iter().filter(|(_, each)| !is_empty(each)).map(|(key, each)| (key.clone(), lean(each))).collect()
        }
        scalar => scalar.clone(),
    }
}

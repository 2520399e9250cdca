//! A value of a plan, short enough for a line and safe to print.

use serde_json::Value;

use super::compare::{are_alike, is_empty};
use crate::language::secrets::{self, has_secret_name, has_token, is_secret_name, redact, secret_value_start};

pub const HIDDEN: &str = "(sensitive)";
pub(super) const UNKNOWN: &str = "(known after apply)";
pub(super) const SHOWN_CHARACTERS: usize = 120;
/// Finding the elements that two lists share takes the square of their length.
pub(super) const COMPARED_ELEMENTS: usize = 500;
/// In these addresses, the path is the secret.
const WEBHOOKS: [&str; 4] = ["hooks.slack.com/", "/api/webhooks/", "webhook.office.com/", "api.telegram.org/bot"];

/// The value as a report prints it. Of a list, only the elements that `other` lacks are shown.
pub(super) fn shown(value: &Value, other: &Value) -> String {
    let text = match (value, other) {
        _ if passes_a_secret(value) => return HIDDEN.to_owned(),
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
    shortened(text)
}

/// Of a list that [`shown`] has abridged, the elements that the other side lacks. There may be none.
pub fn differing_elements(shown: &str) -> Option<&str> {
    let (elements, _) = shown.strip_prefix('[')?.strip_suffix(" unchanged)]")?.rsplit_once('(')?;
    Some(elements.trim_end_matches([',', ' ']))
}

pub(super) fn shortened(text: String) -> String {
    match text.char_indices().nth(SHOWN_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

pub(super) fn holds_any(value: &Value, secrets: &[&str]) -> bool {
    match value {
        Value::String(text) => secrets.iter().any(|secret| text == secret || secret.len() > 3 && text.contains(secret)),
        Value::Array(elements) => elements.iter().any(|each| holds_any(each, secrets)),
        Value::Object(members) => members.values().any(|each| holds_any(each, secrets)),
        _ => false,
    }
}

/// The value without its secrets, and without the empty members that fill every block.
pub(super) fn lean(value: &Value) -> Value {
    match value {
        _ if passes_a_secret(value) => HIDDEN.into(),
        Value::Array(elements) => elements.iter().map(lean).collect(),
        Value::Object(members) => {
            let member = |(key, each): (&String, &Value)| {
                (key.clone(), if is_secret_member(value, key) { HIDDEN.into() } else { lean(each) })
            };
            members.iter().filter(|(_, each)| !is_empty(each)).map(member).collect()
        }
        Value::String(text) if holds_a_secret(text) => HIDDEN.into(),
        Value::String(text) if text.contains("://") => redact(text).into(),
        scalar => scalar.clone(),
    }
}

/// Whether some part of the value would not be shown.
pub(super) fn has_hidden_part(value: &Value) -> bool {
    match value {
        Value::Array(elements) => passes_a_secret(value) || elements.iter().any(has_hidden_part),
        Value::Object(members) => {
            let mut filled = members.iter().filter(|(_, each)| !is_empty(each));
            filled.any(|(key, each)| is_secret_member(value, key) || has_hidden_part(each))
        }
        scalar => lean(scalar) != *scalar,
    }
}

/// Whether it is a command such as `["serve", "--password", "…"]`.
pub(super) fn passes_a_secret(value: &Value) -> bool {
    let words: Vec<_> = value.as_array().into_iter().flatten().map(|word| word.as_str().unwrap_or_default()).collect();
    secrets::passes_a_secret(&words)
}

pub(super) fn is_secret_member(object: &Value, member: &str) -> bool {
    !object[member].is_boolean() && (is_secret_name(member) || is_named_secret(object, member))
}

/// Whether a member is the value of a pair such as `{ name = "API_KEY", value = "…" }`. A header's always counts.
pub(super) fn is_named_secret(object: &Value, member: &str) -> bool {
    let is_name = |key: &str| key.to_lowercase().ends_with("name") || key.eq_ignore_ascii_case("key");
    let mut names = object.as_object().into_iter().flatten().filter(|(key, _)| is_name(key));
    let member = member.to_lowercase();
    member.contains("value")
        && (member.contains("header") || names.any(|(_, name)| name.as_str().is_some_and(is_secret_name)))
}

/// A string may be a document of its own, such as container definitions or a connection string.
fn holds_a_secret(text: &str) -> bool {
    let is_document = text.trim_start().starts_with(['{', '[', '<']) || text.trim().contains('\n');
    let is_image = text.contains("@sha256:");
    let has_login = !is_image
        && !text.contains("://")
        && text.split_once('@').is_some_and(|(login, _)| login.matches(':').count() == 1);
    is_document && has_secret_name(text)
        || has_login
        || text.contains("PRIVATE KEY")
        || WEBHOOKS.iter().any(|address| text.contains(address))
        || has_token(text)
        || secrets::passes_a_secret(&text.split_whitespace().collect::<Vec<_>>())
        || secret_value_start(text).is_some()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_secret_inside_a_value_is_hidden() {
        for value in [
            json!({ "Api-Key": "hunter2" }),
            json!([{ "name": "DB_PASSWORD", "value": "hunter2" }]),
            json!(r#"[{"environment":[{"name":"apiKey","value":"hunter2"}]}]"#),
            json!({ "header_name": "X-Origin", "header_value": "hunter2" }),
            json!("env:\n  - name: DB_PASSWORD\n    value: hunter2\n"),
            json!("-----BEGIN PRIVATE KEY-----hunter2"),
            json!("app:hunter2@tcp(db)/orders"),
            json!("Server=db;Password=hunter2"),
            json!("postgres://app:hunter2@db/orders"),
            json!([{ "Name": "DB_PASSWORD", "Value": "hunter2" }]),
            json!("<db><password>hunter2</password></db>"),
            json!("https://hooks.slack.com/services/T0/B0/hunter2"),
            json!("serve --db-password hunter2"),
            json!("curl -H Bearer hunter2"),
            json!(["serve", "--api-key", "hunter2"]),
            json!({ "command": ["serve", "--api-key", "hunter2"] }),
        ] {
            assert!(!shown(&value, &Value::Null).contains("hunter2"), "{value}");
        }
        assert!(!has_hidden_part(&json!("app:1.2@sha256:0a1b")));
        assert!(!has_hidden_part(&json!(["Rotates the password daily", "--port", "80", "--ask-password"])));
        assert_eq!(shown(&json!({ "size": "M10" }), &Value::Null), r#"{"size":"M10"}"#);
    }
}

//! What a YAML scalar without quotes means to Terraform.

use serde_json::Value;

/// Terraform reads these as YAML 1.1 does.
const TRUE: [&str; 11] = ["y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON"];
const FALSE: [&str; 11] = ["n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF"];

/// `None` for what may be a date, an octal number or the like. Those have rules of their own.
pub fn plain_scalar(text: &str) -> Option<Value> {
    let digits = text.trim_start_matches(['+', '-', '.']);
    let is_decimal = digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    let may_be_special = digits.starts_with(|first: char| first.is_ascii_digit())
        && text.matches('.').count() < 2
        && text.bytes().all(|byte| byte.is_ascii_hexdigit() || b"+-_.:xXoOTtZ ".contains(&byte));
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        _ if TRUE.contains(&text) => Some(Value::Bool(true)),
        _ if FALSE.contains(&text) => Some(Value::Bool(false)),
        _ if is_decimal && let Ok(number) = text.parse() => Some(Value::Number(number)),
        _ if may_be_special || ["inf", "nan"].contains(&digits.to_lowercase().as_str()) => None,
        _ => Some(text.into()),
    }
}

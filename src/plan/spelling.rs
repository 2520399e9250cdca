//! Values that mean the same and are only written another way.

use serde_json::Value;

use super::compare::{decoded, is_empty};

/// Whether two values differ at most in white space, in the order of a list, or in how a JSON text is laid out.
pub fn mean_the_same(a: &Value, b: &Value) -> bool {
    canonical(a) == canonical(b)
}

/// Whether they differ, and would mean the same if all their letters were small.
pub(super) fn differ_only_in_case(a: &Value, b: &Value) -> bool {
    let in_small_letters = |value: &Value| serde_json::from_str(&value.to_string().to_lowercase()).ok();
    in_small_letters(a).zip(in_small_letters(b)).is_some_and(|(a, b)| mean_the_same(&a, &b)) && !mean_the_same(a, b)
}

fn canonical(value: &Value) -> String {
    let sorted = |mut parts: Vec<String>| {
        parts.sort();
        parts.join(",")
    };
    match value {
        Value::String(text) => match decoded(text) {
            Some(document) => canonical(&document),
            None => Value::from(text.split_whitespace().collect::<Vec<_>>().join(" ")).to_string(),
        },
        // A policy may give one action as a list or as itself.
        Value::Array(elements) if elements.len() == 1 => canonical(&elements[0]),
        Value::Array(elements) => format!("[{}]", sorted(elements.iter().map(canonical).collect())),
        Value::Object(members) => {
            let filled = members.iter().filter(|(_, member)| !is_empty(member));
            format!("{{{}}}", sorted(filled.map(|(key, member)| format!("{key:?}:{}", canonical(member))).collect()))
        }
        scalar => scalar.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn order_and_white_space_do_not_count_and_all_else_does() {
        assert!(mean_the_same(&json!(r#"{"a": ["x"], "b": [1, 2]}"#), &json!("{\"b\":[2,1],\n\"a\":\"x\"}")));
        assert!(mean_the_same(&json!(["a", "b"]), &json!(["b", "a"])));
        assert!(mean_the_same(&json!("a  b\n"), &json!("a b")));
        assert!(!mean_the_same(&json!(r#"{"a": "x"}"#), &json!(r#"{"a": "X"}"#)));
        assert!(!mean_the_same(&json!(["a", "a", "b"]), &json!(["a", "b"])));
        assert!(!mean_the_same(&json!("ab"), &json!("a b")));
    }
}

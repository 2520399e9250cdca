//! The one test for names that stand for a secret.

use crate::language::syntax::{Item, Reference};

/// These mark a secret wherever they stand in a name, even when no separator sets them apart.
const STEMS: [&str; 16] = [
    "password",
    "passwd",
    "passphrase",
    "secret",
    "credential",
    "connectionstring",
    "apikey",
    "privatekey",
    "accesskey",
    "accountkey",
    "sharedkey",
    "licensekey",
    "masterkey",
    "signingkey",
    "encryptionkey",
    "authkey",
];
/// These mark a secret as a word of their own.
const WORDS: [&str; 8] = ["pwd", "pass", "dbpass", "pgpass", "dsn", "sas", "pat", "bearer"];
/// These only tell one secret from another of its kind, as in `STRIPE_KEY_LIVE`.
const QUALIFIERS: [&str; 14] = [
    "",
    "v",
    "live",
    "prod",
    "production",
    "test",
    "dev",
    "stage",
    "staging",
    "primary",
    "secondary",
    "old",
    "new",
    "value",
];
/// After one of these words, `key` is how something is looked up.
const HARMLESS_KEYS: [&str; 22] = [
    "partition",
    "hash",
    "range",
    "sort",
    "row",
    "object",
    "s3",
    "tag",
    "cache",
    "shard",
    "route",
    "topology",
    "label",
    "dimension",
    "clustering",
    "unique",
    "mapping",
    "response",
    "aspect",
    "attribute",
    "file",
    "group",
];
/// With one of these words in its name, a `token` is a piece of text that a model counts, or keeps a request from repeating.
const HARMLESS_TOKENS: [&str; 4] = ["max", "overlap", "creation", "idempotency"];

/// The words of a name in lower case, whatever sets them apart: `API-Key`, `api.key`, `apiKey`.
pub fn words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut follows_lower_case = false;
    for character in name.chars() {
        if !character.is_alphanumeric() || character.is_uppercase() && follows_lower_case {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut()
            && character.is_alphanumeric()
        {
            word.extend(character.to_lowercase());
        }
        follows_lower_case = character.is_lowercase();
    }
    words.retain(|word| !word.is_empty());
    words
}

pub fn is_secret_name(name: &str) -> bool {
    let mut words = words(name);
    for word in words.iter_mut().filter(|word| *word != "s3") {
        word.truncate(word.trim_end_matches(|each: char| each.is_ascii_digit()).len());
    }
    while words.pop_if(|last| QUALIFIERS.contains(&last.as_str())).is_some() {}
    let joined = words.concat();
    let is_a_key = matches!(&words[..], [.., kind, last] if last == "key" && !HARMLESS_KEYS.contains(&kind.as_str()));
    is_a_key
        || ["authorization", "webhook", "webhookurl"].iter().any(|end| joined.ends_with(end))
        || joined.trim_end_matches('s').ends_with("token")
            && !words.iter().any(|word| HARMLESS_TOKENS.contains(&word.as_str()))
        || STEMS.iter().any(|stem| joined.contains(stem))
        || words.iter().any(|word| WORDS.contains(&word.as_str()))
}

/// Whether the argument has a reference such as `local.api_token` or `var.db.password`.
pub fn has_secret_reference(argument: Item) -> bool {
    argument.references().iter().any(|reference| {
        matches!(reference, Reference::Names(names)
            if ["var", "local", "each"].contains(&names[0].as_str()) && names.last().is_some_and(|last| is_secret_name(last)))
    })
}

/// Whether any text, such as a JSON document, has a secret's name in it.
pub fn has_secret_name(text: &str) -> bool {
    text.split(|each| !is_name_part(each)).any(is_secret_name)
}

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || "_-.".contains(character)
}

/// The offset after the first `=` or `:` that follows a secret's name, as in `password = x` or `"apiKey": "x"`.
pub fn secret_value_start(text: &str) -> Option<usize> {
    let mut end = 0;
    for part in text.split_inclusive(['=', ':']) {
        end += part.len();
        let name = part.trim_end_matches(|each| !is_name_part(each)).rsplit(|each| !is_name_part(each)).next();
        if part.ends_with(['=', ':']) && name.is_some_and(is_secret_name) {
            return Some(end);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secret_names_are_known_in_any_case_and_with_any_separator() {
        for name in
            ["API_KEY", "api-key", "Api.Key", "apiKey", "APIKEY", "Db:Password", "db pass", "SlackToken", "STRIPE__KEY"]
        {
            assert!(is_secret_name(name), "{name}");
        }
        for name in [
            "GITHUB_TOKEN_PROD",
            "API_TOKEN_2",
            "STRIPE_KEY_LIVE",
            "AI_KEY2",
            "DBPASS",
            "GITHUB_PAT",
            "SLACK_WEBHOOK_URL",
        ] {
            assert!(is_secret_name(name), "{name}");
        }
        for name in ["key", "s3_key", "hash_key", "token_validity", "bypass", "keyboard", "retention_in_days", "Name"] {
            assert!(!is_secret_name(name), "{name}");
        }
    }

    #[test]
    fn a_secrets_value_is_found_in_any_syntax() {
        for text in ["a = 1, Password = x", r#"{"a":1,"api-key": x"#, "Server=s;Pwd= x"] {
            assert_eq!(&text[secret_value_start(text).unwrap()..], " x");
        }
        assert_eq!(secret_value_start("name = password"), None);
    }
}

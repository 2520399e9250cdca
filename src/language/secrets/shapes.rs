//! Secrets that have no telling name: tokens of a known shape, and long strings that look random.

use std::borrow::Cow;
use std::sync::LazyLock;

use indexmap::IndexMap;
use regex_lite::Regex;
use serde::Deserialize;

const SHORTEST_TOKEN: usize = 20;
/// A string is opaque from this length if it looks random.
const SHORTEST_OPAQUE: usize = 20;
/// From this length it is opaque unless it is made of words.
const LONG: usize = 32;
const LONGEST_WORD: usize = 15;

#[derive(Deserialize)]
struct TokenTable {
    token: IndexMap<String, TokenPattern>,
}

#[derive(Deserialize)]
struct TokenPattern {
    pattern: String,
}

const TABLE_TEXT: &str = include_str!("../../../rules/secrets/tokens.hcl");

static TOKEN: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let table: TokenTable = hcl::from_str(TABLE_TEXT).ok()?;
    let patterns: Vec<_> = table.token.into_values().map(|token| token.pattern).collect();
    Regex::new(&format!("(^|[^A-Za-z0-9])(?:{})[A-Za-z0-9_.+=~-]*", patterns.join("|"))).ok()
});

pub fn has_token(text: &str) -> bool {
    hide_tokens(text) != text
}

/// Nearly all text is ruled out by this, and then the table is not read.
pub(super) fn may_have_token(text: &str) -> bool {
    let may_be_one = |word: &str| {
        word.len() >= SHORTEST_TOKEN
            && (word.contains(|each: char| each.is_ascii_digit() || each.is_ascii_uppercase())
                || word.split(['_', '.', '-']).any(|part| part.len() > LONGEST_WORD))
    };
    text.split(|each: char| !each.is_ascii_alphanumeric() && !matches!(each, '_' | '.' | '=' | '-')).any(may_be_one)
}

pub(super) fn hide_tokens(text: &str) -> Cow<'_, str> {
    if !may_have_token(text) {
        return text.into();
    }
    // A test keeps the table readable. If it were not, nothing could be shown.
    TOKEN.as_ref().map_or(Cow::Borrowed("redacted"), |token| token.replace_all(text, "${1}redacted"))
}

/// The text with `…` in the place of each long string that could be a key. A source's `ref` stays.
pub fn hide_opaque(text: &str) -> String {
    let is_in_key = |each: char| each.is_ascii_alphanumeric() || "+/_-".contains(each);
    let mut shown = String::new();
    for (run, end) in runs(text, is_in_key) {
        if shown.ends_with("?ref=") || shown.ends_with("&ref=") {
            shown.push_str(run);
        } else if is_opaque(run) {
            shown.push('…');
        } else {
            for (part, separator) in runs(run, |each| each.is_ascii_alphanumeric()) {
                shown.extend([if is_opaque(part) { "…" } else { part }, separator]);
            }
        }
        shown.push_str(end);
    }
    shown
}

/// Each stretch of such characters, and the one character that ends it.
fn runs(text: &str, is_part: impl Fn(char) -> bool + Copy) -> impl Iterator<Item = (&str, &str)> {
    let pieces = text.split_inclusive(move |each| !is_part(each));
    pieces.map(move |piece| piece.split_at(piece.trim_end_matches(|each| !is_part(each)).len()))
}

fn is_opaque(run: &str) -> bool {
    let length = run.bytes().filter(u8::is_ascii_alphanumeric).count();
    if length < SHORTEST_OPAQUE {
        return false;
    }
    // Random text changes between digits, small letters and capitals at nearly every other character.
    let is_change = |pair: &&[u8]| {
        pair.iter().all(u8::is_ascii_alphanumeric)
            && (pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
                || pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
    };
    let looks_random = run.as_bytes().windows(2).filter(is_change).count() * 4 >= length;
    let is_hexadecimal = run.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let is_one_part = length == run.len();
    let mut words =
        run.split(|each: char| !each.is_ascii_lowercase()).chain(run.split(|each: char| !each.is_ascii_uppercase()));
    let is_made_of_words = words.all(|word| word.len() <= LONGEST_WORD)
        && run.bytes().filter(u8::is_ascii_lowercase).count() * 3 >= length * 2;
    // An id such as `subnet-0a1b2c3d4e5f6a7b8` has 23 letters and digits.
    looks_random && (is_one_part || length > 23)
        || length >= LONG && (is_hexadecimal || (is_one_part || run.contains('+')) && !is_made_of_words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_parses() {
        for token in hcl::from_str::<TokenTable>(TABLE_TEXT).unwrap().token.values() {
            Regex::new(&token.pattern).unwrap();
        }
        assert!(TOKEN.is_some());
    }

    #[test]
    fn a_token_is_hidden_whole_and_a_name_that_begins_like_one_is_not() {
        let tail = "A1".repeat(15);
        for start in ["ghp_", "github_pat_", "glpat-", "sk_live_", "xoxb-1-", "AKIA", "hvs.", "abc.atlasv1.", "AIza"] {
            assert_eq!(hide_tokens(&format!("a/{start}{tail} b")), "a/redacted b");
        }
        for name in ["ASIA-NORTHEAST1-STORAGE", "pypi-mirror-eu-west-1-prod", "task-definition-0123456789abcdefghijkl"]
        {
            assert!(!has_token(name), "{name}");
        }
    }

    #[test]
    fn random_keys_are_opaque_and_names_are_not() {
        let mut random = fastrand::Rng::with_seed(1);
        let base64: Vec<_> = ('a'..='z').chain('A'..='Z').chain('0'..='9').chain(['+', '/']).collect();
        for (alphabet, length) in [(&base64[..], 44), (&base64[..62], 32), (&base64[52..62], 32), (&base64[..26], 32)] {
            let keys =
                (0..200).map(|_| (0..length).map(|_| alphabet[random.usize(..alphabet.len())]).collect::<String>());
            let shown = keys.filter(|key| hide_opaque(key) == *key).count();
            assert!(shown <= 1, "{shown} of 200 keys of {length} are shown");
        }
        for name in [
            "arn:aws:iam::123456789012:policy/AmazonEC2ContainerRegistryReadOnly",
            "subnet-0a1b2c3d4e5f6a7b8",
            "projects/acme-prod/regions/europe-west1/subnetworks/k8s-nodes-01",
            "git::https://example.com/r.git?ref=0a1b2c3d4e5f6a7b8c9d0a1b2c3d4e5f6a7b8c9d",
        ] {
            assert_eq!(hide_opaque(name), name);
        }
    }
}

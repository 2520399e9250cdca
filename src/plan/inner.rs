//! What differs inside a value that can only be ignored whole: a JSON text, a long text, or a list of blocks.

use std::fmt;

use serde::Serialize;
use serde_json::Value;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::compare::{are_alike, decoded, is_empty};
use super::display::{
    COMPARED_ELEMENTS, HIDDEN, SHOWN_CHARACTERS, UNKNOWN, is_secret_member, lean, passes_a_secret, shortened, shown,
};
use crate::language::secrets::{has_secret_name, is_secret_name};
use crate::language::syntax::expression::quote;

/// Finding the lines that two texts share can take the square of their length.
const COMPARED_LINES: usize = 2000;
/// How many characters are shown on each side of a difference in a long line.
const CONTEXT: usize = 12;
/// The context grows to the end of a word, so that a token is still known for one and can be masked.
const LONGEST_CONTEXT: usize = 56;

/// One difference inside a value, such as `[0].image: "api:2" → "api:1"`. Its texts are safe to print.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct InnerDifference {
    /// A path into the value, or a line of it.
    pub at: String,
    pub before: String,
    pub after: String,
}

impl fmt::Display for InnerDifference {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {} → {}", self.at, self.before, self.after)
    }
}

pub(super) fn document(value: &Value) -> Option<Value> {
    decoded(value.as_str()?)
}

/// Empty if the values are best shown as they are. `unknown` are the plan's marks for `after`.
pub(super) fn inner_differences(before: &Value, after: &Value, unknown: &Value) -> Vec<InnerDifference> {
    let mut found = InnerDifferences::default();
    if *unknown != true {
        found.compare("", before, &with_unknown(after, unknown), false);
    }
    let is_cut = [shown(before, after), shown(after, before)].iter().any(|text| text.ends_with('…'));
    // Of a short list, the elements that come and go are shown anyway.
    let says_more = is_cut || !before.is_array() || found.has_paired_elements;
    if says_more && found.all.iter().all(|each| !each.at.is_empty()) { found.all } else { Vec::new() }
}

/// Both values as a report prints them. Two long texts are cut around the place where they differ.
pub(super) fn shown_sides(before: &Value, after: &Value) -> (String, String) {
    match (lean(before), lean(after)) {
        (Value::String(old), Value::String(new)) if old != new && old != HIDDEN && new != HIDDEN => {
            excerpts(&old, &new)
        }
        _ => (shown(before, after), shown(after, before)),
    }
}

fn with_unknown(value: &Value, unknown: &Value) -> Value {
    let mut value = value.clone();
    match (&mut value, unknown) {
        (_, Value::Bool(true)) => return UNKNOWN.into(),
        (Value::Array(elements), Value::Array(marks)) => {
            elements.iter_mut().zip(marks).for_each(|(each, mark)| *each = with_unknown(each, mark));
        }
        (Value::Object(members), Value::Object(marks)) => {
            for (key, mark) in marks {
                let member = with_unknown(members.get(key).unwrap_or(&Value::Null), mark);
                members.insert(key.clone(), member);
            }
        }
        _ => {}
    }
    value
}

#[derive(Default)]
struct InnerDifferences {
    all: Vec<InnerDifference>,
    has_paired_elements: bool,
}

impl InnerDifferences {
    fn add(&mut self, at: &str, (before, after): (String, String)) {
        self.all.push(InnerDifference { at: at.trim_start_matches(['.', ' ']).to_owned(), before, after });
    }

    fn add_hidden(&mut self, at: &str) {
        self.add(at, (HIDDEN.to_owned(), HIDDEN.to_owned()));
    }

    /// No provider marks a secret inside a JSON text, so `in_document` hides whatever stands near a secret's name.
    fn compare(&mut self, at: &str, before: &Value, after: &Value, in_document: bool) {
        let is_named = |value: &Value| in_document && value.as_str().is_some_and(has_secret_name);
        match (before, after) {
            _ if are_alike(before, after) => {}
            _ if passes_a_secret(before) || passes_a_secret(after) => self.add_hidden(at),
            (Value::Object(old), Value::Object(new)) => {
                let is_beside_a_name = old.values().chain(new.values()).any(is_named);
                for key in old.keys().chain(new.keys().filter(|key| !old.contains_key(*key))) {
                    let is_word = hcl_edit::Ident::try_new(key.as_str()).is_ok();
                    let at = if is_word { format!("{at}.{key}") } else { format!("{at}[{}]", quote(key)) };
                    let is_flag = before[key].is_boolean() && after[key].is_boolean();
                    let is_secret =
                        is_secret_name(key) || is_secret_member(before, key) || is_secret_member(after, key);
                    if is_flag || !is_secret && !is_beside_a_name {
                        self.compare(&at, &before[key], &after[key], in_document);
                    } else if !are_alike(&before[key], &after[key]) {
                        self.add_hidden(&at);
                    }
                }
            }
            (Value::Array(old), Value::Array(new)) if old.len().max(new.len()) <= COMPARED_ELEMENTS => {
                // In a policy, `secretsmanager:GetSecretValue` is an action.
                let is_label = |each: &Value| is_named(each) && each.as_str().is_some_and(|text| !text.contains(':'));
                if old.iter().chain(new).any(is_label) {
                    self.add_hidden(at);
                } else {
                    self.compare_lists(at, old, new, in_document);
                }
            }
            _ => match document(before).zip(document(after)) {
                Some((old, new)) => self.compare(at, &old, &new, true),
                None => self.compare_leaves(at, before, after, in_document),
            },
        }
    }

    /// A plan does not tell a list from a set, so elements are matched by what they hold and not by position.
    fn compare_lists(&mut self, at: &str, old: &[Value], new: &[Value], in_document: bool) {
        let mut added: Vec<_> = new.iter().enumerate().collect();
        let mut gone = Vec::new();
        for (index, element) in old.iter().enumerate() {
            match added.iter().position(|(_, other)| are_alike(element, other)) {
                Some(position) => {
                    added.remove(position);
                }
                None => gone.push((index, element)),
            }
        }
        let is_one_for_one = gone.len() == 1 && added.len() == 1;
        for (index, element) in gone {
            let scores =
                added.iter().enumerate().rev().map(|(position, (_, other))| (position, shared(element, other)));
            let best = scores.max_by_key(|(_, score)| *score).filter(|(_, score)| *score > 0 || is_one_for_one);
            let other = best.map_or(&Value::Null, |(position, _)| added.remove(position).1);
            self.has_paired_elements |= element.is_object() && other.is_object();
            self.compare(&format!("{at}[{index}]"), element, other, in_document);
        }
        for (index, element) in added {
            self.compare(&format!("{at}[{index}]"), &Value::Null, element, in_document);
        }
    }

    fn compare_leaves(&mut self, at: &str, before: &Value, after: &Value, in_document: bool) {
        if let (Value::String(old), Value::String(new)) = (lean(before), lean(after))
            && old.trim().contains('\n')
            && new.trim().contains('\n')
        {
            return self.compare_lines(at, &old, &new);
        }
        let safe = |value: &Value, text: String| match value {
            Value::Array(_) | Value::Object(_) if in_document && has_secret_name(&value.to_string()) => {
                HIDDEN.to_owned()
            }
            _ if *value == UNKNOWN => UNKNOWN.to_owned(),
            _ => text,
        };
        let (old, new) = shown_sides(before, after);
        self.add(at, (safe(before, old), safe(after, new)));
    }

    fn compare_lines(&mut self, at: &str, before: &str, after: &str) {
        let [old, new]: [Vec<_>; 2] = [before, after].map(|text| text.split('\n').collect());
        if old.len().max(new.len()) > COMPARED_LINES {
            return self.add(at, excerpts(before, after));
        }
        for change in capture_diff_slices(Algorithm::Myers, &old, &new) {
            let (tag, gone, added) = change.as_tag_tuple();
            let at = format!("{at} line {}", gone.start + 1);
            let (gone, added) = (old[gone].join("\n"), new[added].join("\n"));
            let whole = |text: String| shortened(Value::String(text).to_string());
            match tag {
                DiffTag::Equal => {}
                DiffTag::Delete => self.add(&at, (whole(gone), "null".to_owned())),
                DiffTag::Insert => self.add(&at, ("null".to_owned(), whole(added))),
                DiffTag::Replace => self.add(&at, excerpts(&gone, &added)),
            }
        }
    }
}

/// How many members two blocks share. Zero if they have other names, or share fewer than half.
fn shared(old: &Value, new: &Value) -> usize {
    let filled = || old.as_object().into_iter().flatten().filter(|(_, member)| !is_empty(member));
    let same = filled().filter(|(key, member)| are_alike(member, &new[key])).count();
    match ["name", "Name", "key", "Sid"].into_iter().find(|key| !is_empty(&old[key]) && !is_empty(&new[key])) {
        Some(key) if old[key] != new[key] => 0,
        None if same * 2 < filled().count() => 0,
        _ => same,
    }
}

fn excerpts(old: &str, new: &str) -> (String, String) {
    let quoted = |text: &str| Value::from(text).to_string();
    if [old, new].iter().all(|text| quoted(text).chars().count() <= SHOWN_CHARACTERS) {
        return (quoted(old), quoted(new));
    }
    let [old, new]: [Vec<_>; 2] = [old, new].map(|text| text.chars().collect());
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let cut_start = start - context(old[..start].iter().rev());
    let cut_end = end - context(old[old.len() - end..].iter());
    let excerpt = |text: &[char]| {
        let kept: String = text[cut_start..text.len() - cut_end].iter().collect();
        let mark = |cut: usize| if cut > 0 { "…" } else { "" };
        shortened(format!("{}{}{}", mark(cut_start), quoted(&kept), mark(cut_end)))
    };
    (excerpt(&old), excerpt(&new))
}

/// How many of the characters that lead away from a difference are shown.
fn context<'t>(characters: impl Iterator<Item = &'t char>) -> usize {
    let is_in_word = |each: char| each.is_alphanumeric() || "+/=_-.:".contains(each);
    characters
        .enumerate()
        .take(LONGEST_CONTEXT)
        .take_while(|&(count, &each)| count < CONTEXT || is_in_word(each))
        .count()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn lines(before: Value, after: Value) -> Vec<String> {
        let all = inner_differences(&before, &after, &Value::Null);
        all.iter().map(ToString::to_string).collect()
    }

    fn text(value: Value) -> Value {
        value.to_string().into()
    }

    #[test]
    fn blocks_are_matched_whatever_their_order() {
        let before = json!([{ "name": "a", "port": 1 }, { "name": "b", "port": 2 }, { "name": "c", "port": 3 }]);
        let after = json!([{ "name": "c", "port": 3 }, { "name": "d", "port": 2 }, { "name": "a", "port": 4 }]);
        assert_eq!(
            lines(before, after),
            ["[0].port: 1 → 4", r#"[1]: {"name":"b","port":2} → null"#, r#"[1]: null → {"name":"d","port":2}"#]
        );
    }

    #[test]
    fn a_json_text_is_opened_at_any_depth() {
        let policy = |actions| json!([{ "name": "p", "policy": text(json!({ "Action": actions })) }]);
        let changed = lines(policy(json!(["a:B"])), policy(json!(["a:B", "c:D"])));
        assert_eq!(changed, [r#"[0].policy.Action[1]: null → "c:D""#]);
    }

    #[test]
    fn a_long_text_shows_the_lines_or_the_words_that_differ() {
        assert_eq!(lines(json!("a\nb\nc\n"), json!("a\nx\nc\nd\n")), [r#"line 2: "b" → "x""#, r#"line 4: null → "d""#]);
        let long = |word| json!(format!("{0}{word} {0}", "é long ".repeat(30)));
        let (before, after) = shown_sides(&long("old"), &long("new"));
        assert!(before.contains("old") && after.contains("new") && before.chars().count() < 60, "{before}");
    }

    #[test]
    fn a_secret_stays_hidden_and_what_is_far_from_it_is_shown() {
        let shapes: [fn(&str) -> Value; 7] = [
            |secret| json!({ "env": [{ "name": "DB_PASSWORD", "value": secret }] }),
            |secret| json!({ "env": [{ "k": "password", "v": secret }] }),
            |secret| json!({ "pair": ["password", secret] }),
            |secret| json!({ "db": { "password": { "plain": secret } } }),
            |secret| json!({ "command": ["serve", "--api-key", secret] }),
            |secret| json!({ "script": format!("set -e\npassword:\n  {secret}\n") }),
            |secret| json!({ "url": format!("postgres://app:{secret}@db/orders") }),
        ];
        for shape in shapes {
            let with = |image: &str, inner: Value| text(json!({ "image": image, "inner": inner }));
            for after in [shape("hunter3"), Value::Null] {
                let shown = lines(with("api:1", shape("hunter2")), with("api:2", after)).join("\n");
                assert!(shown.contains("api:2") && !shown.contains("hunter"), "{shown}");
            }
        }
    }
}

//! Whether an object that exists is the one that the configuration wants at another address.

use serde_json::Value;

use super::compare::{are_alike, is_empty, is_zero};
use super::knowledge::KNOWN_VALUES;
use super::spelling::mean_the_same;
use super::values::{ChangeValues, DERIVED};
use crate::language::wildcard::any_matches;

/// How the attributes that a plan knows for a new object compare with those of an old one.
#[derive(Default)]
pub(super) struct Likeness {
    /// How many have the same value. An empty one does not count.
    pub same: usize,
    pub has_same_name: bool,
    pub different: Vec<String>,
}

impl Likeness {
    pub fn of(real: &Value, wanted: &ChangeValues) -> Self {
        let mut likeness = Self::default();
        for (name, value) in wanted.after.as_object().into_iter().flatten() {
            if DERIVED.contains(&name.as_str()) {
                continue;
            }
            if !agrees(&real[name], value, &wanted.after_unknown[name]) {
                likeness.different.push(name.clone());
            } else if !is_zero(value) {
                likeness.same += 1;
                likeness.has_same_name |= is_name(name);
            }
        }
        likeness
    }

    /// `is_ignored` says whether the new block ignores an attribute.
    pub fn is_one_object(&self, is_ignored: impl Fn(&str) -> bool) -> bool {
        let is_another = |name: &String| is_name(name) || any_matches(&KNOWN_VALUES.places, name);
        let is_edit = self.has_same_name && self.different.len() <= self.same;
        !self.different.iter().any(is_another) && (is_edit || self.different.iter().all(|name| is_ignored(name)))
    }
}

pub(super) fn is_name(attribute: &str) -> bool {
    any_matches(&KNOWN_VALUES.names, attribute)
}

fn agrees(real: &Value, wanted: &Value, unknown: &Value) -> bool {
    match (real, wanted) {
        _ if *unknown == true || are_alike(real, wanted) || is_zero(real) && is_zero(wanted) => true,
        // A provider fills in blocks that the code leaves out.
        (Value::Array(blocks), _) if is_empty(wanted) => blocks.iter().all(Value::is_object),
        (Value::Array(old), Value::Array(new)) => {
            let is_there = |(index, each): (usize, &Value)| {
                old[index..].iter().chain(&old[..index]).any(|other| agrees(other, each, &unknown[index]))
            };
            old.len() == new.len() && new.iter().enumerate().all(is_there)
        }
        (Value::Object(_), Value::Object(members)) => {
            members.iter().all(|(key, member)| agrees(&real[key], member, &unknown[key]))
        }
        _ => real.is_string() && mean_the_same(real, wanted),
    }
}

/// The texts and numbers of an object, each with the names on the way to it. Positions in lists do not count.
pub(super) fn leaves(object: &Value) -> Vec<(String, String)> {
    fn add(at: &str, value: &Value, found: &mut Vec<(String, String)>) {
        match value {
            Value::String(text) if !text.is_empty() => found.push((at.to_owned(), text.clone())),
            Value::Number(number) => found.push((at.to_owned(), number.to_string())),
            Value::Array(elements) => elements.iter().for_each(|each| add(at, each, found)),
            Value::Object(members) => members.iter().for_each(|(key, each)| add(&format!("{at}.{key}"), each, found)),
            _ => {}
        }
    }
    let mut found = Vec::new();
    for (name, value) in object.as_object().into_iter().flatten().filter(|(name, _)| !DERIVED.contains(&name.as_str()))
    {
        add(name, value, &mut found);
    }
    found.sort();
    found.dedup();
    found
}

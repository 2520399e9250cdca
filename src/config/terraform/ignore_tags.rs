//! The tags that the aws provider leaves alone: `ignore_tags { keys = […] key_prefixes = […] }`.

use std::fmt;
use std::str::FromStr;

use miette::Diagnostic;
use thiserror::Error;

use super::lookup::{Lookup, OwnValues};
use super::truth::Truth;
use crate::language::edit::Argument;
use crate::language::eval::Value;
use crate::language::secrets::words;
use crate::language::syntax::{AttrPath, Item, Step};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TagKey {
    /// Without the `*` of a prefix.
    pub text: String,
    pub is_prefix: bool,
}

#[derive(Debug, Error, Diagnostic)]
#[error("`{0}` names no tag")]
#[diagnostic(help("Give a key such as CostCenter, or for AWS a prefix such as 'kubernetes.io/*'."))]
pub struct NoTag(String);

impl TagKey {
    /// What a `provider` block is known to ignore.
    pub fn ignored_by(provider: Item, values: &OwnValues) -> Vec<Self> {
        let mut keys = Vec::new();
        for is_prefix in [false, true] {
            let Argument { blocks, name, .. } = Self { text: String::new(), is_prefix }.argument();
            let path = AttrPath::attribute(&blocks[0].name).join([Step::Attr(name.into_owned())]);
            for found in values.find([provider].into_iter(), &path).iter().filter(|found| found.exists == Truth::True) {
                if let Value::List(list) = values.value(found) {
                    keys.extend(list.items.iter().filter_map(|item| Some(Self { text: item.text().ok()?, is_prefix })));
                }
            }
        }
        keys
    }

    pub fn covers(&self, key: &str) -> bool {
        if self.is_prefix { key.starts_with(&self.text) } else { key == self.text }
    }

    pub fn includes(&self, other: &Self) -> bool {
        self.covers(&other.text) && (self.is_prefix || !other.is_prefix)
    }

    /// The list of the provider that it belongs in.
    pub fn argument(&self) -> Argument {
        if self.is_prefix { Argument::TAG_KEY_PREFIXES } else { Argument::TAG_KEYS }
    }

    pub fn path(&self) -> AttrPath {
        AttrPath::attribute("tags").join([Step::Key(self.to_string())])
    }
}

/// The tags in what is passed to a module whose code is not at hand. Any map whose name speaks of tags most
/// likely ends up on a resource: `private_subnet_tags`, or the `tags` of one of several node groups.
pub fn passed_tags(name: &str, value: &Value) -> Vec<String> {
    let mut keys = Vec::new();
    collect_tags(value, speaks_of_tags(name), &mut keys);
    keys
}

pub fn speaks_of_tags(name: &str) -> bool {
    words(name).iter().any(|word| word == "tags" || word == "tag")
}

fn collect_tags(value: &Value, is_in_tags: bool, keys: &mut Vec<String>) {
    match value {
        Value::List(list) => list.items.iter().for_each(|item| collect_tags(item, is_in_tags, keys)),
        Value::Object(map) => {
            for (name, member) in map.items.iter().filter(|(_, member)| **member != Value::Null) {
                if is_in_tags {
                    keys.push(name.clone());
                }
                // As in `{ key = "Team", value = "web" }`.
                if is_in_tags && name.eq_ignore_ascii_case("key") {
                    keys.extend(member.text());
                }
                collect_tags(member, is_in_tags || speaks_of_tags(name), keys);
            }
        }
        _ => {}
    }
}

impl FromStr for TagKey {
    type Err = NoTag;

    fn from_str(written: &str) -> Result<Self, NoTag> {
        let text = written.strip_suffix('*').unwrap_or(written);
        if text.trim().is_empty() {
            return Err(NoTag(written.to_owned()));
        }
        Ok(Self { text: text.to_owned(), is_prefix: text.len() < written.len() })
    }
}

impl fmt::Display for TagKey {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", self.text, if self.is_prefix { "*" } else { "" })
    }
}

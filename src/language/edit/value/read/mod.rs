//! Reads a file of each notation into a tree of [`ValueNode`]s.

mod json;
mod native;
mod yaml;

pub(super) use json::read as json;

use super::node::{Notation, Refusable, ValueNode};
use crate::language::syntax::{DataFormat, Document, Item};
use crate::system::text::Text;

pub(super) fn document(document: &Document) -> Refusable<ValueNode> {
    match document.data_format() {
        Some(DataFormat::Yaml) => yaml::read(&document.text),
        Some(DataFormat::Json) => json(&document.text, Notation::Json),
        None if document.is_json() => json(&document.text, Notation::JsonWithTemplates),
        None => Ok(native::read(document)),
    }
}

/// The value of one argument. In JSON its offsets count from its own start.
pub(super) fn argument(argument: Item) -> Option<ValueNode> {
    if argument.document.is_json() {
        return json(&Text::new(argument.body_bytes()), Notation::JsonWithTemplates).ok();
    }
    Some(native::expression(&argument.document.text, argument.body()))
}

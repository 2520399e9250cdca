//! The scanners and the path parser read what other parsers read.

use std::path::Path;

use hcl_edit::Span as _;
use hcl_edit::structure::{Body, Structure};
use serde_json::Value;

use super::reference;
use crate::config::terraform::{ConfigFile, FileName};
use crate::language::syntax::{AttrPath, Document, Item};
use crate::system::text::Text;

pub(super) fn config_file(bytes: &[u8], is_json: bool) -> Option<ConfigFile> {
    let name = if is_json { "main.tf.json" } else { "main.tf" };
    ConfigFile::parse(Path::new(name), FileName::parse(name)?, &Text::new(bytes)).ok()
}

/// Returns whether both parsers took the text. Either takes some that is invalid.
pub fn native_extents_agree(bytes: &[u8]) -> bool {
    let Some(file) = config_file(bytes, false) else { return false };
    look_at_everything(&file.document);
    let Some(body) = reference::native(bytes) else { return false };
    same_items(file.document.items().collect(), &body);
    true
}

fn same_items(items: Vec<Item>, body: &Body) {
    assert_eq!(items.len(), body.len(), "the number of items");
    for (item, structure) in items.into_iter().zip(body) {
        assert_eq!(Some(item.span()), structure.span(), "the extent of {}", item.name());
        assert_eq!(item.is_block(), structure.is_block());
        match structure {
            Structure::Attribute(argument) => {
                assert_eq!(item.name(), argument.key.as_str());
                assert_eq!(Some(item.body()), argument.value.span(), "the value of {}", item.name());
                if let Some(array) = argument.value.as_array() {
                    let elements = item.list().expect("a list").elements.into_iter().map(|each| Some(each.span));
                    assert_eq!(elements.collect::<Vec<_>>(), array.iter().map(|each| each.span()).collect::<Vec<_>>());
                }
            }
            Structure::Block(block) => {
                assert_eq!((&*item.name(), item.label_count()), (block.ident.as_str(), block.labels.len()));
                same_items(item.children().collect(), &block.body);
            }
        }
    }
}

/// Returns whether both parsers took the text.
pub fn json_extents_agree(bytes: &[u8]) -> bool {
    let Some(file) = config_file(bytes, true) else { return false };
    look_at_everything(&file.document);
    let Some(root) = reference::json(bytes).filter(|root| !reference::repeats_a_key(bytes, root)) else { return false };
    file.document.items().for_each(|item| is_member(item, &root));
    let expected = reference::Meaning::of(bytes, true).map(|meaning| meaning.lists.iter().map(Vec::len).collect());
    assert_eq!(Some(file.resources.iter().map(|each| each.list.entries().len()).collect::<Vec<_>>()), expected);
    true
}

/// The item's bytes are the value that its name and labels lead to.
fn is_member(item: Item, parent: &Value) {
    fn elements(value: &Value) -> &[Value] {
        value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
    }
    let keys = std::iter::once(item.name()).chain((0..2).filter_map(|index| item.label(index)));
    let found = keys.fold(vec![parent], |values, key| {
        values.into_iter().flat_map(elements).filter_map(|value| value.get(&*key)).collect()
    });
    let value = reference::json(item.body_bytes()).expect("an item's body is JSON");
    assert!(found.iter().any(|each| **each == value || item.is_block() && elements(each).contains(&value)), "{value}");
    item.children().for_each(|child| is_member(child, &value));
}

/// All that a caller may ask of an item has an answer that lies in the file.
fn look_at_everything(document: &Document) {
    let mut items: Vec<_> = document.items().collect();
    while let Some(item) = items.pop() {
        let location = document.text.locate(&item.span());
        assert!(location.excerpt.get(location.mark.0..location.mark.1).is_some());
        if !item.is_block() {
            assert!(item.list().is_none_or(|list| list.span == item.body()));
            drop((item.expression(), item.string()));
        }
        items.extend(item.children());
    }
}

/// Returns whether the text is a path.
pub fn path_reads_back(text: &str) -> bool {
    let Ok(path) = text.parse::<AttrPath>() else { return false };
    assert_eq!(path.to_string().parse(), Ok(path));
    true
}

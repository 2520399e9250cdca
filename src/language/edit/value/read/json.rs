//! Reads JSON: a data file, HCL's JSON form, or the text of a string.

use jsonc_parser::ast;
use serde_json::Value;

use crate::language::edit::error::Unwritable;
use crate::language::edit::value::node::{MemberKey, NodeKind, Notation, Refusable, ValueNode};
use crate::language::syntax::expression::unescape_template;
use crate::language::syntax::json::{parse, span_of};
use crate::system::text::{Span, Spanned, Text};

pub fn read(text: &Text, notation: Notation) -> Refusable<ValueNode> {
    let root = parse(&text[text.start()..]).map_err(|error| Spanned::new(error.span, Unwritable::Layout))?;
    Ok(node(text, &root, notation, true))
}

fn node(text: &Text, value: &ast::Value, notation: Notation, is_root: bool) -> ValueNode {
    let in_file = |span: Span| text.start() + span.start..text.start() + span.end;
    let span = in_file(span_of(value));
    let string = |written: &str| match notation {
        Notation::JsonWithTemplates => unescape_template(written),
        _ => Some(written.to_owned()),
    };
    let member = |property: &ast::ObjectProp| {
        let name = property.name.as_str();
        // Terraform reads no templates in a variable's default.
        let notation = if is_root && name == "variable" { Notation::Json } else { notation };
        let key = string(name).map(MemberKey::Name);
        node(text, &property.value, notation, false).with_key(in_file(span_of(&property.name)), key)
    };
    let scalar =
        |value: Option<Value>| value.map_or_else(|| NodeKind::Computed(text[span.clone()].to_vec()), NodeKind::Scalar);
    let (kind, mut children): (_, Vec<_>) = match value {
        ast::Value::Object(object) => (NodeKind::Map, object.properties.iter().map(member).collect()),
        ast::Value::Array(array) => {
            (NodeKind::List, array.elements.iter().map(|element| node(text, element, notation, is_root)).collect())
        }
        ast::Value::StringLit(written) => (scalar(string(&written.value).map(Value::String)), Vec::new()),
        _ => (scalar(serde_json::from_slice(&text[span.clone()]).ok()), Vec::new()),
    };
    for child in &mut children {
        let rest = text[child.span.end..].trim_ascii_start();
        child.comma = rest.starts_with(b",").then_some(text.len() - rest.len());
    }
    ValueNode::new(kind, notation, span, children)
}

//! Outlines HCL's JSON form, so that it reads like the native one.

use jsonc_parser::ast::{Object, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions};

use super::error::SyntaxError;
use super::lexer::Scan;
use super::node::{Labels, Nodes};
use crate::system::limits;
use crate::system::text::{Span, Spanned, Text};

/// JSON does not mark blocks. Given the enclosing block's name (empty at the top) and a property's
/// name, this says how many labels the block has, or `None` for an argument.
pub type BlockLabels = fn(&str, &str) -> Option<usize>;

const STRICT: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub fn parse(bytes: &[u8]) -> Scan<Value<'_>> {
    let source = str::from_utf8(bytes)
        .or_else(|error| SyntaxError::Json("the text is not UTF-8".into()).at(error.valid_up_to()))?;
    let parsed = jsonc_parser::parse_to_ast(source, &CollectOptions::default(), &STRICT).map_err(|error| {
        let cause = match error.kind() {
            jsonc_parser::errors::ParseErrorKind::NestingDepthExceeded => SyntaxError::TooDeep,
            kind => SyntaxError::Json(kind.to_string()),
        };
        Spanned::new(error.range().start..error.range().end, cause)
    })?;
    match parsed.value {
        Some(value) if depth(&value) > limits::NESTING => SyntaxError::TooDeep.at(0),
        Some(value) => Ok(value),
        None => SyntaxError::Json("the file is empty".into()).at(0),
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Object(object) => 1 + object.properties.iter().map(|each| depth(&each.value)).max().unwrap_or(0),
        Value::Array(array) => 1 + array.elements.iter().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

pub fn span_of(node: &impl Ranged) -> Span {
    node.start()..node.end()
}

/// The objects in a place that takes one object or an array of them.
pub fn objects<'v, 'a>(value: &'v Value<'a>) -> Vec<&'v Object<'a>> {
    match value {
        Value::Array(array) => array.elements.iter().filter_map(Value::as_object).collect(),
        other => other.as_object().into_iter().collect(),
    }
}

pub(super) fn scan(text: &Text, block_labels: BlockLabels) -> Scan<Nodes> {
    let mut scanner = Scanner { nodes: Nodes::default(), offset: text.start(), block_labels };
    let root = parse(&text[scanner.offset..]).map_err(|error| Spanned { span: scanner.shift(error.span), ..error })?;
    for object in objects(&root) {
        scanner.body(object, "");
    }
    Ok(scanner.nodes)
}

struct Scanner {
    nodes: Nodes,
    offset: usize,
    block_labels: BlockLabels,
}

impl Scanner {
    fn shift(&self, span: Span) -> Span {
        span.start + self.offset..span.end + self.offset
    }

    fn body(&mut self, object: &Object, parent: &str) {
        for property in &object.properties {
            let (name, span) = (property.name.as_str(), self.shift(span_of(&property.name)));
            match (self.block_labels)(parent, name) {
                Some(count) => self.blocks((name, &span), Labels::default(), count, &property.value),
                None => self.nodes.push_argument(span, self.shift(span_of(&property.value))),
            }
        }
    }

    /// Each label is one more level of objects, until there are `count`.
    fn blocks(&mut self, (name, span): (&str, &Span), labels: Labels, count: usize, value: &Value) {
        for object in objects(value) {
            if usize::from(labels.count) == count {
                let index = self.nodes.open_block(span.clone(), labels);
                self.body(object, name);
                self.nodes.close_block(index, self.shift(span_of(object)));
                continue;
            }
            for property in object.properties.iter().filter(|property| property.name.as_str() != "//") {
                let mut labels = labels;
                labels.push(self.shift(span_of(&property.name)));
                self.blocks((name, span), labels, count, &property.value);
            }
        }
    }
}

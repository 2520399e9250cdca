//! A value as a file writes it, in a form that is alike for HCL, JSON and YAML.

use std::cell::OnceCell;

use foldhash::HashMap;
use serde_json::{Number, Value};

use crate::language::edit::argument::NestedBlock;
use crate::language::edit::error::Unwritable;
use crate::system::text::{Span, Spanned, Text};

pub type Refusable<T> = Result<T, Spanned<Unwritable>>;

/// A block, an expression or a part of one, with its place in the text.
///
/// ```hcl
/// disk {                             # a Body
///   sizes = merge(var.a, { b = 25 }) # Computed, and among its parts a Map with one Scalar
/// }
/// ```
#[derive(Debug)]
pub struct ValueNode {
    pub kind: NodeKind,
    pub notation: Notation,
    pub span: Span,
    /// What introduces it as a member: a key, a block's header or YAML's dash. Otherwise it is empty.
    pub lead: Span,
    /// `None` for an element of a list, and for a key that is computed.
    pub key: Option<MemberKey>,
    /// The offset of the comma after it.
    pub comma: Option<usize>,
    pub children: Vec<ValueNode>,
    /// Why neither it nor anything in it may be edited.
    pub refusal: Option<Unwritable>,
    /// The position of each key among the children, or `None` if the key is there twice.
    positions: OnceCell<HashMap<MemberKey, Option<usize>>>,
    embedded: OnceCell<Option<Box<EmbeddedJson>>>,
}

#[derive(Debug, PartialEq)]
pub enum NodeKind {
    Scalar(Value),
    List,
    Map,
    /// A file or a block in native syntax.
    Body,
    /// It has one child, whose value it passes on.
    Wrapper(Wrapper),
    /// Any other expression. It holds the text that its children do not.
    Computed(Vec<u8>),
    /// A YAML alias, with its text.
    Alias(Vec<u8>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wrapper {
    Parentheses,
    /// A call such as `toset(…)`.
    Conversion,
    JsonEncode,
    YamlEncode,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Native,
    Json,
    /// JSON whose strings are templates, as in a `.tf.json` file.
    JsonWithTemplates,
    /// YAML that is laid out by indentation.
    YamlBlock,
    /// YAML in brackets.
    YamlFlow,
}

/// Names a member of a body, a map or a list.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum MemberKey {
    Name(String),
    Index(usize),
    Block(NestedBlock),
}

/// The object or array that a string holds, such as a policy in a heredoc.
#[derive(Debug)]
pub struct EmbeddedJson {
    pub text: Text,
    pub root: ValueNode,
}

/// Whether `25` and `"25"` are the same value. They are where Terraform converts them, and not in encoded text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Converting,
    Exact,
}

/// The key with which YAML merges another map into this one.
pub const MERGE_KEY: &str = "<<";

impl ValueNode {
    pub fn new(kind: NodeKind, notation: Notation, span: Span, children: Vec<Self>) -> Self {
        let (lead, positions, embedded) = (span.start..span.start, OnceCell::new(), OnceCell::new());
        Self { kind, notation, span, lead, key: None, comma: None, children, refusal: None, positions, embedded }
    }

    pub fn with_key(self, lead: Span, key: Option<MemberKey>) -> Self {
        Self { lead, key, ..self }
    }

    pub fn refuse<T>(&self, cause: Unwritable) -> Refusable<T> {
        Err(Spanned::new(self.span.clone(), cause))
    }

    /// From its key to its comma.
    pub fn member_span(&self) -> Span {
        self.lead.start..self.comma.map_or(self.span.end, |comma| comma + 1)
    }

    /// The name of the key, the argument or the block.
    pub fn name(&self) -> Option<&str> {
        match self.key.as_ref()? {
            MemberKey::Name(name) => Some(name),
            MemberKey::Block(block) => Some(&block.name),
            MemberKey::Index(_) => None,
        }
    }

    pub fn scalar(&self) -> Option<&Value> {
        match &self.kind {
            NodeKind::Scalar(value) => Some(value),
            _ => None,
        }
    }

    pub fn position(&self, key: &MemberKey) -> Refusable<Option<usize>> {
        let positions = self.positions.get_or_init(|| {
            let mut positions = HashMap::default();
            for (position, child) in self.children.iter().enumerate() {
                if let Some(key) = &child.key {
                    positions.entry(key.clone()).and_modify(|first| *first = None).or_insert(Some(position));
                }
            }
            positions
        });
        match positions.get(key) {
            Some(None) => self.refuse(Unwritable::NoSuchPlace),
            position => Ok(position.copied().flatten()),
        }
    }

    pub fn has_merge_key(&self) -> bool {
        self.notation.is_yaml() && self.position(&MemberKey::Name(MERGE_KEY.to_owned())) != Ok(None)
    }

    pub fn embedded_json(&self) -> Option<&EmbeddedJson> {
        let read = || {
            let string = self.scalar()?.as_str().filter(|string| string.trim_start().starts_with(['{', '[']))?;
            let text = Text::new(string);
            Some(Box::new(EmbeddedJson { root: super::read::json(&text, Notation::Json).ok()?, text }))
        };
        self.embedded.get_or_init(read).as_deref()
    }

    /// How the values inside it compare, if it compares as `outer`.
    pub fn inner_comparison(&self, outer: Comparison) -> Comparison {
        match self.kind {
            NodeKind::Wrapper(Wrapper::JsonEncode | Wrapper::YamlEncode) | NodeKind::Scalar(_) => Comparison::Exact,
            _ => outer,
        }
    }

    /// Its value, if all of it is written out. That of an encoding call is the value before encoding.
    pub fn value(&self) -> Refusable<Value> {
        match &self.kind {
            NodeKind::Scalar(value) => Ok(value.clone()),
            NodeKind::List => self.children.iter().map(Self::value).collect(),
            NodeKind::Map if self.has_merge_key() => self.refuse(Unwritable::Shared),
            NodeKind::Map => {
                let member = |child: &Self| match child.name() {
                    Some(name) => Ok((name.to_owned(), child.value()?)),
                    None => child.refuse(Unwritable::Computed),
                };
                self.children.iter().map(member).collect()
            }
            NodeKind::Wrapper(_) => self.children[0].value(),
            NodeKind::Alias(_) => self.refuse(Unwritable::Shared),
            NodeKind::Body | NodeKind::Computed(_) => self.refuse(Unwritable::Computed),
        }
    }

    /// Whether it is written out, and has this value.
    pub fn holds(&self, value: &Value, comparison: Comparison) -> bool {
        let inner = self.inner_comparison(comparison);
        match (&self.kind, value) {
            (NodeKind::Scalar(_), Value::Array(_) | Value::Object(_)) => {
                self.embedded_json().is_some_and(|json| json.root.holds(value, inner))
            }
            (NodeKind::Scalar(own), _) => is_same_scalar(own, value, comparison),
            (NodeKind::List, Value::Array(elements)) => {
                self.children.len() == elements.len()
                    && self.children.iter().zip(elements).all(|(child, element)| child.holds(element, inner))
            }
            (NodeKind::Map, Value::Object(members)) => {
                let has_member = |(name, member): (&String, &Value)| {
                    let position = self.position(&MemberKey::Name(name.clone()));
                    matches!(position, Ok(Some(position)) if self.children[position].holds(member, inner))
                };
                self.children.len() == members.len() && members.iter().all(has_member)
            }
            (NodeKind::Wrapper(wrapper), _) => {
                wrapper.input_for(value).is_some_and(|input| self.children[0].holds(&input, inner))
            }
            _ => false,
        }
    }

    /// One level of indentation, as the first nested line has it.
    pub fn indent_unit(&self, text: &Text) -> String {
        fn find(node: &ValueNode, text: &Text) -> Option<String> {
            let nested = node.children.first().filter(|child| text.begins_line(child.lead.start));
            let own = nested.and_then(|child| {
                Some(text.indent_at(child.lead.start).strip_prefix(&text.indent_at(node.lead.start))?.to_owned())
            });
            own.filter(|unit| !unit.is_empty()).or_else(|| node.children.iter().find_map(|child| find(child, text)))
        }
        find(self, text).unwrap_or_else(|| "  ".to_owned())
    }
}

impl Notation {
    pub fn is_yaml(self) -> bool {
        matches!(self, Self::YamlBlock | Self::YamlFlow)
    }
}

impl Wrapper {
    /// What it has to be given to yield `value`. An encoding call takes the encoded or the decoded value.
    pub fn input_for(self, value: &Value) -> Option<Value> {
        match (self, value) {
            (Self::JsonEncode, Value::String(json)) => serde_json::from_str(json).ok(),
            (Self::YamlEncode, Value::String(_)) | (Self::JsonEncode | Self::YamlEncode, Value::Null) => None,
            _ => Some(value.clone()),
        }
    }
}

fn is_same_scalar(one: &Value, other: &Value, comparison: Comparison) -> bool {
    let is_same_type = std::mem::discriminant(one) == std::mem::discriminant(other);
    (is_same_type || comparison == Comparison::Converting) && as_string(one) == as_string(other)
}

/// The string that Terraform converts a string, a number or a boolean to.
pub fn as_string(scalar: &Value) -> Option<String> {
    match scalar {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(digits(number)),
        Value::Bool(value) => Some(value.to_string()),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}

/// The number without an exponent, and without a fraction of zero.
pub fn digits(number: &Number) -> String {
    match number.as_f64() {
        Some(float) if number.is_f64() => float.to_string(),
        _ => number.to_string(),
    }
}

/// `value` in the type of `model`, where Terraform converts one to the other: `"45"` in the place of `30` is `45`.
pub fn spelled_like(model: &Value, value: &Value) -> Value {
    let typed = |text: &str| {
        let typed = serde_json::from_str::<Value>(text).ok().filter(|typed| typed.is_number() || typed.is_boolean())?;
        (as_string(&typed)? == text).then_some(typed)
    };
    let is_same_type = |one: &Value, other: &Value| std::mem::discriminant(one) == std::mem::discriminant(other);
    let converted = match (model, value) {
        (_, Value::String(text)) => typed(text).filter(|typed| is_same_type(typed, model)),
        (Value::String(text), _) if typed(text).is_some_and(|typed| is_same_type(&typed, value)) => {
            as_string(value).map(Value::String)
        }
        _ => None,
    };
    converted.unwrap_or_else(|| value.clone())
}

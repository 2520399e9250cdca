//! Reads YAML. `yaml-rust2` gives the structure and the values, as it does for `yamldecode`. It does not say where
//! a node ends, so this follows its events through the text.

use std::iter::Peekable;

use foldhash::HashSet;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use crate::language::edit::error::Unwritable;
use crate::language::edit::layout::line_end;
use crate::language::edit::value::node::{MemberKey, NodeKind, Notation, Refusable, ValueNode, as_string};
use crate::language::syntax::yaml::plain_scalar;
use crate::system::limits;
use crate::system::text::{Spanned, Text};

pub fn read(text: &Text) -> Refusable<ValueNode> {
    let unsupported = |offset| Spanned::new(offset..offset, Unwritable::Layout);
    let events = events(text).ok_or_else(|| unsupported(0))?;
    if events.is_empty() {
        let null = NodeKind::Scalar(serde_json::Value::Null);
        return Ok(ValueNode::new(null, Notation::YamlBlock, text.len()..text.len(), Vec::new()));
    }
    let alias = |event: &Event| if let Event::Alias(anchor) = event { Some(*anchor) } else { None };
    let aliased = events.iter().filter_map(alias).collect();
    let mut reader = YamlNodeReader { text, at: text.start(), events: events.into_iter().peekable(), aliased };
    reader.skip_document_start();
    let root = reader.node(Notation::YamlBlock, 0);
    // More events belong to a second document, which `yamldecode` does not take.
    root.filter(|_| reader.events.next().is_none()).ok_or_else(|| unsupported(reader.at))
}

fn events(text: &Text) -> Option<Vec<Event>> {
    let mut parser = Parser::new_from_str(str::from_utf8(&text[text.start()..]).ok()?);
    let mut events = Vec::new();
    loop {
        match parser.next_token().ok()?.0 {
            Event::StreamEnd => return Some(events),
            Event::StreamStart | Event::DocumentStart | Event::DocumentEnd => {}
            event => events.push(event),
        }
    }
}

/// Each method gives `None` if the text does not go on as the events say, as with a key after `?`.
struct YamlNodeReader<'a> {
    text: &'a Text,
    /// The offset after the last thing that was read.
    at: usize,
    events: Peekable<std::vec::IntoIter<Event>>,
    /// The anchors that an alias refers to.
    aliased: HashSet<usize>,
}

impl YamlNodeReader<'_> {
    /// The offset of what comes next, after white space and comments.
    fn next_offset(&self) -> usize {
        let mut at = self.at;
        loop {
            at = self.text.len() - self.text[at..].trim_ascii_start().len();
            if !self.text[at..].starts_with(b"#") {
                return at;
            }
            at = self.text.next_line(at);
        }
    }

    /// Steps over `indicator` if it comes next, and gives its offset.
    fn take(&mut self, indicator: &[u8]) -> Option<usize> {
        let start = self.next_offset();
        if !self.text[start..].starts_with(indicator) {
            return None;
        }
        self.at = start + indicator.len();
        Some(start)
    }

    fn skip_word(&mut self) {
        let is_in_word = |byte: &&u8| !byte.is_ascii_whitespace() && !b",[]{}".contains(byte);
        self.at += self.text[self.at..].iter().take_while(is_in_word).count();
    }

    fn skip_document_start(&mut self) {
        while self.take(b"%").is_some() {
            self.at = self.text.next_line(self.at);
        }
        if self.text.get(self.next_offset() + "---".len()).is_none_or(u8::is_ascii_whitespace) {
            self.take(b"---");
        }
    }

    fn node(&mut self, notation: Notation, depth: usize) -> Option<ValueNode> {
        let event = self.events.next().filter(|_| depth <= limits::NESTING)?;
        let (anchor, has_tag) = match &event {
            Event::Scalar(_, _, anchor, tag) | Event::SequenceStart(anchor, tag) | Event::MappingStart(anchor, tag) => {
                (*anchor, tag.is_some())
            }
            _ => (0, false),
        };
        for _ in 0..usize::from(anchor != 0) + usize::from(has_tag) {
            self.take(b"&").or_else(|| self.take(b"!"))?;
            self.skip_word();
        }
        let mut node = match event {
            Event::Alias(_) => {
                let start = self.take(b"*")?;
                self.skip_word();
                ValueNode::new(
                    NodeKind::Alias(self.text[start..self.at].to_vec()),
                    notation,
                    start..self.at,
                    Vec::new(),
                )
            }
            Event::Scalar(value, style, ..) => self.scalar(value, style, notation)?,
            Event::SequenceStart(..) => self.collection(NodeKind::List, notation, depth)?,
            Event::MappingStart(..) => self.collection(NodeKind::Map, notation, depth)?,
            _ => return None,
        };
        if has_tag {
            node.refusal = Some(Unwritable::Layout);
        }
        if self.aliased.contains(&anchor) {
            node.refusal = Some(Unwritable::Shared);
        }
        Some(node)
    }

    fn scalar(&mut self, value: String, style: TScalarStyle, notation: Notation) -> Option<ValueNode> {
        let is_plain = style == TScalarStyle::Plain;
        let start = if is_plain && value.is_empty() { self.at } else { self.next_offset() };
        self.at = start;
        match style {
            TScalarStyle::Plain => self.skip_unescaped(&value)?,
            TScalarStyle::SingleQuoted | TScalarStyle::DoubleQuoted => self.skip_quoted()?,
            TScalarStyle::Literal | TScalarStyle::Folded => {
                self.at = line_end(self.text, start);
                self.skip_unescaped(&value)?;
                self.at = line_end(self.text, self.at);
            }
        }
        let typed = if is_plain { plain_scalar(&value) } else { Some(value.as_str().into()) };
        let kind = typed.map_or_else(|| NodeKind::Computed(value.into_bytes()), NodeKind::Scalar);
        Some(ValueNode::new(kind, notation, start..self.at, Vec::new()))
    }

    /// Without quotes, a scalar's text differs from its value only in white space.
    fn skip_unescaped(&mut self, value: &str) -> Option<()> {
        for byte in value.bytes().filter(|byte| !byte.is_ascii_whitespace()) {
            let rest = self.text[self.at..].trim_ascii_start().strip_prefix(&[byte])?;
            self.at = self.text.len() - rest.len();
        }
        Some(())
    }

    fn skip_quoted(&mut self) -> Option<()> {
        let quote = *self.text.get(self.at)?;
        self.at += 1;
        loop {
            match (quote, &self.text[self.at..]) {
                (b'"', [b'\\', _, ..]) | (b'\'', [b'\'', b'\'', ..]) => self.at += 2,
                (_, [byte, ..]) => {
                    self.at += 1;
                    if *byte == quote {
                        return Some(());
                    }
                }
                (_, []) => return None,
            }
        }
    }

    fn collection(&mut self, kind: NodeKind, outer: Notation, depth: usize) -> Option<ValueNode> {
        let (open, close) = if kind == NodeKind::List { (b"[", b"]") } else { (b"{", b"}") };
        let start = self.next_offset();
        let notation = match self.take(open) {
            Some(_) => Notation::YamlFlow,
            None if outer == Notation::YamlBlock => outer,
            None => return None,
        };
        let mut children = Vec::new();
        while self.events.next_if(|event| matches!(event, Event::SequenceEnd | Event::MappingEnd)).is_none() {
            let mut child = if kind == NodeKind::Map {
                self.member(notation, depth + 1)?
            } else if notation == Notation::YamlBlock {
                let dash = self.take(b"-")?;
                self.node(notation, depth + 1)?.with_key(dash..dash + 1, None)
            } else {
                self.node(notation, depth + 1)?
            };
            if notation == Notation::YamlFlow {
                child.comma = self.take(b",");
            }
            children.push(child);
        }
        if notation == Notation::YamlFlow {
            self.take(close)?;
        }
        Some(ValueNode::new(kind, notation, start..self.at, children))
    }

    /// The lead of a member includes its colon.
    fn member(&mut self, notation: Notation, depth: usize) -> Option<ValueNode> {
        let start = self.next_offset();
        let key = self.node(notation, depth)?;
        let colon = self.take(b":")?;
        let name = key.scalar().and_then(as_string).map(MemberKey::Name);
        let mut value = self.node(notation, depth)?.with_key(start..colon + 1, name);
        value.refusal = value.refusal.or(key.refusal);
        Some(value)
    }
}

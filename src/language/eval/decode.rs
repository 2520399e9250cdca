//! `jsondecode` and `yamldecode`.

use foldhash::HashMap;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use super::typing::Typing;
use super::unresolved::{fault, unknown};
use super::value::{Eval, Members, Value, plain_number};
use crate::language::syntax::yaml;
use crate::system::limits;

/// Both give `None` for text that is not valid.
pub(super) fn json(text: &str) -> Option<Eval> {
    serde_json::from_str::<hcl::Value>(text).ok().map(|value| Ok(value.into()))
}

pub(super) fn yaml(text: &str) -> Option<Eval> {
    let (mut parser, mut events) = (Parser::new_from_str(text), Vec::new());
    loop {
        match parser.next_token().ok()?.0 {
            Event::StreamEnd => break,
            Event::StreamStart | Event::DocumentStart | Event::DocumentEnd => {}
            event => events.push(event),
        }
    }
    let mut document = YamlReader { events: events.into_iter().peekable(), anchors: HashMap::default() };
    let value = document.node(0);
    Some(if value.is_ok() && document.events.next().is_some() {
        fault("it decodes several YAML documents")
    } else {
        value
    })
}

struct YamlReader {
    events: std::iter::Peekable<std::vec::IntoIter<Event>>,
    anchors: HashMap<usize, Value>,
}

impl YamlReader {
    fn node(&mut self, depth: usize) -> Eval {
        let (anchor, value) = match self.events.next() {
            _ if depth > limits::NESTING => return unknown("it decodes YAML that nests too deeply"),
            Some(Event::Alias(anchor)) if let Some(value) = self.anchors.get(&anchor) => return Ok(value.clone()),
            Some(Event::Scalar(text, TScalarStyle::Plain, anchor, None)) => (anchor, plain_scalar(&text)?),
            Some(Event::Scalar(text, _, anchor, None)) => (anchor, text.into()),
            Some(Event::SequenceStart(anchor, None)) => {
                let mut elements = Vec::new();
                while self.events.next_if_eq(&Event::SequenceEnd).is_none() {
                    elements.push(self.node(depth + 1)?);
                }
                (anchor, Value::tuple(elements))
            }
            Some(Event::MappingStart(anchor, None)) => (anchor, self.mapping(depth)?),
            _ => return unknown("it decodes YAML that is empty or has tags"),
        };
        let (bytes, depth) = value.size();
        if bytes > limits::EVALUATION_BYTES || depth > limits::NESTING {
            return unknown("it decodes YAML whose aliases grow past the limit");
        }
        let value = value.typed(&Typing::Literal);
        self.anchors.insert(anchor, value.clone());
        Ok(value)
    }

    fn mapping(&mut self, depth: usize) -> Eval {
        let mut members = Members::new();
        while self.events.next_if_eq(&Event::MappingEnd).is_none() {
            let (key, value) = (self.node(depth + 1)?, self.node(depth + 1)?);
            match (key.text(), value.object()) {
                (Ok(key), Ok(merged)) if key == "<<" && members.is_empty() => members.clone_from(merged),
                (Ok(key), _) if key != "<<" => {
                    members.insert(key, value);
                }
                _ => return unknown("it decodes YAML with an unusual key"),
            }
        }
        Ok(Value::record(members))
    }
}

fn plain_scalar(text: &str) -> Eval {
    match yaml::plain_scalar(text) {
        Some(serde_json::Value::Null) => Ok(Value::Null),
        Some(serde_json::Value::Bool(value)) => Ok(Value::Bool(value)),
        Some(serde_json::Value::String(_)) => Ok(text.into()),
        Some(_) if let Some(number) = plain_number(text) => Ok(Value::Number(number)),
        _ => Value::member(unknown("it decodes an unusual number or a date in YAML")),
    }
}

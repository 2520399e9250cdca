//! Prints new values in the notations that have brackets. A string is always printed as text, never as a template.

use serde_json::Value;

use super::{NewMember, yaml};
use crate::language::edit::align::aligned;
use crate::language::edit::value::node::{Notation, ValueNode, digits};
use crate::language::syntax::expression::{escape_template, quote};
use crate::system::text::Text;

/// A new list of scalars stays on one line up to this many bytes.
const SHORT_LIST_BYTES: usize = 60;

#[derive(Clone)]
pub struct Printer<'a> {
    notation: Notation,
    /// The line break with the indentation of the value's first line, and one more level. `None` prints on one line.
    lines: Option<(String, &'a str)>,
}

impl<'a> Printer<'a> {
    pub fn inline(notation: Notation) -> Self {
        Self { notation, lines: None }
    }

    pub fn multiline(notation: Notation, line_break: String, unit: &'a str) -> Self {
        Self { notation, lines: Some((line_break, unit)) }
    }

    pub fn value(&self, value: &Value) -> String {
        let printed = self.unaligned(value);
        if self.notation == Notation::Native && printed.contains('\n') {
            return aligned(&Text::new(printed)).whole().into_owned();
        }
        printed
    }

    /// A member of a list or a map, with its key and its quotes in the style of `neighbour`.
    pub fn member(&self, member: &NewMember, neighbour: Option<&ValueNode>, text: &Text) -> String {
        let value = match (&member.value, neighbour) {
            (Value::String(string), Some(neighbour)) if self.notation == Notation::YamlFlow => {
                yaml::string_like(string, &text[neighbour.span.clone()], self.notation)
            }
            (value, _) => self.value(value),
        };
        let Some(name) = &member.name else { return value };
        let Some(neighbour) = neighbour.filter(|_| self.notation != Notation::YamlFlow) else {
            return self.key(name) + self.separator() + &value;
        };
        let key = if text[neighbour.lead.start] == b'"' && self.is_always_quoted(neighbour) {
            self.string(name)
        } else {
            self.key(name)
        };
        let separator = text.str(neighbour.lead.end..neighbour.span.start);
        let is_plain_colon = [":", ": ", " : "].contains(&&*separator);
        key + if is_plain_colon { &separator } else { self.separator() } + &value
    }

    /// Whether the member's key has quotes that it does not need.
    fn is_always_quoted(&self, member: &ValueNode) -> bool {
        member.name().is_some_and(|name| self.key(name) == name)
    }

    fn unaligned(&self, value: &Value) -> String {
        let inner = Self { lines: self.lines.as_ref().map(|(line, unit)| (format!("{line}{unit}"), *unit)), ..*self };
        match value {
            Value::String(string) => self.string(string),
            Value::Number(number) => digits(number),
            Value::Null | Value::Bool(_) => value.to_string(),
            Value::Array(elements) => {
                let printed: Vec<_> = elements.iter().map(|element| inner.unaligned(element)).collect();
                let is_short = printed.iter().map(String::len).sum::<usize>() <= SHORT_LIST_BYTES
                    && !elements.iter().any(|element| element.is_array() || element.is_object());
                match &self.lines {
                    Some((line, unit)) if !is_short => {
                        let last = if self.notation == Notation::Native { "," } else { "" };
                        format!("[{line}{unit}{}{last}{line}]", printed.join(&format!(",{line}{unit}")))
                    }
                    _ => format!("[{}]", printed.join(", ")),
                }
            }
            Value::Object(members) => {
                let member =
                    |(name, value): (&String, &Value)| self.key(name) + self.separator() + &inner.unaligned(value);
                let printed: Vec<_> = members.iter().map(member).collect();
                let is_native = self.notation == Notation::Native;
                match &self.lines {
                    _ if printed.is_empty() => "{}".to_owned(),
                    Some((line, unit)) => {
                        let comma = if is_native { "" } else { "," };
                        format!("{{{line}{unit}{}{line}}}", printed.join(&format!("{comma}{line}{unit}")))
                    }
                    None if is_native => format!("{{ {} }}", printed.join(", ")),
                    None => format!("{{{}}}", printed.join(", ")),
                }
            }
        }
    }

    fn string(&self, string: &str) -> String {
        match self.notation {
            Notation::Native => quote(string),
            Notation::Json => Value::from(string).to_string(),
            Notation::JsonWithTemplates => Value::from(escape_template(string)).to_string(),
            Notation::YamlBlock | Notation::YamlFlow => yaml::string_like(string, b"", self.notation),
        }
    }

    fn key(&self, name: &str) -> String {
        let is_keyword = ["for", "null", "true", "false"].contains(&name);
        if self.notation == Notation::Native && is_identifier(name) && !is_keyword {
            name.to_owned()
        } else {
            self.string(name)
        }
    }

    fn separator(&self) -> &'static str {
        if self.notation == Notation::Native { " = " } else { ": " }
    }
}

/// Only ASCII counts, because an older Terraform knows fewer letters than `hcl-edit`.
pub fn is_identifier(name: &str) -> bool {
    name.is_ascii() && hcl_edit::Ident::try_new(name).is_ok()
}

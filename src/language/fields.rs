//! Reads the arguments of a rule or of the configuration, and refuses any that it does not know.

use hcl_edit::expr::{Expression, ObjectValue};
use miette::Diagnostic;
use serde::de::DeserializeOwned;
use thiserror::Error;

use super::secrets::mask_values;
use super::syntax::{Item, expression};
use crate::system::problem::suggest;
use crate::system::text::{Span, Spanned};

/// A mistake in a rule or in the configuration.
#[derive(Debug, Clone, Error, Diagnostic)]
#[error("{message}")]
pub struct Mistake {
    message: String,
    #[help]
    help: String,
}

pub type FieldResult<T> = Result<T, Spanned<Mistake>>;

impl Mistake {
    pub fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), help: help.into() }
    }

    pub fn from_error(error: impl Diagnostic) -> Self {
        Self::new(error.to_string(), error.help().map(|help| help.to_string()).unwrap_or_default())
    }

    pub fn unknown(kind: &str, name: &str, known: &[&str]) -> Self {
        let listed = format!("Use one of: {}.", known.join(", "));
        Self::new(format!("unknown {kind} `{name}`"), suggest(name, known.iter().copied(), &listed))
    }

    pub fn at(self, span: Span) -> Spanned<Self> {
        Spanned { span, value: self }
    }
}

pub struct Fields<'a> {
    items: Vec<Item<'a>>,
}

impl<'a> Fields<'a> {
    pub fn new(items: impl Iterator<Item = Item<'a>>, arguments: &[&str], blocks: &[&str]) -> FieldResult<Self> {
        let mut fields = Self { items: Vec::new() };
        for item in items {
            let name = item.name();
            let mistake = match (item.is_block(), arguments.contains(&&*name), blocks.contains(&&*name)) {
                (_, false, false) => Mistake::unknown("key", &name, &[arguments, blocks].concat()),
                (true, true, _) => Mistake::new(format!("`{name}` is an argument"), format!("Write {name} = …")),
                (false, _, true) => Mistake::new(format!("`{name}` is a block"), "Take the `=` away."),
                (false, ..) if fields.argument(&name).is_some() => {
                    Mistake::new(format!("`{name}` is set twice"), "Merge the two.")
                }
                _ => {
                    fields.items.push(item);
                    continue;
                }
            };
            return Err(mistake.at(item.header()));
        }
        Ok(fields)
    }

    pub fn argument(&self, name: &str) -> Option<Item<'a>> {
        self.items.iter().copied().find(|item| item.is_named(name))
    }

    pub fn blocks(&self) -> impl Iterator<Item = Item<'a>> {
        self.items.iter().copied().filter(|item| item.is_block())
    }

    /// An argument whose value is written out. `example` shows how.
    pub fn get<T: DeserializeOwned>(&self, name: &str, example: &str) -> FieldResult<Option<T>> {
        let read = |argument: Item| {
            let value = argument.string().map(hcl::Value::String).or_else(|| constant(&*argument.expression().ok()?));
            let mistake = || {
                Mistake::new(format!("`{name}` does not take this value"), format!("Write it as {name} = {example}"))
            };
            value.and_then(|value| hcl::from_value(value).ok()).ok_or_else(|| mistake().at(argument.body()))
        };
        self.argument(name).map(read).transpose()
    }

    /// A list argument, whose elements `read` checks one by one.
    pub fn each<T>(
        &self,
        name: &str,
        example: &str,
        read: impl Fn(&Expression) -> Result<T, Mistake>,
    ) -> FieldResult<Option<Vec<T>>> {
        let Some(argument) = self.argument(name) else { return Ok(None) };
        let mistake = |message: String| Mistake::new(message, format!("Write it as {name} = {example}"));
        let list = argument.list().ok_or_else(|| mistake(format!("`{name}` takes a list")).at(argument.body()))?;
        let element = |span: Span| {
            let parsed =
                expression::parse(&argument.document.text[span.clone()]).map_err(|error| mistake(error.to_string()));
            parsed.and_then(|parsed| read(&parsed)).map_err(|mistake| mistake.at(span))
        };
        list.elements.into_iter().map(|each| element(each.span)).collect::<FieldResult<_>>().map(Some)
    }

    pub fn strings<T>(
        &self,
        name: &str,
        example: &str,
        read: impl Fn(&str) -> Result<T, Mistake>,
    ) -> FieldResult<Option<Vec<T>>> {
        self.each(name, example, |element| read(&string(element)?))
    }
}

pub fn string(value: &Expression) -> Result<String, Mistake> {
    expression::string(value)
        .ok_or_else(|| Mistake::new(format!("`{}` is not a string", shown(value)), "Put it in quotes."))
}

/// An expression for a message, without the strings in it.
pub fn shown(value: &Expression) -> String {
    let lines: Vec<_> = value.to_string().trim().lines().map(|line| mask_values(line.trim(), (0, 0)).0).collect();
    if lines.iter().any(|line| line.contains("<<")) { "<<…".to_owned() } else { lines.join(" ") }
}

pub fn constant(value: &Expression) -> Option<hcl::Value> {
    match value {
        Expression::Array(elements) => elements.iter().map(constant).collect::<Option<_>>().map(hcl::Value::Array),
        Expression::Object(members) => {
            let member = |(key, value): (_, &ObjectValue)| Some((expression::key(key)?, constant(value.expr())?));
            members.iter().map(member).collect::<Option<_>>().map(hcl::Value::Object)
        }
        scalar => expression::scalar(scalar),
    }
}

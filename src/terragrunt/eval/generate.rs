//! The files that a unit's `generate` blocks write, its own and those that it inherits.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use hcl_edit::expr::Expression;
use hcl_edit::template::Template;

use super::state::{Evaluator, FrameId};
use super::value::{Eval, Value};
use crate::syntax::{Document, Item, ItemId};

/// Stands for each part of a generated file that cannot be worked out. It is a valid name, so the
/// rest of the file can still be read.
pub const UNKNOWN_TEXT: &str = "tfsteady_unknown";

#[derive(Debug, Clone)]
pub struct Generate {
    pub name: String,
    /// Both may hold [`UNKNOWN_TEXT`].
    pub path: String,
    pub contents: String,
    /// `None` if that cannot be worked out.
    pub is_disabled: Option<bool>,
    pub keeps_existing_file: bool,
    /// Where it is written: a block, or a `generate` argument that holds a map.
    pub file: PathBuf,
    pub document: Arc<Document>,
    pub item: ItemId,
    pub is_inherited: bool,
}

const FIELDS: [&str; 4] = ["path", "contents", "disable", "if_exists"];

impl Evaluator<'_> {
    pub fn generates(&mut self, frame: FrameId) -> Eval<Vec<Generate>> {
        let mut generates: Vec<Generate> = Vec::new();
        let mut names = HashSet::new();
        for layer in self.layers(frame)? {
            let (file, document) = (self.frame(layer).path.clone(), self.searched(layer)?);
            for item in document.items().filter(|item| item.is_named("generate")) {
                for (name, [path, contents, disable, if_exists]) in self.entries(layer, item)? {
                    self.spend(size_of::<Generate>() + name.len())?;
                    if !names.insert(name.clone()) {
                        continue;
                    }
                    let text = |value: Value| value.text().unwrap_or_else(|_| UNKNOWN_TEXT.to_owned());
                    generates.push(Generate {
                        name,
                        path: text(path),
                        contents: text(contents),
                        is_disabled: if disable == Value::Null { Some(false) } else { disable.boolean().ok() },
                        keeps_existing_file: text(if_exists) == "skip",
                        file: file.clone(),
                        document: Arc::clone(&document),
                        item: item.id(),
                        is_inherited: layer != frame,
                    });
                }
            }
        }
        Ok(generates)
    }

    /// The name and the [`FIELDS`] of a block, or of each member of a map.
    fn entries(&mut self, frame: FrameId, item: Item) -> Eval<Vec<(String, [Value; 4])>> {
        if item.is_block() {
            let fields = FIELDS.map(|field| {
                item.argument(field).map_or(Value::Null, |argument| self.as_far_as_known(frame, argument))
            });
            return Ok(vec![(item.label(0).unwrap_or_default().into_owned(), fields)]);
        }
        let map = self.argument(frame, item)?;
        let entry = |(name, entry): (&String, &Value)| {
            let members = entry.object()?;
            Ok((name.clone(), FIELDS.map(|field| members.get(field).cloned().unwrap_or(Value::Null))))
        };
        map.object()?.iter().map(entry).collect()
    }

    fn as_far_as_known(&mut self, frame: FrameId, argument: Item) -> Value {
        let parsed = argument.expression();
        let template: &Template = match parsed.as_deref() {
            Ok(Expression::HeredocTemplate(heredoc)) => &heredoc.template,
            Ok(Expression::StringTemplate(template)) => template,
            _ => return self.argument(frame, argument).unwrap_or_else(Value::Stopped),
        };
        let parts = template
            .iter()
            .map(|element| self.template_element(frame, element).unwrap_or_else(|_| UNKNOWN_TEXT.to_owned()));
        Value::String(parts.collect())
    }

    /// `generate` as another file reads it, to hand on with `generate = local.common.generate`.
    pub(super) fn generate_map(&mut self, frame: FrameId) -> Eval {
        let entry = |generate: Generate| {
            let disable = generate.is_disabled.map_or_else(|| UNKNOWN_TEXT.into(), Value::Bool);
            let if_exists = if generate.keeps_existing_file { "skip" } else { UNKNOWN_TEXT };
            let fields = [Value::String(generate.path), Value::String(generate.contents), disable, if_exists.into()];
            (generate.name, Value::Object(FIELDS.map(str::to_owned).into_iter().zip(fields).collect()))
        };
        Ok(Value::Object(self.generates(frame)?.into_iter().map(entry).collect()))
    }
}

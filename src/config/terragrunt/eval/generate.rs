//! The files that a unit's `generate` blocks and its `remote_state` write, own and inherited.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashSet;
use hcl_edit::expr::Expression;

use super::holes::{as_code, as_text};
use super::state::UnitEvaluator;
use crate::config::terraform::UNKNOWN_TEXT;
use crate::language::eval::{Eval, FrameId, Members, Unresolved, Value};
use crate::language::syntax::{Document, Item, ItemId, expression};

#[derive(Debug, Clone)]
pub struct Generate {
    pub name: String,
    /// Both may hold [`UNKNOWN_TEXT`].
    pub path: String,
    pub contents: String,
    /// Each is `None` if it cannot be worked out.
    pub is_disabled: Option<bool>,
    pub keeps_existing_file: Option<bool>,
    pub if_disabled: Option<IfDisabled>,
    /// Where it is written: a block, or an argument that holds a map.
    pub file: PathBuf,
    pub document: Arc<Document>,
    pub item: ItemId,
    pub is_inherited: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IfDisabled {
    Skip,
    Remove,
    /// Only a file that Terragrunt has signed.
    RemoveSigned,
}

const FIELDS: [&str; 5] = ["path", "contents", "disable", "if_exists", "if_disabled"];
type GenerateFields = [Value; FIELDS.len()];

fn fields_of(members: &Members) -> GenerateFields {
    FIELDS.map(|field| members.get(field).cloned().unwrap_or(Value::Null))
}

impl UnitEvaluator<'_> {
    /// In the order that Terragrunt writes them.
    pub fn generates(&mut self, frame: FrameId) -> Eval<Vec<Generate>> {
        let mut generates = Vec::new();
        for (layer, item, name, fields) in self.generate_entries(frame)? {
            generates.push(self.generate(layer, item, name, fields, layer != frame));
        }
        if let Some((layer, item, Value::Object(members))) = self.backend_file(frame)? {
            let mut fields = fields_of(&members.items);
            // The file holds a backend, and nothing that bears on a resource.
            fields[1] = "".into();
            generates.push(self.generate(layer, item, "remote_state".to_owned(), fields, layer != frame));
        }
        Ok(generates)
    }

    fn generate(
        &mut self,
        layer: FrameId,
        item: ItemId,
        name: String,
        fields: GenerateFields,
        is_inherited: bool,
    ) -> Generate {
        let [path, contents, disable, if_exists, if_disabled] = fields;
        let text = |value: Value| value.text().unwrap_or_else(|_| UNKNOWN_TEXT.to_owned());
        let word = |value: Value| if value == Value::Null { String::new() } else { text(value) };
        let (if_exists, if_disabled) = (word(if_exists), word(if_disabled));
        Generate {
            name,
            path: text(path),
            contents: text(contents),
            is_disabled: if disable == Value::Null { Some(false) } else { disable.boolean().ok() },
            keeps_existing_file: if if_exists.contains(UNKNOWN_TEXT) { None } else { Some(if_exists == "skip") },
            if_disabled: match if_disabled.as_str() {
                "" | "skip" => Some(IfDisabled::Skip),
                "remove" => Some(IfDisabled::Remove),
                "remove_terragrunt" => Some(IfDisabled::RemoveSigned),
                _ => None,
            },
            file: self.file_of(layer),
            document: self.document(layer),
            item,
            is_inherited,
        }
    }

    /// A template includes a file that exists only where it is used. Its own blocks count all the same.
    fn existing_layers(&mut self, frame: FrameId) -> Eval<Vec<FrameId>> {
        match self.layers(frame) {
            Err(Unresolved::Fault(_)) if frame == FrameId::FIRST => Ok(vec![frame]),
            layers => layers,
        }
    }

    /// Each name once, from the strongest layer that has it.
    fn generate_entries(&mut self, frame: FrameId) -> Eval<Vec<(FrameId, ItemId, String, GenerateFields)>> {
        let (mut entries, mut names) = (Vec::new(), HashSet::default());
        for layer in self.existing_layers(frame)? {
            self.frame(layer).lends_generate = true;
            let document = self.searched(layer)?;
            for item in document.items().filter(|item| item.is_named("generate")) {
                for (name, fields) in self.entries(layer, item)? {
                    self.spend(size_of::<Generate>() + name.len())?;
                    if names.insert(name.clone()) {
                        entries.push((layer, item.id(), name, fields));
                    }
                }
            }
        }
        Ok(entries)
    }

    /// The name and the [`FIELDS`] of a block, or of each member of a map.
    fn entries(&mut self, frame: FrameId, item: Item) -> Eval<Vec<(String, GenerateFields)>> {
        if item.is_block() {
            let fields = FIELDS.map(|field| {
                item.argument(field).map_or(Value::Null, |argument| self.as_far_as_known(frame, argument))
            });
            return Ok(vec![(item.label(0).unwrap_or_default().into_owned(), fields)]);
        }
        let map = self.value_of(frame, item)?;
        map.object()?.iter().map(|(name, entry)| Ok((name.clone(), fields_of(entry.object()?)))).collect()
    }

    /// `remote_state.generate` of the strongest layer that has a `remote_state`.
    pub(super) fn backend_file(&mut self, frame: FrameId) -> Eval<Option<(FrameId, ItemId, Value)>> {
        for layer in self.existing_layers(frame)? {
            let document = self.searched(layer)?;
            let Some(item) = document.items().find(|item| item.is_named("remote_state")) else { continue };
            let generate = if item.is_block() {
                item.argument("generate").map_or(Ok(Value::Null), |generate| self.with_partial_path(layer, generate))?
            } else {
                match self.value_of(layer, item).and_then(|state| self.attribute(state, "generate")) {
                    Err(Unresolved::Fault(_)) => Value::Null,
                    other => other?,
                }
            };
            return Ok(Some((layer, item.id(), generate)));
        }
        Ok(None)
    }

    /// An object whose `path` is worked out as far as it can be, if it is written out.
    fn with_partial_path(&mut self, frame: FrameId, argument: Item) -> Eval {
        let (value, written) = (self.value_of(frame, argument)?, argument.expression());
        let (Ok(Expression::Object(written)), Ok(members)) = (written.as_deref(), value.object()) else {
            return Ok(value);
        };
        let path = written.iter().find(|(key, _)| expression::key(key).is_some_and(|key| key == "path"));
        let mut members = members.clone();
        let text = path.map(|(_, path)| as_text(&self.partial_text(frame, path.expr())));
        members.extend(text.map(|text| ("path".to_owned(), text.into())));
        Ok(Value::record(members))
    }

    fn as_far_as_known(&mut self, frame: FrameId, argument: Item) -> Value {
        match self.value_of(frame, argument) {
            Ok(value) => value,
            Err(_) if argument.is_named("contents") => as_code(&self.pieces_of(frame, argument)).into(),
            Err(_) if argument.is_named("path") => as_text(&self.pieces_of(frame, argument)).into(),
            Err(unresolved) => Value::Unresolved(unresolved),
        }
    }

    /// `generate` as another file reads it, to hand on with `generate = local.common.generate`.
    pub(super) fn generate_map(&mut self, frame: FrameId) -> Eval {
        let entry = |(_, _, name, fields): (FrameId, ItemId, String, GenerateFields)| {
            (name, Value::record(FIELDS.map(str::to_owned).into_iter().zip(fields).collect()))
        };
        Ok(Value::record(self.generate_entries(frame)?.into_iter().map(entry).collect()))
    }
}

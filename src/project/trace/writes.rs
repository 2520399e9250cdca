//! Turns what could be written at a trail's place into edits for the editor.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::differences::WriteAction;
use super::files::{EditPlace, SourceFiles};
use super::matching::{PAST_THE_END, slot};
use super::request::NotAdoptableCause;
use crate::language::edit::{Argument, ArgumentEdit, NestedBlock};
use crate::language::eval::{Derivation, Value, WriteKind, WritePlace};
use crate::language::secrets::is_secret_name;
use crate::language::syntax::Step;

/// One way to give a leaf its real value, in a file that is the user's.
#[derive(Debug, Clone)]
pub(super) struct ValueWrite {
    pub place: EditPlace,
    pub action: WriteAction,

    /// As in [`WritePlace::copies`], counted in the keys of `place`.
    copies: Vec<(usize, Value)>,
}

/// An edit, and the positions of the writes that it is made from.
pub(super) struct CombinedEdit {
    pub place: EditPlace,
    /// `None` takes it out.
    pub value: Option<Json>,
    pub writes: Vec<usize>,
}

impl ValueWrite {
    /// Those of the attempts that are in the user's files, or why there is none.
    pub fn all(files: &SourceFiles, attempts: Vec<(WritePlace, WriteAction)>) -> Result<Vec<Self>, NotAdoptableCause> {
        let (mut writes, mut cause, mut has_own_literal) = (Vec::<Self>::new(), None, false);
        for (WritePlace { place: written, kind, copies }, action) in attempts {
            let Some(place) = files.edit_place(&written) else { continue };
            if let Some(refusal) = &files.get(place.file).refusal {
                cause.get_or_insert_with(|| refusal.clone());
                continue;
            }
            has_own_literal |= kind == WriteKind::Existing;
            let is_known = writes.iter().any(|write| write.place == place && write.action == action);
            if is_known || kind == WriteKind::Masking && has_own_literal {
                continue;
            }
            // The name of an argument is one of the trail's keys, and not one of the editor's.
            let name = written.keys.len() - place.keys.len();
            let is_around = |depth: usize| depth < written.keys.len() || !matches!(action, WriteAction::Set(_));
            let copies = copies.into_iter().filter(|(depth, _)| is_around(*depth));
            let copies = copies.map(|(depth, value)| (depth.saturating_sub(name), value)).collect();

            writes.push(Self { place, action, copies });
        }
        if writes.is_empty() { Err(cause.unwrap_or(NotAdoptableCause::Unwritable)) } else { Ok(writes) }
    }

    /// Whether the two cannot both be written, though they are at one place.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        self.action != other.action && matches!(self.action, WriteAction::Set(_) | WriteAction::Unset)
    }
}

/// The edits for some writes, no two of which are equal. Those inside one copy become one edit, and `Err` gives the
/// writes whose copy cannot be made.
pub(super) fn combined(writes: &[&ValueWrite]) -> Result<Vec<CombinedEdit>, Vec<usize>> {
    let (mut edits, mut by_copy) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for (position, write) in writes.iter().enumerate() {
        let mut add = |place, value| edits.push(CombinedEdit { place, value, writes: vec![position] });
        match (write.copies.first(), &write.action) {
            (Some((depth, _)), _) => {
                let place = EditPlace { keys: write.place.keys[..*depth].to_vec(), ..write.place.clone() };
                by_copy.entry(place).or_default().push(position);
            }
            (_, WriteAction::Set(value)) => add(write.place.clone(), Some(value.clone())),
            (_, WriteAction::Unset) => add(write.place.clone(), None),
            (_, WriteAction::RemoveBlock(index)) => add(nth_block(&write.place, *index), None),
            (_, WriteAction::AddBlock(index, block)) => add_block(&write.place, *index, block, &mut add),
        }
    }
    let mut refused = Vec::new();
    for (place, positions) in by_copy {
        match edited_copy(positions.iter().map(|&position| writes[position]).collect(), place.keys.len()) {
            Some(value) => edits.push(CombinedEdit { place, value: Some(value), writes: positions }),
            None => refused.extend(positions),
        }
    }
    if refused.is_empty() { Ok(edits) } else { Err(refused) }
}

fn nth_block(place: &EditPlace, index: usize) -> EditPlace {
    let blocks = place.argument.blocks.iter().cloned().chain([NestedBlock::new(place.argument.name.clone(), index)]);
    EditPlace { argument: Argument::block(blocks), ..place.clone() }
}

pub(super) fn argument_edit(value: Option<Json>) -> ArgumentEdit {
    value.map_or(ArgumentEdit::Unset, |value| ArgumentEdit::Set(value, None))
}

/// `place` names the blocks that the new one joins.
fn add_block(place: &EditPlace, index: usize, block: &Json, add: &mut impl FnMut(EditPlace, Option<Json>)) {
    let (own, members) = (nth_block(place, PAST_THE_END + index), block.as_object().into_iter().flatten());
    if members.clone().next().is_none() {
        return add(own, Some(block.clone()));
    }
    for (name, member) in members {
        let blocks = own.argument.blocks.iter().cloned();
        let inner = EditPlace { argument: Argument::nested(blocks, name.clone()), ..place.clone() };
        match member.as_array().filter(|all| all.iter().all(Json::is_object)) {
            Some(nested) => nested.iter().enumerate().for_each(|(index, each)| add_block(&inner, index, each, add)),
            None => add(inner, Some(member.clone())),
        }
    }
}

/// The copy at `depth` with all the writes in it.
fn edited_copy(mut writes: Vec<&ValueWrite>, depth: usize) -> Option<Json> {
    let mut whole = Json::Null;
    writes.sort_by_key(|write| &write.place.keys);
    for write in &writes {
        for (inner, value) in &write.copies {
            let copy = slot(&mut whole, &write.place.keys[depth..*inner]);
            if copy.is_null() {
                *copy = written_out(value)?;
            }
        }
        if let WriteAction::Set(value) = &write.action {
            *slot(&mut whole, &write.place.keys[depth..]) = value.clone();
        }
    }
    // From the last, so that the indexes of the others stay right.
    for write in writes.iter().rev().filter(|write| write.action == WriteAction::Unset) {
        let (last, way) = write.place.keys[depth..].split_last()?;
        match (slot(&mut whole, way), last) {
            (Json::Array(elements), Step::Index(index)) if (*index as usize) < elements.len() => {
                elements.remove(*index as usize);
            }
            (Json::Object(members), _) => {
                members.shift_remove(last.name()?);
            }
            _ => return None,
        }
    }
    Some(whole)
}

/// `None` if a copy would freeze something that is computed, or spread a secret.
fn written_out(value: &Value) -> Option<Json> {
    let is_literal = value.trail().is_some_and(|node| node.derivation == Derivation::Literal && !node.is_sensitive);
    match value {
        Value::List(list) => list.items.iter().map(written_out).collect(),
        Value::Object(_) => {
            let member = |(key, member): (&String, &Value)| {
                let is_secret =
                    matches!(member.plain(), Value::String(text) if !text.is_empty() && is_secret_name(key));
                Some((key.clone(), written_out(member).filter(|_| !is_secret)?))
            };
            value.object().ok()?.iter().map(member).collect()
        }
        _ => value.to_json().ok().filter(|_| is_literal),
    }
}

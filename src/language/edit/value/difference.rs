//! Compares the nodes with what they are to become, and has only what differs written.

use std::collections::BTreeSet;

use serde_json::{Map, Value};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::node::{Comparison, EmbeddedJson, MemberKey, NodeKind, Refusable, ValueNode, as_string, spelled_like};
use super::target::{MemberEdits, NodeEdit};
use super::write::{NewMember, ValueWriter};
use crate::language::edit::error::Unwritable;
use crate::language::edit::splice::apply;

pub fn write(writer: &mut ValueWriter, root: &ValueNode, edit: &NodeEdit) -> Refusable<()> {
    edit_node(writer, root, edit, Comparison::Converting)
}

fn edit_node(writer: &mut ValueWriter, node: &ValueNode, edit: &NodeEdit, comparison: Comparison) -> Refusable<()> {
    match (edit, &node.kind) {
        (NodeEdit::Remove, _) | (NodeEdit::Set(_), NodeKind::Body) => node.refuse(Unwritable::NoSuchPlace),
        // The place that an edit names is replaced even if it is computed.
        (NodeEdit::Set(value), NodeKind::Computed(_) | NodeKind::Alias(_)) => {
            writer.replace(node, value);
            Ok(())
        }
        (NodeEdit::Set(value), _) => set(writer, node, value, comparison),
        (NodeEdit::Members(_), _) if *edit == NodeEdit::default() && node.scalar().is_some() => Ok(()),
        (NodeEdit::Members(_), NodeKind::Scalar(Value::Null)) => set(writer, node, &new_value(node, edit)?, comparison),
        (NodeEdit::Members(members), _) => match (node.embedded_json(), members.existing.get(&0)) {
            (Some(json), Some(edit)) => {
                edit_embedded(writer, node, json, |writer| edit_node(writer, &json.root, edit, Comparison::Exact))
            }
            _ => edit_members(writer, node, members, node.inner_comparison(comparison)),
        },
    }
}

fn new_value(parent: &ValueNode, edit: &NodeEdit) -> Refusable<Value> {
    edit.new_value().map_or_else(|| parent.refuse(Unwritable::Overlap), Ok)
}

fn edit_members(
    writer: &mut ValueWriter,
    node: &ValueNode,
    edits: &MemberEdits,
    comparison: Comparison,
) -> Refusable<()> {
    let mut removed = BTreeSet::new();
    for (&position, edit) in &edits.existing {
        let child = &node.children[position];
        if *edit != NodeEdit::Remove || !matches!(node.kind, NodeKind::Body | NodeKind::Map | NodeKind::List) {
            edit_node(writer, child, edit, comparison)?;
        } else if node.has_merge_key() {
            // The merged map may have the key too.
            return child.refuse(Unwritable::Shared);
        } else {
            check_unshared(child)?;
            removed.insert(position);
        }
    }
    if node.kind == NodeKind::Body {
        return writer.change_body(node, &removed, &edits.new_members());
    }
    let (mut added, mut further_blocks) = (Vec::new(), Vec::new());
    for (key, edit) in edits.new_members() {
        let (before, value) = (node.children.len(), new_value(node, edit)?);
        match key {
            MemberKey::Name(name) => added.push(NewMember { before, name: Some(name.clone()), value }),
            _ if node.kind == NodeKind::Map => further_blocks.push(value),
            _ => added.push(new_element(node, before, &value, comparison)),
        }
    }
    writer.change_members(node, removed, added);
    if !further_blocks.is_empty() {
        writer.wrap_in_list(node, &further_blocks);
    }
    Ok(())
}

/// Anything computed in `node` is refused, because there is no telling whether it has the value already.
fn set(writer: &mut ValueWriter, node: &ValueNode, value: &Value, comparison: Comparison) -> Refusable<()> {
    if node.holds(value, comparison) {
        return Ok(());
    }
    if let Some(cause) = node.refusal {
        return node.refuse(cause);
    }
    match (&node.kind, value) {
        (NodeKind::Map, Value::Object(members)) => set_map(writer, node, members, comparison),
        (NodeKind::List, Value::Array(elements)) => set_list(writer, node, elements, comparison),
        (NodeKind::Wrapper(wrapper), _) if !value.is_null() => match wrapper.input_for(value) {
            Some(input) => set(writer, &node.children[0], &input, node.inner_comparison(comparison)),
            None => node.refuse(Unwritable::Computed),
        },
        (_, Value::Object(_) | Value::Array(_)) if let Some(json) = node.embedded_json() => {
            edit_embedded(writer, node, json, |writer| set(writer, &json.root, value, Comparison::Exact))
        }
        _ => {
            let old = node.value()?;
            check_unshared(node)?;
            match comparison {
                Comparison::Converting => writer.replace(node, &spelled_like(&old, value)),
                Comparison::Exact => writer.replace(node, value),
            }
            Ok(())
        }
    }
}

fn set_map(
    writer: &mut ValueWriter,
    node: &ValueNode,
    members: &Map<String, Value>,
    comparison: Comparison,
) -> Refusable<()> {
    if node.has_merge_key() {
        return node.refuse(Unwritable::Shared);
    }
    let mut removed = BTreeSet::new();
    for (position, child) in node.children.iter().enumerate() {
        let Some(name) = child.name() else { return child.refuse(Unwritable::Computed) };
        match members.get(name) {
            Some(member) => set(writer, child, member, comparison)?,
            None => {
                child.value()?;
                check_unshared(child)?;
                removed.insert(position);
            }
        }
    }
    let mut added = Vec::new();
    for (name, value) in members {
        if node.position(&MemberKey::Name(name.clone()))?.is_none() {
            added.push(NewMember { before: node.children.len(), name: Some(name.clone()), value: value.clone() });
        }
    }
    writer.change_members(node, removed, added);
    Ok(())
}

fn set_list(writer: &mut ValueWriter, node: &ValueNode, elements: &[Value], comparison: Comparison) -> Refusable<()> {
    let old: Vec<_> = node.children.iter().map(|child| Ok(comparable(&child.value()?))).collect::<Refusable<_>>()?;
    let new: Vec<_> = elements.iter().map(comparable).collect();
    let runs = capture_diff_slices(Algorithm::Myers, &old, &new);
    let mut runs: Vec<_> = runs.iter().map(|run| run.as_tag_tuple()).collect();
    // Among equal elements, a changed one can look like one that is taken out and one that is added elsewhere.
    let edited = runs.iter().filter(|run| run.0 != DiffTag::Equal).map(|(_, old, new)| old.len().max(new.len())).sum();
    if old.len() == new.len() && old.iter().zip(&new).filter(|(old, new)| old != new).count() < edited {
        runs = vec![(DiffTag::Replace, 0..old.len(), 0..new.len())];
    }
    let (mut removed, mut added) = (BTreeSet::new(), Vec::new());
    // The positions of a run that only inserts or only deletes are not reliable on its other side.
    let (mut position, mut elements) = (0, elements.iter());
    for (_, old, new) in runs {
        let mut new = elements.by_ref().take(new.len());
        for child in &node.children[position..position + old.len()] {
            match new.next() {
                Some(element) => set(writer, child, element, comparison)?,
                None => {
                    check_unshared(child)?;
                    removed.insert(position);
                }
            }
            position += 1;
        }
        added.extend(new.map(|element| new_element(node, position, element, comparison)));
    }
    writer.change_members(node, removed, added);
    Ok(())
}

/// Text that is equal for values that differ only in the order of keys and in the spelling of types.
fn comparable(value: &Value) -> String {
    match value {
        Value::Array(elements) => format!("[{}]", elements.iter().map(comparable).collect::<Vec<_>>().join(",")),
        Value::Object(members) => {
            let mut members: Vec<_> =
                members.iter().map(|(name, each)| format!("{name}={}", comparable(each))).collect();
            members.sort_unstable();
            format!("{{{}}}", members.join(","))
        }
        scalar => as_string(scalar).unwrap_or_default(),
    }
}

/// A new element is spelled like its neighbour.
fn new_element(list: &ValueNode, before: usize, value: &Value, comparison: Comparison) -> NewMember {
    let neighbour = list.children.get(before.saturating_sub(1)).and_then(ValueNode::scalar);
    let value = match (neighbour, comparison) {
        (Some(neighbour), Comparison::Converting) => spelled_like(neighbour, value),
        _ => value.clone(),
    };
    NewMember { before, name: None, value }
}

/// Refuses to take away a YAML anchor that an alias refers to.
fn check_unshared(node: &ValueNode) -> Refusable<()> {
    if node.refusal == Some(Unwritable::Shared) {
        return node.refuse(Unwritable::Shared);
    }
    node.children.iter().try_for_each(check_unshared)
}

/// Edits the JSON in a string, and writes the result in the string's place.
fn edit_embedded(
    writer: &mut ValueWriter,
    string: &ValueNode,
    json: &EmbeddedJson,
    edit: impl FnOnce(&mut ValueWriter) -> Refusable<()>,
) -> Refusable<()> {
    let unit = json.root.indent_unit(&json.text);
    let mut inner = ValueWriter::new(&json.text, &unit);
    edit(&mut inner).or_else(|error| string.refuse(error.value))?;
    let new = apply(&json.text, inner.finish());
    if *new != *json.text {
        writer.replace(string, &new.whole().into());
    }
    Ok(())
}

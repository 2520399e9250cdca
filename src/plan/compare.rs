//! Comparing the values of a plan, and reading the trees of marks that lie beside them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::language::syntax::Step;

static NULL: Value = Value::Null;

pub(super) fn child<'a>(value: &'a Value, step: &Step) -> &'a Value {
    match step {
        Step::Attr(name) | Step::Key(name) => value.get(name),
        Step::Index(index) => usize::try_from(*index).ok().and_then(|index| value.get(index)),
    }
    .unwrap_or(&NULL)
}

pub fn at<'a>(value: &'a Value, steps: &[Step]) -> &'a Value {
    steps.iter().fold(value, child)
}

/// Whether a mark lies on the way to `steps`, there, or anywhere below.
pub(super) fn is_marked(marks: &Value, steps: &[Step]) -> bool {
    match (marks, steps) {
        (Value::Bool(mark), _) => *mark,
        (_, [step, rest @ ..]) => is_marked(child(marks, step), rest),
        (Value::Array(elements), []) => elements.iter().any(|each| is_marked(each, &[])),
        (Value::Object(members), []) => members.values().any(|each| is_marked(each, &[])),
        _ => false,
    }
}

/// The strings in `value` that lie under a mark.
pub(super) fn marked_strings<'a>(value: &'a Value, marks: &Value, found: &mut Vec<&'a str>) {
    let is_mark = *marks == Value::Bool(true);
    match value {
        _ if !is_marked(marks, &[]) => {}
        Value::String(text) if !text.is_empty() => found.push(text),
        Value::Array(elements) => elements
            .iter()
            .enumerate()
            .for_each(|(index, each)| marked_strings(each, if is_mark { marks } else { &marks[index] }, found)),
        Value::Object(members) => members
            .iter()
            .for_each(|(key, each)| marked_strings(each, if is_mark { marks } else { &marks[key] }, found)),
        _ => {}
    }
}

/// Providers turn null into an empty value and back, and mean nothing by it.
pub fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(elements) => elements.is_empty(),
        Value::Object(members) => members.is_empty(),
        _ => false,
    }
}

/// The list or the object that a text holds in JSON.
pub fn decoded(text: &str) -> Option<Value> {
    text.trim_start().starts_with(['{', '[']).then(|| serde_json::from_str(text).ok())?
}

/// What an older provider stores for an argument that is not set.
pub fn is_zero(value: &Value) -> bool {
    is_empty(value) || *value == false || *value == 0
}

pub(super) fn are_alike(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| are_alike(a, b)),
        (Value::Object(a_members), Value::Object(b_members)) => {
            a_members.iter().all(|(key, member)| are_alike(member, &b[key]))
                && b_members.iter().all(|(key, member)| a_members.contains_key(key) || is_empty(member))
        }
        _ => a == b || is_empty(a) && is_empty(b),
    }
}

/// Whether the values are alike, apart from what lies at these paths.
pub fn differ_only_at(a: &Value, b: &Value, paths: &[&[Step]]) -> bool {
    let is_same = |one: &Step, other: &Step| one == other || one.name().is_some() && one.name() == other.name();
    let in_part = |step: Step| {
        let below: Vec<_> = paths
            .iter()
            .filter_map(|path| path.split_first().filter(|(first, _)| is_same(first, &step)))
            .map(|(_, rest)| rest)
            .collect();
        differ_only_at(child(a, &step), child(b, &step), &below)
    };
    match (a, b) {
        _ if paths.iter().any(|path| path.is_empty()) => true,
        (Value::Object(one), Value::Object(other)) => {
            one.keys().chain(other.keys()).map(|key| Step::Key(key.clone())).all(in_part)
        }
        (Value::Array(one), Value::Array(other)) if one.len() == other.len() => {
            (0..one.len() as u64).map(Step::Index).all(in_part)
        }
        _ => are_alike(a, b),
    }
}

/// The names on the way to each value that only one side has, wherever in a list it stands.
pub(super) fn changed_names(before: &Value, after: &Value) -> Vec<String> {
    fn leaves<'a>(
        value: &'a Value,
        names: &mut Vec<&'a str>,
        found: &mut BTreeMap<(Vec<&'a str>, String), isize>,
        side: isize,
    ) {
        match value {
            Value::Array(elements) => elements.iter().for_each(|each| leaves(each, names, found, side)),
            Value::Object(members) => members.iter().for_each(|(name, each)| {
                names.push(name);
                leaves(each, names, found, side);
                names.pop();
            }),
            scalar if is_zero(scalar) => {}
            scalar => *found.entry((names.clone(), scalar.to_string())).or_default() += side,
        }
    }
    let mut found = BTreeMap::new();
    leaves(before, &mut Vec::new(), &mut found, 1);
    leaves(after, &mut Vec::new(), &mut found, -1);
    let names: BTreeSet<_> =
        found.into_iter().filter(|(_, balance)| *balance != 0).flat_map(|((names, _), _)| names).collect();
    names.into_iter().map(str::to_owned).collect()
}

/// Whether a planned value puts back what the state held before the outside change. Order does not
/// count, nor do the parts of a block that the plan leaves for the provider to fill in.
pub(super) fn restores(planned: &Value, earlier: &Value) -> bool {
    match (planned, earlier) {
        (Value::Array(planned), Value::Array(earlier)) => {
            let is_restored = |(index, old): (usize, &Value)| {
                planned[index..].iter().chain(&planned[..index]).any(|new| restores(new, old))
            };
            planned.len() == earlier.len() && earlier.iter().enumerate().all(is_restored)
        }
        (Value::Object(members), Value::Object(_)) => {
            members.iter().all(|(key, member)| restores(member, &earlier[key]))
        }
        _ => planned == earlier || planned.is_null() && is_zero(earlier) || is_empty(planned) && is_empty(earlier),
    }
}

//! Tells whether a value is the same in two versions of the code, and if it is not, which edits may be why.
//!
//! Two unknown values are the same if the same text computes them from the same inputs.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use serde_json::Value as Json;

use super::files::{EditPlace, SourceFiles};
use super::matching::{agrees, child, fitted, inside_json_text, is_same_scalar, json_in};
use super::snapshot::{Snapshot, part};
use crate::language::eval::{CollectionKind, Derivation, Namespace, Unknown, Unresolved, Value, WritePlace};
use crate::language::syntax::Step;
use crate::plan::{decoded, is_empty};
use crate::system::limits;

/// Trails run through many expressions, so they are deeper than any one of them.
const DEEPEST_TRAIL: usize = 4 * limits::NESTING;

/// The edited places that may have changed a value, by their numbers. It is empty if the trails do not tell.
#[derive(Debug, Default)]
pub(super) struct Suspects {
    pub places: BTreeSet<usize>,
    /// The value is past a limit, so any edit may have changed it.
    pub is_unreadable: bool,
}

/// `None` if nothing has changed.
pub(super) type ChangedBy = Option<Rc<Suspects>>;

/// An attribute that may change: the steps to it, the number of its request if it has one, and its real value.
pub(super) type Expected<'r> = (&'r [Step], Option<usize>, &'r Json);

pub(super) struct SnapshotComparison<'a> {
    old: &'a Snapshot,
    new: &'a Snapshot,
    files: &'a SourceFiles<'a>,
    edited: &'a BTreeMap<EditPlace, usize>,
    /// False for an output. It shows an attribute's real value after a refresh, whatever the code says.
    pub follows_resources: bool,
    /// By the addresses of the two values, which the entry keeps taken.
    known: HashMap<(usize, usize, bool), (ChangedBy, [Value; 2])>,
    depth: usize,
}

fn joined(all: impl IntoIterator<Item = ChangedBy>) -> ChangedBy {
    let mut all: Vec<_> = all.into_iter().flatten().collect();
    all.dedup_by(|a, b| Rc::ptr_eq(a, b));
    if all.len() < 2 {
        return all.pop();
    }
    let places = all.iter().flat_map(|each| &each.places).copied().collect();
    Some(Rc::new(Suspects { places, is_unreadable: all.iter().any(|each| each.is_unreadable) }))
}

fn address(value: &Value) -> Option<usize> {
    match value {
        Value::List(list) => Some(Arc::as_ptr(list).addr()),
        Value::Object(object) => Some(Arc::as_ptr(object).addr()),
        Value::Unresolved(Unresolved::Unknown(unknown)) => Some(Arc::as_ptr(unknown).addr()),
        Value::Traced(traced) => Some(Arc::as_ptr(traced).addr()),
        _ => None,
    }
}

impl<'a> SnapshotComparison<'a> {
    pub fn new(
        [old, new]: [&'a Snapshot; 2],
        files: &'a SourceFiles<'a>,
        edited: &'a BTreeMap<EditPlace, usize>,
    ) -> Self {
        Self { old, new, files, edited, follows_resources: true, known: HashMap::default(), depth: 0 }
    }

    pub fn changed(&mut self, old: &Value, new: &Value) -> ChangedBy {
        if (old.is_scalar() || *old == Value::Null) && old == new {
            return None;
        }
        if self.depth == DEEPEST_TRAIL {
            return Some(Rc::new(Suspects { is_unreadable: true, ..Suspects::default() }));
        }
        let key = address(old).zip(address(new)).map(|(old, new)| (old, new, self.follows_resources));
        if let Some(key) = key {
            if let Some((known, _)) = self.known.get(&key) {
                return known.clone();
            }
            // A reference may lead back here.
            self.known.insert(key, (None, [old.clone(), new.clone()]));
        }
        self.depth += 1;
        let changed = self.compare(old, new);
        self.depth -= 1;
        if let Some(known) = key.and_then(|key| self.known.get_mut(&key)) {
            known.0.clone_from(&changed);
        }
        changed
    }

    fn compare(&mut self, old: &Value, new: &Value) -> ChangedBy {
        match (old, new) {
            (Value::List(before), Value::List(after)) if before.items.len() == after.items.len() => {
                self.pairwise(&before.items, &after.items)
            }
            (Value::Object(before), Value::Object(after)) => {
                let mut all = vec![self.unknown_keys(old, new)];
                for key in before.items.keys().chain(after.items.keys().filter(|key| !before.items.contains_key(*key)))
                {
                    all.push(match (before.items.get(key), after.items.get(key)) {
                        (Some(before), Some(after)) => self.changed(before, after),
                        _ => self.blame(&old.places_for(Step::Key(key.clone())), old, new),
                    });
                }
                joined(all)
            }
            (Value::Unresolved(Unresolved::Unknown(before)), Value::Unresolved(Unresolved::Unknown(after))) => {
                self.unknowns((old, before), (new, after))
            }
            (Value::Namespace(before, Namespace::Outputs), Value::Namespace(after, Namespace::Outputs)) => {
                match (self.old.outputs.get(before), self.new.outputs.get(after)) {
                    (Some(before), Some(after)) => self.changed(before, after),
                    _ => None,
                }
            }
            (Value::Namespace(..), Value::Namespace(..)) => None,
            (Value::Unresolved(before), Value::Unresolved(after)) if before == after => None,
            _ => self.blame(old.places(), old, new),
        }
    }

    /// What has changed in the part of two objects whose keys are not known.
    fn unknown_keys(&mut self, old: &Value, new: &Value) -> ChangedBy {
        match (old.form(), new.form()) {
            (Some(CollectionKind::Open(a)), Some(CollectionKind::Open(b))) => {
                self.changed(&Value::Unresolved(a.clone()), &Value::Unresolved(b.clone()))
            }
            (Some(CollectionKind::Open(_)), _) | (_, Some(CollectionKind::Open(_))) => self.blame(&[], old, new),
            _ => None,
        }
    }

    fn pairwise(&mut self, old: &[Value], new: &[Value]) -> ChangedBy {
        joined(old.iter().zip(new).map(|(old, new)| self.changed(old, new)).collect::<Vec<_>>())
    }

    fn are_same_in_any_order(&mut self, old: &[Value], new: &[Value]) -> bool {
        let mut left: VecDeque<_> = new.iter().collect();
        old.iter().all(|old| {
            let same = left.iter().position(|new| self.changed(old, new).is_none());
            same.and_then(|position| left.remove(position)).is_some()
        })
    }

    fn unknowns(&mut self, (old, before): (&Value, &Unknown), (new, after): (&Value, &Unknown)) -> ChangedBy {
        let is_unreadable =
            |value: &Value, unknown: &Unknown| value.trail().map_or(unknown.is_unreadable, |node| node.is_unreadable);
        if is_unreadable(old, before) || is_unreadable(new, after) {
            return Some(Rc::new(Suspects { is_unreadable: true, ..Suspects::default() }));
        }
        let form = |value: &Value| value.trail().map(|node| (node.formula, node.inputs.len()));
        if let Some((before, after)) = old.trail().zip(new.trail())
            && [before, after].iter().all(|node| node.derivation == Derivation::Unordered)
            && form(old) == form(new)
            && self.are_same_in_any_order(&before.inputs, &after.inputs)
        {
            return None;
        }
        if (&before.name, &before.reason, form(old)) != (&after.name, &after.reason, form(new)) {
            return self.blame(&[], old, new);
        }
        let (before, after) = old.trail().zip(new.trail())?;
        let mut all = vec![self.pairwise(&before.inputs, &after.inputs)];
        let is_call = matches!(&before.derivation, Derivation::Reference { block, .. } if block.starts_with("module."));
        if let Some(((before, steps), (after, _))) = self.old.referred(before).zip(self.new.referred(after))
            && (is_call || self.follows_resources)
        {
            all.extend(before.into_iter().zip(after).map(|(before, after)| self.at_steps(before, after, steps)));
        }
        joined(all)
    }

    /// An empty step is a key that is not known.
    fn at_steps(&mut self, old: &Value, new: &Value, steps: &[String]) -> ChangedBy {
        let Some((step, rest)) = steps.split_first().filter(|(step, _)| !step.is_empty() && old.form().is_some())
        else {
            return self.changed(old, new);
        };
        match (part(old, step), part(new, step)) {
            (Some(old), Some(new)) => self.at_steps(old, new, rest),
            (None, None) if matches!(old, Value::Object(_)) => None,
            (None, Some(_)) => self.blame(&old.places_for(Step::Key(step.clone())), old, new),
            _ => self.changed(old, new),
        }
    }

    /// For two values that differ: the edits at one of `places`, or else those that changed an input.
    fn blame(&mut self, places: &[WritePlace], old: &Value, new: &Value) -> ChangedBy {
        let mut found = BTreeSet::new();
        for mut place in places.iter().filter_map(|each| self.files.edit_place(&each.place)) {
            found.extend(
                self.edited.range(&place..).take_while(|(edited, _)| edited.is_within(&place)).map(|(_, at)| *at),
            );
            while place.keys.pop().is_some() {
                found.extend(self.edited.get(&place));
            }
        }
        let through_inputs = match old.trail().zip(new.trail()) {
            Some((old, new)) if found.is_empty() => self.pairwise(&old.inputs, &new.inputs),
            _ => None,
        };
        through_inputs.or_else(|| Some(Rc::new(Suspects { places: found, is_unreadable: false })))
    }

    /// What has changed in a value other than to a real value. `served` gets each request whose attribute has changed.
    pub fn unexpected(
        &mut self,
        [old, new]: [&Value; 2],
        expected: &[Expected],
        served: &mut Vec<(usize, Rc<Suspects>)>,
    ) -> ChangedBy {
        let changed = self.changed(old, new)?;
        if let Some((_, request, real)) = expected.iter().find(|(steps, ..)| steps.is_empty()) {
            served.extend(request.map(|request| (request, changed)));
            return self.beside_real(old, new, real);
        }
        let (old, new) = (self.old.resolved(old), self.new.resolved(new));
        if expected.is_empty() || matches!(old, Value::Unresolved(_)) || new.form().is_none() && *new != Value::Null {
            return Some(changed);
        }
        let mut by_step: HashMap<_, Vec<_>> = HashMap::default();
        for &(steps, request, real) in expected {
            // A single block may be named with an index or without, whichever way the code has it.
            let is_list = matches!(old, Value::List(_)) || matches!(new, Value::List(_));
            let (step, rest) = match (&steps[0], &steps[1..]) {
                (Step::Index(0), [Step::Attr(name) | Step::Key(name), rest @ ..]) if !is_list => {
                    (Step::Key(name.clone()), rest)
                }
                (Step::Attr(_) | Step::Key(_), _) if is_list => (Step::Index(0), steps),
                (Step::Attr(name), rest) => (Step::Key(name.clone()), rest),
                (step, rest) => (step.clone(), rest),
            };
            by_step.entry(step).or_default().push((rest, request, real));
        }
        let mut all = vec![self.unknown_keys(old, new)];
        for step in steps_of(old, new) {
            let [before, after] = members(old, new, &step);
            all.push(self.unexpected([&before, &after], by_step.get(&step).map_or(&[], Vec::as_slice), served));
        }
        joined(all)
    }

    /// What has changed in an attribute, and is not as in `real`.
    fn beside_real(&mut self, old: &Value, new: &Value, real: &Json) -> ChangedBy {
        let changed = self.changed(old, new)?;
        let (old, new) = (self.old.resolved(old), self.new.resolved(new));
        if let Some((inside, real)) = inside_json_text(new, real) {
            let as_text = || Some(Value::from_json(&decoded(&old.text().ok()?)?));
            return self
                .beside_real(&json_in(old).or_else(as_text).unwrap_or(Value::Null), &inside, &real)
                .map(|_| changed);
        }
        let is_real = match (new, &*fitted(new, real)) {
            (Value::Object(_), real @ (Json::Object(_) | Json::Null)) => {
                let member = |step: Step| {
                    let [before, after] = members(old, new, &step);
                    self.beside_real(&before, &after, &real[step.name().unwrap_or_default()])
                };
                return joined(steps_of(old, new).into_iter().map(member).collect::<Vec<_>>());
            }
            (Value::List(list), Json::Array(elements)) => {
                let before = old.list().ok().filter(|before| before.len() == list.items.len());
                list.items.iter().enumerate().all(|(index, item)| {
                    let mut candidates = elements.get(index).into_iter().chain(elements);
                    match before {
                        Some(before) => {
                            self.changed(&before[index], item).is_none()
                                || candidates.any(|each| self.beside_real(&before[index], item, each).is_none())
                        }
                        None => candidates.any(|each| agrees(item, each)),
                    }
                })
            }
            (Value::List(list), Json::Null) => list.items.is_empty(),
            (_, real) if *new == Value::Null => is_empty(real),
            (_, real) => is_same_scalar(new, real),
        };
        (!is_real).then_some(changed)
    }
}

/// The scalars of an instance that its plan leaves as they are, such as those that it ignores. If the code gets their
/// real values, the plan stays the same and a rebuild gets closer to what there is.
pub(super) fn left_alone<'r>(real: &'r Json, planned: &Json, steps: &[Step]) -> Vec<(Vec<Step>, &'r Json)> {
    let below = |step: Step| [steps, &[step]].concat();
    match real {
        Json::Object(members) => members
            .iter()
            .flat_map(|(key, member)| left_alone(member, &planned[key], &below(Step::Key(key.clone()))))
            .collect(),
        // Of several elements, the code may have another order than the plan.
        Json::Array(elements) => match (&elements[..], planned.as_array().map(Vec::as_slice)) {
            ([real], Some([planned])) => left_alone(real, planned, &below(Step::Index(0))),
            _ => Vec::new(),
        },
        _ if real == planned && !is_empty(real) => vec![(steps.to_vec(), real)],
        _ => Vec::new(),
    }
}

/// The steps to the members of either collection.
fn steps_of(old: &Value, new: &Value) -> BTreeSet<Step> {
    let steps = |value: &Value| match value {
        Value::List(list) => (0..).take(list.items.len()).map(Step::Index).collect(),
        Value::Object(object) => object.items.keys().cloned().map(Step::Key).collect(),
        _ => Vec::new(),
    };
    steps(old).into_iter().chain(steps(new)).collect()
}

/// What is missing is a null, with the places at which it may have been added.
fn members(old: &Value, new: &Value, step: &Step) -> [Value; 2] {
    let missing = || {
        let places = if matches!(step, Step::Index(_)) { old.places().to_vec() } else { old.places_for(step.clone()) };
        Value::unset(places, None)
    };
    [child(old, step).cloned().unwrap_or_else(missing), child(new, step).cloned().unwrap_or(Value::Null)]
}

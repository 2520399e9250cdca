//! The differences in a list, a set or the nested blocks of one name: which elements changed, went or came.

use std::collections::VecDeque;
use std::ops::Range;

use foldhash::HashMap;
use indexmap::IndexMap;
use serde_json::Value as Json;

use super::blocks::{DynamicBlock, NEW_KEY, identity};
use super::differences::{DifferenceFinder, PlanValues, WriteAction, pruned, refusal, shape_at};
use super::matching::{PAST_THE_END, agrees, child, is_block, likeness, slot};
use super::request::NotAdoptableCause;
use crate::config::schema::ShapeKind;
use crate::language::eval::{Anchor, CollectionKind, Derivation, Value, WriteKind, WritePlace};
use crate::language::syntax::Step;
use crate::plan::is_empty;

/// An element is paired with the likest of this many, so that a long list takes linear time. A trial checks the guess.
const MOST_CANDIDATES: usize = 64;

fn elements(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

fn by_key<'j>(blocks: &'j Json, key: &str) -> IndexMap<&'j str, &'j Json> {
    elements(blocks).iter().filter_map(|block| Some((block[key].as_str()?, block))).collect()
}

fn key_of(block: &Value, key: &str) -> Option<String> {
    block.object().ok()?.get(key)?.text().ok()
}

/// The positions of the elements that `others` does not have.
fn only_in(elements: &[Json], others: &[Json]) -> Vec<usize> {
    let mut counts: HashMap<&Json, usize> = HashMap::default();
    others.iter().for_each(|other| *counts.entry(other).or_default() += 1);
    let is_own = |&index: &usize| {
        let count = counts.get_mut(&elements[index]).filter(|count| **count > 0);
        count.map(|count| *count -= 1).is_none()
    };
    (0..elements.len()).filter(is_own).collect()
}

/// Without a schema, a plan shows a set of scalars in order. Nested blocks are most often a set.
fn is_ordered(code: &Value, values: PlanValues) -> bool {
    let is_sorted = |json| {
        elements(json).is_sorted_by(|a, b| match (a, b) {
            (Json::String(a), Json::String(b)) => a < b,
            _ => a.as_f64().zip(b.as_f64()).is_some_and(|(a, b)| a < b),
        })
    };
    let is_of_scalars = elements(values.planned).iter().chain(elements(values.real)).all(|each| !each.is_object());
    match values.kind() {
        _ if code.form() == Some(&CollectionKind::Set) => false,
        Some(ShapeKind::Set) => false,
        Some(_) => true,
        None => !(is_block(code) || is_of_scalars && is_sorted(values.planned) && is_sorted(values.real)),
    }
}

impl DifferenceFinder<'_> {
    pub fn list(&mut self, code: &Value, values: PlanValues) {
        let (items, planned, real) = (code.list().unwrap_or_default(), elements(values.planned), elements(values.real));
        let (mut gone, mut come) = (only_in(planned, real), only_in(real, planned));
        let is_in_order =
            |json: &[Json]| items.len() == json.len() && items.iter().zip(json).all(|(a, b)| agrees(a, b));
        if planned.len() != real.len() && is_written_scalars(code) && is_in_order(planned) {
            let set = |place: &WritePlace| (place.clone(), WriteAction::Set(Json::Array(real.to_vec())));
            return self.offer(code, code.places().iter().map(set).collect());
        }

        if let Some(key) = self.key_argument(code, values) {
            return self.keyed_blocks(code, &key, values);
        }

        let shape = shape_at(values.shape, &Step::Index(0));
        let is_ordered = is_ordered(code, values);
        let kept = (0..planned.len()).filter(|index| gone.binary_search(index).is_err()).map(|index| &planned[index]);
        let mut pairs = Vec::new();
        if is_ordered && !kept.eq(real) {
            pairs =
                (0..planned.len().min(real.len())).filter(|&at| planned[at] != real[at]).map(|at| (at, at)).collect();
            (gone, come) = ((real.len()..planned.len()).collect(), (planned.len()..real.len()).collect());
        }
        let (mut gone, mut come) = (VecDeque::from(gone), VecDeque::from(come));
        while !gone.is_empty() && !come.is_empty() {
            // Whichever side has fewer elements chooses among the other's.
            let score = |from: usize, to: usize| shared_members(&planned[from], &real[to]);
            let (from, to) = if gone.len() <= come.len() {
                (0, (0..come.len().min(MOST_CANDIDATES)).rev().max_by_key(|&to| score(gone[0], come[to])).unwrap_or(0))
            } else {
                (
                    (0..gone.len().min(MOST_CANDIDATES))
                        .rev()
                        .max_by_key(|&from| score(gone[from], come[0]))
                        .unwrap_or(0),
                    0,
                )
            };
            pairs.extend(gone.remove(from).zip(come.remove(to)));
        }

        let mut is_taken = vec![false; items.len()];
        for (from, to) in pairs {
            let values = PlanValues { planned: &planned[from], real: &real[to], shape };
            let by_position = (is_ordered && from < items.len()).then_some(from);
            let found = by_position.or_else(|| take(items, &mut is_taken, from, &[values.planned, values.real]));
            self.inside(to, |finder| match found {
                Some(index) => finder.value(&items[index], values),
                None => finder.fail(code, NotAdoptableCause::NotAsPlanned),
            });
        }
        for from in gone.into_iter().filter(|_| items.len() > real.len()) {
            let found = take(items, &mut is_taken, from, &[&planned[from]]);
            self.inside(("gone", from), |finder| match found {
                Some(index) => finder.remove_element(code, index),
                None => finder.fail(code, NotAdoptableCause::NotAsPlanned),
            });
        }
        for to in come {
            let is_it = |item: &Value| agrees(item, &real[to]) && (likeness(item, &real[to]) > 0 || is_block(item));
            let is_there = match is_ordered {
                true => items.get(to).is_some_and(is_it),
                false => items.len() > planned.len() && items.get(to).into_iter().chain(items).any(is_it),
            };
            if !is_there {
                self.add_element(code, to, &real[to], values);
            }
        }
    }

    /// The argument to which a `dynamic` block gives the key of its map, as in `key = tag.key`, if it tells the
    /// blocks apart.
    fn key_argument(&self, code: &Value, values: PlanValues) -> Option<String> {
        let makers = self.dynamic.makers.get(&identity(code))?.iter();
        let over_maps = makers.filter(|maker| matches!(maker.collection, Value::Object(_)));
        let mut arguments = over_maps.flat_map(|maker| maker.prototype.object().into_iter().flatten());
        let (key, _) = arguments.find(|(_, argument)| **argument == NEW_KEY.into())?;
        let is_keyed = |json| by_key(json, key).len() == elements(json).len();
        let is_known = code.list().ok()?.iter().all(|block| key_of(block, key).is_some());
        (is_known && is_keyed(values.planned) && is_keyed(values.real)).then(|| key.clone())
    }

    /// A block with another key is another block.
    fn keyed_blocks(&mut self, code: &Value, key: &str, values: PlanValues) {
        let (items, planned, real) =
            (code.list().unwrap_or_default(), by_key(values.planned, key), by_key(values.real, key));
        let written: HashMap<_, _> =
            items.iter().enumerate().filter_map(|(at, block)| Some((key_of(block, key)?, at))).collect();
        let shape = shape_at(values.shape, &Step::Index(0));
        for (index, (name, real)) in real.iter().enumerate() {
            let planned = planned.get(name).copied().unwrap_or(&Json::Null);
            match written.get(*name) {
                _ if planned == *real => {}
                Some(&at) => self.inside(index, |finder| finder.value(&items[at], PlanValues { planned, real, shape })),
                None => self.add_block(code, index, real, values),
            }
        }
        for (index, name) in planned.keys().enumerate().filter(|(_, name)| !real.contains_key(*name)) {
            if let Some(&at) = written.get(*name) {
                self.inside(("gone", index), |finder| finder.remove_element(code, at));
            }
        }
    }

    /// For a path that names an element which is to go, or which the code does not have.
    pub fn element_at(&mut self, code: &Value, index: usize, values: PlanValues) {
        match code.list().unwrap_or_default().get(index) {
            Some(item) if values.real.is_null() && agrees(item, values.planned) => self.remove_element(code, index),
            _ if values.real.is_null() => {}
            Some(item) => self.value(item, PlanValues { planned: &Json::Null, real: values.real, shape: None }),
            None => self.add_element(code, index, values.real, values),
        }
    }

    fn remove_element(&mut self, code: &Value, index: usize) {
        let item = &code.list().unwrap_or_default()[index];
        if let Some(&position) = self.dynamic.positions.get(&identity(item)) {
            let remove = |place: &WritePlace| (place.clone(), WriteAction::RemoveBlock(position));
            return self.offer(item, code.places().iter().map(remove).collect());
        }
        let own = (code.clone(), Step::Index(index as u64));
        let (collection, step) = self.dynamic.elements.get(&identity(item)).unwrap_or(&own);
        let Some(element) = child(collection, step) else { return self.refuse(collection) };
        let cause = refusal(collection).filter(|cause| *cause != NotAdoptableCause::Computed);
        if let Some(cause) = cause {
            return self.fail(collection, cause);
        }
        // A set has another order than its text, and a joined list other indexes.
        let by_element = element.places().iter().filter(|each| matches!(each.place.keys.last(), Some(Step::Index(_))));
        let by_step = collection.places().iter().map(|place| place.below(std::slice::from_ref(step)));
        let places: Vec<_> = match step {
            Step::Index(_) => by_element.cloned().chain(by_step).collect(),
            _ => by_step.collect(),
        };
        self.offer(element, places.into_iter().map(|place| (place, WriteAction::Unset)).collect());
    }

    /// `values` are those of the whole list.
    fn add_element(&mut self, code: &Value, index: usize, real: &Json, values: PlanValues) {
        if is_block(code) {
            return self.add_block(code, index, real, values);
        }
        self.inside(index, |finder| {
            if refusal(code).is_some() {
                return finder.refuse(code);
            }
            let mut real = real.clone();
            // Its type may require each attribute that the other elements have.
            if let (Json::Object(members), Some(sibling)) = (&mut real, code.list().unwrap_or_default().first()) {
                members.retain(|key, member| {
                    !is_empty(member) || child(sibling, &Step::Key(key.clone())).is_some_and(is_written)
                });
            }
            finder.offer(code, added(code, Step::Index((PAST_THE_END + index) as u64), &real));
        });
    }

    /// `code` is the blocks of that name, or a null if there are none.
    pub fn add_block(&mut self, code: &Value, index: usize, real: &Json, values: PlanValues) {
        let mut real = pruned(real, shape_at(values.shape, &Step::Index(0)));
        if let Json::Object(members) = &mut real {
            members.retain(|name, member| !is_filled_in(code, values.planned, name, member));
        }
        let written = code.places().iter().map(|place| (place.clone(), WriteAction::AddBlock(index, real.clone())));
        let makers = self.dynamic.makers.get(&identity(code)).map_or(&[][..], Vec::as_slice);
        let through_dynamic = makers.iter().flat_map(|maker| element_for(maker, index, &real));
        let attempts = through_dynamic.chain(written).collect();
        self.inside(index, |finder| finder.offer(code, attempts));
    }
}

/// Whether the provider has filled in this member of a new block, as it does for the blocks that are written. The
/// schema does not tell that for a set.
fn is_filled_in(blocks: &Value, planned: &Json, name: &str, real: &Json) -> bool {
    let written = blocks.list().unwrap_or_default();
    let is_id = ["id", "arn"].contains(&name.rsplit('_').next().unwrap_or(name));
    let is_like = |sibling: &Json| sibling[name] == *real || is_id && !is_empty(&sibling[name]);
    !written.is_empty()
        && written.iter().all(|block| child(block, &Step::Key(name.to_owned())).is_none())
        && elements(planned).iter().any(is_like)
}

fn added(collection: &Value, step: Step, value: &Json) -> Vec<(WritePlace, WriteAction)> {
    collection.places_for(step).into_iter().map(|place| (place, WriteAction::Set(value.clone()))).collect()
}

/// The element of the collection from which a `dynamic` block would make the real block.
fn element_for(maker: &DynamicBlock, index: usize, real: &Json) -> Vec<(WritePlace, WriteAction)> {
    let (mut element, mut step) = (Json::Null, Step::Index((PAST_THE_END + index) as u64));
    for (name, argument) in maker.prototype.object().into_iter().flatten() {
        let place = argument.places().iter().find(|each| each.place.anchor == Anchor::NewElement);
        match (&real[name], place) {
            (Json::String(key), _) if *argument == NEW_KEY.into() && matches!(maker.collection, Value::Object(_)) => {
                step = Step::Key(key.clone());
            }
            (value, _) if *argument == NEW_KEY.into() && maker.collection.form() == Some(&CollectionKind::Set) => {
                element = value.clone();
            }
            (Json::Null, _) | (_, None) => {}
            (value, _) if argument.is_scalar() && agrees(argument, value) => {}
            (value, Some(place)) => *slot(&mut element, &place.place.keys) = value.clone(),
        }
    }
    let is_usable = !element.is_null() && refusal(&maker.collection).is_none();
    if !is_usable || matches!(maker.collection, Value::Object(_)) != matches!(step, Step::Key(_)) {
        return Vec::new();
    }
    added(&maker.collection, step, &element)
}

/// The element of the code that stands for one of `wanted`, and is not yet taken. Those near `likely` are tried first.
fn take(items: &[Value], is_taken: &mut [bool], likely: usize, wanted: &[&Json]) -> Option<usize> {
    let rank = |index: usize| {
        let ranks = wanted.iter().map(|json| (agrees(&items[index], json), likeness(&items[index], json)));
        (ranks.max().unwrap_or_default(), index == likely)
    };
    let best_in = |range: Range<usize>| range.filter(|&index| !is_taken[index]).max_by_key(|&index| rank(index));
    let near = best_in(likely.saturating_sub(MOST_CANDIDATES)..items.len().min(likely + MOST_CANDIDATES));
    let best = near.filter(|&index| rank(index).0 > (true, 0)).or_else(|| best_in(0..items.len()))?;
    let is_found = rank(best).0 > (false, 0) || items.len() == 1;
    is_taken[best] |= is_found;
    is_found.then_some(best)
}

fn shared_members(a: &Json, b: &Json) -> usize {
    a.as_object().into_iter().flatten().filter(|(key, member)| !is_empty(member) && b[key] == **member).count()
}

fn is_written(value: &Value) -> bool {
    *value != Value::Null || value.places().first().is_some_and(|first| first.kind == WriteKind::Existing)
}

/// Whether the list is written out with each of its elements, so that the editor can find the smallest edit to it.
fn is_written_scalars(list: &Value) -> bool {
    let Some(own) = list.places().first().filter(|_| refusal(list).is_none()) else { return false };
    let is_in_place = |(index, item): (u64, &Value)| {
        let place = item.places().first().filter(|_| item.is_scalar() && refusal(item).is_none());
        place.is_some_and(|each| each.place == own.place.below(&[Step::Index(index)]))
    };
    list.trail().is_some_and(|node| node.derivation == Derivation::Literal)
        && (0..).zip(list.list().unwrap_or_default()).all(is_in_place)
}

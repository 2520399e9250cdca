//! The functions on collections, and the conversions. Most of them take members that are not known.

use std::mem::discriminant;

use indexmap::IndexSet;

use super::branch::{can_become_known, keys_among};
use super::operators::are_equal;
use super::strings::is_one_byte_each;
use super::types::{Type, set_of};
use super::typing::Typing;
use super::unresolved::{Unresolved, fault, unknown};
use super::value::{CollectionKind, Eval, Members, Value};

/// `None` if there is no such function here.
pub(super) fn call(name: &str, arguments: &[Value]) -> Eval<Option<Value>> {
    let any = || Type::Any.into();
    let list = |items| Ok(Value::sequence(items, CollectionKind::Uniform));
    let result = match (name, arguments) {
        ("sensitive" | "nonsensitive", [value]) => Ok(value.clone()),
        ("tolist" | "toset" | "tomap", [Value::Null]) => unknown("it converts a null, whose type is not known"),
        ("tostring", [value]) => Type::String.convert(value),
        ("tonumber", [value]) => Type::Number.convert(value),
        ("tobool", [value]) => Type::Bool.convert(value),
        ("tolist", [value]) => Type::List(any()).convert(value),
        ("toset", [value]) => Type::Set(any()).convert(value),
        ("tomap", [value]) => Type::Map(any()).convert(value),

        ("length", [Value::String(text)]) if is_one_byte_each(text) => Ok(text.len().into()),
        ("length", [value @ Value::Object(_)]) => Ok(value.object()?.len().into()),
        ("length", [Value::List(elements)]) => Ok(elements.items.len().into()),
        ("element", [sequence, index]) => match (ordered(sequence)?, index.index()?) {
            ([], _) => fault("it takes an element of an empty list"),
            (elements, index) => Ok(elements[index % elements.len()].clone()),
        },
        ("one", [sequence]) => match sequence.list()? {
            [] => Ok(Value::Null),
            [only] => Ok(only.clone()),
            _ => fault("`one` is given several elements"),
        },
        ("slice", [sequence, from, until]) => match ordered(sequence)?.get(from.index()?..until.index()?) {
            Some(elements) => Ok(like(sequence, elements.to_vec())),
            None => fault("a slice is out of range"),
        },
        ("reverse", [sequence]) => Ok(like(sequence, sequence.list()?.iter().rev().cloned().collect())),
        ("compact", [sequence]) => list(strings(sequence)?.into_iter().filter(|each| !is_blank(each)).collect()),
        ("distinct", [sequence]) => list(scalars(sequence)?.into_iter().collect::<IndexSet<_>>().into_iter().collect()),
        ("sort", [sequence]) => {
            let mut texts = sequence.list()?.iter().map(Value::text).collect::<Eval<Vec<_>>>()?;
            texts.sort();
            list(texts.into_iter().map(Value::from).collect())
        }
        ("concat", [_, ..]) => concat(arguments),
        ("flatten", [sequence]) => flatten(sequence.list()?).map(Value::tuple),
        ("contains", [_, Value::Null]) => unknown("it looks for a null"),
        ("contains", [sequence, wanted]) => {
            position(sequence.list()?, wanted).map(|found| Value::Bool(found.is_some()))
        }
        ("index", [sequence, wanted @ (Value::String(_) | Value::Number(_))]) => position(ordered(sequence)?, wanted)?
            .map_or_else(|| fault("`index` finds no such element"), |index| Ok(index.into())),
        ("alltrue", [sequence]) => Ok(Value::Bool(booleans(sequence)?.into_iter().all(|each| each))),
        ("anytrue", [sequence]) => Ok(Value::Bool(booleans(sequence)?.into_iter().any(|each| each))),
        ("coalescelist", [_, ..]) => {
            let lengths = arguments.iter().map(|each| {
                if *each == Value::Null { unknown("it is given a null") } else { ordered(each).map(<[_]>::len) }
            });
            let first = lengths.collect::<Eval<Vec<_>>>()?.into_iter().position(|length| length > 0);
            first.map_or_else(
                || fault("`coalescelist` finds only empty lists"),
                |position| Ok(arguments[position].clone()),
            )
        }
        ("setunion" | "setintersection", [_, ..]) | ("setsubtract", [_, _]) => combine_sets(name, arguments),

        ("keys", [map]) => Ok(like(map, map.object()?.keys().map(|key| key.as_str().into()).collect())),
        ("values", [map]) => Ok(like(map, map.object()?.values().cloned().collect())),
        ("zipmap", [keys, values]) => zip(keys.list()?, values),
        ("merge", maps) => merge(maps),
        _ => return Ok(None),
    };
    result.map(Some)
}

pub(super) fn is_blank(value: &Value) -> bool {
    *value == Value::Null || matches!(value.plain(), Value::String(text) if text.is_empty())
}

/// The elements of a tuple or a list. A set has no positions.
pub(super) fn ordered(value: &Value) -> Eval<&[Value]> {
    if value.form() == Some(&CollectionKind::Set) { fault("it takes a set for a list") } else { value.list() }
}

/// A tuple if `model` is a tuple or an object, and else a list.
pub(super) fn like(model: &Value, items: Vec<Value>) -> Value {
    Value::sequence(
        items,
        if model.form() == Some(&CollectionKind::Mixed) { CollectionKind::Mixed } else { CollectionKind::Uniform },
    )
}

fn converted(sequence: &Value, element: Type) -> Eval<Vec<Value>> {
    sequence.whole()?.list()?;
    Ok(Type::List(element.into()).convert(sequence)?.whole()?.list()?.to_vec())
}

fn strings(sequence: &Value) -> Eval<Vec<Value>> {
    converted(sequence, Type::String)
}

fn scalars(sequence: &Value) -> Eval<Vec<Value>> {
    let elements = converted(sequence, Type::Any)?;
    if elements.iter().all(Value::is_scalar) { Ok(elements) } else { unknown("it compares collections") }
}

fn booleans(sequence: &Value) -> Eval<Vec<bool>> {
    Ok(converted(sequence, Type::Bool)?.iter().map(|each| *each == Value::Bool(true)).collect())
}

fn position(elements: &[Value], wanted: &Value) -> Eval<Option<usize>> {
    for (index, element) in elements.iter().enumerate() {
        if are_equal(element, wanted)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

fn concat(sequences: &[Value]) -> Eval {
    let all = Value::tuple(sequences.iter().map(ordered).collect::<Eval<Vec<_>>>()?.concat());
    if sequences.iter().all(|each| each.form() == Some(&CollectionKind::Uniform)) {
        Type::List(Type::common_element(&sequences.iter().collect::<Vec<_>>())?.into()).convert(&all)
    } else {
        Ok(all)
    }
}

fn flatten(elements: &[Value]) -> Eval<Vec<Value>> {
    let mut flat = Vec::new();
    for element in elements {
        match element.plain() {
            Value::List(inner) => flat.extend(flatten(&inner.items)?),
            Value::Unresolved(unresolved) => return Err(unresolved.clone()),
            Value::Null => return unknown("it flattens a null"),
            _ => flat.push(element.clone()),
        }
    }
    Ok(flat)
}

fn combine_sets(name: &str, sets: &[Value]) -> Eval {
    let element = Type::common_element(&sets.iter().collect::<Vec<_>>())?;
    let members = |set| scalars(set)?.iter().map(|each| element.convert(each)?.known()).collect::<Eval<IndexSet<_>>>();
    let mut sets = sets.iter().map(members);
    let mut result = sets.next().transpose()?.unwrap_or_default();
    for other in sets {
        let other = other?;
        match name {
            "setunion" => result.extend(other),
            "setintersection" => result.retain(|each| other.contains(each)),
            _ => result.retain(|each| !other.contains(each)),
        }
    }
    set_of(result.into_iter().collect())
}

fn zip(keys: &[Value], values: &Value) -> Eval {
    if keys.len() != ordered(values)?.len() {
        return fault("`zipmap` is given lists of different lengths");
    }
    let members = keys.iter().zip(values.list()?).map(|(key, value)| Ok((key.text()?, value.clone())));
    Ok(Value::mapping(members.collect::<Eval<_>>()?, values.form().cloned().unwrap_or(CollectionKind::Mixed)))
}

/// A map that is not known may take the place of any member before it, and leaves the others known.
pub fn merge(maps: &[Value]) -> Eval {
    let (mut members, mut unknown_maps) = (Members::new(), Vec::new());
    let has_any_key = |map: &Value| map.object().is_err_and(|unresolved| unresolved.all_keys().is_none());
    let last_with_any_key = maps.iter().rposition(|map| *map != Value::Null && has_any_key(map));
    for (position, map) in maps.iter().enumerate() {
        let rest = match map {
            Value::Unresolved(unresolved) => Some(unresolved),
            Value::Object(object) if let CollectionKind::Open(unresolved) = &object.form => Some(unresolved),
            Value::Object(_) | Value::Null => None,
            other => return other.mismatch("a map"),
        };
        unknown_maps.extend(rest.cloned().map(Value::Unresolved));
        if let Some(unresolved) = rest {
            let replace = |member: &mut Value| *member = Value::Unresolved(perhaps_replaced(member, unresolved));
            match unresolved.all_keys() {
                Some(keys) => keys.iter().for_each(|key| members.get_mut(key).into_iter().for_each(replace)),
                None if last_with_any_key == Some(position) => members.values_mut().for_each(replace),
                None => {}
            }
        }
        if let Value::Object(object) = map {
            members.extend(object.items.clone());
        }
    }
    let form = match unknown_maps.first() {
        Some(Value::Unresolved(first)) => CollectionKind::Open(first.derived(|all| {
            all.absorb(&Value::tuple(unknown_maps.clone()).mentions(), true);
            all.keys = keys_among(&unknown_maps);
            all.branch = all.branch.filter(|_| can_become_known(&unknown_maps));
        })),
        _ if maps.iter().all(|map| *map == Value::Null) && !maps.is_empty() => return unknown("it merges only nulls"),
        _ => return Ok(merged(members, maps)),
    };
    Ok(Value::mapping(members, form))
}

/// The result is a map if all of `maps` are maps of one type, and else an object.
fn merged(members: Members, maps: &[Value]) -> Value {
    let is_object = |map: &Value| map.form() == Some(&CollectionKind::Mixed) && *map.typing() != Typing::MapOrObject;
    let has_only_literal_nulls =
        |map: &Value| *map.typing() == Typing::Literal || map.members().all(|member| *member != Value::Null);
    if maps.is_empty() || maps.iter().any(is_object) {
        let typing = if maps.iter().all(has_only_literal_nulls) { Typing::Literal } else { Typing::Unknown };
        return Value::record(members).typed(&typing);
    }
    let elements: Vec<_> = maps.iter().map(Value::example_of_element).collect();
    if !elements.iter().all(Value::is_scalar) {
        Value::record(members).typed(&Typing::MapOrObject)
    } else if elements.iter().all(|each| discriminant(each.plain()) == discriminant(elements[0].plain())) {
        Value::mapping(members, CollectionKind::Uniform).typed(maps[0].typing())
    } else {
        Value::record(members)
    }
}

fn perhaps_replaced(member: &Value, by: &Unresolved) -> Unresolved {
    by.detached().derived(|unknown| {
        unknown.absorb(&member.mentions(), true);
        unknown.may_be_null = member.may_be_null();
    })
}

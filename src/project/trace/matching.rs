//! Compares a value of the code with one of a plan. The provider converts types, and fills in what the code leaves out.

use std::borrow::Cow;

use serde_json::Value as Json;

use crate::language::eval::{Derivation, Value, WriteKind};
use crate::language::syntax::Step;
use crate::plan::decoded;

/// An index that is past the end of any list, so that the editor appends.
pub(super) const PAST_THE_END: usize = 1 << 30;

pub(super) fn is_block(value: &Value) -> bool {
    value.trail().is_some_and(|node| node.derivation == Derivation::Block)
}

/// Whether a scalar of the code is this one, once it is converted.
pub(super) fn is_same_scalar(code: &Value, json: &Json) -> bool {
    match (code.plain(), json) {
        (Value::Null, _) => json.is_null(),
        (_, Json::Null | Json::Array(_) | Json::Object(_)) => false,
        (Value::String(text), Json::String(other)) => **text == **other,
        (_, Json::Bool(other)) => code.boolean() == Ok(*other),
        (_, Json::Number(other)) => code.number().ok() == other.as_f64(),
        (_, Json::String(other)) => code.text().is_ok_and(|text| text == *other),
    }
}

/// Whether nothing that is known of the code contradicts the value. Lists may be in any order.
pub(super) fn agrees(code: &Value, json: &Json) -> bool {
    if let Some((code, json)) = inside_json_text(code, json) {
        return agrees(&code, &json);
    }
    match (code.plain(), &*fitted(code, json)) {
        (Value::Null | Value::Unresolved(_) | Value::Namespace(..), _) => true,
        (Value::Object(object), json @ (Json::Object(_) | Json::Null)) => {
            object.items.iter().all(|(key, member)| agrees(member, &json[key]))
        }
        (Value::List(list), Json::Null) => list.items.is_empty(),
        (Value::List(list), Json::Array(elements)) => {
            let is_there = |(index, item): (usize, &Value)| {
                elements.get(index).into_iter().chain(elements).any(|element| agrees(item, element))
            };
            list.items.len() == elements.len() && list.items.iter().enumerate().all(is_there)
        }
        (Value::String(text), Json::Null) => text.is_empty(),
        (_, json) => is_same_scalar(code, json),
    }
}

/// How many known scalars of the code the value has too.
pub(super) fn likeness(code: &Value, json: &Json) -> usize {
    match (code.plain(), &*fitted(code, json)) {
        (Value::Object(object), json) => object.items.iter().map(|(key, each)| likeness(each, &json[key])).sum(),
        (Value::List(list), Json::Array(elements)) => {
            let best = |item| elements.iter().map(|element| likeness(item, element)).max().unwrap_or(0);
            list.items.iter().map(best).sum()
        }
        (_, json) => usize::from(code.is_scalar() && is_same_scalar(code, json)),
    }
}

/// A single nested block is an object in a plan, and a list of one may be an object in a `.tf.json` file.
pub(super) fn fitted<'j>(code: &Value, json: &'j Json) -> Cow<'j, Json> {
    match (code, json) {
        (Value::List(_), Json::Object(_)) if is_block(code) => Cow::Owned(Json::Array(vec![json.clone()])),
        (Value::Object(_), Json::Array(elements)) if let [only @ Json::Object(_)] = &elements[..] => {
            Cow::Borrowed(only)
        }
        _ => Cow::Borrowed(json),
    }
}

/// What a text of the code holds in JSON, where each part of it can be edited by itself.
pub(super) fn json_in(code: &Value) -> Option<Value> {
    if let Some(value) = code.before_encoding() {
        return Some(value.clone());
    }
    let (Value::String(text), node) = (code.plain(), code.trail()?) else { return None };
    let is_written = matches!(node.derivation, Derivation::Literal | Derivation::FileText);
    if !is_written || node.places.first()?.kind != WriteKind::Existing {
        return None;
    }
    Some(Value::from_json(&decoded(text.trim_start_matches('\u{feff}'))?).placed_at(&node.places[0].place))
}

/// Both sides decoded, if both are JSON in a text.
pub(super) fn inside_json_text(code: &Value, json: &Json) -> Option<(Value, Json)> {
    let json = decoded(json.as_str()?)?;
    let as_text = || Some(Value::from_json(&decoded(&code.text().ok()?)?));
    Some((json_in(code).or_else(as_text)?, json))
}

/// The member that a step leads to.
pub(super) fn child<'v>(value: &'v Value, step: &Step) -> Option<&'v Value> {
    match (value, step) {
        (Value::List(list), Step::Index(index)) => list.items.get(usize::try_from(*index).ok()?),
        (Value::List(list), _) if let [only] = &list.items[..] => child(only, step),
        (Value::Object(_), Step::Index(0)) => Some(value),
        (Value::Object(object), _) => object.items.get(step.name()?),
        _ => None,
    }
}

/// The code's value as a plan would have it. What is not known is taken to be as in `real`.
pub(super) fn as_planned(code: &Value, real: &Json) -> Json {
    if let Some((code, real)) = inside_json_text(code, real) {
        return as_planned(&code, &real).to_string().into();
    }
    match (code.plain(), &*fitted(code, real)) {
        _ if agrees(code, real) && code.form().is_none() && *code != Value::Null => real.clone(),
        (Value::Object(object), real) => {
            object.items.iter().map(|(key, each)| (key.clone(), as_planned(each, &real[key]))).collect()
        }
        (Value::List(list), real) => {
            let elements = real.as_array().map_or(&[][..], Vec::as_slice);
            let counterpart = |(index, item): (usize, &Value)| {
                let same = elements.get(index).into_iter().chain(elements).find(|element| agrees(item, element));
                as_planned(item, same.unwrap_or(&real[index]))
            };
            list.items.iter().enumerate().map(counterpart).collect()
        }
        _ => code.to_json().unwrap_or_default(),
    }
}

/// The part of a value at these steps, which is made if it is missing. An index past the end appends.
pub(super) fn slot<'j>(value: &'j mut Json, steps: &[Step]) -> &'j mut Json {
    steps.iter().fold(value, |value, step| match step {
        Step::Index(index) => {
            let mut elements = if let Json::Array(elements) = value.take() { elements } else { Vec::new() };
            let index = (*index as usize).min(elements.len());
            if index == elements.len() {
                elements.push(Json::Null);
            }
            *value = Json::Array(elements);
            &mut value[index]
        }
        Step::Attr(key) | Step::Key(key) => {
            if !value.is_object() {
                *value = Json::Null;
            }
            &mut value[key]
        }
    })
}

//! The string and collection functions that a `source` is commonly built with.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use path_clean::PathClean;

use super::value::{Eval, Value, fault, unknown};
use crate::limits;

pub(super) fn call(name: &str, arguments: &[Value]) -> Eval {
    let text = |result: &str| Ok(Value::from(result));
    match (name, arguments) {
        ("tostring", [Value::Null]) => Ok(Value::Null),
        ("tostring", [value]) => text(&value.text()?),
        ("tonumber", [value @ (Value::String(_) | Value::Number(_))]) => value.number().map(Value::Number),
        ("tobool", [value @ (Value::String(_) | Value::Bool(_))]) => value.boolean().map(Value::Bool),
        ("lower", [value]) => text(&value.text()?.to_lowercase()),
        ("upper", [value]) => text(&value.text()?.to_uppercase()),
        ("trimspace", [value]) => text(value.text()?.trim()),
        ("chomp", [value]) => text(value.text()?.trim_end_matches(['\r', '\n'])),
        ("trim", [value, characters]) => {
            let (value, characters) = (value.text()?, characters.text()?.chars().collect::<BTreeSet<_>>());
            text(value.trim_matches(|character| characters.contains(&character)))
        }
        ("trimprefix", [value, prefix]) => {
            value.text().and_then(|value| text(value.strip_prefix(&prefix.text()?).unwrap_or(&value)))
        }
        ("trimsuffix", [value, suffix]) => {
            value.text().and_then(|value| text(value.strip_suffix(&suffix.text()?).unwrap_or(&value)))
        }
        ("startswith", [value, part]) => Ok(Value::Bool(value.text()?.starts_with(&part.text()?))),
        ("endswith", [value, part]) => Ok(Value::Bool(value.text()?.ends_with(&part.text()?))),
        ("strcontains", [value, part]) => Ok(Value::Bool(value.text()?.contains(&part.text()?))),
        ("substr", [value, offset, length]) => substring(&value.text()?, offset.number()?, length.number()?),
        ("replace", [value, old, new]) => replace(&value.text()?, &old.text()?, &new.text()?),
        ("format", [pattern, values @ ..]) => format(&pattern.text()?, values),
        ("basename", [path]) => text(basename(&path.text()?)),
        ("dirname", [path]) => text(&dirname(&path.text()?)),
        ("split", [separator, value]) => split(&separator.text()?, &value.text()?),
        ("join", [separator, list]) => join(&separator.text()?, list.list()?),
        ("jsondecode", [value]) => serde_json::from_str::<hcl::Value>(&value.text()?)
            .map_or_else(|_| fault("it decodes invalid JSON"), |value| Ok(value.into())),
        _ => collections(name, arguments),
    }
}

fn collections(name: &str, arguments: &[Value]) -> Eval {
    let count = |length: usize| Ok(Value::Number(length as f64));
    match (name, arguments) {
        ("length", [Value::String(text)]) if text.is_ascii() => count(text.len()),
        ("length", [Value::Object(members)]) => count(members.len()),
        ("length", [Value::List(elements)]) => count(elements.len()),
        ("element", [list, index]) => match (list.list()?, index.index()?) {
            ([], _) => fault("it takes an element of an empty list"),
            (elements, index) => elements[index % elements.len()].clone().known(),
        },
        ("slice", [list, from, until]) => match list.list()?.get(from.index()?..until.index()?) {
            Some(elements) => Ok(Value::List(elements.to_vec())),
            None => fault("a slice is out of range"),
        },
        ("reverse", [list]) => Ok(Value::List(list.list()?.iter().rev().cloned().collect())),
        ("compact", [list]) => {
            Ok(Value::List(list.whole()?.list()?.iter().filter(|each| !is_blank(each)).cloned().collect()))
        }
        ("concat", lists) => Ok(Value::List(lists.iter().map(Value::list).collect::<Eval<Vec<_>>>()?.concat())),
        ("contains", [list, wanted]) => Ok(Value::Bool(list.whole()?.list()?.contains(wanted.whole()?))),
        ("coalesce", values) => values
            .iter()
            .find(|each| !is_blank(each))
            .cloned()
            .map_or_else(|| fault("`coalesce` finds no value"), Value::known),
        ("keys", [map]) => Ok(Value::List(map.object()?.keys().map(|key| Value::from(key.as_str())).collect())),
        ("lookup", [map, key, default @ ..]) => match map.object()?.get(&key.text()?).or(default.first()) {
            Some(value) => value.clone().known(),
            None => fault("`lookup` finds no such key"),
        },
        ("merge", maps) => {
            let present = maps.iter().filter(|map| **map != Value::Null).map(Value::object);
            Ok(Value::Object(present.collect::<Eval<Vec<_>>>()?.into_iter().flat_map(BTreeMap::clone).collect()))
        }
        _ => unknown(format!("it calls `{name}`, which tfsteady does not evaluate")),
    }
}

fn is_blank(value: &Value) -> bool {
    matches!(value, Value::Null) || matches!(value, Value::String(text) if text.is_empty())
}

/// Refuses a result before it is made, if it could be larger than all values together may be.
pub(super) fn bounded(count: usize, each: usize) -> Eval<()> {
    if count.saturating_mul(each) > limits::EVALUATION_BYTES {
        return unknown(format!("a value grows past the limit of {} MiB", limits::EVALUATION_BYTES >> 20));
    }
    Ok(())
}

fn split(separator: &str, text: &str) -> Eval {
    if separator.is_empty() {
        return unknown("it splits at every character");
    }
    bounded(text.matches(separator).count(), size_of::<Value>())?;
    Ok(Value::List(text.split(separator).map(Value::from).collect()))
}

fn join(separator: &str, elements: &[Value]) -> Eval {
    bounded(elements.len(), separator.len())?;
    Ok(Value::String(elements.iter().map(Value::text).collect::<Eval<Vec<_>>>()?.join(separator)))
}

fn substring(text: &str, offset: f64, length: f64) -> Eval {
    if !text.is_ascii() {
        return unknown("it cuts text that is not ASCII");
    }
    let start = if offset < 0.0 { text.len() as f64 + offset } else { offset } as usize;
    Ok(Value::String(text.chars().skip(start).take(if length < 0.0 { usize::MAX } else { length as usize }).collect()))
}

fn replace(text: &str, old: &str, new: &str) -> Eval {
    bounded(text.matches(old).count(), new.len())?;
    Ok(Value::String(text.replace(old, new)))
}

fn format(pattern: &str, values: &[Value]) -> Eval {
    let (mut result, mut values, mut characters) = (String::new(), values.iter(), pattern.chars());
    while let Some(character) = characters.next() {
        match (character == '%').then(|| characters.next()) {
            None => result.push(character),
            Some(Some('%')) => result.push('%'),
            Some(Some(verb @ ('s' | 'v' | 'd'))) => match (verb, values.next()) {
                (_, None) => return fault("`format` has too few arguments"),
                ('s', Some(value)) | ('v', Some(value @ Value::String(_))) => result += &value.text()?,
                (_, Some(Value::Number(whole))) if whole.fract() == 0.0 && whole.abs() < 1e6 => {
                    result += &whole.to_string()
                }
                _ => return unknown("`format` converts a value in a way that tfsteady does not evaluate"),
            },
            Some(_) => return unknown("`format` uses a verb that tfsteady does not evaluate"),
        }
    }
    if values.next().is_some() { fault("`format` has too many arguments") } else { Ok(Value::String(result)) }
}

fn basename(path: &str) -> &str {
    match (path.trim_end_matches('/').rsplit('/').next(), path) {
        (_, "") => ".",
        (None | Some(""), _) => "/",
        (Some(last), _) => last,
    }
}

fn dirname(path: &str) -> String {
    Path::new(&path[..path.rfind('/').map_or(0, |slash| slash + 1)]).clean().to_string_lossy().into_owned()
}

//! The functions on strings.

use std::collections::BTreeSet;
use std::path::Path;

use path_clean::PathClean;

use super::unresolved::{fault, unknown};
use super::value::{CollectionKind, Eval, Value};
use crate::system::limits;
use crate::system::paths::slashed;

/// `None` if there is no such function here.
pub(super) fn call(name: &str, arguments: &[Value]) -> Eval<Option<Value>> {
    let text = |result: &str| Ok(Value::from(result));
    let result = match (name, arguments) {
        ("lower" | "upper", [value]) if !value.text()?.is_ascii() => {
            unknown("it changes the case of text that is not ASCII")
        }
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
        _ => return Ok(None),
    };
    result.map(Some)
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
    Ok(Value::sequence(text.split(separator).map(Value::from).collect(), CollectionKind::Uniform))
}

fn join(separator: &str, elements: &[Value]) -> Eval {
    bounded(elements.len(), separator.len())?;
    Ok(Value::from(elements.iter().map(Value::text).collect::<Eval<Vec<_>>>()?.join(separator)))
}

fn substring(text: &str, offset: f64, length: f64) -> Eval {
    let start = if offset < 0.0 { text.len() as f64 + offset } else { offset };
    if !is_one_byte_each(text)
        || start < 0.0
        || offset < 0.0 && length == 0.0
        || offset.fract() != 0.0
        || length.fract() != 0.0
    {
        return unknown("it cuts text in a way that tfsteady does not evaluate");
    }
    Ok(text
        .chars()
        .skip(start as usize)
        .take(if length < 0.0 { usize::MAX } else { length as usize })
        .collect::<String>()
        .into())
}

/// Terraform counts what a reader takes for one character, and a CRLF is one.
pub(super) fn is_one_byte_each(text: &str) -> bool {
    text.is_ascii() && !text.contains('\r')
}

fn replace(text: &str, old: &str, new: &str) -> Eval {
    bounded(text.matches(old).count(), new.len())?;
    Ok(Value::from(text.replace(old, new)))
}

fn format(pattern: &str, values: &[Value]) -> Eval {
    let (mut result, mut values, mut characters) = (String::new(), values.iter(), pattern.chars());
    while let Some(character) = characters.next() {
        if character != '%' {
            result.push(character);
            continue;
        }
        match characters.next() {
            Some('%') => result.push('%'),
            Some(verb @ ('s' | 'v' | 'd')) => match (verb, values.next()) {
                (_, None) => return fault("`format` has too few arguments"),
                (_, Some(Value::Null)) => return unknown("`format` is given a null"),
                ('s', Some(value)) | ('v', Some(value @ Value::String(_))) => result += &value.text()?,
                (_, Some(Value::Number(whole))) if whole.fract() == 0.0 && whole.abs() < 1e6 => {
                    result += &whole.to_string()
                }
                _ => return unknown("`format` converts a value in a way that tfsteady does not evaluate"),
            },
            _ => return unknown("`format` uses a verb that tfsteady does not evaluate"),
        }
    }
    if values.next().is_some() { fault("`format` has too many arguments") } else { Ok(result.into()) }
}

fn basename(path: &str) -> &str {
    match (path.trim_end_matches('/').rsplit('/').next(), path) {
        (_, "") => ".",
        (None | Some(""), _) => "/",
        (Some(last), _) => last,
    }
}

fn dirname(path: &str) -> String {
    slashed(&Path::new(&path[..path.rfind('/').map_or(0, |slash| slash + 1)]).clean())
}

//! Type constraints, and the conversions that Terraform makes by itself.

use std::collections::BTreeMap;

use hcl_edit::expr::Expression;

use super::stop::{Stop, fault, unknown};
use super::value::{Eval, Form, Members, Value};
use crate::syntax::expression;

#[derive(Debug, Clone, PartialEq)]
pub enum Type {
    Any,
    /// The type of a value that is not known. If that is text, numbers and booleans become text too.
    Like(Stop),
    String,
    Number,
    Bool,
    List(Box<Self>),
    Set(Box<Self>),
    Map(Box<Self>),
    Tuple(Vec<Self>),
    /// Each attribute, with its default if it is optional.
    Object(BTreeMap<String, (Self, Option<Value>)>),
}

impl Type {
    /// `evaluate` gives the default of an `optional()` attribute.
    pub fn read(written: &Expression, evaluate: &mut dyn FnMut(&Expression) -> Value) -> Eval<Self> {
        let unreadable = || unknown("it has a type that tfsteady does not read");
        let Expression::FuncCall(call) = written else {
            return match written.as_variable().map(|name| name.as_str()) {
                Some("any") => Ok(Self::Any),
                Some("string") => Ok(Self::String),
                Some("number") => Ok(Self::Number),
                Some("bool") => Ok(Self::Bool),
                Some("list") => Ok(Self::List(Self::Any.into())),
                Some("map") => Ok(Self::Map(Self::Any.into())),
                _ => unreadable(),
            };
        };
        match (call.name.name.as_str(), call.args.get(0)) {
            ("list", Some(element)) => Ok(Self::List(Self::read(element, evaluate)?.into())),
            ("set", Some(element)) => Ok(Self::Set(Self::read(element, evaluate)?.into())),
            ("map", Some(element)) => Ok(Self::Map(Self::read(element, evaluate)?.into())),
            ("tuple", Some(Expression::Array(elements))) => {
                elements.iter().map(|element| Self::read(element, evaluate)).collect::<Eval<_>>().map(Self::Tuple)
            }
            ("object", Some(Expression::Object(members))) => {
                let mut attributes = BTreeMap::new();
                for (key, member) in members {
                    let Some(name) = expression::key(key) else { return unreadable() };
                    attributes.insert(name, Self::read_attribute(member.expr(), evaluate)?);
                }
                Ok(Self::Object(attributes))
            }
            _ => unreadable(),
        }
    }

    fn read_attribute(
        written: &Expression,
        evaluate: &mut dyn FnMut(&Expression) -> Value,
    ) -> Eval<(Self, Option<Value>)> {
        if let Expression::FuncCall(call) = written
            && call.name.name.as_str() == "optional"
            && let Some(inner) = call.args.get(0)
        {
            return Ok((Self::read(inner, evaluate)?, Some(call.args.get(1).map_or(Value::Null, &mut *evaluate))));
        }
        Ok((Self::read(written, evaluate)?, None))
    }

    /// The type that Terraform converts all these values to, as for the branches of a conditional.
    pub(super) fn common(values: &[&Value]) -> Eval<Self> {
        let known: Vec<_> = values
            .iter()
            .copied()
            .filter(|value| !matches!(value, Value::Null | Value::Stopped(_) | Value::Namespace(..)))
            .collect();
        let all = |test: fn(&Value) -> bool| known.iter().all(|value| test(value));
        let has_null = values.contains(&&Value::Null);
        let may_be_text = values.iter().find_map(|value| match value {
            Value::Stopped(stop @ Stop::Unknown(unknown)) if !unknown.is_never_text => Some(stop),
            // What fails may have got far enough to have a type.
            Value::Stopped(stop @ Stop::Fault(_)) if known.iter().any(|value| value.form().is_some()) => Some(stop),
            _ => None,
        });
        match known[..] {
            _ if let Some(stop) = may_be_text
                && !known.iter().any(|value| matches!(value, Value::String(_))) =>
            {
                if stop.is_fault() {
                    unknown("it mixes a value with one that fails").or_else(|stop| Ok(Self::Like(stop)))
                } else {
                    Ok(Self::Like(stop.detached()))
                }
            }
            [] | [_] => Ok(Self::Any),
            _ if all(|value| matches!(value, Value::Number(_))) => Ok(Self::Number),
            _ if all(|value| matches!(value, Value::Bool(_))) => Ok(Self::Bool),
            _ if all(Value::is_scalar) && known.iter().any(|value| matches!(value, Value::String(_))) => {
                Ok(Self::String)
            }
            _ if !has_null && all(|value| matches!(value, Value::List(_))) => Self::common_sequence(&known),
            _ if !has_null && all(|value| matches!(value, Value::Object(_))) => Self::common_mapping(&known),
            _ => unknown("it mixes values of different types"),
        }
    }

    /// For members of collections. A null or an empty list has a type too, and that is not kept.
    fn common_inside<'v>(members: impl Iterator<Item = &'v Value>, has_hidden_type: bool) -> Eval<Self> {
        let hidden = unknown("it mixes values whose types are not known").unwrap_or_else(Value::Stopped);
        let mut members: Vec<&Value> = members.collect();
        if has_hidden_type || members.contains(&&Value::Null) {
            members.push(&hidden);
        }
        Self::common(&members)
    }

    /// The type of the elements when these lists or sets are put together.
    pub(super) fn common_element(sequences: &[&Value]) -> Eval<Self> {
        let lists = sequences.iter().map(|sequence| sequence.list()).collect::<Eval<Vec<_>>>()?;
        Self::common_inside(lists.into_iter().flatten(), has_typed_gap(sequences))
    }

    fn common_sequence(values: &[&Value]) -> Eval<Self> {
        let lists = values.iter().map(|value| value.list()).collect::<Eval<Vec<_>>>()?;
        let count = |form: Form| values.iter().filter(|value| value.form() == Some(&form)).count();
        if count(Form::Mixed) == values.len() && lists.iter().all(|list| list.len() == lists[0].len()) {
            let column = |index| Self::common_inside(lists.iter().map(|list| &list[index]), false);
            return (0..lists[0].len()).map(column).collect::<Eval<_>>().map(Self::Tuple);
        }
        let is_filled_tuple =
            |value: &&Value| value.form() == Some(&Form::Mixed) && value.list().is_ok_and(|list| !list.is_empty());
        if count(Form::Set) > 0 && values.iter().any(is_filled_tuple) {
            return unknown("it mixes a set with a tuple");
        }
        let element = Self::common_element(values)?.into();
        Ok(if count(Form::Set) > 0 && count(Form::Uniform) == 0 { Self::Set(element) } else { Self::List(element) })
    }

    fn common_mapping(values: &[&Value]) -> Eval<Self> {
        let Ok(objects) = values.iter().map(|value| value.object()).collect::<Eval<Vec<_>>>() else {
            return Ok(Self::Any);
        };
        if values.iter().all(|value| value.form() == Some(&Form::Mixed))
            && objects.iter().all(|object| object.keys().eq(objects[0].keys()))
        {
            let attribute = |key: &String| {
                Ok((key.clone(), (Self::common_inside(objects.iter().map(|object| &object[key]), false)?, None)))
            };
            return objects[0].keys().map(attribute).collect::<Eval<_>>().map(Self::Object);
        }
        Ok(Self::Map(
            Self::common_inside(objects.iter().flat_map(|object| object.values()), has_typed_gap(values))?.into(),
        ))
    }

    pub fn convert(&self, value: &Value) -> Eval {
        match (self, value) {
            (Self::Any, _) | (_, Value::Null | Value::Stopped(_)) => Ok(value.clone()),
            (Self::String | Self::Like(_), Value::String(_)) | (Self::Like(_), Value::Namespace(..)) => {
                Ok(value.clone())
            }
            (Self::Like(stop), Value::Number(_) | Value::Bool(_)) => Ok(Value::Stopped(stop.clone())),
            (Self::Like(_), Value::List(list)) => {
                Ok(Value::sequence(self.convert_all(&list.items)?, list.form.clone()))
            }
            (Self::Like(_), Value::Object(object)) => Ok(Value::mapping(
                object.items.keys().cloned().zip(self.convert_all(object.items.values())?).collect(),
                object.form.clone(),
            )),
            (Self::String, _) => Value::member(value.text().map(Value::from)),
            (Self::Number, _) => Value::member(value.number().map(Value::Number)),
            (Self::Bool, _) => Value::member(value.boolean().map(Value::Bool)),
            (Self::List(element), _) => Ok(Value::sequence(element.convert_all(value.list()?)?, Form::Uniform)),
            (Self::Set(element), _) => set_of(element.convert_all(value.list()?)?),
            (Self::Tuple(types), _) if types.len() == value.list()?.len() => types
                .iter()
                .zip(value.list()?)
                .map(|(each, element)| each.convert(element))
                .collect::<Eval<_>>()
                .map(Value::tuple),
            (Self::Map(element), Value::Object(object)) => {
                let members = object.items.keys().cloned().zip(element.convert_all(object.items.values())?).collect();
                Ok(Value::mapping(
                    members,
                    if let Form::Open(_) = object.form { object.form.clone() } else { Form::Uniform },
                ))
            }
            (Self::Object(attributes), Value::Object(object)) => {
                let mut members = Members::new();
                for (name, (attribute, default)) in attributes {
                    let member = match (object.items.get(name), default, &object.form) {
                        (None, _, Form::Open(stop)) => Value::Stopped(nullable(stop)),
                        (None | Some(Value::Null), Some(default), _) => default.clone(),
                        (Some(member), ..) => member.clone(),
                        (None, None, _) => return fault("an object lacks an attribute that its type requires"),
                    };
                    members.insert(name.clone(), attribute.convert(&member)?);
                }
                Ok(Value::record(members))
            }
            _ => value.mismatch("a collection"),
        }
    }

    /// The elements of a list, a set or a map, which all get one type.
    fn convert_all<'v>(&self, elements: impl IntoIterator<Item = &'v Value>) -> Eval<Vec<Value>> {
        let elements = elements.into_iter().map(|element| self.convert(element)).collect::<Eval<Vec<_>>>()?;
        if !self.has_any() {
            return Ok(elements);
        }
        match Self::common(&Vec::from_iter(&elements))? {
            Self::Any => Ok(elements),
            common => elements.iter().map(|element| common.convert(element)).collect(),
        }
    }

    fn has_any(&self) -> bool {
        match self {
            Self::Any => true,
            Self::Like(_) | Self::String | Self::Number | Self::Bool => false,
            Self::List(element) | Self::Set(element) | Self::Map(element) => element.has_any(),
            Self::Tuple(types) => types.iter().any(Self::has_any),
            Self::Object(attributes) => attributes.values().any(|(attribute, _)| attribute.has_any()),
        }
    }
}

fn has_typed_gap(collections: &[&Value]) -> bool {
    collections.iter().any(|each| each.form() != Some(&Form::Mixed) && each.pairs().is_ok_and(|pairs| pairs.is_empty()))
}

pub(super) fn nullable(stop: &Stop) -> Stop {
    stop.derived(|unknown| unknown.may_be_null = true)
}

/// `elements` are of one type. Terraform keeps a set of scalars in order, and others in an order of its own.
pub(super) fn set_of(mut elements: Vec<Value>) -> Eval {
    if elements.len() > 1 && !elements.iter().all(Value::is_scalar) {
        Value::tuple(elements).whole()?;
        return unknown("it makes a set of collections");
    }
    elements.sort_by(|a, b| match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.total_cmp(b),
        (Value::String(a), Value::String(b)) => a.cmp(b),
        _ => (*a == Value::Bool(true)).cmp(&(*b == Value::Bool(true))),
    });
    elements.dedup();
    Ok(Value::sequence(elements, Form::Set))
}

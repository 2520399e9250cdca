//! Type constraints, and the conversions that Terraform makes by itself.

use std::collections::BTreeMap;
use std::mem::discriminant;
use std::sync::Arc;

use hcl_edit::expr::Expression;

use super::typing::{Typing, of_any_type};
use super::unresolved::{Unresolved, fault, unknown};
use super::value::{CollectionKind, Eval, Members, Value};
use crate::language::syntax::{Step, expression};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Type {
    Any,
    /// The type of a value that is not known. If that is text, numbers and booleans become text too.
    Like(Unresolved),
    String,
    Number,
    Bool,
    List(Arc<Self>),
    Set(Arc<Self>),
    Map(Arc<Self>),
    Tuple(Arc<[Self]>),
    /// Each attribute, with its default if it is optional.
    Object(Arc<BTreeMap<String, (Self, Option<Value>)>>),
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
                Ok(Self::Object(attributes.into()))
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
            .map(|value| value.plain())
            .filter(|value| !matches!(value, Value::Null | Value::Unresolved(_) | Value::Namespace(..)))
            .collect();
        let all = |test: fn(&Value) -> bool| known.iter().all(|value| test(value));
        let has_null = values.contains(&&Value::Null);
        let may_be_text = values.iter().find_map(|value| match value {
            Value::Unresolved(unresolved @ Unresolved::Unknown(unknown)) if !unknown.is_never_text => Some(unresolved),
            _ => None,
        });
        match known[..] {
            _ if let Some(unresolved) = may_be_text => Ok(Self::Like(unresolved.detached())),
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

    /// For members of collections, whose nulls have been replaced by examples.
    fn common_inside(members: impl Iterator<Item = Value>) -> Eval<Self> {
        // Inside a collection, a null that has no type makes Terraform give up in ways that are not followed here.
        let members: Vec<_> = members.map(|each| if each == Value::Null { of_any_type() } else { each }).collect();
        Self::common(&members.iter().collect::<Vec<_>>())
    }

    /// The type of the elements when these lists or sets are put together.
    pub(super) fn common_element(sequences: &[&Value]) -> Eval<Self> {
        sequences.iter().try_for_each(|sequence| sequence.list().map(drop))?;
        Self::common_inside(sequences.iter().flat_map(|sequence| sequence.examples_of_members()))
    }

    fn common_sequence(values: &[&Value]) -> Eval<Self> {
        let lists = values.iter().map(|value| value.list()).collect::<Eval<Vec<_>>>()?;
        let count = |form: CollectionKind| values.iter().filter(|value| value.form() == Some(&form)).count();
        if count(CollectionKind::Mixed) == values.len() && lists.iter().all(|list| list.len() == lists[0].len()) {
            return Self::common_at_each_position(values).collect::<Eval<_>>().map(Self::Tuple);
        }
        let is_filled_tuple = |value: &&Value| {
            value.form() == Some(&CollectionKind::Mixed) && value.list().is_ok_and(|list| !list.is_empty())
        };
        if count(CollectionKind::Set) > 0 && values.iter().any(is_filled_tuple) {
            return unknown("it mixes a set with a tuple");
        }
        let mut kinds = values.iter().map(|value| discriminant(value.example_of_element().plain()));
        let is_scalar = values[0].example_of_element().is_scalar();
        let first = kinds.next();
        if count(CollectionKind::Set) > 0
            && count(CollectionKind::Uniform) > 0
            && !(is_scalar && kinds.all(|kind| Some(kind) == first))
        {
            return unknown("it mixes a set with a list of another type");
        }
        let element = Self::common_element(values)?.into();
        Ok(if count(CollectionKind::Set) > 0 && count(CollectionKind::Uniform) == 0 {
            Self::Set(element)
        } else {
            Self::List(element)
        })
    }

    fn common_mapping(values: &[&Value]) -> Eval<Self> {
        let Ok(objects) = values.iter().map(|value| value.object()).collect::<Eval<Vec<_>>>() else {
            return Ok(Self::Any);
        };
        if values.iter().all(|value| value.form() == Some(&CollectionKind::Mixed))
            && objects.iter().all(|object| object.keys().eq(objects[0].keys()))
        {
            let attributes = objects[0].keys().zip(Self::common_at_each_position(values));
            let attributes = attributes.map(|(key, each)| Ok((key.clone(), (each?, None))));
            return Ok(Self::Object(Arc::new(attributes.collect::<Eval<_>>()?)));
        }
        Ok(Self::Map(Self::common_inside(values.iter().flat_map(|value| value.examples_of_members()))?.into()))
    }

    /// For tuples of one length, or objects with the same attributes.
    fn common_at_each_position(values: &[&Value]) -> impl Iterator<Item = Eval<Self>> {
        let mut rows: Vec<_> = values.iter().map(|value| value.examples_of_members()).collect();
        values[0].members().map(move |_| Self::common_inside(rows.iter_mut().filter_map(Iterator::next)))
    }

    pub fn convert(&self, value: &Value) -> Eval {
        match (self, value.plain()) {
            (Self::Any, _) | (_, Value::Null | Value::Unresolved(_)) => Ok(value.clone()),
            (Self::Like(_), _) if value.trail().is_some() => Ok(value.clone()),
            (Self::Like(_), Value::Object(object)) if object.form == CollectionKind::Mixed => {
                Ok(self.convert_known(value)?.typed(&Typing::MapOrObject))
            }
            (_, plain) => Ok(self.convert_known(plain)?.typed(&Typing::Declared(self.clone())).with_trail_of(value)),
        }
    }

    fn convert_known(&self, value: &Value) -> Eval {
        match (self, value) {
            (Self::String | Self::Like(_), Value::String(_)) | (Self::Like(_), Value::Namespace(..)) => {
                Ok(value.clone())
            }
            (Self::Like(unresolved), Value::Number(_) | Value::Bool(_)) => Ok(Value::Unresolved(unresolved.clone())),
            (Self::Like(_), Value::List(list)) if list.items.is_empty() || list.form == CollectionKind::Uniform => {
                Ok(Value::sequence(self.convert_all(value)?, CollectionKind::Uniform))
            }
            // It may become a list or a set, which differ in order and in their keys.
            (Self::Like(unresolved), Value::List(_)) => {
                Ok(Value::Unresolved(unresolved.derived(|unknown| unknown.absorb(&value.mentions(), true))))
            }
            (Self::Like(_), Value::Object(object)) => {
                let members = object.items.keys().cloned().zip(self.convert_all(value)?).collect();
                Ok(Value::mapping(members, object.form.clone()))
            }
            (Self::String, _) => Value::member(value.text().map(Value::from)),
            (Self::Number, _) => Value::member(value.number().map(Value::Number)),
            (Self::Bool, _) => Value::member(value.boolean().map(Value::Bool)),
            (Self::List(element), Value::List(_)) => {
                Ok(Value::sequence(element.convert_all(value)?, CollectionKind::Uniform))
            }
            (Self::Set(element), Value::List(_)) => match set_of(element.convert_all(value)?) {
                // The error is that of one element, and the set is computed from all.
                Err(unresolved) if value.trail().is_some() && !unresolved.is_fault() => {
                    Ok(Value::Unresolved(unresolved))
                }
                set => set,
            },
            (Self::Tuple(types), _) if types.len() == value.list()?.len() => types
                .iter()
                .zip(value.list()?)
                .map(|(each, element)| each.convert(element))
                .collect::<Eval<_>>()
                .map(Value::tuple),
            (Self::Map(element), Value::Object(object)) => {
                let members = object.items.keys().cloned().zip(element.convert_all(value)?).collect();
                Ok(Value::mapping(
                    members,
                    if let CollectionKind::Open(_) = object.form {
                        object.form.clone()
                    } else {
                        CollectionKind::Uniform
                    },
                ))
            }
            (Self::Object(attributes), Value::Object(object)) => {
                let mut members = Members::new();
                for (name, (attribute, default)) in attributes.iter() {
                    let member = match (object.items.get(name), default, &object.form) {
                        (None, _, CollectionKind::Open(unresolved)) => Value::Unresolved(nullable(unresolved)),
                        (None, Some(default), _) if value.trail().is_some() => {
                            let end = value.trail().and_then(|node| node.end.clone());
                            let default =
                                if default.trail().is_some() { default } else { &Value::unset(Vec::new(), end) };
                            default.replaceable_at(&value.places_for(Step::Key(name.clone())))
                        }
                        (None, Some(default), _) => default.clone(),
                        (Some(null), Some(default), _) if *null == Value::Null && *default != Value::Null => {
                            default.replaceable_at(null.places())
                        }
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
    fn convert_all(&self, collection: &Value) -> Eval<Vec<Value>> {
        match self.convert_alike(collection) {
            // Where a value is traced, its place is of use even if its type is uncertain.
            Err(Unresolved::Unknown(_)) if collection.trail().is_some() => {
                collection.members().map(|each| self.convert(each)).collect()
            }
            converted => converted,
        }
    }

    fn convert_alike(&self, collection: &Value) -> Eval<Vec<Value>> {
        let converted = |element: &Self| collection.members().map(|each| element.convert(each)).collect();
        if !self.has_any() {
            return converted(self);
        }
        let examples = collection.examples_of_members().map(|each| self.convert(&each)).collect::<Eval<Vec<_>>>()?;
        if examples.contains(&Value::Null) && examples.iter().any(|each| each.form().is_some()) {
            return unknown("it mixes a null with a collection");
        }
        let elements: Vec<Value> = converted(self)?;
        match Self::common(&examples.iter().collect::<Vec<_>>())? {
            Self::Any => Ok(elements),
            common => elements.iter().map(|element| common.convert(element)).collect(),
        }
    }

    /// A value of this type. A string is one that converts to a number and to a boolean.
    pub(super) fn example(&self) -> Value {
        match self {
            Self::Any | Self::Like(_) => of_any_type(),
            Self::String => "1".into(),
            Self::Number => Value::Number(1.0),
            Self::Bool => Value::Bool(true),
            Self::List(element) => Value::sequence(vec![element.example()], CollectionKind::Uniform),
            Self::Set(element) => Value::sequence(vec![element.example()], CollectionKind::Set),
            Self::Map(element) => Value::mapping([(String::new(), element.example())].into(), CollectionKind::Uniform),
            Self::Tuple(types) => Value::tuple(types.iter().map(Self::example).collect()),
            Self::Object(attributes) => {
                Value::record(attributes.iter().map(|(name, (each, _))| (name.clone(), each.example())).collect())
            }
        }
    }

    /// Whether it rests on a type that is not known, with which the conversion may fail.
    pub(super) fn is_uncertain(&self) -> bool {
        self.has(&|part| matches!(part, Self::Like(_)))
    }

    fn has_any(&self) -> bool {
        self.has(&|part| matches!(part, Self::Any))
    }

    fn has(&self, test: &impl Fn(&Self) -> bool) -> bool {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => element.has(test),
            Self::Tuple(types) => types.iter().any(|each| each.has(test)),
            Self::Object(attributes) => attributes.values().any(|(attribute, _)| attribute.has(test)),
            _ => test(self),
        }
    }
}

pub(super) fn nullable(unresolved: &Unresolved) -> Unresolved {
    unresolved.derived(|unknown| unknown.may_be_null = true)
}

/// `elements` are of one type. Terraform keeps a set of scalars in order, and others in an order of its own.
pub(super) fn set_of(mut elements: Vec<Value>) -> Eval {
    if elements.len() > 1 && !elements.iter().all(Value::is_scalar) {
        // What reads a traced set finds its elements by their contents, so any order will do.
        if elements.iter().all(|each| each.form().is_some() && each.trail().is_some()) {
            return Ok(Value::sequence(elements, CollectionKind::Set));
        }
        Value::tuple(elements).whole()?;
        return unknown("it makes a set of collections");
    }
    elements.sort_by(|a, b| match (a.plain(), b.plain()) {
        (Value::Number(a), Value::Number(b)) => a.total_cmp(b),
        (Value::String(a), Value::String(b)) => a.cmp(b),
        _ => (*a == Value::Bool(true)).cmp(&(*b == Value::Bool(true))),
    });
    elements.dedup();
    Ok(Value::sequence(elements, CollectionKind::Set))
}

//! Walks an attribute's value in the code down to the leaves that differ from the real value, and says for each what
//! could be written where. The new code has the real value if the same walk finds nothing in it.

use serde_json::Value as Json;

use super::blocks::DynamicBlocks;
use super::matching::{child, fitted, is_block, is_same_scalar, json_in};
use super::request::NotAdoptableCause;
use crate::config::schema::{Shape, ShapeKind};
use crate::language::eval::{CollectionKind, Derivation, Mention, Unknown, Value, ValuePlace, WriteKind, WritePlace};
use crate::language::syntax::Step;
use crate::plan::{decoded, is_empty, mean_the_same};

/// A part of an attribute that the code does not have as it really is.
pub(super) struct LeafDifference {
    /// Its position in the plan's values, which is the same in every version of the code.
    pub position: String,
    pub end: Option<ValuePlace>,
    /// Any one of them would do, likeliest first.
    pub attempts: Result<Vec<(WritePlace, WriteAction)>, NotAdoptableCause>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum WriteAction {
    Set(Json),
    Unset,
    /// With its position among the real blocks. Two of one position make one block.
    AddBlock(usize, Json),
    RemoveBlock(usize),
}

/// The planned and the real value of one part of an attribute.
#[derive(Clone, Copy)]
pub(super) struct PlanValues<'j> {
    pub planned: &'j Json,
    pub real: &'j Json,
    pub shape: Option<Shape<'j>>,
}

pub(super) struct DifferenceFinder<'a> {
    pub dynamic: &'a DynamicBlocks,
    pub found: Vec<LeafDifference>,
    pub position: String,
}

impl<'j> PlanValues<'j> {
    pub fn are_alike(self) -> bool {
        self.planned == self.real || is_empty(self.planned) && is_empty(self.real)
    }

    pub fn kind(self) -> Option<ShapeKind<'j>> {
        self.shape.map(Shape::form)
    }

    fn member(self, key: &str) -> Self {
        Self {
            planned: &self.planned[key],
            real: &self.real[key],
            shape: shape_at(self.shape, &Step::Key(key.to_owned())),
        }
    }
}

pub(super) fn shape_at<'s>(shape: Option<Shape<'s>>, step: &Step) -> Option<Shape<'s>> {
    match (shape?.form(), step) {
        (ShapeKind::Any, _) => shape,
        (ShapeKind::List(element), Step::Index(_)) | (ShapeKind::Map(element), _) => Some(element),
        (ShapeKind::List(element), _) => shape_at(Some(element), step),
        (ShapeKind::Object, Step::Index(_)) => shape,
        (ShapeKind::Object, _) => Some(shape?.member(step.name()?)?.shape),
        (ShapeKind::Scalar | ShapeKind::Set, _) => None,
    }
}

pub(super) fn is_computed_only(shape: Option<Shape>, name: &str) -> bool {
    shape.and_then(|shape| shape.member(name)).is_some_and(|member| member.is_computed_only())
}

/// Why the value cannot be replaced, unless it is written out.
pub(super) fn refusal(value: &Value) -> Option<NotAdoptableCause> {
    let mentions = if value.form().is_none() { value.mentions() } else { Unknown::default() };
    let is_resource = |each: &Mention| matches!(each, Mention::Resource { .. } | Mention::Data(_) | Mention::Module(_));
    let Some(node) = value.trail() else { return Some(NotAdoptableCause::Computed) };
    Some(match node.derivation {
        _ if node.is_sensitive => NotAdoptableCause::Sensitive,
        Derivation::CommandLine => NotAdoptableCause::CommandLine,
        Derivation::SeveralFiles => NotAdoptableCause::SeveralVariableFiles(Vec::new()),
        _ if let Some(Mention::BrokenFile(file)) =
            mentions.all().find(|each| matches!(each, Mention::BrokenFile(_))) =>
        {
            NotAdoptableCause::BrokenFile(file.to_path_buf())
        }
        _ if mentions.certain.iter().any(is_resource) => NotAdoptableCause::FromResource,
        _ if mentions.all().any(|each| matches!(each, Mention::Function(name) if name == "get_env")) => {
            NotAdoptableCause::Environment
        }
        Derivation::Literal | Derivation::Block if !matches!(value, Value::Unresolved(_)) => return None,
        Derivation::Computed if value.form().is_some() && !node.places.is_empty() => return None,
        _ => NotAdoptableCause::Computed,
    })
}

pub(super) fn end_of(value: &Value) -> Option<ValuePlace> {
    value.trail()?.end.clone()
}

/// The value at a path, or the last one on the way that exists.
pub(super) fn nearest<'v>(block: &'v Value, steps: &[Step]) -> (&'v Value, bool) {
    let found = steps.iter().try_fold(block, |value, step| child(value, step).ok_or(value));
    found.map_or_else(|outer| (outer, false), |value| (value, true))
}

impl DifferenceFinder<'_> {
    /// `values` are those at the end of the steps, except for the shape, which is that of `code`.
    pub fn along(&mut self, code: &Value, steps: &[Step], values: PlanValues) {
        let Some((step, rest)) = steps.split_first() else { return self.value(code, values) };
        let shape = shape_at(values.shape, step);
        let is_removal = rest.is_empty() && values.real.is_null();
        match (child(code, step), code, step) {
            (Some(member), ..) if !is_removal && *member != Value::Null => {
                self.along(member, rest, PlanValues { shape, ..values });
            }
            (_, Value::Unresolved(_), _) => self.refuse(code),
            (_, Value::List(list), Step::Attr(_) | Step::Key(_)) if let [only] = &list.items[..] => {
                self.along(only, steps, PlanValues { shape: shape_at(values.shape, &Step::Index(0)), ..values });
            }
            (_, Value::List(_), _) => {
                let index = if let Step::Index(index) = step { *index as usize } else { 0 };
                let real = wrapped(if step.name().is_some() { steps } else { rest }, values.real);
                self.element_at(code, index, PlanValues { real: &real, ..values });
            }
            _ => {
                let [planned, real] = [values.planned, values.real].map(|value| wrapped(rest, value));
                match step.name() {
                    Some(key) => self.member(code, key, PlanValues { planned: &planned, real: &real, shape }),
                    None => self.value(
                        code,
                        PlanValues { planned: &Json::Null, real: &wrapped(steps, values.real), shape: None },
                    ),
                }
            }
        }
    }

    pub fn inside(&mut self, step: impl std::fmt::Debug, walk: impl FnOnce(&mut Self)) {
        let length = self.position.len();
        self.position += &format!("{step:?}/");
        walk(self);
        self.position.truncate(length);
    }

    pub fn value(&mut self, code: &Value, values: PlanValues) {
        if values.are_alike() {
            return;
        }
        if code.trail().is_some_and(|node| node.is_sensitive) {
            return self.refuse(code);
        }
        if let Some(real) = values.real.as_str().and_then(decoded)
            && let Some(inside) = json_in(code)
        {
            let planned = values.planned.as_str().and_then(decoded).unwrap_or_default();
            return self.value(&inside, PlanValues { planned: &planned, real: &real, shape: None });
        }
        let (planned, real) = (fitted(code, values.planned), fitted(code, values.real));
        let values = PlanValues { planned: &planned, real: &real, ..values };
        match (code.plain(), values.real) {
            (Value::Object(_), Json::Object(_) | Json::Null) | (Value::Null, Json::Object(_)) => {
                let keys = |json: &Json| {
                    json.as_object().into_iter().flatten().map(|(key, _)| key.clone()).collect::<Vec<_>>()
                };
                let only_planned = keys(values.planned).into_iter().filter(|key| values.real.get(key).is_none());
                for key in keys(values.real).into_iter().chain(only_planned) {
                    if !is_computed_only(values.shape, &key) {
                        self.inside(&key, |finder| finder.member(code, &key, values.member(&key)));
                    }
                }
            }
            (Value::List(_), Json::Array(_) | Json::Null) => self.list(code, values),
            _ => self.whole(code, values),
        }
    }

    /// `container` is a block, an object, or a null that an object could replace.
    fn member(&mut self, container: &Value, key: &str, values: PlanValues) {
        let step = Step::Key(key.to_owned());
        // A key of a map is there or not, even if its value is empty.
        let is_key = !is_block(container) && values.planned.is_null() != values.real.is_null();
        if values.are_alike() && !(is_key && (values.planned.is_string() || values.real.is_string())) {
            return;
        }
        match child(container, &step) {
            Some(member) if values.real.is_null() && *member == Value::Null => {}
            Some(member) if values.real.is_null() && !is_block(member) => self.removal(container, step, member, values),
            Some(member) if values.are_alike() => self.whole(member, values),
            Some(member) => self.value(member, values),
            None if let Some(CollectionKind::Open(rest)) = container.form()
                && (values.real.is_null() || !values.planned.is_null()) =>
            {
                self.refuse(&Value::Unresolved(rest.clone()));
            }
            None if values.real.is_null() || is_block(container) && is_empty(values.real) => {}
            None if refusal(container).is_some() => self.refuse(container),
            None => {
                let missing = Value::unset(container.places_for(step), end_of(container));
                let blocks =
                    values.real.as_array().filter(|all| is_block(container) && all.iter().all(Json::is_object));
                match blocks.filter(|_| !matches!(values.kind(), Some(ShapeKind::Any))) {
                    Some(blocks) => {
                        (0..blocks.len()).for_each(|index| self.add_block(&missing, index, &blocks[index], values))
                    }
                    None if values.are_alike() => self.whole(&missing, values),
                    None => self.value(&missing, PlanValues { planned: &Json::Null, ..values }),
                }
            }
        }
    }

    /// Takes a member out, or has what it comes from give null.
    fn removal(&mut self, container: &Value, step: Step, member: &Value, values: PlanValues) {
        let is_argument = is_block(container);
        if is_argument
            && member.form().is_some()
            && member.trail().is_some_and(|node| node.derivation != Derivation::Literal)
        {
            return self.value(member, values);
        }
        let checked = if is_argument { member } else { container };
        if refusal(checked).is_some() {
            return self.refuse(checked);
        }
        let own = container.places().iter().map(|place| (place.below(std::slice::from_ref(&step)), WriteAction::Unset));
        let unset = member.places().iter().map(|place| (place.clone(), WriteAction::Unset));
        let null = member.places().iter().map(|place| (place.clone(), WriteAction::Set(Json::Null)));
        let attempts =
            if is_argument { unset.chain(null).chain(own).collect() } else { own.chain(unset).chain(null).collect() };
        self.offer(member, attempts);
    }

    /// Replaces a scalar, or a value of another kind than the real one.
    pub fn whole(&mut self, code: &Value, values: PlanValues) {
        let PlanValues { planned, real, .. } = values;
        // Only an attribute that takes any type can change from a number to a text, and then the type counts.
        let kind = std::mem::discriminant;
        let is_typed = !planned.is_null() && kind(planned) != kind(real);
        let json = code.to_json().unwrap_or_default();
        let is_same_json =
            json.as_str().and_then(decoded).is_some_and(|own| Some(own) == real.as_str().and_then(decoded));
        if is_same_json || is_same_scalar(code, real) && (!is_typed || kind(&json) == kind(real)) {
            return;
        }
        if refusal(code).is_some() {
            return self.refuse(code);
        }
        if code.is_scalar() && !planned.is_null() && !is_stored_as(code, planned) {
            return self.fail(code, NotAdoptableCause::NotAsPlanned);
        }
        let value = match (code.plain(), Value::from_json(real)) {
            (Value::Number(_), text @ Value::String(_)) if !is_typed => {
                respelled(text.number().map(Value::Number), real)
            }
            (Value::Bool(_), text @ Value::String(_)) if !is_typed => respelled(text.boolean().map(Value::Bool), real),
            _ => real.clone(),
        };
        self.offer(code, code.places().iter().map(|place| (place.clone(), WriteAction::Set(value.clone()))).collect());
    }

    pub fn offer(&mut self, code: &Value, mut attempts: Vec<(WritePlace, WriteAction)>) {
        // What does not exist cannot be taken out, and neither can an operand.
        attempts.retain(|(WritePlace { place, kind, copies }, action)| {
            let is_member = copies.first().map_or(*kind == WriteKind::Existing, |(depth, _)| *depth < place.keys.len());
            *action != WriteAction::Unset || is_member && (place.part.is_none() || !place.keys.is_empty())
        });
        let attempts = if attempts.is_empty() { Err(NotAdoptableCause::Computed) } else { Ok(attempts) };
        self.found.push(LeafDifference { position: self.position.clone(), end: end_of(code), attempts });
    }

    pub fn refuse(&mut self, code: &Value) {
        self.fail(code, refusal(code).unwrap_or(NotAdoptableCause::Computed));
    }

    pub fn fail(&mut self, code: &Value, cause: NotAdoptableCause) {
        self.found.push(LeafDifference { position: self.position.clone(), end: end_of(code), attempts: Err(cause) });
    }
}

/// Whether the plan has the code's value, apart from the changes of spelling that providers make.
fn is_stored_as(code: &Value, planned: &Json) -> bool {
    let lowered = |text: &str| Json::from(text.to_lowercase());
    is_same_scalar(code, planned)
        || planned
            .as_str()
            .zip(code.text().ok())
            .is_some_and(|(planned, code)| mean_the_same(&lowered(planned), &lowered(&code)))
}

/// The real text in the code's type, if it converts back to the same text.
fn respelled<E>(converted: Result<Value, E>, real: &Json) -> Json {
    let exact = converted.ok().filter(|value| is_same_scalar(value, real));
    exact.and_then(|value| value.to_json().ok()).unwrap_or_else(|| real.clone())
}

/// The value that has `inner` at these steps and nothing else.
fn wrapped(steps: &[Step], inner: &Json) -> Json {
    steps.iter().rev().fold(inner.clone(), |inner, step| match step.name() {
        _ if inner.is_null() => inner,
        Some(name) => Json::Object([(name.to_owned(), inner)].into_iter().collect()),
        None => Json::Array(vec![inner]),
    })
}

/// What a person would write of a real block: not what is empty, and not what only the provider may set.
pub(super) fn pruned(real: &Json, shape: Option<Shape>) -> Json {
    match real {
        Json::Array(blocks) if blocks.iter().all(Json::is_object) => {
            blocks.iter().map(|each| pruned(each, shape_at(shape, &Step::Index(0)))).collect()
        }
        Json::Object(members) => {
            let kept = members.iter().filter(|(name, member)| !is_empty(member) && !is_computed_only(shape, name));
            let inner = |name: &str, member: &Json| match member {
                Json::Array(_) => pruned(member, shape_at(shape, &Step::Key(name.to_owned()))),
                _ => member.clone(),
            };
            kept.map(|(name, member)| (name.clone(), inner(name, member))).collect()
        }
        _ => real.clone(),
    }
}

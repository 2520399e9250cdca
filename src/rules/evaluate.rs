//! Decides a condition for one resource: true, false, or undecided.

use std::cell::Cell;

use hcl_edit::expr::Expression;

use super::condition::{Companion, Condition};
use crate::syntax::{AttrPath, expression};
use crate::terraform::{Found, Mention, Module, Resource, Truth, UNKNOWN_TEXT, What};

/// The functions that only spell their argument another way.
const ENCODERS: [&str; 9] =
    ["jsonencode", "yamlencode", "base64encode", "sensitive", "tostring", "tomap", "merge", "join", "trimspace"];

#[derive(Clone, Copy)]
pub(super) struct Subject<'m, 'a> {
    pub module: &'m Module<'a>,
    pub resource: &'m Resource<'a>,
    /// Set when a condition asks for the provider's version, and several answers are possible.
    pub has_guessed_version: &'m Cell<bool>,
}

impl<'m, 'a> Subject<'m, 'a> {
    pub fn decide(self, condition: &Condition) -> Truth {
        let module = self.module;
        match condition {
            Condition::And(left, right) => self.decide(left).and(|| self.decide(right)),
            Condition::Or(left, right) => self.decide(left).or(|| self.decide(right)),
            Condition::Not(inner) => !self.decide(inner),
            Condition::Maybe(inner) => (self.decide(inner) != Truth::False).into(),
            Condition::Set(path) => self.any(path, |found| self.is_set(found)),
            Condition::OneOf(path, values) => {
                self.any_literal(path, |text| values.iter().any(|value| as_text(value).as_deref() == Some(text)))
            }
            Condition::Matches(path, pattern) => self.any_literal(path, |text| pattern.is_match(text)),
            Condition::Same(left, right) => self.any(left, |left| self.any(right, |right| self.are_same(left, right))),
            Condition::Holds(path, value) => self.any(path, |found| self.holds(found, value)),
            Condition::Literal(path) => Truth::any(self.lookup(path).iter().map(|found| self.is_literal(found))),
            Condition::Constant(path) => self.any(path, |found| self.is_constant(found)),
            Condition::FromData(path, data_type) => self.any(path, |found| {
                let is_wanted =
                    |each: &Mention| matches!(each, Mention::Data(data) if data_type.matches(data.resource_type()));
                module.mentions(found).any(is_wanted)
            }),
            Condition::Calls(path, function) => Truth::from(module.may_call_anywhere(function))
                .and(|| self.any(path, |found| self.calls(found, function))),
            Condition::Imported => module.is_imported(self.resource).into(),
            Condition::Version(wanted) => {
                let possible = module.provider(self.resource).versions;
                let truth =
                    Truth::from(wanted.overlaps(possible)).and(|| wanted.includes(possible).then_some(true).into());
                self.has_guessed_version.update(|so_far| so_far || truth == Truth::Undecided);
                truth
            }
            Condition::Companion(companion, condition) => {
                Truth::any(self.companions(companion).map(|(other, is_companion)| {
                    is_companion.and(|| condition.as_ref().map_or(Truth::True, |condition| other.decide(condition)))
                }))
            }
        }
    }

    pub fn lookup(self, path: &AttrPath) -> Vec<Found<'a>> {
        self.module.lookup(self.resource, path)
    }

    fn any(self, path: &AttrPath, test: impl Fn(&Found<'a>) -> Truth) -> Truth {
        Truth::any(self.lookup(path).iter().map(|found| found.exists.and(|| test(found))))
    }

    fn any_literal(self, path: &AttrPath, test: impl Fn(&str) -> bool) -> Truth {
        self.any(path, |found| self.scalar(found).map(|value| as_text(&value).is_some_and(|text| test(&text))).into())
    }

    pub fn scalar(self, found: &Found) -> Option<hcl::Value> {
        known_scalar(&*self.module.value(found)?)
    }

    pub fn is_set(self, found: &Found) -> Truth {
        match (&found.what, self.module.value(found).as_deref()) {
            (What::Opaque, _) => Truth::Undecided,
            (_, Some(Expression::Null(_))) => Truth::False,
            (_, Some(Expression::Conditional(choice))) if choice.true_expr.is_null() || choice.false_expr.is_null() => {
                Truth::Undecided
            }
            _ => Truth::True,
        }
    }

    fn are_same(self, left: &Found, right: &Found) -> Truth {
        if let (Some(left), Some(right)) = (self.scalar(left), self.scalar(right)) {
            return (as_text(&left) == as_text(&right)).into();
        }
        let written = |found| self.module.value(found).map(|value| value.to_string().trim().to_owned());
        written(left).zip(written(right)).and_then(|(left, right)| (left == right).then_some(true)).into()
    }

    fn holds(self, found: &Found, wanted: &hcl::Value) -> Truth {
        match self.module.value(found).as_deref() {
            Some(Expression::Null(_)) => Truth::False,
            Some(Expression::Array(elements)) => Truth::any(
                elements.iter().map(|each| known_scalar(each).map(|each| as_text(&each) == as_text(wanted)).into()),
            ),
            _ => Truth::Undecided,
        }
    }

    fn is_literal(self, found: &Found) -> Truth {
        if found.exists == Truth::False || found.is_unreadable() {
            return found.exists.min(Truth::Undecided);
        }
        if let Some(value) = self.scalar(found) {
            return (!value.is_null()).into();
        }
        let path = self.module.value(found).and_then(|value| AttrPath::from_expression(&value).ok());
        let is_input = path.is_some_and(|path| match (path.root(), path.steps()) {
            ("var", [_, name]) => name.name().is_some_and(self.module.surroundings.has_literal_input),
            _ => false,
        });
        is_input.into()
    }

    fn is_constant(self, found: &Found) -> Truth {
        let is_computed =
            |each: &Mention| !matches!(each, Mention::Function(name) if ENCODERS.contains(&name.as_str()));
        let mentions = self.module.mentions(found);
        if mentions.possible.iter().any(is_computed) { Truth::False } else { !mentions.any(is_computed) }
    }

    pub fn calls(self, found: &Found, function: &str) -> Truth {
        if !self.module.may_call(found, function) {
            return Truth::False;
        }
        let mut mentions = self.module.mentions(found);
        // What cannot be seen is no sign of a call.
        mentions.is_opaque = false;
        mentions.any(|each| matches!(each, Mention::Function(name) if name == function))
    }

    /// The resources that may be companions of this one, and how surely each is.
    pub fn companions(self, companion: &Companion) -> impl Iterator<Item = (Self, Truth)> {
        let module = self.module;
        let referrers =
            companion.types.iter().flat_map(move |of_type| module.referrers(self.resource, of_type, &companion.link));
        referrers.map(move |(resource, refers)| {
            let exists = match (module.instances(resource), module.instances(self.resource)) {
                (Some(0), _) => Truth::False,
                (None, _) => Truth::Undecided,
                // It serves only some instances, and ignoring would reach them all.
                (Some(companions), Some(instances)) if companions < instances => Truth::Undecided,
                (Some(_), None) if self.resource.argument("for_each").is_some() => Truth::Undecided,
                (Some(_), _) => Truth::True,
            };
            (Self { resource, ..self }, refers.min(exists))
        })
    }
}

fn known_scalar(value: &Expression) -> Option<hcl::Value> {
    expression::scalar(value).filter(|value| !value.as_str().is_some_and(|text| text.contains(UNKNOWN_TEXT)))
}

/// Terraform converts between `"true"` and `true`, and between `"1"` and `1`.
fn as_text(value: &hcl::Value) -> Option<String> {
    match value {
        hcl::Value::Null => None,
        hcl::Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    }
}

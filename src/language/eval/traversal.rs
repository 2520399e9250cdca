//! Attributes, indexes and splats.

use hcl_edit::Decorated;
use hcl_edit::expr::{Traversal, TraversalOperator};

use super::branch::chosen_from;
use super::collections::{like, ordered};
use super::evaluator::{Evaluator, Resolver};
use super::expression::one_of;
use super::trail::Trail;
use super::types::nullable;
use super::unresolved::{FrameId, Unknown, Unresolved, fault, unknown};
use super::value::{CollectionKind, Eval, Value};

impl<H: Resolver> Evaluator<H> {
    pub(super) fn traversal(&mut self, frame: FrameId, traversal: &Traversal) -> Eval {
        let start = self.operand(frame, &traversal.expr)?;
        self.apply(frame, start, &traversal.operators)
    }

    pub(super) fn apply(
        &mut self,
        frame: FrameId,
        mut value: Value,
        operators: &[Decorated<TraversalOperator>],
    ) -> Eval {
        for (position, operator) in operators.iter().enumerate() {
            let rest = &operators[position + 1..];
            let holder = self.is_tracing().then(|| value.clone());
            let mut next = match operator.value() {
                TraversalOperator::GetAttr(name) => self.attribute(value, name),
                TraversalOperator::LegacyIndex(index) => self.index(value, &(*index.value() as usize).into()),
                TraversalOperator::Index(key) => self.operand(frame, key).and_then(|key| self.index(value, &key)),
                TraversalOperator::FullSplat(_) => return self.splat(frame, value, rest),
                // The old form takes only the steps that are written with a dot.
                TraversalOperator::AttrSplat(_) => {
                    let has_dot = |each: &&Decorated<TraversalOperator>| {
                        matches!(each.value(), TraversalOperator::GetAttr(_) | TraversalOperator::LegacyIndex(_))
                    };
                    let (each, after) = rest.split_at(rest.iter().take_while(has_dot).count());
                    let all = Value::member(self.splat(frame, value, each))?;
                    return self.deeper(|evaluator| evaluator.apply(frame, all, after));
                }
            };
            if let Some(holder) = holder {
                self.after_step(holder, &operators[position..], &mut next);
            }
            value = Value::member(next)?;
            self.spend(if let Value::Unresolved(unresolved) = &value {
                unresolved.bytes()
            } else {
                size_of::<Value>()
            })?;
        }
        Ok(value)
    }

    fn splat(&mut self, frame: FrameId, value: Value, operators: &[Decorated<TraversalOperator>]) -> Eval {
        let sequence = match value {
            // The trail then names the attribute that is read of each instance.
            Value::Unresolved(unresolved) if self.is_tracing() => {
                let element = self.apply(frame, Value::Unresolved(part_of(&unresolved, None)), operators)?;
                return element.known().map_err(|unresolved| unresolved.derived(|_| ()));
            }
            Value::Unresolved(unresolved) => return Err(unresolved.derived(|_| ())),
            // A null gives an empty tuple or an error, as its type decides.
            _ if value == Value::Null => return unknown("it splats a null"),
            Value::List(_) => value,
            single => Value::tuple(vec![single]),
        };
        if !operators.is_empty()
            && self.may_fail_on_elements(&sequence, |evaluator, element| evaluator.apply(frame, element, operators))
        {
            return unknown("it splats an empty list whose elements may be of another type");
        }
        let each = sequence
            .list()?
            .iter()
            .map(|element| self.deeper(|evaluator| evaluator.apply(frame, element.clone(), operators)));
        Ok(like(&sequence, each.collect::<Eval<_>>()?))
    }

    pub fn attribute(&mut self, value: Value, name: &str) -> Eval {
        match value {
            Value::Namespace(frame, namespace) => {
                self.deeper(|evaluator| H::member(evaluator, frame, &namespace, name))
            }
            Value::Unresolved(unresolved) => Err(part_of(&unresolved, Some(name))),
            Value::Object(object) => match (object.items.get(name), &object.form) {
                (Some(member), _) => member.clone().known(),
                (None, CollectionKind::Open(unresolved)) => Err(nullable(unresolved)),
                (None, _) => fault("it reads an attribute that is not there"),
            },
            other => other.mismatch("an object"),
        }
    }

    pub(super) fn index(&mut self, value: Value, key: &Value) -> Eval {
        match (&value, key) {
            (Value::Unresolved(unresolved), _) => Err(part_of(unresolved, key.text().ok().as_deref())),
            (_, Value::Unresolved(unresolved)) => self.any_element(value, unresolved, None),
            (Value::List(_), _) if key.number()? < 0.0 => fault("an index is out of range"),
            (Value::List(_), _) => ordered(&value)?
                .get(key.index()?)
                .map_or_else(|| fault("an index is out of range"), |each| each.clone().known()),
            _ => self.attribute(value, &key.text()?),
        }
    }

    /// A lookup by a key that is not known gives every element as a possible value, and `default` too.
    pub(super) fn any_element(&mut self, collection: Value, key: &Unresolved, default: Option<&Value>) -> Eval {
        let collection = self.force(collection)?;
        self.spend(collection.size().0)?;
        let pairs = collection.pairs().map_err(|unresolved| one_of(&unresolved, std::slice::from_ref(&collection)))?;
        let mut keys = pairs.iter().map(|(key, _)| key.text()).collect::<Eval<Vec<_>>>()?;
        let mut elements: Vec<_> = pairs.into_iter().map(|(_, element)| element).collect();
        keys.extend(default.map(|_| String::new()));
        elements.extend(default.cloned());
        // Under `try`, a key that is not there is a possibility too.
        if default.is_none() && self.attempts > 0 {
            keys.push(String::new());
        }
        match self.choose((), key, &keys) {
            Ok(chosen) => elements
                .get(chosen)
                .map_or_else(|| fault("it reads a key that is not there"), |each| each.clone().known()),
            Err(branch) => Err(chosen_from(key, branch, &elements)),
        }
    }
}

fn part_of(whole: &Unresolved, name: Option<&str>) -> Unresolved {
    let Unresolved::Unknown(whole) = whole else { return whole.clone() };
    let trail = Trail::of_part(whole, name);
    let name = whole.name.as_ref().zip(name).map(|(whole, part)| format!("{whole}[{part:?}]"));
    Unknown { name, keys: None, trail, ..Unknown::clone(whole) }.into()
}

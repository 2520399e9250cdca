//! The types that a value does not show: that of a null, of an empty list's elements, or of a branch that fails.
//!
//! Terraform converts by them. `coalesce(1, var.text)` is `"1"` if `var.text` is a null string. So where types are
//! compared, such a value is replaced by an *example*: a value of the same type, or an unknown one if that is not known.

use hcl_edit::expr::{BinaryOperator, Expression, FuncCall, Traversal, TraversalOperator, UnaryOperator};

use super::evaluator::{Evaluator, Resolver};
use super::types::Type;
use super::typing::{Typing, of_any_type};
use super::unresolved::{FrameId, Unresolved};
use super::value::{CollectionKind, Eval, Value};

/// They fail on an argument of the wrong type, even if it is null or empty.
const CONVERTING: [&str; 17] = [
    "tostring",
    "tonumber",
    "tobool",
    "tolist",
    "toset",
    "tomap",
    "join",
    "compact",
    "sort",
    "distinct",
    "alltrue",
    "anytrue",
    "zipmap",
    "setunion",
    "setintersection",
    "setsubtract",
    "merge",
];

impl<H: Resolver> Evaluator<H> {
    /// `value` is what `expression` gave. A null that has no type stays null.
    pub(super) fn example(&mut self, frame: FrameId, expression: &Expression, value: &Value) -> Value {
        match value.plain() {
            Value::Null => self
                .as_speculation(|evaluator| evaluator.example_of_null(frame, expression))
                .unwrap_or_else(of_any_type),
            Value::Unresolved(_) if let Some(shown) = type_shown_by(expression) => shown.example(),
            Value::Unresolved(Unresolved::Fault(_)) if fails_without_a_type(expression) => Value::Null,
            Value::Unresolved(Unresolved::Fault(_)) => of_any_type(),
            Value::List(list)
                if let Expression::Array(written) = expression
                    && list.items.contains(&Value::Null) =>
            {
                let examples = written.iter().zip(&list.items).map(|(each, value)| self.example(frame, each, value));
                Value::tuple(examples.collect()).typed(&Typing::Literal)
            }
            _ => value.clone(),
        }
    }

    /// The arguments as far as their types go. Those of an expanded list are not written out.
    pub(super) fn examples(&mut self, frame: FrameId, call: &FuncCall, arguments: &[Value]) -> Vec<Value> {
        let written = call.args.len() - usize::from(call.args.expand_final() && !call.args.is_empty());
        let example = |(position, value): (usize, &Value)| match call.args.get(position) {
            Some(expression) if position < written => self.example(frame, expression, value),
            _ if *value == Value::Null => of_any_type(),
            _ => value.clone(),
        };
        arguments.iter().enumerate().map(example).collect()
    }

    /// Whether a call that has a value here may fail in Terraform. That matters only under `try` and `can`.
    pub(super) fn may_fail_by_type(&mut self, frame: FrameId, call: &FuncCall, arguments: &[Value]) -> bool {
        let name = call.name.name.as_str();
        if self.attempts == 0 || !CONVERTING.contains(&name) {
            return false;
        }
        let mut examples = self.examples(frame, call, arguments);
        // `merge` takes members of any type.
        if name != "merge" {
            examples = examples.iter().map(with_examples_inside).collect();
        }
        if examples == arguments {
            return false;
        }
        let is_known = |values: &[Value]| values.iter().all(|value| value.whole().is_ok());
        is_known(arguments) && !is_known(&examples) || self.function(frame, name, &examples).is_err()
    }

    fn example_of_null(&mut self, frame: FrameId, expression: &Expression) -> Option<Value> {
        match expression {
            Expression::Null(_) => Some(Value::Null),
            Expression::Parenthesis(group) => self.example_of_null(frame, group.inner()),
            Expression::Traversal(traversal) if !has_splat(traversal) => {
                let (last, before) = traversal.operators.split_last()?;
                let start = self.evaluate(frame, &traversal.expr).ok()?;
                let holder = self.apply(frame, start, before).ok()?;
                let key = match last.value() {
                    TraversalOperator::GetAttr(name) => name.as_str().into(),
                    TraversalOperator::LegacyIndex(index) => (*index.value() as usize).into(),
                    TraversalOperator::Index(key) => self.evaluate(frame, key).ok()?,
                    TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => return None,
                };
                match &holder {
                    Value::Namespace(frame, namespace) => {
                        H::declared_type(self, *frame, namespace, &key.text().ok()?).as_ref().map(Type::example)
                    }
                    _ => Some(holder.example_of_member(&key)),
                }
            }
            Expression::FuncCall(call) if !call.args.expand_final() => {
                let arguments: Vec<_> = call.args.iter().collect();
                match (call.name.name.as_str(), &arguments[..]) {
                    ("try", _) => {
                        let has_value = |each: &&Expression| self.evaluate(frame, each).is_ok();
                        let first = arguments.into_iter().find(has_value)?;
                        self.example_of_null(frame, first)
                    }
                    ("lookup", [map, key, default]) => {
                        let (map, key) = (self.evaluate(frame, map).ok()?, self.evaluate(frame, key).ok()?);
                        if map.form() == Some(&CollectionKind::Uniform) {
                            Some(map.example_of_element())
                        } else if map.object().ok()?.contains_key(&key.text().ok()?) {
                            Some(map.example_of_member(&key))
                        } else {
                            self.example_of_null(frame, default)
                        }
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// Terraform checks the steps of a splat against the type of the elements, even if there are none.
    pub(super) fn may_fail_on_elements(&mut self, list: &Value, steps: impl FnOnce(&mut Self, Value) -> Eval) -> bool {
        if !list.hides_element_type() {
            return false;
        }
        match list.example_of_element() {
            Value::Unresolved(_) => self.attempts > 0,
            element => self
                .as_speculation(|evaluator| steps(evaluator, element))
                .is_err_and(|unresolved| unresolved.is_fault()),
        }
    }
}

fn with_examples_inside(value: &Value) -> Value {
    match value {
        Value::List(list) => {
            Value::sequence(value.examples_of_members().collect(), list.form.clone()).typed(&list.typing)
        }
        _ => value.clone(),
    }
}

/// An operator or a template has its type even if it fails, as in `var.a != null ? var.a.size > 0 : false`.
fn type_shown_by(expression: &Expression) -> Option<Type> {
    use BinaryOperator::{Div, Minus, Mod, Mul, Plus};
    match expression {
        Expression::Parenthesis(group) => type_shown_by(group.inner()),
        Expression::BinaryOp(binary) if matches!(*binary.operator, Plus | Minus | Mul | Div | Mod) => {
            Some(Type::Number)
        }
        Expression::UnaryOp(unary) if *unary.operator == UnaryOperator::Neg => Some(Type::Number),
        Expression::BinaryOp(_) | Expression::UnaryOp(_) => Some(Type::Bool),
        Expression::StringTemplate(template) if template.len() > 1 => Some(Type::String),
        _ => None,
    }
}

/// A reference or a call that fails has no type, so the other branch stays as it is.
fn fails_without_a_type(expression: &Expression) -> bool {
    match expression {
        Expression::Variable(_) | Expression::FuncCall(_) => true,
        Expression::Parenthesis(group) => fails_without_a_type(group.inner()),
        Expression::Traversal(traversal) => {
            let has_plain_key = |operator: &TraversalOperator| match operator {
                TraversalOperator::Index(Expression::String(_) | Expression::Number(_)) => true,
                TraversalOperator::Index(key) => fails_without_a_type(key),
                _ => true,
            };
            fails_without_a_type(&traversal.expr)
                && !has_splat(traversal)
                && traversal.operators.iter().all(|operator| has_plain_key(operator))
        }
        _ => false,
    }
}

fn has_splat(traversal: &Traversal) -> bool {
    let mut operators = traversal.operators.iter().map(|operator| operator.value());
    operators.any(|operator| matches!(operator, TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_)))
}

//! Evaluates HCL's expression forms.

use std::collections::BTreeMap;

use hcl_edit::Span;
use hcl_edit::expr::{BinaryOp, BinaryOperator, Conditional, Expression, ForExpr, Object, ObjectKey};
use hcl_edit::template::Element;

use super::branch::{can_become_known, chosen_from};
use super::evaluator::{Evaluator, Resolver};
use super::operators;
use super::types::Type;
use super::typing::{HIDDEN_TYPE, Typing, of_any_type};
use super::unresolved::{FrameId, Unresolved, fault, unknown};
use super::value::{CollectionKind, Eval, Members, Value};
use crate::language::syntax::Step;
use crate::language::syntax::expression::{self, scalar};

impl<H: Resolver> Evaluator<H> {
    #[inline]
    pub(super) fn evaluate(&mut self, frame: FrameId, expression: &Expression) -> Eval {
        if self.is_tracing() {
            self.evaluate_traced(frame, expression)
        } else {
            self.evaluate_checked(frame, expression)
        }
    }

    pub(super) fn evaluate_checked(&mut self, frame: FrameId, expression: &Expression) -> Eval {
        let result = self.deeper(|evaluator| evaluator.evaluate_form(frame, expression));
        let result = self.within_limits(result);
        if let Err(unresolved) = &result
            && self.attempts > 0
            && !unresolved.is_fault()
            && may_fail_by_itself(expression)
        {
            self.possible_failure.get_or_insert_with(|| unresolved.clone());
        }
        result
    }

    /// For a member of a collection or an argument of a function, which may be unknown.
    pub(super) fn operand(&mut self, frame: FrameId, expression: &Expression) -> Eval {
        Value::member(self.evaluate(frame, expression))
    }

    fn evaluate_form(&mut self, frame: FrameId, expression: &Expression) -> Eval {
        match expression {
            Expression::String(text) => self.spend(text.len()).map(|()| text.as_str().into()),
            Expression::Null(_) | Expression::Bool(_) | Expression::Number(_) => {
                Ok(scalar(expression).map_or(Value::Null, Value::from))
            }
            Expression::Parenthesis(group) => self.evaluate(frame, group.inner()),
            Expression::Variable(name) => match self.bindings.iter().rfind(|(bound, _)| bound == name.as_str()) {
                Some((_, value)) => Ok(value.clone()),
                None => H::variable(self, frame, name),
            },
            Expression::Traversal(traversal) => self.traversal(frame, traversal),
            Expression::StringTemplate(template) => match template.as_single_element() {
                Some(Element::Interpolation(only)) => self.evaluate(frame, &only.expr),
                _ => self.template(frame, template).map(Value::from),
            },
            Expression::HeredocTemplate(heredoc) => self.template(frame, &heredoc.template).map(Value::from),
            Expression::Array(elements) => {
                let element = |(index, each)| {
                    self.before_member(|| Some(Step::Index(index)));
                    self.operand(frame, each)
                };
                let values = (0..).zip(elements).map(element).collect::<Eval<Vec<_>>>()?;
                let typing = literal_typing(elements.iter().zip(&values).all(|(each, value)| shows_type(each, value)));
                Ok(Value::tuple(values).typed(typing))
            }
            Expression::Object(members) => self.object(frame, members),
            Expression::Conditional(choice) => self.conditional(frame, choice),
            Expression::UnaryOp(unary) => {
                let operand = self.operand(frame, &unary.expr)?;
                operators::unary(*unary.operator, &operand)
                    .map_err(|unresolved| never_text(&made_from(&unresolved, &[operand])))
            }
            Expression::BinaryOp(binary) => self.binary(frame, binary),
            Expression::FuncCall(call) => self.call(frame, call),
            Expression::ForExpr(comprehension) => self.comprehension(frame, comprehension),
        }
    }

    fn object(&mut self, frame: FrameId, written: &Object) -> Eval {
        let (mut members, mut unknown_keys) = (Members::new(), Vec::new());
        let mut shows_types = true;
        for (written_key, entry) in written {
            let key = match written_key {
                ObjectKey::Ident(name) => self.spend(name.len()).map(|()| name.as_str().into())?,
                ObjectKey::Expression(key) => self.operand(frame, key)?,
            };
            self.before_member(|| expression::key(written_key).map(Step::Key));
            let member = self.operand(frame, entry.expr())?;
            shows_types &= shows_type(entry.expr(), &member);
            match key.text() {
                Ok(key) => {
                    self.spend(key.len())?;
                    members.insert(key, member);
                }
                Err(unresolved) if unresolved.is_fault() => return Err(unresolved),
                Err(unresolved) => unknown_keys.extend([Value::Unresolved(unresolved.detached()), member]),
            }
        }
        match unknown_keys.first() {
            Some(Value::Unresolved(unresolved)) => {
                Ok(Value::mapping(members, CollectionKind::Open(made_from(unresolved, &unknown_keys))))
            }
            _ => Ok(Value::record(members).typed(literal_typing(shows_types))),
        }
    }

    fn conditional(&mut self, frame: FrameId, choice: &Conditional) -> Eval {
        let holds = match self.evaluate(frame, &choice.cond_expr).and_then(|condition| condition.boolean()) {
            Ok(holds) => holds,
            Err(unresolved) if unresolved.is_fault() => return Err(unresolved),
            Err(unresolved) => {
                match self.choose(choice.cond_expr.span(), &unresolved, &[true.to_string(), false.to_string()]) {
                    Ok(chosen) => chosen == 0,
                    Err(branch) => {
                        let branches =
                            [&choice.true_expr, &choice.false_expr].map(|branch| self.speculate(frame, branch));
                        return Err(chosen_from(&unresolved, branch, &branches));
                    }
                }
            }
        };
        let (taken, other) =
            if holds { (&choice.true_expr, &choice.false_expr) } else { (&choice.false_expr, &choice.true_expr) };
        let value = self.evaluate(frame, taken)?;
        if self.is_tracing() {
            return Ok(self.taken_branch(frame, value, [taken, other]));
        }
        // Terraform converts the result to a type that fits both branches. For a string or a null, that can only
        // fail, which matters under `try` alone.
        if matches!(value, Value::Namespace(..))
            || matches!(value, Value::Null | Value::String(_)) && self.attempts == 0
        {
            return Ok(value);
        }
        let other_value = self.speculate(frame, other);
        self.spend(value.size().0.saturating_add(other_value.size().0))?;
        let examples = [self.example(frame, taken, &value), self.example(frame, other, &other_value)];
        if examples.contains(&Value::Null) {
            return Ok(value);
        }
        self.as_common_type(&value, &examples).map_err(|unresolved| made_from(&unresolved, &[value]))
    }

    /// Converts `value` to the type that fits all the examples.
    pub(super) fn as_common_type(&self, value: &Value, examples: &[Value]) -> Eval {
        let common = Type::common(&examples.iter().collect::<Vec<_>>())?;
        let may_fail = || common.is_uncertain() || examples.iter().any(|example| example.whole().is_err());
        if self.attempts > 0 && may_fail() { of_any_type().known() } else { common.convert(value) }
    }

    fn binary(&mut self, frame: FrameId, binary: &BinaryOp) -> Eval {
        let operator = *binary.operator;
        let decisive = match operator {
            BinaryOperator::And => Some(Value::Bool(false)),
            BinaryOperator::Or => Some(Value::Bool(true)),
            _ => None,
        };
        let left = match self.operand(frame, &binary.lhs_expr) {
            Err(_) if decisive.is_some() => return unknown("it uses a condition that may fail"),
            left => left?,
        };
        if decisive.is_some() && !matches!(left, Value::Unresolved(_)) && left.boolean().is_err() {
            return unknown("it uses a condition that may fail");
        }
        // Under `try`, a right side of the wrong type has to be seen.
        if decisive.as_ref() == Some(&left) {
            let is_sound =
                self.attempts == 0 || matches!(self.speculate(frame, &binary.rhs_expr).plain(), Value::Bool(_));
            return if is_sound { Ok(left) } else { unknown("it uses a condition that may not be a boolean") };
        }
        let right = self.operand(frame, &binary.rhs_expr);
        let right = match right {
            Ok(right) if decisive.as_ref() == Some(&right) && matches!(left, Value::Unresolved(_)) => return Ok(right),
            // Whether that fails depends on the left side, and on the version of Terraform.
            _ if decisive.is_some() && right.as_ref().ok().is_none_or(|right| *right == Value::Null) => {
                return unknown("it uses a condition that may fail");
            }
            right => right?,
        };
        self.spend(left.size().0.min(right.size().0))?;
        operators::binary(operator, &left, &right).map_err(|unresolved| {
            // `terraform.workspace == "prod"` is true in all places, or in none.
            let name =
                name_of(&left).zip(name_of(&right)).map(|(left, right)| format!("({left} {operator:?} {right})"));
            made_from(&unresolved, &[left, right])
                .derived(|unknown| (unknown.name, unknown.is_never_text) = (name, true))
        })
    }

    fn comprehension(&mut self, frame: FrameId, comprehension: &ForExpr) -> Eval {
        let intro = &comprehension.intro;
        let collection = self.operand(frame, &intro.collection_expr)?;
        let collection = Value::member(self.force(collection))?;
        let names = (intro.key_var.as_ref().map(|name| name.as_str()), intro.value_var.as_str());
        let (mut rows, mut unresolved_parts) = (Vec::new(), Vec::new());
        let pairs = collection.pairs().or_else(|unresolved| {
            // One pass over an element that is not known tells what the result is made from.
            let element = Value::Unresolved(made_from(&unresolved, std::slice::from_ref(&collection)))
                .into_any_part_of(&collection);
            unresolved_parts.push(unresolved.clone());
            if unresolved.is_fault() {
                Err(unresolved)
            } else {
                Ok(vec![(Value::Unresolved(unresolved.detached()), element)])
            }
        })?;
        if pairs.is_empty()
            && self.attempts > 0
            && let Some(filter) = &comprehension.cond
        {
            // Terraform checks the filter once before the first element, even if there is none.
            let pair = (of_any_type(), of_any_type());
            let kept = self.with_pair(names, pair, |evaluator| evaluator.speculate(frame, &filter.expr).boolean());
            let rests_on_the_element = |unresolved: &Unresolved| unresolved.to_string() == HIDDEN_TYPE;
            if kept.is_err_and(|unresolved| !rests_on_the_element(&unresolved)) {
                return unknown("it uses a condition that may fail");
            }
        }
        let mut has_all_passes = unresolved_parts.is_empty();
        for pair in pairs {
            match self
                .with_pair(names, pair, |evaluator| evaluator.iteration(frame, comprehension, &mut unresolved_parts))
            {
                Err(unresolved) if unresolved_parts.is_empty() => return Err(unresolved),
                Err(_) => has_all_passes = false,
                Ok(row) => rows.extend(row),
            }
        }
        if let Some(unresolved) = unresolved_parts.first() {
            if has_all_passes {
                self.after_all_passes();
            }
            let values: Vec<_> = rows.into_iter().map(|(_, value)| value).collect();
            return Err(made_from(&unresolved.detached(), &values));
        }
        if comprehension.key_expr.is_none() {
            return Ok(Value::tuple(rows.into_iter().map(|(_, value)| value).collect()));
        }
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        rows.into_iter().for_each(|(key, value)| groups.entry(key).or_default().push(value));
        let member = |(key, mut values): (String, Vec<Value>)| match (comprehension.grouping, values.len()) {
            (true, _) => Ok((key, Value::tuple(values))),
            (false, 1) => Ok((key, values.remove(0))),
            (false, _) => fault("a `for` yields one key twice"),
        };
        groups.into_iter().map(member).collect::<Eval<_>>().map(Value::record)
    }

    pub(super) fn with_pair<T>(
        &mut self,
        names: (Option<&str>, &str),
        pair: (Value, Value),
        inside: impl FnOnce(&mut Self) -> Eval<T>,
    ) -> Eval<T> {
        self.spend(size_of_val(&pair) + pair.0.size().0 + names.1.len() + names.0.map_or(0, str::len))?;
        let outer = self.bindings.len();
        self.bindings.extend(names.0.map(|name| (name.to_owned(), pair.0)));
        self.bindings.push((names.1.to_owned(), pair.1));
        let result = inside(self);
        self.bindings.truncate(outer);
        result
    }

    /// The key and the value of one pass. A filter or a key that is not known goes into `unresolved_parts`.
    fn iteration(
        &mut self,
        frame: FrameId,
        comprehension: &ForExpr,
        unresolved_parts: &mut Vec<Unresolved>,
    ) -> Eval<Option<(String, Value)>> {
        if let Some(filter) = &comprehension.cond
            && !or_noted(self.evaluate(frame, &filter.expr).and_then(|kept| kept.boolean()), true, unresolved_parts)?
        {
            return Ok(None);
        }
        let key = comprehension.key_expr.as_ref().map_or(Ok(String::new()), |key| self.evaluate(frame, key)?.text());
        let key = or_noted(key, String::new(), unresolved_parts)?;
        self.spend(key.len())?;
        Ok(Some((key, self.operand(frame, &comprehension.value_expr)?)))
    }
}

/// A plain reference to what is not known is taken to have a value.
fn may_fail_by_itself(expression: &Expression) -> bool {
    match expression {
        Expression::Traversal(traversal) => !traversal
            .operators
            .iter()
            .all(|operator| matches!(operator.value(), hcl_edit::expr::TraversalOperator::GetAttr(_))),
        Expression::Variable(_) | Expression::Parenthesis(_) => false,
        Expression::StringTemplate(_) | Expression::HeredocTemplate(_) => false,
        _ => true,
    }
}

fn shows_type(expression: &Expression, value: &Value) -> bool {
    *value != Value::Null || expression.is_null()
}

fn literal_typing(shows_types: bool) -> &'static Typing {
    if shows_types { &Typing::Literal } else { &Typing::Unknown }
}

fn or_noted<T>(result: Eval<T>, otherwise: T, unresolved_parts: &mut Vec<Unresolved>) -> Eval<T> {
    result.or_else(|unresolved| {
        if unresolved.is_fault() {
            return Err(unresolved);
        }
        unresolved_parts.push(unresolved);
        Ok(otherwise)
    })
}

pub(super) fn never_text(unresolved: &Unresolved) -> Unresolved {
    unresolved.derived(|unknown| unknown.is_never_text = true)
}

/// The unresolved result of a value that is computed from all of `parts`.
pub(super) fn made_from(unresolved: &Unresolved, parts: &[Value]) -> Unresolved {
    unresolved.derived(|unknown| {
        parts.iter().for_each(|part| unknown.absorb(&part.mentions(), true));
        unknown.branch = unknown.branch.filter(|_| can_become_known(parts));
    })
}

/// The unresolved result of a value that is one of `candidates`, as something unknown decides.
pub(super) fn one_of(unresolved: &Unresolved, candidates: &[Value]) -> Unresolved {
    unresolved.detached().derived(|unknown| {
        for candidate in candidates.iter().filter(|each| !matches!(each, Value::Unresolved(Unresolved::Fault(_)))) {
            unknown.absorb(&candidate.mentions(), false);
            unknown.may_be_null |= candidate.may_be_null();
        }
    })
}

/// Only a short one, since names made of names could double at each step.
fn name_of(operand: &Value) -> Option<String> {
    let operand = operand.plain();
    let name = match operand {
        Value::Unresolved(Unresolved::Unknown(unknown)) => unknown.name.clone()?,
        Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_) => format!("{operand:?}"),
        _ => return None,
    };
    (name.len() < 400).then_some(name)
}

//! `lookup(local.settings, "key", default)`, where only that one member is evaluated.
//!
//! Large roots keep all their settings in one local for each environment, and a question reads a small part of it.

use std::sync::Arc;

use hcl_edit::expr::{Expression, FuncCall, Object, Traversal, TraversalOperator};

use super::branch::chosen_from;
use super::evaluator::{Evaluator, Resolver};
use super::unresolved::FrameId;
use super::value::{Eval, Namespace, Value};
use crate::language::syntax::expression;

impl<H: Resolver> Evaluator<H> {
    /// `None` unless the key is written out, and the map leads to objects that are.
    pub(super) fn lookup_in_local(&mut self, frame: FrameId, call: &FuncCall) -> Option<Eval> {
        let (map, key) = (call.args.get(0)?.as_traversal()?, expression::string(call.args.get(1)?)?);
        let definition = self.definition(frame, map, 1)?;
        let default = self.operand(frame, call.args.get(2)?).ok()?;
        // A local sees neither the bindings nor the `try` of the place where it is used.
        let outer = (std::mem::take(&mut self.bindings), std::mem::take(&mut self.attempts));
        let member = self.member_of(frame, &definition, &key, &default);
        (self.bindings, self.attempts) = outer;
        member.filter(|member| !member.as_ref().is_err_and(|unresolved| unresolved.is_fault()))
    }

    fn member_of(&mut self, frame: FrameId, map: &Expression, key: &str, default: &Value) -> Option<Eval> {
        let member = self.deeper(|evaluator| {
            Ok(match map {
                Expression::Object(object) => written_members(object).map(|members| {
                    let member = members.into_iter().rfind(|(name, _)| name == key);
                    member.map_or_else(|| default.clone().known(), |(_, member)| evaluator.evaluate(frame, member))
                }),
                Expression::Traversal(traversal) => match evaluator.definition(frame, traversal, 1) {
                    Some(definition) => evaluator.member_of(frame, &definition, key, default),
                    None => evaluator.member_of_element(frame, traversal, key, default),
                },
                _ => None,
            })
        });
        member.ok().flatten()
    }

    /// For a map such as `local.environments[terraform.workspace]`.
    fn member_of_element(&mut self, frame: FrameId, map: &Traversal, key: &str, default: &Value) -> Option<Eval> {
        let (definition, TraversalOperator::Index(index)) =
            (self.definition(frame, map, 2)?, map.operators.get(1)?.value())
        else {
            return None;
        };
        let mut elements = written_members(definition.as_object()?)?;
        elements.sort_by(|a, b| a.0.cmp(&b.0));
        let names: Vec<_> = elements.iter().map(|(name, _)| name.clone()).collect();
        let chosen = match self.evaluate(frame, index).and_then(|name| name.text()) {
            Ok(name) => names.iter().rposition(|each| *each == name)?,
            Err(open) if open.is_fault() => return None,
            Err(open) => match self.choose((), &open, &names) {
                Ok(chosen) => chosen,
                Err(branch) => {
                    let members = elements.iter().map(|(_, element)| self.member_of(frame, element, key, default));
                    let members: Vec<_> = members.map(|member| Value::member(member?).ok()).collect::<Option<_>>()?;
                    return Some(Err(chosen_from(&open, branch, &members)));
                }
            },
        };
        self.member_of(frame, elements.get(chosen)?.1, key, default)
    }

    /// What `local.NAME` stands for, if the traversal starts with that and has so many steps.
    fn definition(&mut self, frame: FrameId, traversal: &Traversal, steps: usize) -> Option<Arc<Expression>> {
        let is_local = traversal.operators.len() == steps && traversal.expr.as_variable()?.as_str() == "local";
        let TraversalOperator::GetAttr(name) = traversal.operators.first()?.value() else { return None };
        let is_unbound =
            is_local && self.evaluate(frame, &traversal.expr) == Ok(Value::Namespace(frame, Namespace::Locals));
        if is_unbound { H::local_definition(self, frame, name) } else { None }
    }
}

/// `None` if a key is computed.
fn written_members(object: &Object) -> Option<Vec<(String, &Expression)>> {
    object.iter().map(|(key, member)| Some((expression::key(key)?, member.expr()))).collect()
}

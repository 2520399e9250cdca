//! The value of an input variable: from its caller or its default, as its type converts it.

use std::sync::Arc;

use super::frames::{ModuleEvaluator, RootVariables, ValueKey};
use super::outline::{Blocks, FileLine, SymbolKind};
use super::tracing::new_argument;
use crate::language::eval::{Eval, FrameId, Mention, Type, Unknown, Value, unknown};
use crate::language::syntax::expression;

impl ModuleEvaluator<'_> {
    pub fn variable(&mut self, frame: FrameId, name: &str) -> Eval {
        self.resolver.reads.depends_on_use = true;
        self.remember(frame, ValueKey::Variable(name.to_owned()), |evaluator| evaluator.find_variable(frame, name))
    }

    fn find_variable(&mut self, frame: FrameId, name: &str) -> Eval {
        let open = |evaluator: &Self| {
            Err(evaluator.resolver.reference(frame, format!("var.{name}"), Mention::Variable(name.to_owned())).into())
        };
        let Some(project) = self.resolver.project else { return open(self) };
        match self.resolver.frames[frame.0].caller.clone() {
            None => {
                self.resolver.reads.note_variable(name);
                match &self.resolver.given {
                    RootVariables::Values(values) => values.get(name).cloned().map_or_else(|| open(self), Value::known),
                    RootVariables::Start(start) => project.variable(*start, name).known(),
                }
            }
            Some(caller) => {
                let outline = self.resolver.outline(caller.frame);
                let passed = outline.get(SymbolKind::Call, &caller.call).and_then(|call| call.argument(name)).map(
                    |(file, argument)| {
                        self.resolver.note(|| FileLine::of(file, argument));
                        self.argument(caller.frame, argument, &caller.bindings)
                            .and_then(|value| self.force(value))
                            .unwrap_or_else(Value::Unresolved)
                    },
                );
                if self.is_tracing() {
                    let call = outline.get(SymbolKind::Call, &caller.call).and_then(|call| call.items().next());
                    let places: Vec<_> = call.map(|call| new_argument(call, name)).into_iter().collect();
                    return self.traced_variable(frame, name, passed, &places).known();
                }
                self.variable_from(frame, name, passed)
            }
        }
    }

    /// What a variable is if it is passed this value, or none.
    pub fn variable_from(&mut self, frame: FrameId, name: &str, passed: Option<Value>) -> Eval {
        let outline = self.resolver.outline(frame);
        let Some(variable) = outline.get(SymbolKind::Variable, name) else {
            // The outline of a well-known module declares no variables.
            let undeclared = || {
                Value::Unresolved(
                    self.resolver.reference(frame, format!("var.{name}"), Mention::Variable(name.to_owned())).into(),
                )
            };
            return passed.unwrap_or_else(undeclared).known();
        };
        let takes_null = takes_null(&variable);
        let value = match (passed, variable.argument("default")) {
            (Some(Value::Unresolved(unresolved)), _) if !takes_null && !self.is_tracing() => {
                Value::Unresolved(unresolved.derived(|_| ()))
            }
            (Some(value), _) if takes_null || value != Value::Null => value,
            (_, Some((file, default))) => {
                self.resolver.note(|| FileLine::of(file, default));
                self.remembered(frame, default)
            }
            (_, None) => {
                let reason = format!("nothing in the project gives `var.{name}` a value").into();
                return Err(Unknown {
                    reason,
                    ..self.resolver.reference(frame, format!("var.{name}"), Mention::Variable(name.to_owned()))
                }
                .into());
            }
        };
        self.spend(value.bytes())?;
        let converted = self.type_of(frame, &variable)?.convert(&value);
        converted.or_else(|_| unknown(format!("the value of `var.{name}` does not fit its type")))?.known()
    }

    /// A variable whose callers are not known.
    pub fn unknown_variable(&self, frame: FrameId, name: &str, reason: String) -> Value {
        let may_be_null =
            self.resolver.outline(frame).get(SymbolKind::Variable, name).is_some_and(|variable| takes_null(&variable));
        let reference = self.resolver.reference(frame, format!("var.{name}"), Mention::Variable(name.to_owned()));
        Value::Unresolved(Unknown { reason: reason.into(), may_be_null, ..reference }.into())
    }

    /// A root's variable that is passed something in place of its `default`. No command line can pass a null.
    pub fn overridden(&self, frame: FrameId, name: &str, default: &Value, reason: String) -> Value {
        let reference = self.resolver.reference(frame, format!("var.{name}"), Mention::Variable(name.to_owned()));
        Value::Unresolved(Unknown { reason: reason.into(), may_be_null: default.may_be_null(), ..reference }.into())
    }

    pub(super) fn type_of(&mut self, frame: FrameId, variable: &Blocks) -> Eval<Type> {
        let Some((_, argument)) = variable.argument("type") else { return Ok(Type::Any) };
        // In JSON, and in old code, the type is written as a string.
        let written = match argument.string() {
            Some(text) => expression::parse(text.as_bytes()).map(Arc::new),
            None => argument.expression(),
        };
        self.spend(argument.body_bytes().len())?;
        let Ok(written) = written else { return unknown("it has a type that tfsteady does not read") };
        self.in_argument(argument, &written, |evaluator| {
            Type::read(&written, &mut |default| {
                evaluator.expression(frame, default, &Vec::new()).unwrap_or_else(Value::Unresolved)
            })
        })
    }
}

pub(super) fn takes_null(variable: &Blocks) -> bool {
    variable.argument("nullable").is_none_or(|(_, nullable)| nullable.body_bytes() != b"false")
}

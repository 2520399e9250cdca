//! The value of an input variable: from its caller or its default, as its type converts it.

use std::sync::Arc;

use super::outline::{Blocks, Kind, Source};
use super::scope::{Evaluator, Given, Key};
use crate::language::eval::{Eval, FrameId, Mention, Type, Unknown, Value, unknown};
use crate::language::syntax::expression;

impl Evaluator<'_> {
    pub fn variable(&mut self, frame: FrameId, name: &str) -> Eval {
        self.host.reads.depends_on_use = true;
        self.remember(frame, Key::Variable(name.to_owned()), |evaluator| evaluator.find_variable(frame, name))
    }

    fn find_variable(&mut self, frame: FrameId, name: &str) -> Eval {
        let open = |evaluator: &Self| {
            Err(evaluator.host.reference(frame, format!("var.{name}"), Mention::Variable(name.to_owned())).into())
        };
        let Some(estate) = self.host.estate else { return open(self) };
        match self.host.frames[frame.0].caller.clone() {
            None => {
                self.host.reads.note_variable(name);
                match &self.host.given {
                    Given::Values(values) => values.get(name).cloned().map_or_else(|| open(self), Value::known),
                    Given::Start(start) => estate.variable(*start, name).known(),
                }
            }
            Some(caller) => {
                let outline = self.host.outline(caller.frame);
                let passed = outline.get(Kind::Call, &caller.call).and_then(|call| call.argument(name)).map(
                    |(file, argument)| {
                        self.host.note(|| Source::of(file, argument));
                        self.argument(caller.frame, argument, &caller.bindings)
                            .and_then(|value| self.force(value))
                            .unwrap_or_else(Value::Stopped)
                    },
                );
                self.settle(frame, name, passed)
            }
        }
    }

    /// What a variable is if it is passed this value, or none.
    pub fn settle(&mut self, frame: FrameId, name: &str, passed: Option<Value>) -> Eval {
        let outline = self.host.outline(frame);
        let Some(variable) = outline.get(Kind::Variable, name) else {
            // The outline of a well-known module declares no variables.
            let undeclared = || {
                Value::Stopped(
                    self.host.reference(frame, format!("var.{name}"), Mention::Variable(name.to_owned())).into(),
                )
            };
            return passed.unwrap_or_else(undeclared).known();
        };
        let takes_null = takes_null(&variable);
        let value = match (passed, variable.argument("default")) {
            (Some(Value::Stopped(stop)), _) if !takes_null => Value::Stopped(stop.derived(|_| ())),
            (Some(value), _) if takes_null || value != Value::Null => value,
            (_, Some((file, default))) => {
                self.host.note(|| Source::of(file, default));
                self.remembered(frame, default)
            }
            (_, None) => {
                let reason = format!("nothing in the project gives `var.{name}` a value");
                return Err(Unknown {
                    reason,
                    ..self.host.reference(frame, format!("var.{name}"), Mention::Variable(name.to_owned()))
                }
                .into());
            }
        };
        self.spend(value.bytes())?;
        let converted = self.type_of(frame, &variable)?.convert(&value);
        converted.or_else(|_| unknown(format!("the value of `var.{name}` does not fit its type")))?.known()
    }

    /// A variable whose callers are not known.
    pub fn unknowable(&self, frame: FrameId, name: &str, reason: String) -> Value {
        let may_be_null =
            self.host.outline(frame).get(Kind::Variable, name).is_some_and(|variable| takes_null(&variable));
        let reference = self.host.reference(frame, format!("var.{name}"), Mention::Variable(name.to_owned()));
        Value::Stopped(Unknown { reason, may_be_null, ..reference }.into())
    }

    /// A root's variable that is passed something in place of its `default`. No command line can pass a null.
    pub fn overridden(&self, frame: FrameId, name: &str, default: &Value, reason: String) -> Value {
        let reference = self.host.reference(frame, format!("var.{name}"), Mention::Variable(name.to_owned()));
        Value::Stopped(Unknown { reason, may_be_null: default.may_be_null(), ..reference }.into())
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
        Type::read(&written, &mut |default| self.expression(frame, default, &Vec::new()).unwrap_or_else(Value::Stopped))
    }
}

fn takes_null(variable: &Blocks) -> bool {
    variable.argument("nullable").is_none_or(|(_, nullable)| nullable.body_bytes() != b"false")
}

//! How an unknown value is computed, told without the names of locals, variables and files.
//!
//! Two versions of the code can then be compared by the literals that go into a value, whatever was renamed or moved.

use std::sync::Arc;

use hcl_edit::expr::Expression;

use super::evaluator::{Evaluator, Resolver};
use super::partial::Piece;
use super::tracing::{is_new, reads_files};
use super::trail::TrailNode;
use super::unresolved::FrameId;
use super::value::{CollectionKind, Value};

/// The value is a part of something. In `local.sizes[terraform.workspace].disk`, the whole is the map, and the steps are
/// an unknown key and `disk`.
#[derive(Debug, Clone)]
pub struct Computation {
    pub whole: Arc<Whole>,
    /// `None` is a key that is not known.
    pub steps: Vec<Option<String>>,
}

#[derive(Debug)]
pub enum Whole {
    Value(Value),
    /// A template, with the unknown values that it reads.
    Text(Vec<Piece>, Vec<Value>),
    /// A function, an operator, a conditional or a `for`, with its operands.
    Operation(String, Vec<Value>),
}

impl Computation {
    /// The pieces of the value, if it is a whole template.
    pub(super) fn text(&self) -> Option<&[Piece]> {
        match &*self.whole {
            _ if !self.steps.is_empty() => None,
            Whole::Text(pieces, _) => Some(pieces),
            Whole::Value(value) => value.computation()?.text(),
            Whole::Operation(..) => None,
        }
    }
}

impl From<Whole> for Computation {
    fn from(whole: Whole) -> Self {
        Self { whole: Arc::new(whole), steps: Vec::new() }
    }
}

impl Value {
    pub fn computation(&self) -> Option<&Computation> {
        self.trail()?.computation.as_ref()
    }

    /// Notes that this unknown value is the member `key` of `whole`.
    pub(super) fn into_part_of(self, whole: &Self, key: Option<String>) -> Self {
        let computation = Some(Computation { whole: Arc::new(Whole::Value(whole.clone())), steps: vec![key] });
        let node = TrailNode { computation, ..self.trail().cloned().unwrap_or_default() };
        self.with_trail(node)
    }

    /// The same for a key that is not known, if `whole` is traced.
    pub fn into_any_part_of(self, whole: &Self) -> Self {
        if whole.trail().is_some() { self.into_part_of(whole, None) } else { self }
    }

    pub(super) fn has_unknown_parts(&self) -> bool {
        matches!(self, Self::Unresolved(_))
            || matches!(self.form(), Some(CollectionKind::Open(_)))
            || self.members().any(|member| matches!(member, Self::Unresolved(_)))
    }
}

impl<H: Resolver> Evaluator<H> {
    /// For the result of `expression`. `operands` are what the evaluator has used, and `read` all that the text reads.
    pub(super) fn computation(
        &mut self,
        frame: FrameId,
        (expression, result): (&Expression, &Value),
        operands: &[Value],
        read: &[Value],
    ) -> Option<Computation> {
        let operation = |name: &str, operands: &[Value]| Whole::Operation(name.to_owned(), operands.to_vec());
        let whole = match expression {
            _ if !is_new(result) || !result.has_unknown_parts() => return None,
            Expression::StringTemplate(_) | Expression::HeredocTemplate(_) => {
                let unknown = read.iter().filter(|each| matches!(each, Value::Unresolved(_))).cloned().collect();
                Whole::Text(self.as_speculation(|evaluator| evaluator.pieces(frame, expression)), unknown)
            }
            Expression::FuncCall(call)
                if let ("templatefile", [_path, _variables, _file, text]) = (call.name.name.as_str(), operands) =>
            {
                Whole::Value(text.clone())
            }
            // It is the same value wherever the file lies.
            Expression::FuncCall(call) if reads_files(call.name.name.as_str()) => {
                operation(call.name.name.as_str(), operands.get(1..)?)
            }
            Expression::FuncCall(call) => operation(call.name.name.as_str(), operands),
            Expression::BinaryOp(binary) => operation(binary.operator.as_str(), operands),
            Expression::UnaryOp(unary) => operation(unary.operator.as_str(), operands),
            Expression::Conditional(_) => operation("?", operands),
            Expression::ForExpr(_) => operation("for", operands),
            _ => return None,
        };
        Some(whole.into())
    }
}

//! Text of which only a part can be worked out, such as `"${run_cmd("pwd")}/modules/pool"`.

use hcl_edit::expr::{Expression, Traversal, TraversalOperator};
use hcl_edit::template::{Directive, Element, ForDirective, IfDirective, Strip, Template};

use super::computation::Computation;
use super::evaluator::{Evaluator, Resolver};
use super::unresolved::{FrameId, Unresolved};
use super::value::{Eval, Namespace, Value};

/// Each conditional doubles the spellings of a text.
const MOST_SPELLINGS: usize = 16;

#[derive(Debug, Clone, PartialEq)]
pub enum Piece {
    Text(String),
    /// It may be any text.
    Hole,
    /// The branches of a conditional, or the body of a loop and nothing.
    OneOf(Vec<Vec<Piece>>),
}

/// Each way in which the text may turn out, with `hole` for the parts that are not known.
pub fn spellings(pieces: &[Piece], hole: &str) -> Vec<String> {
    pieces.iter().fold(vec![String::new()], |starts, piece| {
        let mut ends = match piece {
            Piece::Text(text) => vec![text.clone()],
            Piece::Hole => vec![hole.to_owned()],
            Piece::OneOf(branches) => branches.iter().flat_map(|branch| spellings(branch, hole)).collect(),
        };
        if starts.len() * ends.len() > MOST_SPELLINGS {
            ends = vec![hole.to_owned()];
        }
        starts.iter().flat_map(|start| ends.iter().map(move |end| format!("{start}{end}"))).collect()
    })
}

impl<H: Resolver> Evaluator<H> {
    /// The text of an expression that sees no bindings, as far as it is known.
    pub fn partial_text(&mut self, frame: FrameId, expression: &Expression) -> Vec<Piece> {
        let outer = std::mem::take(&mut self.bindings);
        let pieces = self.pieces(frame, expression);
        self.bindings = outer;
        pieces
    }

    pub(super) fn pieces(&mut self, frame: FrameId, expression: &Expression) -> Vec<Piece> {
        let pieces = self.deeper(|evaluator| match expression {
            Expression::HeredocTemplate(heredoc) => Ok(evaluator.template_pieces(frame, &heredoc.template)),
            Expression::StringTemplate(template) => Ok(evaluator.template_pieces(frame, template)),
            _ => match evaluator.evaluate(frame, expression).and_then(|value| value.text()) {
                Ok(text) => Ok(vec![Piece::Text(text)]),
                Err(unresolved) => {
                    match Value::Unresolved(unresolved.clone()).computation().and_then(Computation::text) {
                        Some(pieces) => Ok(pieces.to_vec()),
                        None => evaluator.pieces_of_unknown(frame, expression, unresolved),
                    }
                }
            },
        });
        pieces.unwrap_or_else(|_| vec![Piece::Hole])
    }

    fn pieces_of_unknown(
        &mut self,
        frame: FrameId,
        expression: &Expression,
        unresolved: Unresolved,
    ) -> Eval<Vec<Piece>> {
        match expression {
            Expression::Parenthesis(group) => Ok(self.pieces(frame, group.inner())),
            Expression::Conditional(choice) => {
                let branches = match self.evaluate(frame, &choice.cond_expr).and_then(|holds| holds.boolean()) {
                    Ok(holds) => {
                        return Ok(self.pieces(frame, if holds { &choice.true_expr } else { &choice.false_expr }));
                    }
                    Err(_) => [&choice.true_expr, &choice.false_expr],
                };
                Ok(vec![Piece::OneOf(branches.map(|branch| self.pieces(frame, branch)).into())])
            }
            Expression::FuncCall(call) if call.name.name.as_str() == "templatefile" && call.args.len() == 2 => {
                let arguments = call.args.iter().map(|each| self.evaluate(frame, each)).collect::<Eval<Vec<_>>>()?;
                let read = |evaluator: &mut Self, inner: &Expression| Ok(evaluator.pieces(frame, inner));
                self.with_template_file(frame, &arguments[0], &arguments[1], read)
            }
            Expression::Traversal(traversal) => self.pieces_of_local(frame, traversal).ok_or(unresolved),
            _ => Err(unresolved),
        }
    }

    /// For `local.name`, and for a local of another file.
    fn pieces_of_local(&mut self, frame: FrameId, traversal: &Traversal) -> Option<Vec<Piece>> {
        let (last, way) = traversal.operators.split_last()?;
        let start = self.evaluate(frame, &traversal.expr).ok()?;
        let (Value::Namespace(home, Namespace::Locals), TraversalOperator::GetAttr(name)) =
            (self.apply(frame, start, way).ok()?, last.value())
        else {
            return None;
        };
        let definition = H::local_definition(self, home, name)?;
        Some(self.partial_text(home, &definition))
    }

    /// The white space that a `~` strips beside a directive stays, which changes no configuration.
    fn template_pieces(&mut self, frame: FrameId, template: &Template) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for element in template {
            pieces.extend(match element {
                Element::Literal(text) if self.spend(text.len()).is_ok() => vec![Piece::Text(text.value().clone())],
                Element::Interpolation(inner) if inner.strip == Strip::None => self.pieces(frame, &inner.expr),
                Element::Literal(_) | Element::Interpolation(_) => vec![Piece::Hole],
                Element::Directive(directive) => {
                    let pieces = self.deeper(|evaluator| match &**directive {
                        Directive::If(choice) => Ok(evaluator.if_pieces(frame, choice)),
                        Directive::For(repetition) => evaluator.for_pieces(frame, repetition),
                    });
                    pieces.unwrap_or_else(|_| vec![Piece::Hole])
                }
            });
        }
        pieces
    }

    fn if_pieces(&mut self, frame: FrameId, choice: &IfDirective) -> Vec<Piece> {
        let holds = self.evaluate(frame, &choice.if_expr.cond_expr).and_then(|holds| holds.boolean());
        let mut branch = |holds: bool| {
            let otherwise = choice.else_expr.as_ref().map(|otherwise| &otherwise.template);
            let template = if holds { Some(&choice.if_expr.template) } else { otherwise };
            template.map(|template| self.template_pieces(frame, template)).unwrap_or_default()
        };
        match holds {
            Ok(holds) => branch(holds),
            Err(_) => vec![Piece::OneOf(vec![branch(true), branch(false)])],
        }
    }

    fn for_pieces(&mut self, frame: FrameId, repetition: &ForDirective) -> Eval<Vec<Piece>> {
        let head = &repetition.for_expr;
        let names = (head.key_var.as_ref().map(|name| name.as_str()), head.value_var.as_str());
        let pairs = self.evaluate(frame, &head.collection_expr).and_then(|collection| collection.pairs());
        let mut pass =
            |pair| self.with_pair(names, pair, |evaluator| Ok(evaluator.template_pieces(frame, &head.template)));
        match pairs {
            Ok(pairs) => Ok(pairs.into_iter().map(pass).collect::<Eval<Vec<_>>>()?.concat()),
            Err(unresolved) => {
                let any = Value::Unresolved(unresolved.detached());
                Ok(vec![Piece::OneOf(vec![pass((any.clone(), any))?, Vec::new()])])
            }
        }
    }
}

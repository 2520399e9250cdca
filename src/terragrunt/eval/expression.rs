//! Evaluates HCL's expression forms.

use std::collections::BTreeMap;

use hcl_edit::expr::{Expression, ForExpr, ObjectKey, Traversal, TraversalOperator};
use hcl_edit::template::{Directive, Element, Strip, Template};

use super::operators;
use super::state::{Evaluator, FrameId};
use super::value::{Eval, Value, fault, unknown};
use crate::syntax::expression::scalar;

impl Evaluator<'_> {
    pub(super) fn evaluate(&mut self, frame: FrameId, expression: &Expression) -> Eval {
        let result = self.deeper(|evaluator| evaluator.evaluate_form(frame, expression));
        self.paid_for(result)
    }

    fn evaluate_form(&mut self, frame: FrameId, expression: &Expression) -> Eval {
        match expression {
            Expression::Null(_) | Expression::Bool(_) | Expression::Number(_) | Expression::String(_) => {
                Ok(scalar(expression).map_or(Value::Null, Value::from))
            }
            Expression::Parenthesis(group) => self.evaluate(frame, group.inner()),
            Expression::Variable(name) => self.variable(frame, name),
            Expression::Traversal(traversal) => self.traversal(frame, traversal),
            Expression::StringTemplate(template) => match template.as_single_element() {
                Some(Element::Interpolation(only)) => self.evaluate(frame, &only.expr),
                _ => self.template(frame, template).map(Value::String),
            },
            Expression::HeredocTemplate(heredoc) => self.template(frame, &heredoc.template).map(Value::String),
            Expression::Array(elements) => elements
                .iter()
                .map(|element| Value::member(self.evaluate(frame, element)))
                .collect::<Eval<_>>()
                .map(Value::List),
            Expression::Object(members) => {
                let member = |(key, member): (&ObjectKey, &hcl_edit::expr::ObjectValue)| {
                    let key = match key {
                        ObjectKey::Ident(name) => self.spend(name.len()).map(|()| name.as_str().to_owned())?,
                        ObjectKey::Expression(key) => self.evaluate(frame, key)?.text()?,
                    };
                    Ok((key, Value::member(self.evaluate(frame, member.expr()))?))
                };
                members.iter().map(member).collect::<Eval<_>>().map(Value::Object)
            }
            Expression::Conditional(choice) => {
                let holds = self.evaluate(frame, &choice.cond_expr)?.boolean()?;
                self.evaluate(frame, if holds { &choice.true_expr } else { &choice.false_expr })
            }
            Expression::UnaryOp(unary) => operators::unary(*unary.operator, &self.evaluate(frame, &unary.expr)?),
            Expression::BinaryOp(binary) => {
                let left = self.evaluate(frame, &binary.lhs_expr)?;
                operators::binary(*binary.operator, &left, || self.evaluate(frame, &binary.rhs_expr))
            }
            Expression::FuncCall(call) => self.call(frame, call),
            Expression::ForExpr(comprehension) => self.comprehension(frame, comprehension),
        }
    }

    fn variable(&mut self, frame: FrameId, name: &str) -> Eval {
        match (self.bindings.iter().rfind(|(bound, _)| bound == name), name) {
            (Some((_, value)), _) => value.clone().known(),
            (None, "local") => Ok(Value::Locals(frame)),
            (None, "include") => Ok(Value::Includes(frame)),
            (None, _) => unknown(format!("it uses `{name}`, which only Terragrunt can work out")),
        }
    }

    fn traversal(&mut self, frame: FrameId, traversal: &Traversal) -> Eval {
        traversal.operators.iter().try_fold(self.evaluate(frame, &traversal.expr)?, |value, operator| {
            let key = match operator.value() {
                TraversalOperator::GetAttr(name) => return self.attribute(value, name),
                TraversalOperator::Index(key) => self.evaluate(frame, key)?,
                TraversalOperator::LegacyIndex(index) => Value::Number(*index.value() as f64),
                TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => return unknown("it uses a splat"),
            };
            match value {
                Value::List(elements) => elements
                    .into_iter()
                    .nth(key.index()?)
                    .map_or_else(|| fault("an index is out of range"), Value::known),
                other => self.attribute(other, &key.text()?),
            }
        })
    }

    fn template(&mut self, frame: FrameId, template: &Template) -> Eval<String> {
        template.iter().map(|element| self.template_element(frame, element)).collect()
    }

    pub(super) fn template_element(&mut self, frame: FrameId, element: &Element) -> Eval<String> {
        match element {
            Element::Literal(text) => self.spend(text.len()).map(|()| text.value().clone()),
            Element::Interpolation(inner) if inner.strip == Strip::None => self.evaluate(frame, &inner.expr)?.text(),
            Element::Directive(directive)
                if let Directive::If(choice) = &**directive
                    && [choice.if_expr.strip, choice.endif_expr.strip] == [Strip::None; 2]
                    && choice.else_expr.as_ref().is_none_or(|otherwise| otherwise.strip == Strip::None) =>
            {
                let holds = self.evaluate(frame, &choice.if_expr.cond_expr)?.boolean()?;
                let branch = if holds {
                    Some(&choice.if_expr.template)
                } else {
                    choice.else_expr.as_ref().map(|otherwise| &otherwise.template)
                };
                branch.map_or(Ok(String::new()), |branch| self.template(frame, branch))
            }
            _ => unknown("it uses a template with a loop or a `~`"),
        }
    }

    fn comprehension(&mut self, frame: FrameId, comprehension: &ForExpr) -> Eval {
        if comprehension.grouping {
            return unknown("it uses a `for` that groups");
        }
        let collection = self.evaluate(frame, &comprehension.intro.collection_expr)?;
        let pairs: Vec<_> = match self.force(collection)? {
            Value::Object(members) => members.into_iter().map(|(key, member)| (Value::String(key), member)).collect(),
            other => (0..).map(|index| Value::Number(f64::from(index))).zip(other.list()?.to_vec()).collect(),
        };
        let (mut list, mut object) = (Vec::new(), BTreeMap::new());
        for (key, member) in pairs {
            let outer = self.bindings.len();
            self.bindings.extend(comprehension.intro.key_var.as_ref().map(|name| (name.as_str().to_owned(), key)));
            self.bindings.push((comprehension.intro.value_var.as_str().to_owned(), member));
            let yielded = self.iteration(frame, comprehension);
            self.bindings.truncate(outer);
            match yielded? {
                Some((Some(key), _)) if object.contains_key(&key) => {
                    return fault(format!("a `for` yields the key `{key}` twice"));
                }
                Some((Some(key), value)) => drop(object.insert(key, value)),
                Some((None, value)) => list.push(value),
                None => {}
            }
        }
        Ok(if comprehension.key_expr.is_some() { Value::Object(object) } else { Value::List(list) })
    }

    fn iteration(&mut self, frame: FrameId, comprehension: &ForExpr) -> Eval<Option<(Option<String>, Value)>> {
        if let Some(filter) = &comprehension.cond
            && !self.evaluate(frame, &filter.expr)?.boolean()?
        {
            return Ok(None);
        }
        let key = comprehension.key_expr.as_ref().map(|key| self.evaluate(frame, key)?.text()).transpose()?;
        Ok(Some((key, Value::member(self.evaluate(frame, &comprehension.value_expr))?)))
    }
}

//! Templates: quoted strings, heredocs and the files of `templatefile`.

use hcl_edit::template::{Directive, Element, ForDirective, IfDirective, Strip, Template};

use super::evaluator::{Evaluator, Resolver};
use super::expression::made_from;
use super::unresolved::{FrameId, Unresolved, unknown};
use super::value::{Eval, Value};

impl<H: Resolver> Evaluator<H> {
    /// It goes on after a part that is not known, to learn all that the text is made from.
    pub(super) fn template(&mut self, frame: FrameId, template: &Template) -> Eval<String> {
        let (mut text, mut unresolved_parts) = (String::new(), Vec::new());
        for element in template {
            match self.element(frame, element) {
                Ok(part) => text += &part,
                Err(unresolved) if unresolved.is_fault() => return Err(unresolved),
                Err(unresolved) => unresolved_parts.push(Value::Unresolved(unresolved)),
            }
        }
        match unresolved_parts.first() {
            Some(Value::Unresolved(unresolved)) => Err(made_from(unresolved, &unresolved_parts)),
            _ => Ok(text),
        }
    }

    fn element(&mut self, frame: FrameId, element: &Element) -> Eval<String> {
        let text = match element {
            Element::Literal(text) => text.value().clone(),
            Element::Interpolation(inner) if inner.strip == Strip::None => self.evaluate(frame, &inner.expr)?.text()?,
            Element::Interpolation(_) => return strips(),
            Element::Directive(directive) => self.deeper(|evaluator| match &**directive {
                Directive::If(choice) => evaluator.if_directive(frame, choice),
                Directive::For(repetition) => evaluator.for_directive(frame, repetition),
            })?,
        };
        self.spend(text.len()).map(|()| text)
    }

    fn if_directive(&mut self, frame: FrameId, choice: &IfDirective) -> Eval<String> {
        let otherwise = choice.else_expr.as_ref();
        if [choice.if_expr.strip, choice.endif_expr.strip, otherwise.map_or(Strip::None, |each| each.strip)]
            != [Strip::None; 3]
        {
            return strips();
        }
        let holds = self.evaluate(frame, &choice.if_expr.cond_expr)?.boolean()?;
        let branch =
            if holds { Some(&choice.if_expr.template) } else { otherwise.map(|otherwise| &otherwise.template) };
        branch.map_or(Ok(String::new()), |branch| self.template(frame, branch))
    }

    fn for_directive(&mut self, frame: FrameId, repetition: &ForDirective) -> Eval<String> {
        let head = &repetition.for_expr;
        if [head.strip, repetition.endfor_expr.strip] != [Strip::None; 2] {
            return strips();
        }
        let names = (head.key_var.as_ref().map(|name| name.as_str()), head.value_var.as_str());
        let pairs = self.evaluate(frame, &head.collection_expr)?.pairs()?;
        pairs
            .into_iter()
            .map(|pair| self.with_pair(names, pair, |evaluator| evaluator.template(frame, &head.template)))
            .collect()
    }
}

fn strips<T>() -> Result<T, Unresolved> {
    unknown("it uses a template with a `~`")
}

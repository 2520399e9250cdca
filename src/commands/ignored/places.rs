//! Where in the text of a resource block an entry's attribute is written.

use hcl_edit::Span as _;
use hcl_edit::expr::Expression;

use crate::config::terraform::{META_ARGUMENTS, sets};
use crate::language::syntax::{Item, Step, expression};
use crate::system::text::Span;

pub struct Written {
    pub span: Span,
    /// False if the path leads on into what is written there, or may mean another block.
    pub is_exact: bool,
}

/// What `ignore_changes = all` covers.
pub fn of_all(block: Item) -> Vec<Written> {
    // In JSON, the key `//` is a comment.
    let is_meta = |item: &Item| META_ARGUMENTS.contains(&&*item.name()) && !is_dynamic(*item) || item.is_named("//");
    block.children().filter(|item| !is_meta(item)).map(|item| Written { span: item.span(), is_exact: true }).collect()
}

pub fn of_path(block: Item, steps: &[Step]) -> Vec<Written> {
    let Some((Step::Attr(name), rest)) = steps.split_first() else { return Vec::new() };
    let mut items: Vec<_> = block.children().filter(|&item| sets(item, name)).collect();
    let rest = match (&items[..], rest) {
        (&[argument], _) if !argument.is_block() => return in_argument(argument, rest),
        (_, [Step::Index(index), rest @ ..]) => {
            // Nothing in the text says how many blocks a `dynamic` one makes.
            let (index, fixed) = (*index as usize, items.iter().take_while(|&&item| !is_dynamic(item)).count());
            if index >= fixed {
                let possible = items[fixed..].iter().flat_map(|&item| in_block(item, rest));
                return possible.map(|each| Written { is_exact: false, ..each }).collect();
            }
            items = vec![items[index]];
            rest
        }
        _ => rest,
    };
    items.into_iter().flat_map(|item| in_block(item, rest)).collect()
}

fn is_dynamic(item: Item) -> bool {
    item.is_block() && item.is_named("dynamic")
}

fn in_block(block: Item, steps: &[Step]) -> Vec<Written> {
    if steps.is_empty() {
        return vec![Written { span: block.span(), is_exact: true }];
    }
    let body = if is_dynamic(block) { block.blocks("content").next() } else { Some(block) };
    body.map(|body| of_path(body, steps)).unwrap_or_default()
}

fn in_argument(argument: Item, steps: &[Step]) -> Vec<Written> {
    let whole = vec![Written { span: argument.span(), is_exact: steps.is_empty() }];
    // The parts of a value in JSON have no spans.
    if steps.is_empty() || argument.document.is_json() {
        return whole;
    }
    let Some(inner) = argument.expression().ok().and_then(|value| in_value(&value, steps)) else { return whole };
    let start = argument.body().start;
    inner.into_iter().map(|each| Written { span: start + each.span.start..start + each.span.end, ..each }).collect()
}

/// `None` if the text does not show the parts of the value. The spans are counted from the start of the argument's value.
fn in_value(value: &Expression, steps: &[Step]) -> Option<Vec<Written>> {
    let (step, rest) = steps.split_first()?;
    let in_part = |span: Span, part| in_value(part, rest).unwrap_or(vec![Written { span, is_exact: rest.is_empty() }]);
    match (value, step) {
        (Expression::Object(members), Step::Attr(name) | Step::Key(name)) => {
            match members.iter().filter(|(key, _)| expression::key(key).as_ref() == Some(name)).last() {
                Some((key, member)) => Some(in_part(key.span()?.start..member.expr().span()?.end, member.expr())),
                None => members.iter().all(|(key, _)| expression::key(key).is_some()).then(Vec::new),
            }
        }
        (Expression::Array(elements), Step::Index(index)) => match elements.get(*index as usize) {
            Some(element) => Some(in_part(element.span()?, element)),
            None => Some(Vec::new()),
        },
        (Expression::FuncCall(call), _) if call.name.name.as_str() == "merge" => {
            let each: Vec<_> = call.args.iter().map(|argument| in_value(argument, steps)).collect();
            let is_all_shown = each.iter().all(Option::is_some);
            let found: Vec<_> = each.into_iter().flatten().flatten().collect();
            (is_all_shown || !found.is_empty()).then_some(found)
        }
        _ => None,
    }
}

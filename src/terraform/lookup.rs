//! Finds what a block writes at an attribute path, through nested blocks and into values.

use std::sync::Arc;

use hcl_edit::expr::Expression;

use super::found::{Found, What};
use super::module::Module;
use super::resource::Resource;
use super::truth::Truth;
use crate::syntax::{AttrPath, Item, Step};

impl<'a> Module<'a> {
    /// Empty if the resource certainly writes nothing there. Without an index, a path reaches
    /// every block of its name.
    pub fn lookup(&self, resource: &Resource<'a>, path: &AttrPath) -> Vec<Found<'a>> {
        // An override's argument or blocks replace all earlier ones of the name.
        let mut by_part = resource.parts().rev().map(|part| self.in_block(part.block(), path.root(), Truth::True));
        self.descend(by_part.find(|found| !found.is_empty()).unwrap_or_default(), &path.steps()[1..])
    }

    pub fn lookup_in(&self, block: Item<'a>, path: &AttrPath) -> Vec<Found<'a>> {
        self.descend(self.in_block(block, path.root(), Truth::True), &path.steps()[1..])
    }

    fn descend(&self, found: Vec<Found<'a>>, steps: &[Step]) -> Vec<Found<'a>> {
        steps.iter().fold(found, |found, step| match step {
            Step::Index(index) if found.iter().all(|each| matches!(each.what, What::Block(_))) => {
                nth_block(found, *index)
            }
            _ => found.iter().flat_map(|each| self.step_into(each, step)).collect(),
        })
    }

    fn in_block(&self, block: Item<'a>, name: &str, exists: Truth) -> Vec<Found<'a>> {
        let found = |item: Item<'a>| {
            if item.is_named(name) {
                return Some(Found {
                    exists,
                    what: if item.is_block() { What::Block(item) } else { What::Argument(item) },
                });
            }
            if !item.is_named("dynamic") || item.label(0)? != name {
                return None;
            }
            let exists =
                exists.and(|| item.argument("for_each").map_or(Truth::Undecided, |each| self.yields_any(each)));
            Some(Found { exists, what: What::Block(item.blocks("content").next()?) })
        };
        block.children().filter_map(found).collect()
    }

    fn step_into(&self, found: &Found<'a>, step: &Step) -> Vec<Found<'a>> {
        if let What::Block(block) = found.what {
            return step.name().map(|name| self.in_block(block, name, found.exists)).unwrap_or_default();
        }
        let opaque = || vec![Found { exists: found.exists.min(Truth::Undecided), what: What::Opaque }];
        let part = |value: Arc<Expression>| Found { exists: found.exists, what: What::Value(value) };
        let Some(value) = self.value(found) else { return opaque() };
        match (&*value, step) {
            (Expression::Null(_), _) => Vec::new(),
            (Expression::Array(elements), Step::Index(index)) => {
                let element = usize::try_from(*index).ok().and_then(|index| elements.get(index));
                element.map(|element| part(Arc::new(element.clone()))).into_iter().collect()
            }
            (Expression::Array(elements), _) => {
                let objects = elements.iter().filter(|element| element.is_object());
                objects.flat_map(|element| self.step_into(&part(Arc::new(element.clone())), step)).collect()
            }
            // In JSON, a single nested block is written as an object.
            (Expression::Object(_), Step::Index(0)) => vec![found.clone()],
            (_, Step::Index(_)) => opaque(),
            (_, Step::Attr(key) | Step::Key(key)) => {
                let map = self.map(&value);
                match map.entries.get(key) {
                    Some(value) => vec![part(Arc::clone(value))],
                    None if map.opaque.is_empty() => Vec::new(),
                    None => opaque(),
                }
            }
        }
    }

    /// The expression found, with the locals that it merely names replaced by theirs.
    pub fn value(&self, found: &Found) -> Option<Arc<Expression>> {
        match &found.what {
            What::Argument(argument) => Some(self.resolve(argument.expression().ok()?)),
            What::Value(value) => Some(self.resolve(value.clone())),
            What::Block(_) | What::Opaque => None,
        }
    }

    /// Whether a `count` or `for_each` makes at least one of something.
    fn yields_any(&self, argument: Item) -> Truth {
        self.repetitions(argument).map(|count| count > 0).into()
    }

    fn repetitions(&self, argument: Item) -> Option<usize> {
        let mut value = self.resolve(argument.expression().ok()?);
        if let Expression::FuncCall(call) = &*value
            && matches!(call.name.name.as_str(), "toset" | "tomap" | "tolist")
        {
            value = self.resolve(Arc::new(call.args.get(0)?.clone()));
        }
        match &*value {
            Expression::Number(count) => usize::try_from(count.as_u64()?).ok(),
            Expression::Array(elements) => Some(elements.len()),
            Expression::Object(members) => Some(members.len()),
            _ => None,
        }
    }

    /// How many instances the resource has, unless that depends on something.
    pub fn instances(&self, resource: &Resource) -> Option<usize> {
        // OpenTofu's `enabled` is a `count` of zero or one.
        let enabled =
            resource.parts().rev().find_map(|part| part.block().blocks("lifecycle").next()?.argument("enabled"));
        match (enabled, resource.argument("count").or_else(|| resource.argument("for_each"))) {
            (Some(enabled), _) => self.resolve(enabled.expression().ok()?).as_bool().map(usize::from),
            (None, Some(repeat)) => self.repetitions(repeat),
            (None, None) => Some(1),
        }
    }
}

fn nth_block(mut blocks: Vec<Found<'_>>, index: u64) -> Vec<Found<'_>> {
    blocks.retain(|block| block.exists != Truth::False);
    if blocks.iter().all(|block| block.exists == Truth::True) || (blocks.len(), index) == (1, 0) {
        return blocks.into_iter().nth(usize::try_from(index).unwrap_or(usize::MAX)).into_iter().collect();
    }
    blocks.into_iter().map(|block| Found { exists: Truth::Undecided, ..block }).collect()
}

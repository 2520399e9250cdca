//! What can be told about a value without evaluating it: following locals, and reading maps
//! through `merge`.

use std::rc::Rc;
use std::sync::Arc;

use hcl_edit::expr::{Expression, FuncCall, Traversal, TraversalOperator};
use hcl_edit::visit::{self, Visit};

use super::found::{Found, MapView, What};
use super::mention::{Mention, Mentions};
use super::module::Module;
use crate::syntax::{Item, expression};

/// How many locals one question may follow. It ends cycles, and locals that each use the next twice.
const FUEL: usize = 200;

impl Module<'_> {
    pub(super) fn resolve(&self, value: Arc<Expression>) -> Arc<Expression> {
        Follower { module: self, fuel: FUEL }.resolve(value)
    }

    pub fn map(&self, value: &Arc<Expression>) -> Rc<MapView> {
        let read = || {
            let mut view = MapView::default();
            Follower { module: self, fuel: FUEL }.read_map(Arc::clone(value), &mut view);
            (Arc::clone(value), Rc::new(view))
        };
        Rc::clone(&self.known.maps.borrow_mut().entry(Arc::as_ptr(value)).or_insert_with(read).1)
    }

    pub fn mentions(&self, found: &Found) -> Mentions {
        let mut collector = Collector {
            follower: Follower { module: self, fuel: FUEL },
            found: Mentions::default(),
            is_certain: true,
            is_picking: false,
        };
        match &found.what {
            What::Block(item) | What::Argument(item) => collector.visit_item(*item),
            What::Value(value) => collector.visit_expr(value),
            What::Opaque => collector.found.is_opaque = true,
        }
        collector.found
    }
}

/// The name that a step of a traversal selects, if it is fixed.
fn selected(operator: &TraversalOperator) -> Option<String> {
    match operator {
        TraversalOperator::GetAttr(name) => Some(name.as_str().to_owned()),
        TraversalOperator::Index(key) => expression::string(key),
        _ => None,
    }
}

struct Follower<'m, 'a> {
    module: &'m Module<'a>,
    fuel: usize,
}

impl Follower<'_, '_> {
    fn resolve(&mut self, value: Arc<Expression>) -> Arc<Expression> {
        match &*value {
            Expression::Parenthesis(inner) => self.resolve(Arc::new(inner.inner().clone())),
            Expression::Traversal(traversal) => match self.follow_local(traversal) {
                Some((target, true)) => self.resolve(target),
                _ => value,
            },
            _ => value,
        }
    }

    /// As much of `local.a.b` as can be followed, and whether that is all of it.
    fn follow_local(&mut self, traversal: &Traversal) -> Option<(Arc<Expression>, bool)> {
        traversal.expr.as_variable().filter(|root| root.as_str() == "local")?;
        self.fuel = self.fuel.checked_sub(1)?;
        let (name, rest) = traversal.operators.split_first()?;
        let mut value = self.module.local(&selected(name)?)?.expression().ok()?;
        for operator in rest {
            let mut view = MapView::default();
            self.read_map(value.clone(), &mut view);
            match selected(operator).and_then(|key| view.entries.swap_remove(&key)) {
                Some(inner) if view.opaque.is_empty() => value = inner,
                _ => return Some((value, false)),
            }
        }
        Some((value, true))
    }

    fn read_map(&mut self, value: Arc<Expression>, view: &mut MapView) {
        let value = self.resolve(value);
        match &*value {
            Expression::Null(_) => {}
            Expression::Object(members) => {
                for (key, member) in members {
                    let member = Arc::new(member.expr().clone());
                    match expression::key(key) {
                        Some(key) => drop(view.entries.insert(key, member)),
                        None => view.opaque.push(member),
                    }
                }
            }
            Expression::FuncCall(call) if matches!(call.name.name.as_str(), "merge" | "tomap") => {
                call.args.iter().for_each(|argument| self.read_map(Arc::new(argument.clone()), view));
            }
            _ => view.opaque.push(value),
        }
    }
}

struct Collector<'m, 'a> {
    follower: Follower<'m, 'a>,
    found: Mentions,
    is_certain: bool,
    /// Inside a function that takes only a part of its argument.
    is_picking: bool,
}

impl Collector<'_, '_> {
    fn note(&mut self, mention: Mention) {
        if self.is_certain { &mut self.found.certain } else { &mut self.found.possible }.insert(mention);
    }

    fn visit_item(&mut self, item: Item) {
        if item.is_block() {
            return item.children().for_each(|child| self.visit_item(child));
        }
        match item.expression() {
            Ok(value) => self.visit_expr(&value),
            Err(_) => self.found.is_unreadable = true,
        }
    }
}

impl Visit for Collector<'_, '_> {
    fn visit_func_call(&mut self, call: &FuncCall) {
        self.note(Mention::Function(call.name.name.as_str().to_owned()));
        let was_picking = self.is_picking;
        self.is_picking |=
            matches!(call.name.name.as_str(), "lookup" | "element" | "slice" | "keys" | "length" | "contains");
        visit::visit_func_call(self, call);
        self.is_picking = was_picking;
    }

    fn visit_traversal(&mut self, traversal: &Traversal) {
        match traversal.expr.as_variable().map(|root| root.as_str()) {
            Some("local") => match self.follower.follow_local(traversal) {
                Some((target, is_whole)) => {
                    let was_certain = self.is_certain;
                    self.is_certain &= is_whole && !self.is_picking;
                    self.visit_expr(&target);
                    self.is_certain = was_certain;
                }
                None => self.found.is_unreadable = true,
            },
            Some(root) => {
                let steps = traversal.operators.iter().map_while(|operator| selected(operator)).take(2);
                self.note(Mention::of_reference(&Vec::from_iter([root.to_owned()].into_iter().chain(steps))));
            }
            // What an index is made from picks the value, but is no part of it.
            None => {
                let was_picking = std::mem::replace(&mut self.is_picking, true);
                self.visit_expr(&traversal.expr);
                self.is_picking = was_picking;
            }
        }
    }
}

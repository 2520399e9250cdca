//! What can be told about a value without evaluating it: following locals, and reading maps
//! through `merge`.

use std::collections::BTreeSet;
use std::sync::Arc;

use hcl_edit::expr::{Expression, FuncCall, Traversal, TraversalOperator};
use hcl_edit::visit::{self, Visit};
use indexmap::IndexMap;

use super::lookup::{Found, What};
use super::module::Module;
use super::truth::Truth;
use crate::syntax::{Item, expression};

/// How many locals one question may follow. It ends cycles, and locals that each use the next twice.
const FUEL: usize = 200;

/// The parts of a map that can be seen, and those that cannot.
#[derive(Default)]
pub struct MapView {
    pub entries: IndexMap<String, Arc<Expression>>,
    pub opaque: Vec<Arc<Expression>>,
}

/// The functions and the objects that a value is made from.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mention {
    Function(String),
    /// `TYPE.NAME`, `data.TYPE.NAME` or `var.NAME`.
    Reference(String),
}

#[derive(Debug, Default)]
pub struct Mentions {
    pub certain: BTreeSet<Mention>,
    /// In a local of which the value may use only some other part.
    pub possible: BTreeSet<Mention>,
    pub is_incomplete: bool,
}

impl Mentions {
    pub fn any(&self, wanted: impl Fn(&Mention) -> bool) -> Truth {
        match (self.certain.iter().any(&wanted), self.possible.iter().any(&wanted) || self.is_incomplete) {
            (true, _) => Truth::True,
            (_, true) => Truth::Undecided,
            _ => Truth::False,
        }
    }
}

impl Module<'_> {
    pub(super) fn resolve(&self, value: Arc<Expression>) -> Arc<Expression> {
        Follower { module: self, fuel: FUEL }.resolve(value)
    }

    pub fn map(&self, value: Arc<Expression>) -> MapView {
        let mut view = MapView::default();
        Follower { module: self, fuel: FUEL }.read_map(value, &mut view);
        view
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
            What::Opaque => collector.found.is_incomplete = true,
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
            match selected(operator).and_then(|key| view.entries.swap_remove(&key)).filter(|_| view.opaque.is_empty()) {
                Some(inner) => value = inner,
                None => return Some((value, false)),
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
            Err(_) => self.found.is_incomplete = true,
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
                None => self.found.is_incomplete = true,
            },
            Some(root) => {
                let names = traversal
                    .operators
                    .iter()
                    .map_while(|operator| selected(operator))
                    .take(if root == "data" { 2 } else { 1 });
                self.note(Mention::Reference(names.fold(root.to_owned(), |address, name| format!("{address}.{name}"))));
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

impl Mention {
    pub fn reference(&self) -> Option<&str> {
        match self {
            Self::Reference(address) => Some(address),
            Self::Function(_) => None,
        }
    }

    pub fn is_call_to(&self, function: &str) -> bool {
        matches!(self, Self::Function(name) if name == function)
    }
}

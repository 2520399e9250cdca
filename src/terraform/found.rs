//! What a block writes at an attribute path.

use std::sync::Arc;

use hcl_edit::expr::Expression;
use indexmap::IndexMap;

use super::truth::Truth;
use crate::syntax::Item;

#[derive(Debug, Clone)]
pub struct Found<'a> {
    /// Undecided in a `dynamic` block that may yield nothing.
    pub exists: Truth,
    pub what: What<'a>,
}

#[derive(Debug, Clone)]
pub enum What<'a> {
    Block(Item<'a>),
    Argument(Item<'a>),
    /// A part of an argument's value.
    Value(Arc<Expression>),
    /// The path leads into a value that cannot be seen, such as a variable's.
    Opaque,
}

/// The parts of a map that can be seen, and those that cannot.
#[derive(Default)]
pub struct MapView {
    pub entries: IndexMap<String, Arc<Expression>>,
    pub opaque: Vec<Arc<Expression>>,
}

impl Found<'_> {
    /// Whether it is an argument whose expression is past the limits of the parser.
    pub fn is_unreadable(&self) -> bool {
        matches!(self.what, What::Argument(argument) if argument.expression().is_err())
    }
}

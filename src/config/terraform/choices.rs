//! The ways that the branches go in one evaluation, and the branch that its answer turns out to depend on.

use crate::language::eval::{Branch, Unresolved};

#[derive(Debug, Clone, Default)]
pub struct Choices {
    /// Each branch that is followed, with the way that it goes, in the order in which they were decided.
    pub(super) made: Vec<(Branch, usize)>,
    /// The first branch that the answer depends on and that is not followed, with why it is open.
    pub wanted: Option<(Branch, String)>,
    /// Why this is only one of several ways in which the values may turn out.
    pub reason: Option<String>,
}

impl Choices {
    /// Notes that the answer might be another if more were known of this value.
    pub fn depend_on(&mut self, unresolved: &Unresolved) {
        if let Some(branch) =
            unresolved.branch().filter(|&branch| self.wanted.is_none() && self.way_of(branch).is_none())
        {
            self.wanted = Some((branch, unresolved.to_string()));
        }
    }

    pub fn way_of(&self, branch: Branch) -> Option<usize> {
        self.made.iter().find(|(made, _)| *made == branch).map(|(_, way)| *way)
    }

    /// These choices and one more, for each way that the branch can go.
    pub fn for_each_way(&self, branch: Branch, reason: &str) -> impl DoubleEndedIterator<Item = Self> {
        (0..branch.ways).map(move |way| Self {
            made: [&self.made[..], &[(branch, way)]].concat(),
            wanted: None,
            reason: self.reason.clone().or_else(|| Some(reason.to_owned())),
        })
    }
}

//! One way in which a module is used.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use indexmap::map::Entry;

use crate::config::terraform::{SourceLines, StartId, WrittenAt};
use crate::language::eval::{Branch, Members};
use crate::system::limits;

/// A question has more combinations than the limits allow.
#[derive(Debug, Clone, Copy)]
pub struct TooMany;

/// Which uses of a module a question is asked in. What holds in the likely cases is proven only if it holds in all
/// possible ones, and those are looked at only then.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cases {
    /// The roots that can prove something, with their files and defaults as they are.
    Likely,
    /// Those, and all that can only object: examples, hidden and ignored files, callers that are not understood, and
    /// the values that a pipeline may pass in place of a root's defaults.
    Possible,
}

/// What a question has been seen to depend on.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Dependencies {
    pub variables: BTreeSet<String>,
    pub branches: Branches,
}

/// Branches that are evaluated in the callers, each with why it is open.
pub(super) type Branches = BTreeMap<Branch, String>;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Use {
    /// The variables that were asked for. `None` if a call on the way has no instance.
    pub values: Option<Arc<Members>>,
    pub proves: ProofScope,
}

/// The modules for which a use, or a file that gives it values, counts as proof. It can object for any.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum ProofScope {
    All,
    /// It lies in this folder of examples or tests, or in this hidden or ignored one.
    Within(Arc<Path>),
    /// It starts in a library, whose own callers are elsewhere, or in something that is not understood.
    Nothing,
}

impl ProofScope {
    pub fn holds_in(&self, directory: &Path) -> bool {
        match self {
            Self::All => true,
            Self::Within(folder) => directory.starts_with(folder),
            Self::Nothing => false,
        }
    }

    /// Whether it is one of the cases for a module in `directory`.
    pub fn is_among(&self, cases: Cases, directory: &Path) -> bool {
        cases == Cases::Possible || *self == Self::Nothing || self.holds_in(directory)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Provenance {
    /// Where the values are written.
    pub sources: SourceLines,
    /// The calls and the units that lead here.
    pub callers: SourceLines,
    /// Why this is only one of the ways in which those may turn out.
    pub open: Option<String>,
}

#[derive(Debug, Default)]
pub(super) struct UseSet(pub IndexMap<Use, UseDetails, RandomState>);

/// Where the uses that have the same values come from.
#[derive(Debug, Clone, Default)]
pub(super) struct UseDetails {
    /// Where the first of them gets its other variables, if it is a root. One evaluation then serves all questions.
    pub start: Option<StartId>,
    /// This and `provenance` cover all of those uses.
    pub written_at: Arc<WrittenAt>,
    pub provenance: Provenance,
}

impl Provenance {
    pub fn absorb(&mut self, other: &Self) {
        self.sources.absorb(&other.sources);
        self.callers.absorb(&other.callers);
        if self.open.is_none() {
            self.open.clone_from(&other.open);
        }
    }
}

impl UseSet {
    pub fn of((usage, example): (Use, UseDetails)) -> Self {
        Self([(usage, example)].into_iter().collect())
    }

    pub fn add(&mut self, (usage, example): (Use, UseDetails)) -> Result<(), TooMany> {
        match self.0.entry(usage) {
            Entry::Occupied(known) => {
                let known = known.into_mut();
                known.provenance.absorb(&example.provenance);
                for (name, sources) in Arc::make_mut(&mut known.written_at) {
                    example.written_at.get(name).into_iter().for_each(|more| sources.absorb(more));
                }
            }
            Entry::Vacant(place) => {
                place.insert(example);
            }
        }
        if self.0.len() > limits::COMBINATIONS { Err(TooMany) } else { Ok(()) }
    }
}

//! One way in which a module is used.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::eval::Members;
use crate::limits;
use crate::terraform::Source;

/// A report names no more places than this for one value.
const MOST_SOURCES: usize = 16;

/// A question has more combinations than the limits allow.
#[derive(Debug, Clone, Copy)]
pub struct TooMany;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Use {
    /// The variables that were asked for. `None` if a call on the way has no instance.
    pub values: Option<Arc<Members>>,
    /// False if the chain of calls starts in a library, whose own callers are elsewhere.
    pub is_rooted: bool,
    /// The folder of examples or tests that the chain starts in. It is no use of a module outside that.
    pub fence: Option<Arc<Path>>,
}

#[derive(Debug, Clone, Default)]
pub struct Provenance {
    /// Where the values are written.
    pub sources: BTreeSet<Source>,
    /// The calls and the units that lead here.
    pub callers: BTreeSet<Source>,
    /// Why this is only one of the ways in which those may turn out.
    pub open: Option<String>,
}

#[derive(Debug, Default)]
pub(super) struct UseSet(pub IndexMap<Use, Provenance>);

impl Provenance {
    pub fn absorb(&mut self, other: &Self) {
        for (own, more) in [(&mut self.sources, &other.sources), (&mut self.callers, &other.callers)] {
            own.extend(more.iter().take(MOST_SOURCES.saturating_sub(own.len())).cloned());
        }
        if self.open.is_none() {
            self.open.clone_from(&other.open);
        }
    }
}

impl UseSet {
    pub fn add(&mut self, usage: Use, provenance: &Provenance) -> Result<(), TooMany> {
        self.0.entry(usage).or_default().absorb(provenance);
        if self.0.len() > limits::COMBINATIONS { Err(TooMany) } else { Ok(()) }
    }
}

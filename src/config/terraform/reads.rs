//! What an evaluation has read. It is kept with each value that is remembered, so that using the value again tells
//! as much as working it out did.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};

use super::outline::FileLine;
use super::source_lines::SourceLines;
use crate::language::eval::Branch;

/// A report names few places for one value, and a local may lead to thousands.
const MOST_SOURCES: usize = 64;

/// For each variable, the places in callers and `.tfvars` files that its value comes from.
pub type WrittenAt = BTreeMap<String, SourceLines>;

#[derive(Debug, Default)]
pub struct Reads {
    list: Vec<ReadRecord>,
    /// Whether the value may be another in another use of the module.
    pub(super) depends_on_use: bool,
    has_variables: bool,
    has_assumptions: bool,
}

#[derive(Debug)]
enum ReadRecord {
    Source(Arc<FileLine>),
    /// Of the first module.
    Variable(String),
    /// A variable of the first module that only served to rule something out.
    Consulted(String),
    Open(Assumption),
    /// All that went into a value that is remembered.
    Through(Arc<Reads>),
}

/// Something that may be another in the next evaluation of the same use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Assumption {
    Branch(Branch),
    /// Whether the instances of a resource type are told apart, by a hash of the type.
    Instances(u64),
}

impl Assumption {
    pub fn instances_of(resource_type: &str) -> Self {
        Self::Instances(FixedState::default().hash_one(resource_type))
    }
}

impl Reads {
    pub fn note(&mut self, source: impl Into<Arc<FileLine>>) {
        self.list.push(ReadRecord::Source(source.into()));
    }

    pub(super) fn note_variable(&mut self, variable: &str) {
        self.list.push(ReadRecord::Variable(variable.to_owned()));
        self.has_variables = true;
    }

    pub(super) fn note_assumption(&mut self, open: Assumption) {
        self.list.push(ReadRecord::Open(open));
        (self.has_assumptions, self.depends_on_use) = (true, true);
    }

    /// Whether it has come across one of these. `known` keeps the answers for what it has read through.
    pub(super) fn assumes_any(&self, changed: &[Assumption], known: &mut HashMap<*const Self, bool>) -> bool {
        if !self.has_assumptions {
            return false;
        }
        if let Some(&assumes_any) = known.get(&std::ptr::from_ref(self)) {
            return assumes_any;
        }
        let assumes_any = self.list.iter().any(|read| match read {
            ReadRecord::Open(open) => changed.contains(open),
            ReadRecord::Through(inner) => inner.assumes_any(changed, known),
            ReadRecord::Source(_) | ReadRecord::Variable(_) | ReadRecord::Consulted(_) => false,
        });
        known.insert(self, assumes_any);
        assumes_any
    }

    pub(super) fn include(&mut self, other: &Arc<Self>) {
        self.depends_on_use |= other.depends_on_use;
        self.has_variables |= other.has_variables;
        self.has_assumptions |= other.has_assumptions;
        if !other.list.is_empty() {
            self.list.push(ReadRecord::Through(Arc::clone(other)));
        }
    }

    pub fn mark(&self) -> usize {
        self.list.len()
    }

    /// For a search that has only ruled something out. The variables and branches that it met still count.
    pub fn forget_sources_since(&mut self, mark: usize) {
        let later = Self { list: self.list.split_off(mark), ..*self };
        self.list.extend(later.open().collect::<BTreeSet<_>>().into_iter().map(ReadRecord::Open));
        self.list.extend(later.variables().collect::<BTreeSet<_>>().into_iter().cloned().map(ReadRecord::Consulted));
    }

    /// Where the values are written that were read after the mark.
    pub fn sources_since(&self, mark: usize, variables: &WrittenAt) -> SourceLines {
        let (mut sources, mut seen) = (SourceLines::default(), HashSet::default());
        for read in Self::walk(&self.list[mark..], |_| true) {
            match read {
                _ if sources.iter().len() >= MOST_SOURCES => break,
                ReadRecord::Source(source) => sources.insert(source),
                ReadRecord::Variable(name)
                    if let Some(lines) = variables.get(name)
                        && seen.insert(name) =>
                {
                    lines.iter().for_each(|line| sources.insert(line))
                }
                _ => {}
            }
        }
        sources
    }

    /// In the order in which they were met.
    pub fn branches(&self) -> impl Iterator<Item = Branch> {
        self.open().filter_map(|open| if let Assumption::Branch(branch) = open { Some(branch) } else { None })
    }

    fn open(&self) -> impl Iterator<Item = Assumption> {
        self.all(|reads| reads.has_assumptions)
            .filter_map(|read| if let ReadRecord::Open(open) = read { Some(*open) } else { None })
    }

    /// Those of the first module. One may come more than once.
    pub fn variables(&self) -> impl Iterator<Item = &String> {
        self.all(|reads| reads.has_variables).filter_map(|read| match read {
            ReadRecord::Variable(name) | ReadRecord::Consulted(name) => Some(name),
            _ => None,
        })
    }

    fn all(&self, is_entered: impl Fn(&Self) -> bool) -> impl Iterator<Item = &ReadRecord> {
        Self::walk(if is_entered(self) { &self.list } else { &[] }, is_entered)
    }

    fn walk(list: &[ReadRecord], is_entered: impl Fn(&Self) -> bool) -> impl Iterator<Item = &ReadRecord> {
        let mut pending = vec![list.iter()];
        let mut seen = HashSet::default();
        std::iter::from_fn(move || {
            loop {
                match pending.last_mut()?.next() {
                    Some(ReadRecord::Through(inner)) if is_entered(inner) && seen.insert(Arc::as_ptr(inner)) => {
                        pending.push(inner.list.iter());
                    }
                    Some(ReadRecord::Through(_)) => {}
                    Some(read) => return Some(read),
                    None => {
                        pending.pop();
                    }
                }
            }
        })
    }
}

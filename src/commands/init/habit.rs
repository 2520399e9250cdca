//! What a project's resources usually ignore.

use std::path::PathBuf;

use crate::language::address::Address;
use crate::language::syntax::AttrPath;
use crate::rules::Protected;

/// One resource, as `init` sees it.
#[derive(Debug)]
pub struct SurveyedResource {
    pub directory: PathBuf,
    pub address: Address,
    /// Someone else's module has to keep a habit too, but does not make one.
    pub is_users: bool,
    pub ignores_all: bool,
    pub listed: Vec<AttrPath>,
    /// Those of them that a new rule could write.
    pub usable: Vec<UsableEntry>,
    /// Those that a rule which is on asks for already, under its own condition.
    pub explained: Vec<AttrPath>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct UsableEntry {
    pub path: AttrPath,
    pub protected: Option<Protected>,
    /// The `when` of a built-in rule that is off, and that knows why this resource drifts there.
    pub condition: Option<String>,
}

/// What becomes one rule.
#[derive(Debug, Clone)]
pub struct Habit {
    pub id: String,
    pub paths: Vec<AttrPath>,
    pub shares: Vec<HabitShare>,
    pub protected: Option<Protected>,
    /// The text of its `when`.
    pub condition: Option<String>,
    /// The resources that do not follow it, each with its directory.
    pub exceptions: Vec<(PathBuf, Address)>,
}

/// How many resources of one type follow a habit.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct HabitShare {
    pub resource_type: String,
    pub followers: usize,
    pub total: usize,
}

impl Habit {
    pub fn followers(&self) -> usize {
        self.shares.iter().map(|share| share.followers).sum()
    }

    pub fn total(&self) -> usize {
        self.shares.iter().map(|share| share.total).sum()
    }
}

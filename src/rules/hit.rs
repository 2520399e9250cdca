//! What a rule wants on one resource.

use std::sync::{Arc, LazyLock};

use super::decision::Decision;
use crate::config::schema::Refusal;
use crate::config::terraform::{Evidence, FileLine, Module, Resource, Truth};
use crate::language::address::ResourceAddress;
use crate::language::lifecycle::LifecycleFlag;
use crate::language::syntax::AttrPath;

static NO_BASIS: LazyLock<Arc<Basis>> = LazyLock::new(Arc::default);

/// An entry that a rule wants in one resource's `ignore_changes`, and how sure that is.
///
/// A rule with `ignore = [tags["Owner"], node_count]` gives up to two hits for each resource that it matches.
#[derive(Debug)]
pub struct Hit {
    pub path: AttrPath,
    /// Whether the rule's condition holds or is undecided. A condition that is false gives no hit.
    pub truth: Truth,
    /// What a person has to decide before the entry may be written.
    pub decision: Option<Decision>,
    /// Whether the resource's type is known to have the attribute.
    pub evidence: Evidence,
    /// Whether the type was named without a wildcard, so that the attribute may be taken on trust.
    pub is_exact_type: bool,
    pub basis: Arc<Basis>,
}

/// A value that a rule wants for a flag of one resource, as from `set = { prevent_destroy = true }`.
#[derive(Debug)]
pub struct FlagHit {
    pub flag: LifecycleFlag,
    pub value: bool,
    /// Whether the condition holds or is undecided.
    pub truth: Truth,
    pub decision: Option<Decision>,
    pub basis: Arc<Basis>,
}

/// The cure that a rule advises for one resource.
#[derive(Debug)]
pub struct AdviceHit<'r> {
    /// The attributes that it is about.
    pub paths: Vec<AttrPath>,
    pub cure: &'r str,
    /// Whether the condition holds or is undecided.
    pub truth: Truth,
    pub basis: Arc<Basis>,
}

/// A path, how surely it is meant, and why it must not be written.
pub(super) type WantedPath = (AttrPath, Truth, Option<Decision>);

/// All that one rule wants on one resource, and that is not in force yet.
#[derive(Debug, Default)]
pub struct Hits {
    pub paths: Vec<Hit>,
    pub flags: Vec<FlagHit>,
}

/// What a condition's answer rests on.
#[derive(Debug, Default)]
pub struct Basis {
    /// Where the values that decided it are written.
    pub sources: Vec<FileLine>,
    pub triggers: Vec<Trigger>,
    pub doubt: Option<Doubt>,
}

/// A part of the code that makes a condition true.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Trigger {
    /// Another resource, such as the scaling target of a service.
    Resource(ResourceAddress, FileLine),
    /// An argument of the resource itself, such as `auto_scaling_enabled`.
    Argument(AttrPath),
}

/// Why a condition is undecided.
#[derive(Debug, Clone)]
pub enum Doubt {
    /// The evaluator's reason.
    Unknown(String),
    /// The places that make it true, and those that make it false.
    Disagreement(Vec<FileLine>, Vec<FileLine>),
    TooMany,
}

impl Hit {
    /// A path that is wanted for certain.
    pub fn new<'a>(module: &Module<'a>, resource: &Resource<'a>, path: AttrPath, is_exact_type: bool) -> Self {
        let evidence = module.evidence(resource, &path);
        let decision = match &evidence {
            Evidence::MayBeObject(value) => Some(Decision::MayBeObject(value.clone())),
            _ => module.unread_constraints(resource, &path).map(Decision::UnreadConstraints),
        };
        Self { path, truth: Truth::True, decision, evidence, is_exact_type, basis: NO_BASIS.clone() }
    }

    /// Whether the path is known to exist, or is taken on trust because its type was named.
    pub fn is_usable(&self) -> bool {
        matches!(
            (&self.evidence, self.is_exact_type),
            (Evidence::Exists | Evidence::MayBeObject(_), _) | (Evidence::None, true)
        )
    }

    /// A refusal that whoever asked for the path should hear of. A wildcard is expected to meet
    /// types without the attribute, but a spelling that cannot work is wrong everywhere.
    pub fn mistake(&self) -> Option<&Refusal> {
        match &self.evidence {
            Evidence::Refused(
                refusal @ (Refusal::Misspelt { .. } | Refusal::MetaArgument(_) | Refusal::WildcardKey(_)),
            ) => Some(refusal),
            Evidence::Refused(refusal) if self.is_exact_type => Some(refusal),
            _ => None,
        }
    }
}

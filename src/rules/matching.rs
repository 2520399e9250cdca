//! The paths that a rule wants ignored on one resource.

use std::cell::Cell;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::condition::Target;
use super::evaluate::Subject;
use super::rule::Rule;
use crate::address::ModulePath;
use crate::schema::Refusal;
use crate::syntax::{AttrPath, Step};
use crate::terraform::{Evidence, Found, Module, Resource, Truth, What};

#[derive(Debug)]
pub struct Hit {
    pub path: AttrPath,
    /// Never false.
    pub truth: Truth,
    pub hold: Option<Hold>,
    pub evidence: Evidence,
    pub is_exact_type: bool,
}

/// Why a path that is wanted is left to a person.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Hold {
    /// The rule's own `manual`.
    ByRule(String),
    /// The call to this function lies in a map whose keys cannot be told apart.
    InComputedMap(String),
    /// The provider's `default_tags` call this function.
    InDefaultTags(String),
    /// The path names a key of this value, which may be an object.
    MayBeObject(AttrPath),
    /// It depends on the provider's version, which this file may constrain, and the file cannot be read.
    UnreadConstraints(Arc<Path>),
}

impl Hit {
    /// A path that is wanted for certain.
    pub fn new<'a>(module: &Module<'a>, resource: &Resource<'a>, path: AttrPath, is_exact_type: bool) -> Self {
        let evidence = module.evidence(resource, &path);
        let hold = match &evidence {
            Evidence::MayBeObject(value) => Some(Hold::MayBeObject(value.clone())),
            _ => module.unread_constraints(resource, &path).map(Hold::UnreadConstraints),
        };
        Self { path, truth: Truth::True, hold, evidence, is_exact_type }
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

/// A path, how surely it is meant, and why it must not be written.
type Wanted = (AttrPath, Truth, Option<Hold>);

impl Rule {
    /// What the rule wants on `resource` that is not ignored yet.
    pub fn hits<'a>(&self, module: &Module<'a>, resource: &Resource<'a>, paths: &[ModulePath]) -> Vec<Hit> {
        let mut hits: Vec<Hit> = Vec::new();
        for case in &self.cases {
            let patterns = case.resources.iter().filter(|pattern| pattern.matches(resource.address(), paths));
            let Some(is_exact_type) = patterns.map(|pattern| pattern.resource_type.is_exact()).max() else { continue };
            let subject = Subject { module, resource, has_guessed_version: &Cell::new(false) };
            let holds =
                case.conditions.iter().fold(Truth::True, |truth, condition| truth.and(|| subject.decide(condition)));
            if holds == Truth::False {
                continue;
            }
            let doubt = if subject.has_guessed_version.get() { module.provider(resource).unread.clone() } else { None };
            for (path, truth, hold) in case.ignore.iter().flat_map(|target| subject.expand(target)) {
                if truth == Truth::False || resource.ignores(&path) {
                    continue;
                }
                let mut hit = Hit::new(module, resource, path, is_exact_type);
                hit.truth = truth.min(holds);
                let by_version = doubt.clone().map(|(file, _)| Hold::UnreadConstraints(file));
                hit.hold = hold.or_else(|| case.manual.clone().map(Hold::ByRule)).or(hit.hold).or(by_version);
                // A built-in rule was checked against the indexed versions, and vouches for no others.
                if self.is_built_in && matches!(hit.evidence, Evidence::None) && module.is_provider_indexed(resource) {
                    hit.is_exact_type = false;
                }
                hits.push(hit);
            }
        }
        if hits.len() > 1 {
            hits.sort_by_key(|hit| !hit.truth);
            let mut seen = HashSet::new();
            hits.retain(|hit| seen.insert(hit.path.clone()));
        }
        hits
    }
}

impl Subject<'_, '_> {
    fn expand(self, target: &Target) -> Vec<Wanted> {
        let key_of = |map: &AttrPath, key: String| map.join([Step::Key(key)]);
        match target {
            Target::Path(path) => vec![(path.clone(), Truth::True, None)],
            Target::IfSet(path) => {
                let is_written = |found: &Found| {
                    !matches!(found.what, What::Opaque) && found.exists.and(|| self.is_set(found)) != Truth::False
                };
                vec![(path.clone(), self.lookup(path).iter().any(is_written).into(), None)]
            }
            Target::KeysCalling { map, function } if self.module.may_call_anywhere(function) => {
                self.keys_calling(map, function)
            }
            Target::KeysCalling { .. } => Vec::new(),
            Target::CompanionKeys { map, companion, key } => {
                let keys = self.companions(companion).filter_map(|(other, truth)| {
                    let key = other.scalar(other.lookup(key).first()?)?.as_str()?.to_owned();
                    Some((key_of(map, key), truth, None))
                });
                keys.collect()
            }
        }
    }

    fn keys_calling(self, map: &AttrPath, function: &str) -> Vec<Wanted> {
        let calls = |value| self.calls(&Found { exists: Truth::True, what: What::Value(value) }, function);
        let mut wanted = Vec::new();
        for found in self.lookup(map).iter().filter(|found| self.module.may_call(found, function)) {
            let computed = |truth| (map.clone(), truth, Some(Hold::InComputedMap(function.to_owned())));
            if found.is_unreadable() {
                wanted.push(computed(Truth::Undecided));
            }
            let Some(value) = self.module.value(found) else { continue };
            let view = self.module.map(&value);
            wanted.push(computed(Truth::any(view.opaque.iter().cloned().map(calls))));
            let keys = view.entries.iter().map(|(key, value)| (Step::Key(key.clone()), calls(Arc::clone(value))));
            wanted.extend(keys.map(|(key, truth)| (map.join([key]), truth, None)));
        }
        let Some(provider) = self.module.provider_block(self.resource) else { return wanted };
        let defaults =
            self.module.lookup_in(provider, &AttrPath::attribute("default_tags").join(map.steps().iter().cloned()));
        let by_default = Truth::any(defaults.iter().map(|found| self.calls(found, function)));
        wanted.push((map.clone(), by_default, Some(Hold::InDefaultTags(function.to_owned()))));
        wanted
    }
}

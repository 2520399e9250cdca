//! The paths that a rule wants ignored on one resource.

use super::condition::Target;
use super::evaluate::Subject;
use super::rule::Rule;
use crate::schema::Refusal;
use crate::syntax::{AttrPath, Step};
use crate::terraform::{Evidence, Found, Module, Resource, Truth, What};

#[derive(Debug)]
pub struct Hit {
    pub path: AttrPath,
    /// Never false.
    pub truth: Truth,
    /// What a person has to do, if the path is not to be written.
    pub manual: Option<String>,
    pub evidence: Evidence,
    pub is_exact_type: bool,
}

impl Hit {
    /// Whether the path is known to exist, or is taken on trust because its type was named.
    pub fn is_usable(&self) -> bool {
        matches!((&self.evidence, self.is_exact_type), (Evidence::Exists, _) | (Evidence::None, true))
    }

    /// A refusal that whoever asked for the path should hear of. A wildcard is expected to meet
    /// types without the attribute, but a spelling that cannot work is wrong everywhere.
    pub fn mistake(&self) -> Option<&Refusal> {
        match &self.evidence {
            Evidence::Refused(refusal @ (Refusal::Misspelt { .. } | Refusal::MetaArgument(_))) => Some(refusal),
            Evidence::Refused(refusal) if self.is_exact_type => Some(refusal),
            _ => None,
        }
    }
}

/// A path, how surely it is meant, and why it must not be written.
type Wanted = (AttrPath, Truth, Option<String>);

impl Rule {
    /// What the rule wants on `resource` that is not ignored yet.
    pub fn hits<'a>(&self, module: &Module<'a>, resource: &Resource<'a>, calls: &[String]) -> Vec<Hit> {
        let subject = Subject { module, resource };
        let mut hits: Vec<Hit> = Vec::new();
        for case in &self.cases {
            let patterns = case.resources.iter().filter(|pattern| pattern.matches(resource, calls));
            let Some(is_exact_type) = patterns.map(|pattern| pattern.resource_type.is_exact()).max() else { continue };
            let holds =
                case.conditions.iter().fold(Truth::True, |truth, condition| truth.and(|| subject.decide(condition)));
            if holds == Truth::False {
                continue;
            }
            for (path, truth, manual) in case.ignore.iter().flat_map(|target| subject.expand(target)) {
                if truth == Truth::False || resource.ignored().covers(&path) {
                    continue;
                }
                let evidence = module.evidence(resource, &path);
                // A built-in rule was checked against the indexed versions, and vouches for no others.
                let is_trusted =
                    !(self.is_built_in && matches!(evidence, Evidence::None) && module.is_provider_indexed(resource));
                let manual = manual.or_else(|| case.manual.clone());
                hits.push(Hit {
                    path,
                    truth: truth.min(holds),
                    manual,
                    evidence,
                    is_exact_type: is_exact_type && is_trusted,
                });
            }
        }
        hits.sort_by_key(|hit| !hit.truth);
        let mut distinct: Vec<Hit> = Vec::new();
        for hit in hits {
            if !distinct.iter().any(|earlier| earlier.path == hit.path) {
                distinct.push(hit);
            }
        }
        distinct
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
        let maps = self.lookup(map).into_iter().filter(|found| self.module.may_call(found, function));
        for value in maps.filter_map(|found| self.module.value(&found)) {
            let view = self.module.map(value);
            let advice = format!(
                "The call to {function}() is inside a `for` or another computed map, where ignoring one key does not settle the plan. Set that key outside it, with merge()."
            );
            wanted.push((map.clone(), Truth::any(view.opaque.into_iter().map(calls)), Some(advice)));
            wanted
                .extend(view.entries.into_iter().map(|(key, value)| (map.join([Step::Key(key)]), calls(value), None)));
        }
        let Some(provider) = self.module.provider_block(self.resource) else { return wanted };
        let defaults =
            self.module.lookup_in(provider, &AttrPath::attribute("default_tags").join(map.steps().iter().cloned()));
        let by_default = Truth::any(defaults.iter().map(|found| self.calls(found, function)));
        if by_default != Truth::False {
            let advice = format!(
                "The provider's default_tags call {function}(), and no ignore_changes settles that. Take the tag out of default_tags."
            );
            wanted.push((map.clone(), by_default, Some(advice)));
        }
        wanted
    }
}

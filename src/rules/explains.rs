//! Whether a rule accounts for an entry, whoever wrote it.

use super::condition::{Condition, IgnoreItem};
use super::hit::Hit;
use super::query::ResourceQuery;
use super::rule::{Case, Rule};
use crate::language::syntax::AttrPath;

impl Rule {
    /// Whether the rule may want the path on this resource, or a path above or below it.
    pub(super) fn is_about(&self, query: ResourceQuery, path: &AttrPath) -> bool {
        let overlaps = |own: &AttrPath| own.overlaps(path);
        let mut cases = self.cases_naming(query, overlaps).peekable();
        if cases.peek().is_none() {
            return false;
        }
        cases.any(|case| case.written_conditions.is_empty()) || self.may_want(query, overlaps)
    }

    /// Whether the rule would ask for this entry, or might if more were known.
    pub fn explains(&self, query: ResourceQuery, path: &AttrPath) -> bool {
        self.could_write(query.resource.resource_type(), path) && self.may_want(query, |own| own == path)
    }

    /// The entry for an attribute that an imported object has, if all that the rule asks is that it is set.
    pub fn hit_on_import(&self, query: ResourceQuery, path: &AttrPath) -> Option<Hit> {
        let is_set = |condition: &Condition| matches!(condition, Condition::Set(own) if own == path);
        self.cases_naming(query, |own| own == path)
            .find(|case| case.manual.is_none() && case.conditions().iter().all(is_set))?;
        Some(Hit::new(query.module, query.resource, path.clone(), true))
            .filter(|hit| hit.is_usable() && !query.is_already_ignored(path))
    }

    /// The `when` under which the rule asks for this entry. `None` if it always does.
    pub fn condition_for(&self, query: ResourceQuery, path: &AttrPath) -> Option<String> {
        let cases = self.cases_naming(query, |own| own == path);
        let each = cases.map(|case| joined(&case.written_conditions, "&&"));
        joined(&each.collect::<Option<Vec<_>>>()?, "||")
    }

    fn cases_naming(&self, query: ResourceQuery, is_it: impl Fn(&AttrPath) -> bool) -> impl Iterator<Item = &Case> {
        let address = query.resource.address().clone();
        self.cases.iter().filter(move |case| {
            case.patterns_for(address.resource_type()).any(|pattern| pattern.matches(&address, &[]))
                && case
                    .ignore
                    .iter()
                    .any(|target| matches!(target, IgnoreItem::Path(own) | IgnoreItem::IfSet(own) if is_it(own)))
        })
    }

    fn may_want(&self, query: ResourceQuery, is_it: impl Fn(&AttrPath) -> bool) -> bool {
        self.hits(ResourceQuery { disregards_list: true, ..query }, &[]).paths.iter().any(|hit| is_it(&hit.path))
    }
}

fn joined(conditions: &[String], operator: &str) -> Option<String> {
    match conditions {
        [] => None,
        [only] => Some(only.clone()),
        all => Some(format!("({})", all.join(&format!(") {operator} (")))),
    }
}

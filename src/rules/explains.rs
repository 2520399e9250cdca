//! Whether a rule accounts for an entry, whoever wrote it.

use super::condition::Target;
use super::rule::{Case, Rule};
use super::subject::Inquiry;
use crate::language::syntax::AttrPath;

impl Rule {
    /// Whether the rule may want the path on this resource, or a path above or below it.
    pub(super) fn is_about(&self, inquiry: Inquiry, path: &AttrPath) -> bool {
        let overlaps = |own: &AttrPath| own.covers(path) || path.covers(own);
        let mut cases = self.cases_naming(inquiry, overlaps).peekable();
        if cases.peek().is_none() {
            return false;
        }
        cases.any(|case| case.conditions.is_empty()) || self.may_want(inquiry, overlaps)
    }

    /// Whether the rule would ask for this entry, or might if more were known.
    pub fn explains(&self, inquiry: Inquiry, path: &AttrPath) -> bool {
        self.could_write(inquiry.resource.resource_type(), path) && self.may_want(inquiry, |own| own == path)
    }

    /// The `when` under which the rule asks for this entry. `None` if it always does.
    pub fn condition_for(&self, inquiry: Inquiry, path: &AttrPath) -> Option<String> {
        let cases = self.cases_naming(inquiry, |own| own == path);
        let each = cases.map(|case| joined(&case.written_conditions, "&&"));
        joined(&each.collect::<Option<Vec<_>>>()?, "||")
    }

    fn cases_naming(&self, inquiry: Inquiry, is_it: impl Fn(&AttrPath) -> bool) -> impl Iterator<Item = &Case> {
        let address = inquiry.resource.address().clone();
        self.cases.iter().filter(move |case| {
            case.patterns_for(address.resource_type()).any(|pattern| pattern.matches(&address, &[]))
                && case
                    .ignore
                    .iter()
                    .any(|target| matches!(target, Target::Path(own) | Target::IfSet(own) if is_it(own)))
        })
    }

    fn may_want(&self, inquiry: Inquiry, is_it: impl Fn(&AttrPath) -> bool) -> bool {
        self.hits(Inquiry { disregards_list: true, ..inquiry }, &[]).paths.iter().any(|hit| is_it(&hit.path))
    }
}

fn joined(conditions: &[String], operator: &str) -> Option<String> {
    match conditions {
        [] => None,
        [only] => Some(only.clone()),
        all => Some(format!("({})", all.join(&format!(") {operator} (")))),
    }
}

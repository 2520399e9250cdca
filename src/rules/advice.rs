//! What a rule advises for one resource, where the cure is a change to the code and not an entry.

use super::condition::Condition;
use super::hit::AdviceHit;
use super::planned::ResourceInPlan;
use super::query::ResourceQuery;
use super::rule::{Case, CaseAdvice, Rule};
use crate::config::terraform::Truth;
use crate::language::address::ModulePath;
use crate::language::syntax::AttrPath;

impl Rule {
    /// One hit for each case that holds by the code, or is undecided. `paths` are the calls that lead to the resource.
    pub fn advice(&self, query: ResourceQuery, paths: &[ModulePath]) -> Vec<AdviceHit<'_>> {
        let mut hits = Vec::new();
        for (case, advice) in self.advising_cases(query, paths) {
            if let Some((truth, basis)) = case.holds(query) {
                hits.push(AdviceHit { paths: case.open_paths(query), cure: &advice.cure, truth, basis });
            }
        }
        hits
    }

    /// The cure for a change to this attribute, if the planned values show the cause. `planned` is called if needed.
    pub fn cure_by_plan<'p, 'a: 'p>(
        &self,
        query: ResourceQuery,
        paths: &[ModulePath],
        changed: &AttrPath,
        planned: impl Fn() -> &'p ResourceInPlan<'p, 'a>,
    ) -> Option<&str> {
        let holds = |condition| planned().decide(condition) == Truth::True;
        let (_, advice) = self.advising_cases(query, paths).find(|(case, _)| {
            case.about().iter().any(|path| path.overlaps(changed)) && case.conditions().iter().all(holds)
        })?;
        Some(&advice.cure)
    }

    fn advising_cases(&self, query: ResourceQuery, paths: &[ModulePath]) -> impl Iterator<Item = (&Case, &CaseAdvice)> {
        let cases = self.cases.iter().filter_map(|case| Some((case, case.advice.as_ref()?)));
        cases.filter(move |(case, _)| {
            let address = query.resource.address();
            case.patterns_for(address.resource_type()).any(|pattern| pattern.matches(address, paths))
                && (case.about().is_empty() || !case.open_paths(query).is_empty())
        })
    }
}

impl Case {
    /// An attribute that is ignored no longer changes, so there is nothing to advise, unless the entry is the cause.
    fn open_paths(&self, query: ResourceQuery) -> Vec<AttrPath> {
        let asks_about_entries =
            || self.conditions().iter().flat_map(Condition::tests).any(|test| matches!(test, Condition::Ignored(_)));
        self.about().iter().filter(|path| !query.is_already_ignored(path) || asks_about_entries()).cloned().collect()
    }
}

//! Whether any use of a module sets a map's key. An entry for that key would reach all of them.

use std::collections::BTreeSet;

use super::query::{ResourceInUse, ResourceQuery};
use crate::config::terraform::{Lookup, PathMatch, Truth};
use crate::language::eval::Value;
use crate::language::syntax::AttrPath;

impl ResourceQuery<'_, '_> {
    /// The answer for each of the keys, in their order.
    pub fn sets_in_some_use(self, keys: &[&AttrPath]) -> Vec<Truth> {
        let answers = self.all_answers(|subject| {
            let is_set = |found: &PathMatch| found.exists.and(|| (subject.value(found) != Value::Null).into());
            keys.iter().map(|key| Truth::any(subject.lookup(key).iter().map(is_set))).collect::<Vec<_>>()
        });
        let Some(answers) = answers else { return vec![Truth::Undecided; keys.len()] };
        (0..keys.len()).map(|position| Truth::any(answers.iter().map(|truths| truths[position]))).collect()
    }

    /// The keys that the map is known to have.
    pub fn keys_in_some_use(self, map: &AttrPath) -> BTreeSet<String> {
        if !self.writes(map) {
            return BTreeSet::new();
        }
        match self.all_answers(|subject| subject.keys(&subject.lookup(map))) {
            Some(answers) => answers.into_iter().flatten().collect(),
            None => self.module.values.keys(&self.module.lookup(self.resource, map)).into_iter().collect(),
        }
    }

    /// `None` if there are too many.
    fn all_answers<T>(self, question: impl Fn(&ResourceInUse) -> T) -> Option<Vec<T>> {
        let answers =
            Self { cases: self.uses.cases_in_use(self.folder), ..self }.in_each_use(question, |_| false).ok()?;
        Some(answers.into_iter().filter_map(|answer| Some(answer.value?.0)).collect())
    }
}

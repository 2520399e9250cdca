//! The `resources` of a rule, by their types. One rule can name hundreds, and every resource meets them.

use foldhash::HashMap;

use crate::address::ResourcePattern;

#[derive(Debug)]
pub(super) struct Patterns {
    /// As they are written.
    pub all: Vec<ResourcePattern>,
    by_exact_type: HashMap<String, Vec<usize>>,
    with_wildcards: Vec<usize>,
}

impl Patterns {
    pub fn new(all: Vec<ResourcePattern>) -> Self {
        let (mut by_exact_type, mut with_wildcards) = (HashMap::<_, Vec<_>>::default(), Vec::new());
        for (position, ResourcePattern { resource_type, .. }) in all.iter().enumerate() {
            if resource_type.is_exact() {
                by_exact_type.entry(resource_type.as_str().to_owned()).or_default().push(position);
            } else {
                with_wildcards.push(position);
            }
        }
        Self { all, by_exact_type, with_wildcards }
    }

    pub fn of_type(&self, resource_type: &str) -> impl Iterator<Item = &ResourcePattern> {
        let exact = self.by_exact_type.get(resource_type).into_iter().flatten();
        let others = self
            .with_wildcards
            .iter()
            .filter(move |&&position| self.all[position].resource_type.matches(resource_type));
        exact.chain(others).map(|&position| &self.all[position])
    }

    pub fn has_type(&self, resource_type: &str) -> bool {
        self.of_type(resource_type).next().is_some()
    }
}

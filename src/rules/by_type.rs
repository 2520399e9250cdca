//! Finds what names a resource type. The rules name hundreds of types, and every resource meets them.

use foldhash::HashMap;

use crate::language::wildcard::Wildcard;

/// Positions in a list, by the patterns that its items have for a type.
#[derive(Debug, Default)]
pub(super) struct ByType {
    exact: HashMap<String, Vec<usize>>,
    with_wildcards: Vec<(Wildcard, usize)>,
}

impl ByType {
    pub fn new<'a>(patterns: impl Iterator<Item = (usize, &'a Wildcard)>) -> Self {
        let mut index = Self::default();
        for (position, pattern) in patterns {
            if pattern.is_exact() {
                index.exact.entry(pattern.as_str().to_owned()).or_default().push(position);
            } else {
                index.with_wildcards.push((pattern.clone(), position));
            }
        }
        index
    }

    /// Once for each pattern that matches, and in no particular order.
    pub fn positions(&self, resource_type: &str) -> impl Iterator<Item = usize> {
        let others = self.with_wildcards.iter().filter(move |(pattern, _)| pattern.matches(resource_type));
        self.exact.get(resource_type).into_iter().flatten().copied().chain(others.map(|(_, position)| *position))
    }
}

//! What `rules/plans/values.hcl` says about the values of particular providers.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::language::wildcard::Wildcard;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ValuesTable {
    pub(super) names: Vec<Wildcard>,
    pub(super) places: Vec<Wildcard>,
    /// By the type of the data source.
    pub token: IndexMap<String, TokenSource>,
    /// By the resource type.
    pub credential: IndexMap<String, Credential>,
    pub(super) loss: IndexMap<String, DeletingUpdate>,
    /// By `TYPE.ATTRIBUTE`.
    pub(super) revision: IndexMap<String, RevisionAttribute>,
    document: IndexMap<String, JsonAttribute>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TokenSource {
    pub attributes: Vec<String>,
    pub cure: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Credential {
    pub what: String,
    pub(super) installed: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DeletingUpdate {
    pub attribute: String,
    pub key: String,
    pub marker: Option<String>,
    pub what: String,
    pub cure: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RevisionAttribute {
    pub of: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct JsonAttribute {
    cure: String,
}

const TABLE_TEXT: &str = include_str!("../../rules/plans/values.hcl");

pub static KNOWN_VALUES: LazyLock<ValuesTable> = LazyLock::new(|| hcl::from_str(TABLE_TEXT).unwrap_or_default());

impl ValuesTable {
    /// `attribute` is `TYPE.ATTRIBUTE`.
    pub fn cure_for_document(&self, attribute: &str) -> Option<&str> {
        let known = self.document.iter().find(|(pattern, _)| Wildcard::new(pattern).matches(attribute));
        known.map(|(_, document)| document.cure.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::schema::indexes;

    #[test]
    fn each_deleting_update_is_in_a_schema() {
        for (resource_type, loss) in hcl::from_str::<ValuesTable>(TABLE_TEXT).unwrap().loss {
            let indexes = indexes(None, resource_type.split('_').next().unwrap());
            let shape = indexes.iter().find_map(|index| index.shape(&resource_type));
            assert!(shape.is_some_and(|shape| shape.member(&loss.attribute).is_some()), "{resource_type}");
        }
    }
}

//! Finds the separate resources that manage what a change takes away, such as a rule beside inline rules.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use foldhash::HashMap;
use serde::Deserialize;
use serde_json::Value;

use super::compare::{are_alike, is_zero};
use super::read::Plan;
use super::spelling::mean_the_same;
use crate::language::address::Address;
use crate::language::wildcard::{Wildcard, any_matches};

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct PartsTable {
    part: HashMap<String, PartResource>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PartResource {
    link: String,
    of: Vec<Wildcard>,
}

const TABLE_TEXT: &str = include_str!("../../rules/plans/parts.hcl");

static TABLE: LazyLock<PartsTable> = LazyLock::new(|| hcl::from_str(TABLE_TEXT).unwrap_or_default());

/// The attributes by which a part may refer to its whole.
const IDENTIFIERS: [&str; 4] = ["id", "name", "arn", "dataset_id"];

impl Plan {
    /// The addresses of the resources that, between them, manage all that goes from `before` to `after`.
    /// `attribute` is `TYPE.ATTRIBUTE`, and `whole` are the values of the changed resource.
    pub(super) fn conflicting_resources(
        &self,
        attribute: &str,
        whole: &Value,
        before: &Value,
        after: &Value,
    ) -> Vec<String> {
        let manages_it = |part: &PartResource| any_matches(&part.of, attribute);
        if !TABLE.part.values().any(manages_it) {
            return Vec::new();
        }
        let owners = self.part_owners.get_or_init(|| self.find_part_owners());
        let linked: BTreeSet<_> =
            IDENTIFIERS.iter().filter_map(|name| owners.get(whole[name].as_str()?)).flatten().collect();
        let linked = linked
            .into_iter()
            .filter(|(block, _)| TABLE.part.get(block.resource.resource_type()).is_some_and(manages_it));
        let instances = linked.filter_map(|(block, position)| self.blocks.get(block)?.get(*position));
        let candidates: Vec<_> = instances.map(|instance| (&instance.address, self.real_values(instance))).collect();

        let mut conflicting_resources = BTreeSet::new();
        for removed in removed_elements(before, after) {
            let wanted = leaves(removed);
            let has = |values: &Value, leaf: &Value| leaves(values).iter().any(|own| is_same(own, leaf));
            // AWS merges the rules for one port into one element, so several resources may share it.
            let shares = |values: &Value| wanted.iter().filter(|leaf| has(values, leaf)).count();
            let most = candidates.iter().map(|(_, values)| shares(values)).max().unwrap_or_default();
            let closest: Vec<_> = candidates.iter().filter(|(_, values)| shares(values) == most).collect();
            if most == 0 || !wanted.iter().all(|leaf| closest.iter().any(|(_, values)| has(values, leaf))) {
                return Vec::new();
            }
            conflicting_resources.extend(closest.into_iter().map(|(address, _)| address.to_string()));
        }
        conflicting_resources.into_iter().collect()
    }

    fn find_part_owners(&self) -> HashMap<String, Vec<(Address, usize)>> {
        let mut owners: HashMap<_, Vec<_>> = HashMap::default();
        for (block, instances) in &self.blocks {
            let Some(part) = TABLE.part.get(block.resource.resource_type()) else { continue };
            for (position, instance) in instances.iter().enumerate() {
                if let Some(whole) = self.real_values(instance)[&part.link].as_str() {
                    owners.entry(whole.to_owned()).or_default().push((block.clone(), position));
                }
            }
        }
        owners
    }
}

fn removed_elements<'v>(before: &'v Value, after: &Value) -> Vec<&'v Value> {
    let kept = after.as_array().map_or(&[][..], Vec::as_slice);
    match before {
        Value::Array(elements) => {
            elements.iter().filter(|each| !kept.iter().any(|other| are_alike(each, other))).collect()
        }
        other => vec![other],
    }
}

fn leaves(value: &Value) -> Vec<&Value> {
    match value {
        Value::Array(elements) => elements.iter().flat_map(leaves).collect(),
        Value::Object(members) => members.values().flat_map(leaves).collect(),
        scalar if is_zero(scalar) => Vec::new(),
        scalar => vec![scalar],
    }
}

/// A network ACL gives a protocol by its number, and its rule may give the name.
fn is_same(a: &Value, b: &Value) -> bool {
    let is_protocol = |name: &Value, number: &Value| {
        [("tcp", "6"), ("udp", "17"), ("icmp", "1"), ("all", "-1")]
            .iter()
            .any(|pair| *name == pair.0 && *number == pair.1)
    };
    mean_the_same(a, b) || is_protocol(a, b) || is_protocol(b, a)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::schema::indexes;

    #[test]
    fn the_table_parses() {
        hcl::from_str::<PartsTable>(TABLE_TEXT).unwrap();
    }

    #[test]
    fn each_link_is_in_a_schema() {
        assert!(!TABLE.part.is_empty());
        for (resource_type, part) in &TABLE.part {
            let shape = indexes(None, resource_type.split('_').next().unwrap())
                .iter()
                .find_map(|index| index.shape(resource_type));
            assert!(shape.is_some_and(|shape| shape.member(&part.link).is_some()), "{resource_type}");
        }
    }
}

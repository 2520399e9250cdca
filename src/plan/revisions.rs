//! Tells a revision that a pipeline deployed from one that the configuration asks for.

use foldhash::HashSet;
use serde_json::Value;

use super::knowledge::KNOWN_VALUES;
use super::read::{Plan, PlannedAction};

/// `arn:…/api:7` is `api` and 7. A name alone stands for whichever revision is the latest.
fn revision(value: &Value) -> Option<(&str, Option<u64>)> {
    let text = value.as_str()?.rsplit('/').next()?;
    match text.split_once(':') {
        Some((name, number)) => Some((name, Some(number.parse().ok()?))),
        None => Some((text, None)),
    }
}

impl Plan {
    /// Whether the real revision is later than the planned one, which the configuration has asked for all along.
    /// `attribute` is `TYPE.ATTRIBUTE`, and `earlier` is its value before the outside change, if the plan records one.
    pub(super) fn rolls_back_a_deployment(
        &self,
        attribute: &str,
        earlier: &Value,
        real: &Value,
        planned: &Value,
    ) -> bool {
        if !KNOWN_VALUES.revision.contains_key(attribute) {
            return false;
        }
        let (Some((name, Some(deployed))), Some(wanted)) = (revision(real), revision(planned)) else { return false };
        match wanted {
            (other, _) if other != name => false,
            _ if revision(earlier) == Some(wanted) => true,
            (_, Some(number)) => number < deployed && self.kept_revisions().contains(&(name.to_owned(), number)),
            (_, None) => revision(earlier).is_some_and(|(was, _)| was == name),
        }
    }

    /// Those that Terraform has registered, and that the plan does not replace.
    fn kept_revisions(&self) -> &HashSet<(String, u64)> {
        let registers = |resource_type| KNOWN_VALUES.revision.values().any(|known| known.of == resource_type);
        self.kept_revisions.get_or_init(|| {
            let blocks = self.blocks.iter().filter(|(block, _)| registers(block.resource.resource_type()));
            let kept = blocks.flat_map(|(_, instances)| instances).filter(|each| each.action != PlannedAction::Replace);
            let arns: Vec<_> = kept.map(|instance| self.real_values(instance)["arn"].clone()).collect();
            arns.iter().filter_map(revision).filter_map(|(name, number)| Some((name.to_owned(), number?))).collect()
        })
    }
}

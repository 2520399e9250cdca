//! The changes that the plans make to the instances of one block.

use crate::config::schema::Refusal;
use crate::config::terraform::Evidence;
use crate::engine::{Candidate, Fault, FaultKind, Log, Planned};
use crate::plan::Difference;
use crate::rules::hide_named_secret;

pub type Changes<'c> = Vec<(Planned<'c>, Vec<Difference>)>;

/// `None` if one of them cannot be read, which is then reported.
pub fn changes<'c>(
    candidate: Candidate,
    instances: &[Planned<'c>],
    is_applied: bool,
    log: &mut Log,
) -> Option<Changes<'c>> {
    let Candidate { module, resource, .. } = candidate;
    let mut changes = Vec::new();
    for &planned in instances.iter().filter(|planned| planned.instance.action.changes_attributes()) {
        let Planned { plan, instance, .. } = planned;
        let Some(mut differences) = plan.differences(instance, &candidate, is_applied) else {
            let kind = FaultKind::UnreadableChange { plan: plan.path.clone(), address: instance.address.clone() };
            log.faults.push(Fault { place: None, kind });
            return None;
        };
        for difference in &mut differences {
            // A plan does not tell an object from a map, and the block does.
            if let Some(Evidence::Refused(Refusal::Misspelt { right, .. })) =
                module.misspelling(resource, &difference.path)
            {
                difference.path = right;
            }
            hide_named_secret(resource.resource_type(), difference);
        }
        changes.push((planned, differences));
    }
    Some(changes)
}

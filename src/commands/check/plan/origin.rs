//! What in the configuration a planned value comes from.

use super::explained::DataSource;
use crate::config::terraform::changes_in_every_plan;
use crate::engine::Candidate;
use crate::language::address::Address;
use crate::language::eval::Mention;
use crate::plan::{ChangeOrigin, Difference, Plan};

pub fn data_source(candidate: Candidate, plan: &Plan, difference: &Difference) -> Option<DataSource> {
    let Candidate { view, module, resource, .. } = candidate;
    if difference.origin == ChangeOrigin::Outside || !(difference.is_unknown || difference.forces_replacement) {
        return None;
    }
    let found = module.lookup(resource, &difference.path);
    let mentions: Vec<_> = found.iter().flat_map(|found| module.values.mentions(found).certain).collect();
    let is_used_here = |read: &&Address| {
        mentions.contains(&Mention::Data(read.resource.clone())) && view.paths().binary_search(&read.module).is_ok()
    };
    let may_be_passed_on = |read: &&Address| {
        mentions.iter().any(|mention| match mention {
            Mention::Variable(_) => {
                view.paths().iter().any(|path| *path != read.module && path.is_within(&read.module))
            }
            Mention::Module(name) => read.module.names().last() == Some(name),
            _ => false,
        })
    };
    if difference.is_unknown {
        if let Some(read) = plan.deferred_reads.iter().find(is_used_here) {
            return Some(DataSource::Deferred(read.clone()));
        }
        if let Some(read) = plan.deferred_reads.iter().find(may_be_passed_on) {
            return Some(DataSource::MaybeDeferred(read.clone()));
        }
    }
    mentions.into_iter().find_map(|mention| match mention {
        Mention::Data(address) => Some(DataSource::Read(address)),
        _ => None,
    })
}

/// Whether the value is unknown only because something else changes. Then that is the change to look at.
pub fn follows_another_change(candidate: Candidate, difference: &Difference) -> bool {
    let Candidate { module, resource, .. } = candidate;
    let calls_one = |found| {
        let mentions = module.values.mentions(found);
        mentions.all().any(changes_in_every_plan)
    };
    difference.is_unknown && !module.lookup(resource, &difference.path).iter().any(calls_one)
}

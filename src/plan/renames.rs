//! Finds the destroys and creates that look like one object at two addresses.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use serde::Serialize;

use super::likeness::{Likeness, leaves};
use super::read::{Plan, PlannedAction, PlannedInstance};
use crate::language::address::InstanceAddress;

/// A value that more of the destroyed objects have than this does not tell them apart.
const MOST_CANDIDATES: usize = 32;

/// A `moved` block for the root module.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct MovedBlock {
    pub from: String,
    pub to: String,
}

/// An object that a plan destroys at one address and creates at another.
#[derive(Debug)]
pub struct Rename {
    pub old: InstanceAddress,
    pub new: InstanceAddress,
    pub blocks: Vec<MovedBlock>,
    /// The attributes that a plan will still change after the move.
    pub different: Vec<String>,
}

/// The highest is the best: fewer differences, more values in common, and then more of the address.
type Rank = (isize, usize, usize);

impl Plan {
    /// `is_free` leaves instances out, and `ignores` says whether the block of an instance ignores an attribute.
    pub fn renames(
        &self,
        is_free: impl Fn(&PlannedInstance) -> bool,
        ignores: impl Fn(&PlannedInstance, &str) -> bool,
    ) -> Vec<Rename> {
        let mut by_type: BTreeMap<_, (Vec<_>, Vec<_>)> = BTreeMap::new();
        for instance in self.instances().filter(|each| !each.is_deposed && !each.has_vanished && is_free(each)) {
            let resource_type = instance.address.block.resource.resource_type();
            match instance.action {
                PlannedAction::Delete => by_type.entry(resource_type).or_default().0.push(instance),
                PlannedAction::Create => by_type.entry(resource_type).or_default().1.push(instance),
                _ => {}
            }
        }
        let both = by_type.into_values().filter(|(old, new)| !old.is_empty() && !new.is_empty());
        both.flat_map(|(old, new)| self.pair(&old, &new, &ignores)).collect()
    }

    /// Only two that are each other's one best match are paired. A guess could move the wrong object.
    fn pair(
        &self,
        old: &[&PlannedInstance],
        new: &[&PlannedInstance],
        ignores: &impl Fn(&PlannedInstance, &str) -> bool,
    ) -> Vec<Rename> {
        let real: Vec<_> = old.iter().map(|instance| self.real_values(instance)).collect();
        let mut holders: HashMap<_, Vec<_>> = HashMap::default();
        for (position, instance) in old.iter().enumerate() {
            for mark in leaves(&real[position]).into_iter().chain(address_marks(&instance.address)) {
                holders.entry(mark).or_default().push(position);
            }
        }
        let (mut by_old, mut by_new) = (vec![Vec::new(); old.len()], vec![Vec::new(); new.len()]);
        let mut differences = HashMap::default();
        for (target, instance) in new.iter().enumerate() {
            let Some(wanted) = self.values(&instance.change) else { continue };
            let marks = leaves(&wanted.after).into_iter().chain(address_marks(&instance.address));
            let rare = marks.filter_map(|mark| holders.get(&mark)).filter(|all| all.len() <= MOST_CANDIDATES);
            for source in rare.flatten().copied().collect::<BTreeSet<_>>() {
                let mut likeness = Likeness::of(&real[source], &wanted);
                let nearness = nearness(&old[source].address, &instance.address);
                let is_evident = likeness.same > 0 || nearness > 1 || old.len() == 1 && new.len() == 1;
                if is_evident && likeness.is_one_object(|name| ignores(instance, name)) {
                    let rank = (-likeness.different.len().cast_signed(), likeness.same, nearness);
                    by_old[source].push((rank, target));
                    by_new[target].push((rank, source));
                    likeness.different.retain(|name| !ignores(instance, name));
                    differences.insert((source, target), likeness.different);
                }
            }
        }
        let rename = |(target, matches): (usize, &Vec<_>)| {
            let source = only_best(matches).filter(|&source| only_best(&by_old[source]) == Some(target))?;
            Some(Rename {
                old: old[source].address.clone(),
                new: new[target].address.clone(),
                blocks: moved_blocks(old[source], &new[target].address),
                different: differences.remove(&(source, target))?,
            })
        };
        by_new.iter().enumerate().filter_map(rename).collect()
    }
}

/// The parts of an address by which an object without a telling value is found. Every address has the last one.
fn address_marks(address: &InstanceAddress) -> [(String, String); 3] {
    let keys = format!("{:?}{:?}", address.call_keys, address.key);
    let named = format!("{}{:?}", address.block.resource, address.key);
    [named, keys, String::new()].map(|mark| (String::new(), mark))
}

fn nearness(old: &InstanceAddress, new: &InstanceAddress) -> usize {
    let has_same_keys = old.key == new.key && old.call_keys.iter().flatten().eq(new.call_keys.iter().flatten());
    2 * usize::from(old.block.resource == new.block.resource) + usize::from(has_same_keys)
}

fn only_best(matches: &[(Rank, usize)]) -> Option<usize> {
    let (best, position) = matches.iter().max()?;
    (matches.iter().filter(|(rank, _)| rank == best).count() == 1).then_some(*position)
}

fn moved_blocks(old: &PlannedInstance, new: &InstanceAddress) -> Vec<MovedBlock> {
    let from = old.address.to_string();
    // Terraform gives `x` the key 0 by itself, or takes it away, but only while no `moved` block names the resource.
    let is_implied = |previous: &&String| format!("{previous}[0]") == from || format!("{from}[0]") == **previous;
    let implied = old.previous_address.as_ref().filter(is_implied);
    let first = implied.map(|previous| MovedBlock { from: previous.clone(), to: from.clone() });
    first.into_iter().chain([MovedBlock { from, to: new.to_string() }]).collect()
}

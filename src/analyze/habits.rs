//! Finds a project's habits: what most resources of a type ignore.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::facts::{Habit, Share, Sighting};
use super::focus::Focus;
use crate::address::Address;
use crate::rules::Guarded;
use crate::secrets::words;
use crate::syntax::{AttrPath, Step};

const FEWEST_FOLLOWERS: usize = 3;

fn is_habit(listing: usize, followers: usize, total: usize) -> bool {
    listing >= FEWEST_FOLLOWERS && followers * 3 >= total * 2
}

/// A quick look, for the hint that ends a run which found nothing.
pub(super) fn seem_present(focus: &Focus) -> bool {
    let graph = focus.graph;
    let folders = graph.plain.values().filter(|&&id| focus.is_judged(id) && graph[id].settings.path.is_none());
    let (mut totals, mut listing) = (HashMap::<_, usize>::default(), HashMap::<_, usize>::default());
    for declaration in folders.flat_map(|&id| &graph[id].members).flat_map(|member| &member.file.resources) {
        let resource_type = declaration.address.resource_type();
        *totals.entry(resource_type).or_default() += 1;
        declaration.list.paths().for_each(|path| *listing.entry((resource_type, path)).or_default() += 1);
    }
    listing.into_iter().any(|((resource_type, _), count)| is_habit(count, count, totals[resource_type]))
}

/// All that several tools or units see of one resource.
type Resources<'s> = BTreeMap<(&'s PathBuf, &'s Address), Vec<&'s Sighting>>;

/// `is_taken` says whether a rule has an id already.
pub(super) fn find(sightings: &[Sighting], is_taken: impl Fn(&str) -> bool) -> Vec<Habit> {
    let mut by_type: BTreeMap<_, Resources> = BTreeMap::new();
    for each in sightings {
        by_type
            .entry(each.address.resource.resource_type())
            .or_default()
            .entry((&each.directory, &each.address))
            .or_default()
            .push(each);
    }
    let mut by_path: BTreeMap<_, Habit> = BTreeMap::new();
    for habit in by_type.iter().flat_map(|(resource_type, resources)| of_type(resource_type, resources)) {
        match by_path.entry((habit.guarded.is_some(), habit.paths.clone())) {
            Entry::Vacant(entry) => drop(entry.insert(habit)),
            Entry::Occupied(mut entry) => {
                entry.get_mut().shares.extend(habit.shares);
                entry.get_mut().exceptions.extend(habit.exceptions);
            }
        }
    }
    // Paths that the very same resources ignore make one rule.
    let mut habits: IndexMap<_, Habit> = IndexMap::new();
    for mut habit in by_path.into_values() {
        habit.exceptions.sort();
        match habits.get_mut(&(habit.guarded, habit.shares.clone(), habit.exceptions.clone())) {
            Some(same) => same.paths.append(&mut habit.paths),
            None => drop(habits.insert((habit.guarded, habit.shares.clone(), habit.exceptions.clone()), habit)),
        }
    }
    let mut habits = Vec::from_iter(habits.into_values());
    habits.sort_by_key(|habit| (habit.guarded.is_some(), std::cmp::Reverse(habit.followers())));
    let mut ids = HashSet::default();
    for habit in &mut habits {
        let base = id_for(habit);
        let mut candidates = std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}-{number}")));
        habit.id = candidates.find(|id| !is_taken(id) && ids.insert(id.clone())).unwrap_or(base.clone());
    }
    habits
}

fn of_type(resource_type: &str, resources: &Resources) -> Vec<Habit> {
    let users = || resources.values().filter(|seen| seen.iter().any(|each| each.is_users));
    let mut listing: BTreeMap<&AttrPath, (usize, Option<Guarded>)> = BTreeMap::new();
    for seen in users() {
        for (path, guarded) in BTreeSet::from_iter(seen.iter().flat_map(|each| &each.usable)) {
            let (count, hides) = listing.entry(path).or_default();
            (*count, *hides) = (*count + 1, hides.or(*guarded));
        }
    }
    let mut habits: Vec<Habit> = Vec::new();
    for (path, (count, guarded)) in listing.into_iter().filter(|(_, (count, _))| *count >= FEWEST_FOLLOWERS) {
        let follows = |seen: &[&Sighting]| {
            seen.iter().all(|each| each.ignores_all || each.listed.iter().any(|listed| listed.covers(path)))
        };
        let (followers, total) = (users().filter(|seen| follows(seen)).count(), users().count());
        if !is_habit(count, followers, total) {
            continue;
        }
        let exceptions = resources
            .iter()
            .filter(|(_, seen)| !follows(seen))
            .map(|((directory, address), _)| ((*directory).clone(), (*address).clone()));
        let exceptions: Vec<_> = exceptions.collect();
        if !habits.iter().any(|wider| wider.paths[0].covers(path) && wider.exceptions == exceptions) {
            let shares = vec![Share { resource_type: resource_type.to_owned(), followers, total }];
            habits.push(Habit { id: String::new(), paths: vec![path.clone()], shares, guarded, exceptions });
        }
    }
    habits
}

/// `our-tags`, or for several paths of one type, `our-ecs-service`.
fn id_for(habit: &Habit) -> String {
    let name = match (&habit.paths[..], &habit.shares[..]) {
        ([_, _, ..], [only]) => {
            only.resource_type.split_once('_').map_or(only.resource_type.clone(), |(_, name)| name.to_owned())
        }
        _ => Vec::from_iter(habit.paths[0].steps().iter().filter_map(Step::name)).join("_"),
    };
    Vec::from_iter(["our".to_owned()].into_iter().chain(words(&name))).join("-")
}

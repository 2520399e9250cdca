//! Finds a project's habits: what most resources of a type ignore.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::PathBuf;

use foldhash::HashSet;
use indexmap::IndexMap;

use super::habit::{Habit, HabitShare, SurveyedResource, UsableEntry};
use crate::language::address::Address;
use crate::language::secrets::words;
use crate::language::syntax::{AttrPath, Step};

const FEWEST_FOLLOWERS: usize = 3;

pub(super) fn is_habit(listing: usize, followers: usize, total: usize) -> bool {
    listing >= FEWEST_FOLLOWERS && followers * 3 >= total * 2
}

/// All that several tools or units see of one resource.
type Resources<'s> = BTreeMap<(&'s PathBuf, &'s Address), Vec<&'s SurveyedResource>>;

/// `is_taken` says whether a rule has an id already.
pub fn find(surveyed: &[SurveyedResource], is_taken: impl Fn(&str) -> bool) -> Vec<Habit> {
    let mut by_type: BTreeMap<_, Resources> = BTreeMap::new();
    for each in surveyed {
        by_type
            .entry(each.address.resource.resource_type())
            .or_default()
            .entry((&each.directory, &each.address))
            .or_default()
            .push(each);
    }
    let mut by_path: BTreeMap<_, Habit> = BTreeMap::new();
    for habit in by_type.iter().flat_map(|(resource_type, resources)| of_type(resource_type, resources)) {
        match by_path.entry((habit.protected.is_some(), habit.paths.clone(), habit.condition.clone())) {
            Entry::Vacant(entry) => {
                entry.insert(habit);
            }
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
        let key = (habit.protected, habit.condition.clone(), habit.shares.clone(), habit.exceptions.clone());
        match habits.get_mut(&key) {
            Some(same) => same.paths.append(&mut habit.paths),
            None => {
                habits.insert(key, habit);
            }
        }
    }
    let mut habits: Vec<_> = habits.into_values().collect();
    habits.sort_by_key(|habit| (habit.protected.is_some(), std::cmp::Reverse(habit.followers())));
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
    let mut listing: BTreeMap<&AttrPath, Vec<&UsableEntry>> = BTreeMap::new();
    for seen in users() {
        let by_path: BTreeMap<_, _> =
            seen.iter().flat_map(|each| &each.usable).map(|entry| (&entry.path, entry)).collect();
        by_path.into_iter().for_each(|(path, entry)| listing.entry(path).or_default().push(entry));
    }
    let mut habits: Vec<Habit> = Vec::new();
    for (path, entries) in listing.into_iter().filter(|(_, entries)| entries.len() >= FEWEST_FOLLOWERS) {
        // A resource whose entry another rule explains says nothing about the others.
        let users = || users().filter(|seen| !seen.iter().any(|each| each.explained.contains(path)));
        let follows = |seen: &[&SurveyedResource]| {
            seen.iter().all(|each| each.ignores_all || each.listed.iter().any(|listed| listed.covers(path)))
        };
        let (followers, total) = (users().filter(|seen| follows(seen)).count(), users().count());
        if !is_habit(entries.len(), followers, total) {
            continue;
        }
        let exceptions = resources
            .iter()
            .filter(|(_, seen)| !follows(seen))
            .map(|((directory, address), _)| ((*directory).clone(), (*address).clone()));
        let exceptions: Vec<_> = exceptions.collect();
        let (protected, condition) = (entries.iter().find_map(|entry| entry.protected), shared_condition(&entries));
        let is_wider =
            |wider: &Habit| wider.paths[0].covers(path) && wider.exceptions == exceptions && wider.condition.is_none();
        if !habits.iter().any(is_wider) {
            let shares = vec![HabitShare { resource_type: resource_type.to_owned(), followers, total }];
            habits.push(Habit {
                id: String::new(),
                paths: vec![path.clone()],
                shares,
                protected,
                condition,
                exceptions,
            });
        }
    }
    habits
}

/// A known drift keeps its condition, unless the resources that do not meet it make a habit by themselves.
fn shared_condition(entries: &[&UsableEntry]) -> Option<String> {
    let condition = entries.iter().find_map(|entry| entry.condition.as_ref())?;
    let others = entries.iter().filter(|entry| entry.condition.as_ref() != Some(condition));
    (others.count() < FEWEST_FOLLOWERS).then(|| condition.clone())
}

/// `our-tags`, or for several paths of one type, `our-ecs-service`.
fn id_for(habit: &Habit) -> String {
    let name = match (&habit.paths[..], &habit.shares[..]) {
        ([_, _, ..], [only]) => {
            only.resource_type.split_once('_').map_or(only.resource_type.clone(), |(_, name)| name.to_owned())
        }
        _ => habit.paths[0].steps().iter().filter_map(Step::name).collect::<Vec<_>>().join("_"),
    };
    ["our".to_owned()].into_iter().chain(words(&name)).collect::<Vec<_>>().join("-")
}

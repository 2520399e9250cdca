//! Which changes a person is asked about, and what follows from the answers.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashSet;

use crate::commands::check::{PlanChoices, PlannedAttribute, PlannedChange};
use crate::engine::{AddressInRoot, AdoptionOffer, Run};
use crate::plan::{ChangePattern, Difference};
use crate::system::problem::Problem;

/// Asks a person. The answer is one that the question offers.
pub type Ask<'a> = &'a dyn Fn(Run, &Question) -> Result<UserAnswer, Problem>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UserAnswer {
    /// The real value goes into the code.
    Adopt,
    /// The attribute goes into `ignore_changes`.
    Ignore,
    /// Nothing is written, so the next apply makes the change.
    Revert,
}

/// About one attribute of one block. An entry reaches all instances of a block, so they share the question. So do
/// the roots that have the same change in a resource of the same name.
pub struct Question<'a> {
    /// Its change on each instance. There is at least one.
    pub changes: AskedChanges<'a>,
    /// For each of those that can be adopted.
    pub adoptions: Vec<&'a AdoptionOffer>,
    pub can_ignore: bool,
}

impl Question<'_> {
    /// The addresses of those of its blocks whose entry reaches several roots, in all of these.
    pub fn shared_blocks(&self) -> BTreeSet<&AddressInRoot> {
        let mut blocks: Vec<_> = self.changes.iter().filter_map(|(_, each)| each.shared_block.as_ref()).collect();
        blocks.dedup_by(|one, other| Arc::ptr_eq(one, other));
        blocks.into_iter().flat_map(|addresses| addresses.iter()).collect()
    }

    /// The likelier cure comes first, and the default last. An answer that cannot work is not among them.
    pub fn answers(&self) -> Vec<UserAnswer> {
        let mut answers = vec![(UserAnswer::Adopt, !self.adoptions.is_empty()), (UserAnswer::Ignore, self.can_ignore)];
        if self.changes[0].1.is_likely_to_recur() {
            answers.reverse();
        }
        answers
            .into_iter()
            .filter(|(_, can_work)| *can_work)
            .map(|(answer, _)| answer)
            .chain([UserAnswer::Revert])
            .collect()
    }
}

/// The changes that one question is about.
type AskedChanges<'a> = Vec<(&'a PlannedChange, &'a PlannedAttribute)>;

/// Adds the answers to `choices`.
pub(super) fn ask_all(run: Run, planned: &[PlannedChange], ask: Ask, choices: &mut PlanChoices) -> Result<(), Problem> {
    let is_folder = run.has_folder_of_plans();
    let in_root = |change: &PlannedChange, address: String| AddressInRoot {
        directory: is_folder.then(|| change.root.clone()),
        address,
    };
    let key = |pattern: &ChangePattern| {
        let address =
            AddressInRoot { directory: pattern.directory.clone(), address: pattern.address.as_str().to_owned() };
        (address, pattern.path.clone())
    };
    let key_of = |(change, attribute): &(&PlannedChange, &PlannedAttribute)| {
        (in_root(change, change.address.to_string()), Some(attribute.difference.path.clone()))
    };
    let groups = across_roots(by_entry(planned));
    let mut unanswered: HashSet<_> = groups.iter().flatten().filter(|(_, each)| !each.is_adopted).map(key_of).collect();
    // What is protected is adopted only after a question of its own.
    let reserved = groups.iter().flatten().filter(|(_, each)| each.protected.is_some() || each.is_accepted);
    let reserved: HashSet<_> = reserved.map(key_of).collect();
    for mut changes in groups {
        let all = changes.len();
        changes.retain(|each| unanswered.contains(&key_of(each)));
        let asked: Vec<_> = changes.iter().map(key_of).collect();
        let own: HashSet<_> = changes.iter().filter(|(_, each)| !each.is_accepted).map(key_of).collect();
        // One edit may change other attributes too, which must not have got another answer.
        let is_free = |pattern| own.contains(&pattern) || unanswered.contains(&pattern) && !reserved.contains(&pattern);
        let offers = changes
            .iter()
            .filter(|(_, attribute)| !attribute.is_accepted)
            .filter_map(|(_, attribute)| attribute.adoption.as_ref());
        let adoptions = offers.filter(|offer| offer.patterns.iter().map(key).all(is_free)).collect();
        // An entry would also hide the change of an instance that is adopted.
        let can_ignore = changes.len() == all && changes.iter().any(|(_, attribute)| attribute.can_be_ignored);
        let question = Question { changes, adoptions, can_ignore };
        if question.can_ignore || !question.adoptions.is_empty() {
            match ask(run, &question)? {
                UserAnswer::Adopt => {
                    let patterns = question.adoptions.iter().flat_map(|offer| &offer.patterns);
                    choices.adopted.extend(patterns.filter(|pattern| unanswered.remove(&key(pattern))).cloned());
                }
                UserAnswer::Ignore => {
                    let own =
                        question.changes.iter().map(|(change, _)| in_root(change, change.address.block.to_string()));
                    let blocks: BTreeSet<_> = own.chain(question.shared_blocks().into_iter().cloned()).collect();
                    let path = &question.changes[0].1.difference.path;
                    choices.accepted.extend(blocks.iter().map(|block| block.pattern(Some(path))));
                }
                UserAnswer::Revert => {}
            }
        }
        for each in &asked {
            unanswered.remove(each);
        }
    }
    Ok(())
}

/// The changes that one entry would hide. Within one root, each call of a module is asked about by itself.
fn by_entry(planned: &[PlannedChange]) -> Vec<AskedChanges<'_>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for change in planned {
        for attribute in change.attributes.iter().filter(|each| !each.is_settled || each.is_adopted) {
            let block = &change.address.block;
            let call = attribute.shared_block.is_none().then(|| (block.to_string(), &change.root));
            let entry = (&change.place, call, &block.resource, &attribute.difference.path);
            groups.entry(entry).or_default().push((change, attribute));
        }
    }
    groups.into_values().collect()
}

/// Joins the groups of different roots that would get the same question.
fn across_roots(groups: Vec<AskedChanges<'_>>) -> Vec<AskedChanges<'_>> {
    let mut joined: Vec<AskedChanges> = Vec::new();
    let mut by_question = BTreeMap::<_, Vec<(usize, BTreeSet<_>)>>::new();
    for group in groups {
        let facts = group.iter().map(|&(change, attribute)| {
            let Difference { path, before, after, origin, forces_replacement, .. } = &attribute.difference;
            let answers =
                [attribute.can_be_ignored, attribute.adoption.is_some(), attribute.is_adopted, attribute.is_accepted];
            (
                &change.address.block.resource,
                path,
                (before, after),
                origin,
                forces_replacement,
                attribute.protected,
                answers,
            )
        });
        let roots: BTreeSet<_> = group.iter().map(|(change, _)| &change.root).collect();
        let alike = by_question.entry(facts.collect::<BTreeSet<_>>()).or_default();
        if let Some((position, others)) = alike.iter_mut().find(|(_, others)| others.is_disjoint(&roots)) {
            others.extend(roots);
            joined[*position].extend(group);
        } else {
            alike.push((joined.len(), roots));
            joined.push(group);
        }
    }
    joined
}

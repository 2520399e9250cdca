//! Which changes a person is asked about, and what follows from the answers.

use std::collections::BTreeMap;

use foldhash::HashSet;

use crate::commands::check::{PlanChoices, PlannedAttribute, PlannedChange};
use crate::engine::{AdoptionOffer, Run};
use crate::plan::ChangePattern;
use crate::system::problem::Problem;

/// Asks a person. The answer is one that the question offers.
pub type Ask<'a> = &'a dyn Fn(Run, &Question) -> Result<Answer, Problem>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    /// The real value goes into the code.
    Adopt,
    /// The attribute goes into `ignore_changes`.
    Ignore,
    /// Nothing is written, so the next apply makes the change.
    Revert,
}

/// About one attribute of one block. An entry reaches all instances of a block, so they share the question.
pub struct Question<'a> {
    /// Its change on each instance. There is at least one.
    pub changes: Vec<(&'a PlannedChange, &'a PlannedAttribute)>,
    /// For each of those that can be adopted.
    pub adoptions: Vec<&'a AdoptionOffer>,
    pub can_ignore: bool,
}

impl Question<'_> {
    /// The likelier cure comes first, and the default last. An answer that cannot work is not among them.
    pub fn answers(&self) -> Vec<Answer> {
        let mut answers = vec![(Answer::Adopt, !self.adoptions.is_empty()), (Answer::Ignore, self.can_ignore)];
        if self.changes[0].1.is_likely_to_recur() {
            answers.reverse();
        }
        answers
            .into_iter()
            .filter(|(_, can_work)| *can_work)
            .map(|(answer, _)| answer)
            .chain([Answer::Revert])
            .collect()
    }
}

/// Adds the answers to `choices`.
pub(super) fn ask_all(run: Run, planned: &[PlannedChange], ask: Ask, choices: &mut PlanChoices) -> Result<(), Problem> {
    let (mut by_entry, mut unanswered) = (BTreeMap::<_, Vec<_>>::new(), HashSet::default());
    let key = |pattern: &ChangePattern| (pattern.address.as_str().to_owned(), pattern.path.clone());
    let key_of = |(change, attribute): &(&PlannedChange, &PlannedAttribute)| {
        (change.address.to_string(), Some(attribute.difference.path.clone()))
    };
    for change in planned {
        for attribute in change.attributes.iter().filter(|each| !each.is_settled || each.is_adopted) {
            let entry = (&change.place, change.address.block.to_string(), &attribute.difference.path);
            by_entry.entry(entry).or_default().push((change, attribute));
            if !attribute.is_adopted {
                unanswered.insert(key_of(&(change, attribute)));
            }
        }
    }
    // What is protected is adopted only after a question of its own.
    let reserved = by_entry.values().flatten().filter(|(_, each)| each.protected.is_some() || each.is_accepted);
    let reserved: HashSet<_> = reserved.map(key_of).collect();
    for ((_, block, path), mut changes) in by_entry {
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
                Answer::Adopt => {
                    let patterns = question.adoptions.iter().flat_map(|offer| &offer.patterns);
                    choices.adopted.extend(patterns.filter(|pattern| unanswered.remove(&key(pattern))).cloned());
                }
                Answer::Ignore => choices.accepted.push(ChangePattern::of_attribute(&block, path)),
                Answer::Revert => {}
            }
        }
        for each in &asked {
            unanswered.remove(each);
        }
    }
    Ok(())
}

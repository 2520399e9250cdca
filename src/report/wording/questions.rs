//! What `settle` asks on a terminal.

use foldhash::HashSet;
use indexmap::IndexSet;

use super::planned::{BETTER_SPELLING, also_hidden, sides};
use super::words::{Words, protected};
use crate::commands::check::PlannedChange;
use crate::commands::settle::{Question, UserAnswer};
use crate::language::secrets::mask_values;
use crate::plan::{ChangeOrigin, Difference};
use crate::report::model::capitalized;
use crate::report::page::wrapped;
use crate::report::view::printable;
use crate::system::prose::{counted, some_of};

const LISTED: usize = 5;

/// The explanation and the prompt.
pub fn question(words: Words, is_applied: bool, question: &Question, width: usize) -> (String, String) {
    let (same, (change, attribute)) = (&question.changes, question.changes[0]);
    let (path, own) = (&attribute.difference.path, sides(&attribute.difference));
    let place = change.place.as_ref().map(|place| format!(" ({}:{})", words.path(&place.file), place.location.line));
    let others =
        if same.len() > 1 { format!(" and {}", counted(same.len() - 1, "other instance")) } else { String::new() };
    let effect = if attribute.difference.forces_replacement { "  (forces a replacement)" } else { "" };
    let rule = attribute.known_to.as_deref();
    let mut lines = vec![
        format!("{}{others}{}", instance(words, change), place.unwrap_or_default()),
        format!("    {path}: {own}{effect}"),
    ];
    // The answer holds for all of them, and one that changes differently may be an edit.
    let mut different = same.iter().filter(|(_, other)| sides(&other.difference) != own);
    for (change, other) in different.by_ref().take(LISTED) {
        lines.push(format!("    {path}: {}  (on {})", sides(&other.difference), instance(words, change)));
    }
    let more = different.count();
    if more > 0 {
        lines.push(format!("    and other values on {}", counted(more, "more instance")));
    }
    let roots: IndexSet<_> = same.iter().map(|(change, _)| words.path(&change.root)).collect();
    if roots.len() > 1 {
        lines.push(format!("  Where: {}", some_of(&roots.into_iter().collect::<Vec<_>>())));
    }
    lines.push(format!("  Who: {}", author(&attribute.difference, is_applied)));
    lines.extend(rule.map(|rule| format!("  A known cause: {}", rule.cause.as_ref().unwrap_or(&rule.reason))));
    lines.extend(attribute.difference.is_respelled.then(|| format!("  Only the spelling differs. {BETTER_SPELLING}")));
    lines.extend(attribute.difference.differs_in_case.then(|| "  Only the letter case differs.".to_owned()));
    lines.extend(attribute.protected.map(|kind| {
        format!("  This is a change to {}. Adopt it only if you know that it was meant.", protected(kind))
    }));
    let answers = question.answers();
    for &answer in &answers {
        lines.push(format!("  {}: {}", capitalized(answer_word(answer)), effect_of(words, question, answer)));
        let edited = question.adoptions.iter().flat_map(|offer| &offer.places).filter(|_| answer == UserAnswer::Adopt);
        for place in edited.collect::<IndexSet<_>>().into_iter().take(LISTED).filter(|place| !place.location.is_cut) {
            lines.push(format!(
                "      {} | {}",
                place.location.line,
                mask_values(place.location.excerpt.trim(), (0, 0)).0
            ));
        }
    }
    let (names, letters): (Vec<_>, Vec<_>) = answers
        .iter()
        .map(|&answer| answer_word(answer))
        .filter(|&word| word != "revert")
        .map(|word| (word, &word[..1]))
        .unzip();
    let prompt = format!("{} or revert {path}? [{}/R]", capitalized(&names.join(", ")), letters.join("/"));
    let wrap = |line: &String| {
        let (indent, text) = line.split_at(line.len() - line.trim_start().len());
        wrapped(text, indent, indent.len() + 4, width)
    };
    (lines.iter().map(wrap).collect::<Vec<_>>().join("\n"), printable(&prompt))
}

/// As a flag names it.
fn instance(words: Words, change: &PlannedChange) -> String {
    let is_folder = words.run.has_folder_of_plans();
    if is_folder { format!("{}//{}", words.path(&change.root), change.address) } else { change.address.to_string() }
}

pub fn answer_word(answer: UserAnswer) -> &'static str {
    match answer {
        UserAnswer::Adopt => "adopt",
        UserAnswer::Ignore => "ignore",
        UserAnswer::Revert => "revert",
    }
}

fn effect_of(words: Words, question: &Question, answer: UserAnswer) -> String {
    let Question { changes, adoptions, .. } = question;
    let (change, attribute) = changes[0];
    let path = &attribute.difference.path;
    match answer {
        UserAnswer::Adopt => {
            let lines = words.edited_lines(adoptions.iter().flat_map(|offer| &offer.places));
            let some = if adoptions.len() < changes.len() {
                format!(", for {} of these {} instances", adoptions.len(), changes.len())
            } else {
                String::new()
            };
            let own: HashSet<_> =
                changes.iter().map(|(change, _)| format!("{}:{path}", instance(words, change))).collect();
            let all =
                adoptions.iter().flat_map(|offer| &offer.patterns).map(|each| each.spelled(words.working_directory));
            let others: Vec<_> = all.filter(|each| !own.contains(each)).collect::<IndexSet<_>>().into_iter().collect();
            let also =
                if others.is_empty() { String::new() } else { format!(" That also adopts {}.", some_of(&others)) };
            format!("Write the real value in {lines}{some}.{also}")
        }
        UserAnswer::Ignore => {
            let shared = question.shared_blocks().into_iter().filter_map(|block| block.directory.as_ref());
            let roots: IndexSet<_> = changes.iter().map(|(change, _)| &change.root).chain(shared).collect();
            let reach = if roots.len() > 1 {
                let names: Vec<_> = roots.into_iter().map(|root| words.path(root)).collect();
                format!(" on all instances of this block in {}", some_of(&names))
            } else if change.block_instances > 1 {
                format!(" on all {} instances of this block", change.block_instances)
            } else {
                String::new()
            };
            let hidden = also_hidden(&attribute.difference);
            format!(
                "Terraform stops managing {path}{reach}. A later edit to it is not applied, and a rebuild goes back to the code's value.{hidden}"
            )
        }
        UserAnswer::Revert => "Write nothing. The next apply sets the code's value.".to_owned(),
    }
}

fn author(difference: &Difference, is_applied: bool) -> &'static str {
    match difference.origin {
        ChangeOrigin::Outside | ChangeOrigin::Conflict => {
            "A person or a service changed it outside Terraform, since the last apply."
        }
        ChangeOrigin::Both => "It was changed outside Terraform, and the configuration now asks for a third value.",
        _ if difference.is_unknown => "The configuration computes a new value in every plan.",
        _ if is_applied => "The provider reads it back differently, or something changed it before the last apply.",
        _ => "Perhaps you did, in the configuration. If you did not, it is a change that comes back in every plan.",
    }
}

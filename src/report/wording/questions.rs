//! What `settle` asks on a terminal.

use super::planned::{BETTER_SPELLING, also_hidden};
use super::words::Words;
use crate::commands::check::{PlannedAttribute, PlannedChange};
use crate::plan::{ChangeOrigin, Difference};
use crate::report::view::{counted, printable};

const LISTED: usize = 5;

/// The explanation and the prompt for one attribute, given its change on each instance. There is at least one.
pub fn question(words: Words, is_applied: bool, same: &[(&PlannedChange, &PlannedAttribute)]) -> (String, String) {
    let (change, attribute) = same[0];
    let Difference { path, before, after, .. } = &attribute.difference;
    let others =
        if same.len() > 1 { format!(" and {}", counted(same.len() - 1, "other instance")) } else { String::new() };
    let effect = if attribute.difference.forces_replacement { "  (forces a replacement)" } else { "" };
    let rule = attribute.known_to.as_deref();
    let own_cost =
        format!("Terraform stops managing {path} on every instance of this block. A later edit to it is not applied.");

    let mut lines = vec![
        format!("{}{others} ({}:{})", change.address, words.path(&change.place.file), change.place.location.line),
        format!("    {path}: {before} → {after}{effect}"),
    ];
    // The answer holds for all of them, and one that changes differently may be an edit.
    let mut different =
        same.iter().filter(|(_, other)| (&other.difference.before, &other.difference.after) != (before, after));
    for (change, other) in different.by_ref().take(LISTED) {
        lines.push(format!(
            "    {path}: {} → {}  (on {})",
            other.difference.before, other.difference.after, change.address
        ));
    }
    let more = different.count();
    if more > 0 {
        lines.push(format!("    and other values on {}", counted(more, "more instance")));
    }
    lines.push(format!("  Who: {}", author(&attribute.difference, is_applied)));
    lines.extend(rule.map(|rule| format!("  A known cause: {}", rule.cause.as_ref().unwrap_or(&rule.reason))));
    lines.extend(attribute.difference.is_respelled.then(|| format!("  Only the spelling differs. {BETTER_SPELLING}")));
    lines.push(format!("  Cost of ignoring: {own_cost}{}", also_hidden(&attribute.difference)));
    (lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n"), printable(&format!("Ignore {path}?")))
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

//! Why each resource of a plan changes, with the replacements first.

use std::io::{self, Write};

use indexmap::{IndexMap, IndexSet};

use super::model::{WordedAttribute, WordedChange};
use super::view::{View, printable};
use super::wording::BETTER_SPELLING;
use crate::language::syntax::joined;
use crate::plan::{ChangeOrigin, PlannedAction};
use crate::write::Mode;

const LISTED: usize = 30;

pub(super) fn heading(change: &WordedChange) -> String {
    let forcing: Vec<_> = change
        .attributes
        .iter()
        .map(|each| &each.difference)
        .filter(|each| each.forces_replacement)
        .map(|each| &each.path)
        .collect();
    let action = match (change.action, change.reason.as_deref()) {
        (PlannedAction::Replace, Some("replace_because_tainted")) => "is replaced because it is tainted".to_owned(),
        (PlannedAction::Replace, Some("replace_by_request")) => "is replaced because of -replace".to_owned(),
        (PlannedAction::Replace, Some("replace_by_triggers")) => {
            "is replaced because of replace_triggered_by".to_owned()
        }
        (PlannedAction::Replace, _) if forcing.is_empty() => "is replaced".to_owned(),
        (PlannedAction::Replace, _) => format!("is replaced because of {}", joined(forcing)),
        _ if change.attributes.is_empty() => "is updated, in derived or computed attributes only".to_owned(),
        _ => "is updated".to_owned(),
    };
    if change.is_imported { format!("is imported, and then {action}") } else { action }
}

pub(super) fn origin(attribute: &WordedAttribute) -> String {
    let origin = match attribute.difference.origin {
        ChangeOrigin::Outside => "reverts an outside change",
        ChangeOrigin::Configuration => "from the configuration",
        ChangeOrigin::Both => "changed outside and in the configuration",
        ChangeOrigin::State => "still there after an apply",
        ChangeOrigin::Conflict => "conflicts with another resource",
    };
    attribute.cause.as_ref().map_or_else(|| origin.to_owned(), |cause| format!("{origin}; {cause}"))
}

pub(super) fn write_changes(view: &View, out: &mut dyn Write) -> io::Result<()> {
    let (shown, rest) = view.abridged(&view.report.planned, LISTED);
    for change in shown {
        let root = if view.report.plans > 1 { format!("{}: ", view.path(&change.root)) } else { String::new() };
        let mut lines = vec![format!("{root}{} {} ({})", change.address, heading(change), view.place(&change.place))];
        for attribute in &change.attributes {
            let difference = &attribute.difference;
            lines.push(format!(
                "    {}: {} → {}  ({})",
                difference.path,
                difference.before,
                difference.after,
                origin(attribute)
            ));
        }
        if change.attributes.iter().any(|attribute| attribute.difference.is_respelled) {
            lines.push(format!("  {BETTER_SPELLING}"));
        }
        let open = || change.attributes.iter().filter(|attribute| !attribute.is_settled || view.mode == Mode::Report);
        let mut commands: IndexMap<_, Vec<_>> = IndexMap::new();
        for attribute in open() {
            let adopting =
                attribute.adopt_command.as_ref().map(|command| ("adopt", command, attribute.adopt_condition));
            let ignoring = attribute.command.as_ref().map(|command| ("ignore", command, attribute.condition));
            let cures = if attribute.is_likely_to_recur { [ignoring, adopting] } else { [adopting, ignoring] };
            cures.into_iter().flatten().for_each(|cure| commands.entry(cure).or_default().push(attribute));
        }
        for ((verb, command, condition), attributes) in commands {
            let paths = joined(attributes.iter().map(|attribute| &attribute.difference.path));
            let edited: IndexSet<_> = attributes.iter().map(|attribute| attribute.adopted_in.as_str()).collect();
            let place = if verb == "adopt" {
                format!(" in {}", edited.into_iter().collect::<Vec<_>>().join(", "))
            } else {
                String::new()
            };
            let condition = condition.map(|condition| format!(", {condition}")).unwrap_or_default();
            lines.push(format!("  to {verb} {paths}{place}{condition}: {command}"));
        }
        lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
        writeln!(out)?;
    }
    rest.iter().try_for_each(|rest| writeln!(out, "{rest}\n"))
}

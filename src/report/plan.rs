//! What a plan does to each resource and why, with the losses first.

use std::io::{self, Write};

use indexmap::{IndexMap, IndexSet};

use super::model::{Report, WordedAttribute, WordedChange, WordedMove};
use super::view::{View, counted, printable};
use super::wording::BETTER_SPELLING;
use crate::language::syntax::joined;
use crate::plan::{ChangeOrigin, Difference, PlannedAction};
use crate::write::Mode;

/// The changes after these take one line each.
const SHOWN_IN_FULL: usize = 30;
pub(super) const SHOWN_PARTS: usize = 8;

pub(super) fn losses_first(report: &Report) -> Vec<&WordedChange> {
    let mut changes: Vec<_> = report.planned.iter().collect();
    changes.sort_by_key(|change| change.action != PlannedAction::Delete);
    changes
}

/// One sentence that counts the actions of the plans.
pub(super) fn overview(report: &Report) -> Option<String> {
    let verbs = [
        (PlannedAction::Delete, "destroy"),
        (PlannedAction::Replace, "replace"),
        (PlannedAction::Update, "update"),
        (PlannedAction::Create, "create"),
        (PlannedAction::Forget, "forget"),
        (PlannedAction::Move, "move"),
        (PlannedAction::Import, "import"),
    ];
    let count = |(action, verb)| {
        let count = report.planned.iter().filter(|change| change.action == action).count();
        (count > 0).then(|| format!("{count} to {verb}"))
    };
    let counts: Vec<_> = verbs.into_iter().filter_map(count).collect();
    let plans = if report.plans > 1 { counted(report.plans, "plan") } else { "the plan".to_owned() };
    (!counts.is_empty()).then(|| format!("Resources in {plans}: {}.", counts.join(", ")))
}

pub(super) fn heading(change: &WordedChange) -> String {
    let differences = change.attributes.iter().map(|each| &each.difference);
    let forcing: Vec<_> = differences.filter(|each| each.forces_replacement).map(|each| &each.path).collect();
    let action = match (change.action, change.reason.as_deref().unwrap_or_default()) {
        (PlannedAction::Replace, "replace_because_tainted") => "is replaced because it is tainted",
        (PlannedAction::Replace, "replace_by_request") => "is replaced because of -replace",
        (PlannedAction::Replace, "replace_by_triggers") => "is replaced because of replace_triggered_by",
        (PlannedAction::Replace, _) if forcing.is_empty() => "is replaced",
        (PlannedAction::Replace, _) => &format!("is replaced because of {}", joined(forcing)),
        (PlannedAction::Update, _) if change.attributes.is_empty() => {
            "is updated, in derived or computed attributes only"
        }
        (PlannedAction::Update, _) => "is updated",
        (PlannedAction::Delete, _) if change.is_deposed => {
            "has an old object from an earlier replacement, which is destroyed"
        }
        (PlannedAction::Delete, "delete_because_no_resource_config") => "is destroyed because its block is gone",
        (PlannedAction::Delete, "delete_because_no_module") => "is destroyed because its module instance is gone",
        (PlannedAction::Delete, "delete_because_count_index") => "is destroyed because count no longer reaches it",
        (PlannedAction::Delete, "delete_because_each_key") => "is destroyed because for_each no longer has its key",
        (PlannedAction::Delete, "delete_because_wrong_repetition") => {
            "is destroyed because count or for_each was added or taken away"
        }
        (PlannedAction::Delete, _) => "is destroyed",
        (PlannedAction::Create, _) => "is created",
        (PlannedAction::Forget, _) => "is taken out of the state, and is not destroyed",
        (PlannedAction::Move | PlannedAction::Import | PlannedAction::Nothing, _) => "",
    };
    let moved = change.previous_address.as_ref().map(|previous| format!("is moved from {previous}"));
    let steps = [moved.as_deref().unwrap_or_default(), if change.is_imported { "is imported" } else { "" }, action];
    steps.into_iter().filter(|step| !step.is_empty()).collect::<Vec<_>>().join(", and then ")
}

pub(super) fn origin(attribute: &WordedAttribute) -> String {
    let origin = match attribute.difference.origin {
        _ if attribute.is_side_effect => return attribute.cause.clone().unwrap_or_default(),
        ChangeOrigin::Outside => "reverts an outside change",
        ChangeOrigin::Configuration => "from the configuration",
        ChangeOrigin::Both => "changed outside, and the plan sets a third value",
        ChangeOrigin::State => "still there after an apply",
        ChangeOrigin::Conflict => "conflicts with another resource",
    };
    attribute.cause.as_ref().map_or_else(|| origin.to_owned(), |cause| format!("{origin}; {cause}"))
}

/// The sentences that say what to do in place of an entry.
pub(super) fn advice(change: &WordedChange) -> IndexSet<&str> {
    let is_respelled =
        change.attributes.iter().any(|each| each.difference.is_respelled || each.difference.differs_in_case);
    let of_attributes =
        change.attributes.iter().filter(|each| !each.is_advice_in_finding).filter_map(|each| each.advice.as_deref());
    is_respelled.then_some(BETTER_SPELLING).into_iter().chain(of_attributes).collect()
}

/// The lines of the `moved` blocks, as `terraform fmt` writes them.
pub(super) fn moved_blocks(relocation: &WordedMove) -> Vec<String> {
    let lines = relocation.blocks.iter().flat_map(|block| {
        ["moved {".to_owned(), format!("  from = {}", block.from), format!("  to   = {}", block.to), "}".to_owned()]
    });
    lines.collect()
}

pub(super) fn write_changes(view: &View, out: &mut dyn Write) -> io::Result<()> {
    let root = |root| if view.report.plans > 1 { format!("{}: ", view.path(root)) } else { String::new() };
    let (mut paragraphs, mut in_full, mut cut_short) = (Vec::<Vec<String>>::new(), 0, 0);
    // Changes that take one line each stand together.
    let mut follows_one_line = false;
    for change in losses_first(view.report) {
        let place = change.place.as_ref().map(|place| format!(" ({})", view.place(place))).unwrap_or_default();
        let mut lines = vec![format!("{}{} {}{place}", root(&change.root), change.address, heading(change))];
        if !change.attributes.is_empty() && (view.is_verbose || in_full < SHOWN_IN_FULL) {
            lines.extend(details(view, change));
            in_full += 1;
        } else {
            cut_short += usize::from(!change.attributes.is_empty());
        }
        let is_one_line = lines.len() == 1;
        match paragraphs.last_mut() {
            Some(last) if is_one_line && follows_one_line => last.extend(lines),
            _ => paragraphs.push(lines),
        }
        follows_one_line = is_one_line;
    }
    if cut_short > 0 {
        paragraphs.push(vec![format!("--verbose shows the attributes of {}.", counted(cut_short, "more change"))]);
    }
    for relocation in &view.report.moves {
        let blocks = moved_blocks(relocation).into_iter().map(|line| format!("    {line}"));
        paragraphs.push([root(&relocation.root) + &relocation.advice].into_iter().chain(blocks).collect());
    }
    for lines in paragraphs {
        lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
        writeln!(out)?;
    }
    Ok(())
}

fn details(view: &View, change: &WordedChange) -> Vec<String> {
    let mut lines = Vec::new();
    for attribute in &change.attributes {
        let Difference { path, before, after, parts, .. } = &attribute.difference;
        if parts.is_empty() {
            lines.push(format!("    {path}: {before} → {after}  ({})", origin(attribute)));
        } else {
            lines.push(format!("    {path}  ({})", origin(attribute)));
            let (shown, rest) = view.abridged(parts, SHOWN_PARTS);
            lines.extend(shown.iter().map(ToString::to_string).chain(rest).map(|part| format!("      {part}")));
        }
    }
    lines.extend(advice(change).into_iter().map(|advice| format!("  {advice}")));
    let open = change.attributes.iter().filter(|attribute| !attribute.is_settled || view.mode == Mode::Report);
    let (mut commands, mut rules): (IndexMap<_, Vec<_>>, IndexMap<_, Vec<_>>) = Default::default();
    for attribute in open {
        let by_provider = attribute.tag_command.as_ref().map(|command| ("ignore", command, Some("on every resource")));
        let adopting = attribute.adopt_command.as_ref().map(|command| ("adopt", command, attribute.adopt_condition));
        let ignoring = attribute.command.as_ref().map(|command| ("ignore", command, attribute.condition));
        let cures = if attribute.is_likely_to_recur { [ignoring, adopting] } else { [adopting, ignoring] };
        for cure in by_provider.into_iter().chain(cures.into_iter().flatten()) {
            commands.entry(cure).or_default().push(attribute);
        }
        if let Some(rule) = attribute.rule.as_ref().zip(attribute.reason_of_rule_off.as_ref()) {
            rules.entry(rule).or_default().push(&attribute.difference.path);
        }
    }
    commands.sort_by_cached_key(|(_, command, _), attributes| attributes[0].tag_command.as_ref() != Some(command));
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
    for ((rule, reason), paths) in rules {
        lines.push(format!("  The rule {rule} covers {}, and is off: {reason}", joined(paths)));
    }
    lines
}

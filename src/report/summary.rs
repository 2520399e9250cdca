//! The end of a text report: all that was passed over, and then the result at a glance.

use std::io::{self, Write};

use indexmap::IndexMap;

use super::view::{View, counted, printable};
use crate::outcome::{Outcome, Status, Unexamined, Withheld};
use crate::rules::Level;

const LISTED: usize = 8;

pub(super) fn write(view: &View, out: &mut dyn Write) -> io::Result<()> {
    for section in
        [unexamined(view), withheld(view.outcome), remarks(view)].into_iter().filter(|lines| !lines.is_empty())
    {
        section.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
        writeln!(out)?;
    }
    writeln!(out, "{}", headline(view.outcome))?;
    match view.fix_hint {
        Some(hint) if view.outcome.count(Status::Fixable) > 0 => {
            writeln!(out, "To write what is fixable, {hint}. With --diff, it is only shown.")
        }
        _ => Ok(()),
    }
}

pub(super) fn headline(outcome: &Outcome) -> String {
    let count = |status| outcome.count(status);
    let parts = [
        (
            count(Status::Fixed),
            format!("{} fixed in {}", count(Status::Fixed), counted(outcome.tally.files_written, "file")),
        ),
        (count(Status::Fixable), format!("{} fixable", count(Status::Fixable))),
        (
            count(Status::Manual),
            format!(
                "{} {} a decision",
                count(Status::Manual),
                if count(Status::Manual) == 1 { "needs" } else { "need" }
            ),
        ),
        (outcome.unexamined.len(), format!("{} not examined", outcome.unexamined.len())),
        (outcome.errors.len(), counted(outcome.errors.len(), "error")),
    ];
    let parts: Vec<_> = parts.into_iter().filter(|(count, _)| *count > 0).map(|(_, text)| text).collect();
    let result = if parts.is_empty() { "nothing to do".to_owned() } else { parts.join(", ") };
    format!(
        "Checked {} in {}: {result}.",
        counted(outcome.tally.resources, "resource"),
        counted(outcome.tally.files, "file")
    )
}

/// By cause, and within it by source.
pub(super) fn unexamined_groups(outcome: &Outcome) -> IndexMap<(&str, &str), Vec<Vec<&Unexamined>>> {
    let mut groups: IndexMap<_, IndexMap<_, Vec<_>>> = IndexMap::new();
    for each in &outcome.unexamined {
        let by_source = groups.entry((each.reason.as_str(), each.help.as_str())).or_default();
        by_source.entry(each.source.as_deref().ok_or(&each.file)).or_default().push(each);
    }
    let mut groups: IndexMap<_, Vec<_>> =
        groups.into_iter().map(|(cause, by_source)| (cause, by_source.into_values().collect())).collect();
    groups.sort_by_cached_key(|_, by_source| std::cmp::Reverse(by_source.iter().map(Vec::len).sum::<usize>()));
    groups
}

fn unexamined(view: &View) -> Vec<String> {
    let groups = Vec::from_iter(unexamined_groups(view.outcome));
    let (shown, more_causes) = view.abridged(&groups, LISTED);
    let mut lines = Vec::new();
    for ((reason, help), by_source) in shown {
        lines.push(format!("Not examined ({}): {reason}.", by_source.iter().map(Vec::len).sum::<usize>()));
        let (shown, rest) = view.abridged(by_source, LISTED / 2);
        for same_source in shown {
            let (files, others) = same_source.split_at(if view.is_verbose { same_source.len() } else { 1 });
            let others = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
            let source =
                |each: &Unexamined| each.source.as_ref().map(|source| format!("  {source}")).unwrap_or_default();
            lines.extend(files.iter().map(|each| format!("    {}{others}{}", view.path(&each.file), source(each))));
        }
        lines.extend(rest.map(|rest| format!("    {rest}")));
        lines.push(format!("  help: {help}"));
    }
    lines.extend(more_causes);
    lines
}

/// Why a rule that matched was not applied.
pub(super) fn standing(withheld: &Withheld) -> String {
    match withheld {
        Withheld { level: Level::Auto, .. } => "undecided".to_owned(),
        Withheld { level, undecided: 0, .. } => level.to_string(),
        Withheld { level, undecided, .. } => format!("{level}, {undecided} undecided"),
    }
}

fn withheld(outcome: &Outcome) -> Vec<String> {
    let width = outcome.withheld.keys().map(String::len).max().unwrap_or_default();
    let line = |(id, withheld): (&String, &Withheld)| {
        format!("  --select {id:width$}  {} ({})", counted(withheld.resources, "resource"), standing(withheld))
    };
    let heading = (width > 0).then(|| "Rules that matched but are off (`tfsteady rules ID` explains one):".to_owned());
    heading.into_iter().chain(outcome.withheld.iter().map(line)).collect()
}

fn remarks(view: &View) -> Vec<String> {
    let Outcome { tally, skipped_types, notes, .. } = view.outcome;
    let (shown, rest) = view.abridged(notes, LISTED);
    let mut lines: Vec<_> = shown
        .iter()
        .map(|note| {
            format!("{}{}", note.place.as_ref().map(|place| view.place(place) + ": ").unwrap_or_default(), note.message)
        })
        .collect();
    lines.extend(rest);
    let types = if view.is_verbose {
        format!(" ({})", Vec::from_iter(skipped_types.iter().cloned()).join(", "))
    } else {
        String::new()
    };
    let counts = [
        (
            skipped_types.len(),
            "resource type",
            format!("not known to have the attribute{types}. Pass --schema if one does"),
        ),
        (tally.remote_module_calls, "remote module call", "not looked into. --installed does that".to_owned()),
        (tally.generated_files, "generated file", "left alone".to_owned()),
        (tally.skipped_by_comment, "item", "exempted by a skip comment".to_owned()),
    ];
    let counts = counts.into_iter().filter(|(count, ..)| *count > 0);
    lines.extend(counts.map(|(count, noun, what)| format!("Skipped {}: {what}.", counted(count, noun))));
    lines
}

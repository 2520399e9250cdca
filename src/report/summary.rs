//! The end of a text report: all that was passed over, and then the result at a glance.

use std::io::{self, Write};

use foldhash::HashMap;
use indexmap::IndexMap;

use super::coverage::closing_lines;
use super::model::{NextStep, Report, Unexamined, WordedNote, listed};
use super::view::{View, counted, printable};
use crate::commands::check::{RuleOff, Suggestion};
use crate::engine::Status;
use crate::rules::Level;
use crate::write::Mode;

const LISTED: usize = 8;
const MOST_RULES: usize = 12;

pub(super) fn write(view: &View, out: &mut dyn Write) -> io::Result<()> {
    for section in [unexamined(view), next_step(view), withheld(view), notes(view), warnings(view)]
        .into_iter()
        .filter(|lines| !lines.is_empty())
    {
        section.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
        writeln!(out)?;
    }
    closing_lines(view.report, view.is_verbose).iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
    view.report.hints.iter().try_for_each(|hint| writeln!(out, "{hint}"))?;
    if view.mode == Mode::Report && view.report.count(Status::Fixable) > 0 {
        let how = if view.report.is_audit { "add --fix" } else { "run `fix` in place of `check`" };
        writeln!(out, "To write what is fixable, {how}. With --diff, it is only shown.")?;
    }
    Ok(())
}

/// By cause, and within it by source.
pub(super) fn unexamined_groups(report: &Report) -> IndexMap<(&str, &str), Vec<Vec<&Unexamined>>> {
    let mut groups: IndexMap<_, IndexMap<_, Vec<_>>> = IndexMap::new();
    for each in &report.unexamined {
        let by_source = groups.entry((each.reason.as_str(), each.help.as_str())).or_default();
        by_source.entry(each.source.as_deref().ok_or(&each.file)).or_default().push(each);
    }
    let mut groups: IndexMap<_, Vec<_>> =
        groups.into_iter().map(|(cause, by_source)| (cause, by_source.into_values().collect())).collect();
    groups.sort_by_cached_key(|_, by_source| std::cmp::Reverse(by_source.iter().map(Vec::len).sum::<usize>()));
    groups
}

fn unexamined(view: &View) -> Vec<String> {
    let groups: Vec<_> = unexamined_groups(view.report).into_iter().collect();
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

fn next_step(view: &View) -> Vec<String> {
    let Some(NextStep { sentence, lines }) = &view.report.next_step else { return Vec::new() };
    let Some((last, others)) = lines.split_last() else { return Vec::new() };
    let (shown, rest) = view.abridged(others, LISTED);
    let lines = shown.iter().cloned().chain(rest.map(|rest| format!("  # {rest}"))).chain([last.clone()]);
    [sentence.clone()].into_iter().chain(lines.map(|line| format!("    {line}"))).collect()
}

/// Why a rule that matched was not applied.
pub(super) fn why_off(withheld: &RuleOff) -> String {
    match withheld {
        RuleOff { level: Level::Auto, .. } => "undecided".to_owned(),
        RuleOff { level, undecided: 0, .. } => level.to_string(),
        RuleOff { level, undecided, .. } => format!("{level}, {undecided} undecided"),
    }
}

fn withheld(view: &View) -> Vec<String> {
    let report = view.report;
    if report.rules_off.is_empty() {
        return Vec::new();
    }
    let hint = if view.is_verbose { "" } else { ", and --verbose lists the resources" };
    let mut lines = vec![format!("Rules that matched but are off (`tfsteady rules ID` explains one{hint}):")];
    // An undecided rule would be on if more were known. Of the others, those that match most come first.
    let mut rules: Vec<_> = report.rules_off.iter().collect();
    rules.sort_by_key(|(_, withheld)| (withheld.level != Level::Auto, std::cmp::Reverse(withheld.resources)));
    let (shown, rest) = view.abridged(&rules, MOST_RULES);
    let width = shown.iter().map(|(id, _)| id.len()).max().unwrap_or_default();
    let doubts: HashMap<_, _> =
        report.undecided.iter().map(|each| ((&each.rule, &each.place.file, &each.block), &each.reason)).collect();
    for &(id, withheld) in shown {
        lines.push(format!(
            "  --select {id:width$}  {} ({}): {}",
            counted(withheld.resources, "resource"),
            why_off(withheld),
            view.reason(id)
        ));
        for Suggestion { subject, lifecycle, .. } in
            report.suggestions.iter().filter(|suggestion| view.is_verbose && suggestion.rule == *id)
        {
            let doubt = doubts.get(&(id, &subject.place.file, &subject.block)).map(|reason| format!(". {reason}"));
            lines.push(format!(
                "      {}  {}: {}{}",
                view.place(&subject.place),
                subject.block,
                listed(lifecycle),
                doubt.unwrap_or_default()
            ));
        }
    }
    lines.extend(rest.map(|rest| format!("  {rest}")));
    lines
}

fn notes(view: &View) -> Vec<String> {
    let notes: Vec<_> = view.report.notes.iter().filter(|note| !note.is_warning).collect();
    let (shown, rest) = view.abridged(&notes, LISTED);
    let line = |note: &&WordedNote| match &note.place {
        Some(place) => format!("{}: {}", view.place(place), note.message),
        None => note.message.clone(),
    };
    shown.iter().map(line).chain(rest).collect()
}

fn warnings(view: &View) -> Vec<String> {
    let lines: Vec<_> = view.report.warnings().map(|note| format!("WARNING: {}", note.message)).collect();
    let (shown, rest) = view.abridged(&lines, 3 * LISTED);
    shown.iter().cloned().chain(rest).collect()
}

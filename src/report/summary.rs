//! The end of a text report: all that was passed over, and then the result at a glance.

use foldhash::HashMap;
use indexmap::IndexMap;

use super::coverage::closing_lines;
use super::model::{NextStep, Offer, Report, Unexamined, WordedNote, listed};
use super::page::Page;
use super::plan::PlanAccount;
use super::view::{View, more};
use super::wording::COST_OF_AN_ENTRY;
use crate::commands::check::{RuleOff, Suggestion};
use crate::engine::Status;
use crate::rules::Level;
use crate::system::prose::counted;
use crate::write::Mode;

const LISTED: usize = 8;
/// The hints fill up to this many lines, so that a clean project takes no more.
const CLOSING_LINES: usize = 4;

pub(super) fn write(view: &View, account: &PlanAccount, page: &mut Page) {
    let report = view.report;
    write_unexamined(view, page);
    write_next_step(view, page);
    if view.is_verbose {
        write_rules_off(view, page);
    }
    write_notes(view, &account.other_notes, page);
    if account.needs_cost_of_an_entry(report, view.mode) {
        page.prose(0, COST_OF_AN_ENTRY);
        page.gap();
    }
    let start = page.lines();
    closing_lines(report, view.is_verbose).iter().for_each(|line| page.item(0, line));
    let mut room = CLOSING_LINES.saturating_sub(page.lines() - start);
    for hint in &report.hints {
        let lines = page.lines_of(hint);
        // A plan's report is long anyway.
        if lines <= room || report.plans > 0 {
            page.offer(0, hint);
            room = room.saturating_sub(lines);
        }
    }
    if view.mode == Mode::Report && report.count(Status::Fixable) > 0 && page.is_new(&report.fix_command) {
        page.offer(0, &Offer::new("To write what is fixable (--diff only shows it)", &report.fix_command));
    }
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

fn write_unexamined(view: &View, page: &mut Page) {
    let groups: Vec<_> = unexamined_groups(view.report).into_iter().collect();
    let (shown, more_causes) = view.abridged(&groups, LISTED, "reason");
    let count = |by_source: &[Vec<&Unexamined>]| by_source.iter().map(Vec::len).sum::<usize>();
    for ((reason, help), by_source) in shown {
        let noun = by_source[0][0].noun;
        page.item(0, &format!("Not examined ({}): {reason}.", counted(count(by_source), noun)));
        let (shown, _) = view.abridged(by_source, LISTED / 2, noun);
        for same_source in shown {
            let (files, others) = same_source.split_at(if view.is_verbose { same_source.len() } else { 1 });
            let others = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
            for each in files {
                page.row(
                    4,
                    &format!("{}{others}  {}", view.path(&each.file), each.source.as_deref().unwrap_or_default()),
                );
            }
        }
        if shown.len() < by_source.len() {
            page.row(4, &more(count(&by_source[shown.len()..]), noun));
        }
        page.labelled("  help: ", help);
        page.gap();
    }
    more_causes.iter().for_each(|line| page.row(0, line));
    page.gap();
}

fn write_next_step(view: &View, page: &mut Page) {
    let Some(NextStep { sentence, lines }) = &view.report.next_step else { return };
    let [open, members @ .., close] = &lines[..] else { return };
    let (shown, rest) = view.abridged(members, LISTED, "line");
    page.prose(0, sentence);
    let rest = rest.map(|rest| format!("  # {rest}"));
    [open].into_iter().chain(shown).chain(&rest).chain([close]).for_each(|line| page.row(4, line));
    page.gap();
}

/// Why a rule that matched was not applied.
pub(super) fn why_off(withheld: &RuleOff) -> String {
    match withheld {
        RuleOff { level: Level::Auto, .. } => "undecided".to_owned(),
        RuleOff { level, undecided: 0, .. } => level.to_string(),
        RuleOff { level, undecided, .. } => format!("{level}, {undecided} undecided"),
    }
}

fn write_rules_off(view: &View, page: &mut Page) {
    let report = view.report;
    if report.rules_off.is_empty() {
        return;
    }
    page.prose(0, "Rules that matched but are off (`tfsteady rules ID` explains one):");
    // An undecided rule would be on if more were known. Of the others, those that match most come first.
    let mut rules: Vec<_> = report.rules_off.iter().collect();
    rules.sort_by_key(|(_, withheld)| (withheld.level != Level::Auto, std::cmp::Reverse(withheld.resources)));
    let doubts: HashMap<_, _> =
        report.undecided.iter().map(|each| ((&each.rule, &each.place.file, &each.block), &each.reason)).collect();
    for (id, withheld) in rules {
        let resources = counted(withheld.resources, "resource");
        page.item(2, &format!("--select {id}  {resources} ({}): {}", why_off(withheld), view.reason(id)));
        for Suggestion { subject, lifecycle, .. } in report.suggestions.iter().filter(|each| each.rule == *id) {
            page.row(4, &format!("{}  {}  {}", view.place(&subject.place), subject.block, listed(lifecycle)));
            doubts.get(&(id, &subject.place.file, &subject.block)).iter().for_each(|reason| page.prose(6, reason));
        }
    }
    page.gap();
}

fn write_notes(view: &View, all: &[&WordedNote], page: &mut Page) {
    let (warnings, notes): (Vec<&WordedNote>, Vec<_>) = all.iter().partition(|note| note.is_warning);
    let (shown, rest) = view.abridged(&notes, LISTED, "note");
    for note in shown {
        let place = note.place.as_ref().map(|place| format!("{}: ", view.place(place))).unwrap_or_default();
        page.item(0, &(place + &note.message));
        note.offer.iter().for_each(|offer| page.offer(0, offer));
    }
    rest.iter().for_each(|rest| page.row(0, rest));
    page.gap();
    let (shown, rest) = view.abridged(&warnings, 3 * LISTED, "warning");
    for note in shown {
        page.labelled("WARNING: ", &note.message);
        note.offer.iter().for_each(|offer| page.offer(0, offer));
    }
    rest.iter().for_each(|rest| page.row(0, rest));
    page.gap();
}

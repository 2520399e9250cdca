//! The changes of the plans in a text report.

use foldhash::HashSet;

use super::model::{WordedChange, WordedFinding};
use super::page::Page;
use super::plan::{PlanAccount, SHOWN_PARTS, ToldChange, heading, moved_blocks, origin};
use super::text::write_cost;
use super::view::View;
use crate::engine::Status;
use crate::plan::{Difference, PlannedAction};
use crate::system::prose::counted;

/// The changes after these take one line each. Those with a finding are shown in full first.
const SHOWN_IN_FULL: usize = 30;

pub(super) fn write(view: &View, account: &PlanAccount, page: &mut Page) {
    let root = |root| if view.report.plans > 1 { format!("{}: ", view.path(root)) } else { String::new() };
    let with_findings = account.changes.iter().filter(|told| !told.findings.is_empty()).count();
    let (mut room, mut cut_short) = ([SHOWN_IN_FULL.saturating_sub(with_findings), SHOWN_IN_FULL], 0);
    let mut explained = HashSet::default();
    for told @ ToldChange { change, findings, warnings } in &account.changes {
        let room = &mut room[usize::from(!findings.is_empty())];
        let has_details = !change.attributes.is_empty() || !findings.is_empty();
        let is_in_full = has_details && (view.is_verbose || *room > 0);
        let is_paragraph = is_in_full || !warnings.is_empty();
        if is_paragraph {
            page.gap();
        }
        let place = change.place.as_ref().map(|place| format!(" ({})", view.place(place))).unwrap_or_default();
        let mut line = format!("{}{} {}{place}", root(&change.root), change.address, heading(change));
        line.extend(findings.iter().filter(|_| !is_in_full).map(|each| format!("  {} {}", mark(each), each.rule)));
        page.labelled(&format!("{} ", sign(change)), &line);
        for (warning, offer) in warnings {
            page.labelled("    WARNING: ", warning);
            if let Some(offer) = offer.filter(|offer| page.is_new(&offer.command)) {
                page.offer(4, offer);
            }
        }
        if is_in_full {
            write_details(view, told, &mut explained, page);
            *room = room.saturating_sub(1);
        }
        cut_short += usize::from(has_details && !is_in_full);
        if is_paragraph {
            page.gap();
        }
    }
    page.gap();
    if cut_short > 0 {
        page.prose(0, &format!("--verbose shows the details of {}.", counted(cut_short, "more change")));
        page.gap();
    }
    for relocation in &view.report.moves {
        page.prose(0, &(root(&relocation.root) + &relocation.advice));
        moved_blocks(relocation).iter().for_each(|line| page.row(4, line));
        page.gap();
    }
}

/// As Terraform's own plan has it.
fn sign(change: &WordedChange) -> &'static str {
    match change.action {
        PlannedAction::Delete => "-",
        PlannedAction::Replace => "-/+",
        PlannedAction::Update => "~",
        PlannedAction::Create => "+",
        PlannedAction::Forget | PlannedAction::Move | PlannedAction::Import | PlannedAction::Nothing => ".",
    }
}

fn mark(finding: &WordedFinding) -> char {
    match finding.status {
        Status::Manual => '⚠',
        Status::Fixable => '☞',
        Status::Fixed => '✓',
    }
}

/// `explained` has the findings that were told under another instance of their block.
fn write_details(view: &View, told: &ToldChange, explained: &mut HashSet<*const WordedFinding>, page: &mut Page) {
    for attribute in &told.change.attributes {
        let Difference { path, before, after, parts, .. } = &attribute.difference;
        let values = if parts.is_empty() { format!(": {before} → {after}") } else { String::new() };
        let line = format!("{path}{values}  ({})", origin(attribute));
        if page.fits(4, &line) {
            page.row(4, &line);
        } else {
            page.item(4, &format!("{path}{values}"));
            page.labelled("        (", &format!("{})", origin(attribute)));
        }
        let (shown, rest) = view.abridged(parts, SHOWN_PARTS, "difference");
        shown.iter().map(ToString::to_string).chain(rest).for_each(|part| page.item(6, &part));
    }
    for part in told.parts() {
        let is_new = part.finding.is_none_or(|finding| explained.insert(finding));
        if let Some(finding) = part.finding {
            let text = if is_new { part.explanation(view) } else { "As above.".to_owned() };
            let separator = if text.is_empty() { "" } else { ": " };
            page.labelled(
                &format!("  {} ", mark(finding)),
                &format!("{}{}{separator}{text}", finding.rule, part.scope()),
            );
            write_cost(view, finding, "    cost: ", page);
        }
        part.advice().iter().for_each(|advice| page.prose(4, advice));
        for offer in part.offers(view.mode) {
            if is_new || page.is_new(&offer.command) {
                page.offer(4, &offer);
            }
        }
    }
}

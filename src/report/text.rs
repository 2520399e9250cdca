//! The report for people. A few findings are drawn in full; of many, one for each rule is, and the
//! others take a line each.

use std::io::{self, Write};

use foldhash::HashSet;

use super::diagnostic::draw_finding;
use super::model::{Cost, WordedFinding, listed};
use super::page::Page;
use super::plan::PlanAccount;
use super::view::View;
use super::{audit, habits, plan_text, summary};
use crate::engine::{BlockName, Status};
use crate::rules::Check;
use crate::system::prose::counted;
use crate::write::Mode;

const DRAWN_IN_FULL: usize = 6;
const LINES_FOR_A_RULE: usize = 10;

pub(super) fn write(view: &View, out: &mut dyn Write) -> io::Result<()> {
    let (mut page, account) = (Page::new(view.screen.width), PlanAccount::new(view.report));
    plan_text::write(view, &account, &mut page);
    audit::write_entries(view, &mut page);
    habits::write(view, &mut page);
    let is_written = |status| status == Status::Fixed || status == Status::Fixable && view.mode == Mode::Diff;
    let are_few = account.other_findings.iter().filter(|finding| !is_written(finding.status)).count() <= DRAWN_IN_FULL;
    for ((status, rule), findings) in View::groups(account.other_findings.iter().copied()) {
        if is_written(status) {
            page.item(0, &written_heading(view, rule, &findings));
            // The diff shows where.
            if status == Status::Fixed {
                write_lines(view, &findings, &mut page);
            }
            write_cost(view, findings[0], "  cost: ", &mut page);
            page.gap();
            continue;
        }
        // Of findings that say the same, one is drawn.
        let mut said = HashSet::default();
        let (drawn, listed): (Vec<_>, Vec<_>) = findings.into_iter().partition(|each| {
            (are_few || said.is_empty()) && said.insert((&each.message, &each.cause, &each.help, &each.offers))
        });
        drawn.iter().for_each(|finding| write_finding(view, finding, &mut page));
        if !listed.is_empty() {
            let more = if status == Status::Manual && !view.is_verbose { " (--verbose explains each)" } else { "" };
            page.prose(2, &format!("{rule} has {}{more}:", counted(listed.len(), "more finding")));
            write_lines(view, &listed, &mut page);
            page.gap();
        }
    }
    summary::write(view, &account, &mut page);
    out.write_all(page.finish().as_bytes())
}

fn write_finding(view: &View, finding: &WordedFinding, page: &mut Page) {
    page.drawing(&draw_finding(view, finding));
    finding.cause.iter().for_each(|cause| page.labelled("  cause: ", cause));
    page.labelled("  help: ", &finding.help);
    write_cost(view, finding, "  cost: ", page);
    finding.offers.iter().for_each(|offer| page.offer(2, offer));
    page.gap();
}

/// The cost that the finding's rule gives, the first time that the rule comes up.
pub(super) fn write_cost(view: &View, finding: &WordedFinding, label: &str, page: &mut Page) {
    let cost = view.report.rule(&finding.rule).and_then(|rule| rule.cost.as_deref());
    if let Some(cost) = cost.filter(|cost| finding.cost == Some(Cost::OfTheRule) && page.is_new(cost)) {
        page.labelled(label, cost);
    }
}

fn written_heading(view: &View, id: &str, findings: &[&WordedFinding]) -> String {
    let resources = counted(findings.len(), "resource");
    let providers = findings.iter().filter(|finding| matches!(finding.subject.block, BlockName::Provider(_))).count();
    let (place, resources) = match (providers, findings.iter().all(|finding| finding.lifecycle.set.is_empty())) {
        (0, true) => ("ignore_changes", resources),
        (0, false) => ("lifecycle", resources),
        _ if providers == findings.len() => ("ignore_tags", counted(providers, "provider")),
        _ => {
            let resources = counted(findings.len() - providers, "resource");
            ("ignore_tags and lifecycle", format!("{} and {resources}", counted(providers, "provider")))
        }
    };
    let is_done = findings[0].status == Status::Fixed;
    let verb = |done: &str, to_do: &str| if is_done { done.to_owned() } else { format!("Would {to_do}") };
    let end = if is_done { ":" } else { "." };
    match (Check::find(id), view.report.rule(id)) {
        (Some(Check::ADOPTED_VALUE), _) => {
            format!("{} {}{end}", verb("Adopted", "adopt"), counted(findings.len(), "real value"))
        }
        (Some(Check::ADD), _) => format!("{} to {place} on {resources}{end}", verb("Added", "add")),
        (Some(Check::REMOVE), _) => format!("{} from {place} on {resources}{end}", verb("Removed", "remove")),
        (_, Some(rule)) => format!("{} {id} on {resources}: {}", verb("Fixed", "fix"), rule.reason),
        _ => format!("{} {id} on {resources}{end}", verb("Fixed", "fix")),
    }
}

fn write_lines(view: &View, findings: &[&WordedFinding], page: &mut Page) {
    let (shown, rest) = view.abridged(findings, LINES_FOR_A_RULE, "finding");
    for finding in shown {
        let (place, block) = (view.place(finding.place()), &finding.subject.block);
        page.row(4, &format!("{place}  {block}  {}", listed(&finding.lifecycle)));
        // A refresh can drop entries, which nobody should have to find in the diff. A cache is in no diff.
        if [Check::STALE_OVERRIDE.id, Check::LEFTOVER_OVERRIDE.id, Check::ADOPTED_VALUE.id]
            .contains(&finding.rule.as_str())
            || view.is_verbose && finding.status == Status::Manual
        {
            page.prose(6, &finding.message);
        }
        finding.cause.iter().filter(|_| view.is_verbose).for_each(|cause| page.labelled("      cause: ", cause));
        // Each value that is not adopted has a reason of its own.
        if finding.status == Status::Manual && (view.is_verbose || finding.rule == Check::ADOPTED_VALUE.id) {
            page.prose(6, &finding.help);
            finding.offers.iter().for_each(|offer| page.offer(6, offer));
        }
    }
    rest.iter().for_each(|rest| page.row(4, rest));
}

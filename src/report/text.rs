//! The report for people. A few findings are drawn in full; of many, one for each rule is, and the
//! others take a line each.

use std::io::{self, Write};

use super::diagnostic::write_finding;
use super::model::{WordedFinding, listed};
use super::view::{View, counted, printable};
use super::{audit, habits, plan, summary};
use crate::engine::{BlockName, Status};
use crate::rules::Check;
use crate::write::Mode;

const DRAWN_IN_FULL: usize = 6;
const LINES_FOR_A_RULE: usize = 10;

pub(super) fn write(view: &View, out: &mut dyn Write) -> io::Result<()> {
    plan::write_changes(view, out)?;
    audit::write_entries(view, out)?;
    habits::write(view, out)?;
    let are_few = view.report.findings.len() - view.report.count(Status::Fixed) <= DRAWN_IN_FULL;
    for ((status, rule), findings) in view.groups() {
        if status == Status::Fixable && view.mode == Mode::Diff {
            continue;
        }
        if status == Status::Fixed {
            writeln!(out, "{}", printable(&fixed_heading(view, rule, &findings)))?;
            write_lines(view, &findings, out)?;
            continue;
        }
        let (drawn, listed) = findings.split_at(if are_few { findings.len() } else { 1 });
        drawn.iter().try_for_each(|finding| write_finding(view, finding, out))?;
        if !listed.is_empty() {
            writeln!(out, "  {rule} also on {}:", counted(listed.len(), "other resource"))?;
            write_lines(view, listed, out)?;
        }
    }
    summary::write(view, out)
}

fn fixed_heading(view: &View, id: &str, findings: &[&WordedFinding]) -> String {
    let resources = counted(findings.len(), "resource");
    let providers = findings.iter().filter(|finding| matches!(finding.subject.block, BlockName::Provider(_))).count();
    let (place, resources) = match (providers, findings.iter().all(|finding| finding.lifecycle.set.is_empty())) {
        (0, true) => ("ignore_changes", resources),
        (0, false) => ("lifecycle", resources),
        _ if providers == findings.len() => ("ignore_tags", counted(providers, "provider")),
        _ => ("ignore_tags or lifecycle", counted(findings.len(), "block")),
    };
    match (Check::find(id), view.report.rule(id)) {
        (Some(Check::ADOPTED_VALUE), _) => format!("Adopted {}:", counted(findings.len(), "real value")),
        (Some(Check::ADD), _) => format!("Added to {place} on {resources}:"),
        (Some(Check::REMOVE), _) => format!("Removed from {place} on {resources}:"),
        (_, Some(rule)) => format!("Fixed {id} on {resources}: {}", rule.reason),
        _ => format!("Fixed {id} on {resources}:"),
    }
}

fn write_lines(view: &View, findings: &[&WordedFinding], out: &mut dyn Write) -> io::Result<()> {
    let (shown, rest) = view.abridged(findings, LINES_FOR_A_RULE);
    for finding in shown {
        let line = format!(
            "{}  {}  {}",
            view.place(&finding.subject.place),
            finding.subject.block,
            listed(&finding.lifecycle)
        );
        writeln!(out, "    {}", printable(line.trim_end()))?;
        // A refresh can drop entries, which nobody should have to find in the diff. A cache is in no diff.
        if [Check::STALE_OVERRIDE.id, Check::LEFTOVER_OVERRIDE.id, Check::ADOPTED_VALUE.id]
            .contains(&finding.rule.as_str())
        {
            writeln!(out, "      {}", printable(&finding.message))?;
        }
        // Each value that is not adopted has a reason of its own.
        if finding.status == Status::Manual && (view.is_verbose || finding.rule == Check::ADOPTED_VALUE.id) {
            writeln!(out, "      {}", printable(&finding.help))?;
        }
    }
    rest.iter().try_for_each(|rest| writeln!(out, "    {rest}"))?;
    writeln!(out)
}

//! The last lines of a report: how much was judged, and how much was not.

use std::collections::{BTreeMap, BTreeSet};

use super::model::Report;
use super::plan::overview;
use crate::engine::Status;
use crate::system::prose::counted;

/// More kinds of things that were left out share one sentence, unless --verbose asks for all.
const KINDS_IN_FULL: usize = 2;

/// The result at a glance, and then a line for each kind of thing that was left out.
pub(super) fn closing_lines(report: &Report, is_verbose: bool) -> Vec<String> {
    let left_out = left_out(report, is_verbose);
    let (fixed, fixable, manual) =
        (report.count(Status::Fixed), report.count(Status::Fixable), report.count(Status::Manual));
    let present = |parts: &[(usize, String)]| {
        parts.iter().filter(|(count, _)| *count > 0).map(|(_, text)| text.as_str()).collect::<Vec<_>>().join(", ")
    };
    let findings = present(&[
        (fixed, format!("{fixed} fixed in {}", counted(report.tally.files_written, "file"))),
        (fixable, format!("{fixable} fixable")),
        (manual, format!("{manual} {} a decision", if manual == 1 { "needs" } else { "need" })),
    ]);
    let (warnings, errors) = (report.warnings().count(), report.errors.len());
    let troubles = present(&[(warnings, counted(warnings, "warning")), (errors, counted(errors, "error"))]);
    let is_quiet = left_out.is_empty() && !report.has_actions && report.is_settled != Some(false);
    let result = match (findings.is_empty(), troubles.is_empty()) {
        (false, true) => format!(". Findings: {findings}"),
        (false, false) => format!(": {troubles}. Findings: {findings}"),
        (true, false) => format!(": {troubles}"),
        _ if let Some((_, habits)) = &report.init => format!(": {}", counted(habits.len(), "habit")),
        _ if is_quiet && report.unexamined.is_empty() => ": nothing to do".to_owned(),
        _ => ": no findings".to_owned(),
    };
    let (resources, files) = (counted(report.tally.resources, "resource"), counted(report.tally.files, "file"));
    let headline = format!("Checked {resources} in {files}{result}.");
    let changes_attributes = report.planned.iter().any(|change| change.action.changes_attributes());
    let is_all_seen = report.unexamined.is_empty() && report.errors.is_empty();
    let verdict = report.is_settled.map(|is_settled| match is_settled {
        true if report.plans > 1 => "The last plans change nothing.".to_owned(),
        true => "The last plan changes nothing.".to_owned(),
        false if let Some(roots) = &report.unsettled_roots => format!("Not settled: {roots}."),
        false if report.planned.is_empty() && is_all_seen => {
            "The last plan changes no resource, but it is not quiet. An apply records the outputs that have changed."
                .to_owned()
        }
        false if !changes_attributes && is_all_seen => {
            "The last plan is not quiet, but it updates and replaces nothing. An entry cannot stop a plan from creating or destroying a resource.".to_owned()
        }
        false => "The last plan is not quiet.".to_owned(),
    });
    [vec![headline], left_out, overview(report).into_iter().chain(verdict).collect()].concat()
}

fn left_out(report: &Report, is_verbose: bool) -> Vec<String> {
    let tally = report.tally;
    let named = |names: &BTreeSet<String>| format!(" ({})", names.iter().cloned().collect::<Vec<_>>().join(", "));
    let (types, modules, why) = if is_verbose {
        (named(&report.skipped_types), named(&report.unchecked_modules), "")
    } else {
        (String::new(), ". --verbose says which".to_owned(), ". --verbose says why")
    };
    let (modules, types) =
        (format!(" outside the PATHs or excluded{modules}"), format!("{types}. Pass --schema if one does"));
    let units = format!(" of {} whose module's code was not read", tally.units);
    let looking = if tally.units == 0 {
        " (--vendor or --installed looks into those)"
    } else {
        " (--fetch, --vendor or --installed looks into those)"
    };
    // The count, its noun, what tells it from the others, and what more there is to say.
    let mut kinds = vec![
        (tally.units_not_read, "unit", units.as_str(), ""),
        (tally.resources_not_judged, "resource", " that no schema covers", ". Pass --schema"),
        (report.undecided_resources, "resource", " for which an automatic rule is undecided", why),
        (report.skipped_types.len(), "resource type", " not known to have the attribute", &types),
        (tally.remote_module_calls, "remote module call", "", looking),
        (tally.local_modules_not_checked, "local module", "", &modules),
        (report.changes_not_judged, "planned change", " that may be an edit", ", or may come back in every plan"),
        (tally.paths_left_alone, "path", " named in the notes", ""),
        (tally.generated_files, "generated file", "", " that tfsteady does not edit"),
        (tally.skipped_by_comment, "item", " that a skip comment exempts", ""),
    ];
    let mut others: BTreeMap<_, usize> = BTreeMap::new();
    report
        .unexamined
        .iter()
        .filter(|each| !each.is_in_tally)
        .for_each(|each| *others.entry(each.noun).or_default() += 1);
    kinds.extend(others.into_iter().map(|(noun, count)| (count, noun, " listed above", "")));
    kinds.retain(|(count, ..)| *count > 0);
    let short = kinds.iter().map(|(count, noun, which, _)| counted(*count, noun) + which);
    let mut lines: Vec<_> = if is_verbose || kinds.len() <= KINDS_IN_FULL {
        short.zip(&kinds).map(|(short, (.., more))| format!("Not checked: {short}{more}.")).collect()
    } else {
        vec![format!("Not checked: {}. --verbose says more.", short.collect::<Vec<_>>().join(", "))]
    };
    if report.lacks_imports {
        let why = "the plan imports nothing here. Put back the `import` block of a resource to have it checked";
        lines.push(format!("Not checked: imported values, because {why}."));
    }
    lines
}

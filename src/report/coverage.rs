//! The last lines of a report: how much was judged, and how much was not.

use std::collections::BTreeSet;

use super::model::Report;
use super::plan::overview;
use super::view::counted;
use crate::engine::Status;
use crate::rules::Level;

/// The result at a glance, and then a line for each kind of thing that was left out.
pub(super) fn closing_lines(report: &Report, is_verbose: bool) -> Vec<String> {
    let left_out = left_out(report, is_verbose);
    let (fixed, fixable, manual) =
        (report.count(Status::Fixed), report.count(Status::Fixable), report.count(Status::Manual));
    let parts = [
        (fixed, format!("{fixed} fixed in {}", counted(report.tally.files_written, "file"))),
        (fixable, format!("{fixable} fixable")),
        (manual, format!("{manual} {} a decision", if manual == 1 { "needs" } else { "need" })),
        (report.unexamined.len(), format!("{} not examined", report.unexamined.len())),
        (report.warnings().count(), counted(report.warnings().count(), "warning")),
        (report.errors.len(), counted(report.errors.len(), "error")),
    ];
    let parts: Vec<_> = parts.into_iter().filter(|(count, _)| *count > 0).map(|(_, text)| text).collect();
    let result =
        match (parts.is_empty(), left_out.is_empty() && !report.has_actions && report.is_settled != Some(false)) {
            (false, _) => parts.join(", "),
            _ if let Some((_, habits)) = &report.init => counted(habits.len(), "habit"),
            (true, false) => "no findings".to_owned(),
            (true, true) => "nothing to do".to_owned(),
        };
    let headline = format!(
        "Checked {} in {}: {result}.",
        counted(report.tally.resources, "resource"),
        counted(report.tally.files, "file")
    );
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
    let (types, modules) = if is_verbose {
        (named(&report.skipped_types), named(&report.unchecked_modules))
    } else {
        (String::new(), ". --verbose says which".to_owned())
    };
    let modules = format!("outside the PATHs or excluded{modules}");
    let units = format!("of {} whose module's code was not read", tally.units);
    let types = format!("not known to have the attribute{types}. Pass --schema if one does");
    let automatic = report.rules_off.values().filter(|withheld| withheld.level == Level::Auto);
    let undecided = automatic.map(|withheld| withheld.undecided).sum();
    let why = if is_verbose { "" } else { ". --verbose says why" };
    let doubt = format!("for which an automatic rule is undecided{why}");
    let kinds = [
        (tally.units_not_read, "unit", units.as_str()),
        (tally.resources_not_judged, "resource", "that no schema covers. Pass --schema"),
        (undecided, "resource", doubt.as_str()),
        (report.skipped_types.len(), "resource type", types.as_str()),
        (
            tally.remote_module_calls,
            "remote module call",
            if tally.units == 0 {
                "(--vendor or --installed looks into those)"
            } else {
                "(--fetch looks into those of units, and --vendor or --installed into the others)"
            },
        ),
        (tally.local_modules_not_checked, "local module", modules.as_str()),
        (report.changes_not_judged, "planned change", "that may be an edit, or may come back in every plan"),
        (tally.paths_left_alone, "path", "named in the notes"),
        (tally.generated_files, "generated file", "that tfsteady does not edit"),
        (tally.skipped_by_comment, "item", "that a skip comment exempts"),
    ];
    let kinds = kinds.into_iter().filter(|(count, ..)| *count > 0);
    let mut lines: Vec<_> =
        kinds.map(|(count, noun, what)| format!("Not checked: {} {what}.", counted(count, noun))).collect();
    if report.lacks_imports {
        let why = "the plan imports nothing here. Put back the `import` block of a resource to have it checked";
        lines.push(format!("Not checked: imported values, because {why}."));
    }
    lines
}

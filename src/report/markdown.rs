//! The body of a pull request: what changed and why, and what needs a decision.

use std::io::{self, Write};

use super::catalogue::cost_label;
use super::coverage::closing_lines;
use super::markup::{code, code_list, escaped, prose};
use super::model::WordedFinding;
use super::view::{View, counted};
use super::{audit, plan, summary};
use crate::engine::Status;

/// GitHub refuses a body of more than 65,536 characters.
const MOST_BYTES: usize = 60_000;

/// A heading, and lines that can be cut short.
struct Section {
    heading: String,
    lines: Vec<String>,
}

pub(super) fn write(view: &View, out: &mut dyn Write) -> io::Result<()> {
    let sections = sections(view);
    let drafts = [100, 30, 10, 3, 0].into_iter().map(|lines_each| draft(view, &sections, lines_each));
    let mut body = String::new();
    for draft in drafts {
        body = draft;
        if body.len() <= MOST_BYTES {
            break;
        }
    }
    if body.len() > MOST_BYTES {
        body.truncate(body[..body.floor_char_boundary(MOST_BYTES)].rfind('\n').unwrap_or_default());
        body.push_str("\n\nThe report is cut short here.\n");
    }
    out.write_all(body.as_bytes())
}

fn draft(view: &View, sections: &[Section], lines_each: usize) -> String {
    let mut body = format!("## tfsteady\n\n{}\n", closing_lines(view.report, false).join("\n\n"));
    for Section { heading, lines } in sections.iter().filter(|section| !section.lines.is_empty()) {
        let (shown, rest) = lines.split_at(lines.len().min(lines_each));
        let rest = (!rest.is_empty()).then(|| format!("… and {} more", rest.len()));
        body += &format!("\n### {heading}\n\n");
        body.extend(shown.iter().chain(&rest).map(|line| format!("- {line}\n")));
    }
    body
}

fn sections(view: &View) -> Vec<Section> {
    let report = view.report;
    let section = |heading: &str, lines: &mut dyn Iterator<Item = String>| Section {
        heading: heading.to_owned(),
        lines: lines.collect(),
    };
    let errors = report.errors.iter().map(|error| {
        let place = error
            .file
            .as_deref()
            .zip(error.location.as_deref())
            .map(|(file, at)| code(&format!("{}:{}", view.path(file), at.line)) + ": ");
        place.unwrap_or_default() + &prose(&error.full_message(view.working_directory))
    });
    let planned = report.planned.iter().map(|change| {
        let attributes = change.attributes.iter().map(|each| {
            let difference = &each.difference;
            format!(
                "\n  - {}: {} → {} ({})",
                code(&difference.path.to_string()),
                code(&difference.before),
                code(&difference.after),
                escaped(&plan::origin(each))
            )
        });
        format!(
            "{}{} {}{}",
            if report.plans > 1 { code(&view.path(&change.root)) + ": " } else { String::new() },
            code(&change.address),
            escaped(&plan::heading(change)),
            attributes.take(10).collect::<String>()
        )
    });
    let entries = audit::by_attribute(report).into_iter().map(|((path, hides), entries)| {
        format!("{}: {}{}", code(path), counted(entries.len(), "entry"), audit::hiding(hides))
    });
    let unexamined = summary::unexamined_groups(report).into_iter().map(|((reason, help), by_source)| {
        let files = by_source.concat();
        let more = if files.len() > 3 { format!(" and {} more", files.len() - 3) } else { String::new() };
        format!(
            "{}{more}: {}. {}",
            code_list(files.iter().take(3).map(|each| view.path(&each.file))),
            prose(reason),
            prose(help)
        )
    });
    let withheld = report.rules_off.iter().map(|(id, each)| {
        format!(
            "{}: {} ({})",
            code(&format!("--select {id}")),
            counted(each.resources, "resource"),
            summary::why_off(each)
        )
    });

    let mut sections = vec![
        section("Errors", &mut errors.into_iter()),
        section("Warnings", &mut report.warnings().map(|note| prose(&note.message))),
    ];
    let mut groups = view.groups();
    groups.sort_keys();
    sections
        .extend(groups.into_iter().map(|((status, rule), findings)| findings_section(view, status, rule, &findings)));
    sections.push(section("What the plan changes", &mut planned.into_iter()));
    sections.push(section("Not managed by Terraform", &mut entries.into_iter()));
    let settings = audit::by_setting(report)
        .into_iter()
        .map(|(setting, all)| format!("{}: {}", code(&setting), counted(all.len(), "resource")));
    sections.push(section("Lifecycle settings in force", &mut settings.into_iter()));
    let next_step =
        report.next_step.iter().map(|step| format!("{} {}", prose(&step.sentence), code(&step.on_one_line())));
    sections.push(section("Not examined", &mut unexamined.chain(next_step)));
    sections.push(section(
        "Notes",
        &mut report.notes.iter().filter(|note| !note.is_warning).map(|note| prose(&note.message)),
    ));
    sections.push(section("Rules that matched but are off", &mut withheld.into_iter()));
    sections
}

fn findings_section(view: &View, status: Status, id: &str, findings: &[&WordedFinding]) -> Section {
    let (rule, reason) = (view.report.rule(id), view.reason(id));
    let state = match status {
        Status::Manual => "Needs a decision",
        Status::Fixable => "Fixable",
        Status::Fixed => "Fixed",
    };
    let why = prose(rule.and_then(|rule| rule.cause.as_deref()).unwrap_or(reason));
    let cost = rule
        .and_then(|rule| rule.cost.as_deref())
        .map(|cost| format!("\n\n**{}:** {}", rule.map_or("", cost_label), prose(cost)))
        .unwrap_or_default();
    let line = |finding: &&WordedFinding| {
        let flags = finding.lifecycle.set.iter().map(|(flag, value)| format!("{flag} = {value}"));
        let written = code_list(finding.lifecycle.paths.iter().map(ToString::to_string).chain(flags));
        let paths = if written.is_empty() { written } else { format!(": {written}") };
        let detail = match status {
            Status::Manual => format!(". {}", escaped(&finding.full_message())),
            _ if finding.message != reason => format!(". {}", escaped(&finding.message)),
            _ => String::new(),
        };
        format!(
            "{} in {}{paths}{detail}",
            code(&finding.subject.block.to_string()),
            code(&view.place(&finding.subject.place))
        )
    };
    Section {
        heading: format!("{state}: {} ({})\n\n{why}{cost}", code(id), findings.len()),
        lines: findings.iter().map(line).collect(),
    }
}

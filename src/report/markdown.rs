//! The body of a pull request: what changed and why, and what needs a decision.

use std::io::{self, Write};

use super::catalogue::cost_label;
use super::coverage::closing_lines;
use super::markup::{code, code_list, escaped, prose};
use super::model::{WordedChange, WordedFinding};
use super::view::{View, counted, printable};
use super::{audit, plan, summary};
use crate::engine::Status;
use crate::plan::Difference;

/// GitHub refuses a body of more than 65,536 characters.
const MOST_BYTES: usize = 60_000;

/// A heading, and lines that can be cut short.
struct Section {
    heading: String,
    lines: Vec<String>,
    /// Whether it is cut short only if the body would be too long.
    is_whole: bool,
}

pub(super) fn write(view: &View, out: &mut dyn Write) -> io::Result<()> {
    let sections = sections(view);
    let limits = [(100, usize::MAX), (30, 300), (30, 30), (10, 10), (3, 3), (0, 0)];
    let drafts = limits.into_iter().map(|limits| draft(view, &sections, limits));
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

fn draft(view: &View, sections: &[Section], (lines_each, lines_of_whole): (usize, usize)) -> String {
    let mut body = format!("## tfsteady\n\n{}\n", closing_lines(view.report, false).join("\n\n"));
    for Section { heading, lines, is_whole } in sections.iter().filter(|section| !section.lines.is_empty()) {
        let (shown, rest) = lines.split_at(lines.len().min(if *is_whole { lines_of_whole } else { lines_each }));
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
        is_whole: false,
    };
    let errors = report.errors.iter().map(|error| {
        let place = error
            .file
            .as_deref()
            .zip(error.location.as_deref())
            .map(|(file, at)| code(&format!("{}:{}", view.path(file), at.line)) + ": ");
        place.unwrap_or_default() + &prose(&error.full_message(view.working_directory))
    });
    let root = |root| if report.plans > 1 { code(&view.path(root)) + ": " } else { String::new() };
    let planned = plan::losses_first(report).into_iter().map(|change| root(&change.root) + &planned_change(change));
    let moves = report.moves.iter().map(|each| {
        let lines: String =
            plan::moved_blocks(each).iter().map(|line| format!("\n      {}", printable(line))).collect();
        format!("{}{}\n{lines}", root(&each.root), escaped(&each.advice))
    });
    let entries = audit::by_attribute(view).into_iter().map(|((path, hides), entries)| {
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
    sections.push(Section { is_whole: true, ..section("What the plan changes", &mut planned.into_iter()) });
    sections.push(Section { is_whole: true, ..section("What `moved` blocks would keep", &mut moves.into_iter()) });
    sections.push(section("Not managed by Terraform", &mut entries.chain(audit::only_counted(view))));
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

fn planned_change(change: &WordedChange) -> String {
    let sides = |before, after| format!("{} → {}", code(before), code(after));
    let mut text = format!("{} {}", code(&change.address), escaped(&plan::heading(change)));
    for attribute in change.attributes.iter().take(10) {
        let Difference { path, before, after, parts, .. } = &attribute.difference;
        let values = if parts.is_empty() { format!(": {}", sides(before, after)) } else { String::new() };
        let rule = attribute.rule.as_ref().filter(|_| attribute.reason_of_rule_off.is_some());
        let rule = rule.map(|rule| format!("; the rule {} covers it, and is off", code(rule))).unwrap_or_default();
        text += &format!("\n  - {}{values} ({}{rule})", code(&path.to_string()), escaped(&plan::origin(attribute)));
        for part in parts.iter().take(plan::SHOWN_PARTS) {
            text += &format!("\n    - {}: {}", code(&part.at), sides(&part.before, &part.after));
        }
        if parts.len() > plan::SHOWN_PARTS {
            text += &format!("\n    - … and {} more", parts.len() - plan::SHOWN_PARTS);
        }
        text.extend(
            attribute
                .tag_command
                .iter()
                .map(|command| format!("\n    - To ignore it on every resource: {}", code(command))),
        );
    }
    text.extend(plan::advice(change).into_iter().map(|advice| format!("\n  - {}", escaped(advice))));
    text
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
        is_whole: false,
    }
}

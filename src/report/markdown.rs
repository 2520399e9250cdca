//! The body of a pull request. It starts with what the diff changes and why. All else follows, folded.

use std::io::{self, Write};

use indexmap::IndexSet;

use super::catalogue::cost_label;
use super::coverage::closing_lines;
use super::markup::{code, code_list, escaped, prose};
use super::model::{Cost, Offer, WordedAttribute, WordedFinding, WordedNote, sentences};
use super::plan::{self, PlanAccount, ToldChange};
use super::view::{View, printable};
use super::wording::COST_OF_AN_ENTRY;
use super::{audit, summary};
use crate::engine::Status;
use crate::language::secrets::redact;
use crate::plan::Difference;
use crate::rules::Check;
use crate::system::prose::{counted, some_of};
use crate::write::Mode;

/// GitHub refuses a body of more than 65,536 characters.
const MOST_BYTES: usize = 60_000;
const SHOWN_ATTRIBUTES: usize = 10;

/// A list that can be cut short, with the text around it.
#[derive(Default)]
struct Section {
    before: String,
    items: Vec<String>,
    after: String,
    /// Whether it is cut short only if the body would be too long.
    is_whole: bool,
}

impl Section {
    fn text(text: String) -> Self {
        Self { before: text, ..Self::default() }
    }

    fn open(heading: &str, items: impl Iterator<Item = String>) -> Option<Self> {
        let items: Vec<_> = items.collect();
        (!items.is_empty()).then(|| Self { before: format!("### {heading}"), items, ..Self::default() })
    }

    fn folded(title: impl FnOnce(usize) -> String, items: impl Iterator<Item = String>) -> Option<Self> {
        let items: Vec<_> = items.collect();
        let before = format!("<details>\n<summary>{}</summary>", title(items.len()));
        (!items.is_empty()).then(|| Self { before, items, after: "</details>".to_owned(), is_whole: false })
    }

    fn whole(self) -> Self {
        Self { is_whole: true, ..self }
    }
}

pub(super) fn write(view: &View, out: &mut dyn Write) -> io::Result<()> {
    let account = PlanAccount::new(view.report);
    let sections: Vec<_> = diff(view).into_iter().chain(rest(view, &account).into_iter().flatten()).collect();
    let mut body = String::new();
    for limits in [(100, usize::MAX), (30, 300), (30, 30), (10, 10), (3, 3), (0, 0)] {
        body = draft(&sections, limits);
        if body.len() <= MOST_BYTES {
            break;
        }
    }
    if body.len() > MOST_BYTES {
        body.truncate(body[..body.floor_char_boundary(MOST_BYTES)].rfind('\n').unwrap_or_default());
        body += &format!("\n\nThe report is cut short here.\n\n{}\n", closing(view));
    }
    out.write_all(body.as_bytes())
}

fn draft(sections: &[Section], (items_each, items_of_whole): (usize, usize)) -> String {
    let mut blocks = Vec::new();
    for Section { before, items, after, is_whole } in sections {
        let (shown, rest) = items.split_at(items.len().min(if *is_whole { items_of_whole } else { items_each }));
        let rest = (!rest.is_empty()).then(|| format!("… and {} more", rest.len()));
        let list: Vec<_> = shown.iter().chain(&rest).map(|item| format!("- {item}")).collect();
        blocks.extend([before.clone(), list.join("\n"), after.clone()].into_iter().filter(|block| !block.is_empty()));
    }
    blocks.join("\n\n") + "\n"
}

/// What was written, or what would be.
fn diff(view: &View) -> Vec<Section> {
    let findings = || view.report.findings.iter().filter(|finding| finding.status != Status::Manual);
    let title = match findings().map(|finding| finding.status).max() {
        Some(Status::Fixed) => "What this changes",
        Some(_) => "What tfsteady would change",
        None if view.mode == Mode::Report => "tfsteady",
        None => "tfsteady has no edit to make",
    };
    let mut sections = vec![Section::text(format!("## {title}"))];
    let mut groups = View::groups(findings());
    groups.sort_by_cached_key(|(status, id), _| (*status != Status::Fixed, *id != Check::ADOPTED_VALUE.id));
    let has_fixed = groups.keys().any(|(status, _)| *status == Status::Fixed);
    for ((status, id), group) in groups {
        sections.push(edits_of_rule(view, id, &group, has_fixed && status == Status::Fixable));
    }
    if findings().any(|finding| finding.cost == Some(Cost::OfAnEntry)) {
        sections.push(Section::text(format!("**Cost of ignoring:** {COST_OF_AN_ENTRY}")));
    }
    sections
}

fn edits_of_rule(view: &View, id: &str, findings: &[&WordedFinding], is_left_out: bool) -> Section {
    let (rule, reason) = (view.report.rule(id), view.reason(id));
    let is_adoption = id == Check::ADOPTED_VALUE.id;
    let title =
        if is_adoption { "The code takes the real values".to_owned() } else { prose(reason.trim_end_matches('.')) };
    let state = if is_left_out { "Not written yet: " } else { "" };
    let why = rule.and_then(|rule| rule.cause.as_deref()).map(|cause| format!("\n\n{}", prose(cause)));
    let has_cost = findings.iter().any(|finding| finding.cost == Some(Cost::OfTheRule));
    let cost = rule.filter(|_| has_cost).and_then(|rule| Some((cost_label(rule), rule.cost.as_deref()?)));
    let item = |finding: &&WordedFinding| {
        let message = if finding.message == reason { String::new() } else { prose(&finding.message) };
        let (first, last) = match finding.status {
            _ if is_adoption => (String::new(), message),
            // The message about a plan's change names its attributes.
            Status::Fixed if !finding.instances.is_empty() && finding.lifecycle.set.is_empty() => {
                (message, plan::NOW_IGNORED.to_owned())
            }
            _ => (message, prose(&finding.help)),
        };
        let text = sentences([first, last, prose(&finding.cause_sentence())]);
        format!("{}: {text}", subject(view, finding))
    };
    Section {
        before: format!("### {state}{title} ({}){}", code(id), why.unwrap_or_default()),
        items: findings.iter().map(item).collect(),
        after: cost.map(|(label, cost)| format!("**{label}:** {}", prose(cost))).unwrap_or_default(),
        is_whole: false,
    }
}

/// In a plan, the instances say more than the block, whose name is often `this`.
fn subject(view: &View, finding: &WordedFinding) -> String {
    let addresses: IndexSet<_> = finding.instances.iter().map(|each| code(&redact(&each.address))).collect();
    let names = if addresses.is_empty() {
        code(&finding.subject.block.to_string())
    } else {
        some_of(&addresses.iter().collect::<Vec<_>>())
    };
    format!("{names} in {}", code(&view.place(finding.place())))
}

fn closing(view: &View) -> String {
    closing_lines(view.report, false).iter().map(|line| prose(line)).collect::<Vec<_>>().join("\n\n")
}

/// All that is not in the diff.
fn rest<'r>(view: &View<'r>, account: &PlanAccount<'r>) -> Vec<Option<Section>> {
    let report = view.report;
    let errors = report.errors.iter().map(|error| {
        let place = error.file.as_deref().zip(error.location.as_deref());
        let place = place.map(|(file, at)| code(&format!("{}:{}", view.path(file), at.line)) + ": ");
        place.unwrap_or_default() + &prose(&error.full_message(view.working_directory))
    });
    let root = |root| if report.plans > 1 { code(&view.path(root)) + ": " } else { String::new() };
    let is_open = |finding: &&WordedFinding| finding.status == Status::Manual;
    let (undecided, others): (Vec<_>, Vec<_>) =
        account.changes.iter().partition(|told| told.findings.iter().any(is_open));
    let is_all_in_diff = |told: &ToldChange| !told.findings.is_empty() && open_attributes(told).next().is_none();
    let change = |told: &ToldChange<'r>| root(&told.change.root) + &planned_change(view, told);
    let open_findings = account.other_findings.iter().copied().filter(is_open).map(|finding| {
        let text = sentences([prose(&finding.message), prose(&finding.cause_sentence()), prose(&finding.help)]);
        let offers: String = finding.offers.iter().map(offer).collect();
        format!("{} ({}): {text}{offers}", subject(view, finding), code(&finding.rule))
    });
    let others = others.into_iter().filter(|told| !is_all_in_diff(told) || told.change.attributes.is_empty());
    let moves = report.moves.iter().map(|each| {
        let lines: String =
            plan::moved_blocks(each).iter().map(|line| format!("\n      {}", printable(line))).collect();
        format!("{}{}\n{lines}", root(&each.root), prose(&each.advice))
    });
    let entries = audit::by_attribute(view).into_iter().map(|((path, hides), entries)| {
        format!("{}: {}{}", code(path), counted(entries.len(), "entry"), audit::hiding(hides))
    });
    let settings = audit::by_setting(report).into_iter();
    let settings = settings.map(|(setting, all)| format!("{}: {}", code(&setting), counted(all.len(), "resource")));
    let unexamined = summary::unexamined_groups(report).into_iter().map(|((reason, help), by_source)| {
        let files = by_source.concat();
        let more = if files.len() > 3 { format!(" and {} more", files.len() - 3) } else { String::new() };
        let first = code_list(files.iter().take(3).map(|each| view.path(&each.file)));
        format!("{first}{more}: {}. {}", prose(reason), prose(help))
    });
    let next_step =
        report.next_step.iter().map(|step| format!("\n\n{} {}", prose(&step.sentence), code(&step.on_one_line())));
    let with_next_step =
        |section: Section| Section { before: section.before + &next_step.collect::<String>(), ..section };
    let note = |note: &WordedNote| prose(&note.message) + &note.offer.iter().map(offer).collect::<String>();
    let rules_off = report.rules_off.iter().filter(|_| view.is_verbose).map(|(id, each)| {
        let resources = counted(each.resources, "resource");
        format!("{}: {resources} ({})", code(&format!("--select {id}")), summary::why_off(each))
    });
    let to_decide = |_| format!("<b>{} to make</b>", counted(report.count(Status::Manual), "decision"));

    let rule = if report.findings.iter().any(|finding| !is_open(&finding)) { "---\n\n" } else { "" };
    vec![
        Some(Section::text(format!("{rule}{}", closing(view)))),
        Section::open("Errors", errors),
        Section::open("Warnings", report.warnings().map(note)),
        Section::open("Not managed by Terraform", entries.chain(audit::only_counted(view).map(|text| prose(&text)))),
        Section::open("Lifecycle settings in force", settings),
        Section::folded(to_decide, undecided.into_iter().map(change).chain(open_findings)).map(Section::whole),
        Section::folded(|count| format!("{} in the plan", counted(count, "other change")), others.map(change))
            .map(Section::whole),
        Section::folded(|_| "What <code>moved</code> blocks would keep".to_owned(), moves).map(Section::whole),
        Section::folded(|_| "What was not examined".to_owned(), unexamined).map(with_next_step),
        Section::folded(|count| counted(count, "note"), report.notes.iter().filter(|note| !note.is_warning).map(note)),
        Section::folded(|_| "Rules that matched but are off".to_owned(), rules_off),
    ]
}

/// An item under another.
fn offer(Offer { purpose, command, .. }: &Offer) -> String {
    format!("\n  - {}: {}", prose(purpose), code(command))
}

/// Those that the diff does not tell of.
fn open_attributes<'r>(told: &ToldChange<'r>) -> impl Iterator<Item = &'r WordedAttribute> {
    let has_edit = told.findings.iter().any(|finding| finding.status != Status::Manual);
    told.change.attributes.iter().filter(move |attribute| !(has_edit && attribute.is_settled))
}

fn planned_change(view: &View, told: &ToldChange) -> String {
    let (change, sides) = (told.change, |before, after| format!("{} → {}", code(before), code(after)));
    let place = change.place.as_ref().map(|place| format!(" ({})", code(&view.place(place)))).unwrap_or_default();
    let mut text = format!("{} {}{place}", code(&change.address), escaped(&plan::heading(change)));
    for attribute in open_attributes(told).take(SHOWN_ATTRIBUTES) {
        let Difference { path, before, after, parts, .. } = &attribute.difference;
        let values = if parts.is_empty() { format!(": {}", sides(before, after)) } else { String::new() };
        text += &format!("\n  - {}{values} ({})", code(&path.to_string()), escaped(&plan::origin(attribute)));
        for part in parts.iter().take(plan::SHOWN_PARTS) {
            text += &format!("\n    - {}: {}", code(&part.at), sides(&part.before, &part.after));
        }
        if parts.len() > plan::SHOWN_PARTS {
            text += &format!("\n    - … and {}", counted(parts.len() - plan::SHOWN_PARTS, "more difference"));
        }
    }
    let more = open_attributes(told).skip(SHOWN_ATTRIBUTES).count();
    if more > 0 {
        text += &format!("\n  - … and {}", counted(more, "more attribute"));
    }
    for part in told.parts().iter().filter(|part| part.finding.is_none_or(|each| each.status == Status::Manual)) {
        let advice = part.advice().into_iter().map(|advice| format!("\n  - {}", prose(&advice)));
        let lines: String = advice.chain(part.offers(Mode::Write).iter().map(offer)).collect();
        if let Some(finding) = part.finding {
            let (scope, explanation) = (prose(&part.scope()), prose(&part.explanation(view)));
            text +=
                &format!("\n  - **{}**{scope}: {explanation}{}", escaped(&finding.rule), lines.replace('\n', "\n  "));
        } else {
            text += &lines;
        }
    }
    text
}

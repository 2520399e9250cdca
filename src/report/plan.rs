//! What is said about each planned change, for the text and for Markdown. Each is told once, with its findings.

use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};

use super::model::{
    Cost, Offer, Report, WordedAttribute, WordedChange, WordedFinding, WordedMove, WordedNote, listed, sentences,
};
use super::view::View;
use super::wording::BETTER_SPELLING;
use crate::engine::Status;
use crate::language::syntax::{AttrPath, joined};
use crate::plan::{ChangeOrigin, PlannedAction};
use crate::rules::Check;
use crate::system::prose::counted;
use crate::write::Mode;

pub(super) const SHOWN_PARTS: usize = 8;
pub(super) const NOW_IGNORED: &str = "That is now ignored.";

/// The changes of the plans with the losses first, and what is about none of them.
pub(super) struct PlanAccount<'r> {
    pub changes: Vec<ToldChange<'r>>,
    pub other_findings: Vec<&'r WordedFinding>,
    pub other_notes: Vec<&'r WordedNote>,
}

/// A planned change, with all that is about it.
pub(super) struct ToldChange<'r> {
    pub change: &'r WordedChange,
    pub findings: Vec<&'r WordedFinding>,
    pub warnings: Vec<(&'r str, Option<&'r Offer>)>,
}

/// The attributes of a change that one finding is about, or that none is.
pub(super) struct ChangePart<'r> {
    change: &'r WordedChange,
    pub finding: Option<&'r WordedFinding>,
    attributes: Vec<&'r WordedAttribute>,
}

impl<'r> PlanAccount<'r> {
    pub fn new(report: &'r Report) -> Self {
        let told = |change| ToldChange { change, findings: Vec::new(), warnings: Vec::new() };
        let mut changes: Vec<_> = report.planned.iter().map(told).collect();
        changes.sort_by_key(|told| told.change.action != PlannedAction::Delete);
        // A deposed object has the address of its instance, and comes before it.
        let positions: HashMap<_, _> =
            changes.iter().enumerate().map(|(position, told)| (&told.change.instance, position)).collect();
        let (mut other_findings, mut other_notes) = (Vec::new(), Vec::new());
        for finding in &report.findings {
            // `settle` lists the plan that it made after writing.
            let is_past = report.is_settled.is_some() && finding.status == Status::Fixed;
            let own: IndexSet<_> = finding.instances.iter().filter_map(|each| positions.get(each)).collect();
            if is_past || own.is_empty() {
                other_findings.push(finding);
            } else {
                own.into_iter().for_each(|&position| changes[position].findings.push(finding));
            }
        }
        for note in &report.notes {
            match note.beside_change.as_ref().and_then(|(instance, text)| Some((positions.get(instance)?, text))) {
                Some((&position, text)) => changes[position].warnings.push((text, note.offer.as_ref())),
                None => other_notes.push(note),
            }
        }
        Self { changes, other_findings, other_notes }
    }

    /// Whether an entry is written or offered whose cost no rule gives.
    pub fn needs_cost_of_an_entry(&self, report: &Report, mode: Mode) -> bool {
        let offers_one = |told: &ToldChange| {
            let mut open = told.change.attributes.iter().filter(|each| !each.is_settled && mode == Mode::Report);
            open.any(|each| each.command.is_some() && each.rule.is_none())
        };
        report.findings.iter().any(|finding| finding.cost == Some(Cost::OfAnEntry))
            || self.changes.iter().any(offers_one)
    }
}

impl<'r> ToldChange<'r> {
    /// First the attributes that have no finding, and then each finding with its own.
    pub fn parts(&self) -> Vec<ChangePart<'r>> {
        let part = |finding| ChangePart { change: self.change, finding, attributes: Vec::new() };
        let mut parts: Vec<_> = [None].into_iter().chain(self.findings.iter().copied().map(Some)).map(part).collect();
        let (mut at_path, mut below_path) = (HashMap::default(), HashMap::default());
        for (position, finding) in (1..).zip(&self.findings) {
            for steps in finding.lifecycle.paths.iter().map(AttrPath::steps) {
                at_path.entry(steps).or_insert(position);
                for length in 1..steps.len() {
                    below_path.entry(&steps[..length]).or_insert(position);
                }
            }
        }
        for attribute in &self.change.attributes {
            let steps = attribute.difference.path.steps();
            let covering = (1..=steps.len()).filter_map(|length| at_path.get(&steps[..length]));
            parts[covering.chain(below_path.get(steps)).min().copied().unwrap_or(0)].attributes.push(attribute);
        }
        parts
    }
}

impl ChangePart<'_> {
    /// ` on size`, unless the finding is about all that changes.
    pub fn scope(&self) -> String {
        let paths = self.finding.map_or(&[][..], |finding| &finding.lifecycle.paths);
        let is_about_all = !self.attributes.is_empty() && self.attributes.len() == self.change.attributes.len();
        if is_about_all || paths.is_empty() { String::new() } else { format!(" on {}", joined(paths)) }
    }

    /// What its finding adds to the change. The commands say what can be written.
    pub fn explanation(&self, view: &View) -> String {
        let Some(finding) = self.finding else { return String::new() };
        let (is_adoption, place) = (finding.rule == Check::ADOPTED_VALUE.id, view.place(finding.place()));
        let what_now = match finding.status {
            Status::Fixed if is_adoption => &format!("The real value is now in {place}."),
            Status::Fixed if finding.lifecycle.set.is_empty() => NOW_IGNORED,
            Status::Fixed => &format!("It now has {}.", listed(&finding.lifecycle)),
            Status::Fixable if view.mode == Mode::Report && !self.attributes.is_empty() => "",
            Status::Fixable if is_adoption => &format!("The real value goes into {place}."),
            Status::Fixable | Status::Manual => &finding.help,
        };
        sentences([&finding.beside_change, &finding.cause_sentence(), what_now])
    }

    /// The sentences that say what to do in place of an entry, and which rules would write one.
    pub fn advice(&self) -> IndexSet<String> {
        let open = || self.attributes.iter().filter(|each| !each.is_settled);
        let is_respelled = open().any(|each| each.difference.is_respelled || each.difference.differs_in_case);
        let mut advice: IndexSet<_> = is_respelled.then(|| BETTER_SPELLING.to_owned()).into_iter().collect();
        advice.extend(
            self.attributes.iter().filter(|each| !each.is_advice_in_finding).filter_map(|each| each.advice.clone()),
        );
        let mut rules: IndexMap<_, Vec<_>> = IndexMap::new();
        for attribute in open() {
            if let Some(rule) = attribute.rule.as_ref().zip(attribute.reason_of_rule_off.as_ref()) {
                rules.entry(rule).or_default().push(&attribute.difference.path);
            }
        }
        for ((rule, reason), paths) in rules {
            advice.insert(format!("The rule {rule} covers {}, and is off: {reason}", joined(paths)));
        }
        advice
    }

    /// Its commands, the likelier cure first. A run that writes needs none for what it settles.
    pub fn offers(&self, mode: Mode) -> Vec<Offer> {
        let mut commands: IndexMap<_, Vec<_>> = IndexMap::new();
        for attribute in self.attributes.iter().filter(|each| !each.is_settled || mode == Mode::Report) {
            let by_provider = attribute.tag_command.as_ref().map(|command| (false, command, Some("on every resource")));
            let adopting = attribute.adopt_command.as_ref().map(|command| (true, command, attribute.adopt_condition));
            let ignoring = attribute.command.as_ref().map(|command| (false, command, attribute.condition));
            let cures = if attribute.is_likely_to_recur { [ignoring, adopting] } else { [adopting, ignoring] };
            for cure in by_provider.into_iter().chain(cures.into_iter().flatten()) {
                commands.entry(cure).or_default().push(attribute);
            }
        }
        commands.sort_by_cached_key(|(_, command, _), all| all[0].tag_command.as_ref() != Some(command));
        let mut offers = Vec::new();
        for ((is_adoption, command, condition), attributes) in commands {
            let paths = joined(attributes.iter().map(|attribute| &attribute.difference.path));
            let edited: IndexSet<_> = attributes.iter().map(|attribute| attribute.adopted_in.as_str()).collect();
            let condition = condition.map(|condition| format!(", {condition}")).unwrap_or_default();
            let purpose = if is_adoption {
                format!("To adopt {paths} in {}{condition}", edited.into_iter().collect::<Vec<_>>().join(", "))
            } else if self.change.block_instances > 1 && attributes[0].tag_command.as_ref() != Some(command) {
                format!("To ignore {paths} on all {} instances{condition}", self.change.block_instances)
            } else {
                format!("To ignore {paths}{condition}")
            };
            offers.push(Offer { is_adoption, ..Offer::new(purpose, command) });
        }
        // Some commands are only for those who have read the finding, so no attribute has them.
        let is_missing = |own: &&Offer| offers.iter().all(|offer| offer.is_adoption != own.is_adoption);
        let own: Vec<_> = self.finding.iter().flat_map(|finding| &finding.offers).filter(is_missing).cloned().collect();
        [offers, own].concat()
    }
}

/// One sentence that counts the actions of the plans.
pub(super) fn overview(report: &Report) -> Option<String> {
    let verbs = [
        (PlannedAction::Delete, "destroy"),
        (PlannedAction::Replace, "replace"),
        (PlannedAction::Update, "update"),
        (PlannedAction::Create, "create"),
        (PlannedAction::Forget, "forget"),
        (PlannedAction::Move, "move"),
        (PlannedAction::Import, "import"),
    ];
    let count = |(action, verb)| {
        let count = report.planned.iter().filter(|change| change.action == action).count();
        (count > 0).then(|| format!("{count} to {verb}"))
    };
    let counts: Vec<_> = verbs.into_iter().filter_map(count).collect();
    let plans = if report.plans > 1 { counted(report.plans, "plan") } else { "the plan".to_owned() };
    (!counts.is_empty()).then(|| format!("Resources in {plans}: {}.", counts.join(", ")))
}

pub(super) fn heading(change: &WordedChange) -> String {
    let differences = change.attributes.iter().map(|each| &each.difference);
    let forcing: Vec<_> = differences.filter(|each| each.forces_replacement).map(|each| &each.path).collect();
    let action = match (change.action, change.reason.as_deref().unwrap_or_default()) {
        (PlannedAction::Replace, "replace_because_tainted") => "is replaced because it is tainted",
        (PlannedAction::Replace, "replace_by_request") => "is replaced because of -replace",
        (PlannedAction::Replace, "replace_by_triggers") => "is replaced because of replace_triggered_by",
        (PlannedAction::Replace, _) if forcing.is_empty() => "is replaced",
        (PlannedAction::Replace, _) => &format!("is replaced because of {}", joined(forcing)),
        (PlannedAction::Update, _) if change.attributes.is_empty() => {
            "is updated, in derived or computed attributes only"
        }
        (PlannedAction::Update, _) => "is updated",
        (PlannedAction::Delete, _) if change.is_deposed => {
            "has an old object from an earlier replacement, which is destroyed"
        }
        (PlannedAction::Delete, "delete_because_no_resource_config") => "is destroyed because its block is gone",
        (PlannedAction::Delete, "delete_because_no_module") => "is destroyed because its module instance is gone",
        (PlannedAction::Delete, "delete_because_count_index") => "is destroyed because count no longer reaches it",
        (PlannedAction::Delete, "delete_because_each_key") => "is destroyed because for_each no longer has its key",
        (PlannedAction::Delete, "delete_because_wrong_repetition") => {
            "is destroyed because count or for_each was added or taken away"
        }
        (PlannedAction::Delete, _) => "is destroyed",
        (PlannedAction::Create, _) => "is created",
        (PlannedAction::Forget, _) => "is taken out of the state, and is not destroyed",
        (PlannedAction::Move | PlannedAction::Import | PlannedAction::Nothing, _) => "",
    };
    let moved = change.previous_address.as_ref().map(|previous| format!("is moved from {previous}"));
    let steps = [moved.as_deref().unwrap_or_default(), if change.is_imported { "is imported" } else { "" }, action];
    steps.into_iter().filter(|step| !step.is_empty()).collect::<Vec<_>>().join(", and then ")
}

pub(super) fn origin(attribute: &WordedAttribute) -> String {
    let origin = match attribute.difference.origin {
        _ if attribute.is_side_effect => return attribute.cause.clone().unwrap_or_default(),
        ChangeOrigin::Outside => "reverts an outside change",
        ChangeOrigin::Configuration => "from the configuration",
        ChangeOrigin::Both => "changed outside, and the plan sets a third value",
        ChangeOrigin::State => "still there after an apply",
        ChangeOrigin::Conflict => "conflicts with another resource",
    };
    attribute.cause.as_ref().map_or_else(|| origin.to_owned(), |cause| format!("{origin}; {cause}"))
}

/// The lines of the `moved` blocks, as `terraform fmt` writes them.
pub(super) fn moved_blocks(relocation: &WordedMove) -> Vec<String> {
    let lines = relocation.blocks.iter().flat_map(|block| {
        ["moved {".to_owned(), format!("  from = {}", block.from), format!("  to   = {}", block.to), "}".to_owned()]
    });
    lines.collect()
}

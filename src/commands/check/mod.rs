//! `check` and `fix`: the drift rules and the entries that do not work, or with a plan, what the plan shows.

mod advice;
mod drift;
mod masked;
mod plan;
mod since;
mod unknown_types;

pub use drift::{RuleOff, Suggestion};
pub use plan::{DataSource, PlanChoices, PlannedAttribute, PlannedChange, Relocation};

pub use since::Since;

use std::collections::BTreeMap;

use self::drift::RulesOff;
use self::since::JustEdited;
use super::audit::{entries_that_do_not_work, note_scale_sets};
use super::init::has_habits;
use crate::engine::{
    Analysis, Command, FlagOutcome, Input, Log, NoteKind, Outcome, Proposals, Run, Undeclared, copies_without_override,
    each_resource, leftovers_in_units,
};
use crate::plan::Plans;
use crate::rules::TriedRules;
use crate::write::StaleOverrides;

/// `fix` is the same command in a mode that writes.
#[derive(Default, Clone)]
pub struct CheckCommand {
    pub plan: PlanChoices,
    pub since: Since,
    /// Without a plan. A plan's change is always explained by all the rules.
    pub tried: TriedRules,
    /// Whether pre-commit runs it, so that a finding stops a commit.
    pub is_hook: bool,
}

/// What `check` and `fix` return.
#[derive(Debug, Default)]
pub struct CheckResult {
    /// By id, the rules that matched but were not applied.
    pub rules_off: BTreeMap<String, RuleOff>,
    /// The resources that those rules matched.
    pub suggestions: Vec<Suggestion>,
    /// How many resources have an automatic rule that is undecided.
    pub undecided_resources: usize,
    /// With a plan: every instance that it does something to.
    pub planned: Vec<PlannedChange>,
    /// How many of their attributes may be edits, or may come back in every plan.
    pub changes_not_judged: usize,
    /// Set if nothing was found without a plan.
    pub next_steps: Option<NextSteps>,
    /// By its position, how far each `--accept` and `--adopt` got.
    flag_outcomes: Vec<FlagOutcome>,
}

/// What else is worth trying in this project.
#[derive(Debug, Clone, Copy)]
pub struct NextSteps {
    pub has_habits: bool,
    pub has_imports: bool,
    /// Whether the only PATH is a directory, which is what `init` and `settle` take.
    pub is_one_directory: bool,
}

impl CheckCommand {
    pub fn run(&self, run: Run) -> Outcome<CheckResult> {
        let mut outcome = run.execute(self);
        self.plan.note_idle_flags(&outcome.output.flag_outcomes, &outcome.findings, &mut outcome.log);
        if self.is_hook && outcome.findings.iter().any(since::is_about_an_edit) {
            outcome.log.note(None, NoteKind::SkipHook);
        }
        outcome
    }

    /// Git is asked only about what the rules want to write. If some of that has just been edited, they are asked again.
    fn propose_by_rules(&self, analysis: &Analysis, log: &mut Log) -> (Proposals, CheckResult) {
        let ask_rules = |edited: &JustEdited| {
            let mut log = Log::default();
            let (proposals, parts) =
                each_resource(analysis, Undeclared::ReportOrphans, &mut log, |candidate, off, log| {
                    let mut proposals = drift::propose(candidate, self.tried, edited, off, log);
                    proposals.extend(entries_that_do_not_work(candidate, &proposals));
                    proposals
                });
            (proposals, parts, log)
        };
        let first = ask_rules(&JustEdited::default());
        let (edited, masked) = self.since.edits(analysis, &first.0.all, log);
        let (mut proposals, parts, of_rules) = if edited.is_empty() { first } else { ask_rules(&edited) };
        proposals.all.extend(masked);
        log.append(of_rules);
        let RulesOff { counts, suggestions, undecided_blocks } =
            parts.into_iter().fold(RulesOff::default(), RulesOff::merged);
        let undecided_resources = undecided_blocks.len();
        (proposals, CheckResult { rules_off: counts, suggestions, undecided_resources, ..CheckResult::default() })
    }

    fn propose_by_plans(&self, analysis: &Analysis, plans: &Plans, log: &mut Log) -> (Proposals, CheckResult) {
        let choices = self.plan.for_plans(plans);
        let (mut proposals, found) = plan::propose(analysis, &choices, log);
        // A plan shows by itself what has been edited and not applied.
        proposals.all.extend(self.since.edits(analysis, &[], log).1);
        let checked = CheckResult {
            flag_outcomes: choices.furthest_outcomes(analysis, &found.flag_outcomes),
            planned: found.changes,
            changes_not_judged: found.not_judged,
            ..CheckResult::default()
        };
        (proposals, checked)
    }
}

impl Command for CheckCommand {
    type Output = CheckResult;

    const STALE_OVERRIDES: StaleOverrides = StaleOverrides::Refresh;

    fn propose(&self, analysis: &Analysis, log: &mut Log) -> (Proposals, CheckResult) {
        let mut notes = Log::default();
        let ((mut proposals, mut checked), ()) = rayon::join(
            || match analysis.run.plans {
                Some(plans) => self.propose_by_plans(analysis, plans, log),
                None => self.propose_by_rules(analysis, log),
            },
            || {
                unknown_types::note_unknown_types(analysis, &mut notes);
                note_scale_sets(analysis, &mut notes);
            },
        );
        proposals.all.extend(copies_without_override(analysis));
        proposals.all.extend(leftovers_in_units(analysis, log));
        log.append(notes);
        if proposals.all.is_empty() && analysis.run.plans.is_none() {
            let has_imports = analysis.files().any(|file| file.imports().next().is_some());
            let is_one_directory =
                matches!(analysis.run.input, Input::Paths([_])) && analysis.focus.scope.files.is_empty();
            checked.next_steps = Some(NextSteps { has_habits: has_habits(analysis), has_imports, is_one_directory });
        }
        (proposals, checked)
    }

    fn takes_any_file(&self) -> bool {
        self.since.reports_masked_edits()
    }
}

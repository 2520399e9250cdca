//! Plans again wherever an edit reaches, and puts back the edits that a root cannot plan with.

use std::collections::{BTreeMap, BTreeSet};

use miette::Diagnostic;
use thiserror::Error;

use super::planner::Planner;
use super::proof;
use super::session::RunningCommands;
use super::written::WrittenFiles;
use crate::engine::{Cause, Finding};
use crate::plan::Plan;
use crate::system::disk::Interrupts;
use crate::system::problem::Problem;
use crate::system::progress::{Progress, Waiting};

#[derive(Debug, Error, Diagnostic)]
#[error("the plan after the change failed, so the files were put back as they were")]
#[diagnostic(help(
    "If the error above is about an entry, please report it as a bug. `settle --diff` shows the change."
))]
struct PutBack;

#[derive(Debug, Error, Diagnostic)]
#[error("the files were put back as they were, but their modules are not installed again")]
#[diagnostic(help("Run `terraform init` before the next plan."))]
struct NotInstalled;

const NOT_SETTLED: &str = "is not settled";

/// Roots are named by their positions in the estate.
pub(super) struct SecondPlans<'a, 'p> {
    pub planner: &'a Planner<'p>,
    pub interrupts: &'a Interrupts,
    pub first: &'a BTreeMap<usize, &'a Plan>,
    /// Those of the run that wrote.
    pub findings: &'a [Finding],
}

impl SecondPlans<'_, '_> {
    /// Returns the plans of the roots that the edits left in force reach, and the errors.
    pub fn make(&self, edits: &mut WrittenFiles) -> (BTreeMap<usize, Plan>, Vec<Problem>) {
        let (mut plans, mut problems, mut changed) = (BTreeMap::new(), Vec::new(), edits.reached());
        loop {
            // A root that keeps some of its edits has not been seen with only those.
            let roots = &changed & &edits.reached();
            let mut failed = BTreeSet::new();
            for (root, result) in self.plan(&roots, edits) {
                match result {
                    Ok(plan) => plans.extend([(root, plan)]),
                    Err(own) => {
                        failed.insert(root);
                        problems.extend(own);
                    }
                }
            }
            if self.interrupts.has_arrived() {
                // The signal ends the process before any report is printed.
                let (_, errors) = self.undo(&edits.reached(), edits);
                Progress::silent().say(&match errors.first() {
                    None => "Interrupted. The files were put back as they were.".to_owned(),
                    Some(problem) => format!("Interrupted: {}", problem.full_message(self.planner.path)),
                });
                return (BTreeMap::new(), errors);
            }
            if failed.is_empty() {
                return (plans, problems);
            }
            let (reached, errors) = self.undo(&failed, edits);
            problems.extend(errors);
            plans.retain(|root, _| !reached.contains(root));
            changed = reached;
        }
    }

    /// A root whose first plan failed is left out, since a failure would say nothing about the edits.
    fn plan(&self, roots: &BTreeSet<usize>, edits: &WrittenFiles) -> Vec<(usize, Result<Plan, Vec<Problem>>)> {
        let planner = self.planner;
        let not_installed = planner.get(&self.planned(&(roots & &edits.reached_by_copies())), self.interrupts);
        let mut ready = self.planned(roots);
        ready.retain(|root| !not_installed.contains_key(root));
        let mut plans = planner.plan(&ready, None, self.interrupts);
        plans.extend(not_installed.into_iter().map(|(root, problem)| (root, Err(problem))));

        let adopted = self.findings.iter().filter(|finding| matches!(finding.cause, Cause::Adopted { .. }));
        let mut adopted_for: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for finding in adopted {
            edits.reached_by(finding).into_iter().for_each(|root| adopted_for.entry(root).or_default().push(finding));
        }
        let confirm = |root: usize| {
            let put_back = planner.in_root(root, NOT_SETTLED, &Problem::new(PutBack));
            let second = match plans.remove(&root) {
                Some(Ok(second)) => second,
                Some(Err(problem)) => return (root, Err(vec![problem, put_back])),
                None => return (root, Err(vec![put_back])),
            };
            let (directory, adopted) = (&planner.estate.roots[root].directory, adopted_for.remove(&root));
            let proven = proof::confirm(directory, self.first[&root], &adopted.unwrap_or_default(), second);
            (root, proven.map_err(|problem| vec![planner.in_root(root, NOT_SETTLED, &problem)]))
        };
        self.planned(roots).into_iter().map(confirm).collect()
    }

    fn planned(&self, roots: &BTreeSet<usize>) -> Vec<usize> {
        roots.iter().copied().filter(|root| self.first.contains_key(root)).collect()
    }

    /// Leaves each root able to plan as it did before, also after a Ctrl-C. Returns those whose files have changed.
    fn undo(&self, failed: &BTreeSet<usize>, edits: &mut WrittenFiles) -> (BTreeSet<usize>, Vec<Problem>) {
        let (planner, with_copies) = (self.planner, edits.reached_by_copies());
        let (reached, mut problems) = edits.put_back(failed, planner.path);
        reached.iter().filter_map(|&root| planner.folder(root)).for_each(|folder| folder.clear_generated_overrides());

        let interrupts = &self.interrupts.only_repeated();
        let running = RunningCommands::new(interrupts, Waiting::new(0, ""));
        problems.extend(planner.generate_stacks(&self.planned(&reached), &running).into_values());
        drop(running);
        for root in planner.get(&self.planned(&(&reached & &with_copies)), interrupts).into_keys() {
            problems.push(planner.in_root(root, NOT_SETTLED, &Problem::new(NotInstalled)));
        }
        (reached, problems)
    }
}

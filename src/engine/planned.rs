//! With a plan: the directories that its addresses lead to, and whether it belongs to them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::PoisonError;

use miette::Diagnostic;
use thiserror::Error;

use super::session::Session;
use crate::outcome::{Note, Outcome, Unexamined};
use crate::plan::{Action, Block, Plan};
use crate::problem::Problem;
use crate::workspace::Scope;

#[derive(Debug, Error, Diagnostic)]
enum WrongRoot {
    #[error("a plan goes with one PATH, which is a directory")]
    #[diagnostic(help("Name the root module or the Terragrunt unit that the plan was made in."))]
    NotOne,

    #[error("does not belong to `{root}`, which has no {missing}")]
    #[diagnostic(help(
        "Name the root module or unit that the plan was made in as PATH, or plan again if the code has changed since."
    ))]
    Mismatch { root: String, missing: Block },
}

pub(super) fn root(scope: &Scope) -> Result<PathBuf, Problem> {
    let parents = scope.files.iter().filter_map(|file| file.parent());
    let roots: BTreeSet<_> = scope.directories.iter().map(PathBuf::as_path).chain(parents).collect();
    match Vec::from_iter(roots)[..] {
        [root] => Ok(root.to_owned()),
        _ => Err(Problem::new(WrongRoot::NotOne)),
    }
}

/// Accounts for every block of the plan that was not led back to source.
pub(super) fn reconcile(session: &Session, plan: &Plan, root: &Path, outcome: &mut Outcome) -> Result<(), Problem> {
    let reach = session.reach.lock().unwrap_or_else(PoisonError::into_inner);
    let is_within = |call: &str, outer: &String| {
        outer.is_empty() || call.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    for (block, instances) in plan.blocks.iter().filter(|(block, _)| !reach.blocks.contains(block)) {
        let unfollowed = reach.unfollowed_calls.iter().find(|outer| is_within(&block.call, outer));
        match unfollowed.filter(|outer| outer.is_empty() || !reach.calls.contains(&block.call)) {
            None => return Err(Problem::in_file(&plan.path, WrongRoot::Mismatch { root: session.shown(root), missing: block.clone() })),
            Some(outer) if outer.is_empty() || instances.iter().all(|instance| instance.action == Action::Other) => {}
            Some(_) => outcome.unexamined.push(Unexamined {
                file: root.to_owned(),
                reason: "the plan changes a resource in a module whose code is not on disk".to_owned(),
                source: Some(block.to_string()),
                help: "Run `terraform init` there, and pass --installed. A unit's overrides do not reach the remote modules that its module calls.".to_owned(),
            }),
        }
    }
    if plan.has_drift && plan.blocks.is_empty() {
        let message =
            "The plan records outside changes but reverts none. If it was made with -refresh-only, make a normal plan.";
        outcome.notes.push(Note { place: None, message: message.to_owned() });
    }
    for accepted in &session.request.accepted {
        if !plan.blocks.values().flatten().any(|instance| instance.is_named_by(accepted)) {
            outcome.notes.push(Note {
                place: None,
                message: format!("--accept {} matches no address in the plan.", accepted.as_str()),
            });
        }
    }
    Ok(())
}

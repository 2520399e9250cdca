//! The second plan proves an adopted value: its own change is gone, and no other has come.

use std::collections::BTreeSet;
use std::path::Path;

use miette::Diagnostic;
use thiserror::Error;

use crate::engine::{Cause, Finding};
use crate::plan::{NewChange, Plan};
use crate::system::problem::Problem;
use crate::system::prose::some_of;

#[derive(Debug, Error, Diagnostic)]
enum Disproved {
    #[error(
        "the plan after the edit has a change that the first did not have: {0}. So the files were put back as they were"
    )]
    #[diagnostic(help(
        "Something that tfsteady does not see may read the same value, or the real object has just changed. `settle --diff` shows the edit."
    ))]
    NewChange(String),

    #[error("the plan after the edit still changes {0}. So the files were put back as they were")]
    #[diagnostic(help(
        "Something else may set the value, or the provider may not store it as it is written. If so, ignore it with --accept."
    ))]
    StillChanges(String),
}

/// `findings` are the adopted values whose edits reach the root in `directory`. An entry can only take changes out of a
/// plan, so it needs no proof.
pub(super) fn confirm(directory: &Path, first: &Plan, findings: &[&Finding], second: Plan) -> Result<Plan, Problem> {
    if findings.is_empty() {
        return Ok(second);
    }
    let mut adopted = BTreeSet::new();
    for finding in findings {
        if let Cause::Adopted { root, address, difference, .. } = &finding.cause
            && root == directory
        {
            adopted.insert((address, &difference.path));
        }
    }
    let name = |NewChange { address, attribute }: NewChange| match attribute {
        Some(attribute) => format!("{attribute} of {address}"),
        None => address.to_string(),
    };
    let new: Vec<_> = second.changes_beyond(first).into_iter().map(name).collect();
    let left = adopted.into_iter().filter(|(address, path)| second.changes(address, path));
    let left: Vec<_> = left.map(|(address, path)| format!("{path} of {address}")).collect();
    if !new.is_empty() {
        Err(Problem::new(Disproved::NewChange(some_of(&new))))
    } else if !left.is_empty() {
        Err(Problem::new(Disproved::StillChanges(some_of(&left))))
    } else {
        Ok(second)
    }
}

//! `remove`: takes the named entries out of every list of a resource, shadowed ones too.

use super::proposal::{Action, Candidate, Proposal};
use crate::edit::ListEdit;
use crate::engine::folder::Role;
use crate::engine::request::Edit;
use crate::outcome::{Note, Outcome};
use crate::rules::Check;
use crate::syntax::{AttrPath, joined};
use crate::terraform::Part;

pub(super) fn propose<'a>(candidate: Candidate<'_, 'a>, edit: &Edit, outcome: &mut Outcome) -> Vec<Proposal<'a>> {
    let resource = candidate.resource;
    if !edit.resources.iter().any(|pattern| pattern.matches(resource, &candidate.folder.calls)) {
        return Vec::new();
    }
    outcome.tally.matched += 1;

    let positions = |part: Part<'a>| -> Vec<usize> {
        let modules_own = match candidate.role(part) {
            Role::Foreign | Role::Elsewhere => return Vec::new(),
            Role::Managed(ours) => ours.repeated(part.declaration),
            _ => Vec::new(),
        };
        let named = part
            .list()
            .paths()
            .enumerate()
            .filter(|(_, path)| edit.paths.contains(path) && !modules_own.contains(path));
        named.map(|(position, _)| position).collect()
    };
    let holder = resource.holder();
    let dropped_in_force = positions(holder);
    let kept: Vec<_> = holder
        .list()
        .paths()
        .enumerate()
        .filter(|(position, _)| dropped_in_force.binary_search(position).is_err())
        .map(|(_, path)| path)
        .collect();
    outcome.notes.extend(edit.paths.iter().filter_map(|path| still_ignored(candidate, path, &kept)));

    // A shadowed list that may not be written matters only if it would come into force.
    let stays_shadowed =
        |part: &Part| !kept.is_empty() && part.file_index != holder.file_index && !candidate.role(*part).is_writable();
    let edits = resource.parts().filter(|part| !stays_shadowed(part)).map(|part| (part, positions(part)));
    let edits: Vec<_> = edits.filter(|(_, positions)| !positions.is_empty()).collect();
    let is_listed = |path: &&AttrPath| edits.iter().any(|(part, _)| part.list().paths().any(|listed| listed == *path));
    let paths: Vec<_> = edit.paths.iter().filter(is_listed).cloned().collect();
    if paths.is_empty() {
        return Vec::new();
    }
    let action = match candidate.uncovered(positions) {
        Some((part, uncovered)) => Action::Manual(format!(
            "Emptying this list would put {} in force, which {} lists. Decide whether that should be ignored, and edit both by hand.",
            joined(&uncovered),
            part.file.name.full
        )),
        None => Action::Edit {
            edits: edits.into_iter().map(|(part, positions)| (part, ListEdit::dropping(positions))).collect(),
            help: format!("Take {} out of ignore_changes.", joined(&paths)),
        },
    };
    vec![Proposal::new(Check::REMOVE.id, paths, "Asked for on the command line.", action)]
}

fn still_ignored(candidate: Candidate, path: &AttrPath, kept: &[&AttrPath]) -> Option<Note> {
    let why = match kept.iter().find(|listed| listed.covers(path)) {
        Some(listed) if *listed == path => "the module itself lists it".to_owned(),
        Some(parent) => format!("{parent} is listed"),
        None => candidate.resource.ignored().is_all().then(|| "ignore_changes is `all`".to_owned())?,
    };
    Some(Note {
        place: Some(candidate.place()),
        message: format!("{path} stays ignored on {}, because {why}.", candidate.resource.address()),
    })
}

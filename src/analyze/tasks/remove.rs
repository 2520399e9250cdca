//! `remove`: takes the named entries out of every list of a resource, shadowed ones too.

use crate::analyze::candidate::Candidate;
use crate::analyze::facts::{Action, Cause, Ground, NoteKind, Observations, Proposal, Role, StaysIgnored};
use crate::analyze::question::Edit;
use crate::edit::ListEdit;
use crate::project::Origin;
use crate::rules::Check;
use crate::syntax::AttrPath;
use crate::terraform::Part;

pub(super) fn propose<'a>(candidate: Candidate<'_, 'a>, edit: &Edit, observations: &mut Observations) -> Vec<Proposal> {
    let Candidate { view, resource, .. } = candidate;
    if !edit.resources.iter().any(|pattern| pattern.matches(resource.address(), view.paths())) {
        return Vec::new();
    }
    observations.tally.matched += 1;
    if edit.is_forced
        && let Some(proposal) = force(candidate, edit)
    {
        return vec![proposal];
    }

    let positions = |part: Part<'a>| -> Vec<usize> {
        let seat = view.seat(part);
        let modules_own = match (&seat.role, &seat.member.origin) {
            (Role::Foreign, _) => return Vec::new(),
            (Role::Locked(_), Origin::Module(_)) if view.is_taken_over(resource) => return Vec::new(),
            (Role::Managed(ours), _) => ours.repeated(part.declaration),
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
    let kept =
        holder.list().paths().enumerate().filter(|(position, _)| dropped_in_force.binary_search(position).is_err());
    let kept: Vec<_> = kept.map(|(_, path)| path).collect();
    for path in &edit.paths {
        if let Some(why) = stays_ignored(candidate, path, &kept) {
            let kind = NoteKind::StaysIgnored { address: resource.address().clone(), path: path.clone(), why };
            observations.note(Some(candidate.subject().place), kind);
        }
    }

    // A shadowed list that may not be written matters only if it would come into force.
    let stays_shadowed =
        |part: &Part| !kept.is_empty() && part.file_index != holder.file_index && !view.seat(*part).role.is_writable();
    let edits = resource.parts().filter(|part| !stays_shadowed(part)).map(|part| (part, positions(part)));
    let edits: Vec<_> = edits.filter(|(_, positions)| !positions.is_empty()).collect();
    let is_listed = |path: &&AttrPath| edits.iter().any(|(part, _)| part.list().paths().any(|listed| listed == *path));
    let paths: Vec<_> = edit.paths.iter().filter(is_listed).cloned().collect();
    if paths.is_empty() {
        return Vec::new();
    }
    let action = match candidate.uncovering(positions) {
        Some(decision) => Action::Decide(decision),
        None => Action::Remove(
            edits.into_iter().map(|(part, positions)| (view.list(part), ListEdit::dropping(positions))).collect(),
        ),
    };
    vec![candidate.propose(Ground::Check(Check::REMOVE), paths, Cause::Asked(None), action)]
}

/// `None` unless one of the entries is the own of a module that only an override can change.
fn force(candidate: Candidate, edit: &Edit) -> Option<Proposal> {
    let Candidate { view, resource, .. } = candidate;
    let holder = resource.holder();
    let repeated = match &view.seat(holder).role {
        Role::Managed(ours) => ours.repeated(holder.declaration),
        Role::Foreign => Vec::new(),
        _ => return None,
    };
    let (positions, paths): (Vec<_>, Vec<_>) =
        holder.list().paths().cloned().enumerate().filter(|(_, path)| edit.paths.contains(path)).unzip();
    let beneath = || {
        resource
            .parts()
            .filter(|part| !matches!(view.seat(*part).role, Role::Managed(_)))
            .flat_map(|part| part.list().paths())
    };
    let removed: Vec<_> = paths
        .iter()
        .filter(|path| repeated.contains(path) || beneath().any(|listed| listed == *path))
        .cloned()
        .collect();
    removed.first()?;
    let is_ours = matches!(view.seat(holder).role, Role::Managed(_));
    let edit = if is_ours { ListEdit::dropping(positions) } else { ListEdit::default() };
    let action =
        Action::Force { list: view.list(holder), edit, removed, differs_by_dialect: candidate.differs_by_dialect };
    Some(candidate.propose(Ground::Check(Check::REMOVE), paths, Cause::Asked(None), action))
}

fn stays_ignored(candidate: Candidate, path: &AttrPath, kept: &[&AttrPath]) -> Option<StaysIgnored> {
    match kept.iter().find(|listed| listed.covers(path)) {
        Some(listed) if *listed == path => Some(StaysIgnored::ByModule),
        Some(parent) => Some(StaysIgnored::Under((*parent).clone())),
        None if candidate.resource.ignored().is_all() => Some(StaysIgnored::ByAll),
        None => None,
    }
}

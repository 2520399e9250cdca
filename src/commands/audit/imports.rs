//! What an imported resource has, and its block leaves out.

use std::collections::BTreeSet;

use crate::commands::imported::{is_imported, kept_in_state};
use crate::engine::{Action, Advice, Analysis, Candidate, Cause, Log, NoteKind, Place, Proposal, SuggestedCommand};
use crate::language::lifecycle::Lifecycle;

use crate::rules::{Check, Decision};

pub(super) fn undeclared(candidate: Candidate, has_imports: &mut bool, log: &mut Log) -> Option<Proposal> {
    let Candidate { module, resource, .. } = candidate;
    let imported: Vec<_> = candidate.instances().iter().filter(|planned| is_imported(candidate, **planned)).collect();
    imported.first()?;
    *has_imports = true;
    let Some(shape) = module.shape(resource) else {
        let kind = NoteKind::ImportUnchecked { resource_type: resource.resource_type().to_owned() };
        log.note(Some(candidate.place()), kind);
        return None;
    };
    let kept = imported.iter().flat_map(|planned| kept_in_state(candidate, **planned, shape));
    let paths: BTreeSet<_> = kept.filter(|path| module.lookup(resource, path).is_empty()).collect();
    if paths.is_empty() {
        return None;
    }
    let blocks: BTreeSet<_> = imported.iter().map(|planned| planned.in_root(&planned.instance.address.block)).collect();
    let all = blocks.iter().map(|block| block.pattern(None)).collect();
    let action = Action::decide(Advice::with(Decision::SetValues, SuggestedCommand::Adopt(all)));
    Some(candidate.propose(
        Check::UNDECLARED_VALUE,
        Lifecycle::ignoring(paths.into_iter().collect()),
        Cause::Undeclared,
        action,
    ))
}

/// The import of a scale set goes wrong in ways of its own.
pub fn note_scale_sets(analysis: &Analysis, log: &mut Log) {
    let is_scale_set = |name: &str| name.starts_with("azurerm_") && name.ends_with("_virtual_machine_scale_set");
    for file in analysis.files() {
        for (block, target) in file.imports() {
            if target.resource.is_some_and(|resource| is_scale_set(resource.resource_type())) {
                log.note(Some(Place::new(&file.path, &file.document.text, &block.header())), NoteKind::ScaleSetImport);
            }
        }
    }
}

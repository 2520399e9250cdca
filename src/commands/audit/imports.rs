//! What an imported resource has, and its block leaves out.

use std::collections::BTreeSet;

use crate::engine::{Action, Analysis, Candidate, Cause, Log, NoteKind, Place, Proposal};
use crate::language::lifecycle::Lifecycle;
use crate::language::syntax::AttrPath;
use crate::plan::PlannedInstance;
use crate::rules::{Check, Decision};

/// The provider takes these from its own configuration, which a rebuild has too.
const FROM_THE_PROVIDER: [&str; 3] = ["region", "project", "timeouts"];

pub(super) fn undeclared(candidate: Candidate, has_imports: &mut bool, log: &mut Log) -> Option<Proposal> {
    let Candidate { module, resource, .. } = candidate;
    // After the apply, the `import` block still tells, and a later plan has the same values.
    let is_imported = |instance: &PlannedInstance| {
        instance.is_imported || !instance.is_created && module.is_imported(resource.address())
    };
    let imported: Vec<_> = candidate.instances().iter().filter(|planned| is_imported(planned.instance)).collect();
    imported.first()?;
    *has_imports = true;
    let Some(shape) = module.shape(resource) else {
        let kind = NoteKind::ImportUnchecked { resource_type: resource.resource_type().to_owned() };
        log.note(Some(candidate.place()), kind);
        return None;
    };
    let mut paths = BTreeSet::new();
    for (name, holds_blocks) in imported.iter().flat_map(|planned| planned.plan.filled_attributes(planned.instance)) {
        let Some(member) = shape.member(&name).filter(|member| !member.is_computed_only()) else { continue };
        let path = AttrPath::attribute(&name);
        // Any other argument that is left out takes its default, in a rebuild as well.
        let survives_only_in_state = member.is_optional_and_computed() || holds_blocks || resource.ignores(&path);
        if survives_only_in_state
            && !FROM_THE_PROVIDER.contains(&name.as_str())
            && module.lookup(resource, &path).is_empty()
        {
            paths.insert(path);
        }
    }
    paths.first()?;
    let action = Action::decide(Decision::SetValues);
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

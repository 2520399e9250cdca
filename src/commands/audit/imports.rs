//! What an imported resource has, and its block leaves out.

use std::collections::BTreeSet;

use crate::commands::imported::{is_imported, left_out};
use crate::engine::{Action, Advice, Analysis, Candidate, Cause, Log, NoteKind, Place, Proposal, SuggestedCommand};
use crate::language::lifecycle::Lifecycle;
use crate::language::syntax::AttrPath;
use crate::rules::{Check, Decision, Protected};

const WITHOUT_OS_PROFILE: [&str; 2] =
    ["azurerm_linux_virtual_machine_scale_set", "azurerm_windows_virtual_machine_scale_set"];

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
    let paths: BTreeSet<_> = imported.iter().flat_map(|planned| left_out(candidate, **planned, shape)).collect();
    if paths.is_empty() {
        return None;
    }
    let blocks: BTreeSet<_> = imported.iter().map(|planned| planned.in_root(&planned.instance.address.block)).collect();
    // An address alone adopts nothing that is protected. Blocks such as `ingress` may be managed by other resources,
    // so it takes a second command to adopt them.
    let filled = imported[0].plan.filled_attributes(imported[0].instance);
    let is_plain = |path: &AttrPath| filled.iter().any(|(name, holds_blocks)| name == path.root() && !holds_blocks);
    let named = paths.iter().filter_map(|path| match candidate.protection(path, None) {
        Some(Protected::Secret) => None,
        Some(_) if is_plain(path) => Some(Some(path)),
        _ => Some(None),
    });
    let named: BTreeSet<_> = named.collect();
    let all: Vec<_> = blocks.iter().flat_map(|block| named.iter().map(|path| block.pattern(*path))).collect();
    let action = if all.is_empty() {
        Action::decide(Decision::SetValues)
    } else {
        Action::decide(Advice::with(Decision::SetValues, SuggestedCommand::Adopt(all)))
    };
    Some(candidate.propose(
        Check::UNDECLARED_VALUE,
        Lifecycle::ignoring(paths.into_iter().collect()),
        Cause::Undeclared,
        action,
    ))
}

/// The import of a scale set goes wrong in ways of its own. After `terraform import`, only the entry that is often
/// advised for it shows that there was one. A plan tells that the import has not failed.
pub fn note_scale_sets(analysis: &Analysis, log: &mut Log) {
    let is_scale_set = |name: &str| name.starts_with("azurerm_") && name.ends_with("_virtual_machine_scale_set");
    for file in analysis.files().filter(|_| analysis.run.plans.is_none()) {
        let imports = file
            .imports()
            .filter(|(_, target)| target.resource.as_ref().is_some_and(|each| is_scale_set(each.resource_type())));
        let mut spans: Vec<_> = imports.map(|(block, _)| block.header()).collect();
        for declaration in
            file.resources.iter().filter(|each| WITHOUT_OS_PROFILE.contains(&each.address.resource_type()))
        {
            if let Some(entry) = declaration.list.entries().iter().find(|entry| entry.path.root() == "os_profile") {
                log.note(Some(Place::new(&file.path, &file.document.text, &entry.span)), NoteKind::NoOsProfile);
                if spans.is_empty() {
                    spans.push(entry.span.clone());
                }
            }
        }
        for span in spans {
            log.note(Some(Place::new(&file.path, &file.document.text, &span)), NoteKind::ScaleSetImport);
        }
    }
}

//! Resource types that a rule of the user's names, and that nothing has.

use std::collections::BTreeSet;

use foldhash::HashSet;

use crate::engine::{Analysis, Log, NoteKind};
use crate::system::problem::nearest;

/// A misspelt type in a rule of the user's would match nothing, and nobody would notice.
pub(super) fn note_unknown_types(analysis: &Analysis, log: &mut Log) {
    let users = || analysis.rulebook.rules.iter().filter(|rule| !rule.is_built_in);
    if users().next().is_none() {
        return;
    }
    let declared =
        analysis.graph.folders.iter().flat_map(|folder| &folder.members).flat_map(|member| &member.file.resources);
    let in_project: HashSet<_> = declared.map(|declaration| declaration.address.resource_type()).collect();
    for rule in users() {
        for pattern in rule.types().filter(|pattern| !in_project.iter().any(|known| pattern.matches(known))) {
            let known = || analysis.run.schemas.types().chain(in_project.iter().copied());
            if known().any(|known| pattern.matches(known)) {
                continue;
            }
            let (name, prefix) = (pattern.as_str(), pattern.as_str().split_inclusive('_').next().unwrap_or_default());
            let nearest = nearest(name, known().collect::<BTreeSet<_>>()).map(str::to_owned);
            // A type of a provider that nothing here knows may well exist.
            if nearest.is_some() || analysis.run.schemas.types().any(|known| known.starts_with(prefix)) {
                log.note(
                    None,
                    NoteKind::UnknownType { rule: rule.id.clone(), resource_type: name.to_owned(), nearest },
                );
            }
        }
    }
}

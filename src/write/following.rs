//! An override repeats its module's list. So an edit to a local module has to reach the overrides of its units too.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::change::ArgumentChange;
use super::destinations::in_place::{FileDrafts, new_text};
use super::override_draft::OverrideDraft;
use super::unit_files::UnitDraft;
use crate::config::overrides::{ListChange, OverrideFile};
use crate::config::schema::Schemas;
use crate::config::terraform::{ConfigFile, Module, Surroundings};
use crate::language::address::ResourceAddress;
use crate::project::{Folder, FolderId, Graph, UnitId, UnitNode};
use crate::rules::Check;

/// A file as the run leaves it, and the resources that the run edits in it.
struct Edited<'a> {
    file: Arc<ConfigFile>,
    resources: Vec<&'a ResourceAddress>,
}

/// Returns each list of an override that the changes in `files` put out of date. Those of writable units are refreshed.
pub(super) fn follow_edits(
    graph: &Graph,
    files: &FileDrafts,
    units: &mut BTreeMap<UnitId, UnitDraft>,
    writable_units: &HashSet<UnitId>,
) -> Vec<(UnitId, FolderId, ListChange)> {
    let (mut outdated, mut known) = (Vec::new(), HashMap::<&Path, Option<Edited>>::default());
    let is_wanted = |node: &UnitNode| !node.unit.skips.iter().any(|skip| skip.names(Check::STALE_OVERRIDE.id));
    for (unit, node) in (0..).map(UnitId).zip(&graph.units).filter(|(_, node)| is_wanted(node)) {
        for (id, folder) in
            node.folders.iter().map(|&id| (id, &graph[id])).filter(|(_, each)| each.override_location.is_some())
        {
            let paths = || folder.members.iter().map(|member| member.file.path.as_path());
            if paths().all(|path| files.changes_in(path).is_empty()) {
                continue;
            }
            for path in paths() {
                known.entry(path).or_insert_with(|| edited(files.changes_in(path)));
            }
            let draft = units.get(&unit).and_then(|draft| draft.overrides.get(&id));
            // An edit that fails is reported where it is made.
            let Ok(file) = draft.cloned().unwrap_or_default().finish(folder) else { continue };
            let Some((file, changes)) = following(&file, folder, &known) else { continue };
            if writable_units.contains(&unit) {
                let draft = OverrideDraft { refreshed: Some(file), edits: Vec::new() };
                units.entry(unit).or_default().overrides.insert(id, draft);
            }
            outdated.extend(changes.into_iter().map(|change| (unit, id, change)));
        }
    }
    outdated
}

fn edited<'a>(changes: &[&'a ArgumentChange]) -> Option<Edited<'a>> {
    let old = &changes.iter().find_map(|change| change.block.member())?.file;
    let file = ConfigFile::parse(&old.path, old.name.clone(), &new_text(changes, &old.document).ok()?).ok()?;
    let resources = changes.iter().filter_map(|change| Some(&change.block.declaration()?.address));
    Some(Edited { file: Arc::new(file), resources: resources.collect() })
}

/// `None` if the override stays right.
fn following(
    ours: &OverrideFile,
    folder: &Folder,
    known: &HashMap<&Path, Option<Edited>>,
) -> Option<(OverrideFile, Vec<ListChange>)> {
    let (mut files, mut resources) = (Vec::new(), HashSet::default());
    for member in &folder.members {
        let edited = known.get(member.file.path.as_path()).and_then(Option::as_ref);
        files.push(edited.map_or(&member.file, |edited| &edited.file));
        resources.extend(edited.iter().flat_map(|edited| &edited.resources));
    }
    let surroundings = Surroundings { schemas: &Schemas::default(), configurations: &[] };
    let readings = Module::readings(&files, &surroundings);
    ours.repeating(&readings, &resources).ok().filter(|(_, changes)| !changes.is_empty())
}

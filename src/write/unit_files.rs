//! What each Terragrunt file needs for its unit, or for all the units that stacks make from it.

use std::collections::BTreeMap;
use std::path::Path;

use super::generate_blocks::{GenerateBlocks, OverridePlace};
use super::override_draft::OverrideDrafts;
use crate::config::overrides::OverrideFile;
use crate::config::terragrunt::{GeneratedFile, ModuleSource};
use crate::language::address::ModulePath;
use crate::language::edit::{EditError, Edits};
use crate::project::{FileOrigin, FolderKind, Graph, UnitId, UnitNode};

/// The changes that were made to one unit.
#[derive(Default)]
pub(super) struct UnitDraft {
    pub overrides: OverrideDrafts,
    /// The edits to resources in its own heredocs, by the name of the `generate` block.
    pub heredocs: BTreeMap<String, Edits>,
}

/// The overrides that one Terragrunt file has to give its units. A template of a stack has many, and any other file one.
pub(super) struct UnitOverrides<'g> {
    pub ids: Vec<UnitId>,
    pub nodes: Vec<&'g UnitNode>,
    /// By their directory in the working directory.
    pub overrides: BTreeMap<&'g Path, NeededOverride<'g>>,
    heredocs: BTreeMap<String, Edits>,
    pub is_changed: bool,
    /// Whether its units all need the same.
    pub units_agree: bool,
    /// Whether the run has judged all its units, and may write the file.
    pub is_writable: bool,
}

/// The override that one directory should have.
pub(super) struct NeededOverride<'g> {
    /// It is empty if none is needed any more.
    pub file: OverrideFile,
    pub call: ModulePath,
    pub own: Option<&'g GeneratedFile>,
    /// Those that its units inherit.
    pub shared: Vec<&'g GeneratedFile>,
    /// The name that a new block of the unit's own would write.
    free_name: &'g str,
    pub last_other: Option<&'g str>,
    pub is_changed: bool,
}

impl<'g> UnitOverrides<'g> {
    /// `is_writable` is asked for each unit, with whether its overrides were made for its present source.
    pub fn new(
        graph: &'g Graph,
        uses: Vec<(UnitId, UnitDraft)>,
        is_writable: &impl Fn(UnitId, bool) -> bool,
    ) -> Result<Self, EditError> {
        let mut each = uses.into_iter().map(|(id, draft)| Self::of_unit(graph, id, draft, is_writable));
        let mut unit_file = each.next().ok_or(EditError::Unreadable)??;
        for other in each {
            unit_file.join(other?)?;
        }
        if unit_file.nodes[0].stack_use.is_some() && graph[unit_file.nodes[0].folders[0]].unknown_user.is_some() {
            unit_file.units_agree = false;
        }
        unit_file.is_writable &= unit_file.units_agree;
        Ok(unit_file)
    }

    fn of_unit(
        graph: &'g Graph,
        id: UnitId,
        mut draft: UnitDraft,
        is_writable: &impl Fn(UnitId, bool) -> bool,
    ) -> Result<Self, EditError> {
        let node = &graph.units[id.0];
        let is_changed = !draft.overrides.is_empty() || !draft.heredocs.is_empty();
        let (mut overrides, mut is_current) = (BTreeMap::new(), true);
        for &id in &node.folders {
            let (folder, generated, edited) = (&graph[id], node.unit.generated_files(), draft.overrides.remove(&id));
            let (FolderKind::Unit { path, .. }, Some(slot), is_changed) =
                (&folder.kind, &folder.override_location, edited.is_some())
            else {
                continue;
            };
            let mut file = match (edited, &slot.existing) {
                (Some(edited), _) => edited.finish(folder)?,
                (None, Some(existing)) => existing.file.clone(),
                (None, None) => continue,
            };
            if is_changed && node.missing_code.is_none() && matches!(node.source, Some(ModuleSource::Remote(_))) {
                let from_unit = folder.declared_by_unit();
                file = file.with_declared_by_unit(|declaration| from_unit.contains(&declaration.address))?;
            }
            match &slot.source {
                Some(source) if file.is_for(source) => file = file.stamped(source, node.is_on_branch)?,
                _ => is_current = false,
            }
            let own = match folder.ours().map(|ours| &ours.member.origin) {
                Some(FileOrigin::Generated(position)) if !folder.inherits_ours() => Some(&generated[*position]),
                _ => None,
            };
            let (call, shared) =
                (folder.paths.first().cloned().unwrap_or_default(), slot.shared.map(|position| &generated[position]));
            let (free_name, last_other) = (slot.name.as_str(), slot.last_other.as_deref());
            overrides.insert(
                path.as_path(),
                NeededOverride {
                    file,
                    call,
                    own,
                    shared: shared.into_iter().collect::<Vec<_>>(),
                    free_name,
                    last_other,
                    is_changed,
                },
            );
        }
        Ok(Self {
            ids: vec![id],
            nodes: vec![node],
            overrides,
            heredocs: draft.heredocs,
            is_changed,
            units_agree: node.unit.generated.is_ok(),
            is_writable: is_writable(id, is_current),
        })
    }

    /// A unit that was not judged needs the override that it has, so the template must not change for the others.
    fn join(&mut self, mut other: Self) -> Result<(), EditError> {
        self.units_agree &= other.units_agree && self.agrees_with(&other) && self.heredocs == other.heredocs;
        self.is_changed |= other.is_changed;
        self.is_writable &= other.is_writable;
        self.ids.append(&mut other.ids);
        self.nodes.append(&mut other.nodes);
        for (directory, theirs) in other.overrides {
            let Some(needed) = self.overrides.get_mut(directory) else {
                self.overrides.insert(directory, theirs);
                continue;
            };
            needed.file = needed
                .file
                .stamped_like([&needed.file, &theirs.file].into_iter())?
                .named(needed.file.name().max(theirs.file.name()))?;
            needed.shared.extend(
                theirs
                    .shared
                    .into_iter()
                    .filter(|shared| needed.shared.iter().all(|known| known.block.file != shared.block.file))
                    .collect::<Vec<_>>(),
            );
            needed.free_name = needed.free_name.max(theirs.free_name);
            needed.last_other = needed.last_other.max(theirs.last_other);
            needed.is_changed |= theirs.is_changed;
        }
        Ok(())
    }

    pub fn path(&self) -> &'g Path {
        &self.nodes[0].unit.path
    }

    pub fn needed(&self) -> impl Iterator<Item = (&'g Path, &NeededOverride<'g>)> {
        self.overrides
            .iter()
            .filter(|(_, needed)| !needed.file.is_empty())
            .map(|(directory, needed)| (*directory, needed))
    }

    pub fn agrees_with(&self, other: &Self) -> bool {
        self.needed().count() == other.needed().count()
            && self
                .needed()
                .zip(other.needed())
                .all(|((here, ours), (there, theirs))| here == there && ours.file.is_like(&theirs.file))
    }

    /// The files from which it inherits overrides.
    pub fn parents(&self) -> impl Iterator<Item = &'g Path> {
        self.overrides.values().flat_map(|needed| &needed.shared).map(|shared| shared.block.file.as_path())
    }

    pub fn has_own_blocks(&self) -> bool {
        self.overrides.values().any(|needed| needed.own.is_some())
    }

    pub fn generated(&self) -> impl Iterator<Item = &'g GeneratedFile> {
        self.nodes.iter().flat_map(|node| node.unit.generated_files())
    }

    pub fn blocks(&self) -> GenerateBlocks<'g> {
        GenerateBlocks::new(self.path(), &self.nodes[0].unit.document, self.generated())
    }

    /// Puts the overrides for which `is_written` holds into the file itself.
    pub fn own_blocks(&self, is_written: impl Fn(&NeededOverride) -> bool) -> Result<GenerateBlocks<'g>, EditError> {
        let mut blocks = self.blocks();
        for (directory, needed) in self.overrides.iter().filter(|(_, needed)| is_written(needed)) {
            let file = if needed.own.is_none() { needed.file.named(needed.free_name)? } else { needed.file.clone() };
            blocks.put(OverridePlace { directory, call: &needed.call, old: needed.own }, &file)?;
        }
        Ok(blocks)
    }
}

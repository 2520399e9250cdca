//! Decides which Terragrunt file holds each unit's override: its own, or one that it includes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use rayon::prelude::*;

use super::blocks::{GenerateBlocks, OverridePlace};
use super::drafts::{Group, UnitDraft};
use super::unit_files::{NeededOverride, Sight, UnitOverrides};
use crate::analyze::{NoteKind, Obstacle};
use crate::config::overrides::file_name;
use crate::config::terraform::FileName;
use crate::config::terragrunt::GeneratedFile;
use crate::language::edit::EditError;
use crate::project::{Graph, ParentConfig, PathScope, UnitId};

/// What a run does about units that could share a block, and do not yet.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Sharing {
    #[default]
    Never,
    Suggest,
    Write,
}

#[derive(Default)]
pub(super) struct Arrangement<'g> {
    pub groups: Vec<Group<'g>>,
    /// The units whose edits cannot be made.
    pub refused: HashMap<UnitId, Obstacle>,
    /// The included file that changes for a unit's sake.
    pub parents: HashMap<UnitId, &'g Path>,
    /// The units whose overrides go into that file.
    pub sharing: HashSet<UnitId>,
    /// Those among them that have no other reason to change.
    pub folded: Vec<UnitId>,
    pub notes: Vec<NoteKind>,
}

/// The units that include one file.
struct IncludedFile<'a, 'g> {
    parent: &'g ParentConfig,
    unit_files: Vec<&'a UnitOverrides<'g>>,
    /// The overrides that the file holds, by their directory.
    blocks: BTreeMap<&'g Path, &'g GeneratedFile>,
    is_writable: bool,
}

pub(super) fn arrange<'g>(
    graph: &'g Graph,
    drafts: BTreeMap<UnitId, UnitDraft>,
    scope: &PathScope,
    sight: &Sight,
    sharing: Sharing,
) -> Arrangement<'g> {
    let mut arrangement = Arrangement::default();
    if drafts.is_empty()
        && (sharing == Sharing::Never
            || !graph.units.iter().any(|node| node.folders.iter().any(|&id| graph[id].ours().is_some())))
    {
        return arrangement;
    }
    let unit_files = unit_files(graph, drafts, sight, &mut arrangement);
    let by_unit: HashMap<_, _> =
        unit_files.iter().flat_map(|unit_file| unit_file.ids.iter().map(move |id| (*id, unit_file))).collect();
    let mut included_files: Vec<_> =
        graph.parents.iter().map(|parent| IncludedFile::new(parent, &by_unit, scope)).collect();
    // A choice that has been made lasts.
    included_files.sort_by_key(|included| (included.blocks.is_empty(), included.parent.includers.len()));

    let mut settled = HashSet::default();
    for included in &included_files {
        if included.unit_files.iter().any(|unit_file| settled.contains(unit_file.path())) && included.blocks.is_empty()
        {
            continue;
        }
        settled.extend(arrangement.settle(included, sharing));
    }
    for unit_file in unit_files.iter().filter(|unit_file| unit_file.is_changed) {
        if !unit_file.units_agree {
            arrangement.refuse(unit_file, &Obstacle::TemplateUses(unit_file.path().to_owned()));
        } else if !arrangement.parents.contains_key(&unit_file.ids[0]) {
            arrangement.write_own(unit_file);
        }
    }
    arrangement
}

fn unit_files<'g>(
    graph: &'g Graph,
    mut drafts: BTreeMap<UnitId, UnitDraft>,
    sight: &Sight,
    arrangement: &mut Arrangement,
) -> Vec<UnitOverrides<'g>> {
    let mut by_file: IndexMap<_, Vec<_>> = IndexMap::new();
    for (id, node) in (0..).map(UnitId).zip(&graph.units) {
        by_file.entry(node.unit.path.as_os_str()).or_default().push((id, drafts.remove(&id).unwrap_or_default()));
    }
    let each: Vec<_> = Vec::from_iter(by_file)
        .into_par_iter()
        .map(|(path, uses)| (path, UnitOverrides::new(graph, uses, sight)))
        .collect();
    let failed = |(path, unit_file): (&std::ffi::OsStr, Result<_, _>)| {
        unit_file.map_err(|error| arrangement.groups.push(Group { head: path.into(), files: Err(error) })).ok()
    };
    each.into_iter().filter_map(failed).collect()
}

impl<'g> Arrangement<'g> {
    /// Returns the files of the units that no other family may have.
    fn settle(&mut self, included: &IncludedFile<'_, 'g>, sharing: Sharing) -> Vec<&'g Path> {
        let (path, unit_files) = (included.parent.user_file.path.as_path(), &included.unit_files);
        let is_changed = unit_files.iter().any(|unit_file| unit_file.is_changed);
        let has_own_blocks = unit_files.iter().any(|unit_file| unit_file.has_own_blocks());
        let is_whole = included.is_whole();
        let units_agree = is_whole && unit_files.iter().all(|unit_file| unit_file.agrees_with(unit_files[0]));

        if units_agree && is_changed && !included.blocks.is_empty() {
            self.share(included);
        } else if units_agree && (is_changed || has_own_blocks) && included.is_worth_a_block() {
            let units = included.parent.includers.len();
            match sharing {
                Sharing::Write => {
                    self.share(included);
                    self.notes.push(NoteKind::Shared { file: path.to_owned(), units });
                }
                Sharing::Suggest => self.notes.push(NoteKind::CouldShare { file: path.to_owned(), units }),
                Sharing::Never => {}
            }
        } else if included.blocks.is_empty() {
            return Vec::new();
        } else if is_whole && unit_files.iter().any(|unit_file| included.is_outgrown_by(unit_file)) {
            self.add_group(included, unit_files, included.unshared());
            self.notes.push(NoteKind::Unshared(path.to_owned()));
        } else {
            let suited: Vec<_> = unit_files
                .iter()
                .copied()
                .filter(|unit_file| unit_file.is_changed && included.suits(unit_file))
                .collect();
            if !suited.is_empty() {
                self.sharing.extend(suited.iter().flat_map(|unit_file| &unit_file.ids));
                self.add_group(included, &suited, included.stamped_for(&suited));
            }
        }
        unit_files.iter().map(|unit_file| unit_file.path()).collect()
    }

    fn share(&mut self, included: &IncludedFile<'_, 'g>) {
        let idle = included.unit_files.iter().filter(|unit_file| !unit_file.is_changed && unit_file.has_own_blocks());
        self.folded.extend(idle.map(|unit_file| unit_file.ids[0]));
        self.sharing.extend(&included.parent.includers);
        self.add_group(included, &included.unit_files, included.shared());
    }

    fn add_group(
        &mut self,
        included: &IncludedFile<'_, 'g>,
        unit_files: &[&UnitOverrides],
        files: Result<Vec<GenerateBlocks<'g>>, EditError>,
    ) {
        let path = included.parent.user_file.path.as_path();
        self.parents.extend(unit_files.iter().flat_map(|unit_file| &unit_file.ids).map(|id| (*id, path)));
        self.groups.push(Group { head: path.to_owned(), files });
    }

    fn write_own(&mut self, unit_file: &UnitOverrides<'g>) {
        match unit_file.parents().next() {
            Some(parent) if !fits_on_top(unit_file, false) => {
                self.refuse(unit_file, &Obstacle::SharedBlock(parent.to_owned()))
            }
            _ => {
                let files = unit_file.own_blocks(|needed| needed.is_changed).map(|blocks| vec![blocks]);
                self.groups.push(Group { head: unit_file.path().to_owned(), files });
            }
        }
    }

    fn refuse(&mut self, unit_file: &UnitOverrides, obstacle: &Obstacle) {
        self.refused.extend(unit_file.ids.iter().map(|id| (*id, obstacle.clone())));
    }
}

/// Whether blocks of the unit's own would take the place of all that it inherits. Every resource of an
/// inherited block has to exist, or the unit does not plan.
fn fits_on_top(unit_file: &UnitOverrides, needs_same_source: bool) -> bool {
    let fits = |needed: &NeededOverride| {
        let mut inherited = needed.shared.iter().filter_map(|shared| shared.ours());
        inherited.all(|shared| {
            needed.file.shadows(shared)
                && (!needs_same_source || needed.own.is_some() || shared.has_sources_of(&needed.file))
        })
    };
    unit_file.overrides.values().filter(|needed| needed.is_changed).all(fits)
}

impl<'a, 'g> IncludedFile<'a, 'g> {
    fn new(parent: &'g ParentConfig, by_unit: &HashMap<UnitId, &'a UnitOverrides<'g>>, scope: &PathScope) -> Self {
        let mut seen = HashSet::default();
        let unit_files: Vec<_> = parent
            .includers
            .iter()
            .filter_map(|id| by_unit.get(id).copied())
            .filter(|unit_file| seen.insert(unit_file.ids[0]))
            .collect();
        let overrides = unit_files.iter().flat_map(|unit_file| &unit_file.overrides);
        let inherited =
            overrides.flat_map(|(directory, needed)| needed.shared.iter().map(|shared| (*directory, *shared)));
        let blocks = inherited.filter(|(_, shared)| shared.block.file == parent.user_file.path).collect();
        let is_writable = parent.user_file.left_out.is_none() && scope.contains(&parent.user_file.path);
        Self { parent, unit_files, blocks, is_writable }
    }

    fn is_worth_a_block(&self) -> bool {
        self.unit_files.len() > 1 && self.unit_files[0].needed().next().is_some()
    }

    /// Whether the unit now needs something that neither the shared block nor a block on top of it can give.
    fn is_outgrown_by(&self, unit_file: &UnitOverrides) -> bool {
        unit_file.is_changed && !self.suits(unit_file) && !fits_on_top(unit_file, true)
    }

    /// Whether the run knows all that a block in the file reaches, and may change it all.
    fn is_whole(&self) -> bool {
        let path = self.parent.user_file.path.as_path();
        let follows = |unit_file: &&UnitOverrides| {
            let inherited = unit_file.generated().filter(|file| file.block.is_inherited && file.ours().is_some());
            inherited.count() == self.blocks.len() * unit_file.ids.len()
                && unit_file.parents().count() == self.blocks.len()
                && unit_file.parents().all(|parent| parent == path)
        };
        self.is_writable
            && !self.parent.has_other_readers
            && self.unit_files.iter().map(|unit_file| unit_file.ids.len()).sum::<usize>() == self.parent.includers.len()
            && self.unit_files.iter().all(|unit_file| unit_file.is_open && follows(unit_file))
    }

    /// Whether the file's blocks are right for the unit as they are, and only lack its source.
    fn suits(&self, unit_file: &UnitOverrides) -> bool {
        let is_right = |(directory, needed): (&&Path, &NeededOverride)| {
            let shared = self.blocks.get(directory).and_then(|block| block.ours());
            needed.own.is_none()
                && needed.shared.len() == 1
                && shared.is_some_and(|shared| shared.is_like(&needed.file) && Some(shared.name()) > needed.last_other)
        };
        self.is_writable
            && unit_file.is_open
            && unit_file.parents().next() == Some(&self.parent.user_file.path)
            && unit_file.overrides.iter().all(is_right)
    }

    fn parent_blocks(&self, generated: impl Iterator<Item = &'g GeneratedFile>) -> GenerateBlocks<'g> {
        GenerateBlocks::new(&self.parent.user_file.path, &self.parent.document, generated)
    }

    fn generated(&self) -> impl Iterator<Item = &'g GeneratedFile> {
        self.unit_files.iter().flat_map(|unit_file| unit_file.generated())
    }

    fn stamped_for(&self, suited: &[&UnitOverrides<'g>]) -> Result<Vec<GenerateBlocks<'g>>, EditError> {
        let mut parent = self.parent_blocks(self.generated());
        for (directory, &old) in &self.blocks {
            let overrides = || suited.iter().filter_map(|unit_file| unit_file.overrides.get(directory));
            let Some((shared, first)) = old.ours().zip(overrides().next()) else { continue };
            let file = shared.stamped_like(overrides().map(|needed| &needed.file).chain([shared]))?;
            parent.put(OverridePlace { directory, call: &first.call, old: Some(old) }, &file)?;
        }
        [Ok(parent)].into_iter().chain(suited.iter().map(|unit_file| unit_file.blocks())).collect()
    }

    /// The units get their blocks before the file loses its own.
    fn unshared(&self) -> Result<Vec<GenerateBlocks<'g>>, EditError> {
        let mut parent = self.parent_blocks(self.generated());
        self.blocks.values().for_each(|old| parent.retire(old));
        self.unit_files
            .iter()
            .map(|unit_file| unit_file.own_blocks(|needed| needed.is_changed || needed.own.is_none()))
            .chain([Ok(parent)])
            .collect()
    }

    /// The file gets its blocks before the units lose theirs.
    fn shared(&self) -> Result<Vec<GenerateBlocks<'g>>, EditError> {
        let directories: BTreeSet<_> =
            self.unit_files.iter().flat_map(|unit_file| unit_file.overrides.keys().copied()).collect();
        let mut units = self.unit_files.iter().map(|unit_file| unit_file.blocks()).collect::<Result<Vec<_>, _>>()?;
        let (mut placed, mut paths) = (Vec::new(), HashSet::default());
        for directory in directories {
            let overrides = || self.unit_files.iter().filter_map(|unit_file| unit_file.overrides.get(directory));
            let Some(first) = overrides().next() else { continue };
            let place = OverridePlace { directory, call: &first.call, old: self.blocks.get(directory).copied() };
            let file = first
                .file
                .stamped_like(overrides().map(|needed| &needed.file))?
                .named(&self.name_at(place, overrides().filter_map(|needed| needed.last_other).max()))?;
            for (unit_file, blocks) in self.unit_files.iter().zip(&mut units) {
                let own = unit_file.overrides.get(directory).and_then(|needed| needed.own);
                if !file.is_empty() {
                    blocks.give_way(own, &place.path_of(&file));
                } else if let Some(own) = own {
                    blocks.retire(own);
                }
            }
            paths.extend((!file.is_empty()).then(|| place.path_of(&file)));
            placed.push((place, file));
        }
        let mut parent =
            self.parent_blocks(self.generated().filter(|file| file.block.is_inherited || !paths.contains(&file.path)));
        placed.iter().try_for_each(|(place, file)| parent.put(*place, file))?;
        units.insert(0, parent);
        Ok(units)
    }

    /// A file name that sorts after the other overrides of every unit.
    fn name_at(&self, place: OverridePlace, last_other: Option<&str>) -> String {
        if let Some(old) = place.old.filter(|old| Some(old.name()) > last_other) {
            return old.name().to_owned();
        }
        let gives_way = |file: &GeneratedFile| {
            let is_in_reach = !file.block.is_inherited || file.block.file == self.parent.user_file.path;
            is_in_reach && (file.is_retired() || file.ours().is_some())
        };
        let taken: HashSet<_> = self
            .generated()
            .filter(|file| file.directory() == place.directory && !gives_way(file))
            .map(GeneratedFile::name)
            .collect();
        file_name(last_other.and_then(FileName::parse).as_ref(), |name| taken.contains(name))
    }
}

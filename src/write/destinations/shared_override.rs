//! A `generate` block of ours in a file that several units include. It reaches them all, so it holds an override only
//! while all of them need the same one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use foldhash::{HashMap, HashSet};

use crate::config::overrides::file_name;
use crate::config::terraform::FileName;
use crate::config::terragrunt::GeneratedFile;
use crate::language::edit::EditError;
use crate::project::{Focus, ParentConfig, PathScope, UnitId};
use crate::write::event::WriteEvent;
use crate::write::generate_blocks::{FileGroup, GenerateBlocks, OverridePlace};
use crate::write::obstacle::Obstacle;
use crate::write::unit_files::{NeededOverride, UnitOverrides};

/// What a run does about units that could share a block, and do not yet.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    Never,
    Suggest,
    Write,
}

/// What goes into included files, and the units that change along with those.
#[derive(Default)]
pub struct SharedOverrides<'g> {
    pub groups: Vec<FileGroup<'g>>,
    /// The included file that changes for a unit's sake.
    pub parents: HashMap<UnitId, &'g Path>,
    /// The units whose overrides go into that file.
    pub sharing: HashSet<UnitId>,
    /// Those among them that have no other reason to change.
    pub moved: Vec<UnitId>,
    pub events: Vec<WriteEvent>,
}

/// A file that units include, and what those units need.
struct IncludedFile<'a, 'g> {
    parent: &'g ParentConfig,
    unit_files: Vec<&'a UnitOverrides<'g>>,
    /// The overrides that the file holds, by their directory.
    blocks: BTreeMap<&'g Path, &'g GeneratedFile>,
    is_writable: bool,
}

/// A unit that inherits an override can get another one only if a block of its own replaces all of that.
pub fn accept_own_block(unit_file: &UnitOverrides) -> Result<(), Obstacle> {
    match unit_file.parents().next() {
        Some(parent) if !fits_on_top(unit_file, false) => Err(Obstacle::SharedBlock(parent.to_owned())),
        _ => Ok(()),
    }
}

impl<'g> SharedOverrides<'g> {
    pub fn decide(focus: &Focus<'g>, unit_files: &[UnitOverrides<'g>], sharing: Sharing) -> Self {
        let by_unit: HashMap<_, _> =
            unit_files.iter().flat_map(|each| each.ids.iter().map(move |id| (*id, each))).collect();
        let mut all: Vec<_> =
            focus.graph.parents.iter().map(|parent| IncludedFile::new(parent, &by_unit, focus.scope)).collect();
        // A file that holds overrides already keeps its units.
        all.sort_by_key(|included| (included.blocks.is_empty(), included.parent.includers.len()));
        let (mut shared, mut decided) = (Self::default(), HashSet::default());
        for included in &all {
            if !included.blocks.is_empty() || !included.unit_files.iter().any(|each| decided.contains(each.path())) {
                decided.extend(shared.decide_on(included, sharing));
            }
        }
        shared
    }

    /// Returns the files of the units for which no other included file is asked.
    fn decide_on(&mut self, included: &IncludedFile<'_, 'g>, sharing: Sharing) -> Vec<&'g Path> {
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
                    self.events.push(WriteEvent::Shared { file: path.to_owned(), units });
                }
                Sharing::Suggest => self.events.push(WriteEvent::CouldShare { file: path.to_owned(), units }),
                Sharing::Never => {}
            }
        } else if included.blocks.is_empty() {
            return Vec::new();
        } else if is_whole && unit_files.iter().any(|unit_file| included.cannot_serve(unit_file)) {
            self.add_group(included, unit_files, included.unshared());
            self.events.push(WriteEvent::Unshared(path.to_owned()));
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
        self.moved.extend(idle.map(|unit_file| unit_file.ids[0]));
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
        self.groups.push(FileGroup { head: path.to_owned(), files });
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
    fn cannot_serve(&self, unit_file: &UnitOverrides) -> bool {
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
            && self.unit_files.iter().all(|unit_file| unit_file.is_writable && follows(unit_file))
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
            && unit_file.is_writable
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
        Ok([parent].into_iter().chain(suited.iter().map(|unit_file| unit_file.blocks())).collect())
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
        let mut units: Vec<_> = self.unit_files.iter().map(|unit_file| unit_file.blocks()).collect();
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

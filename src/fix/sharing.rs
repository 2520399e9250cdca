//! Decides which Terragrunt file holds each unit's override: its own, or one that it includes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use rayon::prelude::*;

use super::blocks::{Blocks, Spot};
use super::drafts::{Group, UnitDraft};
use super::tenants::{Sight, Tenant, Wish};
use crate::analyze::{NoteKind, Obstacle};
use crate::config::overrides::file_name;
use crate::config::terraform::FileName;
use crate::config::terragrunt::GeneratedFile;
use crate::language::edit::EditError;
use crate::project::{Graph, Parent, Scope, UnitId};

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
struct Family<'a, 'g> {
    parent: &'g Parent,
    tenants: Vec<&'a Tenant<'g>>,
    /// The overrides that the file holds, by their directory.
    blocks: BTreeMap<&'g Path, &'g GeneratedFile>,
    is_writable: bool,
}

pub(super) fn arrange<'g>(
    graph: &'g Graph,
    drafts: BTreeMap<UnitId, UnitDraft>,
    scope: &Scope,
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
    let tenants = tenants(graph, drafts, sight, &mut arrangement);
    let by_unit: HashMap<_, _> =
        tenants.iter().flat_map(|tenant| tenant.ids.iter().map(move |id| (*id, tenant))).collect();
    let mut families: Vec<_> = graph.parents.iter().map(|parent| Family::new(parent, &by_unit, scope)).collect();
    // A choice that has been made lasts.
    families.sort_by_key(|family| (family.blocks.is_empty(), family.parent.includers.len()));

    let mut settled = HashSet::default();
    for family in &families {
        if family.tenants.iter().any(|tenant| settled.contains(tenant.path())) && family.blocks.is_empty() {
            continue;
        }
        settled.extend(arrangement.settle(family, sharing));
    }
    for tenant in tenants.iter().filter(|tenant| tenant.is_changed) {
        if !tenant.is_of_one_mind {
            arrangement.refuse(tenant, &Obstacle::TemplateUses(tenant.path().to_owned()));
        } else if !arrangement.parents.contains_key(&tenant.ids[0]) {
            arrangement.write_own(tenant);
        }
    }
    arrangement
}

fn tenants<'g>(
    graph: &'g Graph,
    mut drafts: BTreeMap<UnitId, UnitDraft>,
    sight: &Sight,
    arrangement: &mut Arrangement,
) -> Vec<Tenant<'g>> {
    let mut by_file: IndexMap<_, Vec<_>> = IndexMap::new();
    for (id, node) in (0..).map(UnitId).zip(&graph.units) {
        by_file.entry(node.unit.path.as_os_str()).or_default().push((id, drafts.remove(&id).unwrap_or_default()));
    }
    let each: Vec<_> =
        Vec::from_iter(by_file).into_par_iter().map(|(path, uses)| (path, Tenant::new(graph, uses, sight))).collect();
    let failed = |(path, tenant): (&std::ffi::OsStr, Result<_, _>)| {
        tenant.map_err(|error| arrangement.groups.push(Group { head: path.into(), files: Err(error) })).ok()
    };
    each.into_iter().filter_map(failed).collect()
}

impl<'g> Arrangement<'g> {
    /// Returns the files of the units that no other family may have.
    fn settle(&mut self, family: &Family<'_, 'g>, sharing: Sharing) -> Vec<&'g Path> {
        let (path, tenants) = (family.parent.standing.path.as_path(), &family.tenants);
        let is_changed = tenants.iter().any(|tenant| tenant.is_changed);
        let has_own_blocks = tenants.iter().any(|tenant| tenant.has_own_blocks());
        let is_whole = family.is_whole();
        let is_of_one_mind = is_whole && tenants.iter().all(|tenant| tenant.agrees_with(tenants[0]));

        if is_of_one_mind && is_changed && !family.blocks.is_empty() {
            self.share(family);
        } else if is_of_one_mind && (is_changed || has_own_blocks) && family.is_worth_a_block() {
            let units = family.parent.includers.len();
            match sharing {
                Sharing::Write => {
                    self.share(family);
                    self.notes.push(NoteKind::Shared { file: path.to_owned(), units });
                }
                Sharing::Suggest => self.notes.push(NoteKind::CouldShare { file: path.to_owned(), units }),
                Sharing::Never => {}
            }
        } else if family.blocks.is_empty() {
            return Vec::new();
        } else if is_whole && tenants.iter().any(|tenant| family.is_outgrown_by(tenant)) {
            self.add_group(family, tenants, family.unshared());
            self.notes.push(NoteKind::Unshared(path.to_owned()));
        } else {
            let suited: Vec<_> =
                tenants.iter().copied().filter(|tenant| tenant.is_changed && family.suits(tenant)).collect();
            if !suited.is_empty() {
                self.sharing.extend(suited.iter().flat_map(|tenant| &tenant.ids));
                self.add_group(family, &suited, family.stamped_for(&suited));
            }
        }
        tenants.iter().map(|tenant| tenant.path()).collect()
    }

    fn share(&mut self, family: &Family<'_, 'g>) {
        let idle = family.tenants.iter().filter(|tenant| !tenant.is_changed && tenant.has_own_blocks());
        self.folded.extend(idle.map(|tenant| tenant.ids[0]));
        self.sharing.extend(&family.parent.includers);
        self.add_group(family, &family.tenants, family.shared());
    }

    fn add_group(&mut self, family: &Family<'_, 'g>, tenants: &[&Tenant], files: Result<Vec<Blocks<'g>>, EditError>) {
        let path = family.parent.standing.path.as_path();
        self.parents.extend(tenants.iter().flat_map(|tenant| &tenant.ids).map(|id| (*id, path)));
        self.groups.push(Group { head: path.to_owned(), files });
    }

    fn write_own(&mut self, tenant: &Tenant<'g>) {
        match tenant.parents().next() {
            Some(parent) if !fits_on_top(tenant, false) => {
                self.refuse(tenant, &Obstacle::SharedBlock(parent.to_owned()))
            }
            _ => {
                let files = tenant.own_blocks(|wish| wish.is_changed).map(|blocks| vec![blocks]);
                self.groups.push(Group { head: tenant.path().to_owned(), files });
            }
        }
    }

    fn refuse(&mut self, tenant: &Tenant, obstacle: &Obstacle) {
        self.refused.extend(tenant.ids.iter().map(|id| (*id, obstacle.clone())));
    }
}

/// Whether blocks of the unit's own would take the place of all that it inherits. Every resource of an
/// inherited block has to exist, or the unit does not plan.
fn fits_on_top(tenant: &Tenant, needs_same_source: bool) -> bool {
    let fits = |wish: &Wish| {
        let mut inherited = wish.shared.iter().filter_map(|shared| shared.ours());
        inherited.all(|shared| {
            wish.file.shadows(shared) && (!needs_same_source || wish.own.is_some() || shared.has_sources_of(&wish.file))
        })
    };
    tenant.wishes.values().filter(|wish| wish.is_changed).all(fits)
}

impl<'a, 'g> Family<'a, 'g> {
    fn new(parent: &'g Parent, by_unit: &HashMap<UnitId, &'a Tenant<'g>>, scope: &Scope) -> Self {
        let mut seen = HashSet::default();
        let tenants: Vec<_> = parent
            .includers
            .iter()
            .filter_map(|id| by_unit.get(id).copied())
            .filter(|tenant| seen.insert(tenant.ids[0]))
            .collect();
        let wishes = tenants.iter().flat_map(|tenant| &tenant.wishes);
        let inherited = wishes.flat_map(|(directory, wish)| wish.shared.iter().map(|shared| (*directory, *shared)));
        let blocks = inherited.filter(|(_, shared)| shared.block.file == parent.standing.path).collect();
        let is_writable = parent.standing.left_out.is_none() && scope.contains(&parent.standing.path);
        Self { parent, tenants, blocks, is_writable }
    }

    fn is_worth_a_block(&self) -> bool {
        self.tenants.len() > 1 && self.tenants[0].needed().next().is_some()
    }

    /// Whether the unit now needs something that neither the shared block nor a block on top of it can give.
    fn is_outgrown_by(&self, tenant: &Tenant) -> bool {
        tenant.is_changed && !self.suits(tenant) && !fits_on_top(tenant, true)
    }

    /// Whether the run knows all that a block in the file reaches, and may change it all.
    fn is_whole(&self) -> bool {
        let path = self.parent.standing.path.as_path();
        let follows = |tenant: &&Tenant| {
            let inherited = tenant.generated().filter(|file| file.block.is_inherited && file.ours().is_some());
            inherited.count() == self.blocks.len() * tenant.ids.len()
                && tenant.parents().count() == self.blocks.len()
                && tenant.parents().all(|parent| parent == path)
        };
        self.is_writable
            && !self.parent.has_other_readers
            && self.tenants.iter().map(|tenant| tenant.ids.len()).sum::<usize>() == self.parent.includers.len()
            && self.tenants.iter().all(|tenant| tenant.is_open && follows(tenant))
    }

    /// Whether the file's blocks are right for the unit as they are, and only lack its source.
    fn suits(&self, tenant: &Tenant) -> bool {
        let is_right = |(directory, wish): (&&Path, &Wish)| {
            let shared = self.blocks.get(directory).and_then(|block| block.ours());
            wish.own.is_none()
                && wish.shared.len() == 1
                && shared.is_some_and(|shared| shared.is_like(&wish.file) && Some(shared.name()) > wish.last_other)
        };
        self.is_writable
            && tenant.is_open
            && tenant.parents().next() == Some(&self.parent.standing.path)
            && tenant.wishes.iter().all(is_right)
    }

    fn parent_blocks(&self, generated: impl Iterator<Item = &'g GeneratedFile>) -> Blocks<'g> {
        Blocks::new(&self.parent.standing.path, &self.parent.document, generated)
    }

    fn generated(&self) -> impl Iterator<Item = &'g GeneratedFile> {
        self.tenants.iter().flat_map(|tenant| tenant.generated())
    }

    fn stamped_for(&self, suited: &[&Tenant<'g>]) -> Result<Vec<Blocks<'g>>, EditError> {
        let mut parent = self.parent_blocks(self.generated());
        for (directory, &old) in &self.blocks {
            let wishes = || suited.iter().filter_map(|tenant| tenant.wishes.get(directory));
            let Some((shared, first)) = old.ours().zip(wishes().next()) else { continue };
            let file = shared.stamped_like(wishes().map(|wish| &wish.file).chain([shared]))?;
            parent.put(Spot { directory, call: &first.call, old: Some(old) }, &file)?;
        }
        [Ok(parent)].into_iter().chain(suited.iter().map(|tenant| tenant.blocks())).collect()
    }

    /// The units get their blocks before the file loses its own.
    fn unshared(&self) -> Result<Vec<Blocks<'g>>, EditError> {
        let mut parent = self.parent_blocks(self.generated());
        self.blocks.values().for_each(|old| parent.retire(old));
        self.tenants
            .iter()
            .map(|tenant| tenant.own_blocks(|wish| wish.is_changed || wish.own.is_none()))
            .chain([Ok(parent)])
            .collect()
    }

    /// The file gets its blocks before the units lose theirs.
    fn shared(&self) -> Result<Vec<Blocks<'g>>, EditError> {
        let directories: BTreeSet<_> = self.tenants.iter().flat_map(|tenant| tenant.wishes.keys().copied()).collect();
        let mut units = self.tenants.iter().map(|tenant| tenant.blocks()).collect::<Result<Vec<_>, _>>()?;
        let (mut placed, mut paths) = (Vec::new(), HashSet::default());
        for directory in directories {
            let wishes = || self.tenants.iter().filter_map(|tenant| tenant.wishes.get(directory));
            let Some(first) = wishes().next() else { continue };
            let spot = Spot { directory, call: &first.call, old: self.blocks.get(directory).copied() };
            let file = first
                .file
                .stamped_like(wishes().map(|wish| &wish.file))?
                .named(&self.name_at(spot, wishes().filter_map(|wish| wish.last_other).max()))?;
            for (tenant, blocks) in self.tenants.iter().zip(&mut units) {
                let own = tenant.wishes.get(directory).and_then(|wish| wish.own);
                if !file.is_empty() {
                    blocks.give_way(own, &spot.path_of(&file));
                } else if let Some(own) = own {
                    blocks.retire(own);
                }
            }
            paths.extend((!file.is_empty()).then(|| spot.path_of(&file)));
            placed.push((spot, file));
        }
        let mut parent =
            self.parent_blocks(self.generated().filter(|file| file.block.is_inherited || !paths.contains(&file.path)));
        placed.iter().try_for_each(|(spot, file)| parent.put(*spot, file))?;
        units.insert(0, parent);
        Ok(units)
    }

    /// A file name that sorts after the other overrides of every unit.
    fn name_at(&self, spot: Spot, last_other: Option<&str>) -> String {
        if let Some(old) = spot.old.filter(|old| Some(old.name()) > last_other) {
            return old.name().to_owned();
        }
        let gives_way = |file: &GeneratedFile| {
            let is_in_reach = !file.block.is_inherited || file.block.file == self.parent.standing.path;
            is_in_reach && (file.is_retired() || file.ours().is_some())
        };
        let taken: HashSet<_> = self
            .generated()
            .filter(|file| file.directory() == spot.directory && !gives_way(file))
            .map(GeneratedFile::name)
            .collect();
        file_name(last_other.and_then(FileName::parse).as_ref(), |name| taken.contains(name))
    }
}

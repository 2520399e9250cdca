//! Gives each set of changes its destinations, and collects the changes for each file.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::batch::{Batch, Batches};
use super::change::{Change, TargetKind};
use super::destinations::cache::CacheDrafts;
use super::destinations::generate_block::{self, GenerateDrafts};
use super::destinations::in_place::{Agreement, BlockNeeds, FileDrafts};
use super::destinations::shared_override::Sharing;
use super::destinations::unit_override::{self, Arrangement};
use super::destinations::{Chooser, Destination, installed, vendored};
use super::event::WriteEvent;
use super::following::follow_edits;
use super::obstacle::Obstacle;
use super::override_draft::{OverrideDraft, OverrideDrafts, Overrides, StaleOverrides};
use super::unit_files::UnitDraft;
use crate::config::overrides::ListChange;
use crate::project::{Focus, FolderId, FolderKind, Graph, UnitId};

/// How far a run goes.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// It says what it would write.
    #[default]
    Report,
    /// It makes the new texts, and hands them back.
    Diff,
    Write,
}

/// What the destinations have to know about a run.
#[derive(Clone, Copy)]
pub struct Routing<'a> {
    pub focus: &'a Focus<'a>,
    pub overrides: &'a Overrides,
    pub needs: &'a [BlockNeeds],
    pub stale: StaleOverrides,
    /// Whether units that need the same override get one block between them.
    pub shares: bool,
    pub mode: Mode,
}

/// Where a set of changes is written.
#[derive(Debug, Clone, Default)]
pub struct Route {
    /// One for each change.
    pub destinations: Vec<Destination>,
    /// The files that have to be written for it. For a copy of a module it is the folder.
    pub targets: Vec<PathBuf>,
}

/// An override that has to change for the sake of other changes. No file changes without a finding that says why.
pub struct FollowUp {
    pub unit: UnitId,
    /// The list that an edit to its module puts out of date. Without one, the override moves into an included file.
    pub outdated: Option<(FolderId, ListChange)>,
    /// `None` if the run is not about the unit.
    pub route: Option<Result<Route, Obstacle>>,
}

pub struct Routed<'a> {
    /// One for each set of changes.
    pub routes: Vec<Result<Route, Obstacle>>,
    pub follow_ups: Vec<FollowUp>,
    pub events: Vec<WriteEvent>,
    pub drafts: Drafts<'a>,
}

/// What each destination has been given.
#[derive(Default)]
pub struct Drafts<'a> {
    files: FileDrafts<'a>,
    generate_blocks: GenerateDrafts<'a>,
    units: BTreeMap<UnitId, UnitDraft>,
    arrangement: Arrangement<'a>,
    installed: OverrideDrafts,
    /// By the position of each copy.
    vendored: BTreeMap<usize, OverrideDrafts>,
    caches: CacheDrafts<'a>,
    /// The files of each set that changes several of the user's own. They may lie in different directories.
    together: Vec<Vec<PathBuf>>,
}

/// The changes of one set, all of which are to the given folder, are made together or not at all.
pub fn route<'a>(routing: Routing<'a>, sets: &[(FolderId, &'a [Change])]) -> Routed<'a> {
    let Routing { focus, overrides, stale, .. } = routing;
    let (graph, agreement) = (focus.graph, Agreement::new(focus, routing.needs));
    let mut chooser = Chooser { focus, overrides, stale, agreement, callers: OnceCell::new() };
    let mut drafts = Drafts::default();
    for (&folder, file) in overrides.refreshed.iter().filter(|(folder, _)| chooser.override_of(**folder).is_ok()) {
        drafts.override_of(graph, folder).refreshed = Some(file.clone());
    }
    let mut chosen = Vec::with_capacity(sets.len());
    for &(folder, changes) in sets {
        let destinations: Result<Vec<_>, _> = changes.iter().map(|change| chooser.choose(folder, change)).collect();
        for (change, destination) in changes.iter().zip(destinations.iter().flatten()) {
            drafts.take(graph, folder, change, destination);
        }
        chosen.push(destinations);
    }

    // Only now is it known what each unit needs, and so which Terragrunt file can hold that.
    let writable_units = unit_override::writable_units(focus, overrides, stale);
    let outdated = match routing.mode {
        Mode::Report => Vec::new(),
        Mode::Diff | Mode::Write => follow_edits(graph, &drafts.files, &mut drafts.units, &writable_units),
    };
    let is_writable =
        |unit, is_current| writable_units.contains(&unit) && (is_current || stale == StaleOverrides::EditAsTheyAre);
    drafts.arrangement = Arrangement::new(focus, std::mem::take(&mut drafts.units), is_writable, routing.sharing());

    let routes =
        sets.iter().zip(chosen).map(|(&(folder, changes), chosen)| drafts.route(graph, folder, changes, chosen?));
    let routes = routes.collect();
    let outdated = outdated.into_iter().map(|(unit, folder, change)| (unit, Some((folder, change))));
    let moved = drafts.arrangement.shared.moved.iter().map(|&unit| (unit, None));
    let follow_up = |(unit, outdated)| {
        let route = Route { destinations: vec![Destination::UnitOverride], targets: Vec::new() };
        FollowUp {
            unit,
            outdated,
            route: writable_units.contains(&unit).then(|| drafts.through_unit(graph, unit, route)),
        }
    };
    let follow_ups = outdated.chain(moved).map(follow_up).collect();
    Routed { routes, follow_ups, events: std::mem::take(&mut drafts.arrangement.shared.events), drafts }
}

impl Routing<'_> {
    fn sharing(self) -> Sharing {
        match (self.shares, self.stale) {
            (true, _) => Sharing::Write,
            (false, StaleOverrides::Refresh) => Sharing::Suggest,
            (false, _) => Sharing::Never,
        }
    }
}

/// The unit, if the change is to what that one unit reads from its Terragrunt file. Other units may read the same file.
fn unit_asking(graph: &Graph, folder: FolderId, change: &Change, destination: &Destination) -> Option<UnitId> {
    let FolderKind::Unit { unit, .. } = graph[folder].kind else { return None };
    let is_to_a_resource = change.argument().is_some_and(|each| matches!(each.block.kind, TargetKind::Resource { .. }));
    let asks =
        *destination == Destination::UnitOverride || *destination == Destination::GenerateBlock && is_to_a_resource;
    asks.then_some(unit)
}

impl<'a> Drafts<'a> {
    fn override_of(&mut self, graph: &Graph, folder: FolderId) -> &mut OverrideDraft {
        let drafts = match graph[folder].kind {
            FolderKind::Unit { unit, .. } => &mut self.units.entry(unit).or_default().overrides,
            FolderKind::Vendored(position) => self.vendored.entry(position).or_default(),
            FolderKind::Plain | FolderKind::Installed { .. } | FolderKind::Nested(_) => &mut self.installed,
        };
        drafts.entry(folder).or_default()
    }

    /// Takes what bears on the choice of Terragrunt files.
    fn take(&mut self, graph: &Graph, folder: FolderId, change: &'a Change, destination: &Destination) {
        match destination {
            Destination::InPlace => change.argument().into_iter().for_each(|change| self.files.take(change)),
            Destination::GenerateBlock => {
                if let Some((unit, change)) = unit_asking(graph, folder, change, destination).zip(change.argument())
                    && let Some((generated, block, edit)) = generate_block::heredoc_edit(&graph.units[unit.0], change)
                {
                    let edits = self.units.entry(unit).or_default().heredocs.entry(generated.block.name.clone());
                    edits.or_default().entry(block).or_default().merge(edit);
                }
            }
            Destination::UnitOverride
            | Destination::SharedOverride(_)
            | Destination::Installed
            | Destination::Vendored(_) => {
                let draft = self.override_of(graph, folder);
                change.argument().into_iter().for_each(|change| draft.take(change));
            }
            Destination::Cache => {}
        }
    }

    /// Takes the rest, once the Terragrunt files are chosen.
    fn route(
        &mut self,
        graph: &'a Graph,
        folder: FolderId,
        changes: &[Change],
        destinations: Vec<Destination>,
    ) -> Result<Route, Obstacle> {
        let unit = changes.iter().zip(&destinations).find_map(|(change, to)| unit_asking(graph, folder, change, to));
        let mut route = Route { destinations, targets: Vec::new() };
        if let Some(unit) = unit {
            route = self.through_unit(graph, unit, route).inspect_err(|_| {
                changes.iter().filter_map(Change::argument).for_each(|change| self.files.give_back(change));
            })?;
        }
        for (change, destination) in changes.iter().zip(&route.destinations) {
            let node = graph.unit_of(folder).into_iter();
            let targets: Vec<&Path> = match destination {
                Destination::InPlace => change.argument().map(|each| each.block.path()).into_iter().collect(),
                Destination::GenerateBlock => node.filter_map(|node| self.generate_blocks.take(node, change)).collect(),
                Destination::Cache => node.flat_map(|node| self.caches.take(node)).collect(),
                Destination::Installed => vec![&graph[folder].directory],
                Destination::Vendored(root) => vec![root],
                Destination::UnitOverride | Destination::SharedOverride(_) => Vec::new(),
            };
            route.targets.extend(targets.into_iter().map(Path::to_owned));
        }
        route.targets.sort();
        route.targets.dedup();
        if route.targets.len() > 1 && route.destinations.iter().all(|each| *each == Destination::InPlace) {
            self.together.push(route.targets.clone());
        }
        Ok(route)
    }

    /// Completes a route that leads to the unit's Terragrunt files.
    fn through_unit(&self, graph: &Graph, unit: UnitId, mut route: Route) -> Result<Route, Obstacle> {
        let Arrangement { shared, refused, .. } = &self.arrangement;
        if let Some(obstacle) = refused.get(&unit) {
            return Err(obstacle.clone());
        }
        route.targets.push(graph.units[unit.0].unit.path.clone());
        if let Some(&parent) = shared.parents.get(&unit) {
            route.targets.push(parent.to_owned());
            for each in route.destinations.iter_mut().filter(|_| shared.sharing.contains(&unit)) {
                if *each == Destination::UnitOverride {
                    *each = Destination::SharedOverride(parent.to_owned());
                }
            }
        }
        Ok(route)
    }

    /// Makes the new texts, and reads each again. A report gets only those of Terragrunt files, which it may offer as
    /// fixes: the others can be made for each finding alone.
    pub fn finish(self, graph: &Graph, mode: Mode) -> Vec<Batch> {
        let mut batches = Batches::default();
        batches.extend(self.arrangement.finish());
        self.generate_blocks.finish(&mut batches);
        if mode != Mode::Report {
            self.files.finish(&mut batches);
            batches.extend(installed::finish(graph, self.installed));
            self.caches.finish(&mut batches);
            vendored::finish(graph, self.vendored, &mut batches);
            self.together.iter().for_each(|files| batches.join(files));
        }
        batches.into_vec()
    }
}

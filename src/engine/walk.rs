//! Asks a command about each resource that the run is about.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use foldhash::HashSet;
use rayon::prelude::*;

use super::analysis::Analysis;
use super::candidate::Candidate;
use super::cause::Cause;
use super::collisions::note_collision;
use super::log::Log;
use super::overrides::{Refresh, refresh};
use super::proposal::{Action, Proposal, Proposals};
use super::view::ModuleView;
use crate::config::terraform::{Module, Part};
use crate::language::address::ResourceAddress;
use crate::language::lifecycle::{Lifecycle, LifecycleFlag};
use crate::project::{FileOrigin, FolderId, FolderKind, Member, Settings};
use crate::rules::{Check, Decision};
use crate::write::{BlockNeeds, NeededEntries};

/// Modules that are slow to judge tend to lie side by side, so no thread takes more than one in this many at once.
const BATCHES: usize = 128;

/// What to do with a block in an override file whose resource is not in the code at hand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Undeclared {
    /// The command gets it like any resource, if the block can be edited.
    Include,
    /// Rules cannot judge it. If the module is known to lack it, that is a finding.
    ReportOrphans,
}

/// Each thread gathers what `judge` finds beside its proposals in a `T` of its own.
pub fn each_resource<T: Default + Send>(
    analysis: &Analysis,
    undeclared: Undeclared,
    log: &mut Log,
    judge: impl Fn(Candidate, &mut T, &mut Log) -> Vec<Proposal> + Sync,
) -> (Proposals, Vec<T>) {
    let new = || Walk {
        analysis,
        undeclared,
        judge: &judge,
        proposals: Proposals::default(),
        found: T::default(),
        log: Log::default(),
    };
    let sites = analysis.focus.sites();
    let walks = sites.par_iter().with_max_len(sites.len().div_ceil(BATCHES).max(1)).fold(new, |mut walk, folders| {
        walk.folders(folders);
        walk
    });
    let (mut proposals, mut found) = (Proposals::default(), Vec::new());
    for walk in walks.collect::<Vec<_>>() {
        proposals.all.extend(walk.proposals.all);
        proposals.needs.extend(walk.proposals.needs);
        proposals.overrides.refreshed.extend(walk.proposals.overrides.refreshed);
        proposals.overrides.stuck.extend(walk.proposals.overrides.stuck);
        found.push(walk.found);
        log.append(walk.log);
    }
    (proposals, found)
}

struct Walk<'a, T, J> {
    analysis: &'a Analysis<'a>,
    undeclared: Undeclared,
    judge: &'a J,
    proposals: Proposals,
    found: T,
    log: Log,
}

impl<T, J: Fn(Candidate, &mut T, &mut Log) -> Vec<Proposal>> Walk<'_, T, J> {
    /// `folders` are those of one unit or of one vendored copy, or a single one.
    fn folders(&mut self, folders: &[FolderId]) {
        let graph = self.analysis.graph;
        let Refresh { mut files, proposals, is_stuck } = refresh(self.analysis, folders, &mut self.log);
        let is_seen = |id: &FolderId| folders.contains(id) && !graph[*id].has_unknown_files;
        self.proposals.all.extend(proposals.into_iter().filter(|proposal| is_seen(&proposal.folder)));
        self.proposals.overrides.stuck.extend(folders.iter().filter(|_| is_stuck));
        for &id in folders.iter().filter(|&&id| !graph[id].has_unknown_files) {
            let (refreshed, existing) = (files.remove(&id), graph[id].ours());
            let ours = refreshed.as_ref().or(existing.map(|existing| &existing.file));
            let member = ours.map(|ours| {
                let reported_at = match (existing, graph.unit_of(id)) {
                    (Some(existing), _) => existing.member.reported_at.clone(),
                    (None, Some(node)) => Some(node.reported_at.clone()),
                    (None, None) => graph[id].members.first().and_then(|first| first.reported_at.clone()),
                };
                Member { file: ours.file.clone(), origin: FileOrigin::Foreign, reported_at }
            });
            let view = ModuleView::new(self.analysis, id, ours.zip(member.as_ref()));
            if view.with_readings(|readings| self.folder(&view, readings)).is_some() {
                self.proposals.overrides.refreshed.extend(refreshed.clone().map(|file| (id, file)));
            }
            // A unit's files may be those of a thousand others.
            if graph[id].kind == FolderKind::Plain {
                graph[id].members.iter().for_each(|member| member.file.document.forget_expressions());
            }
        }
    }

    /// `None` if the folder's settings have a mistake.
    fn folder(&mut self, view: &ModuleView, readings: &[Module]) -> Option<()> {
        let (analysis, focus) = (self.analysis, self.analysis.focus);
        let mut with_rules =
            |settings: &Settings| Some((settings.writes_comments, analysis.rules(settings, &mut self.log)?));
        let own = with_rules(focus.settings(view.id))?;
        // A local module is judged by its own settings, whichever unit it is seen through.
        let modules = match view.folder.base {
            Some(base) if focus.has_wanted_file(base.folder) && view.folder.override_location.is_none() => {
                with_rules(&analysis.graph[base.folder].settings)?
            }
            _ => own,
        };
        let (disputed, mut seen) = (disputed(readings), HashSet::default());
        for module in readings {
            for resource in module.resources.iter().filter(|each| view.folder.judges(view.file(each.first).member)) {
                let first = resource.first;
                // Both tools read most files.
                let is_repeat = readings.len() > 1 && !seen.insert((first.file_index, first.declaration.block));
                let counted_by = focus.readers_of(&first.file.path).iter().find(|&&id| focus.is_judged(id));
                let is_modules =
                    matches!(view.file(first).member.origin, FileOrigin::Module(_)) && !view.is_taken_over(resource);
                let (writes_comments, rules) = if is_modules { modules } else { own };
                let candidate = Candidate {
                    view,
                    module,
                    resource,
                    rules,
                    writes_comments,
                    is_counted: !is_repeat
                        && !view.folder.is_passed_over()
                        && counted_by.is_none_or(|&id| id == view.id),
                    differs_by_dialect: disputed.contains(resource.address()),
                    known_subject: &OnceCell::new(),
                };
                let is_reported = self.is_reported(candidate);
                let mut proposals = if is_reported { self.resource(candidate) } else { Vec::new() };
                if self.undeclared == Undeclared::ReportOrphans
                    && !resource.is_declared()
                    && readings.iter().all(|reading| reading.declared(resource.address()).is_none())
                {
                    proposals.extend(orphan(candidate));
                }
                add_needs(candidate, &proposals, is_reported, &mut self.proposals.needs);
                self.proposals.all.append(&mut proposals);
            }
        }
        Some(())
    }

    fn is_reported(&self, Candidate { view, resource, .. }: Candidate) -> bool {
        if !resource.is_declared() {
            let has_content = Part::in_force(resource.parts()).is_some()
                || LifecycleFlag::ALL.into_iter().any(|flag| resource.setting(flag).is_some());
            return self.undeclared == Undeclared::Include
                && has_content
                && view.file(resource.list_part()).is_reported
                && view.is_editable(resource.list_part());
        }
        if view.is_taken_over(resource) {
            return self.analysis.focus.unit_reading(view.id).is_some();
        }
        // A plan's change is explained wherever its block is.
        view.file(resource.first).is_reported || self.analysis.run.plans.is_some()
    }

    fn resource(&mut self, candidate: Candidate) -> Vec<Proposal> {
        let mut proposals = (self.judge)(candidate, &mut self.found, &mut self.log);
        if candidate.is_counted {
            let is_skipped = proposals.iter().any(|proposal| candidate.skips(proposal.rule_or_check.id()));
            self.log.tally.resources += usize::from(candidate.is_tallied());
            self.log.tally.skipped_by_comment += usize::from(is_skipped);
        }
        proposals.retain(|proposal| !candidate.is_silenced(&proposal.rule_or_check));
        note_collision(candidate, &proposals, &mut self.log);
        proposals
    }
}

/// A unit cannot plan while one of its override files names a resource that its module does not have.
fn orphan(candidate: Candidate) -> Option<Proposal> {
    let Candidate { view, resource, .. } = candidate;
    let node = view.analysis.graph.unit_of(view.id)?;
    let is_all_seen = node.missing_code.is_none() && node.unread.is_empty() && view.folder.broken.is_empty();
    let (part, check) = (resource.parts().find(|part| view.file(*part).ours.is_none())?, Check::STALE_OVERRIDE);
    if !is_all_seen
        || view.folder.paths.is_empty()
        || !view.file(part).is_reported
        || candidate.is_silenced(&check.into())
    {
        return None;
    }
    let (listed, cause) = (
        Lifecycle::ignoring(part.list().paths().cloned().collect()),
        Cause::Orphan { file: part.file.name.full.clone() },
    );
    Some(Proposal::new(view.id, check, view.subject_at(part), listed, cause, Action::decide(Decision::RemoveOrphan)))
}

/// Says what this folder needs in each of the resource's blocks that other folders read too.
fn add_needs(
    Candidate { view, resource, .. }: Candidate,
    proposals: &[Proposal],
    is_judged: bool,
    needs: &mut Vec<BlockNeeds>,
) {
    let (in_force, added) = (resource.list_part(), || proposals.iter().filter(|each| each.adds_something()));
    for part in resource.parts().filter(|part| !view.analysis.focus.readers_of(&part.file.path).is_empty()) {
        let from_here = || resource.parts().skip_while(|other| other.file_index != part.file_index);
        let mut flags: BTreeMap<_, _> =
            added().flat_map(|each| &each.lifecycle.set).map(|(&flag, &value)| (flag, Some(value))).collect();
        let set_later = from_here().skip(1).flat_map(|other| other.file.flags(other.declaration));
        flags.extend(set_later.map(|(flag, _)| (flag, None)));
        let entries = if from_here().skip(1).any(|later| later.file_index == in_force.file_index) {
            let is_judged = is_judged || in_force.list().is_all();
            NeededEntries::Shadowed { ignored: in_force.list().paths().collect(), is_judged }
        } else {
            let here = added().filter(|_| part.file_index == in_force.file_index);
            NeededEntries::These(here.flat_map(|each| &each.lifecycle.paths).collect())
        };
        needs.push(BlockNeeds {
            folder: view.id,
            file: part.file.path.clone(),
            block: part.declaration.block,
            entries,
            flags,
        });
    }
}

/// The addresses that Terraform and OpenTofu do not both have, with the same list.
fn disputed<'a>(readings: &[Module<'a>]) -> HashSet<&'a ResourceAddress> {
    let [terraform, opentofu] = readings else { return HashSet::default() };
    let lists = |module: &Module<'a>| -> HashSet<_> {
        let declared = module.resources.iter().filter(|resource| resource.is_declared());
        declared.map(|resource| (resource.address(), resource.ignored().paths().collect::<Vec<_>>())).collect()
    };
    lists(terraform).symmetric_difference(&lists(opentofu)).map(|(address, _)| *address).collect()
}

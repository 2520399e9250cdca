//! Brings the overrides of one unit, or of one copy of a module, in line with the code that it has now.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::moves::{Fate, Moves};
use crate::config::overrides::{OverrideEdit, OverrideFile};
use crate::config::terraform::Declaration;
use crate::config::terragrunt::duplicates;
use crate::engine::advice::{Advice, Reach, SuggestedCommand, SuggestedEdit};
use crate::engine::analysis::Analysis;
use crate::engine::cause::{Cause, Staleness};
use crate::engine::log::{Fault, FaultKind, Log};
use crate::engine::place::{BlockName, Subject};
use crate::engine::proposal::{Action, Proposal};
use crate::engine::view::ModuleView;
use crate::language::address::{Address, ModulePath, ResourceAddress, ResourcePattern};
use crate::language::edit::{ArgumentEdit, BlockEdit, EditError, ListEdit};
use crate::language::lifecycle::{Lifecycle, LifecycleFlag, protects};
use crate::project::{CodeDoubt, ExistingOverride, FolderId, VendoredCopy};
use crate::rules::{Check, Decision};
use crate::write::{Change, StaleOverrides};

#[derive(Default)]
pub struct Refresh {
    /// The overrides that change.
    pub files: HashMap<FolderId, OverrideFile>,
    pub proposals: Vec<Proposal>,
    /// Whether an entry cannot be followed, so that none of the overrides may be written.
    pub is_stuck: bool,
}

/// What becomes of one folder's override.
#[derive(Default)]
struct OverrideUpdate {
    reasons: Vec<Staleness>,
    leaving: Vec<ResourceAddress>,
    renames: Vec<(ResourceAddress, ResourceAddress)>,
    /// The text of the blocks that come from other folders.
    moved_in: Vec<String>,
    /// Entries that come to a resource which has a block here already.
    merged: Vec<OverrideEdit>,
    /// The addresses that `renames` and `moved_in` bring.
    claimed: HashSet<ResourceAddress>,
}

pub fn refresh(analysis: &Analysis, folders: &[FolderId], log: &mut Log) -> Refresh {
    let graph = analysis.graph;
    // Which of two blocks of one name is meant has to be settled first.
    if graph.unit_of(folders[0]).is_some_and(|node| !duplicates(&node.unit).is_empty()) {
        return Refresh { is_stuck: true, ..Refresh::default() };
    }
    let overridden: Vec<_> = folders
        .iter()
        .filter(|&&id| !graph[id].has_unknown_files)
        .filter_map(|&id| Some((id, graph[id].ours()?)))
        .collect();
    let Some(&(first, _)) = overridden.first() else { return Refresh::default() };
    let Some(source) = graph[first].override_location.as_ref().and_then(|slot| slot.source.as_deref()) else {
        return Refresh::default();
    };
    if !is_asked(analysis, first, log) {
        return Refresh::default();
    }
    let refresher = Refresher { analysis, overridden, source };
    if graph.lacks_code(first) {
        return refresher.without_code();
    }
    refresher.with_code(&Moves::new(graph, graph.siblings(&first))).unwrap_or_else(|error| {
        let file = graph.unit_of(first).map_or(&graph[first].directory, |node| &node.unit.path).clone();
        log.faults.push(Fault { place: None, kind: FaultKind::Unrefreshed { file, error } });
        Refresh { is_stuck: true, ..Refresh::default() }
    })
}

/// A copy whose override someone has deleted cannot be upgraded for the override's sake, so it gets a finding of its own.
pub fn copies_without_override(analysis: &Analysis) -> Vec<Proposal> {
    let graph = analysis.graph;
    let proposal = |copy: &VendoredCopy| {
        let judged = || copy.folders.iter().copied().filter(|&id| analysis.focus.is_judged(id));
        let id = judged().next().filter(|&id| !graph[id].has_unknown_files)?;
        if judged().any(|id| graph[id].ours().is_some()) || !judged().any(|id| graph[id].has_resources()) {
            return None;
        }
        let subject =
            Subject::of_reported(graph[id].members.first()?.reported_at.as_ref()?, BlockName::Call(copy.call.clone()));
        let cause = Cause::Stale(vec![Staleness::CopyBehind(copy.upstream.label())]);
        let action = if copy.is_behind { Action::decide(Decision::FetchNewCode) } else { refreshing() };
        Some(Proposal::new(id, Check::STALE_OVERRIDE, subject, Lifecycle::default(), cause, action))
    };
    let outdated =
        graph.copies.iter().filter(|copy| copy.on_disk.is_some() && (copy.is_behind || copy.new_copy.is_some()));
    outdated.filter_map(proposal).collect()
}

fn refreshing() -> Action {
    Action::Change(vec![Change::RefreshOverride])
}

fn is_asked(analysis: &Analysis, id: FolderId, log: &mut Log) -> bool {
    // New code never arrives without its override being brought in line.
    if analysis.graph.copy_of(id).is_some_and(|copy| copy.new_copy.is_some()) {
        return true;
    }
    let check = Check::STALE_OVERRIDE;
    let is_wanted = match analysis.graph.unit_of(id) {
        Some(node) => {
            analysis.focus.unit_reading(id).is_some() && !node.unit.skips.iter().any(|skip| skip.names(check.id))
        }
        None => true,
    };
    is_wanted && analysis.stale == StaleOverrides::Refresh && analysis.is_on(id, check, log)
}

struct Refresher<'a> {
    analysis: &'a Analysis<'a>,
    /// The folders that have an override.
    overridden: Vec<(FolderId, &'a ExistingOverride)>,
    source: &'a str,
}

impl Refresher<'_> {
    fn without_code(&self) -> Refresh {
        let mut refresh = Refresh::default();
        for &(id, ours) in &self.overridden {
            if let Some(copy) = self.analysis.graph.copy_of(id) {
                let reasons = vec![Staleness::CopyBehind(self.source.to_owned())];
                self.report(
                    &mut refresh,
                    id,
                    reasons,
                    Action::decide(copy.edited.clone().map_or(Decision::FetchNewCode, Decision::EditedCopy)),
                );
                break;
            }
            let reason = match ours.file.is_for(self.source) {
                true => (self.outranking(id, &ours.file).pop())
                    .or_else(|| self.no_longer_from_unit(id, &ours.file).pop())
                    .or_else(|| self.dropped_entry(id, &ours.file)),
                false => Some(Staleness::UnseenSource(self.source.to_owned())),
            };
            self.report(&mut refresh, id, reason.into_iter().collect(), Action::decide(Decision::FetchNewCode));
        }
        refresh
    }

    /// The resources that a file of the unit had declared. Unless the module has them, the unit cannot plan.
    fn no_longer_from_unit(&self, id: FolderId, ours: &OverrideFile) -> Vec<Staleness> {
        let from_unit = self.analysis.graph[id].declared_by_unit();
        let is_all_read = self.analysis.graph.unit_of(id).is_some_and(|node| node.unread.is_empty());
        let recorded = ours.file.resources.iter().filter(|each| is_all_read && ours.is_declared_by_unit(each));
        let gone = recorded.filter(|each| !from_unit.contains(&each.address));
        gone.map(|each| Staleness::NotFromUnit(each.address.clone())).collect()
    }

    /// Whether the override drops an entry of the unit's other overrides, which can be told without the code.
    fn dropped_entry(&self, id: FolderId, ours: &OverrideFile) -> Option<Staleness> {
        ModuleView::new(self.analysis, id, None).with_readings(|readings| {
            readings.iter().flat_map(|module| &module.resources).find_map(|resource| {
                let declaration = ours.declaration(resource.address()).filter(|each| each.has_list())?;
                let path = resource.ignored().paths().find(|path| !declaration.covers(path))?.clone();
                Some(Staleness::Drops {
                    file: resource.list_part().file.name.full.clone(),
                    address: resource.address().clone(),
                    path,
                })
            })
        })
    }

    fn with_code(&self, moves: &Moves) -> Result<Refresh, EditError> {
        let mut updates: BTreeMap<FolderId, OverrideUpdate> = BTreeMap::new();
        for &(id, ours) in &self.overridden {
            self.follow_resources(id, &ours.file, moves, &mut updates);
        }
        let is_lost = |reason: &Staleness| {
            matches!(reason, Staleness::Lost { .. } | Staleness::Scattered { .. } | Staleness::ProtectedGone(_))
        };
        let is_stuck = updates.values().flat_map(|update| &update.reasons).any(is_lost);
        let mut refresh = Refresh { is_stuck, ..Refresh::default() };
        if is_stuck {
            for (id, mut update) in updates {
                update.reasons.retain(is_lost);
                let decision = self.decision(id, &update.reasons);
                self.report(&mut refresh, id, update.reasons, Action::decide(decision));
            }
            return Ok(refresh);
        }
        for (&id, update) in &mut updates {
            refresh.files.extend(self.updated(id, update)?.map(|file| (id, file)));
        }
        let mut reasons = updates.iter().flat_map(|(&id, each)| each.reasons.iter().map(move |reason| (id, reason)));
        let doubt = reasons.find_map(|(id, reason)| self.doubt_about(id, reason));
        if doubt.is_some() {
            refresh = Refresh { is_stuck: true, ..Refresh::default() };
        }
        for (id, update) in updates {
            let action = doubt.map_or_else(refreshing, |doubt| Action::decide(Decision::ConfirmLoss(doubt.clone())));
            self.report(&mut refresh, id, update.reasons, action);
        }
        Ok(refresh)
    }

    /// Why the code at hand does not justify what a reason takes out of the folder's override.
    fn doubt_about(&self, id: FolderId, reason: &Staleness) -> Option<&CodeDoubt> {
        let doubt = self.analysis.graph.unit_of(id)?.code_doubt.as_ref()?;
        let ours = self.analysis.graph[id].ours().map(|ours| &ours.file);
        let rests_on_module = match reason {
            Staleness::Gone { address, .. } => {
                !ours.is_some_and(|ours| ours.declaration(address).is_some_and(|each| ours.is_declared_by_unit(each)))
            }
            Staleness::List(change) if !change.gone.is_empty() => true,
            _ => return None,
        };
        let counts = match doubt {
            CodeDoubt::Leftover(_) => true,
            CodeDoubt::Incomplete => rests_on_module,
            // The override was made for this very tag, so it or the cache is of another commit.
            CodeDoubt::MovedTag => rests_on_module && ours.is_some_and(|ours| ours.is_for(self.source)),
        };
        counts.then_some(doubt)
    }

    fn decision(&self, id: FolderId, reasons: &[Staleness]) -> Advice {
        let folder = &self.analysis.graph[id];
        let (Some(Staleness::ProtectedGone(resource)), Some(reported_at)) =
            (reasons.first(), folder.ours().and_then(|ours| ours.member.reported_at.as_ref()))
        else {
            return Decision::FollowByHand.into();
        };
        let address = Address { module: ModulePath::ROOT, resource: resource.clone() };
        let lifecycle = Lifecycle::setting([(LifecycleFlag::PreventDestroy, true)]);
        let file = match self.analysis.graph.unit_of(id) {
            Some(node) if !folder.inherits_ours() => node.unit.path.clone(),
            _ => reported_at.path.parent().unwrap_or(&reported_at.path).to_owned(),
        };
        let edit =
            SuggestedEdit { resources: ResourcePattern::of_block(&address), lifecycle, file, reach: Reach::Plain };
        Advice::with(Decision::KeepOrRelease, SuggestedCommand::Remove(edit.into()))
    }

    fn is_on_branch(&self, id: FolderId) -> bool {
        self.analysis.graph.unit_of(id).is_some_and(|node| node.is_on_branch)
    }

    fn follow_resources(
        &self,
        id: FolderId,
        ours: &OverrideFile,
        moves: &Moves,
        updates: &mut BTreeMap<FolderId, OverrideUpdate>,
    ) {
        let (mut reasons, mut leaving) = (Vec::new(), Vec::new());
        if !ours.is_for(self.source) {
            reasons.push(Staleness::Source(self.source.to_owned()));
        } else if self.is_on_branch(id) && !ours.is_for_branch(self.source) {
            reasons.push(Staleness::Branch(self.source.to_owned()));
        }
        let former_paths = moves.former_paths(id);
        for declaration in &ours.file.resources {
            let (address, held) = (declaration.address.clone(), || ours.lifecycle(declaration));
            if !ours.is_for(self.source) && moves.is_scattered(&former_paths, &address) {
                reasons.push(Staleness::Scattered { address, held: held() });
                continue;
            }
            match moves.fate(id, &former_paths, &address) {
                Fate::Stays => {}
                Fate::Lost => reasons.push(Staleness::Lost { address, held: held() }),
                Fate::Gone if protects(&ours.flags(declaration)) => reasons.push(Staleness::ProtectedGone(address)),
                Fate::Gone => {
                    leaving.push(address.clone());
                    reasons.push(Staleness::Gone { address, held: held() });
                }
                Fate::Moves(target, to) => {
                    let theirs = self.analysis.graph[target].ours().map(|theirs| &theirs.file);
                    let present = theirs.and_then(|theirs| Some((theirs, theirs.declaration(&to.resource)?)));
                    let there = updates.entry(target).or_default();
                    if present.is_some() || !there.claimed.insert(to.resource.clone()) {
                        let edit = merged_into(present, held());
                        there.merged.push(OverrideEdit {
                            removed: ours.removed(declaration),
                            ..OverrideEdit::of_block(to.resource.clone(), edit)
                        });
                        leaving.push(address.clone());
                    } else if target == id {
                        there.renames.push((address.clone(), to.resource.clone()));
                    } else {
                        there.moved_in.push(ours.block_as(declaration, &to.resource));
                        leaving.push(address.clone());
                    }
                    let has_only_changed_folder = to.resource == address && former_paths.contains(&to.module);
                    reasons.push(if has_only_changed_folder {
                        Staleness::Relocated(to)
                    } else {
                        Staleness::Moved { from: address, to }
                    });
                }
            }
        }
        let update = updates.entry(id).or_default();
        (update.reasons, update.leaving) = (reasons, leaving);
    }

    /// `None` if the override stays as it is.
    fn updated(&self, id: FolderId, update: &mut OverrideUpdate) -> Result<Option<OverrideFile>, EditError> {
        let folder = &self.analysis.graph[id];
        let slot = folder.override_location.as_ref().ok_or(EditError::Unreadable)?;
        let file = match &slot.existing {
            Some(ours) => ours.file.stamped(self.source, self.is_on_branch(id))?,
            None => OverrideFile::empty(&slot.name, self.source)?,
        };
        let gains_entries = !update.moved_in.is_empty() || !update.merged.is_empty();
        let file = file.without(&update.leaving.iter().collect())?.renamed(&update.renames)?;
        let file = file.appended(&update.moved_in)?.edited(update.merged.drain(..))?;
        let (file, changes) =
            ModuleView::new(self.analysis, id, None).with_readings(|readings| file.following(readings))?;
        update.reasons.extend(changes.into_iter().map(Staleness::List));

        update.reasons.extend(self.outranking(id, &file));
        update.reasons.extend(self.no_longer_from_unit(id, &file));
        // A run that was killed may have replaced all of a copy but its record.
        let is_upgraded = |copy: &VendoredCopy| copy.on_disk.is_some() && copy.new_copy.is_some();
        if update.reasons.is_empty() && self.analysis.graph.copy_of(id).is_some_and(is_upgraded) {
            update.reasons.push(Staleness::CopyBehind(self.source.to_owned()));
        }
        if update.reasons.is_empty() && !gains_entries {
            return Ok(None);
        }
        file.pruned()?.named(&slot.name).map(Some)
    }

    /// The override files that are applied after ours, and name one of its resources.
    fn outranking(&self, id: FolderId, ours: &OverrideFile) -> Vec<Staleness> {
        let files = self.analysis.graph[id].members.iter().map(|member| &member.file);
        let later = files.filter(|other| other.name.is_override() && other.name.full.as_str() > ours.name());
        let outranking =
            later.filter(|other| other.resources.iter().any(|each| ours.declaration(&each.address).is_some()));
        outranking.map(|other| Staleness::Outranked(other.name.full.clone())).collect()
    }

    fn report(&self, refresh: &mut Refresh, id: FolderId, reasons: Vec<Staleness>, action: Action) {
        let folder = &self.analysis.graph[id];
        let Some(ExistingOverride { file: ours, member }) = folder.ours() else { return };
        // A shared block may be right for the other units.
        let reported_at =
            self.analysis.graph.unit_of(id).filter(|_| folder.inherits_ours()).map(|node| &node.reported_at);
        let Some(reported_at) = reported_at.or(member.reported_at.as_ref()) else { return };
        if reasons.is_empty() {
            return;
        }
        let first = ours.file.resources.first();
        let moved_to = reasons.iter().find_map(|reason| match reason {
            Staleness::Moved { to, .. } | Staleness::Relocated(to) => Some(&to.module),
            _ => None,
        });
        let module = folder.paths.first().or(moved_to).cloned().unwrap_or_default();
        let block = match first {
            Some(declaration) => BlockName::Resource(Address { module, resource: declaration.address.clone() }),
            None => BlockName::Generate(ours.name().to_owned()),
        };
        let lifecycle = first.map(|declaration| ours.lifecycle(declaration)).unwrap_or_default();
        let subject = Subject::of_reported(reported_at, block);
        refresh.proposals.push(Proposal::new(
            id,
            Check::STALE_OVERRIDE,
            subject,
            lifecycle,
            Cause::Stale(reasons),
            action,
        ));
    }
}

/// What a block gains from another whose resource moves to it. Where they disagree on a flag, true wins.
fn merged_into(present: Option<(&OverrideFile, &Declaration)>, mut held: Lifecycle) -> BlockEdit {
    held.paths.retain(|path| present.is_none_or(|(_, present)| !present.covers(path)));
    let own = present.map(|(file, present)| file.flags(present));
    let mut edit = BlockEdit::from(ListEdit::adding(&held.paths, None));
    for (flag, value) in held.set {
        if value || own.as_ref().is_some_and(|own| !own.contains_key(&flag)) {
            edit.merge(BlockEdit::of(flag, ArgumentEdit::Set(value.into(), None)));
        }
    }
    edit
}

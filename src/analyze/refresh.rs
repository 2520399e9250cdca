//! Brings the overrides of one unit, or of one copy of a module, in line with the code that it has now.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::facts::{
    Action, BlockName, Cause, Command, Decision, Entries, Fault, FaultKind, Held, Observations, Proposal, Reach,
    RuleOrCheck, Staleness, Subject,
};
use super::focus::Focus;
use super::moves::{Fate, Moves};
use super::question::Task;
use super::view::ModuleView;
use crate::config::overrides::{OverrideEdit, OverrideFile};
use crate::config::terraform::Declaration;
use crate::config::terragrunt::duplicates;
use crate::language::address::ResourcePattern;
use crate::language::address::{Address, ModulePath, ResourceAddress};
use crate::language::edit::{ArgumentEdit, BlockEdit, EditError, ListEdit};
use crate::language::lifecycle::{LifecycleFlag, protects};
use crate::project::{CodeDoubt, ExistingOverride, FolderId, VendoredCopy};
use crate::rules::Check;

#[derive(Default)]
pub(super) struct Refresh {
    /// The overrides that change.
    pub files: HashMap<FolderId, OverrideFile>,
    pub proposals: HashMap<FolderId, Vec<Proposal>>,
    /// Whether an entry cannot be followed, so that none of the overrides may be written.
    pub is_stuck: bool,
}

/// What becomes of one folder's override.
#[derive(Default)]
struct Renewal {
    reasons: Vec<Staleness>,
    leaving: Vec<ResourceAddress>,
    renames: Vec<(ResourceAddress, ResourceAddress)>,
    /// The text of the blocks that come from other folders.
    arriving: Vec<String>,
    /// Entries that come to a resource which has a block here already.
    merged: Vec<OverrideEdit>,
    /// The addresses that `renames` and `arriving` bring.
    claimed: HashSet<ResourceAddress>,
}

pub(super) fn refresh(focus: &Focus, folders: &[FolderId], observations: &mut Observations) -> Refresh {
    let graph = focus.graph;
    // Which of two blocks of one name is meant has to be settled first.
    if graph.unit_of(folders[0]).is_some_and(|node| !duplicates(&node.unit).is_empty()) {
        return Refresh { is_stuck: true, ..Refresh::default() };
    }
    let holders: Vec<_> = folders
        .iter()
        .filter(|&&id| !graph[id].has_unknown_files)
        .filter_map(|&id| Some((id, graph[id].ours()?)))
        .collect();
    let Some(&(first, _)) = holders.first() else { return without_override(focus, folders[0]) };
    let Some(source) = graph[first].override_location.as_ref().and_then(|location| location.source.as_deref()) else {
        return Refresh::default();
    };
    if !is_asked(focus, first, observations) {
        return Refresh::default();
    }
    let refresher = Refresher { focus, holders, source };
    if graph.lacks_code(first) {
        return refresher.without_code();
    }
    refresher.with_code(&Moves::new(graph, graph.siblings(&first))).unwrap_or_else(|error| {
        let file = graph.unit_of(first).map_or(&graph[first].directory, |node| &node.unit.path).clone();
        observations.faults.push(Fault { place: None, kind: FaultKind::Unrefreshed { file, error } });
        Refresh { is_stuck: true, ..Refresh::default() }
    })
}

/// A copy whose override someone has deleted cannot be upgraded for the override's sake.
fn without_override(focus: &Focus, id: FolderId) -> Refresh {
    let mut refresh = Refresh::default();
    let Some(copy) = focus.graph.copy_of(id).filter(|copy| copy.on_disk.is_some()) else { return refresh };
    let Some(reported_at) = focus.graph[id].members.first().and_then(|member| member.reported_at.as_ref()) else {
        return refresh;
    };
    if (copy.is_behind || copy.new_copy.is_some()) && matches!(focus.question.task, Task::Rules) {
        let proposal = Proposal::new(
            RuleOrCheck::Check(Check::STALE_OVERRIDE),
            Subject::of_reported(reported_at, BlockName::Call(copy.call.clone())),
            Cause::Stale(vec![Staleness::CopyBehind(copy.upstream.label())]),
            if copy.is_behind { Action::Decide(Decision::FetchNewCode) } else { Action::Refresh },
        );
        refresh.proposals.insert(id, vec![proposal]);
    }
    refresh
}

fn is_asked(focus: &Focus, id: FolderId, observations: &mut Observations) -> bool {
    // New code never arrives without its override being brought in line.
    if focus.graph.copy_of(id).is_some_and(|copy| copy.new_copy.is_some()) {
        return true;
    }
    let check = Check::STALE_OVERRIDE;
    let is_wanted = match focus.graph.unit_of(id) {
        Some(node) => focus.unit_reading(id).is_some() && !node.unit.skips.iter().any(|skip| skip.names(check.id)),
        None => true,
    };
    is_wanted
        && matches!(focus.question.task, Task::Rules | Task::Add(_))
        && focus.rules(focus.settings(id), observations).is_some_and(|rules| !rules.disables(check))
}

struct Refresher<'a> {
    focus: &'a Focus<'a>,
    /// The folders that have an override.
    holders: Vec<(FolderId, &'a ExistingOverride)>,
    source: &'a str,
}

impl Refresher<'_> {
    fn without_code(&self) -> Refresh {
        let mut refresh = Refresh::default();
        for &(id, ours) in &self.holders {
            if let Some(copy) = self.focus.graph.copy_of(id) {
                let reasons = vec![Staleness::CopyBehind(self.source.to_owned())];
                self.report(
                    &mut refresh,
                    id,
                    reasons,
                    Action::Decide(copy.edited.clone().map_or(Decision::FetchNewCode, Decision::EditedCopy)),
                );
                break;
            }
            let reason = match ours.file.is_for(self.source) {
                true => (self.outranking(id, &ours.file).pop())
                    .or_else(|| self.no_longer_from_unit(id, &ours.file).pop())
                    .or_else(|| self.dropped_entry(id, &ours.file)),
                false => Some(Staleness::UnseenSource(self.source.to_owned())),
            };
            self.report(&mut refresh, id, Vec::from_iter(reason), Action::Decide(Decision::FetchNewCode));
        }
        refresh
    }

    /// The resources that a file of the unit had declared. Unless the module has them, the unit cannot plan.
    fn no_longer_from_unit(&self, id: FolderId, ours: &OverrideFile) -> Vec<Staleness> {
        let from_unit = self.focus.graph[id].declared_by_unit();
        let is_all_read = self.focus.graph.unit_of(id).is_some_and(|node| node.unread.is_empty());
        let recorded = ours.file.resources.iter().filter(|each| is_all_read && ours.is_declared_by_unit(each));
        let gone = recorded.filter(|each| !from_unit.contains(&each.address));
        gone.map(|each| Staleness::NotFromUnit(each.address.clone())).collect()
    }

    /// Whether the override drops an entry of the unit's other overrides, which can be told without the code.
    fn dropped_entry(&self, id: FolderId, ours: &OverrideFile) -> Option<Staleness> {
        ModuleView::new(self.focus, id, None).with_readings(|readings| {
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
        let mut renewals: BTreeMap<FolderId, Renewal> = BTreeMap::new();
        for &(id, ours) in &self.holders {
            self.follow_resources(id, &ours.file, moves, &mut renewals);
        }
        let is_lost = |reason: &Staleness| {
            matches!(reason, Staleness::Lost { .. } | Staleness::Scattered { .. } | Staleness::ProtectedGone(_))
        };
        let is_stuck = renewals.values().flat_map(|renewal| &renewal.reasons).any(is_lost);
        let mut refresh = Refresh { is_stuck, ..Refresh::default() };
        if is_stuck {
            for (id, mut renewal) in renewals {
                renewal.reasons.retain(is_lost);
                let decision = self.decision(id, &renewal.reasons);
                self.report(&mut refresh, id, renewal.reasons, Action::Decide(decision));
            }
            return Ok(refresh);
        }
        for (&id, renewal) in &mut renewals {
            refresh.files.extend(self.renewed(id, renewal)?.map(|file| (id, file)));
        }
        let mut reasons = renewals.iter().flat_map(|(&id, each)| each.reasons.iter().map(move |reason| (id, reason)));
        let doubt = reasons.find_map(|(id, reason)| self.doubt_about(id, reason));
        if doubt.is_some() {
            refresh = Refresh { is_stuck: true, ..Refresh::default() };
        }
        for (id, renewal) in renewals {
            let action = doubt.map_or(Action::Refresh, |doubt| Action::Decide(Decision::ConfirmLoss(doubt.clone())));
            self.report(&mut refresh, id, renewal.reasons, action);
        }
        Ok(refresh)
    }

    /// Why the code at hand does not justify what a reason takes out of the folder's override.
    fn doubt_about(&self, id: FolderId, reason: &Staleness) -> Option<&CodeDoubt> {
        let doubt = self.focus.graph.unit_of(id)?.code_doubt.as_ref()?;
        let ours = self.focus.graph[id].ours().map(|ours| &ours.file);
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

    fn decision(&self, id: FolderId, reasons: &[Staleness]) -> Decision {
        let folder = &self.focus.graph[id];
        let (Some(Staleness::ProtectedGone(resource)), Some(reported_at)) =
            (reasons.first(), folder.ours().and_then(|ours| ours.member.reported_at.as_ref()))
        else {
            return Decision::FollowByHand;
        };
        let address = Address { module: ModulePath::ROOT, resource: resource.clone() };
        let set = [(LifecycleFlag::PreventDestroy, true)].into();
        let file = match self.focus.graph.unit_of(id) {
            Some(node) if !folder.inherits_ours() => node.unit.path.clone(),
            _ => reported_at.path.parent().unwrap_or(&reported_at.path).to_owned(),
        };
        Decision::KeepOrRelease(
            Command::Remove(Box::new(Entries {
                resources: ResourcePattern::of_block(&address),
                paths: Vec::new(),
                set,
                file,
            })),
            Reach::Plain,
        )
    }

    fn is_on_branch(&self, id: FolderId) -> bool {
        self.focus.graph.unit_of(id).is_some_and(|node| node.is_on_branch)
    }

    fn follow_resources(
        &self,
        id: FolderId,
        ours: &OverrideFile,
        moves: &Moves,
        renewals: &mut BTreeMap<FolderId, Renewal>,
    ) {
        let (mut reasons, mut leaving) = (Vec::new(), Vec::new());
        if !ours.is_for(self.source) {
            reasons.push(Staleness::Source(self.source.to_owned()));
        } else if self.is_on_branch(id) && !ours.is_for_branch(self.source) {
            reasons.push(Staleness::Branch(self.source.to_owned()));
        }
        let former_paths = moves.former_paths(id);
        for declaration in &ours.file.resources {
            let (address, held) = (declaration.address.clone(), || Held::by(ours, declaration));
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
                    let theirs = self.focus.graph[target].ours().map(|theirs| &theirs.file);
                    let present = theirs.and_then(|theirs| Some((theirs, theirs.declaration(&to.resource)?)));
                    let there = renewals.entry(target).or_default();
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
                        there.arriving.push(ours.block_as(declaration, &to.resource));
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
        let renewal = renewals.entry(id).or_default();
        (renewal.reasons, renewal.leaving) = (reasons, leaving);
    }

    /// `None` if the override stays as it is.
    fn renewed(&self, id: FolderId, renewal: &mut Renewal) -> Result<Option<OverrideFile>, EditError> {
        let folder = &self.focus.graph[id];
        let location = folder.override_location.as_ref().ok_or(EditError::Unreadable)?;
        let file = match &location.existing {
            Some(ours) => ours.file.stamped(self.source, self.is_on_branch(id))?,
            None => OverrideFile::empty(&location.name, self.source)?,
        };
        let gains_entries = !renewal.arriving.is_empty() || !renewal.merged.is_empty();
        let file = file.without(&renewal.leaving.iter().collect())?.renamed(&renewal.renames)?;
        let file = file.appended(&renewal.arriving)?.edited(renewal.merged.drain(..))?;
        let (file, changes) =
            ModuleView::new(self.focus, id, None).with_readings(|readings| file.following(readings))?;
        renewal.reasons.extend(changes.into_iter().map(Staleness::List));

        renewal.reasons.extend(self.outranking(id, &file));
        renewal.reasons.extend(self.no_longer_from_unit(id, &file));
        // A run that was killed may have replaced all of a copy but its record.
        let is_upgraded = |copy: &VendoredCopy| copy.on_disk.is_some() && copy.new_copy.is_some();
        if renewal.reasons.is_empty() && self.focus.graph.copy_of(id).is_some_and(is_upgraded) {
            renewal.reasons.push(Staleness::CopyBehind(self.source.to_owned()));
        }
        if renewal.reasons.is_empty() && !gains_entries {
            return Ok(None);
        }
        file.pruned()?.named(&location.name).map(Some)
    }

    /// The override files that are applied after ours, and name one of its resources.
    fn outranking(&self, id: FolderId, ours: &OverrideFile) -> Vec<Staleness> {
        let files = self.focus.graph[id].members.iter().map(|member| &member.file);
        let later = files.filter(|other| other.name.is_override() && other.name.full.as_str() > ours.name());
        let outranking =
            later.filter(|other| other.resources.iter().any(|each| ours.declaration(&each.address).is_some()));
        outranking.map(|other| Staleness::Outranked(other.name.full.clone())).collect()
    }

    fn report(&self, refresh: &mut Refresh, id: FolderId, reasons: Vec<Staleness>, action: Action) {
        let folder = &self.focus.graph[id];
        let Some(ExistingOverride { file: ours, member }) = folder.ours() else { return };
        // A shared block may be right for the other units.
        let reported_at = self.focus.graph.unit_of(id).filter(|_| folder.inherits_ours()).map(|node| &node.reported_at);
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
        let Held { entries: paths, flags: set } =
            first.map(|declaration| Held::by(ours, declaration)).unwrap_or_default();
        let proposal = Proposal::new(
            RuleOrCheck::Check(Check::STALE_OVERRIDE),
            Subject::of_reported(reported_at, block),
            Cause::Stale(reasons),
            action,
        );
        refresh.proposals.entry(id).or_default().push(Proposal { paths, set, ..proposal });
    }
}

/// What a block gains from another whose resource moves to it. Where they disagree on a flag, true wins.
fn merged_into(present: Option<(&OverrideFile, &Declaration)>, mut held: Held) -> BlockEdit {
    held.entries.retain(|path| present.is_none_or(|(_, present)| !present.covers(path)));
    let own = present.map(|(file, present)| file.flags(present));
    let mut edit = BlockEdit::from(ListEdit::adding(&held.entries, None));
    for (flag, value) in held.flags {
        if value || own.as_ref().is_some_and(|own| !own.contains_key(&flag)) {
            edit.merge(BlockEdit::of(flag, ArgumentEdit::Set(value.into(), None)));
        }
    }
    edit
}

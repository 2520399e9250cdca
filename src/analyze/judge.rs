//! Asks the task about each resource of a unit, of a plain folder or of a copy of a module.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use foldhash::HashSet;

use super::candidate::Candidate;
use super::facts::{Action, Judgement, Observations, Obstacle, Overriding, Proposal, Stance, Testimony};
use super::focus::Focus;
use super::question::Task;
use super::refresh::{Refresh, refresh};
use super::tasks;
use super::view::ModuleView;
use crate::config::terraform::{Module, Part, Resource};
use crate::language::address::ResourceAddress;
use crate::language::lifecycle::LifecycleFlag;
use crate::project::{FileOrigin, FolderId, FolderKind, Member, Settings};
use crate::rules::RuleSet;

pub(super) fn judge_site(focus: &Focus, folders: &[FolderId], observations: &mut Observations) -> Vec<Judgement> {
    let graph = focus.graph;
    let Refresh { mut files, mut proposals, is_stuck } = refresh(focus, folders, observations);
    let mut judgements = Vec::new();
    for &id in folders.iter().filter(|&&id| !graph[id].has_unknown_files) {
        let mut judgement = Judgement {
            folder: id,
            proposals: proposals.remove(&id).unwrap_or_default(),
            testimonies: Vec::new(),
            obstacle: graph[id]
                .broken
                .first()
                .map(|broken| Obstacle::BrokenFile { file: broken.user_file.path.clone() }),
            overriding: if is_stuck { Overriding::Blocked(Obstacle::Stale) } else { focus.overriding(id) },
            refreshed: files.remove(&id),
        };
        let existing = graph[id].ours();
        let ours = judgement.refreshed.clone().or_else(|| existing.map(|existing| existing.file.clone()));
        let reported_at = || {
            graph
                .unit_of(id)
                .map(|node| node.reported_at.clone())
                .or_else(|| graph[id].members.first()?.reported_at.clone())
        };
        let reported_at = existing.map_or_else(reported_at, |ours| ours.member.reported_at.clone());
        let member =
            ours.as_ref().map(|ours| Member { file: ours.file.clone(), origin: FileOrigin::Foreign, reported_at });
        let view = ModuleView::new(focus, id, ours.as_ref().zip(member.as_ref()));
        let Some(judge) = Judge::new(&view, observations) else { continue };
        view.with_readings(|readings| judge.judge(readings, &mut judgement, observations));
        // A unit's files may be those of a thousand others.
        if graph[id].kind == FolderKind::Plain {
            graph[id].members.iter().for_each(|member| member.file.document.forget_expressions());
        }
        if !judgement.proposals.is_empty() || !judgement.testimonies.is_empty() || judgement.refreshed.is_some() {
            judgements.push(judgement);
        }
    }
    judgements
}

struct Judge<'a> {
    view: &'a ModuleView<'a>,
    own: (&'a Settings, &'a RuleSet),
    /// A local module is judged by its own settings, whichever unit it is seen through.
    modules: (&'a Settings, &'a RuleSet),
}

impl<'a> Judge<'a> {
    fn new(view: &'a ModuleView<'a>, observations: &mut Observations) -> Option<Self> {
        let focus = view.focus;
        let mut with_rules = |settings| Some((settings, focus.rules(settings, observations)?));
        let own = with_rules(focus.settings(view.id))?;
        let modules = match view.folder.base {
            Some(base) if focus.has_wanted_file(base.folder) && view.folder.override_location.is_none() => {
                with_rules(&focus.graph[base.folder].settings)?
            }
            _ => own,
        };
        Some(Self { view, own, modules })
    }

    fn judge(&self, readings: &[Module], judgement: &mut Judgement, observations: &mut Observations) {
        let (view, disputed, mut seen) = (self.view, disputed(readings), HashSet::default());
        for module in readings {
            for resource in module.resources.iter().filter(|each| view.folder.judges(view.file(each.first).member)) {
                let first = resource.first;
                // Both tools read most files.
                let is_repeat = readings.len() > 1 && !seen.insert((first.file_index, first.declaration.block));
                let counted_by = view.focus.readers_of(&first.file.path).iter().find(|&&id| view.focus.is_judged(id));
                let is_modules =
                    matches!(view.file(first).member.origin, FileOrigin::Module(_)) && !view.is_taken_over(resource);
                let (settings, rules) = if is_modules { self.modules } else { self.own };
                let candidate = Candidate {
                    view,
                    module,
                    resource,
                    rules,
                    writes_comments: settings.writes_comments,
                    is_counted: !is_repeat && counted_by.is_none_or(|&id| id == view.id),
                    differs_by_dialect: disputed.contains(resource.address()),
                    known_subject: &OnceCell::new(),
                };
                let is_reported = self.is_reported(resource);
                let mut proposals = if is_reported { tasks::propose(candidate, observations) } else { Vec::new() };
                observations.tally.resources += usize::from(is_reported && candidate.is_counted);
                if readings
                    .iter()
                    .all(|reading| resource.is_declared() || reading.declared(resource.address()).is_none())
                {
                    proposals.extend(tasks::orphan(candidate));
                }
                self.testify(resource, &proposals, is_reported, &mut judgement.testimonies);
                judgement.proposals.append(&mut proposals);
            }
        }
    }

    fn is_reported(&self, resource: &Resource) -> bool {
        let (view, question) = (self.view, self.view.focus.question);
        if !resource.is_declared() {
            // Rules cannot judge a resource that they do not see, but its override can be edited and audited.
            let holder = view.file(resource.list_part());
            let has_content = Part::in_force(resource.parts()).is_some()
                || LifecycleFlag::ALL.into_iter().any(|flag| resource.setting(flag).is_some());
            return has_content
                && holder.is_reported
                && holder.role.is_writable()
                && !matches!(question.task, Task::Rules);
        }
        if view.is_taken_over(resource) {
            return view.focus.unit_reading(view.id).is_some();
        }
        // A plan's change is explained wherever its block is.
        view.file(resource.first).is_reported || question.plans.is_some()
    }

    /// Says what an entry would do here, in each of the resource's blocks that other folders read too.
    fn testify(&self, resource: &Resource, proposals: &[Proposal], is_judged: bool, testimonies: &mut Vec<Testimony>) {
        let holder = resource.list_part();
        let mut is_before_holder = true;
        for part in resource.parts() {
            let is_holder = part.file_index == holder.file_index;
            is_before_holder &= !is_holder;
            if self.view.focus.readers_of(&part.file.path).is_empty() {
                continue;
            }
            let writing = || proposals.iter().filter(|proposal| matches!(proposal.action, Action::Write { .. }));
            let wanted = writing().filter(|_| is_holder);
            let mut flags: BTreeMap<_, _> =
                writing().flat_map(|proposal| &proposal.set).map(|(&flag, &value)| (flag, Some(value))).collect();
            let later = resource.parts().skip_while(|other| other.file_index != part.file_index).skip(1);
            flags.extend(later.flat_map(|other| other.file.flags(other.declaration)).map(|(flag, _)| (flag, None)));
            let stance = if is_before_holder {
                let is_judged = is_judged || holder.list().is_all();
                Stance::Shadowed { ignored: holder.list().paths().collect(), is_judged }
            } else {
                Stance::Wants(wanted.flat_map(|proposal| &proposal.paths).collect())
            };
            testimonies.push(Testimony { file: part.file.path.clone(), block: part.declaration.block, stance, flags });
        }
    }
}

/// The addresses that Terraform and OpenTofu do not both have, with the same list.
fn disputed<'a>(readings: &[Module<'a>]) -> HashSet<&'a ResourceAddress> {
    let [terraform, opentofu] = readings else { return HashSet::default() };
    let lists = |module: &Module<'a>| -> HashSet<_> {
        let declared = module.resources.iter().filter(|resource| resource.is_declared());
        declared.map(|resource| (resource.address(), Vec::from_iter(resource.ignored().paths()))).collect()
    };
    lists(terraform).symmetric_difference(&lists(opentofu)).map(|(address, _)| *address).collect()
}

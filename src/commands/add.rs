//! `add`: the entries and the flags that the user names, and no rules.

use super::request::{EditRequest, MatchCount};
use super::tags::providers::WrittenProvider;
use super::tags::resources;
use super::tags::setters::Setters;
use crate::config::overrides::OverrideFile;
use crate::config::terraform::{Declaration, TagKey};
use crate::engine::{
    Action, Analysis, Candidate, Cause, Command, Log, NoteKind, Outcome, Place, Proposal, Proposals, Run,
};
use crate::language::address::{ResourceAddress, ResourcePattern};
use crate::language::edit::Comment;
use crate::language::lifecycle::{Lifecycle, LifecycleFlag};
use crate::language::syntax::{PathSet, Step};
use crate::rules::{Check, Decision, Hit, SavedRule};
use crate::system::disk::FileChange;
use crate::write::{Operation, StaleOverrides};

#[derive(Debug, Default)]
pub struct Add {
    pub request: EditRequest,
    /// It becomes the comment beside the entries.
    pub reason: Option<String>,
    /// With `--save`, the request as a rule.
    pub saved: Option<SavedRule>,
}

impl Add {
    pub fn run(&self, run: Run) -> Outcome<()> {
        let mut outcome = run.execute(self);
        self.request.note_reach(&mut outcome);
        if let Some(SavedRule { id, change }) = &self.saved
            && outcome.changes.iter().any(|written| written.path == change.path)
        {
            outcome.log.note(None, NoteKind::Saved { rule: id.clone(), file: change.path.clone() });
        }
        outcome.map(drop)
    }

    fn comment(&self) -> Option<Comment> {
        self.reason.as_ref().map(|reason| Comment::new(reason, None))
    }

    fn on_resource(&self, candidate: Candidate, log: &mut Log) -> Vec<Proposal> {
        let (Candidate { module, resource, .. }, request) = (candidate, &self.request);
        let is_exact_type = candidate.patterns(&request.resources).any(|pattern| pattern.resource_type.is_exact());
        let asked: PathSet = request.paths.iter().collect();
        // Without the code, there is no telling which entries a first list would have to repeat.
        let is_list_known = resource.is_declared() || resource.list_part().declaration.has_list();
        let missing =
            request.paths.iter().filter(|path| is_list_known && !resource.ignores(path) && !asked.has_parent_of(path));
        let mut hits: Vec<_> = missing.map(|path| Hit::new(module, resource, path.clone(), is_exact_type)).collect();
        hits.retain(|hit| candidate.vet(hit, None, log));

        let propose =
            |lifecycle, action| candidate.propose(Check::ADD, lifecycle, Cause::Asked(self.reason.clone()), action);
        let (mut paths, mut proposals) = if is_list_known {
            resources::vetted(candidate, request, self.reason.as_ref(), log)
        } else {
            Default::default()
        };
        paths.retain(|path| !asked.covers(path));
        for hit in hits {
            match hit.decision {
                Some(decision) => {
                    proposals.push(propose(Lifecycle::ignoring(vec![hit.path]), Action::decide(decision)))
                }
                None => paths.push(hit.path),
            }
        }
        for path in &paths {
            if matches!(path.steps().last(), Some(Step::Key(_))) && module.sets(resource, path) {
                let kind = NoteKind::SetsKey { address: resource.address().clone(), path: path.clone() };
                log.note(Some(candidate.place()), kind);
            }
            if let Some(protected) = candidate.protection(path, None) {
                log.note(None, NoteKind::Hides(path.clone(), protected));
            }
        }

        let mut wanted = Lifecycle::ignoring(paths);
        for (flag, value) in request.flags() {
            match resource.setting(flag).map(|setting| setting.value) {
                Some(None) => {
                    proposals.push(propose(
                        Lifecycle::setting([(flag, value)]),
                        Action::decide(Decision::ComputedFlag(flag)),
                    ));
                }
                Some(Some(present)) if present == value => {}
                _ => {
                    wanted.set.insert(flag, value);
                }
            }
        }
        if wanted.set.get(&LifecycleFlag::CreateBeforeDestroy) == Some(&false) {
            note_dependent(candidate, request, log);
        }
        if !wanted.is_empty() {
            let action = candidate.put_in_force(&wanted, self.comment());
            proposals.push(propose(wanted, action));
        }
        proposals
    }

    fn on_provider(&self, provider: &WrittenProvider, setters: &Setters) -> Vec<Proposal> {
        let propose =
            |tags: &[&TagKey], action| provider.propose(Check::ADD, tags, Cause::Asked(self.reason.clone()), action);
        let (ignored, mut proposals, mut tags) = (provider.ignored(), Vec::new(), Vec::new());
        let is_missing = |tag: &&TagKey| !ignored.iter().all(|keys| keys.iter().any(|key| key.includes(tag)));
        for tag in self.request.tags.iter().filter(is_missing) {
            match provider.readings.iter().find_map(|&(id, block)| setters.of(id, block, tag)) {
                Some(Place { file, location }) => {
                    let decision = Decision::SetsTag { file, line: location.line, by_provider: true };
                    proposals.push(propose(&[tag], Action::decide(decision)));
                }
                None => tags.push(tag),
            }
        }
        if !tags.is_empty() {
            proposals.push(propose(&tags, provider.change(&tags, Operation::Add, self.comment())));
        }
        proposals
    }
}

impl Command for Add {
    type Output = MatchCount;

    const STALE_OVERRIDES: StaleOverrides = StaleOverrides::Refresh;

    fn propose(&self, analysis: &Analysis, log: &mut Log) -> (Proposals, MatchCount) {
        let setters = Setters::new(analysis);
        let on_provider = |provider: &WrittenProvider| self.on_provider(provider, &setters);
        self.request.propose(analysis, log, |candidate, log| self.on_resource(candidate, log), on_provider)
    }

    fn patterns(&self) -> &[ResourcePattern] {
        &self.request.resources
    }

    fn can_work_from(&self, overrides: &[&OverrideFile], are_current: bool) -> bool {
        let request = &self.request;
        // A first list would have to repeat the module's, which only its code shows.
        let suffices = |declaration: &Declaration| declaration.has_list() || request.paths.is_empty();
        let is_listed = |address| overrides.iter().any(|file| file.declaration(&address).is_some_and(suffices));
        are_current
            && request.tags.is_empty()
            && request.resources.iter().all(|pattern| pattern.exact_address().is_some_and(is_listed))
    }

    fn settings_change(&self, _: &MatchCount, log: &Log) -> Option<FileChange> {
        let change = &self.saved.as_ref()?.change;
        (log.faults.is_empty() && change.before.as_deref() != change.after.as_deref()).then(|| change.clone())
    }
}

/// `create_before_destroy = false` has no effect while a resource that depends on this one keeps it on.
fn note_dependent(candidate: Candidate, edit: &EditRequest, log: &mut Log) {
    let Candidate { module, resource, view, .. } = candidate;
    let is_turned_off_too =
        |other: &ResourceAddress| edit.resources.iter().any(|each| each.matches(other, view.paths()));
    if let Some(dependent) = module.dependents_created_first(resource.address()).find(|each| !is_turned_off_too(each)) {
        let kind = NoteKind::StillCreatedFirst { address: resource.address().clone(), dependent: dependent.clone() };
        log.note(Some(candidate.place()), kind);
    }
}

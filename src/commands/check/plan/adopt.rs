//! `--adopt`: traces the real values of the plans to where the code's values are written.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::choices::PlanChoices;
use super::explained::Explained;
use super::real_values::{RealValue, ValueKind};
use crate::config::schema::OwnedShape;
use crate::config::terraform::FileLine;
use crate::engine::{
    Action, AddressInRoot, AdoptionOffer, Analysis, BlockName, Cause, FlagOutcome, Grounds, Log, NoteKind, Place,
    Proposal, Subject,
};
use crate::language::lifecycle::Lifecycle;
use crate::language::syntax::AttrPath;
use crate::plan::{ChangePattern, Plan};
use crate::project::trace::{
    Adoption, NotAdoptable, NotAdoptableCause, PlannedRoot, TracedValue, ValueEdit, ValueRequest, trace,
};
use crate::project::{FolderId, Inheritance, LeftOut};
use crate::rules::{Check, Decision};
use crate::system::memo::Memo;
use crate::write::{Change, Operation, TargetBlock, TargetKind, accept_value};

/// A suggested command names no more changes than this.
const MOST_PATTERNS: usize = 16;

/// Each edit to a block is evaluated for each instance. So the time would grow with the square of a plan in which every
/// instance has a key of its own.
const MOST_OFFERED_ATTRIBUTES: usize = 32;

/// All values that `--adopt` asks for, and of the others those of each block's first attributes.
fn worth_tracing(mut values: Vec<RealValue>) -> Vec<RealValue> {
    let mut by_block: HashMap<_, Vec<AttrPath>> = HashMap::default();
    values.retain(|value| {
        let (offered, path) = (by_block.entry(Arc::as_ptr(&value.subject)).or_default(), &value.difference.path);
        if value.asked_by.is_empty() && offered.len() < MOST_OFFERED_ATTRIBUTES && !offered.contains(path) {
            offered.push(path.clone());
        }
        !value.asked_by.is_empty() || offered.contains(path)
    });
    values
}

/// Proposes the values that are asked for, and works out for the others whether they could be adopted.
pub fn propose(
    analysis: &Analysis,
    choices: &PlanChoices,
    explained: &mut Explained,
    proposals: &mut Vec<Proposal>,
    log: &mut Log,
) {
    let values = worth_tracing(std::mem::take(&mut explained.values));
    let tracer =
        PlanTracer { analysis, inheritance: Inheritance::new(analysis.run.options), left_out: Memo::default() };
    // An edit may rest on the others of its batch, so those that are written are traced by themselves.
    let (asked, others): (Vec<_>, Vec<_>) =
        values.iter().partition(|each| !each.asked_by.is_empty() && each.objection.is_none());
    let (traced, of_others) = rayon::join(|| tracer.trace(&asked), || tracer.trace(&others));
    let offers: Vec<_> = (0..others.len()).map(|position| tracer.offer(position, &others, &of_others)).collect();
    offer_in_findings(others.iter().copied().zip(&offers), proposals);

    let mut outcomes = HashMap::default();
    let key = |value: &'_ RealValue| {
        (analysis.graph[value.root].directory.clone(), value.address.clone(), value.difference.path.clone())
    };
    let mut adopter = Adopter { tracer: &tracer, choices, proposals, explained, still_unset: IndexMap::new() };
    for (value, traced) in asked.into_iter().zip(traced) {
        let offer = adopter.adopt(value, traced.edits, traced.written_at.as_ref());
        outcomes.insert(key(value), (traced.written_at, offer.is_some(), offer));
    }
    for ((value, traced), offer) in others.into_iter().zip(of_others).zip(offers) {
        if let Some(objection) = value.objection.clone().filter(|_| !value.asked_by.is_empty()) {
            adopter.refuse(value, objection, traced.written_at.as_ref());
        }
        outcomes.insert(key(value), (traced.written_at, false, offer));
    }
    for ((place, address), paths) in adopter.still_unset {
        log.note(Some(place), NoteKind::StillUnset(address, paths));
    }
    for change in &mut explained.changes {
        for attribute in &mut change.attributes {
            let key = (change.root.clone(), change.address.clone(), attribute.difference.path.clone());
            if let Some((written_at, is_written, offer)) = outcomes.remove(&key) {
                (attribute.written_at, attribute.adoption) = (written_at, offer);
                attribute.is_settled |= is_written;
            }
        }
    }
}

/// Makes the proposals for the values that `--adopt` asks for.
struct Adopter<'a> {
    tracer: &'a PlanTracer<'a>,
    choices: &'a PlanChoices,
    proposals: &'a mut Vec<Proposal>,
    explained: &'a mut Explained,
    still_unset: IndexMap<(Place, AddressInRoot), Vec<AttrPath>>,
}

impl Adopter<'_> {
    /// Returns where the value is written, if it is.
    fn adopt(
        &mut self,
        value: &RealValue,
        traced: Result<Adoption, NotAdoptable>,
        written_at: Option<&FileLine>,
    ) -> Option<AdoptionOffer> {
        // The code may have got the value after a plan was saved. If a fresh plan still changes it, no edit helps.
        let may_be_in_the_code =
            value.kind != ValueKind::Changed || !self.choices.plans_again && !value.difference.is_respelled;
        let why = match traced {
            Ok(Adoption { edits, .. }) if !edits.is_empty() => {
                let (changes, places) = (self.tracer.changes(&edits), places_of(&edits));
                let subject = Subject { place: places[0].clone(), extent: 0..0, ..Subject::clone(&value.subject) };
                let is_written = is_writable(&changes);
                self.proposals.push(proposal(self.tracer.analysis, value, subject, Action::Change(changes)));
                self.record(value, FlagOutcome::HasFinding);
                return is_written.then(|| AdoptionOffer { patterns: Vec::new(), places });
            }
            Ok(_) if may_be_in_the_code => {
                self.record(value, FlagOutcome::AlreadyAdopted);
                return None;
            }
            Ok(_) => NotAdoptable { cause: NotAdoptableCause::Unwritable, at: written_at.cloned() },
            Err(why) => why,
        };
        self.refuse(value, Decision::NotAdoptable(why.into()), written_at);
        None
    }

    fn refuse(&mut self, value: &RealValue, decision: Decision, written_at: Option<&FileLine>) {
        match value.kind {
            ValueKind::Unset => {
                let directory = self.tracer.directory_among_many(value);
                let instance = (value.place.clone(), AddressInRoot { directory, address: value.address.to_string() });
                self.still_unset.entry(instance).or_default().push(value.difference.path.clone());
            }
            ValueKind::MaybeUnset => {}
            ValueKind::Changed | ValueKind::Named => {
                let subject = Subject { place: value.place.clone(), ..Subject::clone(&value.subject) };
                let manual = proposal(self.tracer.analysis, value, subject, Action::decide(decision));
                let grounds = Grounds { values: written_at.into_iter().cloned().collect(), ..Grounds::default() };
                self.proposals.push(Proposal { grounds, ..manual });
                self.record(value, FlagOutcome::HasFinding);
            }
        }
    }

    fn record(&mut self, value: &RealValue, outcome: FlagOutcome) {
        self.explained.flag_outcomes.extend(value.asked_by.iter().map(|&position| (position, outcome)));
    }
}

fn proposal(analysis: &Analysis, value: &RealValue, subject: Subject, action: Action) -> Proposal {
    let cause = Cause::Adopted {
        root: analysis.graph[value.root].directory.clone(),
        address: value.address.clone().into(),
        difference: value.difference.clone().into(),
        is_unset: value.kind != ValueKind::Changed,
        asked_by: value.asked_by.clone(),
    };
    let subject = Subject { block: BlockName::Instance(value.address.clone().into()), ..subject };
    let lifecycle = Lifecycle::ignoring(vec![value.difference.path.clone()]);
    Proposal::new(value.folder, Check::ADOPTED_VALUE, subject, lifecycle, cause, action)
}

fn places_of(edits: &[ValueEdit]) -> Vec<Place> {
    let places = edits.iter().map(|edit| Place::of_line(&edit.file.path, &edit.file.document().text, edit.line));
    places.collect::<BTreeSet<_>>().into_iter().collect()
}

/// An offer has no finding that would tell, so the destination is asked beforehand.
fn is_writable(changes: &[Change]) -> bool {
    changes.iter().filter_map(Change::argument).all(|change| accept_value(&change.block).is_ok())
}

/// Gives each finding that asks about a change the other cure for it.
fn offer_in_findings<'v>(
    offers: impl Iterator<Item = (&'v RealValue, &'v Option<AdoptionOffer>)>,
    proposals: &mut [Proposal],
) {
    let mut by_attribute: HashMap<_, Vec<_>> = HashMap::default();
    for (value, offer) in offers.filter(|(value, _)| !value.difference.origin.may_be_meant()) {
        by_attribute.entry((Arc::as_ptr(&value.subject), &value.difference.path)).or_default().extend(offer);
    }
    for Proposal { subject, cause, action, .. } in proposals {
        let (Cause::Planned { differences, .. }, Action::Decide(advice)) = (&*cause, action) else { continue };
        let offers =
            || differences.iter().filter_map(|each| by_attribute.get(&(Arc::as_ptr(subject), &each.path))).flatten();
        let patterns: IndexMap<_, _> =
            offers().flat_map(|offer| &offer.patterns).map(|each| (each.spelled(Path::new("")), each)).collect();
        if (1..=MOST_PATTERNS).contains(&patterns.len()) {
            let places: BTreeSet<_> = offers().flat_map(|offer| &offer.places).cloned().collect();
            let patterns = patterns.into_values().cloned().collect();
            advice.adoption = Some(AdoptionOffer { patterns, places: places.into_iter().collect() }.into());
        }
    }
}

struct PlanTracer<'a> {
    analysis: &'a Analysis<'a>,
    inheritance: Inheritance<'a>,
    left_out: Memo<PathBuf, Option<LeftOut>>,
}

impl PlanTracer<'_> {
    fn trace(&self, values: &[&RealValue]) -> Vec<TracedValue> {
        let Some(placement) = self.analysis.placement.as_ref().filter(|_| !values.is_empty()) else {
            return Vec::new();
        };
        let (graph, options) = (self.analysis.graph, self.analysis.run.options);
        // A unit's hooks may select any workspace.
        let workspace = |&(folder, plan): &(FolderId, &Plan)| match &plan.workspace {
            None if graph.unit_of(folder).is_none() => options.workspace_of_plan(&graph[folder].directory, &plan.path),
            named => named.clone(),
        };
        let workspaces: Vec<_> = placement.plans.iter().map(workspace).collect();
        let roots = placement.plans.iter().zip(&workspaces).map(|(&(folder, plan), workspace)| PlannedRoot {
            folder,
            variables: plan.variables.iter().map(|(name, variable)| (name.as_str(), &variable.value)).collect(),
            arguments: plan.variable_arguments.as_deref(),
            addresses: plan.blocks.values().flatten().map(|instance| &instance.address).collect(),
            workspace: workspace.as_deref(),
        });
        let positions: HashMap<_, _> =
            placement.plans.iter().enumerate().map(|(position, (root, _))| (*root, position)).collect();
        let requests = values.iter().map(|value| ValueRequest {
            plan: positions[&value.root],
            address: &value.address,
            path: &value.difference.path,
            planned: &value.planned,
            real: &value.real,
            instance: &value.instance,
            shape: value.shape.as_ref().map(OwnedShape::shape),
        });
        trace(self.analysis.uses, self.analysis.run.options, &roots.collect::<Vec<_>>(), &requests.collect::<Vec<_>>())
    }

    fn changes(&self, edits: &[ValueEdit]) -> Vec<Change> {
        let change = |ValueEdit { file, item, argument, value, .. }: &ValueEdit| {
            let left_out = self.left_out.get(file.path.clone(), || self.inheritance.left_out(&file.path));
            let block = TargetBlock { item: *item, kind: TargetKind::Value { file: Arc::clone(file), left_out } };
            let operation = value.clone().map_or(Operation::Unset, Operation::Set);
            block.change(argument.clone(), operation, None)
        };
        edits.iter().map(change).collect()
    }

    /// The `DIR//` of a flag that names the value.
    fn directory_among_many(&self, value: &RealValue) -> Option<PathBuf> {
        self.analysis.run.has_folder_of_plans().then(|| self.analysis.graph[value.root].directory.clone())
    }

    /// `None` unless a command can name all that the edit changes, and would write it.
    fn offer(&self, position: usize, values: &[&RealValue], traced: &[TracedValue]) -> Option<AdoptionOffer> {
        let Adoption { edits, needs } = traced[position].edits.as_ref().ok()?;
        let together = || [position].into_iter().chain(needs.iter().copied()).map(|each| values[each]);
        if edits.is_empty()
            || needs.len() >= MOST_PATTERNS
            || !together().all(|value| value.is_offered)
            || !is_writable(&self.changes(edits))
        {
            return None;
        }

        let pattern = |value: &RealValue| ChangePattern {
            directory: self.directory_among_many(value),
            ..ChangePattern::of_attribute(&value.address, &value.difference.path)
        };
        Some(AdoptionOffer { patterns: together().map(pattern).collect(), places: places_of(edits) })
    }
}

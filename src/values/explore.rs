//! Asks a question in every use of a module, and for every way in which its unknown values may turn out.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::callers::{Edge, fence_of};
use super::usage::{Provenance, TooMany, Use, UseSet};
use super::uses::Uses;
use crate::eval::{FrameId, Members, Mention, Stop, Unknown, Value};
use crate::limits;
use crate::project::{FolderId, Site};
use crate::terraform::{Choices, Evaluator, Kind, Outline, Scope};

/// One use of a module, with one way in which its unknown values turn out.
pub type World<'w> = RefCell<Evaluator<'w>>;

pub struct Answer<T> {
    /// `None` if a call on the way has no instance.
    pub value: Option<T>,
    /// Whether a root leads here, and not only a library.
    pub is_rooted: bool,
    pub provenance: Provenance,
    fence: Option<Arc<Path>>,
}

/// All the evaluations for one question together may do this many times the work of one.
const BUDGETS: usize = 8;

impl<T> Answer<T> {
    /// Asks about a module's own text, in which all its variables are unknown.
    pub fn alone<'w>(outline: &Arc<Outline>, subject_type: &'w str, ask: impl FnOnce(&World<'w>) -> T) -> Self {
        let mut scope = Scope::alone(Arc::clone(outline));
        scope.subject_type = Some(subject_type);
        let value = Some(ask(&RefCell::new(Evaluator::new(scope))));
        Self { value, is_rooted: true, provenance: Provenance::default(), fence: None }
    }
}

impl Uses<'_> {
    /// `outline` is the folder as it is judged. References to `subject_type` tell its instances apart.
    pub fn explore<'w, T>(
        &'w self,
        id: FolderId,
        outline: &Arc<Outline>,
        subject_type: &'w str,
        mut ask: impl FnMut(&World<'w>) -> T,
    ) -> Result<Vec<Answer<T>>, TooMany> {
        let uses_for = |needed: &BTreeSet<String>| {
            let mut uses = UseSet::default();
            if needed.is_empty() {
                // A question that reads no variable has one answer for all callers.
                uses.add(Use { values: Some(Arc::default()), is_rooted: true, fence: None }, &Provenance::default())?;
                return Ok(Arc::new(uses));
            }
            let all = self.uses_of(id, needed)?;
            if all.0.keys().any(|each| each.is_rooted && each.values.is_some()) {
                return Ok(all);
            }
            self.add_unknown(id, needed, "no root in the project uses this module", false, &mut uses)?;
            Ok(Arc::new(uses))
        };
        self.in_every_world(id, outline, Some(subject_type), uses_for, |world| Some(ask(world)))
    }

    /// Asks in every use of every caller, for each instance of its call. `ask` is given that instance's frame.
    /// A use without a call, or with one that cannot be read, has the answer `otherwise`.
    pub fn explore_callers<'w, T: Clone>(
        &'w self,
        id: FolderId,
        subject_type: Option<&'w str>,
        otherwise: &T,
        ask: &mut dyn FnMut(&World<'w>, FrameId) -> T,
    ) -> Result<Vec<Answer<T>>, TooMany> {
        let callers = self.callers();
        if !callers.is_shallow(id) {
            return Err(TooMany);
        }
        let mut answers = Vec::new();
        for edge in callers.of(id) {
            let (Edge::Call(caller, _) | Edge::StandIn(caller) | Edge::Unread(caller)) = *edge;
            if callers.of(caller).is_empty()
                && !self.is_within(id, fence_of(self.graph, &self.graph[caller].directory).as_deref())
            {
                // An example has no say, so its values need not be worked out.
                continue;
            }
            match (edge, self.outline(caller).zip(self.outline(id))) {
                (Edge::StandIn(_), _) => {}
                (Edge::Call(_, name), Some((outline, _))) => {
                    let in_call = |world: &World<'w>| {
                        enter_any(world, name)
                            .map(|child| child.map_or_else(|| otherwise.clone(), |child| ask(world, child)))
                    };
                    let mut more = self.in_every_world(
                        caller,
                        &outline,
                        subject_type,
                        |needed| self.uses_of(caller, needed),
                        in_call,
                    )?;
                    let call = outline.get(Kind::Call, name).and_then(|call| call.source());
                    more.iter_mut().for_each(|answer| answer.provenance.callers.extend(call.clone()));
                    answers.append(&mut more);
                }
                _ => {
                    let fence = fence_of(self.graph, &self.graph[caller].directory);
                    answers.push(Answer {
                        value: Some(otherwise.clone()),
                        is_rooted: true,
                        provenance: Provenance::default(),
                        fence,
                    });
                }
            }
        }
        answers.retain(|answer| self.is_within(id, answer.fence.as_deref()));
        Ok(answers)
    }

    /// Whether Terraform is run in the folder itself, by a unit or as a plain root.
    pub fn is_run_in(&self, id: FolderId) -> bool {
        let units = self.graph[id].units.iter().map(|unit| self.graph.units[unit.0].unit.directory());
        self.is_root(id)
            || units.map(|unit| fence_of(self.graph, unit)).any(|fence| self.is_within(id, fence.as_deref()))
    }

    pub(super) fn is_within(&self, id: FolderId, fence: Option<&Path>) -> bool {
        fence.is_none_or(|fence| self.graph[id].directory.starts_with(fence))
    }

    fn uses_of(&self, id: FolderId, needed: &BTreeSet<String>) -> Result<Arc<UseSet>, TooMany> {
        if !self.callers().is_shallow(id) {
            return Err(TooMany);
        }
        self.known.get((id, needed.clone()), || self.find_uses(id, needed).map(Arc::new))
    }

    fn find_uses(&self, id: FolderId, needed: &BTreeSet<String>) -> Result<UseSet, TooMany> {
        let (folder, mut uses) = (&self.graph[id], UseSet::default());
        match folder.site {
            Site::Unit { unit, .. } if !folder.units.is_empty() => self.add_root(id, Some(unit), needed, &mut uses)?,
            _ if self.is_root(id) => self.add_root(id, None, needed, &mut uses)?,
            _ => {}
        }
        for edge in self.callers().of(id) {
            let Edge::StandIn(seen_as) = edge else { continue };
            for (usage, provenance) in
                self.uses_of(*seen_as, needed)?.0.iter().filter(|(usage, _)| self.is_within(id, usage.fence.as_deref()))
            {
                uses.add(usage.clone(), provenance)?;
            }
        }
        let mut passed = |world: &World, child: FrameId| {
            let mut evaluator = world.borrow_mut();
            let value = |name: &String| {
                (name.clone(), evaluator.variable(child, name).unwrap_or_else(Value::Stopped).sealed(&from_a_caller))
            };
            Some(Arc::new(needed.iter().map(value).collect::<Members>()))
        };
        for answer in self.explore_callers(id, None, &None, &mut passed)? {
            match answer.value {
                Some(None) => {
                    self.add_unknown(id, needed, "a file that may call this module cannot be read", true, &mut uses)?
                }
                values => uses.add(
                    Use { values: values.flatten(), is_rooted: answer.is_rooted, fence: answer.fence },
                    &answer.provenance,
                )?,
            }
        }
        if !uses.0.keys().any(|each| each.is_rooted) {
            // Whatever a library passes, the module is published with it, and others may pass anything.
            uses.0.clear();
            self.add_unknown(id, needed, "no root in the project uses this module", false, &mut uses)?;
        }
        Ok(uses)
    }

    /// The variables that `ask` reads are found out by asking. Each time it reads a new one, all starts again.
    fn in_every_world<'w, T>(
        &'w self,
        id: FolderId,
        outline: &Arc<Outline>,
        subject_type: Option<&'w str>,
        uses_for: impl Fn(&BTreeSet<String>) -> Result<Arc<UseSet>, TooMany>,
        mut ask: impl FnMut(&World<'w>) -> Option<T>,
    ) -> Result<Vec<Answer<T>>, TooMany> {
        let (mut needed, mut work) = (BTreeSet::new(), 0);
        'again: loop {
            let mut answers = Vec::new();
            for (usage, provenance) in &uses_for(&needed)?.0 {
                let answer = |value, provenance| Answer {
                    value,
                    is_rooted: usage.is_rooted,
                    provenance,
                    fence: usage.fence.clone(),
                };
                let Some(values) = &usage.values else {
                    answers.push(answer(None, Provenance::default()));
                    continue;
                };
                let mut next = Some(Choices::default());
                while let Some(choices) = next {
                    let mut scope = Scope::in_use(self, id.0, Arc::clone(outline), Arc::clone(values), choices);
                    scope.subject_type = subject_type;
                    let world = RefCell::new(Evaluator::new(scope));
                    let value = ask(&world);
                    let mut evaluator = world.into_inner();
                    work += evaluator.work_done();
                    if answers.len() == limits::COMBINATIONS || work > BUDGETS * limits::EVALUATION_BYTES {
                        return Err(TooMany);
                    }
                    if !evaluator.host.missing.is_empty() {
                        needed.append(&mut evaluator.host.missing);
                        continue 'again;
                    }
                    evaluator.broken_files.iter().for_each(|file| self.note_broken(file));
                    let scope = evaluator.host;
                    let mut all = provenance.clone();
                    all.absorb(&Provenance {
                        sources: scope.sources.into_iter().collect(),
                        open: scope.choices.reason.clone(),
                        ..Provenance::default()
                    });
                    answers.push(answer(value, all));
                    next = scope.choices.following();
                }
            }
            return Ok(answers);
        }
    }
}

/// Enters one instance of a call. `None` if it has none, and `Some(None)` if it cannot be entered.
fn enter_any(world: &World, call: &str) -> Option<Option<FrameId>> {
    let mut evaluator = world.borrow_mut();
    let Some(instances) = evaluator.instances_of_call(FrameId::FIRST, call) else { return Some(None) };
    let chosen =
        evaluator.host.choices.pick(instances.list.len(), || format!("the instances of `module.{call}` differ"));
    Some(evaluator.enter(FrameId::FIRST, call, instances.list.get(chosen)?).ok().flatten())
}

/// What a caller's resources and modules are called means nothing in the module that it calls.
fn from_a_caller(stop: Stop) -> Stop {
    let Stop::Unknown(unknown) = &stop else { return stop };
    let mut unknown = Unknown::clone(unknown);
    for mentions in [&mut unknown.certain, &mut unknown.possible] {
        mentions.retain(|mention| !matches!(mention, Mention::Resource { .. } | Mention::Module(_)));
    }
    unknown.into()
}

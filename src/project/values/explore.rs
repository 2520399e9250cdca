//! Asks a question in every use of a module, and for every way in which the unknown values that it reads may turn out.
//!
//! What a question depends on is found out by asking it. At first no variable has a value and no branch is followed.
//! If it reads a variable, all starts again with that too. If it needs a value that a branch decides, it is asked
//! again for each way that the branch can go.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::callers::Edge;
use super::usage::{Branches, Cases, Dependencies, ProofScope, Provenance, TooMany, Use, UseDetails, UseSet};
use super::uses::Uses;
use crate::config::terraform::{
    Choices, ModuleEvaluator, ModuleId, ModuleResolver, Outline, Reads, Repetition, RootVariables, SourceLines,
    SymbolKind, WrittenAt,
};
use crate::language::eval::{Branch, FrameId, Members, Mention, Unknown, Unresolved, Value};
use crate::project::FolderId;
use crate::system::{limits, shortcuts};

/// The evaluator for one use of a module, with one way in which its unknown values turn out.
pub type SharedEvaluator<'w> = RefCell<ModuleEvaluator<'w>>;

/// Where a question is asked.
#[derive(Clone, Copy)]
pub struct QueryScope<'w> {
    pub folder: FolderId,
    pub cases: Cases,
    /// References to resources of this type tell their instances apart.
    pub subject_type: Option<&'w str>,
    /// Whether each answer says where the values are written that it rests on.
    pub names_sources: bool,
}

pub struct Answer<T> {
    /// `None` if a call on the way has no instance.
    pub value: Option<T>,
    pub provenance: Provenance,
    /// Whether the question read a variable.
    pub depends_on_callers: bool,
    proves: ProofScope,
}

/// All the evaluations for one question together may do this many times the work of one.
const BUDGETS: usize = 8;

const NO_ROOT: &str = "no root in the project uses this module";

impl Uses<'_> {
    /// `outline` is the folder as it is judged. `ask` gives one answer, or one for each instance of a resource. Nothing
    /// more is asked once `is_final` holds for one.
    pub fn explore<'w, T>(
        &'w self,
        query: QueryScope<'w>,
        outline: &Arc<Outline>,
        ask: impl FnMut(&SharedEvaluator<'w>) -> Vec<T>,
        is_final: impl Fn(&T) -> bool,
    ) -> Result<Vec<Answer<T>>, TooMany> {
        let uses_for = |needs: &Dependencies| {
            if needs.variables.is_empty() {
                // A question that reads no variable has one answer for all uses. A root's own is evaluated anyway.
                let is_called = !self.callers().of(query.folder).is_empty();
                return if is_called {
                    Ok(Arc::clone(&self.any_use))
                } else {
                    self.uses_of(query.folder, needs, Cases::Likely)
                };
            }
            let uses = self.uses_of(query.folder, needs, query.cases)?;
            if uses.0.keys().any(|each| each.values.is_some()) {
                return Ok(uses);
            }
            Ok(Arc::new(UseSet::of(self.unknown(query.folder, &needs.variables, NO_ROOT, ProofScope::Nothing))))
        };
        let answers = self.in_every_case(query, outline, &Branches::new(), uses_for, ask, is_final);
        answers.inspect_err(|_| self.note_limit(query.folder))
    }

    /// Asks in every use of every caller, for each instance of its call. `ask` is given that instance's frame.
    /// A use whose call cannot be read has the answer `otherwise`.
    pub fn explore_callers<'w, T: Clone>(
        &'w self,
        query: QueryScope<'w>,
        otherwise: &T,
        ask: &mut dyn FnMut(&SharedEvaluator<'w>, FrameId) -> T,
    ) -> Result<Vec<Answer<T>>, TooMany> {
        let mut answers = self.in_callers(query, &Branches::new(), otherwise, ask);
        if let Ok(answers) = &mut answers
            && query.cases == Cases::Possible
            && self.unknown_use(query.folder).is_some()
        {
            let (value, provenance) = (Some(otherwise.clone()), Provenance::default());
            answers.push(Answer { value, provenance, depends_on_callers: true, proves: ProofScope::Nothing });
        }
        answers.inspect_err(|_| self.note_limit(query.folder))
    }

    /// Whether the answer comes from a root that can prove something about the folder.
    pub fn is_proof<T>(&self, answer: &Answer<T>, id: FolderId) -> bool {
        answer.value.is_some() && answer.proves.holds_in(&self.graph[id].directory)
    }

    /// Whether Terraform is run in the folder itself, by a unit or as a plain root.
    pub fn is_run_in(&self, id: FolderId, cases: Cases) -> bool {
        let is_unit = |edge: &Edge| {
            let Edge::StandIn(unit) = *edge else { return false };
            self.starts_chains(unit) && self.proof_of_folder(unit).is_among(cases, &self.graph[id].directory)
        };
        self.starts_chains(id) || self.callers().of(id).iter().any(is_unit)
    }

    /// `branches` are followed in the callers from the start.
    fn in_callers<'w, T: Clone>(
        &'w self,
        query: QueryScope<'w>,
        branches: &Branches,
        otherwise: &T,
        ask: &mut dyn FnMut(&SharedEvaluator<'w>, FrameId) -> T,
    ) -> Result<Vec<Answer<T>>, TooMany> {
        let (callers, directory) = (self.callers(), &self.graph[query.folder].directory);
        if !callers.is_shallow(query.folder) {
            return Err(TooMany);
        }
        let mut answers = Vec::new();
        for edge in callers.of(query.folder) {
            let Edge::Call(caller, name) = edge else { continue };
            let Some(outline) = self.outline(*caller).filter(|_| self.outline(query.folder).is_some()) else {
                continue;
            };
            if callers.of(*caller).is_empty() && !self.proof_of_folder(*caller).is_among(query.cases, directory) {
                continue;
            }
            let in_call = |shared: &SharedEvaluator<'w>| {
                let children = enter_each(shared, name).into_iter();
                children.map(|child| child.map_or_else(|| otherwise.clone(), |child| ask(shared, child))).collect()
            };
            let uses_for = |needs: &Dependencies| self.uses_of(*caller, needs, query.cases);
            let in_caller = QueryScope { folder: *caller, ..query };
            let call = outline.get(SymbolKind::Call, name).and_then(|call| call.source()).map(Arc::new);
            for mut answer in self.in_every_case(in_caller, &outline, branches, uses_for, in_call, |_| false)? {
                if answer.proves.is_among(query.cases, directory) {
                    call.iter().for_each(|call| answer.provenance.callers.insert(call));
                    answers.push(answer);
                }
            }
        }
        Ok(answers)
    }

    fn uses_of(&self, id: FolderId, needs: &Dependencies, cases: Cases) -> Result<Arc<UseSet>, TooMany> {
        if !self.callers().is_shallow(id) {
            return Err(TooMany);
        }
        self.known.get((id, needs.clone(), cases), || self.find_uses(id, needs, cases).map(Arc::new))
    }

    fn find_uses(&self, id: FolderId, needs: &Dependencies, cases: Cases) -> Result<UseSet, TooMany> {
        let (directory, mut uses) = (&self.graph[id].directory, UseSet::default());
        if self.has_proving_root(id) || cases == Cases::Possible {
            self.add_uses(id, needs, cases, &mut uses)?;
        }
        if !uses.0.keys().any(|each| each.proves.holds_in(directory)) {
            // Whatever a library passes, the module is published with it, and others may pass anything.
            uses.add(self.unknown(id, &needs.variables, NO_ROOT, ProofScope::Nothing))?;
        }
        Ok(uses)
    }

    fn add_uses(&self, id: FolderId, needs: &Dependencies, cases: Cases, uses: &mut UseSet) -> Result<(), TooMany> {
        let (directory, variables) = (&self.graph[id].directory, &needs.variables);
        if self.starts_chains(id) {
            self.add_root(id, variables, cases, uses)?;
        }
        for edge in self.callers().of(id) {
            let Edge::StandIn(seen_as) = edge else { continue };
            for (usage, example) in &self.uses_of(*seen_as, needs, cases)?.0 {
                if usage.proves.is_among(cases, directory) {
                    uses.add((usage.clone(), example.clone()))?;
                }
            }
        }
        let mut passed = |shared: &SharedEvaluator, child: FrameId| {
            let mut evaluator = shared.borrow_mut();
            let caller = evaluator.resolver.module(FrameId::FIRST);
            let (mut values, mut written_at) = (Members::new(), WrittenAt::new());
            for name in variables {
                let before = evaluator.resolver.reads.mark();
                let value = evaluator.variable(child, name).unwrap_or_else(Value::Unresolved);
                values.insert(name.clone(), value.exported(&|unresolved| from_a_caller(unresolved, caller)));
                written_at.insert(name.clone(), evaluator.resolver.sources_since(before));
            }
            Some((Arc::new(values), Arc::new(written_at)))
        };
        let query = QueryScope { folder: id, cases, subject_type: None, names_sources: false };
        for answer in self.in_callers(query, &needs.branches, &None, &mut passed)? {
            uses.add(match answer.value {
                Some(None) => self.unknown(id, variables, "a call to this module cannot be followed", answer.proves),
                passed => {
                    let (values, written_at) = passed.flatten().unzip();
                    let provenance = answer.provenance;
                    let example = UseDetails { start: None, written_at: written_at.unwrap_or_default(), provenance };
                    (Use { values, proves: answer.proves }, example)
                }
            })?;
        }
        match self.unknown_use(id).filter(|_| cases == Cases::Possible) {
            Some(why) => uses.add(self.unknown(id, variables, &why, ProofScope::Nothing)),
            None => Ok(()),
        }
    }

    /// `branches` are those that a module below depends on. They are followed wherever they are met.
    fn in_every_case<'w, T>(
        &'w self,
        query: QueryScope<'w>,
        outline: &Arc<Outline>,
        branches: &Branches,
        uses_for: impl Fn(&Dependencies) -> Result<Arc<UseSet>, TooMany>,
        mut ask: impl FnMut(&SharedEvaluator<'w>) -> Vec<T>,
        is_final: impl Fn(&T) -> bool,
    ) -> Result<Vec<Answer<T>>, TooMany> {
        let is_root = self.callers().of(query.folder).is_empty();
        let (own, above): (Branches, Branches) =
            branches.clone().into_iter().partition(|(branch, _)| branch.caller == Some(query.folder.0));
        let own = own.into_iter().map(|(branch, reason)| (Branch { caller: None, ..branch }, reason)).collect();
        let mut needs =
            Dependencies { variables: BTreeSet::new(), branches: if is_root { Branches::new() } else { above } };
        let mut work = 0;
        loop {
            let (mut answers, mut evaluations, mut more) = (Vec::new(), 0, needs.clone());
            let depends_on_callers = !needs.variables.is_empty();
            'uses: for (usage, UseDetails { start, written_at, provenance }) in &uses_for(&needs)?.0 {
                let answer =
                    |value, provenance| Answer { value, provenance, depends_on_callers, proves: usage.proves.clone() };
                let Some(values) = &usage.values else {
                    answers.push(answer(None, Provenance::default()));
                    continue;
                };
                let start = start.filter(|_| shortcuts::are_on());
                let given = start.map_or_else(|| RootVariables::Values(Arc::clone(values)), RootVariables::Start);
                let mut pending = vec![Choices::default()];
                while let Some(choices) = pending.pop() {
                    let mut scope = ModuleResolver::in_use(
                        self,
                        query.folder.0,
                        Arc::clone(outline),
                        given.clone(),
                        choices.clone(),
                    );
                    (scope.subject_type, scope.written_at) = (query.subject_type, Arc::clone(written_at));
                    let outcome = self.in_case(scope, &own, &mut ask);
                    (work, evaluations) = (work + outcome.work, evaluations + 1);
                    if evaluations > limits::COMBINATIONS || work > BUDGETS * limits::EVALUATION_BYTES {
                        return Err(TooMany);
                    }
                    // A variable's value may settle a branch, so variables come first.
                    let new: Vec<_> =
                        outcome.reads.variables().filter(|name| !needs.variables.contains(*name)).collect();
                    if !new.is_empty() {
                        more.variables.extend(new.into_iter().cloned());
                        break 'uses;
                    }
                    match outcome.wanted {
                        Some((branch, reason)) if branch.caller.is_none() => {
                            pending.extend(choices.for_each_way(branch, &reason).rev());
                            continue;
                        }
                        Some((branch, reason)) if !needs.branches.contains_key(&branch) => {
                            more.branches.insert(branch, reason);
                            continue;
                        }
                        _ => {}
                    }
                    let sources = if query.names_sources {
                        outcome.reads.sources_since(0, written_at)
                    } else {
                        SourceLines::default()
                    };
                    let mut all = provenance.clone();
                    all.absorb(&Provenance { sources, open: outcome.open, ..Provenance::default() });
                    let is_done = shortcuts::are_on() && outcome.values.iter().any(&is_final) && more == needs;
                    if outcome.values.is_empty() {
                        answers.push(answer(None, Provenance::default()));
                    }
                    answers.extend(outcome.values.into_iter().map(|value| answer(Some(value), all.clone())));
                    if is_done {
                        break 'uses;
                    }
                }
            }
            if more == needs {
                return Ok(answers);
            }
            needs = more;
        }
    }

    fn in_case<'w, T>(
        &self,
        mut scope: ModuleResolver<'w>,
        followed: &Branches,
        ask: &mut impl FnMut(&SharedEvaluator<'w>) -> Vec<T>,
    ) -> CaseResult<T> {
        scope.resume();
        let shared = RefCell::new(ModuleEvaluator::new(scope));
        let answers = ask(&shared);
        let evaluator = shared.into_inner();
        evaluator.broken_files.iter().for_each(|file| self.note_broken(file));
        let (work, mut scope) = (evaluator.work_done(), evaluator.resolver);
        let is_open = |branch: &Branch| scope.choices.way_of(*branch).is_none();
        let needed_below = || scope.reads.branches().filter(is_open).find_map(|branch| followed.get_key_value(&branch));
        let needed_below = if followed.is_empty() { None } else { needed_below() };
        let outcome = CaseResult {
            values: answers,
            wanted: scope.choices.wanted.take().or(needed_below.map(|(branch, reason)| (*branch, reason.clone()))),
            open: scope.choices.reason.take(),
            reads: std::mem::take(&mut scope.reads),
            work,
        };
        if work < limits::EVALUATION_BYTES {
            scope.keep();
        }
        outcome
    }
}

/// What a question has shown in one use of a module, with one way for each branch.
struct CaseResult<T> {
    values: Vec<T>,
    reads: Reads,
    /// Why this is only one of the ways in which the values may turn out.
    open: Option<String>,
    /// A branch that has to be followed, and why it is open.
    wanted: Option<(Branch, String)>,
    work: usize,
}

/// The frame of each instance of a call, or `None` for one that cannot be entered.
fn enter_each(shared: &SharedEvaluator, call: &str) -> Vec<Option<FrameId>> {
    let mut evaluator = shared.borrow_mut();
    let Some(instances) = evaluator.instances_of_call(FrameId::FIRST, call) else { return vec![None] };
    if let (Some(unresolved), Repetition::ForEach) = (&instances.open, instances.repetition) {
        evaluator.resolver.choices.depend_on(unresolved);
    }
    if instances.list.len() > 1 {
        evaluator.resolver.choices.reason.get_or_insert_with(|| format!("the instances of `module.{call}` differ"));
    }
    instances.list.iter().map(|instance| evaluator.enter(FrameId::FIRST, call, instance).ok().flatten()).collect()
}

/// What a caller's resources and modules are called means nothing in the module that it calls.
fn from_a_caller(unresolved: Unresolved, caller: ModuleId) -> Unresolved {
    let Unresolved::Unknown(unknown) = &unresolved else { return unresolved };
    let is_local = |mention: &Mention| matches!(mention, Mention::Resource { .. } | Mention::Module(_));
    if !unknown.all().any(is_local) && unknown.branch.is_none_or(|branch| branch.caller.is_some()) {
        return unresolved;
    }
    let mut unknown = Unknown::clone(unknown);
    for mentions in [&mut unknown.certain, &mut unknown.possible] {
        if mentions.iter().any(is_local) {
            *mentions = mentions.iter().filter(|mention| !is_local(mention)).cloned().collect();
        }
    }
    unknown.branch = unknown.branch.map(|branch| Branch { caller: branch.caller.or(Some(caller)), ..branch });
    unknown.into()
}

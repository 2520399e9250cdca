//! Tries the places of all leaves together, round by round, until the edits that are left change nothing else.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::differences::{end_of, is_computed_only, nearest};
use super::files::{EditPlace, SourceFiles};
use super::matching::{agrees, as_planned};
use super::readers::ProjectCases;
use super::request::{
    Adoption, NotAdoptable, NotAdoptableCause, OtherReader, PlannedRoot, ReaderKind, TracedValue, ValueEdit,
    ValueRequest,
};
use super::snapshot::lookup_key;
use super::trial::{ObjectionGround, PreparedRequest, Trial, TrialSetup};
use super::version::CodeVersion;
use super::writes::ValueWrite;
use crate::config::terraform::FileLine;
use crate::language::address::without_keys;
use crate::language::eval::{Value, ValuePlace};
use crate::plan::is_empty;
use crate::project::Options;
use crate::project::values::Uses;

/// Each round takes at least one leaf to its next place. What is not settled by the last is refused.
const MOST_ROUNDS: usize = 48;
/// Where the trails leave several edits to blame, more trials tell them apart. Together they evaluate no more readers
/// than this, so that the time stays linear. After that, all the suspects are refused.
const EXTRA_WORK: usize = 8192;
/// What a trial counts for at least, since it also rewrites files.
const LEAST_WORK: usize = 128;
const MOST_READERS: usize = 16;
const MOST_NEEDS: usize = 256;

/// A part of a request's attribute that differs, and the ways to write it.
struct Leaf {
    request: usize,
    position: String,
    end: Option<ValuePlace>,
    /// The one that is being tried is last.
    writes: Vec<ValueWrite>,
    /// Why the writes that were tried did not do.
    cause: Option<RefusedAt>,
}

/// The line is set if it is not where the trail ends.
type RefusedAt = (NotAdoptableCause, Option<FileLine>);

struct RequestState {
    end: Option<ValuePlace>,
    refusal: Option<RefusedAt>,
}

struct PlaceSearch<'a> {
    setup: TrialSetup<'a>,
    states: Vec<RequestState>,
    leaves: Vec<Leaf>,
    extra_work: usize,
}

/// The writes that are tried together.
#[derive(Default)]
struct Round {
    places: BTreeMap<EditPlace, usize>,
    /// For each place, the leaves that write there.
    leaves: Vec<Vec<usize>>,
    /// Each different write, with its leaves.
    writes: Vec<(ValueWrite, Vec<usize>)>,
}

/// For each request, where its value is written, and the edits that give it the real value or why there are none.
pub fn trace(uses: &Uses, options: &Options, plans: &[PlannedRoot], requests: &[ValueRequest]) -> Vec<TracedValue> {
    if requests.is_empty() {
        return Vec::new();
    }
    let files = SourceFiles::new(uses.graph, options);
    let code = CodeVersion::new(uses, &files, options, None);
    let cases = ProjectCases::new(&code, plans);
    let setup = TrialSetup { cases: &cases, options, requests: Vec::new() };
    let mut search = PlaceSearch { setup, states: Vec::new(), leaves: Vec::new(), extra_work: EXTRA_WORK };
    requests.iter().for_each(|request| search.add(request));

    let (round, trial) = search.run();
    search.answers(&round, &trial)
}

impl<'a> PlaceSearch<'a> {
    fn add(&mut self, request: &'a ValueRequest<'a>) {
        let mut prepared = PreparedRequest { request, key: lookup_key(request.address.as_str()), planned: None };
        let mut state = RequestState { end: None, refusal: None };
        if let Err(cause) = self.add_leaves(&mut prepared, &mut state.end) {
            state.refusal = Some((cause, None));
        }
        self.setup.requests.push(prepared);
        self.states.push(state);
    }

    fn add_leaves(
        &mut self,
        prepared: &mut PreparedRequest,
        end: &mut Option<ValuePlace>,
    ) -> Result<(), NotAdoptableCause> {
        let (cases, request) = (self.setup.cases, prepared.request);
        let known = cases.planned.get(request.plan).ok_or(NotAdoptableCause::NoCode)?;
        let snapshot = known.snapshot(cases.code);
        let block = &snapshot.readers.get(&prepared.key).ok_or(NotAdoptableCause::NoCode)?.value;
        let (value, exists) = nearest(block, request.path.steps());
        *end = end_of(value);
        if is_computed_only(request.shape, request.path.root()) {
            return Err(NotAdoptableCause::Computed);
        }
        let value = if exists { value } else { &Value::Null };
        if request.planned == request.real {
            prepared.planned = Some(as_planned(value, request.real));
        }
        let differences = prepared.differences(snapshot).unwrap_or_default();
        if differences.is_empty() {
            // The provider's default may differ from the real value, and then nothing can be taken out.
            let is_real = if *value == Value::Null { is_empty(request.real) } else { agrees(value, request.real) };
            return if is_real { Ok(()) } else { Err(NotAdoptableCause::NotAsPlanned) };
        }
        *end = differences[0].end.clone().or(end.take());
        for difference in differences {
            match difference.attempts.and_then(|attempts| ValueWrite::all(cases.code.files, attempts)) {
                Ok(mut writes) => {
                    writes.reverse();
                    let (request, position) = (self.states.len(), difference.position);
                    self.leaves.push(Leaf { request, position, end: difference.end, writes, cause: None });
                }
                Err(cause) => {
                    *end = difference.end.or(end.take());
                    let is_open = matches!(cause, NotAdoptableCause::SeveralVariableFiles(_));
                    return Err(if is_open {
                        NotAdoptableCause::SeveralVariableFiles(known.case.possible.clone())
                    } else {
                        cause
                    });
                }
            }
        }
        Ok(())
    }

    /// The last round, in which nothing is wrong.
    fn run(&mut self) -> (Round, Trial) {
        for _ in 0..MOST_ROUNDS {
            self.leaves.retain(|leaf| self.states[leaf.request].refusal.is_none());
            let round = self.next_round();
            if round.writes.is_empty() {
                return (round, Trial::default());
            }
            let mut failed = self.conflicts(&round);
            if failed.is_empty() {
                let trial = self.try_out(&round, |_| true, &self.leaves.iter().map(|leaf| leaf.request).collect());
                failed = self.failures(&round, &trial);
                if failed.is_empty() {
                    return (round, trial);
                }
            }
            failed.into_iter().for_each(|(leaf, cause)| self.move_on(leaf, cause));
        }
        for leaf in std::mem::take(&mut self.leaves) {
            self.states[leaf.request]
                .refusal
                .get_or_insert(leaf.cause.unwrap_or((NotAdoptableCause::Unwritable, None)));
        }
        Default::default()
    }

    fn next_round(&self) -> Round {
        let (mut round, mut writes) = (Round::default(), IndexMap::<_, (ValueWrite, Vec<_>)>::new());
        for (position, write) in self.leaves.iter().enumerate().filter_map(|(at, leaf)| Some((at, leaf.writes.last()?)))
        {
            let place = *round.places.entry(write.place.clone()).or_insert(round.leaves.len());
            if place == round.leaves.len() {
                round.leaves.push(Vec::new());
            }
            round.leaves[place].push(position);
            writes.entry((place, &write.action)).or_insert_with(|| (write.clone(), Vec::new())).1.push(position);
        }
        round.writes = writes.into_values().collect();
        round
    }

    fn try_out(&self, round: &Round, has_place: impl Fn(usize) -> bool, checked: &BTreeSet<usize>) -> Trial {
        let writes = round.writes.iter().map(|(write, _)| write).filter(|write| has_place(round.places[&write.place]));
        self.setup.run(&writes.collect::<Vec<_>>(), &round.places, checked)
    }

    /// The leaves that want different values at one place.
    fn conflicts(&self, round: &Round) -> BTreeMap<usize, RefusedAt> {
        let mut failed = BTreeMap::new();
        for leaves in &round.leaves {
            let write = |leaf: usize| self.leaves[leaf].writes.last();
            let conflict = |a: usize, b: usize| write(a).zip(write(b)).is_some_and(|(a, b)| a.conflicts_with(b));
            let Some(&rival) = leaves.iter().find(|&&leaf| conflict(leaves[0], leaf)) else { continue };
            for &leaf in leaves {
                let other = if conflict(leaf, rival) { rival } else { leaves[0] };
                failed.insert(leaf, self.cause(leaf, &[&self.as_reader(self.leaves[other].request)], true));
            }
        }
        failed
    }

    fn as_reader(&self, request: usize) -> ObjectionGround {
        let (cases, PreparedRequest { request, key, .. }) = (self.setup.cases, &self.setup.requests[request]);
        let known = &cases.planned[request.plan];
        let item = known.snapshot(cases.code).readers.get(key).and_then(|reader| reader.item);
        let reader = OtherReader {
            kind: ReaderKind::Resource,
            name: request.address.to_string(),
            root: Some(cases.code.uses.graph[known.case.tree.root].directory.clone()),
            variable_file: known.case.passed.last().cloned(),
            is_in_other_workspace: false,
            at: item.and_then(|item| cases.code.files.line_of_item(item)),
        };
        ObjectionGround::Reader(reader, Some(request.plan))
    }

    /// The leaves that have to move on. A bad edit can spoil the others, so they are judged only once it is gone.
    fn failures(&mut self, round: &Round, trial: &Trial) -> BTreeMap<usize, RefusedAt> {
        let missed = self.missed(trial);
        if trial.objections.is_empty() {
            return missed.into_iter().map(|leaf| (leaf, (NotAdoptableCause::Unwritable, None))).collect();
        }
        let mut grounds: BTreeMap<usize, Vec<&ObjectionGround>> = BTreeMap::new();

        let (clear, unclear): (Vec<_>, Vec<_>) = trial.objections.iter().partition(|objection| objection.is_clear());
        // Many readers may object to the same many places, and only the first few are kept for each.
        let mut counts: HashMap<_, usize> = HashMap::default();
        for objection in clear {
            if *counts.entry(Rc::as_ptr(&objection.suspects)).and_modify(|count| *count += 1).or_default()
                < MOST_READERS
            {
                objection
                    .suspects
                    .places
                    .iter()
                    .for_each(|&place| grounds.entry(place).or_default().push(&objection.ground));
            }
        }
        for objection in unclear {
            if !objection.suspects.places.iter().any(|place| grounds.contains_key(place)) {
                let suspects: Vec<_> = objection.suspects.places.iter().copied().collect();
                for place in self.culprits(round, &objection.ground, &suspects) {
                    grounds.entry(place).or_default().push(&objection.ground);
                }
            }
        }
        let mut failed = BTreeMap::new();
        for (place, grounds) in grounds {
            let grounds = &grounds[..grounds.len().min(MOST_READERS + 1)];
            failed.extend(
                round.leaves[place].iter().map(|&leaf| (leaf, self.cause(leaf, grounds, !missed.contains(&leaf)))),
            );
        }
        failed
    }

    /// The leaves whose part of the attribute does not have the real value in the new code.
    fn missed(&self, trial: &Trial) -> BTreeSet<usize> {
        let mut by_request: HashMap<_, HashMap<_, _>> = HashMap::default();
        for (position, leaf) in self.leaves.iter().enumerate() {
            by_request.entry(leaf.request).or_default().insert(leaf.position.as_str(), position);
        }
        let mut missed = BTreeSet::new();
        for (request, left) in &trial.outstanding {
            let own = &by_request[request];
            let mut is_unexplained = false;
            for position in left {
                let related = |(each, _): &(&&str, &usize)| each.starts_with(position) || position.starts_with(**each);
                let found: Vec<_> = match own.get(position.as_str()) {
                    Some(leaf) => vec![*leaf],
                    None => own.iter().filter(related).map(|(_, leaf)| *leaf).collect(),
                };
                is_unexplained |= found.is_empty();
                missed.extend(found);
            }
            if is_unexplained {
                missed.extend(own.values());
            }
        }
        missed
    }

    /// Halves the suspects for as long as one half alone brings the objection about.
    fn culprits(&mut self, round: &Round, ground: &ObjectionGround, suspects: &[usize]) -> Vec<usize> {
        if suspects.len() < 2 || self.extra_work == 0 {
            return suspects.to_vec();
        }

        let mut found = Vec::new();
        for half in suspects.chunks(suspects.len().div_ceil(2)) {
            let trial = self.try_out(round, |place| half.binary_search(&place).is_ok(), &BTreeSet::new());
            self.extra_work = self.extra_work.saturating_sub(trial.work.max(LEAST_WORK));
            if trial.objections.iter().any(|objection| objection.ground == *ground) {
                found.extend(self.culprits(round, ground, half));
            }
        }
        if found.is_empty() { suspects.to_vec() } else { found }
    }

    /// What the objections mean for one leaf. `is_reached` is whether it got its real value.
    fn cause(&self, leaf: usize, grounds: &[&ObjectionGround], is_reached: bool) -> RefusedAt {
        let PreparedRequest { request, key, .. } = &self.setup.requests[self.leaves[leaf].request];
        let cases = self.setup.cases;
        let own_root = &cases.code.uses.graph[cases.planned[request.plan].case.tree.root].directory;
        let (mut readers, mut otherwise) = (Vec::new(), (NotAdoptableCause::Unwritable, None));
        for ground in grounds {
            match ground {
                ObjectionGround::Reader(reader, plan) if *plan == Some(request.plan) => {
                    let kind = match reader.kind {
                        ReaderKind::Resource if lookup_key(&reader.name) == *key => ReaderKind::Attribute,
                        ReaderKind::Resource
                            if without_keys(&reader.name) == without_keys(request.address.as_str()) =>
                        {
                            ReaderKind::Instance
                        }
                        kind => kind,
                    };
                    if kind != ReaderKind::Attribute || is_reached {
                        readers.push(OtherReader { kind, root: None, variable_file: None, ..reader.clone() });
                    }
                }
                ObjectionGround::Reader(reader, _) => {
                    let is_elsewhere = |root: &PathBuf| !reader.is_in_other_workspace || root != own_root;
                    let reader = OtherReader { root: reader.root.clone().filter(is_elsewhere), ..reader.clone() };
                    if !readers.contains(&reader) {
                        readers.push(reader);
                    }
                }
                ObjectionGround::Condition(at) => otherwise = (NotAdoptableCause::Invalid, at.clone()),
                ObjectionGround::Editor => {}
            }
        }
        readers.truncate(MOST_READERS);
        if readers.is_empty() { otherwise } else { (NotAdoptableCause::Shared(readers), None) }
    }

    fn move_on(&mut self, leaf: usize, cause: RefusedAt) {
        let leaf = &mut self.leaves[leaf];
        leaf.writes.pop();
        // The first place is the one that a person would think of, unless it does not lead to the attribute at all.
        if leaf.cause.as_ref().is_none_or(|(earlier, _)| *earlier == NotAdoptableCause::Unwritable) {
            leaf.cause = Some(cause);
        }
        let state = &mut self.states[leaf.request];
        if leaf.writes.is_empty() && state.refusal.is_none() {
            state.refusal.clone_from(&leaf.cause);
            state.end = leaf.end.clone().or(state.end.take());
        }
    }

    fn answers(&self, round: &Round, trial: &Trial) -> Vec<TracedValue> {
        let files = self.setup.cases.code.files;
        let ends: Vec<_> = self.states.iter().map(|state| files.edit_place(state.end.as_ref()?)).collect();
        let lines = files.lines(ends.iter().flatten().chain(trial.edits.iter().map(|edit| &edit.place)).cloned());

        let mut edits = vec![Vec::new(); self.states.len()];
        for edit in &trial.edits {
            let writes = || edit.writes.iter().map(|&write| &round.writes[write]);
            let value_edit = ValueEdit {
                file: files.get(edit.place.file),
                item: edit.place.item,
                argument: edit.place.whole_argument(),
                value: edit.value.clone(),
                line: lines[&edit.place].line,
            };
            let requests: BTreeSet<_> =
                writes().flat_map(|(_, leaves)| leaves).map(|&leaf| self.leaves[leaf].request).collect();
            requests.into_iter().for_each(|request| edits[request].push(value_edit.clone()));
        }
        let all = self.states.iter().zip(ends).zip(edits).zip(self.needs(round, trial));
        let answer = |(((state, end), edits), needs): (((&RequestState, Option<EditPlace>), _), _)| {
            let written_at = end.map(|end| lines[&end].clone()).or_else(|| files.line_of_block(state.end.as_ref()?));
            let edits = match state.refusal.clone() {
                Some((cause, at)) => Err(NotAdoptable { cause, at: at.or_else(|| written_at.clone()) }),
                None => Ok(Adoption { edits, needs }),
            };
            TracedValue { written_at, edits }
        };
        all.map(answer).collect()
    }

    /// For each request, the others whose attributes its edits change.
    fn needs(&self, round: &Round, trial: &Trial) -> Vec<Vec<usize>> {
        let mut served = vec![Vec::new(); round.leaves.len()];
        for (request, suspects) in &trial.served {
            for &place in suspects.places.iter().filter(|&&place| place < round.leaves.len()) {
                if served[place].len() <= MOST_NEEDS {
                    served[place].push(*request);
                }
            }
        }
        let mut needs = vec![BTreeSet::new(); self.states.len()];
        for (leaves, served) in round.leaves.iter().zip(served) {
            for request in leaves.iter().map(|&leaf| self.leaves[leaf].request) {
                needs[request].extend(served.iter().filter(|&&other| other != request));
            }
        }
        needs.into_iter().map(|all| all.into_iter().take(MOST_NEEDS).collect()).collect()
    }
}

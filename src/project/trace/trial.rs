//! Makes some edits in a copy of the text, evaluates the result, and says what is wrong with it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;

use foldhash::HashMap;
use serde_json::Value as Json;

use super::compare::{Expected, SnapshotComparison, Suspects, left_alone};
use super::differences::{DifferenceFinder, LeafDifference, PlanValues};
use super::files::EditPlace;
use super::readers::{KnownCase, ProjectCases};
use super::request::{InstanceSides, OtherReader, ReaderKind, ValueRequest};
use super::snapshot::{Snapshot, ValueReader};
use super::version::CodeVersion;
use super::writes::{CombinedEdit, ValueWrite, argument_edit, combined};
use crate::config::terraform::FileLine;
use crate::language::edit::{self, BlockEdit, Edits};
use crate::language::eval::Value;
use crate::project::Options;
use crate::system::disk::Disk;
use crate::system::text::Text;

/// A module may have a thousand roots. Once every edit is refused, only this many are looked at, to name them.
const MOST_NAMED_ROOTS: usize = 8;

/// A request, with what it is looked up and judged by.
pub(super) struct PreparedRequest<'a> {
    pub request: &'a ValueRequest<'a>,
    pub key: String,
    /// The code's own value, where the plan shows no difference.
    pub planned: Option<Json>,
}

/// By the position of the plan, and the instance's lookup key.
type ExpectedByInstance<'r> = HashMap<(usize, &'r str), Vec<Expected<'r>>>;

/// All that stays the same from one trial to the next.
pub(super) struct TrialSetup<'a> {
    pub cases: &'a ProjectCases<'a>,
    pub options: &'a Options,
    pub requests: Vec<PreparedRequest<'a>>,
}

#[derive(Default)]
pub(super) struct Trial {
    pub edits: Vec<CombinedEdit>,
    pub objections: Vec<Objection>,
    /// By each request that was to be checked, the positions at which the new code still differs.
    pub outstanding: BTreeMap<usize, Vec<String>>,
    /// Each request whose attribute has changed, with the places that changed it.
    pub served: Vec<(usize, Rc<Suspects>)>,
    /// How many readers were evaluated.
    pub work: usize,
}

pub(super) struct Objection {
    pub ground: ObjectionGround,
    /// At least one of these places is at fault.
    pub suspects: Rc<Suspects>,
    /// Whether all of them are.
    pub is_certain: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum ObjectionGround {
    /// With the position of the plan that the reader is in.
    Reader(OtherReader, Option<usize>),
    Condition(Option<FileLine>),
    Editor,
}

impl PreparedRequest<'_> {
    /// `None` if the snapshot does not have the instance.
    pub fn differences(&self, snapshot: &Snapshot) -> Option<Vec<LeafDifference>> {
        let ValueRequest { path, planned, real, shape, .. } = *self.request;
        let mut finder = DifferenceFinder { dynamic: &snapshot.dynamic, found: Vec::new(), position: String::new() };
        let values = PlanValues { planned: self.planned.as_ref().unwrap_or(planned), real, shape };
        finder.along(&snapshot.readers.get(&self.key)?.value, path.steps(), values);
        Some(finder.found)
    }
}

impl Objection {
    /// Whether it is known which places are at fault.
    pub fn is_clear(&self) -> bool {
        self.is_certain || self.suspects.places.len() == 1
    }

    fn certain(ground: ObjectionGround, places: impl IntoIterator<Item = usize>) -> Self {
        let suspects = Rc::new(Suspects { places: places.into_iter().collect(), is_unreadable: false });
        Self { ground, suspects, is_certain: true }
    }
}

impl TrialSetup<'_> {
    /// `places` numbers the places of the writes. The attributes of the `checked` requests must get their real values.
    pub fn run(&self, writes: &[&ValueWrite], places: &BTreeMap<EditPlace, usize>, checked: &BTreeSet<usize>) -> Trial {
        let (old, mut trial) = (self.cases.code, Trial::default());
        let place_of = |write: &usize| places[&writes[*write].place];
        match combined(writes) {
            Ok(edits) => trial.edits = edits,
            Err(refused) => {
                trial.objections.push(Objection::certain(ObjectionGround::Editor, refused.iter().map(place_of)))
            }
        }
        let mut by_file: BTreeMap<_, Vec<_>> = BTreeMap::new();
        trial.edits.iter().for_each(|edit| by_file.entry(edit.place.file).or_default().push(edit));
        let (mut texts, mut in_file) = (HashMap::default(), HashMap::<_, BTreeSet<_>>::default());
        for (&file, edits) in &by_file {
            let path = old.files.get(file).path.clone();
            in_file.entry(path.clone()).or_default().extend(edits.iter().flat_map(|edit| &edit.writes).map(place_of));
            match self.rewritten(file, edits) {
                Ok(text) => {
                    texts.insert(path, text);
                }
                Err(refused) if refused.is_empty() => {
                    let objection = Objection::certain(ObjectionGround::Editor, in_file[&path].clone());
                    trial.objections.push(Objection { is_certain: false, ..objection });
                }
                Err(refused) => {
                    trial.objections.push(Objection::certain(ObjectionGround::Editor, refused.iter().map(place_of)))
                }
            }
        }
        if !trial.objections.is_empty() {
            return trial;
        }

        let edited: Vec<_> = by_file.keys().map(|&file| old.files.get(file)).collect();
        let cases = self.cases.reading(&edited);
        for file in &edited {
            let reader = self.cases.unreadable_reader(file, &cases);
            let ground = reader.map(|reader| ObjectionGround::Reader(reader, None));
            trial.objections.extend(ground.map(|ground| Objection::certain(ground, in_file[&file.path].clone())));
        }

        let disk = self.disk_with(&texts);
        let new = CodeVersion::new(old.uses, old.files, self.options, Some(&disk));
        let mut expected = ExpectedByInstance::default();
        let mut by_plan: HashMap<usize, Vec<usize>> = HashMap::default();
        for (position, PreparedRequest { request, key, .. }) in self.requests.iter().enumerate() {
            expected.entry((request.plan, key.as_str())).or_default().push((
                request.path.steps(),
                Some(position),
                request.real,
            ));
            by_plan.entry(request.plan).or_default().extend(checked.get(&position));
        }
        // A request whose plan reads no edited file stays as it was.
        trial.outstanding = checked.iter().map(|&request| (request, vec![String::new()])).collect();
        let (mut refused, mut counted, mut unplanned) = (BTreeSet::<usize>::new(), 0, 0);
        for known in &cases {
            let clear = trial.objections[counted..].iter().filter(|objection| objection.is_clear());
            refused.extend(clear.flat_map(|objection| &objection.suspects.places));
            counted = trial.objections.len();
            unplanned += usize::from(known.plan.is_none());
            if unplanned > MOST_NAMED_ROOTS && in_file.values().flatten().all(|place| refused.contains(place)) {
                break;
            }
            let read = known.snapshot(old).reads.files.iter().filter_map(|file| in_file.get(file)).flatten().copied();
            let all = Rc::new(Suspects { places: read.collect(), is_unreadable: false });
            if all.places.is_empty() {
                continue;
            }
            let snapshots = [known.snapshot(old), &Snapshot::of(&new, &known.case)];
            trial.work += snapshots[1].readers.len();
            self.compare(known, snapshots, places, (&expected, &all), &mut trial);
            for &request in known.plan.and_then(|plan| by_plan.get(&plan)).into_iter().flatten() {
                if let Some(left) = self.requests[request].differences(snapshots[1]) {
                    trial.outstanding.insert(request, left.into_iter().map(|each| each.position).collect());
                }
            }
        }
        trial
    }

    /// `all` are the edited places in the files that the case reads.
    fn compare(
        &self,
        known: &KnownCase,
        snapshots: [&Snapshot; 2],
        places: &BTreeMap<EditPlace, usize>,
        (expected, all): (&ExpectedByInstance, &Rc<Suspects>),
        trial: &mut Trial,
    ) {
        let code = self.cases.code;
        let mut comparison = SnapshotComparison::new(snapshots, code.files, places);
        for (key, old) in &snapshots[0].readers {
            // If it is gone, the `count` that has taken it away objects.
            let Some(ValueReader { value: new, .. }) = snapshots[1].readers.get(key) else { continue };
            let is_false = |value: &Value| *value == Value::Bool(false);
            if old.kind.is_none() && (is_false(&old.value) || !is_false(new)) {
                continue;
            }
            comparison.follows_resources = old.kind != Some(ReaderKind::Output);
            let expected =
                known.plan.and_then(|plan| expected.get(&(plan, key.as_str()))).map_or(&[][..], Vec::as_slice);
            let mut changed = comparison.unexpected([&old.value, new], expected, &mut trial.served);
            if let (Some(_), Some((_, Some(request), _))) = (&changed, expected.first()) {
                let InstanceSides { real, planned } = self.requests[*request].request.instance;
                let others = left_alone(real, planned, &[]);
                let others = others.iter().map(|(steps, real)| (steps.as_slice(), None, *real));
                let allowed: Vec<_> = expected.iter().copied().chain(others).collect();
                changed = comparison.unexpected([&old.value, new], &allowed, &mut Vec::new());
            }
            let Some(suspects) = changed else { continue };
            let at = old.item.and_then(|item| code.files.line_of_item(item));
            let ground = match old.kind {
                Some(kind) => {
                    let reader = OtherReader {
                        kind: if suspects.is_unreadable { ReaderKind::Unreadable } else { kind },
                        name: old.name.clone(),
                        root: Some(code.uses.graph[known.case.tree.root].directory.clone()),
                        variable_file: known.case.passed.last().cloned(),
                        is_in_other_workspace: known.case.workspace.is_other(),
                        at,
                    };
                    ObjectionGround::Reader(reader, known.plan)
                }
                None => ObjectionGround::Condition(at),
            };
            let is_certain = suspects.is_unreadable;
            let suspects = if is_certain || suspects.places.is_empty() { Rc::clone(all) } else { suspects };
            trial.objections.push(Objection { ground, suspects, is_certain });
        }
    }

    /// The new text of a file, or the writes that the editor refuses by themselves.
    fn rewritten(&self, file: usize, edits: &[&CombinedEdit]) -> Result<Text, Vec<usize>> {
        let (file, mut all) = (self.cases.code.files.get(file), Edits::new());
        let arguments: Vec<_> = edits.iter().map(|each| each.place.whole_argument()).collect();
        let changes: Vec<_> = edits.iter().map(|each| argument_edit(each.value.clone())).collect();
        let asked: Vec<_> = (0..edits.len()).map(|at| (edits[at].place.item, &arguments[at], &changes[at])).collect();
        for &(item, argument, change) in &asked {
            all.entry(item).or_default().merge(BlockEdit::of(argument.clone(), change.clone()));
        }
        edit::rewrite(file.document(), &all).map_err(|_| {
            let refusals = edit::refusals(file.document(), &asked);
            edits
                .iter()
                .zip(refusals)
                .filter(|(_, refusal)| refusal.is_some())
                .flat_map(|(each, _)| each.writes.clone())
                .collect()
        })
    }

    /// `texts` are by their real paths. The disk has each under every path that it has been read by.
    fn disk_with(&self, texts: &HashMap<PathBuf, Text>) -> Disk {
        let mut buffers = self.options.disk.buffers.clone();
        let spellings = self.cases.code.files.spellings(|real| texts.contains_key(real));
        buffers.extend(spellings.into_iter().map(|(path, real)| (path, texts[&real].clone())));
        buffers.extend(texts.clone());
        Disk { buffers, ..Disk::default() }
    }
}

//! A unit's inputs and settings with their trails, from the files as they are now on the environment's disk.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::arguments::ExtraArguments;
use super::inputs::Autoinclude;
use super::stack::Generation;
use super::state::{Context, Environment, UnitEvaluator};
use crate::language::eval::{
    Anchor, Derivation, Eval, FrameId, ItemKey, Members, TrailNode, Unknown, UnknownRead, Unresolved, Value,
    ValuePlace, WriteKind, WritePlace, merge_traced, unknown,
};
use crate::language::syntax::{Document, Item, Step};
use crate::system::disk::Disk;
use crate::system::lock::Lock;

/// The files that an evaluation has read.
#[derive(Default, Clone)]
pub struct FilesRead {
    pub documents: Vec<(PathBuf, Arc<Document>)>,
    pub data: Vec<PathBuf>,
    pub unknown: Vec<UnknownRead>,
}

pub struct TracedUnit {
    /// An object, as far as it is known. Its places are those of the unit's own `inputs`.
    pub inputs: Value,
    pub arguments: Eval<ExtraArguments>,
    /// Every other argument of the unit and of the files that it merges in, by a name such as `terraform.source`.
    pub settings: Vec<(String, ItemKey, Value)>,
    pub files: FilesRead,
}

/// Evaluates units, and each stack once for all of its units.
pub struct UnitTracer<'a> {
    environment: Environment<'a>,
    stacks: RefCell<HashMap<PathBuf, Rc<TracedStack>>>,
}

struct TracedStack {
    /// By the directory that each block generates.
    generations: HashMap<PathBuf, Generation>,
    files: FilesRead,
}

impl Environment<'_> {
    pub(super) fn note(&self, note: impl FnOnce(&mut FilesRead)) {
        if let Some(files) = &self.files_read {
            note(&mut files.lock());
        }
    }

    fn take_files(&self) -> FilesRead {
        let mut taken = FilesRead::default();
        self.note(|files| taken = std::mem::take(files));
        taken
    }
}

impl FilesRead {
    fn extend(&mut self, other: &Self) {
        self.documents.extend_from_slice(&other.documents);
        self.data.extend_from_slice(&other.data);
        self.unknown.extend_from_slice(&other.unknown);
    }
}

impl<'a> UnitTracer<'a> {
    pub fn new(disk: &'a Disk, variables: &'a HashMap<String, String>) -> Self {
        let mut environment = Environment::new(disk, variables);
        environment.files_read = Some(Lock::default());
        Self { environment, stacks: RefCell::default() }
    }

    /// `stack` is the user's stack that generates the unit, if one does.
    pub fn unit(&self, location: &Path, context: &Context, stack: Option<&Path>) -> TracedUnit {
        let mut files = FilesRead::default();
        let context = match stack {
            Some(stack) => self.context_in_stack(stack, context, &mut files),
            None => self.context_beside(context),
        };
        let traced = context.and_then(|context| {
            let document = self.environment.document(&context.on_disk(location))?;
            Ok(UnitEvaluator::of_unit(&self.environment, &context, location, document).traced())
        });
        let mut traced = traced.unwrap_or_else(|unresolved| TracedUnit {
            inputs: Value::Unresolved(unreadable(unresolved.clone())),
            arguments: Err(unresolved),
            settings: Vec::new(),
            files: FilesRead::default(),
        });
        files.extend(&self.environment.take_files());
        traced.files = files;
        traced
    }

    /// The values in the unit's own context have no trails, so they are evaluated again.
    fn context_beside(&self, old: &Context) -> Eval<Context> {
        let mut context = Context { autoinclude: None, ..old.clone() };
        if let Some((file, ..)) = old.autoinclude.as_ref().and_then(|autoinclude| autoinclude.place.as_ref()) {
            context.autoinclude = Some(Autoinclude::of_file(&self.environment, &context, file)?);
        }
        Ok(context)
    }

    fn context_in_stack(&self, stack: &Path, old: &Context, files: &mut FilesRead) -> Eval<Context> {
        let mut context = Context { variables: Arc::clone(&old.variables), ..Context::default() };
        let mut location = stack.to_owned();
        for copy in &old.copies {
            let expanded = self.stack(&location, &context)?;
            files.extend(&expanded.files);
            let Some(generation) = expanded.generations.get(&copy.0) else {
                return unknown("its stack no longer generates it");
            };
            context.values = Some(generation.values.clone());
            context.autoinclude = generation.autoinclude.clone()?;
            context.copies.push(copy.clone());
            location = copy.0.join(stack.file_name().unwrap_or_default());
        }
        Ok(context)
    }

    fn stack(&self, location: &Path, context: &Context) -> Eval<Rc<TracedStack>> {
        if let Some(known) = self.stacks.borrow().get(location) {
            return Ok(Rc::clone(known));
        }
        let document = self.environment.document(&context.on_disk(location))?;
        let all = Generation::all(&self.environment, context, location, &document).into_iter();
        let generations = all.flat_map(|(_, each)| each).map(|each| (each.directory.clone(), each)).collect();
        let mut files = self.environment.take_files();
        // Each block has noted what it read, and each unit gets a copy of the list.
        files.data.sort();
        files.data.dedup();
        let stack = Rc::new(TracedStack { generations, files });
        self.stacks.borrow_mut().insert(location.to_owned(), Rc::clone(&stack));
        Ok(stack)
    }
}

impl UnitEvaluator<'_> {
    fn traced(mut self) -> TracedUnit {
        self.distrust_defaults();
        let inputs = self.merged_inputs(FrameId::FIRST).and_then(|own| match &self.resolver.context.autoinclude {
            Some(autoinclude) => merged_layers(&[own, autoinclude.inputs.clone()]),
            None => Ok(own),
        });
        let inputs = inputs.unwrap_or_else(Value::Unresolved).exported(&unreadable);
        self.renew_budget();
        let (arguments, mut settings) = (self.extra_arguments(), Vec::new());
        for layer in self.layers(FrameId::FIRST).unwrap_or_else(|_| vec![FrameId::FIRST]) {
            let document = self.document(layer);
            for item in document.items().filter(|item| !item.is_named("locals") && !item.is_named("inputs")) {
                self.add_settings(layer, item, item.name().into_owned(), &mut settings);
            }
        }
        TracedUnit { inputs, arguments, settings, files: FilesRead::default() }
    }

    fn add_settings(&mut self, layer: FrameId, item: Item, name: String, found: &mut Vec<(String, ItemKey, Value)>) {
        if item.is_block() {
            return item
                .children()
                .for_each(|each| self.add_settings(layer, each, format!("{name}.{}", each.name()), found));
        }
        self.renew_budget();
        let value = Value::member(self.value_of(layer, item).and_then(|value| self.force(value)));
        let value = value.unwrap_or_else(|_| Value::Unresolved(self.unknown_by_references(layer, item, &Vec::new())));
        found.push((name, item.identity(), value));
    }

    /// The inputs of a file and of those that it merges in. One that is included could be set in the file itself.
    pub(super) fn traced_inputs(&mut self, frame: FrameId) -> Eval {
        let mut maps = Vec::new();
        for layer in self.layers(frame)?.into_iter().rev() {
            let inputs = match self.searched(layer)?.argument("inputs") {
                Some(inputs) => self.inputs_of_layer(layer, inputs)?,
                None if layer == FrameId::FIRST => {
                    let file = ValuePlace::of(Anchor::File(self.file_of(layer).into()));
                    let place = WritePlace::new(file.below(&[Step::Key("inputs".to_owned())]), WriteKind::New);
                    self.addable(Value::record(Members::new()), || place)
                }
                None => continue,
            };
            maps.push(inputs);
        }
        if self.includes(frame)?.iter().any(|include| include.is_deep) {
            merged_deeply(&maps)
        } else {
            merged_layers(&maps)
        }
    }

    /// What `read_tfvars_file` gives: the file's variables, in JSON.
    pub(super) fn variables_in(&mut self, frame: FrameId, path: &Path) -> Eval {
        if path.extension().is_some_and(|extension| extension == "json") {
            return unknown("it reads variables in JSON");
        }
        let opened = self.open(frame, path, false)?;
        let document = self.searched(opened)?;
        let member = |item: Item| Ok((item.name().into_owned(), Value::member(self.value_of(opened, item))?));
        let variables = Value::record(document.items().map(member).collect::<Eval<_>>()?);
        let place = ValuePlace::of(Anchor::File(self.file_of(opened).into()));
        Ok(variables.with_trail(TrailNode::written_at(place)).encoded())
    }

    /// For the empty object that stands for an argument that is not written, and could be at `place`.
    pub(super) fn addable(&self, value: Value, place: impl FnOnce() -> WritePlace) -> Value {
        if !self.is_tracing() || value.trail().is_some() {
            return value;
        }
        value.with_trail(TrailNode { places: vec![place()], ..TrailNode::new(Derivation::Literal, Vec::new()) })
    }
}

/// New members go into the last of the maps.
fn merged_layers(maps: &[Value]) -> Eval {
    Ok(from_layers(&merge_traced(maps, WriteKind::New)?, maps))
}

/// Maps are merged at every depth, and lists are joined.
fn merged_deeply(maps: &[Value]) -> Eval {
    let merged = merge_traced(maps, WriteKind::New)?;
    let Value::Object(object) = &merged else { return Ok(merged) };
    let mut members = object.items.clone();
    for (name, member) in members.iter_mut().filter(|(_, member)| !member.is_scalar()) {
        // A layer that lacks the member can be given just the keys or elements that are its own.
        let in_layer = |map: &Value| match map {
            Value::Object(map) if let Some(own) = map.items.get(name) => own.clone(),
            _ => Value::unset(map.places_for(Step::Key(name.clone())), None),
        };
        let layers: Vec<_> = maps.iter().map(in_layer).collect();
        let filled = || layers.iter().filter(|layer| **layer != Value::Null);
        if filled().next().is_none() {
            continue;
        }
        *member = if filled().all(|layer| matches!(layer, Value::Object(_))) {
            merged_deeply(&layers)?
        } else if let Ok(lists) = filled().map(Value::list).collect::<Eval<Vec<_>>>() {
            let inputs = filled().cloned().collect();
            let places = filled().rev().flat_map(Value::places).cloned().collect();
            Value::tuple(lists.concat())
                .with_trail(TrailNode { places, ..TrailNode::new(Derivation::Computed, inputs) })
        } else if filled().count() > 1 {
            from_layers(&Value::Unresolved(Unresolved::unknown("it reads inputs that are merged deeply")), &layers)
        } else {
            continue;
        };
    }
    Ok(from_layers(&merged.with_members(members), maps))
}

fn from_layers(merged: &Value, layers: &[Value]) -> Value {
    let last = layers.last().and_then(Value::trail);
    let node = TrailNode {
        end: last.and_then(|last| last.end.clone()),
        ..TrailNode::new(Derivation::Computed, layers.to_vec())
    };
    let merged = merged.completed(node.clone());
    match (merged.form(), last) {
        (Some(_), Some(last)) => merged.with_trail(TrailNode { places: last.places.clone(), ..node }),
        _ => merged,
    }
}

/// What has lost its trail may be made from anything.
fn unreadable(unresolved: Unresolved) -> Unresolved {
    match Value::Unresolved(unresolved.clone()).trail() {
        Some(_) => unresolved,
        None => Unknown::past_a_limit(unresolved.to_string()).into(),
    }
}

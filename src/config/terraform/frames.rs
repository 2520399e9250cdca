//! The state of an evaluation in Terraform code: the module instances that it has entered, and what it
//! knows of the way in which the first one is used.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashMap;

use super::choices::Choices;
use super::instances::Instances;
use super::links::Links;
use super::outline::{FileLine, Outline};
use super::reads::{Reads, WrittenAt};
use super::source_lines::SourceLines;
use crate::language::eval::{self, Bindings, Eval, FrameId, Members, Mention, Unknown, UnknownRead, Value};
use crate::language::syntax::ItemId;
use crate::system::text::Text;

pub type ModuleEvaluator<'a> = eval::Evaluator<ModuleResolver<'a>>;

/// A module, as its [`ProjectView`] counts them.
pub type ModuleId = usize;

/// A way in which a chain of calls starts, as its [`ProjectView`] counts them.
pub type StartId = usize;

/// Where the variables of the first module get their values.
#[derive(Debug, Clone)]
pub enum RootVariables {
    /// Any other variable is unknown.
    Values(Arc<Members>),
    Start(StartId),
}

/// What an evaluation needs of the project around a module: the modules that it calls, and the files that it reads.
pub trait ProjectView {
    /// The local module that a call leads to.
    fn callee(&self, module: ModuleId, call: &str) -> Option<(ModuleId, Arc<Outline>)>;

    /// `path.module`.
    fn directory(&self, module: ModuleId) -> Option<PathBuf>;

    /// The value that a start of a chain of calls gives a variable.
    fn variable(&self, start: StartId, name: &str) -> Value;

    fn file(&self, module: ModuleId, path: &str) -> Eval<Option<(PathBuf, Text)>>;

    /// `terraform.workspace`, if it is known.
    fn workspace(&self) -> Option<&str> {
        None
    }

    /// What `fileset()` lists. Only a tracing evaluator calls it.
    fn file_set(&self, _directory: &str, _pattern: &str) -> Option<Vec<String>> {
        None
    }

    /// Only a tracing evaluator calls it.
    fn note_unknown_read(&self, _read: UnknownRead) {}

    /// See [`Resolver::note_workspace_rivals`](crate::language::eval::Resolver::note_workspace_rivals).
    fn note_workspace_rivals(&self, _text: &str, _rivals: Vec<String>) {}
}

/// Resolves the names in a Terraform module, and in the instances of the modules that it calls.
pub struct ModuleResolver<'a> {
    pub(super) frames: Vec<ModuleFrame>,
    /// Without it, the module's variables and calls are unknown, and nothing is chosen.
    pub(super) project: Option<&'a dyn ProjectView>,
    pub(super) given: RootVariables,
    pub choices: Choices,
    /// References to resources of this type tell their instances apart.
    pub subject_type: Option<&'a str>,
    pub reads: Reads,
    pub written_at: Arc<WrittenAt>,
    /// How many of the frames were entered for earlier questions.
    pub(super) earlier_frames: usize,
}

/// One instance of a module, with all that has been worked out in it.
#[derive(Clone)]
pub(super) struct ModuleFrame {
    pub module: ModuleId,
    pub outline: Arc<Outline>,
    pub caller: Option<Caller>,
    /// A hash of the calls that lead to it, which does not depend on the order in which frames were entered.
    pub label: u64,
    pub values: HashMap<ValueKey, Remembered<Eval>>,
    /// By the identity of the block.
    pub instances: HashMap<(usize, ItemId), Remembered<Arc<Instances>>>,
    /// By the address of the list of blocks that they are about.
    pub links: HashMap<usize, Remembered<Arc<Links>>>,
    /// By the call's name and the instance's key.
    pub children: HashMap<(String, Option<String>), FrameId>,
}

pub(super) type Remembered<T> = (T, Arc<Reads>);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum ValueKey {
    Local(String),
    Variable(String),
    Output(String),
    Call(String),
    Resource(String),
    /// By the argument's identity.
    Argument((usize, ItemId)),
}

#[derive(Clone)]
pub(super) struct Caller {
    pub frame: FrameId,
    pub call: String,
    pub key: Option<String>,
    pub bindings: Bindings,
}

impl<'a> ModuleResolver<'a> {
    /// For questions about the module's text alone.
    pub fn alone(outline: Arc<Outline>) -> Self {
        Self {
            frames: vec![ModuleFrame::new(0, outline, None)],
            project: None,
            given: RootVariables::Values(Arc::default()),
            choices: Choices::default(),
            subject_type: None,
            reads: Reads::default(),
            written_at: Arc::default(),
            earlier_frames: 0,
        }
    }

    pub fn in_use(
        project: &'a dyn ProjectView,
        module: ModuleId,
        outline: Arc<Outline>,
        given: RootVariables,
        choices: Choices,
    ) -> Self {
        let mut scope = Self { project: Some(project), given, choices, ..Self::alone(outline) };
        scope.frames[0].module = module;
        scope
    }

    pub fn sources_since(&self, mark: usize) -> SourceLines {
        self.reads.sources_since(mark, &self.written_at)
    }

    pub fn outline(&self, frame: FrameId) -> Arc<Outline> {
        Arc::clone(&self.frames[frame.0].outline)
    }

    pub fn module(&self, frame: FrameId) -> ModuleId {
        self.frames[frame.0].module
    }

    /// The name of the call that leads to a frame, and the key of its instance.
    pub fn call_of(&self, frame: FrameId) -> Option<(String, Option<String>)> {
        self.frames[frame.0].caller.as_ref().map(|caller| (caller.call.clone(), caller.key.clone()))
    }

    /// The same for each call on the way there, the outermost first.
    pub fn calls_to(&self, frame: FrameId) -> Vec<(String, Option<String>)> {
        let caller_of = |frame: FrameId| self.frames[frame.0].caller.as_ref();
        let callers = std::iter::successors(caller_of(frame), |caller| caller_of(caller.frame));
        let mut calls: Vec<_> = callers.map(|caller| (caller.call.clone(), caller.key.clone())).collect();
        calls.reverse();
        calls
    }

    pub(super) fn note(&mut self, source: impl FnOnce() -> FileLine) {
        if self.project.is_some() {
            self.reads.note(source());
        }
    }

    /// A name that no other module instance has for a value of its own.
    pub(super) fn qualified(&self, frame: FrameId, name: &str) -> String {
        if self.project.is_none() {
            name.to_owned()
        } else {
            format!("{}/{:x}/{name}", self.module(frame), self.frames[frame.0].label)
        }
    }

    pub(super) fn reference(&self, frame: FrameId, written: String, mention: Mention) -> Unknown {
        Unknown { name: Some(self.qualified(frame, &written)), ..Unknown::reference(written, mention) }
    }
}

impl ModuleFrame {
    pub fn new(module: ModuleId, outline: Arc<Outline>, caller: Option<Caller>) -> Self {
        Self {
            module,
            outline,
            caller,
            label: 0,
            values: HashMap::default(),
            instances: HashMap::default(),
            links: HashMap::default(),
            children: HashMap::default(),
        }
    }
}

impl ModuleEvaluator<'_> {
    /// Returns what `evaluate` has read, and does not yet count that as read by the whole evaluation.
    pub(super) fn recorded<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> T) -> (T, Reads) {
        let outer = std::mem::take(&mut self.resolver.reads);
        let value = evaluate(self);
        (value, std::mem::replace(&mut self.resolver.reads, outer))
    }

    /// Works a value out once in each frame.
    pub(super) fn remember(&mut self, frame: FrameId, key: ValueKey, evaluate: impl FnOnce(&mut Self) -> Eval) -> Eval {
        let (value, reads) = self.resolver.frames[frame.0].values.get(&key).cloned().unwrap_or_else(|| {
            let (value, reads) = self.recorded(evaluate);
            let remembered = (value, Arc::new(reads));
            self.resolver.frames[frame.0].values.insert(key, remembered.clone());
            remembered
        });
        self.resolver.reads.include(&reads);
        value
    }
}

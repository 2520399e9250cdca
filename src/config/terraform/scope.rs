//! The state of an evaluation in Terraform code: the module instances that it has entered, and what it
//! knows of the way in which the first one is used.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashMap;

use super::choices::Choices;
use super::instances::Instances;
use super::links::Links;
use super::outline::{Outline, Source};
use super::reads::{Reads, WrittenAt};
use crate::language::eval::{self, Bindings, Eval, FrameId, Members, Mention, Unknown, Value};
use crate::language::syntax::ItemId;
use crate::system::text::Text;

pub type Evaluator<'a> = eval::Evaluator<Scope<'a>>;

/// A module, as its [`Estate`] counts them.
pub type ModuleId = usize;

/// A way in which a chain of calls starts, as its [`Estate`] counts them.
pub type StartId = usize;

/// Where the variables of the first module get their values.
#[derive(Debug, Clone)]
pub enum Given {
    /// Any other variable is unknown.
    Values(Arc<Members>),
    Start(StartId),
}

/// What lies beyond a module's own files.
pub trait Estate {
    /// The local module that a call leads to.
    fn callee(&self, module: ModuleId, call: &str) -> Option<(ModuleId, Arc<Outline>)>;

    /// `path.module`.
    fn directory(&self, module: ModuleId) -> Option<PathBuf>;

    /// The value that one of the estate's starts gives a variable.
    fn variable(&self, start: StartId, name: &str) -> Value;

    fn file(&self, module: ModuleId, path: &str) -> Eval<Option<(PathBuf, Text)>>;
}

pub struct Scope<'a> {
    pub(super) frames: Vec<Frame>,
    /// Without it, the module's variables and calls are unknown, and nothing is chosen.
    pub(super) estate: Option<&'a dyn Estate>,
    pub(super) given: Given,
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
pub(super) struct Frame {
    pub module: ModuleId,
    pub outline: Arc<Outline>,
    pub caller: Option<Caller>,
    /// A hash of the calls that lead to it, which does not depend on the order in which frames were entered.
    pub label: u64,
    pub values: HashMap<Key, Remembered<Eval>>,
    /// By the identity of the block.
    pub instances: HashMap<(usize, ItemId), Remembered<Arc<Instances>>>,
    /// By the address of the list of blocks that they are about.
    pub links: HashMap<usize, Remembered<Arc<Links>>>,
    /// By the call's name and the instance's key.
    pub children: HashMap<(String, Option<String>), FrameId>,
}

pub(super) type Remembered<T> = (T, Arc<Reads>);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Key {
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

impl<'a> Scope<'a> {
    /// For questions about the module's text alone.
    pub fn alone(outline: Arc<Outline>) -> Self {
        Self {
            frames: vec![Frame::new(0, outline, None)],
            estate: None,
            given: Given::Values(Arc::default()),
            choices: Choices::default(),
            subject_type: None,
            reads: Reads::default(),
            written_at: Arc::default(),
            earlier_frames: 0,
        }
    }

    pub fn in_use(
        estate: &'a dyn Estate,
        module: ModuleId,
        outline: Arc<Outline>,
        given: Given,
        choices: Choices,
    ) -> Self {
        let mut scope = Self { estate: Some(estate), given, choices, ..Self::alone(outline) };
        scope.frames[0].module = module;
        scope
    }

    pub fn sources_since(&self, mark: usize) -> BTreeSet<Source> {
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

    pub(super) fn note(&mut self, source: impl FnOnce() -> Source) {
        if self.estate.is_some() {
            self.reads.note(source());
        }
    }

    /// A name that no other module instance has for a value of its own.
    pub(super) fn qualified(&self, frame: FrameId, name: &str) -> String {
        if self.estate.is_none() {
            name.to_owned()
        } else {
            format!("{}/{:x}/{name}", self.module(frame), self.frames[frame.0].label)
        }
    }

    pub(super) fn reference(&self, frame: FrameId, written: String, mention: Mention) -> Unknown {
        Unknown { name: Some(self.qualified(frame, &written)), ..Unknown::reference(written, mention) }
    }
}

impl Frame {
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

impl Evaluator<'_> {
    /// Returns what `evaluate` has read, and does not yet count that as read by the whole evaluation.
    pub(super) fn recorded<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> T) -> (T, Reads) {
        let outer = std::mem::take(&mut self.host.reads);
        let value = evaluate(self);
        (value, std::mem::replace(&mut self.host.reads, outer))
    }

    /// Works a value out once in each frame.
    pub(super) fn remember(&mut self, frame: FrameId, key: Key, evaluate: impl FnOnce(&mut Self) -> Eval) -> Eval {
        let (value, reads) = self.host.frames[frame.0].values.get(&key).cloned().unwrap_or_else(|| {
            let (value, reads) = self.recorded(evaluate);
            let remembered = (value, Arc::new(reads));
            self.host.frames[frame.0].values.insert(key, remembered.clone());
            remembered
        });
        self.host.reads.include(&reads);
        value
    }
}

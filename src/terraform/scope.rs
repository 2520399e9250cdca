//! The state of an evaluation in Terraform code: the module instances that it has entered, and what it
//! knows of the way in which the first one is used.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashMap;

use super::choices::Choices;
use super::outline::{Outline, Source};
use crate::eval::{self, Bindings, Eval, FrameId, Members, Mention, Unknown, Value};
use crate::syntax::{ItemId, Text};

pub type Evaluator<'a> = eval::Evaluator<Scope<'a>>;

/// A module, as its [`Estate`] counts them.
pub type ModuleId = usize;

/// What lies beyond a module's own files.
pub trait Estate {
    /// The local module that a call leads to.
    fn callee(&self, module: ModuleId, call: &str) -> Option<(ModuleId, Arc<Outline>)>;

    /// `path.module`.
    fn directory(&self, module: ModuleId) -> Option<PathBuf>;

    fn file(&self, module: ModuleId, path: &str) -> Eval<Option<(PathBuf, Text)>>;
}

pub struct Scope<'a> {
    pub(super) frames: Vec<Frame>,
    /// Without it, the module's variables and calls are unknown, and nothing is chosen.
    pub(super) estate: Option<&'a dyn Estate>,
    /// The values of the first module's variables.
    pub(super) given: Arc<Members>,
    /// The variables that were read and are not given. The evaluation has to be repeated with them.
    pub missing: BTreeSet<String>,
    pub choices: Choices,
    /// References to resources of this type tell their instances apart.
    pub subject_type: Option<&'a str>,
    /// Where the values that were read are written.
    pub sources: Vec<Source>,
    /// How often something was read that depends on how the module is used.
    pub(super) dependencies: usize,
}

pub(super) struct Frame {
    pub module: ModuleId,
    pub outline: Arc<Outline>,
    pub caller: Option<Caller>,
    /// `None` while it is being evaluated. The flag says whether it depends on how the module is used.
    pub locals: HashMap<String, Option<(Eval, bool)>>,
    pub variables: HashMap<String, Eval>,
    pub outputs: HashMap<String, Eval>,
    /// By the address of a document, and an argument in it.
    pub arguments: HashMap<(usize, ItemId), Value>,
    /// By the call's name and the instance's key.
    pub children: HashMap<(String, Option<String>), FrameId>,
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
            given: Arc::default(),
            missing: BTreeSet::new(),
            choices: Choices::default(),
            subject_type: None,
            sources: Vec::new(),
            dependencies: 0,
        }
    }

    pub fn in_use(
        estate: &'a dyn Estate,
        module: ModuleId,
        outline: Arc<Outline>,
        given: Arc<Members>,
        choices: Choices,
    ) -> Self {
        let mut scope = Self { estate: Some(estate), given, choices, ..Self::alone(outline) };
        scope.frames[0].module = module;
        scope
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
            self.sources.push(source());
        }
    }

    /// A name that no other module instance has for a value of its own.
    pub(super) fn qualified(&self, frame: FrameId, name: &str) -> String {
        if self.estate.is_none() { name.to_owned() } else { format!("{}/{}/{name}", self.module(frame), frame.0) }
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
            locals: HashMap::default(),
            variables: HashMap::default(),
            outputs: HashMap::default(),
            arguments: HashMap::default(),
            children: HashMap::default(),
        }
    }
}

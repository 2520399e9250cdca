//! A resource that a condition is about, in one use of its module.

use std::cell::{Cell, OnceCell, RefCell};

use crate::address::ResourceAddress;
use crate::eval::{Bindings, FrameId, Stop, Value};
use crate::project::FolderId;
use crate::syntax::{AttrPath, Item};
use crate::terraform::{Blocks, Found, Instance, Instances, Lookup, Module, Resource, Truth, UNKNOWN_TEXT};
use crate::values::{Provenance, Uses, World};

/// The resource that a rule is tried on.
#[derive(Clone, Copy)]
pub struct Inquiry<'m, 'a> {
    pub module: &'m Module<'a>,
    pub resource: &'m Resource<'a>,
    pub folder: FolderId,
    pub uses: &'m Uses<'m>,
    /// Whether to ask also about the paths that the resource ignores already.
    pub disregards_list: bool,
    /// Whether a condition has to be proven false. A companion that was not found may still be there.
    pub needs_disproof: bool,
    /// Whether to look beyond the module's own text, which takes far longer.
    pub follows_values: bool,
}

/// What deciding a condition has come across.
#[derive(Default)]
pub(super) struct Trace {
    /// A condition asked for the provider's version, and several answers are possible.
    pub has_guessed_version: Cell<bool>,
    /// The first thing that left a test undecided.
    pub unknown: RefCell<Option<String>>,
    /// The uses that have a companion in a caller, and those that do not.
    pub sides: RefCell<Option<(Provenance, Provenance)>>,
    /// How many callers were searched for a companion.
    pub searches: Cell<usize>,
}

/// That resource, or one of its companions.
pub(super) struct Subject<'s, 'w, 'a> {
    pub inquiry: Inquiry<'w, 'a>,
    pub trace: &'s Trace,
    pub world: &'s World<'w>,
    pub frame: FrameId,
    pub address: &'s ResourceAddress,
    pub blocks: &'s Blocks<'s>,
    /// Whether it is in the module of the inquiry itself.
    pub is_at_home: bool,
    /// One is chosen only when something depends on it.
    pub instance: OnceCell<Instance>,
}

impl<'m, 'a> Inquiry<'m, 'a> {
    pub fn new(module: &'m Module<'a>, resource: &'m Resource<'a>, folder: FolderId, uses: &'m Uses<'m>) -> Self {
        Self { module, resource, folder, uses, disregards_list: false, needs_disproof: false, follows_values: true }
    }

    pub(super) fn is_settled(self, path: &AttrPath) -> bool {
        !self.disregards_list && self.resource.ignores(path)
    }
}

impl Trace {
    pub fn undecided(&self, reason: impl ToString) -> Truth {
        self.unknown.borrow_mut().get_or_insert_with(|| reason.to_string());
        Truth::Undecided
    }
}

impl<'s> Subject<'s, '_, '_> {
    pub fn instances(&self) -> Instances {
        self.world.borrow_mut().instances(self.frame, self.blocks)
    }

    pub fn instance(&self) -> &Instance {
        self.instance.get_or_init(|| {
            let list = self.instances().list;
            let chosen = self
                .world
                .borrow_mut()
                .host
                .choices
                .pick(list.len(), || format!("the instances of {} differ", self.address));
            list.into_iter().nth(chosen).unwrap_or_default()
        })
    }

    pub fn lookup(&self, path: &AttrPath) -> Vec<Found<'s>> {
        self.find(self.blocks.items(), path)
    }

    /// A string, a number or a boolean as text, since Terraform converts between them. `None` for any other value.
    pub fn text(&self, value: &Value) -> Result<Option<String>, Truth> {
        match value.text() {
            Ok(text) if text.contains(UNKNOWN_TEXT) => Err(self.trace.undecided("a generate block computes it")),
            Ok(text) => Ok(Some(text)),
            Err(Stop::Fault(_)) if !matches!(value, Value::Stopped(_)) => Ok(None),
            Err(stop) => Err(self.trace.undecided(stop)),
        }
    }
}

impl Lookup for Subject<'_, '_, '_> {
    fn evaluate(&self, argument: Item, bindings: &Bindings) -> Value {
        let mentions = |word: &str| memchr::memmem::find(argument.body_bytes(), word.as_bytes()).is_some();
        let mut all = if mentions("each") || mentions("count") { self.instance().bindings.clone() } else { Vec::new() };
        all.extend_from_slice(bindings);
        let mut evaluator = self.world.borrow_mut();
        if all.is_empty() {
            return evaluator.remembered(self.frame, argument);
        }
        evaluator
            .argument(self.frame, argument, &all)
            .and_then(|value| evaluator.force(value))
            .unwrap_or_else(Value::Stopped)
    }
}

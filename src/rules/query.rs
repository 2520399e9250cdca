//! A resource that a condition is about, in one use of its module.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

use super::hit::Trigger;
use crate::config::terraform::{
    BlockInstance, Blocks, Instances, Lookup, Module, PathMatch, Resource, Truth, UNKNOWN_TEXT,
};
use crate::config::version::VersionRange;
use crate::language::address::ResourceAddress;
use crate::language::eval::{Bindings, FrameId, Unresolved, Value};
use crate::language::syntax::{AttrPath, Item};
use crate::project::FolderId;
use crate::project::values::{Answer, Cases, Provenance, QueryScope, SharedEvaluator, TooMany, Uses};

/// A `resource` block that rules are tried on, with its module, that module's uses, and how strict to be.
#[derive(Clone, Copy)]
pub struct ResourceQuery<'m, 'a> {
    pub module: &'m Module<'a>,
    pub resource: &'m Resource<'a>,
    pub folder: FolderId,
    pub uses: &'m Uses<'m>,
    /// Whether to ask also about the paths that the resource ignores already.
    pub disregards_list: bool,
    /// Whether a condition has to be proven false. A companion that was not found may still be there.
    pub needs_disproof: bool,
    pub cases: Cases,
    /// Whether a reference to the resource says which instance it means. Only a search for companions needs that.
    pub tells_instances_apart: bool,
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
    /// A companion was looked for in the module's callers.
    pub has_asked_callers: Cell<bool>,
    /// How many callers were searched for a companion.
    pub searches: Cell<usize>,
    /// What has made the tests true that the answer rests on.
    pub triggers: RefCell<Vec<Trigger>>,
}

/// One instance of a resource in one use of its module, so that its arguments have values.
///
/// It is the resource of the query, or another one that a condition leads to. `module "a"` and `module "b"` with the
/// same source are two uses.
pub(super) struct ResourceInUse<'s, 'w, 'a> {
    pub query: ResourceQuery<'w, 'a>,
    pub trace: &'s Trace,
    pub world: &'s SharedEvaluator<'w>,
    pub frame: FrameId,
    pub address: &'s ResourceAddress,
    pub blocks: &'s Blocks<'s>,

    /// Which of its instances it is.
    pub position: usize,
    /// The resource's instances. They are worked out only when something depends on them.
    pub instances: OnceCell<Arc<Instances>>,
}

impl<'m, 'a> ResourceQuery<'m, 'a> {
    pub fn new(module: &'m Module<'a>, resource: &'m Resource<'a>, folder: FolderId, uses: &'m Uses<'m>) -> Self {
        Self {
            module,
            resource,
            folder,
            uses,
            disregards_list: false,
            needs_disproof: false,
            cases: Cases::Possible,
            tells_instances_apart: false,
        }
    }

    pub(super) fn asked_in(self, folder: FolderId) -> QueryScope<'m> {
        let subject_type = self.tells_instances_apart.then(|| self.resource.resource_type());
        QueryScope { folder, cases: self.cases, subject_type, names_sources: true }
    }

    /// Asks about each instance of the resource in each use of its module, until `is_final` holds for an answer.
    pub(super) fn in_each_use<T>(
        self,
        question: impl Fn(&ResourceInUse) -> T,
        is_final: impl Fn(&T) -> bool,
    ) -> Result<Vec<Answer<(T, Trace)>>, TooMany> {
        let blocks = &Blocks(self.resource.parts().map(|part| (part.file, part.block())).collect());
        let ask = |world: &SharedEvaluator<'m>| self.each_instance(world, self.resource.address(), blocks, &question);
        self.uses.explore(self.asked_in(self.folder), self.module.values.outline(), ask, |(answer, _)| is_final(answer))
    }

    /// There is one answer for all instances of a resource in the world's first module, unless the question reads one.
    pub(super) fn each_instance<T>(
        self,
        world: &SharedEvaluator<'m>,
        address: &ResourceAddress,
        blocks: &Blocks,
        question: impl Fn(&ResourceInUse) -> T,
    ) -> Vec<(T, Trace)> {
        let (mut answers, mut count) = (Vec::new(), 1);
        while answers.len() < count {
            let (trace, frame, position, instances) =
                (Trace::default(), FrameId::FIRST, answers.len(), OnceCell::new());
            let subject =
                ResourceInUse { query: self, trace: &trace, world, frame, address, blocks, position, instances };
            let answer = question(&subject);
            count = subject.instances.get().map_or(count, |instances| instances.list.len());
            answers.push((answer, trace));
        }
        if count > 1 {
            world
                .borrow_mut()
                .resolver
                .choices
                .reason
                .get_or_insert_with(|| format!("the instances of {address} differ"));
        }
        answers
    }

    /// Whether the provider of a resource of this module has one of these versions.
    pub(super) fn has_version(self, resource: &Resource, wanted: VersionRange) -> Truth {
        let possible = self.module.provider(resource).versions;
        if wanted.includes(possible) || !wanted.overlaps(possible) {
            wanted.includes(possible).into()
        } else {
            Truth::Undecided
        }
    }

    /// Whether the block's `count` is 0 in every use of its module.
    pub fn has_no_instance(self) -> bool {
        let may_exist = |truth: &Truth| *truth != Truth::False;
        self.resource.argument("count").is_some()
            && Self { cases: Cases::Likely, ..self }.in_each_use(|each| each.exists(), may_exist).is_ok_and(|answers| {
                !answers.is_empty()
                    && answers.iter().flat_map(|answer| &answer.value).all(|(truth, _)| !may_exist(truth))
            })
    }

    pub(super) fn is_already_ignored(self, path: &AttrPath) -> bool {
        !self.disregards_list && self.resource.ignores(path)
    }
}

impl Trace {
    pub fn undecided(&self, reason: impl ToString) -> Truth {
        self.unknown.borrow_mut().get_or_insert_with(|| reason.to_string());
        Truth::Undecided
    }

    /// If the test is true, notes `trigger` before those of the test's parts. Otherwise it forgets those too.
    pub fn triggered(&self, test: impl FnOnce() -> Truth, trigger: impl FnOnce() -> Option<Trigger>) -> Truth {
        let before = self.triggers.borrow().len();
        let truth = test();
        if truth != Truth::True {
            self.triggers.borrow_mut().truncate(before);
        } else if let Some(trigger) = trigger() {
            self.triggers.borrow_mut().insert(before, trigger);
        }
        truth
    }
}

impl<'s> ResourceInUse<'s, '_, '_> {
    /// Whether it is in the module of the query's own resource.
    pub fn is_in_own_module(&self) -> bool {
        Arc::ptr_eq(&self.world.borrow().resolver.outline(self.frame), self.query.module.values.outline())
    }

    pub fn instances(&self) -> &Instances {
        self.instances.get_or_init(|| self.world.borrow_mut().instances(self.frame, self.blocks))
    }

    pub fn as_trigger(&self) -> Option<Trigger> {
        Some(Trigger::Resource(self.address.clone(), self.blocks.source()?))
    }

    pub fn instance(&self) -> Option<&BlockInstance> {
        self.instances().list.get(self.position)
    }

    pub fn exists(&self) -> Truth {
        self.instances().open.iter().for_each(|stop| self.depend_on(stop));
        self.instances().exist
    }

    /// The answer to a test of a value that is not known.
    pub fn undecided(&self, stop: &Unresolved) -> Truth {
        self.depend_on(stop);
        self.trace.undecided(stop)
    }

    pub fn lookup(&self, path: &AttrPath) -> Vec<PathMatch<'s>> {
        self.find(self.blocks.items(), path)
    }

    /// A string, a number or a boolean as text, since Terraform converts between them. `None` for any other value.
    pub fn text(&self, value: &Value) -> Result<Option<String>, Truth> {
        match value.text() {
            Ok(text) if text.contains(UNKNOWN_TEXT) => Err(self.trace.undecided("a generate block computes it")),
            Ok(text) => Ok(Some(text)),
            Err(Unresolved::Fault(_)) if !matches!(value, Value::Unresolved(_)) => Ok(None),
            Err(stop) => Err(self.undecided(&stop)),
        }
    }
}

impl Lookup for ResourceInUse<'_, '_, '_> {
    fn evaluate(&self, argument: Item, bindings: &Bindings) -> Value {
        let mentions = |word: &str| memchr::memmem::find(argument.body_bytes(), word.as_bytes()).is_some();
        let instance = if mentions("each") || mentions("count") { self.instance() } else { None };
        let all = [instance.map_or(&[][..], |instance| &instance.bindings), bindings].concat();
        self.world.borrow_mut().in_bindings(self.frame, argument, &all)
    }

    fn depend_on(&self, stop: &Unresolved) {
        self.world.borrow_mut().resolver.choices.depend_on(stop);
    }
}

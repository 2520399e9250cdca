//! Goes through the instances of a root, and compares each watched value with what it was.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashSet;

use super::both::Both;
use super::compare::{ProviderView, ValueComparison};
use super::edits::{EditedValue, EditsSince};
use super::evaluation::{BlockInModule, NoCodeAtHand, RootEvaluation};
use super::lines::EditTrail;
use super::moved::former_addresses;
use super::parts::Parts;
use super::watched::{WatchedModule, WatchedModules, WatchedResource};
use crate::config::terraform::{META_ARGUMENTS, SymbolKind};
use crate::language::address::{Address, ModulePath};
use crate::language::eval::{FrameId, ItemKey};
use crate::language::syntax::AttrPath;
use crate::project::FolderId;
use crate::project::trace::blocks::attribute_of;
use crate::project::values::Uses;
use crate::system::limits;

/// Edits whose lines are still to be found, each by its trail.
#[derive(Default)]
pub(super) struct EditsWithTrails {
    pub edits: EditsSince,
    pub trails: Vec<EditTrail>,
}

/// One way to run one root.
pub(super) struct CaseWalk<'w, 'e> {
    /// The whole project, and the root in it.
    uses: &'w Uses<'w>,
    root: FolderId,
    watched: &'w WatchedModules<'w>,
    /// `None` if the earlier code is not at hand.
    old: Option<RootEvaluation<'e>>,
    new: RootEvaluation<'e>,
    found: &'w mut EditsWithTrails,
    /// The calls that lead to the present module, and the root module and each one that they call.
    calls: Vec<BlockInModule>,
    modules: Vec<Rc<WatchedModule>>,
    instances: usize,
}

impl<'w, 'e> CaseWalk<'w, 'e> {
    pub fn new(
        (uses, root): (&'w Uses<'w>, FolderId),
        watched: &'w WatchedModules<'w>,
        old: Option<RootEvaluation<'e>>,
        new: RootEvaluation<'e>,
        found: &'w mut EditsWithTrails,
    ) -> Self {
        Self { uses, root, watched, old, new, found, calls: Vec::new(), modules: Vec::new(), instances: 0 }
    }

    /// Returns the arguments on which Terraform would now fail.
    pub fn compare(mut self) -> HashSet<ItemKey> {
        self.module(FrameId::FIRST);
        if self.instances > limits::TRACED_INSTANCES {
            self.found.edits.not_compared.insert(self.root);
            self.found.edits.maybe_edited.insert((self.root, None));
        }
        self.new.failed
    }

    fn module(&mut self, frame: FrameId) {
        let module = self.watched.of(self.new.view, self.new.evaluator.resolver.module(frame));
        self.modules.push(Rc::clone(&module));
        for resource in &module.resources {
            // An example deploys nothing of the module that it shows.
            if resource.member.user_file().is_none_or(|file| self.uses.can_prove(self.root, &file.path)) {
                self.instances_of(frame, resource.address.as_str())
                    .iter()
                    .for_each(|each| self.instance(resource, each));
            }
        }
        for call in module.calls.iter().filter(|_| self.calls.len() < limits::CALL_DEPTH).collect::<Vec<_>>() {
            for instance in self.instances_of(frame, &format!("module.{call}")) {
                let Some(child) = self.new.enter(&instance) else { continue };
                self.calls.push(instance);
                self.module(child);
                self.calls.pop();
            }
        }
        self.modules.pop();
    }

    /// There are none past the limit.
    fn instances_of(&mut self, frame: FrameId, block: &str) -> Vec<BlockInModule> {
        let instances = self.new.all_instances(frame, block);
        self.instances += instances.len();
        if self.instances > limits::TRACED_INSTANCES { Vec::new() } else { instances }
    }

    fn instance(&mut self, resource: &WatchedResource, new: &BlockInModule) {
        let old = match self.former(new) {
            Ok(Some(old)) => old,
            Ok(None) => return,
            Err(missing) => return self.note_not_compared(resource, missing),
        };
        let instances = Both { old: &old, new };
        for watched in &resource.paths {
            for path in watched.path.clone().map_or_else(|| self.all_attributes(instances), |path| vec![path]) {
                let Some(trail) = self.edit_of(resource, instances, &path) else { continue };
                let calls = self.calls.iter().filter_map(|each| each.step.call());
                let module = calls.fold(ModulePath::ROOT, |path, call| path.child(call));
                self.found.trails.push(trail);
                self.found.edits.values.push(EditedValue {
                    root: self.root,
                    address: Address { module, resource: resource.address.clone() },
                    member: resource.member.clone(),
                    block: resource.block,
                    skips: resource.skips.clone(),
                    path,
                    entry: watched.entry.clone(),
                    line: None,
                });
            }
        }
    }

    /// The same object in the earlier code, under whichever address it had there.
    fn former(&mut self, new: &BlockInModule) -> Result<Option<BlockInModule>, NoCodeAtHand> {
        let old = self.old.as_mut().ok_or(NoCodeAtHand::Root)?;
        let address = self.new.address_of(new);
        let moved: Vec<_> = self.modules.iter().map(|module| &module.moved).collect();
        former_addresses(&address, &moved).iter().find_map(|address| old.find(address).transpose()).transpose()
    }

    /// A module that has only got another version is taken to keep the values that it is passed.
    fn note_not_compared(&mut self, resource: &WatchedResource, missing: NoCodeAtHand) {
        let may_be_edited = match (missing, &mut self.old) {
            (NoCodeAtHand::Call { depth, call }, Some(old)) if let Some(new) = self.calls.get(depth) => {
                let parts =
                    Both { old: Parts::of_block(old, &call, None), new: Parts::of_block(&mut self.new, new, None) };
                ValueComparison { new: &mut self.new }.difference(parts.as_ref(), ProviderView::default()).is_some()
            }
            // A unit's inputs have been compared already.
            (NoCodeAtHand::Root, _) => self.uses.graph.unit_of(self.root).is_none(),
            _ => true,
        };
        self.found.edits.not_compared.insert(self.root);
        if may_be_edited {
            self.found.edits.maybe_edited.insert((self.root, Some(resource.address.clone())));
        }
    }

    /// Those that either version sets.
    fn all_attributes(&self, instances: Both<&BlockInModule>) -> Vec<AttrPath> {
        let mut names = BTreeSet::new();
        for (root, instance) in self.old.iter().chain([&self.new]).zip([instances.old, instances.new]) {
            let outline = root.outline(instance.frame);
            let blocks = outline.get(SymbolKind::Resource, &instance.step.block);
            let items = blocks.iter().flat_map(|blocks| blocks.items()).flat_map(|block| block.children());
            names.extend(items.map(|item| attribute_of(item).into_owned()));
        }
        names
            .iter()
            .filter(|name| !META_ARGUMENTS.contains(&name.as_str()))
            .map(|name| AttrPath::attribute(name))
            .collect()
    }

    /// `None` unless the value has changed.
    fn edit_of(
        &mut self,
        resource: &WatchedResource,
        instances: Both<&BlockInModule>,
        path: &AttrPath,
    ) -> Option<EditTrail> {
        let mark = self.new.evaluator.resolver.reads.mark();
        let parts = Both {
            old: Parts::of_block(self.old.as_mut()?, instances.old, Some(path)),
            new: Parts::of_block(&mut self.new, instances.new, Some(path)),
        };
        let whole = ProviderView::of_resource(resource.shape.as_ref().map(|shape| shape.shape()));
        let view = path.steps().iter().fold(whole, |view, step| view.member(&step.as_key()));
        let differing = ValueComparison { new: &mut self.new }.difference(parts.as_ref(), view)?;
        Some(EditTrail::new(&differing, self.new.evaluator.resolver.sources_since(mark).cloned().collect()))
    }
}

//! Goes through the instances of a root, and compares each watched value with what it was.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::compare::{Verdict, compare, is_left_to_provider};
use super::evaluation::{AddressStep, NoCodeAtHand, ResourceInstance, RootEvaluation};
use super::lines::{EditSuspects, EditedLine, LineFinder};
use super::moved::{MovedBlocks, former_addresses};
use super::parts::Parts;
use super::reach::RootToCompare;
use super::watched::{EntryInForce, Watch, WatchedResource};
use crate::config::terraform::skip::Skip;
use crate::config::terraform::{Declaration, FileLine, META_ARGUMENTS, ModuleId, ProjectView, SymbolKind};
use crate::language::address::{Address, ModulePath};
use crate::language::eval::FrameId;
use crate::language::syntax::{AttrPath, ItemId};
use crate::project::trace::blocks::attribute_of;
use crate::project::trace::variables::{RootCase, VariableReader, Workspace};
use crate::project::trace::version::{CodeVersion, ModuleCode, ModuleTree, RootReads, RootView};
use crate::project::trace::workspaces;
use crate::project::values::Uses;
use crate::project::{FolderId, Member};
use crate::system::limits;

#[derive(Default)]
pub struct Edits {
    pub values: Vec<EditedValue>,
    /// The roots with a watched resource whose earlier code is not at hand, or that are past a limit.
    pub not_compared: BTreeSet<FolderId>,
}

/// A watched attribute that has another value, in an instance that both versions have.
#[derive(Debug, Clone)]
pub struct EditedValue {
    /// The root, the unit or the module that the instance belongs to.
    pub root: FolderId,
    pub address: Address,
    /// The file that declares the resource, and its block there.
    pub member: Member,
    pub block: ItemId,
    pub skips: Vec<Skip>,
    pub path: AttrPath,
    /// `None` if it is not ignored yet.
    pub entry: Option<EntryInForce>,
    /// `None` if the edit is in none of the project's files.
    pub line: Option<EditedLine>,
}

pub(super) struct Comparison<'a> {
    /// Of the whole project.
    uses: &'a Uses<'a>,
    versions: [&'a CodeVersion<'a>; 2],
    /// For each version, the root module that is run in a directory.
    roots: [HashMap<&'a Path, FolderId>; 2],
    watch: &'a Watch<'a>,
    modules: RefCell<HashMap<ModuleCode, Rc<WatchedModule>>>,
    found: RefCell<Vec<(EditedValue, EditSuspects)>>,
    not_compared: RefCell<BTreeSet<FolderId>>,
}

#[derive(Default)]
struct WatchedModule {
    resources: Vec<WatchedResource>,
    /// Those that lead to a watched resource.
    calls: Vec<String>,
    moved: MovedBlocks,
}

/// One way to run one root.
struct CaseWalk<'w, 'a> {
    comparison: &'w Comparison<'a>,
    root: &'w RootToCompare,
    view: &'w RootView<'w>,
    /// `None` if the earlier code is not at hand.
    old: Option<RootEvaluation<'w>>,
    new: RootEvaluation<'w>,
    /// The calls that lead to the present module, and the root module and each one that they call.
    address: Vec<AddressStep>,
    modules: Vec<Rc<WatchedModule>>,
    /// How many more instances may be entered.
    room: usize,
}

impl Edits {
    pub(super) fn joined(mut self, other: Self) -> Self {
        self.values.extend(other.values);
        self.not_compared.extend(other.not_compared);
        self
    }
}

impl<'a> Comparison<'a> {
    pub fn new(uses: &'a Uses<'a>, versions: [&'a CodeVersion<'a>; 2], watch: &'a Watch<'a>) -> Self {
        let roots = versions.map(|version| {
            let graph = version.uses.graph;
            let plain = graph.plain.iter().map(|(directory, id)| (directory.as_path(), *id));
            plain.chain(graph.units.iter().map(|node| (node.unit.directory(), node.folders[0]))).collect()
        });
        Self {
            uses,
            versions,
            roots,
            watch,
            modules: RefCell::default(),
            found: RefCell::default(),
            not_compared: RefCell::default(),
        }
    }

    pub fn add_root(&mut self, root: &RootToCompare) {
        // All that a new root has is new.
        let [Some(old), Some(new)] = self.roots.each_ref().map(|roots| roots.get(&*root.directory).copied()) else {
            return;
        };
        if self.hides_edited_inputs([old, new]) {
            self.not_compared.get_mut().insert(root.id);
        }
        // Each root has its own copies of remote modules.
        self.modules.get_mut().clear();
        let tree = ModuleTree::new(new);
        let view = RootView::new(self.versions[1], &tree, None);
        if self.module(&view, RootView::ROOT, 0).is_none_or(|module| module.is_empty()) {
            return;
        }
        for passed in self.variable_files(root, &view) {
            let in_workspace = |workspace: &Workspace| self.compare_case(root, [old, new], &passed, workspace);
            in_each_workspace(self.versions[1], new, in_workspace);
        }
    }

    /// Whether a unit ignores something in a module whose code is not at hand, and passes that module other inputs.
    fn hides_edited_inputs(&self, ids: [FolderId; 2]) -> bool {
        let graph = self.versions[1].uses.graph;
        let Some(node) = graph.unit_of(ids[1]) else { return false };
        let has_list = |id: &FolderId| {
            let mut declared = graph[*id].members.iter().flat_map(|member| &member.file.resources);
            graph[*id].ours().is_some() || declared.any(Declaration::has_list)
        };
        let inputs = |side: usize| self.versions[side].unit(ids[side]).map(|unit| unit.inputs.clone());
        (node.missing_code.is_some() || node.is_outlined) && node.folders.iter().any(has_list) && inputs(0) != inputs(1)
    }

    /// What is passed to the root in each of its cases.
    fn variable_files(&self, root: &RootToCompare, view: &RootView) -> Vec<Vec<PathBuf>> {
        let Some(reader) = VariableReader::new(view) else { return Vec::new() };
        let is_meant = |file: &&PathBuf| {
            let (declared, undeclared) = reader.declared_in(file);
            declared > 0 && (file.starts_with(&root.directory) || declared > undeclared)
        };
        let meant: Vec<_> = root.only.as_ref().unwrap_or(&root.variable_files).iter().filter(is_meant).collect();
        if meant.is_empty() && root.only.is_none() {
            return vec![Vec::new()];
        }
        // A new file is a new environment.
        meant
            .into_iter()
            .filter(|file| self.versions[0].options.disk.exists(file))
            .map(|file| vec![file.clone()])
            .collect()
    }

    /// Returns what the new version has read.
    fn compare_case(
        &self,
        root: &RootToCompare,
        ids: [FolderId; 2],
        passed: &[PathBuf],
        workspace: &Workspace,
    ) -> RootReads {
        let cases =
            ids.map(|id| RootCase::unplanned(id, passed.to_vec(), workspace.clone()).taking_defaults(!root.is_library));
        let views = [0, 1].map(|side| RootView::new(self.versions[side], &cases[side].tree, workspace.name()));
        let [old, Some(new)] = [0, 1].map(|side| RootEvaluation::new(&views[side], &cases[side])) else {
            return RootReads::default();
        };
        let (address, modules, room) = (Vec::new(), Vec::new(), limits::TRACED_INSTANCES);
        let mut walk = CaseWalk { comparison: self, root, view: &views[1], old, new, address, modules, room };
        walk.module(FrameId::FIRST);
        RootReads { failed: walk.new.failed, ..views[1].reads.take() }
    }

    fn module(&self, view: &RootView, id: ModuleId, depth: usize) -> Option<Rc<WatchedModule>> {
        let (_, code) = view.tree.get(id).filter(|_| depth <= limits::CALL_DEPTH)?;
        if let Some(known) = self.modules.borrow().get(&code) {
            return Some(Rc::clone(known));
        }
        // A module may call itself.
        self.modules.borrow_mut().insert(code.clone(), Rc::default());
        let outline = view.version.outline(&code)?;
        let leads_to_one = |call: &&String| {
            view.callee(id, call)
                .and_then(|(called, _)| self.module(view, called, depth + 1))
                .is_some_and(|called| !called.is_empty())
        };
        let module = Rc::new(WatchedModule {
            resources: self.watch.resources_in(view.version, &code),
            calls: outline.names(SymbolKind::Call).filter(leads_to_one).cloned().collect(),
            moved: MovedBlocks::of(&outline),
        });
        self.modules.borrow_mut().insert(code, Rc::clone(&module));
        Some(module)
    }

    pub fn finish(self) -> Edits {
        let found = self.found.into_inner();
        let lines =
            LineFinder::new(self.versions).lines(&found.iter().map(|(_, suspects)| suspects).collect::<Vec<_>>());
        let values = found.into_iter().zip(lines).map(|((value, _), line)| EditedValue { line, ..value }).collect();
        Edits { values, not_compared: self.not_compared.into_inner() }
    }
}

/// Only the backend knows the workspaces, so the root is compared in each that its code tells apart.
fn in_each_workspace(code: &CodeVersion, root: FolderId, compare: impl Fn(&Workspace) -> RootReads) {
    let own = code.options.workspace.as_deref().unwrap_or(workspaces::DEFAULT);
    let reads = compare(&Workspace::Own(Some(own.to_owned())));
    if !reads.has_workspace {
        return;
    }
    let always_failing: RefCell<HashSet<_>> = RefCell::new(reads.failed.clone());
    let others = workspaces::others(code, root, (own, &reads), |workspace| {
        let reads = compare(workspace);
        always_failing.borrow_mut().retain(|item| reads.failed.contains(item));
        reads
    });
    if others.contains(&Workspace::Other(None)) || !always_failing.borrow().is_empty() {
        compare(&Workspace::Other(None));
    }
}

impl WatchedModule {
    fn is_empty(&self) -> bool {
        self.resources.is_empty() && self.calls.is_empty()
    }
}

impl CaseWalk<'_, '_> {
    fn module(&mut self, frame: FrameId) {
        let (id, outline) = (self.new.evaluator.resolver.module(frame), self.new.outline(frame));
        let Some(module) = self.comparison.module(self.view, id, self.address.len()) else { return };
        self.modules.push(Rc::clone(&module));
        let is_proof = |resource: &&WatchedResource| {
            resource.member.user_file().is_none_or(|file| self.comparison.uses.can_prove(self.root.id, &file.path))
        };
        for resource in module.resources.iter().filter(is_proof).collect::<Vec<_>>() {
            let Some(blocks) = outline.get(SymbolKind::Resource, resource.address.as_str()) else { continue };
            for instance in self.new.instances(frame, &blocks) {
                self.instance(resource, &ResourceInstance { frame, address: resource.address.to_string(), instance });
            }
        }
        for call in &module.calls {
            let Some(blocks) = outline.get(SymbolKind::Call, call) else { continue };
            for instance in self.new.instances(frame, &blocks) {
                let Some(child) = self.enter().and_then(|()| self.new.evaluator.enter(frame, call, &instance).ok()?)
                else {
                    self.give_up();
                    break;
                };
                self.address.push(AddressStep { block: format!("module.{call}"), key: instance.key });
                self.module(child);
                self.address.pop();
            }
        }
        self.modules.pop();
    }

    /// `None` past the limit of instances.
    fn enter(&mut self) -> Option<()> {
        self.room = self.room.checked_sub(1)?;
        Some(())
    }

    fn give_up(&self) {
        self.comparison.not_compared.borrow_mut().insert(self.root.id);
    }

    /// The same object in the earlier code, under whichever address it had there.
    fn former(&mut self, new: &ResourceInstance) -> Result<Option<ResourceInstance>, NoCodeAtHand> {
        self.enter().ok_or(NoCodeAtHand)?;
        let old = self.old.as_mut().ok_or(NoCodeAtHand)?;
        let own = AddressStep { block: new.address.clone(), key: new.instance.key.clone() };
        let moved: Vec<_> = self.modules.iter().map(|module| &module.moved).collect();
        let addresses = former_addresses(&[&self.address[..], &[own]].concat(), &moved);
        addresses.iter().find_map(|address| old.find(address).transpose()).transpose()
    }

    fn instance(&mut self, resource: &WatchedResource, new: &ResourceInstance) {
        let old = match self.former(new) {
            Ok(Some(old)) => old,
            Ok(None) => return,
            Err(NoCodeAtHand) => return self.give_up(),
        };
        for watched in &resource.paths {
            for path in watched.path.clone().map_or_else(|| self.all_attributes([&old, new]), |path| vec![path]) {
                let Some(suspects) = self.edit_of(resource, [&old, new], &path) else { continue };
                let calls = self.address.iter().filter_map(AddressStep::call);
                let module = calls.fold(ModulePath::ROOT, |path, call| path.child(call));
                let value = EditedValue {
                    root: self.root.id,
                    address: Address { module, resource: resource.address.clone() },
                    member: resource.member.clone(),
                    block: resource.block,
                    skips: resource.skips.clone(),
                    path,
                    entry: watched.entry.clone(),
                    line: None,
                };
                self.comparison.found.borrow_mut().push((value, suspects));
            }
        }
    }

    /// Those that either version sets.
    fn all_attributes(&self, instances: [&ResourceInstance; 2]) -> Vec<AttrPath> {
        let mut names = BTreeSet::new();
        for (root, instance) in self.old.iter().chain([&self.new]).zip(instances) {
            let outline = root.outline(instance.frame);
            let blocks = outline.get(SymbolKind::Resource, &instance.address);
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
        [old, new]: [&ResourceInstance; 2],
        path: &AttrPath,
    ) -> Option<EditSuspects> {
        let mark = self.new.evaluator.resolver.reads.mark();
        let (old, new) = (parts_at(self.old.as_mut()?, old, path)?, parts_at(&mut self.new, new, path)?);
        let member = resource.shape.as_ref().and_then(|shape| shape.shape().follow(path).ok());
        // For a key or an element, the member is the collection that holds it.
        let member = member.filter(|member| path.steps().last().and_then(|step| step.name()) == Some(member.name));
        if is_left_to_provider(&new, member.is_some_and(|member| member.is_optional_and_computed())) {
            return None;
        }
        let Verdict::Changed(differing) = compare(&old, &new, member.map(|member| member.shape)) else { return None };
        let passed_through: BTreeSet<FileLine> = self.new.evaluator.resolver.sources_since(mark).cloned().collect();
        Some(EditSuspects::new(&differing, passed_through))
    }
}

fn parts_at(root: &mut RootEvaluation, resource: &ResourceInstance, path: &AttrPath) -> Option<Parts> {
    let outline = root.outline(resource.frame);
    let blocks = outline.get(SymbolKind::Resource, &resource.address)?;
    let block = root.attributes(resource.frame, (&blocks, &resource.instance), |name| name == path.root());
    Some(Parts::of(root, &block, &path.steps().iter().map(|step| Some(step.as_key())).collect::<Vec<_>>()))
}

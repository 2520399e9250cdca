//! The project's code, as it is or with some files edited, and how the evaluator sees one root of it.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use path_clean::PathClean;

use super::files::SourceFiles;
use crate::config::terraform::{
    ConfigFile, FileName, Manifest, ModuleEvaluator, ModuleId, ModuleResolver, Outline, ProjectView, StartId,
};
use crate::config::terragrunt::{ModuleSource, TracedUnit, UnitTracer};
use crate::language::address::ModulePath;
use crate::language::eval::{
    Anchor, Eval, FrameId, ItemKey, Members, UnknownRead, Unresolved, Value, ValuePlace, unknown,
};
use crate::language::syntax::{Document, Item};
use crate::project::values::Uses;
use crate::project::{FileOrigin, FolderId, Member, Options, UnitNode};
use crate::system::disk::Disk;
use crate::system::text::Text;

pub(super) struct CodeVersion<'a> {
    pub uses: &'a Uses<'a>,
    pub files: &'a SourceFiles<'a>,
    pub options: &'a Options,
    /// It has the edited texts as buffers.
    disk: &'a Disk,
    /// Only the places in the code as it is are ever edited, so an edited version does not list its files.
    is_edited: bool,
    /// Whether a module that the two tools read in different ways is read as OpenTofu does. Otherwise it is unreadable.
    prefers_opentofu: bool,
    tracer: UnitTracer<'a>,
    outlines: RefCell<HashMap<ModuleCode, Option<Arc<Outline>>>>,
    units: RefCell<HashMap<FolderId, Rc<TracedUnit>>>,
    variable_files: RefCell<HashMap<PathBuf, Option<Rc<Members>>>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum ModuleCode {
    Folder(FolderId),
    /// Terraform has installed it in a unit's cache, where the graph does not look.
    InCache(PathBuf),
}

/// The modules that one root leads to. A module's position is its id, and is the same in every version of the code.
pub(super) struct ModuleTree {
    pub root: FolderId,
    modules: RefCell<IndexMap<ModulePath, ModuleCode>>,
    manifest: OnceCell<Option<Manifest>>,
}

/// One root in one version of the code. It notes each file that is read.
pub(super) struct RootView<'a> {
    pub version: &'a CodeVersion<'a>,
    pub tree: &'a ModuleTree,
    workspace: Option<&'a str>,
    pub reads: RefCell<RootReads>,
}

#[derive(Default)]
pub(super) struct RootReads {
    /// By their real paths.
    pub files: HashSet<PathBuf>,
    /// Each data file with the folder whose code reads it.
    pub data: HashSet<(PathBuf, FolderId)>,
    pub unknown: Vec<UnknownRead>,
    /// Whether the code reads `terraform.workspace`.
    pub has_workspace: bool,
    /// Each text that is made from the workspace's name, with a key or a text that the code compares it with.
    pub compared: HashSet<(String, String)>,
    /// The arguments on which Terraform would fail.
    pub failed: HashSet<ItemKey>,
}

impl<'a> CodeVersion<'a> {
    pub fn new(uses: &'a Uses<'a>, files: &'a SourceFiles<'a>, options: &'a Options, edited: Option<&'a Disk>) -> Self {
        let disk = edited.unwrap_or(&options.disk);
        Self {
            uses,
            files,
            options,
            disk,
            is_edited: edited.is_some(),
            prefers_opentofu: false,
            tracer: UnitTracer::new(disk, &options.variables),
            outlines: RefCell::default(),
            units: RefCell::default(),
            variable_files: RefCell::default(),
        }
    }

    pub fn preferring_opentofu(self) -> Self {
        Self { prefers_opentofu: true, ..self }
    }

    /// `None` if the module cannot be read.
    pub fn outline(&self, code: &ModuleCode) -> Option<Arc<Outline>> {
        if let Some(known) = self.outlines.borrow().get(code) {
            return known.clone();
        }
        let outline = self.read_outline(code).map(Arc::new);
        self.outlines.borrow_mut().insert(code.clone(), outline.clone());
        outline
    }

    /// An outline keeps the values of constant locals, so the one that the rules use will not do.
    fn read_outline(&self, code: &ModuleCode) -> Option<Outline> {
        let members = self.members(code)?;
        let current = |member: &Member| {
            let file = &member.file;
            if !self.is_edited {
                self.files.add_member(member);
            }
            let edited = if self.is_edited { self.disk.buffers.get(&self.files.real_path(&file.path)) } else { None };
            match edited.filter(|text| ***text != *file.document.text) {
                Some(text) => ConfigFile::parse(&file.path, file.name.clone(), text).ok().map(Arc::new),
                None => Some(Arc::clone(file)),
            }
        };
        let files: Vec<_> = members.iter().map(current).collect::<Option<_>>()?;
        let files: Vec<_> = files.iter().collect();
        if self.prefers_opentofu { Some(Outline::for_opentofu(&files)) } else { Outline::of(&files) }
    }

    /// `None` if the module cannot be read.
    pub fn members(&self, code: &ModuleCode) -> Option<Vec<Member>> {
        match code {
            ModuleCode::Folder(id) => {
                Some(&self.uses.graph[*id]).filter(|folder| folder.is_whole()).map(|folder| folder.members.clone())
            }
            ModuleCode::InCache(directory) => self.members_in(directory),
        }
    }

    fn members_in(&self, directory: &Path) -> Option<Vec<Member>> {
        let mut members = Vec::new();
        for entry in self.disk.list(directory).ok()?.iter().filter(|entry| entry.is_file()) {
            let Some(name) = FileName::parse(&entry.name) else { continue };
            let file = ConfigFile::parse(&entry.path, name, &self.disk.read(&entry.path).ok()?).ok()?;
            members.push(Member { file: Arc::new(file), origin: FileOrigin::Foreign, reported_at: None });
        }
        Some(members)
    }

    /// `None` for a plain root.
    pub fn unit(&self, root: FolderId) -> Option<Rc<TracedUnit>> {
        let node = self.uses.graph.unit_of(root)?;
        let evaluate = || {
            let (location, context) = node.unit.location_and_context();
            let stack = node.stack_use.as_ref().map(|used| used.stack.listed().path.as_path());
            let unit = self.tracer.unit(location, context, stack);
            for (path, document) in unit.files.documents.iter().filter(|_| !self.is_edited) {
                self.files.add_document(path, document);
            }
            Rc::new(unit)
        };
        Some(Rc::clone(self.units.borrow_mut().entry(root).or_insert_with(evaluate)))
    }

    /// What a `.tfvars` file sets. One that does not exist sets nothing, and `None` is for one that cannot be read.
    pub fn variable_file(&self, path: &Path) -> Option<Rc<Members>> {
        let read = || self.read_variable_file(path).map(Rc::new);
        self.variable_files.borrow_mut().entry(path.to_owned()).or_insert_with(read).clone()
    }

    fn read_variable_file(&self, path: &Path) -> Option<Members> {
        self.files.real_path(path);
        let text = if self.disk.exists(path) { self.disk.read(path).ok()? } else { Text::new("") };
        if is_json(path) {
            let value = Value::from(serde_json::from_slice::<hcl::Value>(&text[text.start()..]).ok()?);
            return value.placed_at(&variables_in(path)).object().ok().cloned();
        }
        let document = Arc::new(Document::native(&text).ok().filter(|document| !document.items().any(Item::is_block))?);
        if !self.is_edited {
            self.files.add_document(path, &document);
        }
        let mut evaluator = ModuleEvaluator::tracing(ModuleResolver::alone(Arc::default()));
        let value = |item: Item| {
            evaluator.renew_budget();
            (item.name().into_owned(), evaluator.remembered(FrameId::FIRST, item))
        };
        Some(document.items().map(value).collect())
    }

    /// The list of the modules that Terraform has installed where the unit was last run.
    fn manifest_of(&self, node: &UnitNode) -> Option<Manifest> {
        let below = match &node.source {
            Some(ModuleSource::Remote(remote)) => remote.subdirectory.as_path(),
            Some(ModuleSource::Local { root, module }) => module.strip_prefix(root).ok()?,
            None => Path::new(""),
        };
        let downloads = node.caches.iter().flat_map(|cache| self.disk.list(cache).unwrap_or_default());
        let directories =
            downloads.map(|entry| entry.path.join(below).clean()).chain([node.unit.directory().to_owned()]);
        let written = |directory: PathBuf| {
            let list = self.options.modules_of(&directory).join("modules.json");
            Some((list.metadata().ok()?.modified().ok()?, directory))
        };
        let (_, newest) = directories.filter_map(written).collect::<BTreeMap<_, _>>().pop_last()?;
        Manifest::load(self.disk, &newest, &self.options.modules_of(&newest)).ok()?
    }
}

fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "json")
}

/// The place of all the variables in a `.tfvars` file.
pub(super) fn variables_in(path: &Path) -> ValuePlace {
    ValuePlace::of(if is_json(path) { Anchor::Json(path.into()) } else { Anchor::File(path.into()) })
}

impl ModuleTree {
    pub fn new(root: FolderId) -> Self {
        let modules = RefCell::new([(ModulePath::ROOT, ModuleCode::Folder(root))].into());
        Self { root, modules, manifest: OnceCell::new() }
    }

    pub fn get(&self, module: ModuleId) -> Option<(ModulePath, ModuleCode)> {
        self.modules.borrow().get_index(module).map(|(path, code)| (path.clone(), code.clone()))
    }
}

impl<'a> RootView<'a> {
    pub const ROOT: ModuleId = 0;

    pub fn new(version: &'a CodeVersion<'a>, tree: &'a ModuleTree, workspace: Option<&'a str>) -> Self {
        Self { version, tree, workspace, reads: RefCell::default() }
    }

    pub fn outline(&self) -> Option<Arc<Outline>> {
        self.version.outline(&ModuleCode::Folder(self.tree.root))
    }

    pub fn note(&self, file: &Path) {
        self.reads.borrow_mut().files.insert(self.version.files.real_path(file));
    }

    fn code_of_call(&self, caller: &ModuleCode, call: &str, path: &ModulePath) -> Option<ModuleCode> {
        let graph = self.version.uses.graph;
        let called = if let ModuleCode::Folder(id) = caller { graph.called(*id, call) } else { None };
        let installed = || graph[self.tree.root].installed.get(path).copied();
        if let Some(folder) = called.and_then(|call| call.folder()).or_else(installed) {
            return Some(ModuleCode::Folder(folder));
        }
        let node = graph.unit_of(self.tree.root)?;
        let manifest = self.tree.manifest.get_or_init(|| self.version.manifest_of(node)).as_ref()?;
        Some(ModuleCode::InCache(manifest.modules.iter().find(|module| module.path() == *path)?.dir.clone()))
    }
}

impl ProjectView for RootView<'_> {
    fn callee(&self, module: ModuleId, call: &str) -> Option<(ModuleId, Arc<Outline>)> {
        let (path, caller) = self.tree.get(module)?;
        let path = path.child(call);
        let code = self.code_of_call(&caller, call, &path)?;
        let outline = self.version.outline(&code)?;
        Some((self.tree.modules.borrow_mut().insert_full(path, code).0, outline))
    }

    fn directory(&self, module: ModuleId) -> Option<PathBuf> {
        let uses = self.version.uses;
        match self.tree.get(module)?.1 {
            ModuleCode::InCache(directory) => Some(directory),
            ModuleCode::Folder(id) => {
                let foreign = uses.graph[id].members.iter().find(|member| matches!(member.origin, FileOrigin::Foreign));
                let of_code = || foreign?.file.path.parent().filter(|directory| directory.is_absolute());
                uses.directory_of(id).or_else(of_code).map(Path::to_owned)
            }
        }
    }

    fn variable(&self, _: StartId, name: &str) -> Value {
        Value::Unresolved(Unresolved::unknown(format!("nothing gives `var.{name}` a value")))
    }

    /// A relative path starts at the root module, over which a unit lays its own files.
    fn file(&self, module: ModuleId, written: &str) -> Eval<Option<(PathBuf, Text)>> {
        let Some(root) = self.directory(Self::ROOT).filter(|_| !written.starts_with('~')) else {
            return unknown("it reads a file that is not in the project");
        };
        let path = root.join(written).clean();
        let unit = self.version.uses.graph.unit_of(self.tree.root).and_then(|node| node.unit.path.parent());
        let of_unit = unit.zip(path.strip_prefix(&root).ok()).map(|(unit, inside)| unit.join(inside));
        let Some(path) = of_unit.into_iter().chain([path]).find(|path| self.version.disk.is_file(path)) else {
            return Ok(None);
        };
        self.note(&path);
        if let Some((_, ModuleCode::Folder(folder))) = self.tree.get(module) {
            self.reads.borrow_mut().data.insert((self.version.files.real_path(&path), folder));
        }
        let text = self.version.disk.read(&path).map_err(|problem| Unresolved::Broken(problem.into()))?;
        Ok(Some((path, text)))
    }

    fn file_set(&self, directory: &str, pattern: &str) -> Option<Vec<String>> {
        self.version.disk.files_matching(&self.directory(Self::ROOT)?.join(directory).clean(), pattern)
    }

    fn workspace(&self) -> Option<&str> {
        self.reads.borrow_mut().has_workspace = true;
        self.workspace
    }

    fn note_workspace_rivals(&self, text: &str, rivals: Vec<String>) {
        self.reads.borrow_mut().compared.extend(rivals.into_iter().map(|rival| (text.to_owned(), rival)));
    }

    fn note_unknown_read(&self, read: UnknownRead) {
        self.reads.borrow_mut().unknown.push(read);
    }
}

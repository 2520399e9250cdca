//! Finds the roots and units that may read some edited files, and what may read them without being understood.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::files::SourceFile;
use super::request::{OtherReader, PlannedRoot, ReaderKind};
use super::snapshot::Snapshot;
use super::variables::{RootCase, VariableReader, Workspace, loaded_files};
use super::version::{CodeVersion, ModuleTree, RootView};
use super::workspaces;
use crate::config::terraform::{ConfigFile, UNKNOWN_TEXT};
use crate::config::terragrunt::UNIT_FILE;
use crate::language::eval::{Anchor, ReadAs, UnknownRead, spellings};
use crate::language::syntax::{Item, Reference};
use crate::project::FolderId;
use crate::project::unknown::PathPattern;

/// A way to run a root, with its snapshot of the code as it is.
pub(super) struct KnownCase<'a> {
    pub case: RootCase<'a>,
    /// The position of its plan.
    pub plan: Option<usize>,
    snapshot: OnceCell<Snapshot>,
}

/// A root, the `.tfvars` files that are passed to it, and its workspace.
type CaseKey = (FolderId, Vec<PathBuf>, Workspace);

/// All the ways to run a root that have been looked at, each evaluated once.
pub(super) struct ProjectCases<'a> {
    pub code: &'a CodeVersion<'a>,
    pub planned: Vec<Rc<KnownCase<'a>>>,
    unplanned: RefCell<HashMap<CaseKey, Rc<KnownCase<'a>>>>,
    /// For each root that has a plan.
    other_workspaces: RefCell<HashMap<FolderId, Vec<Workspace>>>,
    /// The folders that have each file of a module, by its real path.
    holders: OnceCell<HashMap<PathBuf, Vec<FolderId>>>,
    /// For each folder, whether it or one that it calls reads a file.
    reads_files: OnceCell<Vec<bool>>,
}

impl<'a> KnownCase<'a> {
    pub fn snapshot(&self, code: &CodeVersion) -> &Snapshot {
        self.snapshot.get_or_init(|| Snapshot::of(code, &self.case))
    }
}

impl<'a> ProjectCases<'a> {
    pub fn new(code: &'a CodeVersion<'a>, plans: &'a [PlannedRoot<'a>]) -> Self {
        let known = |(position, plan)| {
            Rc::new(KnownCase { case: RootCase::planned(code, plan), plan: Some(position), snapshot: OnceCell::new() })
        };
        let planned = plans.iter().enumerate().map(known).collect();
        Self {
            code,
            planned,
            unplanned: RefCell::default(),
            other_workspaces: RefCell::default(),
            holders: OnceCell::new(),
            reads_files: OnceCell::new(),
        }
    }

    /// The cases that have a plan, and then the others that may read one of the files.
    pub fn reading(&self, edited: &[Arc<SourceFile>]) -> Vec<Rc<KnownCase<'a>>> {
        let uses = self.code.uses;
        let mut by_code = BTreeSet::new();
        for folder in edited.iter().flat_map(|file| self.holders_of(file)) {
            let origins = uses.origins(*folder);
            by_code.extend(origins.roots.iter().chain(&origins.libraries).filter(|&&id| uses.graph[id].is_live));
        }
        let others: Vec<_> = edited.iter().filter(|file| !file.is_module_file()).collect();
        let paths: BTreeSet<_> = others.iter().map(|file| file.path.as_path()).collect();
        let is_edited = |path: &PathBuf| paths.contains(self.code.files.real_path(path).as_path());
        let has_data = others.iter().any(|file| file.is_data);
        let unowned: Vec<_> = uses.files_to_pass(None).filter(|file| !others.is_empty() && is_edited(file)).collect();

        let mut plans: IndexMap<FolderId, Vec<_>> = IndexMap::new();
        self.planned.iter().for_each(|known| plans.entry(known.case.tree.root).or_default().push(Rc::clone(known)));
        let is_start = |&id: &FolderId| uses.starts_chains(id) || has_data && self.is_library(id);
        let all = uses.graph.ids().filter(|_| !others.is_empty()).filter(is_start);
        let starts: BTreeSet<_> = plans.keys().copied().chain(by_code.iter().copied()).chain(all).collect();

        let mut found = Vec::new();
        for root in starts {
            let by_unit = || {
                let unit = self.code.unit(root)?;
                let mut files = unit.files.documents.iter().map(|(path, _)| path).chain(&unit.files.data);
                let may_read = |read: &UnknownRead| others.iter().any(|file| may_be_read(read, file));
                Some(files.any(is_edited) || unit.files.unknown.iter().any(may_read))
            };
            let in_every_case = by_code.contains(&root)
                || has_data && self.reads_files()[root.0]
                || !others.is_empty()
                    && (by_unit() == Some(true) || loaded_files(self.code, root).iter().any(is_edited));
            let owned = uses.files_to_pass(Some(&uses.graph[root].directory));
            let planned = plans.get(&root).map_or(&[][..], Vec::as_slice);
            if in_every_case || !planned.is_empty() || !unowned.is_empty() || owned.into_iter().any(is_edited) {
                let cases = planned.iter().cloned().chain(self.unplanned_cases(root, planned, &unowned));
                found.extend(
                    cases.filter(|known| {
                        in_every_case || known.plan.is_some() || known.case.passed.iter().any(is_edited)
                    }),
                );
            }
        }
        found.sort_by_key(|known| known.plan.is_none());
        found
    }

    /// The other ways in which a root may be run. `unowned` are the edited `.tfvars` files that belong to no root.
    fn unplanned_cases(
        &self,
        root: FolderId,
        planned: &[Rc<KnownCase>],
        unowned: &[&PathBuf],
    ) -> Vec<Rc<KnownCase<'a>>> {
        let (uses, tree) = (self.code.uses, ModuleTree::new(root));
        let view = RootView::new(self.code, &tree, None);
        let is_unit = uses.graph.unit_of(root).is_some();
        let mut files: Vec<_> = uses.files_to_pass(Some(&uses.graph[root].directory)).cloned().collect();
        let passed = || planned.iter().flat_map(|known| &known.case.passed);
        if let Some(reader) = VariableReader::new(&view) {
            // A file elsewhere counts if it is edited, or if it looks as if it were meant for this root.
            let is_meant =
                |file: &PathBuf| reader.declared_in(file).1 == 0 || passed().any(|each| each.parent() == file.parent());
            let counts = |file: &PathBuf| {
                files.contains(file) || unowned.contains(&file) || !planned.is_empty() && is_meant(file)
            };
            files = reader.files_to_pass().into_iter().filter(counts).collect();
        }
        let is_plain = planned.is_empty() && (is_unit || files.iter().all(|file| unowned.contains(&file)));
        let real = |file: &PathBuf| self.code.files.real_path(file);
        files.retain(|file| !passed().any(|each| real(each) == real(file)));
        let model = planned.first().map_or(&[][..], |known| &known.case.passed);
        let has_rival = files.iter().any(|file| model.iter().any(|own| self.shared_variables(own, file) > 0));
        let mut lists: Vec<_> =
            files.into_iter().map(|file| self.instead_of_one(model, file)).chain(is_plain.then(Vec::new)).collect();

        let workspaces = planned.first().map(|known| self.other_workspaces(known)).unwrap_or_default();
        let own = planned.first().and_then(|known| known.case.workspace.name());
        let mut keys = Vec::new();
        // Another backend may have a default workspace too.
        if workspaces.is_empty() || own == Some(workspaces::DEFAULT) {
            keys.extend(lists.iter().map(|passed| (root, passed.clone(), Workspace::Own(None))));
        }
        // Where another file can take the place of the plan's, the other workspaces are taken to have their own.
        if !has_rival {
            let directory = &uses.graph[root].directory;
            let is_shared = |file: &&PathBuf| !own.is_some_and(|own| workspaces::is_named_after(file, directory, own));
            lists.push(model.iter().filter(is_shared).cloned().collect());
        }
        for workspace in workspaces {
            keys.extend(lists.iter().map(|passed| (root, passed.clone(), workspace.clone())));
        }
        let known = |key: CaseKey| {
            let new = |(root, passed, workspace): &CaseKey| {
                let case = RootCase::unplanned(*root, passed.clone(), workspace.clone());
                Rc::new(KnownCase { case, plan: None, snapshot: OnceCell::new() })
            };
            Rc::clone(self.unplanned.borrow_mut().entry(key).or_insert_with_key(new))
        };
        keys.into_iter().map(known).collect()
    }

    /// Empty if nothing shows that the plan's root has more than one workspace.
    fn other_workspaces(&self, planned: &KnownCase) -> Vec<Workspace> {
        let (code, root, own) = (self.code, planned.case.tree.root, planned.case.workspace.name());
        let evaluate = |workspace: &Workspace| {
            Snapshot::of(code, &RootCase::unplanned(root, planned.case.passed.clone(), workspace.clone())).reads
        };
        let find = || match own {
            _ if !workspaces::has_several(code, root, own, &planned.snapshot(code).reads) => Vec::new(),
            Some(own) => workspaces::others(code, root, (own, &planned.snapshot(code).reads), evaluate),
            None => vec![Workspace::Other(None)],
        };
        self.other_workspaces.borrow_mut().entry(root).or_insert_with(find).clone()
    }

    /// How many variables both files set.
    fn shared_variables(&self, one: &Path, other: &Path) -> usize {
        let [one, other] = [one, other].map(|file| self.code.variable_file(file).unwrap_or_default());
        one.keys().filter(|name| other.contains_key(*name)).count()
    }

    /// Of `common.tfvars` and `prod.tfvars`, `dev.tfvars` takes the place of the one that sets the same variables.
    fn instead_of_one(&self, passed: &[PathBuf], file: PathBuf) -> Vec<PathBuf> {
        let replaced = passed.iter().max_by_key(|other| self.shared_variables(other, &file));
        passed.iter().filter(|other| Some(*other) != replaced).cloned().chain([file]).collect()
    }

    /// What may read the file and is not understood, as far as the graph and these cases show.
    pub fn unreadable_reader(&self, file: &SourceFile, cases: &[Rc<KnownCase>]) -> Option<OtherReader> {
        let uses = self.code.uses;
        let unreadable = |name: &str, root: Option<&Path>, at| OtherReader {
            kind: ReaderKind::Unreadable,
            name: name.to_owned(),
            root: root.map(Path::to_owned),
            variable_file: None,
            is_in_other_workspace: false,
            at,
        };
        let mut folders = self.holders_of(file).to_vec();
        for known in cases.iter().filter(|_| !file.is_module_file()) {
            let reads = &known.snapshot(self.code).reads;
            folders.extend(reads.data.iter().filter(|(path, _)| *path == file.path).map(|(_, folder)| *folder));
            if let Some(read) = reads.unknown.iter().find(|read| may_be_read(read, file)) {
                let item = read
                    .place
                    .as_ref()
                    .and_then(|place| if let Anchor::Argument(item) = place.anchor { Some(item) } else { None });
                let at = item.and_then(|item| self.code.files.line_of_item(item));
                return Some(unreadable(
                    "a function that reads a file",
                    Some(&uses.graph[known.case.tree.root].directory),
                    at,
                ));
            }
        }
        let is_unclear =
            |&id: &FolderId| uses.graph[id].is_live && (uses.outline(id).is_none() || uses.origins(id).has_unread_call);
        if folders.iter().any(is_unclear) {
            return Some(unreadable("a use of the module", None, None));
        }
        let is_it = |path: &Path| !file.is_module_file() && self.code.files.real_path(path) == file.path;
        let has_other_readers =
            uses.graph.parents.iter().any(|parent| parent.has_other_readers && is_it(&parent.user_file.path));
        has_other_readers.then(|| unreadable("a file that includes it", None, None))
    }

    fn holders_of(&self, file: &SourceFile) -> &[FolderId] {
        let all = || {
            let (graph, mut holders) = (self.code.uses.graph, HashMap::<_, Vec<_>>::default());
            for id in graph.ids() {
                for member in &graph[id].members {
                    let path = member.user_file().map_or(&member.file.path, |file| &file.path);
                    holders.entry(path.clone()).or_default().push(id);
                }
            }
            holders
        };
        if file.is_module_file() {
            self.holders.get_or_init(all).get(&file.path).map_or(&[], Vec::as_slice)
        } else {
            &[]
        }
    }

    fn is_library(&self, id: FolderId) -> bool {
        let uses = self.code.uses;
        uses.graph[id].is_live && self.reads_files()[id.0] && uses.origins(id).libraries.contains(&id)
    }

    fn reads_files(&self) -> &[bool] {
        self.reads_files.get_or_init(|| {
            let uses = self.code.uses;
            let mut reads = vec![false; uses.graph.folders.len()];
            for id in
                uses.graph.ids().filter(|&id| uses.graph[id].members.iter().any(|member| reads_a_file(&member.file)))
            {
                let origins = uses.origins(id);
                origins.roots.iter().chain(&origins.libraries).for_each(|start| reads[start.0] = true);
            }
            reads
        })
    }
}

/// Whether it calls a function such as `file` or `templatefile`.
pub(super) fn reads_a_file(file: &ConfigFile) -> bool {
    let is_read = |reference: &Reference| matches!(reference, Reference::Call(name) if name.contains("file"));
    let has_read = |item: Item| {
        memchr::memmem::find(item.body_bytes(), b"file").is_some() && item.references().iter().any(is_read)
    };
    file.document.items().any(has_read)
}

/// A path whose end is not known is taken to lead only to a file of the kind that it is read as.
fn may_be_read(read: &UnknownRead, file: &SourceFile) -> bool {
    let is_configuration =
        !file.is_data && file.path.extension().is_some_and(|each| each == "hcl") && !file.path.ends_with(UNIT_FILE);
    let is_of_its_kind = match read.read_as {
        ReadAs::Text => false,
        ReadAs::Data => file.is_data,
        ReadAs::Configuration => is_configuration,
    };
    let fits = |path: &String| {
        (is_of_its_kind || !path.ends_with(UNKNOWN_TEXT)) && PathPattern::new(path, None).fits(&file.path)
    };
    spellings(&read.path, UNKNOWN_TEXT).iter().any(fits)
}

//! The ways in which a root is run, each of which is compared by itself.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::both::Both;
use super::edits::{EditedValue, EditsSince};
use super::evaluation::RootEvaluation;
use super::lines::LineFinder;
use super::reach::RootToCompare;
use super::walk::{CaseWalk, EditsWithTrails};
use super::watched::{Watch, WatchedModules};
use crate::config::terraform::{Declaration, is_variable_file};
use crate::config::terragrunt::TracedUnit;
use crate::project::FolderId;
use crate::project::trace::variables::{RootCase, VariableReader, Workspace};
use crate::project::trace::version::{CodeVersion, ModuleTree, RootReads, RootView};
use crate::project::trace::workspaces;
use crate::project::values::Uses;

/// A `.tfvars` file of such a name is passed before that of each environment.
const SHARED_FILES: [&str; 6] = ["common", "global", "shared", "base", "default", "defaults"];

pub(super) struct RootComparison<'a> {
    /// Of the whole project.
    uses: &'a Uses<'a>,
    versions: Both<&'a CodeVersion<'a>>,
    /// The root module that is run in each directory.
    roots: Both<HashMap<&'a Path, FolderId>>,
    watch: &'a Watch<'a>,
    found: RefCell<EditsWithTrails>,
}

impl<'a> RootComparison<'a> {
    pub fn new(uses: &'a Uses<'a>, versions: Both<&'a CodeVersion<'a>>, watch: &'a Watch<'a>) -> Self {
        let roots = versions.map(|version| {
            let graph = version.uses.graph;
            let plain = graph.plain.iter().map(|(directory, id)| (directory.as_path(), *id));
            plain.chain(graph.units.iter().map(|node| (node.unit.directory(), node.folders[0]))).collect()
        });
        Self { uses, versions, roots, watch, found: RefCell::default() }
    }

    pub fn add_root(&self, root: &RootToCompare) {
        // All that a new root has is new.
        let Some(ids) = self.roots.as_ref().map(|roots| roots.get(&*root.directory).copied()).transpose() else {
            return;
        };
        let (tree, modules) = (ModuleTree::new(ids.new), WatchedModules::new(self.watch));
        let view = RootView::new(self.versions.new, &tree, None);
        let has_watched = !modules.of(&view, RootView::ROOT).is_empty();
        if root.has_retargeted_link && has_watched || self.has_edits_out_of_sight(ids, has_watched) {
            let edits = &mut self.found.borrow_mut().edits;
            edits.not_compared.insert(root.id);
            edits.maybe_edited.insert((root.id, None));
        }
        for passed in if has_watched { self.variable_files(root, &view) } else { Vec::new() } {
            let in_workspace =
                |workspace: &Workspace| self.compare_case(root, ids.zip(passed.as_ref()), workspace, &modules);
            in_each_workspace(self.versions.new, ids.new, in_workspace);
        }
    }

    /// Whether a unit passes other values than before, and they cannot be followed to what it ignores.
    fn has_edits_out_of_sight(&self, ids: Both<FolderId>, has_watched: bool) -> bool {
        let nodes = self.versions.zip(ids).map(|(version, id)| version.uses.graph.unit_of(id));
        let (Some(nodes), graph) = (nodes.transpose(), self.versions.new.uses.graph) else { return false };
        let has_list = |id: &FolderId| {
            let mut declared = graph[*id].members.iter().flat_map(|member| &member.file.resources);
            graph[*id].ours().is_some() || declared.any(Declaration::has_list)
        };
        let lacks_code = [nodes.old, nodes.new].iter().any(|node| node.missing_code.is_some() || node.is_outlined);
        let generates_variables = nodes.new.unit.generates_variable_file();
        let units = || self.versions.zip(ids).map(|(version, id)| version.unit(id)).transpose();
        let generated = |unit: &TracedUnit| -> Vec<_> {
            unit.settings
                .iter()
                .filter(|(name, ..)| name.starts_with("generate"))
                .map(|(.., value)| value.clone())
                .collect()
        };
        let has_edits = || {
            units().is_some_and(|units| {
                lacks_code && units.old.inputs != units.new.inputs
                    || generates_variables && units.as_ref().map(|unit| generated(unit)).differ()
            })
        };
        (lacks_code || generates_variables) && (has_watched || nodes.new.folders.iter().any(has_list)) && has_edits()
    }

    /// What is passed to the root in each of its cases.
    fn variable_files(&self, root: &RootToCompare, view: &RootView) -> Vec<Both<Vec<PathBuf>>> {
        let Some(reader) = VariableReader::new(view) else { return Vec::new() };
        let is_for_this_root = |file: &&PathBuf| {
            let (declared, undeclared) = reader.declared_in(file);
            declared > 0 && (file.starts_with(&root.directory) || declared > undeclared)
        };
        let (mut shared, mut own): (Vec<_>, Vec<_>) = root.variable_files.iter().partition(|file| is_shared(file));
        shared.retain(is_for_this_root);
        // The other files need not even be read.
        if let Some(only) = root.only.as_ref().filter(|only| !only.iter().any(|file| is_shared(file))) {
            own = only.iter().collect();
        }
        own.retain(is_for_this_root);

        let earlier = &self.versions.old.options.disk;
        let case = |own: Option<&PathBuf>| {
            let new: Vec<_> = shared.iter().copied().chain(own).cloned().collect();
            Both { old: new.iter().filter(|file| earlier.exists(file)).cloned().collect(), new }
        };
        // A new file is a new environment, unless it is the first one: then it holds what the code used to.
        let had_files = root.variable_files.iter().any(|file| earlier.exists(file) && !is_shared(file))
            || earlier
                .earlier
                .keys()
                .any(|file| is_variable_file(&file.to_string_lossy()) && !self.versions.new.options.disk.exists(file));
        match own[..] {
            [] if root.only.is_none() || !shared.is_empty() => vec![case(None)],
            [first]
                if !had_files && root.variable_files.iter().filter(is_for_this_root).count() == shared.len() + 1 =>
            {
                vec![case(Some(first))]
            }
            _ => own.into_iter().filter(|file| earlier.exists(file)).map(|file| case(Some(file))).collect(),
        }
    }

    /// Returns what the new version has read.
    fn compare_case(
        &self,
        root: &RootToCompare,
        runs: Both<(FolderId, &Vec<PathBuf>)>,
        workspace: &Workspace,
        modules: &WatchedModules,
    ) -> RootReads {
        let cases = runs.map(|(id, passed)| {
            RootCase::unplanned(id, passed.clone(), workspace.clone()).taking_defaults(!root.is_library)
        });
        let views = self
            .versions
            .zip(cases.as_ref())
            .map(|(version, case)| RootView::new(version, &case.tree, workspace.name()));
        let Both { old, new: Some(new) } =
            views.as_ref().zip(cases.as_ref()).map(|(view, case)| RootEvaluation::new(view, case))
        else {
            return RootReads::default();
        };
        let found = &mut self.found.borrow_mut();
        let failed = CaseWalk::new((self.uses, root.id), modules, old, new, found).compare();
        RootReads { failed, ..views.new.reads.take() }
    }

    pub fn finish(self) -> EditsSince {
        let EditsWithTrails { edits, trails } = self.found.into_inner();
        let lines = LineFinder::new(self.versions).lines(&trails);
        let values = edits.values.into_iter().zip(lines).map(|(value, line)| EditedValue { line, ..value }).collect();
        EditsSince { values, ..edits }
    }
}

fn is_shared(file: &Path) -> bool {
    file.file_prefix().is_some_and(|name| SHARED_FILES.iter().any(|shared| name == *shared))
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

//! The `.tfvars` files that a pipeline may pass to a root with `-var-file`. Each is one alternative, taken whole.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::usage::{Cases, ProofScope};
use super::uses::Uses;
use super::variable_files::{VariableFile, loading_order};
use crate::config::terraform::{Outline, SymbolKind};
use crate::project::FolderId;

#[derive(Default)]
pub(super) struct Alternatives {
    /// `None` stands for those that are meant for the root, and set none of the variables in question.
    pub proving: Vec<Option<PathBuf>>,
    pub objecting: Vec<PathBuf>,
}

/// The files that belong to no root. Any root may be run with them.
pub(super) struct Unowned {
    files: Vec<UnownedFile>,
    /// For each variable, the positions of the files that set it.
    setting: HashMap<String, Vec<usize>>,
    /// The positions of the files that cannot be read.
    broken: Vec<usize>,
}

struct UnownedFile {
    file: Arc<VariableFile>,
    proves: ProofScope,
}

/// The files that belong to no root, as far as some variables go.
pub(super) struct UnownedFor {
    /// The positions of all that set one of them.
    all: BTreeSet<usize>,
    /// One file for each different set of values.
    distinct: Vec<Arc<VariableFile>>,
}

/// The files of one plain root, by the variables that they set and the root does not declare. Such a file may be meant for a
/// root above or below that one.
pub(super) type Misplaced = HashMap<String, Vec<PathBuf>>;

impl<'a> Uses<'a> {
    /// `takes_any` is false for a unit that names the files that it passes.
    pub(super) fn alternatives(
        &self,
        id: FolderId,
        outline: &Outline,
        variables: &BTreeSet<String>,
        (cases, takes_any): (Cases, bool),
    ) -> Alternatives {
        let directory = self.graph[id].directory.as_path();
        let may_prove = |path: &Path| self.proof_of_path(path).holds_in(directory);
        let is_loaded = |path: &Path| path.parent() == Some(directory) && loading_order(path).is_some();
        let is_declared = |name: &String| outline.get(SymbolKind::Variable, name).is_some();

        let owned = self.files_by_owner().get(&Some(directory.to_owned())).into_iter().flatten();
        let owned = owned.filter(|path| !is_loaded(path) && (cases == Cases::Possible || may_prove(path)));
        let unowned = takes_any.then(|| self.unowned_for(variables));
        let mut has_other = unowned.iter().any(|unowned| self.has_other_unowned(outline, unowned));
        let shared = unowned.iter().flat_map(|unowned| &unowned.distinct).cloned();

        let mut found = Alternatives::default();
        for file in owned.map(|path| self.variable_file(path)).chain(shared) {
            let is_proof = || may_prove(&file.path) && !self.sources.is_ignored(&file.path);
            if !variables.iter().any(|name| file.sets(name)) {
                has_other = has_other || file.names().any(is_declared) && is_proof();
            } else if is_proof() {
                found.proving.push(Some(file.path.clone()));
            } else if cases == Cases::Possible {
                found.objecting.push(file.path.clone());
            }
        }
        if cases == Cases::Possible && takes_any {
            let mut near = BTreeSet::new();
            for misplaced in self.owners_near(directory).map(|owner| self.misplaced_files(owner)) {
                near.extend(variables.iter().filter_map(|name| misplaced.get(name)).flatten().cloned());
            }
            found.objecting.extend(near);
            let linked = self.graph.aliases.iter().filter(|(alias, _)| alias.starts_with(directory));
            let linked = linked.flat_map(|(_, folder)| &self.graph[*folder].variable_files);
            found.objecting.extend(
                linked.filter(|path| variables.iter().any(|name| self.variable_file(path).sets(name))).cloned(),
            );
        }
        if has_other {
            found.proving.push(None);
        }
        found
    }

    fn unowned(&self) -> &Unowned {
        self.unowned.get_or_init(|| {
            let mut unowned = Unowned { files: Vec::new(), setting: HashMap::default(), broken: Vec::new() };
            for (position, path) in self.files_by_owner().get(&None).into_iter().flatten().enumerate() {
                let file = self.variable_file(path);
                file.names().for_each(|name| unowned.setting.entry(name.clone()).or_default().push(position));
                unowned.broken.extend(file.broken_path().map(|_| position));
                unowned.files.push(UnownedFile { file, proves: self.proof_of_path(path) });
            }
            unowned
        })
    }

    fn unowned_for(&self, variables: &BTreeSet<String>) -> Arc<UnownedFor> {
        self.unowned_for.get(variables.clone(), || {
            let Unowned { files, setting, broken } = self.unowned();
            let may_set =
                broken.iter().filter(|&&position| variables.iter().any(|name| files[position].file.sets(name)));
            let all: BTreeSet<_> =
                variables.iter().filter_map(|name| setting.get(name)).flatten().chain(may_set).copied().collect();
            let (mut distinct, mut seen) = (Vec::new(), HashSet::default());
            for UnownedFile { file, proves } in all.iter().map(|&position| &files[position]) {
                let values: Vec<_> = variables.iter().map(|name| file.get(name).map(|(value, _)| value)).collect();
                if seen.insert((values, proves, self.sources.is_ignored(&file.path))) {
                    distinct.push(Arc::clone(file));
                }
            }
            Arc::new(UnownedFor { all, distinct })
        })
    }

    /// Whether a file that sets none of the variables in question may be meant for the root.
    fn has_other_unowned(&self, root: &Outline, in_question: &UnownedFor) -> bool {
        let Unowned { files, setting, .. } = self.unowned();
        let mut meant = root.names(SymbolKind::Variable).filter_map(|name| setting.get(name)).flatten();
        meant.any(|position| {
            let UnownedFile { file, proves } = &files[*position];
            *proves == ProofScope::All && !in_question.all.contains(position) && loading_order(&file.path).is_none()
        })
    }

    /// The directories above this one, and those in or below it that own files.
    fn owners_near<'s>(&'s self, directory: &'s Path) -> impl Iterator<Item = &'s Path> {
        let from_here =
            self.files_by_owner().range(Some(directory.to_owned())..).filter_map(|(owner, _)| owner.as_deref());
        directory.ancestors().skip(1).chain(from_here.take_while(move |owner| owner.starts_with(directory)))
    }

    fn misplaced_files(&self, owner: &Path) -> Arc<Misplaced> {
        let Some(&id) = self.graph.plain.get(owner) else { return Arc::default() };
        self.misplaced.get(id, || {
            let mut by_name = Misplaced::default();
            let paths = self.files_by_owner().get(&Some(owner.to_owned())).filter(|_| self.is_root(id));
            if let Some(paths) = paths
                && let Some(outline) = self.outline(id)
            {
                for path in paths {
                    let file = self.variable_file(path);
                    for name in file.names().filter(|name| outline.get(SymbolKind::Variable, name).is_none()) {
                        by_name.entry(name.clone()).or_default().push(path.clone());
                    }
                }
            }
            Arc::new(by_name)
        })
    }

    pub(super) fn variable_file(&self, path: &Path) -> Arc<VariableFile> {
        let read = || self.variable_files.get(path.to_owned(), || Arc::new(VariableFile::read(self.sources, path)));
        self.variable_files.known(path).unwrap_or_else(read)
    }

    /// The files that belong to the root or unit in this directory, or without one to none, and that Terraform does
    /// not load by itself.
    pub fn files_to_pass(&self, owner: Option<&Path>) -> impl Iterator<Item = &PathBuf> {
        let has_code =
            |directory: &Path| self.graph.plain.get(directory).is_some_and(|&id| !self.graph[id].members.is_empty());
        let files = self.files_by_owner().get(&owner.map(Path::to_owned)).into_iter().flatten();
        files.filter(move |path| {
            loading_order(path).is_none() || path.parent() != owner && !path.parent().is_some_and(has_code)
        })
    }

    /// A file belongs to the nearest root or unit at or above it.
    fn files_by_owner(&self) -> &BTreeMap<Option<PathBuf>, Vec<PathBuf>> {
        self.by_owner.get_or_init(|| {
            let graph = self.graph;
            let units: HashSet<_> = graph.units.iter().flat_map(|node| node.unit.path.parent()).collect();
            let is_root = |directory: &&Path| {
                units.contains(directory) || graph.plain.get(*directory).is_some_and(|&id| self.is_root(id))
            };
            let mut by_owner: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for folder in graph.folders.iter().filter(|folder| !folder.variable_files.is_empty()) {
                let owner = folder.directory.ancestors().find(is_root);
                by_owner.entry(owner.map(Path::to_owned)).or_default().extend_from_slice(&folder.variable_files);
            }
            by_owner
        })
    }
}

//! The `.tfvars` files that a pipeline may pass to a root with `-var-file`. Each is one alternative, taken whole.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::usage::Cases;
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

/// The files that belong to no root, as far as some variables go. Any root may be run with them.
pub(super) struct Unowned {
    /// One file for each different set of values.
    setting: Vec<Arc<VariableFile>>,
    /// What the other files set.
    other_names: HashSet<String>,
}

/// A file that sets a variable which its plain root does not declare. It may be meant for a root above or below that one.
pub(super) struct Misplaced {
    path: PathBuf,
    owner: PathBuf,
}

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
        let unowned = takes_any.then(|| self.unowned(variables));
        let mut has_other = unowned
            .iter()
            .any(|unowned| outline.names(SymbolKind::Variable).any(|name| unowned.other_names.contains(name)));
        let shared = unowned.iter().flat_map(|unowned| &unowned.setting).cloned();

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
            let is_near = |owner: &Path| owner.starts_with(directory) || directory.starts_with(owner);
            let misplaced = variables.iter().filter_map(|name| self.misplaced_files().get(name)).flatten();
            let near: BTreeSet<_> = misplaced.filter(|each| is_near(&each.owner)).map(|each| &each.path).collect();
            found.objecting.extend(near.into_iter().cloned());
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

    fn unowned(&self, variables: &BTreeSet<String>) -> Arc<Unowned> {
        self.unowned.get(variables.clone(), || {
            let (mut setting, mut other_names, mut seen) = (Vec::new(), HashSet::default(), HashSet::default());
            for path in self.files_by_owner().get(&None).into_iter().flatten() {
                let (file, proves) = (self.variable_file(path), self.proof_of_path(path));
                if variables.iter().any(|name| file.sets(name)) {
                    let values: Vec<_> = variables.iter().map(|name| file.get(name).map(|(value, _)| value)).collect();
                    if seen.insert((values, proves, self.sources.is_ignored(path))) {
                        setting.push(file);
                    }
                } else if proves.holds_in(Path::new("")) && loading_order(path).is_none() {
                    other_names.extend(file.names().cloned());
                }
            }
            Arc::new(Unowned { setting, other_names })
        })
    }

    /// By the variable that the owner lacks.
    fn misplaced_files(&self) -> &HashMap<String, Vec<Misplaced>> {
        self.misplaced.get_or_init(|| {
            let mut by_name: HashMap<_, Vec<_>> = HashMap::default();
            for (owner, paths) in self.files_by_owner() {
                let root = owner.as_ref().and_then(|owner| self.graph.plain.get(owner)).filter(|&&id| self.is_root(id));
                let Some((owner, outline)) = owner.as_ref().zip(root.and_then(|&id| self.outline(id))) else {
                    continue;
                };
                for path in paths {
                    for name in self
                        .variable_file(path)
                        .names()
                        .filter(|name| outline.get(SymbolKind::Variable, name).is_none())
                    {
                        by_name
                            .entry(name.clone())
                            .or_default()
                            .push(Misplaced { path: path.clone(), owner: owner.clone() });
                    }
                }
            }
            by_name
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
    fn files_by_owner(&self) -> &HashMap<Option<PathBuf>, Vec<PathBuf>> {
        self.by_owner.get_or_init(|| {
            let graph = self.graph;
            let units: HashSet<_> = graph.units.iter().flat_map(|node| node.unit.path.parent()).collect();
            let is_root = |directory: &&Path| {
                units.contains(directory) || graph.plain.get(*directory).is_some_and(|&id| self.is_root(id))
            };
            let mut by_owner: HashMap<_, Vec<_>> = HashMap::default();
            for folder in graph.folders.iter().filter(|folder| !folder.variable_files.is_empty()) {
                let owner = folder.directory.ancestors().find(is_root);
                by_owner.entry(owner.map(Path::to_owned)).or_default().extend_from_slice(&folder.variable_files);
            }
            by_owner
        })
    }
}

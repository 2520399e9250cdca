//! A folder whose edges still name directories, because their folders may not exist yet.

use std::cell::LazyCell;
use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use crate::config::terraform::{ModuleCall, Outline, OwnValues, UNKNOWN_TEXT};
use crate::language::address::ModulePath;
use crate::project::directory::{BrokenFile, Directory};
use crate::project::graph::{Call, CallTarget, FileOrigin, Folder, Member, Relation};
use crate::project::unknown::called_directories;
use crate::project::unknown::{UnknownUse, Used};

/// Modules that each call the next one twice have more paths than anyone could list.
const MOST_PATHS: usize = 16;

pub(super) struct FolderDraft {
    pub folder: Folder,
    pub edges: Vec<PendingEdge>,
}

/// An edge of the graph whose end is still a path.
pub(super) enum PendingEdge {
    /// The call at this position leads to this directory.
    Call(usize, PathBuf),
    GuessedCall(PathBuf),
    Unknown(UnknownUse),
    Base(PathBuf, Relation),
    Overlay(PathBuf),
}

impl FolderDraft {
    /// A folder with no files, that takes its settings and its lock file from `directory`.
    pub fn in_directory(directory: &Directory) -> Self {
        let folder = Folder {
            directory: directory.path.clone(),
            found_by: directory.found_by,
            settings: Arc::clone(&directory.settings),
            lock: directory.lock.clone(),
            ..Folder::default()
        };
        Self { folder, edges: Vec::new() }
    }

    pub fn plain(directory: &Directory) -> Self {
        let mut draft = Self::in_directory(directory);
        draft.folder.variable_files.clone_from(&directory.variable_files);
        draft.folder.has_own_lock = directory.has_own_lock();
        draft.folder.members.reserve_exact(directory.files.len());
        for listed in directory.files.iter().filter(|listed| !listed.is_broken_and_left_out()) {
            match &listed.content {
                Ok(file) => {
                    let origin = FileOrigin::Own(Arc::clone(&listed.user_file));
                    draft.folder.members.push(Member { file: Arc::clone(file), origin, reported_at: None });
                }
                Err(broken) => draft.add_broken(broken),
            }
        }
        // What a broken unit generates may override any file beside it.
        if let Some(Err(broken)) = directory.unit.as_ref().map(|unit| &unit.content) {
            draft.add_broken(broken);
        }
        draft.edges.extend(directory.unknown_uses.iter().cloned().map(PendingEdge::Unknown));
        for file in draft.folder.members.iter().map(|member| &member.file) {
            for block in file.unknown_blocks() {
                let uses = UnknownUse::in_text(&file.document.text.str(block.body()), &file.path.as_path().into());
                draft.edges.extend(uses.into_iter().map(PendingEdge::Unknown));
            }
        }
        let local_calls = draft.read_calls(&directory.path);
        draft.point_to(local_calls);
        draft
    }

    pub fn add_broken(&mut self, broken: &Arc<BrokenFile>) {
        self.edges.extend(broken.called.iter().cloned().map(PendingEdge::GuessedCall));
        self.folder.unread_constraints = Some(broken.user_file.path.as_path().into());
        self.folder.broken.push(Arc::clone(broken));
    }

    /// Fills in the calls, in name order, as remote ones. Returns the position and the directory of each
    /// that is local, given that of the folder.
    pub fn read_calls(&mut self, directory: &Path) -> Vec<(usize, PathBuf)> {
        let mut members: Vec<_> = self.folder.members.iter().enumerate().collect();
        members.sort_by_key(|(_, member)| member.file.name.is_override());
        let mut by_name: BTreeMap<&str, (usize, usize, &ModuleCall)> = BTreeMap::new();
        for (position, member) in members {
            for (block, call) in member.file.calls.iter().enumerate() {
                // An override file's block counts only if it gives the call another source.
                if call.source.is_some() || !by_name.contains_key(call.name.as_str()) {
                    by_name.insert(&call.name, (position, block, call));
                }
            }
        }
        let outline = || Outline::of(&self.folder.members.iter().map(|member| &member.file).collect::<Vec<_>>());
        let values = LazyCell::new(|| OwnValues::new(outline().unwrap_or_default().into()));
        let mut local_calls = Vec::new();
        for (position, (member, block, call)) in by_name.into_values().enumerate() {
            let Member { file, .. } = &self.folder.members[member];
            let computed = || file.document.item(call.block).argument("source").map(|source| values.spellings(source));
            let possible = call.source.clone().map(|source| vec![source]).or_else(computed).unwrap_or_default();
            let source = possible.first().filter(|only| possible.len() == 1 && !only.contains(UNKNOWN_TEXT)).cloned();
            let module = source.as_ref().and_then(|source| ModuleCall::local_module_at(source, directory));
            // Terraform installs a module at an absolute path like a remote one, but it is the same code.
            let is_absolute = |source: &String| Path::new(source).has_root() || source.starts_with("file:");
            if source.as_ref().is_none_or(is_absolute) {
                let by = file.path.as_path().into();
                let uses =
                    possible.iter().filter_map(|each| UnknownUse::of_source(each, Some(directory), Used::Module, &by));
                let except = Some(directory.to_owned());
                self.edges.extend(uses.map(|each| PendingEdge::Unknown(UnknownUse { except: except.clone(), ..each })));
            }
            // The user's vendored copy is someone else's code, and is linked as such.
            if call.vendored.is_none() || self.folder.members[member].user_file().is_none() {
                local_calls.extend(module.map(|module| (position, module)));
            }
            self.folder.calls.push(Call { name: call.name.clone(), source, member, block, target: CallTarget::Remote });
        }
        if self.folder.calls.iter().any(|call| call.source.is_none()) {
            // Such a source is most likely spelled out in a default, and its module must suit these providers.
            let texts = self.folder.members.iter().map(|member| member.file.document.text.whole());
            self.edges
                .extend(texts.flat_map(|text| called_directories(&text, directory)).map(PendingEdge::GuessedCall));
        }
        local_calls
    }

    /// Turns the calls' targets from positions among drafts into ids. The first draft gets the id `first`.
    pub fn shift_targets(&mut self, first: usize) {
        for call in &mut self.folder.calls {
            if let CallTarget::Folder(sibling) = &mut call.target {
                sibling.0 += first;
            }
        }
    }

    pub fn point_to(&mut self, local_calls: Vec<(usize, PathBuf)>) {
        self.edges.extend(local_calls.into_iter().map(|(position, module)| PendingEdge::Call(position, module)));
    }
}

/// Gives each draft the calls that lead to it. The first is reached by `start`, and a call's target is a position in `drafts`.
pub(super) fn add_paths(drafts: &mut IndexMap<PathBuf, FolderDraft>, start: ModulePath) {
    let mut pending = VecDeque::from([(0, start)]);
    while let Some((position, path)) = pending.pop_front() {
        let folder = &mut drafts[position].folder;
        if folder.paths.len() < MOST_PATHS {
            pending.extend(folder.calls.iter().filter_map(|call| Some((call.folder()?.0, path.child(&call.name)))));
            folder.paths.push(path);
        }
    }
}

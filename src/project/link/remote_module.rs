//! The folders of a remote module that a `module` block calls: the module, and the local modules that it calls.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use super::draft::{FolderDraft, add_paths};
use super::loader::Loader;
use crate::config::overrides::is_our_file_name;
use crate::config::terraform::ModuleCall;
use crate::config::terragrunt::NoCode;
use crate::language::address::ModulePath;
use crate::project::graph::{
    Call, CallTarget, FileOrigin, Folder, FolderId, FolderKind, Graph, Member, MissingCode, ReportedAt,
};
use crate::system::problem::Problem;

pub(super) struct RemoteModule {
    /// The folders, by the directory that each was read from. The called module's comes first.
    pub drafts: IndexMap<PathBuf, FolderDraft>,
    pub reported_at: Arc<ReportedAt>,
}

/// The `module` block of a call.
pub(super) fn block_of<'f>(folder: &'f Folder, call: &Call) -> Option<&'f ModuleCall> {
    folder.members[call.member].file.calls.get(call.block)
}

/// Where findings about the called module are shown.
pub(super) fn reported_at_call(folder: &Folder, call: &Call) -> Arc<ReportedAt> {
    let Member { file, reported_at, .. } = &folder.members[call.member];
    let span = block_of(folder, call).map(|block| file.document.item(block.block).header()).unwrap_or_default();
    let own = || ReportedAt { path: file.path.clone(), text: file.document.text.clone(), span, is_heredoc: false };
    reported_at.clone().filter(|reported_at| !reported_at.is_heredoc).unwrap_or_else(|| Arc::new(own()))
}

impl RemoteModule {
    /// Reads `module`, which lies in the download `root`. Overrides of ours that lie there are passed over.
    pub fn read(
        loader: &Loader,
        caller: &Folder,
        call: &Call,
        root: &Path,
        module: &Path,
    ) -> Result<Self, MissingCode> {
        let mut tree = Self { drafts: IndexMap::new(), reported_at: reported_at_call(caller, call) };
        tree.add(loader, caller, module)?.ok_or(MissingCode::Remote(NoCode::Empty))?;
        let mut next = 0;
        while let Some((directory, draft)) = tree.drafts.get_index_mut(next) {
            for (position, child) in draft.read_calls(&directory.clone()) {
                tree.drafts[next].folder.calls[position].target = match child.starts_with(root) {
                    true => tree
                        .add(loader, caller, &child)?
                        .map_or(CallTarget::Missing, |child| CallTarget::Folder(FolderId(child))),
                    false => CallTarget::NotCopied,
                };
            }
            next += 1;
        }
        add_paths(&mut tree.drafts, caller.paths.first().unwrap_or(&ModulePath::ROOT).child(&call.name));
        Ok(tree)
    }

    /// The position of a directory's draft. `None` if it holds no configuration.
    fn add(&mut self, loader: &Loader, caller: &Folder, directory: &Path) -> Result<Option<usize>, MissingCode> {
        if let Some(position) = self.drafts.get_index_of(directory) {
            return Ok(Some(position));
        }
        let mut members = self.members_in(loader, directory).map_err(|problem| MissingCode::Broken(problem.into()))?;
        members.retain(|member| !is_our_file_name(&member.file.name.full));
        if members.is_empty() {
            return Ok(None);
        }
        let folder = Folder {
            directory: directory.to_owned(),
            settings: Arc::clone(&caller.settings),
            members,
            ..Folder::default()
        };
        Ok(Some(self.drafts.insert_full(directory.to_owned(), FolderDraft { folder, edges: Vec::new() }).0))
    }

    pub fn members_in(&self, loader: &Loader, directory: &Path) -> Result<Vec<Member>, Problem> {
        let member =
            |file| Member { file, origin: FileOrigin::Foreign, reported_at: Some(Arc::clone(&self.reported_at)) };
        let files = loader.foreign_files(directory)?;
        files.iter().map(|listed| listed.content.clone().map(member).map_err(|broken| broken.problem.clone())).collect()
    }

    pub fn add_to(self, graph: &mut Graph, kind: &FolderKind) -> Vec<FolderId> {
        let first = graph.folders.len();
        for mut draft in self.drafts.into_values() {
            draft.shift_targets(first);
            graph.folders.push(Folder { kind: kind.clone(), ..draft.folder });
        }
        (first..graph.folders.len()).map(FolderId).collect()
    }
}

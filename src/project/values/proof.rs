//! What can prove something about a module, and what can only object.

use std::path::Path;
use std::sync::Arc;

use super::callers::Edge;
use super::usage::{Cases, ProofScope};
use super::uses::Uses;
use crate::project::{FolderId, FolderKind, LeftOut, Member, UserFile};
use crate::system::paths::{lies_in, relative};

/// Code in a folder with such a name shows how a module could be used, and not how it is.
const EXAMPLES: [&str; 4] = ["example", "examples", "test", "tests"];

impl Uses<'_> {
    /// By its path alone. Where the project itself lies does not count.
    pub(super) fn proof_of_path(&self, path: &Path) -> ProofScope {
        let Some(root) = self.graph.roots.iter().find(|root| lies_in(path, root)) else { return ProofScope::All };
        let is_apart = |each: &&Path| {
            let name = each.file_name().unwrap_or_default();
            name.as_encoded_bytes().starts_with(b".") || EXAMPLES.iter().any(|example| name == *example)
        };
        let apart = path.ancestors().take_while(|each| each.as_os_str().len() > root.as_os_str().len()).find(is_apart);
        apart.map_or(ProofScope::All, |folder| ProofScope::Within(folder.into()))
    }

    /// For the chains of calls that start in the folder.
    pub(super) fn proof_of_folder(&self, id: FolderId) -> ProofScope {
        let folder = &self.graph[id];
        let unit =
            self.graph.unit_of(id).map(|node| node.stack_use.as_ref().map_or(&node.user_file, |used| &used.stack));
        let is_ignored = match unit {
            Some(file) => is_ignored(file),
            None => folder.members.iter().all(|member| member.user_file().is_some_and(is_ignored)),
        };
        let directory = unit.and_then(|file| file.listed().path.parent()).unwrap_or(&folder.directory);
        if is_ignored { ProofScope::Within(directory.into()) } else { self.proof_of_path(directory) }
    }

    /// Whether what starts in `root` says anything about the code in `directory`. An example says nothing of its module.
    pub fn can_prove(&self, root: FolderId, directory: &Path) -> bool {
        self.proof_of_folder(root).holds_in(directory)
    }

    /// Whether Terraform is run in this very folder, by a unit or as a plain root.
    pub fn starts_chains(&self, id: FolderId) -> bool {
        matches!(self.graph[id].kind, FolderKind::Unit { .. }) && !self.graph[id].units.is_empty() || self.is_root(id)
    }

    /// Whether a root that can prove something leads to the folder. Without one, no value is worth following.
    pub(super) fn has_proving_root(&self, id: FolderId) -> bool {
        self.proving_roots(id).iter().any(|proves| proves.holds_in(&self.graph[id].directory))
    }

    /// The chains of calls that lead to the folder must end.
    fn proving_roots(&self, id: FolderId) -> Arc<[ProofScope]> {
        self.proving_roots.get(id, || {
            let mut all: Vec<_> = self.starts_chains(id).then(|| self.proof_of_folder(id)).into_iter().collect();
            for edge in self.callers().of(id).iter().filter(|edge| !matches!(edge, Edge::Unread(_))) {
                if all.contains(&ProofScope::All) {
                    break;
                }
                let above = self.proving_roots(edge.caller());
                let holding = above.iter().filter(|proves| proves.holds_in(&self.graph[id].directory));
                all.extend(holding.filter(|proves| !all.contains(proves)).cloned().collect::<Vec<_>>());
            }
            all.into()
        })
    }

    /// The cases in which to look for what the code sets. A published module's examples are run by nobody.
    pub fn cases_in_use(&self, id: FolderId) -> Cases {
        let is_example = |root: &FolderId| {
            let proves = self.proof_of_folder(*root);
            matches!(&proves, ProofScope::Within(folder) if EXAMPLES[..2].iter().any(|name| folder.ends_with(name)))
        };
        let origins = self.origins(id);
        let is_only_shown = origins.roots == origins.objecting && origins.roots.iter().all(is_example);
        if is_only_shown { Cases::Likely } else { Cases::Possible }
    }

    /// Why the module may be used with values that cannot be worked out, if it may. Every caller that is not
    /// understood, of whatever kind, counts against a proof through this.
    pub(super) fn unknown_use(&self, id: FolderId) -> Option<String> {
        // A source that could be anything is taken to be no root.
        if let Some(user) = self.graph[id].unknown_user.as_ref().filter(|user| user.names_it || !self.is_root(id)) {
            return Some(format!("{} may use this module with values that are not known", self.shown(&user.file)));
        }
        self.callers().of(id).iter().find_map(|edge| match edge {
            Edge::Call(caller, _) if self.outline(*caller).is_some() && self.outline(id).is_some() => {
                self.ignored_code(*caller)
            }
            Edge::StandIn(_) => None,
            Edge::Call(caller, _) | Edge::Unread(caller) => {
                let directory = self.shown(&self.graph[*caller].directory);
                Some(format!("a file in {directory} that may call this module cannot be read"))
            }
        })
    }

    /// Says so if a file that git ignores sets values beside those of the folder's other files.
    pub(super) fn ignored_code(&self, id: FolderId) -> Option<String> {
        let members = &self.graph[id].members;
        let is_left_out = |member: &&Member| member.user_file().is_some_and(is_ignored);
        let has_values = |member: &&Member| {
            member
                .file
                .document
                .items()
                .any(|item| ["locals", "variable", "module"].iter().any(|name| item.is_named(name)))
        };
        let member = members.iter().filter(is_left_out).find(has_values)?;
        (!members.iter().all(|each| is_left_out(&each)))
            .then(|| format!("git ignores {}", self.shown(&member.file.path)))
    }

    /// From the root of its project.
    pub(super) fn shown(&self, path: &Path) -> String {
        let root = self.graph.roots.iter().find(|root| path.starts_with(root)).or(self.graph.roots.first());
        relative(path, root.map_or(path, |root| root))
    }
}

fn is_ignored(file: &Arc<UserFile>) -> bool {
    file.listed().left_out == Some(LeftOut::Ignored)
}

//! Whether a call can be pointed at a vendored copy without breaking a configuration that reads the call.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::loader::Loader;
use crate::config::terraform::Upstream;
use crate::config::terragrunt::ModuleSource;
use crate::project::graph::{Call, Folder, FolderId, Graph, UnitId, UnitNode};
use crate::project::holders::Hindrance;

/// Who else reads the files that hold the calls to be vendored.
#[derive(Default)]
pub(super) struct Readers {
    /// The files that a link leads to.
    linked: HashSet<PathBuf>,
    units: HashMap<PathBuf, Vec<UnitId>>,
    /// For each caller, the names of the calls that can be pointed at a copy, and back.
    written_out: HashMap<FolderId, HashSet<String>>,
    /// For each caller, the calls into whose download one of its files has a path, with that file.
    used_downloads: HashMap<FolderId, HashMap<String, PathBuf>>,
}

/// A copy that is about to be made or replaced.
pub(super) struct Intent<'a> {
    pub caller: FolderId,
    pub call: &'a Call,
    pub upstream: &'a Upstream,
    pub root: &'a Path,
    /// The files that Terraform is known to read, from the root.
    pub read: &'a [PathBuf],
}

impl Readers {
    pub fn of(graph: &Graph, callers: &HashSet<FolderId>) -> Self {
        if callers.is_empty() {
            return Self::default();
        }
        let user_files =
            graph.folders.iter().flat_map(|folder| &folder.members).filter_map(|member| member.user_file());
        let linked = user_files.filter(|user_file| user_file.link.is_some()).map(|user_file| user_file.path.clone());
        let members = callers.iter().flat_map(|&id| &graph[id].members);
        let files = members.filter(|member| !member.file.calls.is_empty()).map(|member| member.file.path.as_path());
        Self {
            linked: linked.collect(),
            units: units_reading(graph, &files.collect()),
            used_downloads: callers.iter().map(|&id| (id, used_downloads(&graph[id]))).collect(),
            written_out: callers.iter().map(|&id| (id, with_one_written_source(&graph[id]))).collect(),
        }
    }

    pub fn hindrance(&self, graph: &Graph, loader: &Loader, intent: &Intent) -> Option<Hindrance> {
        let Intent { caller, call, upstream, root, .. } = *intent;
        let file = &graph[caller].members[call.member].file;
        let fits_a_comment =
            !upstream.source.contains(char::is_whitespace) && !upstream.comment().contains(char::is_control);
        let is_plain = !file.name.is_json && !file.name.is_override() && !file.is_generated;
        let mut units = self.units.get(&file.path).into_iter().flatten().map(|unit| &graph.units[unit.0]);
        if !is_plain || self.linked.contains(&file.path) || !fits_a_comment {
            Some(Hindrance::Call)
        } else if !self.written_out.get(&caller).is_some_and(|names| names.contains(&call.name)) {
            Some(Hindrance::UnclearSource)
        } else if let Some(file) = self.used_downloads.get(&caller).and_then(|used| used.get(&call.name)) {
            Some(Hindrance::DownloadIsUsed(file.clone()))
        } else if let Some(path) = units.find_map(|node| left_behind(node, &file.path, intent)) {
            Some(Hindrance::NotCopied(path))
        } else if loader.would_git_ignore(root) {
            Some(Hindrance::Ignored(root.to_owned()))
        } else {
            None
        }
    }
}

/// Walks up from each file, since there are far fewer of those than there may be units.
fn units_reading(graph: &Graph, files: &HashSet<&Path>) -> HashMap<PathBuf, Vec<UnitId>> {
    let is_in_a_unit = graph.reached_from(graph.units.iter().map(|node| node.folders[0]));
    let mut callers = vec![Vec::new(); graph.folders.len()];
    let mut holders: HashMap<&Path, Vec<FolderId>> = HashMap::default();
    for id in graph.ids().filter(|id| is_in_a_unit[id.0]) {
        graph.children(id).chain(graph.stand_in(id)).for_each(|child| callers[child.0].push(id));
        for member in graph[id].members.iter().filter(|member| files.contains(member.file.path.as_path())) {
            holders.entry(&member.file.path).or_default().push(id);
        }
    }
    let units_above = |mut pending: Vec<FolderId>| {
        let (mut seen, mut units) = (HashSet::default(), BTreeSet::new());
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                units.extend(&graph[id].units);
                pending.extend(&callers[id.0]);
            }
        }
        units.into_iter().collect()
    };
    holders.into_iter().map(|(file, folders)| (file.to_owned(), units_above(folders))).collect()
}

/// The names of the calls whose source and version are plain text in one block.
fn with_one_written_source(caller: &Folder) -> HashSet<String> {
    let mut is_clear: HashMap<&str, bool> = HashMap::default();
    for file in caller.members.iter().map(|member| &member.file) {
        for call in &file.calls {
            let has_version = file.document.item(call.block).argument("version").is_some();
            if has_version || call.source.is_some() {
                let is_written = !has_version || call.version.is_some();
                is_clear.entry(&call.name).and_modify(|is_clear| *is_clear = false).or_insert(is_written);
            }
        }
    }
    is_clear.into_iter().filter(|(_, is_clear)| *is_clear).map(|(name, _)| name.to_owned()).collect()
}

fn used_downloads(caller: &Folder) -> HashMap<String, PathBuf> {
    let mut used = HashMap::default();
    for file in caller.members.iter().map(|member| &member.file) {
        for rest in file.document.text.whole().split(".terraform/modules/").skip(1) {
            // The folder's name is the calls that lead to it, with dots between them.
            let folder = rest.split(['/', '"']).next().unwrap_or(rest);
            used.extend(folder.split('.').map(|name| (name.to_owned(), file.path.clone())));
        }
    }
    used
}

/// A part of the copy that Terragrunt would not take to the folder that it runs in.
fn left_behind(node: &UnitNode, caller: &Path, Intent { root, read, .. }: &Intent) -> Option<PathBuf> {
    let is_beside_caller = caller.parent().is_some_and(|directory| root.starts_with(directory));
    let (Ok(rules), true) = (&node.unit.copy_rules, is_beside_caller) else { return Some(root.to_path_buf()) };
    let copied = match &node.source {
        Some(ModuleSource::Local { root, .. }) if caller.starts_with(root) => root,
        _ => node.unit.path.parent()?,
    };
    read.iter().map(|path| root.join(path)).find(|path| !rules.copies(copied, path))
}

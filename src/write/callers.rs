//! Who else depends on the calls that are about to be pointed at a vendored copy.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use crate::config::terragrunt::ModuleSource;
use crate::project::{Folder, FolderId, Graph, NewCopy, UnitId, UnitNode, VendoredCopy};

#[derive(Default)]
pub(super) struct VendoredCallers {
    /// The files that a link leads to.
    linked: HashSet<PathBuf>,
    units: HashMap<PathBuf, Vec<UnitId>>,
    /// For each caller, the names of the calls that can be pointed at a copy, and back.
    written_out: HashMap<FolderId, HashSet<String>>,
    /// For each caller, the calls into whose download one of its files has a path, with that file.
    used_downloads: HashMap<FolderId, HashMap<String, PathBuf>>,
}

impl VendoredCallers {
    pub fn of(graph: &Graph) -> Self {
        let new = graph.copies.iter().filter(|copy| copy.new_copy.is_some());
        let callers: HashSet<_> = new.map(|copy| copy.caller_folder).collect();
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

    pub fn is_linked_to(&self, copy: &VendoredCopy) -> bool {
        self.linked.contains(&copy.caller.path)
    }

    pub fn has_one_written_source(&self, copy: &VendoredCopy) -> bool {
        self.written_out.get(&copy.caller_folder).is_some_and(|names| names.contains(&copy.call))
    }

    pub fn file_using_download(&self, copy: &VendoredCopy) -> Option<&PathBuf> {
        self.used_downloads.get(&copy.caller_folder)?.get(&copy.call)
    }

    /// A part of the copy that Terragrunt would not take to the folder that some unit runs in.
    pub fn left_behind(&self, graph: &Graph, copy: &VendoredCopy, new: &NewCopy) -> Option<PathBuf> {
        let mut units = self.units.get(&copy.caller.path)?.iter();
        units.find_map(|unit| left_behind_by(&graph.units[unit.0], &copy.caller.path, &copy.root, &new.read))
    }
}

/// Walks up from each file, since there are far fewer of those than there may be units.
fn units_reading(graph: &Graph, files: &HashSet<&Path>) -> HashMap<PathBuf, Vec<UnitId>> {
    let is_in_a_unit = graph.reached_from(graph.units.iter().map(|node| node.folders[0]));
    let mut callers = vec![Vec::new(); graph.folders.len()];
    let mut folders_with: HashMap<&Path, Vec<FolderId>> = HashMap::default();
    for id in graph.ids().filter(|id| is_in_a_unit[id.0]) {
        graph.children(id).chain(graph.stand_in(id)).for_each(|child| callers[child.0].push(id));
        for member in graph[id].members.iter().filter(|member| files.contains(member.file.path.as_path())) {
            folders_with.entry(&member.file.path).or_default().push(id);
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
    folders_with.into_iter().map(|(file, folders)| (file.to_owned(), units_above(folders))).collect()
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

fn left_behind_by(node: &UnitNode, caller: &Path, root: &Path, read: &[PathBuf]) -> Option<PathBuf> {
    let is_beside_caller = caller.parent().is_some_and(|directory| root.starts_with(directory));
    let (Ok(rules), true) = (&node.unit.copy_rules, is_beside_caller) else { return Some(root.to_path_buf()) };
    let copied = match &node.source {
        Some(ModuleSource::Local { root, .. }) if caller.starts_with(root) => root,
        _ => node.unit.path.parent()?,
    };
    read.iter().map(|path| root.join(path)).find(|path| !rules.copies(copied, path))
}

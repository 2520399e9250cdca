//! Whether a call can be pointed at a vendored copy without breaking a configuration that reads the call.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::library::Library;
use crate::project::graph::{Call, Folder, Graph, UnitId, UnitNode};
use crate::project::holders::Hindrance;
use crate::terraform::Upstream;
use crate::terragrunt::Source;

/// Who else reads the files that hold calls.
#[derive(Default)]
pub(super) struct Readers {
    /// The files that a link leads to.
    linked: HashSet<PathBuf>,
    units: HashMap<PathBuf, Vec<UnitId>>,
}

/// A copy that is about to be made or replaced.
pub(super) struct Intent<'a> {
    pub caller: &'a Folder,
    pub call: &'a Call,
    pub upstream: &'a Upstream,
    pub root: &'a Path,
    /// The files that Terraform is known to read, from the root.
    pub read: &'a [PathBuf],
    pub is_new: bool,
}

impl Readers {
    pub fn of(graph: &Graph) -> Self {
        let standings = graph.folders.iter().flat_map(|folder| &folder.members).filter_map(|member| member.standing());
        let linked = standings.filter(|standing| standing.link.is_some()).map(|standing| standing.path.clone());
        let mut units = HashMap::<_, Vec<_>>::default();
        for (position, node) in graph.units.iter().enumerate() {
            let is_reached = graph.reached_from([node.folders[0]]);
            let members = graph.ids().filter(|id| is_reached[id.0]).flat_map(|id| &graph[id].members);
            for member in members.filter(|member| !member.file.calls.is_empty()) {
                units.entry(member.file.path.clone()).or_default().push(UnitId(position));
            }
        }
        Self { linked: linked.collect(), units }
    }

    pub fn hindrance(&self, graph: &Graph, library: &Library, intent: &Intent) -> Option<Hindrance> {
        let Intent { caller, call, upstream, root, is_new, .. } = *intent;
        let file = &caller.members[call.member].file;
        let fits_a_comment =
            !upstream.source.contains(char::is_whitespace) && !upstream.comment().contains(char::is_control);
        let is_plain = !file.name.is_json && !file.name.is_override() && !file.is_generated;
        let mut units = self.units.get(&file.path).into_iter().flatten().map(|unit| &graph.units[unit.0]);
        if !is_plain || self.linked.contains(&file.path) || !fits_a_comment {
            Some(Hindrance::Call)
        } else if !has_one_written_source(caller, &call.name) {
            Some(Hindrance::UnclearSource)
        } else if is_new && root.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
            Some(Hindrance::Taken(root.to_owned()))
        } else if let Some(path) = units.find_map(|node| left_behind(node, &file.path, intent)) {
            Some(Hindrance::NotCopied(path))
        } else if library.would_git_ignore(root) {
            Some(Hindrance::Ignored(root.to_owned()))
        } else {
            None
        }
    }
}

/// Only then can the call be pointed at a copy, and back.
fn has_one_written_source(caller: &Folder, name: &str) -> bool {
    let mut naming = Vec::new();
    for file in caller.members.iter().map(|member| &member.file) {
        for call in file.calls.iter().filter(|call| call.name == name) {
            let has_version = file.document.item(call.block).argument("version").is_some();
            if has_version && call.version.is_none() {
                return false;
            }
            if has_version || call.source.is_some() {
                naming.push(call);
            }
        }
    }
    naming.len() == 1
}

/// A part of the copy that Terragrunt would not take to the folder that it runs in.
fn left_behind(node: &UnitNode, caller: &Path, Intent { root, read, .. }: &Intent) -> Option<PathBuf> {
    let is_beside_caller = caller.parent().is_some_and(|directory| root.starts_with(directory));
    let (Ok(rules), true) = (&node.unit.copy_rules, is_beside_caller) else { return Some(root.to_path_buf()) };
    let copied = match &node.source {
        Some(Source::Local { root, .. }) if caller.starts_with(root) => root,
        _ => node.unit.path.parent()?,
    };
    read.iter().map(|path| root.join(path)).find(|path| !rules.copies(copied, path))
}

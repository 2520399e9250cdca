//! Reads what the walk passes over: hidden, ignored and linked folders, and files of unknown kinds.
//!
//! Nothing in them is reported or written, but they may use a module, include a file or set a variable. So they can
//! object to a write. They can also be very large, so they are read only when there is something to write.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use foldhash::HashSet;
use rayon::prelude::*;

use super::directory::{Directory, LeftOut, ScannedFile};
use super::discover::Discovery;
use super::graph::Graph;
use super::inherited::{Inherited, is_cache};
use super::options::Options;
use super::reader::Reader;
use super::settings::CONFIG_FILE;
use super::unknown::{UnknownUse, Used};
use crate::config::document::read_document;
use crate::config::terraform::{ConfigFile, ModuleCall, UNKNOWN_TEXT};
use crate::system::disk::{DirectoryEntry, EntryKind};
use crate::system::lock::Lock;
use crate::system::paths::RealPath;
use crate::system::shortcuts;

/// Widens a discovery at the first write that a run proposes, on whichever thread that is.
pub struct Widening {
    discovery: Lock<Discovery>,
    has_begun: AtomicBool,
    has_outdated_graph: AtomicBool,
}

impl Widening {
    pub fn new(discovery: Discovery) -> Self {
        Self { discovery: Lock::new(discovery), has_begun: false.into(), has_outdated_graph: false.into() }
    }

    /// Only the first call does anything. Later ones do not wait for it.
    pub fn before_a_write(&self, options: &Options, graph: &Graph) {
        if !self.has_begun.swap(true, Ordering::Relaxed) {
            let matters = self.discovery.lock().widen(options, graph);
            self.has_outdated_graph.store(matters, Ordering::Relaxed);
        }
    }

    /// Whether the graph has to be linked again, and all that was concluded from it thrown away.
    pub fn has_outdated_graph(&self) -> bool {
        self.has_outdated_graph.load(Ordering::Relaxed)
    }

    pub fn into_discovery(self) -> Discovery {
        self.discovery.into_inner()
    }
}

impl Discovery {
    /// `graph` was linked from this. Returns whether something was found that may bear on it.
    pub fn widen(&mut self, options: &Options, graph: &Graph) -> bool {
        let reader = Reader::new(options);
        let start = |entry: &DirectoryEntry| {
            enter(&reader, entry, &reader.inheritance.at(entry.path.parent().unwrap_or(&entry.path)), false)
        };
        let found: Vec<_> = std::mem::take(&mut self.passed_over).par_iter().flat_map(start).collect();

        let (mut added, linked_before) = (Vec::new(), self.linked.len());
        for (directory, is_linked) in found {
            let real = if is_linked { directory.path.real_path().ok() } else { None };
            let is_new = |path: &Path| !graph.plain.contains_key(path) && !self.directories.contains_key(path);
            if !is_linked && is_new(&directory.path) {
                added.push(Arc::new(directory));
                continue;
            }
            self.aliases.extend(real.clone().map(|real| (directory.path.clone(), real)));
            // Terraform follows a link before it reads a path, and Terragrunt does not.
            if let Some(real) = real.filter(|real| is_new(real)) {
                let entries = reader.disk.list(&real).unwrap_or_default();
                added.push(Arc::new(reader.directory(&real, &left_out(reader.inheritance.at(&real)), &entries)));
            }
            if is_linked && (directory.unit.is_some() || directory.stack.is_some()) {
                self.linked.push(Arc::new(directory));
            }
        }
        let matters = !shortcuts::are_on() && !added.is_empty() || may_reach_out(&added);
        self.directories.extend(added.into_iter().map(|directory| (directory.path.clone(), directory)));

        let is_read: HashSet<_> = graph.units.iter().flat_map(|node| &node.unit.opened).collect();
        let others = self.directories.values().flat_map(|directory| &directory.other_files);
        for file in others.filter(|file| !is_read.contains(file) && !file.ends_with(CONFIG_FILE)) {
            let (text, by) = (reader.text_or_nothing(file), file.as_path().into());
            let mut uses = UnknownUse::in_text(&text, &by);
            // Terragrunt runs a file of any name that `--config` gives it.
            if let Some(unit) =
                read_document(reader.disk, file).ok().filter(|unit| unit.blocks("include").next().is_some())
            {
                if unit.blocks("terraform").all(|block| block.argument("source").is_none()) {
                    uses.extend(
                        [UNKNOWN_TEXT, "."]
                            .iter()
                            .filter_map(|source| UnknownUse::of_source(source, file.parent(), Used::Module, &by)),
                    );
                }
                self.other_units.push(text);
            }
            self.unknown_uses.append(&mut uses);
        }
        let has_more = !self.unknown_uses.is_empty() || !self.other_units.is_empty() || !self.aliases.is_empty();
        matters || has_more || self.linked.len() > linked_before
    }
}

/// Each directory with whether a link leads to it. A second link is not followed, since links can form a circle.
fn enter<'a>(
    reader: &Reader<'a>,
    entry: &DirectoryEntry,
    outer: &Inherited<'a>,
    is_linked: bool,
) -> Vec<(Directory, bool)> {
    let is_link = entry.kind == EntryKind::LinkedDirectory;
    let leads_up = || entry.path.real_path().is_ok_and(|target| entry.path.starts_with(target));
    if entry.name == ".git" || is_cache(&entry.path, |_| false) || is_link && (is_linked || leads_up()) {
        return Vec::new();
    }
    let Ok(entries) = reader.disk.list(&entry.path) else { return Vec::new() };
    let has = |name: &str| entries.iter().any(|entry| entry.name == name);
    if reader.holds_copies(&entry.path, has) {
        return Vec::new();
    }
    let inherited = left_out(reader.inheritance.inside(outer, &entry.path, outer.leaves_out(&entry.path, true), has));
    let (below, is_linked): (Vec<_>, _) =
        (entries.iter().filter(|entry| !entry.is_file()).collect(), is_linked || is_link);
    let mut found: Vec<_> =
        below.par_iter().flat_map_iter(|entry| enter(reader, entry, &inherited, is_linked)).collect();
    let here = reader.directory(&entry.path, &inherited, &entries);
    found.extend((!here.is_empty()).then_some((here, is_linked)));
    found
}

fn left_out(mut inherited: Inherited) -> Inherited {
    inherited.left_out.get_or_insert(LeftOut::Hidden);
    inherited
}

/// False if the directories only hold modules that call one another.
fn may_reach_out(directories: &[Arc<Directory>]) -> bool {
    let paths: HashSet<_> = directories.iter().map(|directory| &directory.path).collect();
    directories.iter().any(|directory| {
        let has_more = directory.unit.is_some() || directory.stack.is_some() || directory.json_unit.is_some();
        let stays_inside = |call: &ModuleCall| call.local_module(&directory.path).is_some_and(|to| paths.contains(&to));
        let is_plain = |file: &ScannedFile| {
            let is_closed =
                |file: &Arc<ConfigFile>| file.calls.iter().all(stays_inside) && file.unknown_blocks().next().is_none();
            file.user_file.link.is_none() && file.content.as_ref().is_ok_and(is_closed)
        };
        has_more || !directory.variable_files.is_empty() || !directory.files.iter().all(is_plain)
    })
}

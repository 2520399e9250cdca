//! Reads what the walk passes over: hidden, ignored and linked folders.
//!
//! Nothing in them is reported or written, but they may use a module, include a file or set a variable. So they can
//! object to a finding. Most are small. One such as `node_modules` is not, and is read only if there is a finding.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::directory::{Directory, FoundBy, LeftOut};
use super::discover::Discovery;
use super::graph::{Graph, UnitNode};
use super::inherited::{Inherited, is_cache};
use super::link::link;
use super::options::Options;
use super::reader::Reader;
use super::scope::PathScope;
use crate::system::disk::{DirectoryEntry, EntryKind, Listing};
use crate::system::paths::RealPath;
use crate::system::progress::Progress;
use crate::system::shortcuts;

/// So many directories take a few milliseconds to read.
const FEW_DIRECTORIES: usize = 256;

struct WiderWalk<'a> {
    reader: Reader<'a>,
    /// How many directories it has come to, and after how many it gives up.
    entered: AtomicUsize,
    most: usize,
}

impl Discovery {
    /// Returns whether something was found that may bear on the graph.
    pub fn widen(&mut self, options: &Options) -> bool {
        self.widen_up_to(options, usize::MAX)
    }

    /// Does nothing if there is much to read, compared with the project itself.
    pub fn widen_if_quick(&mut self, options: &Options) {
        let most = if shortcuts::are_on() { FEW_DIRECTORIES + self.directories.len() / 2 } else { usize::MAX };
        self.widen_up_to(options, most);
    }

    fn widen_up_to(&mut self, options: &Options, most: usize) -> bool {
        let walk = WiderWalk { reader: Reader::new(options), entered: AtomicUsize::new(0), most };
        let found: Vec<_> = self.passed_over.par_iter().flat_map_iter(|entry| walk.start(entry)).collect();
        if walk.entered.load(Ordering::Relaxed) > most {
            return false;
        }
        self.passed_over.clear();
        let has_more = !found.is_empty();
        for (directory, is_linked) in found {
            if is_linked {
                self.add_linked(&walk, directory);
            } else {
                self.directories.entry(directory.path.clone()).or_insert_with(|| Arc::new(directory));
            }
        }
        has_more
    }

    /// Terraform follows a link before it reads a path, and Terragrunt does not.
    fn add_linked(&mut self, walk: &WiderWalk, directory: Directory) {
        if let Ok(real) = directory.path.real_path() {
            self.directories.entry(real.clone()).or_insert_with(|| {
                let listing = walk.reader.disk.listing(&real).unwrap_or_default();
                Arc::new(walk.directory(&real, &left_out(walk.reader.inheritance.at(&real)), &listing))
            });
            self.aliases.push((directory.path.clone(), real));
        }
        if directory.unit.is_some() || directory.stack.is_some() {
            self.linked.push(Arc::new(directory));
        }
    }

    /// Builds the graph. A directory that visible code leads to is not hidden, so it is dropped here for the linker to
    /// read it as it does any other module.
    pub fn link(&mut self, options: &Options, scope: &PathScope, progress: &Progress) -> Graph {
        loop {
            let graph = link(self, options, scope, progress);
            let before = self.directories.len();
            for directory in hidden_in_view(&graph) {
                self.directories.remove(directory);
            }
            if self.directories.len() == before {
                return graph;
            }
        }
    }
}

/// The directories that the walk passed over, and that its own use as modules or as templates.
fn hidden_in_view(graph: &Graph) -> impl Iterator<Item = &Path> {
    let folders = graph.folders.iter().zip(graph.in_view());
    let modules = folders.filter(|(folder, is_in_view)| *is_in_view && folder.is_passed_over());
    let is_from_hidden_template = |node: &&UnitNode| {
        node.user_file.listed().left_out == Some(LeftOut::Hidden) && !graph[node.folders[0]].is_passed_over()
    };
    let templates =
        graph.units.iter().filter(is_from_hidden_template).filter_map(|node| node.user_file.listed().path.parent());
    modules.map(|(folder, _)| folder.directory.as_path()).chain(templates)
}

impl<'a> WiderWalk<'a> {
    /// Each directory with whether a link leads to it.
    fn start(&self, entry: &DirectoryEntry) -> Vec<(Directory, bool)> {
        match entry.path.parent() {
            Some(parent) if may_hold_code(entry) => self.enter(entry, &self.reader.inheritance.at(parent), false),
            _ => Vec::new(),
        }
    }

    /// A second link is not followed, since links can form a circle.
    fn enter(&self, entry: &DirectoryEntry, outer: &Inherited<'a>, is_linked: bool) -> Vec<(Directory, bool)> {
        let is_link = entry.kind == EntryKind::LinkedDirectory;
        let leads_up = || entry.path.real_path().is_ok_and(|target| entry.path.starts_with(target));
        if is_link && (is_linked || leads_up()) || self.entered.fetch_add(1, Ordering::Relaxed) >= self.most {
            return Vec::new();
        }
        let Ok(listing) = self.reader.disk.listing(&entry.path) else { return Vec::new() };
        let has = |name: &str| listing.has(name);
        if self.reader.holds_copies(&entry.path, has) {
            return Vec::new();
        }
        let why = outer.leaves_out(&entry.path, true);
        let inherited = left_out(self.reader.inheritance.inside(outer, &entry.path, why, has));
        let here = self.directory(&entry.path, &inherited, &listing);
        let mut below = listing.into_entries();
        below.retain(|entry| !entry.is_file() && may_hold_code(entry));
        let is_linked = is_linked || is_link;
        let mut found: Vec<_> =
            below.par_iter().flat_map_iter(|entry| self.enter(entry, &inherited, is_linked)).collect();

        found.extend((!here.is_empty()).then_some((here, is_linked)));
        found
    }

    fn directory(&self, path: &Path, inherited: &Inherited, listing: &Listing) -> Directory {
        self.reader.directory(path, FoundBy::WiderWalk, inherited, listing)
    }
}

fn may_hold_code(entry: &DirectoryEntry) -> bool {
    entry.name != ".git" && !is_cache(&entry.path, |_| false)
}

fn left_out(mut inherited: Inherited) -> Inherited {
    inherited.left_out.get_or_insert(LeftOut::Hidden);
    inherited
}

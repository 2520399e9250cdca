//! The first pass: finds the project's files and scans their outlines, in parallel.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use miette::Diagnostic;
use rayon::prelude::*;
use thiserror::Error;

use super::directory::{Directory, FoundBy, LeftOut};
use super::inherited::Inherited;
use super::options::Options;
use super::reader::{Reader, is_configuration};
use super::scope::PathScope;
use super::settings::{Settings, nearest_file};
use crate::config::terraform::ConfigFile;
use crate::system::disk::{DirectoryEntry, EntryKind, Listing, visible_files};
use crate::system::paths::{RealPath, repository_root};
use crate::system::problem::Problem;
use crate::system::progress::Progress;

#[derive(Debug, Error, Diagnostic)]
#[error("holds no Terraform, OpenTofu or Terragrunt file")]
#[diagnostic(help("tfsteady reads *.tf, *.tofu, their JSON forms and terragrunt.hcl. Check the path."))]
struct NothingToRead;

/// The result of the walk: the project's directories with their files scanned, and nothing linked yet.
#[derive(Debug, Default)]
pub struct Discovery {
    /// The directories that hold configuration.
    pub(super) directories: BTreeMap<PathBuf, Arc<Directory>>,
    /// The hidden, ignored and linked folders, which the walk does not enter.
    pub(super) passed_over: Vec<DirectoryEntry>,
    /// Each link that the walk has come to.
    pub(super) links: Vec<PathBuf>,
    /// The units and stacks in linked folders, as Terragrunt sees them through the links.
    pub(super) linked: Vec<Arc<Directory>>,
    /// Each directory that a link leads to: its path through the link, and its real one.
    pub(super) aliases: Vec<(PathBuf, PathBuf)>,
    /// The links in the PATHs to folders outside them that hold configuration, each with its target.
    pub(super) linked_folders: Vec<(PathBuf, PathBuf)>,
    /// The root of each project.
    pub(super) roots: Vec<PathBuf>,
    pub(super) settings: Vec<Arc<Settings>>,
    /// What is wrong with the PATHs themselves, and the directories in them that cannot be listed.
    pub(super) problems: Vec<Problem>,
    /// The PATHs that are excluded or ignored as a whole.
    pub(super) left_out_paths: Vec<(PathBuf, LeftOut)>,
}

/// The git work tree, or else the folder of the nearest settings, or else the directory itself.
pub fn project_root(directory: &Path) -> PathBuf {
    let by_settings = || Some(nearest_file(directory)?.parent()?.to_owned());
    repository_root(directory).map(Path::to_owned).or_else(by_settings).unwrap_or_else(|| directory.to_owned())
}

pub fn discover(options: &Options, scope: &PathScope, progress: &Progress) -> Discovery {
    let reader = Reader::new(options);
    let mut roots: Vec<_> = scope.folders().into_iter().map(project_root).collect();
    roots.sort();
    roots.dedup_by(|inner, outer| inner.starts_with(outer));

    let walk = DirectoryWalk { reader: &reader, scope, progress };
    let found: Vec<_> = roots.par_iter().flat_map_iter(|root| walk.start(root)).collect();
    let (mut discovery, mut directories) = (Discovery { roots, ..Discovery::default() }, Vec::new());
    for each in found {
        match each {
            WalkItem::Directory(directory) => directories.push((directory.path.clone(), directory)),
            WalkItem::PassedOver(entry) => discovery.passed_over.push(*entry),
            WalkItem::Link(path) => discovery.links.push(path),
            WalkItem::Unlisted(problem) => discovery.problems.push(*problem),
        }
    }
    // The walk has put them in order, which spares the map most of its comparisons.
    discovery.directories = directories.into_iter().collect();
    discovery.problems.retain(|problem| problem.file.as_ref().is_some_and(|directory| scope.touches(directory)));
    discovery.check_paths(&reader, scope);
    discovery.settings = reader.inheritance.settings.all_loaded();
    discovery
}

struct DirectoryWalk<'a> {
    reader: &'a Reader<'a>,
    scope: &'a PathScope,
    progress: &'a Progress,
}

enum WalkItem {
    Directory(Arc<Directory>),
    PassedOver(Box<DirectoryEntry>),
    Link(PathBuf),
    Unlisted(Box<Problem>),
}

impl<'a> DirectoryWalk<'a> {
    fn start(&self, root: &Path) -> Vec<WalkItem> {
        let mut found = Vec::new();
        match self.reader.disk.listing(root) {
            Ok(listing) => self.descend(root, &self.reader.inheritance.at(root), listing, &mut found),
            Err(problem) => found.push(WalkItem::Unlisted(problem.into())),
        }
        found
    }

    fn descend(&self, path: &Path, inherited: &Inherited<'a>, listing: Listing, found: &mut Vec<WalkItem>) {
        let here = self.reader.directory(path, FoundBy::Walk, inherited, &listing);
        if !here.is_empty() {
            found.push(WalkItem::Directory(Arc::new(here)));
            self.progress.advance();
        }
        let links = listing.entries().iter().filter(|entry| entry.is_link());
        found.extend(links.map(|link| WalkItem::Link(link.path.clone())));
        let mut subdirectories = listing.into_entries();
        subdirectories.retain(|entry| !entry.is_file());
        self.enter_each(&subdirectories, inherited, found);
    }

    /// Most directories have few others in them, and for those a parallel iterator takes longer than the listing.
    fn enter_each(&self, entries: &[DirectoryEntry], outer: &Inherited<'a>, found: &mut Vec<WalkItem>) {
        if entries.len() < 2 {
            return entries.iter().for_each(|entry| self.enter(entry, outer, found));
        }
        let ((first, second), mut later) = (entries.split_at(entries.len() / 2), Vec::new());
        rayon::join(|| self.enter_each(first, outer, found), || self.enter_each(second, outer, &mut later));
        found.append(&mut later);
    }

    /// Walks a subdirectory. An excluded one is entered too, because it may call or include what is not excluded.
    fn enter(&self, entry: &DirectoryEntry, outer: &Inherited<'a>, found: &mut Vec<WalkItem>) {
        let is_on_the_way = || self.scope.leads_through(&entry.path);
        if entry.name.starts_with('.') && !is_on_the_way() || entry.kind == EntryKind::LinkedDirectory {
            return found.push(WalkItem::PassedOver(entry.clone().into()));
        }
        let left_out = outer.leaves_out(&entry.path, true);
        let is_ignored = match left_out {
            Some(LeftOut::Excluded) => outer.ignores(&entry.path, true),
            other => other.is_some(),
        };
        if is_ignored && !is_on_the_way() {
            return found.push(WalkItem::PassedOver(entry.clone().into()));
        }
        match self.reader.disk.listing(&entry.path) {
            Ok(listing) => {
                let has = |name: &str| listing.has(name);
                if !self.reader.holds_copies(&entry.path, has) || is_on_the_way() {
                    let inherited = self.reader.inheritance.inside(outer, &entry.path, left_out, has);
                    self.descend(&entry.path, &inherited, listing, found);
                }
            }
            Err(_) if left_out.is_some() => {}
            Err(problem) => found.push(WalkItem::Unlisted(problem.into())),
        }
    }
}

impl Discovery {
    /// Only the directories that are PATHs, and nothing below them. Linking reads what they lead to.
    pub fn without_walk(options: &Options, scope: &PathScope, roots: &[PathBuf]) -> Self {
        let reader = Reader::new(options);
        let read = |path: &PathBuf| Some((path.clone(), Arc::new(reader.directory_at(path, FoundBy::Walk).ok()?)));
        Self {
            directories: scope.directories.par_iter().filter_map(read).collect(),
            roots: roots.to_vec(),
            ..Self::default()
        }
    }

    fn check_paths(&mut self, reader: &Reader, scope: &PathScope) {
        let names_configuration =
            |file: &Path| is_configuration(&file.file_name().unwrap_or_default().to_string_lossy());
        for file in scope.files.iter().filter(|file| names_configuration(file)) {
            if let Some(why) = reader.inheritance.at(file.parent().unwrap_or(file)).leaves_out(file, false) {
                self.left_out_paths.push((file.clone(), why));
            }
        }
        for link in self.passed_over.iter().filter(|entry| entry.kind == EntryKind::LinkedDirectory) {
            let is_visible = || !link.name.starts_with('.') && reader.inheritance.at(&link.path).left_out.is_none();
            let Ok(target) = link.path.real_path() else { continue };
            let is_elsewhere = scope.contains(&link.path) && !scope.touches(&target);
            if is_elsewhere && is_visible() && visible_files(&target).any(|file| names_configuration(&file)) {
                self.linked_folders.push((link.path.clone(), target));
            }
        }
        for directory in &scope.directories {
            let first = self.directories.range(directory.clone()..).find(|(_, each)| each.has_code());
            let is_unlisted = self.problems.iter().any(|problem| problem.file.as_ref() == Some(directory));
            if let Some(why) = reader.inheritance.at(directory).left_out {
                self.left_out_paths.push((directory.clone(), why));
            } else if first.is_none_or(|(path, _)| !path.starts_with(directory))
                && !is_unlisted
                && !self.linked_folders.iter().any(|(link, _)| link.starts_with(directory))
                // A wrong path is an error, and one whose files are all ignored is not.
                && !visible_files(directory).any(|file| names_configuration(&file))
            {
                self.problems.push(Problem::in_file(directory, NothingToRead));
            }
        }
    }

    /// Reads again what a change to one file bears on. If the change leaves the shape of the graph as it
    /// is, returns the files that take the place of others.
    pub fn update(&mut self, options: &Options, changed: &Path) -> Option<Vec<Arc<ConfigFile>>> {
        let reader = Reader::new(options);
        let depends = |directory: &&Arc<Directory>| {
            let unit = directory.unit.as_ref().and_then(|unit| unit.content.as_ref().ok());
            directory.files.iter().any(|file| file.user_file.link.is_some() && file.user_file.path == changed)
                || unit.is_some_and(|unit| unit.opened.iter().any(|file| file == changed))
        };
        let mut paths: BTreeSet<_> = self.directories.values().filter(depends).map(|each| each.path.clone()).collect();
        if is_configuration(&changed.file_name().unwrap_or_default().to_string_lossy()) {
            paths.extend(changed.parent().map(Path::to_owned));
        }

        let (mut is_same_shape, mut files) = (true, Vec::new());
        for path in paths {
            let new = Arc::new(reader.directory_at(&path, FoundBy::Walk).unwrap_or_default());
            files.extend(
                new.files.iter().filter_map(|file| file.content.clone().ok()).filter(|file| file.path == changed),
            );
            let old = if new.is_empty() {
                self.directories.remove(&path)
            } else {
                self.directories.insert(path, Arc::clone(&new))
            };
            is_same_shape &= old.is_some_and(|old| has_same_shape(&old, &new));
        }
        if is_same_shape && !files.is_empty() { Some(files) } else { None }
    }
}

/// Whether linking would make the same folders and edges of both.
fn has_same_shape(old: &Directory, new: &Directory) -> bool {
    let is_alike = |old: &ConfigFile, new: &ConfigFile| {
        (&old.name, &old.calls, &old.requirements) == (&new.name, &new.calls, &new.requirements)
            // A computed source may read any local.
            && new.calls.iter().all(|call| call.source.is_some())
            && old.resources.is_empty() == new.resources.is_empty()
            && old.is_signed_by_terragrunt() == new.is_signed_by_terragrunt()
    };
    let mut pairs = old.files.iter().zip(&new.files).map(|(old, new)| (&old.content, &new.content));
    old.files.len() == new.files.len() && pairs.all(|pair| matches!(pair, (Ok(old), Ok(new)) if is_alike(old, new)))
}

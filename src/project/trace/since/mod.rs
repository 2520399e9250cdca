//! Finds the attributes whose values have been edited since a commit.
//!
//! 1. The [`baseline`] says which files have changed, and [`reach`] which roots may read them.
//! 2. Only those roots are read again, once as they are and once as they were.
//! 3. In each of their [`cases`], [`walk`] pairs the instances of both versions, and evaluates the attributes that are [`watched`].
//! 4. Each value is reduced to its [`parts`], in which no name is left, and those are [`compare`]d.
//! 5. The trails of what differs lead to the edited [`lines`].

mod both;
mod file_calls;
mod links;
mod ways_out;

mod evaluation;
mod moved;
mod watched;

mod baseline;
mod lines;
mod parts;
mod reach;
mod work_trees;

mod compare;
mod edits;

mod walk;

mod cases;

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use self::both::Both;
use self::cases::RootComparison;
use self::reach::RootToCompare;
use super::files::SourceFiles;
use super::version::CodeVersion;
use crate::project::values::{DiskSources, Uses};
use crate::project::{Discovery, Graph, Options, PathScope};
use crate::system::disk::Disk;
use crate::system::progress::Progress;

pub use self::baseline::{Baseline, ChangedFiles};
pub use self::edits::{EditedValue, EditsSince};
pub use self::reach::starts;
pub use self::watched::{EntryInForce, Watch};
pub use self::work_trees::WorkTrees;

/// Roots in one batch share what has been read for them, and the batches share the cores.
const BATCHES: usize = 16;

/// `uses` and `options` are those of the project as it is.
pub fn edited_values(uses: &Uses, options: &Options, changed: &ChangedFiles, watch: &Watch) -> EditsSince {
    let roots = reach::roots_reading(uses, options, changed, watch);
    if roots.is_empty() {
        return EditsSince::default();
    }
    let with_disk = |disk| Options {
        disk,
        reads_installed: true,
        locates_all_modules: true,
        vendors: false,
        upgrades_copies: false,
        ..options.clone()
    };
    let old = with_disk(Disk { earlier: changed.earlier.clone(), ..Disk::default() });
    let options = Both { old, new: with_disk(options.disk.clone()) };
    let read = |options| Arc::new(read_roots(&roots, options, &uses.graph.roots));
    let homes = roots.iter().map(|root| root.home.clone()).collect();
    // One after the other, so that the second finds what the first has downloaded.
    let graphs = Both { old: changed.graphs.get(homes, || read(&options.old)), new: read(&options.new) };
    let (graphs, options) = (graphs.as_ref(), options.as_ref());
    let sources = options.map(DiskSources::new);
    let projects = graphs.zip(sources.as_ref()).map(|(graph, sources)| Uses::new(graph, sources, std::iter::empty()));

    let compare = |batch: &[RootToCompare]| {
        let files = graphs.zip(options).map(|(graph, options)| SourceFiles::new(graph, options));
        let parts = projects.as_ref().zip(files.as_ref()).zip(options);
        let versions =
            parts.map(|((uses, files), options)| CodeVersion::new(uses, files, options, None).preferring_opentofu());
        let comparison = RootComparison::new(uses, versions.as_ref(), watch);
        batch.iter().for_each(|root| comparison.add_root(root));
        comparison.finish()
    };
    roots.par_chunks(roots.len().div_ceil(BATCHES)).map(compare).reduce(EditsSince::default, EditsSince::joined)
}

fn read_roots(roots: &[RootToCompare], options: &Options, project_roots: &[PathBuf]) -> Graph {
    let scope = PathScope { directories: roots.iter().map(|root| root.home.clone()).collect(), ..PathScope::default() };
    Discovery::without_walk(options, &scope, project_roots).link(options, &scope, &Progress::silent())
}

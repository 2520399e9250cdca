//! Finds the attributes whose values have been edited since a commit.
//!
//! 1. The [`baseline`] says which files have changed, and [`reach`] which roots may read them.
//! 2. Only those roots are read again, once as they are and once as they were.
//! 3. [`walk`] pairs the instances of both versions, and evaluates the attributes that are [`watched`].
//! 4. Each value is reduced to its [`parts`], in which no name is left, and those are [`compare`]d.
//! 5. The trails of what differs lead to the edited [`lines`].

mod baseline;
mod file_calls;
mod reach;
mod watched;

mod evaluation;
mod moved;
mod parts;

mod compare;
mod lines;
mod walk;

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

pub use self::baseline::{Baseline, ChangedFiles};
use self::reach::RootToCompare;
pub use self::reach::starts;
use self::walk::Comparison;
pub use self::walk::{EditedValue, Edits};
pub use self::watched::{EntryInForce, Watch};
use super::files::SourceFiles;
use super::version::CodeVersion;
use crate::project::values::{DiskSources, Uses};
use crate::project::{Discovery, Graph, Options, PathScope, link};
use crate::system::disk::Disk;
use crate::system::progress::Progress;

/// Roots in one batch share what has been read for them, and the batches share the cores.
const BATCHES: usize = 16;

/// `uses` and `options` are those of the project as it is.
pub fn edited_values(uses: &Uses, options: &Options, changed: &ChangedFiles, watch: &Watch) -> Edits {
    let roots = reach::roots_reading(uses, options, changed, watch);
    if roots.is_empty() {
        return Edits::default();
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
    let options = [old, with_disk(options.disk.clone())];
    let read = |options| Arc::new(read_roots(&roots, options, &uses.graph.roots));
    let homes = roots.iter().map(|root| root.home.clone()).collect();
    // One after the other, so that the second finds what the first has downloaded.
    let graphs = [changed.graphs.get(homes, || read(&options[0])), read(&options[1])];
    let sources = options.each_ref().map(DiskSources::new);
    let sides = [0, 1].map(|side| Uses::new(&graphs[side], &sources[side], std::iter::empty()));

    let compare = |batch: &[RootToCompare]| {
        let files = [0, 1].map(|side| SourceFiles::new(&graphs[side], &options[side]));
        let [old, new] =
            [0, 1].map(|side| CodeVersion::new(&sides[side], &files[side], &options[side], None).preferring_opentofu());
        let mut comparison = Comparison::new(uses, [&old, &new], watch);
        batch.iter().for_each(|root| comparison.add_root(root));
        comparison.finish()
    };
    roots.par_chunks(roots.len().div_ceil(BATCHES)).map(compare).reduce(Edits::default, Edits::joined)
}

fn read_roots(roots: &[RootToCompare], options: &Options, project_roots: &[PathBuf]) -> Graph {
    let scope = PathScope { directories: roots.iter().map(|root| root.home.clone()).collect(), ..PathScope::default() };
    link(&Discovery::without_walk(options, &scope, project_roots), options, &scope, &Progress::silent())
}

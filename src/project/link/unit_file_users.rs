//! Which `terragrunt.hcl` files other units take `generate` blocks from. A block that is written into
//! one of them would reach those units too.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::loader::Loader;
use crate::config::terragrunt::UNIT_FILE;
use crate::project::directory::{Directory, FoundBy};
use crate::project::graph::NoUnit;

/// The other units that use each `terragrunt.hcl`, by the directory of that file.
#[derive(Default)]
pub(super) struct UnitFileUsers<'a> {
    includers: HashMap<OsString, Vec<&'a Directory>>,
    inheriting_units: HashMap<OsString, &'a Path>,
}

impl<'a> UnitFileUsers<'a> {
    pub fn of(loader: &Loader, directories: impl Iterator<Item = &'a Directory>) -> Self {
        let unit_directory = |file: &PathBuf| {
            Some(loader.real_file(file).filter(|real| real.ends_with(UNIT_FILE))?.parent()?.as_os_str().to_owned())
        };
        let mut users = Self::default();
        for directory in directories {
            let is_other = |other: &OsString| *other != directory.path.as_os_str();
            for block_file in directory.generate_block_files.iter().filter_map(unit_directory).filter(is_other) {
                users.inheriting_units.entry(block_file).or_insert(&directory.path);
            }
            let includes =
                directory.unit.iter().flat_map(|file| &file.content).flat_map(|unit| &unit.includes).flatten();
            for included in includes.filter_map(unit_directory).filter(is_other) {
                users.includers.entry(included).or_default().push(directory);
            }
        }
        users
    }

    pub fn inheriting_unit(&self, directory: &Directory) -> Option<PathBuf> {
        self.inheriting_units.get(directory.path.as_os_str()).map(|inheriting_unit| inheriting_unit.to_path_buf())
    }

    /// `None` unless the directory's `terragrunt.hcl` is only a parent of other units. With resources
    /// beside it, it is a unit too.
    pub fn parent(&self, directory: &Directory) -> Option<NoUnit> {
        let unit = directory.unit.as_ref()?.content.as_ref().ok()?;
        let includers = self.includers.get(directory.path.as_os_str())?.iter();
        // A hidden includer can object to a write, but a visible unit stays one.
        let counts = |includer: &&&Directory| includer.found_by == FoundBy::Walk || directory.found_by != FoundBy::Walk;
        let includers: Vec<_> = includers.filter(counts).map(|each| each.path.clone()).collect();
        let mut files = directory.files.iter().flat_map(|listed| &listed.content);
        if includers.is_empty() || files.any(|file| file.has_resources_or_calls()) {
            return None;
        }
        Some(NoUnit::Included {
            has_source: matches!(unit.source(), Ok(Some(_))),
            seems_to_run: directory.was_run_in
                || includers.iter().any(|includer| !includer.starts_with(&directory.path)),
            includers,
        })
    }
}

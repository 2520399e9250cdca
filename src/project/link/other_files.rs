//! The files of other kinds, which no unit reads. Some tool may use a module through them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;

use crate::config::terraform::UNKNOWN_TEXT;
use crate::language::syntax::Document;
use crate::project::directory::{Directory, FoundBy};
use crate::project::settings::CONFIG_FILE;
use crate::project::unknown::{UnknownUse, Used};
use crate::system::disk::Disk;

pub(super) struct OtherFile {
    pub uses: Vec<UnknownUse>,
    /// Its text, if it looks like a unit. Terragrunt runs a file of any name that `--config` gives it.
    pub as_unit: Option<String>,
}

impl OtherFile {
    /// `units` are the directories of all units.
    pub fn all<'a>(
        disk: &Disk,
        directories: impl Iterator<Item = &'a Arc<Directory>>,
        units: impl Iterator<Item = &'a Directory>,
    ) -> Vec<Self> {
        let visible = units.filter(|each| each.found_by == FoundBy::Walk).flat_map(|each| &each.unit);
        let opened = visible.flat_map(|file| &file.content).flat_map(|unit| &unit.opened);
        let opened: HashSet<_> = opened.map(|file| file.as_os_str()).collect();
        let is_unread = |file: &&PathBuf| !opened.contains(file.as_os_str()) && !file.ends_with(CONFIG_FILE);
        let files: Vec<_> = directories.flat_map(|directory| &directory.other_files).filter(is_unread).collect();
        files.into_par_iter().filter_map(|file| Self::read(disk, file)).collect()
    }

    fn read(disk: &Disk, path: &Path) -> Option<Self> {
        let (text, by) = (disk.read(path).ok()?, path.into());
        let mut uses = UnknownUse::in_text(&text.whole(), &by);
        let unit = Document::native(&text).ok().filter(|unit| unit.blocks("include").next().is_some());
        if unit.as_ref().is_some_and(|unit| unit.blocks("terraform").all(|block| block.argument("source").is_none())) {
            let of_source = |source| UnknownUse::of_source(source, path.parent(), Used::Module, &by);
            uses.extend([UNKNOWN_TEXT, "."].into_iter().filter_map(of_source));
        }
        Some(Self { uses, as_unit: unit.map(|_| text.whole().into_owned()) })
    }
}

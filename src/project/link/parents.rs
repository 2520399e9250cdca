//! The included files that hold a shared override, or could.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::loader::Loader;
use super::other_files::OtherFile;
use crate::config::terragrunt::UNIT_FILE;
use crate::project::directory::{Directory, UserFile};
use crate::project::graph::{Graph, NoUnit, UnitId};
use crate::project::shared_code::ParentConfig;
use crate::project::unknown::PathPattern;

pub(super) fn find(
    graph: &Graph,
    loader: &Loader,
    directories: &[&Arc<Directory>],
    other_files: &[OtherFile],
) -> Vec<ParentConfig> {
    let mut by_path: HashMap<&Path, ParentConfig> = HashMap::default();
    // A unit's own file, and one whose blocks a unit reads without including it.
    let (mut read_otherwise, mut holding) = (HashSet::<&Path>::default(), HashSet::default());
    for (position, node) in graph.units.iter().enumerate() {
        let unit = &node.unit;
        for (path, document) in &unit.parents {
            let new = || ParentConfig {
                user_file: UserFile::plain(path),
                document: Arc::clone(document),
                includers: Vec::new(),
                has_other_readers: false,
                is_link: false,
            };
            by_path.entry(path).or_insert_with(new).includers.push(UnitId(position));
        }
        let read_only = unit
            .generate_block_files
            .iter()
            .filter(|block_file| !unit.parents.iter().any(|(path, _)| path == *block_file));
        read_otherwise.extend(read_only.chain([&unit.path]).map(|path| path.as_path()));
        holding.extend(
            unit.generated_files()
                .iter()
                .filter(|file| file.ours().is_some() || file.has_provider())
                .map(|file| file.block.file.as_path()),
        );
    }
    let mut unread_stacks = Vec::new();
    for (user_file, no_unit) in &graph.files_without_unit {
        match no_unit {
            NoUnit::Included { seems_to_run: true, .. } => {
                read_otherwise.insert(&user_file.path);
            }
            NoUnit::Stack(..) => unread_stacks.push(&user_file.path),
            NoUnit::Included { .. } | NoUnit::JsonUnit => {}
        }
    }
    let mut linked = HashSet::default();
    for (path, parent) in &mut by_path {
        let target = loader.real_file(path).filter(|real| real != path);
        parent.is_link = target.is_some();
        linked.extend(target);
    }
    by_path.retain(|path, parent| parent.includers.len() > 1 || holding.contains(path));
    let other_units = other_files.iter().flat_map(|file| &file.as_unit);
    let unclear: Vec<_> =
        directories.iter().map(|each| &each.unclear_text).filter(|text| !text.is_empty()).chain(other_units).collect();
    let possible = graph.units.iter().flat_map(|node| {
        node.unit.possible.includes.iter().map(|written| PathPattern::new(written, Some(node.unit.directory())))
    });
    let possible: BTreeMap<_, _> = possible.map(|pattern| (pattern.as_str().to_owned(), pattern)).collect();
    for (path, parent) in &mut by_path {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let may_name_it =
            |text: &&String| text.contains(&*name) || name == UNIT_FILE && text.contains("find_in_parent_folders()");
        parent.includers.dedup();
        parent.user_file.left_out = loader.leaves_out(path, false);

        parent.has_other_readers = read_otherwise.contains(path)
            || parent.document.is_json()
            || linked.contains(*path)
            || parent.is_link
            || unclear.iter().any(may_name_it)
            || possible.values().any(|pattern| pattern.fits(path))
            || unread_stacks.iter().any(|stack| path.parent().is_some_and(|directory| stack.starts_with(directory)));
    }
    let mut parents: Vec<_> = by_path.into_values().collect();
    parents.sort_by(|a, b| a.user_file.path.cmp(&b.user_file.path));
    parents
}

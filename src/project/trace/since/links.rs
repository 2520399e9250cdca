//! The project's symbolic links, through which a change reaches code that lies elsewhere.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::project::{Folder, Graph};
use crate::system::paths::RealPath;

pub(super) struct Link<'a> {
    pub path: &'a Path,
    pub target: PathBuf,
}

impl<'a> Link<'a> {
    /// Without those that lead nowhere.
    pub fn all(graph: &'a Graph) -> Vec<Self> {
        graph.links.iter().filter_map(|path| Some(Self { path, target: path.real_path().ok()? })).collect()
    }

    /// Whether the folder, or one of its files, may be reached through it. Git has the earlier text of a file that is itself the link.
    pub fn may_lead_into(&self, folder: &Folder) -> bool {
        let mut files = folder.members.iter().filter_map(|member| member.user_file());
        folder.directory.starts_with(&self.target)
            || files.any(|file| file.path == self.target && file.link.as_ref().is_some_and(|own| own.path != self.path))
    }
}

/// The files, and the links that lead to them.
pub(super) fn with_their_links(files: &BTreeSet<PathBuf>, links: &[Link]) -> BTreeSet<PathBuf> {
    let leading_there = links.iter().filter(|link| files.contains(&link.target));
    files.iter().cloned().chain(leading_there.map(|link| link.path.to_owned())).collect()
}

/// The links that lead to these files and directories, or to a directory above one.
pub(super) fn leading_to(places: &BTreeSet<PathBuf>, links: &[Link]) -> Vec<PathBuf> {
    let holds_one = |path: &PathBuf| places.range(path.clone()..).next().is_some_and(|each| each.starts_with(path));
    links.iter().filter(|link| holds_one(&link.target)).map(|link| link.path.to_owned()).collect()
}

/// Where the links in these directories lead.
pub(super) fn targets_from(places: &BTreeSet<PathBuf>, links: &[Link]) -> Vec<PathBuf> {
    let is_inside = |link: &&Link| link.path.ancestors().any(|each| places.contains(each));
    links.iter().filter(is_inside).map(|link| link.target.clone()).collect()
}

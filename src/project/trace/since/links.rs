//! The project's symbolic links, through which a change reaches code that lies elsewhere.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use path_clean::PathClean;

use crate::project::{Folder, Graph};
use crate::system::paths::RealPath;

/// A path is followed through so many links. They may form a circle.
const MOST_LINKS: usize = 3;

pub(super) struct Link<'a> {
    pub path: &'a Path,
    pub target: PathBuf,
}

impl<'a> Link<'a> {
    /// Without those that lead nowhere.
    pub fn all(graph: &'a Graph) -> Vec<Self> {
        graph.links.iter().filter_map(|path| Some(Self { path, target: path.real_path().ok()? })).collect()
    }

    /// Whether the folder may read something through it. Git has the earlier text of a file that is itself the link.
    pub fn may_lead_into(&self, folder: &Folder) -> bool {
        let mut files = folder.members.iter().filter_map(|member| member.user_file());
        folder.directory.starts_with(&self.target)
            || self.path.starts_with(&folder.directory) && self.target.is_dir()
            || files.any(|file| file.path == self.target && file.link.as_ref().is_some_and(|own| own.path != self.path))
    }
}

/// The files, each also by the paths that lead to it through links.
pub(super) fn by_all_paths(files: &BTreeSet<PathBuf>, links: &[Link]) -> BTreeSet<PathBuf> {
    let (mut all, mut latest) = (files.clone(), files.clone());
    for _ in 0..MOST_LINKS {
        let mut through = BTreeSet::new();
        for link in links.iter().filter(|link| !link.path.starts_with(&link.target)) {
            let inside = latest.range(link.target.clone()..).map_while(|file| file.strip_prefix(&link.target).ok());
            through.extend(inside.map(|rest| link.path.join(rest).clean()));
        }
        all.extend(through.iter().cloned());
        latest = through;
    }
    all
}

/// Adds the links that lead into these files and directories, and the targets of the links in them.
pub(super) fn add_linked_places(places: &mut BTreeSet<PathBuf>, links: &[Link]) {
    let is_inside = |path: &Path, places: &BTreeSet<PathBuf>| path.ancestors().any(|each| places.contains(each));
    let holds_one = |path: &PathBuf| places.range(path.clone()..).next().is_some_and(|each| each.starts_with(path));
    let leading_in: Vec<_> =
        links.iter().filter(|link| is_inside(&link.target, places) || holds_one(&link.target)).collect();
    places.extend(leading_in.into_iter().map(|link| link.path.to_owned()));
    for _ in 0..MOST_LINKS {
        let leading_out = links.iter().filter(|link| is_inside(link.path, places) && !is_inside(&link.target, places));
        let more: Vec<_> = leading_out.map(|link| link.target.clone()).collect();
        places.extend(more);
    }
}

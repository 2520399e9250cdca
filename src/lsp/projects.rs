//! The graph of each project that has an open document. It is built once, and follows each edit.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use crate::project::{Discovery, Graph, Options, PathScope, discover, project_root};
use crate::system::progress::Progress;

#[derive(Default)]
pub(super) struct Projects {
    by_root: HashMap<PathBuf, Project>,
}

struct Project {
    /// The documents that have been opened in it.
    scope: PathScope,
    discovery: Discovery,
    graph: Graph,
}

fn root_of(file: &Path) -> PathBuf {
    project_root(file.parent().unwrap_or(file))
}

impl Projects {
    pub fn graph(&self, file: &Path) -> Option<&Graph> {
        self.by_root.values().find(|project| project.scope.files.contains(file)).map(|project| &project.graph)
    }

    pub fn open(&mut self, options: &Options, file: &Path) {
        let root = root_of(file);
        let Some(project) = self.by_root.get_mut(&root) else {
            self.by_root.insert(root, Project::read(options, PathScope::of_file(file)));
            return;
        };
        project.scope.files.insert(file.to_owned());
        project.discovery.update(options, file);
        // Someone else's code is looked for only for the units that are open.
        project.link(options);
    }

    /// The text of one file is now another.
    pub fn update(&mut self, options: &Options, file: &Path) {
        let Some(project) = self.by_root.get_mut(&root_of(file)) else { return };
        match project.discovery.update(options, file) {
            Some(files) => files.iter().for_each(|file| project.graph.replace(file)),
            None => project.link(options),
        }
    }

    /// Anything on disk may have changed, such as the branch or the settings.
    pub fn reload(&mut self, options: &Options) {
        for project in self.by_root.values_mut() {
            *project = Project::read(options, std::mem::take(&mut project.scope));
        }
    }

    pub fn close(&mut self, options: &Options, file: &Path) {
        for project in self.by_root.values_mut() {
            project.scope.files.remove(file);
        }
        self.by_root.retain(|_, project| !project.scope.files.is_empty());
        self.update(options, file);
    }
}

impl Project {
    fn read(options: &Options, scope: PathScope) -> Self {
        let mut discovery = discover(options, &scope, &Progress::silent());
        // Any edit may bring a finding.
        discovery.widen(options);
        let graph = discovery.link(options, &scope, &Progress::silent());
        Self { scope, discovery, graph }
    }

    fn link(&mut self, options: &Options) {
        self.graph = self.discovery.link(options, &self.scope, &Progress::silent());
    }
}

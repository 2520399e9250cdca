//! The root modules and units at or below one directory: where Terraform is run, and what each of them reads.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::directory::Directory;
use super::discover::{Discovery, discover};
use super::graph::{FolderId, Graph, NoUnit, UnitNode};
use super::options::Options;
use super::scope::PathScope;
use super::values::{DiskSources, Uses};
use crate::config::terraform::FileName;
use crate::config::terragrunt::{Environment, UNIT_FILE, cache_folders, has_unit_file};
use crate::system::disk::Disk;
use crate::system::paths::RealPath;
use crate::system::progress::Progress;

/// What a root without a backend keeps its state in.
const LOCAL_STATE: [&str; 2] = ["terraform.tfstate", "terraform.tfstate.d"];

/// All that is planned for one PATH. A PATH that is a root or a unit itself is an estate of one.
pub struct Estate {
    /// Whether the roots lie below PATH.
    pub is_folder: bool,
    /// In the order of their directories.
    pub roots: Vec<EstateRoot>,
}

/// A root module or a unit.
pub struct EstateRoot {
    pub directory: PathBuf,
    /// The directory of the stack that generates it.
    pub stack: Option<PathBuf>,
    /// The directories of the units that it depends on, also through others. They may lie outside PATH.
    pub dependencies: BTreeSet<PathBuf>,
}

/// The files that a plan of one root is known to read.
#[derive(Default)]
pub struct FilesOfRoot {
    files: HashSet<PathBuf>,
    /// A file that is new in one of these is read too.
    directories: HashSet<PathBuf>,
    /// Caches and copies of modules, with all that is below them.
    trees: Vec<PathBuf>,
}

impl Estate {
    pub fn read(path: &Path, options: &Options) -> Self {
        let (discovery, graph) = read_project(path, options);
        let (sources, environment) = (DiskSources::new(options), Environment::new(&options.disk, &options.variables));
        let (uses, units) = (Uses::new(&graph, &sources, std::iter::empty()), units_by_directory(&graph));

        let below = discovery.directories.values().filter(|each| each.path.starts_with(path) && each.path != path);
        let run_in = below.filter(|directory| is_run_in(directory, &uses, &units)).map(|each| each.path.as_path());
        let generated = graph.units.iter().filter(|node| is_generated_below(node, path));
        let mut directories: BTreeSet<_> = run_in.chain(generated.map(|node| node.unit.directory())).collect();

        let is_folder = !is_planned_itself(path, &graph, !directories.is_empty());
        if !is_folder {
            directories = [path].into();
        }
        let mut direct: HashMap<PathBuf, Vec<PathBuf>> = HashMap::default();
        let mut root = |directory: &Path| {
            let (mut dependencies, mut pending) = (BTreeSet::new(), vec![directory.to_owned()]);
            while let Some(next) = pending.pop() {
                let Some(node) = units.get(next.as_path()) else { continue };
                let own = direct.entry(next).or_insert_with(|| node.unit.dependencies(&environment));
                pending.extend(own.iter().filter(|&each| dependencies.insert(each.clone())).cloned());
            }
            dependencies.remove(directory);
            let stack = units.get(directory).and_then(|node| node.stack_use.as_ref()?.stack.path.parent());
            EstateRoot { directory: directory.to_owned(), stack: stack.map(Path::to_owned), dependencies }
        };
        Self { is_folder, roots: directories.into_iter().map(&mut root).collect() }
    }

    /// For each root, what `keep` makes of the files that it reads as the project is now.
    pub fn map_files<T>(&self, path: &Path, options: &Options, keep: impl Fn(&FilesOfRoot) -> T) -> Vec<T> {
        let (_, graph) = read_project(path, options);
        let (environment, units) = (Environment::new(&options.disk, &options.variables), units_by_directory(&graph));
        let of_root = |EstateRoot { directory, .. }: &EstateRoot| {
            let mut read = FilesOfRoot::default();
            read.directories.insert(directory.clone());
            read.trees.push(options.modules_of(directory));
            if let Some(node) = units.get(directory.as_path()) {
                read.add_folders(&graph, &node.folders);
                read.add_unit(node, &environment, options);
            } else {
                read.add_folders(&graph, graph.plain.get(directory).copied().as_slice());
            }
            keep(&read)
        };
        self.roots.iter().map(of_root).collect()
    }
}

impl FilesOfRoot {
    pub fn has(&self, file: &Path) -> bool {
        self.files.contains(file)
            || file.parent().is_some_and(|parent| self.directories.contains(parent))
            || self.trees.iter().any(|tree| file.starts_with(tree))
    }

    fn add_folders(&mut self, graph: &Graph, starts: &[FolderId]) {
        let is_reached = graph.reached_from(starts.iter().copied());
        for id in graph.ids().filter(|id| is_reached[id.0]) {
            let folder = &graph[id];
            self.directories.insert(folder.directory.clone());
            self.directories.extend(folder.base.map(|base| graph[base.folder].directory.clone()));
            self.files.extend(folder.members.iter().filter_map(|member| Some(member.user_file()?.path.clone())));
            self.files.extend(folder.variable_files.iter().filter_map(|file| file.real_path().ok()));
            self.trees.extend(graph.copy_of(id).map(|copy| copy.root.clone()));
        }
    }

    fn add_unit(&mut self, node: &UnitNode, environment: &Environment, options: &Options) {
        let (unit, inputs) = (&node.unit, node.unit.inputs(environment));
        let stack = node.stack_use.iter().map(|used| &used.stack.path);
        let passed = inputs.arguments.iter().flat_map(|arguments| &arguments.files);
        let named = unit.opened.iter().chain([&unit.path]).chain(stack).chain(passed).map(PathBuf::as_path);
        self.files.extend(named.chain(inputs.files()).filter_map(|file| file.real_path().ok()));
        self.trees.extend(cache_folders(unit, options.code_locations.download_dir.as_deref()));
    }
}

/// Nothing is downloaded for this. A plan is about to put the code where a later pass finds it.
fn read_project(path: &Path, options: &Options) -> (Discovery, Graph) {
    let mut options = Options { vendors: false, upgrades_copies: false, ..options.clone() };
    options.code_locations.fetch_timeout = None;
    let (scope, progress) =
        (PathScope { directories: [path.to_owned()].into(), ..PathScope::default() }, Progress::new());
    let mut discovery = discover(&options, &scope, &progress);
    let graph = discovery.link(&options, &scope, &progress);
    progress.finish();
    (discovery, graph)
}

fn units_by_directory(graph: &Graph) -> HashMap<&Path, &UnitNode> {
    graph.units.iter().map(|node| (node.unit.directory(), node)).collect()
}

fn is_generated_below(node: &UnitNode, path: &Path) -> bool {
    let is_wanted = node.stack_use.as_ref().is_some_and(|used| used.stack.listed().left_out.is_none());
    is_wanted && node.unit.directory().starts_with(path) && !node.unit.is_exempt()
}

/// What cannot be read counts too, so that the tool says what is wrong with it.
fn is_run_in(directory: &Directory, uses: &Uses, units: &HashMap<&Path, &UnitNode>) -> bool {
    let graph = uses.graph;
    if let Some(file) = &directory.json_unit {
        return file.listed().left_out.is_none();
    }
    if let Some(file) = &directory.unit {
        let is_unit = match units.get(directory.path.as_path()) {
            Some(node) => !node.unit.is_exempt(),
            None => file.content.is_err() && !is_only_included(&directory.path, graph),
        };
        return is_unit && file.user_file.listed().left_out.is_none();
    }
    let own = || directory.files.iter().filter(|file| file.user_file.listed().left_out.is_none());
    let Some(&id) = graph.plain.get(&directory.path).filter(|_| own().next().is_some()) else { return false };
    let may_be_one =
        own().any(|file| file.content.is_err()) || LOCAL_STATE.iter().any(|name| directory.path.join(name).exists());
    uses.is_root(id) || may_be_one && graph[id].is_live && uses.origins(id).libraries.contains(&id)
}

fn is_only_included(directory: &Path, graph: &Graph) -> bool {
    let file = directory.join(UNIT_FILE);
    graph.files_without_unit.iter().any(|(user_file, why)| {
        user_file.listed().path == file && matches!(why, NoUnit::Included { seems_to_run: false, .. })
    })
}

/// The top of an estate may hold a file that its units include, or `.tf` files that its roots link to.
fn is_planned_itself(path: &Path, graph: &Graph, has_roots_below: bool) -> bool {
    if has_unit_file(path) {
        return !(has_roots_below && is_only_included(path, graph));
    }
    match graph.plain.get(path).map(|&id| &graph[id]) {
        Some(folder) if has_roots_below => {
            folder.has_resources() || !folder.calls.is_empty() || !folder.broken.is_empty()
        }
        _ => !has_roots_below && has_terraform_file(path),
    }
}

/// Also one that the project leaves out.
fn has_terraform_file(directory: &Path) -> bool {
    let entries = Disk::default().list(directory).unwrap_or_default();
    entries.iter().any(|entry| FileName::parse(&entry.name).is_some())
}

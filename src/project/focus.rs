//! Which parts of the graph a run is about.

use std::cell::LazyCell;
use std::ffi::OsStr;
use std::path::Path;

use foldhash::{HashMap, HashSet};

use super::graph::FileOrigin;
use super::scope::PathScope;
use super::{Folder, FolderId, FolderKind, Graph, Member, Settings, UnitId, UnitNode, UserFile};
use crate::language::address::ModulePath;

/// The whole project is read, but a run reports on and writes only what its PATHs or its plans lead to.
pub struct Focus<'a> {
    pub graph: &'a Graph,
    /// With plans, the one directory that their roots are counted from.
    pub scope: &'a PathScope,
    /// The units' root modules, and the plain folders, that the plans were made in.
    plan_roots: Option<HashSet<FolderId>>,
    /// The units inside the PATHs.
    pub units: Vec<UnitId>,
    /// The folders that a pattern leads to through calls, with those calls.
    pub named: HashMap<FolderId, Vec<ModulePath>>,
    folders: Vec<FolderFocus>,
    /// For each file with resources that several folders read, those folders.
    readers: HashMap<&'a OsStr, Vec<FolderId>>,
}

#[derive(Clone, Copy, Default)]
struct FolderFocus {
    /// The directory lies inside the PATHs as a whole.
    is_inside: bool,
    /// The root of a plan calls it, so it is edited wherever it lies.
    is_called_by_plan: bool,
    /// A unit inside the PATHs that reads it.
    unit: Option<UnitId>,
    is_judged: bool,
}

impl<'a> Focus<'a> {
    pub fn new(
        graph: &'a Graph,
        scope: &'a PathScope,
        named: HashMap<FolderId, Vec<ModulePath>>,
        plan_roots: Option<HashSet<FolderId>>,
    ) -> Self {
        let of_folder =
            |folder: &Folder| FolderFocus { is_inside: scope.contains(&folder.directory), ..FolderFocus::default() };
        let folders = graph.folders.iter().map(of_folder).collect();
        let mut focus =
            Self { graph, scope, named, plan_roots, units: Vec::new(), folders, readers: HashMap::default() };
        focus.find_units();
        focus.find_readers();

        let roots = || focus.plan_roots.iter().flatten().copied();
        let is_planned = focus.plan_roots.as_ref().map(|_| graph.reached_from(roots()));
        let has_no_source = |root: &FolderId| graph.unit_of(*root).is_none_or(|node| node.source.is_none());
        let is_called_by_plan = graph.reached_from(roots().filter(has_no_source));
        for id in graph.ids() {
            let is_wanted = match &is_planned {
                Some(is_planned) => graph.siblings(&id).iter().take(1).chain([&id]).any(|id| is_planned[id.0]),
                None => graph[id].is_live && (focus.is_wanted(id) || focus.is_only_named(id)),
            };
            focus.folders[id.0].is_called_by_plan = is_called_by_plan[id.0];
            focus.folders[id.0].is_judged = is_wanted && focus.speaks_for_itself(id);
        }
        focus
    }

    pub fn has_plans(&self) -> bool {
        self.plan_roots.is_some()
    }

    fn find_units(&mut self) {
        let graph = self.graph;
        let is_wanted = |node: &UnitNode| match &self.plan_roots {
            Some(roots) => roots.contains(&node.folders[0]),
            None => self.wants_unit(node),
        };
        self.units = (0..graph.units.len()).map(UnitId).filter(|unit| is_wanted(&graph.units[unit.0])).collect();

        // A unit with a source comes first, since that has its modules judged wherever they lie.
        let mut units: Vec<_> =
            self.units.iter().copied().filter(|unit| !graph.units[unit.0].unit.is_exempt()).collect();
        units.sort_by_key(|unit| graph.units[unit.0].source.is_none());
        for unit in units {
            let mut pending = graph.units[unit.0].folders.clone();
            while let Some(id) = pending.pop() {
                if self.folders[id.0].unit.is_none() {
                    self.folders[id.0].unit = Some(unit);
                    pending.extend(graph.children(id).chain(graph.stand_in(id)));
                }
            }
        }
    }

    /// A unit of a stack is wanted with its stack, and with its template.
    pub fn wants_unit(&self, node: &UnitNode) -> bool {
        let stack = node.stack_use.as_ref().map(|used| &used.stack);
        [&node.user_file].into_iter().chain(stack).any(|user_file| self.covers(user_file.listed()))
    }

    fn find_readers(&mut self) {
        let graph = self.graph;
        let mut readers: HashMap<_, Vec<_>> = HashMap::default();
        let folders = || graph.ids().filter(|&id| graph[id].is_live && self.speaks_for_itself(id));
        let editable = |id: FolderId| {
            graph[id].judged_members().filter(|member| !member.file.resources.is_empty()).filter_map(Member::user_file)
        };
        // Only a link or a unit can make a second folder read a file.
        for id in folders() {
            let shared =
                editable(id).filter(|user_file| user_file.link.is_some() || graph[id].kind != FolderKind::Plain);
            shared.for_each(|user_file| readers.entry(user_file.path.as_os_str()).or_default().push(id));
        }
        let used = LazyCell::new(|| graph.used_folders());
        // A hidden folder may only hold files for links to lead to.
        let is_read = |home: FolderId| {
            let folder = &graph[home];
            folder.is_live && (!folder.is_passed_over() || used.contains(&home) || folder.looks_like_a_root(false))
        };
        for (file, readers) in &mut readers {
            let home = Path::new(file).parent().and_then(|directory| graph.plain.get(directory));
            let is_at_home = |&&home: &&FolderId| {
                is_read(home) && editable(home).any(|each| each.link.is_none() && each.path == **file)
            };
            if let Some(&home) = home.filter(is_at_home) {
                readers.insert(0, home);
            }
        }
        readers.retain(|_, readers| readers.len() > 1);
        self.readers = readers;
    }

    fn speaks_for_itself(&self, id: FolderId) -> bool {
        (self.graph.stand_in(id).is_none() || self.graph[id].adds_to_base)
            && self.graph.unit_of(id).is_none_or(|node| !node.unit.is_exempt())
    }

    fn is_wanted(&self, id: FolderId) -> bool {
        match self.graph[id].kind {
            FolderKind::Installed { root, .. } if !self.has_wanted_file(root) => false,
            FolderKind::Installed { .. } => {
                self.graph[id].members.iter().chain(self.graph[id].ours().map(|ours| &ours.member)).any(|member| {
                    member.reported_at.as_ref().is_some_and(|reported_at| self.scope.contains(&reported_at.path))
                })
            }
            FolderKind::Unit { .. } if self.unit_reading(id).is_some() => true,
            FolderKind::Nested(_) => self.unit_reading(id).is_some(),
            FolderKind::Vendored(position) => {
                self.is_source_of_a_unit(id) || self.covers(self.graph.copies[position].user_file.listed())
            }
            _ => self.is_source_of_a_unit(id) || self.has_wanted_file(id),
        }
    }

    /// Whether it is a local module outside the PATHs that a pattern leads to. Its resources are reported, and not written.
    pub fn is_only_named(&self, id: FolderId) -> bool {
        self.named.contains_key(&id) && self.graph[id].kind == FolderKind::Plain && !self.is_wanted(id)
    }

    pub fn has_wanted_file(&self, id: FolderId) -> bool {
        let folder = &self.graph[id];
        let mut user_files = folder
            .members
            .iter()
            .filter_map(Member::user_file)
            .chain(folder.broken.iter().map(|broken| &broken.user_file));
        user_files.any(|user_file| self.is_in_view(id, user_file))
    }

    /// Whether the file, or the link by which it was found, is the run's to report.
    pub fn is_in_view(&self, id: FolderId, user_file: &UserFile) -> bool {
        self.covers_in(id, user_file.listed()) || user_file.link.is_some() && self.covers(user_file)
    }

    /// Whether a path that a folder lists is the run's to report and write.
    pub fn covers_in(&self, id: FolderId, file: &UserFile) -> bool {
        let FolderFocus { is_inside, is_called_by_plan, .. } = self.folders[id.0];
        if is_called_by_plan || is_inside && self.graph[id].kind == FolderKind::Plain {
            return file.left_out.is_none();
        }
        self.covers(file)
    }

    /// Whether the file lies in the PATHs, and is neither excluded nor ignored.
    pub fn covers(&self, file: &UserFile) -> bool {
        file.left_out.is_none() && self.scope.contains(&file.path)
    }

    /// Whether findings about what the file declares are reported.
    pub fn reports(&self, id: FolderId, member: &Member) -> bool {
        match member.user_file() {
            None => self.graph.unit_of(id).is_none() || self.unit_reading(id).is_some(),
            Some(_) if member.file.is_generated => false,
            Some(file) => {
                self.is_reported_for_a_unit(id, member) || self.is_in_view(id, file) || self.is_only_named(id)
            }
        }
    }

    /// Whether the file is in the local module of a unit inside the PATHs. It is then reported wherever it lies.
    pub fn is_reported_for_a_unit(&self, id: FolderId, member: &Member) -> bool {
        let is_module = matches!(member.origin, FileOrigin::Module(_)) || self.graph[id].kind == FolderKind::Plain;
        is_module
            && self.is_source_of_a_unit(id)
            && member.user_file().is_some_and(|file| file.listed().left_out.is_none())
    }

    pub fn unit_reading(&self, id: FolderId) -> Option<&'a UnitNode> {
        self.folders[id.0].unit.map(|unit| &self.graph.units[unit.0])
    }

    /// Whether it belongs to the source of a unit inside the PATHs, and is judged for that unit's sake.
    pub fn is_source_of_a_unit(&self, id: FolderId) -> bool {
        self.unit_reading(id).is_some_and(|node| node.source.is_some())
    }

    pub fn is_judged(&self, id: FolderId) -> bool {
        self.folders[id.0].is_judged
    }

    /// A module outside the PATHs is judged by the settings of the unit that uses it.
    pub fn settings(&self, id: FolderId) -> &'a Settings {
        match self.unit_reading(id) {
            Some(node) if self.is_source_of_a_unit(id) && !self.has_wanted_file(id) => {
                &self.graph[node.folders[0]].settings
            }
            _ => &self.graph[id].settings,
        }
    }

    /// False for code that is generated or downloaded.
    pub fn is_users_file(&self, file: &Path) -> bool {
        !self.graph.is_in_cache(file)
            && (self.graph.is_in_project(file)
                || file.parent().is_some_and(|parent| self.graph.plain.contains_key(parent)))
    }

    pub fn readers_of(&self, file: &Path) -> &[FolderId] {
        if self.readers.is_empty() { &[] } else { self.readers.get(file.as_os_str()).map_or(&[], Vec::as_slice) }
    }

    /// The judged folders. Those of one unit or one vendored copy are together, since an entry may move between them.
    pub fn sites(&self) -> Vec<Vec<FolderId>> {
        let graph = self.graph;
        let alone =
            graph.ids().filter(|&id| self.is_judged(id) && graph.unit_of(id).is_none() && graph.copy_of(id).is_none());
        let together =
            graph.units.iter().map(|node| &node.folders).chain(graph.copies.iter().map(|copy| &copy.folders));
        let together =
            together.map(|folders| folders.iter().copied().filter(|&id| self.is_judged(id)).collect::<Vec<_>>());
        alone
            .map(|id| vec![id])
            .chain(together)
            .filter(|folders| folders.iter().any(|&id| graph[id].has_resources()))
            .collect()
    }
}

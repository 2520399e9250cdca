//! Where a resource of an override lives in the module's present code.

use foldhash::{HashMap, HashSet};

use crate::config::overrides::{is_block_name_below, is_block_name_of};
use crate::language::address::{Address, Endpoint, ModulePath, ResourceAddress};
use crate::project::{Call, CallTarget, FileOrigin, FolderId, Graph};

pub enum Fate {
    Stays,
    Moves(FolderId, Address),
    /// Terraform destroys it.
    Gone,
    /// It may live on where an override cannot follow, or cannot follow it alone.
    Lost,
}

/// The folders of one unit, or of one copy of a module, with their `moved` blocks.
pub struct Moves<'a> {
    graph: &'a Graph,
    by_path: HashMap<&'a ModulePath, FolderId>,
    declared: HashMap<FolderId, HashSet<&'a ResourceAddress>>,
    /// Both ends are from the root module.
    moves: HashMap<Endpoint, Endpoint>,
    /// Every place that instances of a resource move to. `moves` has only one of them.
    scattered: HashMap<Address, HashSet<Address>>,
    /// The calls of remote modules.
    remote: Vec<ModulePath>,
    /// Whether some of the module's code is not at hand.
    has_holes: bool,
}

impl<'a> Moves<'a> {
    pub fn new(graph: &'a Graph, folders: &[FolderId]) -> Self {
        let mut all = Self {
            graph,
            by_path: HashMap::default(),
            declared: HashMap::default(),
            moves: HashMap::default(),
            scattered: HashMap::default(),
            remote: Vec::new(),
            has_holes: false,
        };
        for &id in folders {
            let (folder, files) = (&graph[id], || graph[id].members.iter().map(|member| &member.file));
            let declared = files().filter(|file| !file.name.is_override()).flat_map(|file| &file.resources);
            all.declared.insert(id, declared.map(|declaration| &declaration.address).collect());
            all.by_path.extend(folder.paths.iter().map(|path| (path, id)));
            // A copy's override does not record which call led to its folder.
            let is_unplaced = graph.copy_of(id).is_some() && folder.paths.is_empty();
            let is_lost = |call: &Call| matches!(call.target, CallTarget::Missing | CallTarget::NotCopied);
            all.has_holes |= !folder.is_whole() || is_unplaced || folder.calls.iter().any(is_lost);
            let is_remote = |call: &&Call| match call.target {
                CallTarget::Folder(called) => graph.is_called_remotely(called) && !folders.contains(&called),
                CallTarget::Remote | CallTarget::NoCode(_) => true,
                CallTarget::Missing | CallTarget::NotCopied | CallTarget::BrokenCopy(_) => false,
            };
            for call in folder.calls.iter().filter(is_remote) {
                all.remote.extend(folder.paths.iter().map(|path| path.child(&call.name)));
            }
            // A block whose ends differ only in their keys moves nothing that an entry is about.
            for (from, to) in files().flat_map(|file| file.moves()).filter(|(from, to)| from != to) {
                let below = |path: &ModulePath, end: &Endpoint| Endpoint {
                    module: path.join(end.module.names()),
                    resource: end.resource.clone(),
                };
                for (from, to) in folder.paths.iter().map(|path| (below(path, &from), below(path, &to))) {
                    if let Some((from, to)) = from.address().zip(to.address()) {
                        all.scattered.entry(from).or_default().insert(to);
                    }
                    all.moves.insert(from, to);
                }
            }
        }
        all
    }

    fn declares(&self, id: FolderId, address: &ResourceAddress) -> bool {
        self.declared.get(&id).is_some_and(|declared| declared.contains(address))
    }

    /// The calls that led to the folder when its override was written.
    pub fn former_paths(&self, id: FolderId) -> Vec<ModulePath> {
        let folder = &self.graph[id];
        let block_name = match (self.graph.unit_of(id), folder.ours().map(|ours| &ours.member.origin)) {
            (Some(node), Some(FileOrigin::Generated(position))) => &node.unit.generated_files()[*position].block.name,
            _ => return folder.paths.clone(),
        };
        if folder.paths.iter().any(|path| path.is_root() || is_block_name_of(path, block_name)) {
            return folder.paths.clone();
        }
        let is_named = |path: &ModulePath| !path.is_root() && is_block_name_of(path, block_name);
        // A call may have been renamed at any depth.
        let renamed = self.moves.iter().filter(|(from, _)| from.resource.is_none()).flat_map(|(from, to)| {
            let within = self.by_path.keys().filter(|path| path.is_within(&to.module));
            within.map(|path| from.module.join(&path.names()[to.module.names().len()..]))
        });
        let mut former: Vec<_> =
            renamed.chain(self.moves.keys().map(|from| from.module.clone())).filter(is_named).collect();
        if former.is_empty() {
            former.extend(self.by_path.keys().map(|path| (*path).clone()).filter(is_named));
        }
        if former.is_empty() && folder.paths.is_empty() {
            former.extend(self.remote.iter().filter(|call| is_block_name_below(call, block_name)).cloned());
        }
        former.sort();
        former.dedup();
        if former.is_empty() { folder.paths.clone() } else { former }
    }

    /// Whether some instances of the resource may have moved away from the others, to a block that has no override.
    pub fn is_scattered(&self, former_paths: &[ModulePath], resource: &ResourceAddress) -> bool {
        let home =
            |address: &Address| self.by_path.get(&address.module).filter(|&&id| self.declares(id, &address.resource));
        let is_overridden = |address: &Address| {
            home(address).and_then(|&id| self.graph[id].ours()?.file.declaration(&address.resource)).is_some()
        };
        former_paths.iter().map(|path| Address { module: path.clone(), resource: resource.clone() }).any(|address| {
            let Some(ends) = self.scattered.get(&address) else { return false };
            (ends.len() > 1 || home(&address).is_some())
                && !ends.iter().all(|end| is_overridden(&self.follow(end.clone())))
        })
    }

    /// `former_paths` are those of the folder `id`, whose override names the resource.
    pub fn fate(&self, id: FolderId, former_paths: &[ModulePath], resource: &ResourceAddress) -> Fate {
        if self.declares(id, resource) && former_paths == self.graph[id].paths {
            return Fate::Stays;
        }
        let ends: Vec<_> = former_paths
            .iter()
            .map(|path| self.follow(Address { module: path.clone(), resource: resource.clone() }))
            .collect();
        let home =
            |end: &Address| self.by_path.get(&end.module).copied().filter(|&home| self.declares(home, &end.resource));
        let Some((end, target)) = ends.iter().find_map(|end| Some((end, home(end)?))) else {
            let is_out_of_sight = |(end, path): (&Address, &ModulePath)| {
                self.remote.iter().any(|call| end.module.is_within(call))
                    || end.module != *path && !self.by_path.contains_key(&end.module)
            };
            return match (
                self.declares(id, resource),
                self.has_holes || ends.iter().zip(former_paths).any(is_out_of_sight),
            ) {
                (true, _) => Fate::Stays,
                (false, true) => Fate::Lost,
                (false, false) => Fate::Gone,
            };
        };
        let is_writable = !self.graph[target].has_unknown_files && self.graph[target].broken.is_empty();
        if target != id && !is_writable
            || ends.iter().any(|other| home(other).is_some_and(|home| home != target || other.resource != end.resource))
        {
            return Fate::Lost;
        }
        let has_only_changed_folder = former_paths.contains(&end.module);
        match target == id {
            true if end.resource == *resource => Fate::Stays,
            // The entry would reach the other calls of that module too.
            false if !has_only_changed_folder && self.graph[target].paths.len() > ends.len() => Fate::Lost,
            _ => Fate::Moves(target, end.clone()),
        }
    }

    /// Applies `moved` blocks for as long as one fits. Terraform rejects a cycle of them.
    fn follow(&self, mut address: Address) -> Address {
        for _ in 0..self.moves.len() {
            if self.by_path.get(&address.module).is_some_and(|&id| self.declares(id, &address.resource)) {
                break;
            }
            match self.step(&address) {
                Some(next) => address = next,
                None => break,
            }
        }
        address
    }

    fn step(&self, address: &Address) -> Option<Address> {
        let exact = Endpoint { module: address.module.clone(), resource: Some(address.resource.clone()) };
        if let Some(Endpoint { module, resource: Some(resource) }) = self.moves.get(&exact) {
            return Some(Address { module: module.clone(), resource: resource.clone() });
        }
        let names = address.module.names();
        (1..=names.len()).rev().find_map(|length| {
            let to = self.moves.get(&Endpoint { module: address.module.prefix(length), resource: None })?;
            Some(Address { module: to.module.join(&names[length..]), resource: address.resource.clone() })
        })
    }
}

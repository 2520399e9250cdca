//! Who uses each local module: units, the root of a plan, and plain `module` calls.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::sites::Use;
use crate::workspace::Directory;

pub(super) struct Usage<'d> {
    uses: HashMap<PathBuf, Vec<Use>>,
    callers: HashMap<PathBuf, Vec<&'d Directory>>,
}

impl<'d> Usage<'d> {
    pub fn new(uses: Vec<Use>) -> Self {
        let mut usage = Self { uses: HashMap::new(), callers: HashMap::new() };
        uses.into_iter().for_each(|each| usage.uses.entry(each.module.clone()).or_default().push(each));
        usage
    }

    pub fn of(&self, module: &Directory) -> &[Use] {
        self.uses.get(&module.path).map_or(&[], Vec::as_slice)
    }

    pub fn is_only_overridden(&self, module: &Directory) -> bool {
        self.uses.get(&module.path).is_some_and(|uses| uses.iter().all(|each| each.is_overridden))
    }

    pub fn add_calls(&mut self, caller: &'d Directory, modules: Vec<PathBuf>) {
        modules.into_iter().for_each(|module| self.callers.entry(module).or_default().push(caller));
    }

    pub fn is_called(&self, module: &Directory) -> bool {
        self.callers.contains_key(&module.path)
    }

    /// Counts as uses the plain directories that lead to `module` and that nothing uses themselves.
    pub fn add_plain_roots(&mut self, module: &'d Directory) {
        let (mut pending, mut seen, mut roots) = (vec![module], HashSet::new(), Vec::new());
        while let Some(directory) = pending.pop() {
            match self.callers.get(&directory.path) {
                Some(callers) => pending.extend(callers.iter().filter(|caller| seen.insert(&caller.path))),
                None if directory.path != module.path && self.of(directory).is_empty() => roots.push(directory),
                None => {}
            }
        }
        let plain_use = |root: &Directory| Use {
            module: module.path.clone(),
            root: root.path.clone(),
            lock: root.lock.clone(),
            calls: Vec::new(),
            is_overridden: false,
        };
        self.uses.entry(module.path.clone()).or_default().extend(roots.into_iter().map(plain_use));
    }
}

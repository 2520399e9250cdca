//! The objects that a plan destroys or rewrites only because their addresses have changed.

use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::config::terraform::{Lookup, OwnValues, SymbolKind};
use crate::engine::{Analysis, ModuleView, folder_of};
use crate::language::address::{InstanceAddress, ModulePath, ResourceAddress};
use crate::language::eval::Value;
use crate::language::syntax::AttrPath;
use crate::plan::{MovedBlock, Plan, PlannedInstance, Rename};
use crate::project::FolderId;
use crate::system::memo::Memo;

/// What `moved` blocks would cure.
#[derive(Debug)]
pub enum Relocation {
    Renamed(Box<Rename>),
    /// The instances of the block at `counted` have shifted. `keys` are for its `for_each`, and go with the `blocks`.
    /// Both are empty if no value tells the instances apart.
    Shifted {
        counted: String,
        keys: Vec<String>,
        blocks: Vec<MovedBlock>,
    },
}

/// By the directory of a plan, and then by each instance that is a part of one.
#[derive(Default)]
pub struct Relocations<'a>(HashMap<&'a Path, HashMap<InstanceAddress, Arc<Relocation>>>);

impl<'a> Relocations<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        let used = analysis.placement.iter().flat_map(|placement| &placement.used);
        let with_code = used.filter_map(|used| Some((used.directory.as_path(), used.root?, used.plan)));
        Self(with_code.map(|(directory, root, plan)| (directory, in_plan(analysis, root, plan))).collect())
    }

    pub fn get(&self, directory: &Path, instance: &InstanceAddress) -> Option<&Arc<Relocation>> {
        self.0.get(directory)?.get(instance)
    }
}

fn in_plan(analysis: &Analysis, root: FolderId, plan: &Plan) -> HashMap<InstanceAddress, Arc<Relocation>> {
    let mut found = HashMap::default();
    // An outer call comes before the blocks in it, and explains their changes too.
    for shift in plan.shifts() {
        let Some(first) = shift.changed.first().filter(|first| !found.contains_key(*first)) else { continue };
        let lists = lists_of_texts(analysis, root, plan, &first.block.module);
        let (keys, blocks) = shift.moved_blocks(&lists).unwrap_or_default();
        let relocation = Arc::new(Relocation::Shifted { counted: shift.counted, keys, blocks });
        found.extend(shift.changed.into_iter().map(|address| (address, Arc::clone(&relocation))));
    }
    let ignoring = Memo::default();
    let ignores = |instance: &PlannedInstance, attribute: &str| {
        let block = &instance.address.block;
        folder_of(analysis.graph, root, &block.module).is_some_and(|id| {
            ignoring
                .get((id, attribute.to_owned()), || resources_ignoring(analysis, id, attribute))
                .contains(&block.resource)
        })
    };
    for rename in plan.renames(|instance| !found.contains_key(&instance.address), ignores) {
        let addresses = [rename.old.clone(), rename.new.clone()];
        let relocation = Arc::new(Relocation::Renamed(rename.into()));
        found.extend(addresses.map(|address| (address, Arc::clone(&relocation))));
    }
    found
}

fn resources_ignoring(analysis: &Analysis, folder: FolderId, attribute: &str) -> Arc<HashSet<ResourceAddress>> {
    let path = AttrPath::attribute(attribute);
    ModuleView::new(analysis, folder, None).with_readings(|readings| {
        let ignoring = readings.iter().flat_map(|module| &module.resources).filter(|each| each.ignores(&path));
        Arc::new(ignoring.map(|each| each.address().clone()).collect())
    })
}

/// The lists that `count` may be counting: in the plan's variables, and in the code on the way to the module.
fn lists_of_texts(analysis: &Analysis, root: FolderId, plan: &Plan, module: &ModulePath) -> Vec<Vec<String>> {
    let mut values: Vec<_> = plan.variables.values().map(|variable| variable.evaluated()).collect();
    let folders =
        (0..=module.names().len()).filter_map(|length| folder_of(analysis.graph, root, &module.prefix(length)));
    for outline in folders.filter_map(|id| analysis.uses.outline(id)) {
        let own = OwnValues::new(Arc::clone(&outline));
        for kind in [SymbolKind::Local, SymbolKind::Call, SymbolKind::Variable] {
            for blocks in outline.names(kind).filter_map(|name| outline.get(kind, name)) {
                let arguments =
                    blocks.items().flat_map(|item| item.children().chain([item])).filter(|item| !item.is_block());
                values.extend(arguments.map(|argument| own.evaluate(argument, &Vec::new())));
            }
        }
    }
    let texts = |value: &Value| value.list().ok()?.iter().map(|each| each.text().ok()).collect::<Option<Vec<_>>>();
    let mut seen = HashSet::default();
    values.iter().filter_map(texts).filter(|list| seen.insert(list.clone())).collect()
}

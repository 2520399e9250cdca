//! Which instances of a plan have the same values in some attributes.

use std::sync::Arc;

use foldhash::HashMap;
use serde_json::Value;

use super::compare::{at, is_zero};
use super::read::{Plan, PlannedInstance};
use crate::language::address::Address;
use crate::language::syntax::AttrPath;
use crate::system::memo::Memo;

/// By a resource type and some paths, and then by the values there: each block, and the position of an instance of it.
pub(super) type AlikeInstances = Memo<(String, Vec<AttrPath>), Arc<HashMap<String, Vec<(Address, usize)>>>>;

impl Plan {
    /// The instances of a type, in any module, that are planned to have what `values` has at the paths.
    pub fn alike(&self, resource_type: &str, paths: &[AttrPath], values: &Value) -> Vec<&PlannedInstance> {
        let index = self.alike.get((resource_type.to_owned(), paths.to_vec()), || {
            let mut index: HashMap<_, Vec<_>> = HashMap::default();
            for (block, instances) in
                self.blocks.iter().filter(|(block, _)| block.resource.resource_type() == resource_type)
            {
                for (position, instance) in instances.iter().enumerate() {
                    if let Some(key) = key(&self.sides(instance).1, paths) {
                        index.entry(key).or_default().push((block.clone(), position));
                    }
                }
            }
            Arc::new(index)
        });
        let members = key(values, paths).and_then(|key| index.get(&key)).into_iter().flatten();
        members.filter_map(|(block, position)| self.blocks.get(block)?.get(*position)).collect()
    }
}

/// `None` without the first value, which is then not known until apply.
fn key(values: &Value, paths: &[AttrPath]) -> Option<String> {
    let set = |path: &AttrPath| Some(at(values, path.steps())).filter(|value| !is_zero(value));
    set(paths.first()?)?;
    Some(format!("{:?}", paths.iter().map(set).collect::<Vec<_>>()))
}

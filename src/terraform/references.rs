//! Which blocks point at a resource: other resources, `import` blocks and `moved` blocks.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap, HashSet};

use super::lookup::{Found, What};
use super::module::Module;
use super::resource::Resource;
use super::truth::Truth;
use super::values::Mention;
use crate::syntax::{AttrPath, Item};
use crate::wildcard::Wildcard;

/// By address, the resources that refer to it, each as its position in the module.
type Referrers = HashMap<String, Vec<(usize, Truth)>>;

/// Built once for each question, so that a module's cost grows with its size and not its square.
#[derive(Default)]
pub(super) struct References {
    referrers: RefCell<HashMap<(String, AttrPath), Referrers>>,
    imported: OnceCell<HashSet<String>>,
}

impl<'a> Module<'a> {
    /// The resources of a type whose argument at `path` refers to `target`, and how surely.
    pub fn referrers(&self, target: &Resource, of_type: &Wildcard, path: &AttrPath) -> Vec<(&Resource<'a>, Truth)> {
        let mut cache = self.references.referrers.borrow_mut();
        let by_address = cache
            .entry((of_type.as_str().to_owned(), path.clone()))
            .or_insert_with(|| self.index_referrers(of_type, path));
        let found = by_address.get(target.address()).into_iter().flatten();
        found.map(|&(index, truth)| (&self.resources[index], truth)).collect()
    }

    fn index_referrers(&self, of_type: &Wildcard, path: &AttrPath) -> Referrers {
        let mut referrers = Referrers::new();
        let candidates =
            self.resources.iter().enumerate().filter(|(_, resource)| of_type.matches(resource.resource_type()));
        for (index, resource) in candidates {
            for found in self.lookup(resource, path) {
                for (address, truth) in self.targets(&found) {
                    referrers.entry(address).or_default().push((index, truth));
                }
            }
        }
        referrers
    }

    fn targets(&self, found: &Found) -> Vec<(String, Truth)> {
        let mentions = self.mentions(found);
        let addresses = |set: &BTreeSet<Mention>| -> Vec<String> {
            set.iter().filter_map(Mention::reference).map(str::to_owned).collect()
        };
        // `var.x ? a.this.id : a.other.id` and `try(…)` pick one of several copies of a resource.
        let value = self.value(found);
        let chooses = value.as_ref().is_some_and(|value| value.is_conditional());
        let certain = addresses(&mentions.certain);
        let has_twin = |address: &str| {
            let resource_type = address.split('.').next();
            certain.iter().any(|other| other != address && other.split('.').next() == resource_type)
        };
        let is_list = value.is_some_and(|value| value.is_array());
        let surely =
            |address: &str| if chooses || has_twin(address) && !is_list { Truth::Undecided } else { found.exists };
        let possible = addresses(&mentions.possible).into_iter().map(|address| (address, Truth::Undecided));
        certain.iter().map(|address| (address.clone(), surely(address).min(found.exists))).chain(possible).collect()
    }

    /// The resource of this module that an argument such as `to` names.
    fn named_resource(&self, argument: Item<'a>) -> Option<String> {
        let written = if argument.document.is_json() { argument.string() } else { None };
        let address = written.map(|text| text.split('[').next().unwrap_or_default().to_owned());
        address.or_else(|| {
            let mentions = self.mentions(&Found { exists: Truth::True, what: What::Argument(argument) });
            mentions.certain.iter().find_map(Mention::reference).map(str::to_owned)
        })
    }

    pub fn is_imported(&self, resource: &Resource) -> bool {
        let targets = || self.blocks("import").filter_map(|block| self.named_resource(block.argument("to")?)).collect();
        self.references.imported.get_or_init(targets).contains(resource.address())
    }

    /// Where a `moved` block says that `address` went.
    pub fn moved_to(&self, address: &str) -> Option<String> {
        let is_from = |block: &Item<'a>| {
            block.argument("from").and_then(|from| self.named_resource(from)).is_some_and(|from| from == address)
        };
        self.named_resource(self.blocks("moved").find(is_from)?.argument("to")?)
    }
}

//! What points at a resource, as far as the text shows: other resources, `import` blocks and `moved` blocks.

use foldhash::HashMap;

use super::file::ConfigFile;
use super::module::Module;
use crate::language::address::{Endpoint, ResourceAddress};
use crate::language::edit::Argument;
use crate::language::lifecycle::LifecycleFlag;
use crate::language::syntax::{Item, Reference};

impl Module<'_> {
    /// Whether some resource's `replace_triggered_by` names this one.
    pub fn triggers_replacement(&self, resource: &ResourceAddress) -> bool {
        let argument = Argument::lifecycle("replace_triggered_by");
        let lists = self.resources.iter().filter_map(|each| argument.find(each.first.block()));
        lists.flat_map(Item::references).any(|reference| start_of(&reference).as_ref() == Some(resource))
    }

    /// The resources that refer to this one and set `create_before_destroy`, which Terraform then passes on to it.
    pub fn dependents_created_first(&self, resource: &ResourceAddress) -> impl Iterator<Item = &ResourceAddress> {
        let by_name = self.known.created_first.get_or_init(|| self.created_first_by_name());
        by_name.get(resource).into_iter().flatten().map(|&position| self.resources[position].address())
    }

    fn created_first_by_name(&self) -> HashMap<ResourceAddress, Vec<usize>> {
        let mut by_name = HashMap::<_, Vec<_>>::default();
        for (position, resource) in self.resources.iter().enumerate() {
            if !resource.is_set_to(LifecycleFlag::CreateBeforeDestroy, true) {
                continue;
            }
            for part in resource.parts() {
                for address in part.block().references().iter().filter_map(start_of) {
                    by_name.entry(address).or_default().push(position);
                }
            }
        }
        by_name
    }

    pub fn is_imported(&self, resource: &ResourceAddress) -> bool {
        let targets = || {
            let targets = self.files.iter().flat_map(|file| file.imports()).map(|(_, target)| target);
            targets.filter(|target| target.module.is_root()).filter_map(|target| target.resource).collect()
        };
        self.known.imported.get_or_init(targets).contains(resource)
    }
}

impl ConfigFile {
    /// Each `import` block, with its `to`.
    pub fn imports(&self) -> impl Iterator<Item = (Item<'_>, Endpoint)> {
        self.blocks("import").filter_map(|block| Some((block, endpoint(block, "to")?)))
    }

    /// The `from` and `to` of each `moved` block.
    pub fn moves(&self) -> impl Iterator<Item = (Endpoint, Endpoint)> {
        self.blocks("moved").filter_map(|block| endpoint(block, "from").zip(endpoint(block, "to")))
    }
}

/// The resource that a reference starts at, if it is to a resource or to one of its attributes.
fn start_of(reference: &Reference) -> Option<ResourceAddress> {
    reference.start().map(|(resource_type, name)| ResourceAddress::new(resource_type, name))
}

fn endpoint(block: Item, name: &str) -> Option<Endpoint> {
    Endpoint::parse(&written_address(block, name)?)
}

/// The address in an argument such as the `to` of a `moved` block.
pub fn written_address(block: Item, name: &str) -> Option<String> {
    let argument = block.argument(name)?;
    if argument.document.is_json() {
        return serde_json::from_slice(argument.body_bytes()).ok();
    }
    Some(argument.document.text.str(argument.body()).into_owned())
}

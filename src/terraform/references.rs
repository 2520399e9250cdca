//! Which blocks point at a resource: other resources, `import` blocks and `moved` blocks.

use std::collections::HashMap;

use super::file::ConfigFile;
use super::found::Found;
use super::mention::{Mention, Mentions};
use super::module::{Module, Referrers};
use super::resource::Resource;
use super::truth::Truth;
use crate::address::{Endpoint, ResourceAddress};
use crate::syntax::{AttrPath, Item};
use crate::wildcard::Wildcard;

impl<'a> Module<'a> {
    /// The resources of a type whose argument at `path` refers to `target`, and how surely.
    pub fn referrers(&self, target: &Resource, of_type: &Wildcard, path: &AttrPath) -> Vec<(&Resource<'a>, Truth)> {
        let mut cache = self.known.referrers.borrow_mut();
        let referrers = cache
            .entry((of_type.as_str().to_owned(), path.clone()))
            .or_insert_with(|| self.index_referrers(of_type, path));
        let found = referrers.by_target.get(target.address()).into_iter().flatten().copied();
        let possible = referrers.unreadable.iter().map(|&index| (index, Truth::Undecided));
        found.chain(possible).map(|(index, truth)| (&self.resources[index], truth)).collect()
    }

    fn index_referrers(&self, of_type: &Wildcard, path: &AttrPath) -> Referrers {
        let mut referrers = Referrers::default();
        let candidates =
            self.resources.iter().enumerate().filter(|(_, resource)| of_type.matches(resource.resource_type()));
        for (index, resource) in candidates {
            for found in self.lookup(resource, path) {
                let mentions = self.mentions(&found);
                referrers.unreadable.extend(mentions.is_unreadable.then_some(index));
                for (address, truth) in self.targets(&found, &mentions) {
                    referrers.by_target.entry(address).or_default().push((index, truth));
                }
            }
        }
        referrers
    }

    fn targets(&self, found: &Found, mentions: &Mentions) -> Vec<(ResourceAddress, Truth)> {
        // `var.x ? a.this.id : a.other.id` and `try(…)` pick one of several copies of a resource.
        let value = self.value(found);
        let chooses = value.as_ref().is_some_and(|value| value.is_conditional());
        let is_list = value.is_some_and(|value| value.is_array());
        let certain = || mentions.certain.iter().filter_map(Mention::resource);
        let mut of_each_type: HashMap<&str, usize> = HashMap::new();
        certain().for_each(|address| *of_each_type.entry(address.resource_type()).or_default() += 1);

        let surely = |address: &ResourceAddress| {
            let has_twin = of_each_type[address.resource_type()] > 1;
            if chooses || has_twin && !is_list { found.exists.min(Truth::Undecided) } else { found.exists }
        };
        let possible =
            mentions.possible.iter().filter_map(Mention::resource).map(|address| (address, Truth::Undecided));
        let targets = certain().map(|address| (address, surely(address))).chain(possible);
        targets.map(|(address, truth)| (address.clone(), truth)).collect()
    }

    pub fn is_imported(&self, resource: &Resource) -> bool {
        let targets = || {
            let targets = self.blocks("import").filter_map(|block| endpoint(block, "to"));
            targets.filter(|target| target.module.is_root()).filter_map(|target| target.resource).collect()
        };
        self.known.imported.get_or_init(targets).contains(resource.address())
    }
}

impl ConfigFile {
    /// The `from` and `to` of each `moved` block.
    pub fn moves(&self) -> impl Iterator<Item = (Endpoint, Endpoint)> {
        self.document.blocks("moved").filter_map(|block| endpoint(block, "from").zip(endpoint(block, "to")))
    }
}

fn endpoint(block: Item, name: &str) -> Option<Endpoint> {
    let argument = block.argument(name)?;
    if argument.document.is_json() {
        return Endpoint::parse(&serde_json::from_slice::<String>(argument.body_bytes()).ok()?);
    }
    Endpoint::parse(&argument.document.text.str(argument.body()))
}

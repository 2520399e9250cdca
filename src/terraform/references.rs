//! What points at a resource without using its values: `replace_triggered_by` lists, `import` blocks and `moved` blocks.

use super::file::ConfigFile;
use super::module::Module;
use crate::address::{Endpoint, ResourceAddress, without_keys};
use crate::edit::Argument;
use crate::syntax::Item;

impl Module<'_> {
    /// Whether some resource's `replace_triggered_by` names this one.
    pub fn triggers_replacement(&self, resource: &ResourceAddress) -> bool {
        let argument = Argument { block: "lifecycle", name: "replace_triggered_by" };
        let mut lists = self
            .resources
            .iter()
            .filter_map(|each| argument.find(each.first.block())?.list().map(|list| (each.first.file, list)));
        lists.any(|(file, list)| {
            let mut written = list
                .elements
                .into_iter()
                .map(|element| without_keys(file.document.text.str(element.span).trim_matches('"')));
            written.any(|text| {
                text.strip_prefix(resource.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
            })
        })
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
        self.document.blocks("import").filter_map(|block| Some((block, endpoint(block, "to")?)))
    }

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

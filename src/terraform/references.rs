//! What points at a resource, as far as the text shows: other resources, `import` blocks and `moved` blocks.

use super::file::ConfigFile;
use super::module::Module;
use super::resource::{Part, Resource};
use crate::address::{Endpoint, ResourceAddress, without_keys};
use crate::edit::Argument;
use crate::switch::Switch;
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
            written.any(|text| starts_at(&text, resource))
        })
    }

    /// The resources that refer to this one and set `create_before_destroy`, which Terraform then passes on to it.
    pub fn dependents_created_first(&self, resource: &ResourceAddress) -> impl Iterator<Item = &ResourceAddress> {
        let is_name_part = |each: char| each.is_alphanumeric() || "_-.".contains(each);
        let refers_to_it = move |part: Part| {
            let text = part.file.document.text.str(part.block().body());
            text.split(|each| !is_name_part(each)).any(|word| starts_at(word, resource))
        };
        let created_first = self.resources.iter().filter(|each| each.is_set_to(Switch::CreateBeforeDestroy, true));
        created_first.filter(move |each| each.parts().any(refers_to_it)).map(Resource::address)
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

/// Whether a reference is to the resource, or to one of its attributes.
fn starts_at(reference: &str, resource: &ResourceAddress) -> bool {
    reference.strip_prefix(resource.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn endpoint(block: Item, name: &str) -> Option<Endpoint> {
    let argument = block.argument(name)?;
    if argument.document.is_json() {
        return Endpoint::parse(&serde_json::from_slice::<String>(argument.body_bytes()).ok()?);
    }
    Endpoint::parse(&argument.document.text.str(argument.body()))
}

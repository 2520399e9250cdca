//! Which provider a resource belongs to, and which of its versions are possible.

use std::rc::Rc;

use super::constraints::{Provider, required};
use super::module::Module;
use super::requirement::ProviderSource;
use super::resource::Resource;
use crate::config::schema;
use crate::config::version::VersionRange;
use crate::language::syntax::Item;

impl<'a> Module<'a> {
    /// The provider's local name, and its alias.
    fn provider_reference<'r>(resource: &Resource<'r>) -> (&'r str, Option<&'r str>) {
        let Some(written) =
            resource.argument("provider").and_then(|argument| str::from_utf8(argument.body_bytes()).ok())
        else {
            return (resource.resource_type().split('_').next().unwrap_or_default(), None);
        };
        let mut parts = written.trim_matches('"').split(['.', '[']);
        (parts.next().unwrap_or_default(), parts.next())
    }

    /// The `provider` block that configures the resource, if it is in this module.
    pub fn provider_block(&self, resource: &Resource) -> Option<Item<'a>> {
        let (name, alias) = Self::provider_reference(resource);
        let is_it = |block: &Item| {
            block.label(0).is_some_and(|label| label == name)
                && block.argument("alias").and_then(Item::string).as_deref() == alias
        };
        self.known.provider_blocks.get_or_init(|| self.blocks("provider").collect()).iter().copied().find(is_it)
    }

    pub fn provider(&self, resource: &Resource) -> Rc<Provider> {
        Rc::clone(resource.provider.get_or_init(|| self.provider_by_name(resource)))
    }

    fn provider_by_name(&self, resource: &Resource) -> Rc<Provider> {
        let (local_name, _) = Self::provider_reference(resource);
        let mut known = self.known.providers.borrow_mut();
        known.get(local_name).cloned().unwrap_or_else(|| {
            Rc::clone(known.entry(local_name.to_owned()).or_insert(self.find_provider(local_name).into()))
        })
    }

    fn find_provider(&self, local_name: &str) -> Provider {
        let implied = || (ProviderSource::parse(local_name), VersionRange::ANY);
        let (source, own) = required(&self.files).remove(local_name).unwrap_or_else(implied);
        let (mut by_configuration, mut unread) = (Vec::new(), None);
        for configuration in self.surroundings.configurations {
            let versions = configuration.versions(&source, own);
            by_configuration.push(versions);
            if let Some(file) = &configuration.unread {
                let (_, doubtful) = unread.get_or_insert((file.clone(), versions));
                *doubtful = doubtful.hull(versions);
            }
        }
        if by_configuration.is_empty() {
            by_configuration.push(own);
        }
        by_configuration.sort();
        by_configuration.dedup();
        let versions = by_configuration.iter().copied().reduce(VersionRange::hull).unwrap_or(own);
        let indexes = schema::indexes(source.namespace.as_deref(), &source.name);
        Provider { source, indexes, versions, by_configuration, unread }
    }
}

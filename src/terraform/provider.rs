//! Which provider a resource belongs to, and which of its versions are possible.

use std::rc::Rc;

use hcl_edit::expr::Expression;

use super::module::Module;
use super::resource::Resource;
use crate::syntax::{Item, expression};
use crate::version::VersionRange;

#[derive(Debug, Clone)]
pub struct Provider {
    /// The last part of its address, such as `aws` or `google-beta`.
    pub name: String,
    pub is_hashicorps: bool,
    pub versions: VersionRange,
}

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
        self.provider_blocks.get_or_init(|| self.blocks("provider").collect()).iter().copied().find(is_it)
    }

    pub fn provider(&self, resource: &Resource) -> Rc<Provider> {
        let (local_name, _) = Self::provider_reference(resource);
        let mut known = self.providers.borrow_mut();
        known.get(local_name).cloned().unwrap_or_else(|| {
            Rc::clone(known.entry(local_name.to_owned()).or_insert(self.find_provider(local_name).into()))
        })
    }

    fn find_provider(&self, local_name: &str) -> Provider {
        let (mut source, mut allowed) = (None, VersionRange::ANY);
        let caller = self.surroundings.caller.iter().map(|file| &**file);
        for document in caller.chain(self.files.iter().copied()).map(|file| &file.document) {
            let required = document.blocks("terraform").flat_map(|block| block.blocks("required_providers"));
            let configured =
                document.blocks("provider").filter(|block| block.label(0).is_some_and(|label| label == local_name));
            let requirements = required
                .filter_map(|block| block.argument(local_name))
                .chain(configured.filter_map(|block| block.argument("version")));
            for requirement in requirements.filter_map(|argument| argument.expression().ok()) {
                source = field(&requirement, "source").or(source);
                let constraint = field(&requirement, "version").or_else(|| expression::string(&requirement));
                if let Some(range) = constraint.as_deref().and_then(VersionRange::parse) {
                    // Constraints that exclude each other come from an override file, which wins.
                    allowed = if allowed.overlaps(range) { allowed.intersection(range) } else { range };
                }
            }
        }
        let source = source.unwrap_or_else(|| local_name.to_owned()).to_lowercase();
        let mut address = source.rsplit('/');
        let name = address.next().unwrap_or_default();
        // A lock file that the constraints rule out belongs to some other root.
        let locked = self.surroundings.locks.iter().flat_map(|lock| lock.versions_of(name)).map(VersionRange::exactly);
        let locked = locked.filter(|version| allowed.includes(*version)).reduce(VersionRange::hull);
        Provider {
            name: name.to_owned(),
            is_hashicorps: matches!(address.next(), None | Some("hashicorp" | "opentofu")),
            versions: locked.unwrap_or(allowed),
        }
    }
}

fn field(object: &Expression, name: &str) -> Option<String> {
    let (_, value) = object.as_object()?.iter().find(|(key, _)| expression::key(key).is_some_and(|key| key == name))?;
    expression::string(value.expr())
}

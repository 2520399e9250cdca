//! Which provider a resource belongs to, and which of its versions are possible.

use std::rc::Rc;
use std::sync::LazyLock;

use hcl_edit::expr::Expression;

use super::file::ConfigFile;
use super::module::Module;
use super::resource::Resource;
use crate::memo::Memo;
use crate::syntax::{Item, expression};
use crate::version::VersionRange;

#[derive(Debug, Clone)]
pub struct Provider {
    /// The last part of its address, such as `aws` or `google-beta`.
    pub name: String,
    pub is_hashicorps: bool,
    /// All that any root may use.
    pub versions: VersionRange,
    /// What each root may use, without repeats.
    pub by_root: Vec<VersionRange>,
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
        let own = Requirement::default().narrowed_by(self.files.iter().copied(), local_name);
        let (mut source, mut by_root) = (own.source.clone(), Vec::new());
        for root in &self.surroundings.roots {
            let required = own.clone().narrowed_by(root.callers.iter().map(|file| &**file), local_name);
            source = source.or(required.source);
            let allowed = required.versions.unwrap_or(VersionRange::ANY);
            let name = source.as_deref().and_then(|source| source.rsplit('/').next()).unwrap_or(local_name);
            // A lock file that the constraints rule out belongs to some other root.
            let locked = root.lock.iter().flat_map(|lock| lock.versions_of(name)).map(VersionRange::exactly);
            let versions =
                locked.filter(|version| allowed.includes(*version)).reduce(VersionRange::hull).unwrap_or(allowed);
            if !by_root.contains(&versions) {
                by_root.push(versions);
            }
        }
        let mut address = source.as_deref().unwrap_or(local_name).rsplit('/');
        Provider {
            name: address.next().unwrap_or_default().to_owned(),
            is_hashicorps: matches!(address.next(), None | Some("hashicorp" | "opentofu")),
            versions: by_root.iter().copied().reduce(VersionRange::hull).unwrap_or(VersionRange::ANY),
            by_root,
        }
    }
}

/// What `required_providers`, or an old-style `version` in a `provider` block, asks for.
#[derive(Clone, Default)]
struct Requirement {
    source: Option<String>,
    versions: Option<VersionRange>,
}

impl Requirement {
    /// A repository repeats a few requirements in hundreds of modules, so each text is parsed once.
    fn read(argument: Item) -> Self {
        static KNOWN: LazyLock<Memo<Vec<u8>, Requirement>> = LazyLock::new(Memo::default);
        KNOWN.get(argument.body_bytes().to_vec(), || {
            let Ok(value) = argument.expression() else { return Self::default() };
            let constraint = field(&value, "version").or_else(|| expression::string(&value));
            Self {
                source: field(&value, "source").map(|source| source.to_lowercase()),
                versions: constraint.as_deref().and_then(VersionRange::parse),
            }
        })
    }

    fn narrowed_by<'f>(mut self, files: impl Iterator<Item = &'f ConfigFile>, local_name: &str) -> Self {
        for document in files.map(|file| &file.document) {
            let required = document.blocks("terraform").flat_map(|block| block.blocks("required_providers"));
            let configured =
                document.blocks("provider").filter(|block| block.label(0).is_some_and(|label| label == local_name));
            let arguments = required
                .filter_map(|block| block.argument(local_name))
                .chain(configured.filter_map(|block| block.argument("version")));
            for Self { source, versions } in arguments.map(Self::read) {
                self.source = source.or(self.source);
                self.versions = match (self.versions, versions) {
                    (Some(so_far), Some(range)) if so_far.overlaps(range) => Some(so_far.intersection(range)),
                    // Constraints that exclude each other come from an override file, which wins.
                    (so_far, range) => range.or(so_far),
                };
            }
        }
        self
    }
}

fn field(object: &Expression, name: &str) -> Option<String> {
    let (_, value) = object.as_object()?.iter().find(|(key, _)| expression::key(key).is_some_and(|key| key == name))?;
    expression::string(value.expr())
}

//! What one file asks of providers: `required_providers`, and the old `version` in a `provider` block.

use std::sync::{Arc, LazyLock};

use hcl_edit::expr::Expression;

use crate::config::version::VersionRange;
use crate::language::syntax::{Item, expression};
use crate::system::memo::Memo;

/// Stands for each part of a generated file that cannot be worked out. It is a valid name, so the
/// rest of the file can still be read.
pub const UNKNOWN_TEXT: &str = "tfsteady_unknown";

/// A provider's address without its host, which differs between Terraform and OpenTofu.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProviderSource {
    /// Such as `aws` or `google-beta`.
    pub name: Arc<str>,
    /// `None` for HashiCorp's.
    pub namespace: Option<Arc<str>>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Requirement {
    pub source: Option<ProviderSource>,
    pub versions: Option<VersionRange>,
    /// There is a constraint, but it cannot be worked out.
    pub is_unclear: bool,
}

impl ProviderSource {
    pub fn is_aws(&self) -> bool {
        &*self.name == "aws"
    }

    pub(super) fn parse(address: &str) -> Self {
        let address = address.to_lowercase();
        let mut parts = address.rsplit('/');
        let name = parts.next().unwrap_or_default();
        // vsphere has lived in two namespaces.
        let is_hashicorps = |namespace: &&str| ["hashicorp", "opentofu"].contains(namespace) || name == "vsphere";
        Self { name: name.into(), namespace: parts.next().filter(|each| !is_hashicorps(each)).map(Arc::from) }
    }
}

impl Requirement {
    /// Those of a `terraform` or `provider` block, each with the provider's local name.
    pub(super) fn of_block(block: Item) -> Vec<(String, Self)> {
        if block.is_named("provider") {
            let version = block.label(0).zip(block.argument("version"));
            return version.map(|(name, version)| (name.into_owned(), Self::read(version))).into_iter().collect();
        }
        let arguments = block.blocks("required_providers").flat_map(Item::children).filter(|item| !item.is_block());
        arguments.map(|argument| (argument.name().into_owned(), Self::read(argument))).collect()
    }

    /// A repository repeats a few requirements in hundreds of modules, so each text is parsed once.
    fn read(argument: Item) -> Self {
        static KNOWN: LazyLock<Memo<Vec<u8>, Requirement>> = LazyLock::new(Memo::default);
        let parse = || {
            let Ok(value) = argument.expression() else { return Self { is_unclear: true, ..Self::default() } };
            let constraint = field(&value, "version").or_else(|| expression::string(&value));
            Self {
                source: field(&value, "source").as_deref().map(ProviderSource::parse),
                versions: constraint.as_deref().and_then(VersionRange::parse),
                is_unclear: argument.document.text.str(argument.body()).contains(UNKNOWN_TEXT),
            }
        };
        KNOWN.known(argument.body_bytes()).unwrap_or_else(|| KNOWN.get(argument.body_bytes().to_vec(), parse))
    }
}

fn field(object: &Expression, name: &str) -> Option<String> {
    let (_, value) = object.as_object()?.iter().find(|(key, _)| expression::key(key).is_some_and(|key| key == name))?;
    expression::string(value.expr())
}

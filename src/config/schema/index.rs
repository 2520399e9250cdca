//! The bundled index, which `scripts/schema-index` makes from the providers' own schemas.
//!
//! A file has a heading, then a sorted line for each type. A run looks only into the files of the
//! providers that it meets, and reads a type's line where it lies in the binary.

use std::cmp::Ordering;
use std::sync::LazyLock;

use super::shape::Shape;
use crate::config::version::{Version, VersionRange};
use crate::system::memo::Memo;

/// The namespaces in which a provider is published. `None` is HashiCorp's.
type Namespaces = &'static [Option<&'static str>];

/// The resource types of one major version of one provider.
#[derive(Debug)]
pub struct Index {
    pub provider: &'static str,
    pub version: Version,
    namespaces: Namespaces,
    /// The provider has a newer major, and that one is not bundled.
    is_superseded: bool,
    lines: &'static str,
    found: Memo<String, Option<Shape<'static>>>,
}

/// For each provider, the newest major comes first.
pub(super) static BUNDLED: LazyLock<Vec<Index>> = LazyLock::new(|| {
    const HASHICORP: Namespaces = &[None];
    let indexes = [
        Index::new(include_str!("index/aws-6.txt"), HASHICORP),
        Index::new(include_str!("index/aws-5.txt"), HASHICORP),
        Index::new(include_str!("index/azuread-3.txt"), HASHICORP),
        Index::new(include_str!("index/azuread-2.txt"), HASHICORP),
        Index::new(include_str!("index/azurerm-5.txt"), HASHICORP),
        Index::new(include_str!("index/azurerm-4.txt"), HASHICORP),
        Index::new(include_str!("index/azurerm-3.txt"), HASHICORP),
        Index::new(include_str!("index/cloudflare-5.txt"), &[Some("cloudflare")]),
        // github, oci and vsphere began in HashiCorp's namespace, and a module that names no source gets them there.
        Index::new(include_str!("index/github-5.txt"), &[Some("integrations"), None]).map(Index::superseded),
        Index::new(include_str!("index/google-7.txt"), HASHICORP),
        Index::new(include_str!("index/google-6.txt"), HASHICORP),
        Index::new(include_str!("index/google-5.txt"), HASHICORP),
        Index::new(include_str!("index/google-4.txt"), HASHICORP),
        Index::new(include_str!("index/helm-3.txt"), HASHICORP),
        Index::new(include_str!("index/helm-2.txt"), HASHICORP),
        Index::new(include_str!("index/kubernetes-3.txt"), HASHICORP),
        Index::new(include_str!("index/kubernetes-2.txt"), HASHICORP),
        Index::new(include_str!("index/oci-8.txt"), &[Some("oracle"), None]),
        Index::new(include_str!("index/random-3.txt"), HASHICORP),
        Index::new(include_str!("index/vsphere-2.txt"), &[Some("vmware"), None]),
    ];
    indexes.into_iter().flatten().collect()
});

impl Index {
    fn new(file: &'static str, namespaces: Namespaces) -> Option<Self> {
        let (heading, lines) = file.split_once('\n')?;
        let (provider, version) = heading.strip_prefix("# ")?.split_once(' ')?;
        let version = Version::parse(version)?;
        Some(Self { provider, version, namespaces, is_superseded: false, lines, found: Memo::default() })
    }

    fn superseded(self) -> Self {
        Self { is_superseded: true, ..self }
    }

    /// Whether this is an index of that provider, and not of a fork or a namesake.
    pub fn is_of(&self, namespace: Option<&str>, name: &str) -> bool {
        self.provider == name.trim_end_matches("-beta") && self.namespaces.contains(&namespace)
    }

    /// Terraform installs the newest version that is allowed. So a superseded major is in use only
    /// where the newer ones are ruled out.
    pub fn may_be_in_use(&self, versions: VersionRange) -> bool {
        let major = self.version.whole_major();
        let allows_newer = !major.hull(VersionRange::up_to(self.version)).includes(versions);
        major.overlaps(versions) && !(self.is_superseded && allows_newer)
    }

    pub fn types(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.lines.lines().filter_map(|line| line.split(' ').next())
    }

    pub fn shape(&self, resource_type: &str) -> Option<Shape<'static>> {
        self.found.known(resource_type).unwrap_or_else(|| {
            self.found.get(resource_type.to_owned(), || search(self.lines, resource_type).map(Shape::new))
        })
    }
}

/// The rest of the line that starts with this type. It is a binary search, which leaves most of the file on disk.
pub(super) fn search(mut lines: &'static str, resource_type: &str) -> Option<&'static str> {
    loop {
        let start = memchr::memrchr(b'\n', &lines.as_bytes()[..lines.len() / 2]).map_or(0, |feed| feed + 1);
        let end = start + memchr::memchr(b'\n', &lines.as_bytes()[start..])?;
        let (name, rest) = lines[start..end].split_once(' ')?;
        lines = match name.cmp(resource_type) {
            Ordering::Equal => return Some(rest),
            Ordering::Less => &lines[end + 1..],
            Ordering::Greater => &lines[..start],
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_is_bundled_and_parses() {
        let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/config/schema/index")).unwrap();
        assert_eq!(BUNDLED.len(), files.count());
        for line in BUNDLED.iter().flat_map(|index| index.lines.lines()) {
            let (_, shape) = line.split_once(' ').unwrap();
            let is_balanced = shape.matches('{').count() == shape.matches('}').count();
            assert!(shape.starts_with('{') && shape.ends_with('}') && is_balanced, "{line}");
        }
    }

    #[test]
    fn every_indexed_type_is_found() {
        for index in BUNDLED.iter() {
            for (name, shape) in index.lines.lines().map(|line| line.split_once(' ').unwrap()) {
                assert_eq!(index.shape(name), Some(Shape::new(shape)));
            }
            assert_eq!(index.shape("aws_vp"), None);
        }
    }

    /// The releases that may describe the provider, newest first.
    fn releases(namespace: Option<&str>, name: &str, constraints: &str) -> Vec<String> {
        let indexes = crate::config::schema::indexes(namespace, name).into_iter();
        let versions = VersionRange::parse(constraints).unwrap();
        indexes.filter(|index| index.may_be_in_use(versions)).map(|index| index.version.to_string()).collect()
    }

    #[test]
    fn an_index_describes_only_its_own_provider() {
        for (namespace, name, is_indexed) in [
            (Some("oracle"), "oci", true),
            (None, "oci", true),
            (Some("chainguard-dev"), "oci", false),
            (Some("cloudflare"), "cloudflare", true),
            (None, "cloudflare", false),
            (None, "google-beta", true),
            (Some("vmware"), "vsphere", true),
            (None, "vsphere", true),
            (Some("oracle"), "aws", false),
        ] {
            assert_eq!(!releases(namespace, name, ">= 1").is_empty(), is_indexed, "{namespace:?} {name}");
        }
    }

    #[test]
    fn a_superseded_major_needs_the_newer_ones_ruled_out() {
        for (constraints, is_indexed) in [("~> 5.0", true), (">= 4, < 6", true), (">= 5", false), ("~> 6.0", false)] {
            assert_eq!(!releases(Some("integrations"), "github", constraints).is_empty(), is_indexed, "{constraints}");
        }
    }

    #[test]
    fn the_newest_major_comes_first() {
        assert!(BUNDLED.is_sorted_by_key(|index| (index.provider, std::cmp::Reverse(index.version))));
    }
}

//! The bundled index, which `scripts/schema-index` makes from the real providers.
//!
//! A file has a heading, then a sorted line for each type. A run looks only into the files of the
//! providers that it meets, and reads a type's line where it lies in the binary.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use super::shape::Shape;
use crate::version::Version;

#[derive(Debug)]
pub struct Index {
    pub provider: &'static str,
    pub version: Version,
    lines: &'static str,
    types: OnceLock<HashMap<&'static str, &'static str>>,
}

/// For each provider, the newest major comes first.
pub(super) static BUNDLED: LazyLock<Vec<Index>> = LazyLock::new(|| {
    let files = [
        include_str!("index/aws-6.txt"),
        include_str!("index/aws-5.txt"),
        include_str!("index/azurerm-4.txt"),
        include_str!("index/azurerm-3.txt"),
        include_str!("index/google-7.txt"),
        include_str!("index/google-6.txt"),
        include_str!("index/kubernetes-3.txt"),
    ];
    files.into_iter().filter_map(Index::new).collect()
});

impl Index {
    fn new(file: &'static str) -> Option<Self> {
        let (heading, lines) = file.split_once('\n')?;
        let (provider, version) = heading.strip_prefix("# ")?.split_once(' ')?;
        Some(Self { provider, version: Version::parse(version)?, lines, types: OnceLock::new() })
    }

    pub fn types(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.lines.lines().filter_map(|line| line.split(' ').next())
    }

    pub fn shape(&self, resource_type: &str) -> Option<Shape<'static>> {
        let types = self.types.get_or_init(|| self.lines.lines().filter_map(|line| line.split_once(' ')).collect());
        types.get(resource_type).copied().map(Shape::new)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_indexed_type_is_found() {
        assert_eq!(BUNDLED.len(), 7);
        for index in BUNDLED.iter() {
            for (name, shape) in index.lines.lines().map(|line| line.split_once(' ').unwrap()) {
                assert_eq!(index.shape(name), Some(Shape::new(shape)));
            }
            assert_eq!(index.shape("aws_vp"), None);
        }
    }
}

//! The bundled index, which `scripts/schema-index` makes from the real providers.
//!
//! A file has a heading, then a sorted line for each type. It is searched where it lies in the
//! binary, so a run touches only the pages that it needs.

use std::cmp::Ordering;
use std::sync::LazyLock;

use memchr::{memchr, memrchr};

use super::shape::Shape;
use crate::version::Version;

#[derive(Debug)]
pub struct Index {
    pub provider: &'static str,
    pub version: Version,
    lines: &'static str,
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
        Some(Self { provider, version: Version::parse(version)?, lines })
    }

    pub fn shape(&self, resource_type: &str) -> Option<Shape<'static>> {
        let mut lines = self.lines;
        while !lines.is_empty() {
            let (before, after) = lines.as_bytes().split_at(lines.len() / 2);
            let start = memrchr(b'\n', before).map_or(0, |feed| feed + 1);
            let end = before.len() + memchr(b'\n', after)?;
            let (name, shape) = lines[start..end].split_once(' ')?;
            match resource_type.cmp(name) {
                Ordering::Equal => return Some(Shape::new(shape.trim_end())),
                Ordering::Less => lines = &lines[..start],
                Ordering::Greater => lines = &lines[end + 1..],
            }
        }
        None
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

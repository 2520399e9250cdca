//! Which attributes a resource type has.

mod dump;
mod index;
mod limits;
mod refusal;
mod shape;

use std::collections::BTreeMap;
use std::path::Path;

pub use limits::ArgumentLimits;
pub use refusal::Refusal;
pub use shape::{OwnedShape, Shape, ShapeKind};

use crate::system::disk::read_dump;
use crate::system::problem::Problem;

/// The schema that the user gave, and behind it the bundled index.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Schemas {
    /// Shapes by resource type.
    supplied: BTreeMap<String, String>,
}

impl Schemas {
    /// Reads the output of `terraform providers schema -json`.
    pub fn load(path: &Path) -> Result<Self, Problem> {
        Self::parse(path, &read_dump(path).map_err(|error| Problem::in_file(path, error))?)
    }

    pub fn parse(path: &Path, json: &[u8]) -> Result<Self, Problem> {
        Ok(Self { supplied: dump::parse(path, json)? })
    }

    /// The types on which all agree. For another, no one of them speaks for every root.
    pub fn agreed(all: Vec<Self>) -> Self {
        let (mut supplied, mut disputed) = (BTreeMap::new(), Vec::new());
        for (resource_type, shape) in all.into_iter().flat_map(|each| each.supplied) {
            if supplied.get(&resource_type).is_some_and(|known| *known != shape) {
                disputed.push(resource_type);
            } else {
                supplied.insert(resource_type, shape);
            }
        }
        for resource_type in disputed {
            supplied.remove(&resource_type);
        }
        Self { supplied }
    }

    pub fn is_empty(&self) -> bool {
        self.supplied.is_empty()
    }

    pub fn supplied(&self, resource_type: &str) -> Option<Shape<'_>> {
        self.supplied.get(resource_type).map(|text| Shape::new(text))
    }

    /// The types that any schema has, supplied or bundled.
    pub fn types(&self) -> impl Iterator<Item = &str> {
        self.supplied
            .keys()
            .map(String::as_str)
            .chain(index::BUNDLED.iter().flat_map(Index::types).map(|name| name as &str))
    }

    /// The supplied schema in the form of the bundled index: a line for each type, in order.
    pub fn index_lines(&self) -> impl Iterator<Item = String> {
        self.supplied.iter().map(|(resource_type, shape)| format!("{resource_type} {shape}"))
    }
}

pub use index::Index;

/// The bundled indexes of a provider, newest first.
pub fn indexes(namespace: Option<&str>, name: &str) -> Vec<&'static Index> {
    index::BUNDLED.iter().filter(|index| index.is_of(namespace, name)).collect()
}

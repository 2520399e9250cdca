//! The files of one directory, read together as one of the two tools reads them.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use memchr::memmem::Finder;

use super::constraints::{Configuration, Provider};
use super::file::ConfigFile;
use super::lookup::{Lookup, OwnValues, PathMatch};
use super::name::Dialect;
use super::outline::Outline;
use super::resource::{Part, Resource};
use crate::config::schema::Schemas;
use crate::language::address::ResourceAddress;
use crate::language::syntax::{AttrPath, Item};

/// What bears on a module from outside its own files.
pub struct Surroundings<'a> {
    pub schemas: &'a Schemas,
    /// Each whole configuration that the module is known to be a part of.
    pub configurations: &'a [Arc<Configuration>],
}

/// The resources of one directory, each merged with its overrides, and the values that its own text gives them.
pub struct Module<'a> {
    pub resources: Vec<Resource<'a>>,
    pub surroundings: &'a Surroundings<'a>,
    pub values: OwnValues,
    /// Override files last.
    pub(super) files: Vec<&'a ConfigFile>,
    pub(super) known: CachedAnswers<'a>,
}

/// Answers that are worked out once, so that a module's cost grows with its size and not its square.
#[derive(Default)]
pub(super) struct CachedAnswers<'a> {
    declared: OnceCell<HashMap<&'a ResourceAddress, usize>>,
    pub providers: RefCell<BTreeMap<String, Rc<Provider>>>,
    pub provider_blocks: OnceCell<Vec<Item<'a>>>,
    pub call_sites: RefCell<BTreeMap<String, Rc<CallSites>>>,
    /// The positions of the resources that set `create_before_destroy`, by what they refer to.
    pub created_first: OnceCell<HashMap<ResourceAddress, Vec<usize>>>,
    pub imported: OnceCell<HashSet<ResourceAddress>>,
}

/// Where in a module a function is called.
pub(super) struct CallSites {
    pub name: Finder<'static>,
    pub anywhere: bool,
    pub in_locals: bool,
    /// Values in which each call to it shows.
    pub values: OnceCell<OwnValues>,
}

impl<'a> Module<'a> {
    /// The module as OpenTofu reads it, and before that as Terraform does if the two differ.
    /// `files` are in name order.
    pub fn readings(files: &[&'a Arc<ConfigFile>], surroundings: &'a Surroundings<'a>) -> Vec<Self> {
        let mut readings = vec![Self::new(files, surroundings, Dialect::Terraform)];
        if files.iter().any(|file| file.name.dialect == Dialect::OpenTofu) {
            readings.retain(|reading| reading.resources.iter().any(Resource::is_declared));
            readings.push(Self::new(files, surroundings, Dialect::OpenTofu));
        }
        readings
    }

    fn new(files: &[&'a Arc<ConfigFile>], surroundings: &'a Surroundings<'a>, dialect: Dialect) -> Self {
        let positions = ConfigFile::read_by(dialect, &files.iter().map(|file| &***file).collect::<Vec<_>>());
        let has_overrides = positions.last().is_some_and(|&last| files[last].name.is_override());

        let mut resources: Vec<Resource> = Vec::new();
        let mut by_address: HashMap<&ResourceAddress, usize> = HashMap::default();
        for &file_index in &positions {
            let file = files[file_index];
            for declaration in &file.resources {
                let part = Part { file, file_index, declaration };
                if file.name.is_override()
                    && let Some(&index) = by_address.get(&declaration.address)
                {
                    resources[index].overrides.push(part);
                    continue;
                }
                if has_overrides {
                    by_address.insert(&declaration.address, resources.len());
                }
                resources.push(Resource { first: part, overrides: Vec::new(), provider: OnceCell::new() });
            }
        }
        let outline = Outline::in_order(positions.iter().map(|&index| Arc::clone(files[index])).collect());
        let files = positions.into_iter().map(|index| &**files[index]).collect();
        Self {
            resources,
            surroundings,
            values: OwnValues::new(Arc::new(outline)),
            files,
            known: CachedAnswers::default(),
        }
    }

    pub fn blocks(&self, name: &'a str) -> impl Iterator<Item = Item<'a>> {
        self.files.iter().flat_map(move |file| file.blocks(name))
    }

    /// The resource, unless only override files name it.
    pub fn declared(&self, address: &ResourceAddress) -> Option<&Resource<'a>> {
        let all = || {
            let declared = self.resources.iter().enumerate().filter(|(_, resource)| resource.is_declared());
            declared.map(|(index, resource)| (resource.address(), index)).collect()
        };
        self.known.declared.get_or_init(all).get(address).map(|&index| &self.resources[index])
    }

    /// What the resource writes at a path, as far as the module's own text tells.
    pub fn lookup(&self, resource: &Resource<'a>, path: &AttrPath) -> Vec<PathMatch<'a>> {
        self.values.find(resource.parts().map(Part::block), path)
    }
}

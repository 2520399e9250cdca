//! The files of one directory, read together as one of the two tools reads them.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use hcl_edit::expr::Expression;
use memchr::memmem::Finder;

use super::constraints::Configuration;
use super::file::ConfigFile;
use super::found::MapView;
use super::name::Dialect;
use super::requirement::ProviderSource;
use super::resource::{Part, Resource};
use super::truth::Truth;
use crate::address::ResourceAddress;
use crate::schema::Schemas;
use crate::syntax::{AttrPath, Item};
use crate::version::VersionRange;

/// What bears on a module from outside its own files.
pub struct Surroundings<'a> {
    pub schemas: &'a Schemas,
    /// Each whole configuration that the module is known to be a part of.
    pub configurations: &'a [Arc<Configuration>],
    /// Whether a Terragrunt unit sets this variable to a fixed value.
    pub has_literal_input: &'a dyn Fn(&str) -> bool,
}

pub struct Module<'a> {
    pub resources: Vec<Resource<'a>>,
    pub surroundings: &'a Surroundings<'a>,
    /// Override files last.
    pub(super) files: Vec<&'a ConfigFile>,
    pub(super) known: Known<'a>,
}

/// Answers that are worked out once, so that a module's cost grows with its size and not its square.
#[derive(Default)]
pub(super) struct Known<'a> {
    locals: OnceCell<HashMap<String, Item<'a>>>,
    declared: OnceCell<HashMap<&'a ResourceAddress, usize>>,
    pub maps: RefCell<HashMap<*const Expression, KnownMap>>,
    pub providers: RefCell<BTreeMap<String, Rc<Provider>>>,
    pub provider_blocks: OnceCell<Vec<Item<'a>>>,
    pub call_sites: RefCell<BTreeMap<String, Rc<CallSites>>>,
    pub referrers: RefCell<HashMap<(String, AttrPath), Referrers>>,
    pub imported: OnceCell<HashSet<ResourceAddress>>,
}

/// It keeps its expression alive, so that the pointer to that stays its own.
type KnownMap = (Arc<Expression>, Rc<MapView>);

#[derive(Debug, Clone)]
pub struct Provider {
    pub source: ProviderSource,
    /// All that any configuration may use.
    pub versions: VersionRange,
    /// What each configuration may use, without repeats.
    pub by_configuration: Vec<VersionRange>,
    /// A file that may narrow these versions but cannot be read, and the versions without it.
    pub unread: Option<(Arc<Path>, VersionRange)>,
}

/// Where in a module a function seems to be called.
pub(super) struct CallSites {
    pub name: Finder<'static>,
    pub anywhere: bool,
    pub in_locals: bool,
}

/// The resources that refer to others, each as its position in the module.
#[derive(Default)]
pub(super) struct Referrers {
    pub by_target: HashMap<ResourceAddress, Vec<(usize, Truth)>>,
    /// Those whose reference is too large to read, and so may be to any resource.
    pub unreadable: Vec<usize>,
}

impl<'a> Module<'a> {
    /// The module as OpenTofu reads it, and before that as Terraform does if the two differ.
    /// `files` are in name order.
    pub fn readings(files: &[&'a ConfigFile], surroundings: &'a Surroundings<'a>) -> Vec<Self> {
        let mut readings = vec![Self::new(files, surroundings, Dialect::Terraform)];
        if files.iter().any(|file| file.name.dialect == Dialect::OpenTofu) {
            readings.retain(|reading| reading.resources.iter().any(Resource::is_declared));
            readings.push(Self::new(files, surroundings, Dialect::OpenTofu));
        }
        readings
    }

    fn new(files: &[&'a ConfigFile], surroundings: &'a Surroundings<'a>, dialect: Dialect) -> Self {
        let positions = ConfigFile::read_by(dialect, files);
        let has_overrides = positions.last().is_some_and(|&last| files[last].name.is_override());

        let mut resources: Vec<Resource> = Vec::new();
        let mut by_address: HashMap<&ResourceAddress, usize> = HashMap::new();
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
                resources.push(Resource { first: part, overrides: Vec::new() });
            }
        }
        let files = positions.into_iter().map(|index| files[index]).collect();
        Self { resources, surroundings, files, known: Known::default() }
    }

    pub fn blocks(&self, name: &'a str) -> impl Iterator<Item = Item<'a>> {
        self.files.iter().flat_map(move |file| file.document.blocks(name))
    }

    /// The resource, unless only override files name it.
    pub fn declared(&self, address: &ResourceAddress) -> Option<&Resource<'a>> {
        let all = || {
            let declared = self.resources.iter().enumerate().filter(|(_, resource)| resource.is_declared());
            declared.map(|(index, resource)| (resource.address(), index)).collect()
        };
        self.known.declared.get_or_init(all).get(address).map(|&index| &self.resources[index])
    }

    pub(super) fn local(&self, name: &str) -> Option<Item<'a>> {
        let all =
            || self.blocks("locals").flat_map(Item::children).map(|item| (item.name().into_owned(), item)).collect();
        self.known.locals.get_or_init(all).get(name).copied()
    }
}

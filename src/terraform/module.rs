//! The files of one directory, read together as one dialect reads them.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use super::calls::CallSites;
use super::file::ConfigFile;
use super::lock::LockFile;
use super::name::Dialect;
use super::provider::Provider;
use super::references::References;
use super::resource::{Part, Resource};
use crate::schema::Schemas;
use crate::syntax::Item;

/// What bears on a module from outside its own files.
pub struct Surroundings<'a> {
    pub schemas: &'a Schemas,
    /// Each place that the module is known to be run from. There is at least one.
    pub roots: Vec<Root>,
    /// Whether a Terragrunt unit sets this variable to a fixed value.
    pub has_literal_input: &'a dyn Fn(&str) -> bool,
}

/// What says which provider versions a module is run with, apart from its own constraints.
#[derive(Debug, Clone, Default)]
pub struct Root {
    pub lock: Option<Arc<LockFile>>,
    /// The files of the modules that call it from there, whose constraints hold too.
    pub callers: Vec<Arc<ConfigFile>>,
}

pub struct Module<'a> {
    pub resources: Vec<Resource<'a>>,
    pub surroundings: &'a Surroundings<'a>,
    /// Override files last.
    pub(super) files: Vec<&'a ConfigFile>,
    locals: OnceCell<HashMap<String, Item<'a>>>,
    pub(super) providers: RefCell<BTreeMap<String, Rc<Provider>>>,
    pub(super) provider_blocks: OnceCell<Vec<Item<'a>>>,
    pub(super) references: References,
    /// Whether an answer given so far might differ if the provider's version were known.
    pub has_guessed_version: Cell<bool>,
    pub(super) call_sites: RefCell<BTreeMap<String, Rc<CallSites>>>,
}

impl<'a> Module<'a> {
    /// The module as OpenTofu reads it, and before that as Terraform does if the two differ.
    /// `files` are in name order.
    pub fn readings(files: &[&'a ConfigFile], surroundings: &'a Surroundings<'a>) -> Vec<Self> {
        let tofu_files: Vec<_> = files.iter().filter(|file| file.name.dialect == Dialect::OpenTofu).collect();
        let mut readings = vec![Self::new(files, surroundings, |file| file.name.dialect == Dialect::Terraform)];
        if !tofu_files.is_empty() {
            readings.retain(|reading| reading.resources.iter().any(Resource::is_declared));
            readings.push(Self::new(files, surroundings, |file| {
                !tofu_files.iter().any(|tofu| tofu.name.replaces(&file.name))
            }));
        }
        readings
    }

    fn new(
        files: &[&'a ConfigFile],
        surroundings: &'a Surroundings<'a>,
        is_read: impl Fn(&ConfigFile) -> bool,
    ) -> Self {
        let mut files: Vec<_> = files.iter().copied().enumerate().filter(|(_, file)| is_read(file)).collect();
        files.sort_by_key(|(_, file)| file.name.is_override());
        let has_overrides = files.last().is_some_and(|(_, file)| file.name.is_override());

        let mut resources: Vec<Resource> = Vec::new();
        let mut by_address: HashMap<&str, usize> = HashMap::new();
        for &(file_index, file) in &files {
            for declaration in &file.resources {
                let part = Part { file, file_index, declaration };
                if file.name.is_override()
                    && let Some(&index) = by_address.get(declaration.address.as_str())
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
        Self {
            resources,
            surroundings,
            files: files.into_iter().map(|(_, file)| file).collect(),
            locals: OnceCell::new(),
            providers: RefCell::default(),
            references: References::default(),
            has_guessed_version: Cell::new(false),
            call_sites: RefCell::default(),
            provider_blocks: OnceCell::new(),
        }
    }

    pub fn blocks(&self, name: &'a str) -> impl Iterator<Item = Item<'a>> {
        self.files.iter().flat_map(move |file| file.document.blocks(name))
    }

    pub(super) fn local(&self, name: &str) -> Option<Item<'a>> {
        let all =
            || self.blocks("locals").flat_map(Item::children).map(|item| (item.name().into_owned(), item)).collect();
        self.locals.get_or_init(all).get(name).copied()
    }
}

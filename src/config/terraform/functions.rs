//! Rules out, by the text alone, that a value calls a function. Parsing the `tags` of every
//! resource would double the time of a run.

use std::cell::OnceCell;
use std::rc::Rc;

use memchr::memmem::{self, Finder};

use super::lookup::{Matched, OwnValues, PathMatch};
use super::module::{CallSites, Module};
use super::resource::{Part, Resource};
use crate::language::eval::Mention;
use crate::language::syntax::{Item, Reference};

/// Whether it is a call to a function that never gives the same value twice.
pub fn changes_in_every_plan(mention: &Mention) -> bool {
    matches!(mention, Mention::Function(name) if ["timestamp", "plantimestamp", "uuid", "bcrypt"].contains(&name.as_str()))
}

fn calls(item: Item, name: &Finder) -> bool {
    let is_it =
        |reference: &Reference| matches!(reference, Reference::Call(called) if called.as_bytes() == name.needle());
    name.find(item.body_bytes()).is_some() && item.references().iter().any(is_it)
}

impl Module<'_> {
    fn call_sites(&self, function: &str) -> Rc<CallSites> {
        let find = || {
            let name = Finder::new(function).into_owned();
            let anywhere = self
                .files
                .iter()
                .any(|file| file.has_text(&name) && file.document.items().any(|item| calls(item, &name)));
            let in_locals = anywhere && self.blocks("locals").any(|block| calls(block, &name));
            Rc::new(CallSites { name, anywhere, in_locals, values: OnceCell::new() })
        };
        let mut known = self.known.call_sites.borrow_mut();
        known.get(function).cloned().unwrap_or_else(|| Rc::clone(known.entry(function.to_owned()).or_insert_with(find)))
    }

    pub fn may_call_anywhere(&self, function: &str) -> bool {
        self.call_sites(function).anywhere
    }

    /// Its provider's `default_tags` count as its own.
    pub fn resource_may_call(&self, resource: &Resource, function: &str) -> bool {
        let blocks = || resource.parts().map(Part::block).chain(self.provider_block(resource));
        self.may_call_anywhere(function) && blocks().any(|block| self.item_may_call(block, function))
    }

    /// Hands `read` the module's values, in which each call to the function shows.
    pub fn watching<T>(&self, function: &str, read: impl FnOnce(&OwnValues) -> T) -> T {
        read(self.call_sites(function).values.get_or_init(|| self.values.watching(function)))
    }

    pub fn may_call(&self, found: &PathMatch, function: &str) -> bool {
        match &found.what {
            Matched::Block(item) | Matched::Argument(item) => self.item_may_call(*item, function),
            Matched::Value(_) | Matched::Opaque(_) => self.may_call_anywhere(function),
        }
    }

    pub fn item_may_call(&self, item: Item, function: &str) -> bool {
        let sites = self.call_sites(function);
        calls(item, &sites.name) || sites.in_locals && memmem::find(item.body_bytes(), b"local").is_some()
    }
}

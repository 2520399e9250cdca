//! Rules out, by the text alone, that a value calls a function. Parsing the `tags` of every
//! resource would double the time of a run.

use std::rc::Rc;

use memchr::memmem::{self, Finder};

use super::lookup::{Found, OwnValues, What};
use super::module::{CallSites, Module};
use super::resource::{Part, Resource};
use crate::syntax::Item;

fn seems_called(name: &Finder, text: &[u8]) -> bool {
    name.find_iter(text).any(|start| text[start + name.needle().len()..].trim_ascii_start().starts_with(b"("))
}

impl Module<'_> {
    fn call_sites(&self, function: &str) -> Rc<CallSites> {
        let find = || {
            let name = Finder::new(function).into_owned();
            let anywhere = self.files.iter().any(|file| seems_called(&name, &file.document.text));
            let in_locals = anywhere && self.blocks("locals").any(|block| seems_called(&name, block.body_bytes()));
            Rc::new(CallSites { name, anywhere, in_locals, values: self.values.watching(function) })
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
        read(&self.call_sites(function).values)
    }

    pub fn may_call(&self, found: &Found, function: &str) -> bool {
        match &found.what {
            What::Block(item) | What::Argument(item) => self.item_may_call(*item, function),
            What::Value(_) | What::Opaque(_) => self.may_call_anywhere(function),
        }
    }

    pub fn item_may_call(&self, item: Item, function: &str) -> bool {
        let sites = self.call_sites(function);
        seems_called(&sites.name, item.body_bytes())
            || sites.in_locals && memmem::find(item.body_bytes(), b"local").is_some()
    }
}

//! Brings an override in line with the code that its module has now.
//!
//! An override replaces the module's list. If the module has come to ignore something more, the
//! old list drops it, and the next plan may replace the resource.

use super::file::{OverrideEdit, OverrideFile};
use crate::edit::{Comment, EditError, ListEdit};
use crate::schema::Refusal;
use crate::syntax::{AttrPath, joined};
use crate::terraform::{Evidence, Module, Resource};

pub struct Refreshed {
    pub file: OverrideFile,
    /// What was out of date. Empty if nothing was.
    pub reasons: Vec<String>,
}

impl OverrideFile {
    /// What can be told without the module's code: whether the override drops an entry of the
    /// unit's other overrides, which are all that `module` holds then.
    pub fn drops_from(&self, module: &Module) -> Option<String> {
        module.resources.iter().find_map(|resource| {
            let ours = &self.declaration(resource.address())?.list;
            let dropped = resource.ignored().paths().find(|path| !ours.covers(path))?;
            Some(format!(
                "{} ignores {dropped} on {}, which the override drops.",
                resource.holder().file.name.full,
                resource.address()
            ))
        })
    }

    /// `module` is read without this file.
    pub fn refreshed(&self, source: &str, module: &Module) -> Result<Refreshed, EditError> {
        let mut result = Refreshed { file: self.with_source(source)?, reasons: Vec::new() };
        if !self.is_for(source) {
            result.reasons.push(format!("The source is now {source}."));
        }
        let declared = |address: &str| {
            module.resources.iter().find(|resource| resource.address() == address && resource.is_declared())
        };
        for declaration in &self.file.resources {
            let address = &declaration.address;
            let successor = || {
                declared(&module.moved_to(address)?).filter(|moved| result.file.declaration(moved.address()).is_none())
            };
            let Some(resource) = declared(address).or_else(successor) else {
                result.reasons.push(format!(
                    "The module no longer has {address}, so its entries go: {}.",
                    joined(&self.added(declaration))
                ));
                result.file = result.file.without(address)?;
                continue;
            };
            if resource.address() != address {
                result.reasons.push(format!("The module moved {address} to {}.", resource.address()));
                result.file = result.file.renamed(address, resource.address())?;
            }
            result.follow_list(module, resource)?;
        }
        if !result.reasons.is_empty() {
            result.file = result.file.pruned()?;
        }
        Ok(result)
    }
}

impl Refreshed {
    fn follow_list<'a>(&mut self, module: &Module<'a>, resource: &Resource<'a>) -> Result<(), EditError> {
        let (address, beneath) = (resource.address(), resource.ignored());
        let declaration = self.file.declaration(address).ok_or(EditError::Unreadable)?;
        let (repeated, added) = (self.file.repeated(declaration), self.file.added(declaration));

        let is_gone = |path: &AttrPath| match repeated.contains(path) {
            true => !beneath.covers(path),
            false => {
                matches!(module.evidence(resource, path), Evidence::Refused(Refusal::Missing(_)))
                    && module.is_certainly_refused(resource, path)
            }
        };
        let (positions, gone): (Vec<_>, Vec<_>) =
            declaration.list.paths().enumerate().filter(|(_, path)| is_gone(path)).unzip();
        let is_kept = |path: &AttrPath| {
            declaration.list.is_all()
                || declaration.list.paths().any(|listed| listed.covers(path) && !gone.contains(&listed))
        };
        let missing: Vec<_> = beneath.paths().filter(|path| !is_kept(path)).cloned().collect();
        if gone.is_empty() && missing.is_empty() {
            return Ok(());
        }
        if !missing.is_empty() {
            self.reasons
                .push(format!("The module now ignores {} on {address}, which the override drops.", joined(&missing)));
        }
        if !gone.is_empty() {
            self.reasons.push(format!("The module no longer has or ignores {} on {address}.", joined(gone)));
        }
        let mut edit = ListEdit::dropping(positions);
        edit.merge(ListEdit::adding(&missing, Some(Comment::new("The module's own.", None))));
        // What was asked for stays ours, even if the module ignores it too for now.
        let now_repeated: Vec<_> = repeated
            .iter()
            .filter(|path| beneath.covers(path))
            .chain(&missing)
            .filter(|path| !added.contains(path))
            .cloned()
            .collect();
        self.file = self
            .file
            .edited([OverrideEdit { address: address.to_owned(), beneath: Vec::new(), edit }])?
            .with_repeated(address, &now_repeated)?;
        Ok(())
    }
}

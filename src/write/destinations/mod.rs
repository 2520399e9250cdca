//! The places that a change can be written to, with one file for each.
//!
//! That file alone says whether its destination takes a change, and it makes the new texts. This one picks the
//! destination to ask.

pub(super) mod cache;
pub(super) mod generate_block;
pub(super) mod in_place;
pub(super) mod installed;
pub(super) mod shared_override;
pub(super) mod unit_override;
pub(super) mod vendored;

pub use in_place::{BlockNeeds, NeededEntries, accept_value};

use std::cell::OnceCell;
use std::path::PathBuf;

use self::in_place::Agreement;
use super::callers::VendoredCallers;
use super::change::{ArgumentChange, Change, TargetKind};
use super::obstacle::Obstacle;
use super::override_draft::{Overrides, StaleOverrides};
use crate::project::{FileOrigin, Focus, FolderId, FolderKind, Member};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Destination {
    /// The user's own file.
    InPlace,
    /// A `generate` block that a person wrote.
    GenerateBlock,
    /// A `generate` block of ours in the unit's file, or in the template of a stack.
    UnitOverride,
    /// A `generate` block of ours in this file, which several units include.
    SharedOverride(PathBuf),
    /// An override file under `.terraform`.
    Installed,
    /// An override file in the vendored copy in this folder.
    Vendored(PathBuf),
    /// Terragrunt's cache of the unit.
    Cache,
}

/// Where the text of one of the folder's files is edited, or why it cannot be.
pub fn destination_of_text(focus: &Focus, folder: FolderId, member: &Member) -> Result<Destination, Obstacle> {
    match (&member.origin, focus.graph.unit_of(folder)) {
        (FileOrigin::Own(file) | FileOrigin::Module(file), _) => {
            in_place::accept_file(focus, folder, member, file).map(|()| Destination::InPlace)
        }
        (FileOrigin::Generated(position), Some(node)) => {
            generate_block::accept_resources(focus, folder, node, *position).map(|()| Destination::GenerateBlock)
        }
        _ => Err(Obstacle::ModulesOwnList(member.file.name.full.clone())),
    }
}

/// Picks the destination of each change.
pub(super) struct Chooser<'a> {
    pub focus: &'a Focus<'a>,
    pub overrides: &'a Overrides,
    pub stale: StaleOverrides,
    pub agreement: Agreement<'a>,
    pub callers: OnceCell<VendoredCallers>,
}

impl Chooser<'_> {
    /// Whether a unit's override is its own or a shared one is decided later, once the needs of all units are known.
    pub fn choose(&mut self, folder: FolderId, change: &Change) -> Result<Destination, Obstacle> {
        let change = match change {
            Change::Argument(change) => change,
            Change::RefreshOverride => return self.override_of(folder),
            Change::DeleteGenerateBlock(_) => {
                return generate_block::accept_deletion(self.focus, folder).map(|()| Destination::GenerateBlock);
            }
            Change::ClearCaches => return Ok(Destination::Cache),
        };
        match &change.block.kind {
            TargetKind::Value { .. } => accept_value(&change.block).map(|()| Destination::InPlace),
            TargetKind::Provider { member, read_in } => {
                read_in.iter().try_for_each(|&each| self.require_readable(each))?;
                self.of_provider(folder, member, change)
            }
            TargetKind::Resource { is_in_our_override: true, .. } => self.override_of(folder),
            TargetKind::Resource { member, differs_by_dialect, .. } => {
                self.require_readable(folder)?;
                self.of_resource(folder, member, change, *differs_by_dialect)
            }
        }
    }

    fn of_provider(&self, folder: FolderId, member: &Member, change: &ArgumentChange) -> Result<Destination, Obstacle> {
        if let (FileOrigin::Generated(position), Some(node)) = (&member.origin, self.focus.graph.unit_of(folder)) {
            generate_block::accept_provider(self.focus, folder, node, *position, change)?;
            return Ok(Destination::GenerateBlock);
        }
        let destination = destination_of_text(self.focus, folder, member)?;
        in_place::accept_provider(change).map(|()| destination)
    }

    /// If the block that decides may not be written, an override can take its place.
    fn of_resource(
        &mut self,
        folder: FolderId,
        member: &Member,
        change: &ArgumentChange,
        differs_by_dialect: bool,
    ) -> Result<Destination, Obstacle> {
        match destination_of_text(self.focus, folder, member) {
            Ok(Destination::InPlace) => self.agreement.accept(change).map(|()| Destination::InPlace),
            Err(_) if change.operation.fits_an_override() && self.gets_new_overrides(folder) => {
                let destination = self.override_of(folder)?;
                if differs_by_dialect { Err(Obstacle::Dialects) } else { Ok(destination) }
            }
            other => other,
        }
    }

    fn gets_new_overrides(&self, folder: FolderId) -> bool {
        self.overrides.stuck.contains(&folder)
            || match self.focus.graph.unit_of(folder) {
                Some(node) => unit_override::takes_new_entries(self.focus, folder, node),
                None => self.focus.graph[folder].kind != FolderKind::Plain,
            }
    }

    pub fn override_of(&self, folder: FolderId) -> Result<Destination, Obstacle> {
        let (focus, graph) = (self.focus, self.focus.graph);
        self.require_readable(folder)?;
        if self.overrides.stuck.contains(&folder) {
            return Err(Obstacle::Stale);
        }
        match &graph[folder].kind {
            FolderKind::Unit { unit, .. } => {
                unit_override::accept_file(focus, folder, &graph.units[unit.0]).map(|()| Destination::UnitOverride)
            }
            FolderKind::Vendored(position) => {
                let copy = &graph.copies[*position];
                vendored::accept(
                    focus,
                    folder,
                    copy,
                    self.stale,
                    self.callers.get_or_init(|| VendoredCallers::of(graph)),
                )?;
                Ok(Destination::Vendored(copy.root.clone()))
            }
            FolderKind::Nested(source) => Err(Obstacle::InsideRemote(source.to_string())),
            FolderKind::Plain | FolderKind::Installed { .. } => {
                installed::accept(&graph[folder]).map(|()| Destination::Installed)
            }
        }
    }

    /// A file that cannot be read may hold the list in force.
    fn require_readable(&self, folder: FolderId) -> Result<(), Obstacle> {
        match self.focus.graph[folder].broken.first() {
            Some(broken) => Err(Obstacle::BrokenFile(broken.user_file.path.clone())),
            None => Ok(()),
        }
    }
}

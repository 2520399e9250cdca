//! One folder, as this run sees it.

use std::cell::OnceCell;
use std::sync::Arc;

use super::facts::{BlockName, Holder, Place, Role, Subject};
use super::focus::Focus;
use super::placement::Placed;
use super::providers;
use super::roles::Seat;
use crate::config::overrides::OverrideFile;
use crate::config::terraform::skip::Skip;
use crate::config::terraform::{Module, Part, Resource, Surroundings, TagKey};
use crate::language::address::{Address, ModulePath};
use crate::project::{Folder, FolderId, Host, Member, Origin};
use crate::system::text::Span;

pub(super) struct View<'a> {
    pub focus: &'a Focus<'a>,
    pub id: FolderId,
    pub folder: &'a Folder,
    /// In name order.
    pub seats: Vec<Seat<'a>>,
    /// What the plan has here.
    pub placed: Option<&'a Placed<'a>>,
    /// What each `provider "aws"` block ignores that may configure the folder.
    ignored_tags: OnceCell<Vec<Vec<TagKey>>>,
}

impl<'a> View<'a> {
    /// `ours` is the override of ours that is to count as in force, and the member that stands for it.
    pub fn new(focus: &'a Focus<'a>, id: FolderId, ours: Option<(&OverrideFile, &'a Member)>) -> Self {
        let folder = &focus.graph[id];
        let mut seats: Vec<_> = folder.members.iter().map(|member| focus.seat(id, member)).collect();
        if let Some((file, member)) = ours {
            let position = seats.partition_point(|seat| seat.member.file.name.full.as_str() < file.name());
            seats.insert(
                position,
                Seat { role: Role::Managed(file.clone()), is_users: false, ..focus.seat(id, member) },
            );
        }
        Self {
            focus,
            id,
            folder,
            seats,
            ignored_tags: OnceCell::new(),
            placed: focus.placement.as_ref().and_then(|placement| placement.in_folder(id)),
        }
    }

    /// Hands `read` the module as each of the two tools reads it.
    pub fn with_readings<T>(&self, read: impl FnOnce(&[Module]) -> T) -> T {
        let given = self.focus.question.schemas;
        let schemas =
            if given.is_empty() { self.focus.settings(self.id).schemas.as_deref().unwrap_or(given) } else { given };
        let surroundings = Surroundings { schemas, configurations: &self.folder.configurations };
        let files: Vec<_> = self.seats.iter().map(|seat| &seat.member.file).collect();
        read(&Module::readings(&files, &surroundings))
    }

    pub fn seat(&self, part: Part) -> &Seat<'a> {
        &self.seats[part.file_index]
    }

    /// The calls that are known to lead here.
    pub fn paths(&self) -> &[ModulePath] {
        self.placed.map_or(&self.folder.paths, |placed| &placed.paths)
    }

    /// Whether every aws provider that may configure the folder leaves this tag alone.
    pub fn provider_ignores(&self, key: &str) -> bool {
        let providers =
            self.ignored_tags.get_or_init(|| providers::ignored_around(self.focus, self.id).unwrap_or_default());
        !providers.is_empty() && providers.iter().all(|ignored| ignored.iter().any(|each| each.covers(key)))
    }

    /// The skip comments of the unit.
    pub fn skips(&self) -> &[Skip] {
        self.focus.graph.unit_of(self.id).map_or(&[], |node| &node.unit.skips)
    }

    pub fn holder(&self, part: Part) -> Holder {
        let seat = self.seat(part);
        let position = part.file.resources.partition_point(|other| other.block < part.declaration.block);
        Holder { file: Arc::clone(&seat.member.file), position, role: seat.role.clone() }
    }

    /// Whether the resource is a local module's, and the list in force is the unit's.
    pub fn is_taken_over(&self, resource: &Resource) -> bool {
        let is_modules = |part| matches!(self.seat(part).member.origin, Origin::Module(_));
        is_modules(resource.first) && !is_modules(resource.holder())
    }

    pub fn subject(&self, resource: &Resource) -> Subject {
        self.subject_in(self.host_of(resource), resource.first)
    }

    pub fn subject_at(&self, part: Part) -> Subject {
        self.subject_in(self.seat(part).member.host.as_deref(), part)
    }

    /// The address that a report gives it.
    pub fn address(&self, resource: &Resource) -> Address {
        self.address_in(self.host_of(resource), resource.first)
    }

    /// What stands for the resource in the user's files, if its own block does not.
    fn host_of(&self, resource: &Resource) -> Option<&Host> {
        match self.focus.graph.unit_of(self.id) {
            Some(node) if self.is_taken_over(resource) => Some(&node.anchor),
            _ => self.seat(resource.first).member.host.as_deref(),
        }
    }

    fn address_in(&self, host: Option<&Host>, part: Part) -> Address {
        let module = host.and(self.folder.paths.first()).cloned().unwrap_or_default();
        Address { module, resource: part.declaration.address.clone() }
    }

    fn subject_in(&self, host: Option<&Host>, part: Part) -> Subject {
        let (block, header) = (BlockName::Resource(self.address_in(host, part)), part.block().header());
        match host {
            Some(host) => {
                Subject { place: Place::in_host(host, part.file, &header), block, extent: 0..host.text.len() }
            }
            None => Subject { place: self.place(part, &header), block, extent: part.block().span() },
        }
    }

    /// `span` is of the part's file.
    pub fn place(&self, part: Part, span: &Span) -> Place {
        Place::in_member(self.seat(part).member, span)
    }
}

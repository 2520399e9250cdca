//! One folder, as this run sees it.

use std::cell::{OnceCell, RefCell};

use foldhash::HashMap;

use super::analysis::Analysis;
use super::place::{BlockName, Place, Subject};
use super::placement::Placed;
use super::providers;
use crate::config::overrides::OverrideFile;
use crate::config::terraform::skip::Skip;
use crate::config::terraform::{Module, Part, Resource, Surroundings, TagKey};
use crate::config::terragrunt::{Authorship, GeneratedContents};
use crate::language::address::{Address, ModulePath};
use crate::project::{FileOrigin, Folder, FolderId, Member, ReportedAt};
use crate::system::text::Span;
use crate::write::{Destination, Obstacle, destination_of_text};

/// The files of a folder with our override among them, as it will be once it is refreshed.
pub struct ModuleView<'a> {
    pub analysis: &'a Analysis<'a>,
    pub id: FolderId,
    pub folder: &'a Folder,
    /// In name order.
    pub files: Vec<FileView<'a>>,
    /// What the plan has here.
    pub placed: Option<&'a Placed<'a>>,
    /// What each `provider "aws"` block ignores that may configure the folder.
    ignored_tags: OnceCell<Vec<Vec<TagKey>>>,
    /// By its text, whether a `count` is 0 in every use. Many blocks of a module have the same one.
    pub(super) zero_counts: RefCell<HashMap<Vec<u8>, bool>>,
}

pub struct FileView<'a> {
    pub member: &'a Member,
    /// Set if the file is our override.
    pub ours: Option<&'a OverrideFile>,
    /// Whether findings about what it declares are reported.
    pub is_reported: bool,
}

impl<'a> ModuleView<'a> {
    /// `ours` is the override of ours that is to count as in force, and the member that stands for it.
    pub fn new(analysis: &'a Analysis<'a>, id: FolderId, ours: Option<(&'a OverrideFile, &'a Member)>) -> Self {
        let folder = &analysis.graph[id];
        let view = |member, ours| FileView { member, ours, is_reported: analysis.focus.reports(id, member) };
        let mut files: Vec<_> = folder.members.iter().map(|member| view(member, None)).collect();
        if let Some((ours, member)) = ours {
            let position = files.partition_point(|other| other.member.file.name.full.as_str() < ours.name());
            files.insert(position, view(member, Some(ours)));
        }
        Self {
            analysis,
            id,
            folder,
            files,
            ignored_tags: OnceCell::new(),
            zero_counts: RefCell::default(),
            placed: analysis.placement.as_ref().and_then(|placement| placement.in_folder(id)),
        }
    }

    /// Hands `read` the module as each of the two tools reads it.
    pub fn with_readings<T>(&self, read: impl FnOnce(&[Module]) -> T) -> T {
        let schemas = self.analysis.focus.settings(self.id).schemas_or(self.analysis.run.schemas);
        let surroundings = Surroundings { schemas, configurations: &self.folder.configurations };
        let files: Vec<_> = self.files.iter().map(|file| &file.member.file).collect();
        read(&Module::readings(&files, &surroundings))
    }

    pub fn file(&self, part: Part) -> &FileView<'a> {
        &self.files[part.file_index]
    }

    /// The calls that are known to lead here.
    pub fn paths(&self) -> &[ModulePath] {
        self.placed.map_or(&self.folder.paths, |placed| &placed.paths)
    }

    /// Whether every aws provider that may configure the folder leaves this tag alone.
    pub fn provider_ignores(&self, key: &str) -> bool {
        let providers =
            self.ignored_tags.get_or_init(|| providers::ignored_around(self.analysis, self.id).unwrap_or_default());
        !providers.is_empty() && providers.iter().all(|ignored| ignored.iter().any(|each| each.covers(key)))
    }

    /// The skip comments of the unit.
    pub fn skips(&self) -> &[Skip] {
        self.analysis.graph.unit_of(self.id).map_or(&[], |node| &node.unit.skips)
    }

    /// Whether the block is in a module that only an override may change.
    pub fn is_foreign(&self, part: Part) -> bool {
        self.file(part).ours.is_none() && matches!(self.file(part).member.origin, FileOrigin::Foreign)
    }

    /// Whether the user wrote the block, so that a fault in its list is theirs to repair.
    pub fn is_users(&self, part: Part) -> bool {
        match (&self.file(part).member.origin, self.analysis.graph.unit_of(self.id)) {
            (FileOrigin::Own(_) | FileOrigin::Module(_), _) => true,
            (FileOrigin::Generated(position), Some(node)) => matches!(
                node.unit.generated_files()[*position].contents,
                GeneratedContents::Known(_, Authorship::Handwritten | Authorship::WrittenOnce)
            ),
            _ => false,
        }
    }

    /// Where the block's own text is edited, or why it cannot be.
    pub fn destination(&self, part: Part) -> Result<Destination, Obstacle> {
        destination_of_text(self.analysis.focus, self.id, self.file(part).member)
    }

    /// Whether the block can be changed without a new override.
    pub fn is_editable(&self, part: Part) -> bool {
        self.file(part).ours.is_some() || self.destination(part).is_ok()
    }

    /// Whether the resource is a local module's, and the list in force is the unit's.
    pub fn is_taken_over(&self, resource: &Resource) -> bool {
        let is_modules = |part| matches!(self.file(part).member.origin, FileOrigin::Module(_));
        is_modules(resource.first) && !is_modules(resource.list_part())
    }

    pub fn subject(&self, resource: &Resource) -> Subject {
        self.subject_in(self.reported_at(resource), resource.first)
    }

    pub fn subject_at(&self, part: Part) -> Subject {
        self.subject_in(self.file(part).member.reported_at.as_deref(), part)
    }

    /// The address that a report gives it.
    pub fn address(&self, resource: &Resource) -> Address {
        self.address_in(self.reported_at(resource), resource.first)
    }

    /// What stands for the resource in the user's files, if its own block does not.
    fn reported_at(&self, resource: &Resource) -> Option<&ReportedAt> {
        match self.analysis.graph.unit_of(self.id) {
            Some(node) if self.is_taken_over(resource) => Some(&node.reported_at),
            _ => self.file(resource.first).member.reported_at.as_deref(),
        }
    }

    fn address_in(&self, reported_at: Option<&ReportedAt>, part: Part) -> Address {
        let module = reported_at.and(self.folder.paths.first()).cloned().unwrap_or_default();
        Address { module, resource: part.declaration.address.clone() }
    }

    fn subject_in(&self, reported_at: Option<&ReportedAt>, part: Part) -> Subject {
        let (block, header) = (BlockName::Resource(self.address_in(reported_at, part)), part.block().header());
        match reported_at {
            Some(reported_at) => Subject {
                place: Place::in_reported(reported_at, part.file, &header),
                block,
                extent: 0..reported_at.text.len(),
            },
            None => Subject { place: self.place(part, &header), block, extent: part.block().span() },
        }
    }

    /// `span` is of the part's file.
    pub fn place(&self, part: Part, span: &Span) -> Place {
        Place::in_member(self.file(part).member, span)
    }
}

//! What this run may do with each file of a folder.

use foldhash::HashSet;

use super::facts::{Obstacle, Overriding, Role, Unwanted};
use super::focus::Focus;
use super::question::Task;
use crate::config::terragrunt::{Authorship, GeneratedContents};
use crate::project::{FileOrigin, FolderId, FolderKind, Member, UnitId, UnitNode, UserFile, VendoredCopy};

/// A member, as this run sees it.
pub(super) struct FileView<'a> {
    pub member: &'a Member,
    pub role: Role,
    /// Whether findings about what it declares are reported.
    pub is_reported: bool,
    /// Whether the user wrote its lists, so that a fault in one is theirs to repair.
    pub is_users: bool,
}

impl<'a> Focus<'a> {
    pub fn file<'m>(&self, id: FolderId, member: &'m Member) -> FileView<'m> {
        let file = |role, is_reported, is_users| FileView { member, role, is_reported, is_users };
        let is_site_wanted = self.graph.unit_of(id).is_none() || self.unit_reading(id).is_some();
        match &member.origin {
            FileOrigin::Foreign => file(Role::Foreign, is_site_wanted, false),
            FileOrigin::Generated(position) => {
                let (role, is_users) =
                    self.graph.unit_of(id).map_or((Role::Foreign, false), |node| self.generated(id, node, *position));
                file(role, is_site_wanted, is_users)
            }
            FileOrigin::Own(user_file) | FileOrigin::Module(user_file) if member.file.is_generated => {
                file(Role::Locked(Obstacle::Generated { file: user_file.listed().path.clone() }), false, true)
            }
            FileOrigin::Own(user_file) | FileOrigin::Module(user_file) => {
                let is_module =
                    matches!(member.origin, FileOrigin::Module(_)) || self.graph[id].kind == FolderKind::Plain;
                let is_pulled = is_module && self.is_pulled(id) && user_file.listed().left_out.is_none();
                file(
                    self.own(id, user_file, is_pulled),
                    is_pulled || self.is_in_view(id, user_file) || self.is_only_named(id),
                    true,
                )
            }
        }
    }

    fn own(&self, id: FolderId, user_file: &UserFile, is_pulled: bool) -> Role {
        let listed = user_file.listed();
        if user_file.link.is_some() && self.unwanted(user_file).is_none() {
            return Role::Own;
        }
        Role::Locked(match self.unwanted_in(id, listed) {
            None if user_file.link.is_none() => return Role::Own,
            None => Obstacle::LinkLeadsOut { link: listed.path.clone(), target: user_file.path.clone() },
            Some(Unwanted::OutsidePaths) if is_pulled => {
                Obstacle::ModuleOutside { directory: listed.path.parent().unwrap_or(&listed.path).to_owned() }
            }
            Some(why) => Obstacle::Unwanted { file: listed.path.clone(), why },
        })
    }

    fn generated(&self, id: FolderId, node: &UnitNode, position: usize) -> (Role, bool) {
        let generated = &node.unit.generated_files()[position];
        let (block, name) = (&generated.block, || generated.block.name.clone());
        match &generated.contents {
            GeneratedContents::Known(_, Authorship::Handwritten) => {
                (self.unit_obstacle(id, node).map_or(Role::Handwritten(block.item), Role::Locked), true)
            }
            GeneratedContents::Known(_, Authorship::WrittenOnce) => {
                (Role::Locked(Obstacle::WrittenOnce { name: name() }), true)
            }
            _ => (Role::Locked(Obstacle::GenerateBlock { name: name(), file: block.file.clone() }), false),
        }
    }

    /// Why the unit's own file may not be written.
    pub fn unit_obstacle(&self, id: FolderId, node: &UnitNode) -> Option<Obstacle> {
        if let Some(source) = node.stack_use.as_ref().and_then(|used| used.remote_template.clone()) {
            return Some(Obstacle::RemoteTemplate(source));
        }
        if node.user_file.link.is_some() {
            return Some(Obstacle::UnitIsLink);
        }
        if let Some(by) = &node.inheriting_unit {
            return Some(Obstacle::UnitIsBorrowed { by: by.clone() });
        }
        // The plan of a generated unit stands for its template.
        let is_opened = self.placement.is_some() && node.stack_use.is_some();
        let why = if is_opened {
            node.user_file.left_out.map(Unwanted::LeftOut)
        } else {
            self.unwanted_in(id, &node.user_file)
        };
        why.map(|why| Obstacle::Unwanted { file: node.unit.path.clone(), why })
    }

    fn copy_obstacle(&self, id: FolderId, copy: &VendoredCopy) -> Option<Obstacle> {
        if let Some(why) = self.unwanted_in(id, copy.user_file.listed()) {
            return Some(Obstacle::Unwanted { file: copy.user_file.listed().path.clone(), why });
        }
        if copy.is_shared {
            return Some(Obstacle::SharedCopy(copy.root.clone()));
        }
        if copy.is_behind && !matches!(self.question.task, Task::Remove(_)) {
            return Some(Obstacle::Stale);
        }
        copy.new_copy.as_ref()?.hindrance.clone().map(Obstacle::Vendoring)
    }

    pub fn overriding(&self, id: FolderId) -> Overriding {
        let folder = &self.graph[id];
        match (&folder.kind, &folder.override_location, self.graph.unit_of(id)) {
            (FolderKind::Installed { original: Some(original), .. }, ..) => {
                Overriding::Blocked(Obstacle::InstalledLink { original: original.clone() })
            }
            (FolderKind::Installed { .. }, None, _) => Overriding::Blocked(Obstacle::NeedsInstalled),
            (FolderKind::Nested(source), ..) => Overriding::Blocked(Obstacle::InsideRemote(source.to_string())),
            (FolderKind::Vendored(position), ..) => {
                self.copy_obstacle(id, &self.graph.copies[*position]).map_or(Overriding::Possible, Overriding::Blocked)
            }
            (_, None, Some(node))
                if let Some(obstacle @ Obstacle::RemoteTemplate(_)) = self.unit_obstacle(id, node) =>
            {
                Overriding::Blocked(obstacle)
            }
            (_, None, _) => Overriding::Never,
            (_, _, Some(node)) if let Some(obstacle) = self.unit_obstacle(id, node) => Overriding::Blocked(obstacle),
            (_, _, Some(node)) if node.missing_code.is_some() => Overriding::OnlyExisting,
            _ => Overriding::Possible,
        }
    }

    /// The units of which the run has seen all that its task needs, and whose files it may write.
    pub fn open_units(&self) -> HashSet<UnitId> {
        let is_open = |unit: &&UnitId| {
            let node = &self.graph.units[unit.0];
            let has_enough = match self.overriding(node.folders[0]) {
                Overriding::Possible => true,
                Overriding::OnlyExisting => matches!(self.question.task, Task::Remove(_)),
                Overriding::Never | Overriding::Blocked(_) => false,
            };
            has_enough
                && !node.unit.is_exempt()
                && node.folders.iter().all(|&id| !self.graph[id].has_unknown_files && self.graph[id].broken.is_empty())
        };
        self.units.iter().filter(is_open).copied().collect()
    }
}

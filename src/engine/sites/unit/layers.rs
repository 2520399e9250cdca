//! Each directory of a unit's module as Terragrunt assembles it: the module's code, then the unit's
//! own files, then the generated ones.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use super::generated::{Generated, GeneratedFile};
use crate::engine::folder::{Host, Member, Role};
use crate::engine::session::Session;
use crate::engine::tree::Tree;
use crate::overrides::is_block_name_of;
use crate::paths::relative;
use crate::terraform::ConfigFile;

/// The directory that Terragrunt runs in. The others are named by their path from there.
pub(super) const ROOT: &str = ".";

#[derive(Default)]
pub(super) struct Layer<'a> {
    /// Without our override. A later one takes the place of an earlier one of the same name.
    pub members: Vec<Member>,
    pub ours: Option<&'a GeneratedFile>,
    pub calls: Vec<String>,
}

impl Layer<'_> {
    pub fn has_work(&self) -> bool {
        let matters = |member: &Member| !matches!(member.role, Role::Elsewhere) && !member.file.resources.is_empty();
        self.ours.is_some() || self.members.iter().any(matters)
    }
}

pub(super) struct Layers<'a, 's> {
    pub session: &'a Session<'s>,
    pub own: &'a [Member],
    pub generated: &'a Generated,
    pub anchor: &'a Host,
    pub is_link: bool,
    pub is_overridden: bool,
}

impl<'a> Layers<'a, '_> {
    pub fn build(&self, tree: Option<&Tree>) -> IndexMap<PathBuf, Layer<'a>> {
        let mut layers =
            IndexMap::from([(PathBuf::from(ROOT), Layer { calls: vec![String::new()], ..Layer::default() })]);
        if let Some(tree) = tree
            && let Some((root, _)) = tree.nodes.first()
        {
            for (directory, node) in &tree.nodes {
                let member = |file: &Arc<ConfigFile>| Member {
                    file: Arc::clone(file),
                    role: self.role(file, directory),
                    host: Some(self.anchor.clone()),
                };
                let layer =
                    Layer { members: node.files.iter().map(member).collect(), ours: None, calls: node.calls.clone() };
                layers.insert(relative(directory, root).into(), layer);
            }
        }
        layers[0].members.extend(self.own.iter().filter(|member| !member.file.is_signed_by_terragrunt()).cloned());
        for file in &self.generated.files {
            self.lay_over(layers.entry(file.directory.clone()).or_default(), file, tree.is_some());
        }
        self.follow_moved_folders(&mut layers);
        layers
    }

    /// A child module's override goes with its call, if a new version keeps the module elsewhere.
    fn follow_moved_folders(&self, layers: &mut IndexMap<PathBuf, Layer<'a>>) {
        for from in 0..layers.len() {
            let Some(ours) = layers[from].ours.filter(|_| layers[from].calls.is_empty()) else { continue };
            let name = &self.generated.blocks[ours.block].name;
            let is_heir = |layer: &Layer| {
                layer.ours.is_none() && layer.calls.iter().any(|call| !call.is_empty() && is_block_name_of(call, name))
            };
            if let Some(to) = layers.values().position(is_heir) {
                layers[to].ours = layers[from].ours.take();
            }
        }
    }

    fn role(&self, file: &ConfigFile, directory: &Path) -> Role {
        let session = self.session;
        match (self.is_overridden, self.is_link) {
            (true, false) => Role::Foreign,
            (true, true) => Role::Locked(
                "write an override by hand. The unit's file is a link, which other units may share.".to_owned(),
            ),
            _ if session.scope.contains(&file.path) => Role::Elsewhere,
            _ if !session.admits(&file.path) => {
                Role::Context(format!("edit {} by hand, or run with --override.", session.shown(&file.path)))
            }
            _ if session.request.plan.is_some() => Role::Locked(format!(
                "run `add` on the module's folder, `{}`, or pass --override to change this unit alone.",
                session.shown(directory)
            )),
            _ => Role::Locked(format!(
                "add the module's folder, `{}`, to the PATHs, or pass --override to change this unit alone.",
                session.shown(directory)
            )),
        }
    }

    fn lay_over(&self, layer: &mut Layer<'a>, file: &'a GeneratedFile, has_code: bool) {
        let block = &self.generated.blocks[file.block];
        let same_name = |member: &Member| member.file.name == file.member.file.name;
        if file.managed().is_some() && layer.ours.is_none() && !self.is_link {
            layer.members.retain(|member| !same_name(member));
            layer.ours = Some(file);
        } else if !(block.keeps_existing_file && layer.members.iter().any(same_name)) {
            let role = match &file.member.role {
                _ if self.is_overridden && has_code && !self.is_link && !file.member.file.name.is_override() => {
                    Role::Foreign
                }
                Role::Handwritten(_) if !self.is_link => file.member.role.clone(),
                Role::Context(advice) => Role::Context(advice.clone()),
                _ => Role::Context(format!("edit generate \"{}\" by hand.", block.name)),
            };
            layer.members.push(Member { role, ..file.member.clone() });
        }
    }
}

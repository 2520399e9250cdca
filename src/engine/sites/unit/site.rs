//! Judges each directory of a unit's module, and gathers the edits to the unit's file.

use std::path::Path;

use super::blocks::UnitBlocks;
use super::generated::Generated;
use super::layers::{Layer, Layers, ROOT};
use crate::edit::EditError;
use crate::engine::batch::Batch;
use crate::engine::folder::{Folder, Host, Member, Site};
use crate::engine::overriding::{Target, judge_with_override};
use crate::engine::session::Session;
use crate::engine::tree::Tree;
use crate::problem::Problem;
use crate::terraform::Surroundings;
use crate::terraform::skip::Skip;
use crate::terragrunt::{Source, Unit};
use crate::workspace::Directory;

pub(super) struct UnitSite<'a, 's, 'u> {
    pub session: &'a Session<'s>,
    pub directory: &'a Directory,
    pub unit: &'a Unit<'u>,
    /// Other units may share the file then, so it takes no override.
    pub is_link: bool,
    pub skips: Vec<Skip>,
    /// The Terraform files beside the unit's.
    pub own: Vec<Member>,
    pub generated: Generated,
    pub source: Option<Source>,
    /// The source as an override records it. `None` if it cannot be worked out.
    pub label: Option<String>,
    /// Whether the module is reached through overrides, and not edited in place.
    pub is_overridden: bool,
}

impl UnitSite<'_, '_, '_> {
    /// `tree` is absent if the module's code is not at hand.
    pub fn judge(&self, tree: Option<&Tree>, batch: &mut Batch) -> Result<(), Problem> {
        let (request, unit) = (self.session.request, self.unit);
        let anchor =
            Host { path: unit.path.clone(), text: unit.document.text.clone(), span: unit.anchor(), is_heredoc: false };
        let layers = Layers {
            session: self.session,
            own: &self.own,
            generated: &self.generated,
            anchor: &anchor,
            is_link: self.is_link,
            is_overridden: self.is_overridden,
        };
        let layers = layers.build(tree);
        let unverified = |error: EditError| Problem::in_file(&unit.path, error);

        let mut blocks = UnitBlocks::new(unit, &self.generated.blocks);
        for (path, layer) in layers.iter().filter(|(_, layer)| request.plan.is_some() || layer.has_work()) {
            let is_root = path == Path::new(ROOT);
            let has_literal_input = |name: &str| is_root && unit.has_literal_input(name);
            let callers =
                layers[Path::new(ROOT)].members.iter().filter(|_| !is_root).map(|member| member.file.clone()).collect();
            let roots = vec![self.session.root(self.directory.lock.as_ref(), callers)?];
            let surroundings = Surroundings { schemas: &request.schemas, roots, has_literal_input: &has_literal_input };
            let target = Target {
                existing: layer.ours.and_then(|file| Some((file.managed()?.clone(), file.member.host.clone()?))),
                source: self.label.as_deref(),
                has_code: tree.is_some(),
                is_taken: &|name| blocks.is_taken(&path.join(name)),
            };
            let overridden = judge_with_override(self.session, self.folder(layer, surroundings), &target, batch)
                .map_err(unverified)?;
            let old = layer.ours.map(|file| &self.generated.blocks[file.block]);
            blocks.record(path, layer.calls.first().map_or("", String::as_str), old, overridden).map_err(unverified)?;
        }
        if let Some(text) = blocks.finish().map_err(unverified)? {
            batch.preview_whole(request, &unit.path, &unit.document.text, &text);
            batch.change(&unit.path, Some(&unit.document.text), Ok(Some(text)));
        }
        Ok(())
    }

    fn folder<'f>(&'f self, layer: &Layer, surroundings: Surroundings<'f>) -> Folder<'f> {
        let mut folder = Folder {
            site: Site::Unit,
            members: Vec::new(),
            calls: layer.calls.clone(),
            surroundings,
            settings: &self.directory.settings,
            skips: &self.skips,
        };
        layer.members.iter().for_each(|member| folder.put(member.clone()));
        folder
    }
}

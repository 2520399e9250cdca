//! A Terragrunt unit: its module's code, with the unit's own and generated files laid over it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use super::generated::{self, GeneratedFile};
use super::unit_blocks::UnitBlocks;
use super::unit_code::{self, Obstacle};
use super::{Use, own_files};
use crate::edit::EditError;
use crate::engine::batch::Batch;
use crate::engine::folder::{Folder, Host, Member, Role};
use crate::engine::overriding::{Target, judge_with_override};
use crate::engine::session::Session;
use crate::engine::tree::{Tree, child_call};
use crate::outcome::Unexamined;
use crate::overrides::OverrideFile;
use crate::paths::relative;
use crate::problem::Problem;
use crate::rules::Check;
use crate::terraform::skip::{self, Skip, Skips};
use crate::terraform::{ConfigFile, Surroundings};
use crate::terragrunt::{Generate, Source, Unit};
use crate::workspace::{Directory, Listed};

/// Returns the local modules that the unit uses.
pub(in crate::engine) fn examine_unit(
    session: &Session,
    directory: &Directory,
    listed: &Listed,
    batch: &mut Batch,
) -> Result<Vec<Use>, Problem> {
    let unit = Unit::load(session.environment, &listed.path)?;
    let skips = Skips::find(&unit.document).into_all();
    own_files::check_skips(&unit.path, &unit.document.text, &skips, &directory.settings, batch);
    batch.outcome.tally.files += 1;
    let Some(own) = own_files::read(session, directory, batch) else { return Ok(Vec::new()) };
    if skips.iter().any(|skip| skip.names(skip::ALL)) {
        batch.outcome.tally.skipped_by_comment += 1;
        session.record_unfollowed([String::new()]);
        return Ok(Vec::new());
    }
    let source = unit.source().map_err(|stop| Obstacle::from_stop("the source", stop));
    if matches!(source, Ok(None)) && own.is_empty() {
        return Ok(Vec::new());
    }

    let generates = unit.generates();
    let mut unclear = generates.clone().err().map(|stop| Obstacle::from_stop("what the unit generates", stop));
    let generates = generates.unwrap_or_default();
    let mut generated = Vec::new();
    for block in &generates {
        match generated::read(session, block, unit.directory()) {
            Ok(file) => generated.extend(file),
            Err(generated::Obscure) => {
                let reason = format!("generate \"{}\" may write an override that cannot be worked out", block.name);
                unclear = Some(Obstacle::Unknown {
                    reason,
                    help: "Write its path and contents out plainly, or pass --env.".to_owned(),
                });
            }
        }
    }
    let anchor =
        Host { path: unit.path.clone(), text: unit.document.text.clone(), span: unit.anchor(), is_heredoc: false };
    let site = UnitSite {
        session,
        directory,
        unit: &unit,
        is_link: listed.is_link,
        skips,
        own,
        generates: &generates,
        generated,
        anchor,
    };
    site.examine(source, unclear, batch)
}

struct UnitSite<'a> {
    session: &'a Session<'a>,
    directory: &'a Directory,
    unit: &'a Unit<'a>,
    is_link: bool,
    skips: Vec<Skip>,
    own: Vec<Member>,
    generates: &'a [Generate],
    generated: Vec<GeneratedFile<'a>>,
    anchor: Host,
}

/// One directory of the module, by its path from the directory that Terragrunt runs in.
type Layers = IndexMap<PathBuf, Layer>;

#[derive(Default)]
struct Layer {
    code: Vec<Member>,
    calls: Vec<String>,
}

impl UnitSite<'_> {
    fn examine(
        &self,
        source: Result<Option<Source>, Obstacle>,
        unclear: Option<Obstacle>,
        batch: &mut Batch,
    ) -> Result<Vec<Use>, Problem> {
        let request = self.session.request;
        let ours: Vec<_> = self.generated.iter().filter_map(managed).collect();
        let (source, tree) = match source {
            Ok(source) => (source, Ok(Tree::default())),
            Err(obstacle) => (None, Err(obstacle)),
        };
        let label =
            source.as_ref().map(|source| source.label(self.unit.directory())).or(tree.is_ok().then(|| ".".to_owned()));
        // A unit that has overrides keeps getting them, without the flag.
        let is_overridden = matches!(source, Some(Source::Remote(_)))
            || source.is_some() && (request.overrides_local_modules || !ours.is_empty());
        let tree = match (&source, unclear) {
            (Some(_), Some(obstacle)) if is_overridden => Err(obstacle),
            (Some(source), _) => unit_code::find(self.session, self.unit, source, is_overridden),
            (None, _) => tree,
        };

        let layers = tree.as_ref().map(|tree| self.layers(tree, is_overridden)).unwrap_or_default();
        if let Err(error) = self.judge_layers(layers, label.as_deref(), tree.is_ok(), batch) {
            return Err(self
                .session
                .locks
                .nearest(&request.disk, self.unit.directory())
                .err()
                .unwrap_or(Problem::in_file(&self.unit.path, error)));
        }
        match tree {
            Ok(tree) => self.account_for_calls(&tree, source.as_ref(), label.as_deref(), is_overridden, batch),
            Err(obstacle) => {
                self.session.record_unfollowed([String::new()]);
                let is_reported_stale =
                    batch.outcome.findings.iter().any(|finding| finding.rule == Check::STALE_OVERRIDE.id);
                let suffice = source
                    .as_ref()
                    .zip(label.as_deref())
                    .is_some_and(|(source, label)| unit_code::overrides_suffice(self.session, source, label, &ours));
                let unexamined = obstacle.unexamined(self.unit, label.as_deref())?;
                batch.outcome.unexamined.extend((!is_reported_stale && !suffice).then_some(unexamined));
                Ok(Vec::new())
            }
        }
    }

    fn layers(&self, tree: &Tree, is_overridden: bool) -> Layers {
        let Some((root, _)) = tree.nodes.first() else { return Layers::new() };
        let layer = |(directory, node): (&PathBuf, &crate::engine::tree::Node)| {
            let member = |file: &Arc<ConfigFile>| Member {
                file: Arc::clone(file),
                role: self.role(file, directory, is_overridden),
                host: Some(self.anchor.clone()),
            };
            (
                PathBuf::from(relative(directory, root)),
                Layer { code: node.files.iter().map(member).collect(), calls: node.calls.clone() },
            )
        };
        tree.nodes.iter().map(layer).collect()
    }

    fn role(&self, file: &ConfigFile, directory: &Path, is_overridden: bool) -> Role {
        let session = self.session;
        match (is_overridden, self.is_link) {
            (true, false) => Role::Foreign,
            (true, true) => Role::Locked(
                "write an override by hand. The unit's file is a link, which other units may share.".to_owned(),
            ),
            _ if session.scope.contains(&file.path) => Role::Elsewhere,
            _ if !session.admits(&file.path) => {
                Role::Context(format!("edit {} by hand, or run with --override.", session.shown(&file.path)))
            }
            _ => Role::Locked(format!(
                "run on {} too, where the module is, or run with --override to change this unit alone.",
                session.shown(directory)
            )),
        }
    }

    fn judge_layers(
        &self,
        mut layers: Layers,
        source: Option<&str>,
        has_code: bool,
        batch: &mut Batch,
    ) -> Result<(), EditError> {
        let request = self.session.request;
        let root = Path::new(".");
        layers.entry(root.to_owned()).or_insert_with(|| Layer { code: Vec::new(), calls: vec![String::new()] });
        for file in &self.generated {
            layers.entry(file.directory.clone()).or_default();
        }
        let locks: Vec<_> = self
            .session
            .locks
            .nearest(&request.disk, self.unit.directory())
            .map_err(|_| EditError)?
            .into_iter()
            .collect();
        let root_files: Vec<_> = self.members(root, &layers[root]).into_iter().map(|member| member.file).collect();

        let mut blocks = UnitBlocks::new(self.unit, self.generates);
        for (path, layer) in &layers {
            let has_literal_input = |name: &str| path == root && self.unit.has_literal_input(name);
            let caller = if path == root { Vec::new() } else { root_files.clone() };
            let surroundings = Surroundings {
                schemas: &request.schemas,
                locks: locks.clone(),
                caller,
                has_literal_input: &has_literal_input,
            };
            let mut folder = Folder {
                members: Vec::new(),
                calls: layer.calls.clone(),
                surroundings,
                settings: &self.directory.settings,
                skips: &self.skips,
            };
            self.members(path, layer).into_iter().for_each(|member| folder.put(member));
            if request.plan.is_none()
                && self.existing(path).is_none()
                && folder
                    .members
                    .iter()
                    .all(|member| matches!(member.role, Role::Elsewhere) || member.file.resources.is_empty())
            {
                continue;
            }

            let existing = self.existing(path);
            let target = Target {
                existing: existing.and_then(|file| Some((managed(file)?.clone(), file.member.host.clone()?))),
                source,
                has_code,
                is_taken: &|name| blocks.is_taken(&path.join(name)),
                anchor: &self.anchor,
            };
            let overridden = judge_with_override(self.session, folder, &target, batch)?;
            for (block, edits) in overridden.delegated.handwritten {
                blocks.edits.edit_handwritten(block, edits)?;
            }
            if let Some(new) = overridden.file {
                blocks.put(
                    path,
                    layer.calls.first().map_or("", String::as_str),
                    existing.map(|file| file.block),
                    &new,
                )?;
            }
        }
        if let Some(text) = blocks.edits.finish()? {
            batch.preview_whole(request, &self.unit.path, &self.unit.document.text, &text);
            batch.change(&self.unit.path, Some(&self.unit.document.text), Ok(Some(text)));
        }
        Ok(())
    }

    /// Our override in a directory.
    fn existing(&self, path: &Path) -> Option<&GeneratedFile<'_>> {
        let ours =
            self.generated.iter().filter(|file| file.directory == path && managed(file).is_some() && !self.is_link);
        ours.max_by_key(|file| &file.member.file.name.full)
    }

    /// A directory's files apart from our override. Later ones take the place of earlier ones.
    fn members(&self, path: &Path, layer: &Layer) -> Vec<Member> {
        let mut members = layer.code.clone();
        members.extend(
            self.own.iter().filter(|member| path == Path::new(".") && !member.file.is_signed_by_terragrunt()).cloned(),
        );
        let existing = self.existing(path);
        let is_reachable = layer.code.iter().any(|member| matches!(member.role, Role::Foreign));
        for file in self.generated.iter().filter(|file| file.directory == path) {
            let same_name = |member: &Member| member.file.name == file.member.file.name;
            if existing.is_some_and(|ours| std::ptr::eq(ours, file)) {
                members.retain(|member| !same_name(member));
            } else if !(file.block.keeps_existing_file && members.iter().any(same_name)) {
                let role = match &file.member.role {
                    _ if is_reachable && !file.member.file.name.is_override() => Role::Foreign,
                    Role::Handwritten(block) if !self.is_link => Role::Handwritten(*block),
                    Role::Context(advice) => Role::Context(advice.clone()),
                    _ => Role::Context(format!("edit generate \"{}\" by hand.", file.block.name)),
                };
                members.push(Member { role, ..file.member.clone() });
            }
        }
        members
    }

    fn account_for_calls(
        &self,
        tree: &Tree,
        source: Option<&Source>,
        label: Option<&str>,
        is_overridden: bool,
        batch: &mut Batch,
    ) -> Result<Vec<Use>, Problem> {
        let laid_over = self.own.iter().chain(self.generated.iter().map(|file| &file.member));
        let calls: Vec<_> = laid_over.flat_map(|member| member.file.module_calls()).collect();
        self.session.record_unfollowed(calls.iter().map(|call| child_call("", &call.name)));
        let in_foreign_code = if is_overridden { tree.remote_calls.len() } else { 0 };
        batch.outcome.tally.remote_module_calls +=
            in_foreign_code + calls.iter().filter(|call| call.local_source().is_none()).count();
        batch.outcome.unexamined.extend(tree.broken_calls.iter().map(|call| Unexamined {
            file: self.unit.path.clone(),
            reason: format!("the code of {call} is not among what Terragrunt copies"),
            source: label.map(str::to_owned),
            help: "Put the `//` of the source above all the modules that it calls.".to_owned(),
        }));

        let root = self.unit.directory();
        let uses = |tree: &Tree| -> Vec<Use> {
            let each = |(module, node): (&PathBuf, &crate::engine::tree::Node)| Use {
                module: module.clone(),
                root: root.to_owned(),
                calls: node.calls.clone(),
                is_overridden,
            };
            tree.nodes.iter().map(each).filter(|each| each.module != root).collect()
        };
        Ok(match source {
            Some(Source::Local { .. }) => uses(tree)
                .into_iter()
                .filter(|each| self.session.scope.contains(&each.module) || self.session.request.plan.is_none())
                .collect(),
            None if self.session.request.plan.is_some() => uses(&Tree::explore(self.session, root, None, true)?),
            _ => Vec::new(),
        })
    }
}

fn managed<'a>(file: &'a GeneratedFile) -> Option<&'a OverrideFile> {
    match &file.member.role {
        Role::Managed(ours) => Some(ours),
        _ => None,
    }
}

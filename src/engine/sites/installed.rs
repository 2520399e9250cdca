//! The remote modules that `terraform init` put under a root's `.terraform/modules`.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::engine::batch::Batch;
use crate::engine::folder::{Folder, Host, Member, Role, Site};
use crate::engine::overriding::{Target, judge_with_override};
use crate::engine::session::Session;
use crate::outcome::Unexamined;
use crate::overrides::{OverrideFile, is_our_file_name};
use crate::problem::Problem;
use crate::terraform::{InstalledModule, Manifest, ModuleCall, Surroundings};
use crate::terragrunt::redact;
use crate::workspace::Directory;

pub(super) fn examine(
    session: &Session,
    root: &Directory,
    members: &[Member],
    calls: &[(&Member, ModuleCall)],
    is_installed_above: bool,
    batch: &mut Batch,
) -> Result<(), Problem> {
    let modules =
        Manifest::load(&session.request.disk, &root.path)?.map(|manifest| manifest.modules).unwrap_or_default();

    let is_missing = |call: &ModuleCall| !call.is_local() && !modules.iter().any(|module| module.key == call.name);
    for (member, call) in
        calls.iter().filter(|(_, call)| session.request.plan.is_none() && !is_installed_above && is_missing(call))
    {
        batch.outcome.unexamined.push(Unexamined {
            file: member.file.path.clone(),
            reason: "the module is not installed".to_owned(),
            source: call.source.as_deref().map(redact),
            help: "Run `terraform init` in the root module first.".to_owned(),
        });
    }

    let downloads = Manifest::downloads(&root.path);
    let mut by_directory: IndexMap<&Path, Vec<&InstalledModule>> = IndexMap::new();
    for module in modules.iter().filter(|module| module.dir.starts_with(&downloads)) {
        by_directory.entry(&module.dir).or_default().push(module);
    }
    for (directory, modules) in by_directory {
        // The list also keeps modules whose call is gone.
        let Some((member, call)) = calls.iter().find(|(_, call)| modules[0].key.split('.').next() == Some(&call.name))
        else {
            continue;
        };
        let anchor = Host {
            path: member.file.path.clone(),
            text: member.file.document.text.clone(),
            span: call.header.clone(),
            is_heredoc: false,
        };
        let copy = Installed { session, root, root_members: members, directory, modules, anchor };
        if let Err(problem) = copy.examine(batch) {
            batch.outcome.unexamined.push(Unexamined {
                file: member.file.path.clone(),
                reason: format!("the installed module cannot be used: {}", problem.message),
                source: call.source.as_deref().map(redact),
                help: "Run `terraform init -upgrade` to install it again.".to_owned(),
            });
        }
    }
    Ok(())
}

/// One installed copy, and the calls that use it.
struct Installed<'a> {
    session: &'a Session<'a>,
    root: &'a Directory,
    root_members: &'a [Member],
    directory: &'a Path,
    modules: Vec<&'a InstalledModule>,
    anchor: Host,
}

impl Installed<'_> {
    fn role(&self) -> Role {
        let downloads = Manifest::downloads(&self.root.path).canonicalize().unwrap_or_default();
        // For a source that is an absolute path, Terraform installs a link to the original.
        match self.directory.canonicalize().ok().filter(|real| !real.starts_with(downloads)) {
            Some(original) => Role::Locked(format!(
                "run on {}, which the installed module is a link to.",
                self.session.shown(&original)
            )),
            None if self.session.request.looks_into_installed => Role::Foreign,
            None => Role::Locked(
                "run with --installed, which puts an override into the installed copy of the module.".to_owned(),
            ),
        }
    }

    fn examine(&self, batch: &mut Batch) -> Result<(), Problem> {
        let (request, role) = (self.session.request, self.role());
        let files = self.session.code(self.directory, false)?;
        let on_disk = files.iter().rev().filter(|file| is_our_file_name(&file.name.full)).find_map(|file| {
            let text = &file.document.text;
            Some((file, OverrideFile::read(&file.path, &text.whole())?)).filter(|_| matches!(role, Role::Foreign))
        });
        let theirs = files.iter().filter(|file| on_disk.as_ref().is_none_or(|(ours, _)| ours.path != file.path));
        let folder = Folder {
            site: Site::Installed,
            members: theirs
                .map(|file| Member { file: Arc::clone(file), role: role.clone(), host: Some(self.anchor.clone()) })
                .collect(),
            calls: self.modules.iter().map(|module| module.call()).collect(),
            surroundings: Surroundings {
                schemas: &request.schemas,
                roots: vec![self.session.root(
                    self.root.lock.as_ref(),
                    self.root_members.iter().map(|member| Arc::clone(&member.file)).collect(),
                )?],
                has_literal_input: &|_| false,
            },
            settings: &self.root.settings,
            skips: &[],
        };
        let source = redact(&self.modules[0].source);
        let target = Target {
            existing: on_disk.as_ref().map(|(_, ours)| (ours.clone(), self.anchor.clone())),
            source: Some(&source),
            has_code: true,
            is_taken: &|name| self.directory.join(name).exists(),
        };
        match judge_with_override(self.session, folder, &target, batch).map(|overridden| overridden.file) {
            Ok(None) => {}
            Ok(Some(new)) => {
                let (path, old) = (self.directory.join(&new.file.name.full), on_disk.map(|(file, _)| file));
                let (replaced, abandoned) = (old.filter(|old| old.path == path), old.filter(|old| old.path != path));
                if replaced.is_some() || !new.is_empty() {
                    let text = (!new.is_empty()).then(|| new.file.document.text.clone());
                    batch.change(&path, replaced.map(|old| &old.document.text), Ok(text));
                }
                abandoned.into_iter().for_each(|old| batch.change(&old.path, Some(&old.document.text), Ok(None)));
            }
            Err(error) => batch.fail(Problem::in_file(self.directory, error)),
        }
        Ok(())
    }
}

//! How a chain of calls starts, and the value that this gives each variable: from a plan, `.tfvars` files, a unit's
//! `inputs` or the default.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::usage::{ProofScope, Provenance, Use, UseDetails};
use super::uses::Uses;
use super::variable_files::loading_order;
use crate::config::terraform::{
    Choices, FileLine, ModuleEvaluator, ModuleResolver, Outline, RootVariables, SourceLines, StartId, SymbolKind,
    WrittenAt, passed_tags,
};
use crate::config::terragrunt::{Inputs, ModuleSource};
use crate::language::eval::{FrameId, Members, Unresolved, Value, unknown};
use crate::project::{FolderId, FolderKind, UnitId};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Start {
    Run(FolderId, RootRun),
    /// With why none of the variables is known.
    Unknown(FolderId, String),
}

/// One way in which Terraform may be run in a root.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct RootRun {
    /// By its position among the root's plans.
    pub plan: Option<usize>,
    /// What `-var-file` names.
    pub file: Option<PathBuf>,
    /// It goes without the files that git ignores or that are not copied, and may pass anything in place of a plain root's defaults.
    pub is_in_pipeline: bool,
}

impl<'a> Uses<'a> {
    pub(super) fn use_from(&self, start: Start, variables: &BTreeSet<String>, proves: ProofScope) -> (Use, UseDetails) {
        let unit = if let Start::Run(root, _) = &start { self.graph.unit_of(*root) } else { None };
        let start = self.starts.lock().insert_full(start).0;
        let (mut values, mut written_at, mut provenance) = (Members::new(), WrittenAt::new(), Provenance::default());
        for name in variables {
            let (value, sources) = self.variable_of(start, name);
            values.insert(name.clone(), value);
            written_at.insert(name.clone(), sources);
        }
        if let Some(anchor) = unit.map(|node| &node.reported_at) {
            let line = anchor.text.line_index(anchor.span.start) + 1;
            provenance.callers.insert(&Arc::new(FileLine { file: anchor.path.clone(), line }));
        }
        (
            Use { values: Some(Arc::new(values)), proves },
            UseDetails { start: Some(start), written_at: written_at.into(), provenance },
        )
    }

    /// A use in which none of the variables is known.
    pub(super) fn unknown(
        &self,
        id: FolderId,
        variables: &BTreeSet<String>,
        why: &str,
        proves: ProofScope,
    ) -> (Use, UseDetails) {
        self.use_from(Start::Unknown(id, why.to_owned()), variables, proves)
    }

    pub(super) fn evaluator(&self, id: FolderId, outline: Arc<Outline>) -> ModuleEvaluator<'_> {
        ModuleEvaluator::new(ModuleResolver::in_use(
            self,
            id.0,
            outline,
            RootVariables::Values(Arc::default()),
            Choices::default(),
        ))
    }

    /// With where it is written.
    pub(super) fn variable_of(&self, start: StartId, name: &str) -> (Value, SourceLines) {
        self.variables.get((start, name.to_owned()), || self.find_variable(start, name))
    }

    fn find_variable(&self, start: StartId, name: &str) -> (Value, SourceLines) {
        let start = self.starts.lock()[start].clone();
        let (Start::Run(id, _) | Start::Unknown(id, _)) = start;
        let mut evaluator = self.evaluator(id, self.outline(id).unwrap_or_default());
        let value = match &start {
            Start::Unknown(_, why) => {
                evaluator.unknown_variable(FrameId::FIRST, name, format!("it uses `var.{name}`, and {why}"))
            }
            Start::Run(_, run) => {
                let (passed, source) = self.passed(id, run, name).unzip();
                source.flatten().into_iter().for_each(|source| evaluator.resolver.reads.note(source));
                let takes_default = passed.is_none() && self.has_default(id, name);
                let value = evaluator.variable_from(FrameId::FIRST, name, passed).unwrap_or_else(Value::Unresolved);
                if takes_default && run.is_in_pipeline && self.unit_in(id).is_none() {
                    let reason =
                        format!("it rests on the default of `var.{name}`, and a pipeline may pass another value");
                    evaluator.overridden(FrameId::FIRST, name, &value, reason)
                } else {
                    value
                }
            }
        };
        (value, evaluator.resolver.sources_since(0))
    }

    pub(super) fn has_default(&self, id: FolderId, name: &str) -> bool {
        self.outline(id).is_some_and(|outline| {
            outline.get(SymbolKind::Variable, name).is_some_and(|each| each.argument("default").is_some())
        })
    }

    pub(super) fn unit_in(&self, root: FolderId) -> Option<UnitId> {
        if let FolderKind::Unit { unit, .. } = self.graph[root].kind { Some(unit) } else { None }
    }

    /// What the run gives a variable, and where that is written.
    pub(super) fn passed(&self, root: FolderId, run: &RootRun, name: &str) -> Option<(Value, Option<FileLine>)> {
        if let Some(planned) = run.plan.and_then(|plan| self.plans.get(&root)?[plan].variables.get(name)) {
            return Some((planned.evaluated(), None));
        }
        let inputs = self.unit_in(root).map(|unit| self.inputs_of(unit));
        if let Some(unresolved) = inputs.as_ref().and_then(|inputs| inputs.hides(name)) {
            return Some((Value::Unresolved(unresolved), None));
        }
        let named = inputs.iter().flat_map(|inputs| &inputs.arguments).flat_map(|arguments| &arguments.files);
        let always_read = self.loaded_files(root).into_iter().chain(named.map(PathBuf::as_path));
        let is_there =
            |path: &Path| !run.is_in_pipeline || !self.sources.is_ignored(path) && self.is_copied(root, path);
        let mut files = run.file.as_deref().into_iter().chain(always_read.rev()).map(|path| self.variable_file(path));
        let (value, source) = match files.find(|file| file.sets(name) && is_there(&file.path)) {
            Some(file) => {
                file.broken_path().into_iter().for_each(|path| self.note_broken(path));
                file.get(name)?
            }
            None => self.input(root, inputs.as_deref()?, run, name)?,
        };
        Some((value, Some(source)))
    }

    /// False for a file that Terraform would load by itself, if Terragrunt may leave it behind.
    fn is_copied(&self, root: FolderId, path: &Path) -> bool {
        let Some(node) = self.graph.unit_of(root).filter(|_| loading_order(path).is_some()) else { return true };
        let source =
            if let Some(ModuleSource::Local { root, .. }) = &node.source { Some(root.as_path()) } else { None };
        let folder = [node.unit.path.parent(), source].into_iter().flatten().find(|folder| path.starts_with(folder));
        folder.is_none_or(|folder| node.unit.copy_rules.as_ref().is_ok_and(|rules| rules.copies(folder, path)))
    }

    fn input(&self, root: FolderId, inputs: &Inputs, run: &RootRun, name: &str) -> Option<(Value, FileLine)> {
        let is_typed =
            self.outline(root)?.get(SymbolKind::Variable, name).is_some_and(|each| each.argument("type").is_some());
        let ignored = || inputs.files().find(|file| run.is_in_pipeline && self.sources.is_ignored(file));
        let value =
            match ModuleEvaluator::new(ModuleResolver::alone(Arc::default())).attribute(inputs.values.clone(), name) {
                Err(Unresolved::Fault(_)) if inputs.values.object().is_ok() => return None,
                _ if let Some(file) = ignored() => {
                    unknown(format!("the unit's inputs read {}, which git ignores", self.shown(file)))
                }
                Ok(Value::Null) => unknown("the unit's input is null"),
                // An input reaches Terraform as text, which only a type turns back into something else.
                Ok(value) if !is_typed => value.text().map(Value::from),
                other => other,
            };
        let (file, line) = inputs.place_of(name).or_else(|| Some((self.graph.unit_of(root)?.unit.path.clone(), 1)))?;
        Some((value.unwrap_or_else(Value::Unresolved), FileLine { file, line }))
    }

    /// The files that Terraform loads by itself, weakest first.
    pub fn loaded_files(&self, id: FolderId) -> Vec<&'a Path> {
        let folder = &self.graph[id];
        let layers = folder.base.map(|base| base.folder).into_iter().chain([id]).chain(folder.overlay);
        let files = layers.flat_map(|layer| &self.graph[layer].variable_files);
        // A unit's file takes the place of the module's of the same name.
        let by_order: BTreeMap<_, _> = files.filter_map(|path| Some((loading_order(path)?, path.as_path()))).collect();
        by_order.into_values().collect()
    }

    pub fn inputs_of(&self, unit: UnitId) -> Arc<Inputs> {
        let inputs = self.inputs.get(unit, || Arc::new(self.sources.inputs(&self.graph.units[unit.0].unit)));
        inputs.broken_files.iter().for_each(|file| self.note_broken(file));
        inputs
    }

    /// The keys that are known of a unit's inputs with a name such as `tags` or `common_tags`.
    pub fn input_tags(&self, unit: UnitId) -> Vec<String> {
        let Value::Object(inputs) = &self.inputs_of(unit).values.clone() else { return Vec::new() };
        inputs.items.iter().flat_map(|(name, value)| passed_tags(name, value)).collect()
    }
}

//! One way in which a root is run, and the traced values that this gives its variables.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use path_clean::PathClean;
use serde_json::Value as Json;

use super::blocks::place_of_block;
use super::matching::agrees;
use super::request::PlannedRoot;
use super::version::{CodeVersion, ModuleTree, RootView, variables_in};
use crate::config::terraform::{Choices, ModuleEvaluator, ModuleResolver, Outline, RootVariables, SymbolKind};
use crate::config::terragrunt::TracedUnit;
use crate::language::eval::{
    Derivation, FrameId, Members, Mention, TrailNode, Type, Unknown, Unresolved, Value, Whole, WriteKind, WritePlace,
};
use crate::language::syntax::Step;
use crate::plan::decoded;
use crate::project::FolderId;
use crate::project::values::loading_order;

/// A root or a unit, with the `.tfvars` files that are passed to it. `prod.tfvars` and `dev.tfvars` give two cases.
pub(super) struct RootCase<'a> {
    pub tree: ModuleTree,
    pub plan: Option<&'a PlannedRoot<'a>>,
    pub workspace: Workspace,
    /// What `-var-file` names, weakest first.
    pub passed: Vec<PathBuf>,
    /// A saved plan was made with one of these, and its variables do not tell which.
    pub possible: Vec<PathBuf>,
    /// Whether a variable that no file sets is taken to have its default. Otherwise it may be passed anything.
    takes_defaults: bool,
    /// The plan's values of the variables that no file is known to give.
    fixed: Members,
}

/// The workspace that a root is evaluated in.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Workspace {
    /// That of the plan, or the only one. Its name may not be known.
    Own(Option<String>),
    /// Any of the others, or one that may have this name.
    Other(Option<String>),
}

impl Workspace {
    pub fn name(&self) -> Option<&str> {
        let (Self::Own(name) | Self::Other(name)) = self;
        name.as_deref()
    }

    pub fn is_other(&self) -> bool {
        matches!(self, Self::Other(_))
    }

    /// Whether the name is only a guess. An argument that fails under it shows that the guess is wrong.
    pub fn is_guess(&self) -> bool {
        matches!(self, Self::Other(Some(_)))
    }
}

/// Works out the variables of one root module.
pub(super) struct VariableReader<'a> {
    view: &'a RootView<'a>,
    outline: Arc<Outline>,
    unit: Option<Rc<TracedUnit>>,
    evaluator: ModuleEvaluator<'a>,
    /// The files that are read without being passed, weakest first.
    loaded: Vec<PathBuf>,
}

impl<'a> RootCase<'a> {
    pub fn unplanned(root: FolderId, passed: Vec<PathBuf>, workspace: Workspace) -> Self {
        Self {
            tree: ModuleTree::new(root),
            plan: None,
            workspace,
            passed,
            possible: Vec::new(),
            takes_defaults: false,
            fixed: Members::new(),
        }
    }

    /// A tracing evaluator of the root module, with the variables of this case. `None` if that cannot be read.
    pub fn evaluator<'v>(&self, view: &'v RootView<'v>) -> Option<ModuleEvaluator<'v>> {
        let given = RootVariables::Values(Arc::new(VariableReader::new(view)?.values(self)));
        let resolver = ModuleResolver::in_use(view, RootView::ROOT, view.outline()?, given, Choices::default());
        Some(ModuleEvaluator::tracing(resolver))
    }

    pub fn taking_defaults(self, takes_defaults: bool) -> Self {
        Self { takes_defaults, ..self }
    }

    pub fn planned(version: &CodeVersion, plan: &'a PlannedRoot<'a>) -> Self {
        let workspace = Workspace::Own(plan.workspace.map(str::to_owned));
        let mut case =
            Self { plan: Some(plan), takes_defaults: true, ..Self::unplanned(plan.folder, Vec::new(), workspace) };
        let tree = ModuleTree::new(plan.folder);
        let view = RootView::new(version, &tree, plan.workspace);
        let Some(mut reader) = VariableReader::new(&view) else { return case };
        let mut named = BTreeSet::new();
        match plan.arguments {
            Some(arguments) => {
                let directory = &version.uses.graph[plan.folder].directory;
                let files = arguments.iter().filter_map(|each| each.strip_prefix("-var-file="));
                case.passed = files.map(|file| directory.join(file).clean()).collect();
                named.extend(arguments.iter().filter_map(|each| each.strip_prefix("-var=")?.split('=').next()));
            }
            None => (case.passed, case.possible) = reader.files_that_fit(plan),
        }
        let of_unit = reader.unit.clone();
        let of_unit = of_unit.iter().flat_map(|unit| &unit.arguments).flat_map(|arguments| &arguments.variables);
        let named: BTreeSet<_> = named.into_iter().chain(of_unit.map(String::as_str)).collect();
        for name in Arc::clone(&reader.outline).names(SymbolKind::Variable) {
            let planned = plan.variables.get(name.as_str());
            let is_open = !case.possible.is_empty()
                && (reader.passed_value(name, &case.passed).is_none()
                    || case.possible.iter().any(|file| reader.sets(file, name)));
            let derivation = if named.contains(name.as_str()) {
                Derivation::CommandLine
            } else if is_open
                && planned
                    .is_some_and(|planned| reader.is_as_planned(name, &case.possible_files_for(&reader, name), planned))
            {
                Derivation::SeveralFiles
            } else if planned.is_some_and(|planned| !reader.is_as_planned(name, &case.passed, planned)) {
                Derivation::CommandLine
            } else {
                continue;
            };
            let value = planned.map_or_else(|| not_known(name), |planned| reader.planned_value(name, planned));
            let node = TrailNode::new(derivation, Vec::new());
            let declared = reader.outline.get(SymbolKind::Variable, name).and_then(|blocks| blocks.items().next());
            let end = declared.map(place_of_block);
            case.fixed.insert(name.clone(), value.completed(TrailNode { end, ..node }));
        }
        case
    }

    /// The passed files, and one of the possible ones that sets the variable.
    fn possible_files_for(&self, reader: &VariableReader, name: &str) -> Vec<PathBuf> {
        self.passed.iter().chain(self.possible.iter().find(|file| reader.sets(file, name))).cloned().collect()
    }
}

impl<'a> VariableReader<'a> {
    /// `None` if the root module cannot be read.
    pub fn new(view: &'a RootView<'a>) -> Option<Self> {
        let (outline, unit) = (view.outline()?, view.version.unit(view.tree.root));
        let given = RootVariables::Values(Arc::default());
        let resolver = ModuleResolver::in_use(view, RootView::ROOT, Arc::clone(&outline), given, Choices::default());
        let loaded = loaded_files(view.version, view.tree.root);
        Some(Self { view, outline, unit, evaluator: ModuleEvaluator::tracing(resolver), loaded })
    }

    pub fn values(&mut self, case: &RootCase) -> Members {
        self.loaded.iter().chain(&case.passed).for_each(|file| self.view.note(file));
        let file = self.file_for_new_variables(&case.passed);
        let mut values = Members::new();
        for name in Arc::clone(&self.outline).names(SymbolKind::Variable) {
            let step = Step::Key(name.clone());
            let places = match (&self.unit, &file) {
                (Some(unit), _) if case.passed.is_empty() => unit.inputs.places_for(step),
                (_, Some(file)) => vec![WritePlace::new(variables_in(file).below(&[step]), WriteKind::New)],
                _ => Vec::new(),
            };
            let passed = case.fixed.get(name).cloned().or_else(|| self.passed_value(name, &case.passed));
            // A pipeline may pass anything in place of a default, and only a plan says that it has not.
            let may_be_passed = match &self.unit {
                Some(unit) => !unit.arguments.as_ref().is_ok_and(|arguments| !arguments.variables.contains(name)),
                None => passed.is_none(),
            };
            let mut value = self.converted(name, passed, &places);
            if may_be_passed && !case.takes_defaults {
                let computation = Some(Whole::Value(value.clone()).into());
                value = not_known(name)
                    .completed(TrailNode { computation, ..TrailNode::new(Derivation::Computed, vec![value]) });
            }
            values.insert(name.clone(), value);
        }
        values
    }

    /// `None` if that would be a new file that git ignores, which nobody else would get.
    fn file_for_new_variables(&self, passed: &[PathBuf]) -> Option<PathBuf> {
        let existing = passed.last().or_else(|| self.loaded.iter().find(|file| file.exists()));
        existing.or_else(|| self.loaded.first().filter(|new| !self.view.version.uses.is_ignored(new))).cloned()
    }

    fn converted(&mut self, name: &str, passed: Option<Value>, places: &[WritePlace]) -> Value {
        self.evaluator.renew_budget();
        self.evaluator.traced_variable(FrameId::FIRST, name, passed, places)
    }

    fn sets(&self, file: &Path, name: &str) -> bool {
        self.view.version.variable_file(file).is_some_and(|values| values.contains_key(name))
    }

    /// What the files or the unit's inputs give the variable.
    fn passed_value(&self, name: &str, passed: &[PathBuf]) -> Option<Value> {
        let mut broken = BTreeSet::new();
        let mut in_file = |file: &PathBuf| {
            let values = self.view.version.variable_file(file);
            broken.extend(values.is_none().then(|| Mention::BrokenFile(file.as_path().into())));
            values?.get(name).cloned()
        };
        let value = self.loaded.iter().chain(passed).rev().find_map(&mut in_file).or_else(|| self.input(name));
        if broken.is_empty() {
            return value;
        }
        let reason = format!("`var.{name}` may be set in a file that cannot be read").into();
        let unknown =
            Unknown { reason, certain: broken.into_iter().collect(), may_be_null: true, ..Unknown::default() };
        Some(
            Value::Unresolved(unknown.into())
                .completed(TrailNode::new(Derivation::Computed, value.into_iter().collect())),
        )
    }

    /// An input reaches Terraform as text, which only a type turns back into something else.
    fn input(&self, name: &str) -> Option<Value> {
        let value = match &self.unit.as_ref()?.inputs {
            Value::Object(inputs) if let Some(value) = inputs.items.get(name) => value,
            inputs => return inputs.object().err().map(|unknown| Value::Unresolved(unknown.derived(|_| ()))),
        };
        Some(match self.is_text(name) {
            true if value.form().is_some() => value.encoded(),
            true => Type::String.convert(value).unwrap_or_else(Value::Unresolved),
            false => value.before_encoding().unwrap_or(value).clone(),
        })
    }

    fn is_text(&self, name: &str) -> bool {
        let declared = self.outline.get(SymbolKind::Variable, name).and_then(|variable| variable.argument("type"));
        declared.is_none_or(|(_, of_type)| matches!(of_type.body_bytes(), b"string" | b"\"string\""))
    }

    /// A plan may have a collection as the text that it was passed in.
    fn planned_value(&self, name: &str, planned: &Json) -> Value {
        let parsed = planned.as_str().filter(|_| !self.is_text(name)).and_then(decoded);
        Value::from_json(parsed.as_ref().unwrap_or(planned))
    }

    fn is_as_planned(&mut self, name: &str, passed: &[PathBuf], planned: &Json) -> bool {
        let written = self.passed_value(name, passed);
        let has_default =
            self.outline.get(SymbolKind::Variable, name).is_some_and(|each| each.argument("default").is_some());
        if written.is_none() && !has_default {
            return false;
        }
        let planned = self.planned_value(name, planned);
        let (written, planned) = (self.converted(name, written, &[]), self.converted(name, Some(planned), &[]));
        let covers = |a: &Value, b: &Value| b.to_json().map_or(true, |b| agrees(a, &b));
        covers(&written, &planned) && covers(&planned, &written)
    }

    /// The files that a saved plan was made with, and those that it may have been.
    fn files_that_fit(&mut self, plan: &PlannedRoot) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let mut fits = Vec::new();
        for file in self.files_to_pass() {
            let mut fit = FileFit { file, explained: BTreeSet::new(), contradicted: BTreeSet::new() };
            for name in self.view.version.variable_file(&fit.file).iter().flat_map(|values| values.keys()) {
                let Some(planned) = plan.variables.get(name.as_str()) else { continue };
                if !self.is_as_planned(name, std::slice::from_ref(&fit.file), planned) {
                    fit.contradicted.insert(name.clone());
                } else if !self.is_as_planned(name, &[], planned) {
                    fit.explained.insert(name.clone());
                }
            }
            fits.push(fit);
        }
        let (whole, partial): (Vec<_>, Vec<_>) = fits.into_iter().partition(|fit| fit.contradicted.is_empty());
        let mut explainers: BTreeMap<&String, usize> = BTreeMap::new();
        whole.iter().flat_map(|fit| &fit.explained).for_each(|name| *explainers.entry(name).or_default() += 1);
        let is_needed = |fit: &&FileFit| whole.len() == 1 || fit.explained.iter().any(|name| explainers[name] == 1);
        let (needed, others): (Vec<_>, Vec<_>) = whole.iter().partition(is_needed);

        // A file of common values comes before the one that replaces some of them.
        let is_replaced = |name: &String| needed.iter().any(|fit| self.sets(&fit.file, name));
        let is_common = |fit: &&FileFit| {
            fit.contradicted.iter().all(is_replaced) && fit.explained.iter().any(|name| !explainers.contains_key(name))
        };
        let passed = partial.iter().filter(is_common).chain(needed.iter().copied()).map(|fit| fit.file.clone());
        let is_possible = |fit: &&FileFit| needed.is_empty() || !fit.explained.iter().all(is_replaced);
        (passed.collect(), others.into_iter().filter(is_possible).map(|fit| fit.file.clone()).collect())
    }

    /// The files that this root could be run with: each sets a variable of it.
    pub fn files_to_pass(&self) -> Vec<PathBuf> {
        let uses = self.view.version.uses;
        let owned = uses.files_to_pass(Some(&uses.graph[self.view.tree.root].directory));
        let unowned = uses.files_to_pass(None).filter(|_| self.unit.is_none());
        owned
            .chain(unowned)
            .filter(|file| !self.loaded.contains(file) && self.declared_in(file).0 > 0)
            .cloned()
            .collect()
    }

    /// How many of the variables that a file sets the root declares, and how many it does not.
    pub fn declared_in(&self, file: &Path) -> (usize, usize) {
        let values = self.view.version.variable_file(file).unwrap_or_default();
        let declared = values.keys().filter(|name| self.outline.get(SymbolKind::Variable, name).is_some()).count();
        (declared, values.len() - declared)
    }
}

/// How the variables of a file compare with those of a plan.
struct FileFit {
    file: PathBuf,
    /// They are as in the plan, and would not be without the file.
    explained: BTreeSet<String>,
    contradicted: BTreeSet<String>,
}

/// The files that a root reads without being passed them, weakest first. A plain root's `terraform.tfvars` is among
/// them even if it does not exist, since an edit may create it.
pub(super) fn loaded_files(version: &CodeVersion, root: FolderId) -> Vec<PathBuf> {
    let mut files: Vec<_> = version.uses.loaded_files(root).into_iter().map(Path::to_owned).collect();
    match version.unit(root) {
        Some(unit) => files.extend(unit.arguments.iter().flat_map(|arguments| &arguments.files).cloned()),
        None => {
            files.push(version.uses.graph[root].directory.join("terraform.tfvars"));
            files.sort_by(|a, b| loading_order(a).cmp(&loading_order(b)));
            files.dedup();
        }
    }
    files
}

fn not_known(name: &str) -> Value {
    Value::Unresolved(Unresolved::unknown(format!("`var.{name}` is not known")))
}

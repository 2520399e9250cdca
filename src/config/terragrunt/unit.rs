//! One `terragrunt.hcl`, and what it says about the folder that Terraform runs in.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::UNIT_FILE;
use super::copy::CopyRules;
use super::eval::{Context, Environment, Inputs, Possible, UnitEvaluator};
use super::generated::GeneratedFile;
use super::source::ModuleSource;
use crate::config::terraform::skip::{self, Skip, Skips};
use crate::language::eval::{Eval, FrameId, Unresolved, unknown};
use crate::language::syntax::{Document, Item};
use crate::system::text::Span;

/// A Terragrunt unit: one `terragrunt.hcl`, evaluated together with the files that it includes.
///
/// ```hcl
/// include "root" {
///   path = find_in_parent_folders("root.hcl")
/// }
///
/// terraform {
///   source = "git::https://example.com/modules.git//app?ref=v1.2.0"
/// }
/// ```
///
/// Nothing is run to evaluate it, so each part is an [`Eval`] and may be unknown.
#[derive(Debug)]
pub struct Unit {
    /// Where its text is. For a unit of a stack, that is the template.
    pub path: PathBuf,
    /// Where Terragrunt reads it.
    location: PathBuf,
    context: Context,
    pub document: Arc<Document>,
    pub skips: Vec<Skip>,
    /// `terraform.source`, exactly as Terragrunt renders it, and with `terraform.version` as its query.
    pub written_source: Eval<Option<String>>,
    /// The same, taken apart. That looks at the disk, so it is done once.
    source: OnceLock<Eval<Option<ModuleSource>>>,
    /// Where its source and its includes may lead, if they are unknown or rest on a default of `get_env`.
    pub possible: Possible,
    /// The files of its `generate` blocks, in the order that Terragrunt writes them.
    pub generated: Eval<Vec<GeneratedFile>>,
    pub copy_rules: Eval<CopyRules>,
    pub includes: Eval<Vec<PathBuf>>,
    /// Its `download_dir` as it is written, so it may be relative.
    pub download_dir: Option<PathBuf>,
    /// The included files that are merged into it.
    pub parents: Vec<(PathBuf, Arc<Document>)>,
    /// The files whose `generate` blocks it takes, by an include or by reading them.
    pub generate_block_files: Vec<PathBuf>,
    /// Every other Terragrunt file that was opened.
    pub opened: Vec<PathBuf>,
}

impl Unit {
    pub fn new(environment: &Environment, context: &Context, location: &Path, document: Arc<Document>) -> Self {
        let (path, directory) = (context.on_disk(location), location.parent().unwrap_or(location));
        let mut evaluator = UnitEvaluator::of_unit(environment, context, location, Arc::clone(&document));
        let written_source = evaluator.source(FrameId::FIRST).and_then(|source| evaluator.with_version(source));
        let mut includes = evaluator.included_files(FrameId::FIRST);
        includes.iter_mut().for_each(|files| files.retain(|file| *file != path));
        let is_certain = written_source.is_ok() && includes.is_ok() && !evaluator.resolver.has_taken_default;
        let possible =
            || UnitEvaluator::of_unit(environment, context, location, Arc::clone(&document)).possible_paths();
        let possible = if is_certain { Possible::default() } else { possible() };
        let included = evaluator.copy_list("include_in_copy");
        let excluded = evaluator.copy_list("exclude_from_copy");
        let download_dir = evaluator.download_dir().map(PathBuf::from);
        evaluator.distrust_defaults();
        let generated = evaluator.generates(FrameId::FIRST);
        Self {
            path,
            location: location.to_owned(),
            context: context.clone(),
            download_dir,
            parents: evaluator.parents(),
            skips: Skips::find(&document).into_all(),
            document,
            written_source,
            source: OnceLock::new(),
            possible,
            generated: generated.map(|all| all.into_iter().map(|block| GeneratedFile::new(block, directory)).collect()),
            copy_rules: included.and_then(|included| CopyRules::new(&included, &excluded?)),
            includes,
            generate_block_files: evaluator
                .opened_files()
                .filter(|(_, has_blocks)| *has_blocks)
                .map(|(file, _)| file)
                .collect(),
            opened: evaluator.opened_files().map(|(file, _)| file).collect(),
        }
    }

    /// Makes the source unknown, because Terragrunt merges the unit with something that may change anything.
    pub fn with_unknown_source(mut self, why: Unresolved) -> Self {
        self.possible.sources.extend(std::mem::replace(&mut self.written_source, Err(why)).into_iter().flatten());
        self.source.take();
        self
    }

    /// Whether a template could also be run where it lies.
    pub fn works_without_a_stack(&self) -> bool {
        let text = self.document.text.whole();
        let has_defaults = text.matches("values.").count() == text.matches("try(values.").count();
        has_defaults && self.written_source.is_ok() && self.includes.is_ok()
    }

    /// Evaluates the unit's `inputs`. Few rules need them, so that is done only on request.
    pub fn inputs(&self, environment: &Environment) -> Inputs {
        let mut inputs =
            UnitEvaluator::of_unit(environment, &self.context, &self.location, Arc::clone(&self.document)).inputs();
        if self.generates_variable_file() {
            inputs.arguments = unknown("the unit generates a .tfvars file");
        } else if self.includes.is_ok() && !self.possible.includes.is_empty() {
            inputs.arguments = unknown("the path of one of the unit's includes rests on a default of `get_env`");
        }
        inputs
    }

    pub fn generates_variable_file(&self) -> bool {
        self.generated_files().iter().any(|file| file.name().contains(".tfvars"))
    }

    /// The directories that its `dependency` and `dependencies` blocks name, as far as they can be worked out.
    pub fn dependencies(&self, environment: &Environment) -> Vec<PathBuf> {
        UnitEvaluator::of_unit(environment, &self.context, &self.location, Arc::clone(&self.document)).dependencies()
    }

    /// Where Terragrunt reads it, and what bears on it there.
    pub fn location_and_context(&self) -> (&Path, &Context) {
        (&self.location, &self.context)
    }

    pub fn directory(&self) -> &Path {
        self.location.parent().unwrap_or(&self.location)
    }

    pub fn source(&self) -> Eval<Option<ModuleSource>> {
        let parse = |text: String| match ModuleSource::parse(&text, self.directory()) {
            ModuleSource::Local { root, module } => {
                ModuleSource::Local { root: self.context.on_disk(&root), module: self.context.on_disk(&module) }
            }
            remote => remote,
        };
        self.source.get_or_init(|| Ok(self.written_source.clone()?.filter(|text| !text.is_empty()).map(parse))).clone()
    }

    pub fn generated_files(&self) -> &[GeneratedFile] {
        self.generated.as_deref().unwrap_or_default()
    }

    pub fn is_exempt(&self) -> bool {
        self.skips.iter().any(|skip| skip.names(skip::ALL))
    }

    /// Where a finding about the unit's module is shown. Never the line of `source` itself, which
    /// may hold credentials.
    pub fn anchor(&self) -> Span {
        let block = self.document.blocks("terraform").next().or_else(|| self.document.blocks("include").last());
        block.map_or(0..0, Item::header)
    }
}

/// Whether the directory has a `terragrunt.hcl`, in either syntax.
pub fn has_unit_file(directory: &Path) -> bool {
    let file = directory.join(UNIT_FILE);
    file.is_file() || file.with_added_extension("json").is_file()
}

#[cfg(test)]
mod tests {
    use foldhash::HashMap;
    use std::fs;

    use super::*;
    use crate::system::disk::Disk;

    const PARENT: &str = "locals {\n  base = \"repo\"\n  dir  = basename(get_terragrunt_dir())\n  key  = path_relative_to_include()\n  \
        lazy = run_cmd(\"false\")\n}\ninputs = { tier = \"gold\" }\n";

    /// The source of `live/app/terragrunt.hcl`, below a `root.hcl` that it includes.
    fn source(expression: &str) -> Result<String, String> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("live/app/terragrunt.hcl");
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(folder.path().join("root.hcl"), PARENT).unwrap();
        let include = "include \"root\" {\n  path   = find_in_parent_folders(\"root.hcl\")\n  expose = true\n}\n";
        fs::write(&path, format!("{include}terraform {{\n  source = {expression}\n}}\n")).unwrap();

        let (disk, variables) = (Disk::default(), HashMap::from_iter([("GIVEN".to_owned(), "given".to_owned())]));
        let environment = Environment::new(&disk, &variables);
        Unit::new(
            &environment,
            &Context::default(),
            &path,
            crate::config::document::read_document(&disk, &path).unwrap().into(),
        )
        .written_source
        .map(Option::unwrap)
        .map_err(|stop| stop.to_string())
    }

    #[test]
    fn sources_are_worked_out() {
        for (expression, expected) in [
            (r#""${include.root.locals.base}//${include.root.locals.dir}""#, "repo//app"),
            ("include.root.locals.key", "live/app"),
            ("path_relative_from_include()", "../.."),
            (r#"read_terragrunt_config("../../root.hcl").locals.key"#, "."),
            (r#"read_terragrunt_config("none.hcl", { locals = { a = "default" } }).locals.a"#, "default"),
            (r#"merge(include.root.locals, include.root.inputs)["tier"]"#, "gold"),
            (r#"join("-", [get_env("GIVEN"), get_env("PATH", "default")])"#, "given-default"),
            (r#"try(include.root.locals.none, find_in_parent_folders("none.hcl"), "last")"#, "last"),
            (r#"1 + 2 * 3 == 7 && !false ? "yes" : run_cmd("no")"#, "yes"),
            (r#"format("%s/v%d", upper(trimprefix("x-a", "x-")), 2)"#, "A/v2"),
            (r#"replace(element(split("/", "a/b.c"), 1), "/\\.(.)/", "-$1")"#, "b-c"),
            (r#"regex("(?P<env>[a-z]+)/", "prod/app").env"#, "prod"),
            (r#"{ for key, value in { a = 1, b = 2 } : key => "v${value}" if value > 1 }.b"#, "v2"),
            (r#""%{if can(lookup({}, "a"))}a%{else}b%{endif}${dirname("x/y/")}""#, "bx/y"),
        ] {
            assert_eq!(source(expression).as_deref(), Ok(expected), "{expression}");
        }
    }

    #[test]
    fn what_is_not_certain_is_unknown_even_inside_try() {
        for (expression, cause) in [
            (r#"try(include.root.locals.lazy, "guess")"#, "runs no commands"),
            (r#"try(get_env("HOME"), "guess")"#, "HOME"),
            (r#"try(dependency.a.outputs.b, "guess")"#, "`dependency`"),
            (r#"coalesce(get_aws_account_id(), "guess")"#, "get_aws_account_id"),
            (r#""m${1 % 0}""#, "divides by zero"),
            (r#""m${null}""#, "a string"),
        ] {
            assert!(source(expression).unwrap_err().contains(cause), "{expression}: {:?}", source(expression));
        }
    }
}

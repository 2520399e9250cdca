//! One `terragrunt.hcl`, and the questions that tfsteady has for it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::UNIT_FILE;
use super::eval::{Environment, Eval, Evaluator, FrameId, Generate, Stop};
use super::source::Source;
use crate::disk::visible_files;
use crate::problem::Problem;
use crate::syntax::{Document, Item, Span};

pub struct Unit<'a> {
    pub path: PathBuf,
    pub document: Arc<Document>,
    evaluator: RefCell<Evaluator<'a>>,
}

impl<'a> Unit<'a> {
    pub fn load(environment: &'a Environment<'a>, path: &Path) -> Result<Self, Problem> {
        Ok(Self::new(environment, path, environment.disk().document(path)?))
    }

    pub fn new(environment: &'a Environment<'a>, path: &Path, document: Document) -> Self {
        let document = Arc::new(document);
        let evaluator = RefCell::new(Evaluator::new(environment, path, Arc::clone(&document)));
        Self { path: path.to_owned(), document, evaluator }
    }

    pub fn directory(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// `terraform.source`, exactly as Terragrunt renders it.
    pub fn written_source(&self) -> Eval<Option<String>> {
        if self.directory().join("terragrunt.autoinclude.hcl").exists() {
            return Err(Stop::Unknown("it is merged with a terragrunt.autoinclude.hcl".to_owned()));
        }
        self.evaluator.borrow_mut().source(FrameId::UNIT)
    }

    pub fn source(&self) -> Eval<Option<Source>> {
        Ok(self.written_source()?.filter(|text| !text.is_empty()).map(|text| Source::parse(&text, self.directory())))
    }

    pub fn generates(&self) -> Eval<Vec<Generate>> {
        self.evaluator.borrow_mut().generates(FrameId::UNIT)
    }

    pub fn included_files(&self) -> Vec<PathBuf> {
        let mut files = self.evaluator.borrow_mut().included_files(FrameId::UNIT);
        files.retain(|file| *file != self.path);
        files
    }

    /// Whether a unit in a folder below includes this file, be that unit part of the run or not.
    pub fn is_included_below(&self, environment: &Environment) -> bool {
        let mut below = visible_files(self.directory()).filter(|path| path.ends_with(UNIT_FILE));
        below.any(|path| Unit::load(environment, &path).is_ok_and(|other| other.included_files().contains(&self.path)))
    }

    pub fn has_literal_input(&self, name: &str) -> bool {
        self.evaluator.borrow_mut().has_known_input(name)
    }

    /// Where a finding about the unit's module is shown. Never the line of `source` itself, which
    /// may hold credentials.
    pub fn anchor(&self) -> Span {
        let block = self.document.blocks("terraform").next().or_else(|| self.document.blocks("include").last());
        block.map_or(0..0, Item::header)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;
    use std::fs;

    use super::*;
    use crate::disk::Disk;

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

        let (disk, variables) = (Disk::default(), HashMap::from([("GIVEN".to_owned(), "given".to_owned())]));
        let environment = Environment::new(&disk, &variables);
        Unit::load(&environment, &path).unwrap().written_source().map(Option::unwrap).map_err(|stop| stop.to_string())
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

//! Function calls, and the functions that depend on where a file is.

use std::path::{Path, PathBuf};

use hcl_edit::expr::FuncCall;
use path_clean::PathClean;

use super::functions;
use super::patterns::between_slashes;
use super::state::{Evaluator, FrameId, directory_of};
use super::value::{Eval, Stop, Value, fault, unknown};
use crate::paths::{relative, repository_root, slashed};
use crate::terragrunt::UNIT_FILE;

impl Evaluator<'_> {
    pub(super) fn call(&mut self, frame: FrameId, call: &FuncCall) -> Eval {
        let name = call.name.name.as_str();
        if call.name.is_namespaced() {
            return unknown(format!("it calls the provider function `{name}`"));
        }
        if let ("try" | "can", false) = (name, call.args.expand_final()) {
            let first = call
                .args
                .iter()
                .map(|each| self.evaluate(frame, each))
                .find(|result| !matches!(result, Err(Stop::Fault(_))));
            return match (name, first) {
                ("try", first) => first.unwrap_or_else(|| fault("no argument of `try` has a value")),
                (_, first) => Ok(Value::Bool(first.transpose()?.is_some())),
            };
        }
        let mut arguments = Vec::new();
        for argument in &call.args {
            let value = self.evaluate(frame, argument).and_then(|value| self.force(value));
            arguments.push(Value::member(value)?);
        }
        if call.args.expand_final()
            && let Some(last) = arguments.pop()
        {
            arguments.extend_from_slice(last.list()?);
        }
        self.builtin(frame, name, &arguments)
    }

    fn builtin(&mut self, frame: FrameId, name: &str, arguments: &[Value]) -> Eval {
        let here = self.frame(frame).config_directory.clone();
        let path = |path: &Path| Ok(Value::String(slashed(path)));
        let relative = |to: &Path, from: &Path| Ok(Value::String(relative(to, from)));
        let root = || {
            repository_root(&here)
                .map_or_else(|| unknown("it asks for the root of a git repository, and is in none"), Ok)
        };
        match (name, arguments) {
            ("get_terragrunt_dir", []) => path(&here),
            ("get_original_terragrunt_dir", []) => path(&self.frame(FrameId::UNIT).config_directory),
            ("get_parent_terragrunt_dir", _) => path(&self.parent_directory(frame, arguments)?),
            ("path_relative_to_include", _) => relative(&here, &self.parent_directory(frame, arguments)?),
            ("path_relative_from_include", _) => relative(&self.parent_directory(frame, arguments)?, &here),
            ("get_repo_root", []) => path(root()?),
            ("get_path_from_repo_root", []) => relative(&here, root()?),
            ("get_path_to_repo_root", []) => relative(root()?, &here),
            ("find_in_parent_folders", [] | [_] | [_, _]) => find_in_parents(&here, arguments),
            ("read_terragrunt_config", [written, default @ ..]) => {
                self.read_config(frame, &here.join(written.text()?).clean(), default.first())
            }
            ("get_env", [name, default @ ..]) => match (self.environment.variables.get(&name.text()?), default) {
                (Some(value), _) => Ok(value.as_str().into()),
                (None, [default, ..]) => default.text().map(Value::String),
                (None, []) => Err(Stop::NeedsEnv(name.text()?)),
            },
            ("abspath", [written]) if Path::new(&written.text()?).is_absolute() => {
                path(&Path::new(&written.text()?).clean())
            }
            ("fileexists", [written]) => Ok(Value::Bool(self.beside(frame, written)?.is_file())),
            ("file", [written]) => match self.beside(frame, written)? {
                missing if !missing.is_file() => fault(format!("it reads {}, which does not exist", written.text()?)),
                file => self
                    .environment
                    .disk
                    .read(&file)
                    .map(|text| (&*text.whole()).into())
                    .map_err(|problem| Stop::Broken(problem.into())),
            },
            ("regex", [pattern, text]) => self.first_match(&pattern.text()?, &text.text()?),
            ("replace", [text, Value::String(old), new]) if let Some(pattern) = between_slashes(old) => {
                self.replace_matches(&text.text()?, pattern, &new.text()?)
            }
            ("run_cmd" | "sops_decrypt_file", _) => {
                unknown(format!("it calls `{name}`, and tfsteady runs no commands"))
            }
            _ => functions::call(name, arguments),
        }
    }

    /// `file` takes a relative path from the file that the call is written in.
    fn beside(&mut self, frame: FrameId, written: &Value) -> Eval<PathBuf> {
        match written.text()? {
            home if home.starts_with('~') => unknown("it reads a file in the home directory"),
            other => Ok(directory_of(&self.frame(frame).path).join(other)),
        }
    }

    /// The directory of the included file that a path function is about.
    fn parent_directory(&mut self, frame: FrameId, arguments: &[Value]) -> Eval<PathBuf> {
        let includes = if self.frame(frame).is_included { Vec::new() } else { self.includes(frame)? };
        let parent = match (includes.as_slice(), arguments) {
            ([], _) => Some(frame),
            ([only], _) => Some(only.frame),
            (several, [name]) => name
                .text()
                .map(|name| several.iter().find(|include| include.name == name).map(|include| include.frame))?,
            _ => None,
        };
        let Some(parent) = parent else { return fault("a path function does not say which include it means") };
        Ok(directory_of(&self.frame(parent).path).to_owned())
    }

    fn read_config(&mut self, frame: FrameId, path: &Path, default: Option<&Value>) -> Eval {
        let path = if path.is_dir() { path.join(UNIT_FILE) } else { path.to_owned() };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        match default {
            _ if [".json", ".stack.hcl", ".values.hcl"].iter().any(|kind| name.ends_with(kind)) && path.exists() => {
                unknown(format!("it reads {name}"))
            }
            _ if path.exists() => self.open(frame, &path, false).map(Value::Config),
            Some(default) => default.clone().known(),
            None => fault(format!("it reads {name}, which does not exist")),
        }
    }
}

fn find_in_parents(here: &Path, arguments: &[Value]) -> Eval {
    let name = arguments
        .first()
        .map(Value::text)
        .transpose()?
        .filter(|name| !name.is_empty())
        .unwrap_or_else(|| UNIT_FILE.to_owned());
    match (
        here.ancestors()
            .skip(1)
            .map(|directory| directory.join(name.trim_start_matches('/')))
            .find(|path| path.exists()),
        arguments.get(1),
    ) {
        (Some(found), _) => Ok(Value::String(slashed(&found.clean()))),
        (None, Some(fallback)) => fallback.text().map(Value::String),
        (None, None) => fault(format!("no parent folder has {name}")),
    }
}

//! Terragrunt's own functions, most of which depend on where a file is.

use std::path::{Path, PathBuf};

use path_clean::PathClean;

use super::state::{UnitEvaluator, directory_of};
use crate::config::terragrunt::UNIT_FILE;
use crate::language::eval::{Eval, FrameId, Namespace, Unresolved, Value, fault, unknown};
use crate::system::paths::{relative, repository_root_by, slashed};

const TAKE_VARIABLES: [&str; 7] = ["apply", "console", "destroy", "import", "plan", "push", "refresh"];

impl UnitEvaluator<'_> {
    /// `None` if Terragrunt adds no such function.
    pub(super) fn builtin(&mut self, frame: FrameId, name: &str, arguments: &[Value]) -> Eval<Option<Value>> {
        let here = self.frame(frame).config_directory.clone();
        let path = |path: &Path| Ok(Value::from(slashed(path)));
        let relative = |to: &Path, from: &Path| Ok(Value::from(relative(to, from)));
        let environment = self.resolver.environment;
        let root = || {
            repository_root_by(&here, |git| environment.exists(git))
                .map_or_else(|| unknown("it asks for the root of a git repository, and is in none"), Ok)
        };
        let result = match (name, arguments) {
            ("get_terragrunt_dir", []) => path(&here),
            ("get_original_terragrunt_dir", []) => path(&self.frame(FrameId::FIRST).config_directory),
            ("get_parent_terragrunt_dir", _) => path(&self.parent_directory(frame, arguments)?),
            ("path_relative_to_include", _) => relative(&here, &self.parent_directory(frame, arguments)?),
            ("path_relative_from_include", _) => relative(&self.parent_directory(frame, arguments)?, &here),
            ("get_repo_root", []) => path(root()?),
            ("get_path_from_repo_root", []) => relative(&here, root()?),
            ("get_path_to_repo_root", []) => relative(root()?, &here),
            ("find_in_parent_folders", [] | [_] | [_, _]) => {
                find_in_parents(&here, arguments, |path| self.exists(path))
            }
            ("read_terragrunt_config", [written, default @ ..]) => {
                self.read_config(frame, &here.join(written.text()?).clean(), default.first())
            }
            ("read_tfvars_file", [written]) if self.is_tracing() => {
                self.variables_in(frame, &here.join(written.text()?).clean())
            }
            ("get_env", [name, default @ ..]) => match (self.given_variable(&name.text()?), default) {
                (Some(value), _) => Ok(value.as_str().into()),
                (None, [default, ..]) if self.resolver.trusts_defaults => {
                    self.resolver.has_taken_default = true;
                    default.text().map(Value::from)
                }
                (None, _) => Err(Unresolved::NeedsEnv(name.text()?)),
            },
            ("get_terraform_commands_that_need_vars", []) => Ok(Value::tuple(TAKE_VARIABLES.map(Value::from).into())),
            ("abspath", [written]) if Path::new(&written.text()?).is_absolute() => {
                path(&Path::new(&written.text()?).clean())
            }
            ("run_cmd" | "sops_decrypt_file", _) => {
                unknown(format!("it calls `{name}`, and tfsteady runs no commands"))
            }
            _ => return Ok(None),
        };
        result.map(Some)
    }

    pub(super) fn exists(&self, path: &Path) -> bool {
        self.resolver.environment.exists(self.resolver.context.on_disk(path))
    }

    /// A flag outranks a setting.
    fn given_variable(&self, name: &str) -> Option<&String> {
        self.resolver.environment.variables.get(name).or_else(|| self.resolver.context.variables.get(name))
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
        let (name, exists) = (path.file_name().unwrap_or_default().to_string_lossy(), self.exists(&path));
        match default {
            _ if [".stack.hcl", ".values.hcl"].iter().any(|kind| name.ends_with(kind)) && exists => {
                unknown(format!("it reads {name}"))
            }
            _ if exists => self.open(frame, &path, false).map(|frame| Value::Namespace(frame, Namespace::Config)),
            Some(default) => default.clone().known(),
            None => fault(format!("it reads {name}, which does not exist")),
        }
    }
}

fn find_in_parents(here: &Path, arguments: &[Value], exists: impl Fn(&Path) -> bool) -> Eval {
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
            .find(|path| exists(path)),
        arguments.get(1),
    ) {
        (Some(found), _) => Ok(Value::from(slashed(&found.clean()))),
        (None, Some(fallback)) => fallback.text().map(Value::from),
        (None, None) => fault(format!("no parent folder has {name}")),
    }
}

//! Terragrunt as the evaluator's host.

use std::path::PathBuf;

use super::state::{Evaluator, Files, directory_of};
use crate::eval::{Eval, FrameId, Host, Namespace, Stop, Value, unknown};
use crate::syntax::Text;

impl<'a> Host for Files<'a> {
    fn variable(evaluator: &mut Evaluator<'a>, frame: FrameId, name: &str) -> Eval {
        let files = &evaluator.host;
        let is_the_units = files.frames[frame.0].config_directory == files.frames[0].config_directory;
        match name {
            "local" => Ok(Value::Namespace(frame, Namespace::Locals)),
            "include" => Ok(Value::Namespace(frame, Namespace::Includes)),
            "values"
                if let Some([likely, certain]) = &files.context.values
                    && is_the_units =>
            {
                if files.trusts_defaults { likely } else { certain }.clone().known()
            }
            "values" => unknown("it uses `values`, and no stack in the project uses this template"),
            _ => unknown(format!("it uses `{name}`, which only Terragrunt can work out")),
        }
    }

    fn member(evaluator: &mut Evaluator<'a>, frame: FrameId, namespace: &Namespace, name: &str) -> Eval {
        match namespace {
            Namespace::Locals => evaluator.local(frame, name),
            Namespace::Includes => evaluator.exposed(frame, name),
            _ => evaluator.part(frame, name),
        }
    }

    fn member_names(evaluator: &mut Evaluator<'a>, frame: FrameId, namespace: &Namespace) -> Option<Vec<String>> {
        if *namespace == Namespace::Locals {
            Some(evaluator.local_names(frame).keys().cloned().collect())
        } else {
            None
        }
    }

    fn function(evaluator: &mut Evaluator<'a>, frame: FrameId, name: &str, arguments: &[Value]) -> Eval<Option<Value>> {
        evaluator.builtin(frame, name, arguments)
    }

    /// A relative path is from the file that the call is written in.
    fn file(&mut self, frame: FrameId, path: &str) -> Eval<Option<(PathBuf, Text)>> {
        if path.starts_with('~') {
            return unknown("it reads a file in the home directory");
        }
        let path = self.context.on_disk(&directory_of(&self.frames[frame.0].path).join(path));
        if !path.is_file() {
            return Ok(None);
        }
        let text = self.environment.disk.read(&path).map_err(|problem| Stop::Broken(problem.into()))?;
        Ok(Some((path, text)))
    }
}

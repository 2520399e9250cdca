//! What `local`, `include` and `values` mean in a Terragrunt file.

use std::path::PathBuf;
use std::sync::Arc;

use hcl_edit::expr::Expression;

use super::state::{UnitEvaluator, UnitResolver, directory_of};
use crate::language::eval::{
    Eval, FrameId, Mention, Namespace, Resolver, Unknown, UnknownRead, Unresolved, Value, WriteKind, unknown,
};

use crate::system::text::Text;

impl<'a> Resolver for UnitResolver<'a> {
    /// A unit's `inputs` are the place for what differs from the values that units share.
    const MERGED_KEY: WriteKind = WriteKind::New;

    fn variable(evaluator: &mut UnitEvaluator<'a>, frame: FrameId, name: &str) -> Eval {
        match name {
            "local" => Ok(Value::Namespace(frame, Namespace::Locals)),
            "include" => Ok(Value::Namespace(frame, Namespace::Includes)),
            "values" => evaluator.given_values(frame),
            "dependency" if evaluator.is_tracing() => Err(Unknown {
                may_be_null: true,
                ..Unknown::reference(name.to_owned(), Mention::Module(name.to_owned()))
            }
            .into()),
            _ => unknown(format!("it uses `{name}`, which only Terragrunt can work out")),
        }
    }

    fn member(evaluator: &mut UnitEvaluator<'a>, frame: FrameId, namespace: &Namespace, name: &str) -> Eval {
        match namespace {
            Namespace::Locals => evaluator.local(frame, name),
            Namespace::Includes => evaluator.exposed(frame, name),
            _ => evaluator.part(frame, name),
        }
    }

    fn member_names(evaluator: &mut UnitEvaluator<'a>, frame: FrameId, namespace: &Namespace) -> Option<Vec<String>> {
        if *namespace == Namespace::Locals {
            Some(evaluator.local_names(frame).keys().cloned().collect())
        } else {
            None
        }
    }

    fn local_definition(evaluator: &mut UnitEvaluator<'a>, frame: FrameId, name: &str) -> Option<Arc<Expression>> {
        let item = *evaluator.local_names(frame).get(name)?;
        evaluator.document(frame).item(item).expression().ok()
    }

    fn function(
        evaluator: &mut UnitEvaluator<'a>,
        frame: FrameId,
        name: &str,
        arguments: &[Value],
    ) -> Eval<Option<Value>> {
        evaluator.builtin(frame, name, arguments)
    }

    fn file_set(&mut self, frame: FrameId, directory: &str, pattern: &str) -> Option<Vec<String>> {
        let directory = self.context.on_disk(&directory_of(&self.frames[frame.0].path).join(directory));
        self.environment.disk.files_matching(&directory, pattern)
    }

    fn note_unknown_read(&mut self, read: UnknownRead) {
        self.environment.note(|files| files.unknown.push(read));
    }

    /// A relative path is from the file that the call is written in.
    fn file(&mut self, frame: FrameId, path: &str) -> Eval<Option<(PathBuf, Text)>> {
        if path.starts_with('~') {
            return unknown("it reads a file in the home directory");
        }
        let path = self.context.on_disk(&directory_of(&self.frames[frame.0].path).join(path));
        if !self.environment.disk.is_file(&path) {
            return Ok(None);
        }
        let text = self.environment.disk.read(&path).map_err(|problem| Unresolved::Broken(problem.into()))?;
        self.environment.note(|files| files.data.push(path.clone()));
        Ok(Some((path, text)))
    }
}

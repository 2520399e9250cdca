//! Evaluates the locals of one file, as a root module whose variables have their defaults.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value as Json, json};

use crate::config::terraform::{
    Choices, ConfigFile, FileName, ModuleEvaluator, ModuleId, ModuleResolver, Outline, ProjectView, RootVariables,
    StartId, SymbolKind,
};
use crate::language::eval::{Eval, FrameId, Members, Namespace, Unresolved, Value};
use crate::system::disk::Disk;
use crate::system::text::Text;

/// A root module that has no callers and calls nothing. Its `file()` reads from this directory.
struct Alone<'a>(&'a Path);

impl ProjectView for Alone<'_> {
    fn callee(&self, _: ModuleId, _: &str) -> Option<(ModuleId, Arc<Outline>)> {
        None
    }

    fn directory(&self, _: ModuleId) -> Option<PathBuf> {
        Some(".".into())
    }

    fn variable(&self, _: StartId, _: &str) -> Value {
        Value::Unresolved(Unresolved::unknown("it has no callers"))
    }

    fn file(&self, _: ModuleId, path: &str) -> Eval<Option<(PathBuf, Text)>> {
        Ok(Disk::default().read(&self.0.join(path)).ok().map(|text| (path.into(), text)))
    }
}

/// For each local of the file: its value in a list of one, or "error", or "unknown". Variables have their defaults.
pub(super) fn locals(text: &str, directory: &Path) -> Json {
    let name = FileName::parse("main.tf").unwrap();
    let file = Arc::new(ConfigFile::parse(Path::new("main.tf"), name, &Text::new(text)).unwrap());
    let alone = Alone(directory);
    let outline = Arc::new(Outline::of(&[&file]).unwrap_or_default());
    let evaluator = |given| {
        ModuleEvaluator::new(ModuleResolver::in_use(
            &alone,
            0,
            Arc::clone(&outline),
            RootVariables::Values(given),
            Choices::default(),
        ))
    };
    let default = |name: &String| {
        (
            name.clone(),
            evaluator(Arc::default()).variable_from(FrameId::FIRST, name, None).unwrap_or_else(Value::Unresolved),
        )
    };
    let given: Arc<Members> = Arc::new(outline.names(SymbolKind::Variable).map(default).collect());

    let local = |name: &String| {
        let mut evaluator = evaluator(Arc::clone(&given));
        let value = evaluator.attribute(Value::Namespace(FrameId::FIRST, Namespace::Locals), name);
        let result = match value.and_then(|value| value.whole().map(as_json)) {
            Ok(value) => json!([value]),
            Err(Unresolved::Fault(_)) => json!("error"),
            Err(_) => json!("unknown"),
        };
        (name.clone(), result)
    };
    outline.names(SymbolKind::Local).map(local).collect()
}

fn as_json(value: &Value) -> Json {
    match value {
        Value::Bool(value) => json!(value),
        Value::Number(number) => number.to_string().parse().unwrap_or_default(),
        Value::String(text) => json!(**text),
        Value::List(list) => list.items.iter().map(as_json).collect(),
        Value::Object(object) => object.items.iter().map(|(key, member)| (key.clone(), as_json(member))).collect(),
        Value::Traced(_) => as_json(value.plain()),
        Value::Null | Value::Namespace(..) | Value::Unresolved(_) => Json::Null,
    }
}

//! The Terragrunt evaluator ends, on a stack of the size that it is given, and is repeatable.

use std::path::Path;
use std::thread;

use foldhash::HashMap;

use crate::config::terragrunt::{Context, Environment, GeneratedContents, GeneratedFile, Unit};
use crate::language::syntax::Document;
use crate::system::disk::Disk;
use crate::system::limits;
use crate::system::text::Text;

/// Asks `question` of the unit that `bytes` would be at `path`. `None` if they do not scan.
pub(super) fn ask<T>(path: &Path, bytes: &[u8], question: impl FnOnce(&Unit, &Environment) -> T) -> Option<T> {
    let (disk, variables) = (Disk::default(), HashMap::from_iter([("SET".to_owned(), "value".to_owned())]));
    let environment = Environment::new(&disk, &variables);
    Some(question(
        &Unit::new(&environment, &Context::default(), path, Document::native(&Text::new(bytes)).ok()?.into()),
        &environment,
    ))
}

/// Reads the files that the unit names, and writes none. Returns whether the bytes scan.
pub fn answers_are_repeatable(path: &Path, bytes: &[u8]) -> bool {
    let answers = || {
        ask(path, bytes, |unit, environment| {
            let file = |each: &GeneratedFile| match &each.contents {
                GeneratedContents::Known(file, _) => (each.path.clone(), file.document.text.to_vec()),
                GeneratedContents::Unknown | GeneratedContents::Other => (each.path.clone(), Vec::new()),
            };
            let files: Vec<_> = unit.generated_files().iter().map(file).collect();
            (
                unit.written_source.clone(),
                unit.source().is_ok(),
                files,
                unit.includes.clone(),
                unit.inputs(environment).values,
            )
        })
    };
    let twice = || {
        let first = answers();
        assert_eq!(first, answers());
        first.is_some()
    };
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(limits::STACK_BYTES).spawn_scoped(scope, twice);
        worker.expect("a thread starts").join().expect("the evaluator does not panic")
    })
}

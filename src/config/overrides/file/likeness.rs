//! Whether two overrides do the same.

use std::collections::BTreeSet;

use super::OverrideFile;
use crate::language::address::ResourceAddress;
use crate::language::syntax::{AttrPath, Item, Lexer};

/// One thing that an override says about a resource.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Statement {
    Entry(String),
    IgnoresAll,
    Repeated(String),
    Removed(String),
    Skip(String),
    /// An argument or a block, by its tokens.
    InLifecycle(Vec<Vec<u8>>),
    Other(Vec<Vec<u8>>),
}

impl OverrideFile {
    /// Whether the two differ at most in their sources, their layout, their order and their comments.
    pub fn is_like(&self, other: &Self) -> bool {
        self.statements() == other.statements()
    }

    fn statements(&self) -> BTreeSet<(Option<&ResourceAddress>, Statement)> {
        let document = &self.file.document;
        let others = document.items().filter(|item| !item.is_named("resource"));
        let mut all: BTreeSet<_> = others.map(|item| (None, Statement::Other(tokens(item)))).collect();
        for declaration in &self.file.resources {
            let mut add = |statement| all.insert((Some(&declaration.address), statement));
            let spelled = |paths: Vec<AttrPath>| paths.into_iter().map(|path| path.to_string());
            let entries = declaration.list.paths().map(|path| Statement::Entry(path.to_string()));
            let skipped = declaration.skips.iter().flat_map(|skip| skip.ids.clone());
            let listed = entries
                .chain(declaration.list.is_all().then_some(Statement::IgnoresAll))
                .chain(spelled(self.repeated(declaration)).map(Statement::Repeated))
                .chain(spelled(self.removed(declaration)).map(Statement::Removed))
                .chain(skipped.map(Statement::Skip));
            for statement in listed {
                add(statement);
            }
            for item in document.item(declaration.block).children() {
                if !item.is_named("lifecycle") {
                    add(Statement::Other(tokens(item)));
                    continue;
                }
                for inner in item.children().filter(|inner| !inner.is_named("ignore_changes")) {
                    add(Statement::InLifecycle(tokens(inner)));
                }
            }
        }
        all
    }
}

fn tokens(item: Item) -> Vec<Vec<u8>> {
    let text = &item.document.text;
    let code = Lexer::new(text, item.span()).filter(|token| !token.kind.is_comment());
    code.map(|token| text[token.span].trim_ascii().to_vec()).filter(|token| !token.is_empty()).collect()
}

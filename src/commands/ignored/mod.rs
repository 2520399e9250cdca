//! Which arguments of one open file are ignored, by which entries, and why. Only the editor asks.

mod places;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::config::terraform::{IgnoreList, Module, Part, Resource};
use crate::engine::{Analysis, Command, Log, ModuleView, Place, Proposals};
use crate::language::edit::Explanation;
use crate::language::syntax::AttrPath;
use crate::project::{FileOrigin, FolderId};
use crate::system::text::{Span, Text};
use crate::write::StaleOverrides;

pub struct IgnoredArguments<'a> {
    pub file: &'a Path,
    pub text: &'a Text,
}

/// An argument, a nested block, or one member of a map or a list.
#[derive(Debug)]
pub struct IgnoredArgument {
    pub span: Span,
    /// Not empty.
    pub entries: BTreeSet<IgnoringEntry>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct IgnoringEntry {
    pub list: ListLocation,
    pub place: Place,
    /// `None` for `all`.
    pub path: Option<AttrPath>,
    /// False if it names a part that the text does not show, as `tags["Owner"]` does in `tags = var.tags`.
    pub is_exact: bool,
    pub explanation: Option<Explanation>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum ListLocation {
    SameFile,
    /// It holds wherever the module is used.
    OtherFile,
    /// It holds only for the unit in this directory, which is counted from the project's root.
    Unit(PathBuf),
}

type Found = BTreeMap<(usize, usize), BTreeSet<IgnoringEntry>>;

impl Command for IgnoredArguments<'_> {
    type Output = Vec<IgnoredArgument>;

    const STALE_OVERRIDES: StaleOverrides = StaleOverrides::Leave;

    fn propose(&self, analysis: &Analysis, _: &mut Log) -> (Proposals, Self::Output) {
        let mut found = Found::new();
        for id in self.readers(analysis) {
            let view = ModuleView::new(analysis, id, analysis.graph[id].ours().map(|ours| (&ours.file, &ours.member)));
            view.with_readings(|readings| {
                for module in readings {
                    module.resources.iter().for_each(|resource| self.add(&view, module, resource, &mut found));
                }
            });
        }
        let argument = |((start, end), mut entries): (_, BTreeSet<IgnoringEntry>)| {
            // A unit's override repeats the module's list.
            let is_of_unit = |entry: &IgnoringEntry| matches!(entry.list, ListLocation::Unit(_));
            let own: Vec<_> =
                entries.iter().filter(|entry| !is_of_unit(entry)).map(|entry| entry.path.clone()).collect();
            entries.retain(|entry| !is_of_unit(entry) || !own.contains(&entry.path));
            IgnoredArgument { span: start..end, entries }
        };
        (Proposals::default(), found.into_iter().map(argument).collect())
    }
}

impl IgnoredArguments<'_> {
    /// The folders in which Terraform reads this very text.
    fn readers<'a>(&'a self, analysis: &'a Analysis) -> impl Iterator<Item = FolderId> {
        let graph = analysis.graph;
        graph.ids().filter(move |&id| {
            let folder = &graph[id];
            let mut files = folder.members.iter().map(|member| &member.file);
            folder.is_live
                && !folder.has_unknown_files
                && graph.stand_in(id).is_none()
                && files.any(|file| file.path == self.file && *file.document.text == **self.text)
        })
    }

    fn add<'a>(&self, view: &ModuleView, module: &Module<'a>, resource: &Resource<'a>, found: &mut Found) {
        let in_force = resource.list_part();
        for part in resource.parts().filter(|part| part.file.path == self.file) {
            let mut add = |path: Option<&AttrPath>, entry: &Span, places: Vec<places::Written>| {
                for places::Written { span, is_exact } in places {
                    found.entry((span.start, span.end)).or_default().insert(IgnoringEntry {
                        list: location(view, part, in_force),
                        place: view.place(in_force, entry),
                        path: path.cloned(),
                        is_exact,
                        explanation: Explanation::of_entry(in_force.block(), entry),
                    });
                }
            };
            match in_force.list() {
                IgnoreList::All(span) => add(None, span, places::of_all(part.block())),
                IgnoreList::Entries(entries) => {
                    for entry in entries {
                        let Some(path) = module.really_ignored(resource, &entry.path) else { continue };
                        add(Some(&entry.path), &entry.span, places::of_path(part.block(), path.steps()));
                    }
                }
            }
        }
    }
}

fn location(view: &ModuleView, own: Part, in_force: Part) -> ListLocation {
    let graph = view.analysis.graph;
    let is_modules = |part| matches!(view.file(part).member.origin, FileOrigin::Module(_));
    let is_beside = view.place(in_force, &in_force.block().header()).file.parent() == own.file.path.parent();
    match graph.unit_of(view.id) {
        _ if own.file_index == in_force.file_index => ListLocation::SameFile,
        Some(node) if !is_modules(in_force) && !is_beside => {
            let directory = node.unit.directory();
            let inside = graph.roots.iter().find_map(|root| directory.strip_prefix(root).ok());
            ListLocation::Unit(inside.unwrap_or(directory).to_owned())
        }
        _ => ListLocation::OtherFile,
    }
}

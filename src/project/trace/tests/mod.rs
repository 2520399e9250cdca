//! Small projects in temporary folders. Each test gives a drift, and compares the lines that the edits change.

mod collections;
mod places;
mod refusals;
mod terragrunt;
mod variable_files;
mod workspaces;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};
use similar::{ChangeTag, TextDiff};

use super::*;
use crate::language::address::{Endpoint, InstanceAddress};
use crate::language::edit::{BlockEdit, Edits, rewrite};
use crate::language::syntax::AttrPath;
use crate::project::values::{DiskSources, Uses};
use crate::project::{Options, PathScope, discover};
use crate::system::paths::{RealPath, relative};
use crate::system::progress::Progress;

const BACKEND: &str = "terraform {\n  backend \"local\" {}\n}\n";
const SIZED: &str = "variable \"size\" {\n  default = \"small\"\n}\nresource \"t\" \"x\" {\n  input = var.size\n}\n";

struct TestProject {
    _folder: tempfile::TempDir,
    directory: PathBuf,
    /// Each root that has a plan.
    roots: Vec<&'static str>,
    variables: Json,
    arguments: Option<Vec<String>>,
    workspace: Option<&'static str>,
    instance: InstanceSides,
}

/// The position of the plan, the address, the path, the planned value and the real one.
type TestDrift = (usize, String, String, Json, Json);

fn project(files: &[(&str, &str)]) -> TestProject {
    let folder = tempfile::tempdir().unwrap();
    let directory = folder.path().real_path().unwrap();
    fs::create_dir(directory.join(".git")).unwrap();
    for (name, text) in files {
        fs::create_dir_all(directory.join(name).parent().unwrap()).unwrap();
        fs::write(directory.join(name), text).unwrap();
    }
    TestProject {
        _folder: folder,
        directory,
        roots: vec![""],
        variables: json!({}),
        arguments: None,
        workspace: None,
        instance: InstanceSides::default(),
    }
}

fn resource(body: &str) -> String {
    format!("resource \"t\" \"x\" {{\n{body}\n}}\n")
}

fn drift(address: &str, path: &str, planned: Json, real: Json) -> TestDrift {
    (0, address.to_owned(), path.to_owned(), planned, real)
}

impl TestProject {
    fn planned_in(self, root: &'static str) -> Self {
        Self { roots: vec![root], ..self }
    }

    fn with_variables(self, variables: Json) -> Self {
        Self { variables, ..self }
    }

    fn run_with(self, arguments: &[&str]) -> Self {
        Self { arguments: Some(arguments.iter().map(|each| (*each).to_owned()).collect()), ..self }
    }

    fn trace(&self, drifts: &[TestDrift]) -> Vec<TracedValue> {
        let options = Options { reads_installed: true, ..Options::default() };
        let scope = PathScope::new(std::slice::from_ref(&self.directory), &options.disk, &mut Vec::new());
        let graph = discover(&options, &scope, &Progress::silent()).link(&options, &scope, &Progress::silent());
        let sources = DiskSources::new(&options);
        let uses = Uses::new(&graph, &sources, std::iter::empty());
        let address =
            |text: &str| InstanceAddress::new(text.to_owned(), Endpoint::parse(text).unwrap().address().unwrap());
        let addresses: Vec<_> = drifts.iter().map(|each| address(&each.1)).collect();
        let plan = |(position, root): (usize, &&str)| {
            let directory = self.directory.join(root);
            let unit = graph.units.iter().find(|node| node.unit.directory() == directory);
            PlannedRoot {
                folder: unit.map_or_else(|| graph.plain[&directory], |node| node.folders[0]),
                variables: self
                    .variables
                    .as_object()
                    .unwrap()
                    .iter()
                    .map(|(name, value)| (name.as_str(), value))
                    .collect(),
                arguments: self.arguments.as_deref(),
                addresses: (0..drifts.len()).filter(|&at| drifts[at].0 == position).map(|at| &addresses[at]).collect(),
                workspace: self.workspace,
            }
        };
        let plans: Vec<_> = self.roots.iter().enumerate().map(plan).collect();
        let paths: Vec<AttrPath> = drifts.iter().map(|each| each.2.parse().unwrap()).collect();
        let requests: Vec<_> = (drifts.iter().zip(&paths).zip(&addresses))
            .map(|(((plan, _, _, planned, real), path), address)| ValueRequest {
                plan: *plan,
                address,
                path,
                planned,
                real,
                shape: None,
                instance: &self.instance,
            })
            .collect();
        trace(&uses, &options, &plans, &requests)
    }

    /// Each refusal, and then each file with the lines that the edits take out and put in.
    fn adopt_all(&self, drifts: &[TestDrift]) -> String {
        let (mut told, mut by_file) = (Vec::new(), BTreeMap::new());
        for traced in self.trace(drifts) {
            match traced.edits {
                Err(refusal) => told.push(self.tell(&refusal)),
                Ok(adoption) => {
                    for ValueEdit { file, item, argument, value, .. } in adoption.edits {
                        let (_, edits) = by_file.entry(file.path.clone()).or_insert_with(|| (file, Edits::new()));
                        edits.entry(item).or_default().merge(BlockEdit::of(argument, writes::argument_edit(value)));
                    }
                }
            }
        }
        for (path, (file, edits)) in by_file {
            told.push(self.shown(&path));
            let (old, new) = (&file.document().text, rewrite(file.document(), &edits).unwrap());
            let (old, new) = (old.whole(), new.whole());
            let diff = TextDiff::from_lines(&*old, &*new);
            let changes = diff.iter_all_changes().filter(|change| change.tag() != ChangeTag::Equal);
            told.extend(changes.map(|change| format!("{}{}", change.tag(), change.value().trim())));
        }
        told.join(" | ")
    }

    fn adopt(&self, address: &str, path: &str, planned: Json, real: Json) -> String {
        self.adopt_all(&[drift(address, path, planned, real)])
    }

    /// For the attribute `input` of `t.x`.
    fn adopt_input(&self, planned: impl Into<Json>, real: impl Into<Json>) -> String {
        self.adopt("t.x", "input", planned.into(), real.into())
    }

    fn shown(&self, path: &Path) -> String {
        relative(path, &self.directory)
    }

    fn tell(&self, NotAdoptable { cause, at }: &NotAdoptable) -> String {
        let reader = |reader: &OtherReader| {
            let places =
                reader.root.iter().chain(&reader.variable_file).map(|path| format!(" in {}", self.shown(path)));
            let workspace = if reader.is_in_other_workspace { " in other workspaces" } else { "" };
            format!("{:?} {}{workspace}{}", reader.kind, reader.name, places.collect::<String>())
        };
        let cause = match cause {
            NotAdoptableCause::Shared(readers) => readers.iter().map(reader).collect::<Vec<_>>().join(", "),
            NotAdoptableCause::SeveralVariableFiles(files) => {
                files.iter().map(|file| self.shown(file)).collect::<Vec<_>>().join(" or ")
            }
            other => format!("{other:?}"),
        };
        at.iter().fold(cause, |cause, at| format!("{cause} at {}:{}", self.shown(&at.file), at.line))
    }
}

/// A root that calls an installed module with these arguments.
fn with_installed(arguments: &str, module: &str) -> TestProject {
    let source = "git::https://example.com/m.git?ref=v1";
    let manifest = json!({"Modules": [{"Key": "m", "Source": source, "Dir": ".terraform/modules/m"}]});
    project(&[
        ("main.tf", &format!("{BACKEND}module \"m\" {{\n  source = \"{source}\"\n{arguments}}}\n")),
        (".terraform/modules/modules.json", &manifest.to_string()),
        (".terraform/modules/m/main.tf", module),
    ])
}

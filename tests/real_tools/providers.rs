//! The schemas of the real providers in the mirrors, and a walk of their JSON that shares no code
//! with tfsteady's. Where the mirrors have no build, the bundled index stands in.

use std::fs;
use std::sync::LazyLock;

use serde_json::{Map, Value, json};

use crate::support::project;
use crate::tools::{installed, scratch};

pub struct Provider {
    pub name: String,
    pub version: String,
    /// The output of `terraform providers schema -json`.
    pub dump: String,
    schema: Value,
}

/// Dumped once, because that takes seconds for each.
pub static PROVIDERS: LazyLock<Vec<Provider>> = LazyLock::new(|| {
    let names = |folder: &str| {
        let entries = fs::read_dir(installed(folder)).unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect::<Vec<_>>()
    };
    let mut providers = Vec::new();
    for set in ["current", "previous", "older", "oldest"] {
        let mirror = format!("{set}/plugins/registry.terraform.io/hashicorp");
        for name in names(&mirror) {
            providers.extend(names(&format!("{mirror}/{name}")).iter().map(|version| Provider::dump(&name, version)));
        }
    }
    providers
});

/// The files of the index that are made from a provider's repository or its CDKTF package, because the mirrors have no build.
pub const INDEXED_WITHOUT_A_BUILD: [&str; 3] = ["azurerm-5.txt", "cloudflare-5.txt", "vsphere-2.txt"];

/// Every major whose schema is known.
pub fn all() -> impl Iterator<Item = &'static Provider> {
    static INDEXED: LazyLock<[Provider; 3]> = LazyLock::new(|| INDEXED_WITHOUT_A_BUILD.map(Provider::from_index));
    PROVIDERS.iter().chain(INDEXED.iter())
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Verdict {
    Usable,
    Missing,
    ComputedOnly,
    IndexIntoSet,
    /// A name straight after a list or a set.
    IndexLeftOut,
    /// Any other step of the wrong kind.
    Misspelt,
}

#[derive(Debug, Clone)]
pub enum Step {
    Name(String),
    Index,
    Key,
}

impl Provider {
    /// Neither command configures the provider, so nothing contacts a cloud.
    fn dump(name: &str, version: &str) -> Self {
        let scratch = scratch();
        scratch
            .write("main.tf", format!("terraform {{\n  required_providers {{\n    {name} = \"{version}\"\n  }}\n}}\n"));
        scratch.run("terraform", &["init", "-backend=false"]).ends_with(0);
        let dump = scratch.run("terraform", &["providers", "schema", "-json"]).ends_with(0).stdout;
        let mut whole: Value = serde_json::from_str(&dump).unwrap();
        let schema = whole["provider_schemas"][format!("registry.terraform.io/hashicorp/{name}")].take();
        Self { name: name.to_owned(), version: version.to_owned(), dump, schema }
    }

    fn from_index(file: &str) -> Self {
        let text = fs::read_to_string(project("src/config/schema/index").join(file)).unwrap();
        let mut lines = text.lines().map(|line| line.trim_start_matches("# ").split_once(' ').unwrap());
        let (name, version) = lines.next().unwrap();
        let resources: Map<_, _> = lines
            .map(|(name, mut shape)| (name.to_owned(), json!({ "block": read_shape(&mut shape)["nested_type"] })))
            .collect();
        let schema = json!({ "resource_schemas": resources });
        Self { name: name.to_owned(), version: version.to_owned(), dump: String::new(), schema }
    }

    pub fn major(&self) -> u64 {
        self.version.split('.').next().unwrap().parse().unwrap()
    }

    /// Each type with its block. `kind` is `resource_schemas` or `data_source_schemas`.
    pub fn types(&self, kind: &str) -> impl Iterator<Item = (&String, &Value)> {
        self.schema[kind].as_object().into_iter().flatten().map(|(name, schema)| (name, &schema["block"]))
    }
}

/// Takes one shape off the front of the index's notation, and gives it as an attribute of a schema.
fn read_shape(text: &mut &str) -> Value {
    let (kinds, rest) = text.split_at(text.find(['{', ' ', '}']).unwrap_or(text.len()));
    let nesting_mode = match kinds.chars().next() {
        Some('l') => "list",
        Some('m') => "map",
        Some('s') => "set",
        _ => "single",
    };
    *text = rest;
    if !text.starts_with('{') {
        return json!({ "type": if nesting_mode == "single" { json!("string") } else { json!([nesting_mode, "string"]) } });
    }
    let mut attributes = Map::new();
    while !text.starts_with('}') {
        // Each member follows the brace or a space.
        let (head, rest) = text[1..].split_at(text[1..].find([':', ' ', '}']).unwrap());
        *text = rest.trim_start_matches(':');
        let mut attribute = read_shape(text);
        attribute["optional"] = json!(!head.ends_with('!'));
        attributes.insert(head.trim_end_matches(['!', '?', '*']).to_owned(), attribute);
    }
    *text = &text[1..];
    json!({ "nested_type": { "nesting_mode": nesting_mode, "attributes": attributes } })
}

pub fn follow(block: &Value, steps: &[Step]) -> Verdict {
    let (name, rest) = match steps {
        [] => return Verdict::Usable,
        [Step::Name(name), rest @ ..] => (name, rest),
        _ => return Verdict::Misspelt,
    };
    match (block["attributes"].get(name), block["block_types"].get(name)) {
        (Some(attribute), _) if attribute["optional"] != true && attribute["required"] != true => Verdict::ComputedOnly,
        (Some(attribute), _) => match attribute.get("nested_type") {
            Some(nested) => enter(&nested["nesting_mode"], rest, |rest| follow(nested, rest)),
            None => follow_type(&attribute["type"], rest),
        },
        (_, Some(nested)) => enter(&nested["nesting_mode"], rest, |rest| follow(&nested["block"], rest)),
        (None, None) => Verdict::Missing,
    }
}

/// A type is a word, or a pair such as `["list", "string"]`.
fn follow_type(of_type: &Value, steps: &[Step]) -> Verdict {
    match (of_type[0].as_str(), steps) {
        (_, []) => Verdict::Usable,
        (Some("object"), [Step::Name(name), rest @ ..]) => {
            of_type[1].get(name).map_or(Verdict::Missing, |member| follow_type(member, rest))
        }
        _ => enter(&of_type[0], steps, |rest| follow_type(&of_type[1], rest)),
    }
}

fn enter(collection: &Value, steps: &[Step], element: impl Fn(&[Step]) -> Verdict) -> Verdict {
    match (collection.as_str(), steps) {
        (_, []) => Verdict::Usable,
        (Some("single" | "group"), _) => element(steps),
        (Some("list"), [Step::Index, rest @ ..]) | (Some("map"), [Step::Key, rest @ ..]) => element(rest),
        (Some("set"), [Step::Index, rest @ ..]) => at_best(Verdict::IndexIntoSet, element(rest)),
        (Some("list" | "set"), [Step::Name(_), ..]) => at_best(Verdict::IndexLeftOut, element(steps)),
        _ => Verdict::Misspelt,
    }
}

/// A fault further along the path wins, because a condition may have the one here.
fn at_best(here: Verdict, further: Verdict) -> Verdict {
    if further == Verdict::Usable { here } else { further }
}

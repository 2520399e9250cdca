//! Reads a plan. The sections that are not needed are skipped, and the values of a change stay
//! text until its resource is looked at.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use miette::Diagnostic;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use thiserror::Error;

use crate::address::{Address, Endpoint, ResourceAddress, without_keys};
use crate::disk::read_dump;
use crate::problem::Problem;
use crate::syntax::Span;
use crate::wildcard::Wildcard;

/// No variant quotes the file, which holds secrets in clear text.
#[derive(Debug, Error, Diagnostic)]
#[diagnostic(help(
    "Run `terraform plan -out=tfplan`, then `terraform show -json tfplan > plan.json`, and pass plan.json."
))]
enum NotAPlan {
    #[error("is a binary plan, not the output of `terraform show -json`")]
    Binary,
    #[error("is the message stream of `plan -json`, not the output of `terraform show -json`")]
    Stream,
    #[error("holds a state or something else, not a plan from `terraform show -json`")]
    Other,
    #[error("is not a whole plan from `terraform show -json`: reading stopped at line {0}, column {1}")]
    Invalid(usize, usize),
    #[error("is a plan in a format newer than 1.x")]
    Newer,
    #[error("is of a `terraform plan` that failed, so it lacks changes")]
    Errored,
}

#[derive(Debug)]
pub struct Plan {
    pub path: PathBuf,
    pub(super) json: Vec<u8>,
    pub blocks: BTreeMap<Address, Vec<Instance>>,
    /// Data sources that are read only at apply, because something that they depend on changes.
    pub deferred_reads: BTreeSet<Address>,
    pub has_drift: bool,
}

#[derive(Debug)]
pub struct Instance {
    pub address: String,
    pub action: Action,
    /// Terraform's `action_reason`.
    pub reason: Option<String>,
    pub is_imported: bool,
    pub(super) change: Span,
    pub(super) drift: Option<Span>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Replace,
    Update,
    /// Nothing, or a creation: no attribute changes.
    Other,
}

#[derive(Deserialize)]
struct Sections<'a> {
    format_version: Option<String>,
    planned_values: Option<IgnoredAny>,
    #[serde(rename = "@level")]
    stream_level: Option<IgnoredAny>,
    errored: Option<bool>,
    #[serde(borrow)]
    resource_changes: Option<Vec<Record<'a>>>,
    #[serde(borrow)]
    resource_drift: Option<Vec<Record<'a>>>,
}

#[derive(Deserialize)]
struct Record<'a> {
    address: String,
    previous_address: Option<String>,
    #[serde(default)]
    module_address: String,
    mode: String,
    r#type: String,
    name: String,
    action_reason: Option<String>,
    #[serde(borrow)]
    change: &'a RawValue,
}

#[derive(Deserialize)]
struct Verbs {
    actions: Vec<String>,
    importing: Option<IgnoredAny>,
}

impl Plan {
    pub fn load(path: &Path) -> Result<Self, Problem> {
        let json = read_dump(path).map_err(|error| Problem::in_file(path, error))?;
        let mut plan = Self {
            path: path.to_owned(),
            json: Vec::new(),
            blocks: BTreeMap::new(),
            deferred_reads: BTreeSet::new(),
            has_drift: false,
        };
        plan.index(&json).map_err(|error| Problem::in_file(path, error))?;
        Ok(Self { json, ..plan })
    }

    fn index(&mut self, json: &[u8]) -> Result<(), NotAPlan> {
        let sections = sections(json)?;
        let span_of = |raw: &RawValue| {
            let start = raw.get().as_ptr().addr() - json.as_ptr().addr();
            start..start + raw.get().len()
        };
        let drift: HashMap<_, _> = sections
            .resource_drift
            .into_iter()
            .flatten()
            .map(|record| (record.address, span_of(record.change)))
            .collect();
        self.has_drift = !drift.is_empty();
        for record in sections.resource_changes.into_iter().flatten() {
            let verbs: Verbs = serde_json::from_str(record.change.get()).map_err(|_| NotAPlan::Other)?;
            let block = Address {
                module: Endpoint::parse(&record.module_address).ok_or(NotAPlan::Other)?.module,
                resource: ResourceAddress::new(&record.r#type, &record.name),
            };
            if record.mode != "managed" {
                if record.action_reason.as_deref() == Some("read_because_dependency_pending") {
                    self.deferred_reads.insert(block);
                }
                continue;
            }
            let action = match verbs.actions.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                // Its block may be gone from the source.
                ["delete" | "forget"] => continue,
                ["update"] => Action::Update,
                [_, _] => Action::Replace,
                _ => Action::Other,
            };
            self.blocks.entry(block).or_default().push(Instance {
                drift: drift.get(&record.address).or_else(|| drift.get(record.previous_address.as_ref()?)).cloned(),
                change: span_of(record.change),
                address: record.address,
                action,
                reason: record.action_reason,
                is_imported: verbs.importing.is_some(),
            });
        }
        Ok(())
    }
}

fn sections(json: &[u8]) -> Result<Sections<'_>, NotAPlan> {
    if json.starts_with(b"PK\x03\x04") {
        return Err(NotAPlan::Binary);
    }
    let invalid = |error: serde_json::Error| NotAPlan::Invalid(error.line(), error.column());
    let mut reader = serde_json::Deserializer::from_slice(json);
    let sections = Sections::deserialize(&mut reader).map_err(invalid)?;
    match &sections {
        Sections { stream_level: Some(_), .. } => Err(NotAPlan::Stream),
        Sections { planned_values: None, resource_changes: None, .. } => Err(NotAPlan::Other),
        Sections { format_version: Some(version), .. } if !version.starts_with(['0', '1']) => Err(NotAPlan::Newer),
        Sections { errored: Some(true), resource_changes: None, .. } => Err(NotAPlan::Errored),
        _ => reader.end().map_err(invalid).map(|()| sections),
    }
}

impl Instance {
    /// By its own address, or by its block's.
    pub fn is_named_by(&self, pattern: &Wildcard) -> bool {
        pattern.matches(&self.address) || pattern.matches(&without_keys(&self.address))
    }
}

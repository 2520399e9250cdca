//! Reads a plan. The sections that are not needed are skipped, and the values of a change stay
//! text until its resource is looked at.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use miette::Diagnostic;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use thiserror::Error;

use super::alike::AlikeInstances;
use super::losses::{InstalledCredential, Loss};
use super::variables::{PlanConfiguration, Variable, unmarked_secrets};
use crate::language::address::{Address, Endpoint, InstanceAddress, ResourceAddress};
use crate::system::disk::{StoredBytes, read_dump};
use crate::system::problem::Problem;
use crate::system::text::Span;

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
    #[error("is of a `terraform plan` that failed, so it lacks changes. Correct what made it fail")]
    Errored,
}

#[derive(Debug, Error, Diagnostic)]
#[error("is empty")]
#[diagnostic(help("The `show -json` that was to print the plan has probably failed. Look at its error."))]
struct EmptyPlan;

/// One plan, as `terraform show -json` prints it, indexed by the `resource` block that each change belongs to.
///
/// It holds secrets in clear text. Only a [`super::Difference`] is safe to print.
#[derive(Debug, Default)]
pub struct Plan {
    pub path: PathBuf,
    /// The root module or unit that it was made in, from PATH.
    pub root: PathBuf,
    /// The values of the changes, and nothing else.
    pub json: StoredBytes,
    /// The instances of each block, without those that the plan only deletes.
    pub blocks: BTreeMap<Address, Vec<PlannedInstance>>,
    /// The instances that it only deletes or forgets. Their blocks may be gone from the source.
    pub removed: Vec<PlannedInstance>,
    pub other_actions: OtherActions,
    /// Data sources that are read only at apply, because something that they depend on changes.
    pub deferred_reads: BTreeSet<Address>,
    /// The root module's variables. They may be secrets.
    pub variables: BTreeMap<String, Variable>,
    /// The texts in the variables that a name shows to be secrets.
    pub(super) secrets: Vec<String>,
    /// The `-var` and `-var-file` flags that it was made with, in order. A saved plan does not say.
    pub variable_arguments: Option<Vec<String>>,
    /// The workspace that it was made in. A saved plan does not say.
    pub workspace: Option<String>,
    /// Whether it was made with `-refresh-only`, and so compares nothing with the configuration.
    pub is_refresh_only: bool,
    /// Whether it leaves resources out, as after `-target`.
    pub is_partial: bool,
    /// Whether applying it would change nothing.
    pub is_quiet: bool,
    /// The instances that it deletes or replaces. Their blocks may be gone from the source.
    pub destroyed: Vec<Destroyed>,
    /// The texts that are marked as sensitive on an instance that changes.
    pub(super) changing_secrets: OnceLock<HashSet<String>>,
    /// The resources that manage a part of another, by that one's id or name.
    pub(super) part_owners: OnceLock<HashMap<String, Vec<(Address, usize)>>>,
    pub(super) alike: AlikeInstances,
    pub(super) losses: OnceLock<Vec<Loss>>,
    pub(super) credentials: OnceLock<Vec<InstalledCredential>>,
    pub(super) kept_revisions: OnceLock<HashSet<(String, u64)>>,
}

/// What a plan does that is not done to a resource, each by its name or address.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct OtherActions {
    pub outputs: BTreeSet<String>,
    /// The data sources that it reads at apply.
    pub reads: BTreeSet<String>,
    pub invocations: BTreeSet<String>,
}

/// What a plan does to one instance of a resource, such as `module.app.aws_instance.web[0]`.
#[derive(Debug)]
pub struct PlannedInstance {
    pub address: InstanceAddress,
    pub action: PlannedAction,
    /// Terraform's `action_reason`.
    pub reason: Option<String>,
    /// Set if the plan moves it.
    pub previous_address: Option<String>,
    /// It is an old object that a replacement has left behind.
    pub is_deposed: bool,
    pub is_imported: bool,

    /// Refreshing found that the real object is gone.
    pub has_vanished: bool,
    pub(super) change: Span,
    pub(super) drift: Option<Span>,
}

/// An instance that a plan deletes or replaces.
#[derive(Debug, Clone)]
pub struct Destroyed {
    pub address: InstanceAddress,
    pub is_replaced: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PlannedAction {
    Replace,
    Update,
    Delete,
    Create,
    /// It is taken out of the state, and stays as it is.
    Forget,
    /// These two are for an instance that changes in no other way.
    Move,
    Import,
    Nothing,
}

impl PlannedInstance {
    /// Whether it does not exist yet. A replacement does not count.
    pub fn is_created(&self) -> bool {
        self.action == PlannedAction::Create
    }
}

impl PlannedAction {
    pub fn changes_attributes(self) -> bool {
        matches!(self, Self::Replace | Self::Update)
    }
}

#[derive(Deserialize)]
struct PlanJson<'a> {
    format_version: Option<String>,
    terraform_version: Option<String>,
    planned_values: Option<IgnoredAny>,
    #[serde(rename = "@level")]
    stream_level: Option<IgnoredAny>,
    errored: Option<bool>,
    complete: Option<bool>,
    prior_state: Option<PriorState>,
    variables: Option<BTreeMap<String, Variable>>,
    configuration: Option<PlanConfiguration>,
    action_invocations: Option<Vec<ActionInvocation>>,
    output_changes: Option<HashMap<String, ChangeActions>>,
    #[serde(borrow)]
    resource_changes: Option<Vec<ResourceChange<'a>>>,
    #[serde(borrow)]
    resource_drift: Option<Vec<ResourceChange<'a>>>,
}

#[derive(Deserialize)]
struct ActionInvocation {
    #[serde(default)]
    address: String,
}

#[derive(Deserialize)]
struct ResourceChange<'a> {
    address: String,
    deposed: Option<IgnoredAny>,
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
struct ChangeActions {
    actions: Vec<String>,
    importing: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PriorState {
    values: Option<Box<PriorState>>,
    root_module: Option<Box<PriorState>>,
    child_modules: Vec<PriorState>,
    resources: Vec<StateResource>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StateResource {
    address: String,
    mode: String,
}

impl Plan {
    pub fn load(path: &Path) -> Result<Self, Problem> {
        Self::parse(path, read_dump(path).map_err(|error| Problem::in_file(path, error))?)
    }

    pub fn parse(path: &Path, json: Vec<u8>) -> Result<Self, Problem> {
        if json.trim_ascii().is_empty() {
            return Err(Problem::in_file(path, EmptyPlan));
        }
        let mut plan = Self { path: path.to_owned(), ..Self::default() };
        plan.index(&json).map_err(|error| Problem::in_file(path, error))?;
        plan.keep_changes_of(json);
        Ok(plan)
    }

    pub fn instances(&self) -> impl Iterator<Item = &PlannedInstance> {
        self.blocks.values().flatten().chain(&self.removed)
    }

    fn index(&mut self, json: &[u8]) -> Result<(), NotAPlan> {
        let sections = sections(json)?;
        let span_of = |raw: &RawValue| {
            let start = raw.get().as_ptr().addr() - json.as_ptr().addr();
            start..start + raw.get().len()
        };
        let changes = sections.resource_changes.unwrap_or_default();
        // The state in these plans has its addresses without module and key, so they cannot be compared.
        let has_short_addresses = sections
            .terraform_version
            .is_some_and(|version| version.starts_with("0.12.") || version.starts_with("0.13."));
        self.is_partial = match (sections.complete, &sections.prior_state) {
            (Some(is_complete), _) => !is_complete,
            // OpenTofu does not say so, but its state then has resources that the changes lack.
            (None, Some(state)) if !changes.is_empty() && !has_short_addresses => {
                state.has_others_than(&changes.iter().map(|record| record.address.as_str()).collect())
            }
            (None, _) => false,
        };
        let outputs = sections.output_changes.into_iter().flatten().filter(|(_, output)| output.actions != ["no-op"]);
        self.other_actions.outputs = outputs.map(|(name, _)| name).collect();
        self.other_actions.invocations =
            sections.action_invocations.into_iter().flatten().map(|each| each.address).collect();
        self.is_quiet = self.other_actions == OtherActions::default();
        self.variables = sections.variables.unwrap_or_default();
        sections.configuration.unwrap_or_default().mark_confidential(&mut self.variables);
        self.secrets = unmarked_secrets(&self.variables);
        let mut drift: HashMap<_, _> =
            sections.resource_drift.into_iter().flatten().map(|record| (record.address, record.change)).collect();
        // Any other plan lists the resources that it leaves as they are.
        let has_resources =
            || sections.prior_state.as_ref().is_some_and(|state| state.has_others_than(&HashSet::default()));
        self.is_refresh_only = !self.is_partial
            && changes.iter().all(|record| record.mode != "managed")
            && (!drift.is_empty() || has_resources());

        // OpenTofu lists the ephemeral resources that it opens in every plan.
        for record in changes.into_iter().filter(|record| record.mode != "ephemeral") {
            let change = ChangeActions::of(record.change)?;
            let block = Address {
                module: Endpoint::parse(&record.module_address).ok_or(NotAPlan::Other)?.module,
                resource: ResourceAddress::new(&record.r#type, &record.name),
            };
            self.is_quiet &=
                change.actions == ["no-op"] && change.importing.is_none() && record.previous_address.is_none();
            if record.mode == "managed" && change.actions.iter().any(|action| action == "delete") {
                let address = InstanceAddress::new(record.address.clone(), block.clone());
                self.destroyed.push(Destroyed { address, is_replaced: change.actions.len() > 1 });
            }
            if record.mode != "managed" {
                if record.action_reason.as_deref() == Some("read_because_dependency_pending") {
                    self.deferred_reads.insert(block);
                }
                if change.actions == ["read"] {
                    self.other_actions.reads.insert(record.address);
                }
                continue;
            }
            let action = match change.actions.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                ["delete"] => PlannedAction::Delete,
                ["forget"] => PlannedAction::Forget,
                ["create"] => PlannedAction::Create,
                ["update"] => PlannedAction::Update,
                [_, _] => PlannedAction::Replace,
                _ if change.importing.is_some() => PlannedAction::Import,
                _ if record.previous_address.is_some() => PlannedAction::Move,
                _ => PlannedAction::Nothing,
            };
            let is_removed = matches!(action, PlannedAction::Delete | PlannedAction::Forget);
            let drifted = if is_removed {
                None
            } else {
                drift.remove(&record.address).or_else(|| drift.remove(record.previous_address.as_ref()?))
            };

            let instances = if is_removed {
                &mut self.removed
            } else {
                self.blocks.entry(block.clone()).or_insert_with(|| Vec::with_capacity(1))
            };
            instances.push(PlannedInstance {
                has_vanished: action == PlannedAction::Create
                    && drifted.map(ChangeActions::of).transpose()?.is_some_and(|drift| drift.actions == ["delete"]),
                drift: drifted.map(span_of),
                change: span_of(record.change),
                address: InstanceAddress::new(record.address, block),
                action,
                reason: record.action_reason,
                previous_address: record.previous_address,
                is_deposed: record.deposed.is_some(),
                is_imported: change.importing.is_some(),
            });
        }
        Ok(())
    }

    /// Drops all the text but the changes. The rest is most of a plan, and a run holds all its plans in memory at once.
    fn keep_changes_of(&mut self, mut json: Vec<u8>) {
        let instances = self.blocks.values_mut().flatten().chain(&mut self.removed);
        let mut spans: Vec<_> = instances.flat_map(|each| each.drift.iter_mut().chain([&mut each.change])).collect();
        spans.sort_by_key(|span| span.start);
        let mut end = 0;
        for span in spans {
            json.copy_within(span.clone(), end);
            *span = end..end + span.len();
            end = span.end;
        }
        json.truncate(end);
        json.shrink_to_fit();
        self.json = StoredBytes::InMemory(json);
    }
}

impl ChangeActions {
    fn of(change: &RawValue) -> Result<Self, NotAPlan> {
        serde_json::from_str(change.get()).map_err(|_| NotAPlan::Other)
    }
}

impl PriorState {
    fn has_others_than(&self, addresses: &HashSet<&str>) -> bool {
        let mut inner = self.values.iter().chain(&self.root_module).map(Box::as_ref).chain(&self.child_modules);
        self.resources.iter().any(|each| each.mode == "managed" && !addresses.contains(each.address.as_str()))
            || inner.any(|state| state.has_others_than(addresses))
    }
}

fn sections(json: &[u8]) -> Result<PlanJson<'_>, NotAPlan> {
    if json.starts_with(b"PK\x03\x04") {
        return Err(NotAPlan::Binary);
    }
    let invalid = |error: serde_json::Error| NotAPlan::Invalid(error.line(), error.column());
    let mut reader = serde_json::Deserializer::from_slice(json);
    let sections = PlanJson::deserialize(&mut reader).map_err(invalid)?;
    match &sections {
        PlanJson { stream_level: Some(_), .. } => Err(NotAPlan::Stream),
        PlanJson { errored: Some(true), .. } => Err(NotAPlan::Errored),
        PlanJson { planned_values: None, resource_changes: None, .. } => Err(NotAPlan::Other),
        PlanJson { format_version: Some(version), .. } if !version.starts_with(['0', '1']) => Err(NotAPlan::Newer),
        _ => reader.end().map_err(invalid).map(|()| sections),
    }
}

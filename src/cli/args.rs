//! The commands and flags. They are a promise to scripts: add to them, and take nothing away.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Arg, Args, Parser, Subcommand};

use crate::config::terragrunt::SourceMap;
use crate::report::Format;

/// A plan mostly waits for the cloud, but its providers can take a gigabyte of memory.
pub(super) const JOBS: NonZeroUsize = NonZeroUsize::new(4).unwrap();

const EXAMPLES: &str = "\
Examples:
  tfsteady check                        Report the resources that will drift
  tfsteady fix --diff                   Show what fix would write
  tfsteady fix --select azure-tags      Also apply a rule that is off
  tfsteady add --resource 'aws_*' --ignore 'tags[\"Owner\"]'
  tfsteady settle                       Plan, and adopt, ignore or revert each change
  tfsteady check --plan plan.json       Explain the output of `terraform show -json`
  tfsteady audit                        List what is ignored already

An entry is one attribute in an ignore_changes list. A unit is a folder with a terragrunt.hcl.

The exit status is 0 if nothing is left to do, 1 if findings remain, and 2 after an error.";

const CHECK_EXAMPLES: &str = "\
Examples:
  tfsteady check live modules
  tfsteady check --strict --format github
  terraform show -json tfplan | tfsteady check --plan -";

const FIX_EXAMPLES: &str = "\
Examples:
  tfsteady fix --diff
  tfsteady fix --fetch --shared live
  tfsteady fix --vendor
  tfsteady fix --plan plan.json --accept aws_ecs_service.api
  tfsteady fix --plan plan.json --adopt aws_ebs_volume.data --diff
  tfsteady fix --stdin-filename main.tf < main.tf";

const SETTLE_EXAMPLES: &str = "\
It never applies, and never changes the state. Without a terminal it asks nothing, so pass --adopt or --accept.

Examples:
  tfsteady settle
  tfsteady settle --adopt aws_ebs_volume.data:size
  tfsteady settle live/prod --applied
  tfsteady settle live --jobs 8 --adopt live/prod//aws_ebs_volume.data
  tfsteady settle --accept aws_ecs_service.api:desired_count -- -var-file=prod.tfvars";

const ADD_EXAMPLES: &str = "\
Examples:
  tfsteady add --resource 'azurerm_*' --ignore 'tags[\"CostCenter\"]' --reason 'Azure Policy sets it.'
  tfsteady add --tag CostCenter
  tfsteady add --resource aws_db_instance --set prevent_destroy
  tfsteady add --installed --resource module.eks.aws_eks_cluster.this --ignore tags";

/// Finds Terraform, OpenTofu and Terragrunt resources that drift, and writes their real values or
/// `lifecycle { ignore_changes }`
#[derive(Debug, Parser)]
#[command(version, after_help = EXAMPLES)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: CliCommand,
}

impl Cli {
    /// clap takes a `-var-file` before `--` for `-v -a`, and its error would be about `-a`.
    pub fn read(arguments: Vec<OsString>) -> Result<Self, clap::Error> {
        Self::try_parse_from(&arguments).map_err(|error| {
            let mut own = arguments.iter().filter_map(|each| each.to_str()).take_while(|&each| each != "--");
            if error.kind() != ErrorKind::UnknownArgument
                || own.nth(1) != Some("settle")
                || !own.any(|each| each.starts_with("-var") || each.starts_with("-target"))
            {
                return error;
            }
            let message = "arguments for the plan go after `--`, as in `tfsteady settle -- -var-file=prod.tfvars`\n";
            clap::Error::raw(ErrorKind::UnknownArgument, message)
        })
    }
}

#[derive(Debug, Subcommand)]
pub(super) enum CliCommand {
    /// Report missing ignore_changes entries, and write nothing
    #[command(after_help = CHECK_EXAMPLES, mut_args = needing_a_plan)]
    Check {
        #[command(flatten)]
        drift: Drift,
        #[command(flatten)]
        against: Comparisons,
        #[command(flatten)]
        common: Common,
    },
    /// Write the missing ignore_changes entries
    #[command(after_help = FIX_EXAMPLES, mut_args = needing_a_plan)]
    Fix {
        #[command(flatten)]
        drift: Drift,
        #[command(flatten)]
        against: Comparisons,
        #[command(flatten)]
        writing: Writing,
        /// Read the text of FILE from standard input, and print the fixed text
        #[arg(long, value_name = "FILE", conflicts_with_all = ["paths", "plan", "installed"])]
        stdin_filename: Option<PathBuf>,
        #[command(flatten)]
        common: Common,
    },
    /// Run a plan, ask whether to adopt, ignore or revert each change, write that, and plan again
    #[command(after_help = SETTLE_EXAMPLES, mut_args = of_one_estate)]
    Settle(SettleArguments),
    /// Ignore the attributes that you name, or set prevent_destroy or create_before_destroy
    #[command(after_help = ADD_EXAMPLES)]
    Add {
        #[command(flatten)]
        entries: Entries,
        /// Write this as a comment beside the entries
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
        /// Also save the request in .tfsteady.hcl as a rule with this id, so that check covers new resources
        #[arg(long, value_name = "ID", requires = "reason", conflicts_with = "tag")]
        save: Option<String>,
        #[command(flatten)]
        writing: Writing,
        #[command(flatten)]
        common: Common,
    },
    /// Remove the entries or settings that you name, and any list or block that is left empty
    #[command(after_help = "Example:\n  tfsteady remove --resource 'aws_instance.*' --ignore ami")]
    Remove {
        #[command(flatten)]
        entries: Entries,
        /// Also remove what a remote module itself ignores or sets, by writing an override
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        writing: Writing,
        #[command(flatten)]
        common: Common,
    },
    /// Write a first .tfsteady.hcl, with rules for what the project's resources usually ignore
    #[command(after_help = "Examples:\n  tfsteady init --diff\n  tfsteady init --exclude 'examples/**'", mut_args = of_one_directory)]
    Init {
        #[command(flatten)]
        writing: Writing,
        #[command(flatten)]
        common: Common,
    },
    /// List what Terraform ignores, and report the entries that are wrong
    #[command(after_help = "Examples:\n  tfsteady audit --fix\n  tfsteady audit --plan import-plan.json")]
    Audit {
        /// Repair quoted, redundant and ineffective entries
        #[arg(long)]
        fix: bool,
        #[command(flatten)]
        writing: Writing,
        /// Read this JSON plan, to report what each entry hides now and which imported values the code leaves out
        #[arg(long, value_name = "FILE")]
        plan: Option<PathBuf>,
        /// Leave out this kind of finding
        #[arg(long, value_name = "ID", value_delimiter = ',')]
        disable: Vec<String>,
        #[command(flatten)]
        common: Common,
    },
    /// List the rules, or explain one
    Rules {
        /// The rule to explain
        id: Option<String>,
        /// The format of the output
        #[arg(long, default_value = "text", value_parser = ["text", "json", "markdown"])]
        format: String,
        /// Use this file in place of the nearest .tfsteady.hcl
        #[arg(long, value_name = "FILE")]
        config: Option<PathBuf>,
    },
    /// Run the language server on standard input and output
    Lsp {
        /// Some clients always pass this
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print shell completions
    #[command(after_help = "Example:\n  source <(tfsteady completions bash)")]
    Completions {
        /// The shell that will read them
        shell: clap_complete::Shell,
    },
    /// Print a provider schema in the form of the bundled index, for scripts/schema-index
    #[command(hide = true)]
    SchemaIndex { schema: PathBuf },
}

#[derive(Debug, Args)]
pub(super) struct Drift {
    /// Turn on a rule. A glob such as 'azure-*' turns on the opt-in rules that it matches
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub select: Vec<String>,
    /// Turn off a rule, or the rules that a glob matches
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pub disable: Vec<String>,
    /// Ignore what was changed outside Terraform on this resource. With :PATH, ignore that one attribute,
    /// whoever changed it. Secrets, keys, firewalls, policies and safeguards are never accepted
    #[arg(long, value_name = "[DIR//]ADDRESS[:PATH]", help_heading = PLANS)]
    pub accept: Vec<String>,
    /// Write this as the comment beside the entries that you accept
    #[arg(long, value_name = "TEXT", help_heading = PLANS)]
    pub reason: Option<String>,

    /// Write the real value of what was changed outside Terraform on this resource into the code. With :PATH, write
    /// that one attribute, whoever changed it. Secrets are never written
    #[arg(long, value_name = "[DIR//]ADDRESS[:PATH]", help_heading = PLANS)]
    pub adopt: Vec<String>,

    /// Say that you have applied this configuration and not edited it since, so every change in the plan is drift
    #[arg(long, help_heading = PLANS)]
    pub applied: bool,
}

/// What `check` and `fix` compare the code with.
#[derive(Debug, Default, Args)]
pub(super) struct Comparisons {
    /// Report the edits since this branch or commit that ignore_changes keeps from being applied
    #[arg(long, value_name = "REF", overrides_with = "since")]
    pub since: Option<String>,
    /// Read the plan of PATH, as `terraform show -json` prints it. `-` is standard input. A folder holds one
    /// tfplan.json for each root module or unit
    #[arg(long, value_name = "FILE|DIR", help_heading = PLANS)]
    pub plan: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(super) struct SettleArguments {
    /// The program that plans [default: terragrunt in a unit; elsewhere terraform, or tofu if that is missing]
    #[arg(long, value_name = "PROGRAM")]
    pub tool: Option<PathBuf>,
    /// How many roots and units of a folder are planned at a time
    #[arg(long, value_name = "N", default_value_t = JOBS)]
    pub jobs: NonZeroUsize,
    #[command(flatten)]
    pub drift: Drift,
    #[command(flatten)]
    pub writing: Writing,
    #[command(flatten)]
    pub common: Common,
    /// More arguments for the plan, such as -var-file=prod.tfvars
    #[arg(last = true, value_name = "PLAN-ARGUMENTS")]
    pub plan_arguments: Vec<String>,
}

#[derive(Debug, Args)]
pub(super) struct Entries {
    /// The resources, as TYPE or TYPE.NAME with `*` as a wildcard, or as an address from a plan
    #[arg(long, value_name = "PATTERN", required_unless_present = "tag")]
    pub resource: Vec<String>,
    /// An attribute, spelled as in ignore_changes
    #[arg(long, value_name = "ATTR", required_unless_present_any = ["set", "tag"], requires = "resource")]
    pub ignore: Vec<String>,
    /// The lifecycle setting prevent_destroy or create_before_destroy
    #[arg(long, value_name = "NAME[=true|false]", value_delimiter = ',', requires = "resource")]
    pub set: Vec<String>,
    /// A tag, on every resource that has tags. For AWS, a KEY that ends in `*` is a prefix
    #[arg(long, value_name = "KEY")]
    pub tag: Vec<String>,
}

#[derive(Debug, Args)]
pub(super) struct Writing {
    /// Print a unified diff, and write nothing
    #[arg(long)]
    pub diff: bool,
}

#[derive(Debug, Args)]
pub(super) struct Common {
    /// The directories or files to work on
    #[arg(value_name = "PATH", default_value = ".")]
    pub paths: Vec<PathBuf>,
    /// Leave out the paths that match this glob
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<String>,
    /// Use this file in place of the nearest .tfsteady.hcl
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// The output of `terraform providers schema -json`, which says which attributes exist
    #[arg(long, value_name = "FILE")]
    pub schema: Option<PathBuf>,

    /// The format of the report
    #[arg(long, value_enum, default_value = "text", help_heading = "Report")]
    pub format: Format,
    /// Do not shorten long lists, and show the resources of the rules that are off
    #[arg(short, long, help_heading = "Report")]
    pub verbose: bool,
    /// Exit with 1 if the report lists anything as "not examined", such as a unit whose module is not on disk, or if the last plan of `settle` is not quiet
    #[arg(long, help_heading = "Report")]
    pub strict: bool,

    /// Also check the remote modules under .terraform. Their entries go into override files there
    #[arg(long, help_heading = MODULES)]
    pub installed: bool,
    /// Also check remote modules. Their entries go into a copy of the module in vendor/, which you commit
    #[arg(long, help_heading = MODULES)]
    pub vendor: bool,
    /// Give units that need the same override one block, in a file that they all include
    #[arg(long, help_heading = MODULES)]
    pub shared: bool,
    /// Give a Terragrunt unit with a local module an override, and leave the module as it is
    #[arg(long = "override", help_heading = MODULES)]
    pub override_local: bool,
    /// Download the remote modules of units, stacks and vendored calls, with terraform or tofu
    #[arg(long, help_heading = MODULES)]
    pub fetch: bool,
    /// How long one download may take
    #[arg(long, value_name = "SECONDS", default_value_t = FETCH_SECONDS, help_heading = MODULES)]
    pub fetch_timeout: u32,
    /// Read the code of the remote SOURCE from the checkout in DIR, like Terragrunt's --source-map
    #[arg(long, value_name = "SOURCE=DIR", help_heading = MODULES)]
    pub source_map: Vec<SourceMap>,
    /// A value for Terragrunt's get_env, which tfsteady never takes from the shell
    #[arg(long, value_name = "NAME=VALUE", value_parser = variable, help_heading = MODULES)]
    pub env: Vec<(String, String)>,
}

pub(super) const FETCH_SECONDS: u32 = 120;
const PLANS: &str = "Plans";
const MODULES: &str = "Modules that are not yours";

fn variable(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("write it as NAME=VALUE")
}

/// `settle` makes its own plan.
fn needing_a_plan(arg: Arg) -> Arg {
    match arg.get_id().as_str() {
        "accept" | "adopt" | "applied" => arg.requires("plan"),
        "reason" => arg.requires("accept"),
        _ => arg,
    }
}

fn of_one_estate(arg: Arg) -> Arg {
    if arg.get_id() == "paths" {
        arg.help("A root module, a Terragrunt unit, or a folder whose roots and units are all planned")
    } else {
        arg
    }
}

fn of_one_directory(arg: Arg) -> Arg {
    match arg.get_id().as_str() {
        "paths" => arg.help("The directory that gets the file"),
        "config" | "installed" | "vendor" | "shared" | "override_local" => arg.hide(true),
        _ => arg,
    }
}

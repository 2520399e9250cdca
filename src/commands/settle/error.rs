//! Why the tool gave no answer.

use std::io;

use miette::Diagnostic;
use thiserror::Error;

use crate::config::version::Version;
use crate::system::problem::Problem;

/// What to do if the import of a scale set fails for its lack of an OS profile.
pub const NO_OS_PROFILE: &str = "The provider cannot import a scale set that was made from a specialized image, and \
    ignore_changes cannot help. Leave it outside Terraform, or make a new one from a generalized image.";

#[derive(Debug, Error, Diagnostic)]
pub(super) enum ToolError {
    #[error("neither terraform nor tofu is on PATH")]
    #[diagnostic(help("Install one of them, or name the program with --tool."))]
    NoTool,

    #[error("`{0}` cannot be run: {1}")]
    #[diagnostic(help("Check that it is installed, or name another program with --tool."))]
    Start(String, io::Error),

    #[error("{product} {found} is too old for `settle`, which needs {oldest} or newer")]
    #[diagnostic(help("Upgrade it, or name a newer one with --tool."))]
    TooOld { product: &'static str, found: Version, oldest: Version },

    #[error("`{command}` failed{}", title_of(errors).map(|title| format!(": {title}")).unwrap_or_default())]
    #[diagnostic(help("Its own output is above. {}", advice_on(errors)))]
    Failed {
        command: String,
        /// What it wrote to standard error, without secrets.
        errors: String,
    },

    #[error("`{0} plan` succeeded, but saved no plan")]
    #[diagnostic(help(
        "Terragrunt does not run a unit that has `skip = true`, or an `exclude` block with `no_run = true`. \
         Turn that off to settle the unit."
    ))]
    NoPlan(String),

    #[error("{}", .0.message)]
    NotAPlan(Problem),

    #[error("the plan was interrupted")]
    #[diagnostic(help("Run again."))]
    Interrupted,

    #[error("`settle` cannot pass -{0} to the plan")]
    #[diagnostic(help("Leave it out. To judge a plan of your own, use `tfsteady fix --plan`."))]
    Refused(String),

    #[error("`settle` does not plan on HCP Terraform, where a saved plan is a run that someone can apply")]
    #[diagnostic(help(
        "Run `terraform plan`, download that run's JSON from /api/v2/runs/RUN-ID/plan/json-output, and pass it to \
         `tfsteady fix --plan`. If the workspace's execution mode is local, set TF_FORCE_LOCAL_BACKEND=1 and run again."
    ))]
    RemoteRuns,

    #[error("the temporary folder for the plan cannot be used: {0}")]
    #[diagnostic(help("Check TMPDIR and the free space."))]
    Temporary(#[from] io::Error),
}

impl ToolError {
    /// Whether the tool says that `init` has to be run.
    pub fn asks_for_init(&self) -> bool {
        self.says_any(&["terraform init", "tofu init"])
    }

    /// Whether Terragrunt may have failed to read the outputs of a dependency.
    pub fn may_be_about_a_dependency(&self) -> bool {
        self.says_any(&["output", "initialization required", "plugins are not installed"])
    }

    fn says_any(&self, phrases: &[&str]) -> bool {
        let Self::Failed { errors, .. } = self else { return false };
        let unwrapped = errors.split_whitespace().collect::<Vec<_>>().join(" ");
        phrases.iter().any(|phrase| unwrapped.contains(phrase))
    }
}

/// The title of the tool's first error.
fn title_of(errors: &str) -> Option<&str> {
    errors.lines().find_map(|line| line.split_once("Error: ")).map(|(_, title)| title)
}

fn advice_on(errors: &str) -> &'static str {
    let title = title_of(errors).unwrap_or_default();
    if title.contains("No value for required variable") {
        "Pass variables after `--`, as in `tfsteady settle -- -var-file=prod.tfvars`."
    } else if errors.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase().contains("have an os profile") {
        NO_OS_PROFILE
    } else if title.contains("Provider dependency changes") || title.contains("Backend configuration changed") {
        "`settle` changes no lock file and no backend, so run `init` yourself."
    } else {
        "`settle` needs all that a normal plan needs, such as credentials."
    }
}

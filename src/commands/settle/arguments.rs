//! What the user passes to a plan: after `--`, in `TF_CLI_ARGS`, and in a unit's `extra_arguments`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::error::ToolError;

/// With these, the plan would not be the one to judge, or would write a file of its own.
const REFUSED: [&str; 4] = ["out", "destroy", "refresh-only", "generate-config-out"];

/// The last value of a flag counts, so these undo what the environment or a unit adds to every plan.
const NORMAL_PLAN: [&str; 6] =
    ["-input=false", "-no-color", "-json=false", "-detailed-exitcode=false", "-refresh-only=false", "-destroy=false"];

pub(super) struct Arguments {
    given: Vec<String>,
    /// The tool adds these to the plan by itself, before all others.
    from_environment: Vec<String>,
}

impl Arguments {
    pub fn new(given: &[String]) -> Result<Self, ToolError> {
        let words = |name| shlex::split(&std::env::var(name).ok()?);
        let from_environment: Vec<_> =
            ["TF_CLI_ARGS_plan", "TF_CLI_ARGS"].into_iter().filter_map(words).flatten().collect();
        // Older versions do not know this flag, so it cannot be undone like the others.
        let lasting = flags(&from_environment).filter(|flag| *flag == "generate-config-out");
        if let Some(flag) = flags(given).chain(lasting).find(|flag| REFUSED.contains(flag)) {
            return Err(ToolError::Refused(flag.to_owned()));
        }
        Ok(Self { given: given.to_vec(), from_environment })
    }

    pub fn of_plan(&self) -> impl Iterator<Item = &str> {
        self.given.iter().map(String::as_str).chain(NORMAL_PLAN)
    }

    pub fn leave_resources_out(&self) -> bool {
        let mut all = flags(&self.given).chain(flags(&self.from_environment));
        all.any(|flag| flag.starts_with("target") || flag.starts_with("exclude"))
    }

    /// The plan's `-var` and `-var-file` flags, in the order that the plan reads them.
    pub fn variables(&self, extra: Option<&RenderedArguments>) -> Vec<String> {
        let of_unit = extra.map_or(&[][..], |extra| &extra.variables);
        [&variables(&self.from_environment), of_unit, &variables(&self.given)].concat()
    }
}

/// The variables that a unit's `extra_arguments` give to `plan`, and perhaps to no other command.
#[derive(Default)]
pub(super) struct RenderedArguments {
    variables: Vec<String>,
    pub environment: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct ExtraBlock {
    commands: Vec<String>,
    arguments: Option<Vec<String>>,
    required_var_files: Option<Vec<String>>,
    optional_var_files: Option<Vec<String>>,
    env_vars: Option<BTreeMap<String, String>>,
}

impl RenderedArguments {
    /// From the unit as Terragrunt renders it in JSON. `None` if they give the plan no variable.
    pub fn read(rendered: &[u8], unit_directory: &Path) -> Option<Self> {
        let unit: serde_json::Value = serde_json::from_slice(rendered).ok()?;
        let blocks = BTreeMap::<String, ExtraBlock>::deserialize(&unit["terraform"]["extra_arguments"]).ok()?;
        let mut extra = Self::default();
        for block in blocks.into_values().filter(|block| block.commands.iter().any(|command| command == "plan")) {
            let optional = block.optional_var_files.into_iter().flatten();
            let present = optional.filter(|file| unit_directory.join(file).is_file());
            let files = block.required_var_files.into_iter().flatten().chain(present);
            extra.variables.extend(variables(&block.arguments.unwrap_or_default()));
            extra.variables.extend(files.map(|file| format!("-var-file={file}")));
            extra.environment.extend(block.env_vars.unwrap_or_default());
        }
        (!extra.variables.is_empty() || !extra.environment.is_empty()).then_some(extra)
    }
}

fn flags(arguments: &[String]) -> impl Iterator<Item = &str> {
    arguments.iter().filter_map(|argument| argument.strip_prefix('-')?.trim_start_matches('-').split('=').next())
}

/// Each as one word, however it was spelled.
fn variables(arguments: &[String]) -> Vec<String> {
    let (mut found, mut rest) = (Vec::new(), arguments.iter());
    while let Some(argument) = rest.next() {
        let Some(flag) = argument.strip_prefix('-').map(|flag| flag.trim_start_matches('-')) else { continue };
        if flag.starts_with("var=") || flag.starts_with("var-file=") {
            found.push(format!("-{flag}"));
        } else if flag == "var" || flag == "var-file" {
            found.extend(rest.next().map(|value| format!("-{flag}={value}")));
        }
    }
    found
}

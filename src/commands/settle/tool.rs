//! Terraform, OpenTofu or Terragrunt in one folder, asked for a plan, for schemas, and to install what a plan needs.
//! Beside that, it is asked only what it is and how a unit is configured.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::arguments::{Arguments, RenderedArguments};
use super::error::ToolError;
use super::folder::PlanFolder;
use super::release::{Product, Release, Terragrunt};
use super::session::{Session, name_of};
use crate::config::schema::Schemas;
use crate::config::terraform::LockFile;
use crate::plan::Plan;
use crate::system::process;

/// With it, Terraform and OpenTofu plan on this machine whatever the backend is.
const FORCE_LOCAL: &str = "TF_FORCE_LOCAL_BACKEND";
/// With these, Terragrunt would run other units than the one that is settled.
const OTHER_UNITS: [&str; 4] = ["TG_WORKING_DIR", "TERRAGRUNT_WORKING_DIR", "TG_ALL", "TG_GRAPH"];

/// The last value of a flag counts, so these undo what the environment or a unit adds to every `init`.
const PLAIN_INIT: [&str; 5] =
    ["-input=false", "-no-color", "-upgrade=false", "-migrate-state=false", "-force-copy=false"];

/// Whether Terragrunt may run `init` by itself, in a unit and in those that it depends on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AutoInit {
    Off,
    On,
}

pub(super) struct Tool<'a> {
    program: PathBuf,
    /// Set if the program is Terragrunt, or stands in for it.
    terragrunt: Option<Terragrunt>,
    /// What Terragrunt is to run, if the user named that.
    engine: Option<PathBuf>,
    takes_variables_everywhere: bool,
    folder: PlanFolder,
    arguments: &'a Arguments,
    /// Set once `show` has failed without them.
    extra_arguments: OnceLock<RenderedArguments>,
}

impl<'a> Tool<'a> {
    /// `arguments` are for the plan.
    pub fn new(
        folder: PlanFolder,
        named: Option<&Path>,
        arguments: &'a Arguments,
        session: &Session,
    ) -> Result<Self, ToolError> {
        let program = match named {
            Some(program) => process::from_anywhere(program),
            None if folder.is_unit => "terragrunt".into(),
            None => process::engine().ok_or(ToolError::NoTool)?.into(),
        };
        let mut tool = Self {
            program,
            terragrunt: None,
            engine: None,
            takes_variables_everywhere: false,
            folder,
            arguments,
            extra_arguments: OnceLock::new(),
        };
        tool.refuse_remote_runs()?;
        tool.identify(session)?;
        Ok(tool)
    }

    /// A program that does not say what it is, such as a wrapper, is taken on trust.
    fn identify(&mut self, session: &Session) -> Result<(), ToolError> {
        let mut release = self.release(self.command(&["--version"]), session)?;
        if self.folder.is_unit {
            let has_engines_name = self.program.file_stem().is_some_and(|stem| stem == "terraform" || stem == "tofu");
            if release.map_or(has_engines_name, |release| release.product != Product::Terragrunt) {
                self.engine = Some(std::mem::replace(&mut self.program, "terragrunt".into()));
                release = self.release(self.command(&["--version"]), session)?;
            }
            self.terragrunt = Some(match release.and_then(|release| release.version) {
                Some(version) => Terragrunt::of_version(version),
                None => Terragrunt::of_help(&session.ask(self.command(&["--help"]))?),
            });
            release = self.release(self.forwarded(&["version"]), session)?;
        }
        self.takes_variables_everywhere = release.is_some_and(Release::takes_variables_everywhere);
        Ok(())
    }

    fn release(&self, mut command: Command, session: &Session) -> Result<Option<Release>, ToolError> {
        // Terraform would ask the network for its newest version.
        command.env("CHECKPOINT_DISABLE", "1");
        let release = Release::read(&session.ask(command)?);
        release.map_or(Ok(()), Release::refuse_if_too_old).map(|()| release)
    }

    /// A plan on this machine lacks the variables and credentials of a remote workspace, so the user has to ask for it.
    fn refuse_remote_runs(&self) -> Result<(), ToolError> {
        let is_asked_for = std::env::var_os(FORCE_LOCAL).is_some_and(|value| !value.is_empty());
        if !is_asked_for && self.folder.has_remote_runs() { Err(ToolError::RemoteRuns) } else { Ok(()) }
    }

    pub fn folder(&self) -> &PlanFolder {
        &self.folder
    }

    /// It changes neither the versions in use, nor the state, nor a lock file that is there.
    pub fn init(&self, session: &Session) -> Result<(), ToolError> {
        let mut command = self.command(&["init"]);
        command.args(PLAIN_INIT);
        if self.folder.directory.join(LockFile::NAME).exists() {
            command.arg("-lockfile=readonly");
        }
        session.run(self.with_variables(command), Some("init"))?;
        self.refuse_remote_runs()
    }

    pub fn plan(&self, session: &Session, auto_init: AutoInit) -> Result<Plan, ToolError> {
        let saved = session.folder().join("tfplan");
        let mut out = OsStr::new("-out=").to_owned();
        out.push(&saved);
        let mut command = self.command(&["plan"]);
        command.args(self.arguments.of_plan()).arg(out);
        // This one command leaves no run behind, even with a backend that was not recognised.
        command.env(FORCE_LOCAL, "1").envs(std::env::var_os("TF_CLI_ARGS").map(|words| ("TF_CLI_ARGS", words)));
        if auto_init == AutoInit::On {
            self.allow_auto_init(&mut command);
        }
        let planned = session.run(command, Some("plan"));
        // Terragrunt may have run `init` only now.
        self.refuse_remote_runs().and(planned)?;

        let json = self.show(&saved, session)?;
        let mut plan = Plan::parse(&self.folder.directory.join("the plan"), json).map_err(ToolError::NotAPlan)?;
        plan.is_partial |= self.arguments.leave_resources_out();
        plan.variable_arguments = Some(self.arguments.variables(None));

        Ok(plan)
    }

    /// What the user has set stays in force.
    fn allow_auto_init(&self, command: &mut Command) {
        for (name, _) in self.terragrunt.iter().flat_map(|terragrunt| terragrunt.without_auto_init()) {
            match std::env::var_os(name) {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        let mut words = std::env::var_os("TF_CLI_ARGS_init").unwrap_or_default();
        words.extend(PLAIN_INIT.map(|flag| OsString::from(format!(" {flag}"))));
        command.env("TF_CLI_ARGS_init", words);
    }

    fn show(&self, saved: &Path, session: &Session) -> Result<Vec<u8>, ToolError> {
        let show = || {
            let mut command = self.with_variables(self.command(&["show", "-json"]));
            command.arg(saved);
            session.run(command, Some("show")).map(without_hooks_output)
        };
        match show() {
            Ok(json) if json.starts_with(b"{") => Ok(json),
            Ok(_) | Err(ToolError::Failed { .. }) if !saved.exists() => {
                Err(ToolError::NoPlan(name_of(self.program.as_os_str())))
            }
            Err(ToolError::Failed { .. }) if self.learn_extra_arguments(session) => show(),
            other => other,
        }
    }

    /// Whether the unit has some that were not known. Asking takes as long as any command, so it waits for a failure.
    fn learn_extra_arguments(&self, session: &Session) -> bool {
        let rendered = session.folder().join("unit.json");
        let mut command = match self.terragrunt {
            Some(Terragrunt::Forwarding) => self.command(&["render-json", "--terragrunt-json-out"]),
            Some(Terragrunt::WithRun) => self.command(&["render", "--json", "--write", "--out"]),
            None => return false,
        };
        command.arg(&rendered);
        let json = session.run(command, None).ok().and_then(|_| fs::read(rendered).ok());
        let extra = json.and_then(|json| RenderedArguments::read(&json, &self.folder.directory));
        extra.is_some_and(|extra| self.extra_arguments.set(extra).is_ok())
    }

    /// Has the tool take note of the calls' sources.
    pub fn get(&self, session: &Session) -> Result<(), ToolError> {
        session.run(self.with_variables(self.forwarded(&["get", "-no-color"])), Some("get"))?;
        Ok(())
    }

    /// `None` if the tool does not give them.
    pub fn schemas(&self, session: &Session) -> Option<Schemas> {
        let command = self.with_variables(self.forwarded(&["providers", "schema", "-json"]));
        let output = session.run(command, Some("providers schema")).ok()?;
        Schemas::parse(&self.folder.directory, &without_hooks_output(output)).ok()
    }

    fn command(&self, words: &[&str]) -> Command {
        let mut command = command_in(&self.folder.directory, &self.program, words);
        if let Some(terragrunt) = self.terragrunt {
            command.envs(self.engine.as_ref().map(|engine| (terragrunt.engine_variable(), engine)));
            command.envs(terragrunt.without_auto_init().iter().copied());
        }
        command
    }

    /// For a command of Terraform's for which Terragrunt has no shortcut.
    fn forwarded(&self, words: &[&str]) -> Command {
        let start: &[_] = if self.terragrunt == Some(Terragrunt::WithRun) { &["run", "--"] } else { &[] };
        self.command(&[start, words].concat())
    }

    fn with_variables(&self, mut command: Command) -> Command {
        let extra = self.extra_arguments.get();
        command.envs(extra.iter().flat_map(|extra| &extra.environment));
        if self.takes_variables_everywhere {
            command.args(self.arguments.variables(extra));
        }
        command
    }
}

/// Has Terragrunt write the units of the stack in `directory`.
pub(super) fn generate_stack(directory: &Path, named: Option<&Path>, session: &Session) -> Result<(), ToolError> {
    let program =
        named.filter(|program| is_named_terragrunt(program)).map_or("terragrunt".into(), process::from_anywhere);
    session.run(command_in(directory, &program, &["stack", "generate"]), Some("stack generate"))?;
    Ok(())
}

pub(super) fn is_named_terragrunt(program: &Path) -> bool {
    name_of(program.as_os_str()).starts_with("terragrunt")
}

fn command_in(directory: &Path, program: &Path, words: &[&str]) -> Command {
    let mut command = Command::new(program);
    // `TF_CLI_ARGS` often has flags that `plan` takes and other commands reject.
    command.args(words).current_dir(directory).env_remove("TF_CLI_ARGS");
    for name in OTHER_UNITS {
        command.env_remove(name);
    }
    command
}

/// Terragrunt's hooks print to the same stream, before and after Terraform's JSON. They may print JSON too.
fn without_hooks_output(mut output: Vec<u8>) -> Vec<u8> {
    if let Some(Range { start, end }) = find_document(&output) {
        output.truncate(end);
        output.drain(..start);
    }
    output
}

fn find_document(output: &[u8]) -> Option<Range<usize>> {
    #[derive(Deserialize)]
    struct TerraformJson {
        format_version: Option<IgnoredAny>,
    }
    let mut start = 0;
    loop {
        start += memchr::memchr(b'{', &output[start..])?;
        let mut values = serde_json::Deserializer::from_slice(&output[start..]).into_iter::<TerraformJson>();
        match values.next()? {
            Ok(TerraformJson { format_version: Some(_) }) => return Some(start..start + values.byte_offset()),
            Ok(_) => start += values.byte_offset(),
            Err(_) => start += 1,
        }
    }
}

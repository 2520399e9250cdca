//! Terraform, OpenTofu or Terragrunt in one folder, asked for a plan, for schemas, and to install modules.
//! Beside that, it is asked only what it is and how a unit is configured.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Once, OnceLock};

use console::strip_ansi_codes;
use serde::Deserialize;
use serde::de::IgnoredAny;
use tempfile::TempDir;

use super::arguments::{Arguments, RenderedArguments};
use super::error::ToolError;
use super::folder::PlanFolder;
use super::release::{Product, Release, Terragrunt};
use crate::config::schema::Schemas;
use crate::language::secrets::mask_output;
use crate::plan::Plan;
use crate::project::Options;
use crate::system::disk::{Interrupts, read_dump};
use crate::system::problem::Problem;
use crate::system::process::{self, Ending};
use crate::system::progress::Waiting;

/// With it, Terraform and OpenTofu plan on this machine whatever the backend is.
const FORCE_LOCAL: &str = "TF_FORCE_LOCAL_BACKEND";
/// With these, Terragrunt would run other units than the one that is settled.
const OTHER_UNITS: [&str; 4] = ["TG_WORKING_DIR", "TERRAGRUNT_WORKING_DIR", "TG_ALL", "TG_GRAPH"];

pub struct Tool {
    program: PathBuf,
    /// Set if the program is Terragrunt, or stands in for it.
    terragrunt: Option<Terragrunt>,
    /// What Terragrunt is to run, if the user named that.
    engine: Option<PathBuf>,
    takes_variables_everywhere: bool,
    folder: PlanFolder,
    arguments: Arguments,
    /// Set once `show` has failed without them.
    extra_arguments: OnceLock<RenderedArguments>,
}

/// A private folder for what the tool writes, which holds secrets. It is gone before a Ctrl-C takes effect.
struct Session<'a> {
    folder: TempDir,
    interrupts: &'a Interrupts,
}

impl Tool {
    /// `arguments` are for the plan.
    pub fn new(
        directory: &Path,
        named: Option<&Path>,
        arguments: &[String],
        options: &Options,
    ) -> Result<Self, Problem> {
        let folder = PlanFolder::new(directory, options);
        let program = match named {
            Some(program) => process::from_anywhere(program),
            None if folder.is_unit => "terragrunt".into(),
            None => process::engine().ok_or_else(|| Problem::new(ToolError::NoTool))?.into(),
        };
        let mut tool = Self {
            program,
            terragrunt: None,
            engine: None,
            takes_variables_everywhere: false,
            folder,
            arguments: Arguments::new(arguments).map_err(Problem::new)?,
            extra_arguments: OnceLock::new(),
        };
        in_session(|session| tool.refuse_remote_runs().and_then(|()| tool.identify(session)))?;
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

    pub(super) fn folder(&self) -> &PlanFolder {
        &self.folder
    }

    pub fn plan(&self) -> Result<Plan, Problem> {
        let json = in_session(|session| {
            let saved = session.folder.path().join("tfplan");
            let mut out = OsStr::new("-out=").to_owned();
            out.push(&saved);
            let mut command = self.command(&["plan"]);
            command.args(self.arguments.of_plan()).arg(out);
            // This one command leaves no run behind, even with a backend that was not recognised.
            command.env(FORCE_LOCAL, "1").envs(std::env::var_os("TF_CLI_ARGS").map(|words| ("TF_CLI_ARGS", words)));
            let planned = session.run(command, Some("plan"));
            // Terragrunt may have run `init` only now.
            self.refuse_remote_runs().and(planned)?;
            self.show(&saved, session)
        })?;
        let mut plan = Plan::parse(&self.folder.directory.join("the plan"), json)?;
        plan.is_partial |= self.arguments.leave_resources_out();
        plan.variable_arguments = Some(self.arguments.variables(None));
        plan.workspace = self.folder.workspace();
        Ok(plan)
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
        let rendered = session.folder.path().join("unit.json");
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

    /// Has the tool take note of the calls' sources. Only `interrupts` stop it.
    pub fn get(&self, interrupts: &Interrupts) -> Result<(), Problem> {
        let command = self.with_variables(self.forwarded(&["get", "-no-color"]));
        Session::new(interrupts).and_then(|session| session.run(command, Some("get"))).map(drop).map_err(reported)
    }

    /// `None` if the tool does not give them.
    pub fn schemas(&self) -> Option<Schemas> {
        let command = self.with_variables(self.forwarded(&["providers", "schema", "-json"]));
        let output =
            Interrupts::deferred(|interrupts| Session::new(interrupts)?.run(command, Some("providers schema")));
        Schemas::parse(&self.folder.directory, &without_hooks_output(output.ok()?)).ok()
    }

    fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        // `TF_CLI_ARGS` often has flags that `plan` takes and other commands reject.
        command.args(words).current_dir(&self.folder.directory).env_remove("TF_CLI_ARGS");
        for name in OTHER_UNITS {
            command.env_remove(name);
        }
        command.envs(self.terragrunt.map(Terragrunt::engine_variable).zip(self.engine.as_ref()));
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

impl<'a> Session<'a> {
    fn new(interrupts: &'a Interrupts) -> Result<Self, ToolError> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        Ok(Self { folder: builder.prefix("tfsteady-").tempdir()?, interrupts })
    }

    /// What the program answers, which is nothing if it fails.
    fn ask(&self, command: Command) -> Result<String, ToolError> {
        match self.run(command, None) {
            Err(ToolError::Failed { .. }) => Ok(String::new()),
            other => other.map(|output| String::from_utf8_lossy(&output).into_owned()),
        }
    }

    /// Returns its standard output. A command with a `title` is shown while it runs.
    fn run(&self, mut command: Command, title: Option<&str>) -> Result<Vec<u8>, ToolError> {
        let (name, folder) = (name_of(command.get_program()), self.folder.path());
        let (stdout, stderr, shown) =
            (folder.join("stdout"), folder.join("stderr"), format!("{name} {}", title.unwrap_or_default()));
        command.stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);

        let (waiting, stopping) = (title.map(|_| Waiting::new(format!("Running {shown}"))), Once::new());
        let tick = || {
            let Some(waiting) = &waiting else { return };
            if self.interrupts.has_arrived() {
                stopping.call_once(|| {
                    waiting.say(&format!(
                        "Waiting for {name} to stop and release the state. Press Ctrl-C again to force it."
                    ))
                });
            }
            waiting.tick();
        };
        match process::run(&mut command, None, self.interrupts, tick)
            .map_err(|error| ToolError::Start(name.clone(), error))?
        {
            Ending::Exited(status) if status.success() => Ok(read_dump(&stdout).map_err(io::Error::other)?),
            Ending::Exited(_) => {
                // Standard output holds the plan's values, so only the errors are passed on.
                let errors = mask_output(&strip_ansi_codes(&String::from_utf8_lossy(&fs::read(stderr)?)));
                Err(ToolError::Failed { command: shown, errors })
            }
            Ending::Interrupted | Ending::TimedOut => Err(ToolError::Interrupted),
        }
    }
}

fn in_session<T>(work: impl FnOnce(&Session) -> Result<T, ToolError>) -> Result<T, Problem> {
    Interrupts::deferred(|interrupts| work(&Session::new(interrupts)?)).map_err(reported)
}

/// Passes the tool's own errors on, since the problem refers to them.
fn reported(error: ToolError) -> Problem {
    if let ToolError::Failed { errors, .. } = &error {
        let _ = writeln!(io::stderr(), "{}\n", errors.trim());
    }
    Problem::new(error)
}

fn name_of(program: &OsStr) -> String {
    Path::new(program).file_name().unwrap_or_default().to_string_lossy().into_owned()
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
    struct Document {
        format_version: Option<IgnoredAny>,
    }
    let mut start = 0;
    loop {
        start += memchr::memchr(b'{', &output[start..])?;
        let mut values = serde_json::Deserializer::from_slice(&output[start..]).into_iter::<Document>();
        match values.next()? {
            Ok(Document { format_version: Some(_) }) => return Some(start..start + values.byte_offset()),
            Ok(_) => start += values.byte_offset(),
            Err(_) => start += 1,
        }
    }
}

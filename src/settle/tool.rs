//! Terraform, OpenTofu or Terragrunt, asked for a plan, for schemas, and to install modules. It is never asked for anything else.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use miette::Diagnostic;
use tempfile::TempDir;
use thiserror::Error;

use crate::disk::{Interrupts, read_dump};
use crate::plan::Plan;
use crate::problem::Problem;
use crate::process::{self, Ending};
use crate::progress::Waiting;
use crate::schema::Schemas;
use crate::secrets::redact;
use crate::terragrunt::UNIT_FILE;

/// With these, the plan would not be the one to judge, or would write a file of its own.
const REFUSED: [&str; 4] = ["out", "destroy", "refresh-only", "generate-config-out"];

#[derive(Debug, Error, Diagnostic)]
enum ToolError {
    #[error("neither terraform nor tofu is on PATH")]
    #[diagnostic(help("Install one of them, or name the program with --tool."))]
    NoTool,

    #[error("`{0}` cannot be run: {1}")]
    #[diagnostic(help("Check that it is installed, or name another program with --tool."))]
    Start(String, io::Error),

    #[error("`{command}` failed{cause}")]
    #[diagnostic(help("Its own output is above. {}", advice_on(cause)))]
    Failed { command: String, cause: String },

    #[error("the plan was interrupted")]
    #[diagnostic(help("Run again."))]
    Interrupted,

    #[error("`settle` cannot pass -{0} to the plan")]
    #[diagnostic(help("Leave it out. To judge a plan of your own, use `tfsteady fix --plan`."))]
    Refused(String),

    #[error("the temporary folder for the plan cannot be used: {0}")]
    #[diagnostic(help("Check TMPDIR and the free space."))]
    Temporary(#[from] io::Error),
}

/// `cause` is the title of the tool's first error.
fn advice_on(cause: &str) -> &'static str {
    if cause.contains("No value for required variable") {
        "Pass variables after `--`, as in `tfsteady settle -- -var-file=prod.tfvars`."
    } else if cause.contains("No configuration files") {
        "Name one root module or Terragrunt unit. For many at once, use `tfsteady fix --plan DIR`."
    } else {
        "`settle` needs all that a normal plan needs, such as `init` and credentials."
    }
}

pub struct Tool {
    program: PathBuf,
    /// What Terragrunt is to run, if the user named that.
    engine: Option<PathBuf>,
    is_unit: bool,
    directory: PathBuf,
    arguments: Vec<String>,
}

impl Tool {
    /// `arguments` are for the plan.
    pub fn new(directory: &Path, named: Option<&Path>, arguments: &[String]) -> Result<Self, Problem> {
        if let Some(flag) = flags(arguments).find(|flag| REFUSED.contains(flag)) {
            return Err(Problem::new(ToolError::Refused(flag.to_owned())));
        }
        // The program runs in another directory.
        let whole = |path: &Path| if path.components().count() > 1 { std::path::absolute(path).ok() } else { None };
        let named = named.map(|path| whole(path).unwrap_or_else(|| path.to_owned()));
        let is_engine = |path: &PathBuf| path.file_stem().is_some_and(|stem| stem == "terraform" || stem == "tofu");
        let is_unit = directory.join(UNIT_FILE).is_file();
        let (program, engine) = match named {
            engine if is_unit && engine.as_ref().is_none_or(is_engine) => ("terragrunt".into(), engine),
            Some(program) => (program, None),
            None => (process::engine().ok_or_else(|| Problem::new(ToolError::NoTool))?.into(), None),
        };
        Ok(Self { program, engine, is_unit, directory: directory.to_owned(), arguments: arguments.to_vec() })
    }

    pub fn plan(&self) -> Result<Plan, Problem> {
        let json = in_private_folder(|folder, interrupts| {
            let binary = folder.join("tfplan");
            let mut out = OsStr::new("-out=").to_owned();
            out.push(&binary);
            // The exit status has to mean success or failure.
            let own = self
                .arguments
                .iter()
                .filter(|each| each.trim_start_matches('-') != "detailed-exitcode")
                .map(OsStr::new);
            let arguments: Vec<_> =
                ["-input=false".as_ref(), "-no-color".as_ref(), &*out].into_iter().chain(own).collect();
            self.output(&["plan"], &arguments, folder, interrupts, true)?;
            self.output(&["show"], &["-json".as_ref(), binary.as_os_str()], folder, interrupts, true)
        })?;
        let mut plan = Plan::parse(&self.directory.join("the plan"), json)?;
        plan.is_partial |= flags(&self.arguments).any(|flag| flag.starts_with("target") || flag.starts_with("exclude"));
        Ok(plan)
    }

    pub fn directory(&self) -> &Path {
        &self.directory
    }

    pub fn get(&self) -> Result<(), Problem> {
        let command: &[_] = if self.is_unit { &["run", "--", "get"] } else { &["get"] };
        in_private_folder(|folder, interrupts| self.output(command, &["-no-color".as_ref()], folder, interrupts, true))
            .map(drop)
    }

    pub fn schemas(&self) -> Result<Schemas, Problem> {
        let command: &[_] = if self.is_unit { &["run", "--", "providers", "schema"] } else { &["providers", "schema"] };
        let json = in_private_folder(|folder, interrupts| {
            self.output(command, &["-json".as_ref()], folder, interrupts, false)
        })?;
        Schemas::parse(&self.directory, &json)
    }

    /// Standard output from its first line of JSON, since a Terragrunt hook may print before that.
    fn output(
        &self,
        words: &[&str],
        arguments: &[&OsStr],
        folder: &Path,
        interrupts: &Interrupts,
        shows_errors: bool,
    ) -> Result<Vec<u8>, ToolError> {
        let name = self.program.file_name().unwrap_or_default().to_string_lossy();
        let (stdout, stderr, shown) =
            (folder.join("stdout"), folder.join("stderr"), format!("{name} {}", words.join(" ")));
        let mut command = Command::new(&self.program);
        command.args(words).args(arguments).current_dir(&self.directory);
        command.envs(self.engine.iter().map(|engine| ("TG_TF_PATH", engine)));
        command.stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);

        let waiting = Waiting::new(format!("Running {shown}"));
        let ending = process::run(&mut command, None, interrupts, || waiting.tick());
        drop(waiting);
        match ending.map_err(|error| ToolError::Start(name.into_owned(), error))? {
            Ending::Exited(status) if status.success() => {}
            Ending::Exited(_) => {
                // Standard output holds the plan's values, so only the errors are passed on.
                let errors = redact(&String::from_utf8_lossy(&fs::read(stderr)?));
                if shows_errors {
                    let _ = writeln!(io::stderr(), "{}\n", errors.trim());
                }
                let cause =
                    errors.lines().find_map(|line| line.split_once("Error: ")).map(|(_, title)| format!(": {title}"));
                return Err(ToolError::Failed { command: shown, cause: cause.unwrap_or_default() });
            }
            Ending::Interrupted | Ending::TimedOut => return Err(ToolError::Interrupted),
        }
        let mut output = read_dump(&stdout).map_err(io::Error::other)?;
        if !output.starts_with(b"{") {
            output.drain(..memchr::memmem::find(&output, b"\n{").unwrap_or_default());
        }
        Ok(output)
    }
}

fn flags(arguments: &[String]) -> impl Iterator<Item = &str> {
    arguments.iter().filter_map(|argument| argument.strip_prefix('-')?.trim_start_matches('-').split('=').next())
}

/// A plan holds secrets. The folder is gone before a Ctrl-C takes effect.
fn in_private_folder<T>(work: impl FnOnce(&Path, &Interrupts) -> Result<T, ToolError>) -> Result<T, Problem> {
    Interrupts::deferred(|interrupts| work(private_folder()?.path(), interrupts)).map_err(Problem::new)
}

fn private_folder() -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("tfsteady-").tempdir()
}

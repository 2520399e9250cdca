//! Downloads a module through `terraform get`, so that the user's credentials and every kind of
//! source work.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use tempfile::TempDir;
use thiserror::Error;

use super::source::{Remote, subdirectory_of};
use crate::language::secrets::redact;
use crate::language::syntax::expression::quote;
use crate::system::disk::Interrupts;
use crate::system::paths::{RealPath, slashed};
use crate::system::process::{self, Ending};

#[derive(Debug, Error)]
pub(super) enum FetchError {
    #[error("neither terraform nor tofu is on PATH")]
    NoTool,
    #[error("the download took more than {} s; raise --fetch-timeout", .0.as_secs())]
    TimedOut(Duration),
    #[error("the download failed: {0}")]
    Failed(String),
    #[error("the download failed: {0}")]
    Io(#[from] io::Error),
}

/// Someone else's code on disk.
#[derive(Debug)]
pub struct Download {
    /// What is deleted when this is dropped.
    pub(super) _folder: Option<TempDir>,
    pub(super) root: PathBuf,
}

/// Downloads into a temporary folder inside `parent`.
pub(super) fn fetch(
    remote: &Remote,
    parent: &Path,
    timeout: Duration,
    interrupts: &Interrupts,
) -> Result<Download, FetchError> {
    let attempt = |token| fetch_with(remote, token, parent, timeout, interrupts);
    // Terragrunt uses its own token only where Terraform's configuration has none.
    match (attempt(None), registry_token(remote)) {
        (Err(FetchError::Failed(_)), Some(token)) => attempt(Some(token)),
        (result, _) => result,
    }
}

/// `TG_TF_REGISTRY_TOKEN`, as the variable that gives it to Terraform for the one registry that the source names.
fn registry_token(remote: &Remote) -> Option<(String, OsString)> {
    let host =
        remote.root.strip_prefix("tfr://")?.split('/').next().filter(|host| !host.is_empty() && !remote.is_of_call)?;
    Some((format!("TF_TOKEN_{}", host.replace('.', "_")), variable("TG_TF_REGISTRY_TOKEN")?))
}

fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

fn fetch_with(
    remote: &Remote,
    token: Option<(String, OsString)>,
    parent: &Path,
    timeout: Duration,
    interrupts: &Interrupts,
) -> Result<Download, FetchError> {
    let folder = tempfile::Builder::new().prefix("tfsteady-").tempdir_in(parent)?;
    fs::write(folder.path().join("main.tf"), module_call(remote))?;
    let log = folder.path().join("log");

    let mut command = get(remote, folder.path(), &File::create(&log)?)?;
    command.envs(token);
    match process::run(&mut command, Some(timeout), interrupts, || ())? {
        Ending::Exited(_) => {}
        Ending::TimedOut | Ending::Interrupted => return Err(FetchError::TimedOut(timeout)),
    }
    // Terraform fails afterwards if the module has a required argument, so the status says nothing.
    let output = String::from_utf8_lossy(&fs::read(&log)?).into_owned();
    let Some(installed) = output.lines().find_map(|line| line.strip_prefix("- fetched in ")) else {
        return Err(FetchError::Failed(summary(&output)));
    };
    let module = folder.path().real_path()?.join(installed.trim());
    let depth = remote.subdirectory.components().filter(|part| part.as_os_str() != ".").count();
    Ok(Download { root: module.ancestors().nth(depth).unwrap_or(&module).to_owned(), _folder: Some(folder) })
}

fn module_call(remote: &Remote) -> String {
    let subdirectory = match slashed(&remote.subdirectory) {
        path if path == "." => String::new(),
        // An expanded shorthand may have begun the subdirectory.
        path if !subdirectory_of(&remote.root).as_os_str().is_empty() => format!("/{path}"),
        path => format!("//{path}"),
    };
    let (source, version) = match remote.registry_address() {
        Some(address) => (format!("{address}{subdirectory}"), remote.revision()),
        None => (format!("{}{subdirectory}?{}", remote.root, remote.query), None),
    };
    let version = version.map(|version| format!("  version = {}\n", quote(&version))).unwrap_or_default();
    format!("module \"fetched\" {{\n  source = {}\n{version}}}\n", quote(source.trim_end_matches('?')))
}

/// The program that downloads. For a unit, it is the one that Terragrunt is told to run, because Terraform and OpenTofu
/// each have a public registry of their own.
fn engine(remote: &Remote) -> Option<PathBuf> {
    let named = ["TG_TF_PATH", "TERRAGRUNT_TFPATH"].into_iter().find_map(variable).filter(|_| !remote.is_of_call);
    named.map(|name| process::from_anywhere(name.as_ref())).or_else(|| process::engine().map(PathBuf::from))
}

fn get(remote: &Remote, directory: &Path, log: &File) -> Result<Command, FetchError> {
    let mut command = Command::new(engine(remote).ok_or(FetchError::NoTool)?);
    command.args(["get", "-no-color"]).current_dir(directory).stdout(log.try_clone()?).stderr(log.try_clone()?);
    command
        .env_remove("TF_DATA_DIR")
        .env_remove("TF_CLI_ARGS")
        .env_remove("TF_CLI_ARGS_get")
        .env("GIT_TERMINAL_PROMPT", "0")
        .env("CHECKPOINT_DISABLE", "1");
    Ok(command)
}

/// The error's title, and what it says after it last quotes the source.
fn summary(output: &str) -> String {
    let (title, detail) =
        output.split_once("Error: ").and_then(|(_, error)| error.split_once('\n')).unwrap_or(("no module arrived", ""));
    let detail = redact(&detail.split_whitespace().collect::<Vec<_>>().join(" "));
    let cause =
        detail.rsplit_once("': ").map(|(_, cause)| cause.trim_end_matches('.').chars().take(200).collect::<String>());
    cause.map_or_else(|| redact(title), |cause| format!("{title}: {cause}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::terragrunt::ModuleSource;

    #[test]
    fn a_failure_keeps_its_cause_and_loses_the_credentials() {
        let output = "Error: Failed to download module\n\nCould not download from\n\"git::https://u:secret@h/r?ref=v9\": error downloading\n'https://u:secret@h/r?ref=v9': invalid ref:\n\"v9\"\n";
        assert_eq!(summary(output), "Failed to download module: invalid ref: \"v9\"");
    }

    #[test]
    fn terragrunt_sources_become_terraform_sources() {
        let call = |written| match ModuleSource::parse(written, Path::new("/unit")) {
            ModuleSource::Remote(remote) => module_call(&remote),
            ModuleSource::Local { .. } => unreachable!(),
        };
        assert_eq!(
            call("tfr:///a/b/aws//.?version=1.0.0"),
            "module \"fetched\" {\n  source = \"a/b/aws\"\n  version = \"1.0.0\"\n}\n"
        );
        assert!(call("tfr://host.test/a/b/aws//modules/c?version=1.0.0").contains("\"host.test/a/b/aws//modules/c\""));
        assert!(call("git::https://h/r.git//${x}").contains("\"git::https://h/r.git//$${x}\""));
    }
}

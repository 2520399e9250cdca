//! A stand-in for AWS on a loopback port, and a root module whose aws provider talks to it.

use std::fs::File;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::planning;
use crate::support::{Run, Scratch};
use crate::tools::scratch;

/// With its host, so that OpenTofu finds it in the same mirror.
pub const PROVIDER: &str = r#"terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws" }
  }
}

provider "aws" {
  region                      = "us-east-1"
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
}
"#;

pub struct Account {
    _server: Server,
    pub scratch: Scratch,
    engine: &'static str,
}

/// Killed when dropped.
struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Account {
    /// Starts an empty account, and applies `configuration` to it as `main.tf`.
    pub fn applied(configuration: &str) -> Self {
        let account = Self::empty("terraform");
        account.apply_root(".", configuration);
        account
    }

    /// Writes a root module, and applies it.
    pub fn apply_root(&self, directory: &str, configuration: &str) {
        self.scratch.write(&format!("{directory}/providers.tf"), PROVIDER);
        self.scratch.write(&format!("{directory}/main.tf"), configuration);
        self.run(self.engine, &[&format!("-chdir={directory}"), "init"]).ends_with(0);
        self.run(self.engine, &[&format!("-chdir={directory}"), "apply", "-auto-approve"]).ends_with(0);
    }

    pub fn empty(engine: &'static str) -> Self {
        let mut scratch = scratch();
        let (server, endpoint) = start(&scratch);
        let variables = [
            ("AWS_ENDPOINT_URL", endpoint.as_str()),
            ("AWS_ACCESS_KEY_ID", "test"),
            ("AWS_SECRET_ACCESS_KEY", "test"),
            ("AWS_DEFAULT_REGION", "us-east-1"),
            ("AWS_EC2_METADATA_DISABLED", "true"),
            // The provider would retry a call that moto lacks for many minutes.
            ("AWS_MAX_ATTEMPTS", "3"),
            ("AWS_CONFIG_FILE", "/dev/null"),
            ("AWS_SHARED_CREDENTIALS_FILE", "/dev/null"),
            ("NO_PROXY", "127.0.0.1"),
            ("no_proxy", "127.0.0.1"),
        ];
        scratch.env.extend(variables.map(|(name, value)| (name.to_owned(), value.to_owned())));

        Self { _server: server, scratch, engine }
    }

    /// Without the shell's AWS settings: a profile, or one service's endpoint, could lead to a real account.
    pub fn run(&self, program: &str, arguments: &[&str]) -> Run {
        let mut command = self.scratch.command(program, arguments);
        for name in std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()) {
            if name.starts_with("AWS_") && !self.scratch.env.contains_key(&name) {
                command.env_remove(name);
            }
        }
        Run::of(&mut command, b"")
    }

    /// The JSON report of a run of tfsteady that can reach the account, and must end with `status`.
    #[track_caller]
    pub fn report(&self, arguments: &[&str], status: i32) -> Value {
        let run = self.run("tfsteady", &[arguments, &["--format", "json"]].concat()).ends_with(status);
        serde_json::from_str(&run.stdout).unwrap()
    }

    /// Runs Python in which `client` is that of boto3.
    #[track_caller]
    pub fn change_from_outside(&self, script: &str) {
        self.run("python", &["-c", &format!("from boto3 import client\n{script}")]).ends_with(0);
    }

    #[track_caller]
    pub fn plan(&self) -> Vec<String> {
        planning::save(&self.scratch, |arguments| self.run(self.engine, arguments))
    }
}

/// The server picks the port, so that no other program can take it first.
fn start(scratch: &Scratch) -> (Server, String) {
    let log = File::create(scratch.root.join("moto.log")).unwrap();
    let mut command = scratch.command("moto_server", &["--host", "127.0.0.1", "--port", "0"]);
    let started = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log).spawn();
    let mut server = Server(started.expect("cannot start moto_server"));

    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        let log = scratch.read("moto.log");
        if let Some((port, _)) = log.split_once("http://127.0.0.1:").and_then(|(_, rest)| rest.split_once('\n')) {
            return (server, format!("http://127.0.0.1:{port}"));
        }
        assert!(Instant::now() < deadline && server.0.try_wait().unwrap().is_none(), "moto did not start:\n{log}");
        sleep(Duration::from_millis(100));
    }
}

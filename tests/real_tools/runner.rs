//! As much of a GitHub runner as `action.yml` and the examples use. It runs their shell steps as they
//! are, and stands in for the actions of others. What it does not know, it refuses.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use serde_json::Value;

use crate::clients::yaml;
use crate::support::{Run, Scratch, TFSTEADY, project};
use crate::tools::scratch;

/// What expressions can name, such as `steps.run.outputs.changed`.
pub type Context = BTreeMap<String, String>;

pub struct Runner {
    /// The workspace. A test that sets `CARGO_TARGET_DIR` in it finds the cache empty.
    pub workspace: Scratch,
    pub temp: Scratch,
    pub context: Context,
    pub log: String,
    /// The inputs of each SARIF upload.
    pub uploads: Vec<Context>,
}

impl Runner {
    pub fn new() -> Self {
        let (mut workspace, temp) = (scratch(), Scratch::with(&[("summary", "")]));
        let (action, temp_path) = (project("").display().to_string(), temp.root.display().to_string());
        let variables = [
            ("GITHUB_ACTION_PATH", action.as_str()),
            ("GITHUB_OUTPUT", &format!("{temp_path}/output")),
            ("GITHUB_STEP_SUMMARY", &format!("{temp_path}/summary")),
            ("RUNNER_TEMP", &temp_path),
            ("RUNNER_OS", "Linux"),
            ("RUNNER_ARCH", if cfg!(target_arch = "aarch64") { "ARM64" } else { "X64" }),
        ];
        workspace.env.extend(variables.map(|(name, value)| (name.to_owned(), value.to_owned())));
        // Without a repository, the action asks no server for a release.
        let context = [
            ("github.action_path", action.as_str()),
            ("github.action_repository", ""),
            ("github.event_name", "workflow_dispatch"),
            ("github.ref", "refs/heads/main"),
            ("github.token", "stub"),
            ("runner.temp", &temp_path),
        ];
        let context = context.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
        Self { workspace, temp, context, log: String::new(), uploads: Vec::new() }
    }

    /// Runs each job whose condition holds, and returns the first exit status that is not 0.
    pub fn workflow(&mut self, path: &Path) -> i32 {
        let (workflow, mut context) = (yaml(path), self.context.clone());
        let jobs = entries(&workflow["jobs"]).map(|(_, job)| job);
        let jobs: Vec<_> = jobs.filter(|job| applies(job, &context, 0)).collect();
        assert_eq!(jobs.len(), 1, "each event starts one job");
        self.steps(&jobs[0]["steps"], &mut context)
    }

    /// Runs `action.yml`, and returns its exit status and outputs.
    pub fn action(&mut self, inputs: &Context) -> (i32, Context) {
        let (action, mut context) = (yaml(&project("action.yml")), self.context.clone());
        for (name, input) in entries(&action["inputs"]) {
            context.insert(format!("inputs.{name}"), inputs.get(name).cloned().unwrap_or(text(&input["default"])));
        }
        let status = self.steps(&action["runs"]["steps"], &mut context);
        let outputs = entries(&action["outputs"]).map(|(name, each)| (name.clone(), expand(&each["value"], &context)));
        (status, outputs.collect())
    }

    fn steps(&mut self, steps: &Value, context: &mut Context) -> i32 {
        let mut status = 0;
        for step in steps.as_array().unwrap() {
            if applies(step, context, status) {
                let (own, outputs) =
                    if step["run"].is_string() { self.shell(step, context) } else { self.uses(step, context) };
                let id = text(&step["id"]);
                context.extend(outputs.into_iter().map(|(name, value)| (format!("steps.{id}.outputs.{name}"), value)));
                status = if status == 0 { own } else { status };
            }
        }
        status
    }

    fn shell(&mut self, step: &Value, context: &Context) -> (i32, Context) {
        let script = text(&step["run"]);
        assert!(!script.contains("${{"), "values must reach the shell through the environment: {script}");
        self.temp.write("output", "");
        let mut command = self.workspace.command("bash", &["-e", "-c", &script]);
        command.envs(expand_all(&step["env"], context));
        command.current_dir(self.workspace.root.join(expand(&step["working-directory"], context)));
        let run = Run::of(&mut command, b"");
        // Shown if the test fails.
        print!("{}", run.text());
        self.log += &run.text();
        let outputs = self.temp.read("output");
        let pairs = outputs.lines().map(|line| line.split_once('=').unwrap());
        (run.status, pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect())
    }

    fn uses(&mut self, step: &Value, context: &Context) -> (i32, Context) {
        let (inputs, mut outputs) = (expand_all(&step["with"], context), Context::new());
        match text(&step["uses"]).split_once('@').unwrap().0 {
            "OWNER/tfsteady" => return self.action(&inputs),
            "actions/checkout" => self.checkout(inputs.get("ref").unwrap_or(&context["github.ref"])),
            "actions/cache/restore" if !self.workspace.env.contains_key("CARGO_TARGET_DIR") => {
                let bin = Path::new(&inputs["path"]).join("bin");
                if !bin.exists() {
                    fs::create_dir_all(&bin).unwrap();
                    symlink(TFSTEADY, bin.join("tfsteady")).unwrap();
                }
                outputs.insert("cache-hit".to_owned(), "true".to_owned());
            }
            // The tools are installed already, and the tests need no cloud.
            "actions/cache/restore"
            | "hashicorp/setup-terraform"
            | "jdx/mise-action"
            | "aws-actions/configure-aws-credentials" => {}
            "actions/cache/save" => assert!(Path::new(&inputs["path"]).join("bin/tfsteady").is_file()),
            "github/codeql-action/upload-sarif" => self.uploads.push(inputs),
            other => panic!("no stand-in for {other}"),
        }
        (0, outputs)
    }

    /// Shallow and detached, so that the steps can count on no history and no branch.
    pub fn checkout(&self, reference: &str) {
        let script = r#"git init -q && git remote add origin "$1" && git fetch -q --depth=1 origin "$2" &&
            git checkout -q --detach FETCH_HEAD"#;
        let url = &self.context["github.repositoryUrl"];
        self.workspace.run("bash", &["-c", script, "checkout", url, reference]).ends_with(0);
    }
}

fn entries(map: &Value) -> impl Iterator<Item = (&String, &Value)> {
    map.as_object().into_iter().flatten()
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn operand(source: &str, context: &Context) -> String {
    if let Some((first, second)) = source.split_once("||") {
        let first = operand(first, context);
        return if first.is_empty() { operand(second, context) } else { first };
    }
    let source = source.trim();
    let literal = source.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
    let named = context
        .get(source)
        .map(String::as_str)
        .or(["steps.", "vars.", "github.event."].iter().any(|start| source.starts_with(start)).then_some(""));
    literal.or(named).unwrap_or_else(|| panic!("cannot evaluate {source}")).to_owned()
}

fn expand(template: &Value, context: &Context) -> String {
    let template = text(template);
    let mut parts = template.split("${{");
    let first = parts.next().unwrap().to_owned();
    parts
        .map(|part| part.split_once("}}").unwrap())
        .fold(first, |done, (name, rest)| done + &operand(name, context) + rest)
}

fn expand_all(map: &Value, context: &Context) -> Context {
    entries(map).map(|(name, value)| (name.clone(), expand(value, context))).collect()
}

/// Whether a job or step runs, given the exit status so far.
fn applies(item: &Value, context: &Context, status: i32) -> bool {
    let condition = text(&item["if"]);
    let terms = condition.trim_start_matches("${{").trim_end_matches("}}").split("&&").map(str::trim);
    let holds = |term: &str| match (term.split_once("=="), term.split_once("!=")) {
        (Some((left, right)), _) => operand(left, context) == operand(right, context),
        (_, Some((left, right))) => operand(left, context) != operand(right, context),
        _ if term.is_empty() || term == "!cancelled()" || term == "always()" => true,
        _ => panic!("cannot evaluate {term}"),
    };
    (status == 0 || condition.contains("!cancelled()") || condition == "always()") && terms.into_iter().all(holds)
}

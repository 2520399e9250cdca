//! What always holds on generated projects, judged by real plans.

use std::collections::BTreeSet;

use fastrand::Rng;
use pretty_assertions::assert_eq;

use crate::planning;
use crate::support::estate::Estate;
use crate::support::hcl::{ignoring, moved};
use crate::support::{Run, Scratch, lines_of};
use crate::tools::scratch;
use crate::upstream::{Consumer, MODULE, UNIT, call};

macro_rules! with_seeds {
    ($test:ident: $($name:ident $seed:literal)*) => {
        mod $test {
            $(#[test]
            fn $name() {
                super::$test($seed);
            })*
        }
    };
}

with_seeds!(what_is_fixed_is_in_force: first 1 second 2 third 3 fourth 4 fifth 5);
with_seeds!(a_unit_keeps_planning_and_ignoring: first 1 second 2 third 3 fourth 4);

fn what_is_fixed_is_in_force(seed: u64) {
    let (upstream, mut scratch) = (Scratch::new(), scratch());
    let estate = Estate::new(seed, &format!("git::file://{}", upstream.root.display()));
    estate.upstream.iter().for_each(|(name, text)| upstream.write(name, text));
    upstream.publish("v1");
    estate.write_to(&scratch, "repo");
    scratch.root.push("repo");

    let state = Scratch::new();
    let tool = |directory: &str, value: &str, arguments: &[&str]| {
        let program = if estate.units.iter().any(|unit| unit == directory) { "terragrunt" } else { "terraform" };
        let state = format!("-state={}/{}", state.root.display(), directory.replace('/', "-"));
        let variables =
            [("TF_VAR_a", value), ("TF_VAR_b", value), ("TF_CLI_ARGS_apply", &state), ("TF_CLI_ARGS_plan", &state)];
        Run::of(scratch.command(program, arguments).current_dir(scratch.root.join(directory)).envs(variables), b"")
    };
    let directories = || estate.roots.iter().chain(&estate.units);
    for root in &estate.roots {
        tool(root, "1", &["init"]).ends_with(0);
    }
    for directory in directories() {
        tool(directory, "1", &["apply", "-auto-approve"]).ends_with(0);
    }

    let report: serde_json::Value =
        serde_json::from_str(&scratch.tfsteady(&["fix", "--format", "json"]).stdout).unwrap();
    assert!(report["errors"] == serde_json::json!([]) && report["summary"]["files_written"] != 0, "{report:#}");
    let name_of = |address: &str| address.rsplit('.').next().unwrap().to_owned();
    let manual = lines_of(&report["findings"], &["status", "address"]);
    let manual: BTreeSet<_> =
        manual.iter().filter(|line| line.starts_with("manual")).map(|line| name_of(line)).collect();
    let unexamined = lines_of(&report["unexamined"], &["file"]);
    for directory in directories() {
        let is_examined = !unexamined.contains(&format!("{directory}/terragrunt.hcl"));
        for change in planning::save(&scratch, |arguments| tool(directory, "2", arguments)) {
            // A replacement would mean that an entry was lost.
            assert!(change.starts_with("update"), "{directory}: {change}");
            assert!(!is_examined || manual.contains(&name_of(&change)), "{directory}: {change}\n{report:#}");
        }
    }
}

/// One version of a module, in which the resource has moved once more or has another list.
struct Version {
    name: String,
    is_in_child: bool,
    ignores_triggers: bool,
    moves: String,
}

impl Version {
    fn address(&self) -> String {
        format!("{}terraform_data.{}", if self.is_in_child { "module.inner." } else { "" }, self.name)
    }

    fn change(&mut self, number: usize, random: &mut Rng) {
        let before = self.address();
        match random.u8(..3) {
            0 => return self.ignores_triggers ^= true,
            1 => self.is_in_child ^= true,
            _ => {}
        }
        self.name = format!("x{number}");
        self.moves += &moved(&before, &self.address());
    }

    fn publish(&self, unit: &Consumer, tag: &str) {
        let variables = MODULE.split("resource").next().unwrap();
        let list = if self.ignores_triggers { "triggers_replace" } else { "" };
        let arguments = "{\n  input = var.a\n  triggers_replace = var.b\n";
        let resource = ignoring(&self.name, list).replacen("{\n", arguments, 1);
        let (root, child) = if self.is_in_child { ("", resource.as_str()) } else { (resource.as_str(), "") };
        let root = [variables, root, &call("inner", "./inner"), &self.moves].concat();
        unit.publish(tag, &[("app/main.tf", &root), ("app/inner/main.tf", &[variables, child].concat())]);
    }
}

fn a_unit_keeps_planning_and_ignoring(seed: u64) {
    let mut random = Rng::with_seed(seed);
    let mut version =
        Version { name: "x".to_owned(), is_in_child: false, ignores_triggers: true, moves: String::new() };
    let mut unit = Consumer::unit("terraform", &[("app/main.tf", MODULE)]);
    unit.apply();
    unit.drift();
    let (mut tag, mut has_entry) = ("v1.0.0".to_owned(), false);
    for step in 0..10 {
        match if step == 0 { 0 } else { random.u8(..6) } {
            choice @ (0 | 1) => {
                has_entry = choice == 0;
                let verb = if has_entry { "add" } else { "remove" };
                unit.tfsteady(&[verb, "--fetch", "--resource", "terraform_data", "--ignore", "input"]).ends_with(0);
            }
            2 => {
                unit.tfsteady(&["fix", "--fetch"]).ends_with(0);
            }
            _ => {
                let next = format!("v2.0.{step}");
                version.change(step, &mut random);
                version.publish(&unit, &next);
                unit.replace(UNIT, &format!("{tag}\""), &format!("{next}\""));
                tag = next;
            }
        }
        if unit.tfsteady(&["check"]).status == 1 {
            unit.tfsteady(&["fix", "--fetch"]).ends_with(0);
        }
        let expected = match (version.ignores_triggers, has_entry) {
            (false, _) => Some("replace"),
            (true, false) => Some("update"),
            (true, true) => None,
        };
        let expected = expected.map(|action| format!("{action} {}", version.address()));
        assert_eq!(unit.plan(), expected.into_iter().collect::<Vec<_>>(), "step {step}:\n{}", unit.read(UNIT));
    }
}

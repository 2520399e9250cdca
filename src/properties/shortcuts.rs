//! A shortcut for speed never changes an answer: the fixtures and generated projects give the same reports without any.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use fastrand::Rng;
use pretty_assertions::assert_eq;

use crate::commands::check::CheckCommand;
use crate::config::schema::Schemas;
use crate::engine::{Input, Run};
use crate::language::wildcard::Wildcard;
use crate::project::Options;
use crate::report::{self, Format, Invocation, Report, Screen, View, Words};
use crate::rules::{RuleSelection, TriedRules};
use crate::system::paths::RealPath;
use crate::system::shortcuts::ARE_OFF;
use crate::write::Mode;

fn report(directory: &Path, select: &[&str]) -> String {
    let choice =
        &RuleSelection { select: select.iter().map(|id| Wildcard::new(id)).collect(), ..RuleSelection::default() };
    let (paths, options, schemas) = ([directory.to_owned()], &Options::default(), &Schemas::default());
    let (working_directory, mode, mut out) = (directory, Mode::Report, Vec::new());
    let run = Run { input: Input::Paths(&paths), options, choice, schemas, plans: None, mode, shares: false };
    let outcome = CheckCommand { tried: TriedRules::OnAndOff, ..CheckCommand::default() }.run(run);
    let report = Report::new(outcome, Words { run, working_directory, invocation: &Invocation::default() });
    let view = View {
        report: &report,
        working_directory,
        mode,
        screen: Screen { has_color: false, width: 100 },
        is_verbose: true,
    };
    report::write(Format::Json, &view, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

/// Roots, units and hidden roots that call a chain of modules, which pass values and references up and down.
fn generate(directory: &Path, random: &mut Rng) {
    let put = |name: &str, text: &str| {
        fs::create_dir_all(directory.join(name).parent().unwrap()).unwrap();
        fs::write(directory.join(name), text).unwrap();
    };
    let mut pick = |options: &[&'static str]| options[random.usize(..options.len())];
    const FLAGS: [&str; 8] = [
        "true",
        "var.on",
        "var.on",
        "local.on",
        "!var.on",
        "data.a.b.c ? var.on : true",
        "{ a = true, b = local.on }[terraform.workspace]",
        "try(local.sizes[terraform.workspace], 1) > 0",
    ];
    const REPETITIONS: [&str; 5] = ["", "", "", "count = local.on ? 1 : 0", "for_each = toset([\"a\", \"b\"])"];
    const LINKS: [&str; 5] = ["aws_ecs_service.s.name", "local.name", "var.name", "try(module.m.name, 0)", "\"other\""];
    let mut module = |callee: &str| {
        let call = format!(
            "module \"m\" {{\n source = \"../{callee}\"\n {}\n on = {}\n name = {}\n}}\n",
            pick(&REPETITIONS),
            pick(&FLAGS),
            pick(&LINKS[..3])
        );
        format!(
            r#"variable "on" {{ default = true }}
            variable "name" {{ default = "x" }}
            locals {{
              on = {}
              name = aws_ecs_service.s.name
              sizes = {{ a = 1, b = 2 }}
            }}
            resource "azurerm_kubernetes_cluster_node_pool" "p" {{
              {}
              node_count = 1
              auto_scaling_enabled = {}
            }}
            resource "aws_ecs_service" "s" {{ desired_count = 1 }}
            resource "aws_appautoscaling_target" "t" {{
              {}
              resource_id = "service/a/${{{}}}"
              scalable_dimension = "ecs:service:DesiredCount"
              min_capacity = 1
              max_capacity = 2
            }}
            output "name" {{ value = {} }}
            {}"#,
            pick(&FLAGS[..3]),
            pick(&REPETITIONS),
            pick(&FLAGS),
            pick(&REPETITIONS),
            pick(&LINKS),
            pick(&LINKS[..3]),
            if callee.is_empty() { "" } else { &call }
        )
    };
    put(".git/HEAD", "");
    for (name, callee) in [("leaf", ""), ("middle", "leaf"), ("dev", "middle"), ("prod", "leaf"), (".old", "leaf")] {
        put(&format!("{name}/main.tf"), &module(callee));
    }
    for root in ["dev", "prod", ".old"] {
        put(&format!("{root}/backend.tf"), "terraform {\n  backend \"local\" {}\n}\n");
        let file = pick(&["terraform.tfvars", "terraform.tfvars", "env/a.tfvars", "notes.txt"]);
        put(&format!("{root}/{file}"), pick(&["on = true", "on = true", "on = false"]));
    }
    put("unit/terragrunt.hcl", "terraform {\n  source = \"..//middle\"\n}\n");
}

#[test]
fn the_reports_are_the_same_with_every_shortcut_off() {
    let scratch = tempfile::tempdir().unwrap();
    let mut projects: Vec<PathBuf> =
        (0..40).map(|seed| scratch.path().real_path().unwrap().join(seed.to_string())).collect();
    (0..).zip(&projects).for_each(|(seed, directory)| generate(directory, &mut Rng::with_seed(seed)));
    // One run reads all the fixtures of a folder.
    let testdata = Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata");
    projects.extend(["cases", "docs", "drift", "rules"].map(|name| testdata.join(name).real_path().unwrap()));

    let reports = || projects.iter().flat_map(|each| [report(each, &[]), report(each, &["*"])]).collect::<Vec<_>>();
    let with_shortcuts = reports();
    // Tests that run meanwhile only get slower.
    ARE_OFF.store(true, Ordering::Relaxed);
    let without = reports();
    ARE_OFF.store(false, Ordering::Relaxed);

    for (position, (with, without)) in with_shortcuts.iter().zip(&without).enumerate() {
        assert_eq!(with, without, "{}", projects[position / 2].display());
    }
    // The generated projects are worth little unless rules both apply in them and stay undecided.
    let generated: Vec<serde_json::Value> =
        without[..80].iter().map(|text| serde_json::from_str(text).unwrap()).collect();
    for list in ["findings", "undecided"] {
        for rule in ["azure-aks-autoscaled-count", "aws-ecs-autoscaled-count"] {
            let items = generated.iter().flat_map(|report| report[list].as_array().unwrap());
            assert!(items.filter(|item| item["rule"] == rule).count() > 3, "too few {list} of {rule}");
        }
    }
}

//! A marker is planted in each kind of input, and no format and no error may show it.
#![cfg(unix)]

mod support;

use std::os::unix::fs::PermissionsExt;

use fastrand::Rng;
use serde_json::json;
use support::Scratch;
use support::plans::{changing, plan, record, reverting};

const FORMATS: [&str; 5] = ["text", "json", "sarif", "github", "markdown"];
const RESOURCE: &str = "resource \"terraform_data\" \"x\" {}\n";
const SECRET: &str = "must-not-be-printed";
const SEEDS: std::ops::Range<u64> = 0..2;

/// What gives a secret away.
#[derive(Clone, Copy)]
enum Sign {
    /// Only its place does. It is as short as a password.
    Place,
    Shape,
    /// It is long and random, which hides it in every format but the terminal's.
    Length,
}

struct Markers {
    random: Rng,
    /// Each marker, and whether the terminal's format may show it.
    planted: Vec<(String, bool)>,
}

impl Markers {
    fn new(seed: u64) -> Self {
        Self { random: Rng::with_seed(seed), planted: Vec::new() }
    }

    fn secret(&mut self, sign: Sign) -> String {
        let mut text = |length| (0..length).map(|_| self.random.alphanumeric()).collect::<String>();
        let (marker, tail) = (format!("m{}", text(9)), text(30));
        self.planted.push((marker.clone(), matches!(sign, Sign::Length)));
        match sign {
            Sign::Place => marker,
            Sign::Length => format!("{marker}{tail}"),
            Sign::Shape => {
                let starts =
                    [["gh", "p_"], ["gl", "pat-"], ["sk", "_live_"], ["xox", "b-12-"], ["hv", "s."], ["AI", "za"]];
                format!("{}{marker}{tail}", starts[self.random.usize(..starts.len())].concat())
            }
        }
    }

    /// Each template once. `{place}` stands for a short secret, and `{any}` for a token or for a long random string.
    fn fill(&mut self, templates: &[&str]) -> Vec<String> {
        let mut filled = Vec::new();
        for template in templates {
            let signs: &[Sign] = if template.contains("{any}") { &[Sign::Shape, Sign::Length] } else { &[Sign::Place] };
            for &sign in signs {
                let secret = self.secret(sign);
                filled.push(template.replace("{any}", &secret).replace("{place}", &secret));
            }
        }
        filled
    }

    /// `expected` shows that the run got as far as the secrets.
    #[track_caller]
    fn assert_hidden(&self, scratch: &Scratch, arguments: &[&str], expected: &str) {
        let (command, rest) = arguments.split_at(1);
        for format in FORMATS {
            let text = scratch.tfsteady(&[command, &["--verbose", "--format", format], rest].concat()).text();
            assert!(format != "text" || text.contains(expected), "no {expected:?} in:\n{text}");
            for (marker, _) in self.planted.iter().filter(|(_, is_shown)| !is_shown || format != "text") {
                let line = text.lines().find(|line| line.contains(marker));
                assert!(line.is_none(), "{arguments:?} as {format} shows {marker} in: {line:?}");
            }
        }
    }
}

/// Each text is that file in a folder of its own.
fn folders(file: &str, texts: &[String]) -> Scratch {
    let scratch = Scratch::new();
    for (number, text) in texts.iter().enumerate() {
        scratch.write(&format!("d{number}/other.tf"), RESOURCE);
        scratch.write(&format!("d{number}/{file}"), text);
    }
    scratch
}

#[test]
fn not_from_code_or_variable_files() {
    for seed in SEEDS {
        let mut markers = Markers::new(seed);
        let texts = markers.fill(&[
            "resource \"vsphere_virtual_machine\" \"vm\" { name = \"{place}\" }\n",
            "resource \"vsphere_virtual_machine\" \"vm\" { # it was {place}\n}\n",
            "locals {\n  a = \"{place}\n}\n",
            "locals {\n  password = {place} }}\n",
            "locals {\n  a = <<T\n{any} ${\nT\n}\n",
            "inputs = { a = \"{place}\" }}\n",
            "terraform {\n  source = run_cmd(\"get\", \"{place}\")\n}\n",
            "terraform {\n  source = tonumber(\"{place}\")\n}\n",
            "terraform {\n  source = { a = 1 }[\"{any}\"]\n}\n",
            "terraform {\n  source = jsondecode(\"{place}\")\n}\n",
            "terraform {\n  source = yamldecode(\"a: b: {place}\")\n}\n",
        ]);
        for file in ["main.tf", "terragrunt.hcl"] {
            markers.assert_hidden(&folders(file, &texts), &["check"], "help:");
        }
        let scratch = folders("terraform.tfvars", &markers.fill(&["on = \"{place}\"\n", "on = \"{place}\n"]));
        let pool = "variable \"on\" {\n  type = bool\n}\nresource \"azurerm_kubernetes_cluster_node_pool\" \"x\" {\n  node_count = 1\n  auto_scaling_enabled = var.on\n}\n";
        ["d0", "d1"].iter().for_each(|folder| scratch.write(&format!("{folder}/main.tf"), pool));
        markers.assert_hidden(&scratch, &["check"], "undecided");
    }
}

#[test]
fn not_from_settings() {
    for seed in SEEDS {
        let mut markers = Markers::new(seed);
        let texts = markers.fill(&[
            "env = { A = \"{place}\", RETRIES = [1] }\n",
            "env = { A = \"{place}\" \n",
            "envs = { A = \"{place}\" }\n",
            "select = [{ a = \"{place}\" }]\n",
            "select = [\"{any}\"]\n",
            "source_map = { \"https://me:{place}@example.com/r\" = 1, b = [] }\n",
            "rule \"a\" {\n  resources = [\"a_b\"]\n  when = a > \"{place}\"\n}\n",
            "rule \"a\" {\n  resources = [\"a_b\"]\n  when = \"{place}\" == \"{place}\"\n}\n",
        ]);
        markers.assert_hidden(&folders(".tfsteady.hcl", &texts), &["check"], "help:");
    }
}

#[test]
fn not_from_sources() {
    for seed in SEEDS {
        let mut markers = Markers::new(seed);
        let sources = markers.fill(&[
            "git::https://me:{place}@example.com/r.git//m?ref=v1",
            "git::https://{place}@example.com/r.git",
            "git::https://me:a/{place}@example.com/r.git",
            "git::https://me:{place}?a@example.com/r.git",
            "git::https://me:{place}//a@example.com/r.git",
            "git::me:{place}@example.com:org/r.git",
            "git::ssh://git@example.com/r.git?ref=v1&sshkey={place}",
            "s3::https://s3.amazonaws.com/b/m.zip?aws_access_key_secret={place}",
            "https://example.com/{any}/m.zip",
        ]);
        let blocks = |header: &str| -> Vec<_> {
            sources.iter().map(|source| format!("{header} {{\n  source = \"{source}\"\n}}\n")).collect()
        };
        markers.assert_hidden(&folders("terragrunt.hcl", &blocks("terraform")), &["check"], "Not examined");
        markers.assert_hidden(&folders("main.tf", &blocks("module \"m\"")), &["check", "--vendor"], "Not examined");
    }
}

#[test]
fn not_from_plans_or_the_commands_that_a_report_suggests() {
    for seed in SEEDS {
        let mut markers = Markers::new(seed);
        let values = markers.fill(&[
            "{any}",
            "run --with {any} now",
            "{\"a\": \"{any}\"}",
            "postgres://me:{place}@db/orders",
            "curl -u me:{place} example.com",
            "mysql -u root -p{place}",
            "Server=db;Password={place}",
        ]);
        let settings = |end: &str| {
            let each =
                values.iter().enumerate().map(|(number, value)| (format!("k{number}"), json!(format!("{value}{end}"))));
            json!({ "app_settings": each.collect::<serde_json::Map<_, _>>() })
        };
        let plan = reverting("azurerm_linux_web_app.x", settings(""), settings(" b"));
        let scratch = Scratch::with(&[
            ("main.tf", "resource \"azurerm_linux_web_app\" \"x\" {}\n"),
            ("plan.json", &plan.to_string()),
        ]);
        let flags = markers.fill(&[
            "--env=A={any}",
            "--env=API_TOKEN={place}",
            "--source-map=https://me:{place}@example.com/r=.",
        ]);
        let flags: Vec<_> = flags.iter().map(String::as_str).collect();
        markers.assert_hidden(&scratch, &[&["check", "--plan", "plan.json"], &flags[..]].concat(), "--accept");

        for broken in markers.fill(&["{\"resource_changes\": \"{place}\"}", "{\"a\": \"{place}\" b}"]) {
            scratch.write("plan.json", broken);
            markers.assert_hidden(&scratch, &["check", "--plan", "plan.json"], "plan.json");
        }
    }
}

#[test]
fn not_from_a_tools_error_or_its_variables() {
    for seed in SEEDS {
        let mut markers = Markers::new(seed);
        let lines = markers.fill(&[
            "│ the server rejected {any}",
            "│   3:   input = \"{place}\"",
            "│     │ var.a is \"{place}\"",
            "│ cannot get https://me:{place}@example.com/r",
            "│ client_secret: {place}",
            "│ the hook ran: login --password {place}",
        ]);
        let script = "#!/bin/sh\ncase $1 in plan) cat errors >&2; exit 1;; esac\n";
        let errors = format!("│ Error: Refused\n{}\n", lines.join("\n"));
        let scratch = Scratch::with(&[("main.tf", RESOURCE), ("errors", &errors), ("tool", script)]);
        std::fs::set_permissions(scratch.root.join("tool"), PermissionsExt::from_mode(0o755)).unwrap();
        let variable = format!("-var=a={}", markers.secret(Sign::Place));
        markers.assert_hidden(&scratch, &["settle", "--tool", "./tool", "--", &variable], "Error: Refused");
    }
}

#[test]
fn no_format_prints_a_string_of_the_source() {
    let minified = json!({ "resource": { "a_b": { "c": { "d": SECRET } }, "vsphere_virtual_machine": { "vm": { "name": SECRET } } } });
    let scratch = Scratch::with(&[
        ("json/main.tf.json", &minified.to_string()),
        ("line/main.tf", &format!("resource \"vsphere_virtual_machine\" \"vm\" {{ name = \"{SECRET}\" }}\n")),
        ("broken/main.tf", &format!("locals {{\n  password = \"{SECRET}\n}}\n")),
        ("long/main.tf", &format!("x = \"{}\" }}\n", SECRET.repeat(100))),
    ]);
    for format in FORMATS {
        let text = scratch.tfsteady(&["check", "--format", format]).ends_with(2).text();
        assert!(!text.contains(SECRET), "{text}");
    }
}

#[test]
fn no_format_prints_a_value_with_a_secrets_name() {
    let settings =
        |value: &str| json!({ "app_settings": { "API_KEY": value, "Db.Password": value, "auth-token": value } });
    let plan = reverting("azurerm_linux_web_app.x", settings(SECRET), settings(&format!("{SECRET}2")));
    let scratch = Scratch::with(&[
        ("main.tf", "resource \"azurerm_linux_web_app\" \"x\" {}\n"),
        ("plan.json", &plan.to_string()),
    ]);
    for format in FORMATS {
        let text = scratch.tfsteady(&["check", "--plan", "plan.json", "--format", format]).ends_with(1).text();
        assert!(!text.contains(SECRET), "{text}");
    }
}

/// What `fix` prints for a plan of this code.
fn fix_with(code: &str, plan: &serde_json::Value, flags: &[&str]) -> support::Run {
    let scratch = Scratch::with(&[("main.tf", code), ("plan.json", &plan.to_string())]);
    scratch.tfsteady(&[&["fix", "--plan", "plan.json"], flags].concat())
}

#[test]
fn a_value_from_a_variable_with_a_secrets_name_is_not_shown() {
    let input = |text| json!({ "input": text });
    for value in ["var.db_password", "local.api_token", "var.db.password", "local.copy", "var.renamed"] {
        let mut plan = changing("terraform_data.x", input("hunter1"), input("hunter2"));
        if value == "var.renamed" {
            plan["variables"] = json!({ "db_password": { "value": "hunter2" } });
        }
        let locals = "locals {\n  api_token = \"a\"\n  copy = var.db_password\n}\n";
        let code = format!("resource \"terraform_data\" \"x\" {{\n  input = {value}\n}}\n{locals}");
        let run = fix_with(&code, &plan, &["--applied"]).says("(sensitive) → (sensitive)");
        assert!(!run.text().contains("hunter"), "{}", run.text());
    }
}

#[test]
fn the_old_copy_of_another_resources_secret_is_not_shown() {
    let input = |text| json!({ "input": text });
    let mut plan = plan(&[
        record("terraform_data.x", &["update"], input("hunter1"), input("hunter2")),
        record("terraform_data.copy", &["update"], input("hunter1"), json!({})),
    ]);
    plan["resource_changes"][0]["change"]["before_sensitive"] = json!({ "input": true });
    plan["resource_changes"][1]["change"]["after_unknown"] = json!({ "input": true });
    let copy = "resource \"terraform_data\" \"copy\" {\n  input = terraform_data.x.output\n}\n";
    let run = fix_with(&[RESOURCE, copy].concat(), &plan, &[]).says("(sensitive) → (known after apply)");
    assert!(!run.text().contains("hunter"), "{}", run.text());
}

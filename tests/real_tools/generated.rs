//! Generated projects of roots and units that share a module, applied with the real tools.

use std::collections::BTreeMap;
use std::fmt::Write;

use fastrand::Rng;

use crate::support::{Run, Scratch};
use crate::tools::scratch;

pub const ROOTS: [&str; 2] = ["dev", "prod"];
pub const UNITS: [&str; 2] = ["live/east", "live/west"];

/// A project whose roots and units have all been applied.
pub struct Deployed {
    pub scratch: Scratch,
    /// The states and the plans.
    pub outside: Scratch,
}

impl Deployed {
    pub fn new(files: &BTreeMap<String, String>) -> Self {
        let project = Self { scratch: scratch(), outside: Scratch::new() };
        for (name, text) in files {
            project.scratch.write(name, text);
        }
        project.scratch.run("terraform", &["fmt", "-recursive"]).ends_with(0);
        project.scratch.write(".gitignore", ".terra*\n");
        project.scratch.publish("deployed");
        for directory in [ROOTS, UNITS].concat() {
            project.tool(directory, &["init"]).ends_with(0);
            project.tool(directory, &["apply", "-auto-approve"]).ends_with(0);
        }
        project
    }

    pub fn tool(&self, directory: &str, arguments: &[&str]) -> Run {
        let program = if UNITS.contains(&directory) { "terragrunt" } else { "terraform" };
        let state = format!("-state={}", self.outside.root.join(state_file(directory)).display());
        let mut command = self.scratch.command(program, arguments);
        command.current_dir(self.scratch.root.join(directory));
        Run::of(command.envs([("TF_CLI_ARGS_apply", &state), ("TF_CLI_ARGS_plan", &state)]), b"")
    }

    pub fn code(&self) -> BTreeMap<String, String> {
        let files = self.scratch.files().into_iter().filter(|(name, _)| !name.contains(".terra"));
        files.map(|(name, bytes)| (name, String::from_utf8(bytes).unwrap())).collect()
    }
}

/// Writes roots and units that all use one module. Each value is a string, and reaches its resource by a random way.
pub struct Generator {
    random: Rng,
    files: BTreeMap<String, String>,
    names: usize,
    /// The folder that is being written.
    directory: &'static str,
    /// The expressions of that folder so far, which a later one may read again.
    readable: Vec<String>,
}

impl Generator {
    pub fn project(random: Rng) -> BTreeMap<String, String> {
        let mut generator = Self { random, files: BTreeMap::new(), names: 0, directory: "", readable: Vec::new() };
        generator.append("sizes.yaml", "shared: small\n");
        generator.module();
        for root in ROOTS {
            generator.root(root);
        }
        generator.units();
        generator.files
    }

    fn append(&mut self, file: &str, text: &str) {
        self.files.entry(file.to_owned()).or_default().push_str(text);
    }

    fn declare(&mut self, block: &str) {
        self.append(&format!("{}/main.tf", self.directory), &format!("{block}\n\n"));
    }

    fn enter(&mut self, directory: &'static str) {
        self.directory = directory;
        self.readable.clear();
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    /// There are few, so that a value's text does not tell where it comes from.
    fn literal(&mut self) -> String {
        format!("{:?}", self.random.choice(["small", "large"]).unwrap())
    }

    /// An expression with the same value as `inner`, or now and then one that is computed from it.
    fn passed_on(&mut self, inner: &str) -> String {
        let other = self.literal();
        match self.random.u8(..20) {
            0 => format!("lookup({{ a = {inner}, b = {other} }}, \"a\", {other})"),
            1 => format!("lookup({{ b = {other} }}, \"a\", {inner})"),
            2 => format!("[{other}, {inner}][1]"),
            3 => format!("(1 < 2 ? {inner} : {other})"),
            4 => format!("(1 > 2 ? {other} : {inner})"),
            5 => format!("merge({{ a = {other} }}, {{ a = {inner} }}).a"),
            6 => format!("try({{}}.a, {inner}, {other})"),
            7 => format!("coalesce(null, {inner}, {other})"),
            8 => format!("tostring({inner})"),
            9 => format!("{{ for k, v in {{ a = {inner}, b = {other} }} : k => v }}[\"a\"]"),
            10 => format!("upper({inner})"),
            11 => format!("({inner} == \"small\" ? {other} : \"tiny\")"),
            _ => inner.to_owned(),
        }
    }

    /// The same in a Terraform module, where the way may lead through a local that others can read too.
    fn through_local(&mut self, inner: &str) -> String {
        let expression = self.passed_on(inner);
        if self.random.bool() {
            return expression;
        }
        let name = self.name();
        self.declare(&format!("locals {{\n{name} = {expression}\n}}"));
        self.readable.push(format!("local.{name}"));
        self.passed_on(&format!("local.{name}"))
    }

    /// A key of the YAML file, which is new or is the one that anybody may read.
    fn yaml_value(&mut self, path: &str) -> String {
        let mut key = "shared".to_owned();
        if self.random.u8(..3) > 0 {
            key = self.name();
            self.append("sizes.yaml", &format!("{key}: small # Per host.\n"));
        }
        format!("yamldecode(file({path})).{key}")
    }

    fn value_in_root(&mut self) -> String {
        let (name, literal) = (self.name(), self.literal());
        let values = format!("{}/terraform.tfvars", self.directory);
        let start = match self.random.u8(..8) {
            0 | 1 => {
                self.declare(&format!("variable \"{name}\" {{}}"));
                self.append(&values, &format!("{name} = {literal}\n"));
                self.readable.push(format!("var.{name}"));
                format!("var.{name}")
            }
            2 => {
                self.declare(&format!("variable \"{name}\" {{\ntype = map(string)\n}}"));
                self.append(&values, &format!("{name} = {{\na = {literal}\nb = {literal}\n}}\n"));
                self.readable.push(format!("var.{name}[\"a\"]"));
                format!("var.{name}.b")
            }
            3 => {
                self.declare(&format!("variable \"{name}\" {{\ndefault = {literal}\n}}"));
                format!("var.{name}")
            }
            4 => self.yaml_value("\"${path.module}/../sizes.yaml\""),
            5 => self.random.choice(&self.readable).cloned().unwrap_or(literal),
            _ => literal,
        };
        self.through_local(&start)
    }

    fn value_in_unit(&mut self) -> String {
        let start = match self.random.u8(..6) {
            0 => self.yaml_value("find_in_parent_folders(\"sizes.yaml\")"),
            1 => "local.size".to_owned(),
            2 => "read_terragrunt_config(find_in_parent_folders(\"env.hcl\")).locals.size".to_owned(),
            _ => self.literal(),
        };
        self.passed_on(&start)
    }

    fn resource(&mut self, repetition: &str, input: &str) -> String {
        let name = self.name();
        self.declare(&format!("resource \"terraform_data\" \"{name}\" {{\n{repetition}input = {input}\n}}"));
        format!("terraform_data.{name}")
    }

    fn module(&mut self) {
        self.enter("modules/app");
        self.declare("variable \"size\" {}");
        self.declare("variable \"tier\" {\ndefault = \"small\"\n}");
        self.declare("variable \"disks\" {\ntype = map(object({ size = string }))\n}");
        self.declare("output \"tier\" {\nvalue = var.tier\n}");
        let [size, tier, disk] = ["var.size", "var.tier", "each.value.size"];
        let (size, tier, disk) = (self.through_local(size), self.through_local(tier), self.passed_on(disk));
        self.resource("", &size);
        self.resource("", &format!("{{ tags = {{ Tier = {tier} }}, zones = [\"small\"] }}"));
        self.resource("for_each = var.disks\n", &disk);
        if let Some(again) = self.random.choice(&self.readable).cloned().filter(|_| self.random.bool()) {
            self.resource("", &again);
        }
    }

    /// The arguments of the module, of which `tier` is sometimes left out.
    fn arguments(&mut self, value: fn(&mut Self) -> String) -> String {
        let (size, logs, data) = (value(self), value(self), value(self));
        let mut text = format!("  size = {size}\n  disks = {{\n    logs = {{ size = {logs} }}\n");
        writeln!(text, "    data = {{ size = {data} }}\n  }}").unwrap();
        if self.random.bool() {
            writeln!(text, "  tier = {}", value(self)).unwrap();
        }
        text
    }

    fn root(&mut self, directory: &'static str) {
        self.enter(directory);
        self.declare("terraform {\nbackend \"local\" {}\n}");
        let is_repeated = self.random.u8(..4) == 0;
        let repetition = if is_repeated { "count = 2\n" } else { "" };
        let arguments = self.arguments(Self::value_in_root);
        self.declare(&format!("module \"app\" {{\nsource = \"../modules/app\"\n{repetition}{arguments}}}"));
        self.readable.push(if is_repeated { "module.app[0].tier" } else { "module.app.tier" }.to_owned());

        let (first, second) = (self.value_in_root(), self.value_in_root());
        self.resource("count = 2\n", &format!("[{first}, {second}][count.index]"));
        for _ in 0..2 {
            let input = self.value_in_root();
            let address = self.resource("", &input);
            self.readable.push(format!("{address}.input"));
        }
    }

    fn units(&mut self) {
        let source = "terraform {\n  source = \"${get_parent_terragrunt_dir()}/../modules/app\"\n}\n";
        self.append("live/root.hcl", source);
        if self.random.bool() {
            self.append("live/root.hcl", "\ninputs = {\n  tier = \"large\"\n}\n");
        }
        self.append("live/env.hcl", "locals {\n  size = \"small\"\n}\n");
        for unit in UNITS {
            let include = "include \"root\" {\n  path = find_in_parent_folders(\"root.hcl\")\n}\n";
            let inputs = self.arguments(Self::value_in_unit);
            let text = format!("{include}\nlocals {{\n  size = \"small\"\n}}\n\ninputs = {{\n{inputs}}}\n");
            self.append(&format!("{unit}/terragrunt.hcl"), &text);
        }
    }
}

pub fn state_file(directory: &str) -> String {
    format!("{}.tfstate", directory.replace('/', "-"))
}

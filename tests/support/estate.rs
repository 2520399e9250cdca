//! Generates projects in which modules, roots and units share code in every way that tfsteady knows.
//!
//! Each resource has a name of its own. Its `input` follows the variable `a`, and the project's rule wants
//! that ignored. If it has `triggers_replace`, that follows `b`, and every list of the resource has it.

use std::collections::BTreeMap;
use std::path::Path;

use fastrand::Rng;

use super::Scratch;
use super::hcl::{RULE, generate, ignoring, include, source};

const VARIABLES: &str = "variable \"a\" {}\nvariable \"b\" {}\n";

#[derive(Default)]
pub struct Estate {
    pub files: BTreeMap<String, String>,
    /// Each link, and its target.
    pub links: BTreeMap<String, String>,
    /// The code of the remote modules.
    pub upstream: BTreeMap<String, String>,
    pub roots: Vec<String>,
    pub units: Vec<String>,
}

struct Builder {
    estate: Estate,
    random: Rng,
    resources: usize,
}

/// A module, and the name of one of its own resources.
#[derive(Clone)]
struct Module {
    path: String,
    resource: String,
}

impl Estate {
    /// `repository` is the address of `upstream`, which has the tag v1.
    pub fn new(seed: u64, repository: &str) -> Self {
        let mut builder = Builder { estate: Self::default(), random: Rng::with_seed(seed), resources: 0 };
        builder.put(".tfsteady.hcl", RULE);
        builder.put("root.hcl", &generate("versions", "versions.tf", "overwrite", "terraform {}\n"));
        let remote = builder.modules(&["lib/child", "lib/app"]);
        builder.estate.upstream = builder.estate.files.extract_if(.., |name, _| name.starts_with("lib/")).collect();
        let local = builder.modules(&[".hidden/a", "modules/b", "modules/c"]);
        (0..2).for_each(|number| builder.root(&format!("roots/r{number}"), &local));
        (0..4).for_each(|number| builder.unit(&format!("live/u{number}"), &local, &remote, repository));
        builder.estate
    }

    pub fn write_to(&self, scratch: &Scratch, folder: &str) {
        self.files.iter().for_each(|(name, text)| scratch.write(&format!("{folder}/{name}"), text));
        #[cfg(unix)]
        for (link, target) in &self.links {
            std::os::unix::fs::symlink(target, scratch.root.join(folder).join(link)).unwrap();
        }
    }
}

impl Builder {
    fn put(&mut self, name: &str, text: &str) {
        self.estate.files.entry(name.to_owned()).or_default().push_str(text);
    }

    fn one_in(&mut self, count: u8) -> bool {
        self.random.u8(..count) == 0
    }

    /// Its text and its name.
    fn resource(&mut self) -> (String, String) {
        self.resources += 1;
        let name = format!("r{}", self.resources);
        let list = self.random.choice(["", "triggers_replace", "triggers_replace", "triggers_replace, input"]).unwrap();
        let rest = match list {
            "" => String::new(),
            _ => format!("  triggers_replace = var.b\n  lifecycle {{\n    ignore_changes = [{list}]\n  }}\n"),
        };
        (format!("resource \"terraform_data\" \"{name}\" {{\n  input = var.a\n{rest}}}\n"), name)
    }

    fn call(&mut self, from: &str, to: &Module) {
        let path = pathdiff::diff_paths(&to.path, from).unwrap();
        let arguments = format!("  source = \"./{}\"\n  a = var.a\n  b = var.b\n", path.display());
        self.put(&format!("{from}/calls.tf"), &format!("module \"{}\" {{\n{arguments}}}\n", to.resource));
    }

    fn module(&mut self, path: &str, callable: &[Module]) -> Module {
        let (text, resource) = self.resource();
        self.put(&format!("{path}/main.tf"), &[VARIABLES, &text].concat());
        if self.one_in(4) {
            self.put(&format!("{path}/own_override.tf"), &ignoring(&resource, "triggers_replace"));
        }
        for other in callable {
            if self.one_in(2) {
                self.call(path, other);
            }
        }
        Module { path: path.to_owned(), resource }
    }

    fn modules(&mut self, paths: &[&str]) -> Vec<Module> {
        let mut modules = Vec::new();
        for path in paths {
            modules.push(self.module(path, &modules));
        }
        modules
    }

    fn root(&mut self, path: &str, local: &[Module]) {
        self.module(path, local);
        if self.one_in(2) {
            if !self.estate.files.contains_key("common/shared.tf") {
                let (text, _) = self.resource();
                self.put("common/shared.tf", &text);
            }
            self.estate.links.insert(format!("{path}/shared.tf"), "../../common/shared.tf".to_owned());
        }
        self.estate.roots.push(path.to_owned());
    }

    fn unit(&mut self, path: &str, local: &[Module], remote: &[Module], repository: &str) {
        let file = format!("{path}/terragrunt.hcl");
        let module = match self.random.u8(..3) {
            0 => self.module(path, &[]),
            1 => {
                let module = self.random.choice(&local[1..]).unwrap().clone();
                self.put(
                    &file,
                    &source(&format!("../..//{}", module.path))
                        .replace("\n}", "\n  include_in_copy = [\".hidden\"]\n}"),
                );
                module
            }
            _ => {
                let module = self.random.choice(remote).unwrap().clone();
                self.put(&file, &source(&format!("{repository}//{}?ref=v1", module.path)));
                module
            }
        };
        self.lay_over(Path::new(path), &ignoring(&module.resource, "triggers_replace"));
        self.put(&file, "inputs = {}\n");
        self.estate.units.push(path.to_owned());
    }

    /// Gives the unit an override of one kind, or a resource of its own.
    fn lay_over(&mut self, unit: &Path, own_override: &str) {
        let beside = |name: &str| unit.join(name).to_str().unwrap().to_owned();
        let (resource, _) = self.resource();
        let block = |if_exists| generate("mine", "x_override.tf", if_exists, own_override);
        let (mut text, mut parent) = (String::new(), "../../root.hcl");
        match self.random.u8(..9) {
            0 => self.put(&beside("x_override.tf"), own_override),
            1 => text = block("overwrite"),
            2 => text = block("skip"),
            3 => {
                self.put(&beside("parent.hcl"), &block("overwrite"));
                parent = "parent.hcl";
            }
            4 => {
                self.put(&beside("mine.txt"), own_override);
                let contents = "run_cmd(\"--terragrunt-quiet\", \"cat\", \"mine.txt\")";
                text = format!(
                    "generate \"mine\" {{\n  path = \"zzzz_override.tf\"\n  if_exists = \"overwrite\"\n  contents = {contents}\n}}\n"
                );
            }
            5 => self.put(&beside("extra.tf"), &resource),
            6 => text = generate("extra", "extra.tf", "overwrite", &resource),
            _ => {}
        }
        self.put(&beside("terragrunt.hcl"), &(include(parent) + &text));
    }
}

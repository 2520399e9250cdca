//! The bundled limits on arguments agree with the real providers.

use std::fs;

use pretty_assertions::assert_eq;

use crate::support::project;
use crate::tools::{installed, scratch};

/// Asking every provider takes minutes. azuread is small, and its two majors show that the table holds their union.
#[test]
fn the_table_is_what_the_script_makes_of_a_provider() {
    let scratch = scratch();
    let folder = "registry.terraform.io/hashicorp/azuread";
    for mirror in ["older", "oldest"] {
        fs::create_dir_all(scratch.root.join(mirror).join(folder)).unwrap();
        let builds = installed(&format!("{mirror}/plugins/{folder}")).join(".");
        scratch.run("cp", &["-R", builds.to_str().unwrap(), &format!("{mirror}/{folder}")]).ends_with(0);
    }
    let script = project("scripts/schema-index");
    let arguments = [script.to_str().unwrap(), "limits", "--table", "limits.txt", "older", "oldest"];
    scratch.run("python3", &arguments).ends_with(0);

    let lines = |table: &str| -> Vec<String> {
        table.lines().filter(|line| line.starts_with("azuread_")).map(str::to_owned).collect()
    };
    let made = lines(&scratch.read("limits.txt"));
    assert!(made.iter().any(|line| line.contains('/')), "{made:?}");
    assert_eq!(lines(include_str!("../../src/config/schema/limits.txt")), made, "run scripts/schema-index limits");
}

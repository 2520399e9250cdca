//! The crate that `cargo package` makes holds all that the binary needs.

use crate::clients::{ENTRIES, cheap_cargo};
use crate::support::{VM, project};
use crate::tools::scratch;

#[test]
fn the_packaged_crate_installs_and_fixes_outside_the_checkout() {
    let mut scratch = scratch();
    let _guard = cheap_cargo(&mut scratch);
    let manifest = project("Cargo.toml");
    let package =
        ["package", "--locked", "--no-verify", "--allow-dirty", "--manifest-path", manifest.to_str().unwrap()];
    scratch.run("cargo", &package).ends_with(0);

    let name = concat!("tfsteady-", env!("CARGO_PKG_VERSION"));
    scratch.run("tar", &["-xzf", &format!("{}/package/{name}.crate", scratch.env["CARGO_TARGET_DIR"])]).ends_with(0);
    scratch.run("cargo", &["install", "--locked", "--path", name, "--root", "installed"]).ends_with(0);
    std::fs::remove_dir_all(scratch.root.join(name)).unwrap();

    // The second resource sets no tags, so only the bundled schema index knows that it has them.
    scratch.write("main.tf", format!("{VM}\nresource \"azurerm_resource_group\" \"main\" {{\n  name = \"main\"\n}}\n"));
    let binary = scratch.root.join("installed/bin/tfsteady");
    scratch.run(binary.to_str().unwrap(), &["fix", "--select=azure-tags"]).ends_with(0);
    let fixed = scratch.read("main.tf");
    assert!(fixed.contains(ENTRIES) && fixed.contains("ignore_changes = [tags]"), "{fixed}");
}

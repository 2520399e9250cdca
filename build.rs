//! `rules/` is embedded as a whole, so a new file there must cause a rebuild.

fn main() {
    println!("cargo::rerun-if-changed=rules");
}

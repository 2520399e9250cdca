//! What can still be guessed from a file that cannot be read or evaluated. A guess only ever makes
//! tfsteady more careful.

use std::path::{Path, PathBuf};

use path_clean::PathClean;

use crate::config::terragrunt::UNIT_FILE;

/// What stands in quotes, after its last interpolation.
fn quoted_tails(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('"').skip(1)).filter_map(|quoted| quoted.rsplit('}').next())
}

/// The directories that the file may call as modules.
pub(super) fn called_directories(text: &str, directory: &Path) -> Vec<PathBuf> {
    let paths = quoted_tails(text).map(|tail| tail.trim_start_matches('/'));
    let mut found: Vec<_> = paths
        .filter(|path| path.starts_with("./") || path.starts_with("../"))
        .map(|path| directory.join(path).clean())
        .collect();
    found.sort();
    found.dedup();
    found
}

/// The other units' files that the unit in `directory` may include.
pub(super) fn included_units(text: &str, directory: &Path) -> Vec<PathBuf> {
    let by_default = text.contains("find_in_parent_folders()").then_some(UNIT_FILE);
    let tails = quoted_tails(text).filter(|tail| tail.ends_with(UNIT_FILE)).chain(by_default);
    let candidates =
        tails.flat_map(|tail| directory.ancestors().map(move |base| base.join(tail.trim_start_matches('/')).clean()));
    candidates.filter(|file| file.parent() != Some(directory) && file.is_file()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn local_sources_are_found_in_broken_text() {
        let text =
            "module \"a\" {\n  source = \"../modules//a\"\n  name = \"open\nsource = \"${get_terragrunt_dir()}/../b\"";
        assert_eq!(called_directories(text, Path::new("/p/root")), ["/p/b", "/p/modules/a"].map(PathBuf::from));
    }
}

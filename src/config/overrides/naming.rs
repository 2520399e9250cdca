//! The names of our override files and `generate` blocks. A file's name has to sort last, and neither may clash.

use crate::config::terraform::FileName;
use crate::language::address::ModulePath;

const SUFFIX: &str = "_tfsteady_override.tf";

pub fn is_our_file_name(name: &str) -> bool {
    name.ends_with(SUFFIX)
}

/// A name that sorts after `last_override`, because the last list wins.
pub fn file_name(last_override: Option<&FileName>, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = last_override.map_or("", FileName::stem);
    let plain = (2..8).map(|length| "z".repeat(length));
    let derived = (0..).map(|length| format!("{stem}_{}", "z".repeat(length)));
    let mut names = plain.chain(derived).map(|start| start + SUFFIX);
    names.find(|name| last_override.is_none_or(|last| *name > last.full) && !is_taken(name)).unwrap_or_default()
}

/// `call` leads to the child module that the block is for.
pub fn block_name(call: &ModulePath, is_taken: impl Fn(&str) -> bool) -> String {
    let parts: Vec<_> = std::iter::once("tfsteady").chain(call.names().iter().map(String::as_str)).collect();
    let base = parts.join("_");
    let numbered = (2..).map(|number| format!("{base}_{number}"));
    std::iter::once(base.clone()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

pub fn is_block_name_of(call: &ModulePath, name: &str) -> bool {
    let rest = name.strip_prefix(&block_name(call, |_| false));
    rest.is_some_and(|rest| {
        rest.is_empty() || rest.strip_prefix('_').is_some_and(|number| number.parse::<usize>().is_ok())
    })
}

/// Whether the block is for the call, or for one that it leads to.
pub fn is_block_name_below(call: &ModulePath, name: &str) -> bool {
    name.strip_prefix(&block_name(call, |_| false)).is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_sorts_after_any_override() {
        assert_eq!(file_name(None, |_| false), "zz_tfsteady_override.tf");
        for last in ["override.tf", "zz_tfsteady_override.tf", "zzzzzzzzzz_override.tofu", "~é_override.tf.json"] {
            let name = file_name(FileName::parse(last).as_ref(), |_| false);
            assert!(name.as_str() > last && FileName::parse(&name).unwrap().is_override(), "{name}");
        }
    }
}

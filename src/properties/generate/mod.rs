//! Valid files in all the layouts that people write, and text that is hard to quote.

pub mod json;
pub mod native;
pub mod values;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::{collection, option};

use super::editing::EntryRequest;
use crate::language::lifecycle::{LifecycleFlag, LifecycleFlags};

const PATHS: &[&str] =
    &["tags", "name", "tags[\"a, b\"]", "tags[\"#]\"]", "disk[0].size", "disk.1.size", "größe", "labels[\"a\"]"];

fn one_of(choices: &'static [&'static str]) -> BoxedStrategy<String> {
    select(choices).prop_map(str::to_owned).boxed()
}

/// Gives the file a BOM, CRLF, tabs or no final line break, in any combination.
fn in_any_form(file: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    let rarely = || prop::bool::weighted(0.25);
    (file, rarely(), rarely(), rarely(), rarely()).prop_map(|(mut file, bom, crlf, tabs, unfinished)| {
        if tabs {
            file = file.replace("  ", "\t");
        }
        // A heredoc's last line needs its line break.
        if unfinished && !file.ends_with("EOT\n") && !file.ends_with("NIL\n") {
            file.pop();
        }
        if crlf {
            file = file.replace('\n', "\r\n");
        }
        if bom { format!("\u{feff}{file}") } else { file }
    })
}

/// Any characters, and above all those that mean something in HCL or in our comments.
pub fn awkward_text() -> impl Strategy<Value = String> {
    let marks = one_of(&[
        "a",
        "b c",
        "$",
        "%",
        "{",
        "}",
        "${",
        "%{",
        "$${",
        "~",
        "\"",
        "\\",
        "\n",
        "\r",
        "\t",
        " ",
        ", ",
        " -- ",
        "#",
        "/*",
        "*/",
        "]",
        "EOT",
        "<<EOT",
        " (tfsteady)",
        "\u{85}",
        "\u{a0}",
        "\u{2028}",
        "\u{feff}",
    ]);
    collection::vec(prop_oneof![6 => marks, 1 => any::<char>().prop_map(String::from)], 0..5)
        .prop_map(|parts| parts.concat())
}

pub fn request() -> impl Strategy<Value = EntryRequest> {
    (collection::vec(awkward_text(), 1..4), option::of(awkward_text()))
        .prop_map(|(keys, reason)| EntryRequest { keys, reason })
}

pub fn flags() -> impl Strategy<Value = LifecycleFlags> {
    collection::btree_map(select(&LifecycleFlag::ALL[..]), any::<bool>(), 1..=2)
}

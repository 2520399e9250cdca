//! Edits the values in any `.tfvars` file.

#![no_main]

use tfsteady::properties::setting::{ValueFile, set_somehow};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| set_somehow(bytes, ValueFile::Tfvars));

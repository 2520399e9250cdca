//! Edits any `.tf` file.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tfsteady::properties::editing::edit_somehow(bytes, false));

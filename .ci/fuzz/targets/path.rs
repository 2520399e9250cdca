//! Any text as an entry of `ignore_changes`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    tfsteady::properties::scanning::path_reads_back(&String::from_utf8_lossy(bytes));
});

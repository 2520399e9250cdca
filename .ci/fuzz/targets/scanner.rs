//! Any bytes as a `.tf` file.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    tfsteady::properties::scanning::native_extents_agree(bytes);
});

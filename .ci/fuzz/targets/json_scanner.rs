//! Any bytes as a `.tf.json` file.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    tfsteady::properties::scanning::json_extents_agree(bytes);
});

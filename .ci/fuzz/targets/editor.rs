//! Edits any `.tf` file.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Terraform rejects a bare CR in a string and the reference parser does not, so an edit may be refused.
    let has_bare_cr = bytes.windows(2).any(|pair| pair[0] == b'\r' && pair[1] != b'\n');
    if !has_bare_cr {
        tfsteady::properties::editing::edit_somehow(bytes, false);
    }
});

//! Writes overrides. The input is a source, a reason, a key of the module's own and keys to add, parted by `|`.

#![no_main]

use tfsteady::properties::editing::Request;
use tfsteady::properties::overriding::{handwritten_override_reads_back, override_reads_back};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let parts: Vec<_> = String::from_utf8_lossy(bytes).splitn(6, '|').map(str::to_owned).collect();
    // This word stands for text that is not known, so a block that holds it is not read, on purpose.
    if parts.iter().any(|part| part.contains("tfsteady_unknown")) {
        return;
    }
    let [source, reason, own, keys @ ..] = parts.as_slice() else { return };
    let request = Request { keys: keys.to_vec(), reason: Some(reason.clone()) };
    override_reads_back(b"", source, &Request { keys: vec![own.clone()], reason: None }, &request);
    handwritten_override_reads_back(&request);
});

//! Any bytes as a `terragrunt.hcl` that lies among its seeds, so that it can include them.

#![no_main]

const UNIT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/seeds/evaluator/unit/terragrunt.hcl");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    tfsteady::properties::evaluating::answers_are_repeatable(UNIT.as_ref(), bytes);
});

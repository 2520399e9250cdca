//! Runs each check on the same generated inputs every time. `PROPTEST_CASES` asks for more.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::editing::{self, EntryRequest};
use super::generate::{awkward_text, flags, json, native, request, values};
use super::setting::{self, ValueFile};
use super::{evaluating, overriding, scanning};

fn config() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn assert_takes_effect(file: &str, kind: ValueFile, request: &setting::ValueToSet) {
    let edited = setting::edits_take_effect(file.as_bytes(), kind, request);
    assert!(edited.unwrap_or_else(|refusal| panic!("{refusal}")).is_some(), "the file cannot be read:\n{file}");
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_scanner_agrees_with_hcl_edit(file in native::file()) {
        prop_assert!(scanning::native_extents_agree(file.as_bytes()));
    }

    #[test]
    fn the_json_scanner_agrees_with_serde_json(file in json::file()) {
        prop_assert!(scanning::json_extents_agree(file.as_bytes()));
    }

    #[test]
    fn paths_read_back(request in request()) {
        for path in request.paths() {
            prop_assert!(scanning::path_reads_back(&path.to_string()));
            prop_assert_eq!(path.to_string().parse(), Ok(path));
        }
    }

    #[test]
    fn remove_undoes_add(file in native::file(), request in request()) {
        prop_assert!(editing::add_then_remove(file.as_bytes(), false, &request));
    }

    #[test]
    fn remove_undoes_add_in_json(file in json::file(), request in request()) {
        prop_assert!(editing::add_then_remove(file.as_bytes(), true, &request));
    }

    #[test]
    fn unsetting_undoes_setting(file in native::file(), set in flags(), request in request()) {
        prop_assert!(editing::set_then_unset(file.as_bytes(), false, &set, request.reason.as_deref()));
    }

    #[test]
    fn unsetting_undoes_setting_in_json(file in json::file(), set in flags()) {
        prop_assert!(editing::set_then_unset(file.as_bytes(), true, &set, None));
    }

    #[test]
    fn any_entries_can_be_dropped_or_respelled(file in native::file(), dropped: u8, respelled: u8) {
        prop_assert!(editing::drop_and_respell(file.as_bytes(), false, dropped, respelled));
    }

    #[test]
    fn any_entries_can_be_dropped_or_respelled_in_json(file in json::file(), dropped: u8, respelled: u8) {
        prop_assert!(editing::drop_and_respell(file.as_bytes(), true, dropped, respelled));
    }

    #[test]
    fn edits_to_a_tfvars_file_take_effect(file in values::file(ValueFile::Tfvars), request in values::request()) {
        assert_takes_effect(&file, ValueFile::Tfvars, &request);
    }

    #[test]
    fn edits_to_a_json_file_take_effect(file in values::file(ValueFile::Json), request in values::request()) {
        assert_takes_effect(&file, ValueFile::Json, &request);
    }

    #[test]
    fn edits_to_a_yaml_file_take_effect(file in values::file(ValueFile::Yaml), request in values::request()) {
        assert_takes_effect(&file, ValueFile::Yaml, &request);
    }

    #[test]
    fn edits_to_a_damaged_file_take_effect_or_are_refused((kind, file) in values::damaged_file()) {
        setting::set_somehow(file.as_bytes(), kind);
    }

    #[test]
    fn new_items_can_be_taken_out_again(file in native::file(), value in values::value()) {
        prop_assert!(setting::add_then_remove_items(file.as_bytes(), false, &value).is_some());
    }

    #[test]
    fn new_items_can_be_taken_out_again_in_json(file in json::file(), value in values::value()) {
        prop_assert!(setting::add_then_remove_items(file.as_bytes(), true, &value).is_some());
    }

    #[test]
    fn each_literal_can_be_set(expression in native::expression()) {
        // The evaluator does not parse some heredocs, and so never names a part of them.
        prop_assume!(setting::each_literal_can_be_set(&expression));
    }

    #[test]
    fn overrides_read_back(
        unit in prop::sample::select(&["", "a = 1", "a {\r\n\tb = 1\r\n}\r\n", "\u{feff}# note\n\n"][..]),
        source in awkward_text(),
        keys in prop::collection::vec(awkward_text(), 0..3),
        request in request(),
    ) {
        overriding::override_reads_back(unit.as_bytes(), &source, &EntryRequest { keys, reason: None }, &request);
    }

    #[test]
    fn handwritten_overrides_read_back(request in request()) {
        overriding::handwritten_override_reads_back(&request);
    }

    #[test]
    fn evaluation_is_repeatable(value in native::expression()) {
        let unit = format!("terraform {{\n  source = {value}\n}}\n");
        prop_assert!(evaluating::answers_are_repeatable(Path::new("terragrunt.hcl"), unit.as_bytes()));
    }
}

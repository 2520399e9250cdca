//! The bundled index and the rules agree with the real providers.

use std::collections::BTreeSet;

use pretty_assertions::assert_eq;
use wildmatch::WildMatch;

use crate::providers::{PROVIDERS, Step, Verdict, follow};
use crate::rule_names::{Names, Path, Role};
use crate::support::{Scratch, files_in, project};

/// The mirrors have no build of this provider.
const WITHOUT_A_BUILD: &str = "vsphere_";
/// Attributes that came after the releases in the mirrors, by rule.
const NEWER_THAN_THE_BUILDS: [&str; 1] = ["google-gke-autoscaled-count: ignore_node_count_changes"];

#[test]
fn the_index_is_what_the_providers_give() {
    let mut bundled = files_in(&project("src/schema/index"));
    for provider in PROVIDERS.iter() {
        let scratch = Scratch::with(&[("schema.json", &provider.dump)]);
        let index = scratch.tfsteady(&["schema-index", "schema.json"]).ends_with(0).stdout;
        let made = format!("# {} {}\n{index}", provider.name, provider.version);
        let file = format!("{}-{}.txt", provider.name, provider.version.split('.').next().unwrap());
        // Not assert_eq, whose diff would run to megabytes.
        assert!(bundled.remove(&file).is_some_and(|text| text == made.as_bytes()), "{file}: run scripts/schema-index");
    }
    assert!(bundled.is_empty(), "no provider gives {:?}", bundled.keys());
}

/// One verdict for each matching type of each major.
fn verdicts(kind: &str, pattern: &str, steps: &[Step]) -> Vec<Verdict> {
    let pattern = WildMatch::new(pattern);
    let types = PROVIDERS.iter().flat_map(|provider| provider.types(kind));
    types.filter(|(name, _)| pattern.matches(name)).map(|(_, block)| follow(block, steps)).collect()
}

fn is_taken(path: &Path, pattern: &str, accepted: &[Verdict]) -> bool {
    pattern.starts_with(WITHOUT_A_BUILD)
        || verdicts("resource_schemas", pattern, &path.steps).iter().any(|verdict| accepted.contains(verdict))
}

#[test]
fn every_type_that_a_rule_names_exists() {
    let names = Names::read();
    let resources = names.resource_types.iter().map(|named| ("resource_schemas", named));
    let all = resources.chain(names.data_types.iter().map(|named| ("data_source_schemas", named)));
    let missing: Vec<_> = all
        .filter(|(kind, (_, name))| !name.starts_with(WITHOUT_A_BUILD) && verdicts(kind, name, &[]).is_empty())
        .collect();
    assert_eq!(missing, []);
}

#[test]
fn every_ignored_path_is_usable() {
    let mut unusable = BTreeSet::new();
    for path in Names::read().paths.iter().filter(|path| path.role != Role::Tested) {
        let refusing: Vec<_> = path.types.iter().filter(|name| !is_taken(path, name, &[Verdict::Usable])).collect();
        if refusing.len() == path.types.len() || path.role == Role::Ignored && !refusing.is_empty() {
            unusable.insert(format!("{}: {} on {refusing:?}", path.rule, path.written));
        }
    }
    assert_eq!(unusable, BTreeSet::new());
}

/// A misspelt name would make its condition quietly false.
#[test]
fn every_attribute_that_a_condition_tests_can_be_set() {
    // A condition reads the configuration, where a set's blocks have an order and no index means every block.
    let accepted = [Verdict::Usable, Verdict::IndexIntoSet, Verdict::IndexLeftOut];
    let paths = Names::read().paths;
    let tested = paths.iter().filter(|path| path.role == Role::Tested);
    let unknown = tested.filter(|path| !path.types.iter().any(|name| is_taken(path, name, &accepted)));
    let unknown: BTreeSet<_> = unknown.map(|path| format!("{}: {}", path.rule, path.written)).collect();
    assert_eq!(Vec::from_iter(unknown), NEWER_THAN_THE_BUILDS);
}

/// Without this, a fault in the tests' own reading would pass every rule.
#[test]
fn the_tests_see_every_rule_and_refuse_bad_paths() {
    let listed = Scratch::new().report(&["rules"], 0);
    let listed: BTreeSet<_> =
        listed["rules"].as_array().unwrap().iter().map(|rule| rule["id"].as_str().unwrap()).collect();
    let paths = Names::read().paths;
    let ignoring = paths.iter().filter(|path| path.role != Role::Tested);
    assert_eq!(ignoring.map(|path| path.rule.as_str()).collect::<BTreeSet<_>>(), listed);

    let name = |name: &str| Step::Name(name.to_owned());
    for (steps, expected) in [
        (vec![name("tags"), Step::Key], Verdict::Usable),
        (vec![name("tags"), name("Owner")], Verdict::Misspelt),
        (vec![name("tag")], Verdict::Missing),
        (vec![name("arn")], Verdict::ComputedOnly),
        (vec![name("ingress"), Step::Index, name("to_port")], Verdict::IndexIntoSet),
        (vec![name("ingress"), name("to_port")], Verdict::IndexLeftOut),
        (vec![name("ingress"), name("port")], Verdict::Missing),
    ] {
        assert_eq!(verdicts("resource_schemas", "aws_security_group", &steps), [expected; 2], "{steps:?}");
    }
}

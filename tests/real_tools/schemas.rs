//! The bundled index and the rules agree with the real providers.

use std::collections::BTreeSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use pretty_assertions::assert_eq;
use serde_json::json;
use wildmatch::WildMatch;

use crate::providers::{self, INDEXED_WITHOUT_A_BUILD, PROVIDERS, Step, Verdict, follow};
use crate::rule_names::{Names, Path, Role};
use crate::support::{Scratch, files_in, project};
use crate::tools::scratch;

/// Types that neither the mirrors nor the index have: whole providers, cloudflare 4, and github 6.
const WITHOUT_A_SCHEMA: [&str; 9] = [
    "digitalocean_*",
    "hcloud_*",
    "mongodbatlas_*",
    "pagerduty_*",
    "proxmox_*",
    "tls_*",
    "cloudflare_record",
    "cloudflare_worker_script",
    "github_repository_pages",
];
/// Attributes that came after the releases in the mirrors, by rule.
const NEWER_THAN_THE_BUILDS: [&str; 1] = ["google-gke-autoscaled-count: ignore_node_count_changes"];
/// Entries that came after those releases. A rule writes them only where the block sets them.
const IGNORED_AND_NEWER: [&str; 2] = ["github-imported-secret: value", "github-imported-secret: value_encrypted"];

#[test]
fn the_index_is_what_the_providers_give() {
    let mut bundled = files_in(&project("src/config/schema/index"));
    for provider in PROVIDERS.iter() {
        let scratch = Scratch::with(&[("schema.json", &provider.dump)]);
        let index = scratch.tfsteady(&["schema-index", "schema.json"]).ends_with(0).stdout;
        let made = format!("# {} {}\n{index}", provider.name, provider.version);
        let file = format!("{}-{}.txt", provider.name, provider.major());
        // Not assert_eq, whose diff would run to megabytes.
        assert!(bundled.remove(&file).is_some_and(|text| text == made.as_bytes()), "{file}: run scripts/schema-index");
    }
    assert_eq!(bundled.keys().collect::<Vec<_>>(), INDEXED_WITHOUT_A_BUILD);
}

/// Runs `scripts/schema-index` on these files, and gives the index that it writes.
fn indexed(files: &[(&str, &str)], arguments: &[&str], index: &str) -> String {
    let mut scratch = scratch();
    scratch.env.insert("TFSTEADY".to_owned(), crate::support::TFSTEADY.to_owned());
    files.iter().for_each(|(name, text)| scratch.write(name, text));
    let script = project("scripts/schema-index");
    scratch.run("python3", &[&[script.to_str().unwrap(), "--output", "."], arguments].concat()).ends_with(0);
    String::from_utf8(scratch.files().remove(index).unwrap()).unwrap()
}

#[test]
fn the_script_reads_the_export_of_azurerm() {
    let text = json!({ "type": "TypeString", "optional": true });
    let inner = json!({ "schema": { "key": text, "url": { "type": "TypeString", "computed": true } } });
    let fields = json!({
        "as_attribute": { "type": "TypeList", "configMode": "Auto", "optional": true, "computed": true, "elem": inner },
        "block": { "type": "TypeList", "optional": true, "elem": inner },
        "exported": { "type": "TypeList", "computed": true, "elem": inner },
        "key": text,
        "rule": { "type": "TypeSet", "required": true, "elem": inner },
        "tags": { "type": "TypeMap", "optional": true, "elem": { "type": "TypeString" } },
    });
    let resources = json!({ "azurerm_a": { "schema": fields, "timeouts": { "read": 5 } } });
    let export = json!({ "providerSchema": { "resources": resources } }).to_string();
    let files = [("export.json", export.as_str()), ("earlier", "# azurerm 8.0.0\nazurerm_a {block:l{key*} key}\n")];
    assert_eq!(
        indexed(&files, &["azurerm", "9.1.0", "export.json", "earlier"], "azurerm-9.txt"),
        "# azurerm 9.1.0\n\
         azurerm_a {as_attribute?:l{key url} block:l{key* url!} exported! id? key rule:s tags:m timeouts:{read}}\n"
    );
}

#[test]
fn the_script_reads_generated_pages() {
    let page = [
        "# acme_a",
        "- `example` (String) This is before the schema.",
        "## Schema",
        "### Required",
        "- `token` (String, Sensitive) A token (short-lived).",
        "### Optional",
        "- `headers` (Map of List of String)",
        "- `origins` (Attributes List, Deprecated)",
        "### Read-Only",
        "- `id` (String)",
        "### Nested Schema for `origins`",
        "Optional:",
        "- `tls` (Attributes)",
        "### Nested Schema for `origins.tls`",
        "Required:",
        "- `ciphers` (Set of String)",
        "Read-Only:",
        "- `status` (String)",
    ];
    assert_eq!(
        indexed(&[("docs/a.md", &page.join("\n\n"))], &["pages", "acme", "2.0.1", "docs"], "acme-2.txt"),
        "# acme 2.0.1\nacme_a {headers:ml id! origins:l{tls:{ciphers:s status!}} token*}\n"
    );
}

#[test]
fn the_script_reads_a_cdktf_package() {
    let form = |name: &str, is_block: bool, collection: &str, storage: &str| {
        format!(
            "{name}: {{\n value: x,\n isBlock: {is_block},\n type: \"{collection}\",\n storageClassType: \"{storage}\",\n"
        )
    };
    let member = |name: &str, computed: bool, optional: bool, declaration: &str| {
        format!("  // {name} - computed: {computed}, optional: {optional}, required: false\n  {declaration}\n")
    };
    let source = [
        "export interface ADisk {\n".to_owned(),
        form("password", false, "simple", "string"),
        "export class ADiskOutputReference extends cdktf.ComplexObject {\n".to_owned(),
        member("password", false, true, ""),
        member("uuid", true, false, ""),
        "export class A extends cdktf.TerraformResource {\n  tfResourceType = \"vsphere_a\";\n".to_owned(),
        member("disk", false, true, "private _disk = new ADiskList(this, \"disk\", false);"),
        member("grid", false, true, ""),
        member("notes", true, true, ""),
        member("rule", false, true, "private _rule = new ADiskOutputReference(this, \"rule\");"),
        member("tags", false, true, ""),
        form("disk", true, "list", "ADiskList"),
        form("grid", false, "list", "stringListList"),
        form("notes", false, "map", "stringMap"),
        form("rule", true, "set", "ADiskList"),
        form("tags", false, "set", "stringList"),
    ];
    let map = json!({ "sourcesContent": [source.concat()] }).to_string();
    let script = format!("//# sourceMappingURL=data:application/json;base64,{}", STANDARD.encode(map));
    let package = json!({ "cdktf": { "provider": { "name": "vmware/vsphere", "version": "9.0.1" } } }).to_string();
    assert_eq!(
        indexed(&[("p/package.json", &package), ("p/lib/a/index.js", &script)], &["cdktf", "p"], "vsphere-9.txt"),
        "# vsphere 9.0.1\nvsphere_a {disk:l{password* uuid!} grid:ld notes?:m rule:s tags:s}\n"
    );
}

fn has_no_schema(name: &str) -> bool {
    WITHOUT_A_SCHEMA.iter().any(|pattern| WildMatch::new(pattern).matches(name))
}

/// One verdict for each matching type of each major.
fn verdicts(kind: &str, pattern: &str, steps: &[Step]) -> Vec<Verdict> {
    let pattern = WildMatch::new(pattern);
    let types = providers::all().flat_map(|provider| provider.types(kind));
    types.filter(|(name, _)| pattern.matches(name)).map(|(_, block)| follow(block, steps)).collect()
}

fn is_taken(path: &Path, pattern: &str, accepted: &[Verdict]) -> bool {
    has_no_schema(pattern)
        || verdicts("resource_schemas", pattern, &path.steps).iter().any(|verdict| accepted.contains(verdict))
}

#[test]
fn every_type_that_a_rule_names_exists() {
    let names = Names::read();
    let resources = names.resource_types.iter().map(|named| ("resource_schemas", named));
    let all = resources.chain(names.data_types.iter().map(|named| ("data_source_schemas", named)));
    let missing: Vec<_> =
        all.filter(|(kind, (_, name))| !has_no_schema(name) && verdicts(kind, name, &[]).is_empty()).collect();
    assert_eq!(missing, []);
}

#[test]
fn every_ignored_path_is_usable() {
    let mut unusable = BTreeSet::new();
    for path in Names::read().paths.iter().filter(|path| path.role != Role::Tested) {
        if path.role == Role::IgnoredIfSet && IGNORED_AND_NEWER.contains(&&*format!("{}: {}", path.rule, path.written))
        {
            continue;
        }
        let refusing: Vec<_> = path.types.iter().filter(|name| !is_taken(path, name, &[Verdict::Usable])).collect();
        if refusing.len() == path.types.len() || path.role == Role::Ignored && !refusing.is_empty() {
            unusable.insert(format!("{}: {} on {refusing:?}", path.rule, path.written));
        }
    }
    assert_eq!(unusable, BTreeSet::new());
}

/// A provider that is not pinned is taken to be of the newest major, so one that fits is not enough.
#[test]
fn every_ignored_path_is_usable_in_the_newest_major() {
    let mut unusable = BTreeSet::new();
    for path in Names::read().paths.iter().filter(|path| path.role != Role::Tested) {
        for name in &path.types {
            let majors = providers::all().filter_map(|provider| {
                let (_, block) = provider.types("resource_schemas").find(|(each, _)| *each == name)?;
                Some((provider.major(), follow(block, &path.steps)))
            });
            match (majors.max_by_key(|(major, _)| *major), path.role) {
                // A block cannot set what its type does not have.
                (None | Some((_, Verdict::Usable)), _) | (Some((_, Verdict::Missing)), Role::IgnoredIfSet) => {}
                (Some(found), _) => {
                    unusable.insert(format!("{}: {} on {name}: {found:?}", path.rule, path.written));
                }
            }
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
    // Every resource takes the meta-arguments, and no schema lists them.
    let tested =
        paths.iter().filter(|path| path.role == Role::Tested && !["count", "for_each"].contains(&&*path.written));
    let unknown = tested.filter(|path| !path.types.iter().any(|name| is_taken(path, name, &accepted)));
    let unknown: BTreeSet<_> = unknown.map(|path| format!("{}: {}", path.rule, path.written)).collect();
    assert_eq!(unknown.into_iter().collect::<Vec<_>>(), NEWER_THAN_THE_BUILDS);
}

/// A misspelt exemption would let the rule ignore a value that is there to force a change.
#[test]
fn every_exemption_matches_an_argument() {
    let is_argument = |exemption: &str| {
        let (of_type, name) = exemption.split_once('.').unwrap();
        let (of_type, name) = (WildMatch::new(of_type), WildMatch::new(name));
        let types = providers::all().flat_map(|provider| provider.types("resource_schemas"));
        let blocks = types.filter(|(each, _)| of_type.matches(each)).map(|(_, block)| block);
        blocks.filter_map(|block| block["attributes"].as_object()).flatten().any(|(each, _)| name.matches(each))
    };
    let mut exemptions = Names::read().exemptions;
    assert!(!exemptions.is_empty());
    exemptions.retain(|(_, exemption)| !is_argument(exemption));
    assert_eq!(exemptions, []);
}

/// Without this, a fault in the tests' own reading would pass every rule.
#[test]
fn the_tests_see_every_rule_and_refuse_bad_paths() {
    let listed = Scratch::new().report(&["rules"], 0);
    let listed: BTreeSet<_> =
        listed["rules"].as_array().unwrap().iter().map(|rule| rule["id"].as_str().unwrap()).collect();
    let names = Names::read();
    assert_eq!(names.resource_types.iter().map(|(rule, _)| rule.as_str()).collect::<BTreeSet<_>>(), listed);
    let ignoring = names.paths.iter().filter(|path| path.role != Role::Tested).map(|path| path.rule.as_str());
    let ignoring = ignoring.chain(names.advising.iter().map(String::as_str));
    // One only sets `prevent_destroy`, and the other finds its paths in the configuration.
    assert_eq!(ignoring.chain(["protect-stateful", "timestamp-values"]).collect::<BTreeSet<_>>(), listed);
    assert!(names.resource_types.contains(&("protect-stateful".to_owned(), "google_storage_bucket".to_owned())));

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
    for (steps, expected) in [
        (vec![name("settings"), name("ipv4_only")], Verdict::Usable),
        (vec![name("settings"), name("ipv5_only")], Verdict::Missing),
        (vec![name("proxiable")], Verdict::ComputedOnly),
        (vec![name("tags"), Step::Index], Verdict::IndexIntoSet),
    ] {
        assert_eq!(verdicts("resource_schemas", "cloudflare_dns_record", &steps), [expected], "{steps:?}");
    }
}

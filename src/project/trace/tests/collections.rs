//! The smallest edit to a map, a list, a set, nested blocks and JSON in a text.

use super::*;

#[test]
fn one_key_of_a_map_is_changed_added_or_taken_out() {
    let text = "locals {\n  tags = {\n    A = \"1\"\n    B = \"1\"\n  }\n}\n".to_owned()
        + &resource("  tags = merge(local.tags, {})");
    let project = project(&[("main.tf", &text)]);
    let planned = || json!({"A": "1", "B": "1"});
    assert_eq!(
        project.adopt("t.x", "tags", planned(), json!({"A": "1", "B": "2"})),
        "main.tf | -B = \"1\" | +B = \"2\""
    );
    assert_eq!(project.adopt("t.x", "tags[\"A\"]", json!("1"), Json::Null), "main.tf | -A = \"1\"");
    assert_eq!(project.adopt("t.x", "tags", planned(), json!({"A": "1"})), "main.tf | -B = \"1\"");
    assert!(project.adopt("t.x", "tags[\"C\"]", Json::Null, json!("x")).ends_with("merge(local.tags, { C = \"x\" })"));
}

#[test]
fn a_new_key_goes_into_the_map_that_reaches_only_this_resource() {
    let module = "variable \"tags\" {}\nvariable \"x_tags\" {\n  default = {}\n}\n".to_owned()
        + &resource("  tags = merge({ Name = t.y.id }, var.tags, var.x_tags)")
        + "resource \"t\" \"y\" {\n  tags = var.tags\n}\n";
    let project = with_installed("  tags   = { A = \"1\" }\n", &module);
    let told = project.adopt("module.m.t.x", "tags[\"C\"]", Json::Null, json!("x"));
    assert_eq!(told, "main.tf | +x_tags = { | +C = \"x\" | +}");
    let told = project.adopt("module.m.t.x", "tags[\"A\"]", json!("1"), json!("2"));
    assert_eq!(told, "Resource module.m.t.y at main.tf:6");
}

#[test]
fn keys_that_are_added_to_a_missing_map_share_it() {
    let drifts = ["A", "B"].map(|key| drift("t.x", &format!("tags[\"{key}\"]"), Json::Null, json!("1")));
    let told = project(&[("main.tf", &resource("  size = 1"))]).adopt_all(&drifts);
    assert_eq!(told, "main.tf | +tags = { | +A = \"1\" | +B = \"1\" | +}");
}

#[test]
fn a_list_gets_the_real_order() {
    let project = project(&[("main.tf", &resource("  input = [\"c\", \"a\"]"))]);
    for (real, expected) in [
        (json!(["c", "b"]), "[\"c\", \"b\"]"),
        (json!(["c", "b", "a"]), "[\"c\", \"b\", \"a\"]"),
        (json!(["a"]), "[\"a\"]"),
        (json!(["a", "c"]), "[\"a\", \"c\"]"),
    ] {
        let told = project.adopt_input(json!(["c", "a"]), real);
        assert!(told.ends_with(&format!("+input = {expected}")), "{told}");
    }
}

#[test]
fn a_set_keeps_the_order_of_the_code() {
    for (written, expected) in [
        ("toset([\"c\", \"a\"])", ["toset([\"c\", \"d\"])", "toset([\"c\", \"a\", \"b\"])", "toset([\"c\"])"]),
        (
            "concat([\"c\"], [\"a\"])",
            ["concat([\"c\"], [\"d\"])", "concat([\"c\"], [\"a\", \"b\"])", "concat([\"c\"], [])"],
        ),
    ] {
        let project = project(&[("main.tf", &resource(&format!("  input = {written}")))]);
        for (real, expected) in [json!(["c", "d"]), json!(["a", "b", "c"]), json!(["c"])].into_iter().zip(expected) {
            let told = project.adopt_input(json!(["a", "c"]), real);
            assert!(told.ends_with(&format!("+input = {expected}")), "{expected}: {told}");
        }
    }
}

fn rules(ports: &[u32]) -> Json {
    ports.iter().map(|port| json!({"port": port, "kind": "tcp", "note": "", "groups": []})).collect()
}

#[test]
fn a_block_in_a_set_is_found_by_its_contents() {
    let rule = |port| format!("  rule {{\n    port = {port}\n    kind = \"tcp\"\n  }}\n");
    let project = project(&[("main.tf", &resource(&(rule(80) + &rule(22))))]);
    let adopt = |real| project.adopt("t.x", "rule", rules(&[22, 80]), rules(real));
    assert_eq!(adopt(&[80, 2222]), "main.tf | -port = 22 | +port = 2222");
    assert_eq!(adopt(&[80]), "main.tf | -rule { | -port = 22 | -kind = \"tcp\" | -}");
    let told = adopt(&[22, 443, 80]);
    assert!(told.contains("+rule {") && told.contains("+port = 443") && !told.contains(['-', '[']), "{told}");
}

#[test]
fn a_dynamic_block_is_changed_through_its_collection() {
    let module =
        "variable \"rules\" {\n  type = set(object({ number = number, kind = optional(string, \"tcp\") }))\n}\n"
            .to_owned()
            + &resource(
                "dynamic \"rule\" {\nfor_each = var.rules\ncontent {\nport = rule.value.number\nkind = try(rule.value.kind, \"tcp\")\n}\n}",
            );
    let project = with_installed("  rules = [\n    { number = 80 },\n    { number = 22 },\n  ]\n", &module);
    let adopt = |real| project.adopt("module.m.t.x", "rule", rules(&[22, 80]), rules(real));
    assert_eq!(adopt(&[80, 2222]), "main.tf | -{ number = 22 }, | +{ number = 2222 },");
    assert_eq!(adopt(&[22]), "main.tf | -{ number = 80 },");
    assert!(adopt(&[22, 443, 80]).contains("number = 443"), "{}", adopt(&[22, 443, 80]));
}

#[test]
fn tag_blocks_are_changed_through_their_map() {
    let module = "variable \"tags\" {}\n".to_owned()
        + &resource(
            "dynamic \"tag\" {\nfor_each = merge({ Name = \"n\" }, var.tags)\ncontent {\nkey = tag.key\nvalue = tag.value\nis_passed = true\n}\n}",
        );
    let project = with_installed("  tags = {\n    A = \"1\"\n  }\n", &module);
    let tags = |all: &[(&str, &str)]| {
        all.iter().map(|(key, value)| json!({"key": key, "value": value, "is_passed": true})).collect()
    };
    let adopt = |real| project.adopt("module.m.t.x", "tag", tags(&[("A", "1"), ("Name", "n")]), tags(real));
    assert_eq!(adopt(&[("A", "2"), ("Name", "n")]), "main.tf | -A = \"1\" | +A = \"2\"");
    assert_eq!(adopt(&[("A", "1"), ("B", "2"), ("Name", "n")]), "main.tf | +B = \"2\"");
    assert_eq!(adopt(&[("Name", "n")]), "main.tf | -tags = { | -A = \"1\" | -} | +tags   = {}");
    assert_eq!(adopt(&[("B", "2"), ("Name", "n")]), "main.tf | -A = \"1\" | +B = \"2\"");
}

#[test]
fn one_value_inside_json_is_changed() {
    let [planned, real] = [1, 2].map(|cpu| json!([{"cpu": cpu, "id": "i-1", "ports": []}]).to_string());
    let encoded =
        "locals {\n  cpu = 1\n}\n".to_owned() + &resource("  input = jsonencode([{ id = t.y.id, cpu = local.cpu }])");
    assert_eq!(project(&[("main.tf", &encoded)]).adopt_input(&*planned, &*real), "main.tf | -cpu = 1 | +cpu = 2");

    let text = "[{\n  \"id\":  \"i-1\",\n  \"cpu\": 1\n}]\n";
    let heredoc = project(&[("main.tf", &resource(&format!("  input = <<EOT\n{text}EOT")))]);
    assert_eq!(heredoc.adopt_input(&*planned, &*real), "main.tf | -\"cpu\": 1 | +\"cpu\": 2");
    let file = project(&[("main.tf", &resource("  input = file(\"c.json\")")), ("c.json", text)]);
    assert_eq!(file.adopt_input(planned, real), "c.json | -\"cpu\": 1 | +\"cpu\": 2");
}

#[test]
fn a_new_block_leaves_out_what_the_provider_fills_in() {
    let disk = |size: u32| json!({"size": size, "is_kept": false, "volume_id": format!("v-{size}")});
    let project = project(&[("main.tf", &resource("  disk {\n    size = 1\n  }"))]);
    let told = project.adopt("t.x", "disk", json!([disk(1)]), json!([disk(1), disk(2)]));
    assert!(told.contains("+size = 2") && !told.contains("is_kept") && !told.contains("volume_id"), "{told}");
}

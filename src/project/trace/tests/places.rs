//! Where a scalar is written.

use super::*;

#[test]
fn a_literal_in_the_block_keeps_its_comment_and_its_type() {
    let project = project(&[("main.tf", &resource("  input = 7 # Days."))]);
    assert_eq!(project.adopt_input("7", "365"), "main.tf | -input = 7 # Days. | +input = 365 # Days.");
    let traced = project.trace(&[drift("t.x", "input", json!(7), json!(8))]).remove(0);
    assert_eq!(traced.written_at.unwrap().line, 2);
    let edit = traced.edits.unwrap().edits.remove(0);
    assert_eq!(edit.line, 2);
}

#[test]
fn the_trail_leads_through_each_form_that_passes_a_value_on() {
    for (expression, changed) in [
        ("local.m.a", "m = { a = 9, b = 1 }"),
        ("local.m[\"b\"]", "m = { a = 1, b = 9 }"),
        ("\"${(local.l[1])}\"", "l = [1, 9]"),
        ("local.yes ? local.l[0] : local.l[1]", "l = [9, 1]"),
        ("!local.yes ? local.l[0] : local.l[1]", "l = [1, 9]"),
        ("{ for k, v in local.m : upper(k) => v if k != \"a\" }.B", "m = { a = 1, b = 9 }"),
        ("merge({ a = 5 }, local.m, { b = 5 }).a", "m = { a = 9, b = 1 }"),
        ("lookup(local.m, \"b\", 5)", "m = { a = 1, b = 9 }"),
        ("try(local.m.a, 5)", "m = { a = 9, b = 1 }"),
        ("coalesce(local.m.a, 5)", "m = { a = 9, b = 1 }"),
        ("tonumber(tostring(tomap(local.m).a))", "m = { a = 9, b = 1 }"),
        ("element(flatten([concat([0], local.l)]), 2)", "l = [1, 9]"),
        ("values(zipmap([\"x\", \"y\"], local.l))[0]", "l = [9, 1]"),
        ("one([local.m][*].b)", "m = { a = 1, b = 9 }"),
        ("jsondecode(jsonencode(local.m)).b", "m = { a = 1, b = 9 }"),
        ("local.yes ? local.m.a : t.other.id", "m = { a = 9, b = 1 }"),
    ] {
        let text = "locals {\n  m = { a = 1, b = 1 }\n  l = [1, 1]\n\n  yes = true\n}\n".to_owned();
        let told = project(&[("main.tf", &(text + &resource(&format!("  input = {expression}"))))]).adopt_input(1, 9);
        assert!(told.ends_with(&format!("| +{changed}")), "{expression}: {told}");
    }
}

#[test]
fn a_literal_inside_an_expression_is_edited_where_it_stands() {
    let project = project(&[("main.tf", &resource("  input = 1 < 2 ? merge({ a = -1 }, {}).a : -1"))]);
    assert!(project.adopt_input(-1, 3).ends_with("+input = 1 < 2 ? merge({ a = 3 }, {}).a : -1"));
}

#[test]
fn a_fallback_is_replaced_by_a_new_key() {
    for expression in [
        "lookup(local.m, \"c\", 1)",
        "try(local.m.c, 1)",
        "try(local.m[\"c\"], local.m.a)",
        "coalesce(lookup(local.m, \"c\", null), 1)",
    ] {
        let text = "locals {\n  m = { a = 1 }\n}\n".to_owned() + &resource(&format!("  input = {expression}"));
        assert_eq!(
            project(&[("main.tf", &text)]).adopt_input(1, 9),
            "main.tf | -m = { a = 1 } | +m = { a = 1, c = 9 }"
        );
    }
}

#[test]
fn one_instance_of_for_each_has_its_own_literal() {
    let text = "locals {\n  disks = {\n    a = { size = 25 }\n    b = { size = 25 }\n  }\n}\n".to_owned()
        + &resource("  for_each = local.disks\n  input    = each.value.size");
    let told = project(&[("main.tf", &text)]).adopt("t.x[\"b\"]", "input", json!(25), json!(100));
    assert_eq!(told, "main.tf | -b = { size = 25 } | +b = { size = 100 }");
}

#[test]
fn the_trail_leads_out_of_one_module_and_into_another() {
    let root = "module \"a\" {\n  source = \"./a\"\n  given  = \"small\"\n}\n\
        module \"m\" {\n  source = \"./m\"\n  count  = 1\n  size   = module.a.size\n}\n";
    let passing = "variable \"given\" {}\noutput \"size\" {\n  value = var.given\n}\n";
    let project = project(&[("main.tf", root), ("a/main.tf", passing), ("m/main.tf", SIZED)]);
    let told = project.adopt("module.m[0].t.x", "input", json!("small"), json!("large"));
    assert_eq!(told, "main.tf | -given  = \"small\" | +given  = \"large\"");
}

#[test]
fn a_default_of_a_remote_module_becomes_an_argument() {
    let told = with_installed("", SIZED).adopt("module.m.t.x", "input", json!("small"), json!("large"));
    assert_eq!(told, "main.tf | +size   = \"large\"");
}

#[test]
fn a_new_argument_holds_all_of_the_default() {
    let module = "variable \"disk\" {\n  default = { size = 1, kind = \"a\", iops = 1 }\n}\n".to_owned()
        + &resource("  size = var.disk.size\n  kind = var.disk.kind\n  iops = var.disk.iops");
    let told = with_installed("", &module).adopt_all(&[
        drift("module.m.t.x", "size", json!(1), json!(2)),
        drift("module.m.t.x", "iops", json!(1), json!(3)),
    ]);
    assert_eq!(told, "main.tf | +disk = { | +iops = 3 | +kind = \"a\" | +size = 2 | +}");
}

#[test]
fn an_optional_attribute_is_added_to_the_one_object() {
    let module =
        "variable \"disks\" {\n  type = map(object({ size = optional(number, 25), kind = optional(string) }))\n}\n"
            .to_owned()
            + &resource("  for_each = var.disks\n  size = each.value.size\n  kind = each.value.kind");
    let project = with_installed("  disks = {\n    a = {}\n    b = { size = 1 }\n  }\n", &module);
    assert_eq!(
        project.adopt("module.m.t.x[\"a\"]", "size", json!(25), json!(9)),
        "main.tf | -a = {} | +a = { | +size = 9 | +}"
    );
    let told = project.adopt("module.m.t.x[\"b\"]", "kind", json!("gp2"), json!("gp3"));
    assert_eq!(told, "main.tf | -b = { size = 1 } | +b = { size = 1, kind = \"gp3\" }");
}

#[test]
fn what_a_remote_module_falls_back_on_is_replaced_from_the_call() {
    for (expression, argument) in [
        ("var.size != null ? var.size : 1", "+size   = 9"),
        ("coalesce(var.size, 1)", "+size   = 9"),
        ("try(var.more.disk.size, 1)", "+size = 9"),
        ("merge({ size = 1 }, var.more).size", "+size = 9"),
    ] {
        let module = "variable \"size\" {\n  default = null\n}\nvariable \"more\" {\n  default = {}\n}\n".to_owned()
            + &resource(&format!("  input = {expression}"));
        let told = with_installed("", &module).adopt("module.m.t.x", "input", json!(1), json!(9));
        assert!(told.starts_with("main.tf") && told.contains(argument), "{expression}: {told}");
    }
}

#[test]
fn a_data_file_is_edited_in_its_own_format() {
    for (name, function, text, expected) in [
        ("c.json", "jsondecode", "{\n  \"dev\": {\"n\": 3},\n  \"prod\": {\"n\": 3}\n}\n", "+\"prod\": {\"n\": 8}"),
        ("c.yaml", "yamldecode", "dev:\n  \"n\": 3\nprod:\n  \"n\": 3 # Busy.\n", "+\"n\": 8 # Busy."),
    ] {
        let code = resource(&format!("  input = {function}(file(\"${{path.module}}/{name}\")).prod.n"));
        let told = project(&[("main.tf", &code), (name, text)]).adopt_input(3, 8);
        assert!(told.starts_with(name) && told.ends_with(expected), "{told}");
    }
}

#[test]
fn a_file_in_json_syntax_is_edited() {
    let text = "{\n\"locals\": {\"m\": {\"a\": [1, 1]}},\n\"resource\": {\"t\": {\"x\": {\"input\": \"${local.m.a[1]}\"}}}\n}\n";
    assert!(project(&[("main.tf.json", text)]).adopt_input(1, 9).ends_with("+\"locals\": {\"m\": {\"a\": [1, 9]}},"));
}

#[test]
fn the_override_that_is_in_force_is_edited() {
    let project = project(&[("main.tf", &resource("  input = 1")), ("override.tf", &resource("  input = 2"))]);
    assert_eq!(project.adopt_input(2, 3), "override.tf | -input = 2 | +input = 3");
}

#[test]
fn the_workspace_picks_the_literal() {
    let text =
        "locals {\n  m = { dev = 1, prod = 1 }\n}\n".to_owned() + &resource("  input = local.m[terraform.workspace]");
    let project = project(&[("main.tf", &text)]);
    assert_eq!(project.adopt_input(1, 9), "Computed at main.tf:5");
    assert!(TestProject { workspace: Some("prod"), ..project }.adopt_input(1, 9).ends_with("{ dev = 1, prod = 9 }"));
}

#[test]
fn the_plan_says_which_instances_an_unknown_count_has() {
    let project = project(&[("main.tf", &resource("  count = data.t.d.is_on ? 1 : 0\n  input = 1"))]);
    assert_eq!(project.adopt("t.x[0]", "input", json!(1), json!(9)), "main.tf | -input = 1 | +input = 9");
}

#[test]
fn what_an_import_leaves_out_is_added() {
    let project = project(&[("main.tf", &resource("  id = 1"))]);
    assert_eq!(
        project.adopt("t.x", "name", Json::Null, json!("web")),
        "main.tf | -id = 1 | +id   = 1 | +name = \"web\""
    );
    assert_eq!(project.adopt("t.x", "ip", json!("a"), json!("a")), "main.tf | +ip = \"a\"");
    assert_eq!(project.adopt("t.x", "id", json!(1), json!(1)), "");
    let told = project.adopt_all(&[
        drift("t.x", "disk[0].size", Json::Null, json!(1)),
        drift("t.x", "disk[0].kind", Json::Null, json!("a")),
    ]);
    assert_eq!(told.matches("disk {").count(), 1, "{told}");
    assert!(told.contains("+size = 1") && told.contains("+kind = \"a\""), "{told}");
}

#[test]
fn a_real_null_takes_the_argument_out() {
    let own = project(&[("main.tf", &resource("  input = 1\n  other = 2"))]);
    assert_eq!(own.adopt_input(1, Json::Null), "main.tf | -input = 1");
    let module = SIZED.replace("\"small\"", "null");
    let told = with_installed("  size   = 1\n", &module).adopt("module.m.t.x", "input", json!(1), Json::Null);
    assert_eq!(told, "main.tf | -size   = 1");
    let told = with_installed("  size   = 1\n", SIZED).adopt("module.m.t.x", "input", json!(1), Json::Null);
    assert_eq!(told, "main.tf | -size   = 1 | +size   = null");
}

#[test]
fn a_thousand_values_in_one_map_are_adopted_together() {
    let entries: String = (0..1000).map(|each| format!("  d{each} = {{ size = 25 }}\n")).collect();
    let code = format!("{BACKEND}variable \"disks\" {{\n  type = map(object({{ size = number }}))\n}}\n")
        + &resource("  for_each = var.disks\n  input    = each.value.size");
    let project = project(&[("main.tf", &code), ("terraform.tfvars", &format!("disks = {{\n{entries}}}\n"))]);
    let drifts: Vec<_> =
        (0..1000).map(|each| drift(&format!("t.x[\"d{each}\"]"), "input", json!(25), json!(100 + each))).collect();
    let told = project.adopt_all(&drifts);
    assert_eq!(told.matches("| +d").count(), 1000);
    assert!(told.contains("= { size = 1099 }"));
}

#[test]
fn one_of_a_folder_of_data_files_is_edited() {
    let all = "{ for name in fileset(path.module, \"teams/*.yaml\") : name => yamldecode(file(name)) }";
    let code = resource(&format!("  for_each = {all}\n  input = each.value.size"));
    let project = project(&[("main.tf", &code), ("teams/a.yaml", "size: 1\n"), ("teams/b.yaml", "size: 1\n")]);
    assert_eq!(
        project.adopt("t.x[\"teams/b.yaml\"]", "input", json!(1), json!(2)),
        "teams/b.yaml | -size: 1 | +size: 2"
    );
}

//! What is not adopted, and why.

use super::*;
use crate::system::limits;

const SHARED: &str = "locals {\n  n = 1\n}\nresource \"t\" \"x\" {\n  input = local.n\n}\n";

fn beside(other: &str) -> String {
    project(&[("main.tf", &format!("{SHARED}{other}\n"))]).adopt_input(1, 2)
}

#[test]
fn each_kind_of_reader_objects() {
    for (other, expected) in [
        ("resource \"t\" \"y\" { a = local.n }", "Resource t.y"),
        ("resource \"t\" \"y\" { a = t.x.input }", "Resource t.y"),
        ("resource \"t\" \"y\" { count = local.n }", "Count t.y"),
        ("resource \"t\" \"y\" { for_each = { \"k${local.n}\" = 1 } }", "Count t.y"),
        ("data \"t\" \"y\" { a = local.n }", "Resource data.t.y"),
        ("output \"o\" { value = local.n }", "Output output.o"),
        ("provider \"p\" { a = local.n }", "Provider provider.p"),
        ("module \"m\" {\nsource = \"a/b/c\"\na = local.n\n}", "Call module.m"),
        ("import {\nto = t.x\nid = local.n\n}", "Setting import"),
    ] {
        assert_eq!(beside(other), format!("{expected} at main.tf:2"));
    }
}

#[test]
fn a_reader_that_cannot_be_evaluated_objects() {
    for expression in [
        "\"${t.z.id}-${local.n}\"",
        "unheard_of(local.n)",
        "t.z.id[local.n]",
        "t.z.on ? local.n : 0",
        "local.n == 1 ? t.z.a : t.z.b",
        "\"%{ if t.z.on }${local.n}%{ endif }\"",
        "\"a ${~ local.n}\"",
        "[for each in t.z.all : each if local.n > 0]",
        "{ a = local.n }[t.z.key]",
        "merge({ a = local.n }, t.z.tags).a",
        "lookup(t.z.tags, \"a\", local.n)",
        "try(t.z.a[0], local.n)",
        "length(toset([local.n, t.z.id]))",
        "jsonencode({ a = local.n, b = t.z.id })",
        "[<<A\nA\n, local.n]",
        "{}.missing + local.n",
    ] {
        assert_eq!(
            beside(&format!("resource \"t\" \"y\" {{\n  a = {expression}\n}}")),
            "Resource t.y at main.tf:2",
            "{expression}"
        );
    }
}

#[test]
fn what_stays_the_same_does_not_object() {
    for other in [
        "resource \"t\" \"y\" { count = local.n > 0 ? 1 : 0 }",
        "resource \"t\" \"y\" {\ncount = 0\na = local.n\n}",
        "resource \"t\" \"y\" { a = local.n > 0 ? t.z.id : null }",
        "resource \"t\" \"y\" { a = \"${t.x.id}-${upper(t.x.arn)}\" }",
        "resource \"t\" \"y\" { a = lookup({ n = local.n, id = t.z.id }, \"id\", null) }",
        "output \"o\" { value = t.x }",
    ] {
        assert_eq!(beside(other), "main.tf | -n = 1 | +n = 2", "{other}");
    }
}

#[test]
fn a_reader_behind_the_outputs_of_a_module_objects() {
    let passing = "variable \"a\" {}\noutput \"a\" { value = var.a }\noutput \"b\" { value = 1 }\n";
    for (count, read, objects) in [
        ("1", "module.m[0].a", true),
        ("1", "module.m", true),
        ("1", "module.m[0].b", false),
        ("t.z.n", "module.m[*].a", true),
        ("t.z.n", "module.m[*].b", false),
    ] {
        let code = format!(
            "{SHARED}module \"m\" {{\nsource = \"./m\"\ncount = {count}\na = local.n\n}}\nresource \"t\" \"y\" {{ a = {read} }}\n"
        );
        let told = project(&[("main.tf", &code), ("m/main.tf", passing)]).adopt_input(1, 2);
        assert_eq!(told.starts_with("Resource t.y"), objects, "{count} {read}: {told}");
    }
}

#[test]
fn another_attribute_or_instance_objects_unless_it_needs_the_same() {
    let twice = project(&[("main.tf", &SHARED.replace("  input", "  other = local.n\n  input"))]);
    assert_eq!(twice.adopt_input(1, 2), "Attribute t.x at main.tf:2");

    let project = project(&[("main.tf", &resource("  count = 2\n  input = 1"))]);
    let both =
        |second: u32| [drift("t.x[0]", "input", json!(1), json!(2)), drift("t.x[1]", "input", json!(1), json!(second))];
    assert_eq!(project.adopt_all(&both(2)[..1]), "Instance t.x[1] at main.tf:3");
    assert_eq!(project.adopt_all(&both(3)), "Instance t.x[1] at main.tf:3 | Instance t.x[0] at main.tf:3");
    assert_eq!(project.adopt_all(&both(2)), "main.tf | -input = 1 | +input = 2");
    assert_eq!(project.trace(&both(2)).remove(0).edits.unwrap().needs, [1]);
}

#[test]
fn only_the_edit_that_is_at_fault_is_refused() {
    let code = "locals {\n  sizes = {\n    a = 1\n    b = 1\n    c = 1\n  }\n}\n".to_owned()
        + &resource("  for_each = local.sizes\n  input = each.value")
        + "resource \"t\" \"large\" {\n  for_each = { for key, size in local.sizes : key => size if size > 5 }\n}\n";
    let drifts = [("a", 2), ("b", 9), ("c", 3)]
        .map(|(key, real)| drift(&format!("t.x[\"{key}\"]"), "input", json!(1), json!(real)));
    let told = project(&[("main.tf", &code)]).adopt_all(&drifts);
    assert_eq!(told, "Count t.large at main.tf:4 | main.tf | -a = 1 | +a = 2 | -c = 1 | +c = 3");
}

#[test]
fn another_root_objects_unless_its_plan_needs_the_same() {
    let root = format!("{BACKEND}module \"m\" {{\n  source = \"../m\"\n}}\n");
    let project = project(&[("m/main.tf", &resource("  input = 1")), ("dev/main.tf", &root), ("prod/main.tf", &root)]);
    let project = project.planned_in("prod");
    assert_eq!(
        project.adopt("module.m.t.x", "input", json!(1), json!(2)),
        "Resource module.m.t.x in dev at m/main.tf:2"
    );
    let drifts = [0, 1].map(|plan| (plan, "module.m.t.x".to_owned(), "input".to_owned(), json!(1), json!(2)));
    assert_eq!(
        TestProject { roots: vec!["prod", "dev"], ..project }.adopt_all(&drifts),
        "m/main.tf | -input = 1 | +input = 2"
    );
}

#[test]
fn another_root_objects_only_to_the_part_of_a_data_file_that_it_may_read() {
    let reading = |path: &str, key: &str| {
        BACKEND.to_owned() + &resource(&format!("  input = yamldecode(file(\"{path}\"))[{key}]"))
    };
    for (path, key, expected) in [
        ("../c.yaml", "\"dev\"", "c.yaml | -prod: 1 | +prod: 2"),
        ("../c.yaml", "\"prod\"", "Resource t.x in dev at c.yaml:2"),
        ("../c.yaml", "t.z.id", "Resource t.x in dev at c.yaml:2"),
        ("${t.z.id}.yaml", "\"dev\"", "Unreadable a function that reads a file in dev at c.yaml:2"),
        ("${t.z.id}.yml", "\"dev\"", "c.yaml | -prod: 1 | +prod: 2"),
    ] {
        let (dev, prod) = (reading(path, key), reading("../c.yaml", "\"prod\""));
        let project = project(&[("c.yaml", "dev: 1\nprod: 1\n"), ("dev/main.tf", &dev), ("prod/main.tf", &prod)]);
        assert_eq!(project.planned_in("prod").adopt_input(1, 2), expected);
    }
}

#[test]
fn a_caller_that_cannot_be_read_objects() {
    let root = format!("{BACKEND}module \"m\" {{\n  source = \"../m\"\n}}\n");
    let project = project(&[
        ("m/main.tf", &resource("  input = 1")),
        ("dev/main.tf", &format!("{root}{{")),
        ("prod/main.tf", &root),
    ]);
    let told = project.planned_in("prod").adopt("module.m.t.x", "input", json!(1), json!(2));
    assert_eq!(told, "Unreadable a use of the module at m/main.tf:2");
}

#[test]
fn the_end_of_a_trail_that_is_no_literal_is_named() {
    for (expression, expected) in [
        ("1024 * 2", "Computed"),
        ("\"a-${1}\"", "Computed"),
        ("t.y.size", "FromResource"),
        ("try(data.t.y.size, null)", "FromResource"),
        ("sensitive(2048)", "Sensitive"),
        ("7", "NotAsPlanned"),
    ] {
        let code = SHARED.replace("n = 1", &format!("n = {expression}"));
        assert_eq!(project(&[("main.tf", &code)]).adopt_input(2048, 3000), format!("{expected} at main.tf:2"));
    }
}

#[test]
fn a_remote_module_is_never_edited() {
    let project = with_installed("", &resource("  input = 1"));
    assert_eq!(
        project.adopt("module.m.t.x", "input", json!(1), json!(2)),
        "RemoteModule at .terraform/modules/m/main.tf:2"
    );
    assert_eq!(
        project.adopt("module.m.t.x", "name", Json::Null, json!(2)),
        "RemoteModule at .terraform/modules/m/main.tf:1"
    );
    assert_eq!(project.adopt("module.other.t.x", "input", json!(1), json!(2)), "NoCode");
}

#[test]
fn a_value_that_the_variable_would_reject_is_refused() {
    let module = |rest: &str| SIZED.replace("  default = \"small\"\n", rest);
    let validated = module("  validation {\n    condition = var.size < 5\n  }\n");
    let adopt =
        |module: &str, real| with_installed("  size = 1\n", module).adopt("module.m.t.x", "input", json!("1"), real);
    assert_eq!(adopt(&validated, json!("4")), "main.tf | -size = 1 | +size = 4");
    assert_eq!(adopt(&validated, json!("9")), "Invalid at .terraform/modules/m/main.tf:3");
    assert_eq!(adopt(&module("  type = number\n"), json!("large")), "Unwritable at main.tf:6");
    assert_eq!(adopt(&module("  sensitive = true\n"), json!("2")), "Sensitive at main.tf:6");
}

#[test]
fn a_place_that_the_editor_refuses_leaves_the_others_alone() {
    let code = resource("  a = yamldecode(file(\"c.yaml\")).b.size\n  b = yamldecode(file(\"c.yaml\")).c");
    let project = project(&[("main.tf", &code), ("c.yaml", "a: &a\n  size: 1\nb: *a\nc: 1\n")]);
    let told = project.adopt_all(&["a", "b"].map(|path| drift("t.x", path, json!(1), json!(2))));
    assert_eq!(told, "Unwritable at c.yaml:3 | c.yaml | -c: 1 | +c: 2");
}

#[test]
fn only_a_value_past_a_limit_objects_to_everything() {
    let failing = "resource \"t\" \"y\" { a = try(t.z.a[0], {}.missing, t.z.b) }";
    assert_eq!(beside(failing), "main.tf | -n = 1 | +n = 2");
    let chain: String = (0..300).map(|each| format!("l{each} = local.l{}\n", each + 1)).collect();
    let deep = format!("locals {{\n{chain}l300 = local.n\n}}\nresource \"t\" \"y\" {{ a = \"${{local.l0}}-\" }}");
    let told = std::thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(move || beside(&deep)).unwrap();
    assert_eq!(told.join().unwrap(), "Unreadable t.y at main.tf:2");
}

#[test]
fn a_reader_that_depends_on_a_converted_type_objects() {
    for condition in
        ["(true ? [1] : [\"a\"])[0] == \"1\"", "tomap({ a = 1, b = \"x\" }).a == \"1\"", "try(true || false, false)"]
    {
        let other = format!("resource \"t\" \"y\" {{ a = {condition} ? local.n : 0 }}");
        assert_eq!(beside(&other), "Resource t.y at main.tf:2", "{condition}");
    }
}

#[test]
fn an_attribute_that_the_plan_leaves_alone_may_get_its_real_value() {
    let code = "locals {\n  n = 1\n}\n".to_owned() + &resource("  input = local.n\n  pool {\n    size = local.n\n  }");
    let adopt = |real: u8, planned: u8| {
        let side = |input: u8, size: u8| json!({"input": input, "pool": [{"size": size}]});
        let instance = InstanceSides { real: side(9, real), planned: side(1, planned) };
        TestProject { instance, ..project(&[("main.tf", &code)]) }.adopt_input(1, 9)
    };
    assert_eq!(adopt(9, 9), "main.tf | -n = 1 | +n = 9");
    assert_eq!(adopt(5, 5), "Attribute t.x at main.tf:2");
    // Nobody has asked to adopt this change.
    assert_eq!(adopt(9, 1), "Attribute t.x at main.tf:2");
}

/// Changes the name of the user `a` from "z" to "a", while `t.y` reads the users.
fn adopt_beside(reader: &str) -> String {
    let users =
        "a = { name = \"z\", on = true, roles = t.u.roles }\n    b = { name = \"m\", on = true, roles = [\"r\"] }";
    let code = format!(
        "locals {{\n  users = {{\n    {users}\n  }}\n  roles = {{ for user in local.users : user.name => user.roles }}\n}}\n\
         resource \"t\" \"u\" {{}}\nresource \"t\" \"y\" {{\n  input = {reader}\n}}\n{}",
        resource("  input = local.users.a.name")
    );
    project(&[("main.tf", &code)]).adopt_input("z", "a")
}

#[test]
fn an_unknown_result_objects_only_to_what_goes_into_it() {
    for reader in [
        "[for key, user in local.users : key if user.on && t.u.id != key]",
        "{ for key, user in local.users : \"${t.u.id}${key}\" => user.on }",
        "toset(flatten(values(local.roles)))",
        "toset(distinct(flatten(values(local.roles))))",
    ] {
        assert!(adopt_beside(reader).starts_with("main.tf | "), "{reader}");
    }
    for reader in [
        "[for key, user in local.users : key if user.name != t.u.id]",
        "[for key, user in local.users : user if t.u.id != key]",
        "[for key, user in local.users : key if t.u.on ? user.name == \"a\" : false]",
        "[for key, user in local.users : [for role in t.u.roles : user.name] if t.u.on]",
        "[for name, roles in local.roles : name if t.u.on]",
        "[for id in t.u.ids : local.users[id].name]",
        "flatten(values(local.roles))",
        "toset(slice(flatten(values(local.roles)), 0, 1))",
        "toset(flatten([keys(local.roles), t.u.roles]))",
    ] {
        assert_eq!(adopt_beside(reader), "Resource t.y at main.tf:3", "{reader}");
    }
}

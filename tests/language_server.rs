//! The language server, through its protocol.

mod support;

use std::io::BufReader;

use lsp_server::{Message, Notification, Request};
use pretty_assertions::assert_eq;
use serde_json::{Value, json};
use support::hcl::{call, requires};
use support::{Run, Scratch, TFSTEADY, VM};

const WIDE: &str = "resource \"vsphere_virtual_machine\" \"vm\" { name = \"🚀虚拟机\" }\r\n";

/// Opens `text` as main.tf, sends `requests` about it, and returns all that the server says.
fn session(scratch: &Scratch, text: &str, requests: &[(&str, Value)]) -> Vec<Value> {
    let uri = format!(
        "file:///{}/main.tf",
        scratch.root.display().to_string().replace('\\', "/").trim_start_matches(['/', '?'])
    );
    let mut input = Vec::new();
    let opening = [("initialize", json!({})), ("textDocument/didOpen", json!({ "textDocument": { "text": text } }))];
    for (id, (method, mut params)) in
        (0..).zip([&opening, requests, &[("shutdown", json!({})), ("exit", json!({}))]].concat())
    {
        params["textDocument"]["uri"] = json!(uri);
        let is_notification = method.contains("/did") || method == "exit";
        let message: Message = if is_notification {
            Notification::new(method.into(), params).into()
        } else {
            Request::new(id.into(), method.into(), params).into()
        };
        message.write(&mut input).unwrap();
    }
    let output = Run::of(&mut scratch.command(TFSTEADY, &["lsp"]), &input).ends_with(0).stdout;
    let mut reader = BufReader::new(output.as_bytes());
    std::iter::from_fn(|| Message::read(&mut reader).unwrap()).skip(1).map(|message| json!(message)).collect()
}

fn applied(text: &str, action: &Value) -> String {
    let mut units: Vec<_> = text.encode_utf16().collect();
    let offset = |position: &Value| {
        let above: String = text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize).collect();
        above.encode_utf16().count() + position["character"].as_u64().unwrap() as usize
    };
    for edit in action["edit"]["changes"].as_object().unwrap().values().next().unwrap().as_array().unwrap().iter().rev()
    {
        units.splice(
            offset(&edit["range"]["start"])..offset(&edit["range"]["end"]),
            edit["newText"].as_str().unwrap().encode_utf16(),
        );
    }
    String::from_utf16(&units).unwrap()
}

fn fixed(text: &str, flags: &[&str]) -> String {
    let scratch = Scratch::with(&[("main.tf", text)]);
    scratch.tfsteady(&[&["fix"], flags].concat()).ends_with(0);
    scratch.read("main.tf")
}

#[test]
fn each_action_is_the_edit_of_the_command_line() {
    let said = session(&Scratch::new(), WIDE, &[("textDocument/codeAction", json!({}))]);
    assert_eq!(said[0]["params"]["diagnostics"][0]["code"], "vsphere-cpu-virtualization");
    let actions = said[1]["result"].as_array().unwrap();
    let action = |words: &str| actions.iter().find(|action| action["title"].as_str().unwrap().contains(words)).unwrap();

    let preferred: Vec<_> =
        actions.iter().filter(|action| action["isPreferred"] == true).map(|action| applied(WIDE, action)).collect();
    assert_eq!(preferred, [fixed(WIDE, &[])]);
    assert_eq!(applied(WIDE, action("Fix all")), fixed(WIDE, &[]));
    assert_eq!(applied(WIDE, action("vsphere-tags")), fixed(WIDE, &["--disable", "*", "--select", "vsphere-tags"]));
    assert_eq!(applied(WIDE, action("Skip")), format!("# tfsteady-skip: vsphere-cpu-virtualization\r\n{WIDE}"));
}

#[test]
fn the_attribute_under_the_cursor_can_be_ignored() {
    let text = "resource \"aws_lambda_function\" \"f\" {\n  count = 1\n  environment {\n    variables = merge(var.a, { BUILD = \"1\" })\n  }\n  vpc_config {\n  }\n}\n";
    let titles = |line: u32, character: u32| {
        let position = json!({ "line": line, "character": character });
        let params = json!({ "range": { "start": position, "end": position }, "context": { "only": ["refactor.tfsteady.ignore"] } });
        session(&Scratch::new(), text, &[("textDocument/codeAction", params)])[1]["result"].clone()
    };
    let actions = titles(3, 33);
    let paths = ["environment[0].variables[\"BUILD\"]", "environment[0].variables", "environment"];
    assert_eq!(support::lines_of(&actions, &["title"]), paths.map(|path| format!("Ignore changes to {path}")));
    assert!(applied(text, &actions[0]).contains(&format!("ignore_changes = [{}]", paths[0])));
    assert_eq!((titles(0, 3), titles(1, 3)), (json!([]), json!([])));
}

#[test]
fn lifecycle_on_a_module_call_is_a_diagnostic() {
    let text = call("db", "acme/db/aws").replace('}', "  lifecycle {\n    prevent_destroy = true\n  }\n}");
    let diagnostic = &session(&Scratch::new(), &text, &[])[0]["params"]["diagnostics"][0];
    assert_eq!(diagnostic["code"], "lifecycle-on-module-call");
    assert!(
        diagnostic["message"].as_str().unwrap().contains("--resource 'module.db.*' --set prevent_destroy --vendor")
    );
}

#[test]
fn half_typed_text_and_unknown_requests_do_not_stop_it() {
    let change = ("textDocument/didChange", json!({ "contentChanges": [{ "text": VM }] }));
    let far_away = ("textDocument/hover", json!({ "position": { "line": 99, "character": 99 } }));
    let said = session(&Scratch::new(), "resource \"a", &[("textDocument/rename", json!({})), far_away, change]);
    assert_eq!(said[0]["params"]["diagnostics"][0]["severity"], 1);
    assert_eq!(said[1]["error"]["code"], -32601);
    assert_eq!(said[2]["result"], Value::Null);
    assert_eq!(said[3]["params"]["diagnostics"][0]["code"], "vsphere-cpu-virtualization");
}

#[test]
fn hovering_a_diagnostic_or_an_entry_explains_the_rule() {
    let entry = VM.replace('}', "  lifecycle {\n    ignore_changes = [hv_mode, ept_rvi_mode]\n  }\n}");
    for (text, line, character) in [(VM, 0, 3), (&entry, 3, 24)] {
        let said = session(
            &Scratch::new(),
            text,
            &[("textDocument/hover", json!({ "position": { "line": line, "character": character } }))],
        );
        assert!(said[1]["result"]["contents"]["value"].as_str().unwrap().contains("2.8.2"));
    }
}

#[test]
fn the_configuration_holds_in_the_editor() {
    let scratch = Scratch::with(&[(".tfsteady.hcl", "disable = [\"vsphere-*\"]\n")]);
    assert_eq!(session(&scratch, VM, &[])[0]["params"]["diagnostics"], json!([]));
}

#[test]
fn each_edit_updates_the_graph() {
    let pool = "resource \"azurerm_kubernetes_cluster_node_pool\" \"x\" {}\n";
    let rule =
        "rule \"a\" {\n  resources = [\"azurerm_*\"]\n  ignore = [auto_scaling_enabled]\n  reason = \"Why.\"\n}\n";
    let scratch = Scratch::with(&[(".tfsteady.hcl", rule), ("old/main.tf", &requires("azurerm", "~> 3.0"))]);
    let edit = |text: String| ("textDocument/didChange", json!({ "contentChanges": [{ "text": text }] }));
    // Calling a module that needs azurerm 3 takes the attribute away.
    let edits = [
        edit(pool.repeat(2)),
        edit(pool.to_owned() + &call("old", "./old")),
        edit(pool.to_owned()),
        ("textDocument/didSave", json!({})),
    ];
    let messages = session(&scratch, pool, &edits);
    let counts = messages.iter().filter_map(|message| Some(message["params"]["diagnostics"].as_array()?.len()));
    assert_eq!(Vec::from_iter(counts), [1, 2, 0, 1, 1]);
}

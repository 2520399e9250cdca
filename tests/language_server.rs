//! The language server, through its protocol.

mod support;

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use pretty_assertions::assert_eq;
use serde_json::{Value, json};
use support::hcl::{call, requires};
use support::{Scratch, TFSTEADY, VM};

const WIDE: &str = "resource \"vsphere_virtual_machine\" \"vm\" { name = \"🚀虚拟机\" }\r\n";

/// An editor that waits for the answer to each message, so that none of the server's work is outdated.
struct Editor {
    server: Child,
    output: BufReader<ChildStdout>,
    uri: String,
}

impl Editor {
    fn start(scratch: &Scratch) -> Self {
        let mut command = scratch.command(TFSTEADY, &["lsp"]);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let root = scratch.root.display().to_string().replace('\\', "/");
        let uri = format!("file:///{}/main.tf", root.trim_start_matches(['/', '?']));
        Self { output: BufReader::new(server.stdout.take().unwrap()), server, uri }
    }

    /// The message is about main.tf, unless it names another document.
    fn send(&mut self, method: &str, mut params: Value) {
        if params["textDocument"]["uri"].is_null() {
            params["textDocument"]["uri"] = json!(self.uri);
        }
        let message: Message = if method.contains("/did") || ["initialized", "exit"].contains(&method) {
            Notification::new(method.into(), params).into()
        } else {
            Request::new(1.into(), method.into(), params).into()
        };
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn receive(&mut self) -> Value {
        json!(Message::read(&mut self.output).unwrap().unwrap())
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params);
        self.receive()
    }

    fn open(&mut self, text: &str) -> Value {
        self.ask("textDocument/didOpen", json!({ "textDocument": { "text": text } }))
    }

    fn exit(mut self) -> Option<i32> {
        self.send("exit", json!({}));
        assert!(Message::read(&mut self.output).unwrap().is_none());
        self.server.wait().unwrap().code()
    }
}

/// Opens `text` as main.tf, sends `requests` about it, and returns the server's answer to each of these.
fn session(scratch: &Scratch, text: &str, requests: &[(&str, Value)]) -> Vec<Value> {
    let mut editor = Editor::start(scratch);
    editor.ask("initialize", json!({}));
    let mut said = vec![editor.open(text)];
    said.extend(requests.iter().map(|(method, params)| editor.ask(method, params.clone())));
    editor.ask("shutdown", json!({}));
    assert_eq!(editor.exit(), Some(0));
    said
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
    assert_eq!(counts.into_iter().collect::<Vec<_>>(), [1, 2, 0, 1, 1]);
}

#[test]
fn only_a_running_server_takes_messages() {
    let scratch = Scratch::new();
    let mut editor = Editor::start(&scratch);
    let opening = json!({ "textDocument": { "text": VM } });
    editor.send("textDocument/didOpen", opening.clone());
    assert_eq!(editor.ask("textDocument/hover", json!({}))["error"]["code"], -32002);
    assert!(editor.ask("initialize", json!({}))["result"]["capabilities"].is_object());
    assert_eq!(editor.ask("initialize", json!({}))["error"]["code"], -32600);
    editor.ask("shutdown", json!({}));
    editor.send("textDocument/didOpen", opening);
    assert_eq!(editor.ask("textDocument/hover", json!({}))["error"]["code"], -32600);
    assert_eq!(editor.exit(), Some(0));
    assert_eq!(Editor::start(&scratch).exit(), Some(1));
}

#[test]
fn a_message_that_is_not_json_gets_a_parse_error() {
    let scratch = Scratch::new();
    let mut editor = Editor::start(&scratch);
    editor.server.stdin.as_mut().unwrap().write_all(b"Content-Length: 1\r\n\r\n{").unwrap();
    let header: Vec<_> = (&mut editor.output).lines().take(2).map(Result::unwrap).collect();
    let length = header[0].trim_start_matches("Content-Length: ").parse().unwrap();
    let reply: Value = serde_json::from_reader((&mut editor.output).take(length)).unwrap();
    assert_eq!((&reply["id"], &reply["error"]["code"]), (&Value::Null, &json!(-32700)));
    assert!(editor.ask("initialize", json!({}))["result"].is_object());
    editor.exit();
}

#[test]
fn a_client_that_can_watch_files_is_asked_to() {
    let scratch = Scratch::new();
    let mut editor = Editor::start(&scratch);
    let workspace = json!({ "didChangeWatchedFiles": { "dynamicRegistration": true } });
    editor.ask("initialize", json!({ "capabilities": { "workspace": workspace } }));
    let registration = &editor.ask("initialized", json!({}))["params"]["registrations"][0];
    assert_eq!(registration["method"], "workspace/didChangeWatchedFiles");
    let pattern = registration["registerOptions"]["watchers"][0]["globPattern"].as_str().unwrap();
    let watched = globset::Glob::new(pattern).unwrap().compile_matcher();
    assert!([".tfsteady.hcl", "a/b.tf.json", "a/prod.tfvars"].iter().all(|file| watched.is_match(file)));

    assert_ne!(editor.open(VM)["params"]["diagnostics"], json!([]));
    scratch.write(".tfsteady.hcl", "disable = [\"vsphere-*\"]\n");
    assert_eq!(editor.ask("workspace/didChangeWatchedFiles", json!({}))["params"]["diagnostics"], json!([]));
    editor.exit();

    // Any other client would reject the request.
    let mut editor = Editor::start(&scratch);
    editor.ask("initialize", json!({}));
    editor.send("initialized", json!({}));
    assert_eq!(editor.open(VM)["method"], "textDocument/publishDiagnostics");
    editor.exit();
}

#[test]
fn unsaved_text_counts_for_other_documents_only_while_it_is_open() {
    let scratch = Scratch::new();
    let mut editor = Editor::start(&scratch);
    editor.ask("initialize", json!({}));
    assert_ne!(editor.open(VM)["params"]["diagnostics"], json!([]));
    let text = VM.replace("name = \"web\"", "lifecycle {\n    ignore_changes = all\n  }");
    let other = json!({ "textDocument": { "uri": editor.uri.replace("main.tf", "override.tf"), "text": text } });
    editor.ask("textDocument/didOpen", other.clone());
    assert_eq!(editor.receive()["params"]["diagnostics"], json!([]));
    editor.ask("textDocument/didClose", other);
    assert_ne!(editor.receive()["params"]["diagnostics"], json!([]));
    editor.exit();
}

#[test]
fn a_quick_fix_is_offered_whole_or_not_at_all() {
    let rule = "rule \"both\" {\n  resources = [\"terraform_data\"]\n  ignore = [input]\n  \
                set = { prevent_destroy = true }\n  reason = \"Why.\"\n}\n";
    let text = "resource \"terraform_data\" \"x\" {}\n";
    for (other, is_offered) in [(String::new(), true), (support::hcl::ignoring("x", "output"), false)] {
        let scratch = Scratch::with(&[(".tfsteady.hcl", rule), ("override.tf", &other)]);
        let actions = &session(&scratch, text, &[("textDocument/codeAction", json!({}))])[1]["result"];
        let preferred = actions.as_array().unwrap().iter().filter(|action| action["isPreferred"] == true);
        let edits: Vec<_> = preferred.map(|action| applied(text, action)).collect();
        assert_eq!(!edits.is_empty(), is_offered, "{edits:?}");
    }
}

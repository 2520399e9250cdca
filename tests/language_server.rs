//! The language server, through its protocol.

mod support;

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use pretty_assertions::assert_eq;
use serde_json::{Value, json};
use support::hcl::{call, ignoring, include, requires, source};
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

/// Each hint of the open text, as the line up to the hint and the label in angle brackets.
fn hints(editor: &mut Editor, text: &str) -> Vec<String> {
    let shown = |hint: &Value| {
        let [line, character] = ["line", "character"].map(|key| hint["position"][key].as_u64().unwrap() as usize);
        let before: Vec<_> = text.lines().nth(line).unwrap().encode_utf16().take(character).collect();
        format!("{} <{}>", String::from_utf16(&before).unwrap().trim_start(), hint["label"].as_str().unwrap())
    };
    editor.ask("textDocument/inlayHint", json!({}))["result"].as_array().unwrap().iter().map(shown).collect()
}

/// The hover at the first place where `words` stand.
fn hover(editor: &mut Editor, text: &str, words: &str) -> String {
    let (line, character) =
        text.lines().enumerate().find_map(|(index, line)| Some((index, line.find(words)?))).unwrap();
    let answer = editor.ask("textDocument/hover", json!({ "position": { "line": line, "character": character } }));
    answer["result"]["contents"]["value"].as_str().unwrap_or_default().to_owned()
}

fn editing(scratch: &Scratch, name: &str, text: &str) -> Editor {
    let mut editor = Editor::start(scratch);
    editor.uri = editor.uri.replace("main.tf", name);
    editor.ask("initialize", json!({}));
    editor.open(text);
    editor
}

#[test]
fn a_hint_is_where_terraform_ignores_and_not_where_the_entry_points() {
    let text = "resource \"terraform_data\" \"x\" {\n  input = { size = 1, name = 2 }\n  lifecycle {\n    ignore_changes = [input[\"size\"]]\n  }\n}\n";
    let scratch = Scratch::new();
    let mut editor = editing(&scratch, "main.tf", text);
    assert_eq!(hints(&mut editor, text), ["input = { size = 1, name = 2 } <ignored>"]);
    editor.exit();
}

#[test]
fn each_ignored_argument_has_a_hint() {
    let text = r#"resource "acme_thing" "x" {
  size   = "🚀" # Small.
  other  = 2
  labels = var.labels
  tags   = merge(var.tags, { Owner = "a", Team = "b" })
  notes  = { kept = 1 }
  ports  = [80, 443]
  script = <<-EOT
    echo
  EOT
  disk {
    size = 1
  }
  disk {
    size = 2
  }
  dynamic "rule" {
    for_each = var.rules
    content {
      port = rule.value
    }
  }
  network {
    name = "n"
  }
  lifecycle {
    ignore_changes = [
      size, labels["a"], tags["Owner"], notes["gone"], ports[1], script, disk[1].size, rule[0].port, network, unset,
    ]
  }
}
"#;
    let expected = [
        "size   = \"🚀\" <ignored>",
        "labels = var.labels <labels[\"a\"] ignored>",
        "tags   = merge(var.tags, { Owner = \"a\" <ignored>",
        "ports  = [80, 443 <ignored>",
        "script = <<-EOT <ignored>",
        "size = 2 <ignored>",
        "port = rule.value <rule[0].port ignored>",
        "network { <ignored>",
    ];
    for text in [text, &text.replace('\n', "\r\n")] {
        let scratch = Scratch::new();
        let mut editor = editing(&scratch, "main.tf", text);
        assert_eq!(hints(&mut editor, text), expected);
        let second_line = json!({ "start": { "line": 1, "character": 0 }, "end": { "line": 2, "character": 0 } });
        let in_range = editor.ask("textDocument/inlayHint", json!({ "range": second_line }));
        assert_eq!(support::lines_of(&in_range["result"], &["label"]), ["ignored"]);
        assert!(hover(&mut editor, text, "name = ").contains("`network` at `main.tf:28`"));
        assert!(hover(&mut editor, text, "var.labels").starts_with("**Partly ignored.**"));
        assert_eq!(hover(&mut editor, text, "Team"), "");
        editor.exit();
    }
}

#[test]
fn a_hint_says_which_list_is_in_force() {
    let block = |rest: &str| format!("resource \"terraform_data\" \"x\" {{\n  count = 1\n  input = 1\n{rest}}}\n");
    let list = |value: &str| block(&format!("  lifecycle {{\n    ignore_changes = {value}\n  }}\n"));
    let json = r#"{ "resource": { "terraform_data": { "x": { "input": 1, "lifecycle": { "ignore_changes": ["input"] } } } } }"#;
    let misspelt = list("[tags.a]").replace("terraform_data", "aws_vpc").replace("input = 1", "tags = { a = 1 }");
    let cases: [(_, _, _, &[&str]); 5] = [
        ("main.tf", list("all"), String::new(), &["input = 1 <ignored (all)>"]),
        ("main.tf", block(""), ignoring("x", "input"), &["input = 1 <ignored by override.tf>"]),
        ("main.tf", list("[input]"), ignoring("x", "triggers_replace"), &[]),
        ("main.tf", misspelt, String::new(), &[]),
        (
            "main.tf.json",
            json.to_owned(),
            String::new(),
            &[r#"{ "resource": { "terraform_data": { "x": { "input": 1 <ignored>"#],
        ),
    ];
    for (name, text, other, expected) in cases {
        let scratch = Scratch::with(&[("override.tf", &other)]);
        let mut editor = editing(&scratch, name, &text);
        assert_eq!(hints(&mut editor, &text), expected);
        editor.exit();
    }
}

#[test]
fn a_modules_argument_names_the_units_that_ignore_it() {
    let (text, unit) = ("resource \"terraform_data\" \"x\" {\n  input = 1\n}\n", source("../../app"));
    let scratch = Scratch::with(&[(".tfsteady.hcl", ""), ("app/main.tf", text)]);
    ["a", "b", "c"].iter().for_each(|name| scratch.write(&format!("live/{name}/terragrunt.hcl"), &unit));
    for (unit, label) in [("live/a", "ignored in live/a"), ("live/b", "ignored in 2 units")] {
        let add = ["add", "--resource=terraform_data.x", "--ignore=input", "--override", "--reason=A job sets it."];
        scratch.tfsteady(&[&add[..], &[unit]].concat()).ends_with(0);
        let mut editor = editing(&scratch, "app/main.tf", text);
        assert_eq!(hints(&mut editor, text), [format!("input = 1 <{label}>")]);
        let said = hover(&mut editor, text, "input");
        assert!(said.contains("`../live/a/terragrunt.hcl:") && said.contains("`live/a`: A job sets it."), "{said}");
        editor.exit();
    }
}

#[test]
fn the_hover_gives_the_entrys_comment_or_rule() {
    let cases = [
        ("lifecycle {\n ignore_changes = [a] # After it.\n}", ": After it.\n"),
        ("lifecycle {\n ignore_changes = [\n b, # Other.\n # Two\n # lines.\n a,\n]\n}", ": Two lines.\n"),
        ("lifecycle {\n // Above <b>it</b>.\n ignore_changes = [a]\n}", ": Above &lt;b>it&lt;/b>.\n"),
        ("# Above the block.\nlifecycle {\n ignore_changes = all\n}", ": Above the block.\n"),
        ("lifecycle {\n # a -- Ours. (tfsteady)\n ignore_changes = [b, a]\n}", ": Ours.\n"),
        ("lifecycle {\n # b -- Ours. (tfsteady)\n ignore_changes = [b, a]\n}", "No comment says why."),
    ];
    for (lifecycle, expected) in cases {
        let (scratch, text) = (Scratch::new(), format!("resource \"acme_thing\" \"x\" {{\na = 1\n{lifecycle}\n}}\n"));
        let mut editor = editing(&scratch, "main.tf", &text);
        let said = hover(&mut editor, &text, "a = 1");
        assert!(said.contains(expected), "{said}");
        editor.exit();
    }
    let pool = "resource \"azurerm_kubernetes_cluster_node_pool\" \"x\" {\n  node_count = 3\n  auto_scaling_enabled = true\n}\n";
    let (scratch, text) = (Scratch::new(), fixed(pool, &[]));
    let mut editor = editing(&scratch, "main.tf", &text);
    let said = hover(&mut editor, &text, "node_count = 3");
    assert!(said.starts_with("**Ignored.**") && said.contains("### azure-aks-autoscaled-count"), "{said}");
    editor.exit();
}

#[test]
fn the_client_is_told_when_another_file_changes_the_hints() {
    let (scratch, text) = (Scratch::new(), "resource \"terraform_data\" \"x\" {\n  input = 1\n}\n");
    let mut editor = Editor::start(&scratch);
    editor.ask("initialize", json!({ "capabilities": { "workspace": { "inlayHint": { "refreshSupport": true } } } }));
    editor.open(text);
    assert!(hints(&mut editor, text).is_empty());
    scratch.write("override.tf", ignoring("x", "input"));
    editor.ask("workspace/didChangeWatchedFiles", json!({}));
    assert_eq!(editor.receive()["method"], "workspace/inlayHint/refresh");
    assert_eq!(hints(&mut editor, text).len(), 1);
    editor.exit();
}

#[test]
fn an_entry_that_does_not_work_is_a_warning() {
    let text = ignoring("x", "tags.Owner").replace("terraform_data", "aws_vpc");
    let said = session(&Scratch::new(), &text, &[]);
    assert_eq!(support::lines_of(&said[0]["params"]["diagnostics"], &["code"]), ["ineffective-entry"]);
}

const SERVICE: &str = "resource \"aws_ecs_service\" \"api\" {\n  desired_count = 1\n  lifecycle {\n    ignore_changes = [desired_count]\n  }\n}\n";

/// A message's diagnostics, as `CODE LINE` with lines counted from 1.
fn warnings(message: &Value) -> Vec<String> {
    let shown = |each: &Value| {
        format!("{} {}", each["code"].as_str().unwrap_or("error"), each["range"]["start"]["line"].as_u64().unwrap() + 1)
    };
    message["params"]["diagnostics"].as_array().unwrap().iter().map(shown).collect()
}

fn typed(editor: &mut Editor, text: &str) -> Vec<String> {
    warnings(&editor.ask("textDocument/didChange", json!({ "contentChanges": [{ "text": text }] })))
}

fn reading(value: &str) -> String {
    SERVICE.replace('1', value) + "variable \"tasks\" {}\n"
}

#[test]
fn an_unsaved_edit_to_an_ignored_value_is_a_warning_in_whichever_file_it_is() {
    let (by_variable, inputs) = (reading("var.tasks"), "inputs = {\n  tasks = 1\n}\n");
    let unit = source("../app");
    let layouts: [&[(&str, &str)]; 6] = [
        &[("main.tf", SERVICE)],
        &[("prod.tfvars", "\ntasks = 1\n"), ("main.tf", &by_variable)],
        &[("unit/terragrunt.hcl", &(inputs.to_owned() + &unit)), ("app/main.tf", &by_variable)],
        &[
            ("root.hcl", inputs),
            ("unit/terragrunt.hcl", &(include("../root.hcl") + &unit)),
            ("app/main.tf", &by_variable),
        ],
        &[("sizes.yaml", "\ntasks: 1\n"), ("main.tf", &reading("yamldecode(file(\"sizes.yaml\")).tasks"))],
        &[("tasks.tftpl", "\n1\n"), ("main.tf", &reading("trimspace(templatefile(\"tasks.tftpl\", {}))"))],
    ];
    for files in layouts {
        let (scratch, (name, text)) = (Scratch::with(files), files[0]);
        scratch.publish("v1");
        let mut editor = editing(&scratch, name, text);
        for value in ["0", "2"] {
            assert_eq!(typed(&mut editor, &text.replace('1', value)), ["masked-edit 2"], "{name}");
        }
        let actions = editor.ask("textDocument/codeAction", json!({ "context": { "only": ["quickfix"] } }));
        assert!(!actions.to_string().contains("masked-edit"), "{actions}");
        // Half-typed text must not spoil what is kept.
        typed(&mut editor, &text.replace('1', "\""));
        assert_eq!(typed(&mut editor, text), [""; 0], "{name}");
        editor.exit();
    }
}

#[test]
fn the_whole_edited_line_of_a_template_is_marked() {
    let scratch = Scratch::with(&[("main.tf", &reading("file(\"boot.sh\")")), ("boot.sh", "  é🚀 echo\r\n")]);
    scratch.publish("v1");
    let mut editor = editing(&scratch, "boot.sh", "");
    let said = editor.ask("textDocument/didChange", json!({ "contentChanges": [{ "text": "  é🚀 logger\r\n" }] }));
    let range = json!({ "start": { "line": 0, "character": 2 }, "end": { "line": 0, "character": 12 } });
    assert_eq!(said["params"]["diagnostics"][0]["range"], range);
    editor.exit();
}

#[test]
fn the_ignored_argument_points_to_an_edit_in_another_file() {
    let text = reading("var.tasks");
    let scratch = Scratch::with(&[("main.tf", &text), ("prod.tfvars", "tasks = 1\n")]);
    scratch.publish("v1");
    scratch.write("prod.tfvars", "tasks = 0\n");
    let said = &session(&scratch, &text, &[])[0];
    assert_eq!(warnings(said), ["masked-edit 2"]);
    let edit = &said["params"]["diagnostics"][0]["relatedInformation"][0]["location"];
    assert!(edit["uri"].as_str().unwrap().ends_with("/prod.tfvars"));
}

#[test]
fn a_commit_ends_the_warning_without_a_word_from_the_client() {
    let main = Scratch::with(&[("main.tf", SERVICE)]);
    main.publish("v1");
    let linked = Scratch::new();
    main.run("git", &["worktree", "add", "-b", "other", linked.root.to_str().unwrap()]).ends_with(0);
    for (scratch, tag) in [(&main, "v2"), (&linked, "v3")] {
        let edited = SERVICE.replace('1', "0");
        scratch.write("main.tf", &edited);
        let mut editor = editing(scratch, "main.tf", &edited);
        assert_eq!(typed(&mut editor, &edited), ["masked-edit 2"]);
        scratch.publish(tag);
        assert_eq!(warnings(&editor.receive()), [""; 0]);
        assert_eq!(typed(&mut editor, SERVICE), ["masked-edit 2"]);
        editor.exit();
    }
}

#[test]
fn without_a_history_there_is_no_warning_and_no_error() {
    for case in ["no repository", "no commit", "no git", "no trust"] {
        let mut scratch = Scratch::with(&[("main.tf", SERVICE)]);
        match case {
            "no repository" => {}
            "no commit" => drop(scratch.run("git", &["init"]).ends_with(0)),
            _ => scratch.publish("v1"),
        }
        scratch.env.extend((case == "no git").then(|| ("PATH".to_owned(), String::new())));
        let mut editor = Editor::start(&scratch);
        editor.ask("initialize", json!({ "initializationOptions": { "trusted": case != "no trust" } }));
        assert_eq!(warnings(&editor.open(&SERVICE.replace('1', "0"))), [""; 0], "{case}");
        editor.exit();
    }
}

#[test]
fn no_action_writes_the_entry_that_would_swallow_an_edit() {
    let pool = "resource \"azurerm_kubernetes_cluster_node_pool\" \"x\" {\n  node_count = 3\n  auto_scaling_enabled = true\n}\n";
    let scratch = Scratch::with(&[("main.tf", pool)]);
    scratch.publish("v1");
    for (text, is_offered) in [(pool, true), (&pool.replace('3', "5"), false)] {
        let said = session(&scratch, text, &[("textDocument/codeAction", json!({}))]);
        assert_eq!(said[1].to_string().contains("[node_count]"), is_offered);
    }
}

#[cfg(unix)]
#[test]
fn git_is_not_asked_again_while_the_user_types() {
    use std::os::unix::fs::PermissionsExt;

    let (mut scratch, tools) = (Scratch::with(&[("main.tf", SERVICE)]), Scratch::new());
    scratch.publish("v1");
    tools.write("git", "#!/bin/sh\necho \"$1\" >>\"$0.calls\"\nPATH=${PATH#*:} exec git \"$@\"\n");
    std::fs::set_permissions(tools.root.join("git"), PermissionsExt::from_mode(0o755)).unwrap();
    scratch.env.insert("PATH".to_owned(), format!("{}:{}", tools.root.display(), std::env::var("PATH").unwrap()));
    let mut editor = editing(&scratch, "main.tf", SERVICE);
    let calls = tools.read("git.calls");
    assert_eq!(typed(&mut editor, &SERVICE.replace('1', "0")), ["masked-edit 2"]);
    editor.ask("textDocument/codeAction", json!({}));
    assert_eq!(tools.read("git.calls"), calls);
    editor.exit();
}

//! The message loop. It handles one message at a time, and examines documents only when no newer edit is waiting.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument, DidSaveTextDocument, Exit,
    Initialized, Notification as _, PublishDiagnostics,
};
use lsp_types::request::{
    CodeActionRequest, HoverRequest, Initialize, InlayHintRefreshRequest, InlayHintRequest, RegisterCapability,
    Request as _, Shutdown,
};
use lsp_types::{
    CodeActionOptions, InitializeResult, OneOf, PositionEncodingKind, PublishDiagnosticsParams, ServerCapabilities,
    ServerInfo, TextDocumentSyncKind, TextDocumentSyncOptions, Uri,
};
use serde_json::{Value, json};

use super::buffers::{Buffer, Buffers};
use super::inbox::Inbox;
use super::protocol::{Params, offset_of};
use super::{actions, diagnostics, hints, hover};

/// The code, the settings, the usual data files, and what decides which of them are read.
const WATCHED_FILES: [&str; 2] = [
    "**/*.{tf,tofu,tfvars,hcl,json,yaml,yml,tpl,tftpl,tmpl}",
    "**/{.gitignore,.terragrunt-source-version,.tfsteady-vendored}",
];

/// How often an idle server looks whether there has been a commit.
const HEAD_INTERVAL: Duration = Duration::from_secs(1);

/// Serves standard input and output until the client says `exit`. Returns whether it asked for a
/// shutdown first, which the protocol makes the exit status.
pub fn serve() -> io::Result<bool> {
    Server::new(Inbox::of_standard_input(), io::stdout().lock()).run()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Uninitialized,
    Running,
    ShutDown,
}

struct Server<W> {
    inbox: Inbox,
    out: W,
    phase: Phase,
    client_can_watch_files: bool,
    client_can_refresh_hints: bool,
    /// A client asks for hints after an edit to the document itself, and has to be told of any other cause.
    are_hints_outdated: bool,
    requests_sent: i32,
    buffers: Buffers,
    /// The documents whose diagnostics are out of date. The one that was edited last is first.
    outdated: VecDeque<String>,
}

impl<W: Write> Server<W> {
    fn new(inbox: Inbox, out: W) -> Self {
        let (buffers, outdated) = (Buffers::new(true), VecDeque::new());
        Self {
            inbox,
            out,
            phase: Phase::Uninitialized,
            client_can_watch_files: false,
            client_can_refresh_hints: false,
            are_hints_outdated: false,
            requests_sent: 0,
            buffers,
            outdated,
        }
    }

    fn run(mut self) -> io::Result<bool> {
        loop {
            while self.inbox.stays_empty_for(HEAD_INTERVAL) {
                self.follow_head();
                self.catch_up()?;
            }
            let Some(message) = self.inbox.receive() else { break };
            self.follow_head();
            match message {
                Ok(Message::Notification(notification)) if notification.method == Exit::METHOD => break,
                Ok(Message::Notification(notification)) if self.phase == Phase::Running => self.notice(notification)?,
                Ok(Message::Request(request)) => self.answer(request)?,
                Ok(Message::Notification(_) | Message::Response(_)) => {}
                Err(error) if error.kind() == io::ErrorKind::InvalidData => self.refuse_unreadable()?,
                Err(error) => return Err(error),
            }
            self.catch_up()?;
        }
        Ok(self.phase == Phase::ShutDown)
    }

    fn follow_head(&mut self) {
        if self.buffers.has_head_moved() {
            self.note_change_on_disk();
            self.outdate_all();
        }
    }

    fn note_change_on_disk(&mut self) {
        self.buffers.note_change_on_disk();
        self.are_hints_outdated = true;
    }

    fn outdate_all(&mut self) {
        self.outdated.retain(|each| !self.buffers.by_uri.contains_key(each));
        self.outdated.extend(self.buffers.by_uri.keys().cloned());
    }

    fn catch_up(&mut self) -> io::Result<()> {
        if self.phase != Phase::Running {
            return Ok(());
        }
        self.publish_diagnostics()?;
        self.refresh_hints()
    }

    /// JSON-RPC answers with a null id here, which `Response` cannot hold.
    fn refuse_unreadable(&mut self) -> io::Result<()> {
        let error = json!({ "code": ErrorCode::ParseError as i32, "message": "the message is not JSON-RPC" });
        let body = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
        write!(self.out, "Content-Length: {}\r\n\r\n{body}", body.len())?;
        self.out.flush()
    }

    fn answer(&mut self, request: Request) -> io::Result<()> {
        let response = match self.result(&request) {
            Ok(result) => Response::new_ok(request.id, result),
            Err((code, message)) => Response::new_err(request.id, code as i32, message),
        };
        Message::from(response).write(&mut self.out)
    }

    fn result(&mut self, Request { id, method, params }: &Request) -> Result<Value, (ErrorCode, String)> {
        let refuse = |code, message: &str| Err((code, message.to_owned()));
        match (self.phase, method.as_str()) {
            (Phase::Uninitialized, Initialize::METHOD) => {
                let watching = &params["capabilities"]["workspace"]["didChangeWatchedFiles"];
                self.client_can_watch_files = watching["dynamicRegistration"] == true;
                self.client_can_refresh_hints =
                    params["capabilities"]["workspace"]["inlayHint"]["refreshSupport"] == true;
                self.buffers = Buffers::new(params["initializationOptions"]["trusted"] != false);
                self.phase = Phase::Running;
                Ok(json!(capabilities()))
            }
            (Phase::Uninitialized, _) => refuse(ErrorCode::ServerNotInitialized, "send `initialize` first"),
            (Phase::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "the server has been shut down"),
            (Phase::Running, Initialize::METHOD) => refuse(ErrorCode::InvalidRequest, "send `initialize` only once"),
            (Phase::Running, Shutdown::METHOD) => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            _ if self.inbox.cancels(id) => refuse(ErrorCode::RequestCanceled, "the request was cancelled"),
            (Phase::Running, CodeActionRequest::METHOD) => {
                let list = self.about_a_document(params, actions::list)?;
                Ok(json!(list.unwrap_or_default()))
            }
            (Phase::Running, HoverRequest::METHOD) => {
                let hover = self.about_a_document(params, |buffers, buffer, params| {
                    hover::hover(buffers, buffer, offset_of(&buffer.text, params.position))
                })?;
                Ok(json!(hover))
            }
            (Phase::Running, InlayHintRequest::METHOD) => {
                let hints = self
                    .about_a_document(params, |buffers, buffer, params| hints::within(buffers, buffer, params.range))?;
                Ok(json!(hints.unwrap_or_default()))
            }
            _ => refuse(ErrorCode::MethodNotFound, &format!("tfsteady does not handle {method}")),
        }
    }

    /// `None` if the document is not open.
    fn about_a_document<T>(
        &mut self,
        params: &Value,
        answer: impl FnOnce(&Buffers, &Buffer, &Params) -> T,
    ) -> Result<Option<T>, (ErrorCode, String)> {
        let params: Params =
            serde_json::from_value(params.clone()).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))?;
        self.buffers.update_graphs();
        let buffer = self.buffers.by_uri.get(&params.text_document.uri);
        Ok(buffer.map(|buffer| answer(&self.buffers, buffer, &params)))
    }

    fn notice(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        let uri = params["textDocument"]["uri"].as_str().map(str::to_owned);
        // A value, a companion or an override in one file changes the findings of others.
        let bears_on_others = match (method.as_str(), serde_json::from_value::<Params>(params)) {
            (Initialized::METHOD, _) if self.client_can_watch_files => return self.watch_files(),
            // Not every client reports changes on disk, so a save is the moment to look there again.
            (DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD, _) => {
                self.note_change_on_disk();
                true
            }
            (DidOpenTextDocument::METHOD, Ok(params)) => self.buffers.open(params).is_some_and(Buffer::is_unsaved),
            (DidChangeTextDocument::METHOD, Ok(params)) => {
                self.buffers.change(params);
                true
            }
            (DidCloseTextDocument::METHOD, Ok(params)) => {
                self.buffers.close(&params.text_document.uri).is_some_and(|buffer| buffer.is_unsaved())
            }
            _ => return Ok(()),
        };
        if bears_on_others {
            self.are_hints_outdated |= self.buffers.by_uri.keys().any(|each| Some(each) != uri.as_ref());
            self.outdate_all();
        }
        if let Some(uri) = uri {
            self.outdated.retain(|each| *each != uri);
            self.outdated.push_front(uri);
        }
        Ok(())
    }

    fn watch_files(&mut self) -> io::Result<()> {
        let method = DidChangeWatchedFiles::METHOD;
        let options = json!({ "watchers": WATCHED_FILES.map(|pattern| json!({ "globPattern": pattern })) });
        let params = json!({ "registrations": [{ "id": method, "method": method, "registerOptions": options }] });
        self.request(RegisterCapability::METHOD, params)
    }

    fn refresh_hints(&mut self) -> io::Result<()> {
        if self.client_can_refresh_hints && self.outdated.is_empty() && std::mem::take(&mut self.are_hints_outdated) {
            return self.request(InlayHintRefreshRequest::METHOD, Value::Null);
        }
        Ok(())
    }

    /// No answer of the client's matters.
    fn request(&mut self, method: &str, params: Value) -> io::Result<()> {
        self.requests_sent = self.requests_sent.wrapping_add(1);
        Message::from(Request::new(self.requests_sent.into(), method.to_owned(), params)).write(&mut self.out)
    }

    /// It gives way to a newer edit, after which it is called again.
    fn publish_diagnostics(&mut self) -> io::Result<()> {
        while let Some(uri) = self.outdated.front()
            && !self.inbox.holds(is_edit)
        {
            self.buffers.update_graphs();
            // A document that is not open has no diagnostics.
            let params = match (self.buffers.by_uri.get(uri), uri.parse::<Uri>()) {
                (Some(buffer), _) => {
                    let diagnostics = diagnostics::all(buffer, &self.buffers.check(buffer));
                    Some(PublishDiagnosticsParams::new(buffer.uri.clone(), diagnostics, buffer.version))
                }
                (None, Ok(uri)) if uri.scheme().is_some() => Some(PublishDiagnosticsParams::new(uri, Vec::new(), None)),
                (None, _) => None,
            };
            if self.inbox.holds(is_edit) {
                break;
            }
            self.outdated.pop_front();
            if let Some(params) = params {
                Message::from(Notification::new(PublishDiagnostics::METHOD.to_owned(), params)).write(&mut self.out)?;
            }
        }
        Ok(())
    }
}

/// After one of these, every open document is examined again.
fn is_edit(notification: &Notification) -> bool {
    [DidChangeTextDocument::METHOD, DidSaveTextDocument::METHOD, DidChangeWatchedFiles::METHOD]
        .contains(&notification.method.as_str())
}

fn capabilities() -> InitializeResult {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(true.into()),
        ..TextDocumentSyncOptions::default()
    };
    let actions = CodeActionOptions {
        code_action_kinds: Some(vec![actions::QUICK_FIX, actions::IGNORE, actions::FIX_ALL]),
        ..CodeActionOptions::default()
    };
    InitializeResult {
        capabilities: ServerCapabilities {
            position_encoding: Some(PositionEncodingKind::UTF16),
            text_document_sync: Some(sync.into()),
            code_action_provider: Some(actions.into()),
            hover_provider: Some(true.into()),
            inlay_hint_provider: Some(OneOf::Left(true)),
            ..ServerCapabilities::default()
        },
        server_info: Some(ServerInfo {
            name: env!("CARGO_PKG_NAME").to_owned(),
            version: Some(env!("CARGO_PKG_VERSION").to_owned()),
        }),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    /// What the server says if all the messages have arrived before it starts.
    fn replies(messages: Vec<Message>) -> Vec<Value> {
        let (sender, arriving) = mpsc::channel();
        messages.into_iter().for_each(|message| sender.send(Ok(message)).unwrap());
        drop(sender);
        let mut out = Vec::new();
        Server::new(Inbox::new(arriving), &mut out).run().unwrap();
        let mut unread = out.as_slice();
        std::iter::from_fn(|| Message::read(&mut unread).unwrap()).map(|message| json!(message)).collect()
    }

    #[test]
    fn only_the_last_of_many_keystrokes_is_examined() {
        let folder = tempfile::tempdir().unwrap();
        let uri = crate::system::uri::of_file(&folder.path().join("main.tf"));
        let text = "resource \"vsphere_virtual_machine\" \"vm\" {}";
        let document = |version: usize| json!({ "uri": uri, "version": version, "text": "" });
        let notify = |method: &str, params| Message::from(Notification::new(method.to_owned(), params));
        let ask = |id: usize, method: &str, params| {
            Message::from(Request::new((id as i32).into(), method.to_owned(), params))
        };

        let mut messages = vec![
            ask(0, Initialize::METHOD, json!({})),
            notify(DidOpenTextDocument::METHOD, json!({ "textDocument": document(0) })),
        ];
        for typed in 1..=text.len() {
            let change = json!({ "textDocument": document(typed), "contentChanges": [{ "text": text[..typed] }] });
            messages.extend([
                notify("$/cancelRequest", json!({ "id": typed - 1 })),
                notify(DidChangeTextDocument::METHOD, change),
                ask(typed, CodeActionRequest::METHOD, json!({ "textDocument": document(typed) })),
            ]);
        }
        let replies = replies(messages);

        let [_initialized, cancelled @ .., published, actions] = &replies[..] else { panic!("{replies:?}") };
        assert_eq!(cancelled.len(), text.len() - 1);
        assert!(cancelled.iter().all(|reply| reply["error"]["code"] == ErrorCode::RequestCanceled as i32));
        assert_eq!(published["params"]["version"], text.len());
        assert_eq!(published["params"]["diagnostics"][0]["code"], "vsphere-cpu-virtualization");
        assert_eq!(actions["result"][0]["isPreferred"], true);
    }
}

//! The message loop. It is synchronous: one file takes a few milliseconds.

use std::io::{self, Write};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument, DidSaveTextDocument, Exit,
    Notification as _, PublishDiagnostics,
};
use lsp_types::request::{CodeActionRequest, HoverRequest, Initialize, Request as _, Shutdown};
use lsp_types::{
    CodeActionOptions, InitializeResult, PositionEncodingKind, PublishDiagnosticsParams, ServerCapabilities,
    ServerInfo, TextDocumentSyncKind, TextDocumentSyncOptions, Uri,
};
use serde_json::{Value, json};

use super::buffers::Buffers;
use super::protocol::{Params, offset_of};
use super::{actions, diagnostics, hover};

/// Serves standard input and output until the client says `exit`. Returns whether it asked for a
/// shutdown first, which the protocol makes the exit status.
pub fn serve() -> io::Result<bool> {
    let mut server = Server { buffers: Buffers::new(), out: io::stdout().lock(), is_shut_down: false };
    let mut input = io::stdin().lock();
    loop {
        match Message::read(&mut input) {
            Ok(None) => return Ok(server.is_shut_down),
            Ok(Some(Message::Notification(notification))) if notification.method == Exit::METHOD => {
                return Ok(server.is_shut_down);
            }
            Ok(Some(Message::Notification(notification))) => server.notice(notification)?,
            Ok(Some(Message::Request(request))) => server.answer(request)?,
            Ok(Some(Message::Response(_))) => {}
            // The bad message has been read, and the next may be fine.
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {}
            Err(error) => return Err(error),
        }
    }
}

struct Server<W> {
    buffers: Buffers,
    out: W,
    is_shut_down: bool,
}

impl<W: Write> Server<W> {
    fn answer(&mut self, request: Request) -> io::Result<()> {
        let response = match self.result(&request.method, request.params) {
            Ok(result) => Response::new_ok(request.id, result),
            Err((code, message)) => Response::new_err(request.id, code as i32, message),
        };
        Message::from(response).write(&mut self.out)
    }

    fn result(&mut self, method: &str, params: Value) -> Result<Value, (ErrorCode, String)> {
        let about_a_document =
            || serde_json::from_value::<Params>(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()));
        let buffers = &self.buffers;
        match method {
            Initialize::METHOD => Ok(json!(capabilities())),
            Shutdown::METHOD => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            CodeActionRequest::METHOD => {
                let params = about_a_document()?;
                let buffer = buffers.by_uri.get(&params.text_document.uri);
                Ok(json!(buffer.map(|buffer| actions::list(buffers, buffer, &params)).unwrap_or_default()))
            }
            HoverRequest::METHOD => {
                let params = about_a_document()?;
                let buffer = buffers.by_uri.get(&params.text_document.uri);
                Ok(json!(buffer.and_then(|buffer| hover::hover(
                    buffers,
                    buffer,
                    offset_of(&buffer.text, params.position)
                ))))
            }
            _ => Err((ErrorCode::MethodNotFound, format!("tfsteady does not handle {method}"))),
        }
    }

    fn notice(&mut self, notification: Notification) -> io::Result<()> {
        // Not every client reports changes on disk, so a save is the moment to look there again.
        if [DidSaveTextDocument::METHOD, DidChangeWatchedFiles::METHOD].contains(&notification.method.as_str()) {
            self.buffers.reload();
            let saved = notification.params["textDocument"]["uri"].as_str().unwrap_or_default();
            return self.examine(saved).and_then(|()| self.examine_others(saved));
        }
        let Ok(params) = serde_json::from_value::<Params>(notification.params) else { return Ok(()) };
        let uri = params.text_document.uri.clone();
        match notification.method.as_str() {
            DidOpenTextDocument::METHOD => {
                self.buffers.open(params);
                self.examine(&uri)
            }
            DidChangeTextDocument::METHOD => {
                self.buffers.change(params);
                self.examine(&uri)?;
                self.examine_others(&uri)
            }
            DidCloseTextDocument::METHOD => {
                self.buffers.close(&uri);
                self.examine(&uri)
            }
            _ => Ok(()),
        }
    }

    /// A document that is not open has no diagnostics.
    fn examine(&mut self, uri: &str) -> io::Result<()> {
        let params = match (self.buffers.by_uri.get(uri), uri.parse::<Uri>()) {
            (Some(buffer), _) => {
                let diagnostics = diagnostics::all(buffer, &self.buffers.check(buffer));
                PublishDiagnosticsParams::new(buffer.uri.clone(), diagnostics, buffer.version)
            }
            (None, Ok(uri)) if uri.scheme().is_some() => PublishDiagnosticsParams::new(uri, Vec::new(), None),
            (None, _) => return Ok(()),
        };
        Message::from(Notification::new(PublishDiagnostics::METHOD.to_owned(), params)).write(&mut self.out)
    }

    /// A value, a companion or an override in one file changes the findings of others.
    fn examine_others(&mut self, uri: &str) -> io::Result<()> {
        let others = self.buffers.by_uri.keys().filter(|other| *other != uri);
        Vec::from_iter(others.cloned()).iter().try_for_each(|other| self.examine(other))
    }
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
            ..ServerCapabilities::default()
        },
        server_info: Some(ServerInfo {
            name: env!("CARGO_PKG_NAME").to_owned(),
            version: Some(env!("CARGO_PKG_VERSION").to_owned()),
        }),
    }
}

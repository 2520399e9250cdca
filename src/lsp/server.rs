//! The message loop. It is synchronous: one file takes a few milliseconds.

use std::io::{self, Write};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use super::buffers::Buffers;
use super::protocol::Params;
use super::{actions, diagnostics, hover};

/// Serves standard input and output until the client says `exit`. Returns whether it asked for a
/// shutdown first, which the protocol makes the exit status.
pub fn serve() -> io::Result<bool> {
    let mut server = Server { buffers: Buffers::default(), out: io::stdout().lock(), is_shut_down: false };
    let mut input = io::stdin().lock();
    loop {
        match Message::read(&mut input) {
            Ok(None) => return Ok(server.is_shut_down),
            Ok(Some(Message::Notification(notification))) if notification.method == "exit" => {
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
            "initialize" => Ok(capabilities()),
            "shutdown" => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            "textDocument/codeAction" => {
                let params = about_a_document()?;
                let buffer = buffers.by_uri.get(&params.text_document.uri);
                Ok(json!(buffer.map(|buffer| actions::list(buffers, buffer, &params)).unwrap_or_default()))
            }
            "textDocument/hover" => {
                let params = about_a_document()?;
                let buffer = buffers.by_uri.get(&params.text_document.uri);
                Ok(buffer
                    .map_or(Value::Null, |buffer| hover::hover(buffers, buffer, params.position.offset(&buffer.text))))
            }
            _ => Err((ErrorCode::MethodNotFound, format!("tfsteady does not handle {method}"))),
        }
    }

    fn notice(&mut self, notification: Notification) -> io::Result<()> {
        let Ok(params) = serde_json::from_value::<Params>(notification.params) else { return Ok(()) };
        let uri = params.text_document.uri.clone();
        match notification.method.as_str() {
            "textDocument/didOpen" => {
                self.buffers.open(params);
                self.examine(&uri)
            }
            "textDocument/didChange" => {
                self.buffers.change(params);
                self.examine(&uri)?;
                self.examine_others(&uri, true)
            }
            // A saved configuration or parent file can bear on any document.
            "textDocument/didSave" => self.examine(&uri).and_then(|()| self.examine_others(&uri, false)),
            "textDocument/didClose" => {
                self.buffers.by_uri.remove(&uri);
                self.publish(json!({ "uri": uri, "diagnostics": [] }))
            }
            _ => Ok(()),
        }
    }

    fn examine(&mut self, uri: &str) -> io::Result<()> {
        let buffer = self.buffers.by_uri.get(uri);
        let diagnostics =
            buffer.map(|buffer| diagnostics::all(buffer, &self.buffers.check(buffer))).unwrap_or_default();
        self.publish(
            json!({ "uri": uri, "version": buffer.and_then(|buffer| buffer.version), "diagnostics": diagnostics }),
        )
    }

    /// A companion or an override in one file changes the findings of its siblings.
    fn examine_others(&mut self, uri: &str, siblings_only: bool) -> io::Result<()> {
        let directory = self.buffers.by_uri.get(uri).and_then(|buffer| buffer.path.parent());
        let others = self
            .buffers
            .by_uri
            .values()
            .filter(|other| other.uri != uri && (!siblings_only || other.path.parent() == directory));
        Vec::from_iter(others.map(|other| other.uri.clone())).iter().try_for_each(|other| self.examine(other))
    }

    fn publish(&mut self, params: Value) -> io::Result<()> {
        Message::from(Notification::new("textDocument/publishDiagnostics".to_owned(), params)).write(&mut self.out)
    }
}

fn capabilities() -> Value {
    const WHOLE_TEXT: u8 = 1;
    json!({
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": { "openClose": true, "change": WHOLE_TEXT, "save": true },
            "codeActionProvider": { "codeActionKinds": [actions::QUICK_FIX, actions::FIX_ALL] },
            "hoverProvider": true,
        },
        "serverInfo": { "name": env!("CARGO_PKG_NAME"), "version": env!("CARGO_PKG_VERSION") },
    })
}

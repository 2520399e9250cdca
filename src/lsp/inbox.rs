//! The messages that have arrived and are not handled yet. The server looks ahead in them for work that it can drop.

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use lsp_server::{Message, Notification, RequestId};
use lsp_types::notification::{Cancel, Notification as _};

pub(super) struct Inbox {
    arriving: Receiver<io::Result<Message>>,
    waiting: VecDeque<io::Result<Message>>,
}

impl Inbox {
    pub fn new(arriving: Receiver<io::Result<Message>>) -> Self {
        Self { arriving, waiting: VecDeque::new() }
    }

    /// A thread reads on while the server works.
    pub fn of_standard_input() -> Self {
        let (sender, arriving) = mpsc::channel();
        std::thread::spawn(move || {
            let mut input = io::stdin().lock();
            while let Some(message) = Message::read(&mut input).transpose() {
                // After a bad message the next may be fine.
                let is_last = message.as_ref().is_err_and(|error| error.kind() != io::ErrorKind::InvalidData);
                if sender.send(message).is_err() || is_last {
                    break;
                }
            }
        });
        Self::new(arriving)
    }

    /// Waits for a message. `None` at the end of the input.
    pub fn receive(&mut self) -> Option<io::Result<Message>> {
        self.waiting.pop_front().or_else(|| self.arriving.recv().ok())
    }

    /// Whether that long has passed without a message, or the end of the input.
    pub fn stays_empty_for(&mut self, time: Duration) -> bool {
        if !self.waiting.is_empty() {
            return false;
        }
        match self.arriving.recv_timeout(time) {
            Ok(message) => {
                self.waiting.push_back(message);
                false
            }
            Err(error) => error == RecvTimeoutError::Timeout,
        }
    }

    pub fn holds(&mut self, test: impl Fn(&Notification) -> bool) -> bool {
        self.waiting.extend(self.arriving.try_iter());
        self.waiting.iter().any(|message| matches!(message, Ok(Message::Notification(each)) if test(each)))
    }

    pub fn cancels(&mut self, request: &RequestId) -> bool {
        let id = serde_json::json!(request);
        self.holds(|notification| notification.method == Cancel::METHOD && notification.params["id"] == id)
    }
}

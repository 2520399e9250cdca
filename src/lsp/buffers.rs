//! The documents that the editor has open, and the engine's requests about them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use url::Url;

use super::protocol::Params;
use crate::disk::Disk;
use crate::edit::{Splice, apply};
use crate::engine::{self, Mode, Request};
use crate::outcome::Outcome;
use crate::progress::Progress;
use crate::rules::Choice;
use crate::syntax::Text;
use crate::terraform::FileName;
use crate::terragrunt::UNIT_FILE;
use crate::workspace::Scope;

pub(super) struct Buffer {
    pub uri: String,
    pub path: PathBuf,
    pub text: Text,
    pub version: Option<i64>,
}

#[derive(Default)]
pub(super) struct Buffers {
    pub by_uri: BTreeMap<String, Buffer>,
}

impl Buffer {
    pub fn file_name(&self) -> Option<FileName> {
        FileName::parse(self.path.file_name()?.to_str()?)
    }

    pub fn is_unit(&self) -> bool {
        self.path.ends_with(UNIT_FILE)
    }
}

impl Buffers {
    /// A document with no file, such as a new tab, is passed over: it belongs to no module.
    pub fn open(&mut self, params: Params) -> Option<()> {
        let document = params.text_document;
        let path = Url::parse(&document.uri).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()?;
        let buffer = Buffer {
            path: Scope::resolve(&path).ok()?,
            text: Text::new(document.text?),
            version: document.version,
            uri: document.uri,
        };
        self.by_uri.insert(buffer.uri.clone(), buffer);
        Some(())
    }

    pub fn change(&mut self, params: Params) {
        let Some(buffer) = self.by_uri.get_mut(&params.text_document.uri) else { return };
        buffer.version = params.text_document.version;
        for change in params.content_changes {
            let span = change.range.map_or(0..buffer.text.len(), |range| range.span(&buffer.text));
            buffer.text = apply(&buffer.text, vec![Splice::replace(span, change.text)]);
        }
    }

    /// What `tfsteady check` would find in this one file.
    pub fn check(&self, buffer: &Buffer) -> Outcome {
        self.run(buffer, Mode::Report, Choice::default())
    }

    pub fn run(&self, buffer: &Buffer, mode: Mode, choice: Choice) -> Outcome {
        if buffer.file_name().is_none() && !buffer.is_unit() {
            return Outcome::default();
        }
        let request = Request {
            mode,
            choice,
            paths: vec![buffer.path.clone()],
            working_directory: buffer.path.parent().unwrap_or(&buffer.path).to_owned(),
            disk: Disk { buffers: self.by_uri.values().map(|each| (each.path.clone(), each.text.clone())).collect() },
            wants_previews: true,
            ..Request::default()
        };
        engine::run(&request, &Progress::new())
    }
}

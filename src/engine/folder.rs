//! The files that Terraform reads as one module, and what may be done with each.

use std::path::PathBuf;
use std::sync::Arc;

use crate::outcome::Place;
use crate::overrides::OverrideFile;
use crate::syntax::{ItemId, Span, Text};
use crate::terraform::skip::Skip;
use crate::terraform::{ConfigFile, Module, Part, Surroundings};
use crate::workspace::Settings;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Site {
    Plain,
    Unit,
    Installed,
}

pub(super) struct Folder<'a> {
    pub site: Site,
    /// In name order.
    pub members: Vec<Member>,
    /// The module calls that lead here, as far as they are known. The root's is empty.
    pub calls: Vec<String>,
    pub surroundings: Surroundings<'a>,
    pub settings: &'a Settings,
    /// The skip comments of the unit.
    pub skips: &'a [Skip],
}

#[derive(Debug, Clone)]
pub(super) struct Member {
    pub file: Arc<ConfigFile>,
    pub role: Role,
    /// Where the file is reported, if not at its own path.
    pub host: Option<Host>,
}

#[derive(Debug, Clone)]
pub(super) enum Role {
    /// Reported, and edited in place.
    Own,
    /// Only counts towards what is in force. With why it is not written, and what would help.
    Context(String),
    /// Reported but not written. With why, and what would help.
    Locked(String),
    /// A unit's local module, which is reported as a directory of its own.
    Elsewhere,
    /// Someone else's code, which an override can reach.
    Foreign,
    /// The heredoc of this `generate` block in the unit.
    Handwritten(ItemId),
    Managed(OverrideFile),
}

/// The user's file that stands for code that is generated or downloaded.
#[derive(Debug, Clone)]
pub(super) struct Host {
    pub path: PathBuf,
    pub text: Text,
    pub span: Span,
    /// Whether `span` is a heredoc that holds the code, line for line.
    pub is_heredoc: bool,
}

impl Role {
    pub fn is_writable(&self) -> bool {
        matches!(self, Self::Own | Self::Handwritten(_) | Self::Managed(_))
    }
}

impl Host {
    pub fn place(&self) -> Place {
        Place { file: self.path.clone(), location: self.text.locate(&self.span) }
    }
}

impl Member {
    pub fn place(&self, span: &Span) -> Place {
        let text = &self.file.document.text;
        match &self.host {
            None => Place { file: self.file.path.clone(), location: text.locate(span) },
            Some(host) if host.is_heredoc => {
                let line =
                    (0..text.line_index(span.start)).fold(host.span.start, |start, _| host.text.next_line(start));
                Place {
                    file: host.path.clone(),
                    location: host.text.locate(&(host.text.skip_blanks(line)..host.text.next_line(line))),
                }
            }
            Some(host) => host.place(),
        }
    }
}

impl<'a> Folder<'a> {
    /// A file takes the place of one of the same name, as when Terragrunt copies or generates it.
    pub fn put(&mut self, member: Member) {
        match self.members.binary_search_by(|other| other.file.name.full.cmp(&member.file.name.full)) {
            Ok(index) => self.members[index] = member,
            Err(index) => self.members.insert(index, member),
        }
    }

    pub fn readings(&self) -> Vec<Module<'_>> {
        Module::readings(&self.members.iter().map(|member| &*member.file).collect::<Vec<_>>(), &self.surroundings)
    }

    pub fn member(&self, part: Part) -> &Member {
        &self.members[part.file_index]
    }

    /// The bytes that stand for the part in the file that it is reported in.
    pub fn extent(&self, part: Part) -> Span {
        self.member(part).host.as_ref().map_or_else(|| part.block().span(), |host| 0..host.text.len())
    }

    /// A resource in a module's child is told apart by the call that leads to it.
    pub fn address(&self, part: Part) -> String {
        let address = &part.declaration.address;
        match self.calls.first().filter(|call| !call.is_empty() && self.member(part).host.is_some()) {
            Some(call) => format!("{call}.{address}"),
            None => address.clone(),
        }
    }
}

//! Where something is reported.

use std::cmp::Ordering;
use std::fmt;
use std::path::{Path, PathBuf};

use crate::config::terraform::ConfigFile;
use crate::language::address::{Address, InstanceAddress};
use crate::project::{Member, ReportedAt};
use crate::system::text::{Location, Span, Text};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub file: PathBuf,
    pub location: Location,
}

/// The block that a finding is about, and where it is reported.
#[derive(Debug, Clone)]
pub struct Subject {
    pub place: Place,
    pub block: BlockName,
    /// The bytes of the place's file that stand for it.
    pub extent: Span,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum BlockName {
    /// With the calls that lead to it, if the place does not tell it from others.
    Resource(Address),
    /// For a finding about the value of one instance.
    Instance(Box<InstanceAddress>),
    Call(String),
    /// With its alias.
    Provider(String),
    /// An override that names no resource, by its file.
    Generate(String),
}

impl Subject {
    /// For a block that has no text of its own in the user's files.
    pub fn of_reported(reported_at: &ReportedAt, block: BlockName) -> Self {
        Self { place: Place::of_reported(reported_at), block, extent: 0..reported_at.text.len() }
    }
}

/// Reports list blocks in the order of their text.
impl Ord for BlockName {
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other { Ordering::Equal } else { self.to_string().cmp(&other.to_string()) }
    }
}

impl PartialOrd for BlockName {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for BlockName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Resource(address) => address.fmt(out),
            Self::Instance(address) => address.fmt(out),
            Self::Call(name) => write!(out, "module.{name}"),
            Self::Provider(name) => write!(out, "provider.{name}"),
            Self::Generate(file) => write!(out, "generate.{file}"),
        }
    }
}

impl Place {
    pub fn new(file: &Path, text: &Text, span: &Span) -> Self {
        Self { file: file.to_owned(), location: text.locate(span) }
    }

    /// All that is on one line, which is counted from 1.
    pub fn of_line(file: &Path, text: &Text, line: usize) -> Self {
        let start = text.start_of_line(line.saturating_sub(1)).max(text.start());
        Self::new(file, text, &(text.skip_blanks(start)..text.next_line(start)))
    }

    pub fn of_reported(reported_at: &ReportedAt) -> Self {
        Self::new(&reported_at.path, &reported_at.text, &reported_at.span)
    }

    /// `span` is of the member's file.
    pub fn in_member(Member { file, reported_at, .. }: &Member, span: &Span) -> Self {
        match reported_at {
            Some(reported_at) => Self::in_reported(reported_at, file, span),
            None => Self::new(&file.path, &file.document.text, span),
        }
    }

    /// `span` is in `file`, whose findings are reported at another place.
    pub fn in_reported(reported_at: &ReportedAt, file: &ConfigFile, span: &Span) -> Self {
        if !reported_at.is_heredoc {
            return Self::of_reported(reported_at);
        }
        let lines_above =
            reported_at.text.line_index(reported_at.span.start) + file.document.text.line_index(span.start);
        Self::of_line(&reported_at.path, &reported_at.text, lines_above + 1)
    }
}

//! The line at which a value was edited: the first place on its trail whose text has changed too.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};

use super::both::Both;
use crate::config::terraform::FileLine;
use crate::language::eval::{Value, ValuePlace};
use crate::language::syntax::Lexer;
use crate::project::trace::blocks::identity;
use crate::project::trace::version::CodeVersion;
use crate::system::limits;
use crate::system::text::{Span, Text};

/// The places that are tried for one value.
const MOST_PLACES: usize = 256;
const HCL_EXTENSIONS: [&str; 4] = ["tf", "tofu", "tfvars", "hcl"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Old,
    New,
}

/// Where a value that has changed may have been edited, likeliest first.
#[derive(Default)]
pub(super) struct EditTrail {
    places: Vec<(Side, ValuePlace)>,
    /// The first lines of the locals and arguments that it was passed through, which its trail does not keep.
    passed_through: BTreeSet<FileLine>,
    seen: HashSet<[usize; 2]>,
    is_sensitive: bool,
}

/// A line of a file as it is now.
#[derive(Debug, Clone)]
pub struct EditedLine {
    pub at: FileLine,
    pub text: Text,
    is_sensitive: bool,
}

pub(super) struct LineFinder<'a> {
    versions: Both<&'a CodeVersion<'a>>,
    diffs: HashMap<PathBuf, Option<FileDiff>>,
}

struct FileDiff {
    old: Text,
    new: Text,
    /// In the order of the lines.
    changes: Vec<DiffOp>,
}

impl EditTrail {
    pub fn new(differing: &[Both<Value>], passed_through: BTreeSet<FileLine>) -> Self {
        let mut trail = Self { passed_through, ..Self::default() };
        for Both { old, new } in differing {
            let first = trail.places.len();
            trail.add(old, new, 0);
            // The old code only shows where something was taken out.
            trail.places[first..].sort_by_key(|(side, _)| *side == Side::Old);
        }
        trail
    }

    /// What a value is made of comes before the expression that makes it.
    fn add(&mut self, old: &Value, new: &Value, depth: usize) {
        let is_same = old == new && new.whole().is_ok();
        let is_full = self.places.len() >= MOST_PLACES || depth == limits::NESTING;
        if is_same || is_full || !self.seen.insert([old, new].map(identity)) {
            return;
        }
        self.is_sensitive |= [old, new].into_iter().filter_map(Value::trail).any(|node| node.is_sensitive);
        match (old, new) {
            (Value::Object(old), Value::Object(new)) => {
                for key in new.items.keys().chain(old.items.keys()) {
                    let [old, new] = [old, new].map(|object| object.items.get(key).unwrap_or(&Value::Null));
                    self.add(old, new, depth + 1);
                }
            }
            (Value::List(old), Value::List(new)) => self.add_pairs(&old.items, &new.items, depth),
            _ => {}
        }
        let [old_inputs, new_inputs] = [old, new].map(|value| value.trail().map_or(&[][..], |node| &node.inputs));
        self.add_pairs(old_inputs, new_inputs, depth);
        for (side, value) in [(Side::New, new), (Side::Old, old)] {
            self.places.extend(value.trail().and_then(|node| node.end.clone()).map(|place| (side, place)));
        }
    }

    fn add_pairs(&mut self, old: &[Value], new: &[Value], depth: usize) {
        for position in 0..old.len().max(new.len()) {
            let [old, new] = [old, new].map(|values| values.get(position).unwrap_or(&Value::Null));
            self.add(old, new, depth + 1);
        }
    }

    fn places_in(&self, side: Side) -> impl Iterator<Item = &ValuePlace> {
        self.places.iter().filter(move |(own, _)| *own == side).map(|(_, place)| place)
    }
}

impl<'a> LineFinder<'a> {
    pub fn new(versions: Both<&'a CodeVersion<'a>>) -> Self {
        Self { versions, diffs: HashMap::default() }
    }

    /// `None` for a value whose edit is in none of the project's files, such as one in a new version of a module.
    pub fn lines(&mut self, all: &[EditTrail]) -> Vec<Option<EditedLine>> {
        let versions = Both { old: Side::Old, new: Side::New };
        let Both { mut old, mut new } = versions.zip(self.versions).map(|(side, code)| {
            let places: Vec<_> = all.iter().flat_map(|trail| trail.places_in(side)).collect();
            code.files.spans(&places).into_iter()
        });
        let line = |trail: &EditTrail| {
            let span = |(side, _): &(Side, _)| {
                Some((*side, if *side == Side::Old { old.next() } else { new.next() }.flatten()?))
            };
            let spans: Vec<_> = trail.places.iter().filter_map(span).collect();
            let on_trail = spans.into_iter().find_map(|(side, (file, span))| {
                self.edited(&file, |diff| diff.first_change(side, diff.lines_of(side, &span)))
            });
            let line = on_trail.or_else(|| {
                trail.passed_through.iter().find_map(|FileLine { file, line }| {
                    self.edited(file, |diff| diff.first_change(Side::New, line.saturating_sub(1)..*line))
                })
            })?;
            Some(EditedLine { is_sensitive: trail.is_sensitive, ..line })
        };
        all.iter().map(line).collect()
    }

    fn edited(&mut self, file: &Path, find: impl FnOnce(&FileDiff) -> Option<usize>) -> Option<EditedLine> {
        let Both { old, new } = self.versions.map(|version| &version.options.disk);
        let compare = || Some(FileDiff::new(old.read(file).unwrap_or_else(|_| Text::new("")), new.read(file).ok()?));
        let diff = self.diffs.entry(file.to_owned()).or_insert_with(compare).as_ref()?;
        let last = diff.new.line_index(diff.new.len().saturating_sub(1));
        Some(EditedLine {
            at: FileLine { file: file.to_owned(), line: find(diff)?.min(last) + 1 },
            text: diff.new.clone(),
            is_sensitive: false,
        })
    }
}

impl EditedLine {
    /// A report can take the secrets out of code, but not out of a template, a heredoc or a data file.
    pub fn may_be_shown(&self) -> bool {
        let Self { at: FileLine { file, line }, text, is_sensitive } = self;
        let start = text.start_of_line(line.saturating_sub(1));
        let is_hcl = file.extension().is_some_and(|extension| HCL_EXTENSIONS.iter().any(|each| extension == *each));
        let mut later = Lexer::new(text, text.start()..text.len()).skip_while(|token| token.span.end <= start);
        is_hcl && !is_sensitive && later.next().is_none_or(|token| token.span.start >= start)
    }
}

impl FileDiff {
    /// A line that was only aligned again is no edit.
    fn new(old: Text, new: Text) -> Self {
        let unaligned = |line: &[u8]| {
            let (name, rest) = line.split_at(memchr::memchr(b'=', line).unwrap_or(0));
            [name.trim_ascii_end(), rest.trim_ascii_end()].concat()
        };
        let lines = |text: &Text| text[text.start()..].split(|&byte| byte == b'\n').map(unaligned).collect::<Vec<_>>();
        let mut changes = capture_diff_slices(Algorithm::Patience, &lines(&old), &lines(&new));
        changes.retain(|change| change.tag() != DiffTag::Equal);
        Self { old, new, changes }
    }

    fn lines_of(&self, side: Side, span: &Span) -> Range<usize> {
        let text = if side == Side::Old { &self.old } else { &self.new };
        let line = |offset: usize| text.line_index(offset.min(text.len()));
        line(span.start)..line(span.end.saturating_sub(1).max(span.start)) + 1
    }

    /// The index of the new line at the first change to these lines. For lines that are gone, that is the next one.
    fn first_change(&self, side: Side, lines: Range<usize>) -> Option<usize> {
        let range = |change: &DiffOp| if side == Side::Old { change.old_range() } else { change.new_range() };
        let change = self.changes.get(self.changes.partition_point(|change| range(change).end <= lines.start))?;
        let first =
            if side == Side::Old { change.new_range().start } else { change.new_range().start.max(lines.start) };
        (range(change).start < lines.end).then_some(first)
    }
}

//! Explains why an argument is ignored, and the rule behind a diagnostic or an `ignore_changes` entry.

use indexmap::IndexSet;
use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind};

use super::buffers::{Buffer, Buffers};
use super::diagnostics::span_of;
use crate::config::terraform::ConfigFile;
use crate::language::edit::Comment;
use crate::report::{Report, editor, explain};
use crate::rules::Check;
use crate::system::text::Span;

pub(super) fn hover(buffers: &Buffers, buffer: &Buffer, offset: usize) -> Option<Hover> {
    let report = buffers.check(buffer);
    let is_under_cursor = |span: Span| (span.start..=span.end).contains(&offset);
    let findings = report.findings.iter().filter(|finding| {
        finding.subject.place.file == buffer.path && is_under_cursor(span_of(buffer, &finding.subject.place.location))
    });
    let mut ids: IndexSet<_> = findings.map(|finding| finding.rule.clone()).collect();
    let mut ignored = buffers.ignored_arguments(buffer);
    ignored.retain(|argument| is_under_cursor(argument.span.clone()));
    // The narrowest comes last.
    let ignored = ignored.last();
    let entries = ignored.iter().flat_map(|argument| &argument.entries);
    ids.extend(entries.filter_map(|entry| entry.explanation.as_ref()?.rule.clone()));
    if ids.is_empty() {
        ids.extend(rules_for_entry(buffer, &report, offset));
    }
    if ids.is_empty() {
        ids.extend(rule_in_comment(buffer, offset));
    }
    let explanation = |id: &String| {
        report.rule(id).map(explain).or_else(|| Check::find(id).map(|check| format!("### {id}\n\n{}\n", check.summary)))
    };
    let why_ignored = ignored.map(|argument| editor::ignored_explanation(argument, buffer.directory()));
    let value = why_ignored.into_iter().chain(ids.iter().filter_map(explanation)).collect::<Vec<_>>().join("\n");
    if value.is_empty() {
        return None;
    }
    Some(Hover { contents: HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value }), range: None })
}

/// The rules that write the entry at `offset`: the one that the block names, or else all.
fn rules_for_entry(buffer: &Buffer, report: &Report, offset: usize) -> Vec<String> {
    let Some(file) = buffer.file_name().and_then(|name| ConfigFile::parse(&buffer.path, name, &buffer.text).ok())
    else {
        return Vec::new();
    };
    let mut entries =
        file.resources.iter().flat_map(|resource| resource.list.entries().iter().map(move |entry| (resource, entry)));
    let Some((resource, entry)) = entries.find(|(_, entry)| (entry.span.start..=entry.span.end).contains(&offset))
    else {
        return Vec::new();
    };

    let block = buffer.text.str(file.document.item(resource.block).span());
    let candidates = report
        .rules
        .iter()
        .filter(|rule| rule.could_write(resource.address.resource_type(), &entry.path))
        .map(|rule| rule.id.clone());
    let (named, others): (Vec<_>, _) =
        candidates.partition(|id| block.lines().any(|line| Comment::rule_in(line) == Some(id)));
    if named.is_empty() { others } else { named }
}

/// The rule that our nearest comment above names, within the same `lifecycle` block. This also
/// works in the heredoc of an override.
fn rule_in_comment(buffer: &Buffer, offset: usize) -> Option<String> {
    let above = buffer.text.str(0..buffer.text.next_line(offset));
    let mut lines = above.lines().rev().take_while(|line| !line.trim_end().ends_with(['{', '}']));
    lines.find_map(Comment::rule_in).map(str::to_owned)
}

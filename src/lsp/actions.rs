//! Code actions: fix a finding, apply a rule that is off, skip a rule, ignore the attribute under
//! the cursor, fix the whole file.

use lsp_types::{CodeAction, CodeActionKind, WorkspaceEdit};

use super::buffers::{Buffer, Buffers};
use super::cursor::attribute_at;
use super::diagnostics;
use super::protocol::{Params, span_in, text_edit};
use crate::commands::EditRequest;
use crate::commands::check::Suggestion;
use crate::config::terraform::ConfigFile;
use crate::language::edit::Splice;
use crate::language::syntax::AttrPath;
use crate::language::wildcard::Wildcard;
use crate::report::{WordedFinding, editor, line_splices};
use crate::rules::RuleSelection;
use crate::system::text::Span;
use crate::write::Mode;

pub(super) const QUICK_FIX: CodeActionKind = CodeActionKind::QUICKFIX;
pub(super) const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.tfsteady");

pub(super) const IGNORE: CodeActionKind = CodeActionKind::new("refactor.tfsteady.ignore");

/// Each needs a run of its own, and a selection can span a thousand resources.
const MOST_SUGGESTIONS: usize = 12;

pub(super) fn list(buffers: &Buffers, buffer: &Buffer, params: &Params) -> Vec<CodeAction> {
    if !buffer.is_checked() {
        return Vec::new();
    }
    let report = buffers.preview(buffer, &RuleSelection::default(), Mode::Diff);
    let selection = span_in(&buffer.text, params.range);
    let is_selected =
        |extent: &Span| buffer.text.line_start(extent.start) <= selection.end && selection.start <= extent.end;

    let mut actions = Vec::new();
    if params.context.wants(&QUICK_FIX) {
        let here = |finding: &&WordedFinding| {
            finding.subject.place.file == buffer.path && is_selected(&finding.subject.extent)
        };
        let findings: Vec<_> = report.findings.iter().filter(here).collect();
        actions.extend(findings.iter().filter_map(|finding| quick_fix(buffer, finding)));
        let suggestions = report.suggestions.iter().filter(|suggestion| {
            suggestion.subject.place.file == buffer.path && is_selected(&suggestion.subject.extent)
        });
        actions.extend(
            suggestions.take(MOST_SUGGESTIONS).filter_map(|suggestion| apply_anyway(buffers, buffer, suggestion)),
        );
        actions.extend(findings.iter().filter_map(|finding| skip(buffer, finding)));
    }
    if params.context.wants(&IGNORE) {
        actions.extend(ignore_here(buffers, buffer, selection.start).unwrap_or_default());
    }
    let fixed =
        report.changes.iter().find(|change| change.path == buffer.path).and_then(|change| change.after.as_ref());
    // A unit's blocks change together with those of the files that it includes.
    if let Some(fixed) = fixed
        && (!buffer.is_unit() || report.changes.len() == 1)
        && params.context.wants(&FIX_ALL)
    {
        actions.push(action(buffer, editor::FIX_ALL_TITLE, FIX_ALL, &line_splices(&buffer.text, fixed)));
    }
    actions
}

fn action(buffer: &Buffer, title: &str, kind: CodeActionKind, splices: &[Splice]) -> CodeAction {
    let edits = splices.iter().map(|splice| text_edit(&buffer.text, splice)).collect();
    let edit = WorkspaceEdit::new([(buffer.uri.clone(), edits)].into());
    CodeAction { title: title.to_owned(), kind: Some(kind), edit: Some(edit), ..CodeAction::default() }
}

/// `None` unless the whole fix lies in this document.
fn splices_of(buffer: &Buffer, finding: &WordedFinding) -> Option<Vec<Splice>> {
    let is_whole = !finding.fixes.is_empty() && finding.fixes.iter().all(|fix| fix.file == buffer.path);
    is_whole.then(|| finding.fixes.iter().map(|fix| fix.splice.clone()).collect())
}

fn quick_fix(buffer: &Buffer, finding: &WordedFinding) -> Option<CodeAction> {
    let title = editor::fix_title(finding);
    let mut action = action(buffer, &title, QUICK_FIX, &splices_of(buffer, finding)?);
    action.is_preferred = Some(true);
    action.diagnostics = Some(vec![diagnostics::of_finding(buffer, finding)]);
    Some(action)
}

fn apply_anyway(buffers: &Buffers, buffer: &Buffer, suggestion: &Suggestion) -> Option<CodeAction> {
    let only_this = RuleSelection { select: vec![Wildcard::new(&suggestion.rule)], disable: vec![Wildcard::new("*")] };
    let report = buffers.preview(buffer, &only_this, Mode::Report);
    let finding = report
        .findings
        .iter()
        .find(|finding| finding.rule == suggestion.rule && finding.subject.block == suggestion.subject.block)?;
    let title = editor::suggestion_title(finding);
    Some(action(buffer, &title, QUICK_FIX, &splices_of(buffer, finding)?))
}

/// One action for each path that leads to the cursor and can be written, the narrowest first.
fn ignore_here(buffers: &Buffers, buffer: &Buffer, offset: usize) -> Option<Vec<CodeAction>> {
    let file = ConfigFile::parse(&buffer.path, buffer.file_name()?, &buffer.text).ok()?;
    let (address, paths) = attribute_at(&file, offset)?;
    let ignoring = |path: AttrPath| {
        let edit = EditRequest {
            resources: vec![address.as_str().parse().ok()?],
            paths: vec![path.clone()],
            ..EditRequest::default()
        };
        let report = buffers.preview_adding(buffer, edit);
        let title = editor::ignoring_title(&path, report.notes.iter().find_map(|note| note.hides));
        Some(action(buffer, &title, IGNORE, &splices_of(buffer, report.findings.first()?)?))
    };
    Some(paths.into_iter().filter_map(ignoring).collect())
}

fn skip(buffer: &Buffer, finding: &WordedFinding) -> Option<CodeAction> {
    if buffer.file_name().is_some_and(|name| name.is_json) {
        return None;
    }
    let text = &buffer.text;
    // In a unit the finding may lie in a heredoc, where a comment would be text.
    let start = if buffer.is_unit() {
        text.start()
    } else {
        diagnostics::span_of(buffer, &finding.subject.place.location).start
    };
    let comment = format!(
        "# tfsteady-skip: {}{}{}",
        finding.rule,
        text.newline_at(start),
        text.str(text.skip_blanks_back(start)..start)
    );
    let mut action = action(buffer, &editor::skip_title(finding), QUICK_FIX, &[Splice::insert(start, comment)]);
    action.diagnostics = Some(vec![diagnostics::of_finding(buffer, finding)]);
    Some(action)
}

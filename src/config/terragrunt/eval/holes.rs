//! What a unit may mean where it cannot be worked out: text in which [`UNKNOWN_TEXT`] stands for each unknown part.

use super::state::UnitEvaluator;
use crate::config::terraform::UNKNOWN_TEXT;
use crate::language::eval::{FrameId, Piece, Unresolved, spellings};
use crate::language::syntax::{Document, Item};
use crate::system::text::Text;

/// The paths that a unit may lead to, beside those that it is known to.
#[derive(Debug, Default)]
pub struct Possible {
    pub sources: Vec<String>,
    pub includes: Vec<String>,
}

impl UnitEvaluator<'_> {
    pub fn possible_paths(&mut self) -> Possible {
        self.distrust_defaults();
        self.renew_budget();
        let (own, mut possible) = (self.document(FrameId::FIRST), Possible::default());
        for path in own.blocks("include").filter_map(|block| block.argument("path")) {
            if self.value_of(FrameId::FIRST, path).is_err_and(|unresolved| !unresolved.is_fault()) {
                possible.includes.extend(spellings(&self.pieces_of(FrameId::FIRST, path), UNKNOWN_TEXT));
            }
        }
        let layers = self.layers(FrameId::FIRST);
        for &layer in layers.as_deref().unwrap_or(&[FrameId::FIRST]) {
            let document = self.document(layer);
            let source = document.blocks("terraform").find_map(|block| block.argument("source"));
            if let Some(source) = source.or_else(|| document.argument("terraform")) {
                possible.sources = spellings(&self.pieces_of(layer, source), UNKNOWN_TEXT);
                return possible;
            }
        }
        // The source may be in a file that cannot be found out.
        if matches!(layers, Err(Unresolved::Unknown(_) | Unresolved::NeedsEnv(_))) {
            possible.sources.push(UNKNOWN_TEXT.to_owned());
        }
        possible
    }

    pub(super) fn pieces_of(&mut self, frame: FrameId, argument: Item) -> Vec<Piece> {
        argument.expression().map_or_else(|_| vec![Piece::Hole], |written| self.partial_text(frame, &written))
    }
}

/// One text, in which each conditional is a hole.
pub(super) fn as_text(pieces: &[Piece]) -> String {
    pieces.iter().map(|piece| if let Piece::Text(text) = piece { text } else { UNKNOWN_TEXT }).collect()
}

/// The contents of a generated file. A provider counts as being there even if it is only in one branch. Other blocks
/// in a branch are left out if they bear on no resource, and leave a hole if they may.
pub(super) fn as_code(pieces: &[Piece]) -> String {
    let mut code = String::new();
    for piece in pieces {
        match piece {
            Piece::Text(text) => code += text,
            Piece::Hole => code += UNKNOWN_TEXT,
            Piece::OneOf(branches) => {
                let branches: Vec<_> = branches.iter().map(|branch| as_code(branch)).collect();
                let is_between_blocks = blocks_of(&code).is_some();
                match branches.iter().map(|branch| providers_in(branch)).collect::<Option<String>>() {
                    Some(providers) if is_between_blocks => code += &providers,
                    _ if branches.iter().any(|branch| branch.contains('\n')) => code += &format!("\n{UNKNOWN_TEXT}\n"),
                    _ => code += UNKNOWN_TEXT,
                }
            }
        }
    }
    code
}

/// A provider block often has a line such as `${local.assume_role}`, and can be read all the same.
pub fn with_unknown_lines_as_arguments(code: &str) -> String {
    let line = |line: &str| match line.trim().trim_start_matches(UNKNOWN_TEXT) {
        "" if line.contains(UNKNOWN_TEXT) => format!("{UNKNOWN_TEXT} = {UNKNOWN_TEXT}\n"),
        _ => line.to_owned(),
    };
    code.split_inclusive('\n').map(line).collect()
}

/// `None` unless the code is whole blocks.
fn blocks_of(code: &str) -> Option<Document> {
    let document = Document::native(&Text::new(with_unknown_lines_as_arguments(code))).ok()?;
    let is_whole = document.items().all(Item::is_block);
    is_whole.then_some(document)
}

/// `None` if the code may bear on a resource.
fn providers_in(code: &str) -> Option<String> {
    let (document, mut providers) = (blocks_of(code)?, String::new());
    for block in document.items() {
        let is_backend = || block.children().all(|item| ["backend", "cloud"].iter().any(|name| item.is_named(name)));
        match &*block.name() {
            "provider" => providers += &format!("\n{}\n", document.text.str(block.span())),
            "terraform" if is_backend() => {}
            "data" | "output" | "locals" | "variable" => {}
            _ => return None,
        }
    }
    Some(providers)
}

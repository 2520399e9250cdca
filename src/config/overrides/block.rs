//! Edits the `generate` blocks of a unit.

use foldhash::{HashMap, HashSet};

use super::file::{OverrideFile, displaced, handwritten};
use super::template::{Template, heredoc_of};
use crate::language::edit::{EditError, Edits, Splice, apply, file_unit};
use crate::language::syntax::expression::{escape_template, quote};
use crate::language::syntax::{Document, Item, ItemId};
use crate::system::text::{Span, Text};

const RETIRED_NOTE: &str =
    "# Removes tfsteady's old override from Terragrunt's caches. Delete this block once none holds it.";

/// Whether the block is what is left of an override that was taken away.
pub fn is_retired(block: Item) -> bool {
    block.document.comments(block.body()).any(|comment| block.document.text[comment] == *RETIRED_NOTE.as_bytes())
}

/// Collects the edits to the `generate` blocks of one Terragrunt file. [`Self::finish`] applies them together.
pub struct BlockEdits<'a> {
    unit: &'a Document,
    splices: Vec<Splice>,
    appended: usize,
    deleted: usize,
    /// The name of each block that is written, and the file that it must read back as.
    expected: Vec<(String, OverrideFile)>,
    /// The comments that a person wrote in the text that is replaced, and the line of the block that they were in.
    comments: Vec<(usize, String)>,
}

impl<'a> BlockEdits<'a> {
    pub fn new(unit: &'a Document) -> Self {
        Self { unit, splices: Vec::new(), appended: 0, deleted: 0, expected: Vec::new(), comments: Vec::new() }
    }

    /// Edits the blocks in a heredoc that a person wrote.
    pub fn edit_handwritten(&mut self, block: ItemId, edits: Edits) -> Result<(), EditError> {
        let block = self.unit.item(block);
        let template = Template::of(block).ok_or_else(|| EditError::shape(block))?;
        self.splices.push(template.edited(edits).map_err(|_| EditError::block(block))?);
        Ok(())
    }

    /// Gives a block of ours new contents, and leaves its other arguments as they are.
    pub fn update(&mut self, block: ItemId, file: &OverrideFile) -> Result<(), EditError> {
        let block = self.unit.item(block);
        let body = heredoc_of(block).ok_or_else(|| EditError::shape(block))?;
        let lines = self.lines(&self.unit.text.indent_at(body.start), &escape_template(&file.text()));
        self.splices.push(Splice::replace(body, lines));
        self.keep_comments(block, 0..0);
        self.expected.push((block.label(0).unwrap_or_default().into_owned(), file.clone()));
        Ok(())
    }

    /// Adds a block last in the unit, or in the place of a retired one.
    pub fn create(&mut self, retired: Option<ItemId>, name: &str, path: &str, file: &OverrideFile) {
        let indent = file_unit(self.unit);
        let arguments =
            format!("path      = {}\nif_exists = \"overwrite_terragrunt\"\ncontents  = <<-EOT\n", quote(path));
        let body = self.lines(&indent, &arguments)
            + &self.lines(&indent.repeat(2), &escape_template(&file.text()))
            + &self.lines(&indent, "EOT");
        let block = self.block(name, &body);
        self.expected.push((name.to_owned(), file.clone()));

        let text = &self.unit.text;
        let newline = text.newline_at(0);
        self.appended += usize::from(retired.is_none());
        if let Some(retired) = retired.map(|block| self.unit.item(block)) {
            self.keep_comments(retired, retired.span());
        }
        self.splices.push(match retired {
            Some(retired) => Splice::replace(self.unit.item(retired).span(), block),
            None if self.appended == 1 && text.ends_with(newline.repeat(2).as_bytes()) => {
                Splice::insert(text.len(), block + newline)
            }
            None if text.ends_with(b"\n") => Splice::insert(text.len(), format!("{newline}{block}{newline}")),
            None => Splice::insert(text.len(), format!("{newline}{newline}{block}")),
        });
    }

    /// Deletes a block whose file another block is going to overwrite. It undoes what [`Self::create`] adds.
    pub fn delete(&mut self, block: ItemId) {
        let (span, text) = (self.unit.item(block).span(), &self.unit.text);
        let blank_above = text.lines_above(span.start).next().filter(|line| text[line.clone()].trim_ascii().is_empty());
        let start = blank_above.map_or(text.line_start(span.start), |line| line.start);
        self.splices.push(Splice::delete(start..text.next_line(span.end)));
        self.keep_comments(self.unit.item(block), span.start..text.next_line(span.end));
        self.deleted += 1;
    }

    /// Replaces a block with one that removes its file. Deleting the block would leave the file in force in every
    /// cache.
    pub fn retire(&mut self, block: ItemId, path: &str) {
        let block = self.unit.item(block);
        let arguments = format!(
            "{RETIRED_NOTE}\npath        = {}\nif_exists   = \"overwrite_terragrunt\"\nif_disabled = \"remove_terragrunt\"\ndisable     = true\ncontents    = \"\"\n",
            quote(path)
        );
        let retired = self.block(&block.label(0).unwrap_or_default(), &self.lines(&file_unit(self.unit), &arguments));
        self.splices.push(Splice::replace(block.span(), retired));
        self.keep_comments(block, block.span());
    }

    /// Notes the comments in a block's heredoc, and those outside it in `replaced`.
    fn keep_comments(&mut self, block: Item, replaced: Span) {
        let text = &self.unit.text;
        let contents = heredoc_of(block).and_then(|body| Document::native(&Text::new(&text[body])).ok());
        let inside = contents.iter().flat_map(|contents| handwritten(contents, 0..contents.text.len()));
        let all = handwritten(self.unit, replaced).filter(|comment| comment != RETIRED_NOTE).chain(inside);
        self.comments.extend(all.map(|comment| (text.line_start(block.span().start), comment)));
    }

    /// Puts the comments that no new contents hold above their block, or where it was.
    fn displaced_comments(&self) -> Vec<Splice> {
        let written = self.expected.iter().flat_map(|(_, file)| file.handwritten_comments());
        let mut present: HashSet<_> = written.map(|comment| escape_template(&comment)).collect();
        let lost = self.comments.iter().filter(|(_, comment)| present.insert(comment.clone()));
        lost.map(|(line, comment)| Splice::insert(*line, self.lines("", &displaced(comment)))).collect()
    }

    fn block(&self, name: &str, body: &str) -> String {
        format!("generate {} {{{}{body}}}", quote(name), self.unit.text.newline_at(0))
    }

    fn lines(&self, indent: &str, text: &str) -> String {
        let newline = self.unit.text.newline_at(0);
        text.lines().map(|line| format!("{}{line}{newline}", if line.is_empty() { "" } else { indent })).collect()
    }

    /// The unit's new text, read again to confirm it. `None` if nothing changes.
    pub fn finish(self) -> Result<Option<Text>, EditError> {
        if self.splices.is_empty() {
            return Ok(None);
        }
        let text = apply(&self.unit.text, [self.displaced_comments(), self.splices].concat());
        let new = self.unit.rescan(&text).map_err(|_| EditError::Unreadable)?;
        if new.items().count() + self.deleted != self.unit.items().count() + self.appended {
            return Err(EditError::Unreadable);
        }
        let blocks: HashMap<_, _> =
            new.blocks("generate").map(|block| (block.label(0).unwrap_or_default(), block)).collect();
        for (name, file) in &self.expected {
            let body = blocks.get(name.as_str()).copied().and_then(heredoc_of).map(|body| text.str(body));
            if body.is_none_or(|body| !body.split_whitespace().eq(escape_template(&file.text()).split_whitespace())) {
                return Err(EditError::Override { file: file.name().to_owned() });
            }
        }
        Ok(Some(text.clone()))
    }
}

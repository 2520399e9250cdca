//! Every sentence of a report, and each of its formats. Nothing here decides anything.

mod model;

mod conceal;
mod wording;

mod audit;
mod catalogue;
mod coverage;
mod diagnostic;
mod diff;
pub mod editor;
mod github;
mod habits;
mod json;
mod markdown;
mod markup;
mod page;
mod plan;
mod plan_text;
mod sarif;
mod summary;
mod text;
mod view;

use std::io::{self, Write};

pub use catalogue::{explain, write_explanation, write_list};
pub use diagnostic::write_problems;
pub use diff::{line_splices, write_diff};
pub use model::{Report, WordedFinding};
pub use view::{EVIDENCE_LABEL, Format, Screen, View};
pub use wording::{Invocation, Reported, Words, answer_word, question, shell_word};

pub fn write(format: Format, view: &View, out: &mut dyn Write) -> io::Result<()> {
    match format {
        Format::Text => text::write(view, out),
        Format::Json => json::write(view, out),
        Format::Sarif => sarif::write(view, out),
        Format::Github => github::write(view, out),
        Format::Markdown => markdown::write(view, out),
    }
}

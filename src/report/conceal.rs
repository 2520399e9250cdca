//! Takes out of a report's sentences whatever looks like a secret, wherever it came from.

use rayon::prelude::*;

use super::model::{MoveReason, Offer, Report};
use crate::config::terraform::UNKNOWN_TEXT;
use crate::language::secrets::{hide_opaque, redact};

impl Report {
    /// Credentials in addresses, and tokens of a known shape. No format shows these, nor our name for unknown text.
    pub(super) fn conceal_credentials(&mut self) {
        let shown = |text: &str| {
            let text = redact(text);
            if text.contains(UNKNOWN_TEXT) { text.replace(UNKNOWN_TEXT, "*") } else { text }
        };
        self.rewrite(shown, shown);
    }

    /// For the formats that end up in a pull request or a log, where anyone may read a key that has no known shape.
    pub fn conceal_opaque_strings(&mut self) {
        // Elsewhere in a sentence, such a string is a part of a path or of an address that a command needs.
        let in_links = |sentence: &str| {
            let words = sentence.split_inclusive(' ');
            words.map(|word| if word.contains("://") { hide_opaque(word) } else { word.to_owned() }).collect()
        };
        self.rewrite(
            |sentence| if sentence.contains("://") { in_links(sentence) } else { sentence.to_owned() },
            hide_opaque,
        );
    }

    /// `in_quoted` is for the texts that repeat what an input says.
    fn rewrite(&mut self, in_sentence: impl Fn(&str) -> String + Sync, in_quoted: impl Fn(&str) -> String + Sync) {
        let (mut sentences, mut quoted) = (Vec::new(), Vec::new());
        for finding in &mut self.findings {
            quoted.extend([&mut finding.message, &mut finding.beside_change]);
            sentences.push(&mut finding.help);
            sentences.extend(finding.cause.iter_mut().chain(finding.offers.iter_mut().flat_map(Offer::texts)));
        }
        for each in &mut self.unexamined {
            sentences.push(&mut each.help);
            quoted.push(&mut each.reason);
            quoted.extend(&mut each.source);
        }
        for error in &mut self.errors {
            quoted.push(&mut error.message);
            sentences.extend(&mut error.help);
        }
        for change in &mut self.planned {
            sentences.push(&mut change.address);
            sentences.extend(&mut change.previous_address);
            for attribute in &mut change.attributes {
                quoted.extend([&mut attribute.difference.before, &mut attribute.difference.after]);
                quoted.extend(
                    attribute
                        .difference
                        .parts
                        .iter_mut()
                        .flat_map(|part| [&mut part.at, &mut part.before, &mut part.after]),
                );
                sentences.extend(attribute.advice.iter_mut().chain(&mut attribute.tag_command));
                sentences.extend(
                    attribute.cause.iter_mut().chain(&mut attribute.command).chain(&mut attribute.adopt_command),
                );
            }
        }
        for relocation in &mut self.moves {
            // The keys for a shift are made from values. A rename has only addresses, which have to stay whole.
            let texts = if relocation.reason == MoveReason::Shifted { &mut quoted } else { &mut sentences };
            texts.push(&mut relocation.advice);
            texts.extend(relocation.blocks.iter_mut().flat_map(|block| [&mut block.from, &mut block.to]));
        }
        sentences.extend(self.next_step.iter_mut().flat_map(|step| &mut step.lines));
        sentences.extend(self.undecided.iter_mut().map(|each| &mut each.reason));
        for note in &mut self.notes {
            sentences.push(&mut note.message);
            sentences.extend(note.beside_change.iter_mut().map(|(_, text)| text));
            sentences.extend(note.offer.iter_mut().flat_map(Offer::texts));
        }
        sentences.extend(self.hints.iter_mut().flat_map(Offer::texts).chain([&mut self.fix_command]));
        sentences.into_par_iter().with_min_len(1024).for_each(|text| *text = in_sentence(text));
        quoted.into_par_iter().with_min_len(1024).for_each(|text| *text = in_quoted(text));
    }
}

impl Offer {
    fn texts(&mut self) -> [&mut String; 3] {
        [&mut self.purpose, &mut self.command, &mut self.sentence]
    }
}

//! Splits native HCL into coarse tokens. A string or heredoc, with all that it interpolates, is one.

use memchr::{memchr, memchr2, memchr3, memmem};

use super::error::SyntaxError;
use crate::system::limits;
use crate::system::text::{Span, Spanned};

pub(super) type Scan<T> = Result<T, Spanned<SyntaxError>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Newline,
    /// The token does not include the line ending.
    LineComment,
    BlockComment,
    /// A name, a keyword or digits.
    Word,
    Quoted,
    /// The token ends with the closing delimiter.
    Heredoc,
    Open(u8),
    Close(u8),
    Comma,
    Equals,
    Operator,
    End,
}

impl Kind {
    pub fn is_comment(self) -> bool {
        matches!(self, Self::LineComment | Self::BlockComment)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
}

/// The parts of a heredoc token.
pub struct Heredoc {
    /// Whole lines, between the two delimiters.
    pub body: Span,
    pub strips_indent: bool,
}

impl Heredoc {
    /// `None` unless `span` is exactly one heredoc.
    pub fn of(text: &[u8], span: Span) -> Option<Self> {
        let token = Lexer::new(text, span.clone()).next()?;
        if token.kind != Kind::Heredoc || token.span != span {
            return None;
        }
        let bytes = &text[span.clone()];
        let body = span.start + memchr(b'\n', bytes)? + 1..span.start + memchr::memrchr(b'\n', bytes)? + 1;
        Some(Self { body, strips_indent: bytes.starts_with(b"<<-") })
    }
}

pub struct Lexer<'a> {
    text: &'a [u8],
    at: usize,
    depth: usize,
    /// Whether a heredoc was read, inside an interpolation or not, that `hcl-edit` would misread.
    pub(super) saw_misread_heredoc: bool,
    /// If they are being counted, how many operators were read, apart from `.` and `:`.
    pub(super) operators: Option<usize>,
}

/// A set of bytes, as a table that answers in one step.
macro_rules! byte_set {
    ($pattern:pat) => {{
        let (mut table, mut byte) = ([false; 256], 0);
        while byte < 256 {
            table[byte] = matches!(byte as u8, $pattern);
            byte += 1;
        }
        table
    }};
}

static WORD_BYTES: [bool; 256] = byte_set!(b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'-' | 0x80..);
/// The bytes that can open or close something, or hide a bracket.
static STRUCTURAL_BYTES: [bool; 256] = byte_set!(b'{' | b'}' | b'[' | b']' | b'(' | b')' | b'"' | b'#' | b'/' | b'<');
/// What names, numbers and arithmetic are made of. No token that matters to the outline starts so.
static PLAIN_BYTES: [bool; 256] =
    byte_set!(b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'-' | b'.' | b'+' | b'*' | b'?' | b':');
static BLANK_BYTES: [bool; 256] = byte_set!(b' ' | b'\t' | b'\r' | b'\n');
static SPECIAL_IN_STRINGS: [bool; 256] = byte_set!(b'"' | b'\\' | b'$' | b'%' | b'\n');

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8], span: Span) -> Self {
        Self { text: &text[..span.end], at: span.start, depth: 0, saw_misread_heredoc: false, operators: None }
    }

    /// The tokens, with each string that spans lines taken apart at its interpolations, whose line
    /// breaks `terraform fmt` treats like any other.
    pub fn split_at_interpolations(self) -> impl Iterator<Item = Token> {
        let text = self.text;
        self.flat_map(move |mut token| {
            let mut pieces = Vec::new();
            if token.kind == Kind::Quoted && text[token.span.clone()].contains(&b'\n') {
                pieces = Self::leading_pieces(text, &mut token);
            }
            pieces.into_iter().chain([token])
        })
    }

    /// All of a string up to the end of its last interpolation. `string` becomes the rest.
    fn leading_pieces(text: &'a [u8], string: &mut Token) -> Vec<Token> {
        let mut pieces = Vec::new();
        let mut inside = Self::new(text, string.span.start + 1..string.span.end);
        // The string has been read once, so it has no error.
        let _ = inside.quoted(string.span.start, |marker| {
            if text[marker.start + 1..marker.end].starts_with(b"{") {
                pieces.push(Token { kind: Kind::Quoted, span: string.span.start..marker.start + 1 });
                pieces.extend(Self::new(text, marker.start + 1..marker.end).split_at_interpolations());
                string.span.start = marker.end;
            }
        });
        pieces
    }

    /// What stands inside each `${ }` and `%{ }` of a template.
    pub fn interpolations(mut self) -> impl Iterator<Item = Span> {
        std::iter::from_fn(move || {
            loop {
                self.at += memchr2(b'$', b'%', self.rest())?;
                let marker = self.at;
                self.template_marker().ok()?;
                if self.text[marker + 1..self.at].starts_with(b"{") {
                    return Some(marker + 2..self.at - 1);
                }
            }
        })
    }

    fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    #[inline(always)]
    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        let rest = self.rest();
        self.at += rest.iter().position(|&byte| !wanted(byte)).unwrap_or(rest.len());
    }

    #[inline(always)]
    fn skip_word(&mut self) {
        self.skip_while(|byte| WORD_BYTES[usize::from(byte)]);
    }

    #[inline(always)]
    pub(super) fn token(&mut self) -> Scan<Token> {
        self.skip_while(|byte| matches!(byte, b' ' | b'\t' | b'\r'));
        let start = self.at;
        let Some(&first) = self.text.get(start) else {
            return Ok(Token { kind: Kind::End, span: start..start });
        };
        self.at += 1;
        let kind = match (first, self.text.get(self.at)) {
            (b'\n', _) => Kind::Newline,
            (b'"', _) => self.quoted(start, drop)?,
            (b'{' | b'[' | b'(', _) => Kind::Open(first),
            (b'}' | b']' | b')', _) => Kind::Close(first),
            (b',', _) => Kind::Comma,
            (b'#', _) | (b'/', Some(b'/')) => self.line_comment(),
            (b'/', Some(b'*')) => self.block_comment(start)?,
            (b'<', Some(b'<')) => self.heredoc(start)?,
            (b'=' | b'!' | b'<' | b'>', Some(b'=')) | (b'=', Some(b'>')) => {
                self.at += 1;
                Kind::Operator
            }
            (b'=', _) => Kind::Equals,
            _ if first != b'-' && WORD_BYTES[usize::from(first)] => {
                self.skip_word();
                Kind::Word
            }
            _ => Kind::Operator,
        };
        if let (Kind::Operator, Some(count)) = (kind, &mut self.operators) {
            *count += usize::from(!matches!(first, b'.' | b':'));
        }
        Ok(Token { kind, span: start..self.at })
    }

    #[inline(always)]
    pub(super) fn skip_empty_lines(&mut self) {
        self.skip_while(|byte| BLANK_BYTES[usize::from(byte)]);
    }

    /// Steps over `name = ` at once, which is how most lines begin. Otherwise it stays where it is.
    #[inline(always)]
    pub(super) fn argument_name(&mut self) -> Option<Span> {
        let start = self.at;
        if self.text.get(start).is_some_and(u8::is_ascii_alphabetic) {
            self.skip_word();
            let end = self.at;
            self.skip_while(|byte| byte == b' ');
            if self.rest().starts_with(b"= ") {
                self.at += 2;
                return Some(start..end);
            }
        }
        self.at = start;
        None
    }

    /// Steps over the rest of a value such as `var.a.b` at once, and returns the offset after it.
    pub(super) fn skip_plain(&mut self) -> usize {
        self.skip_while(|byte| PLAIN_BYTES[usize::from(byte)]);
        self.at
    }

    fn line_comment(&mut self) -> Kind {
        self.at += memchr(b'\n', self.rest()).unwrap_or(self.rest().len());
        if self.text[self.at - 1] == b'\r' {
            self.at -= 1;
        }
        Kind::LineComment
    }

    fn block_comment(&mut self, start: usize) -> Scan<Kind> {
        let Some(length) = memmem::find(&self.text[start + 2..], b"*/") else {
            return SyntaxError::Unclosed("comment").at(start);
        };
        self.at = start + length + 4;
        Ok(Kind::BlockComment)
    }

    /// `on_marker` is given each `$` or `%`, with what it begins.
    fn quoted(&mut self, start: usize, mut on_marker: impl FnMut(Span)) -> Scan<Kind> {
        loop {
            self.skip_while(|byte| !SPECIAL_IN_STRINGS[usize::from(byte)]);
            match self.rest() {
                [b'"', ..] => break,
                [b'\\', escaped, ..] if *escaped != b'\n' => self.at += 2,
                [b'$' | b'%', ..] => {
                    let marker = self.at;
                    self.template_marker()?;
                    on_marker(marker..self.at);
                }
                _ => return SyntaxError::Unclosed("string").at(start),
            }
        }
        self.at += 1;
        Ok(Kind::Quoted)
    }

    /// Steps over a `$` or `%`, with the escape or the interpolation that it begins.
    fn template_marker(&mut self) -> Scan<()> {
        match self.rest() {
            [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => self.at += 3,
            [_, b'{', ..] => {
                self.at += 2;
                self.skip_group(b'{', self.at - 1)?;
            }
            _ => self.at += 1,
        }
        Ok(())
    }

    fn heredoc(&mut self, start: usize) -> Scan<Kind> {
        if self.rest().starts_with(b"<<<<<<") {
            return SyntaxError::Conflict.at(start);
        }
        self.at += if self.rest().starts_with(b"<-") { 2 } else { 1 };
        let name_start = self.at;
        self.skip_word();
        let delimiter = &self.text[name_start..self.at];
        self.skip_while(|byte| byte == b'\r');
        if delimiter.is_empty() || !self.rest().starts_with(b"\n") {
            return SyntaxError::Expected("a heredoc's delimiter and a line break").at(start);
        }
        let first_line = self.at + 1;
        while !self.rest().is_empty() {
            self.at += 1;
            let line_start = self.at;
            self.at += blank_length(self.rest());
            if let Some(after) = self.rest().strip_prefix(delimiter) {
                let trailing = &after[..blank_length(after)];
                let closes = matches!(after.get(trailing.len()), None | Some(b'\n'));
                let is_plain = |blanks: &[u8]| blanks.iter().all(|byte| matches!(byte, b' ' | b'\t' | b'\r'));
                self.saw_misread_heredoc |= !closes
                    || line_start == first_line
                    || !is_plain(&self.text[line_start..self.at])
                    || !is_plain(trailing);
                if closes {
                    // Anywhere else, an unusual blank would be read as the start of a name.
                    let unusual = trailing.iter().rposition(|byte| !is_plain(&[*byte]));
                    self.at += delimiter.len() + unusual.map_or(0, |last| last + 1);
                    return Ok(Kind::Heredoc);
                }
            }
            self.skip_heredoc_line()?;
        }
        SyntaxError::Unclosed("heredoc").at(start)
    }

    fn skip_heredoc_line(&mut self) -> Scan<()> {
        loop {
            self.at += memchr3(b'\n', b'$', b'%', self.rest()).unwrap_or(self.rest().len());
            match self.rest() {
                [] | [b'\n', ..] => return Ok(()),
                _ => self.template_marker()?,
            }
        }
    }

    /// Runs `inside` one level deeper, so that no input can overflow the stack.
    pub(super) fn nested<T>(&mut self, offset: usize, inside: impl FnOnce(&mut Self) -> Scan<T>) -> Scan<T> {
        if self.depth == limits::NESTING {
            return SyntaxError::TooDeep.at(offset);
        }
        self.depth += 1;
        let result = inside(self);
        self.depth -= 1;
        result
    }

    /// Steps past the bracket that closes the one just read, and returns the offset after it.
    pub(super) fn skip_group(&mut self, open: u8, offset: usize) -> Scan<usize> {
        let (close, name) = match open {
            b'{' => (b'}', "`{`"),
            b'[' => (b']', "`[`"),
            _ => (b')', "`(`"),
        };
        self.nested(offset, |lexer| {
            loop {
                if lexer.operators.is_none() {
                    lexer.skip_while(|byte| !STRUCTURAL_BYTES[usize::from(byte)]);
                }
                let token = lexer.token()?;
                match token.kind {
                    Kind::Open(inner) => {
                        lexer.skip_group(inner, token.span.start)?;
                    }
                    Kind::Close(byte) if byte == close => return Ok(token.span.end),
                    Kind::Close(_) | Kind::End => return SyntaxError::Unclosed(name).at(offset),
                    _ => {}
                }
            }
        })
    }
}

/// The length of the white space that `bytes` begin with, up to the end of the line. Terraform trims
/// every kind that Unicode has from around a heredoc's closing marker.
fn blank_length(bytes: &[u8]) -> usize {
    let mut length = 0;
    loop {
        let next = match &bytes[length..] {
            [byte @ ..0x80, ..] => Some(char::from(*byte)),
            rest => rest[..rest.len().min(4)].utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next()),
        };
        match next {
            Some(blank) if blank.is_whitespace() && blank != '\n' => length += blank.len_utf8(),
            _ => return length,
        }
    }
}

/// The tokens stop at an error, so this is for text that has been scanned already.
impl Iterator for Lexer<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        self.token().ok().filter(|token| token.kind != Kind::End)
    }
}

//! From the lexer's pieces to the parser's tokens: which line endings end a statement, which braces
//! hold a dictionary, and which brackets pair up.
//!
//! Brackets always come out balanced, with a token to mark each repair, so the parser can step over
//! any of them at once. That is what lets it choose between alternatives without backtracking.

use std::ops::Range;

use super::lexer::{Context, Lexer};
use super::quoted;
use super::token::{Gap, Kind, Token};
use crate::limits::{CODE_NESTING, TEXT_NESTING};
use crate::sorted::SortedMap;

#[derive(Default)]
pub struct Layout {
    /// The last is [`Kind::End`].
    pub tokens: Vec<Token>,
    pub comments: Vec<Range<usize>>,
    /// The `//` comments that follow a value, where a division could stand.
    pub notes: Vec<Range<usize>>,
    /// The tokens in each `\(…)` of a text, by where its code starts. The last is [`Kind::End`].
    /// Those nested beyond [`TEXT_NESTING`] are left out.
    pub holes: SortedMap<usize, Vec<Token>>,
    /// The first bracket that is nested too deeply.
    pub too_deep: Option<Token>,
    /// The text stops where another line could carry it on.
    pub is_unfinished: bool,
    /// Where the brackets that nothing closes start.
    unclosed: Vec<u32>,
}

impl Layout {
    pub fn of(text: &str) -> Self {
        let mut layout = Self::of_script(text);
        let tokens = std::mem::take(&mut layout.tokens);
        layout.add_holes(text, &tokens, 0);
        Self { tokens, ..layout }
    }

    fn add_holes(&mut self, text: &str, tokens: &[Token], depth: usize) {
        let texts = tokens.iter().filter(|token| token.kind == Kind::Text && depth < TEXT_NESTING);
        for hole in texts.flat_map(|token| quoted::holes(text, token.range())) {
            let mut inner = Builder::new(&[]).run(text, Lexer::of_hole(text, hole.clone()));
            if let Some(end) = inner.tokens.last_mut() {
                (end.start, end.end) = (hole.end as u32, hole.end as u32 + 1);
            }
            self.too_deep = self.too_deep.or(inner.too_deep);
            self.add_holes(text, &inner.tokens, depth + 1);
            self.holes.insert(hole.start, inner.tokens);
        }
    }

    fn of_script(text: &str) -> Self {
        let mut layout = Builder::new(&[]).run(text, Lexer::new(text));
        if layout.unclosed.is_empty() || layout.too_deep.is_some() {
            return layout;
        }
        // An unclosed bracket has swallowed the lines after it. Knowing which it is, we can close
        // it where its statement seems to end, and so find the mistakes in those lines too.
        layout.unclosed.sort_unstable();
        let repaired = Builder::new(&layout.unclosed).run(text, Lexer::new(text));
        Self { is_unfinished: layout.is_unfinished, ..repaired }
    }
}

struct Open {
    index: usize,
    /// Braces whose first item has not ended, and which a `:` would make a dictionary.
    is_undecided: bool,
}

struct Builder<'a> {
    layout: Layout,
    known_unclosed: &'a [u32],
    open: Vec<Open>,
    gap: Gap,
    /// A `...` that has so far been followed by no code on its line.
    ellipsis: Option<Range<usize>>,
    /// A line ending that ends the statement, unless the next line starts with `|>` or `else`.
    newline: Option<Range<usize>>,
}

impl<'a> Builder<'a> {
    fn new(known_unclosed: &'a [u32]) -> Self {
        let (layout, open) = (Layout::default(), Vec::new());
        Self { layout, known_unclosed, open, gap: Gap::Line, ellipsis: None, newline: None }
    }

    fn run(mut self, text: &str, mut lexer: Lexer) -> Layout {
        while let Some((kind, range)) = lexer.next(self.context()) {
            match kind {
                Kind::Invisible => {}
                Kind::Space => self.gap = self.gap.max(Gap::Space),
                Kind::Comment => {
                    self.gap = self.gap.max(Gap::Space);
                    let comment = &text[range.clone()];
                    // A line of its own that is closed by a slash is a comment whatever it says.
                    let is_closed_line = self.gap >= Gap::Continued && comment.ends_with('/');
                    if comment.starts_with("//")
                        && self.context().continues_expression
                        && !is_closed_line
                    {
                        self.layout.notes.push(range.clone());
                    }
                    self.layout.comments.push(range);
                }
                Kind::Ellipsis => self.ellipsis = Some(range),
                Kind::Newline => self.end_line(range),
                _ => self.code(kind, range),
            }
        }
        self.finish()
    }

    fn context(&self) -> Context {
        Context {
            continues_expression: self.newline.is_none() && self.last().ends_value(),
            follows_ellipsis: self.gap == Gap::Continued,
        }
    }

    fn last(&self) -> Kind {
        self.layout.tokens.last().map_or(Kind::Newline, |token| token.kind)
    }

    /// An empty range just past the last token.
    fn here(&self) -> Range<usize> {
        let end = self.layout.tokens.last().map_or(0, |token| token.end as usize);
        end..end
    }

    fn innermost(&self) -> Option<Token> {
        self.open.last().map(|open| self.layout.tokens[open.index])
    }

    fn in_list(&self) -> bool {
        self.innermost().is_some_and(|opener| opener.kind != Kind::OpenBlock)
    }

    fn awaits_more(&self) -> bool {
        let last = self.last();
        (last.is_infix() && last != Kind::Slash)
            || matches!(last, Kind::Comma | Kind::Else | Kind::Not)
    }

    fn end_line(&mut self, range: Range<usize>) {
        // Blank lines and comments do not undo a `...`: pasting often doubles the line endings.
        if self.newline.is_none() && (self.ellipsis.is_some() || self.gap == Gap::Continued) {
            (self.ellipsis, self.gap) = (None, Gap::Continued);
            return;
        }
        (self.ellipsis, self.gap) = (None, Gap::Line);
        if self.awaits_more() || self.last().opens() || self.last().separates_statements() {
            return;
        }
        while self.in_list() && self.innermost().is_some_and(|o| self.is_known_unclosed(o)) {
            self.supply_closer(self.here());
        }
        if !self.in_list() {
            self.newline.get_or_insert(range);
        }
    }

    fn is_known_unclosed(&self, opener: Token) -> bool {
        self.known_unclosed.binary_search(&opener.start).is_ok()
    }

    fn code(&mut self, kind: Kind, range: Range<usize>) {
        if let Some(newline) = self.newline.take()
            && !matches!(kind, Kind::Pipe | Kind::Else | Kind::Colon)
        {
            self.separator(Kind::Newline, newline);
            self.gap = Gap::Line;
        }
        if let Some(ellipsis) = self.ellipsis.take() {
            self.push(Kind::StrayEllipsis, ellipsis);
        }
        match kind {
            Kind::Semicolon => self.separator(kind, range),
            Kind::Colon => self.colon(range),
            _ if kind.opens() => self.open(kind, range),
            _ if kind.closes() => self.close(kind, range),
            _ if self.last() == Kind::Dot && (kind.is_keyword() || kind == Kind::Dice) => {
                self.push(Kind::Name, range);
            }
            _ => self.push(kind, range),
        }
    }

    fn push(&mut self, kind: Kind, range: Range<usize>) {
        let (start, end) = (range.start as u32, range.end as u32);
        self.layout.tokens.push(Token { kind, gap: self.gap, start, end, reach: 0 });
        self.gap = Gap::None;
    }

    fn separator(&mut self, kind: Kind, range: Range<usize>) {
        if let Some(open) = self.open.last_mut() {
            open.is_undecided = false;
        }
        self.push(kind, range);
    }

    fn colon(&mut self, range: Range<usize>) {
        let in_parentheses = self.innermost().is_some_and(|opener| opener.kind == Kind::OpenParen);
        let tokens = &mut self.layout.tokens;
        if let Some(open) = self.open.last_mut()
            && let [.., before, key] = &mut tokens[open.index..]
        {
            let starts_item = matches!(before.kind, Kind::OpenBlock | Kind::Comma);
            if starts_item && !in_parentheses && key.kind.is_keyword() && !key.kind.is_word() {
                key.kind = Kind::Name;
            }
            let is_control =
                matches!(tokens[open.index + 1].kind, Kind::If | Kind::While | Kind::For);
            if std::mem::take(&mut open.is_undecided) && !is_control {
                tokens[open.index].kind = Kind::OpenDict;
            }
        }
        self.push(Kind::Colon, range);
    }

    fn open(&mut self, kind: Kind, range: Range<usize>) {
        let index = self.layout.tokens.len();
        self.open.push(Open { index, is_undecided: kind == Kind::OpenBlock });
        self.push(kind, range);
        if self.open.len() > CODE_NESTING {
            self.layout.too_deep.get_or_insert(self.layout.tokens[index]);
        }
    }

    fn close(&mut self, kind: Kind, range: Range<usize>) {
        let mut openers = self.open.iter().rev().take(CODE_NESTING);
        match openers.position(|open| closer_of(self.layout.tokens[open.index].kind) == kind) {
            Some(unclosed) => {
                for _ in 0..unclosed {
                    self.supply_closer(self.here());
                }
                self.pair(range);
            }
            None if self.in_list() => self.supply_closer(range),
            None => self.push(Kind::Unopened, range),
        }
    }

    /// Closes the innermost bracket, whose own closer is missing. `range` is what stood for it.
    fn supply_closer(&mut self, range: Range<usize>) {
        let Some(opener) = self.innermost() else { return };
        if range.is_empty() {
            self.layout.unclosed.push(opener.start);
        }
        if opener.kind == Kind::OpenBlock {
            self.push(Kind::Newline, self.here());
        }
        self.push(Kind::Unclosed, range.clone());
        self.pair(range);
    }

    fn pair(&mut self, range: Range<usize>) {
        let Some(Open { index, .. }) = self.open.pop() else { return };
        let reach = self.layout.tokens.len() - index;
        self.push(closer_of(self.layout.tokens[index].kind), range);
        let tokens = &mut self.layout.tokens;
        tokens[index].reach = reach as u32;
        tokens[index + reach].reach = reach as u32;
        if reach == 1 && tokens[index].kind == Kind::OpenBlock {
            tokens[index].kind = Kind::OpenDict;
        }
    }

    fn finish(mut self) -> Layout {
        let is_continued = self.ellipsis.is_some() || self.gap == Gap::Continued;
        let is_beyond_repair = self.layout.too_deep.is_some()
            || self.layout.tokens.iter().any(|token| token.kind == Kind::UnclosedText);
        self.layout.is_unfinished = self.last() == Kind::UnclosedComment
            || !is_beyond_repair
                && (!self.open.is_empty()
                    || self.awaits_more()
                    || (is_continued && self.newline.is_none() && !self.layout.tokens.is_empty()));
        while !self.open.is_empty() {
            self.supply_closer(self.here());
        }
        self.push(Kind::End, self.here());
        self.layout
    }
}

fn closer_of(opener: Kind) -> Kind {
    match opener {
        Kind::OpenParen => Kind::CloseParen,
        Kind::OpenBracket => Kind::CloseBracket,
        _ => Kind::CloseBrace,
    }
}

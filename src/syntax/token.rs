//! The tokens of the language. What cannot be read is a token too, so that the parser meets every
//! mistake in order and explains it in its context.

use std::ops::Range;

use logos::Logos;

use crate::diagnostic::{SourceId, Span};

/// The reserved words.
#[rustfmt::skip]
pub const KEYWORDS: &[&str] = &[
    "gets", "set", "after", "if", "else", "while", "for", "in", "and", "or", "not", "true", "false",
    "null", "local", "return", "break", "continue", "use",
];

/// The name of the built-in module. The grammar needs it, as `x |> a.b` otherwise means `a(x).b`.
pub const MODULE: &str = "pit";

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Kind {
    /// Matches ASCII, and the lexer finds other letters. As states, they would be slow to build.
    #[regex(r"[A-Za-z_][A-Za-z0-9_]*")]
    Name,
    #[regex(r"([0-9]+(_[0-9]+)*(\.[0-9]+(_[0-9]+)*)?|\.[0-9]+(_[0-9]+)*)([eE][+-]?[0-9]+)?")]
    Number,
    #[regex(r"[0-9]*[dD]([0-9]+|%|F)!?([kd][hl][0-9]+)?", priority = 10)]
    #[regex(r"[0-9]+[dD]([0-9]+|%|F)(!r[or]([<>]=)?[0-9]+|r[or]([<>]=)?[0-9]+!?)([kd][hl][0-9]+)?")]
    Dice,
    /// Matches the opening quote. The lexer finds the closing one, past any `\(…)`.
    #[regex("[\"“”„]")]
    Text,

    #[token("gets")] #[token("←")] Gets,
    #[token("set")] Set,
    #[token("after")] #[token("∘")] After,
    #[token("if")] If,
    #[token("else")] Else,
    #[token("while")] While,
    #[token("for")] For,
    #[token("in")] In,
    #[token("and")] And,
    #[token("or")] Or,
    #[token("not")] Not,
    #[token("true")] True,
    #[token("false")] False,
    #[token("null")] Null,
    #[token("local")] Local,
    #[token("return")] Return,
    #[token("break")] Break,
    #[token("continue")] Continue,
    #[token("use")] Use,

    #[token("+=")] PlusEqual,
    #[token("-=")] #[token("−=")] MinusEqual,
    #[token("*=")] #[token("×=")] StarEqual,
    #[token("/=")] #[token("÷=")] SlashEqual,
    #[token("->")] #[token("−>")] Arrow,
    #[token("|>")] Pipe,
    #[token("#")] Hash,
    #[token("=")] #[token("==")] Equal,
    #[token("!=")] #[token("≠")] NotEqual,
    #[token("<")] Less,
    #[token("<=")] #[token("≤")] LessEqual,
    #[token(">")] Greater,
    #[token(">=")] #[token("≥")] GreaterEqual,
    #[token("..")] Range,
    #[token("+")] Plus,
    #[token("-")] #[token("−")] Minus,
    #[token("*")] #[token("×")] Star,
    #[token("/")] #[token("÷")] Slash,
    #[token("%")] Percent,
    #[token("^")] Caret,

    #[token("(")] OpenParen,
    #[token(")")] CloseParen,
    #[token("[")] OpenBracket,
    #[token("]")] CloseBracket,
    #[token("{")] OpenBlock,
    /// A `{` that the layout found to hold a dictionary.
    OpenDict,
    #[token("}")] CloseBrace,
    #[token(",")] Comma,
    #[token(":")] Colon,
    #[token(".")] Dot,
    #[token(";")] Semicolon,
    #[regex(r"\r\n|[\n\r\x0B\x0C\u{85}\u{2028}\u{2029}]")]
    Newline,
    /// The end of the script.
    End,

    // The parser never sees these four.
    #[regex(r"[\t\p{Zs}]+")]
    Space,
    /// Direction marks and the like, which do not even count as a space.
    Invisible,
    /// Matches the opening of a block comment. The lexer finds the rest, and the other comments.
    #[token("/*")]
    Comment,
    #[token("...")] #[token("…")]
    Ellipsis,

    // The rest are mistakes.
    /// An operator of another language, or a character that means nothing here.
    #[regex(r"&&|\|\||\*\*|[%^:~]=|=>|=<|<>|===|!==|<<|>>|::|\.\.[=<]|%>%")]
    #[regex(r"['‘’][^'‘’\r\n]*['‘’]")]
    Foreign,
    /// A number or die that runs into letters.
    Malformed,
    UnclosedText,
    UnclosedComment,
    /// From a `//` that reads as a division to the end of its line.
    DoubleSlash,
    /// A line that starts with `#`.
    HashLine,
    /// What follows the comment in `/ note / x set 3`.
    CodeAfterComment,
    /// A `...` that does not end its line.
    StrayEllipsis,
    /// Stands before the closing bracket that the layout supplies for one that is missing.
    Unclosed,
    /// A closing bracket with nothing to close.
    Unopened,
}

impl Kind {
    pub fn opens(self) -> bool {
        matches!(self, Self::OpenParen | Self::OpenBracket | Self::OpenBlock | Self::OpenDict)
    }

    pub fn closes(self) -> bool {
        matches!(self, Self::CloseParen | Self::CloseBracket | Self::CloseBrace)
    }

    pub fn separates_statements(self) -> bool {
        matches!(self, Self::Semicolon | Self::Newline)
    }

    pub fn ends_statement(self) -> bool {
        self.separates_statements() || matches!(self, Self::CloseBrace | Self::End)
    }

    /// Whether an expression cannot go on here.
    pub fn ends_expression(self) -> bool {
        self.ends_statement() || self.closes() || self == Self::Comma
    }

    /// A value in one token.
    pub fn is_word(self) -> bool {
        use Kind::*;
        matches!(self, Name | Number | Dice | Text | True | False | Null)
    }

    pub fn ends_value(self) -> bool {
        self.is_word() || self.closes()
    }

    pub fn is_keyword(self) -> bool {
        (Self::Gets as u8..=Self::Use as u8).contains(&(self as u8))
    }

    /// An operator that computes a value from two, and is not a word.
    pub fn is_symbolic_operator(self) -> bool {
        (Self::Equal as u8..=Self::Caret as u8).contains(&(self as u8))
    }

    /// Any operator that stands between two things.
    pub fn is_infix(self) -> bool {
        use Kind::*;
        self.is_symbolic_operator()
            || self.is_store()
            || matches!(self, After | In | And | Or | Arrow | Pipe | Hash)
    }

    pub fn is_store(self) -> bool {
        use Kind::*;
        matches!(self, Gets | Set | PlusEqual | MinusEqual | StarEqual | SlashEqual)
    }
}

/// What lies between a token and the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    None,
    Space,
    /// A line ending after `...`.
    Continued,
    /// Any other line ending.
    Line,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub gap: Gap,
    pub start: u32,
    pub end: u32,
    /// For a bracket, how many tokens away its partner is.
    pub reach: u32,
}

impl Token {
    pub fn span(self, source: SourceId) -> Span {
        Span { source, start: self.start, end: self.end }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A position among the tokens, from which to look both ways.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub text: &'a str,
    /// The last is [`Kind::End`], which also stands for everything out of range.
    pub tokens: &'a [Token],
    pub index: usize,
}

impl<'a> Place<'a> {
    pub fn token(self) -> Token {
        self.tokens[self.index.min(self.tokens.len() - 1)]
    }

    pub fn kind(self) -> Kind {
        self.token().kind
    }

    pub fn gap(self) -> Gap {
        self.token().gap
    }

    pub fn typed(self) -> &'a str {
        &self.text[self.token().range()]
    }

    pub fn next(self) -> Self {
        Self { index: self.index.wrapping_add(1), ..self }
    }

    pub fn previous(self) -> Self {
        Self { index: self.index.wrapping_sub(1), ..self }
    }

    /// The other bracket of a pair. Any other token is its own partner.
    pub fn partner(self) -> Self {
        let reach = self.token().reach as usize;
        let index = if self.kind().opens() { self.index + reach } else { self.index - reach };
        Self { index, ..self }
    }

    /// What follows this token, or the whole bracket that it opens.
    pub fn beyond(self) -> Self {
        if self.kind().opens() { self.partner().next() } else { self.next() }
    }
}

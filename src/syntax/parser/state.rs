//! What the parser knows as it goes, and the few primitive parsers that consult it.

use chumsky::input::{Checkpoint, Cursor, InputRef, MapExtra};
use chumsky::inspector::Inspector;
use chumsky::prelude::*;

use crate::diagnostic::{Diagnostic, Result, SourceId, Span};
use crate::limits::{OPERATOR_CHAIN, REPORTED_ERRORS, SOURCE_BYTES};
use crate::syntax::ast::{Expr, ExprKind, Name};
use crate::syntax::explain::{Expected, Mistake};
use crate::syntax::layout::Layout;
use crate::syntax::token::{Kind, Place, Token};

/// Errors are explained into the state as they are met, so chumsky's own need carry nothing.
type Extra<'a> = extra::Full<EmptyErr, State<'a>, ()>;
pub type P<'a, T> = Boxed<'a, 'a, &'a [Token], T, Extra<'a>>;
pub type Input<'a, 'p> = InputRef<'a, 'p, &'a [Token], Extra<'a>>;
pub type Matched<'a, 'p> = MapExtra<'a, 'p, &'a [Token], Extra<'a>>;

pub struct State<'a> {
    text: &'a str,
    layout: &'a Layout,
    /// Those of the script, or of one hole in a text.
    tokens: &'a [Token],
    source: SourceId,
    pub errors: Vec<Diagnostic>,
    /// The current statement has a mistake, and the parser is on its way out of it.
    pub has_failed: bool,
    /// The first token of the current statement.
    pub statement: usize,
    pub digits_left: usize,
    /// Operators and constructs that are waiting for their last part. It bounds the recursion.
    pending: usize,
}

impl<'a> State<'a> {
    pub fn new(text: &'a str, layout: &'a Layout, source: SourceId) -> Self {
        Self {
            text,
            layout,
            tokens: &layout.tokens,
            source,
            errors: Vec::new(),
            has_failed: false,
            statement: 0,
            digits_left: SOURCE_BYTES,
            pending: 0,
        }
    }

    fn place(&self, index: usize) -> Place<'a> {
        Place { text: self.text, tokens: self.tokens, index }
    }

    pub fn span(&self, at: Place) -> Span {
        at.token().span(self.source)
    }

    pub fn name(&self, at: Place) -> Name {
        Name { text: at.typed().to_owned(), span: self.span(at) }
    }

    pub fn fail(&mut self, error: Diagnostic) {
        if !std::mem::replace(&mut self.has_failed, true) {
            self.errors.push(error);
        }
    }

    pub fn expected(&mut self, found: Place<'a>, expected: Expected) {
        if !self.has_failed {
            let statement = self.place(self.statement);
            self.fail(Mistake { found, expected, statement, source: self.source }.explain());
        }
    }

    /// What `parser` makes of the hole whose code starts at `start`, unless it is nested too deeply.
    pub fn in_hole<T>(&mut self, start: usize, parser: &P<'a, T>) -> Option<T> {
        let tokens = &self.layout.holes.get(&start)?[..];
        let outer = (self.tokens, self.statement);
        (self.tokens, self.statement) = (tokens, 0);
        let parsed = parser.parse_with_state(tokens, self).into_output();
        (self.tokens, self.statement) = outer;
        parsed
    }

    /// Whether the statement failed. Parsing then goes on, unless there are errors enough.
    pub fn recover(&mut self) -> bool {
        std::mem::replace(&mut self.has_failed, self.errors.len() >= REPORTED_ERRORS)
    }
}

impl<'a> Inspector<'a, &'a [Token]> for State<'a> {
    type Checkpoint = usize;

    fn on_token(&mut self, _: &Token) {}

    fn on_save<'p>(&self, _: &Cursor<'a, 'p, &'a [Token]>) -> usize {
        self.pending
    }

    fn on_rewind<'p>(&mut self, checkpoint: &Checkpoint<'a, 'p, &'a [Token], usize>) {
        self.pending = *checkpoint.inspector();
    }
}

pub fn place<'a>(input: &mut Input<'a, '_>) -> Place<'a> {
    let index = *input.cursor().inner();
    input.state().place(index)
}

/// Succeeds where `test` holds, and consumes that many tokens.
fn step<'a>(tokens: usize, test: impl Fn(Place) -> bool + 'a) -> P<'a, Place<'a>> {
    custom(move |input: &mut Input<'a, '_>| {
        let at = place(input);
        if input.state().has_failed || !test(at) {
            return Err(EmptyErr::default());
        }
        (0..tokens).for_each(|_| input.skip());
        Ok(at)
    })
    .boxed()
}

pub fn peek<'a>(test: fn(Place) -> bool) -> P<'a, Place<'a>> {
    step(0, test)
}

pub fn take<'a>(test: fn(Place) -> bool) -> P<'a, Place<'a>> {
    step(1, test)
}

pub fn token<'a>(kind: Kind) -> P<'a, Place<'a>> {
    step(1, move |at| at.kind() == kind)
}

/// Makes it a mistake for `parser` not to match.
pub fn require<'a, T: 'a>(parser: P<'a, T>, expected: Expected) -> P<'a, T> {
    let complain = custom(move |input: &mut Input<'a, '_>| {
        let at = place(input);
        input.state().expected(at, expected);
        Err(EmptyErr::default())
    });
    parser.or(complain).boxed()
}

/// Marks `head` as the start of something whose end calls [`finish`].
pub fn pending<'a, T: 'a>(head: P<'a, T>) -> P<'a, T> {
    custom(move |input: &mut Input<'a, '_>| {
        let at = place(input);
        let head = input.parse(&head)?;
        let state = input.state();
        state.pending += 1;
        if state.pending > OPERATOR_CHAIN {
            state.fail(too_tall().at(state.span(at)));
        }
        Ok(head)
    })
    .boxed()
}

/// The node that ends what [`pending`] began.
pub fn finish(kind: Result<ExprKind>, matched: &mut Matched) -> Expr {
    matched.state().pending -= 1;
    node(kind, matched)
}

/// The node for the tokens just matched, or a stand-in if they fail the statement.
pub fn node(kind: Result<ExprKind>, matched: &mut Matched) -> Expr {
    let tokens = matched.span();
    let state = matched.state();
    let last = state.span(state.place(tokens.end - 1));
    let span = state.span(state.place(tokens.start)).to(last);
    match kind.map(|kind| Expr::new(kind, span)) {
        Ok(expr) if expr.height as usize <= OPERATOR_CHAIN => return expr,
        Ok(_) => state.fail(too_tall().at(last)),
        Err(error) => state.fail(error.at(span)),
    }
    Expr::new(ExprKind::Null, span)
}

fn too_tall() -> Diagnostic {
    Diagnostic::limit(format!("an expression can be at most {OPERATOR_CHAIN} operations deep"))
        .hint("split it into statements, or put the terms in an array and `sum` or `join` it")
}

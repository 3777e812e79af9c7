//! The spaces within a line.

use foldhash::HashSet;

use super::lines::{Line, Piece, Role};
use crate::diagnostic::{is_invisible, is_line_ending};
use crate::syntax::ast::{BinaryOp, CallStyle, Expr, ExprKind, UnaryOp};
use crate::syntax::{Gap, Kind, Parse, Place};
use crate::tree::check::success_count;

/// What the tokens alone do not show. Tokens are known by where they start.
pub struct Spacing<'a> {
    text: &'a str,
    parse: &'a Parse,
    /// The operators that take no spaces, such as those of `0..n-1`.
    tight: HashSet<u32>,
    /// Each `if` of the form `if[c, a, b]`.
    bracketed_ifs: HashSet<u32>,
}

impl<'a> Spacing<'a> {
    pub fn of(text: &'a str, parse: &'a Parse) -> Self {
        let mut spacing =
            Self { text, parse, tight: HashSet::default(), bracketed_ifs: HashSet::default() };
        parse.statements.iter().for_each(|statement| spacing.survey(statement));
        spacing
    }

    fn survey(&mut self, expr: &Expr) {
        match &expr.kind {
            // What is inside text stays as it is.
            ExprKind::Interpolated { .. } => return,
            ExprKind::If { bracketed: true, .. } => {
                self.bracketed_ifs.insert(expr.span.start);
            }
            ExprKind::Binary(BinaryOp::Range, from, to) => {
                let mut operators = Vec::new();
                if self.can_tighten_between(from, to, &mut operators) {
                    self.tight.extend(operators);
                }
            }
            // Spaces would silence the warning that dice bots read `5d10>7` as a count.
            _ => self.tight.extend(success_count(expr, self.text).map(|(roll, ..)| roll.span.end)),
        }
        expr.kind.for_each_child(|child| self.survey(child));
    }

    /// Gathers the operators in and between two operands, and says if all can do without spaces.
    fn can_tighten_between(&self, left: &Expr, right: &Expr, operators: &mut Vec<u32>) -> bool {
        let tokens = &self.parse.tokens;
        let index = tokens.partition_point(|token| token.start < left.span.end);
        let mut operator = Place { text: self.text, tokens, index };
        while operator.kind() == Kind::CloseParen {
            operator = operator.next();
        }
        operators.push(operator.token().start);
        let would_fuse = match operator.kind() {
            Kind::Range => operator.next().typed().starts_with('.'),
            Kind::Percent if matches!(operator.previous().typed(), "d" | "D") => true,
            _ => operator.next().kind() == Kind::Minus,
        };
        !would_fuse && self.can_tighten(left, operators) && self.can_tighten(right, operators)
    }

    fn can_tighten(&self, operand: &Expr, operators: &mut Vec<u32>) -> bool {
        use ExprKind::*;
        match &operand.kind {
            _ if operand.parenthesised => true,
            Binary(_, left, right) => self.can_tighten_between(left, right, operators),
            Unary(UnaryOp::Negate, inner) => self.can_tighten(inner, operators),
            Call { style, .. } => *style == CallStyle::Parentheses,
            Index { after, .. } => !after,
            Field { .. } | Name(_) | Dice { .. } | If { bracketed: true, .. } => true,
            _ => operand.is_literal(),
        }
    }

    /// The text of `line`, and apart from it the comment that follows its code.
    pub fn write(&self, line: &Line) -> (String, Option<String>) {
        let last_code = line.pieces.iter().rposition(|piece| piece.code().is_some());
        let comment = last_code.and_then(|last| {
            (last..line.pieces.len()).find(|&at| matches!(line.pieces[at].role, Role::Comment))
        });
        let keeps_divisions = could_end_a_comment(line);
        let join = |pieces: &[Piece]| {
            let mut text = String::from(pieces.first().map_or("", |first| first.typed));
            for [a, b] in pieces.array_windows() {
                let is_kept = keeps_divisions && (a.is(Kind::Slash) || b.is(Kind::Slash));
                let is_spaced = if is_kept { b.was_spaced } else { self.is_spaced(a, b) };
                text.extend([if is_spaced { " " } else { "" }, b.typed]);
            }
            text
        };
        match comment.filter(|_| !last_code.is_some_and(|at| line.pieces[at].is(Kind::Slash))) {
            Some(at) => (join(&line.pieces[..at]), Some(join(&line.pieces[at..]))),
            None => (join(&line.pieces), None),
        }
    }

    fn is_spaced(&self, a: &Piece, b: &Piece) -> bool {
        match (a.role, b.role) {
            (Role::Code(a), Role::Code(b)) => self.is_spaced_code(a, b),
            (Role::Code(a), Role::Comment) => !hugs_next(a),
            (Role::Comment, Role::Code(b)) => !hugs_previous(b),
            // To its author, the dots of `// and so on...` are part of the comment.
            (Role::Comment, Role::Ellipsis) => b.was_spaced,
            _ => true,
        }
    }

    fn is_spaced_code(&self, a: Place, b: Place) -> bool {
        let is_tight = |at: Place| self.tight.contains(&at.token().start);
        match (a.kind(), b.kind()) {
            (Kind::OpenBlock, _) => true,
            _ if hugs_next(a) || hugs_previous(b) || is_tight(a) || is_tight(b) => false,
            (Kind::Dot, _) | (_, Kind::Dot) => false,
            (Kind::Minus, _) => ends_operand(a.previous()),
            (Kind::If, Kind::OpenBracket) => !self.bracketed_ifs.contains(&a.token().start),
            // `f [1]` is a call, and `f[1]` an index.
            (_, Kind::OpenBracket) if ends_operand(a) => b.gap() != Gap::None,
            (_, Kind::OpenParen) => !ends_operand(a),
            _ => true,
        }
    }
}

fn hugs_next(at: Place) -> bool {
    at.kind().opens() && at.kind() != Kind::OpenBlock
}

fn hugs_previous(at: Place) -> bool {
    matches!(at.kind(), Kind::Comma | Kind::Semicolon | Kind::Colon)
        || (at.kind().closes() && hugs_next(at.partner()))
}

fn ends_operand(at: Place) -> bool {
    at.kind().ends_value() || matches!(at.kind(), Kind::Break | Kind::Continue)
}

/// Whether the line ends in a slash that closes no comment. Spaces round a division on such a line
/// would make it open one, so they stay as they were typed.
fn could_end_a_comment(line: &Line) -> bool {
    let ends_in_slash = |text: &str| {
        let text = text.trim_end_matches(|c: char| {
            c.is_whitespace() || is_invisible(c) || matches!(c, '.' | '…')
        });
        text.ends_with('/') && !text.ends_with("*/")
    };
    let in_other_comment = line.pieces.iter().any(|piece| {
        let is_other = piece.typed.starts_with("//") || piece.typed.starts_with("/*");
        (is_other || piece.is(Kind::Text) && piece.typed.contains(is_line_ending))
            && piece.typed.split(is_line_ending).any(ends_in_slash)
    });
    in_other_comment || line.code().next_back().is_some_and(|at| at.kind() == Kind::Slash)
}

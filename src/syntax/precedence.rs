//! How tightly each form binds. The parser and the printer share this one table.

use super::ast::{BinaryOp, CallStyle, Expr, ExprKind, LogicOp, UnaryOp};

/// Loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// `set`, `gets`, `->` and the rest that run as far to the right as they can.
    Store,
    Pipe,
    Repeat,
    Or,
    And,
    Not,
    Compare,
    Range,
    Sum,
    Product,
    Negate,
    Power,
    /// `f x`
    Apply,
    After,
    Primary,
}

impl BinaryOp {
    pub(super) fn level(self) -> Level {
        match self {
            Self::Add | Self::Subtract => Level::Sum,
            Self::Multiply | Self::Divide | Self::Remainder => Level::Product,
            Self::Power => Level::Power,
            Self::Range => Level::Range,
            _ => Level::Compare,
        }
    }
}

impl Expr {
    /// The level of its outermost form, as printed.
    pub(super) fn level(&self) -> Level {
        use ExprKind::*;
        match &self.kind {
            Set { .. } | Local { .. } | Gets { .. } | Lambda { .. } | Return(_) => Level::Store,
            Repeat { .. } => Level::Repeat,
            Logic(LogicOp::Or, ..) => Level::Or,
            Logic(LogicOp::And, ..) => Level::And,
            Unary(UnaryOp::Not, _) => Level::Not,
            Unary(UnaryOp::Negate, _) => Level::Negate,
            Binary(op, ..) => op.level(),
            Call { style: CallStyle::Prefix, .. } if !self.parenthesised => Level::Apply,
            Index { after: true, .. } => Level::After,
            _ => Level::Primary,
        }
    }

    /// The operand that its text ends with, if no bracket closes it.
    pub fn last_operand(&self) -> Option<&Expr> {
        match &self.kind {
            ExprKind::Unary(_, last)
            | ExprKind::Binary(_, _, last)
            | ExprKind::Logic(_, _, last) => Some(last),
            ExprKind::Repeat { body, .. } => Some(body),
            ExprKind::Call { args, style: CallStyle::Prefix, .. } => args.last(),
            _ => None,
        }
    }

    /// A number, perhaps negated, or text.
    pub fn is_number_or_text(&self) -> bool {
        match &self.kind {
            ExprKind::Unary(UnaryOp::Negate, number) => {
                matches!(number.kind, ExprKind::Number { .. })
            }
            ExprKind::Interpolated { .. } => true,
            kind => matches!(kind, ExprKind::Number { .. } | ExprKind::Text { .. }),
        }
    }

    /// Data that is written out, and so can be a key without parentheses.
    pub fn is_literal(&self) -> bool {
        use ExprKind::*;
        self.is_number_or_text() || matches!(self.kind, Null | Bool(_) | Array(_) | Dict(_))
    }
}

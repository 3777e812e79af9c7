//! The syntax tree. Pipes are already calls, and `f x` is `f(x)`.

use dashu_int::IBig;

use crate::diagnostic::Span;

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// Without any parentheses round the whole.
    pub span: Span,
    pub parenthesised: bool,
    /// Nodes on the longest path down from this one, which counts too.
    pub height: u32,
}

impl Expr {
    pub fn new(kind: ExprKind, span: Span) -> Self {
        let mut tallest = 0;
        kind.for_each_child(|child| tallest = tallest.max(child.height));
        Self { kind, span, parenthesised: false, height: tallest + 1 }
    }

    /// Visits every name that is mentioned or stored to, here and below.
    pub fn each_name(&self, visit: &mut impl FnMut(Name)) {
        match &self.kind {
            ExprKind::Name(text) => visit(Name { text: text.clone(), span: self.span }),
            kind => kind.for_each_child(|child| child.each_name(visit)),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Null,
    Bool(bool),
    /// `typed` is the literal as it was written, for the echo.
    Number {
        value: Number,
        typed: String,
    },
    Text {
        value: String,
        typed: String,
    },
    /// `"pot \(pot)"`: the text before the first value, and each value with the text after it.
    Interpolated {
        start: String,
        values: Vec<(Expr, String)>,
        typed: String,
    },
    Dice {
        dice: Dice,
        typed: String,
    },
    Name(String),
    Array(Vec<Expr>),
    Dict(Vec<(Key, Expr)>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    Logic(LogicOp, Box<Expr>, Box<Expr>),
    /// `count # body`
    Repeat {
        count: Box<Expr>,
        body: Box<Expr>,
    },
    /// `base[index]`, or `base after index`.
    Index {
        base: Box<Expr>,
        index: Box<Expr>,
        after: bool,
    },
    Field {
        base: Box<Expr>,
        name: Name,
    },
    /// `quote(e)` is a call too: the resolver tells it apart.
    Call {
        callee: Box<Expr>,
        args: Vec<Expr>,
        style: CallStyle,
    },
    Lambda {
        params: Vec<Name>,
        body: Box<Expr>,
    },
    Block(Vec<Expr>),
    /// `if[c, v, otherwise]` when `bracketed`, else `if c { v } else { otherwise }`.
    If {
        arms: Vec<(Expr, Expr)>,
        otherwise: Option<Box<Expr>>,
        bracketed: bool,
    },
    While {
        condition: Box<Expr>,
        body: Box<Expr>,
    },
    /// `for key, target in items { body }`. The target is a name or an array of such targets.
    For {
        key: Option<Name>,
        target: Box<Expr>,
        items: Box<Expr>,
        body: Box<Expr>,
    },
    Break,
    Continue,
    Return(Option<Box<Expr>>),
    /// `target set value`; with `op`, `+=` and its like. The parser has checked that the target is a name,
    /// a chain of indices and fields on a name, or (without `op`) an array of such targets.
    Set {
        target: Box<Expr>,
        op: Option<BinaryOp>,
        value: Box<Expr>,
    },
    /// `local target set value`, where the target is a name or an array of such targets.
    Local {
        target: Box<Expr>,
        value: Box<Expr>,
    },
    /// `name gets body` or `name(params) gets body`.
    Gets {
        name: Name,
        params: Vec<Name>,
        /// Those of the last so many parameters.
        defaults: Vec<Expr>,
        body: Box<Expr>,
    },
    /// `use "file.dsl"`, at the top level only.
    UseFile(String),
    /// `use pit`, at the top level only.
    UseModule(Name),
}

impl ExprKind {
    /// Visits the expressions directly inside this one.
    pub fn for_each_child<'a>(&'a self, mut visit: impl FnMut(&'a Expr)) {
        use ExprKind::*;
        match self {
            Null | Bool(_) | Number { .. } | Text { .. } | Dice { .. } | Name(_) => {}
            Break | Continue | Return(None) | UseFile(_) | UseModule(_) => {}
            Unary(_, only) | Field { base: only, .. } | Return(Some(only)) => visit(only),
            Lambda { body, .. } => visit(body),
            Gets { defaults, body, .. } => defaults.iter().chain([&**body]).for_each(visit),
            Interpolated { values, .. } => values.iter().for_each(|(value, _)| visit(value)),
            For { target, items, body, .. } => {
                [target, items, body].into_iter().for_each(|part| visit(part));
            }
            Binary(_, first, second)
            | Logic(_, first, second)
            | Repeat { count: first, body: second }
            | Index { base: first, index: second, .. }
            | While { condition: first, body: second }
            | Set { target: first, value: second, .. }
            | Local { target: first, value: second } => {
                visit(first);
                visit(second);
            }
            Array(items) | Block(items) => items.iter().for_each(visit),
            Call { callee, args, .. } => {
                visit(callee);
                args.iter().for_each(visit);
            }
            Dict(entries) => {
                for (key, value) in entries {
                    if let Key::Computed(key) = key {
                        visit(key);
                    }
                    visit(value);
                }
            }
            If { arms, otherwise, .. } => {
                let arms = arms.iter().flat_map(|(condition, value)| [condition, value]);
                arms.chain(otherwise.as_deref()).for_each(visit);
            }
        }
    }
}

/// How a call was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallStyle {
    /// `f(x)`
    Parentheses,
    /// `f x`
    Prefix,
    /// `x |> f`
    Pipe,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    Whole(IBig),
    /// Always finite.
    Float(f64),
}

#[derive(Clone, Debug)]
pub enum Key {
    /// A bare name or die, which is its own text.
    Bare(Name),
    /// A literal, or any expression in parentheses.
    Computed(Expr),
}

/// A roll in dice notation, worth the sum of the dice that it keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dice {
    /// At most [`crate::limits::DICE_IN_ROLL`].
    pub count: u64,
    /// From 1 to `i64::MAX`; at least 2 if the dice explode.
    pub faces: u64,
    /// The lowest face: 1, or -1 for `dF`.
    pub lowest: i64,
    /// Each die rolls again and adds on its top face.
    pub explodes: bool,
    /// It applies to every throw of a die, those of its explosions too.
    pub reroll: Option<Reroll>,
    pub keep: Keep,
}

impl Dice {
    pub fn top(&self) -> i64 {
        self.lowest + (self.faces - 1) as i64
    }

    /// Whether each die is one even draw.
    pub fn is_plain(&self) -> bool {
        !self.explodes && self.reroll.is_none()
    }
}

/// A die that shows a face from `first` to `last` is drawn again. Both are faces that it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reroll {
    pub first: i64,
    pub last: i64,
    /// The second draw stands, whatever it is. Otherwise some face is outside the range.
    pub once: bool,
}

impl Reroll {
    pub fn covers(&self, face: i64) -> bool {
        (self.first..=self.last).contains(&face)
    }

    pub fn face_count(&self) -> u64 {
        self.last.abs_diff(self.first) + 1
    }
}

/// Which dice count. Dropping is stated as keeping the others, and never more than were rolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Keep {
    All,
    Highest(u64),
    Lowest(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Negate,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LogicOp {
    And,
    Or,
}

/// The operators that always evaluate both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    In,
    NotIn,
    Range,
}

impl BinaryOp {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Power => "^",
            Self::Equal => "=",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessEqual => "<=",
            Self::Greater => ">",
            Self::GreaterEqual => ">=",
            Self::In => "in",
            Self::NotIn => "not in",
            Self::Range => "..",
        }
    }

    /// One of `= != < <= > >=`.
    pub fn is_comparison(self) -> bool {
        use BinaryOp::*;
        matches!(self, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual)
    }
}

impl LogicOp {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::And => "and",
            Self::Or => "or",
        }
    }
}

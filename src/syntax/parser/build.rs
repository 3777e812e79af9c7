//! Puts parsed parts together into nodes, and refuses the parts that do not fit, such as the `3`
//! in `3 set x`.

use std::collections::HashSet;

use crate::diagnostic::{Diagnostic, Result, bail};
use crate::limits::DEFAULTS;
use crate::syntax::ast::{BinaryOp, CallStyle, Expr, ExprKind, Key, LogicOp, Name, UnaryOp};
use crate::syntax::brief;
use crate::syntax::explain::not_a_name;
use crate::syntax::token::Kind;

/// What stands before an operand.
pub enum Head {
    Unary(UnaryOp),
    /// The `f` of `f x`.
    Apply(Expr),
    Lambda(Vec<Name>),
    Return,
    Local(Expr),
    /// A function's name, and its parameters with their defaults.
    Define(Name, Vec<(Name, Option<Expr>)>),
}

impl Head {
    pub fn apply(self, operand: Expr) -> Result<ExprKind> {
        Ok(match self {
            Self::Unary(op) => ExprKind::Unary(op, Box::new(operand)),
            Self::Apply(callee) => call(callee, vec![operand], CallStyle::Prefix),
            Self::Lambda(params) => {
                ExprKind::Lambda { params: distinct(params)?, body: Box::new(operand) }
            }
            Self::Define(name, params) => with_defaults(name, params, operand)?,
            Self::Return => ExprKind::Return(Some(Box::new(operand))),
            Self::Local(target) => {
                check_pattern(&target, check_local)?;
                ExprKind::Local { target: Box::new(target), value: Box::new(operand) }
            }
        })
    }
}

/// What stands behind an operand.
pub enum Suffix {
    Call(Vec<Expr>),
    Index {
        index: Expr,
        after: bool,
    },
    Field(Name),
    /// The function, and its arguments but for the first.
    Pipe(Expr, Vec<Expr>),
}

impl Suffix {
    pub fn apply(self, base: Expr) -> ExprKind {
        match self {
            Self::Call(args) => call(base, args, CallStyle::Parentheses),
            Self::Index { index, after } => {
                ExprKind::Index { base: Box::new(base), index: Box::new(index), after }
            }
            Self::Field(name) => ExprKind::Field { base: Box::new(base), name },
            Self::Pipe(function, mut args) => {
                args.insert(0, base);
                call(function, args, CallStyle::Pipe)
            }
        }
    }
}

fn call(callee: Expr, args: Vec<Expr>, style: CallStyle) -> ExprKind {
    ExprKind::Call { callee: Box::new(callee), args, style }
}

/// The operator that starts with this token.
pub fn binary_op(kind: Kind) -> Option<BinaryOp> {
    Some(match kind {
        Kind::Plus => BinaryOp::Add,
        Kind::Minus => BinaryOp::Subtract,
        Kind::Star => BinaryOp::Multiply,
        Kind::Slash => BinaryOp::Divide,
        Kind::Percent => BinaryOp::Remainder,
        Kind::Caret => BinaryOp::Power,
        Kind::Equal => BinaryOp::Equal,
        Kind::NotEqual => BinaryOp::NotEqual,
        Kind::Less => BinaryOp::Less,
        Kind::LessEqual => BinaryOp::LessEqual,
        Kind::Greater => BinaryOp::Greater,
        Kind::GreaterEqual => BinaryOp::GreaterEqual,
        Kind::In => BinaryOp::In,
        Kind::Not => BinaryOp::NotIn,
        Kind::Range => BinaryOp::Range,
        _ => return None,
    })
}

pub fn infix(left: Expr, operator: Kind, right: Expr) -> Result<ExprKind> {
    let (left, right) = (Box::new(left), Box::new(right));
    if let Some(op) = binary_op(operator) {
        return Ok(ExprKind::Binary(op, left, right));
    }
    Ok(match operator {
        Kind::And => ExprKind::Logic(LogicOp::And, left, right),
        Kind::Or => ExprKind::Logic(LogicOp::Or, left, right),
        Kind::Hash => ExprKind::Repeat { count: left, body: right },
        Kind::Gets => definition(&left, right)?,
        Kind::Set => {
            check_pattern(&left, check_part)?;
            ExprKind::Set { target: left, op: None, value: right }
        }
        _ => {
            check_part(&left)?;
            let op = match operator {
                Kind::PlusEqual => BinaryOp::Add,
                Kind::MinusEqual => BinaryOp::Subtract,
                Kind::StarEqual => BinaryOp::Multiply,
                _ => BinaryOp::Divide,
            };
            ExprKind::Set { target: left, op: Some(op), value: right }
        }
    })
}

fn definition(head: &Expr, body: Box<Expr>) -> Result<ExprKind> {
    let (name, params) = match &head.kind {
        ExprKind::Call { callee, args, style: CallStyle::Parentheses } => (&**callee, &args[..]),
        _ => (head, &[][..]),
    };
    let name = as_name(name, "`gets` defines a name, or a function such as `f(a, b)`")?;
    let params = params.iter().map(|param| as_name(param, "a parameter must be a plain name"));
    let params = distinct(params.collect::<Result<_>>()?)?;
    Ok(ExprKind::Gets { name, params, defaults: Vec::new(), body })
}

fn with_defaults(name: Name, given: Vec<(Name, Option<Expr>)>, body: Expr) -> Result<ExprKind> {
    let (mut params, mut defaults) = (Vec::new(), Vec::new());
    for (param, default) in given {
        if default.is_none() && !defaults.is_empty() {
            let Name { text, span } = param;
            return Err(Diagnostic::error(format!("`{text}` has no default, but follows one"))
                .at(span)
                .hint(format!("arguments go by position: move `{text}` before the defaults")));
        }
        params.push(param);
        defaults.extend(default);
    }
    if defaults.len() > DEFAULTS {
        return Err(Diagnostic::limit(format!("a function can have {DEFAULTS} defaults at most"))
            .at(name.span)
            .hint("pass the options in a dictionary, and `merge` it over their defaults"));
    }
    Ok(ExprKind::Gets { name, params: distinct(params)?, defaults, body: Box::new(body) })
}

pub fn for_loop(
    key: Option<Name>,
    target: Expr,
    items: Box<Expr>,
    body: Box<Expr>,
) -> Result<ExprKind> {
    let mut names = Vec::from_iter(key.clone());
    target.each_name(&mut |name| names.push(name));
    // `_` is the usual name for the parts that are not wanted.
    names.retain(|name| name.text != "_");
    distinct_as("loop variables", names)?;
    Ok(ExprKind::For { key, target: Box::new(target), items, body })
}

fn as_name(expr: &Expr, rule: &str) -> Result<Name> {
    match &expr.kind {
        ExprKind::Name(text) => Ok(Name { text: text.clone(), span: expr.span }),
        _ => Err(not_a_name(expr, rule)),
    }
}

fn distinct(params: Vec<Name>) -> Result<Vec<Name>> {
    distinct_as("parameters", params)
}

fn distinct_as(kind: &str, params: Vec<Name>) -> Result<Vec<Name>> {
    let mut seen = HashSet::new();
    match params.iter().find(|param| !seen.insert(&param.text)) {
        Some(Name { text, span }) => {
            Err(Diagnostic::error(format!("two {kind} are called `{text}`"))
                .at(*span)
                .hint("give each its own name"))
        }
        None => Ok(params),
    }
}

/// Checks every target in what may be an array of them.
fn check_pattern(pattern: &Expr, check: fn(&Expr) -> Result<()>) -> Result<()> {
    match &pattern.kind {
        ExprKind::Array(parts) => parts.iter().try_for_each(|part| check_pattern(part, check)),
        _ => check(pattern),
    }
}

fn check_part(target: &Expr) -> Result<()> {
    match &target.kind {
        ExprKind::Name(_) => Ok(()),
        ExprKind::Index { base, .. } | ExprKind::Field { base, .. } => check_part(base),
        _ => {
            Err(not_a_name(target, "only a name, or a part such as `a[i]` or `a.key`, can be set"))
        }
    }
}

fn check_local(target: &Expr) -> Result<()> {
    as_name(target, "`local` makes a new variable, so it needs a plain name").map(drop)
}

pub fn dictionary(entries: Vec<(Key, Expr)>) -> Result<ExprKind> {
    for (key, _) in &entries {
        if let Key::Computed(key) = key
            && !(key.parenthesised || key.is_literal())
        {
            let shown = brief(key);
            return Err(Diagnostic::error("a key that is worked out needs parentheses")
                .at(key.span)
                .hint(format!(
                    "write `({shown}): …` for its value, or put it in quotes for text"
                )));
        }
    }
    Ok(ExprKind::Dict(entries))
}

pub fn bracketed_if(items: Vec<Expr>) -> Result<ExprKind> {
    if items.len() < 2 {
        bail!("`if[…]` needs a condition and a value"; "write `if[condition, value, otherwise]`");
    }
    let mut items = items.into_iter();
    let mut arms = Vec::new();
    let otherwise = loop {
        match (items.next(), items.next()) {
            (Some(condition), Some(value)) => arms.push((condition, value)),
            (last, _) => break last.map(Box::new),
        }
    };
    Ok(ExprKind::If { arms, otherwise, bracketed: true })
}

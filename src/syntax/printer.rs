//! From a tree back to text, on one line and with no more parentheses than it needs.

use super::ast::{BinaryOp, Expr, ExprKind, Keep, Key, Name, UnaryOp};
use super::precedence::Level;

/// The most characters of code that a message quotes.
const BRIEF: usize = 60;

/// `expr` as the echo shows it, on one line.
pub fn print(expr: &Expr) -> String {
    let mut printer = Printer { out: String::new(), comma: ", " };
    printer.expr(expr);
    printer.out
}

/// What stands before `gets`, as in `f(a, b: 20)`.
pub fn print_head(name: &Name, params: &[Name], defaults: &[Expr]) -> String {
    let mut printer = Printer { out: String::new(), comma: ", " };
    printer.head(name, params, defaults);
    printer.out
}

/// If `roll` is dice notation, the array of the dice that it adds up: `3 # d6` for `3d6`.
pub fn print_pool(roll: &Expr) -> Option<String> {
    let ExprKind::Dice { dice, typed } = &roll.kind else { return None };
    let die = typed.trim_start_matches(|c: char| c.is_ascii_digit());
    let die = &die[..die[1..].find(['k', 'd']).map_or(die.len(), |at| at + 1)];
    let pool = format!("{} # {}{die}", dice.count, if dice.reroll.is_some() { "1" } else { "" });
    Some(match dice.keep {
        Keep::All => pool,
        Keep::Highest(kept) => format!("highest({pool}, {kept})"),
        Keep::Lowest(kept) => format!("lowest({pool}, {kept})"),
    })
}

/// `expr` for quoting in a message: as [`print`] gives it, or `…` if that is long.
pub fn brief(expr: &Expr) -> String {
    let fits = |text: &String| text.chars().count() <= BRIEF;
    let may_fit = expr.span.range().len() <= 8 * BRIEF;
    may_fit.then(|| print(expr)).filter(fits).unwrap_or_else(|| "…".to_owned())
}

struct Printer {
    out: String,
    /// Inside a dictionary it has no space.
    comma: &'static str,
}

impl Printer {
    fn text(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    fn spaced(&mut self, operator: &str) -> &mut Self {
        self.text(" ").text(operator).text(" ")
    }

    fn wrapped_if(&mut self, wrap: bool, expr: &Expr) -> &mut Self {
        if wrap { self.text("(").expr(expr).text(")") } else { self.expr(expr) }
    }

    /// `expr`, where anything looser than `level` needs parentheses.
    fn at(&mut self, level: Level, expr: &Expr) -> &mut Self {
        self.wrapped_if(expr.level() < level, expr)
    }

    /// `expr`, where `level` itself needs parentheses too.
    fn above(&mut self, level: Level, expr: &Expr) -> &mut Self {
        self.wrapped_if(expr.level() <= level, expr)
    }

    fn each<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        separator: &str,
        mut write: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (position, item) in items.into_iter().enumerate() {
            write(self.text(if position == 0 { "" } else { separator }), item);
        }
        self
    }

    fn list<'e>(&mut self, items: impl IntoIterator<Item = &'e Expr>) -> &mut Self {
        self.each(items, self.comma, Self::expr)
    }

    fn head(&mut self, name: &Name, params: &[Name], defaults: &[Expr]) -> &mut Self {
        self.text(&name.text);
        if params.is_empty() { self } else { self.params(params, defaults) }
    }

    fn params(&mut self, params: &[Name], defaults: &[Expr]) -> &mut Self {
        let required = std::iter::repeat_n(None, params.len() - defaults.len());
        let params = params.iter().zip(required.chain(defaults.iter().map(Some)));
        let comma = self.comma;
        self.text("(").each(params, comma, |printer, (param, default)| match default {
            Some(default) => printer.text(&param.text).text(": ").expr(default),
            None => printer.text(&param.text),
        });
        self.text(")")
    }

    fn expr(&mut self, expr: &Expr) -> &mut Self {
        use ExprKind::*;
        let level = expr.level();
        match &expr.kind {
            Null => self.text("null"),
            Bool(value) => self.text(if *value { "true" } else { "false" }),
            Number { typed, .. } | Text { typed, .. } | Dice { typed, .. } | Name(typed) => {
                self.text(typed)
            }
            Interpolated { typed, .. } => self.text(typed),
            Array(items) => self.text("[").list(items).text("]"),
            Dict(entries) => self.dictionary(entries),
            Unary(UnaryOp::Negate, operand) => self.text("-").at(level, operand),
            Unary(UnaryOp::Not, operand) => self.text("not ").at(level, operand),
            Binary(op, left, right) => self.binary(*op, left, right),
            Logic(op, left, right) => self.at(level, left).spaced(op.symbol()).above(level, right),
            Repeat { count, body } => {
                self.wrapped_if(!is_plain_count(count), count).spaced("#").at(level, body)
            }
            Index { base, index, after: true } => {
                self.at(level, base).spaced("∘").wrapped_if(!is_plain_index(index), index)
            }
            Index { base, index, .. } => self.at(level, base).text("[").expr(index).text("]"),
            Field { base, name } => self.at(level, base).text(".").text(&name.text),
            Call { callee, args, .. } if level == Level::Apply => {
                self.expr(callee).text(" ").list(args)
            }
            Call { callee, args, .. } => self.at(level, callee).text("(").list(args).text(")"),
            Lambda { params, body } => match &params[..] {
                [only] => self.text(&only.text).spaced("->").expr(body),
                _ => self.params(params, &[]).spaced("->").expr(body),
            },
            Block(statements) if statements.is_empty() => self.text("{ ; }"),
            Block(statements) => self.text("{ ").each(statements, "; ", Self::expr).text(" }"),
            If { arms, otherwise, bracketed: true } => {
                let arms = arms.iter().flat_map(|(condition, value)| [condition, value]);
                self.text("if[").list(arms.chain(otherwise.as_deref())).text("]")
            }
            If { arms, otherwise, .. } => self.braced_if(arms, otherwise.as_deref()),
            While { condition, body } => {
                self.text("while ").above(Level::Store, condition).body(body)
            }
            For { key, target, items, body } => {
                self.text("for ");
                if let Some(key) = key {
                    self.text(&key.text).text(", ");
                }
                self.expr(target).spaced("in");
                self.above(Level::Store, items).body(body)
            }
            Break => self.text("break"),
            Continue => self.text("continue"),
            Return(None) => self.text("return"),
            Return(Some(value)) => self.text("return ").expr(value),
            Set { target, op: None, value } => self.expr(target).spaced("set").expr(value),
            Set { target, op: Some(op), value } => {
                self.expr(target).text(" ").text(op.symbol()).text("= ").expr(value)
            }
            Local { target, value } => self.text("local ").expr(target).spaced("set").expr(value),
            Gets { name, params, defaults, body } => {
                self.head(name, params, defaults).spaced("gets").expr(body)
            }
            UseFile(path) => {
                let escaped = path.replace('\\', "\\\\").replace('"', "\\\"");
                self.text("use \"")
                    .text(&escaped.replace('\n', "\\n").replace('\r', "\\u{d}"))
                    .text("\"")
            }
            UseModule(name) => self.text("use ").text(&name.text),
        }
    }

    fn binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> &mut Self {
        match op.level() {
            Level::Power => self.above(Level::Power, left).spaced("^").at(Level::Negate, right),
            Level::Compare => {
                self.above(Level::Compare, left).spaced(op.symbol()).above(Level::Compare, right)
            }
            Level::Range => {
                self.wrapped_if(left.level() <= Level::Range || ends_in_after(left), left)
                    .text("..");
                let end = self.out.len();
                self.above(Level::Range, right);
                if self.out[end..].starts_with('.') {
                    self.out.insert(end, ' ');
                }
                self
            }
            level => self.at(level, left).spaced(op.symbol()).above(level, right),
        }
    }

    fn dictionary(&mut self, entries: &[(Key, Expr)]) -> &mut Self {
        let outer = std::mem::replace(&mut self.comma, ",");
        self.text("{").each(entries, ",", |printer, (key, value)| {
            match key {
                Key::Bare(name) => printer.text(&name.text),
                Key::Computed(key) => printer.wrapped_if(!key.is_literal(), key),
            };
            printer.text(":").expr(value)
        });
        self.comma = outer;
        self.text("}")
    }

    fn braced_if(&mut self, arms: &[(Expr, Expr)], otherwise: Option<&Expr>) -> &mut Self {
        self.each(arms, " else ", |printer, (condition, value)| {
            printer.text("if ").above(Level::Store, condition).body(value)
        });
        match otherwise {
            Some(otherwise) => self.text(" else").body(otherwise),
            None => self,
        }
    }

    fn body(&mut self, body: &Expr) -> &mut Self {
        match &body.kind {
            ExprKind::Block(statements) if statements.is_empty() => self.text(" {}"),
            _ => self.text(" ").expr(body),
        }
    }
}

/// Whether `count` can stand bare before `#`.
fn is_plain_count(count: &Expr) -> bool {
    match &count.kind {
        ExprKind::Unary(_, operand) => is_plain_count(operand),
        _ => count.level() >= Level::After,
    }
}

/// Whether `index` can stand bare behind `after`.
fn is_plain_index(index: &Expr) -> bool {
    match &index.kind {
        ExprKind::Unary(UnaryOp::Negate, operand) => operand.level() == Level::Primary,
        _ => index.level() == Level::Primary,
    }
}

/// An operator without spaces, as `..` is printed, may not follow the index of an `after`.
fn ends_in_after(expr: &Expr) -> bool {
    match expr.level() {
        Level::After => true,
        Level::Primary => false,
        _ => expr.last_operand().is_some_and(ends_in_after),
    }
}

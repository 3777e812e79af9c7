//! From the syntax tree to the resolved tree: names become slots, and deferred code becomes units.

mod calls;
mod conditions;
mod loops;
mod scope;
mod stores;
mod units;

use super::{Local, Node, NodeKind, Program, UnitKind};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::limits::TEXT_HOLES;
use crate::syntax::ast::{BinaryOp, Expr, ExprKind, Key, Number};
use crate::value::{Datum, Value};
use scope::Frame;

pub(super) struct Resolver<'a> {
    program: &'a mut Program,
    frame: Frame,
    /// The frames around this one, outermost first.
    outer_frames: Vec<Frame>,
    /// The calls around this code whose arguments may be copied: see `conditions`.
    copying_calls: usize,
    pub errors: Vec<Diagnostic>,
}

impl<'a> Resolver<'a> {
    pub fn new(program: &'a mut Program) -> Self {
        Self {
            program,
            frame: Frame::default(),
            outer_frames: Vec::new(),
            copying_calls: 0,
            errors: Vec::new(),
        }
    }

    pub fn top_level(&mut self, expr: &Expr) -> (Node, Vec<Local>) {
        let body = self.node(expr);
        (body, std::mem::take(&mut self.frame).locals)
    }

    fn node(&mut self, expr: &Expr) -> Node {
        let kind = self.kind(expr).unwrap_or_else(|error| {
            self.errors.push(error.at(expr.span));
            NodeKind::Const(Datum::Null)
        });
        Node::new(kind, expr.span)
    }

    fn boxed(&mut self, expr: &Expr) -> Box<Node> {
        Box::new(self.node(expr))
    }

    fn nodes(&mut self, exprs: &[Expr]) -> Vec<Node> {
        exprs.iter().map(|expr| self.node(expr)).collect()
    }

    /// For code that may not run: a local that it declares is not seen after it.
    fn branch(&mut self, expr: &Expr) -> Box<Node> {
        self.scoped(|this| this.boxed(expr))
    }

    fn kind(&mut self, expr: &Expr) -> Result<NodeKind> {
        Ok(match &expr.kind {
            ExprKind::Null => NodeKind::Const(Datum::Null),
            ExprKind::Bool(truth) => NodeKind::Const(Datum::Bool(*truth)),
            ExprKind::Number { value, .. } => NodeKind::Const(Datum::from(&match value {
                Number::Whole(n) => Value::whole(n.clone())?,
                Number::Float(x) => Value::float(*x)?,
            })),
            ExprKind::Text { value, .. } => text(value),
            ExprKind::Interpolated { start, values, .. } => {
                self.interpolate(start, values, expr)?
            }
            ExprKind::Dice { dice, .. } => NodeKind::Dice(*dice),
            ExprKind::Name(name) => NodeKind::Read(self.variable(name)),
            ExprKind::Array(items) => NodeKind::Array(self.nodes(items)),
            ExprKind::Dict(entries) => self.dict(entries)?,
            ExprKind::Unary(op, operand) => NodeKind::Unary(*op, self.boxed(operand)),
            ExprKind::Binary(op, left, right) => {
                NodeKind::Binary(*op, self.boxed(left), self.boxed(right))
            }
            ExprKind::Logic(op, left, right) => {
                NodeKind::Logic(*op, self.boxed(left), self.branch(right))
            }
            ExprKind::Repeat { count, body } => {
                NodeKind::Repeat { count: self.boxed(count), body: self.branch(body) }
            }
            ExprKind::Index { base, index, .. } => {
                NodeKind::Index { base: self.boxed(base), index: self.boxed(index) }
            }
            ExprKind::Field { base, name } => self.field(base, name, expr.span, false),
            ExprKind::Call { callee, args, .. } => self.call(callee, args, expr)?,
            ExprKind::Lambda { params, body } => NodeKind::Lambda(self.defer(
                UnitKind::Lambda,
                params,
                &[],
                body,
                self.source_of(expr),
            )),
            ExprKind::Gets { name, params, defaults, body } => {
                let global = self.program.intern(&name.text);
                let kind = UnitKind::Definition(global);
                let code = self.defer(kind, params, defaults, body, name.text.clone());
                NodeKind::Define { global, code }
            }
            ExprKind::Block(items) => NodeKind::Block(self.scoped(|this| this.nodes(items))),
            ExprKind::If { arms, otherwise, .. } => self.scoped(|this| NodeKind::If {
                arms: arms
                    .iter()
                    .map(|(test, then)| (this.condition(test), *this.branch(then)))
                    .collect(),
                otherwise: this.or_null(otherwise.as_deref(), expr.span),
            }),
            ExprKind::While { condition, body } => self.scoped(|this| NodeKind::While {
                condition: Box::new(this.condition(condition)),
                body: this.loop_body(body),
            }),
            ExprKind::For { key, target, items, body } => {
                let items = self.node(items);
                self.scoped(|this| this.for_loop(key.as_ref(), target, items, body, expr.span))?
            }
            ExprKind::Break => self.loop_exit("break", NodeKind::Break)?,
            ExprKind::Continue => self.loop_exit("continue", NodeKind::Continue)?,
            ExprKind::Return(_) if !self.frame.can_return => {
                return Err(Diagnostic::error("there is nothing here to `return` from").hint(
                    "`return` leaves a function, a definition or a trial; `break` leaves a loop",
                ));
            }
            ExprKind::Return(value) => NodeKind::Return(self.or_null(value.as_deref(), expr.span)),
            ExprKind::Set { target, op: None, value } => self.set(target, value, expr.span)?,
            ExprKind::Set { target, op: Some(op), value } => {
                self.update(target, *op, value, expr.span)?
            }
            ExprKind::Local { target, value } => self.local(target, value)?,
            ExprKind::UseFile(_) | ExprKind::UseModule(_) => {
                return Err(Diagnostic::error("`use` must be a statement of its own")
                    .hint("move it to the top of the script"));
            }
        })
    }

    /// `"a \(x) b"` is `"a " + x + " b"`.
    fn interpolate(
        &mut self,
        start: &str,
        values: &[(Expr, String)],
        whole: &Expr,
    ) -> Result<NodeKind> {
        if values.len() > TEXT_HOLES {
            return Err(Diagnostic::limit(format!(
                "a text can have at most {TEXT_HOLES} of `\\(…)`"
            ))
            .hint("put the parts in an array, and `join` it"));
        }
        let mut joined = text(start);
        for (value, after) in values {
            let after = (!after.is_empty()).then(|| Node::new(text(after), whole.span));
            for part in [self.node(value)].into_iter().chain(after) {
                let so_far = Node::new(joined, whole.span);
                joined = NodeKind::Binary(BinaryOp::Add, Box::new(so_far), Box::new(part));
            }
        }
        Ok(joined)
    }

    fn dict(&mut self, entries: &[(Key, Expr)]) -> Result<NodeKind> {
        let entries: Vec<_> =
            entries.iter().map(|(key, value)| (self.key(key), self.node(value))).collect();
        let mut seen = foldhash::HashMap::default();
        for (key, _) in &entries {
            if let NodeKind::Const(datum) = &key.kind
                && let Some(first) = seen.insert(Value::from(datum), key.span)
            {
                return Err(Diagnostic::error(format!(
                    "the key {} is given twice",
                    Value::from(datum).brief()
                ))
                .at(key.span)
                .label(first, "first here")
                .hint("a key has one value, so one of them would be lost"));
            }
        }
        Ok(NodeKind::Dict(entries))
    }

    fn key(&mut self, key: &Key) -> Node {
        match key {
            Key::Bare(name) => Node::new(text(&name.text), name.span),
            Key::Computed(expr) => self.node(expr),
        }
    }

    fn or_null(&mut self, expr: Option<&Expr>, span: Span) -> Box<Node> {
        expr.map_or_else(|| Box::new(Node::null(span)), |expr| self.boxed(expr))
    }

    fn loop_body(&mut self, body: &Expr) -> Box<Node> {
        let was_in_loop = std::mem::replace(&mut self.frame.in_loop, true);
        let body = self.boxed(body);
        self.frame.in_loop = was_in_loop;
        body
    }

    fn loop_exit(&self, word: &str, kind: NodeKind) -> Result<NodeKind> {
        if self.frame.in_loop {
            return Ok(kind);
        }
        Err(Diagnostic::error(format!("`{word}` must be inside a `while` or a `for`")).hint(
            "it cannot reach out of a function, a definition or a study: `return` leaves those",
        ))
    }
}

fn text(text: &str) -> NodeKind {
    NodeKind::Const(Datum::Text(text.into()))
}

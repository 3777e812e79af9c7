//! The printed form of a module, which reads much like a script.
//!
//! A local that lowering has made for a variable, or for something of one, begins with `%`. A name
//! ends in `'n` if earlier variables in its body have it too. `<…>` is a quote or a function, `f?(…)`
//! is a name that may or may not be a built-in's, and `inline f { … }` is a call with its body in place.

use std::fmt::{Display, Formatter, Result, Write};

use foldhash::HashMap;

use super::{Module, Owner};
use crate::syntax::ast::{Keep, UnaryOp};
use crate::tree::{Deferred, LocalId, Node, NodeKind, Role, Step, Target, Variable};
use crate::value::Value;

impl Display for Module {
    fn fmt(&self, out: &mut Formatter) -> Result {
        for owner in [None].into_iter().chain(self.units.keys().copied().map(Some)) {
            let (names, uses) = Default::default();
            let mut printer = Printer { module: self, owner, names, uses, out, indent: 0 };
            if let Some(unit) = owner.map(|id| self.unit(id)) {
                write!(printer.out, "\n{}", if unit.name == unit.text { "" } else { "unit " })?;
                printer.out.write_str(&unit.text)?;
                printer.locals("(", (0..unit.param_count as u32).map(LocalId), ") gets ")?;
            }
            printer.braced(self.body_of(owner))?;
        }
        Ok(())
    }
}

struct Printer<'a, 'f> {
    module: &'a Module,
    owner: Owner,
    /// How many variables of its name come before each, and how many there are of each name.
    names: HashMap<Variable, usize>,
    uses: HashMap<&'a str, usize>,
    out: &'a mut Formatter<'f>,
    indent: usize,
}

impl Printer<'_, '_> {
    fn variable(&mut self, variable: Variable) -> Result {
        let (name, locals) =
            (self.module.name_of(self.owner, variable), self.module.locals_of(self.owner));
        let is_derived =
            variable.as_local().is_some_and(|it| locals[it.0 as usize].role == Role::Derived);
        self.out.write_str(if is_derived { "%" } else { "" })?;
        let name = if name.is_empty() { "_" } else { name };
        let uses = self.uses.entry(name).or_default();
        let nth = *self.names.entry(variable).or_insert_with(|| std::mem::replace(uses, *uses + 1));
        let is_phrase = name.contains([' ', '(']);
        if is_phrase { write!(self.out, "`{name}`") } else { self.out.write_str(name) }?;
        if nth > 0 { write!(self.out, "'{nth}") } else { Ok(()) }
    }

    fn list<T>(
        &mut self,
        (open, close): (&str, &str),
        items: impl IntoIterator<Item = T>,
        mut each: impl FnMut(&mut Self, T) -> Result,
    ) -> Result {
        self.out.write_str(open)?;
        for (at, item) in items.into_iter().enumerate() {
            self.out.write_str(if at > 0 { ", " } else { "" })?;
            each(self, item)?;
        }
        self.out.write_str(close)
    }

    fn locals(
        &mut self,
        open: &str,
        ids: impl IntoIterator<Item = LocalId>,
        close: &str,
    ) -> Result {
        self.list((open, close), ids, |this, local| this.variable(local.into()))
    }

    fn braced(&mut self, node: &Node) -> Result {
        let statements = match &node.kind {
            NodeKind::Block(statements) => statements,
            _ => std::slice::from_ref(node),
        };
        self.out.write_char('{')?;
        self.indent += 2;
        for statement in statements {
            write!(self.out, "\n{:1$}", "", self.indent)?;
            self.node(statement)?;
        }
        self.indent -= 2;
        write!(self.out, "\n{:1$}}}", "", self.indent)
    }

    /// `node` in brackets if need be, and then `after`.
    fn operand(&mut self, node: &Node, after: impl Display) -> Result {
        use NodeKind::*;
        let is_loose = matches!(
            node.kind,
            Unary(..) | Binary(..) | Logic(..) | Repeat { .. } | Set { .. } | If { .. }
        );
        self.list(if is_loose { ("(", ")") } else { ("", "") }, [node], Self::node)?;
        write!(self.out, "{after}")
    }

    fn infix(&mut self, left: &Node, symbol: &str, right: &Node) -> Result {
        self.operand(left, format_args!(" {symbol} "))?;
        self.operand(right, "")
    }

    fn deferred(&mut self, code: &Deferred) -> Result {
        write!(self.out, "<{}", self.module.unit(code.unit).text)?;
        self.locals(
            if code.captures.is_empty() { "" } else { " with " },
            code.captures.clone(),
            ">",
        )
    }

    fn target(&mut self, target: &Target) -> Result {
        let place = match target {
            Target::Each(targets) => return self.list(("[", "]"), targets, Self::target),
            Target::Place(place) => place,
        };
        self.variable(place.variable)?;
        place.path.iter().try_for_each(|step| match step {
            Step::Index(index) => self.list(("[", "]"), [index], Self::node),
            Step::Field(name) => write!(self.out, ".{name}"),
        })
    }

    fn node(&mut self, node: &Node) -> Result {
        use NodeKind::*;
        match &node.kind {
            Const(datum) => match Value::from(datum) {
                Value::Quote(code) | Value::Function(code) => write!(self.out, "<{}>", &*code.text),
                value => self.out.write_str(&value.brief()),
            },
            Read(variable) => self.variable(*variable),
            IsSet(global) => self.list(("is_set(", ")"), [(*global).into()], Self::variable),
            Array(items) => self.list(("[", "]"), items, Self::node),
            Dict(entries) => self.list(("{", "}"), entries, |this, (key, value)| {
                this.operand(key, ": ")?;
                this.node(value)
            }),
            Dice(dice) if dice.is_plain() && dice.keep == Keep::All && dice.lowest == 1 => {
                let count = if dice.count == 1 { String::new() } else { dice.count.to_string() };
                write!(self.out, "{count}d{}", dice.faces)
            }
            Dice(_) => self.out.write_str(self.module.program.sources.text(node.span)),
            Unary(op, operand) => {
                self.out.write_str(if *op == UnaryOp::Not { "not " } else { "-" })?;
                self.operand(operand, "")
            }
            Binary(op, left, right) => self.infix(left, op.symbol(), right),
            Logic(op, left, right) => self.infix(left, op.symbol(), right),
            Repeat { count, body } => self.infix(count, "#", body),
            Index { base, index } => {
                self.operand(base, "")?;
                self.list(("[", "]"), [&**index], Self::node)
            }
            Field { base, name } => self.operand(base, format_args!(".{name}")),
            Block(_) => self.braced(node),
            If { arms, otherwise } => {
                for (at, (condition, then)) in arms.iter().enumerate() {
                    self.list(
                        (if at > 0 { " else if " } else { "if " }, " "),
                        [condition],
                        Self::node,
                    )?;
                    self.braced(then)?;
                }
                if matches!(otherwise.kind, Const(crate::value::Datum::Null)) {
                    return Ok(());
                }
                self.list((" else ", ""), [&**otherwise], Self::braced)
            }
            While { condition, body } => {
                self.list(("while ", " "), [&**condition], Self::node)?;
                self.braced(body)
            }
            For { variable, items, body } => {
                self.locals("for ", [*variable], " in ")?;
                self.list(("", " "), [&**items], Self::node)?;
                self.braced(body)
            }
            Break => self.out.write_str("break"),
            Continue => self.out.write_str("continue"),
            Return(value) => self.list(("return ", ""), [&**value], Self::node),
            Set { target, value } => {
                self.target(target)?;
                self.list((" set ", ""), [&**value], Self::node)
            }
            Define { global, code } => {
                self.list(("", " gets "), [(*global).into()], Self::variable)?;
                self.deferred(code)
            }
            Quote(code) | Lambda(code) => self.deferred(code),
            Apply { variable, args, .. } => {
                self.variable(*variable)?;
                self.list(("?(", ")"), args, Self::node)
            }
            Call { callee, args } => {
                self.operand(callee, "")?;
                self.list(("(", ")"), args, Self::node)
            }
            Builtin { builtin, args } => {
                self.out.write_str(builtin.name)?;
                self.list(("(", ")"), args, Self::node)
            }
            Fail(error) => write!(self.out, "fail({:?})", error.message),
            Inlined { name, body } => {
                write!(self.out, "inline {name} ")?;
                self.braced(body)
            }
            Callback { params, body, .. } => {
                self.locals("(", params.clone(), ") -> ")?;
                self.braced(body)
            }
        }
    }
}

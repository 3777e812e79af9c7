//! Defunctionalising: using a quote or a function that is held in data becomes a switch over the
//! code that can arrive there, with a direct call in each arm.
//!
//! A closure is already a tag with captures, so it stays as it is and [`TAG`] and [`CAPTURE`] take it
//! apart. A quote cannot be looked at without being run, so [`quotes`] first makes each one a
//! function of no arguments, and writes out its running.

use super::Module;
use super::analysis::{Analysis, Cell, Code};
use super::build::{
    apply, binary, constant, each_operand_mut, hold, int, new_local, read, sequence, take,
};
use super::passes::Context;
use crate::builtins::{Builtin, Primitive, Type};
use crate::diagnostic::{Result, Span};
use crate::library;
use crate::sorted::SortedSet;
use crate::syntax::ast::BinaryOp;
use crate::tree::{Deferred, Local, LocalId, Node, NodeKind, Role, UnitKind, Variable};
use crate::value::{Closure, CodeId, Datum, UnitId, Value};

/// With more code than this to choose from, a call is left as it is.
const MOST_ARMS: usize = 64;

/// The number of a function's code, or -1 for any other value.
pub static TAG: Builtin = Builtin::pure("#tag(x)", "", ("", ""), |args| {
    Ok(Value::Int(if let Value::Function(function) = &args[0] { tag(function.code) } else { -1 }))
})
.giving(Type::Int);

/// A capture of a function of that unit. The analysis knows its shape.
pub static CAPTURE: Builtin =
    Builtin::pure("#capture(function, unit, position)", "", ("", ""), |args| {
        let (Value::Function(function), Value::Int(at)) = (&args[0], &args[2]) else {
            return Ok(Value::Null);
        };
        Ok(function.captures().get(*at as usize).cloned().unwrap_or_default())
    });

/// Its argument, which the analysis then knows is not a function that was a quote.
pub static NO_QUOTE: Builtin =
    Builtin::pure("#no_quote(x)", "", ("", ""), |mut args| Ok(args.take(0)));

fn tag(code: CodeId) -> i64 {
    match code {
        CodeId::Unit(unit) => unit.0.into(),
        CodeId::Builtin(id) => -2 - i64::from(id),
    }
}

/// Makes functions of the quotes that are values, if any of them draws and nothing could tell.
pub(super) fn quotes(module: &mut Module, context: Context) -> bool {
    let analysis = context.analysis;
    let quotes = analysis.owners().flatten().filter(|it| module.unit(*it).kind == UnitKind::Quote);
    if !quotes.into_iter().any(|it| analysis.effects_of(it).draws)
        || can_tell_quotes(module, context)
    {
        return false;
    }
    rewrite(module, analysis, |switcher, body, is_unit| {
        if is_unit {
            switcher.run_results(body);
        }
        switcher.run_quotes(body);
    })
}

/// Switches on each call that may reach one of several functions, if any of them draws.
pub(super) fn calls(module: &mut Module, Context { analysis, .. }: Context) -> bool {
    let is_indirect = |node: &Node| analysis.site(node).is_some() && !is_direct(node);
    analysis.owners().any(|owner| module.body_of(owner).any(is_indirect))
        && rewrite(module, analysis, |switcher, body, _| switcher.switch_calls(body))
}

fn is_direct(call: &Node) -> bool {
    matches!(&call.kind, NodeKind::Call { callee, .. }
        if matches!(callee.kind, NodeKind::Const(_) | NodeKind::Lambda(_)))
}

fn rewrite(
    module: &mut Module,
    analysis: &Analysis,
    change: fn(&mut Switcher, &mut Node, bool),
) -> bool {
    let mut has_changed = false;
    for owner in analysis.owners() {
        let (mut body, locals) = (module.body_of(owner).clone(), module.locals_of(owner).to_vec());
        let mut switcher = Switcher { module, analysis, locals, has_changed: false };
        change(&mut switcher, &mut body, owner.is_some());
        if let Switcher { locals, has_changed: true, .. } = switcher {
            let frame = module.frame_mut(owner);
            (*frame.0, *frame.1, has_changed) = (body, locals, true);
        }
    }
    has_changed
}

/// Whether a quote may come from outside the module's code, or go where its kind is looked at.
fn can_tell_quotes(module: &Module, Context { source, analysis, .. }: Context) -> bool {
    let is_quote =
        |id| matches!(id, CodeId::Unit(unit) if module.unit(unit).kind == UnitKind::Quote);
    let has_quote = |shape| analysis.shapes.code_within(shape).iter().any(|code| is_quote(code.id));
    let starts_with_quote = |variable: &Variable| {
        let mut found = false;
        source
            .start(*variable)
            .inspect(|value| value.visit_code(&mut |closure| found |= is_quote(closure.code)));
        found
    };
    let looks = |node: &Node| {
        let site = analysis.site(node);
        let any_has_quote = || node.children().into_iter().any(|it| has_quote(analysis.shape(it)));
        match &node.kind {
            NodeKind::Apply { .. } => true,
            _ if site.is_some_and(|it| it.quotes.len() > MOST_ARMS) => true,
            _ if site.is_some_and(|it| !it.builtins.is_empty()) => {
                any_has_quote() || analysis.runs_quote(node)
            }
            NodeKind::Call { callee, .. } => analysis.may_be_quote(callee),
            NodeKind::Builtin { builtin, args } => {
                let looked_at =
                    if builtin.is(Primitive::Type) { Some(0) } else { builtin.callback };
                looked_at.and_then(|at| args.get(at)).is_some_and(|arg| analysis.may_be_quote(arg))
            }
            _ => false,
        }
    };
    analysis.has_nested_study
        || !analysis.shapes.code_within(analysis.held(Cell::Result(None))).is_empty()
        || module.inputs.as_ref().is_none_or(|inputs| inputs.iter().any(starts_with_quote))
        || analysis.owners().any(|owner| module.body_of(owner).any(looks))
}

/// `value` with a function in place of each quote, at any depth.
fn without_quotes(value: &Value) -> Result<Value> {
    match value {
        _ if value.is_data() => Ok(value.clone()),
        Value::Array(items) => items.clone().map(|_, item| without_quotes(&item)).map(Value::Array),
        Value::Dict(dict) => dict.clone().map(|_, item| without_quotes(&item)).map(Value::Dict),
        Value::Quote(closure) | Value::Function(closure) => {
            let captures = closure.captures().iter().map(without_quotes).collect::<Result<_>>()?;
            Ok(Value::Function(Closure::within_limits(
                closure.code,
                closure.text.clone(),
                captures,
            )))
        }
        _ => Ok(value.clone()),
    }
}

struct Switcher<'a> {
    module: &'a Module,
    analysis: &'a Analysis,
    locals: Vec<Local>,
    has_changed: bool,
}

impl Switcher<'_> {
    fn run_quotes(&mut self, node: &mut Node) {
        // What a call gives has been run inside it.
        if let NodeKind::Inlined { body, .. } | NodeKind::Callback { body, .. } = &mut node.kind {
            self.run_results(body);
        }
        each_operand_mut(node, &mut |child| self.run_quotes(child));
        let site = self.analysis.site(node);
        match &mut node.kind {
            NodeKind::Quote(code) => {
                (node.kind, self.has_changed) = (NodeKind::Lambda(code.clone()), true)
            }
            NodeKind::Const(datum) if datum.has_code() => {
                // It is no larger than it was, so only an interruption can stop it, which is heeded next.
                *datum =
                    without_quotes(&(&*datum).into()).as_ref().map_or(Datum::Null, Datum::from);
                self.has_changed = true;
            }
            NodeKind::Inlined { .. } | NodeKind::Callback { .. } | NodeKind::Call { .. } => {}
            _ if let Some(site) = site => self.run_if_quote(node, site.quotes.clone()),
            _ => {}
        }
    }

    fn run_results(&mut self, body: &mut Node) {
        let analysis = self.analysis;
        analysis.each_returned(body, &mut |result| {
            let code = &analysis.shapes.parts(analysis.shape(result)).code;
            let quotes = code.iter().filter(|code| code.is_quote).filter_map(Code::unit);
            self.run_if_quote(result, quotes.collect());
        });
    }

    fn run_if_quote(&mut self, node: &mut Node, mut quotes: SortedSet<UnitId>) {
        quotes.retain(|unit| self.module.unit(*unit).kind == UnitKind::Quote);
        if !quotes.is_empty() {
            let (span, mut stores) = (node.span, Vec::new());
            let held = hold(node, &mut self.locals, &mut stores);
            let otherwise = apply(&NO_QUOTE, vec![read(held, span)], span);
            let code = quotes.into_iter().map(CodeId::Unit).collect();
            *node = sequence(stores, self.switch(held, code, &[], Some(otherwise), span), span);
        }
    }

    fn switch_calls(&mut self, node: &mut Node) {
        let (span, mut stores) = (node.span, Vec::new());
        let position = match &node.kind {
            NodeKind::Call { .. } if !is_direct(node) => Some(0),
            NodeKind::Builtin { builtin, args } if builtin.accepts(args.len()) => builtin.callback,
            _ => None,
        };
        let choice = position.and_then(|at| self.choice(node, at));
        each_operand_mut(node, &mut |child| self.switch_calls(child));
        let (Some(position), Some((code, is_closed))) = (position, choice) else { return };
        let switch = |this: &mut Self, function, args: &[Node]| {
            let (callee, args) = (Box::new(read(function, span)), args.to_vec());
            let otherwise = (!is_closed)
                .then(|| Node::new(NodeKind::Call { callee, args: args.clone() }, span));
            this.switch(function, code, &args, otherwise, span)
        };
        match &mut node.kind {
            NodeKind::Call { callee, args } => {
                let function = hold(callee, &mut self.locals, &mut stores);
                args.iter_mut().for_each(|arg| _ = hold(arg, &mut self.locals, &mut stores));
                *node = switch(self, function, args);
            }
            NodeKind::Builtin { builtin, args } if is_closed => {
                let held: Vec<_> = args[..=position]
                    .iter_mut()
                    .map(|it| hold(it, &mut self.locals, &mut stores))
                    .collect();
                let params: Vec<_> =
                    (0..builtin.callback_arity()).map(|_| self.temporary(span)).collect();
                let given: Vec<Node> = params.iter().map(|param| read(*param, span)).collect();
                let body = Box::new(switch(self, held[position], &given));
                args[position] =
                    Node::new(NodeKind::Callback { name: builtin.name.into(), params, body }, span);
            }
            _ => return,
        }
        *node = sequence(stores, take(node), span);
    }

    /// The functions that the child of `site` at `position` may be, and whether it is always one.
    fn choice(&self, site: &Node, position: usize) -> Option<(Vec<CodeId>, bool)> {
        let (shapes, children) = (&self.analysis.shapes, site.children());
        let function =
            children.get(position).filter(|it| !matches!(it.kind, NodeKind::Callback { .. }))?;
        let function = self.analysis.shape(function);
        let code = &shapes.parts(function).code;
        // A quote would be run by being moved.
        let captures_quote = |unit: UnitId| {
            let held = |local: &LocalId| self.analysis.held(Cell::Local(Some(unit), *local));
            self.module.unit(unit).captures.iter().any(|local| shapes.may_be_quote(held(local)))
        };
        let moves_quote = children.iter().any(|child| self.analysis.may_be_quote(child))
            || position > 0
                && shapes
                    .code_within(self.analysis.shape(children[0]))
                    .iter()
                    .any(|it| it.is_quote)
            || code.iter().filter_map(Code::unit).any(captures_quote);
        let draws = self.analysis.hidden(site)?.draws;
        (draws && (1..=MOST_ARMS).contains(&code.len()) && !moves_quote)
            .then(|| (code.iter().map(|code| code.id).collect(), !shapes.may_be_data(function)))
    }

    fn temporary(&mut self, span: Span) -> LocalId {
        new_local(&mut self.locals, "", Role::Temporary, span)
    }

    /// A call of `function`, which has one of these pieces of `code` unless there is an `otherwise`.
    fn switch(
        &mut self,
        function: LocalId,
        code: Vec<CodeId>,
        args: &[Node],
        otherwise: Option<Node>,
        span: Span,
    ) -> Node {
        self.has_changed = true;
        let arm = |code: CodeId| {
            let own = apply(&TAG, vec![read(function, span)], span);
            (
                binary(BinaryOp::Equal, own, int(tag(code), span)),
                self.call(function, code, args, span),
            )
        };
        let mut arms: Vec<_> = code.into_iter().map(arm).collect();
        let otherwise =
            otherwise.or_else(|| arms.pop().map(|(_, last)| last)).expect("there is some code");
        if arms.is_empty() {
            return otherwise;
        }
        Node::new(NodeKind::If { arms, otherwise: Box::new(otherwise) }, span)
    }

    fn call(&mut self, function: LocalId, code: CodeId, args: &[Node], span: Span) -> Node {
        let mut stores = Vec::new();
        let callee = match code {
            CodeId::Builtin(id) => constant(Datum::from(&library::by_id(id).to_value()), span),
            CodeId::Unit(unit) => {
                let count = self.module.unit(unit).captures.len() as i64;
                let capture = |at| {
                    let args = vec![read(function, span), int(tag(code), span), int(at, span)];
                    hold(&mut apply(&CAPTURE, args, span), &mut self.locals, &mut stores)
                };
                Node::new(
                    NodeKind::Lambda(Deferred {
                        unit,
                        captures: (0..count).map(capture).collect(),
                    }),
                    span,
                )
            }
        };
        sequence(
            stores,
            Node::new(NodeKind::Call { callee: Box::new(callee), args: args.to_vec() }, span),
            span,
        )
    }
}

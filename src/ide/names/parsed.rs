//! The names in the statements that parsed.

use std::ops::Range;

use super::{Binding, Form, Names, Usage};
use crate::builtins::{Code, Study};
use crate::library;
use crate::syntax::ast::{Expr, ExprKind, Key, Name};
use crate::syntax::{brief, is_name};

pub fn gather(text: &str, statements: &[Expr], names: &mut Names) {
    let mut walk = Walk { text, names };
    statements.iter().for_each(|statement| walk.scoped(statement));
}

struct Walk<'a> {
    text: &'a str,
    names: &'a mut Names,
}

impl Walk<'_> {
    /// For code whose locals end with it.
    fn scoped(&mut self, expr: &Expr) {
        self.visit(expr, expr.span.range().end);
    }

    /// `scope_end` is where a local that `expr` declares stops being visible.
    fn visit(&mut self, expr: &Expr, scope_end: usize) {
        use ExprKind::*;
        let whole = expr.span.range();
        match &expr.kind {
            Name(_) => self.names.mention(whole, Usage::Read),
            Field { base, name } => {
                self.names.fields.push(name.span.range());
                self.visit(base, scope_end);
            }
            Dict(entries) => {
                let keys = entries.iter().filter_map(|(key, _)| self.key_name(key));
                let keys: Vec<_> = keys.collect();
                self.names.fields.extend(keys);
                expr.kind.for_each_child(|child| self.visit(child, scope_end));
            }
            Call { callee, args, .. } => self.call(callee, args, scope_end),
            Logic(_, first, rest) | Repeat { count: first, body: rest } => {
                self.visit(first, scope_end);
                self.scoped(rest);
            }
            Block(_) | While { .. } => {
                expr.kind.for_each_child(|child| self.visit(child, whole.end))
            }
            If { arms, otherwise, .. } => {
                for (condition, value) in arms {
                    self.visit(condition, whole.end);
                    self.scoped(value);
                }
                otherwise.iter().for_each(|value| self.scoped(value));
            }
            For { key, target, items, body } => {
                self.visit(items, scope_end);
                let key = key.iter().map(|key| key.span.range());
                for name in key.chain(parts(target).iter().map(|part| part.span.range())) {
                    let binding = Binding::new(Form::LoopVariable, whole.clone());
                    self.names.declare(name, binding, body.span.range());
                }
                self.scoped(body);
            }
            Lambda { params, body } => self.function(params, &[], body, &whole),
            Gets { name, params, defaults, body } => {
                let binding = match self.binding(body, &whole) {
                    _ if !params.is_empty() => {
                        Binding::new(Form::Function(signature(params, defaults)), whole.clone())
                    }
                    function @ Binding { form: Form::Function(_), .. } => function,
                    other => Binding { form: Form::Definition, ..other },
                };
                self.names.mention_global(name.span.range(), Usage::Bind(binding));
                self.function(params, defaults, body, &whole);
            }
            Set { target, op, value } => {
                for part in parts(target) {
                    if op.is_none() && matches!(part.kind, Name(_)) {
                        let binding = self.stored(target, value, &whole);
                        self.names.mention(part.span.range(), Usage::Bind(binding));
                    } else {
                        self.update(part, scope_end);
                    }
                }
                self.visit(value, scope_end);
            }
            Local { target, value } => {
                self.visit(value, scope_end);
                for part in parts(target) {
                    let binding = self.stored(target, value, &whole);
                    self.names.declare(part.span.range(), binding, whole.end..scope_end);
                }
            }
            _ => expr.kind.for_each_child(|child| self.visit(child, scope_end)),
        }
    }

    fn call(&mut self, callee: &Expr, args: &[Expr], scope_end: usize) {
        let name = if let ExprKind::Name(name) = &callee.kind { name.as_str() } else { "" };
        let study = match library::find(name).map(|builtin| builtin.code) {
            Some(Code::Study(study)) => Some(study),
            _ => None,
        };
        match name {
            "quote" => self.names.mention_global(callee.span.range(), Usage::Call),
            _ if name.is_empty() || args.is_empty() => self.visit(callee, scope_end),
            _ => self.names.mention(callee.span.range(), Usage::Call),
        }
        if let (Some(Study::Sweep), [Expr { kind: ExprKind::Dict(settings), .. }, _]) =
            (study, args)
        {
            for (key, _) in settings {
                let pinned = self.key_name(key);
                pinned.into_iter().for_each(|name| self.names.mention_global(name, Usage::Pin));
            }
        }
        for (position, arg) in args.iter().enumerate() {
            let is_code = (study.is_some() || name == "quote") && position + 1 == args.len();
            if is_code { self.scoped(arg) } else { self.visit(arg, scope_end) }
        }
    }

    fn function(&mut self, params: &[Name], defaults: &[Expr], body: &Expr, whole: &Range<usize>) {
        let required = params.len() - defaults.len();
        for (position, param) in params.iter().enumerate() {
            // A default sees only the parameters before its own.
            let default = position.checked_sub(required).map(|index| &defaults[index]);
            default.into_iter().for_each(|default| self.scoped(default));
            let start = default.map_or(param.span, |default| default.span).range().end;
            let binding = Binding::new(Form::Parameter, whole.clone());
            self.names.declare(param.span.range(), binding, start..whole.end);
        }
        self.scoped(body);
    }

    fn update(&mut self, target: &Expr, scope_end: usize) {
        match &target.kind {
            ExprKind::Index { base, index, .. } => {
                self.update(base, scope_end);
                self.visit(index, scope_end);
            }
            ExprKind::Field { base, name } => {
                self.names.fields.push(name.span.range());
                self.update(base, scope_end);
            }
            _ => self.names.mention(target.span.range(), Usage::Update),
        }
    }

    /// What a name in `target` is given.
    fn stored(&self, target: &Expr, value: &Expr, whole: &Range<usize>) -> Binding {
        match target.kind {
            ExprKind::Name(_) => self.binding(value, whole),
            _ => Binding::new(Form::Value, whole.clone()),
        }
    }

    fn binding(&self, value: &Expr, whole: &Range<usize>) -> Binding {
        use ExprKind::*;
        let form = match &value.kind {
            Lambda { params, .. } => Form::Function(signature(params, &[])),
            Dice { .. } | Unary(..) | Binary(..) | Logic(..) | Repeat { .. } => Form::Data,
            _ if value.is_literal() => Form::Data,
            _ => Form::Value,
        };
        let record = if let Array(rows) = &value.kind { rows.first() } else { Some(value) };
        let entries = match record.map(|record| &record.kind) {
            Some(Dict(entries)) => &entries[..],
            _ => &[],
        };
        let keys = entries.iter().filter_map(|(key, _)| self.key_name(key));
        let fields = keys.map(|key| self.text[key].to_owned()).collect();
        Binding { form, whole: whole.clone(), fields }
    }

    /// Where the name is that `key` spells, with or without quotes.
    fn key_name(&self, key: &Key) -> Option<Range<usize>> {
        let range = match key {
            Key::Bare(name) => name.span.range(),
            Key::Computed(Expr { kind: ExprKind::Text { value, typed }, span, .. }) => {
                let start = span.range().start + typed.find(value)?;
                start..start + value.len()
            }
            Key::Computed(_) => return None,
        };
        is_name(&self.text[range.clone()]).then_some(range)
    }
}

/// The targets in what may be an array of them.
fn parts(pattern: &Expr) -> Vec<&Expr> {
    match &pattern.kind {
        ExprKind::Array(inner) => inner.iter().flat_map(parts).collect(),
        _ => vec![pattern],
    }
}

fn signature(params: &[Name], defaults: &[Expr]) -> Vec<String> {
    let defaults = defaults.iter().map(|default| format!(": {}", brief(default)));
    let endings = std::iter::repeat_n(String::new(), params.len() - defaults.len()).chain(defaults);
    params.iter().zip(endings).map(|(param, ending)| format!("{}{ending}", param.text)).collect()
}

//! A quote that is passed to a function, which rolls it once and keeps only the number.
//!
//! `unit(damage) gets {damage: damage}` mentions its parameter, and a mention evaluates a quote. The
//! record then holds one roll for the rest of the game, or of the study.

use foldhash::HashSet;

use super::Findings;
use super::discarded::each_result;
use super::survey::{Meaning, Survey};
use crate::builtins::Primitive;
use crate::diagnostic::{Diagnostic, Span};
use crate::tree::{LocalId, Node, NodeKind, Target, Unit, Variable};
use crate::world::GlobalId;

/// How many calls and lambdas a parameter is followed through.
const MOST_HANDOVERS: usize = 8;

pub fn check(survey: &Survey, found: &mut Findings) {
    let holders = holders_of_quotes(survey);
    let mut reported = HashSet::default();
    let mut passed = |quote: Span, unit: &Unit, position: usize| {
        let mut mentions = Vec::new();
        Search { survey, mentions: &mut mentions }.parameter(unit, position, 0);
        for mention in mentions.into_iter().filter(|mention| reported.insert(*mention)) {
            found.warn(|| warning(mention, quote, survey));
        }
    };
    for frame in &survey.frames {
        frame.body.walk(&mut |node| match (&node.kind, survey.builtin_call(node)) {
            (_, Some((map, [items, function]))) if map.is(Primitive::Map) => {
                let quote = quote_in(items).or_else(|| {
                    let global = survey.mention(items)?;
                    holders.iter().find(|(holder, _)| *holder == global).map(|(_, quote)| *quote)
                });
                if let Some(quote) = quote {
                    functions(function, survey).for_each(|unit| passed(quote, unit, 0));
                }
            }
            (NodeKind::Apply { args, .. }, None) => {
                for (position, arg) in args.iter().enumerate().filter(|(_, arg)| is_quote(arg)) {
                    functions(node, survey).for_each(|unit| passed(arg.span, unit, position));
                }
            }
            // A default.
            (NodeKind::Set { target: Target::Place(place), value }, _)
                if let (Variable::Local(id), Some(unit)) = (place.variable, frame.unit)
                    && is_quote(value)
                    && frame.locals[id.0 as usize].span == node.span =>
            {
                passed(value.span, unit, id.0 as usize);
            }
            _ => {}
        });
    }
}

fn warning(mention: Span, quote: Span, survey: &Survey) -> Diagnostic {
    let name = survey.quoted(mention);
    Diagnostic::warning(format!("this rolls `{name}` once, and only the result is stored"))
        .at(mention)
        .label(quote, "a quote is evaluated at each mention of the parameter that holds it")
        .hint(format!("to keep the dice, so that each use rolls them, write `quote({name})`"))
        .hint(format!("if one roll is what you mean, write `{name}()`"))
}

fn is_quote(node: &Node) -> bool {
    matches!(node.kind, NodeKind::Quote(_))
}

/// A quote among the elements or values of a collection that is written out.
fn quote_in(node: &Node) -> Option<Span> {
    let is_collection = matches!(node.kind, NodeKind::Array(_) | NodeKind::Dict(_));
    let parts = is_collection.then(|| node.children())?;
    parts.into_iter().find(|part| is_quote(part)).map(|quote| quote.span)
}

fn holders_of_quotes(survey: &Survey) -> Vec<(GlobalId, Span)> {
    let mut holders = Vec::new();
    for frame in &survey.frames {
        frame.body.walk(&mut |node| {
            if let NodeKind::Set { target: Target::Place(place), value } = &node.kind
                && let (Variable::Global(global), []) = (place.variable, &place.path[..])
            {
                holders.extend(quote_in(value).map(|quote| (global, quote)));
            }
        });
    }
    holders
}

/// The functions that `node` may be, or may call by name.
fn functions<'a>(node: &Node, survey: &'a Survey) -> impl Iterator<Item = &'a Unit> + use<'a> {
    let lambda = match &node.kind {
        NodeKind::Lambda(code) => Some(&**survey.program.unit(code.unit)),
        _ => None,
    };
    let global = survey.mention(node).and_then(|global| survey.global(global));
    let meanings = global.map_or(&[][..], |global| &global.meanings);
    let named = meanings.iter().filter_map(|meaning| match meaning {
        Meaning::Function(unit) => Some(*unit),
        _ => None,
    });
    lambda.into_iter().chain(named).collect::<Vec<_>>().into_iter()
}

/// Finds the mentions of a parameter whose value goes straight into something that outlives the call.
struct Search<'a> {
    survey: &'a Survey<'a>,
    mentions: &'a mut Vec<Span>,
}

impl Search<'_> {
    fn parameter(&mut self, unit: &Unit, position: usize, depth: usize) {
        if position < unit.param_count {
            self.local(unit, LocalId(position as u32), depth);
        }
    }

    fn local(&mut self, unit: &Unit, id: LocalId, depth: usize) {
        if depth < MOST_HANDOVERS {
            each_result(&unit.body, &mut |result| self.array(result, id));
            self.visit(&unit.body, unit, id, false, depth);
        }
    }

    fn note(&mut self, node: &Node, id: LocalId) {
        self.mentions.extend(is_read(node, id.into()).then_some(node.span));
    }

    /// `[die, die]` is two rolls on purpose.
    fn array(&mut self, node: &Node, id: LocalId) {
        let NodeKind::Array(items) = &node.kind else { return };
        let mut mentions = items.iter().filter(|item| is_read(item, id.into()));
        if let (Some(only), None) = (mentions.next(), mentions.next()) {
            self.note(only, id);
        }
    }

    fn visit(&mut self, node: &Node, unit: &Unit, id: LocalId, in_loop: bool, depth: usize) {
        let survey = self.survey;
        if !survey.can_afford_step() {
            return;
        }
        match (&node.kind, survey.builtin_call(node)) {
            (NodeKind::Dict(entries), _) => entries.iter().for_each(|(_, value)| {
                self.note(value, id);
                self.array(value, id);
            }),
            (NodeKind::Return(value), _) => self.array(value, id),
            // A loop that fills an array, or a variable that is read here, wants the number.
            (NodeKind::Set { target: Target::Place(place), value }, _) if !in_loop => {
                let is_kept = matches!(place.variable, Variable::Global(_))
                    && !unit.body.any(|node| is_read(node, place.variable));
                if is_kept || !place.path.is_empty() {
                    self.note(value, id);
                    self.array(value, id);
                }
            }
            (_, Some((append, [_, value]))) if append.is(Primitive::Append) && !in_loop => {
                self.note(value, id);
                self.array(value, id);
            }
            // The function that this is handed on to is given the roll, and stores that.
            (NodeKind::Apply { args, .. }, None) => {
                for (position, arg) in
                    args.iter().enumerate().filter(|(_, arg)| is_read(arg, id.into()))
                {
                    let mentions = &mut Vec::new();
                    let mut inner = Search { survey, mentions };
                    functions(node, survey)
                        .for_each(|unit| inner.parameter(unit, position, depth + 1));
                    self.mentions.extend(mentions.first().map(|_| arg.span));
                }
            }
            (NodeKind::Lambda(code), _) => {
                let inner = survey.program.unit(code.unit);
                let mut captures = code.captures.iter().zip(&inner.captures);
                if let Some((_, inside)) = captures.find(|(outside, _)| **outside == id) {
                    self.visit(&inner.body, inner, *inside, true, depth);
                }
            }
            _ => {}
        }
        let in_loop = in_loop
            || matches!(
                node.kind,
                NodeKind::For { .. } | NodeKind::While { .. } | NodeKind::Repeat { .. }
            );
        node.each_child(&mut |child| self.visit(child, unit, id, in_loop, depth));
    }
}

fn is_read(node: &Node, variable: Variable) -> bool {
    matches!(node.kind, NodeKind::Read(read) if read == variable)
}

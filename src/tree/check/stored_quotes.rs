//! A quote that is passed to a function, which rolls it once and keeps only the number.
//!
//! `unit(damage) gets {damage: damage}` mentions its parameter, and a mention evaluates a quote. The
//! record then holds one roll for the rest of the game, or of the study.
//!
//! [`check`] warns where the script shows the quote being passed. Any other way of passing one is
//! caught as it happens, at the [`suspects`].

use foldhash::{HashMap, HashSet};

use super::Findings;
use super::discarded::each_result;
use super::survey::{Meaning, Survey};
use crate::builtins::Primitive;
use crate::diagnostic::{Diagnostic, Sources, Span, tame};
use crate::tree::{LocalId, Node, NodeKind, Role, Target, Unit, Variable};
use crate::world::GlobalId;

/// How many calls and lambdas a parameter is followed through.
const MOST_HANDOVERS: usize = 8;

/// The most characters of code that a warning quotes.
const QUOTED_CHARS: usize = 60;

/// Code whose value is only stored, so that a quote which runs there is lost.
#[derive(Clone, Copy, PartialEq)]
pub enum Suspect {
    Parameter,
    /// A part of a function's variable, or the variable of its loop. A roll may well be meant.
    Part,
    /// A variable or a part of one, as the argument for a parameter that is stored at this place.
    Argument(Span),
}

impl Suspect {
    pub fn warning(self, mention: Span, quote: Span, sources: &Sources) -> Diagnostic {
        let code = |span| tame(sources.text(span), QUOTED_CHARS);
        let name = code(mention);
        let (how, also) = match self {
            Self::Parameter => ("of the parameter that holds it", String::new()),
            Self::Part => ("of where it is held", String::new()),
            Self::Argument(stored) => {
                ("of where it is held", format!(", and `quote({})` in the function", code(stored)))
            }
        };
        Diagnostic::warning(format!("this rolls `{name}` once, and only the result is stored"))
            .at(mention)
            .label(quote, format!("a quote is evaluated at each mention {how}"))
            .hint(format!(
                "to keep the dice, so that each use rolls them, write `quote({name})`{also}"
            ))
            .hint(format!("if one roll is what you mean, write `{name}()`"))
    }
}

pub fn suspects(survey: &Survey) -> HashMap<Span, Suspect> {
    let mut suspects = HashMap::default();
    let stored = |unit: &Unit, id: usize, in_parts: bool| {
        let mut mentions = Vec::new();
        Search { survey, mentions: &mut mentions, in_parts }.local(unit, LocalId(id as u32), 0);
        mentions
    };
    for unit in &survey.program.units {
        for id in 0..unit.locals.len() {
            suspects.extend(stored(unit, id, true).into_iter().map(|it| (it, Suspect::Part)));
            if unit.locals[id].role == Role::LoopVariable {
                suspects.extend(stored(unit, id, false).into_iter().map(|it| (it, Suspect::Part)));
            }
        }
    }
    for frame in survey.all_frames() {
        frame.body.walk(&mut |node| {
            let (NodeKind::Apply { args, .. }, None) = (&node.kind, survey.builtin_call(node))
            else {
                return;
            };
            for (position, arg) in args.iter().enumerate().filter(|it| root(it.1).is_some()) {
                let units = functions(node, survey).filter(|unit| position < unit.param_count);
                let first = units.flat_map(|unit| stored(unit, position, false)).next();
                suspects.extend(first.map(|stored| (arg.span, Suspect::Argument(stored))));
            }
        });
    }
    for unit in &survey.program.units {
        let mentions = (0..unit.param_count).flat_map(|id| stored(unit, id, false));
        suspects.extend(mentions.map(|it| (it, Suspect::Parameter)));
    }
    suspects
}

/// The variable that `node` is, or is a part of.
fn root(node: &Node) -> Option<Variable> {
    match &node.kind {
        NodeKind::Read(variable) => Some(*variable),
        NodeKind::Field { base, .. } | NodeKind::Index { base, .. } => root(base),
        _ => None,
    }
}

pub fn check(survey: &Survey, found: &mut Findings) {
    let holders = holders_of_quotes(survey);
    let mut reported = HashSet::default();
    let mut passed = |quote: Span, unit: &Unit, position: usize| {
        let mut mentions = Vec::new();
        Search { survey, mentions: &mut mentions, in_parts: false }.parameter(unit, position, 0);
        for mention in mentions.into_iter().filter(|mention| reported.insert(*mention)) {
            found.warn(|| Suspect::Parameter.warning(mention, quote, &survey.program.sources));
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
    /// Whether its fields and elements are sought instead.
    in_parts: bool,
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
        each_result(node, &mut |result| {
            self.mentions.extend(self.is_sought(result, id).then_some(result.span));
        });
    }

    fn is_sought(&self, node: &Node, id: LocalId) -> bool {
        root(node) == Some(id.into()) && is_read(node, id.into()) != self.in_parts
    }

    /// `[die, die]` is two rolls on purpose.
    fn array(&mut self, node: &Node, id: LocalId) {
        let NodeKind::Array(items) = &node.kind else { return };
        let mut mentions = items.iter().filter(|item| self.is_sought(item, id));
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
                let in_parts = self.in_parts;
                let is_handed_on = |arg| !in_parts && is_read(arg, id.into());
                for (position, arg) in args.iter().enumerate().filter(|it| is_handed_on(it.1)) {
                    let mentions = &mut Vec::new();
                    let mut inner = Search { survey, mentions, in_parts: false };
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

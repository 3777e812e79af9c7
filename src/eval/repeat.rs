//! Dice, and `n # e`: stored as an array, or fed straight to a reducer.

use super::outcome_tree::OutcomeTree;
use super::{Code, Compiler, Flow, Machine};
use crate::builtins::Fold;
use crate::chance::Stream;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::ir::Reach;
use crate::limits::REPETITIONS;
use crate::syntax::ast::{Dice, Keep};
use crate::tree::{LocalId, Node, Role};
use crate::value::{Array, Value};

/// Fewer results than this are cheaper to store than to stream.
const STREAMED_FROM: u64 = 1_000;

pub(super) fn dice(dice: Dice, span: Span) -> Code {
    let general = Code::new(move |m| {
        let total = m.chance.roll(&dice);
        m.at(span, total)
    });
    // Dice with this few faces cannot overflow their sum.
    let (Dice { count, lowest, keep: Keep::All, explodes: false, reroll: None, .. }, Ok(faces)) =
        (dice, u32::try_from(dice.faces))
    else {
        return general;
    };
    let roll = move |stream: &mut Stream| lowest + stream.below(faces.into()) as i64;
    match count {
        1 => Code::new(move |m| match m.chance.untapped() {
            Some(stream) => Ok(Value::Int(roll(stream))),
            None => general.eval_apart(m),
        }),
        _ => Code::new(move |m| match m.chance.untapped() {
            Some(stream) => Ok(Value::Int((0..count).map(|_| roll(stream)).sum())),
            None => general.eval_apart(m),
        }),
    }
}

/// The count of `#` or `simulate`, which `name` is, as a number within the limit.
pub fn repetitions(name: &str, count: &Value) -> Result<u64> {
    match count.to_i64().map(u64::try_from) {
        Some(Ok(count @ ..=REPETITIONS)) => Ok(count),
        _ if count.is_numeric() && *count > Value::from(REPETITIONS) => {
            let count = count.brief();
            Err(Diagnostic::limit(format!(
                "{count} repetitions are more than the {REPETITIONS} allowed"
            ))
            .hint("a million trials give about three digits; `exact` gives them all"))
        }
        _ => {
            let error = count
                .mismatch(format_args!("the count for `{name}` must be a whole number from 0"));
            Err(match count {
                Value::Float(_) | Value::Fraction(_) => {
                    error.hint("round it with `floor` or `ceil`")
                }
                Value::Int(_) => error.hint("`max(n, 0)` keeps a count from going below 0"),
                _ => error.hint("the count comes first, as in `3 # d6` and `simulate(1000, game)`"),
            })
        }
    }
}

pub(super) struct Repeat {
    count: Code,
    count_span: Span,
    body: Code,
    source: Node,
    /// The locals that `source` declares, which nothing after it can read.
    own_locals: Vec<LocalId>,
    span: Span,
}

impl Compiler<'_> {
    pub(super) fn repeat(self, count: &Node, body: &Node, span: Span) -> Repeat {
        let is_own = |id: &LocalId| {
            let local = &self.locals[id.0 as usize];
            !matches!(local.role, Role::Parameter | Role::Derived) && body.span.contains(local.span)
        };
        let mut own_locals = Vec::new();
        body.each_write(&mut |variable| own_locals.extend(variable.as_local().filter(is_own)));
        let (count_span, source) = (count.span, body.clone());
        Repeat {
            count: self.code(count),
            count_span,
            body: self.code(body),
            source,
            own_locals,
            span,
        }
    }
}

impl Repeat {
    pub fn count(&self, m: &mut Machine) -> Flow<u64> {
        let count = self.count.eval(m)?;
        m.at(self.count_span, repetitions("#", &count))
    }

    pub fn is_long(&self, count: u64) -> bool {
        count >= STREAMED_FROM
    }

    pub fn collect(&self, m: &mut Machine) -> Flow<Value> {
        let count = self.count(m)?;
        self.collect_counted(m, count)
    }

    pub fn collect_counted(&self, m: &mut Machine, count: u64) -> Flow<Value> {
        let mut items = m.at(self.span, Array::buffer(count))?;
        let mut size = 0;
        for _ in 0..count {
            m.poll(self.span)?;
            let item = self.body.eval(m)?;
            if !item.is_inline() {
                size += item.item_count();
                m.at(self.span, Array::check_item_count(size))?;
            }
            items.push(item);
        }
        m.at(self.span, Value::array(items))
    }

    /// Feeds `count` results to `fold`, whose call is at `call_span`.
    pub fn reduce(
        &self,
        m: &mut Machine,
        count: u64,
        mut fold: Box<dyn Fold>,
        call_span: Span,
    ) -> Flow<Value> {
        let mut done = 0;
        if self.depends_only_on_draws(m) {
            let mut tree = OutcomeTree::new(&self.body, self.span);
            done = tree.play(m, count)?;
            m.at(call_span, tree.outcomes().try_for_each(|(value, times)| fold.add(value, times)))?;
        }
        for _ in done..count {
            m.poll(self.span)?;
            let item = self.body.eval(m)?;
            m.at(call_span, fold.add(&item, 1))?;
            item.discard();
        }
        m.at(call_span, fold.finish())
    }

    /// Whether the body changes nothing, so that the same draws always give the same result.
    fn depends_only_on_draws(&self, m: &Machine) -> bool {
        let reach = Reach::of(&self.source, &m.shared.program, &m.world, m.frame());
        !reach.has_outside_effect
            && reach.writes.is_empty()
            && reach.writes_locals.iter().all(|local| self.own_locals.contains(local))
    }
}

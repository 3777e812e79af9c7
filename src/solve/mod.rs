//! `exact` and `fractions`: the distribution of a game, by following every way that it can go.
//!
//! [`plan`] turns the game into steps, and finds what can still matter at each. [`walk`] carries a
//! weighted table of states (see [`state`]) through those steps, merging the states that agree. It
//! hands whatever does not draw to the evaluator, and loops that can come back to a state to
//! [`chain`]. Pools and decks stay [`lazy`] until the game looks at them, and [`draw`] counts the
//! ways for them to fall.
//!
//! In floats, an endless process is cut off, and its remaining weight is carried to the end like
//! any other outcome. If too much of it is left after `given`, the game is solved again more
//! deeply.

mod chain;
mod draw;
mod lazy;
mod plan;
mod refusal;
mod state;
mod stretches;
mod walk;

use dashu_ratio::RBig;

use crate::builtins::{Outcomes, Primitive, Study};
use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::eval::{Machine, StudyCall};
use crate::ir::Purpose;
use crate::limits::EXACT_TAIL;
use crate::value::{Dict, Distribution, Entries, Value, Weights, ops};
use plan::{Asked, Doubts, Linked};
pub use refusal::SIMULATE;
pub use state::{Id, Rows};
use state::{Weight, Wide, total};
pub use stretches::in_stretches;
pub use walk::{Arrival, Role, Stretches};
use walk::{Ending, Walked};

/// Where each endless process is first cut off. Many of them together must stay under the limit.
const FIRST_CUT: f64 = EXACT_TAIL / 1e3;

const DEEPER_CUTS: [f64; 2] = [1e-30, 1e-60];

/// A mean of rewards stands if it does not move when the game is followed this far.
const MEAN_CHECK_CUT: f64 = 1e-24;

/// Fractions are never cut off. A process that is still going at this weight is taken as endless.
const FRACTIONS_GIVE_UP: f64 = 1e-60;

/// A distribution that was cut off before the study began cannot be solved more deeply. The result
/// stands if it is still as accurate as promised.
const ACCURACY: f64 = 1e-12;

/// How often the cut goes deeper in search of any game that meets `given`.
const MOST_DEEPENINGS: usize = 6;

/// The distribution of a study's body, which runs in the machine's newest frame. The machine's draws go to
/// a probe, and the caller restores its world and frame afterwards.
///
/// If only its mean is used, the result may be any distribution that has the same mean.
pub fn solve(m: &mut Machine, call: &StudyCall) -> Result<Value> {
    let module = m.lower(call.body, call.locals, Purpose::Exact);
    m.with_module(&module, |m| {
        let mut linked = plan::link(&module, m);
        let in_floats = call.study != Study::Fractions;
        if call.is_for_mean {
            linked.asked = Asked::Mean { divides: in_floats };
        }
        match in_floats {
            true => solve_in_floats(m, &mut linked),
            false => Ok(solve_in::<RBig>(m, &linked, Wide::new(FRACTIONS_GIVE_UP))?.distribution),
        }
    })
}

struct Solved {
    distribution: Value,
    /// Whether it was cut off, and means have hidden how large its rarest outcomes are.
    hides_tail: bool,
}

/// A game whose rarest outcomes are huge is followed further, in case its mean then settles.
fn solve_in_floats(m: &mut Machine, linked: &mut Linked) -> Result<Value> {
    let Solved { mut distribution, hides_tail } =
        solve_in::<Wide>(m, linked, Wide::new(FIRST_CUT))?;
    if hides_tail {
        match solve_in::<Wide>(m, linked, Wide::new(MEAN_CHECK_CUT)) {
            Ok(deeper) if have_one_mean(m, &distribution, &deeper.distribution) => {
                return Ok(deeper.distribution);
            }
            Err(error) if !walk::is_overflow(&error) => return Err(error),
            _ => linked.asked = Asked::Distribution,
        }
        return solve_in_floats(m, linked);
    }
    for depth in DEEPER_CUTS {
        let Value::Dict(dict) = &distribution else { break };
        if dict.distribution().is_some_and(|it| it.cut_off.is_none())
            || Outcomes::of_dict("exact", dict)?.has_settled_moment(2)
        {
            break;
        }
        match solve_in::<Wide>(m, linked, Wide::new(depth)) {
            Ok(deeper) if deeper.hides_tail => {
                linked.asked = Asked::Distribution;
                return solve_in_floats(m, linked);
            }
            Ok(deeper) => distribution = deeper.distribution,
            Err(error) if walk::is_overflow(&error) => break,
            Err(error) => return Err(error),
        }
    }
    Ok(distribution)
}

fn have_one_mean(m: &mut Machine, a: &Value, b: &Value) -> bool {
    let mut mean = |of: &Value| Primitive::Mean.builtin().call(m, &mut [of.clone()]);
    let (Ok(a), Ok(b)) = (mean(a), mean(b)) else { return false };
    let are_close = |a: Value, b: Value| match (a.to_f64(), b.to_f64()) {
        (Some(a), Some(b)) if (a - b).abs() <= ACCURACY / 10.0 * a.abs().max(1.0) => {
            Ok(Value::Null)
        }
        _ => Err(refusal::unsure()),
    };
    ops::pairwise("mean", a, b, &are_close).is_ok()
}

fn solve_in<W: Weight>(m: &mut Machine, linked: &Linked, mut cut: Wide) -> Result<Solved> {
    let (mut doubts, mut last_cut_off) = (Doubts::default(), None);
    for deepenings in 0.. {
        let ending: Ending<W> = walk_until_sure(m, linked, &mut doubts, cut)?;
        if m.shared.settings.explain {
            let note = format!("the solver held at most {} states at once", ending.most_states);
            m.report(&Diagnostic::new(Cause::Note, note));
        }
        let (kept, cut_off) = (total(&ending.weights), ending.cut_off.to_wide());
        if !ending.endless.is_zero() {
            return Err(refusal::endless(&ending.endless, &kept, ending.endless_loop));
        }
        if kept.to_wide().is_out_of_range() {
            return Err(refusal::too_unlikely(ending.rejected_at));
        }
        let missing = if kept.is_zero() { Wide::ONE } else { cut_off / kept.to_wide() };
        let is_stuck = deepenings == MOST_DEEPENINGS
            || last_cut_off.replace(cut_off).is_some_and(|last| cut_off * Wide::new(2.0) > last);
        match missing.to_f64() {
            _ if kept.is_zero() && (cut_off.is_zero() || is_stuck) => {
                return Err(refusal::impossible(!cut_off.is_zero(), ending.rejected_at));
            }
            _ if kept.is_zero() => cut = cut * cut,
            ..EXACT_TAIL => return distribution(ending, &kept, missing),
            ..ACCURACY if is_stuck => return distribution(ending, &kept, missing),
            share if is_stuck => return Err(refusal::heavy_tail(share)),
            _ => cut = cut * Wide::new(FIRST_CUT) / missing,
        }
    }
    unreachable!("the deepenings are limited")
}

/// Plans and walks the game, starting over whenever an assumption of the plan fails.
fn walk_until_sure<W: Weight>(
    m: &mut Machine,
    linked: &Linked,
    doubts: &mut Doubts,
    cut: Wide,
) -> Result<Ending<W>> {
    let (world, frame) = (m.world.clone(), m.frame().to_vec());
    loop {
        let game = plan::plan(linked, doubts);
        let walked = m.in_frame(frame.clone(), game.locals.len(), |m| walk::walk(m, &game, cut));
        m.world = world.clone();
        match walked? {
            Walked::Ended(ending) => return Ok(ending),
            Walked::Doubted(doubt) if doubts.insert(doubt) => {}
            Walked::Doubted(_) => return Err(refusal::unsure()),
        }
    }
}

fn distribution<W: Weight>(ending: Ending<W>, kept: &W, missing: Wide) -> Result<Solved> {
    let hides_tail = ending.has_averaged && !missing.is_zero();
    // Outcomes that are equal but not identical, such as dictionaries in two orders, are one.
    let mut merged: indexmap::IndexMap<Value, W, foldhash::fast::FixedState> = Default::default();
    for (step, (outcome, weight)) in ending.outcomes.into_iter().zip(ending.weights).enumerate() {
        crate::guard::poll_every(step)?;
        merged.entry(outcome).or_insert(W::ZERO).add(&weight);
    }
    let is_certain = merged.len() == 1;
    let share = |weight: W| if is_certain { W::ONE } else { weight.over(kept) }.to_value();
    let entries = merged.into_iter().map(|(outcome, weight)| Ok((outcome, share(weight)?)));
    let known = Distribution {
        weights: Weights::Shares,
        cut_off: (!missing.is_zero()).then(|| missing.to_f64().max(f64::MIN_POSITIVE)),
    };
    let distribution =
        Value::Dict(Dict::distribution_of(entries.collect::<Result<Entries>>()?, known)?);
    Ok(Solved { distribution, hides_tail })
}

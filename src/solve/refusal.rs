//! The ways in which a game can fail to have an exact answer.

use super::state::{Weight, Wide};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::EXACT_STATES;
use crate::value::Value;

pub const SIMULATE: &str = "`simulate(1e6, …)` will work, and gives about three digits";

fn brief(probability: f64) -> String {
    Value::finite(probability).unwrap_or_default().brief()
}

fn placed(error: Diagnostic, span: Option<Span>) -> Diagnostic {
    span.into_iter().fold(error, Diagnostic::at)
}

/// The walk adds which variables are to blame.
pub fn too_many_states() -> Diagnostic {
    Diagnostic::limit(format!(
        "this game has too many states to solve exactly: over {EXACT_STATES}"
    ))
}

pub fn outgrowing(states: usize, rounds: usize) -> Diagnostic {
    Diagnostic::limit("this game has too many states to solve exactly").note(format!(
        "there are {states} after {rounds} rounds of this loop, and they are on course to pass the {EXACT_STATES} allowed"
    ))
}

pub fn spreading(games: usize) -> Diagnostic {
    too_many_states().note(format!(
        "of {games} games that were played on from here, no two were in the same state"
    ))
}

pub fn drifting(states: usize, share: Wide) -> Diagnostic {
    let share = brief(share.to_f64());
    Diagnostic::limit("this game has too many states to solve exactly").note(format!(
        "the loop goes beyond its first {states} with probability {share}, and no end to them is in sight"
    ))
}

pub fn too_much_work() -> Diagnostic {
    Diagnostic::limit("this game would take too long to solve exactly")
}

/// For a loop that passed a limit with this share of its games still going.
pub fn still_going(error: Diagnostic, share: Wide) -> Diagnostic {
    let share = brief(share.to_f64());
    error.note(format!("at that limit, the loop was still going with probability {share}"))
}

pub fn endless<W: Weight>(endless: &W, ended: &W, place: Option<Span>) -> Diagnostic {
    let mut all = ended.clone();
    all.add(endless);
    let share = endless.over(&all);
    let probability = match share.to_value() {
        Ok(Value::Int(0)) | Err(_) => "above 0".to_owned(),
        Ok(probability) => probability.brief(),
    };
    let error = Diagnostic::error(format!("this game never ends, with probability {probability}"))
        .hint("look for a state with no way out, or set a limit, as in `while … and turns < 1000`");
    placed(error, place)
}

pub fn impossible(was_cut_off: bool, place: Option<Span>) -> Diagnostic {
    let message = match was_cut_off {
        true => "the condition of `given` is impossible, or too unlikely to find",
        false => "the condition of `given` is impossible",
    };
    placed(
        Diagnostic::error(message).hint("no game meets it, so there is nothing left to rescale"),
        place,
    )
}

pub fn too_unlikely(place: Option<Span>) -> Diagnostic {
    let error = Diagnostic::limit("the condition of `given` is too unlikely to weigh")
        .hint("its probability has billions of zeros after the point: look for a mistake in it");
    placed(error, place)
}

pub fn heavy_tail(share: f64) -> Diagnostic {
    let share = brief(share / (1.0 + share));
    Diagnostic::error(format!(
        "the answer depends on a tail that was cut off, which may hold {share} of it"
    ))
    .hint("if it comes from `choose` of a distribution, write that game itself in its place")
}

pub fn infinite_in_fractions() -> Diagnostic {
    Diagnostic::error(
        "`fractions` cannot list the ways this can go, as there seems to be no end to them",
    )
    .hint("`exact` follows it until what is left is too small to matter")
}

pub fn circular_in_fractions(name: &str) -> Diagnostic {
    Diagnostic::error(format!("`fractions` cannot solve `{name}`, which waits on a call of itself"))
        .hint("its outcomes are too many, or their odds may not be fractions: try `exact`")
}

pub fn unbounded(name: &str) -> Diagnostic {
    Diagnostic::error(format!(
        "the outcomes of `{name}` cannot be listed, so there is no exact answer"
    ))
    .hint(SIMULATE)
    .hint(match name {
        "simulate" => "inside `exact`, use `exact` for the inner question too",
        _ => "for an event, write `chance(p)`; for a number, roll a die with many faces",
    })
}

pub fn unsure() -> Diagnostic {
    Diagnostic::error("the solver cannot be sure of an exact answer for this game").hint(SIMULATE)
}

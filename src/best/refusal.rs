//! The ways in which a game can fail to have a best strategy, in the script's own terms.

use super::explore::{Atlas, State};
use super::graph::{Move, Refusal};
use crate::diagnostic::Diagnostic;
use crate::limits::BEST_LENGTH;
use crate::solve::SIMULATE;
use crate::value::Value;

const LIMIT_TURNS: &str = "end the game after so many turns, and put the turn in the view";

pub fn too_many(things: &str, most: usize) -> Diagnostic {
    Diagnostic::limit(format!("this game has too many {things} to solve: over {most}"))
}

pub fn too_long() -> Diagnostic {
    Diagnostic::limit("this game has too many states to solve: there seems to be no end to them")
        .note(format!("play still finds new ones after {BEST_LENGTH} rounds"))
        .hint("stop a total at a goal, or leave it out of the view if the game only adds to it")
}

/// For the solver's hint to use `simulate`, which cannot play an open seat.
pub fn with_follow(error: Diagnostic) -> Diagnostic {
    const FOLLOW: &str = "to simulate it, first give each player a strategy with `follow`";
    let has = |wanted: &str| error.hints.iter().any(|hint| hint == wanted);
    match has(SIMULATE) && !has(FOLLOW) {
        true => error.hint(FOLLOW),
        false => error,
    }
}

pub fn heavy_tail() -> Diagnostic {
    Diagnostic::error("the payoff depends on a tail that was cut off, and may grow without bound")
        .hint("put a limit on the payoff, as in `min(prize, 1e6)`")
}

pub fn never_ends() -> Diagnostic {
    Diagnostic::error("no strategy ends this game for certain")
        .hint("look for a state with no way out, or set a limit, as in `while … and turns < 1000`")
}

pub fn impossible() -> Diagnostic {
    Diagnostic::error("the condition of `given` is impossible")
        .hint("no game meets it, so there is nothing left to rescale")
}

pub fn unproven(gap: f64) -> Diagnostic {
    let gap = Value::finite(gap).unwrap_or_default().brief();
    Diagnostic::warning(
        "this strategy is not proven best, because the view forgets something that matters",
    )
    .note(format!(
        "no change at one view improves it, but a better-informed player could gain {gap}"
    ))
    .hint("add to the view what the player has seen and chosen before")
}

pub fn explain(refusal: &Refusal, atlas: &Atlas) -> Diagnostic {
    let player = |view: usize| atlas.views[view].player.brief();
    let shown = |view: usize| atlas.views[view].view.brief();
    let at = |error: Diagnostic, view: Option<usize>, what: &str| match view {
        Some(view) => {
            error.at(atlas.views[view].span).note(format!("{what} the view {}", shown(view)))
        }
        None => error,
    };
    let placed = |error, span: Option<_>| span.into_iter().fold(error, Diagnostic::at);
    match *refusal {
        Refusal::NeverEnds => placed(never_ends(), atlas.endless_loop),
        Refusal::RuleNeverEnds { view } => {
            let error = Diagnostic::error("no strategy was found that ends this game for certain")
                .hint("the view forgets something that the way out depends on: add what the player has tried");
            at(error, view, "play goes round for ever through")
        }
        Refusal::Unbounded { view } => {
            let error = Diagnostic::error("the payoff can grow without bound, so no strategy is best");
            at(error.hint(LIMIT_TURNS), view, "it pays to keep coming back to")
        }
        Refusal::Stalls { view } => {
            let error = Diagnostic::error(format!("player {} can stall for ever, whatever the other does", player(view)))
                .hint(format!("take away the move that changes nothing, or {LIMIT_TURNS}"));
            at(error, Some(view), "they can keep coming back to")
        }
        Refusal::Standoff { view } => {
            let error = Diagnostic::error("both players would rather stall for ever than be the one to end this game")
                .hint(format!("end it when both have passed, or {LIMIT_TURNS}"));
            at(error, Some(view), "neither gains by leaving")
        }
        Refusal::Repeats { view } => {
            let error = Diagnostic::error("a position can repeat, which `best` solves only for one player, or for two whose payoffs have a constant sum")
                .hint(format!("give the others strategies with `follow`, or {LIMIT_TURNS}"));
            at(error, Some(view), "play can come back to")
        }
        Refusal::RepeatsHidden { view } => {
            let error = Diagnostic::error("something is hidden from two players, and a position can repeat")
                .hint(format!("solve one round on its own, or {LIMIT_TURNS}"));
            at(error, Some(view), "play can come back to")
        }
        Refusal::Hides { view, nodes } => {
            let error = Diagnostic::error(format!(
                "the view {} hides something that matters to player {}", shown(view), player(view)))
                .at(atlas.views[view].span)
                .note("`best` solves hidden information only for one player, or for two whose payoffs have a constant sum");
            match nodes.map(|node| atlas.states.get(&node)) {
                [Some(a), Some(b)] => with_differences(error, a, b),
                _ => error,
            }
            .hint("or give the other players strategies with `follow`")
        }
        Refusal::Forgets { view, earlier } => {
            let history = |last: Option<Move>| match last {
                Some(Move { view, option }) if let Value::Array(options) = &atlas.views[view].options => {
                    format!("after picking {} at the view {}", options[option].brief(), shown(view))
                }
                _ => "as their first decision".to_owned(),
            };
            Diagnostic::error(format!("two histories share the view {}, so player {} forgets", shown(view), player(view)))
                .at(atlas.views[view].span)
                .note(format!("they meet it {}", history(earlier[0])))
                .note(format!("and also {}", history(earlier[1])))
                .hint("where two players have something hidden, each view must remember: add what the player has seen and picked so far, as in `history: history`")
        }
        Refusal::LateEvidence => placed(
            Diagnostic::error("in `best`, `given` cannot come after a decision")
                .hint("a player could then pick which games are dropped: move it before the first `decide`, or give those games a payoff"),
            atlas.rejected_at,
        ),
        Refusal::Impossible => placed(impossible(), atlas.rejected_at),
        Refusal::TooMuchWork => Diagnostic::limit("this game would take too long to solve")
            .hint("keep less: only what the rules and the players need"),
    }
}

fn with_differences(error: Diagnostic, a: &State, b: &State) -> Diagnostic {
    let pairs = a.names.iter().zip(a.values.iter().zip(&b.values));
    let mut differing: Vec<_> = pairs.filter(|(_, (x, y))| a.names == b.names && x != y).collect();
    // A temporary goes by its code, which is no use in a view.
    let is_variable = |name: &str| name.chars().all(|it| it.is_alphanumeric() || it == '_');
    if differing.iter().any(|(name, _)| is_variable(name)) {
        differing.retain(|(name, _)| is_variable(name));
    }
    if differing.is_empty() {
        return error.hint("it is met at two points in the game, or with cards still to be seen: add to the view what tells them apart");
    }
    let names: Vec<String> = differing.iter().map(|(name, _)| format!("`{name}`")).collect();
    let error = differing.iter().fold(error, |error, (name, (x, y))| {
        error.note(format!(
            "two histories share it, in which `{name}` is {} and {}",
            x.brief(),
            y.brief()
        ))
    });
    error.hint(format!("add {} to the view", names.join(" and ")))
}

//! `decide` and `follow` in parts, for a study that knows the strategies. No script can name them.

use super::{Decision, Table, checked_options, followed};
use crate::builtins::{Args, Builtin, Effect, Type};
use crate::diagnostic::Result;
use crate::value::Value;

const NO_EXAMPLE: (&str, &str) = ("", "");

/// `pick` of the first three arguments, unless there is one option. They have been through
/// [`OPTIONS`].
fn decide(args: &Args, pick: impl FnOnce(Decision) -> Result<Value>) -> Result<Value> {
    match args.array(0)? {
        options if options.len() == 1 => Ok(options[0].clone()),
        options => pick(Decision::new(options, &args[1], &args[2])?),
    }
}

/// The options without repeats. It fails where `decide` would refuse them.
pub static OPTIONS: Builtin = Builtin::pure("#options(options)", "", NO_EXAMPLE, |mut args| {
    checked_options(args.take(0)).map(Value::Array)
})
.giving(Type::Array);

/// What a function picked, if it is an option.
pub static CHECK: Builtin =
    Builtin::pure("#check(options, view, player, pick)", "", NO_EXAMPLE, |args| {
        decide(&args, |decision| decision.check(&args[3]))
    });

/// The choice of a table that does not mix.
pub static LOOK_UP: Builtin =
    Builtin::pure("#look_up(options, view, player, table)", "", NO_EXAMPLE, |args| {
        decide(&args, |decision| Table::of(&args[3]).look_up(decision))
    });

/// The choice of a table that mixes.
pub static DRAW_FROM: Builtin = Builtin::hosted(
    Effect::Draws,
    "#draw_from(options, view, player, table)",
    "",
    NO_EXAMPLE,
    |host, args| decide(&args, |decision| Table::of(&args[3]).pick(decision, host.chance())),
);

/// The choice of a player with no strategy. `best` solves for it, and any other study fails.
pub static OPEN: Builtin =
    Builtin::hosted(Effect::Waits, "#open(options, view, player)", "", NO_EXAMPLE, |host, args| {
        decide(&args, |decision| decision.leave_open(host))
    });

/// The strategies after `follow`.
pub static FOLLOWED: Builtin =
    Builtin::pure("#followed(held, strategy, player?)", "", NO_EXAMPLE, |args| {
        followed(&args[0], &args[1..], true)
    });

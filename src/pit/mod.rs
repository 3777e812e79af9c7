//! The trading game Pit, as a built-in module.
//!
//! [`rules`] is the game. The other files join it to the language: they read its options from
//! values, run users' strategies, keep the game in progress, and turn it into values and text.

mod commands;
mod floor;
mod report;
mod rules;
mod saved;
mod settings;
mod show;
mod values;

use crate::builtins::Effect::{Commands, Plays};
use crate::builtins::{Builtin, Module};
use commands::{Table, command};

pub const MODULE: Module =
    Module { name: crate::syntax::MODULE, title: "The card game Pit", members: BUILTINS };

const BUILTINS: &[Builtin] = &[
    Builtin::hosted(
        Commands,
        "setup(options?)",
        "Starts a game of Pit, with the scores at zero, and deals.",
        ("use pit; setup({players: 3}); state.scores", "[0, 0, 0]"),
        commands::setup,
    ),
    Builtin::hosted(
        Commands,
        "setup_round()",
        "Deals a new round, and keeps the scores.",
        ("use pit; play_to_end; setup_round; [state.round, state.ticks]", "[2, 0]"),
        |host, _| command(host, Table::setup_round),
    ),
    Builtin::hosted(
        Commands,
        "analyze()",
        "Has each player choose what to collect and what to offer, or ends the round on a corner.",
        ("use pit; analyze; all(map(state.offers, len) > 0)", "true"),
        |host, _| command(host, Table::analyze),
    ),
    Builtin::hosted(
        Commands,
        "trade()",
        "Ends the tick with a swap of two offers of one size, if there are two.",
        ("use pit; analyze; trade; state.ticks", "1"),
        |host, _| command(host, Table::trade),
    ),
    Builtin::hosted(
        Commands,
        "step()",
        "Plays one tick: `analyze`, then `trade`.",
        ("use pit; step; step; state.ticks", "2"),
        |host, _| command(host, Table::step),
    ),
    Builtin::hosted(
        Commands,
        "play_to_end()",
        "Plays the round in progress until somebody has a corner.",
        ("use pit; play_to_end; len(state.winners) > 0", "true"),
        |host, _| command(host, Table::play_to_end),
    ),
    Builtin::hosted(
        Commands,
        "one_round()",
        "Plays a whole new round.",
        ("use pit; one_round; one_round; state.round", "2"),
        |host, _| command(host, Table::one_round),
    ),
    Builtin::hosted(
        Commands,
        "one_game()",
        "Plays rounds until a score reaches the target. After a finished game, starts another.",
        ("use pit; setup({target: 200}); one_game; max(state.scores) >= 200", "true"),
        |host, _| command(host, Table::one_game),
    ),
    Builtin::hosted(
        Commands,
        "play()",
        "The same as `one_game`.",
        ("use pit; setup; play; max(state.scores) >= 500", "true"),
        |host, _| command(host, Table::one_game),
    ),
    Builtin::hosted(
        Commands,
        "show()",
        "Draws the table: each player's cards, offer and score, and the last two traders.",
        ("use pit; step; show; state.ticks", "1"),
        |host, _| command(host, Table::show),
    ),
    Builtin::hosted(
        Commands,
        "state()",
        "The game in progress: hands, keepers, offers, last_trade, scores, round, ticks, winners.",
        ("use pit; len(flatten(state.hands))", "47"),
        |host, _| command(host, Table::state),
    ),
    Builtin::hosted(
        Plays,
        "round(options?)",
        "Plays a round of its own, silently, and gives its ticks, trades, winners and scores.",
        ("pit.round({bull_bear: false}).winners[0].kind", r#""plain""#),
        commands::silent_round,
    ),
    Builtin::hosted(
        Plays,
        "game(options?)",
        "Plays a game of its own, silently, and gives its winner, score, scores, rounds and ticks.",
        ("pit.game({target: 1}).rounds", "1"),
        commands::silent_game,
    ),
];

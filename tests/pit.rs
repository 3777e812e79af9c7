//! The Pit module as scripts meet it. The rules have tests of their own, in src/pit/rules/tests.

use std::process::{Command, Output};

use serde_json::{Value, json};

fn gelt(args: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gelt"));
    command.current_dir(env!("CARGO_MANIFEST_DIR")).args(args).output().unwrap()
}

#[track_caller]
fn stdout(args: &[&str]) -> String {
    let output = gelt(args);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn printed(code: &str) -> String {
    stdout(&["--seed", "1", "-q", "-e", "use pit", "-e", code])
}

/// The value of the last expression.
#[track_caller]
fn value(code: &str) -> Value {
    let lines = stdout(&["--seed", "1", "--json", "-e", "use pit", "-e", code]);
    serde_json::from_str(lines.lines().last().unwrap()).unwrap()
}

#[track_caller]
fn holds(code: &str) {
    assert_eq!(value(code), true, "{code}");
}

#[track_caller]
fn fails(code: &str, words: &str) {
    let output = gelt(&["--seed", "1", "-e", "use pit", "-e", code]);
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{code}: {stderr}");
    assert!(stderr.contains(words), "{code}: {stderr}");
}

#[test]
fn a_seeded_game_never_changes() {
    insta::assert_snapshot!(printed("setup; show; step; step; show; print(state); play; show"));
}

#[test]
fn seeded_games_with_options_never_change() {
    insta::assert_snapshot!(printed(
        r#"for strategy in ["random", "bear_first", "high_value", "careful", "smart"] {
            print(strategy, pit.game({strategies: strategy}))
            print(strategy, pit.game({strategies: strategy, players: 7, rules: "table", prices: "cards"}))
        }
        print(pit.game({players: 4, bull_bear: false}))"#
    ));
}

#[test]
fn the_rules_written_in_the_language_play_the_same_games() {
    let results = |code| {
        let lines = stdout(&["--json", "-e", r#"use "examples/pit_rules.dsl""#, "-e", code]);
        lines.lines().last().unwrap().to_owned()
    };
    let rounds = results("seed(1); 400 # pit.round()");
    assert!(["plain", "bull", "double"].iter().all(|kind| rounds.contains(kind)));
    assert_eq!(results("seed(1); 400 # play_round"), rounds);
    assert_eq!(results("seed(2); 5 # play_game"), results("seed(2); 5 # pit.game()"));
}

#[test]
fn the_examples_run() {
    let log = stdout(&["--seed", "1", "-q", "examples/pit_steps.dsl"]);
    assert!(log.lines().last().unwrap().contains(" wins with score "), "{log}");

    let shares =
        stdout(&["--seed", "1", "--json", "--pin", "games=60", "examples/pit_strategy.dsl"]);
    let shares: Vec<f64> = shares.lines().map(|line| line.parse().unwrap()).collect();
    assert!(matches!(shares[..], [random, _, own, _] if own > random + 0.15), "{shares:?}");
}

#[test]
fn every_way_of_stepping_plays_the_same_game() {
    let options = r#"{rules: "table", target: 200, strategies: {
        1: "smart",
        2: v -> [choose(keys(filter(v.hand, n -> n > 0)))]
    }}"#;
    let silent = value(&format!("g set pit.game({options}); [g.scores, g.rounds]"));
    for commands in [
        "play",
        "one_game",
        "analyze; play",
        "step; play_to_end; play_to_end; step; trade; analyze; play",
        "while max(state.scores) < 200 { one_round }",
        "while max(state.scores) < 200 { if len(state.winners) { setup_round }; analyze; trade }",
        "while max(state.scores) < 200 { if len(state.winners) { setup_round }; trade }",
    ] {
        let stepped = value(&format!("setup({options}); {commands}; [state.scores, state.round]"));
        assert_eq!(stepped, silent, "{commands}");
    }
}

#[test]
fn commands_start_a_game_when_they_need_one() {
    assert_eq!(printed("step; show"), printed("setup; step; show"));
    assert_eq!(
        printed("setup({players: 3, target: 150}); play; play"),
        printed("for i in 1..2 { setup({players: 3, target: 150}); play }")
    );
}

#[test]
fn a_new_deal_keeps_the_scores() {
    holds("play_to_end; s set state.scores; setup_round; same(state.scores, s) and any(s > 0)");
    assert_eq!(value("step; setup_round; [state.round, state.ticks]"), json!([1, 0]));
}

#[test]
fn state_is_an_ordinary_value() {
    holds("all(map(state.hands, hand -> same(hand, sort(hand))))");
    holds("s set state; s.scores[0] set 99; step; state.scores[0] = 0 and s.ticks = 0");
    holds("step; t set state.last_trade; same(t.cards, state.offers[t.seats])");
    holds(
        "analyze; all(map(0..4, i -> len(state.keepers[i]) = max(values(tally(state.hands[i])))))",
    );
}

#[test]
fn silent_play_and_studies_leave_the_game_alone() {
    let others = "pit.round(); pit.game(); simulate(20, {play; show; state.round})";
    assert_eq!(printed(others), "");
    holds(&format!("step; before set state; {others}; same(state, before)"));
}

#[test]
fn a_study_goes_on_from_the_game_in_progress_on_any_thread() {
    let code = r#"use pit
        any_card(v) gets [choose(keys(filter(v.hand, n -> n > 0)))]
        setup({players: 3, strategies: {0: any_card}}); one_round; setup_round
        simulate(600, {play_to_end; [state.round, state.ticks]}) |> tally"#;
    let on = |threads| stdout(&["--seed", "1", "--json", "--threads", threads, "-e", code]);
    assert_eq!(on("1"), on("3"));
    assert!(on("1").starts_with(r#"{"[2,"#) && !on("1").contains("[1,"));
}

#[test]
fn a_recording_replays_the_game() {
    let folder = tempfile::tempdir().unwrap();
    let rolls = folder.path().join("pit.rolls");
    let (rolls, code) = (rolls.to_str().unwrap(), "use pit; setup({target: 150}); show; play");
    let recorded = stdout(&["--seed", "1", "--record", rolls, "-e", code]);
    let text = std::fs::read_to_string(rolls).unwrap();
    std::fs::write(rolls, text.replace("seed 1", "seed 2")).unwrap();
    assert_eq!(stdout(&["--rolls", rolls, "-e", code]), recorded);
}

#[test]
fn a_strategy_sees_its_own_view() {
    let views = value(
        r#"seen set []
        spy(v) gets { seen set append(seen, v); [argmax(v.hand)] }
        setup({players: 3, prices: {oats: 7}, strategies: spy})
        dealt set tally(state.hands[1]); step; traded set state.last_trade; step
        assert(all(map(keys(dealt), card -> dealt[card] = seen[1].hand[card])))
        assert(same(seen[3 + traded.seats[0]].received, traded.cards[1]))
        seen"#,
    );
    let keys = |value: &Value| Vec::from_iter(value.as_object().unwrap().keys().cloned()).join(" ");
    assert_eq!(keys(&views[2]), "seat hand prices scores tick heard received");
    assert_eq!(keys(&views[2]["hand"]), "wheat corn oats bull bear");
    assert_eq!(views[2]["prices"], json!({"wheat": 100, "corn": 75, "oats": 7}));
    let told = |view: &Value| json!([view["seat"], view["tick"], view["heard"], view["scores"]]);
    assert_eq!(told(&views[2]), json!([2, 0, [0, 0, 0], [0, 0, 0]]));
    assert_eq!(told(&views[3]), json!([0, 1, [1, 1, 1], [0, 0, 0]]));
    assert_eq!(views[2]["received"], json!([]));
}

#[test]
fn prices_decide_what_a_corner_scores() {
    let scored = |prices| {
        value(&format!(
            "rounds set 300 # pit.round({{players: 7, bull_bear: false, prices: {prices}}})
            sort(unique(map(rounds, r -> [r.winners[0].commodity, r.scores[r.winners[0].seat]])))
            |> transpose |> last"
        ))
    };
    // Barley, corn, flax, hay, oats, rye, wheat.
    assert_eq!(scored(r#""model""#), json!([85, 75, 50, 50, 60, 50, 100]));
    assert_eq!(scored(r#""cards""#), json!([85, 75, 40, 50, 60, 70, 100]));
    assert_eq!(scored("{hay: 1e9, corn: 0}"), json!([85, 0, 50, 1_000_000_000, 60, 50, 100]));
}

/// Code, and words that its error must have.
const MISTAKES: &[(&str, &str)] = &[
    ("setup(5)", "needs a dictionary"),
    ("setup({player: 4})", "did you mean `players`?"),
    ("setup({1: 4})", "choose from players, bull_bear"),
    ("setup({players: 2})", "from 3 to 7"),
    ("setup({players: 8})", "from 3 to 7"),
    ("setup({players: 4.5})", "from 3 to 7"),
    ("setup({bull_bear: 1})", "true or false"),
    (r#"setup({rules: "house"})"#, r#""model" or "table""#),
    ("setup({prices: [1, 2]})", "or a dictionary"),
    ("setup({prices: {bull: 5}})", "no commodity"),
    ("setup({prices: {wheat: -1}})", "from 0 to 1000000000"),
    ("setup({prices: {wheat: 1e9 + 1}})", "from 0 to 1000000000"),
    ("setup({target: 0})", "from 1 up"),
    ("setup({max_ticks: true})", "from 1 up"),
    (r#"setup({strategies: "smrat"})"#, "did you mean `smart`?"),
    (r#"setup({strategies: ["smart"]})"#, "there are 5 players"),
    (r#"setup({strategies: {3: "smart"}, players: 3})"#, "from 0 to 2"),
    ("setup({strategies: 3})", "a name or a function"),
    (r#"pit.round({strategies: {2: v -> ["corn", "oats"]}})"#, "seat 2 offers mixed cards"),
    (r#"pit.round({strategies: {2: v -> ["rye"]}})"#, "seat 2 offers 1 rye, but does not hold any"),
    (r#"pit.round({strategies: {2: v -> 9 # argmax(v.hand)}})"#, "but holds only"),
    (r#"pit.round({strategies: {2: v -> 300 # "corn"}})"#, "seat 2 offers 300 cards"),
    (r#"pit.round({strategies: {2: v -> ["gold"]}})"#, "which is not a card"),
    (r#"pit.round({strategies: {2: v -> "corn"}})"#, "seat 2 must give an array"),
    ("pit.round({strategies: {2: v -> v.hands}})", "in the strategy of seat 2"),
    ("pit.round({strategies: v -> []})", "nobody has a corner after 20000 ticks"),
    ("pit.round({max_ticks: 1})", "seat 4 holds"),
    ("pit.game({players: 3, prices: {wheat: 0, corn: 0, oats: 0}})", "after 100000 rounds"),
    ("one-round", "one_round"),
];

#[test]
fn mistakes_get_clear_errors() {
    MISTAKES.iter().for_each(|(code, words)| fails(code, words));
}

#[test]
fn the_timeout_stops_a_round_that_never_ends() {
    let code = "pit.round({strategies: v -> [], max_ticks: 1e18})";
    let output = gelt(&["--timeout", "0.1", "-e", code]);
    assert!(String::from_utf8_lossy(&output.stderr).contains("time limit"));
}

#[test]
fn colour_and_the_bell_stay_out_of_a_pipe() {
    assert!(!printed("show; one_round; show; play").contains(['\x1b', '\x07']));
}

#[cfg(unix)]
#[test]
fn a_terminal_gets_colour_and_one_bell_for_a_round() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gelt"));
    command
        .args(["-q", "-e", "use pit; show; one_round"])
        .env("TERM", "xterm")
        .env_remove("NO_COLOR");
    let screen = rexpect::session::spawn_command(command, Some(60_000)).unwrap().exp_eof().unwrap();
    assert!(screen.contains("\x1b[48;5;75m W"), "{screen:?}");
    assert_eq!(screen.matches('\x07').count(), 1, "{screen:?}");
}

//! Seeds, and rolls that are recorded and replayed.

use super::{Folder, run};

const EVERY_DRAW: &str = r#"3d6!; 4dF; choose({a: 1, b: 3}); chance(0.3); shuffle(1..5)
    deal(1..9, 2, 2); random(); normal(0, 1); simulate(3, d100)"#;

#[test]
fn an_unseeded_error_gives_the_seed_that_repeats_it() {
    let code = "20 # d100; oops";
    let first = run(&["-e", code]);
    let seed = first.stderr.split_once("--seed ").unwrap().1.trim();
    let again = run(&["-e", code, "--seed", seed]);
    assert_eq!(again.stdout, first.stdout);
    assert!(!again.stderr.contains("--seed"));
    assert_ne!(run(&["-e", code]).stdout, first.stdout);
}

#[test]
fn a_seed_gives_the_same_results_however_a_study_runs() {
    let study = |more: &[&str]| {
        run(&[&["--seed", "3", "--json", "-e", "tally(simulate(30000, 2d6))"], more].concat())
    };
    let usual = study(&[]).clean();
    for more in [&["--threads", "1"][..], &["--threads", "1024"], &["--no-lanes"]] {
        assert_eq!(study(more).clean(), usual);
    }
    assert_eq!(study(&["--explain"]).ends(0, "note: "), usual);
}

#[test]
fn a_recording_replays_the_whole_run() {
    let folder =
        Folder::with(&[("game.rolls", "an older recording, which is longer than the new")]);
    let recorded = folder.run(&["--json", "-e", EVERY_DRAW, "--record", "game.rolls"]).clean();
    let args = ["--json", "-e", EVERY_DRAW, "--rolls", "game.rolls", "--record", "again.rolls"];
    assert_eq!(folder.run(&args).clean(), recorded);
    assert_eq!(folder.read("again.rolls"), folder.read("game.rolls"));
}

#[test]
fn the_rolls_before_an_error_are_recorded() {
    let folder = Folder::with(&[("in", "4, 5")]);
    let args = ["-e", "2d6 + oops", "--seed", "9", "--rolls", "in", "--record", "out"];
    folder.run(&args).ends(1, "oops");
    assert_eq!(folder.read("out"), "seed 9\n4 5\n");
}

#[test]
fn the_generator_takes_over_from_the_rolls() {
    let folder = Folder::with(&[("one", "seed 1\n7"), ("two", "seed 2\n7")]);
    let roll = |more: &[&str]| {
        folder.run(&[&["--json", "-e", "9 # d100"], more].concat()).ends(0, "ran out after 1")
    };
    assert!(roll(&["--rolls", "one"]).starts_with("[7,"));
    assert_ne!(roll(&["--rolls", "one"]), roll(&["--rolls", "two"]));
    assert_eq!(roll(&["--rolls", "one"]), roll(&["--rolls", "two", "--seed", "1"]));
}

#[test]
fn rolls_may_come_from_a_spreadsheet() {
    let folder = Folder::with(&[]);
    let text = "\u{feff}2\t3\r\n\"4\";1.0\r\n";
    folder.write("wide", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(folder.run(&["--json", "-e", "4 # d4", "--rolls", "wide"]).clean(), "[2,3,4,1]\n");
}

#[test]
fn bad_rolls_are_errors() {
    let folder = Folder::with(&[("high", "1 7"), ("words", "1\ntwo")]);
    folder.run(&["-e", "2d6", "--rolls", "high"]).ends(1, "roll 2 in high is 7");
    folder.run(&["-e", "d6", "--rolls", "words"]).ends(1, "words:2:1");
    folder.run(&["-e", "d6", "--rolls", "absent"]).ends(2, "cannot read absent");
    folder.run(&["-e", "d6", "--record", "absent/rolls"]).ends(2, "cannot record");
}

#[test]
fn recording_never_destroys_an_input_or_a_script() {
    let files = [("game", "use \"lib\"; d6"), ("lib", "1"), ("rolls", "3"), ("other.dsl", "2")];
    let folder = Folder::with(&files);
    std::fs::hard_link(folder.path().join("rolls"), folder.path().join("link")).unwrap();
    for target in ["game", "./lib", "rolls", "link", "other.dsl"] {
        folder.run(&["game", "--rolls", "rolls", "--record", target]).ends(2, "cannot record");
    }
    folder.run(&["-e", "1 +", "--record", "rolls"]).ends(1, "error");
    for (name, text) in files {
        assert_eq!(folder.read(name), text);
    }
}

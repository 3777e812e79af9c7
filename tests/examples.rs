//! The games in `examples/` follow their rules, and every example that `help` shows is true.

use std::io::Write;
use std::process::{Command, Stdio};

use gelt::Interpreter;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");

/// An interpreter that has run the example without a warning, and what it showed.
fn after_example(name: &str) -> (Interpreter, String) {
    let mut gelt = Interpreter::with_seed(1);
    let source = std::fs::read_to_string(format!("{EXAMPLES}/{name}.dsl")).unwrap();
    let shown = gelt.transcript(&source).unwrap();
    assert_eq!(gelt.take_warnings().concat(), "");
    (gelt, shown)
}

fn value(gelt: &mut Interpreter, code: &str) -> String {
    gelt.eval(code).unwrap().to_string()
}

/// The standard output of a run in a scratch folder, which must succeed.
fn command(args: &[&str], input: &str) -> String {
    let scratch = tempfile::tempdir().unwrap();
    let mut gelt = Command::new(env!("CARGO_BIN_EXE_gelt"));
    gelt.args(["--seed", "1"]).args(args).current_dir(&scratch);
    let pipe = Stdio::piped;
    let mut child = gelt.stdin(pipe()).stdout(pipe()).stderr(pipe()).spawn().unwrap();
    // A script that asks nothing may have ended already.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn every_example_opens_with_its_description() {
    for path in std::fs::read_dir(EXAMPLES).unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().is_some_and(|extension| extension == "dsl") {
            let source = std::fs::read_to_string(&path).unwrap();
            let opening = source.lines().next().unwrap();
            assert!(opening.starts_with("/ ") && opening.ends_with(" /"), "{path:?}");
        }
    }
}

#[test]
fn fight() {
    let (mut gelt, shown) = after_example("fight");
    assert!(shown.contains(" wins\nplay → \"done\""), "{shown}");
    // Of 20 rolls, 15 hit for 8.5 on average and one for twice that.
    assert_eq!(value(&mut gelt, "mean(fractions(strike(knight, ogre)))"), "289/40");
    assert_eq!(value(&mut gelt, "unique(50 # [fight, count(fighters.hp > 0)][1])"), "[1]");
}

#[test]
fn risk() {
    let (mut gelt, shown) = after_example("risk");
    assert!(shown.contains("{[0,2]:1445/3888,[1,1]:2611/7776,[2,0]:2275/7776}"), "{shown}");
    assert_eq!(value(&mut gelt, "exact(conquers(10, 10))[true]"), "0.567592872135");
}

#[test]
fn yahtzee() {
    let (mut gelt, shown) = after_example("yahtzee");
    assert!(shown.contains("→ 347897/7558272"), "{shown}");
    let mut scores = |dice| value(&mut gelt, &format!("values(scores({dice}))"));
    assert_eq!(scores("[2, 2, 5, 5, 5]"), "[0, 4, 0, 0, 15, 0, 19, 0, 25, 0, 0, 0, 19]");
    assert_eq!(scores("[1, 3, 4, 5, 6]"), "[1, 0, 3, 4, 5, 6, 0, 0, 0, 30, 0, 0, 19]");
}

#[test]
fn blackjack() {
    let (mut gelt, shown) = after_example("blackjack");
    assert!(shown.contains("→ \"42.08%\""), "{shown}");
    assert_eq!(value(&mut gelt, "map([[1, 10], [1, 1], [1, 6, 10]], total)"), "[21, 12, 17]");
}

#[test]
fn a_person_plays_dreidel() {
    let game = format!("{EXAMPLES}/play_dreidel.dsl");
    let args = ["-q", &game, "-e", "print(sum(purses) + pot)"];
    let shown = command(&args, "spin\nwhat?\n SPIN \r\nstop\n");
    assert_eq!(shown.matches("You spun").count(), 2, "{shown}");
    assert!(shown.contains(" coins to ") && shown.ends_with("\n20\n"), "{shown}");
}

#[test]
fn shut_the_box() {
    let (_, shown) = after_example("shut_the_box");
    assert!(shown.contains("→ 466473281/6530347008"), "{shown}");
}

#[test]
fn a_person_plays_pig_against_perfect_play() {
    let game = format!("{EXAMPLES}/play_pig.dsl");
    let shown = command(&["-q", &game, "--pin", "goal=10"], &"hold\n".repeat(99));
    assert!(shown.contains("you win 70.94% of the time"), "{shown}");
    assert!(shown.contains("You banked 0") && shown.ends_with("The computer won\n"), "{shown}");
}

#[test]
fn a_person_plays_kuhn_poker_against_the_equilibrium() {
    let game = format!("{EXAMPLES}/play_kuhn.dsl");
    let shown = command(&["-q", &game], &"bet\n".repeat(5));
    assert_eq!(shown.matches("You: bet").count(), 5, "{shown}");
    assert!(shown.contains("you can expect -0.056 a hand"), "{shown}");
}

fn help(gelt: &mut Interpreter, name: &str) -> String {
    gelt.transcript(&format!("help({name})")).unwrap()
}

#[test]
fn every_example_in_help_shows_what_it_says() {
    let mut gelt = Interpreter::with_seed(1);
    let (overview, mut prefix, mut checked) = (help(&mut gelt, ""), "", 0);
    // The first group is the words of the language, whose help has no result.
    for line in overview.lines().skip(1).skip_while(|line| line.starts_with(' ')) {
        let Some(names) = line.strip_prefix("  ") else {
            prefix = if line.contains("`use pit`") { "pit." } else { "" };
            continue;
        };
        for name in names.split(' ') {
            let page = help(&mut gelt, &format!("{prefix}{name}"));
            let example = page.split_once("\n\n").unwrap().1.lines();
            let example: Vec<_> = example.map(|line| line.get(2..).unwrap_or_default()).collect();
            let (code, expected) = match example[0].split_once(" → ") {
                Some((code, value)) => (code, format!("→ {value}")),
                None => (example[0], example[1..].join("\n")),
            };
            let shown = command(&["-e", code], "spin\n");
            assert!(
                shown.trim_end().ends_with(&expected),
                "{code} shows\n{shown}\nnot\n{expected}"
            );
            checked += 1;
        }
    }
    assert!(checked > 100, "{overview}");
}

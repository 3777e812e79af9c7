//! `--pin`.

use super::{Folder, pipe, run};

#[test]
fn a_pinned_global_keeps_its_value_and_the_echo_says_so() {
    let output = run(&["--pin", "n=2*2", "-e", "n set 2; n gets d6; n + 1"]).clean();
    assert_eq!(output, "n ← 4\nn ← 4\nn + 1 → 5\n");
}

#[test]
fn a_pin_may_be_a_quote_or_build_on_another() {
    let code = "print(sides, len(unique(500 # die)))";
    let args = ["--seed", "1", "--pin", "sides=8", "--pin", "die=quote(d(sides))", "-e", code];
    assert_eq!(run(&args).clean(), "8 8\n");
}

#[test]
fn pins_are_checked_against_everything_before_anything_runs() {
    let folder = Folder::with(&[("lib.dsl", "ante set 1; t set 0; step gets { t += 1 }")]);
    let pinned = |pin| folder.run(&["--pin", pin, "-e", "print(1)", "-e", "use \"lib.dsl\""]);
    assert_eq!(pinned("ante=3").clean(), "1\n");
    assert_eq!(pinned("antes=3").ends(1, "did you mean `ante`?"), "");
    assert_eq!(pinned("t=3").ends(1, "updates from itself"), "");
    assert_eq!(pinned("ante=3 +").ends(1, "--pin ante"), "");
    assert_eq!(pinned("ante=high").ends(1, "--pin 'ante=\"high\"'"), "");
    assert_eq!(pinned("ante=x gets 1").ends(1, "has no value"), "");
}

#[test]
fn pins_hold_in_the_repl() {
    let run = pipe("n += 1\nn set 2\n:reset\n:vars\n", &["-i", "--pin", "n=4"]);
    assert_eq!(run.stderr.matches("updates from itself").count(), 1);
    assert_eq!(run.stdout, "n ← 4\nthe variables and definitions are forgotten\nn ← 4  (pinned)\n");
}

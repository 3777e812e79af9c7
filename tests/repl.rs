//! The real binary, driven through a pseudo-terminal.
//!
//! Nothing here races. The line editor turns bracketed paste on as it starts to read and
//! off as it stops, so a test waits for those marks, and what lies between them is an entry's output.
#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::Command;

use rexpect::process::{Signal, WaitStatus};
use rexpect::session::{PtySession, spawn_command};
use tempfile::tempdir;

/// Only a test that fails waits this long.
const PATIENCE_MS: u64 = 120_000;

const READING: &str = "\x1b[?2004h";
const DONE_READING: &str = "\x1b[?2004l";

const CTRL_A: &str = "\x01";
const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";
const CTRL_R: &str = "\x12";
const CTRL_V: &str = "\x16";
const CTRL_W: &str = "\x17";
const UP: &str = "\x1b[A";
const LEFT: &str = "\x1b[D";
const RIGHT: &str = "\x1b[C";
const BACKSPACE: &str = "\x7f";

const SCRIPT: &str = "/ a comment /\nspin gets { ...\n\tlocal x set 2; ...\n\n\tx * 3 / why /\n}\n\
    /* one\n   more */ spin; \"ש\"\nspin − 1";

struct Terminal(PtySession);

/// The command, at home in `folder`, on a terminal with colours that it is told not to use.
fn gelt(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gelt"));
    command.args(args).current_dir(folder).env_clear();
    command.env("HOME", folder).env("TERM", "xterm").env("NO_COLOR", "1");
    command
}

impl Terminal {
    fn start(command: Command) -> Self {
        Self(spawn_command(command, Some(PATIENCE_MS)).unwrap())
    }

    fn repl(command: Command) -> Self {
        let mut terminal = Self::start(command);
        terminal.until(READING);
        terminal
    }

    fn press(&mut self, keys: &str) {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
    }

    /// What is shown before `mark`, which is ASCII.
    #[track_caller]
    fn until(&mut self, mark: &str) -> String {
        // rexpect takes each byte for a character.
        let bytes = self.0.exp_string(mark).unwrap().chars().map(|c| c as u8).collect();
        String::from_utf8(bytes).unwrap().replace('\r', "")
    }

    /// Presses `keys` and Enter, and gives what is shown before the next prompt.
    #[track_caller]
    fn enter(&mut self, keys: &str) -> String {
        self.press(&format!("{keys}\r"));
        self.until(DONE_READING);
        self.until(READING).trim().to_owned()
    }

    fn status(mut self) -> i32 {
        self.0.exp_eof().unwrap();
        let WaitStatus::Exited(_, status) = self.0.process().wait().unwrap() else {
            panic!("it ended by a signal");
        };
        status
    }

    fn leave(mut self) {
        self.press(CTRL_D);
        assert_eq!(self.status(), 0);
    }
}

#[test]
fn a_line_can_be_edited() {
    let home = tempdir().unwrap();
    let mut repl = Terminal::repl(gelt(home.path(), &[]));
    assert_eq!(repl.enter(&format!("2 + 49{BACKSPACE}{LEFT}1{CTRL_A}1")), "12 + 14 → 26");
    assert_eq!(repl.enter(&format!("ans + mistake{CTRL_W}4")), "ans + 4 → 30");
    repl.leave();
}

#[test]
fn tab_completes_names_and_paths() {
    let home = tempdir().unwrap();
    fs::write(home.path().join("rules.dsl"), "jackpot set 9").unwrap();
    let mut repl = Terminal::repl(gelt(home.path(), &[]));
    assert_eq!(repl.enter("factor\t(3)"), "factorial(3) → 6");
    assert_eq!(repl.enter(":lo\t ru\t"), "jackpot ← 9");
    assert_eq!(repl.enter("jack\t"), "jackpot → 9");
    assert_eq!(repl.enter("f gets pit.ana\t"), "f ← pit.analyze");
    assert_eq!(repl.enter("\"ru\t\""), "\"rules.dsl\" → \"rules.dsl\"");
    repl.press("summ\t");
    repl.until("ary");
}

#[test]
fn input_continues_until_it_is_whole() {
    let home = tempdir().unwrap();
    let mut repl = Terminal::repl(gelt(home.path(), &[]));
    assert_eq!(repl.enter("max([1,"), "");
    repl.until("  ... ");
    assert_eq!(repl.enter("2]) ..."), "");
    assert_eq!(repl.enter("+ 3"), "max([1, 2]) + 3 → 5");
    assert_eq!(repl.enter(UP), "max([1, 2]) + 3 → 5");

    assert_eq!(repl.enter("{ never"), "");
    repl.press(&format!("mind{CTRL_C}"));
    repl.until(READING);
    assert_eq!(repl.enter("7"), "7 → 7");
}

#[test]
fn a_paste_runs_as_a_file_would() {
    let home = tempdir().unwrap();
    let script =
        format!("#!gelt\n{SCRIPT}\nif spin > 9 {{ 1 }}\nelse {{ 2 }}\nx set [3]\n  |> sum\n");
    let from_file = gelt(home.path(), &["-e", &script]).output().unwrap();
    let from_file = String::from_utf8(from_file.stdout).unwrap();
    assert!(from_file.ends_with("x ← 3\n"), "{from_file}");
    let mut repl = Terminal::repl(gelt(home.path(), &[]));
    let paste = format!("\x1b[200~{}\x1b[201~", script.replace('\n', "\r"));
    assert_eq!(repl.enter(&paste), from_file.trim());
}

#[test]
fn no_line_is_lost_where_the_terminal_does_not_mark_a_paste() {
    let home = tempdir().unwrap();
    let mut repl = Terminal::repl(gelt(home.path(), &[]));
    repl.press(&format!("{}\rprint(6 * 7)\r", SCRIPT.replace('\n', "\r")));
    let shown = repl.until("\n42\r");
    for echo in ["spin ← { local x set 2; x * 3 }\n", "spin → 6\n", "spin - 1 → 5\n"] {
        assert!(shown.contains(echo) && !shown.contains("error"), "{shown}");
    }
}

#[test]
fn ctrl_c_takes_the_statement_back_and_keeps_the_prompt() {
    let home = tempdir().unwrap();
    let mut repl = Terminal::repl(gelt(home.path(), &[]));
    repl.enter("pot set 1");
    for work in ["while true { pot += 1 }", "mean(simulate(1e12, d6))", "ask(\"Well?\")"] {
        repl.press(&format!("{{ pot set 2; print(6 * 7); {work} }}\r"));
        repl.until("42\r\n");
        if work.starts_with("ask") {
            repl.until(READING);
        }
        repl.press(CTRL_C);
        repl.until("error: interrupted");
        repl.until(READING);
        assert_eq!(repl.enter("pot"), "pot → 1");
    }
    repl.leave();
}

#[test]
fn quiet_scripts_lead_to_a_prompt_that_shows_values() {
    let home = tempdir().unwrap();
    let mut repl = Terminal::start(gelt(home.path(), &["-qi", "-e", "pot set 3"]));
    assert!(!repl.until(READING).contains("pot"));
    assert_eq!(repl.enter("pot"), "pot → 3");
}

#[test]
fn each_entry_has_the_whole_timeout() {
    let home = tempdir().unwrap();
    let mut repl = Terminal::repl(gelt(home.path(), &["--timeout", "2"]));
    assert!(repl.enter("while true { 1 }").contains("the time limit has passed"));
    assert_eq!(repl.enter("1"), "1 → 1");
}

#[test]
fn a_long_loop_says_where_it_is() {
    let home = tempdir().unwrap();
    let code = "while true {\n for i in 1..3 { i }\n}";
    let mut terminal = Terminal::start(gelt(home.path(), &["-e", code]));
    terminal.until("this loop has been running");
    assert!(terminal.until("Ctrl-C stops it").contains(":1:1"));
    terminal.press(CTRL_C);
    terminal.until("error: interrupted");
}

#[test]
fn history_is_kept_between_runs() {
    let home = tempdir().unwrap();
    let mut repl = Terminal::repl(gelt(home.path(), &[]));
    repl.enter("111 + 1");
    repl.enter("222 + 2");
    repl.leave();
    #[cfg(target_os = "linux")]
    assert!(home.path().join(".local/state/gelt/history").is_file());

    let mut repl = Terminal::repl(gelt(home.path(), &[]));
    assert_eq!(repl.enter(UP), "222 + 2 → 224");
    assert_eq!(repl.enter(&format!("{CTRL_R}111")), "111 + 1 → 112");
}

#[test]
fn a_bad_byte_in_the_history_costs_one_character() {
    let home = tempdir().unwrap();
    let file = home.path().join("history");
    fs::write(&file, b"#V2\n111 + 1\n\"caf\xE9\"\n222 + 2\n").unwrap();
    let mut command = gelt(home.path(), &[]);
    command.env("GELT_HISTORY", &file);
    let mut repl = Terminal::repl(command);
    assert_eq!(repl.enter(&UP.repeat(3)), "111 + 1 → 112");
    repl.leave();
    let kept = "#V2\n111 + 1\n\"caf\u{FFFD}\"\n222 + 2\n111 + 1\n";
    assert_eq!(fs::read_to_string(file).unwrap(), kept);
}

#[test]
fn a_resize_after_ctrl_v_keeps_the_line() {
    let home = tempdir().unwrap();
    let mut repl = Terminal::repl(gelt(home.path(), &[]));
    repl.press(&format!("40 + 2{LEFT}{CTRL_V}"));
    // Nothing shows when the editor has read the Ctrl-V, so the window is resized until it has.
    let mut shown = String::new();
    for _ in 0..PATIENCE_MS / 10 {
        repl.0.process_mut().signal(Signal::SIGWINCH).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(10));
        shown.extend(std::iter::from_fn(|| repl.0.try_read()));
        if shown.contains(READING) {
            break;
        }
    }
    assert_eq!(repl.enter("1"), "40 + 12 → 52");
    repl.leave();
}

#[test]
fn an_unwritable_history_is_one_note() {
    let home = tempdir().unwrap();
    fs::write(home.path().join("file"), "").unwrap();
    let mut command = gelt(home.path(), &[]);
    command.env("GELT_HISTORY", home.path().join("file/history"));
    let mut repl = Terminal::start(command);
    let shown = [repl.until(READING), repl.enter("1"), repl.enter(UP)].join("\n");
    assert_eq!(shown.matches("note: the history cannot be kept").count(), 1, "{shown}");
    assert_eq!(shown.matches("1 → 1").count(), 2, "{shown}");
    repl.leave();
}

#[test]
fn there_is_colour_unless_it_is_refused() {
    let home = tempdir().unwrap();
    let mut plain = Terminal::repl(gelt(home.path(), &[]));
    plain.press("d6 + oops\r");
    let shown = plain.until(READING);
    assert!(shown.contains("error: ") && !shown.contains("\x1b[0m"), "{shown:?}");

    let mut command = gelt(home.path(), &[]);
    command.env_remove("NO_COLOR");
    let mut coloured = Terminal::repl(command);
    coloured.press("d6");
    coloured.until("\x1b[33md6\x1b[0m\x1b[2m + oops");
    assert!(coloured.enter(RIGHT).contains("\x1b[31merror:"));
    coloured.press("round(");
    coloured.until("\x1b[2mx, places?)");
}

#[test]
fn a_script_can_ask_the_player() {
    let home = tempdir().unwrap();
    let mut script = Terminal::start(gelt(home.path(), &["-qe", "print(upper(ask(\"Name?\")))"]));
    script.until("Name? ");
    script.press("ann\r");
    script.until("ANN");
    assert_eq!(script.status(), 0);

    let mut repl = Terminal::repl(gelt(home.path(), &[]));
    repl.enter("name set ask(\"Name?\")");
    assert_eq!(repl.enter("bo"), "name ← \"bo\"");
}

#[test]
fn a_script_that_is_piped_in_asks_at_the_terminal() {
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"echo 'upper(ask("Name?"))' | "$0""#, env!("CARGO_BIN_EXE_gelt")]);
    let mut script = Terminal::start(shell);
    script.until("Name? ");
    script.press("ann\r");
    script.until("ANN");
    assert_eq!(script.status(), 0);
}

#[test]
fn ctrl_c_ends_a_script_with_status_130_and_keeps_its_rolls() {
    for work in ["ask(\"Well?\")", "while true { 1 }"] {
        let home = tempdir().unwrap();
        let code = format!("{{ print(d1 + 41); {work} }}");
        let args = ["-e", &code, "--seed", "1", "--record", "rolls"];
        let mut script = Terminal::start(gelt(home.path(), &args));
        script.until("42");
        script.press(CTRL_C);
        script.until("interrupted");
        assert_eq!(script.status(), 130);
        assert_eq!(fs::read_to_string(home.path().join("rolls")).unwrap(), "seed 1\n1\n");
    }
}

#[test]
fn a_long_search_for_the_best_play_shows_its_progress_and_can_be_stopped() {
    let home = tempdir().unwrap();
    let code =
        "best({ at set [0, 0]; while max(at) < 2500 { at[decide([0, 1], at)] += d2 }; at[0] })";
    let mut script = Terminal::start(gelt(home.path(), &["-e", code]));
    script.until("solving: ");
    script.press(CTRL_C);
    script.until("interrupted");
    assert_eq!(script.status(), 130);
}

#[test]
fn a_long_study_shows_its_progress() {
    let home = tempdir().unwrap();
    let args = ["--threads", "1", "-e", "mean(simulate(1e12, d6))"];
    let mut script = Terminal::start(gelt(home.path(), &args));
    script.until("% of 1,000,000,000,000 trials");
    script.press(CTRL_C);
    assert_eq!(script.status(), 130);
}

//! Errors and warnings as the command shows them, so that a worse message shows in review.
//!
//! Each line of a `.txt` file here is a script, with `⏎` for a line ending. To accept a change in
//! what they show, run the tests with `INSTA_UPDATE=always`.

use std::process::Command;

const RUN: &[&str] = &["--seed", "1", "-q"];
const CHECK: &[&str] = &["check"];

/// The exit status, the standard output and the standard error.
fn gelt(args: &[&str], script: impl AsRef<[u8]>) -> (Option<i32>, String, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("game.dsl"), script).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_gelt"));
    let output = command.args(args).arg("game.dsl").current_dir(&folder).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code(), text(output.stdout), text(output.stderr))
}

/// What each script shows. Each must show something, and end with `status`.
fn shown(args: &[&str], status: i32, scripts: &str) -> String {
    let show = |script: &str| {
        let (ended, _, errors) = gelt(args, script.replace('⏎', "\n"));
        assert!(ended == Some(status) && !errors.is_empty(), "{script}\n{ended:?}\n{errors}");
        errors
    };
    scripts.lines().map(show).collect::<Vec<_>>().join("\n")
}

#[test]
fn traps() {
    insta::assert_snapshot!(shown(RUN, 1, include_str!("traps.txt")));
}

#[test]
fn warnings() {
    insta::assert_snapshot!(shown(RUN, 0, include_str!("warnings.txt")));
}

#[test]
fn habits() {
    insta::assert_snapshot!(shown(RUN, 1, include_str!("habits.txt")));
}

#[test]
fn structure() {
    insta::assert_snapshot!(shown(RUN, 1, include_str!("structure.txt")));
}

#[test]
fn check() {
    insta::assert_snapshot!(shown(CHECK, 1, include_str!("check.txt")));
}

#[test]
fn honest_scripts_that_look_like_traps_pass_in_silence() {
    for script in include_str!("honest.txt").lines() {
        for args in [RUN, CHECK] {
            let (status, _, errors) = gelt(args, script);
            assert_eq!((status, errors.as_str()), (Some(0), ""), "{script}");
        }
    }
}

#[test]
fn nothing_runs_in_a_script_with_a_syntax_error_or_a_trap() {
    for mistake in ["1 +", "1 < 2 < 3", "{ 1 = 2; 3 }"] {
        let (status, output, _) = gelt(RUN, format!("print(1)\n{mistake}"));
        assert_eq!((status, output.as_str()), (Some(1), ""));
    }
}

#[test]
fn an_error_is_shown_alike_however_the_file_was_saved() {
    let script = format!("{}x set \"é\" +* 2\n", "/ note /\n".repeat(11));
    let plain = gelt(RUN, &script);
    assert!(plain.2.contains("game.dsl:12:11") && plain.2.contains(" 12 │ x set"), "{}", plain.2);
    let marked = format!("\u{FEFF}{}", script.replace('\n', "\r\n"));
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [marked.as_bytes(), script.replace('\n', "\r").as_bytes(), &utf16] {
        assert_eq!(gelt(RUN, saved), plain);
    }
}

#[test]
fn a_huge_line_and_control_characters_are_tamed() {
    let items = "1, ".repeat(50_000);
    let (_, _, long) = gelt(RUN, format!("[{items}2 3, {items}]"));
    let (_, _, hostile) = gelt(RUN, "assert(false, \"\u{1b}[2J\u{7}\u{202E}\u{9b}\")");
    let (_, _, stray) = gelt(RUN, "x set \u{1b}");
    insta::assert_snapshot!([long, hostile, stray].join("\n"));
}

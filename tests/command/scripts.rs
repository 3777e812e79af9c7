//! Where scripts come from, where their output goes, and the exit status.

use std::io::{BufRead, BufReader};

use super::{Folder, binary, pipe, run};

#[test]
fn inputs_run_in_the_order_given_in_one_environment() {
    let folder = Folder::with(&[("a.dsl", "x set x + \"a\""), ("b.dsl", "x set x + \"b\"")]);
    let args = ["-q", "-e", "x set \"1\"", "b.dsl", "-", "-e", "x += 2", "a.dsl", "-e", "print(x)"];
    assert_eq!(folder.pipe("x += \"-\"", &args).clean(), "1b-2a\n");
}

#[test]
fn piped_input_is_a_script() {
    assert_eq!(pipe("[1, 2]\n  |> sum", &[]).clean(), "sum([1, 2]) → 3\n");
    assert_eq!(pipe("1\nmax(2,", &[]).ends(1, "<stdin>:2"), "");
}

#[test]
fn code_may_start_with_a_minus() {
    assert_eq!(run(&["-e", "-2^2"]).clean(), "-2 ^ 2 → -4\n");
}

#[test]
fn quiet_shows_only_logs_and_prints() {
    let code = r#"x set 1; x; print("hi"); str set "log\n"; str"#;
    assert_eq!(run(&["-q", "-e", code]).clean(), "hi\nlog\n");
}

#[test]
fn json_keeps_standard_output_to_itself() {
    let run =
        pipe("yes\n", &["--json", "-e", r#"x set 1/3; print("hi"); {1: x}; null; ask("Go?")"#]);
    assert_eq!((run.status, &*run.stderr), (0, "hi\nGo? yes\n"));
    assert_eq!(run.stdout, "{\"1\":0.3333333333333333}\n\"yes\"\n");
}

#[test]
fn a_file_is_used_once_from_the_folder_that_names_it() {
    let folder = Folder::with(&[
        ("lib/rules.dsl", "use \"dice.dsl\"; 5"),
        ("lib/dice.dsl", "print(\"loaded\")"),
        ("game.dsl", "use \"lib/rules.dsl\"; use \"lib/dice.dsl\""),
    ]);
    assert_eq!(folder.run(&["game.dsl", "-e", "use \"./lib/dice.dsl\""]).clean(), "loaded\n");
    assert_eq!(folder.run(&["lib/dice.dsl", "game.dsl"]).clean(), "loaded\n");
}

#[test]
fn scripts_may_be_saved_by_any_editor() {
    let text = "\u{feff}x set \"ש\" ...\r\n + 1\r\n";
    let folder = Folder::with(&[("bom.dsl", text)]);
    folder.write("wide.dsl", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(folder.run(&["bom.dsl", "wide.dsl"]).clean(), "x ← \"ש1\"\n".repeat(2));
}

#[test]
fn an_error_keeps_the_output_before_it() {
    assert_eq!(run(&["-e", "1; 1/0; 2"]).ends(1, "1; 1/0; 2"), "1 → 1\n");
}

#[test]
fn nothing_runs_unless_everything_can_be_read_and_parsed() {
    assert_eq!(run(&["-e", "print(1)", "-e", "1 +* 2"]).ends(1, "-e:1:"), "");
    assert_eq!(run(&["-e", "print(1)", "absent.dsl"]).ends(2, "cannot read absent.dsl"), "");
    assert_eq!(run(&["-e", "print(1); use \"absent.dsl\""]).ends(2, "cannot read absent.dsl"), "");
    assert_eq!(run(&["."]).ends(2, "cannot read ."), "");
}

#[test]
fn a_word_that_is_no_file_gets_a_hint() {
    Folder::with(&[("game.dsl", "")]).run(&["game"]).ends(2, "did you mean `game.dsl`?");
    run(&["dreidel"]).ends(2, "gelt examples dreidel | gelt");
    run(&["3d6"]).ends(2, "gelt -e '3d6'");
    run(&["chek", "a.dsl"]).ends(2, "did you mean `check`?");
}

#[test]
fn a_wrong_command_line_has_status_2() {
    let mistakes: &[(&[&str], &str)] = &[
        (&["--sed", "1"], "--seed"),
        (&["--seed", "-1"], "a whole number from 0"),
        (&["--threads", "0"], "1..=1024"),
        (&["--threads", "1025"], "1..=1024"),
        (&["--timeout", "soon"], "seconds"),
        (&["--max-memory", "500"], "500M"),
        (&["--pin", "n"], "n=4"),
        (&["--pin", "d6=1"], "n=4"),
        (&["--pin", "n=1", "--pin", "n=2"], "pinned twice"),
        (&["-", "-"], "only once"),
        (&["check"], "FILE"),
    ];
    for (args, words) in mistakes {
        assert_eq!(run(args).ends(2, words), "");
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    // The second fills no buffer, so only a flush in the background shows its line.
    for code in
        ["while true { print(1) }", "print(1); while true { for i in 1..1e7 { i }; print(1) }"]
    {
        let folder = Folder::with(&[]);
        let mut child = binary::command(folder.path(), &["-e", code]).spawn().unwrap();
        let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
        assert_eq!(first.unwrap().unwrap(), "1");
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_an_error() {
    let (folder, full) = (Folder::with(&[]), std::fs::File::create("/dev/full").unwrap());
    let output = binary::command(folder.path(), &["-e", "1"]).stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write the output"));
}

#[test]
fn output_and_errors_share_a_file_in_order_and_without_colour() {
    let folder = Folder::with(&[]);
    let log = std::fs::File::create(folder.path().join("log")).unwrap();
    let mut command = binary::command(folder.path(), &["-e", "print(1); oops"]);
    command.env("CLICOLOR_FORCE", "1").stdout(log.try_clone().unwrap()).stderr(log);
    assert_eq!(command.status().unwrap().code(), Some(1));
    let log = folder.read("log");
    assert!(log.starts_with("1\nerror: ") && !log.contains('\x1b'), "{log}");
}

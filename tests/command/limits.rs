//! The timeout, the memory limit, and the limits on what the command reads.

use super::{Folder, binary, pipe, run};

const GROWS: &str = r#"{ a set []; while true { a set append(a, 100 # d6) } }"#;

#[test]
fn the_timeout_stops_every_kind_of_work() {
    for code in ["while true { 1 }", "sum(1e12 # d6)", "mean(simulate(1e12, d6))"] {
        let code = format!("print(1); {code}");
        let output = run(&["--timeout", "0.5", "-e", &code]).ends(1, "time limit");
        // On a very slow machine the time may pass before anything runs.
        assert!(matches!(&*output, "1\n" | ""), "{output}");
    }
    assert_eq!(run(&["--timeout", "600", "-e", "1"]).clean(), "1 → 1\n");
}

#[test]
fn the_timeout_ends_a_run_that_is_blocked() {
    for code in ["ask(\"Well?\")", "while true { print(1) }"] {
        let folder = Folder::with(&[]);
        let mut command = binary::command(folder.path(), &["--timeout", "0.2", "-e", code]);
        let mut child = command.spawn().unwrap();
        // Its input stays open and silent, and nobody reads its output.
        let _pipes = (child.stdin.take(), child.stdout.take());
        assert_eq!(child.wait().unwrap().code(), Some(1), "{code}");
    }
}

#[test]
fn the_memory_limit_stops_growth_and_allows_what_fits() {
    let limited = |code: &str| run(&["--max-memory", "100M", "-q", "-e", code]);
    limited(GROWS).ends(1, "100 MB of memory");
    limited("reverse(1e8 # 0)").ends(1, "100 MB of memory");
    limited(&format!("simulate(1e6, {GROWS})")).ends(1, "100 MB of memory");
    assert_eq!(limited("print(len(reverse(1e6 # 0)))").clean(), "1000000\n");
}

/// The status, output and errors of a run under `ulimit`.
#[cfg(target_os = "linux")]
fn under_ulimit(limit: &str, args: &[&str]) -> (Option<i32>, String, String) {
    let mut shell = std::process::Command::new("sh");
    let script = format!(r#"ulimit {limit} && exec "$0" -q "$@""#);
    let output =
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_gelt")]).args(args).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code(), text(output.stdout), text(output.stderr))
}

#[test]
#[cfg(target_os = "linux")]
fn studies_and_deep_calls_run_under_ulimit() {
    let code = "f(n) gets if[n = 0, 0, 1 + f(n - 1)]
        print(f(5000), sum(20 # len(simulate(2000, d6))))";
    for limit in ["-v 1500000", "-v 1100000", "-v 1000000", "-d 500000"] {
        let ran = under_ulimit(limit, &["--threads", "2", "-e", code]);
        assert_eq!(ran, (Some(0), "5000 40000\n".into(), String::new()), "{limit}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_default_memory_limit_follows_ulimit() {
    for limit in ["-v 700000", "-d 500000"] {
        let code = "a set []; while true { a set append(a, 1..1000) }";
        let (status, _, errors) = under_ulimit(limit, &["-e", code]);
        assert!(status == Some(1) && errors.contains("MB of memory"), "{limit}: {errors}");
    }
}

#[test]
fn a_script_may_be_as_long_as_the_limit_and_no_longer() {
    let longest = format!("1{}", " ".repeat((16 << 20) - 1));
    assert_eq!(pipe(&longest, &[]).clean(), "1 → 1\n");
    let too_long = longest + " ";
    pipe(&too_long, &[]).ends(1, "16 MiB");
    Folder::with(&[("long.dsl", &too_long)]).run(&["long.dsl"]).ends(1, "16 MB");
}

#[test]
fn the_repl_survives_every_limit() {
    let brackets = "(".repeat(300_000);
    let excesses = [
        "{ x gets x + 1; x }",
        "1e15 # 0",
        "9^9^9^9",
        "{ t set \"ab\"; while true { t set t + t } }",
        "{ a set [1]; while true { a set concat(a, a) } }",
        "{ a set 1; for i in 1..1e6 { a set [a] } }",
        "{ a set 1; for i in 1..60 { a set [a, a] } }",
        &brackets,
        GROWS,
    ];
    // The memory that an excess took must be free again for the statement after it.
    let entries = excesses.map(|excess| format!("{excess}\nprint(kept, len(reverse(1e6 # 0)))\n"));
    let run = pipe(&entries.concat(), &["-e", "kept set 7", "-qi", "--max-memory", "100M"]);
    assert_eq!(run.stderr.matches("error: ").count(), excesses.len(), "{}", run.stderr);
    assert_eq!((run.status, run.stdout), (0, "7 1000000\n".repeat(excesses.len())));
}

#[test]
fn files_may_use_one_another_as_deep_as_the_limit_and_no_deeper() {
    let folder = Folder::with(&[("101.dsl", "print(1)")]);
    (0..=100).for_each(|n| folder.write(&format!("{n}.dsl"), format!("use \"{}.dsl\"", n + 1)));
    assert_eq!(folder.run(&["1.dsl"]).clean(), "1\n");
    folder.run(&["0.dsl"]).ends(1, "more than 100 files deep");
}

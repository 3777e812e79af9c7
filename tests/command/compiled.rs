//! `simulate` in compiled code: the same results, the same errors, and the same ways to stop it.

use super::run;

fn json(code: &str, how: &[&str]) -> String {
    run(&[&["--seed", "5", "--json", "-e", code], how].concat()).clean()
}

fn explained(code: &str) -> String {
    run(&["--seed", "5", "--always-compile", "--explain", "--threads", "1", "-e", code]).stderr
}

#[test]
fn results_do_not_depend_on_when_it_is_compiled_or_on_threads() {
    // The function is not inlined, so `calls` is a global that each trial must find as it was.
    let code = "calls set 0; f(x) gets { calls += x; if x > 1 { f(x - 1) } else { calls } }
        [simulate(700, f(d4)), tally(simulate(3000, [f(d3), d2 / 4])), mean(simulate(3000, f(2) * random()))]";
    let wanted = json(code, &["--no-compile"]);
    for how in
        [&[][..], &["--always-compile", "--threads", "1"], &["--always-compile", "--threads", "3"]]
    {
        assert_eq!(json(code, how), wanted, "{how:?}");
    }
}

#[test]
fn the_rows_of_a_sweep_share_code_and_keep_their_own_numbers() {
    let code = r#"sweep({n: 2..6, name: ["a", "bc"], p: [0.25, 0.5]},
        tally(simulate(60, [sum(n # d6) % n, name + d2, chance(p), d(n + 1)])))"#;
    assert_eq!(json(code, &["--always-compile"]), json(code, &["--no-compile"]));
}

#[test]
fn the_lanes_count_and_store_the_same_results() {
    // Few results, many, a rare one too large for a lane, and results in their order.
    let code = "walk gets { n set 0; while d3 > 1 { n += d6 - 3 }; n }
        [tally(simulate(5001, walk)), tally(simulate(5001, walk > 0)), tally(simulate(5001, d700 - walk)),
         tally(simulate(9001, { n set 1; while d2 = 1 { n set 4 * n }; n })), simulate(3001, [walk, d2 = 1])]";
    let wanted = json(code, &["--no-compile"]);
    for threads in ["1", "3"] {
        assert_eq!(json(code, &["--always-compile", "--threads", threads]), wanted);
    }
    assert!(explained("mean(simulate(5000, 3d6))").contains("in vector lanes"));
}

#[test]
fn a_large_variable_is_not_compiled_in_for_a_short_study() {
    let code = "x set [1]; for i in 1..26 { x set [x, x] }; sum(simulate(1e6, len(x[d2 - 1])))";
    assert!(run(&["--explain", "-e", code]).stderr.contains("too short to repay compiling"));
}

#[test]
fn an_error_names_the_same_trial() {
    let error = |how| run(&["--seed", "5", how, "-e", "simulate(5000, [1, 2][floor(d500 / 250)])"]);
    let (compiled, evaluated) = (error("--always-compile"), error("--no-compile"));
    assert_eq!(compiled.stderr, evaluated.stderr);
    compiled.ends(1, "out of range");
}

#[test]
fn limits_stop_compiled_code() {
    let endless = [
        "simulate(2, { n set d6; while n > 0 { n set d6 }; n })",
        "simulate(1e6, { n set d500; while n = 1 { n set 2 - n }; n })",
        "f(n) gets if n = 0 { d2 } else { f(n - 1) + f(n - 1) }; simulate(2, f(90))",
        "a set 1..3000; simulate(2, sum(map(a, x -> sum(map(a, y -> count(a + d2 > x + y))))))",
    ];
    for code in endless {
        run(&["--always-compile", "--timeout", "0.3", "-e", code]).ends(1, "time limit");
    }
    let hoard = "simulate(2, { a set []; while len(a) >= 0 { a set append(a, 900 # d6) }; a })";
    run(&["--always-compile", "--max-memory", "120MB", "-e", hoard]).ends(1, "memory");
    let bottomless = "f(n) gets 1 + f(n + d2); simulate(2, f(0))";
    run(&["--always-compile", "-e", bottomless]).ends(1, "nested more than");
}

#[test]
fn explain_says_what_ran_compiled_and_what_stayed_boxed() {
    assert!(explained("sum(simulate(500, 2d6))").contains("ran 500 of its 500 trials compiled"));
    let tree = explained(
        "len(simulate(9, { chain set []; for i in 1..d20 { chain set [chain] }; chain }))",
    );
    assert!(tree.contains("`chain` stayed boxed") && tree.contains("flat array"), "{tree}");
    let slow = explained("sum(simulate(500, quantile(5 # d6, 0.5)))");
    assert!(slow.contains("`quantile` ran on the evaluator"), "{slow}");
    let dropped =
        explained("sum(simulate(500, { a set 5 # d6; unused set quantile(a, 0.5); sum(a) }))");
    assert!(!dropped.contains("`quantile`"), "{dropped}");
    let huge = explained("len(simulate(500, { n set d6; for i in 1..9 { n set n * 99991 }; n }))");
    assert!(huge.contains("ran 499 of") && huge.contains("`n` stayed boxed"), "{huge}");
}

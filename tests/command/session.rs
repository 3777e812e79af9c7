//! What the REPL does with its entries, which `-i` reads from a pipe. `repl.rs` tests the terminal.

use super::{Folder, pipe};

#[test]
fn a_failed_statement_is_taken_back() {
    let run = pipe("a set [1]; { a[0] set 2; b set 3; 1/0 }; a set 4\na\nb\n", &["-i"]);
    assert_eq!(run.ends(0, "`b` has not been set"), "a ← [1]\na → [1]\n");
}

#[test]
fn the_repl_opens_where_a_script_stopped() {
    let run = pipe("x\n", &["-e", "x set 1; oops; x set 2", "-i"]);
    assert_eq!(run.ends(0, "oops"), "x ← 1\nx → 1\n");
}

#[test]
fn an_unfinished_last_entry_is_an_error() {
    assert_eq!(pipe("max(1,\n2)\nmax(3,", &["-i"]).ends(0, "error"), "max(1, 2) → 2\n");
}

#[test]
fn ans_is_the_last_value_until_the_user_takes_it() {
    let values = |entries| pipe(entries, &["-i", "--json"]).stdout.replace('\n', " ");
    assert_eq!(values("5\nx set 1\nprint(2)\n1/0\nans + 1\nans + 1\n"), "5 6 7 ");
    assert_eq!(values("5\nans set 5\n6\nans\n:reset\n7\nans\n"), "5 6 5 7 7 ");
    assert_eq!(values("ans gets 1\n2\nans\n"), "2 1 ");
}

#[test]
fn a_pipe_carries_on_only_from_the_statement_before() {
    let run = pipe("[1, 2]\n|> sum\nx set [3, 4]\n|> sum\n", &["-i", "--json"]);
    assert_eq!(run.ends(0, "error"), "[1,2]\n3\n");
}

#[test]
fn vars_lists_values_and_definitions() {
    let output = pipe("pot set [1, 2]\nhit(ac) gets d20 >= ac\n:vars\n:reset\n:vars\n", &["-qi"]);
    let forgotten = "the variables and definitions are forgotten\nnothing is set yet\n";
    assert_eq!(output.clean(), format!("hit(ac) ← d20 >= ac\npot     ← [1, 2]\n{forgotten}"));
}

#[test]
fn a_saved_session_runs_as_it_did() {
    let folder = Folder::with(&[("out/lib.dsl", "k set 10"), ("my game.dsl", "#!gelt\nj set 2")]);
    let entries = "use \"out/lib.dsl\"\n:load my game.dsl\n/ a (comment) /\n(1 + j) * k\noops\n\
        x set ans; (x) / 0; x set 0\n7\nprint(x)\n:save out/saved.dsl\n";
    let output = folder.pipe(entries, &["-qi"]).ends(0, "oops");
    assert_eq!(output, "30\nsaved to out/saved.dsl\n");
    assert_eq!(
        folder.read("out/saved.dsl"),
        "use \"lib.dsl\"\n\nj set 2\n/ a (comment) /\nans set (1 + j) * k\nx set ans\n7\nprint(x)\n"
    );
    assert_eq!(folder.run(&["-q", "out/saved.dsl"]).clean(), "30\n");
}

#[test]
fn save_replaces_only_its_own_file_unless_told() {
    let folder = Folder::with(&[("old.dsl", "precious")]);
    folder.pipe(":save new.dsl\n", &["-i"]).ends(0, "nothing to save");
    folder
        .pipe("1\n:save old.dsl\n:save new.dsl\n2\n:save new.dsl\n", &["-i"])
        .ends(0, ":save! old");
    assert_eq!([folder.read("old.dsl"), folder.read("new.dsl")], ["precious", "1\n2\n"]);
    folder.pipe("3\n:save! old.dsl\n", &["-i"]).clean();
    assert_eq!(folder.read("old.dsl"), "3\n");
}

#[test]
fn time_runs_its_code() {
    let output = pipe(":time max(1,\n2)\n", &["-i"]).clean();
    assert!(output.starts_with("max(1, 2) → 2\ntook "), "{output}");
}

#[test]
fn help_is_the_same_however_it_is_asked_for() {
    let page = pipe("", &["help", "round"]).clean();
    assert!(page.starts_with("round(x, places?)\n") && page.contains(" → "), "{page}");
    assert_eq!(pipe("help round\n:help round\n", &["-i"]).clean(), page.repeat(2));
    assert_eq!(pipe("help\n", &["-i"]).clean(), pipe("", &["help"]).clean());
    assert!(pipe(":help\n", &["-i"]).clean().contains(":load FILE"));
    pipe("help rond\n", &["-i"]).ends(0, "did you mean `round`?");
}

#[test]
fn a_wrong_command_is_explained() {
    pipe(":laod x\n", &["-i"]).ends(0, "did you mean `:load`?");
    pipe(":load\n", &["-i"]).ends(0, "`:load FILE`");
    assert_eq!(pipe(":load absent\n1\n", &["-i"]).ends(0, "cannot read absent"), "1 → 1\n");
}

#[test]
fn there_are_several_ways_to_leave() {
    for farewell in [":quit", ":q", "exit", "quit"] {
        assert_eq!(pipe(&format!("{farewell}\n1\n"), &["-i"]).clean(), "");
    }
    assert_eq!(pipe("exit set 1\nexit\n", &["-i", "--json"]).clean(), "1\n");
}

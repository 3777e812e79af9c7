//! `check`, `help`, `examples`, `--help` and `--version`.

use std::fs;
use std::path::Path;

use super::{Folder, pipe, run};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");

/// The names of the scripts in `examples/`.
fn examples() -> Vec<String> {
    let files = fs::read_dir(EXAMPLES).unwrap().map(|entry| entry.unwrap().file_name());
    files.filter_map(|file| Some(file.to_str()?.strip_suffix(".dsl")?.to_owned())).collect()
}

fn original(file: &str) -> String {
    fs::read_to_string(Path::new(EXAMPLES).join(file)).unwrap()
}

#[test]
fn check_runs_nothing_and_reports_on_every_file() {
    let folder = Folder::with(&[
        ("sound.dsl", "print(1); save([1], \"out.json\"); while true { 1 }"),
        ("syntax.dsl", "1 +* 2"),
        ("names.dsl", "total set 1\nf gets totl\ng gets round(1, 2, 3)"),
        ("doubtful.dsl", "[1] * 24"),
    ]);
    assert_eq!(folder.run(&["check", "sound.dsl"]).clean(), "");
    assert!(!folder.path().join("out.json").exists());
    folder.run(&["check", "doubtful.dsl"]).ends(0, "warning");
    folder.run(&["check", "absent.dsl", "syntax.dsl"]).ends(2, "syntax.dsl:1");
    for words in ["syntax.dsl:1", "did you mean `total`?", "names.dsl:3"] {
        folder.run(&["check", "syntax.dsl", "names.dsl", "sound.dsl"]).ends(1, words);
    }
}

#[test]
fn examples_are_listed_with_their_descriptions() {
    let list = run(&["examples"]).clean();
    for name in examples() {
        let text = original(&format!("{name}.dsl"));
        let description = text.lines().next().unwrap().strip_prefix("/ ").unwrap();
        let line = list.lines().find(|line| line.starts_with(&format!("{name} "))).unwrap();
        assert_eq!(line[name.len()..].trim_start(), description.strip_suffix(" /").unwrap());
    }
}

#[test]
fn a_printed_example_needs_no_other_script() {
    assert_eq!(run(&["examples", "dreidel"]).clean(), original("dreidel.dsl"));
    let odds = run(&["examples", "dreidel_odds"]).clean();
    assert!(odds.contains(&original("dreidel.dsl")) && !odds.contains("use \""), "{odds}");
    for name in examples() {
        let script = run(&["examples", &name]).ends(0, "");
        assert_eq!(pipe(&script, &["check", "-"]).clean(), "", "{name}");
    }
}

#[test]
fn an_example_is_written_out_with_its_data() {
    let folder = Folder::with(&[("mine/monsters.csv", "precious")]);
    folder.run(&["examples", "monsters"]).ends(0, "gelt examples monsters --into .");
    assert_eq!(folder.run(&["examples", "monsters.csv"]).clean(), original("monsters.csv"));
    assert_eq!(folder.run(&["examples", "monsters", "--into", "new"]).clean().lines().count(), 2);
    assert_eq!(folder.read("new/monsters.csv"), original("monsters.csv"));

    folder.run(&["examples", "monsters", "--into", "mine"]).ends(2, "a different file");
    assert_eq!(folder.read("mine/monsters.csv"), "precious");
    assert!(!folder.path().join("mine/monsters.dsl").exists());
}

#[test]
fn check_passes_the_examples_in_silence() {
    let folder = Folder::with(&[]);
    folder.run(&["examples", "--into", "."]).clean();
    let files: Vec<String> = examples().iter().map(|name| format!("{name}.dsl")).collect();
    let args: Vec<&str> = ["check"].into_iter().chain(files.iter().map(String::as_str)).collect();
    assert_eq!(folder.run(&args).clean(), "");
}

#[test]
fn a_near_miss_suggests_a_name() {
    run(&["help", "shufle"]).ends(2, "did you mean `shuffle`?");
    run(&["examples", "dreidl"]).ends(2, "did you mean `dreidel`?");
}

#[test]
fn the_manual_has_every_option() {
    let (help, manual) = (run(&["--help"]).clean(), include_str!("../../docs/command.md"));
    assert!(help.contains("Examples:"));
    let options = help.split([' ', ',', '\n']).filter(|word| word.starts_with("--"));
    let missing: Vec<&str> = options.filter(|option| !manual.contains(option)).collect();
    assert_eq!(missing, [""; 0]);
    assert_eq!(run(&["--version"]).clean(), format!("gelt {}\n", env!("CARGO_PKG_VERSION")));
}

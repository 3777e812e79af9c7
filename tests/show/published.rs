//! The example and the README's charts, run by the command in a scratch working directory.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

fn in_repository(path: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn run(script: &str, folder: &Path) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gelt"));
    command.args(["-q", "--seed", "1"]).arg(in_repository(script)).current_dir(folder);
    let output = command.output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn monsters() {
    let folder = TempDir::new().unwrap();
    fs::copy(in_repository("examples/monsters.csv"), folder.path().join("monsters.csv")).unwrap();
    insta::assert_snapshot!(run("examples/monsters.dsl", folder.path()));
    let chart = fs::read_to_string(folder.path().join("monsters.svg")).unwrap();
    assert!(chart.contains(">Bog troll</text>"));
}

#[test]
fn the_readme_charts_are_current() {
    const SCRIPT: &str = "docs/images/ability-scores.dsl";
    const CHART: &str = "docs/images/ability-scores.svg";
    let folder = TempDir::new().unwrap();
    fs::create_dir_all(folder.path().join("docs/images")).unwrap();
    insta::assert_snapshot!(run(SCRIPT, folder.path()));
    let [made, committed] =
        [folder.path().join(CHART), in_repository(CHART)].map(|it| fs::read_to_string(it).unwrap());
    assert!(made == committed, "{CHART} is out of date: run `gelt -q {SCRIPT}`");
}

#[test]
fn the_charts_of_the_balancing_page_are_current() {
    let folder = TempDir::new().unwrap();
    fs::copy(in_repository("examples/skirmish.csv"), folder.path().join("skirmish.csv")).unwrap();
    let shown = run("examples/skirmish.dsl", folder.path());
    assert!(shown.contains("Seat 0 buys"), "{shown}");
    for chart in ["skirmish-matches.svg", "skirmish-lead.svg"] {
        let [made, committed] =
            [folder.path().join(chart), in_repository("docs/images").join(chart)];
        let is_current = fs::read(made).unwrap() == fs::read(committed).unwrap();
        assert!(is_current, "docs/images/{chart} is out of date: run the example with `--seed 1`");
    }
}

//! `--shard`, and the manual's recipes for it.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Folder, run};

const BALANCE: &str = "rows set sweep({n: 1..3, bonus: [0, 5]}, \
    {total: sum(simulate(50, d(n + 1) + bonus)), inner: len(sweep({k: 1..4}, k))})";

fn whole() -> String {
    let folder = Folder::with(&[("balance.dsl", BALANCE)]);
    folder.run(&["-q", "--seed", "1", "balance.dsl", "-e", r#"save(rows, "rows.csv")"#]).clean();
    folder.read("rows.csv")
}

/// The shell blocks of the manual's section on shards.
fn recipes() -> Vec<&'static str> {
    let (_, section) = include_str!("../../docs/command.md").split_once("### Shards").unwrap();
    let blocks = section.split("```").skip(1).step_by(2).take(2);
    blocks.map(|block| block.strip_prefix("sh").unwrap().trim()).collect()
}

/// Runs `script` in `folder`, with `gelt` and any other `programs` on the path.
fn shell(folder: &Folder, script: &str, programs: Option<&Path>) {
    let own = Path::new(env!("CARGO_BIN_EXE_gelt")).parent();
    let usual = std::env::var_os("PATH").unwrap();
    let folders = own.into_iter().chain(programs).map(PathBuf::from);
    let path = std::env::join_paths(folders.chain(std::env::split_paths(&usual))).unwrap();
    let mut command = Command::new("sh");
    command.args(["-ec", script]).current_dir(folder.path());
    let output = command.env("PATH", path).env("HOME", folder.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn shares_are_consecutive_and_nearly_equal() {
    let share = |shard| run(&["--json", "--shard", shard, "-e", "sweep({n: 1..7}, n).n"]).clean();
    assert_eq!(["1/3", "2/3", "3/3"].map(share), ["[1,2,3]\n", "[4,5]\n", "[6,7]\n"]);
}

#[test]
fn a_share_that_does_not_exist_is_refused() {
    for shard in ["0/2", "3/2", "2", "1/0", "a/b"] {
        run(&["--shard", shard, "-e", "1"]).ends(2, "K from 1 to N");
    }
}

#[test]
#[cfg(unix)]
fn the_recipe_for_gnu_parallel_gives_the_whole_sweep() {
    let Some(parallel) = std::env::var_os("GELT_PARALLEL").map(PathBuf::from) else {
        return eprintln!("skipped: GELT_PARALLEL does not name GNU parallel");
    };
    let folder = Folder::with(&[("balance.dsl", BALANCE)]);
    shell(&folder, recipes()[0], parallel.parent());
    assert_eq!(folder.read("rows.csv"), whole());
}

#[test]
#[cfg(unix)]
fn the_script_for_slurm_gives_the_whole_sweep_when_run_for_each_task() {
    let (recipes, folder) = (recipes(), Folder::with(&[("balance.dsl", BALANCE)]));
    folder.write("task.sh", recipes[1]);
    let tasks =
        "for k in $(seq 8); do SLURM_ARRAY_TASK_ID=$k SLURM_CPUS_PER_TASK=2 sh task.sh; done";
    shell(&folder, &format!("{tasks}\n{}", recipes[0].lines().last().unwrap()), None);
    assert_eq!(folder.read("rows.csv"), whole());
}

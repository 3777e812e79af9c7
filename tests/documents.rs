//! Golden tests against the published dreidel transcripts.
//!
//! The published scripts are other people's work, so they are read from `$GELT_DOCUMENTS`, by
//! default `../shared/documents`. Where that folder is absent, their tests are reported as ignored.
//!
//! Our own examples need only `tests/dreidel/`. A `.published` file there has the holdings and the
//! pot after each spin that the transcript shows, at the start and the end of a game. The `.rolls`
//! file has those spins, joined by a middle that was found by search.

mod binary;

use std::path::{Path, PathBuf};
use std::{env, fs};

use libtest_mimic::{Arguments, Trial};

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

/// The line that stands for the middle of a game in a published transcript.
const GAP: &str = "Lots of output omitted for brevity...\n";

/// A name, and a test of the scripts in a folder.
type Test = (&'static str, fn(&Path));

const OF_DOCUMENTS: &[Test] = &[
    ("top_prints_the_published_transcript", top_prints_the_published_transcript),
    ("game2_prints_the_published_transcript", |folder| game_is_as_published(folder, "game2")),
    ("game4_prints_the_published_transcript", |folder| game_is_as_published(folder, "game4")),
    ("pins_turn_game2_into_game4", pins_turn_game2_into_game4),
    ("game2_plays_twice_unseeded", |folder| plays_twice(folder, "game2.dsl", 2)),
    ("game4_plays_twice_unseeded", |folder| plays_twice(folder, "game4.dsl", 4)),
    ("check_passes_in_silence", |folder| {
        assert_eq!(run(folder, &["check", "top.dsl", "game2.dsl", "game4.dsl"]), "");
    }),
];

const OF_EXAMPLES: &[Test] = &[
    ("dreidel_reaches_the_published_holdings", |folder| reaches(folder, "two", &["dreidel.dsl"])),
    ("dreidel_four_reaches_the_published_holdings", |folder| {
        reaches(folder, "four", &["dreidel_four.dsl"]);
    }),
    ("pinned_dreidel_reaches_the_published_holdings", |folder| {
        reaches(folder, "four", &["dreidel.dsl", "--pin", "n=4", "--pin", "ante=3"]);
    }),
    ("dreidel_plays_twice_unseeded", |folder| plays_twice(folder, "dreidel.dsl", 2)),
    ("top_shows_its_rolls_and_is_fair", top_shows_its_rolls_and_is_fair),
];

fn main() -> std::process::ExitCode {
    let project = Path::new(PROJECT);
    let documents = env::var_os("GELT_DOCUMENTS").map(PathBuf::from);
    let documents = documents.unwrap_or_else(|| project.join("../shared/documents"));
    let groups =
        [("published", documents, OF_DOCUMENTS), ("own", project.join("examples"), OF_EXAMPLES)];
    let mut trials = Vec::new();
    for (group, folder, tests) in groups {
        for (name, test) in tests {
            let (is_absent, folder) = (!folder.is_dir(), folder.clone());
            let trial = Trial::test(format!("{group}::{name}"), move || {
                test(&folder);
                Ok(())
            });
            trials.push(trial.with_ignored_flag(is_absent));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn run(folder: &Path, args: &[&str]) -> String {
    binary::gelt(folder, args, "").clean()
}

fn read(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

fn top_prints_the_published_transcript(folder: &Path) {
    let run = binary::gelt(folder, &["top.dsl", "--rolls", "top.rolls", "--seed", "1"], "");
    assert_eq!((run.status, run.stdout), (0, read(folder, "top.out")));
    assert_eq!(
        run.stderr,
        "note: the rolls in top.rolls ran out after 6, so the generator took over\n"
    );
}

fn game_is_as_published(folder: &Path, game: &str) {
    let (script, rolls) = (format!("{game}.dsl"), format!("{game}.rolls"));
    let output = run(folder, &[&script, "--rolls", &rolls, "--seed", "1"]);
    assert_eq!(output, read(folder, &format!("{game}.full.out")));
    let published = read(folder, &format!("{game}.out"));
    let (start, end) = published.split_once(GAP).unwrap();
    assert!(output.starts_with(start) && output.ends_with(end), "{output}");
}

fn pins_turn_game2_into_game4(folder: &Path) {
    let args = ["game2.dsl", "--pin", "n=4", "--pin", "ante=3", "--rolls", "game4.rolls"];
    assert_eq!(run(folder, &args), read(folder, "game4.full.out"));
}

fn plays_twice(folder: &Path, script: &str, players: usize) {
    let output = run(folder, &[script, "-e", "play"]);
    let games: Vec<&str> = output.split_terminator("play → \"done\"\n").collect();
    assert_eq!(games.len(), 2, "{output}");
    for game in games {
        let log: Vec<&str> = game.lines().filter(|line| line.starts_with("Turn=")).collect();
        assert_eq!(log.len(), 100 * players, "{game}");
        for (spin, line) in log.iter().enumerate() {
            let start = format!("Turn={}, round={}, ", spin / players + 1, spin % players);
            assert!(line.starts_with(&start) && line.ends_with(", zerosum=true"), "{line}");
        }
    }
}

fn reaches(folder: &Path, game: &str, args: &[&str]) {
    let rolls = format!("../tests/dreidel/{game}.rolls");
    let output = run(folder, &[args, &["-q", "--rolls", &rolls]].concat());
    let states = output.lines().map(|line| line.split_once("players=").unwrap().1);
    let states: Vec<&str> = states.map(|state| state.trim_end_matches(", zerosum=true")).collect();
    let published = read(folder, &format!("../tests/dreidel/{game}.published"));
    let mut last_spin = 0;
    for row in published.lines().skip(1) {
        let [spin, holdings, pot] = row.split(' ').collect::<Vec<_>>()[..] else { panic!("{row}") };
        last_spin = spin.parse().unwrap();
        assert_eq!(states[last_spin - 1], format!("[{holdings}], pot={pot}"), "after spin {spin}");
    }
    assert_eq!(states.len(), last_spin);
}

fn top_shows_its_rolls_and_is_fair(folder: &Path) {
    let run = binary::gelt(folder, &["top.dsl", "--rolls", "../tests/dreidel/top.rolls"], "");
    assert_eq!((run.status, run.stdout), (0, read(folder, "../tests/dreidel/top.out")));
}

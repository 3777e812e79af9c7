//! Runs every `gelt` block of the README and of `docs/`.
//!
//! The blocks of a page share one interpreter with seed 1, in a scratch folder that holds a copy of
//! `examples/`. An `output` block straight after one is its whole output, with any warnings before
//! it and any error after it. Without one, the code must run with no error or warning.

use std::path::{Path, PathBuf};
use std::{env, fs};

use gelt::Interpreter;
use libtest_mimic::{Arguments, Failed, Trial};

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

struct Block {
    language: String,
    text: String,
    line: usize,
    /// Whether only blank lines lie between it and the block before.
    follows_block: bool,
}

fn main() -> std::process::ExitCode {
    let mut pages = files_in("docs");
    pages.push(Path::new(PROJECT).join("README.md"));
    pages.retain(|page| page.is_file() && page.extension().is_some_and(|kind| kind == "md"));
    let trial = |page: PathBuf| {
        let name = page.strip_prefix(PROJECT).unwrap().display().to_string();
        Trial::test(name, move || run_page(&page))
    };
    // Each page changes the working folder, which threads would share.
    let arguments = Arguments { test_threads: Some(1), ..Arguments::from_args() };
    libtest_mimic::run(&arguments, pages.into_iter().map(trial).collect()).exit_code()
}

fn files_in(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(PROJECT).join(folder)).into_iter().flatten();
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|path| path.is_file());
    files.sort();
    files
}

fn run_page(page: &Path) -> Result<(), Failed> {
    let scratch = tempfile::tempdir()?;
    env::set_current_dir(&scratch)?;
    fs::create_dir("examples")?;
    for example in files_in("examples") {
        fs::copy(&example, example.strip_prefix(PROJECT)?)?;
    }
    let (blocks, mut gelt) = (blocks(&fs::read_to_string(page)?), Interpreter::with_seed(1));
    let mut failures = Vec::new();
    for (position, block) in blocks.iter().enumerate().filter(|(_, block)| block.language == "gelt")
    {
        let result = gelt.transcript(&block.text);
        let warnings = gelt.take_warnings().concat();
        let is_clean = result.is_ok() && warnings.is_empty();
        let shown =
            warnings + &result.unwrap_or_else(|error| format!("{}{error}", gelt.take_output()));
        let next = blocks.get(position + 1);
        let expected = next.filter(|next| next.language == "output" && next.follows_block);
        if !expected.map_or(is_clean, |expected| lines(&expected.text).eq(lines(&shown))) {
            failures.push(format!("{}:{} shows:\n{shown}", page.display(), block.line));
        }
    }
    env::set_current_dir(PROJECT)?;
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n").into()) }
}

/// Editors strip spaces from the ends of lines, so those do not count.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_end().lines().map(str::trim_end)
}

fn blocks(page: &str) -> Vec<Block> {
    let (mut lines, mut blocks, mut follows_block) = (page.lines().enumerate(), Vec::new(), false);
    while let Some((number, line)) = lines.next() {
        let Some(language) = line.strip_prefix("```") else {
            follows_block &= line.trim().is_empty();
            continue;
        };
        let inside = lines.by_ref().map(|(_, line)| line).take_while(|line| *line != "```");
        let text = inside.flat_map(|line| [line, "\n"]).collect();
        blocks.push(Block { language: language.to_owned(), text, line: number + 1, follows_block });
        follows_block = true;
    }
    blocks
}

//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::PossibleValuesParser;
use clap::error::ErrorKind;
use clap::{
    ArgMatches, Args, Command, CommandFactory, FromArgMatches, Parser, Subcommand, value_parser,
};

use super::inputs::Input;
use super::quantities;
use crate::eval::{Compiling, Settings, Shard};
use crate::interpreter::{Output, Pin};
use crate::ir::{Pass, Passes};
use crate::sorted::{CompactSort, SortedSet};
use crate::{limits, syntax};

const EXAMPLES: &str = "\
Examples:
  gelt                                     Open the REPL
  gelt -e '4d6kh3'                         Roll an ability score
  gelt -e 'exact(2d6) |> plot'             Chart a distribution
  gelt examples dreidel | gelt             Play a game of dreidel
  gelt game.dsl --seed 7 --pin n=4         The same game every time, for four
  gelt game.dsl -q -e 'print(players)'     Run a file, then ask it a question
  gelt game.dsl -i                         Run a file, then go on in the REPL

Exit status: 0 for success, 1 for an error in the script or a limit passed,
2 for a wrong command line or an unreadable file, 130 for Ctrl-C.";

/// A small array language for games of chance: play a game, simulate it, solve it exactly.
#[derive(Parser)]
#[command(name = "gelt", version, after_help = EXAMPLES)]
#[command(args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
#[command(args_override_self = true)]
pub struct Arguments {
    #[command(flatten)]
    pub options: Options,

    #[command(subcommand)]
    pub tool: Option<Tool>,
}

#[derive(Subcommand)]
pub enum Tool {
    /// Report errors and warnings without running anything
    Check {
        /// Scripts, each checked by itself; `-` is standard input
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
    },
    /// Put scripts in the standard style
    Fmt {
        /// Scripts to rewrite; `-` goes from standard input to standard output
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        /// Change nothing, but name the scripts that would change
        #[arg(long)]
        check: bool,
    },
    /// Serve an editor, by the Language Server Protocol
    Lsp {
        /// Use standard input and output, as it always does
        #[arg(long)]
        stdio: bool,
    },
    /// List the built-in functions, or explain one
    Help {
        /// A function such as round or pit.game, or a word such as gets
        #[arg(allow_hyphen_values = true)]
        name: Option<String>,
    },
    /// List the bundled examples, or print one
    Examples {
        /// An example, or a file of data that one reads
        name: Option<String>,
        /// Write it to this folder, with the files that it needs; without a name, write them all
        #[arg(long, value_name = "FOLDER")]
        into: Option<PathBuf>,
    },
}

#[derive(Args)]
pub struct Options {
    /// Scripts to run in order, in one environment; `-` is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Run this code, at its place among the files
    #[arg(short = 'e', long = "eval", value_name = "CODE", allow_hyphen_values = true)]
    code: Vec<String>,

    /// The files and the code together, in the order given.
    #[arg(skip)]
    pub inputs: Vec<Input>,

    /// Open the REPL afterwards
    #[arg(short, long)]
    pub interactive: bool,

    /// No echo: only logs and what the script prints
    #[arg(short, long)]
    quiet: bool,

    /// Write a line of JSON for each expression, and all else to standard error
    #[arg(long)]
    json: bool,

    /// Hold a global at a value, whatever the script sets it to
    #[arg(long = "pin", value_name = "NAME=CODE", value_parser = pin)]
    pub pins: Vec<Pin>,

    /// Make the same draws every time
    #[arg(long, value_name = "N", value_parser = quantities::seed)]
    #[arg(allow_negative_numbers = true, help_heading = "Chance")]
    pub seed: Option<u64>,

    /// Take the draws from a file of numbers
    #[arg(long, value_name = "FILE", help_heading = "Chance")]
    pub rolls: Option<PathBuf>,

    /// Write the draws to a file, for --rolls
    #[arg(long, value_name = "FILE", help_heading = "Chance")]
    pub record: Option<PathBuf>,

    /// Simulate on this many threads [default: one for each core]
    #[arg(long, value_name = "N", help_heading = "Limits")]
    #[arg(value_parser = value_parser!(u16).range(1..=i64::from(limits::THREADS)))]
    threads: Option<u16>,

    /// Stop after this long; in the REPL, each entry has this long
    #[arg(long, value_name = "SECONDS", value_parser = quantities::seconds)]
    #[arg(allow_negative_numbers = true, help_heading = "Limits")]
    pub timeout: Option<Duration>,

    /// Stop at about this much, such as 500M or 4G [default: half the machine's]
    #[arg(long, value_name = "SIZE", value_parser = quantities::bytes, help_heading = "Limits")]
    pub max_memory: Option<usize>,

    /// Say how each study ran, and what kept it from running faster
    #[arg(long, help_heading = "Studies")]
    explain: bool,

    /// Run only the Kth of N shares of each sweep's combinations
    #[arg(long, value_name = "K/N", value_parser = quantities::shard, help_heading = "Studies")]
    shard: Option<Shard>,

    /// Simulate on the evaluator, without compiling; the results are the same
    #[arg(long, alias = "no-lanes", help_heading = "Studies")]
    no_compile: bool,

    /// Compile every simulation, however short; the results are the same
    #[arg(long, conflicts_with = "no_compile", help_heading = "Studies")]
    always_compile: bool,

    /// Print the code of each study as it is run
    #[arg(long, help_heading = "Studies")]
    print_ir: bool,

    /// Leave a pass out of that code's making; the results are the same
    #[arg(long = "skip-pass", value_name = "PASS", help_heading = "Studies")]
    #[arg(value_delimiter = ',', hide_short_help = true)]
    #[arg(value_parser = PossibleValuesParser::new(Pass::ALL.map(Pass::name)))]
    skipped_passes: Vec<String>,
}

impl Arguments {
    pub fn from_environment() -> Result<Self, clap::Error> {
        let mut command = Self::command();
        let matches = match matches_for_script_named_as_tool() {
            Some(matches) => matches,
            None => command.try_get_matches_from_mut(std::env::args_os())?,
        };
        let mut arguments = Self::from_arg_matches(&matches)?;
        arguments.options.order_inputs(&matches);
        match arguments.options.conflict() {
            Some(conflict) => Err(command.error(ErrorKind::ArgumentConflict, conflict)),
            None => Ok(arguments),
        }
    }
}

/// A script may be called `fmt` or `lsp`, which were not always tools. It runs if it exists and the
/// rest of the command line suits a run.
fn matches_for_script_named_as_tool() -> Option<ArgMatches> {
    let first = PathBuf::from(std::env::args_os().nth(1)?);
    let is_script =
        matches!(first.to_str(), Some("fmt" | "lsp")) && first.exists() && !first.is_dir();
    let run = || Options::augment_args(Command::new("gelt").args_override_self(true));
    is_script.then(|| run().try_get_matches().ok())?
}

impl Options {
    pub fn output(&self) -> Output {
        match (self.json, self.quiet) {
            (true, _) => Output::Json,
            (false, true) => Output::Quiet,
            (false, false) => Output::Echo,
        }
    }

    pub fn settings(&self) -> Settings {
        Settings {
            threads: self.threads.map(usize::from),
            compiling: match (self.no_compile, self.always_compile) {
                (true, _) => Compiling::Never,
                (_, true) => Compiling::Always,
                _ => Compiling::WhenItPays,
            },
            explain: self.explain,
            shard: self.shard,
            passes: Passes::chosen(|pass| {
                self.skipped_passes.iter().all(|name| name != pass.name())
            }),
            prints_ir: self.print_ir,
        }
    }

    fn order_inputs(&mut self, matches: &ArgMatches) {
        let places = |id| matches.indices_of(id).into_iter().flatten();
        let files = places("files").zip(self.files.drain(..).map(Input::from_path));
        let code = places("code").zip(self.code.drain(..).map(Input::Code));
        let mut inputs: Vec<_> = files.chain(code).collect();
        inputs.sort_compact_by_key(|(place, _)| *place);
        self.inputs = inputs.into_iter().map(|(_, input)| input).collect();
    }

    fn conflict(&self) -> Option<String> {
        if self.inputs.iter().filter(|input| matches!(input, Input::Stdin)).count() > 1 {
            return Some("standard input, `-`, can be read only once".to_owned());
        }
        let mut names = SortedSet::new();
        let repeated = self.pins.iter().find(|pin| !names.insert(&pin.name))?;
        Some(format!("`{}` is pinned twice", repeated.name))
    }
}

fn pin(text: &str) -> Result<Pin, &'static str> {
    match text.split_once('=').map(|(name, code)| (name.trim(), code.trim())) {
        Some((name, code)) if syntax::is_name(name) && !code.is_empty() => {
            Ok(Pin { name: name.to_owned(), code: code.to_owned() })
        }
        _ => Err("write the name of a global, `=` and its value, as in `--pin n=4`"),
    }
}

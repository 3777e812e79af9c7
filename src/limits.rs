//! Every limit, named once. Each is far above real use, so that passing one means a mistake.

/// Bytes in one script.
pub const SOURCE_BYTES: usize = 16 << 20;

/// Brackets open at once in a script.
pub const CODE_NESTING: usize = 200;

/// Height of a syntax tree, which bounds a chain of operators and every walk's recursion.
pub const OPERATOR_CHAIN: usize = 2_000;

/// Texts inside the `\(…)` of other texts. Each level scans those within it again.
pub const TEXT_NESTING: usize = 8;

/// Values in one text, as `\(…)`. Each makes the tree taller by two.
pub const TEXT_HOLES: usize = 100;

/// Defaults of one function. Each makes another copy of its body.
pub const DEFAULTS: usize = 32;

/// Bytes in the text of a `roll`, which bounds every recursion over its formula.
pub const FORMULA_BYTES: usize = 400;

/// Errors that one script reports before the rest of it is left unread.
pub const REPORTED_ERRORS: usize = 20;

/// Arrays, dictionaries and captures inside one another.
pub const DATA_NESTING: u32 = 1_000;

/// Items in one value, counting a shared part each time it appears. This bounds the work of
/// printing, comparing or hashing it.
pub const VALUE_ITEMS: u64 = 250_000_000;

/// Bytes in one text.
pub const TEXT_BYTES: usize = 1 << 30;

/// Definitions and functions running at once.
pub const CALL_DEPTH: usize = 20_000;

/// Studies running inside one another.
pub const STUDY_DEPTH: usize = 100;

/// Files that `use` has open at once.
pub const USE_DEPTH: usize = 100;

/// Decimal digits in a whole number, or in either half of a fraction.
pub const NUMBER_DIGITS: usize = 1_000_000;

/// Dice in one roll such as `3d6`.
pub const DICE_IN_ROLL: u64 = 1_000_000;

/// Repetitions of `#` or `simulate` that feed a reducer. Stored ones meet [`VALUE_ITEMS`] first.
pub const REPETITIONS: u64 = 1_000_000_000_000;

/// Times in a row that `given` may start one trial again.
pub const GIVEN_RETRIES: u64 = 1_000_000;

/// Combinations in one `sweep`.
pub const SWEEP_COMBINATIONS: u64 = 1_000_000;

/// Bytes in a file that `load` or `--rolls` reads.
pub const LOADED_FILE_BYTES: usize = 256 << 20;

/// Lines, or distributions side by side, in one chart.
pub const CHART_SERIES: usize = 26;

/// States that `exact` holds at once.
pub const EXACT_STATES: usize = 5_000_000;

/// Multiplications of floats, or their worth in fractions, in one sum of dice or one chain of `exact`.
pub const EXACT_OPERATIONS: u64 = 20_000_000_000;

/// The probability that `exact` may leave out of a game with no end to its outcomes.
pub const EXACT_TAIL: f64 = 1e-15;

/// States at which `best` has a decision to make.
pub const BEST_DECISIONS: usize = 10_000_000;

/// Moves between the states of a game that `best` holds.
pub const BEST_MOVES: usize = 250_000_000;

/// Rounds of play after which `best` takes a game that still has new states to have no end of them.
pub const BEST_LENGTH: usize = 200_000;

/// The gap of an equilibrium, as a share of the largest payoff less the smallest.
pub const BEST_GAP: f64 = 1e-4;

/// Threads that `--threads` may ask for.
pub const THREADS: u16 = 1_024;

/// Stack that is kept free: enough to walk the tallest tree and the deepest data. Frames are larger
/// in a build for debugging.
pub const STACK_RESERVE_BYTES: usize = if cfg!(debug_assertions) { 32 << 20 } else { 16 << 20 };

/// The step by which a stack grows. It is address space: only what is used costs memory.
pub const STACK_SEGMENT_BYTES: usize = 2 * STACK_RESERVE_BYTES;

/// Segments that one thread may add to its stack, which make 512 MB beside their reserves.
pub const STACK_SEGMENTS: usize = (512 << 20) / STACK_RESERVE_BYTES;

/// Rounds in one game of Pit. Low prices lose to the penalties, so a game need not end.
pub const PIT_ROUNDS: u64 = 100_000;

/// The price of a commodity in Pit, which keeps scores far from overflow.
pub const PIT_PRICE: i64 = 1_000_000_000;

/// Steps that the search for warnings may take beyond one pass over a script.
pub const CHECK_STEPS: usize = 2_000_000;

//! What analyses and back ends may assume of a built-in. Each default assumes nothing, and the
//! table's tests hold every declared fact to the code.

use crate::world::GlobalId;

/// What a built-in may do beyond giving a value.
///
/// Ask through the methods, or match every variant, so that a new effect is never taken as pure.
/// That is why it has no `==`.
#[derive(Clone, Copy, Debug)]
pub enum Effect {
    Pure,
    Draws,
    /// Pure, but for calling a function that it is given.
    Calls,
    /// Only shows something. In a study the evaluator skips it, and its value is null.
    Shows,
    /// Reaches outside the game: `ask`, `save` and `seed`. In a study the evaluator refuses it.
    Interacts,
    /// Reads a file.
    Loads,
    /// Stops the code unless a condition holds: `assert` and `given`.
    Checks,
    /// Draws, and calls functions that it is given, also inside other values.
    Plays,
    /// As `Plays`, and also prints, and reads and writes the module's state.
    Commands,
    /// Reads the strategies, and then calls one, draws from one, or asks a person.
    Decides,
    /// Reads and writes the strategies.
    Follows,
    /// Waits for a choice that only `best` can supply. To the code around it, that is like a draw.
    Waits,
    Studies,
}

impl Effect {
    /// Whether it draws by itself, apart from any code that it runs.
    pub const fn draws(self) -> bool {
        use Effect::*;
        match self {
            Draws | Plays | Commands | Decides | Waits => true,
            Pure | Follows | Calls | Shows | Interacts | Loads | Checks | Studies => false,
        }
    }

    /// Whether it may run code from its arguments, or from its state.
    pub const fn runs_code(self) -> bool {
        use Effect::*;
        match self {
            Calls | Plays | Commands | Decides | Studies => true,
            Pure | Follows | Waits | Draws | Shows | Interacts | Loads | Checks => false,
        }
    }

    /// Whether it may print, ask, touch a file, reseed or run a study.
    pub const fn reaches_outside(self) -> bool {
        use Effect::*;
        match self {
            Shows | Interacts | Loads | Commands | Decides | Studies => true,
            Pure | Follows | Waits | Draws | Calls | Checks | Plays => false,
        }
    }

    /// The hidden global that it reads.
    pub const fn state(self) -> Option<GlobalId> {
        use Effect::*;
        match self {
            Commands => Some(GlobalId::MODULE_STATE),
            Decides | Follows => Some(GlobalId::STRATEGIES),
            Pure | Draws | Calls | Shows | Interacts | Loads | Checks | Plays | Waits | Studies => {
                None
            }
        }
    }

    /// Whether it also writes its [`Self::state`].
    pub const fn keeps_state(self) -> bool {
        use Effect::*;
        match self {
            Commands | Follows => true,
            Decides | Waits => false,
            Pure | Draws | Calls | Shows | Interacts | Loads | Checks | Plays | Studies => false,
        }
    }

    /// Whether it is there to stop the code, so that a call counts even if its value is unused.
    pub const fn checks(self) -> bool {
        use Effect::*;
        match self {
            Checks | Waits => true,
            Decides | Follows => false,
            Pure | Draws | Calls | Shows | Interacts | Loads | Plays | Commands | Studies => false,
        }
    }

    /// Whether it is a decision, or the part of one that waits for the choice.
    pub const fn decides(self) -> bool {
        use Effect::*;
        match self {
            Decides | Waits => true,
            Pure | Draws | Calls | Shows | Interacts | Loads | Checks | Plays => false,
            Commands | Follows | Studies => false,
        }
    }

    /// What becomes of a call inside a study.
    pub const fn in_study(self) -> InStudy {
        use Effect::*;
        match self {
            Shows => InStudy::Skipped,
            Interacts => InStudy::Refused,
            Pure | Draws | Calls | Loads | Checks | Plays | Commands => InStudy::Run,
            Decides | Follows | Waits | Studies => InStudy::Run,
        }
    }

    /// Whether it does nothing but draw, and call its [`super::Builtin::callback`].
    pub const fn is_self_contained(self) -> bool {
        use Effect::*;
        match self {
            Pure | Draws | Calls => true,
            Shows | Interacts | Loads | Checks | Plays | Commands => false,
            Decides | Follows | Waits | Studies => false,
        }
    }

    /// Whether its arguments alone settle its value, and it does nothing else.
    pub const fn is_pure(self) -> bool {
        self.only_computes() && !self.draws()
    }

    /// Whether it does nothing but give a value, perhaps at random.
    pub const fn only_computes(self) -> bool {
        !(self.runs_code() || self.reaches_outside() || self.keeps_state() || self.checks())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InStudy {
    Run,
    /// Its value is null.
    Skipped,
    Refused,
}

/// The arguments that it goes over element by element, at any depth, as an operator does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByElement {
    None,
    First,
    All,
    /// All if there are two or more. With one, or one and a function, it is a reduction, as `max` is.
    Several,
}

/// How the order of the array that is its first argument can show in a result.
///
/// It may still decide which error is reported, and the order in which a callback is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Matters,
    Ignored,
    /// Without a callback, every order gives an equal result. It picks only among equal values that
    /// can be told apart: a float and a fraction, or dictionaries with their keys in two orders.
    BreaksTies,
    /// As `BreaksTies`, but floats are rounded at each step.
    Rounds,
}

/// What every result is. For a call that goes by element, it is what single values give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Any,
    Null,
    Boolean,
    /// A whole number that fits in 64 bits.
    Int,
    /// A whole number of any size.
    Whole,
    /// Whole, a float or a fraction. A float with a whole value is held as a whole number.
    Number,
    Text,
    Array,
    /// Perhaps a distribution.
    Dictionary,
}

/// The built-ins that an analysis or a back end may know one by one, each under its own name.
///
/// A built-in needs none: without one it is called through boxed values, in every study.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Primitive {
    Abs,
    Sign,
    Floor,
    Ceil,
    Trunc,
    Float,
    Round,
    Sqrt,
    Exp,
    Log,
    Clamp,
    Factorial,
    Combinations,
    Len,
    Sum,
    Product,
    Cumsum,
    Count,
    Any,
    All,
    First,
    Last,
    Take,
    Drop,
    Cut,
    Reverse,
    Rotate,
    Flatten,
    Transpose,
    Zip,
    Append,
    Concat,
    Update,
    RemoveAt,
    Without,
    Min,
    Max,
    Argmin,
    Argmax,
    Sort,
    Highest,
    Lowest,
    Same,
    IndexOf,
    Where,
    Unique,
    Subsets,
    Permutations,
    Map,
    Filter,
    Find,
    GroupBy,
    Reduce,
    Keys,
    Values,
    Get,
    Merge,
    Dict,
    Stringify,
    Number,
    Upper,
    Lower,
    Trim,
    Split,
    Join,
    Replace,
    Pad,
    Percent,
    D,
    Roll,
    Choose,
    Chance,
    Shuffle,
    Sample,
    Deal,
    Random,
    Normal,
    Seed,
    Freq,
    Tally,
    Mean,
    Variance,
    Sd,
    Median,
    Quantile,
    Modes,
    AtLeast,
    AtMost,
    Summary,
    Given,
    Decide,
    Follow,
    Print,
    Assert,
    Type,
}

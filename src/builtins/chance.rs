//! Functions that draw. The draws that each makes are released for ever: see also [`super::deck`].

use super::deck::Deck;
use super::{Args, Builtin, Effect, Primitive, Type, statistics};
use crate::chance::Draw;
use crate::diagnostic::{Diagnostic, Result};
use crate::guard;
use crate::host::Host;
use crate::syntax::Formula;
use crate::value::{Array, Value, number};

/// Up to this many, adding the weights up for each draw is as quick as keeping their totals.
const FEW_WEIGHTS: usize = 8;

pub const BUILTINS: &[Builtin] = &[
    Builtin::hosted(
        Effect::Draws,
        "d(n)",
        "One roll of a die with faces 1 to n.",
        ("sides set 8; d(sides) in 1..8", "true"),
        |host, args| match args[0].to_i64() {
            Some(faces @ 1..) => host.chance().face(1, faces as u64).map(Value::Int),
            _ if args[0].is_collection() => Err(args
                .expected(0, "a whole number from 1")
                .hint("`choose(faces)` rolls a die with these faces, and `map(sizes, d)` a die of each size")),
            _ => Err(args.not_whole(0, "a whole number from 1")),
        },
    )
    .mistaken_for("for n dice with s faces, write `sum(n # d(s))`")
    .meaning(&[(2, "for $0 dice with $1 faces, write `sum($0 # d($1))`")])
    .primitive(Primitive::D)
    .giving(Type::Int),
    Builtin::hosted(
        Effect::Draws,
        "roll(text)",
        "One roll of dice notation in a text, which may have whole numbers, `+`, `-`, `*` and parentheses. A number is itself.",
        (r#"roll("2D6 + 1") in 3..13"#, "true"),
        roll,
    )
    .yielding()
    .primitive(Primitive::Roll)
    .giving(Type::Number),
    Builtin::hosted(
        Effect::Draws,
        "choose(a)",
        "A random element of an array, or a key of a dictionary weighted by its value.",
        ("choose({hit: 3, miss: 0})", r#""hit""#),
        choose,
    )
    .mistaken_for("it picks from an array, as in `choose([1, 2])`; `sample(a, n)` picks n, and `combinations(n, k)` counts the ways")
    .meaning(&[
        (2, "write `choose([$all])` for one of these, or `combinations($number$rest)` to count the ways"),
        (2, "write `sample($all)` to pick $1 from an array, or `choose([$all])` for one of these two"),
        (0, "put the choices in an array: `choose([$all])`"),
    ])
    .primitive(Primitive::Choose),
    Builtin::hosted(
        Effect::Draws,
        "chance(p)",
        "True with probability p.",
        ("[chance(0), chance(1)]", "[false, true]"),
        |host, args| {
            let order = |bound| number::compare(&args[0], &Value::Int(bound));
            if !(order(0).is_some_and(|o| o.is_ge()) && order(1).is_some_and(|o| o.is_le())) {
                let error = args
                    .expected(0, "a probability from 0 to 1")
                    .hint("30% is `chance(0.3)`, and one in six is `chance(1 / 6)`");
                return Err(match order(1).is_some_and(|o| o.is_gt()) && order(100).is_some_and(|o| o.is_le()) {
                    true => {
                        let share = number::divide(&args[0], &Value::Int(100))?.brief();
                        error.or_template(format!("$number% is `chance({share})`, and one in $0 is `chance(1 / $0)`"))
                            .or_template("for a percentage, write `chance($0 / 100)`")
                    }
                    false => error,
                });
            }
            host.chance().happens(&args[0]).map(Value::from)
        },
    )
    .primitive(Primitive::Chance)
    .giving(Type::Boolean),
    Builtin::hosted(
        Effect::Draws,
        "shuffle(a)",
        "The cards of an array, or of a dictionary of counts, in a random order.",
        ("sort(shuffle({ace: 1, king: 2}))", r#"["ace", "king", "king"]"#),
        |host, args| {
            let deck = Deck::read(&args)?;
            let size = deck.size();
            Value::array(deck.draw(size, host.chance())?)
        },
    )
    .primitive(Primitive::Shuffle).revising()
    .giving(Type::Array),
    Builtin::hosted(
        Effect::Draws,
        "sample(a, n)",
        "n cards drawn without replacement, from an array or a dictionary of counts.",
        ("len(unique(sample(1..49, 6)))", "6"),
        |host, args| Value::array(draw_cards(host, &args, args.count(1)?, &args[1])?),
    )
    .primitive(Primitive::Sample)
    .giving(Type::Array),
    Builtin::hosted(
        Effect::Draws,
        "deal(a, hands, each)",
        "An array of hands with `each` cards in each, from an array or a dictionary of counts.",
        ("map(deal(1..52, 4, 13), len)", "[13, 13, 13, 13]"),
        deal,
    )
    .primitive(Primitive::Deal)
    .giving(Type::Array),
    Builtin::hosted(
        Effect::Draws,
        "random()",
        "A float from 0 up to but not including 1.",
        ("floor(random())", "0"),
        |host, _| Value::float(host.chance().random()?),
    )
    .mistaken_for("`d(n)` gives a whole number from 1 to n, and `choose(a..b)` one from a to b")
    .meaning(&[(1, "`d(n)` gives a whole number from 1 to n: write `d($first)`"), (2, "`choose($0..$1)` gives a whole number from $0 to $1")])
    .primitive(Primitive::Random)
    .giving(Type::Number),
    Builtin::hosted(
        Effect::Draws,
        "normal(mean, sd)",
        "A float from the bell curve with this mean and standard deviation.",
        ("round(mean(10000 # normal(100, 15)), -1)", "100"),
        |host, args| {
            let finite = |position: usize| args[position].to_f64().filter(|x| x.is_finite());
            let mean = finite(0).ok_or_else(|| args.expected(0, "a number that a float can hold"))?;
            let sd = finite(1).filter(|sd| *sd >= 0.0);
            let sd = sd.ok_or_else(|| args.expected(1, "a number from 0 that a float can hold"))?;
            Value::float(host.chance().normal(mean, sd)?)
        },
    )
    .primitive(Primitive::Normal)
    .giving(Type::Number),
    Builtin::hosted(
        Effect::Interacts,
        "seed(n)",
        "Restarts the generator, so that the rolls after it are the same in every run.",
        ("seed(7); a set 9 # d6; seed(7); same(a, 9 # d6)", "true"),
        |host, args| {
            let seed = args[0].to_whole().and_then(|seed| u64::try_from(seed).ok());
            let seed = seed.ok_or_else(|| args.expected(0, "a whole number from 0 to 2^64 - 1"))?;
            host.chance().reseed(seed);
            Ok(Value::Null)
        },
    )
    .primitive(Primitive::Seed)
    .giving(Type::Null),
];

fn roll(host: &mut dyn Host, mut args: Args) -> Result<Value> {
    match &args[0] {
        Value::Text(text) => host.chance().roll_formula(&Formula::parse(text)?),
        number if number.is_numeric() && !matches!(number, Value::True | Value::False) => {
            Ok(args.take(0))
        }
        other => {
            let error = args.expected(0, "dice in a text, or a number");
            Err(match other {
                Value::Null => error.hint("an empty cell of a table is null"),
                _ if other.is_collection() => error
                    .hint("to roll each, write `map(a, roll)`")
                    .or_template("to roll each, write `map($first, roll)`"),
                _ => error.hint(r#"for example, `roll("2d6 + 1")`"#),
            })
        }
    }
}

fn choose(host: &mut dyn Host, args: Args) -> Result<Value> {
    match &args[0] {
        Value::Array(items) if items.is_empty() => Err(statistics::no_results("choose")),
        Value::Array(items) => Ok(items[host.chance().below(items.len() as u64)? as usize].clone()),
        Value::Dict(weights) => {
            let check = || statistics::check_weights("choose", weights);
            let totals = match weights.len() {
                ..=FEW_WEIGHTS => check().map(|()| None),
                _ => weights.running_totals(check).map(Some),
            }?;
            if let Some(probe) = host.chance().probe() {
                probe.tail = weights.distribution().and_then(|known| known.cut_off);
            }
            Ok(weights.keys()[host.chance().weighted(weights.values(), totals)?].clone())
        }
        Value::Int(_) => Err(args
            .expected(0, "an array or a dictionary of weights")
            .hint("`d(n)` gives a whole number from 1 to n")
            .or_template("`d($first)` gives a whole number from 1 to $0")),
        _ => Err(args.expected_many(0, "an array or a dictionary of weights")),
    }
}

/// `asked` is `wanted` before it was cut down to 64 bits.
fn draw_cards(host: &mut dyn Host, args: &Args, wanted: u64, asked: &Value) -> Result<Vec<Value>> {
    let deck = Deck::read(args)?;
    if wanted > deck.size() {
        let (name, asked, size) = (args.builtin.name, asked.brief(), deck.size());
        return Err(Diagnostic::error(format!(
            "`{name}` cannot draw {asked} cards from a deck of {size}"
        ))
        .tailored(match name {
            "deal" => "cards are not put back; to draw with replacement, write `$1:hands # $2:size # choose($first:a)`".to_owned(),
            _ => format!("cards are not put back; to draw with replacement, write `{asked} # choose($first:a)`"),
        }));
    }
    deck.draw(wanted, host.chance())
}

/// Hand 0 is filled first, then hand 1.
fn deal(host: &mut dyn Host, args: Args) -> Result<Value> {
    let (count, each) = (args.count(1)?, args.count(2)?);
    let asked = number::multiply(&args[1], &args[2])?;
    let mut cards = draw_cards(host, &args, count.saturating_mul(each), &asked)?.into_iter();
    let mut hands = Array::buffer(count)?;
    for hand in 0..count {
        guard::poll_every(hand as usize)?;
        hands.push(Value::array(cards.by_ref().take(each as usize).collect())?);
    }
    Value::array(hands)
}

//! Decisions: where a player chooses, and the strategy that chooses for them.
//!
//! The strategies that are followed are one ordinary value in a hidden global, so studies, threads
//! and snapshots treat them as they do any variable. When a study knows that value, it replaces
//! `decide` with the [`parts`] that the strategy calls for.

mod loose;
pub mod parts;
mod table;

use super::{Args, Builtin, Effect, Primitive, Study, in_out};
use crate::diagnostic::{Diagnostic, Result, bail};
use crate::host::Host;
use crate::value::{Array, Dict, Value};
pub use table::{RESERVED_COLUMNS, Table};

pub const BUILTINS: &[Builtin] = &[
    Builtin::hosted(
        Effect::Decides,
        "decide(options, view, player?)",
        "One of the options, picked by a player who knows only them and the view.",
        (r#"follow(view -> max(view)); decide([1, 2, 3], [2, 1])"#, "2"),
        decide,
    )
    .mistaken_for("the view is all that the player knows, as in `decide([\"roll\", \"hold\"], {points: points})`; write `null` if that is nothing")
    .meaning(&[(1, "the view comes second, and is all that the player knows: write `decide($first, null)` if that is nothing, or a dictionary such as `{points: points}`")])
    .yielding()
    .primitive(Primitive::Decide),
    Builtin::hosted(
        Effect::Follows,
        "follow(strategy, player?)",
        "From now on the player, or everyone, decides by a function of the view or a table of rows. Null opens the seat.",
        (r#"follow([{view: 20, choice: "hold"}]); decide(["roll", "hold"], 20)"#, r#""hold""#),
        |host, args| {
            let in_study = host.in_study();
            *host.strategies() = followed(host.strategies(), &args, in_study)?;
            Ok(Value::Null)
        },
    )
    .yielding()
    .primitive(Primitive::Follow),
    Builtin::study(
        Study::Best,
        "best(e)",
        "The strategy that makes the mean of e largest for each open player, with its `value` and `gap`.",
        ("best({ r set d6; if decide([true, false], r) { r } else { d6 } }).value", "4.25"),
    )
    .yielding(),
];

/// The strategies that are followed: null at first, and then `[everyone's, {player: their own}]`.
/// A strategy is null, a function or a [`Table`].
#[derive(Clone, Copy)]
pub struct Strategies<'a> {
    pub everyone: &'a Value,
    pub own: Option<&'a Dict>,
}

impl<'a> Strategies<'a> {
    pub fn of(held: &'a Value) -> Self {
        match held {
            Value::Array(both) if let [everyone, Value::Dict(own)] = &both[..] => {
                Self { everyone, own: Some(own) }
            }
            _ => Self { everyone: held, own: None },
        }
    }

    pub fn of_player(self, player: &Value) -> &'a Value {
        self.own.and_then(|own| own.get(player)).unwrap_or(self.everyone)
    }
}

/// What `held` becomes by `follow` with these arguments.
fn followed(held: &Value, args: &[Value], in_study: bool) -> Result<Value> {
    let strategy = match &args[0] {
        Value::Null | Value::Function(_) => args[0].clone(),
        Value::Array(rows) if in_study => table::index_once(rows)?,
        Value::Array(rows) => table::index(rows)?,
        Value::Dict(plan) if plan.field("strategy").is_some() => {
            return Err(Diagnostic::error(
                "`follow` needs the strategy, and this is the whole result of `best`",
            )
            .tailored("write `follow($0:plan.strategy$rest:)`"));
        }
        other => {
            return Err(other
                .mismatch("`follow` needs a function, a table of rows or null")
                .hint(r#"for example, `follow(view -> if[view.points < 20, "roll", "hold"])`"#));
        }
    };
    let Some(player) = args.get(1) else {
        return Value::array(vec![strategy, Value::dict([])?]);
    };
    check_data("player", player)?;
    let Strategies { everyone, own } = Strategies::of(held);
    let others = own.into_iter().flat_map(|own| own.iter()).map(|(k, v)| (k.clone(), v.clone()));
    Value::array(vec![everyone.clone(), Value::dict(others.chain([(player.clone(), strategy)]))?])
}

/// A call of `decide`, with its arguments checked.
#[derive(Clone, Copy)]
pub struct Decision<'a> {
    /// At least one, and all different.
    pub options: &'a Array,
    pub view: &'a Value,
    pub player: &'a Value,
}

fn decide(host: &mut dyn Host, mut args: Args) -> Result<Value> {
    let player = args.get(2).cloned().unwrap_or(Value::Int(0));
    let options = checked_options(args.take(0))?;
    if let [only] = &options[..] {
        return Ok(only.clone());
    }
    let decision = Decision::new(&options, &args[1], &player)?;
    let strategy = Strategies::of(host.strategies()).of_player(&player).clone();
    match &strategy {
        Value::Null if host.in_study() => decision.leave_open(host),
        Value::Null => in_out::ask_among(host, &decision.question(args.len() > 2)?, &options),
        Value::Function(_) => {
            let mut given = [args[1].clone(), Value::Array(options.clone())];
            let count = if host.accepts(&strategy, 1) { 1 } else { 2 };
            decision.check(&host.call(&strategy, &mut given[..count])?)
        }
        table => Table::of(table).pick(decision, host.chance()),
    }
}

/// The options without repeats.
fn checked_options(options: Value) -> Result<Array> {
    const FEW: usize = 16;
    check_data("options", &options)?;
    let Value::Array(options) = options else {
        return Err(options
            .mismatch("`decide` needs an array of options")
            .hint(r#"the options come first, as in `decide(["roll", "hold"], view)`"#));
    };
    if options.is_empty() {
        bail!("`decide` has no options to pick from";
            "test for that first, or add an option such as \"pass\"");
    }
    if options.len() <= FEW && (1..options.len()).all(|at| !options[..at].contains(&options[at])) {
        return Ok(options);
    }
    let different: indexmap::IndexSet<&Value, foldhash::fast::FixedState> =
        options.iter().collect();
    Array::new(different.into_iter().cloned().collect())
}

fn check_data(role: &str, value: &Value) -> Result<()> {
    if value.is_data() {
        return Ok(());
    }
    Err(value
        .mismatch(format_args!("the {role} of a decision must be data"))
        .hint("give each quote or function a name, and look it up once the name is picked"))
}

impl<'a> Decision<'a> {
    pub fn new(options: &'a Array, view: &'a Value, player: &'a Value) -> Result<Self> {
        check_data("view", view)?;
        check_data("player", player)?;
        Ok(Self { options, view, player })
    }

    /// The option that `pick` is.
    fn check(self, pick: &Value) -> Result<Value> {
        self.options.iter().find(|option| *option == pick).cloned().ok_or_else(|| self.refuse(pick))
    }

    #[cold]
    fn refuse(self, pick: &Value) -> Diagnostic {
        let options = Value::Array(self.options.clone()).brief();
        Diagnostic::error(format!("the strategy picked {}, which is not an option", pick.brief()))
            .note(format!("the options are {options}, at the view {}", self.view.brief()))
            .hint("a function of two parameters is also given the options: `(view, options) -> …`")
    }

    /// A decision of a player with no strategy, inside a study.
    fn leave_open(self, host: &mut dyn Host) -> Result<Value> {
        if let Some(probe) = host.chance().probe().filter(|probe| probe.trail.is_some()) {
            let asked =
                [Value::Array(self.options.clone()), self.view.clone(), self.player.clone()];
            return probe.decide(asked).map(|answer| self.options[answer as usize].clone());
        }
        bail!("player {} follows no strategy, and a study cannot ask a person", self.player.brief();
            "give one first with `follow(strategy)`, or find the best with `best(…)`")
    }

    fn question(self, names_player: bool) -> Result<String> {
        let entry =
            |(key, value): (&Value, &Value)| Ok(key.to_plain()? + ": " + &value.to_plain()?);
        let view = match self.view {
            Value::Null => "Decide".to_owned(),
            Value::Dict(view) => view.iter().map(entry).collect::<Result<Vec<_>>>()?.join(", "),
            view => view.to_plain()?,
        };
        Ok(if names_player { format!("Player {}: {view}", self.player.to_plain()?) } else { view })
    }
}

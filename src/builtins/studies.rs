//! The studies, which run through the evaluator's hook, and `given`.

use super::{Builtin, Effect, Primitive, Study};
use crate::diagnostic::{Cause, Diagnostic, bail};
use crate::value::Value;

pub const BUILTINS: &[Builtin] = &[
    Builtin::study(
        Study::Simulate,
        "simulate(n, e)",
        "An array of n independent results of e, each from the variables as they stand.",
        ("simulate(1000, 2d6) |> max", "12"),
    ),
    Builtin::study(
        Study::Exact,
        "exact(e)",
        "The distribution of e, worked out without sampling.",
        ("exact(d2 + d2)", "{2:0.25,3:0.5,4:0.25}"),
    ),
    Builtin::study(
        Study::Fractions,
        "fractions(e)",
        "The distribution of e, in exact fractions.",
        ("fractions(2d6 = 7)", "{false:5/6,true:1/6}"),
    ),
    Builtin::study(
        Study::Sweep,
        "sweep(settings, e)",
        "A row with the result of e for each combination of settings, which are pinned.",
        ("sweep({n: 1..2}, n * 10)", r#"[{"n":1,"result":10}, {"n":2,"result":20}]"#),
    ),
    Builtin::hosted(
        Effect::Interacts,
        "replay(k)",
        "Plays trial k of the latest `simulate` again, counting from 1. It prints, and leaves its log and variables.",
        ("games set simulate(100, 3 # d20); same(replay(68), games[67])", "true"),
        |host, args| args.saturating_int(0).and_then(|_| host.replay(&args[0])),
    )
    .yielding(),
    Builtin::hosted(
        Effect::Checks,
        "given(c)",
        "Inside a study, keeps only the games in which c is true.",
        ("fractions({ r set d6; given(r > 4); r })", "{5:1/2,6:1/2}"),
        |host, args| {
            if !host.in_study() {
                bail!("`given` works only inside `simulate`, `exact` or `fractions`";
                    "to stop a game unless something holds, use `assert`");
            }
            if args[0].truth()? {
                return Ok(Value::Null);
            }
            Err(Diagnostic::new(Cause::Rejected, String::new()))
        },
    )
    .primitive(Primitive::Given),
];

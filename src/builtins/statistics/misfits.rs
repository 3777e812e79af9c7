//! Results that are not numbers, among those that a statistic puts in order.
//!
//! All data has one order, so the median of `[8, null, 16]` exists: it is 8. But a blank cell or a
//! word is seldom meant to count as a very small or a very large number.

use super::columns::without_nulls;
use crate::builtins::Args;
use crate::diagnostic::Diagnostic;
use crate::value::Value;

/// For a statistic of the results in its first argument.
pub fn among_results(args: &Args) -> Option<Diagnostic> {
    let name = args.builtin.name;
    match &args[0] {
        Value::Array(results) => warning(name, results.iter(), true),
        Value::Dict(weights) => warning(name, weights.keys(), false),
        _ => None,
    }
}

/// `is_listed` says that the results are in an array, which can be filtered.
pub fn warning<'a>(
    name: &str,
    results: impl Iterator<Item = &'a Value> + Clone,
    is_listed: bool,
) -> Option<Diagnostic> {
    let odd = results.clone().find(|it| !it.is_numeric())?;
    let is_numeral = |it: &Value| it.as_str().is_some_and(|it| it.trim().parse::<f64>().is_ok());
    if !results.clone().any(Value::is_numeric) {
        let numeral = results.clone().find(|it| is_numeral(it))?.describe();
        let message = format!("`{name}` puts {numeral} in order as text, and not as a number");
        let warning = Diagnostic::warning(message);
        return Some(match is_listed && results.clone().all(is_numeral) {
            true => warning
                .tailored(format!("to read the numbers, write `{name}(number($first:a)$rest:)`")),
            false => warning.hint("leave out the words, and read the rest with `number`"),
        });
    }
    let warning = misplaced(name, odd);
    Some(match odd {
        _ if !is_listed => warning.hint("to leave those games out, use `given` inside the study"),
        _ if results.clone().all(|it| it.is_numeric() || it.is_null()) => {
            warning.tailored(without_nulls(name))
        }
        _ => warning.tailored(format!(
            "to leave those out, write `{name}(filter($first:a, x -> type(x) = \"number\")$rest:)`"
        )),
    })
}

/// For the `chosen` one of `keys`, if it won only by not being a number.
pub fn of_extreme<'a>(
    name: &str,
    chosen: &Value,
    mut keys: impl Iterator<Item = &'a Value>,
) -> Option<Diagnostic> {
    let hint = "leave those out with `filter`, or give each a number";
    (!chosen.is_numeric() && keys.any(Value::is_numeric))
        .then(|| misplaced(name, chosen).hint(hint))
}

fn misplaced(name: &str, odd: &Value) -> Diagnostic {
    let side = if odd.is_null() { "less" } else { "more" };
    Diagnostic::warning(format!("`{name}` counts {} as {side} than every number", odd.describe()))
}

//! Pearson's correlation, from exact totals.

use dashu_base::Sign;

use super::Total;
use crate::builtins::{Args, numbers};
use crate::diagnostic::{Result, bail};
use crate::guard;
use crate::value::Value;

pub fn correlation(args: Args) -> Result<Value> {
    let (a, b) = (args.array(0)?, args.array(1)?);
    if a.len() != b.len() {
        bail!("`correlation` needs arrays of one length, but got lengths {} and {}", a.len(), b.len();
            "take both from the same games, as in `correlation(games.turns, games.score)`");
    }
    if a.is_empty() {
        return Err(super::no_results("correlation"));
    }
    let [mut xs, mut ys, mut xxs, mut yys, mut xys] = <[Total; 5]>::default();
    for (step, (x, y)) in a.iter().zip(b.iter()).enumerate() {
        guard::poll_every(step)?;
        if let Some(stray) = [x, y].into_iter().find(|it| !it.is_numeric()) {
            return Err(stray.mismatch("`correlation` works on numbers").hint(
                "keep the rows that have both, with `filter`; a condition counts as 1 or 0",
            ));
        }
        xs.add(x)?;
        ys.add(y)?;
        xxs.add_product([x, x])?;
        yys.add_product([y, y])?;
        xys.add_product([x, y])?;
    }
    // Each of these is the square of the length times a covariance.
    let length = dashu_int::IBig::from(a.len());
    let spread =
        |products: &Total, a: &Total, b: &Total| products.exact() * &length - a.exact() * b.exact();
    let (of_a, of_b, shared) =
        (spread(&xxs, &xs, &xs), spread(&yys, &ys, &ys), spread(&xys, &xs, &ys));
    if let Some(position) = [&of_a, &of_b].iter().position(|spread| spread.is_zero()) {
        bail!("there is no correlation, because every value in `{}` is the same", args.builtin.parameter(position);
            "test `sd(a) > 0` first");
    }
    let size = numbers::square_root(&(shared.sqr() / (of_a * of_b)).canonicalize());
    Value::float(if shared.sign() == Sign::Negative { -size } else { size })
}

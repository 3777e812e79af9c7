//! `floor`, `ceil` and `round`, whose results go back to 32 bits where they fit.

use super::{Calculator, Named, Operation};
use crate::study::lanes::column::{Mask, Pairing, RealFunction, Reals};
use crate::study::lanes::wide::Wide;
use crate::syntax::ast::BinaryOp;
use crate::value::Value;

/// `floor` or `ceil` of one whole number over another, or times a half, a quarter and so on.
pub(super) fn rounded_quotient(
    op: BinaryOp,
    a: &Wide,
    b: &Wide,
    rounds_up: bool,
    lanes: &Mask,
) -> Option<Wide> {
    let (mut dividend, divisor) = match (op, a, b) {
        (BinaryOp::Divide, ..) => (a.ints()?, b.ints()?),
        (_, Wide::Same(Value::Float(factor)), n) | (_, n, Wide::Same(Value::Float(factor))) => {
            let divisor = (1.0 / factor.get()) as i32;
            let is_exact = divisor.count_ones() == 1 && 1.0 / f64::from(divisor) == factor.get();
            (n.ints()?, is_exact.then_some(divisor)?.into())
        }
        _ => return None,
    };
    if rounds_up {
        let slack = divisor.pair(Pairing::Subtract, &1.into(), lanes)?;
        dividend = dividend.pair(Pairing::Add, &slack, lanes)?;
    }
    dividend.floor_divide(&divisor, lanes).map(Wide::from)
}

/// `floor` or `ceil`.
pub(super) fn whole(x: &Wide, rounding: RealFunction, lanes: &Mask) -> Option<Wide> {
    match x {
        Wide::Reals(reals) => Some(narrowed(reals.map(rounding, lanes.width()), lanes)),
        _ => x.ints().map(Wide::from),
    }
}

fn narrowed(wholes: Reals, lanes: &Mask) -> Wide {
    wholes.to_ints(lanes).map_or(Wide::Reals(wholes), Wide::from)
}

impl Calculator {
    /// `round`, which goes by the number as it is written. That differs from rounding the float
    /// only very near a half, so those lanes ask the built-in.
    pub(super) fn round(
        &mut self,
        round: Named,
        x: &Wide,
        places: i32,
        lanes: &Mask,
    ) -> Option<Wide> {
        let scale = f64::from(10_i32.checked_pow(places.try_into().ok()?)?);
        let Wide::Reals(x) = x else { return x.ints().map(Wide::from) };
        let rounded = Reals::from_fn(lanes, |lane| {
            let scaled = x.at(lane) * scale;
            let nearest = (scaled + 0.5_f64.copysign(scaled)) as i32;
            if (scaled - f64::from(nearest)).abs() < 0.499 {
                return f64::from(nearest) / scale;
            }
            let args =
                &mut [Value::finite(x.at(lane)).unwrap_or_default(), Value::Int(places.into())];
            self.on_values(Operation::Builtin(round), args)
                .and_then(|x| x.to_f64())
                .unwrap_or(f64::NAN)
        })?;
        Some(if places == 0 { narrowed(rounded, lanes) } else { Wide::Reals(rounded) })
    }
}

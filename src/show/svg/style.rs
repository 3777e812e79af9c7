//! Colours and markers. No two series differ by hue alone.

use crate::show::chart::Rgb;

pub const PAPER: &str = "#ffffff";
pub const INK: &str = "#1a1a1a";
pub const MUTED: &str = "#595959";
pub const GRID: &str = "#e4e4e4";

/// A bar that gathers many outcomes.
pub const GATHERED: &str = "#999999";

/// Okabe and Ito's palette for colour-blind readers, less its yellow, which is faint on white.
const DISTINCT: [&str; 7] =
    ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000"];

/// Stops of the viridis ramp, for more series than that. It grows steadily lighter.
const RAMP: [Rgb; 5] = [
    Rgb([68, 1, 84]),
    Rgb([62, 74, 137]),
    Rgb([38, 130, 142]),
    Rgb([53, 183, 121]),
    Rgb([181, 222, 43]),
];

/// Paths from a point: a circle, a square, a triangle, a diamond, and a triangle on its tip.
const MARKERS: [&str; 5] = [
    "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
    "m-3.2-3.2h6.4v6.4h-6.4z",
    "m0-4.8l4.4 7.6h-8.8z",
    "m0-4.6l4.6 4.6l-4.6 4.6l-4.6-4.6z",
    "m0 4.8l4.4-7.6h-8.8z",
];

const DASHES: [Option<&str>; 3] = [None, Some("7 3"), Some("2 3")];

pub struct Look {
    pub colour: String,
    pub marker: &'static str,
    pub dashes: Option<&'static str>,
}

/// A look for each of `count` series.
pub fn looks(count: usize) -> Vec<Look> {
    let look = |number: usize| Look {
        colour: match count <= DISTINCT.len() {
            true => DISTINCT[number].to_owned(),
            false => Rgb::along(&RAMP, number as f64 / (count - 1) as f64).to_string(),
        },
        marker: MARKERS[number % MARKERS.len()],
        dashes: DASHES[number / MARKERS.len() % DASHES.len()],
    };
    (0..count).map(look).collect()
}

//! Colours and markers. No two series differ by hue alone.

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
const RAMP: [[f64; 3]; 5] = [
    [68.0, 1.0, 84.0],
    [62.0, 74.0, 137.0],
    [38.0, 130.0, 142.0],
    [53.0, 183.0, 121.0],
    [181.0, 222.0, 43.0],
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
            false => along_ramp(number as f64 / (count - 1) as f64),
        },
        marker: MARKERS[number % MARKERS.len()],
        dashes: DASHES[number / MARKERS.len() % DASHES.len()],
    };
    (0..count).map(look).collect()
}

fn along_ramp(part: f64) -> String {
    let position = part * (RAMP.len() - 1) as f64;
    let stop = (position as usize).min(RAMP.len() - 2);
    let (from, to, beyond) = (RAMP[stop], RAMP[stop + 1], position - stop as f64);
    let [red, green, blue] = [0, 1, 2].map(|at| (from[at] + (to[at] - from[at]) * beyond) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

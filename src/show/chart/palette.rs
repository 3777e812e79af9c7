//! The colours of cells.

#[derive(Clone, Copy, PartialEq)]
pub struct Rgb(pub [u8; 3]);

/// Tints of Okabe and Ito's colours for colour-blind readers, light enough to write on.
pub const TINTS: [Rgb; 8] = [
    Rgb([0xf2, 0x9b, 0x72]),
    Rgb([0xf7, 0xec, 0x79]),
    Rgb([0x7c, 0xc4, 0xee]),
    Rgb([0x5f, 0xcb, 0xa5]),
    Rgb([0xe4, 0xe4, 0xe4]),
    Rgb([0xe0, 0xa9, 0xc8]),
    Rgb([0xf0, 0xc1, 0x5c]),
    Rgb([0xa9, 0xa9, 0xd9]),
];

/// From little to much.
pub const RISING: [Rgb; 3] =
    [Rgb([0xf3, 0xf8, 0xfc]), Rgb([0x7c, 0xb8, 0xde]), Rgb([0x08, 0x4a, 0x85])];

/// From far below a middle to far above it.
pub const DIVERGING: [Rgb; 5] = [
    Rgb([0xb3, 0x4a, 0x00]),
    Rgb([0xf2, 0xb0, 0x70]),
    Rgb([0xf7, 0xf7, 0xf7]),
    Rgb([0x7c, 0xb8, 0xde]),
    Rgb([0x08, 0x4a, 0x85]),
];

impl Rgb {
    /// The colour at `part`, from 0 to 1, of the way through `stops`.
    pub fn along(stops: &[Rgb], part: f64) -> Self {
        let position = part.clamp(0.0, 1.0) * (stops.len() - 1) as f64;
        let stop = (position as usize).min(stops.len() - 2);
        let [from, to] = [stops[stop], stops[stop + 1]].map(|it| it.0.map(f64::from));
        Self([0, 1, 2].map(|at| (from[at] + (to[at] - from[at]) * (position - stop as f64)) as u8))
    }

    /// Whether white is easier to read on it than black.
    pub fn is_dark(self) -> bool {
        let [red, green, blue] = self.0.map(f64::from);
        0.299 * red + 0.587 * green + 0.114 * blue < 125.0
    }
}

impl std::fmt::Display for Rgb {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

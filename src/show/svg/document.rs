//! The shapes of a chart as XML. All text passes through [`escape`] here.

use std::fmt::Write;

use unicode_width::UnicodeWidthChar;

use super::style::{INK, Look, MUTED, PAPER};
use crate::show::label;

pub const WIDTH: f64 = 720.0;
pub const MARGIN: f64 = 24.0;

/// The size of labels.
pub const SMALL: f64 = 12.0;
pub const LINE_HEIGHT: f64 = 15.0;

const FONTS: &str = "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif";

const NARROWEST_EMS: f64 = 0.32;

pub type Point = (f64, f64);

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy)]
pub enum Face {
    Title,
    Label,
    /// Ticks, and the figures under a name.
    Quiet,
    /// The name of an axis.
    Axis,
    /// The same, reading upwards.
    UprightAxis,
    /// A label that rises to the right, above a narrow column.
    Slanted,
    /// On a coloured cell.
    Cell {
        is_light: bool,
        is_bold: bool,
    },
    /// The small print under that.
    CellNote {
        is_light: bool,
    },
}

pub struct Document {
    body: String,
    /// How far down it has been filled.
    pub bottom: f64,
    /// The width to lay it out in.
    pub room: f64,
    /// That, unless a grid needs more.
    pub width: f64,
}

impl Document {
    pub fn new(room: f64) -> Self {
        Self { body: String::new(), bottom: MARGIN, room, width: room }
    }

    /// Text whose middle is at the height of `y`.
    pub fn text(&mut self, (x, y): Point, anchor: Anchor, face: Face, text: &str) {
        if text.is_empty() {
            return;
        }
        let anchor = match anchor {
            Anchor::Start => "",
            Anchor::Middle => r#" text-anchor="middle""#,
            Anchor::End => r#" text-anchor="end""#,
        };
        let ink = |is_light| if is_light { format!(r#" fill="{PAPER}""#) } else { String::new() };
        let face = match face {
            Face::Title => r#" font-size="18" font-weight="bold""#.to_owned(),
            Face::Label => String::new(),
            Face::Quiet => format!(r#" fill="{MUTED}""#),
            Face::Axis => r#" font-size="13""#.to_owned(),
            Face::UprightAxis => {
                format!(r#" font-size="13" transform="rotate(-90 {x:.1} {y:.1})""#)
            }
            Face::Slanted => format!(r#" transform="rotate(-45 {x:.1} {y:.1})""#),
            Face::Cell { is_light, is_bold } => {
                ink(is_light) + if is_bold { r#" font-weight="bold""# } else { "" }
            }
            Face::CellNote { is_light } => ink(is_light) + r#" font-size="10""#,
        };
        let (baseline, text) = (y + 0.35 * SMALL, escape(text));
        self.add(format_args!(r#"<text x="{x:.1}" y="{baseline:.1}"{anchor}{face}>{text}</text>"#));
    }

    /// A rectangle between two corners. A viewer shows `tip` when it is pointed at.
    pub fn bar(&mut self, a: Point, b: Point, colour: &str, tip: &str) {
        let (x, y, width, height) =
            (a.0.min(b.0), a.1.min(b.1), (a.0 - b.0).abs(), (a.1 - b.1).abs());
        let shape = format!(r#"x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}""#);
        self.add(format_args!(
            r#"<rect {shape} fill="{colour}"><title>{}</title></rect>"#,
            escape(tip)
        ));
    }

    /// A rectangle that stands for no number.
    pub fn area(&mut self, (x1, y1): Point, (x2, y2): Point, colour: &str) {
        self.add(format_args!(
            r#"<path d="M{x1:.1} {y1:.1}H{x2:.1}V{y2:.1}H{x1:.1}z" fill="{colour}"/>"#
        ));
    }

    pub fn rule(&mut self, (x1, y1): Point, (x2, y2): Point, colour: &str) {
        self.add(format_args!(r#"<path d="M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}" stroke="{colour}"/>"#));
    }

    pub fn curve(&mut self, points: &[Point], look: &Look) {
        let is_turn = |[a, b, c]: &&[Point; 3]| (b.1 - a.1) * (c.1 - b.1) < 0.0;
        // A jagged line would blot.
        let thickness = if points.array_windows().filter(is_turn).count() > 100 { 1 } else { 2 };
        let points: Vec<_> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        let (points, colour) = (points.join(" "), &look.colour);
        let dashes =
            look.dashes.map(|it| format!(r#" stroke-dasharray="{it}""#)).unwrap_or_default();
        self.add(format_args!(
            r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{thickness}" stroke-linejoin="round"{dashes}/>"#
        ));
    }

    /// A see-through area inside `outline`.
    pub fn band(&mut self, outline: impl Iterator<Item = Point>, colour: &str) {
        let outline = Vec::from_iter(outline.map(|(x, y)| format!("{x:.1} {y:.1}"))).join("L");
        self.add(format_args!(r#"<path d="M{outline}z" fill="{colour}" fill-opacity="0.2"/>"#));
    }

    /// An error bar, upright or level, with a cap at each end.
    pub fn whisker(&mut self, (x1, y1): Point, (x2, y2): Point, colour: &str) {
        let cap = if x1 == x2 { "m-4 0h8m-4 0" } else { "m0-4v8m0-4" };
        self.add(format_args!(
            r#"<path d="M{x1:.1} {y1:.1}{cap}L{x2:.1} {y2:.1}{cap}" fill="none" stroke="{colour}" stroke-width="1.3"/>"#
        ));
    }

    pub fn marker(&mut self, (x, y): Point, look: &Look) {
        let (shape, colour) = (look.marker, &look.colour);
        self.add(format_args!(r#"<path d="M{x:.1} {y:.1}{shape}" fill="{colour}"/>"#));
    }

    pub fn finish(self, title: &str) -> String {
        let (height, title, body) = ((self.bottom + MARGIN).ceil(), escape(title), self.body);
        let width = self.width.ceil();
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="{FONTS}" font-size="{SMALL}" fill="{INK}">
<title>{title}</title>
<rect width="{width}" height="{height}" fill="{PAPER}"/>
{body}</svg>
"#
        )
    }

    fn add(&mut self, element: std::fmt::Arguments) {
        let _ = writeln!(self.body, "{element}");
    }
}

/// About how wide a label is. The reader's font is unknown, so this allows for a wide one.
pub fn measure(text: &str) -> f64 {
    let ems = |character: char| match character {
        ' ' | 'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ';' | '\'' | '!' | '|' => NARROWEST_EMS,
        'f' | 'r' | 't' | '-' | '(' | ')' | '[' | ']' | '/' => 0.41,
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' | '—' => 1.0,
        '=' | '+' | '<' | '>' | '≥' | '≤' | '#' | '&' => 0.84,
        _ if character.is_uppercase() => 0.78,
        _ => [0.0, 0.63, 1.2][character.width().unwrap_or(0).min(2)],
    };
    text.chars().map(ems).sum::<f64>() * SMALL
}

/// Lines of `text` at `size` that fit in `width`.
pub fn wrap(text: &str, size: f64, width: f64, most_lines: usize) -> Vec<String> {
    // However long a label is, only its start can be shown.
    let text = label::shorten(text, most_lines * WIDTH as usize);
    let fits = |lines: &Vec<String>| lines.iter().all(|it| measure(it) * size / SMALL <= width);
    let columns = (width / (NARROWEST_EMS * size)) as usize;
    let mut attempts = (2..=columns).rev().map(|columns| label::wrap(&text, columns, most_lines));
    attempts.find(fits).unwrap_or_else(|| label::wrap(&text, 2, most_lines))
}

/// For text that [`label::visible`] has already rid of what XML cannot hold.
fn escape(text: &str) -> String {
    let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    escaped.replace('"', "&quot;")
}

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
}

pub struct Document {
    body: String,
    /// How far down it has been filled.
    pub bottom: f64,
}

impl Default for Document {
    fn default() -> Self {
        Self { body: String::new(), bottom: MARGIN }
    }
}

impl Document {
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
        let face = match face {
            Face::Title => r#" font-size="18" font-weight="bold""#.to_owned(),
            Face::Label => String::new(),
            Face::Quiet => format!(r#" fill="{MUTED}""#),
            Face::Axis => r#" font-size="13""#.to_owned(),
            Face::UprightAxis => {
                format!(r#" font-size="13" transform="rotate(-90 {x:.1} {y:.1})""#)
            }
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

    pub fn rule(&mut self, (x1, y1): Point, (x2, y2): Point, colour: &str) {
        self.add(format_args!(r#"<path d="M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}" stroke="{colour}"/>"#));
    }

    pub fn curve(&mut self, points: &[Point], look: &Look) {
        let thickness = if points.len() > 200 { 1 } else { 2 };
        let points: Vec<_> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        let (points, colour) = (points.join(" "), &look.colour);
        let dashes =
            look.dashes.map(|it| format!(r#" stroke-dasharray="{it}""#)).unwrap_or_default();
        self.add(format_args!(
            r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{thickness}" stroke-linejoin="round"{dashes}/>"#
        ));
    }

    pub fn marker(&mut self, (x, y): Point, look: &Look) {
        let (shape, colour) = (look.marker, &look.colour);
        self.add(format_args!(r#"<path d="M{x:.1} {y:.1}{shape}" fill="{colour}"/>"#));
    }

    pub fn finish(self, title: &str) -> String {
        let (height, title, body) = ((self.bottom + MARGIN).ceil(), escape(title), self.body);
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" role="img" font-family="{FONTS}" font-size="{SMALL}" fill="{INK}">
<title>{title}</title>
<rect width="{WIDTH}" height="{height}" fill="{PAPER}"/>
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

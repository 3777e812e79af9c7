//! A diagnostic as text for a person: what went wrong, where, what to do, and how the script got
//! there. However large the script, the message or the chain of calls, it stays a screenful.

use anstyle::{AnsiColor, Style};

use super::snippet::{Position, snippet};
use super::tame::tame;
use super::{Call, Cause, Diagnostic, Sources};

/// Of the message, and of the hints or the notes together.
const LINES: usize = 12;

/// Lines for the chain of calls, of which the outermost take [`OUTER_CALLS`].
const CALLS: usize = 8;
const OUTER_CALLS: usize = 2;

/// The most definitions in a cycle of recursion that is folded.
const CYCLE: usize = 6;

const NAME_CHARS: usize = 40;
const LINE_CHARS: usize = 400;

/// Ends in a newline.
pub fn render(diagnostic: &Diagnostic, sources: &Sources, colour: bool) -> String {
    let (title, hue) = match diagnostic.cause {
        Cause::Warning => ("warning", AnsiColor::Yellow),
        Cause::Note => ("note", AnsiColor::Cyan),
        _ => ("error", AnsiColor::Red),
    };
    let style = |hue: AnsiColor| if colour { hue.on_default().bold() } else { Style::new() };
    let mut out = paragraphs(title, style(hue), std::slice::from_ref(&diagnostic.message));
    out += &snippet(diagnostic, sources, colour);
    out += &paragraphs("hint", style(AnsiColor::Green), &diagnostic.hints);
    out += &chain_of_calls(&diagnostic.trace, sources);
    let notes = [&diagnostic.notes[..]].into_iter().chain(diagnostic.excerpts.chunks(1));
    notes.fold(out, |out, notes| out + &paragraphs("note", style(AnsiColor::Cyan), notes))
}

/// Each text after the title, with its later lines indented to match.
fn paragraphs(title: &str, style: Style, texts: &[String]) -> String {
    let lines = texts.iter().flat_map(|text| text.trim_end().split('\n').enumerate());
    let mut out = String::new();
    for (shown, (number, line)) in lines.enumerate() {
        let line = tame(line.trim_end(), LINE_CHARS);
        let indent = " ".repeat(title.len());
        match number {
            _ if shown == LINES || out.len() > 2 * LINE_CHARS => return out + &indent + "  …\n",
            0 => out += &format!("{style}{title}:{style:#} {line}\n"),
            _ => out += &format!("{indent}  {line}\n"),
        }
    }
    out
}

fn chain_of_calls(trace: &[Call], sources: &Sources) -> String {
    let runs = fold(trace);
    let describe = |run: &Run| run.describe(sources);
    if runs.len() <= CALLS {
        return runs.iter().map(describe).collect();
    }
    let (inner, rest) = runs.split_at(CALLS - OUTER_CALLS - 1);
    let (hidden, outer) = rest.split_at(rest.len() - OUTER_CALLS);
    let hidden: usize = hidden.iter().map(|run| run.cycle.len() * run.times).sum();
    let gap = format!("  … {hidden} more calls …\n");
    inner.iter().map(describe).chain([gap]).chain(outer.iter().map(describe)).collect()
}

/// Some calls, and how many times in a row they were made.
struct Run<'a> {
    cycle: &'a [Call],
    times: usize,
}

impl Run<'_> {
    fn describe(&self, sources: &Sources) -> String {
        let names = self.cycle.iter().map(|call| format!("`{}`", tame(&call.name, NAME_CHARS)));
        let mut line = format!("  in {}", names.collect::<Vec<_>>().join(" in "));
        if let Some(position) = self.cycle.last().and_then(|call| Position::of(call.span, sources))
        {
            line += &format!(", from {position}");
        }
        if self.times > 1 {
            line += &format!(" ({} times)", self.times);
        }
        line + "\n"
    }
}

fn fold(mut calls: &[Call]) -> Vec<Run<'_>> {
    let mut runs = Vec::new();
    while !calls.is_empty() {
        let mut cycles = (1..=CYCLE.min(calls.len())).map(|length| {
            let cycle = &calls[..length];
            Run { cycle, times: calls.chunks(length).take_while(|next| *next == cycle).count() }
        });
        let run = cycles.find(|run| run.times > 2).unwrap_or(Run { cycle: &calls[..1], times: 1 });
        calls = &calls[run.cycle.len() * run.times..];
        runs.push(run);
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::{Source, SourceId, Span};

    fn script(text: &str) -> Sources {
        let mut sources = Sources::default();
        sources.add(Source { name: "game.dsl".into(), path: None, text: text.into() });
        sources
    }

    fn span(start: u32, end: u32) -> Span {
        Span { source: SourceId(0), start, end }
    }

    #[test]
    fn any_span_is_safe() {
        let text = "é\r\n\u{200F}♠\t\u{1b}\r\u{2028}x\n";
        let (sources, past_end) = (script(text), text.len() as u32 + 3);
        for (start, end) in (0..past_end).flat_map(|a| (0..past_end).map(move |b| (a, b))) {
            let error =
                Diagnostic::error("no").at(span(start, end)).label(span(end, start), "this");
            let shown = render(&error, &sources, false);
            assert!(shown.contains("game.dsl:") && shown.contains("this"), "{shown}");
            assert!(shown.chars().all(|c| c == '\n' || !c.is_control()), "{shown:?}");
        }
        let elsewhere = Diagnostic::error("no").at(Span { source: SourceId(9), ..span(0, 1) });
        assert_eq!(render(&elsewhere, &sources, false), "error: no\n");
    }

    #[test]
    fn a_huge_diagnostic_is_a_screenful_with_its_true_column() {
        let huge = "x".repeat(100_000);
        let mut error = Diagnostic::error(&huge).at(span(50_000, 90_000));
        for n in 0..20_000 {
            error = error.inside(&huge[..99], span(n, n)).hint("a\nb").label(span(n, n), "c");
        }
        let shown = render(&error, &script(&huge), false);
        assert!(shown.lines().count() <= 45 && shown.len() < 4_000, "{shown}");
        assert!(shown.contains("game.dsl:1:50001"), "{shown}");
    }

    #[test]
    fn recursion_is_folded() {
        let mut error = Diagnostic::error("deep");
        for _ in 0..10_000 {
            error = error.inside("odd", span(0, 1)).inside("even", span(2, 3));
        }
        assert_eq!(
            render(&error.inside("play", span(4, 5)), &script("a\nb\rc"), false),
            "error: deep\n  in `odd` in `even`, from game.dsl:2:1 (10000 times)\n  \
             in `play`, from game.dsl:3:1\n"
        );
    }

    #[test]
    fn colour_changes_nothing_else() {
        let error = Diagnostic::warning("odd").at(span(0, 1)).label(span(2, 3), "why").hint("mend");
        let [plain, coloured] = [false, true].map(|on| render(&error, &script("a\nb"), on));
        assert_ne!(plain, coloured);
        assert_eq!(plain, anstream::adapter::strip_str(&coloured).to_string());
    }
}

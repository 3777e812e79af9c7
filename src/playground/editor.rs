//! The editor's questions, put to the analysis library.

use std::ops::Range;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::console::severity;
use super::page::{self, PageFiles};
use super::{source, text};
use crate::diagnostic::{Diagnostic, Fix, SourceId};
use crate::guard::Guard;
use crate::ide::{self, Analysis, Completion, Live};
use crate::syntax::{self, TokenClass};

/// How long a hover may work on the odds of what is under the pointer.
const ODDS_MILLISECONDS: f64 = 150.0;

/// The UTF-16 offset of each byte of a text, and of its end.
pub struct Offsets(Vec<usize>);

impl Offsets {
    pub fn of(text: &str) -> Self {
        let (mut offsets, mut units) = (Vec::with_capacity(text.len() + 1), 0);
        for character in text.chars() {
            offsets.resize(offsets.len() + character.len_utf8(), units);
            units += character.len_utf16();
        }
        offsets.push(units);
        Self(offsets)
    }

    pub fn range(&self, bytes: Range<usize>) -> [usize; 2] {
        [bytes.start, bytes.end].map(|at| self.0[at.min(self.0.len() - 1)])
    }

    fn byte(&self, units: usize) -> usize {
        self.0.partition_point(|it| *it < units).min(self.0.len() - 1)
    }
}

pub fn answer(question: &str, request: &Json) -> Json {
    let script = text(request, "text");
    let offsets = Offsets::of(script);
    let at = offsets.byte(request["at"].as_u64().unwrap_or(0) as usize);
    let analysis = || Analysis::new(source("script", request), &PageFiles);
    Guard::default().enter(|| match question {
        "colour" => colours(script, &offsets),
        "check" => {
            let report = ide::check(source("script", request), Arc::new(PageFiles));
            let finding = |diagnostic: &Diagnostic| {
                let place = diagnostic.span.and_then(|span| match &report.sources.get(span.source).path {
                    Some(used) => analysis().use_of(used),
                    None => Some(span.range()),
                });
                finding(diagnostic, place.unwrap_or(0..0), script, &offsets)
            };
            report.diagnostics.iter().take(100).map(finding).collect()
        }
        "complete" => match analysis().complete(at, &Live::default()) {
            Completion::Names { typed, candidates } => {
                let candidates = candidates.into_iter().map(|it| {
                    let ide::Description { sort, code, about } = it.description;
                    json!({"name": it.name, "sort": format!("{sort:?}"), "code": code, "about": about})
                });
                json!({"from": offsets.range(typed)[0], "candidates": Vec::from_iter(candidates)})
            }
            Completion::Text { .. } | Completion::Nothing => Json::Null,
        },
        "hover" => {
            let end = page::milliseconds() + ODDS_MILLISECONDS;
            let hover = analysis().hover(at, &Guard::until(move || page::milliseconds() > end));
            hover.map(|it| json!({"place": offsets.range(it.range), "markdown": it.markdown})).into()
        }
        "format" => match ide::format(script, SourceId::default()) {
            Ok(formatted) => (ide::changes(script, &formatted).into_iter())
                .map(|(range, insert)| edit(range, insert, &offsets))
                .collect(),
            Err(_) => Json::Null,
        },
        _ => Json::Null,
    })
}

fn colours(script: &str, offsets: &Offsets) -> Json {
    let names = Live::default();
    let colour = |(range, class): (Range<usize>, TokenClass)| {
        let class = match class {
            TokenClass::Keyword => "keyword",
            TokenClass::Number => "number",
            TokenClass::Dice => "dice",
            TokenClass::Text => "text",
            TokenClass::Comment => "comment",
            TokenClass::Name if names.builtin_ending(&script[..range.end]).is_some() => "builtin",
            TokenClass::Name | TokenClass::Operator => return None,
        };
        Some(json!({"place": offsets.range(range), "class": class}))
    };
    syntax::classify(script).into_iter().filter_map(colour).collect()
}

fn finding(diagnostic: &Diagnostic, place: Range<usize>, script: &str, offsets: &Offsets) -> Json {
    let is_own = |fix: &&Fix| fix.edits.iter().all(|(span, _)| span.source == SourceId::default());
    let fixes = diagnostic.fixes.iter().filter(is_own).map(|fix| {
        let edits = fix.edits.iter().map(|(span, insert)| edit(span.range(), insert, offsets));
        json!({"title": ide::title_of(fix, script), "edits": Vec::from_iter(edits)})
    });
    let lines = [&diagnostic.message].into_iter().chain(&diagnostic.notes).chain(&diagnostic.hints);
    json!({
        "place": offsets.range(place),
        "severity": severity(diagnostic),
        "message": Vec::from_iter(lines.map(String::as_str)).join("\n"),
        "fixes": Vec::from_iter(fixes),
    })
}

fn edit(range: Range<usize>, insert: &str, offsets: &Offsets) -> Json {
    let [from, to] = offsets.range(range);
    json!({"from": from, "to": to, "insert": insert})
}

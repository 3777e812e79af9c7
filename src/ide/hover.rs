//! What is shown for the code under the pointer.

use std::ops::Range;

use super::analysis::{Analysis, ROOT, Symbol};
use super::describe::Description;
use crate::builtins::Builtin;
use crate::guard::Guard;
use crate::library::help;
use crate::syntax::{Kind, Place};

#[derive(Debug)]
pub struct Hover {
    pub range: Range<usize>,
    pub markdown: String,
}

impl Analysis {
    /// `budget` must stop the work of finding odds: see [`Guard::until`].
    pub fn hover(&self, offset: usize, budget: &Guard) -> Option<Hover> {
        let token = self.root().token_at(offset)?;
        let odds = budget.enter(|| self.odds(offset, budget));
        let about = self
            .about_name(offset, token)
            .or_else(|| odds.is_empty().then(|| about_word(token))?);
        let mut sections: Vec<String> = about.into_iter().collect();
        for (number, odds) in odds.iter().enumerate() {
            sections.push(match odds.histogram.as_ref().filter(|_| number == 0) {
                Some(histogram) => format!("{}\n{}", inline(&odds.code), fenced("text", histogram)),
                None => format!("{}: {}", inline(&odds.code), odds.summary),
            });
        }
        let range = token.token().range();
        (!sections.is_empty()).then(|| Hover { range, markdown: sections.join("\n\n") })
    }

    fn about_name(&self, offset: usize, token: Place) -> Option<String> {
        let mention = self.root().names.mention_at(offset).filter(|it| offset < it.range.end);
        match self.member(token).map(Symbol::Builtin).or(mention.map(|it| self.symbol(ROOT, it)))? {
            Symbol::Builtin(builtin) => Some(about_builtin(builtin)),
            symbol => self.describe(symbol).map(|description| description.markdown()),
        }
    }
}

impl Description {
    fn markdown(&self) -> String {
        format!("{}\n{}", fenced("gelt", &self.code), escaped(&self.about)).trim_end().to_owned()
    }
}

fn about_builtin(builtin: &Builtin) -> String {
    let (code, shows) = (builtin.example.code, builtin.example.shows);
    let example = format!("{code}{}{shows}", if builtin.example_prints() { "\n" } else { " → " });
    format!("{}\n{}\n{}", fenced("gelt", builtin.signature), builtin.doc, fenced("text", &example))
}

/// The help for a word or a sign of the language.
fn about_word(token: Place) -> Option<String> {
    let topic = match token.kind() {
        Kind::Dice => "dice",
        Kind::Name if token.previous().kind() == Kind::Dot => return None,
        Kind::Name if !matches!(token.typed(), "quote" | crate::library::MODULE) => return None,
        _ => token.typed(),
    };
    help::about(topic).ok().map(|page| fenced("text", &page))
}

/// A run of backticks that `text` cannot close.
fn backticks(text: &str, fewest: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    "`".repeat(fewest.max(longest + 1))
}

fn fenced(language: &str, text: &str) -> String {
    let fence = backticks(text, 3);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end())
}

pub(super) fn inline(code: &str) -> String {
    let ticks = backticks(code, 1);
    let padding = if ticks.len() > 1 { " " } else { "" };
    format!("{ticks}{padding}{code}{padding}{ticks}")
}

/// A comment is text, so it must not become a link, an image or a tag.
fn escaped(text: &str) -> String {
    text.chars().fold(String::new(), |mut out, c| {
        out.extend("\\`*[]<>#&|~".contains(c).then_some('\\'));
        out.push(c);
        out
    })
}

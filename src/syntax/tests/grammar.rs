//! The files in `grammar/` tell the truth.

use std::collections::BTreeSet;

use serde_json::Value;

use super::ebnf::{Term, Writer, rules};
use super::{assert_round_trip, parse};
use crate::diagnostic::SourceId;
use crate::syntax::layout::Layout;
use crate::syntax::lexer::piece;
use crate::syntax::token::Kind;
use crate::syntax::{KEYWORDS, parser};

/// From the errors for what the grammar says is beyond its rules.
const BEYOND_THE_RULES: &[&str] = &["no faces", "never stop", "for a float", "rerolls no face"];

#[test]
fn scripts_written_by_the_grammar_parse() {
    const SCRIPTS: usize = 3_000;
    let rules = rules();
    let mut writer = Writer::new(&rules, 1);
    let mut sound = 0;
    for _ in 0..SCRIPTS {
        // `d%(n)` is a remainder, and calling a die is refused anyway.
        let script = writer.script().replace("d%(", "d6(").replace("D%(", "D6(");
        let (_, errors) = parser::parse(&script, &Layout::of(&script), SourceId(0));
        for error in errors {
            let is_excused = BEYOND_THE_RULES.iter().any(|words| error.message.contains(words));
            assert!(is_excused, "{script}\n{error:?}");
        }
        if let Ok(statements) = parse(&script, SourceId(0)) {
            assert_round_trip(&statements);
            sound += 1;
        }
    }
    assert!(sound > SCRIPTS / 2, "only {sound} scripts were free of traps");
    for (name, rule) in &rules {
        rule.walk(&mut |term| {
            assert!(writer.used.contains(&std::ptr::from_ref(term)), "{name} never gave {term:?}");
        });
    }
}

#[test]
fn the_grammar_has_every_token_of_the_lexer() {
    let mut kinds = BTreeSet::new();
    for rule in rules().values() {
        rule.walk(&mut |term| {
            if let Term::Text(text) = term {
                kinds.insert(piece(text).0 as u8);
            }
        });
    }
    let spelt =
        (Kind::Gets as u8..=Kind::Semicolon as u8).filter(|kind| *kind != Kind::OpenDict as u8);
    assert_eq!(spelt.filter(|kind| !kinds.contains(kind)).collect::<Vec<_>>(), [0; 0]);
}

#[test]
fn the_keywords_are_the_lexers() {
    let kinds: Vec<u8> = KEYWORDS.iter().map(|word| piece(word).0 as u8).collect();
    assert_eq!(kinds, (Kind::Gets as u8..=Kind::Use as u8).collect::<Vec<_>>());
}

fn json(file: &str) -> Value {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("grammar").join(file);
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

#[test]
fn the_editor_extension_colours_the_keywords() {
    let contributes = &json("package.json")["contributes"];
    assert!(json(contributes["languages"][0]["configuration"].as_str().unwrap()).is_object());
    let grammar = json(contributes["grammars"][0]["path"].as_str().unwrap());
    assert_eq!(grammar["scopeName"], contributes["grammars"][0]["scopeName"]);

    let patterns = grammar["repository"]["keywords"]["patterns"].as_array().unwrap();
    let words = patterns.iter().flat_map(|pattern| {
        let (_, last_group) = pattern["match"].as_str().unwrap().rsplit_once('(').unwrap();
        last_group.trim_end_matches(")\\b").split('|')
    });
    assert_eq!(words.collect::<BTreeSet<_>>(), KEYWORDS.iter().copied().collect());
}

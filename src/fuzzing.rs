//! What the targets in `fuzz/` need from inside the crate. Each function takes any bytes, and
//! panics only if a promise is broken.

use std::sync::Arc;

use crate::chance::{Chance, Replay};
use crate::diagnostic::{Diagnostic, Result, Source, SourceId, Sources, render};
use crate::embed::NoFiles;
use crate::ide::{self, Analysis, Live};
use crate::syntax::ast::Expr;
use crate::syntax::{classify, decode, is_incomplete, is_name, parse, print};
use crate::tree::check::{self, Subject};
use crate::tree::{Program, resolve};
use crate::value::Value;
use crate::world::World;

/// The parts to colour are in order, apart, and made of whole characters.
pub fn lexer(bytes: &[u8]) {
    let Ok(text) = decode(bytes) else { return };
    std::hint::black_box((is_incomplete(&text), is_name(&text)));
    let mut last_end = 0;
    for (part, _) in classify(&text) {
        assert!(last_end <= part.start && !text[part.clone()].is_empty());
        last_end = part.end;
    }
}

/// A script is refused with errors that can be shown, or prints as code that prints the same.
pub fn parser(bytes: &[u8]) {
    let Ok(text) = decode(bytes) else { return };
    let mut program = Program::default();
    let id = add(&mut program.sources, &text);
    let found = parse(&text, id).and_then(|syntax| {
        let once = printed(&syntax);
        assert_eq!(printed(&parse(&once, id).expect(&once)), once);

        let statements = resolve(&syntax, &mut program)?;
        let (scripts, world) =
            ([Subject { syntax: &syntax, statements: &statements }], World::default());
        Ok([check::traps, check::names].map(|check| check(&scripts, &program, &world)).concat())
    });
    for diagnostic in found.unwrap_or_else(|errors| errors) {
        assert!(diagnostic.span.is_some_and(|span| text.get(span.range()).is_some()));
        show(&diagnostic, &program.sources);
    }
}

/// An editor's questions all have answers, and formatting settles at once and keeps the code.
pub fn editor(text: &str) {
    let (id, source) =
        (SourceId(0), || Source { name: "input".into(), path: None, text: text.into() });
    ide::check(source(), Arc::new(NoFiles));
    let analysis = Analysis::new(source(), &NoFiles);
    analysis.outline();
    for third in 1..=3 {
        let offset = text.floor_char_boundary(text.len() * third / 3);
        analysis.complete(offset, &Live::default());
        analysis.signature(offset);
        analysis.definitions(offset);
        let _ = analysis.rename(offset, "z", &[]);
    }
    let Ok(syntax) = parse(text, id) else { return };
    let formatted = ide::format(text, id).expect("what parses can be formatted");
    assert_eq!(printed(&parse(&formatted, id).expect(&formatted)), printed(&syntax));
    assert_eq!(ide::format(&formatted, id).expect(&formatted), formatted);
}

/// A rolls file is refused, or gives only draws that are possible.
pub fn rolls(bytes: &[u8]) {
    let mut sources = Sources::default();
    let id = add(&mut sources, &encoding_rs::UTF_8.decode(bytes).0);
    let draw = |replay| -> Result<()> {
        let mut chance = Chance::seeded(1);
        chance.set_rolls(Some(replay), None);
        assert!((1..=6).contains(&chance.face(1, 6)?));
        chance.happens(&Value::float(0.5)?)?;
        assert!((0.0..1.0).contains(&chance.random()?));
        assert!(chance.normal(0.0, 1.0)?.is_finite());
        assert_ne!(chance.weighted([1, 0, 2].map(Value::Int).iter(), None)?, 1);
        assert!((-1..=1).contains(&chance.face(-1, 3)?));
        assert!(chance.face(1, i64::MAX as u64)? >= 1);
        Ok(())
    };
    if let Err(error) = Replay::new(sources.get(id).clone(), id).and_then(draw) {
        show(&error, &sources);
    }
}

fn printed(code: &[Expr]) -> String {
    code.iter().map(print).collect::<Vec<_>>().join("\n")
}

fn add(sources: &mut Sources, text: &str) -> SourceId {
    sources.add(Source { name: "input".into(), path: None, text: text.into() })
}

fn show(diagnostic: &Diagnostic, sources: &Sources) {
    let shown = render(diagnostic, sources, false);
    assert!(shown.lines().count() < 60 && shown.chars().all(|c| c == '\n' || !c.is_control()));
}

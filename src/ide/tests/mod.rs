//! In these scripts, `‸` marks the cursor.

mod fixes;

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::document::Document;
use super::*;
use crate::diagnostic::{SourceId, Span};
use crate::guard::Guard;
use crate::tree::{self, Action, Local, Node, NodeKind, Program, Role, Variable};

struct Folder;

const FILES: &[(&str, &str)] = &[
    (
        "rules.dsl",
        "/ What each pays /\nante set 2\npay(seat, n: 1) gets seat * n * ante\nuse \"game.dsl\"",
    ),
    ("other.dsl", "use \"rules.dsl\"\nante + pot\npot set 1"),
];

impl Files for Folder {
    fn read(&self, path: &Path, _: usize) -> io::Result<Vec<u8>> {
        let file = FILES.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|(_, text)| text.as_bytes().to_vec()).ok_or(io::ErrorKind::NotFound.into())
    }

    fn write(&self, _: &Path, _: &[u8]) -> io::Result<()> {
        unreachable!("an analysis writes nothing")
    }

    fn identity(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(path.to_owned())
    }
}

fn source(name: &str, text: &str) -> Source {
    Source { name: name.into(), path: Some(name.into()), text: text.into() }
}

fn at(marked: &str) -> (Analysis, usize) {
    let offset = marked.find('‸').unwrap();
    (Analysis::new(source("game.dsl", &marked.replace('‸', "")), &Folder), offset)
}

/// A budget that is the same on any machine.
fn polls(most: usize) -> Guard {
    let count = AtomicUsize::new(0);
    Guard::until(move || count.fetch_add(1, Ordering::Relaxed) > most)
}

/// The candidates that start with what is typed.
fn completions(marked: &str) -> Vec<String> {
    let (analysis, offset) = at(marked);
    let Completion::Names { typed, candidates } = analysis.complete(offset, &Live::default())
    else {
        return Vec::new();
    };
    let names = candidates.into_iter().map(|candidate| candidate.name);
    names.filter(|name| name.starts_with(&analysis.text()[typed.clone()])).collect()
}

#[test]
fn completion_offers_what_is_in_scope_even_in_a_broken_statement() {
    assert_eq!(
        completions("zzg set 1\nf(zza) gets {\n local zzb set 1\n if zz‸"),
        ["zzb", "zza", "zzg"]
    );
    assert_eq!(completions("{ local zza set 1 }; { zz‸; local zzb set 1 }"), [""; 0]);
    assert_eq!(completions("map(hand, zzcard -> 1 + zz‸"), ["zzcard"]);
    assert_eq!(completions("for zzk, [zza] in a { while (zz‸ }"), ["zza", "zzk"]);
    assert_eq!(completions("zzg set 1; \"a \\(zz‸) b\""), ["zzg"]);
    assert_eq!(completions("use \"rules.dsl\"\nant‸"), ["ante"]);
    assert_eq!(completions("use pit\nanal‸"), ["analyze"]);
    for marked in ["/ shuf‸ /", "1 // shuf‸", "\"shuf‸\"", "anal‸", "1.‸"] {
        assert_eq!(completions(marked), [""; 0], "{marked}");
    }
}

#[test]
fn completion_after_a_dot_offers_keys() {
    let records = "hero set {hp: 9, \"ac\": 1}\nfoes set [{size: 2}]\n";
    assert_eq!(completions(&format!("{records}hero.‸")), ["hp", "ac"]);
    assert_eq!(completions(&format!("{records}foes.‸")), ["size"]);
    assert_eq!(completions(&format!("{records}f(x) gets x.s‸")), ["size"]);
    assert_eq!(completions("pit.ana‸"), ["analyze"]);
    assert_eq!(completions("pit set {deep: 1}; pit.‸"), ["deep"]);
}

#[test]
fn a_signature_marks_the_argument_at_the_cursor() {
    let active = |marked: &str| {
        let (analysis, offset) = at(marked);
        let signature = analysis.signature(offset)?;
        Some(signature.description.code[signature.parameters[signature.active?].clone()].to_owned())
    };
    assert_eq!(active("round(‸").unwrap(), "x");
    assert_eq!(active("round(max(1, 2), [3, ‸])").unwrap(), "places?");
    assert_eq!(active("1 |> round(‸)").unwrap(), "places?");
    assert_eq!(active("use \"rules.dsl\"\npay(1, ‸").unwrap(), "n: 1");
    assert_eq!(active("round(mine) gets 1\nround(‸)").unwrap(), "mine");
    assert_eq!(active("round set 1\nround(‸)").unwrap(), "x");
    assert_eq!(active("round(1)‸"), None);
    assert_eq!(active("round(1, 2, ‸)"), None);
}

fn hover(marked: &str) -> String {
    let (analysis, offset) = at(marked);
    analysis.hover(offset, &polls(20_000)).map(|hover| hover.markdown).unwrap_or_default()
}

#[test]
fn a_hover_says_what_a_name_is() {
    assert!(hover("‸round(x)").contains("round(x, places?)"));
    assert!(hover("‸roll(x)").contains("`*`"));
    assert!(hover("pit.‸game").contains("game("));
    assert!(
        hover("use \"rules.dsl\"\nx * ‸ante")
            .starts_with("```gelt\nante set 2\n```\nWhat each pays")
    );
    assert!(hover("f(‸a) gets a / <b>[x](y) /\nf").contains("a parameter"));
    assert!(hover("f(a) gets a / <b>[x](y) /\n‸f").ends_with(r"\<b\>\[x\](y)"));
}

#[test]
fn a_hover_gives_the_odds_of_a_closed_expression() {
    for (marked, wanted) in [
        ("x set ‸2d6 + y", "mean 7,"),
        ("‸2d6", " 7  16.67% █"),
        ("‸d20 + 5 >= 15", "`d20 + 5 >= 15`: true 55% of the time"),
        ("‸4d6kh3 + 1", "`4d6kh3 + 1`: mean 13.2446"),
        ("sum(3 ‸# d6)", "`sum(3 # d6)`\n```text\nmean 10.5,"),
        ("m‸ax(d20, d20)", "mean 13.8"),
        ("bonus set 3\n‸hit gets d6 + bonus", "mean 6.5,"),
        ("roll set d6\nroll ‸- roll", "always `0`"),
        ("roll gets d6\nroll ‸- roll", "mean 0,"),
        ("g gets { n set 0; while d2 = 1 { n += 1 }; n }\n‸g", "mean 1,"),
        ("2 ‸^ 10", "always `1024`"),
    ] {
        assert!(hover(marked).contains(wanted), "{marked}: {}", hover(marked));
    }
}

#[test]
fn a_hover_gives_no_odds_that_the_text_does_not_fix() {
    for marked in [
        "n set 1; n += 1; d6 ‸+ n",
        "n set 1; f gets n set 2; d6 ‸+ n",
        "f(n) gets d6 ‸+ n",
        "d6 ‸+ load(\"n.json\")",
        "g gets { local n set d6; n *= ; n }\n1 ‸+ g",
        "g gets { local n set d6; while true { n += 1 }; n }\n1 ‸+ g",
    ] {
        assert!(!hover(marked).contains("mean") && !hover(marked).contains("always"), "{marked}");
    }
}

fn places(found: impl IntoIterator<Item = Location>) -> Vec<String> {
    found.into_iter().map(|it| format!("{}:{}", it.source.name, it.range.start)).collect()
}

#[test]
fn a_definition_is_found_through_scopes_and_files() {
    let definitions = |marked| {
        let (analysis, offset) = at(marked);
        places(analysis.definitions(offset))
    };
    assert_eq!(definitions("use \"rules.dsl\"\nante set 3; ‸ante"), ["rules.dsl:19"]);
    assert_eq!(definitions("use \"ru‸les.dsl\""), ["rules.dsl:0"]);
    assert_eq!(definitions("f gets n set 1\nn set 0\nn‸"), ["game.dsl:15"]);
    assert_eq!(definitions("n set 0; { local n set ‸n; n }"), ["game.dsl:0"]);
    assert_eq!(definitions("n set 0; { local n set n; ‸n }"), ["game.dsl:17"]);
    assert_eq!(definitions("max set 3; ‸max(1, 2)"), [""; 0]);
}

#[test]
fn a_global_is_found_in_the_files_that_share_it() {
    let others = [Analysis::new(source(FILES[1].0, FILES[1].1), &Folder)];
    let references = |marked| {
        let (analysis, offset) = at(marked);
        places(analysis.references(offset, &others).into_iter().map(|found| found.location))
    };
    let everywhere = ["rules.dsl:19", "rules.dsl:62", "game.dsl:16", "other.dsl:16"];
    assert_eq!(references("use \"rules.dsl\"\n‸ante"), everywhere);
    assert_eq!(references("use \"rules.dsl\"\n‸pot set 2"), ["game.dsl:16"]);
}

fn renamed(marked: &str, new: &str) -> Result<String, String> {
    let (analysis, offset) = at(marked);
    let mut text = analysis.text().to_owned();
    let places = analysis.rename(offset, new, &[]).map_err(|error| error.message.clone())?;
    places.into_iter().rev().for_each(|place| text.replace_range(place.range, new));
    Ok(text)
}

#[test]
fn a_rename_changes_the_variable_and_nothing_else() {
    for (marked, wanted) in [
        (
            "‸n set {n: 1}; n.n += 1; n -> n; \"n \\(n)\" / n /",
            "z set {n: 1}; z.n += 1; n -> n; \"n \\(z)\" / n /",
        ),
        ("‸n set 1; sweep({n: 1..3}, n)", "z set 1; sweep({z: 1..3}, z)"),
        ("f(‸a, b: a) gets a + b; a", "f(z, b: z) gets z + b; a"),
        ("‸sum gets sum a + 1; sum", "z gets sum a + 1; z"),
        ("f(‸count) gets count(a) + count", "f(z) gets count(a) + z"),
        ("f(‸filter) gets filter(a)", "f(z) gets z(a)"),
        ("‸n set 1\nif n > ) { n += 1 }", "z set 1\nif z > ) { z += 1 }"),
    ] {
        assert_eq!(renamed(marked, "z").unwrap(), wanted);
    }
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    for (marked, new, reason) in [
        ("‸a set 1", "d6", "cannot be a name"),
        ("‸a set 1", "str", "cannot be a name"),
        ("‸a set 1; b set 2", "b", "already in use"),
        ("‸a(x) gets sum(x)", "sum", "already in use"),
        ("‸a set 1; f(b) gets a + b", "b", "would mean something else"),
        ("f(‸a) gets a + b", "b", "would mean something else"),
        ("f(‸a, b) gets 1", "b", "would mean something else"),
        ("‸sum([1])", "b", "is a built-in"),
        ("a.‸b", "c", "can be renamed"),
    ] {
        assert!(renamed(marked, new).unwrap_err().contains(reason), "{marked}");
    }
}

#[test]
fn the_outline_nests_definitions_and_lists_a_variable_once() {
    let (analysis, _) = at("‸n set 1; n set 2\nsetup gets { m set 1; f(a) gets a }\ng(b) gets )");
    fn list(headings: &[Heading], text: &str) -> String {
        let entry = |it: &Heading| format!("{}[{}]", &text[it.name.clone()], list(&it.inner, text));
        headings.iter().map(entry).collect()
    }
    assert_eq!(list(&analysis.outline(), analysis.text()), "n[]setup[f[]]g[]");
}

#[test]
fn every_question_has_an_answer_at_every_stage_of_typing() {
    let script = "use \"rules.dsl\"\r\nפ(a, b: 2) gets { / é /\n  for k, [v] in {x: “🎲\\(a.x)”} { local c set a |> pit.game(d6!, y -> y/2) }\n}";
    for (end, _) in script.char_indices() {
        for text in [&script[..end], &script[end..]] {
            let analysis = Analysis::new(source("game.dsl", text), &Folder);
            let offsets = [
                0,
                text.floor_char_boundary(text.len() / 2),
                text.floor_char_boundary(text.len().saturating_sub(1)),
                text.len(),
            ];
            for offset in offsets {
                if let Completion::Names { typed, .. } | Completion::Text { typed, .. } =
                    analysis.complete(offset, &Live::default())
                {
                    assert!(text.get(typed.clone()).is_some() && typed.end == offset, "{text}");
                }
                analysis.signature(offset);
                analysis.hover(offset, &polls(100));
                analysis.definitions(offset);
                let _ = analysis.rename(offset, "z", &[]);
            }
            assert!(
                analysis
                    .outline()
                    .iter()
                    .all(|it| it.whole.start <= it.name.start && it.name.end <= it.whole.end)
            );
        }
    }
}

/// Checks that each name which the resolver reads means the same local here. False if none can be.
fn agrees_with_the_resolver(text: &str) -> bool {
    let (document, mut program) = (Document::new(source("", text)), Program::default());
    let resolved = tree::resolve(&document.parse.statements, &mut program);
    let Some(statements) = resolved.ok().filter(|_| document.parse.errors.is_empty()) else {
        return false;
    };
    let mut frames: Vec<(&Node, &[Local])> = Vec::new();
    for statement in &statements {
        if let Action::Run { body, locals, .. } = &statement.action {
            frames.push((body, locals));
        }
    }
    let units = (0..program.unit_count()).map(|id| program.unit(crate::value::UnitId(id as u32)));
    frames.extend(units.map(|unit| (&unit.body, &unit.locals[..])));
    let mut reads: BTreeSet<(Span, Option<usize>)> = BTreeSet::new();
    for (body, locals) in frames {
        body.walk(&mut |node| match node.kind {
            NodeKind::Read(Variable::Global(_)) => reads.extend([(node.span, None)]),
            NodeKind::Read(Variable::Local(id))
                if locals[id.0 as usize].role != Role::Temporary =>
            {
                reads.insert((node.span, Some(locals[id.0 as usize].span.range().start)));
            }
            _ => {}
        });
    }
    for (span, declared) in reads {
        let mention = document.names.mention_at(span.range().start).unwrap();
        assert_eq!((span.source, mention.local), (SourceId(0), declared), "at {span:?} of {text}");
    }
    true
}

#[test]
fn names_in_whole_scripts_mean_what_they_do_in_a_run() {
    assert!(samples::scripts().iter().filter(|text| agrees_with_the_resolver(text)).count() > 20);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn names_in_any_code_mean_what_they_do_in_a_run(text in samples::expression()) {
        prop_assume!(agrees_with_the_resolver(&format!("{{ {text} }}")));
    }
}

//! `load` reads back what `save` wrote. Values are generated as the code that makes them.

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::Desk;

/// Pieces of text that mean something to a spreadsheet, to `load` or to XML.
const AWKWARD: &[&str] = &[
    "",
    " ",
    "'",
    "\"",
    ",",
    ";",
    "\t",
    "\n",
    "\r",
    "\r\n",
    "=",
    "+",
    "-",
    "@",
    "0",
    "1",
    "007",
    "234",
    ".",
    "e",
    "/",
    "3",
    "true",
    "FALSE",
    "null",
    "#N/A",
    "sep=;",
    "\u{feff}",
    "\0",
    "\u{1a}",
    "\u{a0}",
    "\u{1b}",
    "é",
    "נס",
    "骰",
    "🎲",
    "a",
    "<",
    "&",
    "]]>",
    "PK\u{3}\u{4}",
    "\u{ffff}",
];

fn literal(text: &str) -> String {
    format!("\"{}\"", text.escape_unicode())
}

pub fn text() -> impl Strategy<Value = String> {
    let awkward = vec(select(AWKWARD), 0..4).prop_map(|pieces| pieces.concat());
    prop_oneof![5 => awkward, 1 => any::<String>()].prop_map(|text| literal(&text))
}

pub fn number() -> impl Strategy<Value = String> {
    prop_oneof![
        (-20..20).prop_map(|n| format!("({n})")),
        (-99_999..99_999).prop_map(|n| format!("({n} / 1000)")),
        any::<i128>().prop_map(|n| format!("({n})")),
        (any::<i32>(), -300..280).prop_map(|(n, power)| format!("({n} * 0.7 * 10.5 ^ ({power}))")),
    ]
}

fn boolean() -> impl Strategy<Value = String> {
    any::<bool>().prop_map(|truth| truth.to_string())
}

fn dictionary(entries: impl Iterator<Item = (String, String)>) -> String {
    let entries: Vec<_> = entries.map(|(key, value)| format!("{key}: {value}")).collect();
    format!("{{{}}}", entries.join(", "))
}

fn data() -> impl Strategy<Value = String> {
    let leaf = prop_oneof![Just("null".to_owned()), boolean(), number(), text()];
    leaf.prop_recursive(4, 24, 5, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..5).prop_map(|items| format!("[{}]", items.join(", "))),
            proptest::collection::btree_map(text(), inner, 0..5)
                .prop_map(|entries| dictionary(entries.into_iter())),
        ]
    })
}

/// Rows whose columns each hold one kind, and nulls.
fn table() -> impl Strategy<Value = String> {
    let column = |rows: usize| {
        let of = |cell: BoxedStrategy<String>| {
            vec(prop_oneof![4 => cell, 1 => Just("null".to_owned())], rows)
        };
        prop_oneof![3 => of(text().boxed()), 2 => of(number().boxed()), 1 => of(boolean().boxed())]
    };
    (btree_set(text(), 1..4), 1..5usize).prop_flat_map(move |(names, rows)| {
        vec(column(rows), names.len()).prop_map(move |columns| {
            let cells = |row: usize| columns.iter().map(move |cells| cells[row].clone());
            let row = |row| dictionary(names.iter().cloned().zip(cells(row)));
            format!("[{}]", (0..rows).map(row).collect::<Vec<_>>().join(", "))
        })
    })
}

fn check(code: &str, name: &str) -> Result<(), TestCaseError> {
    let mut desk = Desk::new();
    let file = desk.save(code, name);
    let same = format!(
        r#"[a, b] set [{code}, load("DIR/{name}")]; same([a, stringify(a)], [b, stringify(b)])"#
    );
    prop_assert_eq!(desk.run(&same), Ok("true".to_owned()), "the file is {:?}", file);
    Ok(())
}

pub fn seeded(cases: u32) -> ProptestConfig {
    // `PROPTEST_CASES` asks for a longer run.
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() {
        ProptestConfig::default().cases
    } else {
        cases
    };
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn through_csv(code in table()) {
        check(&code, "a.csv")?;
    }

    #[test]
    fn through_json(code in data()) {
        check(&code, "a.json")?;
    }

    #[test]
    fn through_text(code in text()) {
        check(&code, "a.txt")?;
    }

    #[test]
    fn any_file_is_read_or_refused_with_a_line(pieces in vec(select(AWKWARD), 0..30)) {
        if let Err(message) = Desk::new().load("a.csv", format!("a{}", pieces.concat())) {
            prop_assert!(message.contains("line "), "{}", message);
        }
    }
}

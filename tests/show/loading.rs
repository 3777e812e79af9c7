//! Files as people and their programs save them.

use super::{Desk, assert_refused};

const CLEAN: &str = "name,hp,weight,boss\nOgré,59,1250.5,true\n\"Imp, small\",-7,0.25,false\n";
const ROWS: &str = r#"[{"name":"Ogré","hp":59,"weight":1250.5,"boss":true}, {"name":"Imp, small","hp":-7,"weight":0.25,"boss":false}]"#;

fn csv(bytes: impl AsRef<[u8]>) -> Result<String, String> {
    Desk::new().load("a.csv", bytes)
}

fn json(bytes: impl AsRef<[u8]>) -> Result<String, String> {
    Desk::new().load("a.json", bytes)
}

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes_of).collect()
}

fn encodings(text: &str) -> [Vec<u8>; 6] {
    let marked = format!("\u{feff}{text}");
    [
        text.chars().map(|latin| latin as u8).collect(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
        marked.into(),
    ]
}

#[test]
fn every_layout_in_every_encoding_reads_as_the_clean_file() {
    let german = "name;hp;weight;boss\nOgré;59;1250,5;TRUE\nImp, small;-7;0,25;FALSE\n";
    let layouts = [
        CLEAN.to_owned(),
        CLEAN.trim_end().to_owned(),
        german.to_owned(),
        german.replace("1250,5", "1.250,5"),
        german.replace("1250,5", "1\u{a0}250,5"),
        german.replace(';', "\t"),
        german.replace(';', " ; "),
        format!("sep=;\n{german}"),
        format!("Monsters, second edition\n{german}"),
        format!("Monsters;;;\n;;;\n{german};;;\n"),
        CLEAN.replace("1250.5", "\"1,250.5\""),
        CLEAN.replace("1250.5", "\"1250,5\"").replace("0.25", "\"0,25\""),
        CLEAN.replace("1250.5", "1.2505E+3").replace("59", "+59.0"),
        format!("Monsters\n{CLEAN}"),
        format!("Monsters,,,\n,,,\n{CLEAN}"),
        format!("Monsters, second edition\n{CLEAN}"),
        format!("# Exported: May 4, 2025\n# Source: the wiki\n{CLEAN}"),
        format!("\n\n{}\n   \n,,,\n", CLEAN.replace('\n', "\n\n")),
        CLEAN.replace('\n', ",\n"),
        CLEAN.lines().map(|line| format!(",{line}\n")).collect(),
        " name , hp,weight ,boss\n Ogré ,\t59,1250.5, true\n \"Imp, small\" , -7 ,0.25,false ".into(),
        "\"name\",\"hp\",\"weight\",\"boss\"\n\"Ogré\",\"59\",\"1250.5\",\"true\"\n\"Imp, small\",\"-7\",\"0.25\",\"false\"".into(),
    ];
    let mut desk = Desk::new();
    for layout in layouts {
        for text in ["\n", "\r\n", "\r"].map(|ending| layout.replace('\n', ending)) {
            for bytes in encodings(&text).into_iter().chain([text.clone().into()]) {
                assert_eq!(
                    desk.load("a.CSV", &bytes).as_deref(),
                    Ok(ROWS),
                    "{text:?} as {bytes:?}"
                );
            }
        }
    }
}

#[test]
fn a_column_has_one_kind() {
    for (cells, expected) in [
        ("1|2.5||-3", "[1, 2.5, null, -3]"),
        ("007|12", r#"["007", "12"]"#),
        ("12|n/a", r#"["12", "n/a"]"#),
        ("12|#DIV/0!", r##"["12", "#DIV/0!"]"##),
        ("1|NaN|inf", r#"["1", "NaN", "inf"]"#),
        ("1|12E999", r#"["1", "12E999"]"#),
        ("1|true", r#"["1", "true"]"#),
        ("True||FALSE", "[true, null, false]"),
        ("|", "[null, null]"),
        ("−4|.5|0|－１２．５", "[-4, 0.5, 0, -12.5]"),
        ("1/4|2", "[1/4, 2]"),
        ("1/4|2/2", r#"["1/4", "2/2"]"#),
        ("2d6|50%|2024-05-01", r#"["2d6", "50%", "2024-05-01"]"#),
        ("'12|'=A1|'tis|=A1", r#"["12", "=A1", "'tis", "=A1"]"#),
        ("1.234|2", "[1.234, 2]"),
        ("123456789012345678901234567890", "[123456789012345678901234567890]"),
    ] {
        let rows: String = cells.split('|').map(|cell| format!("a,{cell}\n")).collect();
        let mut desk = Desk::new();
        desk.load("a.csv", format!("name,x\n{rows}")).unwrap();
        assert_eq!(desk.run(r#"load("DIR/a.csv").x"#).unwrap(), expected);
    }
}

#[test]
fn small_and_odd_tables() {
    for (text, expected) in [
        ("", "[]"),
        ("a,b\n", "[]"),
        ("hp\n1,5\n2,5\n", r#"[{"hp":1.5}, {"hp":2.5}]"#),
        ("name\na;b\nc\nd\n", r#"[{"name":"a;b"}, {"name":"c"}, {"name":"d"}]"#),
        ("Title\n\nhp\n3\n", r#"[{"hp":3}]"#),
        (",hp\norc,3\n", r#"[{"key":"orc","hp":3}]"#),
        ("level,1,2\na,3,4\n", r#"[{"level":"a","1":3,"2":4}]"#),
        ("a,b\r\n\"x\r\ny\",5\" nail\r\n", r#"[{"a":"x\ny","b":"5\" nail"}]"#),
        ("a;b\n1,234;0,5\n", r#"[{"a":1.234,"b":0.5}]"#),
        ("a;b\n1,234;0.5\n", r#"[{"a":1234,"b":0.5}]"#),
        ("a;b\n1.234;0,5\n", r#"[{"a":1234,"b":0.5}]"#),
    ] {
        assert_eq!(csv(text).as_deref(), Ok(expected), "{text:?}");
    }
    assert_eq!(csv(b"a\n\x93\x80 5\x94\n").unwrap(), r#"[{"a":"“€ 5”"}]"#);
}

#[test]
fn an_ambiguous_or_broken_csv_names_its_line() {
    for (text, words) in [
        ("a;b\nx;1\ny;1.234\n", r#""1.234" on line 3 could be 1.234 or 1234"#),
        ("a,b\n\nx,\"1,234\"\n", r#""1,234" on line 3 could be 1.234 or 1234"#),
        ("a;b\nx;1.5\ny;2,5\n", r#""1.5" on line 2 and a decimal comma in "2,5" on line 3"#),
        ("a,b\nx,1\ny,2,5\n", "line 3 has 3 cells, but the header on line 1 has 2"),
        ("a,b\nx,1,5\ny,2,5\n", "line 2 has 3 cells"),
        ("a,b,c\n\"x\ny\",1,2\n\nz,3\n", "line 5 has 2 cells"),
        ("a,b\nx,1\n\nc,d,e\n1,2,3\n", "line 4 has 3 cells"),
        ("a,b\nx,1\n\"y,2\nz,3\n", "a quote on line 3 is never closed"),
        ("a;b\n\"x;1\n\"y\";2\n", "a cell on line 2 goes on after its closing quote"),
        ("a,b,a\n1,2,3\n", r#"two columns on line 1 are named "a""#),
        ("a,,c\n1,2,3\n", "column 2, which has no name on line 1"),
        ("1,2\n3,4\n", "line 1 holds numbers"),
        ("name\norc,3\nelf,4\n", "either line 1 or line 2 could be the header"),
        ("Monsters, revised\n\nname,hp\norc,3\n", "either line 1 or line 3"),
    ] {
        for ending in ["\n", "\r\n", "\r"] {
            assert_refused(csv(text.replace('\n', ending)), words);
        }
    }
}

#[test]
fn an_unknown_encoding_is_refused() {
    assert_refused(csv(b"name\nx\n\xf1\0\xe9\n"), "line 3 is not UTF-8");
    assert_refused(csv(b"name\n\xc3\xa9\n\xe9\n"), "line 3 is not UTF-8");
    assert_refused(csv(b"\xff\xfea\0\n\0\0\xd8"), "line 2 is not UTF-16");
    assert_refused(csv(b"PK\x03\x04"), "workbook");
}

#[test]
fn json_and_text_in_every_encoding() {
    for bytes in encodings("{\"é\": [1, 2.50, 1e2, null]}\r\n") {
        assert_eq!(json(bytes).unwrap(), r#"{"é":[1,2.5,100,null]}"#);
    }
    for bytes in encodings("é\r\nb\r\n") {
        assert_eq!(Desk::new().load("a.txt", bytes).unwrap(), r#""é\nb\n""#);
    }
}

#[test]
fn json_keeps_every_digit_and_every_key() {
    let text =
        r#"[-0,18446744073709551616,-9223372036854775809,{"$serde_json::private::Number":"1"}]"#;
    let expected =
        r#"[0, 18446744073709551616, -9223372036854775809, {"$serde_json::private::Number":"1"}]"#;
    assert_eq!(json(text).unwrap(), expected);
}

#[test]
fn broken_json_names_its_line() {
    assert_refused(json("[1,\n2,\n]"), "trailing comma at line 3");
    assert_refused(json("1\n2"), "line 2");
    assert_refused(json(""), "not JSON");
    assert_refused(json("{\"a\":1,\n\"a\":2}"), r#"the key "a" is given twice, on line 2"#);
    assert_refused(json("\n1e999"), "too large for a float, on line 2");
    assert_refused(json("9".repeat(2_000_000)), "digits");
}

#[test]
fn json_is_read_to_the_limit_of_nesting() {
    for (open, close) in [("[", "]"), ("{\"a\":", "}")] {
        let nested = |depth: usize| open.repeat(depth) + "0.5" + &close.repeat(depth);
        let mut desk = Desk::new();
        assert_eq!(desk.load("a.json", nested(1000)).map(|_| ()), Ok(()));
        assert_eq!(desk.save(r#"load("DIR/a.json")"#, "b.json").unwrap(), nested(1000) + "\n");
        assert_refused(json(nested(1001)), "nested more than 1000 deep");
        assert_refused(json(open.repeat(1_000_000)), "nested more than 1000 deep");
    }
}

#[test]
fn a_file_that_cannot_be_read() {
    let mut desk = Desk::new();
    assert_refused(desk.run(r#"load("DIR/none.csv")"#), r#""DIR/none.csv": there is no such file"#);
    assert_refused(desk.load("a.xlsx", ""), "workbook");
    assert_refused(desk.load("a", ""), "extension");
    assert_refused(desk.load("a.svg", ""), "chart");
}

#[test]
fn a_file_may_be_as_large_as_the_limit_and_no_larger() {
    let mut desk = Desk::new();
    let huge = std::fs::File::create(desk.folder.path().join("huge.txt")).unwrap();
    std::io::Write::write_all(&mut &huge, &vec![b'a'; 256 << 20]).unwrap();
    desk.run(r#"assert(len(load("DIR/huge.txt")) = 2^28)"#).unwrap();
    huge.set_len((256 << 20) + 1).unwrap();
    assert_refused(desk.run(r#"load("DIR/huge.txt")"#), "larger than 256 MB");
}

#[test]
fn any_separator_that_is_declared_or_plain() {
    const ROWS: &str = r#"[{"name":"sling","rules":"light, twin","shots":2}, {"name":"club","rules":"a, b","shots":3}]"#;
    let with = |it: &str| "name|rules|shots\nsling|light, twin|2\nclub|a, b|3\n".replace('|', it);
    let mut files = vec![
        ("a.csv", with("|")),
        ("a.csv", with(" | ")),
        ("a.tsv", with("\t")),
        ("a.tsv", with("|")),
    ];
    files.push(("a.csv", format!("Weapons\n{}", with("|").replace('\n', "|\n"))));
    files.extend(
        [":", "^", "|", "\t", "§", "~"].map(|it| ("a.csv", format!("sep={it}\n{}", with(it)))),
    );
    files.extend(
        ["\"sep=;\"", "SEP=;", "sep=;;;"].map(|it| ("a.csv", format!("{it}\r\n{}", with(";")))),
    );
    for (name, text) in files {
        assert_eq!(Desk::new().load(name, &text).as_deref(), Ok(ROWS), "{text}");
    }
    let mut desk = Desk::new();
    desk.load("a.csv", with("!")).ok();
    assert_eq!(desk.run(r#"load("DIR/a.csv", {separator: "!"})"#).unwrap(), ROWS);
    for (name, text, expected) in [
        ("a.csv", "a,b\nx|y|z,1\nu|v|w,2\n", r#"[{"a":"x|y|z","b":1}, {"a":"u|v|w","b":2}]"#),
        ("a.csv", "a\nx|y\nu|v\n", r#"[{"a":"x|y"}, {"a":"u|v"}]"#),
        ("a.csv", "sep=§\na§b\n\"x§y\"§1\n", r#"[{"a":"x§y","b":1}]"#),
        ("a.tsv", "a\nx, y\nu, v\n", r#"[{"a":"x, y"}, {"a":"u, v"}]"#),
        (
            "a.tsv",
            "a\tb\n\"Big\" gun\t\"x\ty\"\n\"odd\t12\"x",
            r#"[{"a":"\"Big\" gun","b":"x\ty"}, {"a":"\"odd","b":"12\"x"}]"#,
        ),
    ] {
        assert_eq!(desk.load(name, text).as_deref(), Ok(expected), "{text}");
    }
}

#[test]
fn a_code_page_is_detected_and_any_doubt_is_named() {
    use encoding_rs::*;
    for (encoding, cells, is_doubted) in [
        (WINDOWS_1252, "„Spaß“", false),
        (WINDOWS_1252, "„Spaß“ und „Größe“\nÄrger", false),
        (WINDOWS_1252, "Crème brûlée\nl’été—déjà\n5 £\n20°", false),
        (WINDOWS_1252, "Señor\n¿Dragón?\nação", false),
        (WINDOWS_1252, "Ogre’s club\nthe giants’ hall", false),
        (WINDOWS_1252, "the “big” one", false),
        (WINDOWS_1252, "Zoë", false),
        (WINDOWS_1252, "Über", false),
        (MACINTOSH, "Zoë", true),
        (MACINTOSH, "Café", true),
        (MACINTOSH, "König\nBär\nSpaß", true),
        (MACINTOSH, "Señor\nDragón", true),
        (MACINTOSH, "Ogre’s club", true),
        (MACINTOSH, "12”\n3–5", true),
        (WINDOWS_1255, "סביבון", true),
        (WINDOWS_1255, "נס\nשם\nפה", true),
        (WINDOWS_1251, "Дракон\nОгр", true),
        (WINDOWS_1253, "Δράκος\nΓίγαντας", true),
        (WINDOWS_1250, "Žluťoučký kůň\npříliš\nměsto\nřeka", true),
        (SHIFT_JIS, "ドラゴン\n竜の剣", true),
    ] {
        let mut desk = Desk::new();
        let text = format!("name\n{cells}\n");
        desk.load("a.csv", encoding.encode(&text).0).unwrap();
        let warnings = desk.warnings();
        assert_eq!(
            desk.run(r#"join(load("DIR/a.csv").name, "/")"#).unwrap(),
            format!("\"{}\"", cells.replace('\n', "/"))
        );
        assert_eq!(
            warnings.contains(&format!("guessed: as {}, line", encoding.name())),
            is_doubted,
            "{cells}: {warnings}"
        );
    }
    for (encoding, word) in [
        (MACINTOSH, "río"),
        (MACINTOSH, "María"),
        (MACINTOSH, "menú"),
        (MACINTOSH, "Éowyn"),
        (MACINTOSH, "épée"),
        (MACINTOSH, "hôtel"),
        (MACINTOSH, "Perú"),
        (MACINTOSH, "naïve"),
        (MACINTOSH, "Ærø"),
        (WINDOWS_1254, "Şövalye"),
        (WINDOWS_1250, "Paweł"),
    ] {
        let mut desk = Desk::new();
        let read = desk.load("a.csv", encoding.encode(&format!("name\n{word}\n")).0).unwrap();
        let warnings = desk.warnings();
        assert!(read.contains(word) || warnings.contains("guessed"), "{word} is read as {read}");
    }
    let mut desk = Desk::new();
    desk.load("a.txt", b"r\x92o").unwrap();
    assert_eq!(desk.run(r#"load("DIR/a.txt", {encoding: "Mac Roman"})"#).unwrap(), r#""río""#);
    assert_refused(desk.run(r#"load("DIR/a.txt", {encoding: "utf-8"})"#), "line 1 is not UTF-8");
}

#[test]
fn totals_and_units_are_loaded_with_a_warning_whose_hint_drops_them() {
    const HEADER: &str = "name,hp,kg\n";
    const BODY: &str = "orc,15,80.5\nimp,3,9\nelf,12,60\n";
    for (above, below, words) in [
        ("", "Total,30,149.5\n", "line 5 seems to hold totals"),
        ("", "\nSumme:,30,\n", "line 6 seems to hold totals"),
        ("", ",30,149.5\n", "line 5 seems to hold totals"),
        ("", "כולם,30,149.5\n", "line 5 seems to hold totals"),
        ("", "Grand total,31,\n", "line 5 seems to hold totals"),
        (
            "",
            "Total,30,150\nAverage,10,49.8\n",
            "line 5 seems to hold totals, and line 6 seems to hold averages",
        ),
        (",points,kg\n", "", "line 2 seems to hold units"),
        (",-,-\n", "", "line 2 seems to hold units"),
        ("text,,(kg)\n", "", "line 2 seems to hold units"),
        ("---,---,---\n", "", "line 2 seems to hold units"),
        (
            ",points,kg\n",
            "Total,30,149.5\n",
            "line 2 seems to hold units, and line 6 seems to hold totals",
        ),
    ] {
        let mut desk = Desk::new();
        let rows = desk.load("a.csv", [HEADER, above, BODY, below].concat()).unwrap();
        let warnings = desk.warnings();
        assert!(
            warnings.contains(words) && rows.matches('{').count() > 3,
            "{above}{below}{warnings}"
        );
        let call = warnings.split('`').find(|part| part.contains("skip")).unwrap();
        assert_eq!(desk.run(&format!("mean({call}.hp)")).unwrap(), "10");
        assert_eq!(desk.warnings(), "");
    }
    let mut desk = Desk::new();
    desk.load("a.csv", "name,hp\na,1\nb,2\nSubtotal,3\nc,4\n").unwrap();
    assert!(desk.warnings().contains("skip: 4"));
    assert_refused(desk.run(r#"load("DIR/a.csv", {skip: 6})"#), "the last row is on line 5");
    for plain in [
        "name,cost\na,1\nb,2\nc,3\n",
        "a,b\n1,1\n2,2\n3,3\n",
        "name,cost\na,1\nb,1\nc,2\nd,4\n",
        "name,cost\nRaid,2\nFeint,5\nTotal War,4\n",
        "name,damage\ndagger,d4\nclub,3\naxe,5\n",
        "name,hp,ac\nghost,n/a,-\norc,3,4\nelf,5,6\n",
    ] {
        desk.load("a.csv", plain).unwrap();
        assert_eq!(desk.warnings(), "", "{plain}");
    }
}

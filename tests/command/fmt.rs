//! `gelt fmt`. The style itself is tested beside the formatter.

use std::fs;
use std::path::Path;

use super::{Folder, pipe};

#[test]
fn files_are_formatted_in_place_unless_they_have_a_syntax_error() {
    let files =
        [("a.dsl", "x set 1+2"), ("broken.dsl", "x set  (1 +"), ("b.dsl", "y\r\n[1,2]\r\n")];
    let folder = Folder::with(&files);
    folder.run(&["fmt", "a.dsl", "broken.dsl", "b.dsl"]).ends(1, "broken.dsl:1");
    assert_eq!(
        files.map(|(name, _)| folder.read(name)),
        ["x set 1 + 2\n", files[1].1, "y\r\n[1, 2]\r\n"]
    );
    folder.run(&["fmt", "absent.dsl", "a.dsl"]).ends(2, "cannot read absent.dsl");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[test]
fn check_names_the_first_line_to_change_and_writes_nothing() {
    let folder = Folder::with(&[("tidy.dsl", "1\n"), ("untidy.dsl", "1\n2\n  3\n")]);
    assert_eq!(folder.run(&["fmt", "--check", "tidy.dsl"]).clean(), "");
    let said = folder.run(&["fmt", "--check", "untidy.dsl", "tidy.dsl"]).ends(1, "");
    assert_eq!(said, "untidy.dsl:3: not formatted\n");
    assert_eq!(folder.read("untidy.dsl"), "1\n2\n  3\n");
}

#[test]
fn standard_input_goes_to_standard_output() {
    assert_eq!(pipe("1+2", &["fmt", "-"]).clean(), "1 + 2\n");
    assert_eq!(pipe("1 + 2\n", &["fmt", "-"]).clean(), "1 + 2\n");
    assert_eq!(pipe("1+", &["fmt", "-"]).ends(1, "<stdin>:1"), "");
    assert_eq!(pipe("1+2", &["fmt", "--check", "-"]).ends(1, ""), "<stdin>:1: not formatted\n");
}

#[test]
fn a_file_keeps_its_encoding() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let folder = Folder::with(&[]);
    for encode in encodings {
        folder.write("a.dsl", encode("\u{FEFF}[\"🎲\",1]"));
        folder.run(&["fmt", "a.dsl"]).clean();
        assert_eq!(fs::read(folder.path().join("a.dsl")).unwrap(), encode("\u{FEFF}[\"🎲\", 1]\n"));
    }
}

#[test]
fn a_script_named_as_a_newer_tool_still_runs() {
    let folder = Folder::with(&[("fmt", "print(1)"), ("lsp", "print(2)"), ("a.dsl", "print(1+2)")]);
    assert_eq!(folder.run(&["fmt"]).clean(), "1\n");
    assert_eq!(folder.run(&["fmt", "a.dsl", "lsp", "-q"]).clean(), "1\n3\n2\n");
    assert_eq!(folder.run(&["lsp", "--seed", "1"]).clean(), "2\n");
    assert_eq!(folder.run(&["fmt", "--check", "a.dsl"]).ends(1, ""), "a.dsl:1: not formatted\n");
}

#[test]
fn the_examples_are_formatted() {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
    let names =
        fs::read_dir(&examples).unwrap().flat_map(|it| it.unwrap().file_name().into_string());
    let scripts: Vec<String> = names.filter(|name| name.ends_with(".dsl")).collect();
    let args: Vec<&str> =
        ["fmt", "--check"].into_iter().chain(scripts.iter().map(String::as_str)).collect();
    assert_eq!(crate::binary::gelt(&examples, &args, "").clean(), "");
}

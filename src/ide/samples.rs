//! Scripts for the tests of this module.

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::select;

/// The examples, and the scripts that test the language.
pub fn scripts() -> Vec<String> {
    fn gather(path: &Path, scripts: &mut Vec<String>) {
        if path.is_dir() {
            fs::read_dir(path).unwrap().for_each(|entry| gather(&entry.unwrap().path(), scripts));
        } else if path.extension().is_some_and(|extension| extension == "dsl") {
            scripts.extend(fs::read_to_string(path));
        }
    }
    let mut scripts = Vec::new();
    for folder in ["examples", "tests/scripts"] {
        gather(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &mut scripts);
    }
    scripts
}

#[rustfmt::skip]
const LEAVES: &[&str] = &[
    "a", "b", "d", "a/b", "a / b", "1", ".5", "d6", "d%", "2d6ro1", "\"é / 🎲\"", "\"\\(a/b)\"", "[]",
    "{}", "f a", "f [b]", "a.b", "a after b",
];

/// Each `@` is filled by an expression.
#[rustfmt::skip]
const FORMS: &[&str] = &[
    "@ + @", "@ - @", "@ / @", "(@/@)", "@ % @", "(@..@)", "(@ .. @ - @)", "-@", "(@ # @)",
    "(not @ and b)", "a[@]", "f(@, @)", "(@ |> f(@))", "[@, @]", "{a: @, (@): @}", "{ @; @ }",
    "{ @\n@ }", "(a -> @)", "((a, b) -> @)", "(a set @)", "(b[@] /= @)", "{ local a set @; @ }",
    "{ local [a, b] set @\n@ }", "(f(a, b: @) gets @)", "quote(@)", "simulate(@, local b set @)",
    "if[@, @, @]", "if @ { @ } else { @ }", "if (local a set @) { @ } else { @ }", "while @ { @ }",
    "for a in @ { @ }", "for b, [a] in @ { @ }",
];

/// Random code of every form, with few names, so that they hide one another.
pub fn expression() -> impl Strategy<Value = String> {
    select(LEAVES).prop_map(str::to_owned).prop_recursive(4, 24, 3, |inner| {
        (select(FORMS), [inner.clone(), inner.clone(), inner]).prop_map(|(form, parts)| {
            parts.iter().fold(form.to_owned(), |text, part| text.replacen('@', part, 1))
        })
    })
}

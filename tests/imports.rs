//! Imports between the crate's top modules point one way.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// For each module, those that it imports, each with a file that does.
type Imports = BTreeMap<String, BTreeMap<String, String>>;

/// The first names of the paths from `crate::` in `source`, outside its comments and its tests.
fn imported(source: &str) -> BTreeSet<String> {
    let source = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code: String = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let mut names = BTreeSet::new();
    for path in code.split("crate::").skip(1) {
        let (mut depth, mut starts) = (0, vec![0]);
        for (at, character) in path.char_indices() {
            depth += i32::from(character == '{') - i32::from(character == '}');
            match (depth, character) {
                (0, _) => break,
                (1, '{' | ',') => starts.push(at + 1),
                _ => {}
            }
        }
        let is_in_name = |character: &char| character.is_alphanumeric() || *character == '_';
        let name = |at: usize| path[at..].trim_start().chars().take_while(is_in_name).collect();
        names.extend(starts.into_iter().map(name).filter(|name: &String| !name.is_empty()));
    }
    names
}

fn gather(path: &Path, module: &str, imports: &mut Imports) {
    if path.file_stem().is_some_and(|name| name == "tests") {
        return;
    }
    if path.is_dir() {
        fs::read_dir(path).unwrap().for_each(|it| gather(&it.unwrap().path(), module, imports));
    } else if path.extension().is_some_and(|kind| kind == "rs") {
        let source = fs::read_to_string(path).unwrap().replace('\r', "");
        let others = imported(&source).into_iter().filter(|name| name != module);
        let uses = others.map(|name| (name, path.display().to_string()));
        imports.entry(module.into()).or_default().extend(uses);
    }
}

/// The imports that are left once modules at either end of a chain have been peeled away.
fn in_cycles(mut imports: Imports) -> Imports {
    loop {
        let before = imports.clone();
        imports.values_mut().for_each(|uses| uses.retain(|name, _| before.contains_key(name)));
        let is_used = |module: &String| before.values().any(|uses| uses.contains_key(module));
        imports.retain(|module, uses| !uses.is_empty() && is_used(module));
        if imports == before {
            return imports;
        }
    }
}

#[test]
fn no_module_imports_one_that_imports_it() {
    let mut imports = Imports::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap() {
        let path = entry.unwrap().path();
        gather(&path, path.file_stem().unwrap().to_str().unwrap(), &mut imports);
    }
    assert_eq!(in_cycles(imports.clone()), Imports::new(), "these imports make a cycle");

    imports.get_mut("value").unwrap().insert("eval".into(), "a mistake".into());
    assert!(in_cycles(imports).contains_key("value"), "a cycle would go unseen");
}

#[test]
fn every_form_of_import_is_seen() {
    let source = "use crate::{a::{x, y}, b};\n// crate::no\nuse crate::c::{z};\ncrate::d::f({ 1 })";
    assert_eq!(Vec::from_iter(imported(source)), ["a", "b", "c", "d"]);
}

//! Lists the files of `examples/` for `gelt examples` to embed.

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=examples");
    let mut names = Vec::new();
    for entry in fs::read_dir("examples")? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let endings = [".dsl", ".csv", ".json", ".txt", ".rolls"];
        if !name.starts_with('.') && endings.iter().any(|ending| name.ends_with(ending)) {
            names.push(name);
        }
    }
    names.sort();
    let mut table = String::new();
    for name in names {
        let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/examples/", {name:?})"#);
        let _ = writeln!(table, "Example {{ file: {name:?}, bytes: include_bytes!({path}) }},");
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    fs::write(folder.join("examples.rs"), format!("&[\n{table}]\n"))
}

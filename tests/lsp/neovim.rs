//! A real client, set up by the lines in the manual.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

#[test]
fn neovim_gets_a_diagnostic_a_completion_a_rename_and_a_format() {
    let Some(neovim) = env::var_os("GELT_NVIM") else {
        return eprintln!("skipped: set GELT_NVIM to a Neovim of version 0.11 or later");
    };
    let home = tempfile::tempdir().unwrap();
    let manual = include_str!("../../docs/editors.md");
    let (setup, _) = manual.split_once("```lua").unwrap().1.split_once("```").unwrap();
    fs::write(home.path().join("init.lua"), setup).unwrap();
    let folder = Path::new(env!("CARGO_BIN_EXE_gelt")).parent().unwrap().to_owned();
    let path = env::var_os("PATH").unwrap_or_default();

    let mut command = Command::new(neovim);
    command.args(["--headless", "-n", "-i", "NONE", "-u", "init.lua", "-l"]);
    command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lsp/neovim.lua"));
    command
        .env("PATH", env::join_paths([folder].into_iter().chain(env::split_paths(&path))).unwrap());
    for place in ["CONFIG", "DATA", "STATE", "CACHE"] {
        command.env(format!("XDG_{place}_HOME"), home.path());
    }
    let run = command.current_dir(&home).output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));

    let read = |name| fs::read_to_string(home.path().join(name)).unwrap();
    assert_eq!(read("rules.dsl"), "קופה set 10\n");
    let game =
        "use \"rules.dsl\"\r\nspin gets {\r\n  [\"🎲 גימל\", קופה + d4]  / take it /\r\n}\r\n";
    assert_eq!(read("game.dsl"), game);
}

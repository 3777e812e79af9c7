//! Seeded scripts and their recorded output, which every release must keep.
//!
//! A failure here is a broken promise. Do not record an output again: add a new script instead.

use crate::binary;

use std::fs;
use std::path::Path;

#[test]
fn a_seed_gives_the_recorded_output_however_it_is_run() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/seeded");
    let mut scripts = 0;
    for entry in fs::read_dir(&folder).unwrap() {
        let script = entry.unwrap().path();
        if script.extension().is_none_or(|extension| extension != "dsl") {
            continue;
        }
        let recorded = fs::read_to_string(script.with_extension("jsonl")).unwrap();
        for how in
            [&["--threads", "1"][..], &["--threads", "3"], &["--no-lanes"], &["--always-compile"]]
        {
            let args = [&["--seed", "1", "--json", script.to_str().unwrap()], how].concat();
            assert_eq!(binary::gelt(&folder, &args, "").clean(), recorded, "{args:?}");
        }
        scripts += 1;
    }
    assert!(scripts >= 3);
}

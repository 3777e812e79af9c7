#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| gelt::fuzzing::editor(text));

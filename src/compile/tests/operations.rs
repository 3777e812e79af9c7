//! Every operator and built-in on sample values, whether or not they suit it.

use super::{Count, compare, no_passes};
use crate::builtins::Effect;
use crate::compile::Assume;

/// Each is typed differently: one kind, a few, or anything.
const SAMPLES: &[&str] = &[
    "[0, 1, 2, 3, -1, -2, 7, 2^53, -2^60, 2^59]",
    "[0.5, -2.5, 3, 0, 1, 0.1, 1e-40, true]",
    r#"["a", "", "b,c", " é ", "12"]"#,
    "[[], [1], [3, 1, 2], [2, 2, 0, -1], [0, 1]]",
    r#"[[true, false], [false, true, true], [0.5, 2], ["b", "a"], [[1, 2], [3, 4]], [[], [[5]]], [null, 1]]"#,
    "[{}, {a: 1, b: 2}, {b: 0, a: 3}, {a: 2}, {1: 2, 0: 1}, {a: 0.5, c: [1]}, tally([1, 1, 3])]",
    "[[{a: 1}, {a: 2, b: 0}], [{b: 1, a: 2}, {a: 2, b: 1}], [{a: [1]}]]",
    r#"[null, true, false, 2, 0, -1, 1.5, "a", [1, 0], ["a"], {a: 1}, number("1/2"), 2^70, 1e300, abs, x -> x > 1, [quote(d2)]]"#,
];

/// The texts are sometimes computed.
const TEXTS: usize = 2;

/// These would take too long or too much room on a huge sample.
const UNBOUNDED: &[&str] =
    &["pad", "deal", "factorial", "combinations", "steps", "round", "^", ".."];

fn check(name: &str, operands: usize, stride: usize, spell: impl Fn(&[String]) -> String) -> Count {
    let mut total = Count::default();
    let rounds = super::programs::rounds() as usize;
    let offset = name.bytes().map(usize::from).sum::<usize>();
    // Unless more rounds are asked for, each name gets a different part of the combinations.
    let chosen =
        (0..SAMPLES.len().pow(operands as u32)).filter(|at| (at + offset) % stride < rounds);
    for combination in chosen {
        let (mut script, mut args) = (String::new(), Vec::new());
        for at in 0..operands {
            let which = combination / SAMPLES.len().pow(at as u32) % SAMPLES.len();
            let huge = [", 2^53, -2^60, 2^59", ", 2^70, 1e300"].into_iter();
            let cut = |sample: String, huge| sample.replace(huge, "");
            let sample =
                huge.filter(|_| UNBOUNDED.contains(&name)).fold(SAMPLES[which].to_owned(), cut);
            script += &format!("s{at} set {sample}\n");
            args.push(match which {
                TEXTS => format!(r#"if[d2 = 1, choose(s{at}), choose(s{at}) + "" + ""]"#),
                _ => format!("choose(s{at})"),
            });
        }
        script += &format!("[{}, d100]", spell(&args));
        let assume = if combination % 3 == 0 { Assume::Nothing } else { Assume::Usual };
        let count = compare(&script, 40, no_passes(), assume);
        (total.good, total.compiled) = (total.good + count.good, total.compiled + count.compiled);
    }
    total
}

#[test]
fn operators_agree() {
    for op in
        ["+", "-", "*", "/", "%", "^", "=", "!=", "<", ">=", "in", "not in", "..", "and", "or"]
    {
        let count = check(op, 2, 7, |args| format!("{} {op} {}", args[0], args[1]));
        assert!(count.compiled * 2 >= count.good, "{op}: {count:?}");
    }
    for form in
        ["-A", "not A", "A.a", "if[A, 1, 2]", "{ r set []; for x in A { r set append(r, x) }; r }"]
    {
        check(form, 1, 1, |args| form.replace('A', &args[0]));
    }
    for form in [
        "A[B]",
        "{ v set A; v.a set B; v }",
        "{ v set A; w set v; v[B] set 5; [v, w] }",
        "{(A): B}",
    ] {
        check(form, 2, 5, |args| form.replace('A', &args[0]).replace('B', &args[1]));
    }
}

#[test]
fn built_ins_agree() {
    let (mut good, mut compiled) = (0, 0);
    let is_tested = Effect::is_self_contained;
    for builtin in crate::library::all().filter(|it| is_tested(it.effect) && it.primitive.is_some())
    {
        for operands in
            (1..=3).filter(|count| builtin.accepts(*count) && !builtin.name.starts_with('#'))
        {
            let stride = [4, 31, 257][operands - 1];
            let count = check(builtin.name, operands, stride, |args| {
                format!("{}({})", builtin.name, args.join(", "))
            });
            (good, compiled) = (good + count.good, compiled + count.compiled);
        }
    }
    assert!(good > 1000 && compiled * 10 >= good * 8, "{compiled} of {good}");
}

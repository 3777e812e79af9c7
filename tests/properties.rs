//! Seeded properties of the language: values are immutable, arithmetic is exact, draws are uniform.

use dashu_int::IBig;
use gelt::Interpreter;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(150) }
}

/// Statements that change `X` and may read `Y`. Each keeps `X` a dictionary of the first shape.
const UPDATES: &[&str] = &[
    "X set Y",
    "X.n += 1",
    "X.row[0] set X.n",
    "X.row[-1] += 7",
    "X.row set Y.row",
    "X.row set X.row * 2",
    "X.row set append(X.row, Y.n)",
    "X.row set update(X.row, 5, 0)",
    "X.row set concat(X.row, [3])",
    "X.row set append(drop(X.row, 1), 8)",
    "X.row set append(remove_at(X.row, 0), 9)",
    "X.row set append(without(X.row, [last(X.row)]), 2)",
    "X.row set reverse(X.row)",
    "X.row set sort(X.row)",
    "X.row set map(X.row, v -> v + 1)",
    "X.grid[0] set Y.row",
    "X.grid[1][0] -= 1",
    "X.grid set [X.row, X.row]",
    "X.log set X.log + X.n",
    "X.log set Y.log",
    "X set merge(X, {n: 4})",
    "X set bump(Y)",
    "for v in X.row { X.row[0] += v % 3 }",
];

const NAMES: [&str; 3] = ["a", "b", "c"];

/// Whole numbers at and around the points where a representation ends.
fn edge() -> impl Strategy<Value = IBig> {
    let bits = prop::sample::select(&[0, 31, 32, 53, 62, 63, 64]);
    (bits, -2..3, prop::sample::select(&[1, -1]))
        .prop_map(|(bits, off, sign)| ((IBig::ONE << bits) + off) * sign)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn an_update_never_shows_through_another_name(
        steps in prop::collection::vec((prop::sample::select(UPDATES), 0..3_usize, 0..3_usize), 1..25),
    ) {
        let mut script = String::from(
            "bump(x) gets { x.row[0] += 1; x }
             a set {n: 1, row: [1, 2], grid: [[1], [2]], log: \"\"}; b set a; c set a\n",
        );
        // The others are remembered as text, since another name would keep every value shared.
        for (update, changed, read) in steps {
            let others = [1, 2].map(|step| format!("stringify({})", NAMES[(changed + step) % 3]));
            let (others, update) = (others.join(" + "), update.replace('X', NAMES[changed]));
            let update = update.replace('Y', NAMES[read]);
            script += &format!("before set {others}; {update}; assert(before = {others})\n");
        }
        let result = Interpreter::with_seed(1).eval(&script);
        prop_assert!(result.is_ok(), "{script}\n{result:?}");
    }

    #[test]
    fn arithmetic_agrees_with_big_integers(a in edge(), b in edge()) {
        let mut cases = vec![
            ("A + B", (&a + &b).to_string()),
            ("A - B", (&a - &b).to_string()),
            ("A * B", (&a * &b).to_string()),
            ("-A", (-&a).to_string()),
            ("A ^ 2", a.pow(2).to_string()),
            ("A < B", (a < b).to_string()),
            ("A = B", (a == b).to_string()),
            ("{ t set A; t += B; t -= 1; t }", (&a + &b - 1_u8).to_string()),
            ("first([A] * [B])", (&a * &b).to_string()),
            ("sum([A, B, A])", (&a + &b + &a).to_string()),
            ("product([A, B])", (&a * &b).to_string()),
            ("abs(A)", a.clone().max(-&a).to_string()),
        ];
        if !b.is_zero() {
            cases.push(("A % B", ((&a % &b + &b) % &b).to_string()));
            cases.push(("A * B / B", a.to_string()));
        }
        let mut gelt = Interpreter::with_seed(1);
        gelt.eval(&format!("a set {a}; b set {b}")).unwrap();
        let (a, b) = (format!("({a})"), format!("({b})"));
        // Variables and constants take different routes through the evaluator.
        for (form, expected) in cases {
            for (left, right) in [("a", "b"), ("a", &*b), (&*a, &*b)] {
                let code = form.replace('A', left).replace('B', right);
                prop_assert_eq!(&gelt.eval(&code).unwrap().to_string(), &expected, "{} with {}, {}", code, a, b);
            }
        }
    }
}

/// Code whose outcomes should be equally likely, and how many there are.
const EVEN_DRAWS: &[(&str, u32)] = &[
    ("d6", 6),
    ("d%", 100),
    ("1dF", 3),
    ("[d6, d6]", 36),
    ("d(7)", 7),
    // A remainder would favour the lowest third, and a multiplication one residue in three.
    ("{ local n set d(3 * 2^61) - 1; [(n - n % 2^61) / 2^61, n % 3] }", 9),
    ("{ local n set d(3 * 2^30) - 1; [(n - n % 2^30) / 2^30, n % 3] }", 9),
    ("choose(1..5)", 5),
    ("choose({a: 0.1, b: 0.1, c: 0, e: 0.1})", 3),
    ("{ local k set choose({1: 1, 2: 3}); if[k = 1, 0, d3] }", 4),
    ("if[chance(0.25), 0, d3]", 4),
    ("floor(random() * 10)", 10),
    // The quartiles of the bell curve.
    ("count(normal(0, 1) > [-0.6744897502, 0, 0.6744897502])", 4),
    ("shuffle(1..4)", 24),
    ("shuffle({a: 2, b: 2, c: 1})", 30),
    ("index_of(shuffle(1..40), 1)", 40),
    ("sample(1..5, 2)", 20),
    ("deal(1..4, 3, 1)", 24),
];

#[test]
fn every_kind_of_draw_is_uniform() {
    const DRAWS: f64 = 40_000.0;
    for (code, outcomes) in EVEN_DRAWS {
        let counts = Interpreter::with_seed(1).eval(&format!("values(tally({DRAWS} # ({code})))"));
        let counts = counts.unwrap().elements().unwrap();
        assert_eq!(counts.len(), *outcomes as usize, "{code}");
        let (expected, freedom) = (DRAWS / f64::from(*outcomes), f64::from(outcomes - 1));
        let squares = counts.iter().map(|count| (count.as_f64().unwrap() - expected).powi(2));
        let chi_squared = squares.sum::<f64>() / expected;
        // Fair draws pass this all but once in a few thousand seeds.
        assert!(
            chi_squared < freedom + 4.0 * (2.0 * freedom).sqrt() + 6.0,
            "{code}: {chi_squared}"
        );
    }
}

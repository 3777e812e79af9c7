//! Random programs, grown from templates in which a capital letter stands for a kind of code.
//!
//! Each variable keeps to one kind, so that most programs run to their end, and every loop ends.

use super::Choices;

const PRELUDE: &str = r#"
a set 3; b set -2; c set 0; x set 0.5; f set false; w set null; xs set [1, 2, 3]; ys set []
r set {hp: 5, gold: 0}; rows set [[0, 1], [2, 3]]; jumps set {1: 5, 4: 2, 6: -1}
twice(n) gets { if n > 4 { return n }; local m set n + d3; c += 1; m * 2 }
plus(k) gets n -> n + k
moves set [n -> n - d2, plus(2), twice]
climb(n) gets if[chance(0.4), climb(n + 1) + n, n]
bump gets { a += d2; if chance(0.3) { return 0 }; b -= 1; b }
"#;

/// The first template of each kind holds no other kind. It is used once the code is deep enough.
#[rustfmt::skip]
const KINDS: &[(char, &[&str])] = &[
    ('V', &["a", "b", "c"]),
    ('K', &["0", "1", "2", "3", "-1", "7"]),
    ('R', &["d6", "d2", "2d6", "(d3 - 2)", "d20", "4d6kh3", "d4!", "2dF", "3d4!dh1"]),
    (
        'N',
        &[
            "a", "V", "V", "V", "K", "K", "R", "R", "R", "(N + N)", "(N - N)", "(N * K)", "(N % d4)",
            "(-N)", "floor(N / d4)", "ceil(N / 2)", "floor(0.5 * N)", "floor(X)", "min(N, N)",
            "max(N, N)", "abs(N)", "sum(L)", "len(L)", "count(L > N)", "count(L, N)",
            "count(L, e -> e > N)", "max(append(L, N))", "if[B, N, N]", "r.hp", "rows[d2 - 1][-d2]",
            "twice(N)", "moves[d3 - 1](N)", "climb(N)", "bump", "get(jumps, N, N)", "(B + B)", "d(1 + abs(N) % 9)", "{ S; N }",
            "reduce(L, (t, e) -> (t * 2 + e) % 1000, N)", "choose(append(L, N))", "sum(d4 # N)",
            "append(L, N)[-1]", "argmax(concat([N], L))", "(V set N)", "U",
        ],
    ),
    // Overflow and errors.
    ('U', &["1", "(N * 1000000000)", "(N * 2^50)", "(V % 99999 * V)", "xs[abs(N) % 3]", "floor(9 / (N + 9))"]),
    ('X', &["x", "N", "random()", "(X + X)", "(N / 3)", "(X * 0.25)", "(X % 1.5)", "sum(L / 7)", "normal(N, 1)"]),
    (
        'B',
        &[
            "f", "(N < N)", "(N = N)", "(N >= K)", "(X > X)", "chance(0.5)", "chance(0.05)", "(B and B)",
            "(B or B)", "(not B)", "(N in L)", "(N in [1, 3])", "(N not in 1..d4)", "any(L = N)",
            "all(L > K)", "(W = W)", "(w != null)", "same(L, L)",
        ],
    ),
    ('W', &["w", "null", "N", "B", "\"a\"", "choose([\"a\", \"b\", 2])", "if[B, W]", "index_of(L, N)", "X"]),
    (
        'L',
        &[
            "xs", "xs", "ys", "ys", "[]", "[N, N]", "(3 # N)", "((d4 - 1) # N)", "(L + N)", "sort(L)",
            "highest(L, 2)", "lowest(L, d3)", "take(append(L, N), 6)", "take(concat(L, L), -5)",
            "drop(L, d2)", "reverse(L)", "filter(L, e -> e > N)", "map(L, e -> e + N)", "shuffle(L)",
            "sample(1..9, d3)", "if[B, L, L]", "unique(L)", "where(L > N)", "xs[xs > N]", "(1..d3)",
            "update([N, N, N], N, d3 - 2)", "rows[d2 - 1]", "sort(L, e -> e % 3)", "map(L, choose(moves))",
        ],
    ),
    (
        'S',
        &[
            "c += 1", "V set N", "V set N", "V += N", "x set X", "f set B", "w set W", "xs set L",
            "ys set L", "r.hp -= N", "r[choose([\"hp\", \"gold\"])] += N", "rows[d2 - 1][d2 - 1] set N",
            "[a, b] set [N, N]", "if len(xs) > 0 { xs[d(len(xs)) - 1] += N }", "if B { S; S }",
            "if B { S } else if B { S } else { S; S }", "for i in 1..d4 { S; c += i; J }",
            "for i in 0..2 { J; S }", "for e in L { a += e; J; S }", "while chance(0.7) { S; J; S }",
            "{ local n set 0; while B and n < 9 { n += 1; J; S } }", "if B { return E }",
            "given(B or chance(0.5))", "str set str + V", "assert(B or d100 > 1)", "c set L[N]",
        ],
    ),
    ('J', &["c -= 1", "if B { break }", "if B { continue }", "if chance(0.1) { return E }", "S"]),
    ('E', &["[a, b, c]", "N", "X", "W", "L", "r", "[a, b, c, x, f, w, xs, ys, r, rows]", "{n: N, l: L}"]),
];

pub fn script(choices: &mut Choices) -> String {
    let reducer = choices.pick(&["", "", "", "tally"]);
    let body = grow("S; S; S; S; S; [E, E]", 4, choices);
    format!("{PRELUDE}{reducer}(simulate(600, {{ {body} }}))")
}

fn grow(template: &str, depth: usize, choices: &mut Choices) -> String {
    let mut code = String::new();
    for letter in template.chars() {
        match KINDS.iter().find(|(kind, _)| *kind == letter) {
            Some((_, templates)) => {
                let is_leaf = "VKR".contains(letter);
                let chosen =
                    if depth == 0 && !is_leaf { templates[0] } else { choices.pick(templates) };
                code += &grow(chosen, depth.saturating_sub(1), choices);
            }
            None => code.push(letter),
        }
    }
    code
}

//! Random programs, grown from templates in which a capital letter stands for a kind of code.
//!
//! Each variable keeps to one kind, so that most programs run to their end, and every loop ends.

use crate::chance::{Key, Stream};

const PRELUDE: &str = r#"
a set 3; b set -2; c set 0; x set 0.5; f set false; w set null; xs set [1, 2, 3]; h set "h"
r set {hp: 5, gold: 0}; pair set [0, 1]; count set 2; seen set [1]; die set quote(d4)
twice(n) gets { if n > 4 { return n }; local m set n + d3; c += 1; m * 2 }
plus(k) gets n -> n + k
loaded(k) gets [quote(d3 + k)]
moves set [n -> n - d2, plus(2), twice, abs]
foes set [{name: "imp", hit: quote(d4)}, {name: "orc", hit: quote({ b += 1; quote(2d6) })}]
say(line) gets str set str + line
climb(n) gets if[chance(0.4), climb(n + 1) + n, n]
tries(n) gets { say(n); if[chance(0.5), n, 1 + tries(n + d2)] }
swap(p, q) gets { for i in 1..2 { if chance(0.3) { return swap(q, p + i) } }; p - q }
ping(n) gets if[chance(0.3), n, pong(n + 1, d2)]
pong(n, k) gets { a += k; if chance(0.3) { return k }; if[k = 1, ping(n), pong(n - 1, 1)] }
again gets { b -= 1; if[chance(0.5), b, again] }
bump gets { a += d2; if chance(0.3) { return 0 }; b -= 1; b }
hurt(unit, n) gets { if n < 0 { return unit }; unit.hp -= n; unit }
repeat(step, n) gets step(step(n))
"#;

/// The first template of each kind holds no other kind. It is used once the code is deep enough.
#[rustfmt::skip]
const KINDS: &[(char, &[&str])] = &[
    ('V', &["a", "b", "c", "count"]),
    ('K', &["0", "1", "2", "3", "-1", "7"]),
    ('R', &["d6", "d2", "2d6", "(d3 - 2)", "4d6kh3", "d4!"]),
    ('N', &[
        "a", "V", "V", "V", "K", "K", "R", "R", "(N + N)", "(K + V)", "(N - N)", "(N * K)", "(V % 3)",
        "((V + K) % 2)", "(-N)", "floor(X)", "max(N, N)", "sum(L)", "len(L)", "count(L > N)",
        "count(L, e -> e > N)", "if[B, N, N]", "r.hp", "r[\"gold\"]", "pair[0]", "pair[-1]", "twice(N)",
        "C(N)", "C(N)", "repeat(C, N)", "climb(N)", "tries(N)", "swap(N, N)", "ping(N)", "again", "bump",
        "bump()", "die", "foes[d2 - 1].hit", "choose(foes.hit)", "first(loaded(N))", "(B + B)",
        "{ S; N }", "reduce(L, (t, e) -> (t * 2 + e) % 100, N)", "sum(d4 # N)", "(V set N)", "len(h)",
        "last(seen)", "len(seen)", "D.hp", "{ local k set N; local g set e -> e + k; k += d2; g(k) }",
        "{ local k set N; local g set e -> e * k; g(N) + k }", "U",
    ]),
    // Errors, and a study within the study.
    ('U', &["1", "xs[abs(N) % 4]", "floor(9 / (N + 9))", "y", "r.armour", "C(N, N)", "sum(simulate(2, N))"]),
    ('C', &["twice", "plus(N)", "choose(moves)", "moves[d4 - 1]", "(e -> e + N)", "if[B, abs, twice]", "moves[1]"]),
    ('X', &["x", "N", "(X + X)", "(N / 3)", "(X * 0.25)", "(x % 2)"]),
    ('B', &[
        "f", "(N < N)", "(K >= N)", "(N = N)", "(X > X)", "chance(0.5)", "(B and B)", "(B or B)",
        "(not B)", "(N in L)", "(N not in 1..d4)", "(w != null)", "(\"ht\" in h)", "(len(h) < 2)",
        "same(take(seen, -2), [1, 1])", "(h[-1] = \"t\")",
    ]),
    ('W', &["w", "null", "N", "B", "T", "if[B, W]", "X", "L", "type(die)"]),
    ('T', &["\"t\"", "choose([\"h\", \"t\"])", "(T + T)", "(T + N)", "(N + T)", "foes[d2 - 1].name", "\"\""]),
    ('D', &["r", "{hp: N, gold: N}", "hurt(D, N)", "if[B, D, D]", "{hp: r.gold, gold: r.hp}"]),
    ('L', &[
        "xs", "xs", "[]", "[N, N]", "(3 # N)", "(L + N)", "sort(L)", "take(append(L, N), 6)", "pair",
        "filter(L, e -> e > N)", "map(L, e -> e + N)", "map(L, C)", "shuffle(L)", "if[B, L, L]",
        "sort(L, e -> e % 3)", "map(foes.hit, q -> q)", "(1..d3)",
    ]),
    ('S', &[
        "c += 1", "V set N", "V set N", "V += N", "c set N + c", "x set X", "f set B", "w set W",
        "xs set L", "r.hp -= N", "r.gold set N", "r set D", "r set hurt(r, N)", "pair[1] += N",
        "pair set [N, pair[0]]", "[a, b] set [N, N]", "[a, b] set pair", "[xs, w] set cut(L, d2)",
        "h set h + T", "h set h + T + N", "h set T", "seen set append(seen, N)", "say(T)", "print(N)",
        "if B { S; S }", "if B { S } else if B { S } else { S; S }", "for i in 1..d4 { S; c += i; J }",
        "for e in L { a += e; J; S }", "for q in foes.hit { b += q }", "while chance(0.6) { S; J; S }",
        "{ local n set 0; while B and n < 5 { n += 1; J; S } }", "if B { return E }", "y set N", "O",
    ]),
    // What is rarer, since it keeps some pass from its work.
    ('O', &[
        "die set quote(d2)", "r[choose([\"hp\", \"gold\"])] += N", "r.armour set N", "pair[d2 - 1] set N",
        "given(B or chance(0.5))", "assert(B or d20 > 1)", "die gets d2 + c", "twice(n) gets n - d2",
        "foes[0].hit set quote(a + d2)", "w set str",
    ]),
    ('J', &["c -= 1", "if B { break }", "if B { continue }", "if chance(0.1) { return E }", "S"]),
    ('E', &["[a, b, c]", "N", "N", "B", "W", "L", "D", "[a, b, c, x, f, w, xs, r, pair, h, seen]"]),
];

pub fn script(seed: u64) -> String {
    let mut stream = Stream::new(Key::from_seed(seed).trial_state(0));
    format!("{PRELUDE}exact({{ {} }})", grow("S; S; S; S; [E, E]", 4, &mut stream))
}

fn grow(template: &str, depth: usize, stream: &mut Stream) -> String {
    let expand = |letter| match KINDS.iter().find(|(kind, _)| *kind == letter) {
        Some((_, templates)) => {
            let choices = if depth == 0 && !"VKR".contains(letter) { 1 } else { templates.len() };
            grow(templates[stream.below(choices as u64) as usize], depth.saturating_sub(1), stream)
        }
        None => letter.to_string(),
    };
    template.chars().map(expand).collect()
}

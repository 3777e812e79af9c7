//! Values of every form that the lanes have, and the operations to try on them.

use super::Choices;

#[rustfmt::skip]
const SINGLES: &[&str] = &[
    "0", "1", "2", "-1", "3", "0.5", "true", "null", "\"a\"", "2147483647", "1e18", "d2", "d3", "d6",
    "(d3 - 1)", "(d7 - 4)", "(-d2)", "d1000", "(d2000000000 - 1000000000)", "(d6 * 1e9)",
    "(d3 * 2^51)", "(d3 - 2147483647)", "(d6 / 2)", "(d6 / 1)", "(random() * 8 - 4)", "chance(0.5)",
    "choose([\"a\", \"b\"])", "choose([null, 1, 2])", "choose([true, false, 0, 1])",
    "choose([\"a\", 0.5])", "choose([1, 2^70])", "(d2000 / 200)", "(n -> n)", "choose([n -> n, n -> 1])",
];

#[rustfmt::skip]
const WHOLES: &[&str] = &[
    "[]", "[1, 2, 3]", "[0.5, 2]", "[true, false, true]", "[\"a\", \"b\"]", "(1..40)", "(3 # d3)",
    "(3 # d3 - 2)", "(2 # d6)", "(7 # d4)", "(20 # d3)", "(d3 # d3)", "((d4 - 1) # d3)", "(d9 # d9 / 2)",
    "(3 # random())", "(3 # d9 * 1e9)", "(3 # chance(0.5))", "(d3 # chance(0.5))", "[d2, 1, true]",
    "[d2, \"a\", null]", "(d3 # choose([\"a\", \"b\"]))", "(2 # 2 # d3)", "(d2 # d3 # d2)",
    "[[1, 2], [3]]", "[d2, [d2, 1]]", "[n -> n, d2]", "(2 # {a: d3, b: d2})", "{a: 1, b: 2}", "{a: d3, b: d3}",
    "{b: d2, a: 1}", "{1: d2, 2: 0, 3: 1}", "{a: chance(0.5), b: [d2]}", "tally(4 # d3)",
    "tally([1, 1, 2])", "tally(3 # choose([\"b\", \"a\", 1]))", "choose([[1], 2])", "choose([{a: 1}, {b: 1}])",
];

/// `A` is mostly an array or a dictionary, `X` mostly a single value, and `Y` either.
#[rustfmt::skip]
const OPERATIONS: &[&str] = &[
    "-Y", "not Y", "Y + Y", "Y - Y", "Y * Y", "Y / Y", "Y % Y", "Y ^ 2", "Y ^ (d5 - 2)", "Y ^ 3", "Y = Y",
    "Y != Y", "Y < Y", "Y <= Y", "Y > Y", "Y >= Y", "{ p set Y; q set Y; p and q }",
    "{ p set Y; q set Y; p or q }", "Y in A", "Y not in A", "Y in X..X", "(X % 9)..(X % 9)", "A[X]", "A[A]",
    "A.a", "if[X, Y, Y]", "if[d2 = 1, Y, Y]", "floor(Y / Y)", "ceil(Y / Y)", "floor(0.25 * Y)",
    "ceil(Y * 0.5)", "floor(X * X)", "abs(Y)", "sign(Y)", "floor(Y)", "ceil(Y)", "round(Y)",
    "round(Y, 0)", "sqrt(Y)", "log(Y)", "log(Y, Y)", "clamp(Y, X, X)", "clamp(Y, 0, 2)", "len(A)", "sum(A)",
    "product(A)", "mean(A)", "cumsum(A)", "count(A)", "count(A, Y)", "any(A)", "all(A)", "min(A)",
    "max(A)", "min(Y, Y)", "max(Y, Y, Y)", "argmin(A)", "argmax(A)", "sort(A)", "lowest(A, X)",
    "highest(A, X)", "tally(A)", "same(Y, Y)", "same(A, A)", "index_of(A, Y)", "where(A)", "unique(A)",
    "first(A)", "last(A)", "update(A, Y, X)", "update(A, Y, A)", "append(A, Y)", "concat(A, A)",
    "concat(A, A, A)", "take(A, X)", "drop(A, X)", "cut(A, X)", "rotate(A, X)", "reverse(A)",
    "remove_at(A, X)", "without(A, Y)", "{ p set A; without(p, take(p, d2)) }", "flatten(A)",
    "transpose(A)", "keys(A)", "values(A)", "get(A, X, Y)", "merge(A, A)", "{(X): Y, a: Y}",
    "map(A, e -> e + X)", "filter(A, e -> e > X)", "count(A, e -> e = X)", "sort(A, e -> X)", "map(A, X)", "X(X)", "X()",
    "reduce(A, (t, e) -> t - e)", "[d(X), d6]", "[choose(A), d6]", "[chance(X), d6]", "normal(X, X)",
    "[shuffle(A), d6]", "[sample(A, X), d6]", "deal(A, d2, 1)", "deal(A, 2, 1)", "(X % 5) # Y",
    "{ p set A; p.a set Y; p }", "{ p set A; p[X][X] set Y; p }", "{ [p, q] set A; q }",
    "{ p set []; for e in A { p set append(p, e) }; p }",
    "{ p set 0; for e in X..X { p += e; if d3 = 1 { break } }; p }",
    "{ p set Y; while d9 > 1 { if d9 = 1 { p set Y } }; p }",
];

/// A trial that does one operation.
pub fn operation(choices: &mut Choices) -> String {
    let template = choices.pick(OPERATIONS);
    let mut operand = |wholes_in_ten| {
        let values = if choices.below(10) < wholes_in_ten { WHOLES } else { SINGLES };
        format!("({{ {} }})", choices.pick(values))
    };
    let fill = |letter| match letter {
        'A' => operand(10),
        'X' => operand(0),
        'Y' => operand(3),
        _ => letter.to_string(),
    };
    template.chars().map(fill).collect()
}

/// Trials that must run wholly on the lanes, with nothing done one lane at a time.
pub const IN_COLUMNS: &[&str] = &[
    "[d6, 3d6, d%, 4dF, 4d6kh3, 2d20kl1, 4d6dl1, d6!, 10d10!kh5, 100d20kh10, d(d6)]",
    "[d2000000000, d(1e9 + d6), sum(1000 # d6), sum(d400 # chance(0.5))]",
    "[11 # d1500000000, if[d3 = 1, 3 # 2d700000000, 3 # 4dF], 0 # d6, 3d600000000kh2, d6]",
    "[choose({a: 1, b: 2.5}), choose([\"x\", \"y\"]), chance(1 / d6), random(), normal(0, 1)]",
    "w set 1; for i in 1..40 { w set w * d2 }; [w, w / 3, w % 7, sqrt(w), floor(1/2 * (w + 1))]",
    "a set d5 # d6; [sum(a), min(a), max(a), count(a > 3), any(a = 1), all(a < 6), 2 in a]",
    "a set d5 # d6; [sort(a), highest(a, 2), lowest(a, d2), update(a, 0, -1), a[d(len(a)) - 1]]",
    "a set 5 # d6; [max(values(tally(a))), argmax(tally(a)), len(unique(a)), a[a > 2], mean(a)]",
    "a set 4 # d6; [map(a, x -> x * d2), filter(a, x -> x > 2), reduce(a, (t, x) -> t * x)]",
    "p set {hp: 9, name: \"ox\"}; while p.hp > 0 { p.hp -= d4 }; p",
    "ps set 3 # {hp: 5}; for t in 1..5 { ps[d3 - 1].hp -= 1 }; ps.hp",
    "won set {a: 0, b: 0}; for t in 1..5 { won[choose([\"a\", \"b\"])] += 1 }; argmax(won)",
    "[[5, 7, 9][d3 - 1], {a: [1], b: [2, 3]}[choose([\"a\", \"b\"])], get({4: 14}, d6, d2)]",
    "winner set null; while winner = null { for p in 0..2 { if d20 = 1 { winner set p; break } } }; winner + 1",
    "r set 2d6; given(r > 10); r",
    "suits set 5 # choose([\"s\", \"h\", \"d\"]); [sort(suits), max(suits), tally(suits), round(random())]",
    "bag set {w: 7, g: 3}; for i in 1..4 { bag set without(bag, sample(bag, 1)) }; bag",
    "plans set [t -> t < 3, t -> t < 9]; t set 0; for p in 0..1 { while plans[p](t) { t += d6 } }; t",
    "deck set shuffle(1..52); t set 0; while t < 60 { t += first(deck); deck set drop(deck, 1) }; t",
    "[count(sample({land: 24, spell: 36}, 7), \"land\"), deal(1..9, 2, 3), sum(3 # random())]",
];

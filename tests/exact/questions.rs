//! Random games on pools and on labels, against listing every pool and playing every game.
//!
//! The pools are large enough to become trellises, which those of [`super::games`] are not. In a
//! phrase, `$` and a letter stands for one of the phrases that [`choices`] gives.

use super::properties::{BRUTE_FORCE, games_to_try, holds, interpreter_with};
use super::spellings::Random;

const POOLS: &[&str] = &[
    "9 # d6",
    "5 # d9",
    "sample(dict(1..9, 3), 5)",
    "concat(4 # d4, 3 # d6, [2, 2])",
    "sample([1,1,1,2,3,3,4,5,5,6,7,8,8,9], 6)",
    "9 # choose({1: 1, 2: 3, 3: 1, 4: 2, 6: 1, 7: 1})",
    "(7 + d2) # d6",
    "concat(3 # d6, sample(dict(1..6, 2), 3))",
    "take(shuffle(dict(1..9, 2)), 5)",
];

const ARRAYS: &[&str] = &[
    "$V",
    "$V",
    "$V",
    "$V[$V > $k]",
    "($V % 3)",
    "($V + $k)",
    "concat(p, q)",
    "highest($V, 4)",
    "filter($V, x -> x != $k)",
    "(10 - $V)",
    "min($V, 4)",
    "unique($V)",
];

/// None of these can tell the order of a pool.
const QUESTIONS: &[&str] = &[
    "sum($P)",
    "max(append($P, 0))",
    "min(append($P, 9))",
    "len(unique($P))",
    "max(append(values(tally($P)), 0))",
    "count(values(tally($P)) = 2)",
    "count($P > $k)",
    "count($P, $k)",
    "sum(highest($P, 3))",
    "sum(lowest($P, $k))",
    "median(append($P, 3))",
    "len($P)",
    "sum(unique($P))",
    "($k in $P)",
    "sum(drop(sort($P), $k))",
    "count(1..6, f -> count($V, f) = $k)",
    "any(1..5, s -> all((s..s + 2) in $V))",
    "sum(map(1..9, f -> f * (count($V = f) > 1)))",
    "argmax(tally(append($V, 2)))",
    "sum(filter($V, x -> count($V, x) > 1))",
    "count($V, x -> x + 1 in $V)",
    "sum(unique($V), x -> count($V, x) % 2)",
    "{ local t set tally($V); local s set 0; for f in keys(t) { if t[f] >= $k { s set s * 2 % 7 + f } }; s }",
    "{ local t set tally($V); get(t, $k, 0) + 2 * ($k + 1 in t) + len(t) }",
    "{ local r set 0; local b set 0; for f in 1..9 { r set if[f in $V, r + 1, 0]; b set max(b, r) }; b }",
    "{ local b set 0; for f in [6, 5, 4, 3, 1] { if count($V = f) >= $k { b set f; break } }; b }",
    "{ local b set 0; for f in 1..7 { if f not in $V { continue }; b += count($V, f - 1) * count($V != f + 1) + n % 2 }; b }",
    "{ local b set 0; for f in 1..6 { b set (2 * b + count(p, f) - count(q, f)) % 5 }; b }",
    "{ local b set 0; for f in sort(unique($V)) { b set (b * 2 + f) % 11 }; b }",
    "{ local b set 0; for f in sort($V) { b set (b * 2 + count($V, f)) % 7 }; b }",
    "{ local b set 0; for f in $V { if f > $k { b += f } }; b }",
    "{ local b set $k; for f in $V { if f < b { b set f } }; b }",
    "{ local b set 0; for f in $V { if f > n % 7 { b set 1 } }; b }",
    "{ local b set 0; local f set 1; while f < 7 { b += count($V, f) > 1; f += $k }; b }",
    "{ local b set 0; for f in 2..5 { if len($V[$V = f]) > 1 or any([f - 1, f + 2] in $V) { b += f } }; b }",
    "count(p, x -> all(q < x))",
    "count(q, x -> any(p >= x))",
    "count(p > max(append(q, 1)))",
    "count(highest(concat(p, [1, 1, 1]), 3) > highest(concat(q, [2, 2, 2]), 3))",
    "count(lowest(concat(p, [3, 4]), 2) <= lowest(concat(q, [3, 3]), 2))",
    "count(sort(p) > sort(7 - p))",
    "sum(sign(sort(p) - sort(p % 4 + 1)))",
    "count(reverse(sort(p)) = reverse(sort(max(p, 3))))",
    "last(sort(append($V, 1)))",
    "($N + $N)",
    "if[$N > $k, $N, $N]",
    "($N % 3)",
    "count($V > $N % 6)",
    "sum(take(sort(values(tally($P))), -2))",
    "len(stringify(sort($P % 3)))",
    "sum($P * 0.5)",
    "reduce(append($V, 1), (a, b) -> b + a) + reduce($V, (a, b) -> min(a, b), 4)",
    "{ local b set 0; for i in 0..len($V) - 1 { if $V[i] > b { b set $V[i] } }; b }",
    "{ local c set 13 # 0; for x in $V { c[x % 13] += 1 }; max(c) + c[$k] }",
    "{ local c set 13 # 0; for x in $V { c[x % 13 - 3] += 1 }; local b set 0; for i in 1..len(c) - 1 { b += c[i] * c[i - 1] }; b }",
    "{ local c set dict(1..5, 0); for x in $V { c[x % 5 + 1] += 1 }; count(values(c), 2) + sum(1..5, i -> i * (c[i] > 1)) + max(c) }",
    "{ local c set map(2..8, f -> count($V, f)); local b set 0; for x in c { b set if[x > 0, b + 1, 0] }; b + c[-1] + any(0..4, s -> all(c[s..s + 2] > 0)) }",
    "{ local c set dict(1..6, map(1..6, f -> count($V = f))); local b set 0; for f in keys(c) { b += f * c[f] % 3 }; for f in c { b += f }; b }",
    "{ local c set map(1..6, f -> count($V, f)); count(0..5, i -> c[i - 1] > c[i]) }",
    "count(0..3, f -> count($V % 4 = f) > 1)",
    "count(0..3, f -> count($V, x -> x % 4 = f) > 1)",
    "count(0..4, f -> len(filter($V, x -> f + 1 = floor(x / 2))) = 2)",
    "any(1..5, s -> all(s..s + $k, f -> f in $V))",
    "count(1..5, s -> any(0..2, j -> count($V + 1, s - j) > 1))",
    "{ local b set 0; for s in 1..6 { for j in [0, 2] { if s + j in $V { b += j + 1 } } }; b }",
    "{ local b set 0; for s in 1..4 { for j in 1..s { b += j in $V } }; b }",
    "count(p, x -> count(q >= x) = 0)",
    "count(q, x -> all(p, y -> x > y))",
    "count(q, x -> not any(p, y -> y <= x))",
    "count(q, x -> count(p < x) = len(p))",
    "count(p, x -> count(q, y -> y > x) >= 1)",
    "count(zip(sort(p), sort(p % 5)), z -> z[0] > z[1])",
    "max(tally(append($V, 2)))",
    "{ local a set 0; local b set 0; for f in unique($V) { local c set count($V, f); if c = 2 { a += f } else { b set max(b, c) } }; a + b }",
    "{ local b set 0; for f in unique($V) { if count($V, f) > b { b set count($V, f) } }; b }",
    "{ local u set unique($V); count(u, x -> count($V, x) > 1) + sum(u, x -> x > min($V)) }",
    "{ local g set {a: 1, b: len($V)}; g set update(merge(g, {b: g.a + $k}), g.b, \"a\"); g.a * 2 + g.b }",
    "{ local h set [1]; local z set 0; while z < 4 { z += $k; h set append(h, z + n % 2) }; count(h, 2) + (3 in h) + sum(h) + count(h > 2) + sum(map([1, 2], f -> f * count(h, f))) + (4 not in h) }",
];

const CHANGES: &[&str] = &[
    "n += $N",
    "n set $N % 4",
    "m set $N",
    "p set $P",
    "q set $P",
    "if $N > $k + 1 { $S }",
    "if $N % 2 = 0 { $S } else { $S }",
    "if len(p) > 1 { p set without(p, max(p)) }",
    "if len(p) > 1 { p set remove_at(p, argmin(p)) }",
    "if len(p) > 0 { p[argmin(p)] set $k }",
    "if len(p) > 0 { p[index_of(p, max(p))] set $k }",
    "p set append(p, $N % 5)",
    "p[p = $k] set 6",
    "p[where(p < $k)] set 5",
    "p set p[where(p > $k)]",
    "for i in 1..2 { $S }",
    "for f in 1..6 { if count(p, f) = 3 { return [f, n] } }",
    "p set sort(p)",
];

const LABELS: &[&str] =
    &["x", "x", "y", "$D", "$D", "$D", "2", "first(append(s, x))", "last(concat([y], s))"];

const SYMMETRIC: &[&str] = &[
    "1",
    "2",
    "c[$L - 1]",
    "u[$L]",
    "get(t, $L, 0)",
    "len(t)",
    "len(s)",
    "count(s, $L)",
    "count(s = $L)",
    "len(unique(s))",
    "max(c)",
    "count(c > 0)",
    "sum(values(u))",
    "max(values(u))",
    "count(c, 0)",
    "sum(c[c > 1])",
    "last(sort(c))",
    "max(append(values(tally(s)), 0))",
    "len(where(c = 1))",
    "count(values(t), v -> v > 1)",
    "sum(map(s, v -> c[v - 1]))",
    "len(stringify(index_of(s, $L)))",
    "$C",
];

/// These tell faces apart, or nearly do.
const TELLING: &[&str] = &[
    "x",
    "c[0]",
    "c[-1]",
    "first(c)",
    "pts[$L - 1]",
    "big[$L]",
    "(x < y)",
    "sum(s)",
    "argmax(c)",
    "first(append(values(t), 0))",
    "first(append(keys(t), 0))",
    "($L in pts)",
    "count(take(c, 4) = [1, 0, 0, 0])",
    "sum(c * (1..len(c)))",
    "get(names, $L, 0)",
    "u[1]",
    "len(\"\" + (x * 4))",
    "c[$L - 2]",
    "(x + 1 = y)",
    "count(s, v -> v > 2)",
    "sum(take(c, 2))",
    "get(t, $L + 1, 0)",
    "($L - 1 in c)",
    "(1 in t)",
    "same(c, reverse(c))",
    "hidden($L)",
    "first(sort(append(s, 9)))",
    "max(append(s, 0))",
    "count(u, 1)",
    "sum(where(c > 0))",
    "min(t[x] set 3, 2)",
];

const TESTS: &[&str] = &[
    "($L = $L)",
    "($L in s)",
    "($L in t)",
    "($L not in s)",
    "($I > 1)",
    "any(c > 1)",
    "all(c > 0)",
    "($L in [1, 3])",
    "($L != 4)",
    "any(s = $L)",
];

const MOVES: &[&str] = &[
    "x set $D",
    "y set $D",
    "c[$L - 1] += 1",
    "c[$L - 1] set $I",
    "t[$L] set get(t, $L, 0) + 1",
    "u[$L] += 1",
    "s set append(s, $L)",
    "if $C { $T }",
    "if $C { $T } else { $T }",
    "n += $I",
    "n set $I",
    "s set unique(s)",
    "s set without(append(s, x), x)",
    "s set take(s, -2)",
    "y set x",
    "for v in s { $T }",
    "for v in 2 # $D { c[v - 1] += 1 }",
    "s set filter(s, v -> v != $L)",
    "if $C { return [n] }",
    "c set c * 2",
    "s set reverse(s)",
];

const TABLES: &str = "
pts set [1, 1, 3, 2]; big set (0..5000) % 3; names set {1: 2, 3: 1}
hidden(v) gets if[v > 2, hidden(v - 2) + 1, v]";

fn choices(symbol: &str, random: &mut Random) -> &'static [&'static str] {
    match symbol {
        "k" => &["1", "2", "2", "3"],
        "D" => &["d(4)", "d(4)", "d(4)", "d(4)", "d(4)", "d(3)"],
        "P" => ARRAYS,
        "N" => QUESTIONS,
        "S" => CHANGES,
        "L" => LABELS,
        "I" => random.pick(&[SYMMETRIC, SYMMETRIC, TELLING]),
        "C" => TESTS,
        "T" => MOVES,
        _ => unreachable!("no phrase has ${symbol}"),
    }
}

/// `$V` is the same variable throughout one phrase.
fn grow(phrase: &str, depth: usize, random: &mut Random) -> String {
    let phrase = phrase.replace("$V", random.pick(&["p", "p", "p", "q"]));
    let mut pieces = phrase.split('$');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (symbol, rest) = piece.split_at(1);
        let nests = |it: &&str| ["$N", "$S", "$T", "$C"].iter().any(|inner| it.contains(inner));
        let options: Vec<&str> =
            choices(symbol, random).iter().copied().filter(|it| depth > 0 || !nests(it)).collect();
        let chosen = random.pick(&options);
        text += &(grow(chosen, depth.saturating_sub(1), random) + rest);
    }
    text
}

#[test]
fn questions_about_a_pool_match_listing_its_multisets() {
    for seed in games_to_try(50) {
        let random = &mut Random(seed);
        let (pool, rest) = (random.pick(POOLS), grow("$S; $S; $S; [n, m, $N]", 1, random));
        let script = format!(
            "rest gets {{ q set [2, 5, 3]; n set 0; m set 0; {rest} }}
            pools set fractions(sort({pool})); listed set {{}}
            for it in keys(pools) {{ p set it; o set rest; listed[o] set get(listed, o, 0) + pools[it] }}
            odds set fractions({{ p set {pool}; rest }})"
        );
        assert!(holds(&mut interpreter_with(&script), "same(odds, listed)"), "{seed}\n{script}");
    }
}

#[test]
fn games_on_labels_match_brute_force() {
    let mut compared = 0;
    for seed in games_to_try(120) {
        let random = &mut Random(seed);
        let table = random.pick(&["4 # 0", "4 # 0", "4 # 0", "[0, 0, 1, 0]", "5 # 0"]);
        let rest = grow("for i in 1..2 { $T; $T }; [n, $I]", 1, random);
        let game = format!(
            "{TABLES}\ngame gets {{ x set d(4); y set 3; n set 0; s set []; c set {table}
            t set {{}}; u set dict(1..4, 0); {rest} }}"
        );
        let mut played = interpreter_with(&game);
        played.eval("odds set fractions(game)").unwrap_or_else(|error| panic!("{error}\n{game}"));
        played.eval(BRUTE_FORCE).unwrap_or_else(|error| panic!("{error}\n{game}"));
        if !played.eval("weights").unwrap().is_null() {
            let agrees = "same(map(odds, p -> p * sum(weights)), weights)";
            assert!(holds(&mut played, agrees), "{seed}\n{game}");
            compared += 1;
        }
    }
    assert!(compared > 90, "only {compared} games were small enough");
}

/// A function that sets a variable sees the order of a pool, even if only its next call reads that.
#[test]
fn what_a_function_leaves_behind_follows_the_order_of_a_pool() {
    const STORES: &[&str] = &["b set x", "b += x", "b set (2 * b + count(p, x)) % 7"];
    const CALLS: &[&str] = &[
        "count($A, x -> { $E; b > 2 })",
        "sum($A, x -> { $E; b })",
        "len(filter($A, x -> { $E; b > x }))",
        "any($A, x -> { $E; b = 4 })",
        "min($A, x -> { $E; b % 3 })",
        "first(sort($A, x -> { $E; b % 3 }))",
    ];
    for call in CALLS {
        for (store, array) in STORES.iter().flat_map(|it| ["p", "unique(p)", "u"].map(|a| (it, a)))
        {
            let call = call.replace("$E", store).replace("$A", array);
            for result in ["n", "[n, b]"] {
                let script = format!(
                    "rest gets {{ b set 0; u set unique(p); n set {call}; {result} }}
                    pools set fractions(4 # d3); listed set {{}}
                    for it in keys(pools) {{ p set it; o set rest; listed[o] set get(listed, o, 0) + pools[it] }}
                    odds set fractions({{ p set 4 # d3; rest }})"
                );
                assert!(holds(&mut interpreter_with(&script), "same(odds, listed)"), "{script}");
            }
        }
    }
}

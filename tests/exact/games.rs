//! A generator of small games that never fail, from a grammar that favours the solver's shortcuts.
//!
//! In a production, `$N` stands for a number, `$C` a condition, `$A` an array that is not empty,
//! `$S` a statement, `$n` and `$a` variables of those types, `$k` a small constant, and `$D` dice.

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Finite,
    /// With loops and recursion that end only by chance.
    OpenEnded,
}

pub struct Game {
    /// Defines `game`.
    pub script: String,
    /// The same, with calls of `d` in place of dice notation.
    pub without_notation: String,
}

const DICE: &[(&str, &str)] = &[
    ("d2", "d(2)"),
    ("d3", "d(3)"),
    ("d3", "d(3)"),
    ("2d2", "(d(2) + d(2))"),
    ("1dF", "(d(3) - 2)"),
    ("3d2kh2", "sum(highest(3 # d(2), 2))"),
    ("2d3kl1", "min(d(3), d(3))"),
];

const HELPERS: &str = "
bump(by) gets { x += by; x }
top(cards) gets first(cards)
score(cards) gets { local best set max(cards); if best = 3 { return sum(cards) }; count(cards, best) }
pull gets { local card set first(xs); if len(xs) > 1 { xs set drop(xs, 1) }; card }
climb(n) gets if[n <= 0, y, d(2) + climb(n - 1)]
descend(n) gets if n <= 0 or chance(0.25) { n } else { y += 1; descend(n - 1) }
retry(n) gets if[chance(0.5), n, retry((n + d(2)) % 3)]
burst gets if[d(4) = 4, 1 + burst, 0]
held set {die: quote(d(2) + y), rule: v -> v + x}
units set [{fast: true, hit: quote(d(2))}, {hit: quote(d(3) + x), fast: false}]
pairs set [{p: 1, q: 2}, {q: 2, p: 1}, {q: 0, p: 3}]
";

const SIMPLE_NUMBERS: &[&str] = &["$n", "$n", "$n", "$k", "$D", "$D", "r.p", "r.q"];

const NUMBERS: &[&str] = &[
    "($N + $N)",
    "($N - $N)",
    "($N * $k)",
    "($N % 3)",
    "max($N, $N)",
    "if[$C, $N, $N]",
    "{ $S; $N }",
    "sum($A)",
    "sum($a)",
    "max($A)",
    "min($a)",
    "len($A)",
    "first($A)",
    "last($a)",
    "$a[0]",
    "xs[$n % len(xs)]",
    "count($A, $N)",
    "count($A > $N)",
    "count($a >= $n)",
    "len(unique($A))",
    "sum(highest($A, $k))",
    "sum(lowest($a, abs($n)))",
    "count($A, v -> v > $N)",
    "choose($A)",
    "len(filter($A, v -> v != $n))",
    "sum(xs[xs > $n])",
    "median($A)",
    "argmax($A)",
    "reduce($A, (u, v) -> u * 2 + v)",
    "reduce($A, (u, v) -> u + v * $D, $N)",
    "floor(mean($A))",
    "bump($N)",
    "top($A)",
    "top($a)",
    "score($A)",
    "pull",
    "climb($k)",
    "descend($k)",
    "held.die",
    "held.rule($N)",
    "($n set $N)",
    "[$N, $N][1]",
    "{p: $N, q: $N}.p",
    "sum(drop($a, $k))",
    "sum(map(deal([1, 2, 2, 3], 2, $k % 2 + 1), max))",
    "max(values(tally($A)))",
    "(t % 2)",
    "count($k # $C)",
    "len(\"\" + $A)",
    "sum(flatten(2 # $A))",
    "max(cumsum($A))",
    "sum(cumsum($a * 0.5) * 2)",
    "count(cumsum($a) > $k)",
    "len(stringify(index_of($A, $N)))",
    "index_of(append($a, 2), 2)",
    "first(where(shuffle([1, 2, 2, 3]) * 2 > 3))",
    "count(shuffle([1, 2, 3]) = [1, 3, 2])",
    "sum(max($A - 1, $n) % 2)",
    "sum(first(deal([1, 2, 2, 3], 2, 2)) * $n)",
    "last(past)",
    "sum(take(past, -$k))",
    "past[len(past) - 1]",
    "len(past)",
    "sum(past)",
    "len(word)",
    "choose(units).hit",
    "sum(map(sample(units, 2), u -> u.hit * u.fast))",
    "(product(shuffle([0.1, 0.2, 0.3])) = 0.006)",
    "(product($A * 0.1) * 1000 = product($A * 0.1) * 10 * 100)",
    "floor(sum($A * 0.1) * 10)",
    "first(values(sum(sample(pairs, 2))))",
    "first(values(max(2 # choose(pairs))))",
    "first(values(last(sort(shuffle(pairs)))))",
    "sum(map(unique(shuffle(pairs)), v -> first(values(v))))",
    "count(sort(xs) > sort(reverse(xs) - 1))",
    "count((2 # $D) > (2 # $D))",
    "count(values(tally($A)) > 1)",
    "len(filter(tally($A), v -> v > 1))",
    "sort($A)[0]",
    "any(xs, v -> v > mean(xs))",
    "sum($A, v -> v * $N)",
    "max($A, v -> v % 2)",
    "first(sort($A, v -> -v))",
    "last(sort($A, v -> v * 2 % 5))",
    "count(zip(xs, reverse(xs)), v -> v[0] > v[1])",
    "sum(drop(sort($A), 1))",
    "sum(quantile($A, [0.25, 1]))",
    "sum([5, 7, 9][$A % 3])",
    "max(map(1..3, v -> count($a, v)))",
];

const CONDITIONS: &[&str] = &[
    "($N > $N)",
    "($N = $N)",
    "($n < $k)",
    "chance(0.25)",
    "($C and $C)",
    "($C or $C)",
    "(not $C)",
    "($N in $A)",
    "($k in $a)",
    "any($A = $N)",
    "all($a > 1)",
    "all(xs = xs[0])",
    "same($A, $A)",
    "any(ys = 1 or ys = $n)",
    "any(take(xs, 1) > take(ys, 1))",
    "any(xs = reverse(xs))",
    "($C and choose(units).fast)",
    "(len(past) < $k or past[-1] = 2)",
    "(len(past) > 2 and past[-3] = past[-1])",
    "(\"12\" in word)",
    "(\"a1\" not in word and take(word, -2) != \"21\")",
];

const SIMPLE_ARRAYS: &[&str] = &[
    "$a",
    "$a",
    "$a",
    "(2 # $D)",
    "(3 # d(2))",
    "shuffle([1, 2, 3])",
    "shuffle([1, 1, 2, 3])",
    "sample([1, 2, 2, 3, 4], 2)",
];

const ARRAYS: &[&str] = &[
    "[$N, $N]",
    "($k # $N)",
    "sort($A)",
    "reverse($A)",
    "append($A, $N)",
    "concat($A, $A)",
    "take($A, $k)",
    "take($a, -$k)",
    "highest($A, $k)",
    "unique($A)",
    "($A + $N)",
    "($N * $A)",
    "($A % 2)",
    "map($A, v -> v + $N)",
    "map($a, v -> v % 2)",
    "shuffle(take($A, 3))",
    "rotate($A, $N)",
    "append(drop($A, 1), $N)",
    "if[$C, $A, $A]",
    "cumsum($A)",
    "sort($A, v -> v % 2)",
    "sample($A, 1)",
    "deal([1, 2, 3, 3], 2, 2)[$k % 2]",
    "take(sort($A), -$k)",
    "max($A, $N)",
    "(xs + xs)",
    "(2 # $A)[1]",
    "map($A, v -> if[v = 1, $D, v])",
    "append(xs[xs > 1], $D)",
    "concat(filter($a, v -> chance(0.5)), [1])",
    "without(append(xs, 1), first(xs))",
    "without(append($A, 2), [2])",
    "(reverse(xs) - xs)",
    "lowest($A, 2)",
];

const STATEMENTS: &[&str] = &[
    "$n set $N",
    "$n set $N",
    "$n += $N",
    "$n -= $k",
    "$a set $A",
    "$a set $A",
    "$a set $a",
    "t += 1",
    "$a[0] set $N",
    "$a[-1] += $N",
    "r.p set $N",
    "r.q += $N",
    "r set {p: $N, q: $N}",
    "[$n, $n] set [$N, $N]",
    "[ys, xs] set cut(append(append(xs, 1), 2), 2)",
    "if len(xs) > 2 { ys set take(xs, 2); xs set drop(xs, 2) }",
    "if $C { $S }",
    "if $C { $S } else { $S }",
    "for i in 1..2 { $S }",
    "for v in $A { $n += v * $k }",
    "for v in $a { if v > $n { $n += 1 } }",
    "for v in $A { if $C { break }; $n set v }",
    "for i in 0..1 { if $C { continue }; $S }",
    "{ local i set 0; while i < 2 and $C { i += 1; $S } }",
    "past set append(past, $N)",
    "past set concat(past, $A)",
    "{ past set [$N]; word set \"a\" + $N }",
    "for i in 1..3 { past set append(past, d(2)); word += last(past) }",
    "[xs, ys] set deal([1, 2, 2, 3], 2, 2)",
    "xs[xs = 1] set count(xs = 1) # $D",
    "xs[xs > 1] set $N",
    "for i in 0..len(xs) - 1 { if xs[i] = 1 { xs[i] set $D } }",
    "for i in 0..len(xs) - 1 { $n += xs[i] * i }",
    "for v in 1..3 { $n += count(xs = v) * v }",
    "for v in xs { ys set append(ys, if[v = 1, $D, v]) }",
    "given($C or $C)",
    "if $C { return [$N] }",
    "for v in $a { $n += v; r.p += 1 }",
];

const OPEN_ENDED: &[&str] = &[
    "while chance(0.5) { $n set ($N) % 3 }",
    "while chance(0.25) { t += 1; x set (x + $D) % 3 }",
    "while x % 4 != 0 { x set (x + d(3) - 2) % 4; t += $k }",
    "$n += retry($k)",
    "$n set burst",
    "$n += d4!",
    "while true { y set (y + $D) % 3; if d(3) = 1 { break }; while d(3) = 1 { x set (x + y) % 2 } }",
    "while d(3) = 1 { xs set shuffle([1, 2, 3]); y set (y + first(xs)) % 3; if $n < 0 { break } }",
    "while d(3) != 1 { t += 1; if t % 2 = 0 { y set d(2) } }",
    "while d(4) = 1 { x += d(3) - 2 }",
    "{ local flips set \"\"; while \"12\" not in flips { flips += d(2) }; t += len(flips) }",
    "{ local all set [1]; while len(all) < 2 or all[-2] != last(all) { all set append(all, d(3)) }; y set last(all) }",
    "while true { t += 1; x set (x + d(2)) % 3; if x = 0 { y set t % 5 + $N; break }; if d(4) = 1 { return [t] } }",
];

struct Generator {
    state: u64,
    game: Game,
}

pub fn random_game(seed: u64, kind: Kind) -> Game {
    let game = Game { script: String::new(), without_notation: String::new() };
    let mut generator = Generator { state: seed, game };
    generator.write(HELPERS);
    generator
        .write("game gets {\n  x set 1; y set 2; t set 0; r set {p: 0, q: 1}; ys set [2, 1]\n");
    generator.write("  past set [1]; word set \"1\"\n");
    generator.expand("  xs set $A\n", None);
    for at in 0..2 + generator.below(2) {
        let is_open = kind == Kind::OpenEnded && (at == 1 || generator.below(4) == 0);
        let statement = generator.pick(if is_open { OPEN_ENDED } else { STATEMENTS });
        generator.expand(&format!("  {statement}\n"), Some(if is_open { 0 } else { 1 }));
    }
    let result = generator.pick(&["[$N]", "[$n, $N]", "[$C, t]", "[x, y, r.p]", "$A"]);
    generator.expand(&format!("  {result}\n}}"), Some(1));
    generator.game
}

impl Generator {
    fn below(&mut self, count: usize) -> usize {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        let mixed = (self.state ^ self.state >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        (mixed >> 33) as usize % count
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    fn write(&mut self, text: &str) {
        self.game.script += text;
        self.game.without_notation += text;
    }

    /// With no `depth`, `xs` is not set yet, so an array must be a draw.
    fn expand(&mut self, production: &str, depth: Option<u32>) {
        let mut pieces = production.split('$');
        self.write(pieces.next().unwrap_or_default());
        for piece in pieces {
            let (symbol, text) = piece.split_at(1);
            let goes_deeper = depth.is_some_and(|depth| depth > 0) && self.below(4) > 0;
            let options = match (symbol, goes_deeper) {
                ("D", _) => {
                    let (notation, calls) = self.pick(DICE);
                    self.game.script += notation;
                    self.game.without_notation += calls;
                    &[""]
                }
                ("n", _) => &["x", "y"][..],
                ("a", _) => &["xs", "xs", "ys"],
                ("k", _) => &["1", "2", "2", "3"],
                ("N", true) => NUMBERS,
                ("N", false) => SIMPLE_NUMBERS,
                ("A", true) => ARRAYS,
                ("A", false) if depth.is_none() => &SIMPLE_ARRAYS[3..],
                ("A", false) => SIMPLE_ARRAYS,
                ("C", true) => CONDITIONS,
                ("C", false) => &CONDITIONS[..4],
                ("S", true) => &STATEMENTS[..STATEMENTS.len() - 3],
                _ => &STATEMENTS[..8],
            };
            let chosen = self.pick(options);
            let stays = goes_deeper && self.below(4) == 0;
            self.expand(
                chosen,
                depth.map(|depth| if stays { depth } else { depth.saturating_sub(1) }),
            );
            self.write(text);
        }
    }
}

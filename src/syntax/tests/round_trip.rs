//! Printing a tree and parsing it gives the same tree.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{assert_round_trip, parse};
use crate::diagnostic::SourceId;

#[rustfmt::skip]
const LEAVES: &[&str] = &[
    "x", "d", "pit", "1", ".5", "1e3", "\"a / b\"", "d6", "d%", "4d6!kh3", "2d6ro<=2", "true", "null", "[]",
    "{}", "{;}", "break", "return", "f x", "f [1]",
];

/// Each `@` is filled by an expression in parentheses, so that any tree can come about.
#[rustfmt::skip]
const FORMS: &[&str] = &[
    "@ + @", "@ - @", "@ * @", "@ / @", "@ % @", "@ ^ @", "@ .. @", "@ = @", "@ != @", "@ < @",
    "@ in @", "@ not in @", "@ and @", "@ or @", "not @", "-@", "@ # @", "@ after @", "@[@]",
    "@.key", "@.in", "@(@)", "@ |> f", "@ |> @(@)", "f x after @", "f x + @", "@ * f x", "-f x",
    "f x .. @", "[@, @]", "{k: @, @: @}", "{ @; @ }", "x -> @", "(a, b) -> @", "() -> @", "x set @",
    "x[@].k += @", "x after @ set @", "[a, [b]] set @", "local x set @", "x gets @", "f(a) gets @",
    "return @", "if[@, @]", "if[@, @, @]", "if @ { @ }", "if @ {} else if @ { @ } else {k: @}",
    "while @ { @ }", "for x in @ { @ }", "for i, [a, b] in @ { @ }", "x *= @", "x /= @",
    "f(a, b: @) gets @", "\"a \\@ b\"",
];

fn expression() -> impl Strategy<Value = String> {
    select(LEAVES).prop_map(str::to_owned).prop_recursive(4, 40, 3, |inner| {
        (select(FORMS), [inner.clone(), inner.clone(), inner.clone(), inner]).prop_map(
            |(form, parts)| {
                parts
                    .iter()
                    .fold(form.to_owned(), |text, part| text.replacen('@', &format!("({part})"), 1))
            },
        )
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4_000,
        max_global_rejects: 4_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn printing_and_parsing_gives_the_same_tree(text in expression()) {
        // Some trees are traps, such as `1 or x`.
        let statements = parse(&text, SourceId(0));
        prop_assume!(statements.is_ok());
        assert_round_trip(&statements.unwrap());
    }
}

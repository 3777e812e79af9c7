//! Fixed hands: each kind of corner, each penalty, and what each strategy does.

use std::collections::BTreeSet;

use super::*;

fn dealt(rules: Rules, hands: [&str; 3]) -> Game {
    let mut game = Bench::seeded(1).start(&Options { players: 3, rules, ..Options::default() });
    for (seat, cards) in game.round.places.iter_mut().zip(hands) {
        seat.hand = hand(cards);
    }
    game
}

/// The scores after one analysis, if it ends the round.
fn scored(rules: Rules, hands: [&str; 3], seed: u64) -> Option<Vec<i64>> {
    let mut game = dealt(rules, hands);
    game.analyze(&mut Bench::seeded(seed)).unwrap();
    (game.round.phase == Phase::Over).then(|| {
        assert_eq!((game.round.ticks, game.round.trades), (1, 0));
        game.scores().to_vec()
    })
}

#[test]
fn corners_and_penalties_score_as_the_listing_does() {
    let cases = [
        (["9 wheat", "5 corn, 4 oats, bull", "4 corn, 5 oats, bear"], [100, -20, -20]),
        (["9 wheat", "4 corn, 4 oats, bull, bear", "5 corn, 5 oats"], [100, -40, 0]),
        (["9 corn, bull", "5 wheat, 4 oats", "4 wheat, 5 oats, bear"], [150, 0, -20]),
        (["8 oats, bull", "5 wheat, 4 corn, oats", "4 wheat, 5 corn, bear"], [60, 0, -20]),
        (["8 oats, bull, bear", "5 wheat, 4 corn, oats", "4 wheat, 5 corn"], [60, 0, 0]),
        (["9 wheat, bear", "5 corn, 4 oats, bull", "4 corn, 5 oats"], [100, -20, 0]),
        (["9 wheat", "9 corn, bull", "9 oats, bear"], [100, 150, 60]),
    ];
    for (hands, scores) in cases {
        assert_eq!(scored(Rules::Model, hands, 1), Some(scores.to_vec()), "{hands:?}");
    }
}

#[test]
fn eight_without_the_bull_and_seven_with_it_are_not_corners() {
    let hands = ["8 wheat, bear", "7 corn, 2 oats, bull", "wheat, 2 corn, 7 oats"];
    assert_eq!(scored(Rules::Model, hands, 1), None);
}

#[test]
fn at_the_table_the_bear_blocks_a_corner() {
    for hands in [
        ["9 wheat, bear", "5 corn, 4 oats, bull", "4 corn, 5 oats"],
        ["8 oats, bull, bear", "5 wheat, 4 corn, oats", "4 wheat, 5 corn"],
    ] {
        assert_eq!(scored(Rules::Table, hands, 1), None, "{hands:?}");
    }
}

#[test]
fn at_the_table_one_of_two_corners_rings_first_and_the_other_loses() {
    let hands = ["9 wheat", "9 corn, bull", "9 oats, bear"];
    let seen: BTreeSet<_> = (0..40).filter_map(|seed| scored(Rules::Table, hands, seed)).collect();
    assert_eq!(seen, BTreeSet::from([vec![100, -20, -20], vec![0, 150, -20]]));
}

#[test]
fn the_highest_score_wins_and_the_lowest_seat_on_a_tie() {
    for (before, winner) in
        [([399, 0, 0], None), ([400, 350, 0], Some(0)), ([400, 0, 441], Some(2))]
    {
        let mut game = dealt(Rules::Model, ["9 wheat", "9 corn, bull", "9 oats, bear"]);
        game.totals[..3].copy_from_slice(&before);
        game.analyze(&mut Bench::seeded(1)).unwrap();
        assert_eq!(game.winner(), winner, "{before:?}");
    }
}

/// Every offer that a strategy makes from these cards.
fn offers(strategy: Strategy, rules: Rules, cards: &str, tick: u64) -> String {
    let view = View {
        seat: 0,
        hand: hand(cards),
        prices: &Prices::MODEL.0[..5],
        scores: &[0; 5],
        tick,
        heard: &[0; 5],
        received: Lot::NOTHING,
    };
    let mut bench = Bench::seeded(1);
    let offers: BTreeSet<_> = (0..400)
        .map(|_| strategy.decide(&view, rules, &mut bench).unwrap().offer.to_string())
        .collect();
    Vec::from_iter(offers).join(", ")
}

#[test]
fn each_strategy_makes_the_offers_it_is_known_for() {
    use Strategy::*;
    let (tied, with_bear) = ("3 wheat, 3 corn, 2 oats, bull", "3 wheat, 3 corn, 2 oats, bear");
    let cases = [
        (Random, tied, "1 corn, 1 oats, 1 wheat, 2 corn, 2 oats, 2 wheat, 3 corn, 3 wheat"),
        (Random, "7 wheat, corn, bear", "1 corn, the bear"),
        (BearFirst, with_bear, "the bear"),
        (HighValue, with_bear, "1 corn, 1 oats, 2 corn, 2 oats, 3 corn, the bear"),
        (Careful, with_bear, "the bear"),
        (Careful, tied, "1 corn, 1 oats, 2 corn, 2 oats, 3 corn"),
        (Smart, with_bear, "the bear"),
        (Smart, "3 wheat, 2 corn, 4 oats", "2 oats"),
        (Smart, "7 wheat, 2 oats", "1 oats"),
    ];
    for (strategy, cards, expected) in cases {
        assert_eq!(offers(strategy, Rules::Model, cards, 0), expected, "{strategy:?}: {cards}");
    }
    assert_eq!(offers(Smart, Rules::Model, "7 wheat, 2 oats", 60), "1 oats, 2 oats");
}

#[test]
fn only_the_model_allows_an_offer_of_five() {
    let offers = |rules| offers(Strategy::HighValue, rules, "5 wheat, 5 corn", 0);
    assert_eq!(offers(Rules::Model), "1 corn, 2 corn, 3 corn, 4 corn, 5 corn");
    assert_eq!(offers(Rules::Table), "1 corn, 2 corn, 3 corn, 4 corn");

    for (rules, is_legal) in [(Rules::Model, true), (Rules::Table, false)] {
        let mut game =
            dealt(rules, ["5 wheat, 5 corn", "4 wheat, 5 oats", "4 corn, 4 oats, bull, bear"]);
        game.options.strategies[0] = Strategy::Own;
        let mut bench = Bench { script: |_| lot("5 corn"), ..Bench::seeded(1) };
        assert_eq!(game.analyze(&mut bench).is_ok(), is_legal);
    }
}

#[test]
fn a_round_may_last_max_ticks_and_no_longer() {
    let play = |max_ticks| {
        let mut bench = Bench::seeded(1);
        let mut game = bench.start(&Options { max_ticks, ..Options::default() });
        game.finish_round(&mut bench).map(|()| game.round.ticks)
    };
    let ticks = play(1000).unwrap();
    assert_eq!(play(ticks), Ok(ticks));
    assert_eq!(play(ticks - 1).unwrap_err().notes.len(), 5);
}

#[test]
fn a_game_may_last_the_most_rounds_and_no_longer() {
    let mut bench = Bench::seeded(1);
    let mut game = bench.start(&Options { prices: Prices([0; 7]), ..Options::default() });
    game.round_number = crate::limits::PIT_ROUNDS - 2;
    let error = game.finish(&mut bench, |_, _| Ok(())).unwrap_err();
    assert_eq!(error.message, "nobody has reached 500 after 100000 rounds");
}

//! What holds at every tick, for every number of players and every option.

use proptest::prelude::{Strategy as Generator, *};
use proptest::test_runner::RngSeed;

use super::super::Strategy;
use super::super::cards::Kinds;
use super::*;

/// Every combination of players, deck and rules, with the given prices and strategies.
fn variants(prices: Prices, strategies: [Strategy; MOST_PLAYERS]) -> impl Iterator<Item = Options> {
    let base = Options { prices, strategies, ..Options::default() };
    let decks = PLAYERS.flat_map(|players| [(players, true), (players, false)]);
    let all = decks.flat_map(|deck| [(deck, Rules::Model), (deck, Rules::Table)]);
    all.map(move |((players, bull_bear), rules)| Options {
        players,
        bull_bear,
        rules,
        ..base.clone()
    })
}

fn prices() -> impl Generator<Value = Prices> {
    let own = prop::array::uniform7(0..200i64).prop_map(Prices);
    prop_oneof![Just(Prices::MODEL), Just(Prices::CARDS), own]
}

fn strategies() -> impl Generator<Value = [Strategy; MOST_PLAYERS]> {
    prop::array::uniform7(prop::sample::select(Strategy::NAMED.map(|(_, named)| named).to_vec()))
}

fn size(hand: Hand) -> u8 {
    hand.lots().map(|lot| lot.count).sum()
}

fn check_deck(game: &Game) {
    let Options { players, bull_bear, .. } = game.options;
    for card in Card::all() {
        let held: u8 = game.round.seats().iter().map(|seat| seat.hand.count(card)).sum();
        let in_deck = if card.is_commodity() {
            9 * u8::from(card.index() < players)
        } else {
            bull_bear.into()
        };
        assert_eq!(held, in_deck, "{card}");
    }
    assert!(game.round.seats().iter().all(|seat| matches!(size(seat.hand), 9 | 10)));
}

fn check_trade(rules: Rules, before: &Round, after: &Round) {
    let offers: Vec<_> = before.seats().iter().map(|seat| seat.offer).collect();
    let mut hands: Vec<_> = before.seats().iter().map(|seat| seat.hand).collect();
    let matched =
        |offer: &Lot| offers.iter().filter(|other| other.count == offer.count).count() > 1;
    assert_eq!(after.ticks, before.ticks + 1);
    assert_eq!(after.trades, before.trades + u64::from(offers.iter().any(matched)));
    if after.trades > before.trades {
        let [(first, given), (second, taken)] = after.last_trade().unwrap();
        assert_ne!(first, second);
        assert_eq!([given, taken], [offers[first], offers[second]]);
        assert_eq!(given.count, taken.count);
        assert!((1..=if rules == Rules::Table { 4 } else { 5 }).contains(&given.count));
        for (seat, out, back) in [(first, given, taken), (second, taken, given)] {
            assert!(hands[seat].count(out.card) >= out.count && out.card != Card::BULL);
            hands[seat].remove(out);
            hands[seat].add(back);
        }
    }
    assert!(after.seats().iter().map(|seat| seat.hand).eq(hands));
}

/// What a hand would score as a winner, worked out afresh from the written rules.
fn corner_points(options: &Options, hand: Hand) -> Option<i64> {
    let (bull, bear) = (hand.count(Card::BULL), hand.count(Card::BEAR));
    let card = options.commodities().find(|&card| hand.count(card) + bull >= 9)?;
    let times = if hand.count(card) + bull == 10 { 2 } else { 1 };
    (options.rules == Rules::Model || bear == 0).then(|| times * options.prices.of(card))
}

fn check_analysis(before: &Game, after: &Game) {
    let (options, seats) = (&after.options, after.round.seats());
    let corners = seats.iter().filter_map(|seat| corner_points(options, seat.hand)).count();
    let winners = if options.rules == Rules::Table { corners.min(1) } else { corners };
    assert_eq!(after.winners().count(), winners);
    assert_eq!(after.round.phase == Phase::Over, corners > 0);
    for (number, seat) in seats.iter().enumerate() {
        let gain = match (seat.won, corners) {
            (true, _) => corner_points(options, seat.hand).unwrap(),
            (false, 0) => 0,
            (false, _) => {
                -20 * seat.hand.lots().filter(|lot| !lot.card.is_commodity()).count() as i64
            }
        };
        assert_eq!(after.scores()[number], before.scores()[number] + gain);
        assert_eq!(seat.hand, before.round.seats()[number].hand);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn cards_trades_and_scores_follow_the_rules(
        seed: u64,
        prices in prices(),
        strategies in strategies(),
    ) {
        let mut bench = Bench::seeded(seed);
        for options in variants(prices, strategies) {
            let mut game = bench.start(&options);
            while game.round_number <= 3 {
                check_deck(&game);
                let before = game.clone();
                match game.round.phase {
                    Phase::Analysis => {
                        game.analyze(&mut bench).unwrap();
                        check_analysis(&before, &game);
                    }
                    Phase::Trade => {
                        game.round.trade(bench.dice()).unwrap();
                        check_trade(options.rules, &before.round, &game.round);
                    }
                    Phase::Over => game.deal(bench.dice()).unwrap(),
                }
            }
        }
    }

    #[test]
    fn packed_hands_agree_with_counting(counts in prop::array::uniform9(0..=9u8)) {
        let hand: Hand = Card::all().zip(counts).map(|(card, count)| Lot { card, count }).collect();
        let most = counts[..Card::COMMODITIES].iter().max();
        let commonest =
            Card::all().filter(|card| card.is_commodity() && Some(&counts[card.index()]) == most);
        prop_assert!(hand.commonest(Kinds::COMMODITIES).iter().eq(commonest));
        for keeper in Card::all().take(Card::COMMODITIES) {
            let is_spare = |card: &Card| counts[card.index()] > 0 && ![keeper, Card::BULL].contains(card);
            prop_assert!(hand.spares(keeper).iter().eq(Card::all().filter(is_spare)));
        }
    }
}

#[test]
fn no_named_strategy_stalls_against_itself() {
    let mut bench = Bench::seeded(1);
    let lopsided = Prices([1000, 1, 1, 1, 1, 1, 1]);
    for (_, strategy) in Strategy::NAMED {
        for prices in [Prices::MODEL, Prices([50; 7]), lopsided] {
            for options in variants(prices, [strategy; MOST_PLAYERS]) {
                for _ in 0..20 {
                    let mut game = bench.start(&Options { max_ticks: 1000, ..options.clone() });
                    assert_eq!(game.finish_round(&mut bench), Ok(()), "{options:?}");
                }
            }
        }
    }
}

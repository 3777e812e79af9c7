//! The figures of the NetLogo listing, from independent ports of it, and the strategies' win rates.

use super::*;

/// Observations whose mean is compared with a known one.
#[derive(Default)]
struct Sample(Vec<f64>);

impl Sample {
    fn add(&mut self, x: impl Into<f64>) {
        self.0.push(x.into());
    }

    fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }

    /// Within four standard errors.
    #[track_caller]
    fn assert_near(&self, expected: f64) {
        let mean = self.mean();
        let squares: f64 = self.0.iter().map(|x| (x - mean).powi(2)).sum();
        let error = squares.sqrt() / self.0.len() as f64;
        assert!((mean - expected).abs() <= 4.0 * error, "{mean} ± {error}, not {expected}");
    }
}

struct Figures {
    ticks: f64,
    /// Shares of the winners: plain, bull and double.
    kinds: [f64; 3],
    several_winners: f64,
    rounds: f64,
    winning_score: f64,
}

fn check(options: Options, expected: Figures) {
    let mut bench = Bench::seeded(1);
    let [mut ticks, mut several_winners, mut rounds, mut winning_score] = <[Sample; 4]>::default();
    let mut kinds = <[Sample; 3]>::default();
    for _ in 0..3000 {
        let mut game = bench.start(&options);
        let winner = game.finish(&mut bench, |game, _| {
            ticks.add(game.round.ticks as f64);
            several_winners.add(game.winners().count() > 1);
            for (_, corner) in game.winners() {
                for (kind, sample) in kinds.iter_mut().enumerate() {
                    sample.add(corner.kind as usize == kind);
                }
            }
            Ok(())
        });
        rounds.add(game.round_number as f64);
        winning_score.add(game.scores()[winner.unwrap()] as f64);
    }
    ticks.assert_near(expected.ticks);
    kinds.iter().zip(expected.kinds).for_each(|(sample, share)| sample.assert_near(share));
    several_winners.assert_near(expected.several_winners);
    rounds.assert_near(expected.rounds);
    winning_score.assert_near(expected.winning_score);
}

#[test]
fn the_listing() {
    let figures = Figures {
        ticks: 31.380,
        kinds: [0.6923, 0.2934, 0.0143],
        several_winners: 0.0189,
        rounds: 28.18,
        winning_score: 532.0,
    };
    check(Options::default(), figures);
}

#[test]
fn the_basic_model() {
    let figures = Figures {
        ticks: 17.205,
        kinds: [1.0, 0.0, 0.0],
        several_winners: 0.0492,
        rounds: 18.57,
        winning_score: 533.9,
    };
    check(Options { players: 4, bull_bear: false, ..Options::default() }, figures);
}

#[test]
fn three_players() {
    let figures = Figures {
        ticks: 11.472,
        kinds: [0.5986, 0.3444, 0.0570],
        several_winners: 0.0237,
        rounds: 16.38,
        winning_score: 538.3,
    };
    check(Options { players: 3, ..Options::default() }, figures);
}

/// Whether it won, in each of `games` against four random players.
fn wins(strategy: Strategy, seat: usize, games: usize) -> Sample {
    let mut bench = Bench::seeded(seat as u64);
    let mut options = Options::default();
    options.strategies[seat] = strategy;
    let won = |_| bench.start(&options).finish(&mut bench, |_, _| Ok(())).unwrap() == seat;
    Sample((0..games).map(won).map(f64::from).collect())
}

#[test]
fn the_listings_own_ideas_help() {
    wins(Strategy::BearFirst, 0, 5000).assert_near(0.280);
    wins(Strategy::Careful, 0, 5000).assert_near(0.307);
}

#[test]
fn smart_wins_most_games_from_every_seat() {
    for seat in 0..5 {
        let share = wins(Strategy::Smart, seat, 300).mean();
        assert!(share > 0.65, "seat {seat} wins {share}");
    }
}

#[test]
fn five_smart_players_finish_every_round_quickly() {
    let mut bench = Bench::seeded(1);
    let strategies = [Strategy::Smart; MOST_PLAYERS];
    let options = Options { strategies, max_ticks: 500, ..Options::default() };
    for _ in 0..300 {
        assert_eq!(bench.start(&options).finish(&mut bench, |_, _| Ok(())).err(), None);
    }
}

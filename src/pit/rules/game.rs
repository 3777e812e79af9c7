//! A game: rounds, and the scores that they add up to.

use super::options::{Corner, MOST_PLAYERS, Options};
use super::round::{Phase, Round};
use super::strategy::Outside;
use crate::chance::Draw;
use crate::diagnostic::{Diagnostic, Result};
use crate::{guard, limits};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub options: Options,
    pub round: Round,
    /// Of `round`, from 1. A round that is abandoned passes its number on.
    pub round_number: u64,
    /// Those past `options.players` are unused.
    pub totals: [i64; MOST_PLAYERS],
    /// In all the rounds that have ended.
    pub ticks: u64,
}

impl Game {
    /// A game with its first round dealt.
    pub fn start(options: Options, draw: &mut impl Draw) -> Result<Self> {
        let round = Round::deal(&options, draw)?;
        Ok(Self { options, round, round_number: 1, totals: [0; MOST_PLAYERS], ticks: 0 })
    }

    pub fn scores(&self) -> &[i64] {
        &self.totals[..self.options.players]
    }

    /// The seats that have won the round, with their corners.
    pub fn winners(&self) -> impl Iterator<Item = (usize, Corner)> {
        let seats = self.round.seats().iter().enumerate();
        seats.filter_map(|(number, seat)| Some((number, seat.winning_corner(self.options.rules)?)))
    }

    /// The seat that has won the game: the highest score, and the lowest seat on a tie.
    pub fn winner(&self) -> Option<usize> {
        let best = *self.scores().iter().max()?;
        let over = self.round.phase == Phase::Over && best >= self.options.target;
        self.scores().iter().position(|&score| over && score == best)
    }

    pub fn deal(&mut self, draw: &mut impl Draw) -> Result<()> {
        self.round_number += u64::from(self.round.phase == Phase::Over);
        self.round = Round::deal(&self.options, draw)?;
        Ok(())
    }

    /// Analyses a round that is not over, and scores it if that finds a corner.
    pub fn analyze(&mut self, outside: &mut impl Outside) -> Result<()> {
        let Self { options, round, totals, .. } = self;
        round.analyze(options, &totals[..options.players], outside)?;
        if round.phase == Phase::Over {
            for (total, seat) in totals.iter_mut().zip(round.seats()) {
                *total += options.points(seat.hand, seat.winning_corner(options.rules));
            }
            self.ticks += round.ticks;
        }
        Ok(())
    }

    pub fn finish_round(&mut self, outside: &mut impl Outside) -> Result<()> {
        loop {
            match self.round.phase {
                Phase::Analysis => self.analyze(outside)?,
                Phase::Trade => _ = self.round.trade(outside.dice())?,
                Phase::Over => return Ok(()),
            }
        }
    }

    /// Plays on until the game is won, calling `after_round` as each round ends. Gives the winner.
    pub fn finish<O: Outside>(
        &mut self,
        outside: &mut O,
        mut after_round: impl FnMut(&Self, &mut O) -> Result<()>,
    ) -> Result<usize> {
        loop {
            if let Some(winner) = self.winner() {
                return Ok(winner);
            }
            if self.round.phase == Phase::Over {
                if self.round_number >= limits::PIT_ROUNDS {
                    return Err(self.endless());
                }
                guard::poll()?;
                self.deal(outside.dice())?;
            }
            self.finish_round(outside)?;
            after_round(self, outside)?;
        }
    }

    #[cold]
    fn endless(&self) -> Diagnostic {
        let (target, rounds) = (self.options.target, self.round_number);
        Diagnostic::limit(format!("nobody has reached {target} after {rounds} rounds"))
            .note(format!("the scores are {:?}", self.scores()))
            .hint("lower `target`, or raise `prices` so that corners outweigh the penalties")
    }
}

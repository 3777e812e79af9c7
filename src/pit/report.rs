//! The lines that the commands print.

use super::rules::{Corner, CornerKind, Game, Seat};

pub fn offers(game: &Game) -> String {
    let line = |(number, seat): (usize, &Seat)| {
        let (keeper, count) = (seat.keepers.card, seat.offer.count);
        format!("player {number} is cornering {keeper} and offers {count}\n")
    };
    game.round.seats().iter().enumerate().map(line).collect()
}

pub fn trade(game: &Game, traded: bool) -> String {
    match game.round.last_trade().filter(|_| traded) {
        Some([(first, given), (second, taken)]) => {
            format!("player {first} trades {given} to player {second} for {taken}\n")
        }
        None => "no trade: no two offers match\n".to_owned(),
    }
}

/// The corners and scores of a round that has just ended, and the game's winner if there is one.
pub fn ending(game: &Game) -> String {
    let round = game.round_number;
    let winner_line = |(seat, Corner { commodity, kind })| {
        let cry = match kind {
            CornerKind::Plain => "Winner!",
            CornerKind::Bull => "Bull Winner!",
            CornerKind::Double => "Double Bull Winner!",
        };
        format!("round {round}: player {seat}: {cry} ({commodity})\n")
    };
    let mut lines: String = game.winners().map(winner_line).collect();
    lines += &format!("round {round}: scores {:?}\n", game.scores());
    if let Some(seat) = game.winner() {
        lines += &format!("player {seat} wins with score {}\n", game.scores()[seat]);
    }
    lines
}

pub fn already_over(game: &Game) -> String {
    format!("round {} is over: `setup_round` deals the next\n", game.round_number)
}

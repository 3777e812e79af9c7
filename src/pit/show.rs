//! The picture of the table that `show` draws.

use anstyle::{Ansi256Color, Style};

use super::rules::{Card, Game, Lot, SUIT};

/// Each card's initial and colour, in the deck's order. The colours are from the 256 of xterm,
/// which a theme does not change, and are the model's but for rye and hay, which it lacks.
const FACES: [(&str, u8); Card::NAMES.len()] = [
    ("W", 75),   // blue
    ("C", 220),  // yellow
    ("O", 231),  // white
    ("F", 77),   // green
    ("B", 218),  // pink
    ("R", 137),  // brown
    ("H", 208),  // orange
    ("Bu", 51),  // cyan
    ("Be", 245), // grey
];

const INK: Ansi256Color = Ansi256Color(16);
const CARD_WIDTH: usize = 3;

pub fn table(game: &Game, colour: bool) -> String {
    let hand_width = CARD_WIDTH * (usize::from(SUIT) + usize::from(game.options.bull_bear));
    let mut text = format!("round {}, tick {}\n", game.round_number, game.round.ticks);
    text += &format!("player  {:hand_width$}  offer     score\n", " hand");
    for (number, (seat, score)) in game.round.seats().iter().zip(game.scores()).enumerate() {
        let cards: Vec<_> =
            seat.hand.lots().flat_map(Lot::cards).map(|card| face(card, colour)).collect();
        // Colour codes have length but no width, so the row is padded by its number of cards.
        let hand = cards.concat() + &" ".repeat(hand_width - CARD_WIDTH * cards.len());
        let offer = if seat.offer.count == 0 { "-".to_owned() } else { seat.offer.to_string() };
        text += &format!("{number:>6}  {hand}  {offer:8}  {score:>5}{}\n", mark(game, number));
    }
    text
}

fn face(card: Card, colour: bool) -> String {
    let (initial, paper) = FACES[card.index()];
    let style = if colour { INK.on(Ansi256Color(paper)) } else { Style::new() };
    format!("{style} {initial:2}{style:#}")
}

fn mark(game: &Game, number: usize) -> String {
    let mut mark = match game.round.last_traders {
        Some([seat, partner] | [partner, seat]) if seat == number => {
            format!("  * traded with {partner}")
        }
        _ => String::new(),
    };
    if game.round.seats()[number].won {
        mark += "  corner!";
    }
    mark
}

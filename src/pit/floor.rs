//! The trading floor: where the rules meet the host, for draws and for users' strategies.

use super::rules::{Card, Lot, Outside, SUIT, View};
use super::settings::Settings;
use super::values::numbers;
use crate::chance::Draw;
use crate::diagnostic::{Diagnostic, Result, bail};
use crate::host::Host;
use crate::value::Value;

pub struct Floor<'a> {
    pub host: &'a mut dyn Host,
    pub settings: Settings,
    /// Made when a user's strategy is first asked.
    views: Option<Views>,
}

impl<'a> Floor<'a> {
    pub fn new(host: &'a mut dyn Host, settings: Settings) -> Self {
        Self { host, settings, views: None }
    }

    /// In a study, where nothing is shown, the text is not even written.
    pub fn print(&mut self, text: impl FnOnce() -> String) -> Result<()> {
        if self.host.in_study() { Ok(()) } else { self.host.print(&text()) }
    }
}

impl Outside for Floor<'_> {
    #[inline]
    fn dice(&mut self) -> &mut impl Draw {
        self.host.chance()
    }

    fn offer(&mut self, view: &View) -> Result<Lot> {
        let seat = view.seat;
        let views = match &mut self.views {
            Some(views) => views,
            none => none.insert(Views::new(view.prices)?),
        };
        let answer = self.host.call(&self.settings.functions[seat], &mut [views.value(view)?]);
        // One note is enough, however deep games run inside strategies.
        let answer = answer.map_err(|error| match error.notes.is_empty() {
            true => error.note(format!("in the strategy of seat {seat}")),
            false => error,
        })?;
        read_offer(seat, &answer)
    }
}

/// The parts that all the views of one game share.
struct Views {
    fields: Vec<Value>,
    cards: Vec<Value>,
    prices: Value,
}

impl Views {
    const FIELDS: [&'static str; 7] =
        ["seat", "hand", "prices", "scores", "tick", "heard", "received"];

    fn new(prices: &[i64]) -> Result<Self> {
        let texts = |names: &[&str]| -> Result<Vec<Value>> {
            names.iter().map(|&name| Value::text(name)).collect()
        };
        let cards = texts(&Card::NAMES)?;
        let prices = keyed(&cards, prices.iter().map(|&price| price.into()))?;
        Ok(Self { fields: texts(&Self::FIELDS)?, cards, prices })
    }

    fn value(&self, view: &View) -> Result<Value> {
        // The bull and the bear are always listed, so that one strategy suits every game.
        let listed =
            Card::all().filter(|card| !card.is_commodity() || card.index() < view.prices.len());
        let name = |card: Card| self.cards[card.index()].clone();
        let counts = listed.map(|card| (name(card), i64::from(view.hand.count(card)).into()));
        let fields = [
            view.seat.into(),
            Value::dict(counts)?,
            self.prices.clone(),
            numbers(view.scores)?,
            view.tick.into(),
            numbers(view.heard)?,
            Value::array(view.received.cards().map(name).collect())?,
        ];
        keyed(&self.fields, fields)
    }
}

fn keyed(keys: &[Value], values: impl IntoIterator<Item = Value>) -> Result<Value> {
    Value::dict(keys.iter().cloned().zip(values))
}

/// Checks the form of an offer. Whether it may be made is for the rules to say.
fn read_offer(seat: usize, answer: &Value) -> Result<Lot> {
    let Value::Array(items) = answer else {
        return Err(answer
            .mismatch(format_args!("the strategy of seat {seat} must give an array of cards"))
            .hint(r#"for example `["corn", "corn"]`, `2 # "corn"`, or `[]` to offer nothing"#));
    };
    let mut offer = Lot::NOTHING;
    for item in items.iter() {
        let Some(card) = item.as_str().and_then(Card::named) else {
            let message = format!("seat {seat} offers {}, which is not a card", item.brief());
            return Err(Diagnostic::error(message)
                .hint(format!("the cards are {}", Card::NAMES.join(", "))));
        };
        if offer.count > 0 && card != offer.card {
            bail!("seat {seat} offers mixed cards: {}", answer.brief();
                "the cards of an offer must all be of one kind");
        }
        if offer.count == SUIT {
            bail!("seat {seat} offers {} cards, which is more than it holds", items.len());
        }
        offer = Lot { card, count: offer.count + 1 };
    }
    Ok(offer)
}

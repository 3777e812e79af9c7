//! What each name in the module does.
//!
//! A command works on a copy of the game in progress, and keeps it only if all goes well.

use super::floor::Floor;
use super::rules::{Game, Outside, Phase};
use super::settings::Settings;
use super::{report, saved, show, values};
use crate::builtins::Args;
use crate::diagnostic::Result;
use crate::host::Host;
use crate::value::Value;

/// The game in progress, and the floor that it is played on.
pub struct Table<'a> {
    game: Game,
    floor: Floor<'a>,
}

pub fn setup(host: &mut dyn Host, args: Args) -> Result<Value> {
    let settings = Settings::from_args(&args)?;
    let game = Game::start(settings.options.clone(), host.chance())?;
    *host.module_state() = saved::save(&settings, &game)?;
    Ok(Value::Null)
}

pub fn silent_round(host: &mut dyn Host, args: Args) -> Result<Value> {
    let settings = Settings::from_args(&args)?;
    let mut game = Game::start(settings.options.clone(), host.chance())?;
    game.finish_round(&mut Floor::new(host, settings))?;
    values::round_result(&game)
}

pub fn silent_game(host: &mut dyn Host, args: Args) -> Result<Value> {
    let settings = Settings::from_args(&args)?;
    let mut game = Game::start(settings.options.clone(), host.chance())?;
    let winner = game.finish(&mut Floor::new(host, settings), |_, _| Ok(()))?;
    values::game_result(&game, winner)
}

/// Runs `action` on the game in progress, or on a new one if there is none.
pub fn command<'a>(
    host: &'a mut dyn Host,
    action: fn(&mut Table<'a>) -> Result<Value>,
) -> Result<Value> {
    let (settings, game) = match saved::restore(host.module_state())? {
        Some(in_progress) => in_progress,
        None => (Settings::default(), Game::start(Default::default(), host.chance())?),
    };
    let mut table = Table { game, floor: Floor::new(host, settings) };
    let result = action(&mut table)?;
    *table.floor.host.module_state() = saved::save(&table.floor.settings, &table.game)?;
    Ok(result)
}

impl Table<'_> {
    pub fn setup_round(&mut self) -> Result<Value> {
        self.game.deal(self.floor.dice())?;
        Ok(Value::Null)
    }

    pub fn analyze(&mut self) -> Result<Value> {
        if self.is_over() {
            return self.tell(report::already_over);
        }
        self.game.analyze(&mut self.floor)?;
        if self.is_over() { self.announce() } else { self.tell(report::offers) }
    }

    /// Offers are spent by a trade, so this gets new ones first if none stand.
    pub fn trade(&mut self) -> Result<Value> {
        if self.game.round.phase != Phase::Trade {
            return self.step();
        }
        let traded = self.game.round.trade(self.floor.dice())?;
        self.tell(|game| report::trade(game, traded))
    }

    pub fn step(&mut self) -> Result<Value> {
        self.analyze()?;
        if self.is_over() { Ok(Value::Null) } else { self.trade() }
    }

    pub fn play_to_end(&mut self) -> Result<Value> {
        if self.is_over() {
            return self.tell(report::already_over);
        }
        self.game.finish_round(&mut self.floor)?;
        self.announce()
    }

    /// A deal that nobody has acted on is as good as a new one, so `setup; one_round` plays it.
    pub fn one_round(&mut self) -> Result<Value> {
        self.restart_if_won()?;
        if self.game.round.ticks > 0 || self.game.round.phase != Phase::Analysis {
            self.setup_round()?;
        }
        self.play_to_end()
    }

    pub fn one_game(&mut self) -> Result<Value> {
        self.restart_if_won()?;
        self.game.finish(&mut self.floor, |game, floor| floor.print(|| report::ending(game)))?;
        self.ring_bell()
    }

    pub fn show(&mut self) -> Result<Value> {
        let colour = self.floor.host.screen().colour;
        self.tell(|game| show::table(game, colour))
    }

    pub fn state(&mut self) -> Result<Value> {
        values::state(&self.game)
    }

    fn restart_if_won(&mut self) -> Result<()> {
        if self.game.winner().is_some() {
            self.game = Game::start(self.game.options.clone(), self.floor.dice())?;
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.game.round.phase == Phase::Over
    }

    fn announce(&mut self) -> Result<Value> {
        self.tell(report::ending)?;
        self.ring_bell()
    }

    fn ring_bell(&mut self) -> Result<Value> {
        // Colour is only ever on a terminal, and some terminals do not tell their width.
        let screen = self.floor.host.screen();
        let on_terminal = screen.width.is_some() || screen.colour;
        if on_terminal { self.tell(|_| "\x07".to_owned()) } else { Ok(Value::Null) }
    }

    fn tell(&mut self, lines: impl FnOnce(&Game) -> String) -> Result<Value> {
        self.floor.print(|| lines(&self.game))?;
        Ok(Value::Null)
    }
}

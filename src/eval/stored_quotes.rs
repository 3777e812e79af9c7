//! Warning of a quote that is rolled only to be stored, where that cannot be seen in the script.
//!
//! The checker lists the [`Suspect`] places. In ordinary play, one is guilty when a quote runs there.
//! A study's code is rewritten before it runs, so it is judged by the quotes that can flow there.

use foldhash::HashMap;

use super::Machine;
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Module, Reach};
use crate::tree::check::Suspect;
use crate::tree::{Local, Node, NodeKind, Target, UnitKind, Variable};
use crate::value::{CodeId, UnitId, Value};
use crate::world::GlobalId;

#[derive(Default)]
pub struct StoredQuotes {
    /// A place goes from the one to the other, so that it is warned of once.
    suspects: HashMap<Span, Suspect>,
    warned: Vec<Span>,
    /// The places at which the running statement has rolled a quote that was not a parameter's.
    rolled: Vec<(Span, UnitId)>,
    /// Those of earlier statements, each with the variable that the statement set.
    kept: Vec<(GlobalId, Span, UnitId)>,
}

impl StoredQuotes {
    /// Watches these places, but for those that the checker has `warned` of.
    pub fn watch(&mut self, suspects: HashMap<Span, Suspect>, warned: impl Iterator<Item = Span>) {
        self.suspects.extend(suspects);
        self.warned.extend(warned);
        self.warned.iter().for_each(|span| _ = self.suspects.remove(span));
    }

    #[inline(always)]
    pub(super) fn is_watching(&self) -> bool {
        !self.suspects.is_empty()
    }
}

impl Machine {
    #[inline(never)]
    pub(super) fn watch_quote(&mut self, quote: &Value, span: Span) {
        if let (false, Value::Quote(closure)) = (self.in_study, quote)
            && let CodeId::Unit(unit) = closure.code
            && self.is_written_as_quote(unit)
        {
            let StoredQuotes { suspects, rolled, .. } = &mut self.stored_quotes;
            match suspects.get(&span) {
                Some(Suspect::Parameter) => self.warn_of_roll(span, unit),
                Some(_) if rolled.iter().all(|it| it.0 != span) => rolled.push((span, unit)),
                _ => {}
            }
        }
    }

    /// After a statement of a script. A roll that it has kept matters once a study looks at it.
    pub fn note_kept_rolls(&mut self, statement: &Node) {
        let StoredQuotes { rolled, kept, .. } = &mut self.stored_quotes;
        if let NodeKind::Set { target: Target::Place(place), .. } = &statement.kind
            && let Variable::Global(global) = place.variable
        {
            kept.retain(|it| it.0 != global || !place.path.is_empty());
            kept.extend(rolled.iter().map(|(span, unit)| (global, *span, *unit)));
        }
        rolled.clear();
    }

    /// Before a study of `body`, which stands in the newest frame.
    pub fn warn_of_stored_quotes(&mut self, body: &Node, locals: &[Local]) {
        let StoredQuotes { suspects, kept, .. } = &self.stored_quotes;
        if suspects.is_empty() || self.in_study {
            return;
        }
        let reach = Reach::of(body, &self.shared.program, &self.world, self.frame());
        let is_read = |it: &&(GlobalId, Span, UnitId)| reach.reads.contains(&it.0);
        let mut guilty: Vec<_> = kept.iter().filter(is_read).map(|it| (it.1, it.2)).collect();
        if reach.units.iter().any(|unit| self.is_written_as_quote(*unit)) {
            let places = Module::quotes_run(self.source(body, locals)).into_iter();
            guilty.extend(places.filter(|(span, unit)| {
                suspects.get(span) == Some(&Suspect::Parameter) && self.is_written_as_quote(*unit)
            }));
        }
        guilty.into_iter().for_each(|(span, unit)| self.warn_of_roll(span, unit));
    }

    /// A definition runs at each mention too, but no one takes it for data.
    fn is_written_as_quote(&self, unit: UnitId) -> bool {
        self.shared.program.unit(unit).kind == UnitKind::Quote
    }

    fn warn_of_roll(&mut self, span: Span, quote: UnitId) {
        let program = &self.shared.program;
        let warning = |suspect: Suspect| -> Diagnostic {
            suspect.warning(span, program.unit(quote).body.span, &program.sources)
        };
        if let Some(warning) = self.stored_quotes.suspects.remove(&span).map(warning) {
            self.stored_quotes.warned.push(span);
            self.report(&warning);
        }
    }
}

//! The solver's walk, offered a stretch at a time to `best`.

use super::plan::{self, Doubts};
use super::state::Wide;
use super::{Stretches, refusal};
use crate::diagnostic::Result;
use crate::eval::Machine;
use crate::ir::{Module, Purpose};
use crate::tree::{Local, Node};

/// Where each endless draw is cut off. It is deeper than `exact` goes at first, so that a strategy
/// has a row for each view that `exact` will meet.
const CUT: f64 = 1e-24;

/// Gives `explore` the stretches of `body`, again each time that an assumption of the plan fails.
/// The machine is as for [`super::solve`].
pub fn in_stretches<T>(
    m: &mut Machine,
    body: &Node,
    locals: &[Local],
    mut explore: impl FnMut(&mut Stretches) -> Result<T>,
) -> Result<T> {
    let mut purpose = Purpose::Exact;
    loop {
        let module = m.lower(body, locals, purpose);
        let explored = m.with_module(&module, |m| in_module(m, &module, purpose, &mut explore));
        match explored.transpose() {
            Some(explored) => return explored,
            None => purpose = Purpose::Mean,
        }
    }
}

/// `None` if the game would be better lowered for its mean.
fn in_module<T>(
    m: &mut Machine,
    module: &Module,
    purpose: Purpose,
    explore: &mut impl FnMut(&mut Stretches) -> Result<T>,
) -> Result<Option<T>> {
    let mut linked = plan::link(module, m);
    linked.is_open = true;
    let (world, frame, mut doubts) = (m.world.clone(), m.frame().to_vec(), Doubts::default());
    loop {
        let game = plan::plan(&linked, &mut doubts);
        if purpose == Purpose::Exact && game.recursions_are_paid {
            return Ok(None);
        }
        let (explored, doubt) = m.in_frame(frame.clone(), game.locals.len(), |m| {
            let mut stretches = Stretches::new(m, &game, Wide::new(CUT));
            (explore(&mut stretches), stretches.doubt())
        });
        m.world = world.clone();
        match doubt.filter(|_| explored.is_err()) {
            None => return explored.map(Some),
            Some(doubt) if doubts.insert(doubt) => {}
            Some(_) => return Err(refusal::unsure()),
        }
    }
}

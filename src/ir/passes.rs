//! The passes, and the order in which each kind of study takes them.

use super::analysis::Analysis;
use super::{
    Module, Purpose, Source, canonical, coalesce, commuting, dispatch, expand, fusion, histograms,
    histories, invariants, promote, prune, reductions, remainders, specialise, split, tail_calls,
    tallies, totals,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    Specialise,
    Expand,
    Prune,
    Promote,
    Coalesce,
    Quotes,
    Dispatch,
    TailCalls,
    Fusion,
    Split,
    Invariants,
    Histograms,
    Tallies,
    Reductions,
    Commuting,
    Canonical,
    Histories,
    Totals,
    Remainders,
}

use Pass::*;

pub(super) const TO_SIMULATE: &[Pass] = &[Specialise, Expand, Specialise, Prune, Promote, Coalesce];

/// A solver pays for every value that a state can have, so these go on to bring all code into the
/// open, and to take variables apart into what the game looks at.
#[rustfmt::skip]
pub(super) const TO_SOLVE: &[Pass] = &[
    Specialise, Expand, Specialise, Promote,
    Quotes, Specialise, Dispatch, Specialise, TailCalls, Specialise,
    Prune, Promote, Fusion, Split, Prune,
    Canonical, Invariants, Canonical, Coalesce,
    Histograms, Tallies, Reductions, Commuting, Canonical, Coalesce,
    Histories, Totals, Remainders, Prune,
];

/// What a pass has to go on.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub source: Source<'a>,
    pub purpose: Purpose,
    /// Of the module as the pass finds it.
    pub analysis: &'a Analysis,
}

impl Pass {
    pub const ALL: [Self; 19] = [
        Specialise, Expand, Prune, Promote, Coalesce, Quotes, Dispatch, TailCalls, Fusion, Split,
        Invariants, Histograms, Tallies, Reductions, Commuting, Canonical, Histories, Totals,
        Remainders,
    ];

    pub fn name(self) -> &'static str {
        self.entry().0
    }

    /// Its name; how often it is run in a row, for as long as one run makes work for the next; and
    /// the pass itself, which says whether it changed the module.
    fn entry(self) -> (&'static str, usize, fn(&mut Module, Context) -> bool) {
        match self {
            Specialise => ("specialise", 6, specialise::run),
            Expand => ("expand", 1, expand::run),
            Prune => ("prune", 1, prune::run),
            Promote => ("promote", 1, promote::run),
            Coalesce => ("coalesce", 1, coalesce::run),
            Quotes => ("quotes", 1, dispatch::quotes),
            Dispatch => ("dispatch", 1, dispatch::calls),
            TailCalls => ("tail-calls", 1, tail_calls::run),
            Split => ("split", 5, split::run),
            Fusion => ("fusion", 2, fusion::run),
            Invariants => ("invariants", 3, invariants::run),
            Histograms => ("histograms", 4, histograms::run),
            Totals => ("totals", 4, totals::run),
            Reductions => ("reductions", 2, reductions::run),
            Commuting => ("commuting", 1, commuting::run),
            Canonical => ("canonical", 1, canonical::run),
            Tallies => ("tallies", 1, tallies::run),
            Histories => ("histories", 1, histories::run),
            Remainders => ("remainders", 4, remainders::run),
        }
    }
}

/// A choice of passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Passes(u32);

impl Passes {
    pub const ALL: Self = Self(u32::MAX);

    pub fn chosen(is_chosen: impl Fn(Pass) -> bool) -> Self {
        Self(
            Pass::ALL
                .into_iter()
                .filter(|pass| is_chosen(*pass))
                .map(|pass| 1 << pass as u32)
                .sum(),
        )
    }

    fn contains(self, pass: Pass) -> bool {
        self.0 >> pass as u32 & 1 == 1
    }
}

pub fn lower(source: Source, purpose: Purpose, passes: Passes) -> Module {
    let list = match purpose {
        Purpose::Simulate => TO_SIMULATE,
        Purpose::Exact | Purpose::Mean => TO_SOLVE,
    };
    lower_by(source, purpose, list.iter().copied().filter(|pass| passes.contains(*pass)))
}

pub(super) fn lower_by(
    source: Source,
    purpose: Purpose,
    list: impl Iterator<Item = Pass>,
) -> Module {
    let (mut module, mut known) = (Module::as_written(source), None);
    // The passes that have found nothing to do in the module as it now is.
    let mut idle = Vec::new();
    for pass in list {
        let (_, most_rounds, run) = pass.entry();
        for _ in 0..most_rounds {
            if idle.contains(&pass) {
                break;
            }
            let analysis = &*known.get_or_insert_with(|| Analysis::of(&module, source));
            let is_possible = pass == Specialise || !analysis.has_doubtful_study;
            if is_possible && run(&mut module, Context { source, purpose, analysis }) {
                module.number();
                (known, idle) = (None, Vec::new());
            } else {
                idle.push(pass);
            }
        }
    }
    module.finish(source);
    module
}

//! The passes, and the order in which each kind of study takes them.

use super::analysis::Analysis;
use super::{Module, Purpose, Source, expand, promote, prune, specialise};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    Specialise,
    Expand,
    Prune,
    Promote,
}

use Pass::*;

pub(super) const TO_SIMULATE: &[Pass] = &[Specialise, Expand, Specialise, Prune, Promote];

pub(super) const TO_SOLVE: &[Pass] = &[Specialise, Expand, Specialise, Prune];

/// What a pass has to go on.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub source: Source<'a>,
    pub purpose: Purpose,
    /// Of the module as the pass finds it.
    pub analysis: &'a Analysis,
}

impl Pass {
    pub const ALL: [Self; 4] = [Specialise, Expand, Prune, Promote];

    pub fn name(self) -> &'static str {
        match self {
            Specialise => "specialise",
            Expand => "expand",
            Prune => "prune",
            Promote => "promote",
        }
    }

    /// How often it is run in a row, for as long as one run makes work for the next.
    fn most_rounds(self) -> usize {
        match self {
            Specialise => 6,
            Expand | Prune | Promote => 1,
        }
    }

    /// Says whether it changed the module.
    fn run(self, module: &mut Module, context: Context) -> bool {
        match self {
            Specialise => specialise::run(module, context),
            Expand => expand::run(module, context),
            Prune => prune::run(module, context),
            // What a nested study reads and sets cannot be seen from here.
            _ if context.analysis.has_nested_study => false,
            Promote => promote::run(module, context),
        }
    }
}

/// A choice of passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Passes(u16);

impl Passes {
    pub const ALL: Self = Self(u16::MAX);

    pub fn chosen(is_chosen: impl Fn(Pass) -> bool) -> Self {
        Self(
            Pass::ALL
                .into_iter()
                .filter(|pass| is_chosen(*pass))
                .map(|pass| 1 << pass as u16)
                .sum(),
        )
    }

    fn contains(self, pass: Pass) -> bool {
        self.0 >> pass as u16 & 1 == 1
    }
}

pub fn lower(source: Source, purpose: Purpose, passes: Passes) -> Module {
    let list = match purpose {
        Purpose::Simulate => TO_SIMULATE,
        Purpose::Exact => TO_SOLVE,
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
        for _ in 0..pass.most_rounds() {
            if idle.contains(&pass) {
                break;
            }
            let analysis = &*known.get_or_insert_with(|| Analysis::of(&module, source));
            if pass.run(&mut module, Context { source, purpose, analysis }) {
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

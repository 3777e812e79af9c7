//! Deciding when an array or a dictionary must be marked shared.
//!
//! Reading a variable only borrows from it, also when the value goes into another local. The mark is
//! made when a second owner appears: when the value is stored in a collection or a global, or when
//! its lender is about to change in place while the loan is still live. A local's last use moves it.
//! So `hand set append(hand, card)` copies nothing, whoever has looked at `hand` in between.

use super::flow::Slot;
use super::value::Val;
use super::{Flow, Lowering};
use crate::compile::flat::{Address, Operand, Var};
use crate::compile::types::COLLECTION;
use crate::compile::word::{CAPACITY, SINK};
use crate::tree::{LocalId, Variable};

/// A set of variables. Several may have one bit, which costs a needless mark and no more.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Roots {
    pub globals: u64,
    pub locals: u64,
}

impl Roots {
    pub const NONE: Self = Self { globals: 0, locals: 0 };

    pub fn meets(self, other: Self) -> bool {
        self.globals & other.globals | self.locals & other.locals != 0
    }
}

impl std::ops::BitOr for Roots {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { globals: self.globals | other.globals, locals: self.locals | other.locals }
    }
}

/// A borrowed operand that is waiting for its turn while other code runs.
pub(super) type Held = Val;

impl Lowering<'_, '_> {
    pub fn root(&mut self, variable: Variable) -> Roots {
        match variable {
            Variable::Global(id) => Roots { globals: 1 << (self.study.global(id) % 64), locals: 0 },
            Variable::Local(local) => {
                let next = self.lenders.len() as u32 % 64;
                Roots { globals: 0, locals: 1 << *self.lenders.entry(local).or_insert(next) }
            }
        }
    }

    /// Keeps `val` as it is until the node that is being lowered is done.
    pub fn hold(&mut self, val: Val) -> Val {
        if val.ty.may(COLLECTION) && val.loan.is_some_and(|roots| roots != Roots::NONE) {
            self.held.push(val);
        }
        val
    }

    pub fn release(&mut self, val: Val) {
        for held in self.held.iter_mut().filter(|held| held.op == val.op) {
            held.loan = None;
        }
    }

    pub fn mark(&mut self, val: Val) {
        self.mark_if(val, 1.into());
    }

    pub fn mark_if(&mut self, val: Val, condition: Operand) {
        if !val.ty.may(COLLECTION) || val.as_const().is_some() {
            return;
        }
        let is_collection = self.is(val, COLLECTION);
        let (is_due, address) = (
            self.code.both(is_collection, condition),
            self.address(val.only(COLLECTION), CAPACITY),
        );
        let sink = Operand::Pointer(SINK.wrapping_add_signed(-i64::from(address.offset)));
        let base = self.code.select(is_due, address.base, sink);
        self.code.store(Address { base, ..address }, 0);
    }

    /// `val`, for any number of owners.
    pub fn share(&mut self, val: Val) -> Operand {
        self.mark(val);
        self.word(val)
    }

    /// `val`, for one new owner.
    pub fn own(&mut self, val: Val) -> Operand {
        match (val.movable_from, val.loan) {
            _ if !val.ty.may(COLLECTION) => {}
            (Some(root), _) => {
                self.release(val);
                self.protect(root);
            }
            (None, Some(_)) => self.mark(val),
            (None, None) => {}
        }
        self.word(val)
    }

    /// Takes `val` over to change it, if that can be done without marking it. It says whether.
    pub fn claim(&mut self, val: Val) -> Flow<bool> {
        self.wants_to_own(val.param);
        if val.loan.is_none() || val.movable_from.is_some() {
            self.own(val);
            return Ok(true);
        }
        self.take_from_destination(val, None)
    }

    /// Asks the callers to hand a parameter over, since it is changed here.
    pub fn wants_to_own(&mut self, param: Option<u32>) {
        if let Some(param) = param {
            let owns = &mut self.study.instances[self.instance].owns[param as usize];
            self.study.has_changed |= !std::mem::replace(owns, true);
        }
    }

    /// Marks what is borrowed from `roots`, which are about to change in place.
    pub fn protect(&mut self, roots: Roots) {
        if roots == Roots::NONE {
            return;
        }
        let changes = &mut self.study.instances[self.instance].changes;
        self.study.has_changed |= roots.globals & !*changes != 0;
        *changes |= roots.globals;
        let is_at_risk = |loan: Option<Roots>| loan.is_some_and(|loan| loan.meets(roots));
        for at in 0..self.held.len() {
            if is_at_risk(self.held[at].loan) {
                self.mark(self.held[at]);
            }
        }
        for (at, slot) in (0..).zip(&**self.env.slots.clone()) {
            if is_at_risk(slot.loan) && self.is_live(self.point, LocalId(at)) {
                let word = self.code.get(Var(at));
                self.mark(Val::new(word, slot.ty));
                self.set_slot(LocalId(at), Slot { loan: Some(Roots::NONE), ..*slot });
            }
        }
    }

    /// Notes that this function reads or writes these globals.
    pub fn uses(&mut self, globals: u64) {
        let uses = &mut self.study.instances[self.instance].uses;
        self.study.has_changed |= globals & !*uses != 0;
        *uses |= globals;
    }
}

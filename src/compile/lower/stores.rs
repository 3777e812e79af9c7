//! `set`: into a variable, into a part of one, or into several.

use super::flow::{Point, Slot};
use super::value::Val;
use super::variables::Contents;
use super::{Flow, Lowering};
use crate::builtins::Primitive;
use crate::compile::flat::{Address, Binary, Callee, Inst, Operand, Var};
use crate::compile::runtime::{Helper, Operation};
use crate::compile::stubs::Stub;
use crate::compile::types::*;
use crate::compile::word;
use crate::tree::{self, Node, NodeId, NodeKind, Target, Variable};

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub key: Val,
    pub is_field: bool,
}

/// A place that is about to be stored in. The last calls before the store may take what it holds.
#[derive(Clone)]
pub(super) struct Destination {
    calls: Vec<NodeId>,
    variable: Variable,
    path: Vec<Step>,
}

/// Where a word is kept.
#[derive(Clone, Copy)]
enum Cell {
    Register(Var),
    Global(Address),
    /// In a collection that has been opened.
    Part(Val, Address),
}

impl<'a> Lowering<'_, 'a> {
    pub fn set(&mut self, target: &'a Target, value: &'a Node, is_used: bool) -> Flow<Val> {
        let place = match target {
            Target::Place(place) => place,
            Target::Each(targets) => return self.set_each(targets, value, is_used),
        };
        let path = self.path(&place.path)?;
        let calls = self.last_calls(value, place.variable);
        self.destinations.push(Destination { calls, variable: place.variable, path: path.clone() });
        let val = self.value_to_keep(value);
        self.destinations.pop();
        self.point = Point::After(value.id);
        self.store(place.variable, &path, val?)
    }

    /// The call that is `value`, and the calls that feed it if nothing between can see `variable`.
    fn last_calls(&self, mut value: &Node, variable: Variable) -> Vec<NodeId> {
        let is_blind = |arg: &Node| match arg.kind {
            NodeKind::Const(_) => true,
            NodeKind::Read(read @ Variable::Local(local)) => {
                read != variable && !self.env.slots[local.0 as usize].ty.may(QUOTE)
            }
            _ => false,
        };
        let mut calls = vec![value.id];
        while let NodeKind::Builtin { builtin, args } = &value.kind
            && let [first, others @ ..] = &args[..]
            && builtin.effect.is_pure()
            && others.iter().all(is_blind)
            && matches!(first.kind, NodeKind::Builtin { .. })
        {
            value = first;
            calls.push(value.id);
        }
        calls
    }

    /// Does `work`, which is not the last before a store, whatever node it belongs to.
    pub fn without_destination<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let destinations = std::mem::take(&mut self.destinations);
        let result = work(self);
        self.destinations = destinations;
        result
    }

    fn path(&mut self, path: &'a [tree::Step]) -> Flow<Vec<Step>> {
        let step = |step: &'a tree::Step| match step {
            tree::Step::Index(index) => {
                let key = self.value(index)?;
                let key = self.as_word(key);
                Ok(Step { key: self.hold(key), is_field: false })
            }
            tree::Step::Field(name) => Ok(Step { key: self.symbol(name), is_field: true }),
        };
        path.iter().map(step).collect()
    }

    fn set_each(&mut self, targets: &'a [Target], value: &'a Node, is_used: bool) -> Flow<Val> {
        let parts = match &value.kind {
            // An array that is only taken apart is never built.
            NodeKind::Array(items) if !is_used && items.len() == targets.len() => {
                self.owned_values(items)?
            }
            NodeKind::Builtin { builtin, args }
                if let ([deck, n], [_, rest], false) = (&args[..], targets, is_used)
                    && builtin.is(Primitive::Cut) =>
            {
                self.cut(value.id, [deck, n], rest)?
            }
            _ => {
                let val = self.value(value)?;
                self.point = Point::After(value.id);
                return self.unpack(targets, val).map(|()| val.part(val.op, val.ty));
            }
        };
        self.point = Point::After(value.id);
        targets.iter().zip(parts).try_for_each(|(target, part)| self.store_in(target, part))?;
        Ok(Val::NULL)
    }

    /// `[hand, deck] set cut(deck, n)`, which deals from the deck where it lies.
    fn cut(&mut self, call: NodeId, args: [&'a Node; 2], rest: &Target) -> Flow<Vec<Val>> {
        let deck = self.value(args[0])?;
        let (deck, n) = (self.hold(deck), self.value(args[1])?);
        self.point = Point::After(call);
        let hand =
            self.builtin_on_values(Primitive::Take.builtin(), &[deck.part(deck.op, deck.ty), n])?;
        let depth = self.destinations.len();
        if let Target::Place(place @ tree::Place { variable, .. }) = rest
            && place.path.is_empty()
        {
            self.destinations.push(Destination {
                calls: vec![call],
                variable: *variable,
                path: Vec::new(),
            });
        }
        let left = self.builtin_on_values(Primitive::Drop.builtin(), &[deck, n]);
        self.destinations.truncate(depth);
        Ok(vec![hand, left?])
    }

    fn unpack(&mut self, targets: &'a [Target], val: Val) -> Flow<()> {
        let array = self.expect(val, ARRAY)?;
        let length = self.length(array);
        let fits = self.op(Binary::Eq, length, word::count(targets.len()));
        self.guard(fits)?;
        self.hold(array);
        for (at, target) in targets.iter().enumerate() {
            let item = self.item(array, word::count(at).into())?;
            self.store_in(target, item)?;
        }
        Ok(())
    }

    fn store_in(&mut self, target: &'a Target, val: Val) -> Flow<()> {
        self.hold(val);
        match target {
            Target::Each(targets) => self.unpack(targets, val),
            Target::Place(place) => {
                let path = self.path(&place.path)?;
                self.store(place.variable, &path, val).map(drop)
            }
        }
    }

    fn store(&mut self, variable: Variable, path: &[Step], val: Val) -> Flow<Val> {
        if path.is_empty() {
            return self.assign(variable, val);
        }
        if matches!(variable, Variable::Global(id) if !self.study.written.contains(&id)) {
            return Ok(val);
        }
        let owned = Val::new(self.own(val), val.ty);
        let (cell, base) = self.open_variable(variable)?;
        if self.is_plain_path(base.ty, path) {
            self.store_at(cell, base, path, owned)?;
        } else {
            let fields =
                path.iter().rev().fold(0, |bits, step| bits << 1 | u64::from(step.is_field));
            if path.len() > 60 {
                self.study.refuse("it stores too deep in a value");
            }
            let operands: Vec<Val> =
                [base, owned].into_iter().chain(path.iter().map(|step| step.key)).collect();
            let ty = self.stored_type(base.ty, path, val.ty);
            let changed = self.operate_as(Operation::Store { fields }, &operands, true, ty)?;
            self.put(cell, changed.op);
        }
        let ty = self.stored_type(base.ty, path, val.ty);
        match variable {
            Variable::Local(local) => {
                self.note_change(local);
                self.set_slot(local, Slot { ty, ..Slot::default() });
            }
            Variable::Global(id) => {
                let at = self.study.global(id);
                self.study.widen_global(at, ty);
            }
        }
        Ok(owned.lent_by(self.root(variable)))
    }

    /// Makes ready to change a variable in place.
    fn open_variable(&mut self, variable: Variable) -> Flow<(Cell, Val)> {
        let base = self.peek(variable, None)?;
        let base = self.expect(base, COLLECTION | TEXT)?;
        let root = self.root(variable);
        self.protect(root);
        match variable {
            Variable::Global(id) => {
                let at = self.study.global(id);
                Ok((Cell::Global(self.global_address(at)), base))
            }
            Variable::Local(local) => {
                let slot = self.env.slots[local.0 as usize];
                if slot.is_borrowed() {
                    self.wants_to_own(slot.param);
                    self.mark(base);
                    self.set_slot(local, Slot { ty: slot.ty, ..Slot::default() });
                }
                Ok((Cell::Register(Var(local.0)), base))
            }
        }
    }

    fn put(&mut self, cell: Cell, word: Operand) {
        match cell {
            Cell::Register(var) => self.code.set(var, word),
            Cell::Global(address) | Cell::Part(_, address) => self.code.store(address, word),
        }
    }

    /// Whether each step is known to be one index into an array, or one key into a dictionary.
    fn is_plain_path(&mut self, base: Ty, path: &[Step]) -> bool {
        let Some((step, rest)) = path.split_first() else { return true };
        let is_plain = match base.only(COLLECTION | TEXT) {
            base if base.is(ARRAY) => !step.is_field && !step.key.ty.may(ARRAY),
            base => base.is(DICT),
        };
        let part = self.part_type(base, step.key);
        is_plain && self.is_plain_path(part, rest)
    }

    /// The collection in `cell`, copied there first if it is shared.
    fn open(&mut self, cell: Cell, object: Val) -> Flow<Val> {
        let is_unique = self.is_unique(object);
        let copy = |this: &mut Self| {
            let copy =
                this.copy(object, word::count(if object.ty.is(DICT) { 2 } else { 0 }).into());
            this.put(cell, copy);
            Ok(Val::new(copy, object.ty))
        };
        let opened = self.mostly(is_unique, |_| Ok(Val::new(object.op, object.ty)), copy)?;
        // The next store then need not look again.
        let parent = if let Cell::Part(parent, _) = cell { Some(parent) } else { None };
        for object in parent.into_iter().chain([opened]) {
            let is_unique = self.is_unique(object);
            self.code.push(Inst::Assume(is_unique));
        }
        Ok(opened)
    }

    /// Opens the collection in `cell`, and gives it with the place of its part, which must be there.
    fn descend(&mut self, cell: Cell, base: Val, step: Step) -> Flow<(Val, Address)> {
        let base = self.expect(base, COLLECTION)?;
        if base.ty.is(ARRAY) {
            let (at, array) = (self.checked_offset(base, step.key)?, self.open(cell, base)?);
            return Ok((array, self.item_address(array, at)));
        }
        let (offset, dict) = (self.offset_of_present(base, step.key)?, self.open(cell, base)?);
        Ok((dict, self.value_address(dict, offset)))
    }

    /// Opens all but the last step of `path`, and gives the collection that that step is into.
    fn walk(&mut self, mut cell: Cell, mut base: Val, path: &[Step]) -> Flow<(Cell, Val)> {
        for step in &path[..path.len() - 1] {
            let (parent, address) = self.descend(cell, base, *step)?;
            let ty = self.part_type(base.ty, step.key);
            (cell, base) = (Cell::Part(parent, address), Val::new(self.code.load(address), ty));
        }
        Ok((cell, self.expect(base, COLLECTION)?))
    }

    fn store_at(&mut self, cell: Cell, base: Val, path: &[Step], val: Val) -> Flow<()> {
        let ((cell, base), last) = (self.walk(cell, base, path)?, path[path.len() - 1]);
        if base.ty.is(ARRAY) {
            let (_, address) = self.descend(cell, base, last)?;
            self.code.store(address, val.op);
            return Ok(());
        }
        let offset = self.offset_of(base, last.key)?;
        let is_present = self.op(Binary::Ne, offset, 0);
        let replace = |this: &mut Self| {
            let dict = this.open(cell, base)?;
            let address = this.value_address(dict, offset);
            this.code.store(address, val.op);
            Ok(Val::NULL)
        };
        let insert = |this: &mut Self| {
            let (args, holds) = (vec![base.op, last.key.op, val.op], this.holds(base));
            let dict = match last.key.ty.is(IMMEDIATE) {
                true => this.call(Callee::Stub(Stub::Add(holds)), args),
                false => this.helper(Helper::Insert, &args),
            };
            this.put(cell, dict);
            Ok(Val::NULL)
        };
        self.branch(is_present, replace, insert).map(drop)
    }

    /// Takes `val` over if the node that is being lowered feeds a place that may hold it. If the
    /// place turns out to hold something else, `val` is marked shared. A function that is to get it
    /// says which globals it uses, since it must not see the place while that is empty.
    pub fn take_from_destination(&mut self, val: Val, callee_uses: Option<u64>) -> Flow<bool> {
        let Point::After(node) = self.point else { return Ok(false) };
        let destination = self.destinations.last().filter(|it| it.calls.contains(&node));
        let Some(Destination { variable, path, .. }) = destination.cloned() else {
            return Ok(false);
        };
        if matches!(variable, Variable::Global(id) if !self.study.written.contains(&id)) {
            return Ok(false);
        }
        let root = self.root(variable);
        let is_seen = callee_uses.is_some_and(|uses| uses & root.globals != 0);
        if is_seen || !val.loan.is_some_and(|loan| loan.meets(root)) || !val.ty.is(COLLECTION) {
            return Ok(false);
        }
        let base = match self.contents(variable, None) {
            Contents::Set(base) if base.ty.is(COLLECTION) => base,
            Contents::Set(base) | Contents::Either(base) if !path.is_empty() => base,
            _ => return Ok(false),
        };
        if !self.is_plain_path(base.ty, &path) {
            return Ok(false);
        }
        self.release(val);
        let (cell, base) = self.open_variable(variable)?;
        let address = match (path.last(), cell) {
            (None, Cell::Global(address) | Cell::Part(_, address)) => address,
            (None, Cell::Register(_)) => {
                let is_elsewhere = self.op(Binary::Ne, base.op, val.op);
                self.mark_if(val, is_elsewhere);
                return Ok(true);
            }
            (Some(last), _) => match self.walk(cell, base, &path)? {
                (cell, base) if base.ty.is(ARRAY) => self.descend(cell, base, *last)?.1,
                (cell, base) => {
                    // For a key that is not there this is the capacity, which is no collection.
                    let (offset, dict) = (self.offset_of(base, last.key)?, self.open(cell, base)?);
                    self.value_address(dict, offset)
                }
            },
        };
        let there = self.code.load(address);
        let is_there = self.op(Binary::Eq, there, val.op);
        let is_elsewhere = self.code.not(is_there);
        self.mark_if(val, is_elsewhere);
        if callee_uses.is_some() {
            // The collector must not find it here once it has changed.
            let empty = |this: &mut Self| {
                this.code.store(address, word::NULL);
                Ok(())
            };
            self.when(is_there, empty)?;
        }
        Ok(true)
    }
}

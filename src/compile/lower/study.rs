//! What is known of a whole study, and kept from one walk to the next.

use std::rc::Rc;

use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};

use super::flow::Slot;
use super::ownership::Roots;
use super::{Assume, Lowered, Lowering, Untyped};
use crate::compile::flat::{Function, Operand};
use crate::compile::runtime::{Delegate, Heap, Outcome, Site, Tables};
use crate::compile::types::{self, Field, MOST_FIELDS, Parts, Ty, Types};
use crate::compile::word::{self, Code, Word};
use crate::eval::Machine;
use crate::ir::{Liveness, Module, Reach};
use crate::sorted::SortedSet;
use crate::tree::{LocalId, NodeId};
use crate::value::{UnitId, Value};
use crate::world::GlobalId;

/// A function gets at most this many versions, and then one more for all other arguments.
const MOST_VERSIONS: usize = 24;

/// Longer arrays are not told apart by their length.
const MOST_KNOWN_LENGTH: usize = 1 << 20;

/// Hashing a larger constant would take too long without a poll.
const MOST_HASHED_ITEMS: u64 = 1 << 20;

pub(super) struct Study<'a> {
    pub module: &'a Module,
    pub machine: &'a Machine,
    pub assume: Assume,
    /// The globals that a trial may change. The others are constants.
    pub written: SortedSet<GlobalId>,
    pub heap: Heap,
    pub types: Types,
    pub instances: Vec<Instance>,
    pub globals: IndexMap<GlobalId, Global>,
    pub has_changed: bool,
    pub refusal: Option<String>,
    constants: HashMap<Source, (Word, Ty)>,
    imported: HashMap<Value, (Word, Ty)>,
    liveness: HashMap<Option<UnitId>, Rc<Liveness>>,
    // These are made afresh in each walk.
    pub sites: Vec<Site>,
    /// The site of each table of results, and those of its operands that are constant.
    pub memos: IndexSet<(u64, [Option<Operand>; 2]), foldhash::fast::FixedState>,
    pub delegates: Vec<Delegate>,
    pub untyped: Vec<Untyped>,
}

/// Where a constant comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Source {
    Node(NodeId),
    Global(GlobalId),
    Local(LocalId),
    Code(Code),
    EmptyArray,
    EmptyDict,
}

/// A set of globals, by their position in [`Study::globals`]. Those past its end are never in it.
pub(super) type Assigned = u128;

pub(super) struct Global {
    pub address: u64,
    pub ty: Ty,
    /// What it holds when a trial starts, if a trial can see that.
    pub start: Option<Word>,
}

/// One version of a function, or the trial itself.
#[derive(Default)]
pub(super) struct Instance {
    /// The closure that is called, and the unit that takes this many arguments.
    pub code: Option<(Code, UnitId)>,
    signature: Vec<u64>,
    pub params: Vec<Ty>,
    /// The parameters that it changes, and so takes over. It borrows the others.
    pub owns: Vec<bool>,
    pub result: Ty,
    pub result_loan: Option<Roots>,
    /// The globals that it may change in place, and those that it may use at all, as roots.
    pub changes: u64,
    pub uses: u64,
    /// The globals that are surely set at every call, and at every return.
    pub assigned_before: Assigned,
    pub assigned_after: Assigned,
    pub is_recursive: bool,
    pub makes_calls: bool,
    pub loop_heads: HashMap<NodeId, Rc<Vec<Slot>>>,
    pub accumulators: HashMap<NodeId, Ty>,
    pub is_being_lowered: bool,
    pub function: Option<Function>,
}

impl<'a> Study<'a> {
    pub fn new(module: &'a Module, machine: &'a Machine, assume: Assume) -> Result<Self, String> {
        let mut written =
            Reach::of(&module.body, &module.program, &machine.world, machine.frame()).writes;
        written.retain(|global| !machine.world.is_pinned(*global));
        Ok(Self {
            module,
            machine,
            assume,
            written,
            heap: Heap::for_constants().map_err(|_| "there is no memory for it")?,
            types: Types::default(),
            instances: vec![Instance::default()],
            globals: IndexMap::new(),
            has_changed: false,
            refusal: None,
            constants: HashMap::default(),
            imported: HashMap::default(),
            liveness: HashMap::default(),
            sites: Vec::new(),
            memos: IndexSet::default(),
            delegates: Vec::new(),
            untyped: Vec::new(),
        })
    }

    pub fn walk(&mut self) {
        self.has_changed = false;
        self.instances.iter_mut().for_each(|instance| instance.function = None);
        (self.sites, self.memos, self.delegates, self.untyped) = Default::default();
        self.lower_instance(0);
    }

    pub fn lower_instance(&mut self, instance: usize) {
        if crate::guard::poll().is_err() {
            self.refuse("it was stopped");
        }
        self.instances[instance].is_being_lowered = true;
        let function = Lowering::function(self, instance);
        self.instances[instance].is_being_lowered = false;
        self.instances[instance].function = Some(function);
    }

    pub fn instruction_count(&self) -> usize {
        self.instances.iter().flat_map(|it| &it.function).map(|function| function.insts.len()).sum()
    }

    pub fn finish(self) -> Lowered {
        let globals = self.globals.iter().map(|(id, global)| (*id, global.address)).collect();
        let Self { types, sites, delegates, .. } = self;
        Lowered {
            functions: self.instances.into_iter().map(|instance| instance.function).collect(),
            image: self.heap.into_image(),
            tables: Tables { types, sites, delegates, globals },
            untyped: self.untyped,
        }
    }

    pub fn refuse(&mut self, why: &str) {
        self.refusal.get_or_insert_with(|| why.to_owned());
    }

    /// The result of making a constant, or anything once the study has been refused.
    pub fn made(&mut self, made: Outcome<Word>) -> Option<Word> {
        made.inspect_err(|_| {
            self.refuse("its data is too large, or holds rows of a sweep or fractions as keys")
        })
        .ok()
    }

    pub fn liveness(&mut self, unit: Option<UnitId>) -> Rc<Liveness> {
        let module = self.module;
        let analyse = || match unit.map(|unit| module.program.unit(unit)) {
            Some(unit) => Liveness::of(&unit.body, unit.locals.len()),
            None => Liveness::of(&module.body, module.locals.len()),
        };
        self.liveness.entry(unit).or_insert_with(|| Rc::new(analyse())).clone()
    }

    pub fn constant(&mut self, source: Source, value: impl FnOnce() -> Value) -> (Word, Ty) {
        if let Some(known) = self.constants.get(&source) {
            return *known;
        }
        // The passes put a constant wherever it is mentioned, but it need only be in memory once.
        let value = value();
        let is_small = value.item_count() <= MOST_HASHED_ITEMS;
        let known = is_small.then(|| self.imported.get_key_value(&value)).flatten();
        let known = known.filter(|(known, _)| known.is_identical(&value));
        let constant = known.map(|(_, constant)| *constant).unwrap_or_else(|| {
            let word = self.heap.import(&value);
            let word = self.made(word).unwrap_or(word::NULL);
            (word, self.type_of(word))
        });
        if is_small {
            self.imported.entry(value).or_insert(constant);
        }
        *self.constants.entry(source).or_insert(constant)
    }

    fn type_of(&mut self, word: Word) -> Ty {
        let kind = self.heap.kind(word);
        if kind & types::SCALAR != 0 {
            return Ty::of(kind);
        }
        let len = self.heap.len(word);
        let items: Vec<Ty> = (0..len).map(|at| self.type_of(self.heap.item(word, at))).collect();
        match word & word::TAG {
            word::ARRAY => {
                let item = self.types.join_all(items);
                self.types.array(item, known_length(len))
            }
            word::DICT => {
                let mut parts = Parts::default();
                for (at, ty) in items.into_iter().enumerate() {
                    let key = self.heap.item(self.heap.keys(word), at);
                    if key & word::TAG == word::SYMBOL && len <= MOST_FIELDS {
                        parts.set_field(Field { key, ty, position: Some(at as u32) });
                    } else {
                        let key = self.type_of(key);
                        self.types.widen(&mut parts.other_keys, key);
                        self.types.widen(&mut parts.other_values, ty);
                    }
                }
                self.types.make(kind, parts)
            }
            _ => self.closure(self.heap.code(word), &items),
        }
    }

    /// The type of a closure with these captures.
    pub fn closure(&mut self, code: Code, captures: &[Ty]) -> Ty {
        let known = self.types.closures.get(&code).cloned();
        let mut widened = known.clone().unwrap_or_else(|| captures.to_vec());
        for (known, capture) in widened.iter_mut().zip(captures) {
            self.types.widen(known, *capture);
        }
        self.has_changed |= known.as_ref() != Some(&widened);
        self.types.closures.insert(code, widened);
        self.types.closure(code)
    }

    /// The position of a global that a trial may change.
    pub fn global(&mut self, id: GlobalId) -> usize {
        self.globals.get_index_of(&id).unwrap_or_else(|| {
            let address = self.heap.allocate(1);
            let address = self.made(address).unwrap_or(word::SINK);
            self.has_changed = true;
            self.globals.insert_full(id, Global { address, ty: Ty::NEVER, start: None }).0
        })
    }

    pub fn widen_global(&mut self, at: usize, ty: Ty) {
        self.has_changed |= self.types.widen(&mut self.globals[at].ty, ty);
    }

    /// Notes that a trial can see what the global held before it.
    pub fn reads_start(&mut self, id: GlobalId) {
        let at = self.global(id);
        if self.globals[at].start.is_none() {
            let (word, ty) = match self.machine.world.get(id) {
                Some(value) => self.constant(Source::Global(id), || value.clone()),
                None => (word::UNSET, Ty::NEVER),
            };
            (self.globals[at].start, self.has_changed) = (Some(word), true);
            self.widen_global(at, ty);
        }
    }

    /// The version of a function for these arguments, lowered unless this call is inside it.
    pub fn instance(&mut self, code: (Code, UnitId), args: &[Ty], assigned: Assigned) -> usize {
        let mut signature: Vec<u64> = args.iter().map(|ty| self.signature(*ty)).collect();
        let versions =
            || (0..self.instances.len()).filter(|at| self.instances[*at].code == Some(code));
        let find =
            |signature: &[u64]| versions().find(|at| self.instances[*at].signature == signature);
        if find(&signature).is_none() && versions().count() >= MOST_VERSIONS {
            signature.clear();
        }
        let at = find(&signature).unwrap_or(self.instances.len());
        if at == self.instances.len() {
            self.instances.push(Instance {
                code: Some(code),
                signature,
                params: args.to_vec(),
                owns: vec![false; args.len()],
                assigned_before: assigned,
                assigned_after: Assigned::MAX,
                ..Instance::default()
            });
        }
        let instance = &mut self.instances[at];
        let mut is_wider = instance.assigned_before & !assigned != 0;
        instance.assigned_before &= assigned;
        for (param, arg) in instance.params.iter_mut().zip(args) {
            is_wider |= self.types.widen(param, *arg);
        }
        self.has_changed |= is_wider;
        if instance.is_being_lowered {
            self.has_changed |= !std::mem::replace(&mut instance.is_recursive, true);
        } else if instance.function.is_none() {
            self.lower_instance(at);
        }
        at
    }

    /// What tells the versions of a function apart: only what changes its code a lot.
    fn signature(&self, ty: Ty) -> u64 {
        use std::hash::BuildHasher;
        use types::{DICT, INT, NULL, TEXT};
        let broadly = |ty: Ty| {
            let grouped = [INT, TEXT, DICT].into_iter().filter(|group| ty.may(*group));
            grouped.fold(ty.kinds, |kinds, group| kinds | group) & !NULL
        };
        let code = ty.may(types::FUNCTION).then(|| &self.types.parts(ty).code);
        foldhash::fast::FixedState::default().hash_one((
            broadly(ty),
            broadly(self.types.item(ty)),
            code,
        ))
    }
}

pub(super) fn known_length(len: usize) -> Option<u32> {
    (len <= MOST_KNOWN_LENGTH).then_some(len as u32)
}

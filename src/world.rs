//! All the state of a running script, but for its locals and its generator.

use crate::value::{Datum, Text, Value};

/// A global's slot. A name keeps one for the life of the interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GlobalId(pub u32);

impl GlobalId {
    /// `str`, the log.
    pub const LOG: Self = Self(0);
    /// The built-in module's game, under a name that no script can write.
    pub const MODULE_STATE: Self = Self(1);
    /// What `follow` has been given, under such a name too.
    pub const STRATEGIES: Self = Self(2);
}

#[derive(Clone, Default)]
pub struct Global {
    /// `None` until it is set. A definition is a quote or a function.
    pub value: Option<Value>,
    /// Stores to a pinned global do nothing.
    pub pinned: bool,
}

/// Cloning it is a snapshot, and costs one count for each global.
#[derive(Clone)]
pub struct World {
    pub globals: Vec<Global>,
    /// Whether `use pit` has made the module's names available bare.
    pub module_in_scope: bool,
}

impl Default for World {
    fn default() -> Self {
        let holding = |value| Global { value: Some(value), pinned: false };
        let globals =
            vec![holding(Value::Text(Text::default())), holding(Value::Null), holding(Value::Null)];
        Self { globals, module_in_scope: false }
    }
}

impl World {
    pub fn get(&self, id: GlobalId) -> Option<&Value> {
        self.globals.get(id.0 as usize)?.value.as_ref()
    }

    pub fn is_pinned(&self, id: GlobalId) -> bool {
        self.globals.get(id.0 as usize).is_some_and(|global| global.pinned)
    }

    /// A copy for another thread, in which only the globals that are `wanted` are set.
    pub fn to_send(&self, wanted: impl Fn(GlobalId) -> bool) -> SentWorld {
        let send = |(id, global): (u32, &Global)| {
            (global.value.as_ref().filter(|_| wanted(GlobalId(id))).map(Datum::from), global.pinned)
        };
        let globals = (0..).zip(&self.globals).map(send).collect();
        SentWorld { globals, module_in_scope: self.module_in_scope }
    }
}

impl std::ops::Index<GlobalId> for World {
    type Output = Global;

    #[inline(always)]
    fn index(&self, id: GlobalId) -> &Global {
        &self.globals[id.0 as usize]
    }
}

impl std::ops::IndexMut<GlobalId> for World {
    #[inline(always)]
    fn index_mut(&mut self, id: GlobalId) -> &mut Global {
        &mut self.globals[id.0 as usize]
    }
}

pub struct SentWorld {
    globals: Vec<(Option<Datum>, bool)>,
    module_in_scope: bool,
}

impl From<&SentWorld> for World {
    fn from(sent: &SentWorld) -> Self {
        let receive = |(datum, pinned): &(Option<Datum>, bool)| Global {
            value: datum.as_ref().map(Value::from),
            pinned: *pinned,
        };
        let globals = sent.globals.iter().map(receive).collect();
        Self { globals, module_in_scope: sent.module_in_scope }
    }
}

//! What the forward pass knows of a value, and of every variable at one point in the code.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::tree::{LocalId, Variable};
use crate::value::{UnitId, Value};
use crate::world::{GlobalId, World};

#[derive(Clone)]
pub(super) enum Known {
    Value(Value),
    /// Code whose captures are not constant. Copies of them are in the `holders`.
    Closure {
        unit: UnitId,
        is_quote: bool,
        holders: Vec<LocalId>,
    },
    Unknown(Holds),
    /// Only of a global: it is unset, or else holds this much.
    MaybeUnset(Holds),
    /// Only of a global.
    Unset,
}

/// The most that an unknown value may be or contain.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Holds {
    Data,
    Functions,
    /// Then merely reading it, or a part of it, may run code.
    Quotes,
}

impl Holds {
    pub fn of(value: &Value) -> Self {
        if value.is_data() {
            return Self::Data;
        }
        match value {
            Value::Array(items) => items.iter().map(Self::of).max().unwrap_or(Self::Data),
            Value::Dict(dict) => dict.values().map(Self::of).max().unwrap_or(Self::Data),
            Value::Quote(_) => Self::Quotes,
            _ => Self::Functions,
        }
    }

    pub fn most<'a>(values: impl IntoIterator<Item = &'a Known>) -> Self {
        values.into_iter().map(Known::holds).max().unwrap_or(Self::Data)
    }
}

impl Known {
    pub const DATA: Self = Self::Unknown(Holds::Data);

    pub fn value(&self) -> Option<&Value> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }

    /// Its truth as a condition, if that is known and not an error.
    pub fn truth(&self) -> Option<bool> {
        self.value()?.truth().ok()
    }

    pub fn holds(&self) -> Holds {
        match self {
            Self::Value(value) => Holds::of(value),
            Self::Closure { is_quote: true, .. } => Holds::Quotes,
            Self::Closure { .. } => Holds::Functions,
            Self::Unknown(holds) | Self::MaybeUnset(holds) => *holds,
            Self::Unset => Holds::Data,
        }
    }

    pub fn is_quote(&self) -> bool {
        matches!(self, Self::Value(Value::Quote(_)) | Self::Closure { is_quote: true, .. })
    }

    pub fn is_function(&self) -> bool {
        matches!(self, Self::Value(Value::Function(_)) | Self::Closure { is_quote: false, .. })
    }

    /// Whether it is, or may be, a quote itself.
    pub fn may_be_quote(&self) -> bool {
        self.is_quote()
            || matches!(self, Self::Unknown(Holds::Quotes) | Self::MaybeUnset(Holds::Quotes))
    }

    /// What is known of a value that is either this or `other`.
    pub fn or(&self, other: &Self) -> Self {
        if self.is_same(other) {
            return self.clone();
        }
        let holds = self.holds().max(other.holds());
        let may_be_unset = |known: &Self| matches!(known, Self::Unset | Self::MaybeUnset(_));
        if may_be_unset(self) || may_be_unset(other) {
            Self::MaybeUnset(holds)
        } else {
            Self::Unknown(holds)
        }
    }

    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Value(a), Self::Value(b)) => a.is_identical(b),
            (Self::Closure { unit, holders, .. }, Self::Closure { unit: u, holders: h, .. }) => {
                (unit, holders) == (u, h)
            }
            (Self::Unknown(a), Self::Unknown(b)) | (Self::MaybeUnset(a), Self::MaybeUnset(b)) => {
                a == b
            }
            (Self::Unset, Self::Unset) => true,
            _ => false,
        }
    }
}

/// The variables when the study begins.
#[derive(Clone, Copy)]
pub(super) struct Start<'a> {
    pub world: &'a World,
    pub frame: &'a [Value],
}

#[derive(Clone, Default)]
pub(super) struct Facts {
    /// Whether no run can get here. Such facts give way to any others.
    pub is_unreachable: bool,
    /// A variable that is not here is as it started.
    changed: HashMap<Variable, Known>,
    /// The globals that every way here has set.
    surely_set: BTreeSet<GlobalId>,
}

impl Facts {
    pub fn unreachable() -> Self {
        Self { is_unreachable: true, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.changed.len()
    }

    pub fn get(&self, variable: Variable, start: Start) -> Known {
        self.changed.get(&variable).cloned().unwrap_or_else(|| match variable {
            Variable::Global(global) => {
                start.world.get(global).cloned().map_or(Known::Unset, Known::Value)
            }
            Variable::Local(local) => {
                Known::Value(start.frame.get(local.0 as usize).cloned().unwrap_or_default())
            }
        })
    }

    pub fn change_of(&self, global: GlobalId) -> Option<&Known> {
        self.changed.get(&global.into())
    }

    pub fn is_surely_set(&self, global: GlobalId) -> bool {
        self.surely_set.contains(&global)
    }

    pub fn set(&mut self, variable: Variable, known: Known) {
        if let Variable::Global(global) = variable {
            self.surely_set.insert(global);
        }
        self.changed.insert(variable, known);
    }

    /// Allows for `global` having been set to something that `holds` so much.
    pub fn maybe_set(&mut self, global: GlobalId, holds: Holds, start: Start) {
        let known = self.get(global.into(), start).or(&Known::Unknown(holds));
        self.changed.insert(global.into(), known);
    }

    /// Forgets locals that are out of use.
    pub fn forget(&mut self, locals: std::ops::Range<u32>) {
        self.changed
            .retain(|variable, _| !variable.as_local().is_some_and(|id| locals.contains(&id.0)));
    }

    /// Keeps only what also holds in `other`, and says whether anything was lost.
    pub fn join(&mut self, other: &Self, start: Start) -> bool {
        if other.is_unreachable {
            return false;
        }
        if self.is_unreachable {
            self.clone_from(other);
            return true;
        }
        self.surely_set.retain(|global| other.surely_set.contains(global));
        let variables: Vec<Variable> =
            self.changed.keys().chain(other.changed.keys()).copied().collect();
        let mut has_lost = false;
        for variable in variables {
            let before = self.get(variable, start);
            let after = before.or(&other.get(variable, start));
            if !after.is_same(&before) {
                has_lost = true;
                self.changed.insert(variable, after);
            }
        }
        has_lost
    }
}

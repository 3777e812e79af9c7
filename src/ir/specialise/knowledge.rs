//! What the pass knows of a value, and of every variable at one point in the code.

use foldhash::HashMap;

use crate::tree::{LocalId, Variable};
use crate::value::{CodeId, UnitId, Value};
use crate::world::{GlobalId, World};

#[derive(Clone, Default)]
pub(super) enum Known {
    #[default]
    Unknown,
    Value(Value),
    /// Code whose captures are not constant. They are what these locals held at the time `made`.
    Closure {
        unit: UnitId,
        is_quote: bool,
        captures: Vec<LocalId>,
        made: usize,
    },
    /// Only of a global.
    Unset,
}

impl Known {
    pub fn value(&self) -> Option<&Value> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }

    /// Its truth as a condition, if that is known and not an error.
    pub fn truth(&self) -> Option<bool> {
        self.value()?.truth().ok()
    }

    pub fn is_quote(&self) -> bool {
        matches!(self, Self::Value(Value::Quote(_)) | Self::Closure { is_quote: true, .. })
    }

    pub fn is_function(&self) -> bool {
        matches!(self, Self::Value(Value::Function(_)) | Self::Closure { is_quote: false, .. })
    }

    pub fn may_be_quote(&self) -> bool {
        self.is_quote() || matches!(self, Self::Unknown)
    }

    pub fn unit(&self) -> Option<UnitId> {
        match self {
            Self::Closure { unit, .. } => Some(*unit),
            Self::Value(Value::Quote(closure) | Value::Function(closure)) => match closure.code {
                CodeId::Unit(unit) => Some(unit),
                CodeId::Builtin(_) => None,
            },
            _ => None,
        }
    }

    /// What is known of a value that is either this or `other`.
    pub fn or(&self, other: &Self) -> Self {
        let is_same = match (self, other) {
            (Self::Value(a), Self::Value(b)) => a.shares_memory_with(b) || a.is_identical(b),
            (Self::Closure { made, .. }, Self::Closure { made: other, .. }) => made == other,
            (Self::Unset, Self::Unset) => true,
            _ => false,
        };
        if is_same { self.clone() } else { Self::Unknown }
    }
}

/// What is known of the variables as a body begins.
#[derive(Clone, Copy)]
pub(super) enum Start<'a> {
    Study {
        world: &'a World,
        frame: &'a [Value],
    },
    /// The globals that hold the same whenever a unit runs.
    Unit(&'a HashMap<GlobalId, Known>),
}

impl Start<'_> {
    fn get(self, variable: Variable) -> Known {
        match (self, variable) {
            (Self::Study { world, .. }, Variable::Global(global)) => {
                world.get(global).cloned().map_or(Known::Unset, Known::Value)
            }
            (Self::Study { frame, .. }, Variable::Local(local)) => {
                frame.get(local.0 as usize).cloned().map_or(Known::Unknown, Known::Value)
            }
            (Self::Unit(steady), Variable::Global(global)) => {
                steady.get(&global).cloned().unwrap_or_default()
            }
            (Self::Unit(_), Variable::Local(_)) => Known::Unknown,
        }
    }

    /// Whether the variable is there before the body runs.
    pub fn has(self, variable: Variable) -> bool {
        variable.as_local().is_none_or(
            |local| matches!(self, Self::Study { frame, .. } if (local.0 as usize) < frame.len()),
        )
    }
}

#[derive(Clone, Default)]
pub(super) struct Facts {
    /// Whether no run can get here. Such facts give way to any others.
    pub is_unreachable: bool,
    /// Each with whether every way here has set it. A variable that is not here is as it started.
    changed: HashMap<Variable, (Known, bool)>,
}

impl Facts {
    pub fn unreachable() -> Self {
        Self { is_unreachable: true, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.changed.len()
    }

    pub fn get(&self, variable: Variable, start: Start) -> Known {
        self.changed.get(&variable).map_or_else(|| start.get(variable), |(known, _)| known.clone())
    }

    pub fn is_surely_set(&self, variable: Variable) -> bool {
        self.changed.get(&variable).is_some_and(|(_, is_set)| *is_set)
    }

    pub fn put(&mut self, variable: Variable, known: Known, is_set: bool, start: Start) {
        if start.has(variable) || !matches!(known, Known::Unknown) {
            self.changed.insert(variable, (known, is_set));
        } else {
            self.changed.remove(&variable);
        }
    }

    /// Forgets a local that is out of use.
    pub fn forget(&mut self, local: LocalId) {
        self.changed.remove(&local.into());
    }

    /// Keeps only what also holds in `other`.
    pub fn join(&mut self, other: &Self, start: Start) {
        if other.is_unreachable {
            return;
        }
        if self.is_unreachable {
            return self.clone_from(other);
        }
        let only_in_other = other.changed.keys().filter(|it| !self.changed.contains_key(it));
        let variables: Vec<Variable> = self.changed.keys().chain(only_in_other).copied().collect();
        for variable in variables {
            let known = self.get(variable, start).or(&other.get(variable, start));
            let is_set = self.is_surely_set(variable) && other.is_surely_set(variable);
            self.put(variable, known, is_set, start);
        }
    }
}

//! The resolved tree. It is immutable and holds no `Value`, so threads share it.

use std::sync::Arc;

use crate::builtins::Builtin;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{BinaryOp, Dice, LogicOp, UnaryOp};
use crate::value::{Datum, UnitId};
use crate::world::GlobalId;

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: NodeKind,
    pub span: Span,
    pub id: NodeId,
}

/// Tells apart the nodes of a lowered study, where inlining gives many the same span. They count from
/// 1 across its body and units. Any other node has the default, 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u32);

/// Children run left to right unless a variant says otherwise. When a variable, an index, a field
/// or a call yields a quote, the quote is evaluated at once.
#[derive(Clone, Debug)]
pub enum NodeKind {
    Const(Datum),
    /// A mention. An unset global falls back on the built-in of its name.
    Read(Variable),
    /// Whether the user has set or defined the global.
    IsSet(GlobalId),
    Array(Vec<Node>),
    Dict(Vec<(Node, Node)>),
    Dice(Dice),
    Unary(UnaryOp, Box<Node>),
    /// `x in a..b` does not build the range.
    Binary(BinaryOp, Box<Node>, Box<Node>),
    /// Short-circuits on a single value.
    Logic(LogicOp, Box<Node>, Box<Node>),
    Repeat {
        count: Box<Node>,
        body: Box<Node>,
    },
    Index {
        base: Box<Node>,
        index: Box<Node>,
    },
    Field {
        base: Box<Node>,
        name: Arc<str>,
    },
    Block(Vec<Node>),
    If {
        arms: Vec<(Node, Node)>,
        otherwise: Box<Node>,
    },
    /// A `break` or `continue` in the condition belongs to the loop outside this one.
    While {
        condition: Box<Node>,
        body: Box<Node>,
    },
    /// If `items` is a range, it is not built.
    For {
        variable: LocalId,
        items: Box<Node>,
        body: Box<Node>,
    },
    Break,
    Continue,
    /// Leaves the nearest call, [`NodeKind::Inlined`], [`NodeKind::Callback`] or trial.
    Return(Box<Node>),
    /// `set`, `local`, `+=` and `-=`. It is worth the value.
    Set {
        target: Target,
        value: Box<Node>,
    },
    /// `gets`: stores the code as a function if it has parameters, and as a quote if not.
    Define {
        global: GlobalId,
        code: Deferred,
    },
    Quote(Deferred),
    Lambda(Deferred),
    /// An applied name. `builtin` runs unless the variable claims the call: see
    /// [`super::Program::applied`]. A study's last argument is run by the study, in this frame.
    Apply {
        variable: Variable,
        builtin: Option<&'static Builtin>,
        args: Vec<Node>,
    },
    /// With no arguments, a callee that is not a function is itself the result.
    Call {
        callee: Box<Node>,
        args: Vec<Node>,
    },
    /// A call that is known to reach a built-in.
    Builtin {
        builtin: &'static Builtin,
        args: Vec<Node>,
    },
    /// An error, if it is reached.
    Fail(Diagnostic),
    /// Only in specialised code: the body of a definition or function, moved into this frame. Its
    /// arguments have been stored in locals before it. It counts as a call.
    Inlined {
        name: Arc<str>,
        body: Box<Node>,
    },
    /// Only in specialised code, as the one function argument of a built-in that calls: the body of
    /// that function, moved into this frame.
    Callback {
        name: Arc<str>,
        params: Vec<LocalId>,
        body: Box<Node>,
    },
}

/// A slot in the frame of a unit or a statement. No two locals share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LocalId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Variable {
    Local(LocalId),
    Global(GlobalId),
}

#[derive(Clone, Debug)]
pub enum Target {
    /// A variable or a part of one. The path is evaluated, then the value, and then the store reads
    /// the variable.
    Place(Place),
    /// `[a, b]`. The value is evaluated first, and then each target in turn.
    Each(Vec<Target>),
}

#[derive(Clone, Debug)]
pub struct Place {
    pub variable: Variable,
    pub path: Vec<Step>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Step {
    Index(Node),
    Field(Arc<str>),
}

/// Code to run later, and the locals of this frame that it takes by value.
#[derive(Clone, Debug)]
pub struct Deferred {
    pub unit: UnitId,
    pub captures: Vec<LocalId>,
}

impl Node {
    pub fn new(kind: NodeKind, span: Span) -> Self {
        Self { kind, span, id: NodeId::default() }
    }

    pub fn null(span: Span) -> Self {
        Self::new(NodeKind::Const(Datum::Null), span)
    }

    /// `variable set value`
    pub fn set(variable: Variable, value: Node, span: Span) -> Self {
        let target = Target::Place(Place { variable, path: Vec::new(), span });
        Self::new(NodeKind::Set { target, value: Box::new(value) }, span)
    }

    /// The code that this node defers, if it does.
    pub fn deferred(&self) -> Option<&Deferred> {
        match &self.kind {
            NodeKind::Define { code, .. } | NodeKind::Quote(code) | NodeKind::Lambda(code) => {
                Some(code)
            }
            _ => None,
        }
    }
}

impl From<LocalId> for Variable {
    fn from(local: LocalId) -> Self {
        Self::Local(local)
    }
}

impl From<GlobalId> for Variable {
    fn from(global: GlobalId) -> Self {
        Self::Global(global)
    }
}

impl Variable {
    pub fn as_global(self) -> Option<GlobalId> {
        if let Self::Global(global) = self { Some(global) } else { None }
    }

    pub fn as_local(self) -> Option<LocalId> {
        if let Self::Local(local) = self { Some(local) } else { None }
    }
}

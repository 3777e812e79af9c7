//! The resolved tree that every walker shares, and the checks of it.

pub mod check;
mod errors;
mod node;
mod program;
mod resolve;
mod statement;
mod traverse;

pub use errors::{set_while_running, unknown_name, wrong_argument_count};
pub use node::{Deferred, LocalId, Node, NodeId, NodeKind, Place, Step, Target, Variable};
pub use program::{Local, Program, Role, Store, Unit, UnitKind};
pub use statement::{Action, Echo, Statement, resolve};

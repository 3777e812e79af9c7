//! The resolved tree that every walker shares, and the analyses of it.

pub mod check;
mod errors;
mod node;
pub mod pins;
mod program;
mod reach;
mod resolve;
mod specialise;
mod statement;
mod traverse;

pub use errors::{set_while_running, unknown_name, wrong_argument_count};
pub use node::{Deferred, LocalId, Node, NodeKind, Place, Step, Target, Variable};
pub use program::{Local, Program, Role, Store, Unit, UnitKind};
pub use reach::Reach;
pub use specialise::{Plan, Purpose, specialise};
pub use statement::{Action, Echo, Statement, resolve};

//! `exact` and `fractions`.

use crate::diagnostic::{Result, bail};
use crate::eval::Machine;
use crate::tree::{Local, Node};
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Floats,
    Fractions,
}

/// The distribution of `body`, which runs in the machine's newest frame. The machine's draws go to
/// a probe, and the caller restores its world and frame afterwards.
pub fn solve(_m: &mut Machine, _body: &Node, _locals: &[Local], _in: Arithmetic) -> Result<Value> {
    bail!("not yet")
}

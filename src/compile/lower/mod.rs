//! From the IR to the flat form, with types inferred on the way.
//!
//! One walk does both: it works out the type of each node, and emits the code that is right for that
//! type. What flows backwards, such as the types at the head of a loop, in a global or in and out of
//! a function, is kept in tables that only widen. The whole study is walked again until they stand
//! still, and only the last walk's code is kept. So code and types cannot disagree.
//!
//! Locals are typed point by point. A function is compiled once for each broad kind of arguments.
//! Whatever would be an error stops the trial, for the evaluator to run again and report.
#![allow(
    clippy::result_large_err,
    reason = "an `Err` gives an operand back, and is no rarer than `Ok`"
)]

mod arrays;
mod builtins;
mod calls;
mod collections;
mod control;
mod delegate;
mod draws;
mod elements;
mod expression;
mod flow;
mod operate;
mod operators;
mod ownership;
mod reducers;
mod rules;
mod stores;
mod streams;
mod study;
mod value;
mod variables;

use std::rc::Rc;

use foldhash::HashMap;

use super::flat::{Builder, Function, Operand};
use super::runtime::{Image, Tables};
use crate::diagnostic::Span;
use crate::eval::Machine;
use crate::ir::{Liveness, Module};
use crate::tree::{Local, LocalId};
use control::Loop;
use flow::{Env, Join, Point};
use ownership::Held;
use stores::Destination;
use study::Study;

/// The tables widen a little in each walk. A study that needs more than this is not worth it.
const MOST_WALKS: usize = 200;

/// Cranelift would take some seconds over more instructions than this.
const MOST_INSTRUCTIONS: usize = 400_000;

/// What the code may take for granted. A trial that breaks an assumption goes to the evaluator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assume {
    /// Numbers fit in a word, draws are not redrawn, and built-ins give data.
    Usual,
    Nothing,
}

pub struct Lowered {
    /// The trial is first. Those that are absent are not called.
    pub functions: Vec<Option<Function>>,
    pub image: Image,
    pub tables: Tables,
    pub untyped: Vec<Untyped>,
}

/// A variable whose values are checked each time they are used.
pub struct Untyped {
    pub name: String,
    pub span: Span,
    pub cause: Looseness,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Looseness {
    /// It may hold a fraction, or a number too large for a word.
    Boxed,
    /// Its type would nest without end.
    Recursive,
    /// It comes from a built-in that declares too little.
    Unknown,
}

/// `m` holds the variables that each trial starts from. The error says why it cannot be done.
pub fn lower(module: &Module, m: &Machine, assume: Assume) -> Result<Lowered, String> {
    let mut study = Study::new(module, m, assume)?;
    for _ in 0..MOST_WALKS {
        study.walk();
        if let Some(refusal) = study.refusal {
            return Err(refusal);
        }
        if study.instruction_count() > MOST_INSTRUCTIONS {
            return Err("its code is too long".to_owned());
        }
        if !study.has_changed {
            return Ok(study.finish());
        }
    }
    Err("its types did not settle".to_owned())
}

/// No path leads on from here.
struct Unreachable;

type Flow<T> = Result<T, Unreachable>;

/// The walk over one function.
struct Lowering<'s, 'a> {
    study: &'s mut Study<'a>,
    instance: usize,
    code: Builder,
    locals: &'a [Local],
    liveness: Rc<Liveness>,
    env: Env,
    /// How often each local has been changed so far in the walk.
    changes: Vec<u32>,
    /// How many loops have begun, each of which may come round to any change.
    loop_count: u32,
    /// Where the walk is, for liveness and for messages.
    point: Point,
    span: Span,
    /// How many calls are running.
    depth: Operand,
    /// How many times the loops around this point have been written out.
    unrolled: usize,
    held: Vec<Held>,
    /// The bit that stands for each local that has lent a value.
    lenders: HashMap<LocalId, u32>,
    destinations: Vec<Destination>,
    loops: Vec<Loop>,
    returns: Vec<Join>,
}

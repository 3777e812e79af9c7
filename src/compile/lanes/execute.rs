//! Running a batch. Each instruction is a plain loop over its columns, which LLVM turns into vector code.

use std::ops::Range;

use super::code::{ALL, Inst, LIMIT, MOST_PRODUCT, Num, Op, Program, Reg};
use super::vector::Width;
use crate::chance::{Key, Stream};
use crate::compile::Outcomes;
use crate::guard::Guard;
use crate::value::Value;

pub const LANES: usize = 1024;

/// Lanes are run in multiples of this, so that no loop has a remainder.
pub const GRAIN: usize = 64;

/// One endless trial must not keep an earlier one from reporting its error.
const MOST_ROUNDS: u32 = 1 << 20;

/// Below so many different results, a pass for each counts them quickest.
const FEW_RESULTS: u32 = 48;

/// The spare items keep columns from all falling in the same sets of the cache.
#[derive(Clone)]
#[repr(align(64))]
struct Column<T>([T; LANES + 16]);

pub struct Batch<'a> {
    program: &'a Program,
    columns: Vec<Column<i32>>,
    /// The four words of each lane's generator.
    streams: Box<[Column<u64>; 4]>,
    key: Key,
    trials: Range<u64>,
    /// How many lanes are run. A loop moves those that are still going to the front, and lowers it.
    width: usize,
    is_counted: bool,
    /// If so, the results of the batch, each with how many trials it stands for.
    counts: Vec<(i32, u32)>,
    /// How often each result has come, by its low bits, since the last `flush`.
    tally: Box<[(i32, u64); 256]>,
}

/// A loop that is running.
struct Frame {
    head: usize,
    outer_width: usize,
    rounds_left: u32,
}

#[inline(always)]
fn map2(to: &mut [i32], a: &[i32], b: &[i32], f: impl Fn(i32, i32) -> i32) {
    for (to, (a, b)) in to.iter_mut().zip(a.iter().zip(b)) {
        *to = f(*a, *b);
    }
}

/// None if `f` finds a fault in any lane.
#[inline(always)]
fn try_map2(
    to: &mut [i32],
    a: &[i32],
    b: &[i32],
    f: impl Fn(i32, i32) -> (i32, bool),
) -> Option<()> {
    let mut faults = 0;
    for (to, (a, b)) in to.iter_mut().zip(a.iter().zip(b)) {
        let (result, is_fault) = f(*a, *b);
        (*to, faults) = (result, faults | u32::from(is_fault));
    }
    (faults == 0).then_some(())
}

/// A float holds the quotient closely enough, and unlike whole numbers can be divided in vectors.
#[inline(always)]
fn floor_div(a: i32, b: i32) -> i32 {
    const TO_LOW_BITS: f64 = (3_u64 << 51) as f64;
    ((f64::from(a) / f64::from(b.max(1))).floor() + TO_LOW_BITS).to_bits() as i32
}

/// This is `Stream::below`, but the rare word that it would look at again is a fault.
#[inline(always)]
fn face(stream: &mut Stream, faces: i32) -> (i32, bool) {
    let product = (stream.next_word() >> 32) * u64::from(faces as u32);
    (((product >> 32) as i32).wrapping_add(1), (product as u32) < faces as u32)
}

/// Steps the generators of a mask, if there is one.
#[inline(always)]
fn draw(
    [s0, s1, s2, s3]: &mut [Column<u64>; 4],
    to: &mut [i32],
    mask: Option<&[i32]>,
    operand: &[i32],
    f: impl Fn(&mut Stream, i32) -> (i32, bool),
) -> Option<()> {
    let mut faults = 0;
    for at in 0..to.len() {
        let old = [s0.0[at], s1.0[at], s2.0[at], s3.0[at]];
        let (mut stream, is_on) = (Stream::new(old), mask.is_none_or(|mask| mask[at] != 0));
        let (result, is_fault) = f(&mut stream, operand[at]);
        [s0.0[at], s1.0[at], s2.0[at], s3.0[at]] = if is_on { stream.state() } else { old };
        (to[at], faults) = (result, faults | u32::from(is_fault & is_on));
    }
    (faults == 0).then_some(())
}

impl<'a> Batch<'a> {
    pub fn new(program: &'a Program) -> Self {
        let column = |at| Column([program.constants.get(at).copied().unwrap_or(0); _]);
        Self {
            columns: (0..program.column_count).map(column).collect(),
            streams: Box::new([const { Column([0; _]) }; 4]),
            tally: Box::new([(0, 0); _]),
            program,
            key: Key::from_seed(0),
            trials: 0..0,
            is_counted: false,
            counts: Vec::new(),
            width: 0,
        }
    }

    /// Runs up to [`LANES`] trials, or gives up and has no results. Those that are counted wait for `flush`.
    pub fn run(
        &mut self,
        vectors: Width,
        (key, trials): (Key, Range<u64>),
        guard: &Guard,
        outcomes: &mut dyn Outcomes,
    ) -> Option<()> {
        (self.key, self.trials) = (key, trials.clone());
        self.width = self.count().next_multiple_of(GRAIN);
        let Program { result, lane, .. } = self.program;
        self.is_counted = result.len.is_none() && outcomes.is_counted();
        vectors.interpret(self, guard)?;
        if self.is_counted {
            for (n, times) in self.counts.drain(..) {
                let entry = &mut self.tally[n as u8 as usize];
                if entry.0 != n {
                    give(result.cells[0], std::mem::replace(entry, (n, 0)), outcomes);
                }
                entry.1 += u64::from(times);
            }
            return Some(());
        }
        let column = |reg: Reg| &self.columns[reg as usize].0[..self.width];
        let lanes = column(*lane).iter().enumerate().filter(|it| (*it.1 as usize) < self.count());
        for (at, lane) in lanes {
            let cell = |num: &Num| value(*num, column(num.reg)[at]);
            let result = match result.len {
                Some(len) => {
                    let items = result.cells.iter().take(column(len.reg)[at] as usize).map(cell);
                    Value::array(items.collect()).expect("it is short and flat")
                }
                None => cell(&result.cells[0]),
            };
            outcomes.add(trials.start + *lane as u64, result, 1);
        }
        Some(())
    }

    pub fn flush(&mut self, outcomes: &mut dyn Outcomes) {
        if let Some(form) = self.program.result.cells.first() {
            self.tally.iter_mut().for_each(|entry| give(*form, std::mem::take(entry), outcomes));
        }
    }

    #[inline(always)]
    pub(super) fn interpret(&mut self, guard: &Guard) -> Option<()> {
        let (width, [s0, s1, s2, s3]) = (self.width(), &mut *self.streams);
        for at in 0..width {
            let state = self.key.trial_state(self.trials.start + at as u64);
            [s0.0[at], s1.0[at], s2.0[at], s3.0[at]] = state;
        }
        let (mut next, mut frames, mut rounds) = (0, Vec::<Frame>::new(), 0);
        while let Some(inst) = self.program.insts.get(next) {
            match inst.op {
                Op::Loop(rounds_left) => {
                    frames.push(Frame { head: next, outer_width: self.width, rounds_left });
                }
                Op::End => rounds += 1,
                _ => {
                    self.step(inst)?;
                    next += 1;
                    continue;
                }
            }
            if rounds > MOST_ROUNDS || guard.check().is_err() {
                return None;
            }
            let frame = frames.last_mut()?;
            let Inst { to, args: [mask, ..], .. } = self.program.insts[frame.head];
            let own = &self.program.loops[to as usize];
            if frame.rounds_left > 0 && (mask == ALL || self.narrow(mask, &own.live)) {
                (next, frame.rounds_left) = (frame.head + 1, frame.rounds_left - 1);
            } else {
                (next, self.width) = (own.end + 1, frames.pop()?.outer_width);
            }
        }
        if self.is_counted {
            self.count_results();
        }
        Some(())
    }

    fn count(&self) -> usize {
        (self.trials.end - self.trials.start) as usize
    }

    #[inline(always)]
    fn count_results(&mut self) {
        let (Program { result, lane, .. }, count) = (self.program, self.count() as i32);
        let (columns, width) = (&self.columns, self.width());
        let [results, lanes] =
            [result.cells[0].reg, *lane].map(|it| &columns[it as usize].0[..width]);
        let (least, greatest) =
            results.iter().fold((i32::MAX, i32::MIN), |(a, b), n| (a.min(*n), b.max(*n)));
        if greatest.abs_diff(least) >= FEW_RESULTS {
            let own = results.iter().zip(lanes).filter(|(_, lane)| **lane < count);
            return self.counts.extend(own.map(|(n, _)| (*n, 1)));
        }
        for n in least..=greatest {
            let mut times = 0_u32;
            for (result, lane) in results.iter().zip(lanes) {
                times = times.wrapping_add(((*result == n) & (*lane < count)).into());
            }
            self.counts.push((n, times));
        }
    }

    /// In a form from which LLVM can tell that it needs no remainder and no check of bounds.
    #[inline(always)]
    fn width(&self) -> usize {
        self.width.min(LANES) / GRAIN * GRAIN
    }

    /// Says whether `mask` has a lane. If it has few, they change places with lanes at the front.
    #[inline(always)]
    fn narrow(&mut self, mask: Reg, live: &[Reg]) -> bool {
        let mask = &self.columns[mask as usize].0[..self.width()];
        let count = mask.iter().fold(0_i32, |count, it| count.wrapping_add(*it & 1)) as usize;
        let narrower = count.next_multiple_of(GRAIN);
        if count > 0 && 8 * narrower <= 5 * mask.len() {
            let (holes, _) = lanes_where(&mask[..narrower], 0);
            let (strays, count) = lanes_where(&mask[narrower..], 1);
            let pairs = (&holes[..count], &strays[..count]);
            live.iter().for_each(|reg| swap(&mut self.columns[*reg as usize], narrower, pairs));
            self.streams.iter_mut().for_each(|column| swap(column, narrower, pairs));
            self.width = narrower;
        }
        count > 0
    }

    #[inline(always)]
    fn step(&mut self, inst: &Inst) -> Option<()> {
        let (width, target) = (self.width(), inst.to as usize);
        if inst.op == Op::Check {
            let [mask, truth, _] = inst.args.map(|reg| &self.columns[reg as usize].0[..width]);
            let faults = mask.iter().zip(truth).fold(0, |faults, (mask, it)| faults | mask & !it);
            return (faults & 1 == 0).then_some(());
        }
        let (before, rest) = self.columns.split_at_mut(target);
        let (to, after) = rest.split_first_mut()?;
        let source = |reg: Reg| match (reg as usize).checked_sub(target + 1) {
            Some(at) => &after[at].0[..width],
            None => &before[reg as usize].0[..width],
        };
        let (to, a, b) = (&mut to.0[..width], source(inst.args[0]), source(inst.args[1]));
        match inst.op {
            Op::Add => map2(to, a, b, i32::wrapping_add),
            Op::Sub => map2(to, a, b, i32::wrapping_sub),
            Op::Mul => map2(to, a, b, i32::wrapping_mul),
            Op::CheckedMul => try_map2(to, a, b, |a, b| {
                (a.wrapping_mul(b), (a as f32 * b as f32).abs() > (MOST_PRODUCT / 2) as f32)
            })?,
            Op::Div => map2(to, a, b, floor_div),
            Op::Rem => map2(to, a, b, |a, b| a.wrapping_sub(floor_div(a, b).wrapping_mul(b))),
            Op::Shr(bits) => map2(to, a, a, |a, _| a >> (bits & 31)),
            Op::And => map2(to, a, b, |a, b| a & b),
            Op::Min => map2(to, a, b, i32::min),
            Op::Max => map2(to, a, b, i32::max),
            Op::Eq => map2(to, a, b, |a, b| (a == b).into()),
            Op::Ne => map2(to, a, b, |a, b| (a != b).into()),
            Op::Less => map2(to, a, b, |a, b| (a < b).into()),
            Op::LessEq => map2(to, a, b, |a, b| (a <= b).into()),
            Op::Select => {
                for (to, ((a, b), c)) in
                    to.iter_mut().zip(a.iter().zip(b).zip(source(inst.args[2])))
                {
                    *to = std::hint::select_unpredictable(*a != 0, *b, *c);
                }
            }
            Op::Copy => to.copy_from_slice(a),
            Op::Fit => try_map2(to, a, a, |a, _| (a, a.unsigned_abs() > LIMIT as u32))?,
            Op::Store => {
                for (to, (mask, new)) in to.iter_mut().zip(a.iter().zip(b)) {
                    *to = std::hint::select_unpredictable(*mask != 0, *new, *to);
                }
            }
            Op::LookUp(table) => {
                let table = &self.program.tables[table][..];
                let last = table.len().checked_sub(1)?;
                map2(to, a, a, |at, _| table[(at as u32 as usize).min(last)]);
            }
            Op::Lane => (0..).zip(to).for_each(|(at, to)| *to = at),
            Op::Draw if inst.args[0] == ALL => draw(&mut self.streams, to, None, b, face)?,
            Op::Draw => draw(&mut self.streams, to, Some(a), b, face)?,
            Op::DrawTwo => draw(&mut self.streams, to, Some(a), b, |stream, faces| {
                let (first, second) = (face(stream, faces), face(stream, faces));
                (first.0.wrapping_add(second.0), first.1 | second.1)
            })?,
            Op::Chance(bound) => draw(&mut self.streams, to, Some(a), a, |stream, _| {
                ((stream.next_word() >> 11 < bound).into(), false)
            })?,
            Op::Check | Op::Loop(_) | Op::End => {}
        }
        Some(())
    }
}

/// The lanes with this truth, and how many there are.
fn lanes_where(mask: &[i32], truth: i32) -> ([u16; LANES], usize) {
    let (mut lanes, mut count) = ([0; LANES], 0);
    for (at, it) in mask.iter().enumerate() {
        lanes[count % LANES] = at as u16;
        count += usize::from(it & 1 == truth);
    }
    (lanes, count)
}

/// The second of each pair is counted from `middle`.
fn swap<T>(column: &mut Column<T>, middle: usize, (holes, strays): (&[u16], &[u16])) {
    for (hole, stray) in holes.iter().zip(strays) {
        column.0.swap(usize::from(*hole) % LANES, (middle + usize::from(*stray)) % LANES);
    }
}

fn value(form: Num, n: i32) -> Value {
    if form.is_bool { (n != 0).into() } else { Value::Int(n.into()) }
}

fn give(form: Num, (n, times): (i32, u64), outcomes: &mut dyn Outcomes) {
    if times > 0 {
        outcomes.add(0, value(form, n), times);
    }
}

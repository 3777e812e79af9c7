//! The methods for large components, against the elimination that never leaves [`Wide`].

use super::eliminate::Elimination;
use super::fronts::Factors;
use super::krylov;
use super::sparse::Floats;
use super::visits::System;
use crate::diagnostic::Cause;
use crate::guard::{Alarm, Guard};
use crate::solve::state::Wide;

/// A chain in which each state leaks so much, and shares the rest by the weights of its `moves`.
fn chain(size: u32, leak: f64, moves: impl Fn(u32) -> Vec<(u32, f64)>) -> System<Wide> {
    let row = |from: u32| {
        let total: f64 = moves(from).iter().map(|(_, weight)| weight).sum();
        let others = moves(from).into_iter().filter(|(to, _)| *to != from);
        others.map(|(to, weight)| (to, Wide::new(weight / total * (1.0 - leak)))).collect()
    };
    System { moves: (0..size).map(row).collect(), leaks: vec![Wide::new(leak); size as usize] }
}

/// A walk in a box, where a step up is `drift` times as likely as a step down.
fn walk(side: u32, axes: u32, drift: f64, leak: f64) -> System<Wide> {
    chain(side.pow(axes), leak, |from| {
        let along = |stride: u32| {
            let at = from / stride % side;
            let up = if at + 1 < side { from + stride } else { from };
            [(up, drift), (if at > 0 { from - stride } else { from }, 1.0)]
        };
        (0..axes).flat_map(|axis| along(side.pow(axis))).collect()
    })
}

fn start(system: &System<Wide>) -> Vec<f64> {
    (0..system.moves.len()).map(|state| f64::from(state == 0)).collect()
}

fn assert_right(system: &System<Wide>, visits: &[f64]) {
    let elimination = Elimination::of(system, u64::MAX).unwrap().unwrap();
    let entering = start(system).into_iter().map(Wide::new).collect();
    let right = elimination.solve(entering, &mut 0).unwrap();
    assert_eq!(visits.len(), right.len());
    for (visits, right) in visits.iter().zip(right) {
        assert!((visits / right.to_f64() - 1.0).abs() < 5e-14, "{visits} is not {right:?}");
    }
}

fn ordinary_chains() -> [System<Wide>; 4] {
    let scattered =
        |at: u32| vec![((at + 1) % 200, 1.0), (at * 7 % 200, 2.0), (at * at % 200, 1.0)];
    let with_hub = |at: u32| match at {
        0 => (1..400).map(|to| (to, 1.0)).collect(),
        _ => vec![((at + 1) % 400, 50.0), ((at + 20) % 400, 50.0), (0, 1.0)],
    };
    [
        walk(16, 2, 1.0, 1e-3),
        walk(6, 3, 1.5, 1e-9),
        chain(200, 1e-7, scattered),
        chain(400, 1e-5, with_hub),
    ]
}

/// Rare states, a chain that hardly drains, and two halves that hardly meet.
fn hard_chains() -> [System<Wide>; 3] {
    let halves = |at: u32| vec![(at / 50 * 50 + (at + 1) % 50, 1.0), ((at + 50) % 100, 1e-18)];
    [walk(16, 2, 1e-6, 1e-3), walk(6, 3, 1.0, 1e-40), chain(100, 1e-20, halves)]
}

#[test]
fn factors_keep_the_digits_of_every_state() {
    for system in ordinary_chains().iter().chain(&hard_chains()) {
        let factors = Factors::of(&Floats::of(system), u64::MAX).unwrap().unwrap();
        assert_right(system, &factors.solve(start(system), &mut 0).unwrap());
    }
}

#[test]
fn iteration_is_right_or_gives_no_answer() {
    let iterate = |system| krylov::solve(&Floats::of(system), &start(system), &mut 2_000).unwrap();
    let (ordinary, hard) = (ordinary_chains(), hard_chains());
    ordinary.iter().for_each(|system| assert_right(system, &iterate(system).unwrap()));
    for system in &hard {
        iterate(system).iter().for_each(|visits| assert_right(system, visits));
    }
}

#[test]
fn a_grid_is_factored_with_little_fill() {
    // Row by row, it would take 60^4 multiplications.
    let floats = Floats::of(&walk(60, 2, 1.0, 1e-3));
    assert!(Factors::of(&floats, 60_u64.pow(4) / 2).unwrap().is_some());
    assert!(Factors::of(&floats, 60_u64.pow(3)).unwrap().is_none());
}

#[test]
fn both_heed_an_alarm() {
    let (system, guard) = (walk(16, 2, 1.0, 1e-3), Guard::default());
    let floats = Floats::of(&system);
    guard.raise(Alarm::Timeout);
    guard.enter(|| {
        assert_eq!(Factors::of(&floats, u64::MAX).err().unwrap().cause, Cause::Timeout);
        let iterated = krylov::solve(&floats, &start(&system), &mut 2_000);
        assert_eq!(iterated.unwrap_err().cause, Cause::Timeout);
    });
}

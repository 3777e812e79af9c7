//! What the pass removes. That it keeps results is tested on random programs, with the lanes.

use std::sync::Arc;

use super::*;
use crate::diagnostic::Source;
use crate::host::Nobody;
use crate::interpreter::{Disk, Output, Runner};
use crate::tree::Action;

/// What is left of `body` after `setup` has run: a word for each node that is not plain structure.
fn remains(setup: &str, body: &str, purpose: Purpose) -> String {
    let mut runner = Runner::new(1, Box::new(Nobody), Arc::new(Disk));
    runner.guard().enter(|| {
        let [setup, study] = [setup, body].map(|text| {
            runner.load(Source { name: "test".into(), path: None, text: text.into() }).unwrap()
        });
        runner.run(&setup, Output::Nothing).unwrap();
        let Action::Run { body, locals, .. } = &study.statements[0].action else { panic!() };
        let (program, world) = (&runner.machine.shared.program, &runner.machine.world);
        let plan =
            specialise(body, locals, &vec![Value::Null; locals.len()], program, world, purpose);
        let name = |variable| match variable {
            Variable::Global(global) => program.global_name(global),
            Variable::Local(local) => &plan.locals[local.0 as usize].name,
        };
        let mut words = Vec::new();
        plan.body.walk(&mut |node| match &node.kind {
            NodeKind::Const(Datum::Null) | NodeKind::Block(_) | NodeKind::Inlined { .. } => {}
            NodeKind::Const(datum) => words.push(Value::from(datum).brief()),
            NodeKind::Read(variable) => words.push(name(*variable).into()),
            NodeKind::Set { target, .. } => {
                target.each_place(&mut |place| words.push(format!("{}←", name(place.variable))));
            }
            NodeKind::Binary(op, ..) => words.push(op.symbol().into()),
            NodeKind::Builtin { builtin, .. } => words.push(builtin.name.into()),
            other => words.extend(format!("{other:?}").split([' ', '(']).next().map(String::from)),
        });
        words.join(" ")
    })
}

fn simulated(setup: &str, body: &str) -> String {
    remains(setup, body, Purpose::Simulate)
}

#[test]
fn definitions_are_inlined_and_constants_folded() {
    assert_eq!(simulated("n set 3; bonus gets n * 2 + 1", "d6 + bonus"), "+ Dice 7");
    assert_eq!(simulated("init gets { a set 2; b set a^3 }", "{ init; d6 * b }"), "* Dice 8");
    assert_eq!(simulated("hard set false", "if[hard, d4, d8 + 1]"), "+ Dice 1");
    assert_eq!(simulated("", "{ f(x) gets x + 1; f(f(1)) }"), "3");
}

#[test]
fn a_loop_forgets_only_what_it_changes() {
    let body = "{ step set 2; t set 0; while t < 9 { t += step }; t }";
    assert_eq!(simulated("", body), "t← 0 While < t 9 t← + t 2 t");
}

#[test]
fn a_log_is_dropped_but_its_draws_stay_in_a_simulation() {
    let setup = r#"word(r) gets { if r = 1 { return "one" }; "more" }"#;
    let body = r#"{ r set d6; str set str + word(r) + d8; print(r); r }"#;
    assert_eq!(simulated(setup, body), "r← Dice Dice r");
    assert_eq!(remains(setup, body, Purpose::Exact), "r← Dice r");
}

#[test]
fn the_conditions_that_lead_to_a_draw_or_a_check_stay() {
    assert_eq!(simulated("", "{ r set d6; if r > 3 { x set d6 }; 0 }"), "r← Dice If > r 3 Dice 0");
    assert_eq!(
        remains("", "{ r set d6; given(r > 3); 0 }", Purpose::Exact),
        "r← Dice given > r 3 0"
    );
}

#[test]
fn quotes_and_lambdas_are_followed_through_parameters() {
    let setup = "twice(die) gets die + die; over(a, k) gets count(a, x -> x > k)";
    assert_eq!(simulated(setup, "twice(quote(d6))"), "+ Dice Dice");
    assert_eq!(simulated(setup, "over(2 # d6, 4)"), "a← Repeat 2 Dice count a Callback > x 4");
}

#[test]
fn recursion_hides_only_what_it_can_reach() {
    let setup = "depth(n) gets if[n = 0, base, depth(n - 1)]";
    let left = simulated(setup, "{ base set d6; k set 5; str set str + k; depth(1) + k }");
    assert_eq!(left, "base← Dice + Call depth 0 5");
}

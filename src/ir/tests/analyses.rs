//! Shapes against the values that the evaluator gives, and liveness on small bodies.

use super::Study;
use crate::builtins::{Code, Effect};
use crate::ir::analysis::Shapes;
use crate::ir::{Liveness, Purpose};
use crate::library;
use crate::tree::{NodeKind, Variable};
use crate::value::Value;

const SAMPLES: &str = r#"[null, true, 1, 2, 0.5, "a", [], [1, 2], [true, false], [0.5, 2], ["a", "b"],
    [[1], [2]], [{a: 1}, {a: "x"}], {a: 1, b: 2}, {1: "x"}, tally([1, 1]), [quote(1)], {a: quote(1)}]"#;

#[test]
fn every_built_in_gives_a_value_of_the_shape_that_is_expected() {
    Study::with(SAMPLES, |study| {
        let module = study.lower(Purpose::Simulate, &[]);
        let Ok(Value::Array(samples)) = study.trials(&module, 1).remove(0).0 else { panic!() };
        let mut shapes = Shapes::new();
        let is_plain = Effect::is_self_contained;
        for builtin in
            library::all().filter(|it| is_plain(it.effect) && !matches!(it.code, Code::Study(_)))
        {
            for count in (1..=3).filter(|count| builtin.accepts(*count as usize)) {
                // Of three arguments, a spread is enough.
                for mut choice in
                    (0..samples.len().pow(count)).step_by(if count == 3 { 7 } else { 1 })
                {
                    let mut next = || {
                        let at = choice % samples.len();
                        choice /= samples.len();
                        samples[at].clone()
                    };
                    let args: Vec<Value> = (0..count).map(|_| next()).collect();
                    let Ok(result) = builtin.call(study.m, &mut args.clone()) else { continue };
                    let given: Vec<_> = args.iter().map(|arg| shapes.of_value(arg)).collect();
                    let expected = shapes.builtin(builtin, &given, None);
                    assert!(
                        shapes.admits(expected, &result),
                        "{builtin:?} of {args:?} is {result:?}"
                    );
                }
            }
        }
    });
}

/// The reads of locals in `script`, with a `!` on each after which the local is dead.
fn last_uses(script: &str) -> String {
    let module = Study::with(script, |study| study.lower(Purpose::Simulate, &[]));
    let (liveness, mut marked) = (Liveness::of(&module.body, module.locals.len()), Vec::new());
    module.body.walk(&mut |node| {
        if let NodeKind::Read(Variable::Local(local)) = node.kind {
            assert!(liveness.is_live_before(node.id, local));
            let mark = if liveness.is_live_after(node.id, local) { "" } else { "!" };
            marked.push(format!("{}{mark}", module.locals[local.0 as usize].name));
        }
    });
    marked.join(" ")
}

#[test]
fn a_local_is_dead_after_its_last_read_on_every_way() {
    assert_eq!(last_uses("{ local a set 1; local b set a + a; a set b; a }"), "a a! b! a!");
    assert_eq!(last_uses("{ local a set 1; local b set 2; if[a, a, b] }"), "a a! b!");
    assert_eq!(last_uses("{ local a set 1; local b set 0; while b < 3 { b += a } }"), "b b! a");
    assert_eq!(last_uses("{ local a set 1; for i in 1..2 { if i { a; break } } }"), "i! a!");
    assert_eq!(last_uses("{ local a set [1]; a[0] set a[0]; 2 # a }"), "a a");
    assert_eq!(last_uses("{ local a set 1; a; x -> a }"), "a");
}

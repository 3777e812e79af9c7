//! Properties that hold for every entry in the table.

use std::panic::{AssertUnwindSafe, catch_unwind};

use dashu_int::IBig;
use dashu_ratio::RBig;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{all, find};
use crate::builtins::{Builtin, Effect, Order, Type};
use crate::chance::Chance;
use crate::diagnostic::Result;
use crate::host::{Console, Files, Host, Nobody};
use crate::value::{CodeId, Value};

/// A host that can call only built-ins, and has no files.
struct Bare {
    chance: Chance,
    console: Nobody,
    strategies: Value,
}

impl Host for Bare {
    fn call(&mut self, function: &Value, args: &mut [Value]) -> Result<Value> {
        match function {
            Value::Function(code) if let CodeId::Builtin(id) = code.code => {
                super::by_id(id).call(self, args)
            }
            _ => panic!("{function:?} was called without a check that it is a function"),
        }
    }

    fn chance(&mut self) -> &mut Chance {
        &mut self.chance
    }

    fn in_study(&self) -> bool {
        false
    }

    fn console(&mut self) -> &mut dyn Console {
        &mut self.console
    }

    fn files(&self) -> &dyn Files {
        unreachable!("these tests leave out `save` and `load`")
    }

    fn module_state(&mut self) -> &mut Value {
        unreachable!("these tests leave out the module")
    }

    fn strategies(&mut self) -> &mut Value {
        &mut self.strategies
    }

    fn accepts(&self, _: &Value, _: usize) -> bool {
        true
    }
}

fn call(builtin: &'static Builtin, args: &[Value]) -> Result<Value> {
    builtin.call(
        &mut Bare { chance: Chance::seeded(1), console: Nobody, strategies: Value::Null },
        &mut args.to_vec(),
    )
}

fn named(name: &str, args: &[Value]) -> Value {
    call(find(name).unwrap(), args).unwrap()
}

fn array(items: &[Value]) -> Value {
    Value::array(items.to_vec()).unwrap()
}

fn fraction(top: i64, bottom: u64) -> Value {
    Value::fraction(RBig::from_parts(top.into(), bottom.into())).unwrap()
}

fn awkward_values() -> Vec<Value> {
    let huge = |sign: i8| Value::whole(IBig::from(10).pow(400) * sign).unwrap();
    let mut values = vec![Value::Null, Value::True, huge(1), huge(-1), fraction(1, 3)];
    values.extend([0, 1, -1, 2, i64::MAX, i64::MIN].map(Value::Int));
    values.extend([0.5, -5e-324, f64::MAX].map(|x| Value::float(x).unwrap()));
    values.extend(["", "נ♠1"].map(|text| Value::text(text).unwrap()));
    values.push(find("max").unwrap().to_value());
    let (singles, numbers) = (values.clone(), &values[1..14].to_vec());
    let weighing =
        |weight: &Value| Value::dict(numbers.iter().map(|x| (x.clone(), weight.clone())));
    values.extend([array(&[]), array(&[array(&[])]), array(&singles), array(numbers)]);
    values.extend([array(&[array(&singles[5..7]), array(&singles[7..9])]), array(&singles[9..11])]);
    values.extend([Value::False, Value::Int(i64::MAX), huge(1)].iter().flat_map(weighing));
    values.extend([Value::dict([]), Value::record([("a", Value::Int(2))])].into_iter().flatten());
    values.extend([named("freq", &[array(&singles[..16])]), named("tally", &[array(&[])])]);
    values
}

fn has_type(value: &Value, declared: Type) -> bool {
    match declared {
        Type::Any => true,
        Type::Null => matches!(value, Value::Null),
        Type::Boolean => matches!(value, Value::True | Value::False),
        Type::Int => matches!(value, Value::Int(_)),
        Type::Whole => matches!(value, Value::Int(_) | Value::Big(_)),
        Type::Number => {
            has_type(value, Type::Whole) || matches!(value, Value::Float(_) | Value::Fraction(_))
        }
        Type::Text => matches!(value, Value::Text(_)),
        Type::Array => matches!(value, Value::Array(_)),
        Type::Dictionary => matches!(value, Value::Dict(_)),
    }
}

fn check_facts(builtin: &'static Builtin, args: &[Value], result: &Value) {
    let is_keyed = builtin.code_with_function(args).is_some();
    let paired = &args[..if is_keyed { 0 } else { builtin.paired_args(args.len()) }];
    let is_typed = paired.iter().any(Value::is_collection) || has_type(result, builtin.result);
    assert!(is_typed, "{builtin:?} of {args:?} gave {result:?}");
    let [Value::Array(items), rest @ ..] = args else { return };
    let with = |first: Value| call(builtin, &[&[first], rest].concat()).unwrap();
    if !paired.is_empty() {
        if !rest.iter().any(Value::is_collection) {
            let each: Vec<Value> = items.iter().cloned().map(with).collect();
            assert_eq!(*result, array(&each), "{builtin:?} of {args:?}");
        }
        return;
    }
    let reversed = || with(named("reverse", &args[..1]));
    match builtin.order {
        Order::Ignored => assert!(reversed().is_identical(result), "{builtin:?} of {args:?}"),
        Order::BreaksTies if builtin.callback.is_none_or(|at| at >= args.len()) => {
            assert_eq!(reversed(), *result, "{builtin:?} of {args:?}");
        }
        Order::BreaksTies | Order::Rounds | Order::Matters => {}
    }
}

#[test]
fn a_primitive_has_the_name_of_its_built_in_and_a_callback_has_its_effect() {
    for builtin in all() {
        if let Some(primitive) = builtin.primitive {
            assert_eq!(format!("{primitive:?}").to_lowercase(), builtin.name.replace('_', ""));
            assert_eq!(primitive.builtin().name, builtin.name);
        }
        assert_eq!(
            builtin.callback.is_some(),
            matches!(builtin.effect, Effect::Calls),
            "{builtin:?}"
        );
    }
}

#[test]
fn no_arguments_cause_a_panic_break_a_fact_or_change_in_place() {
    let (values, untouched) = (awkward_values(), awkward_values());
    let uses_files =
        |builtin: &Builtin| matches!(builtin.effect, Effect::Loads) || builtin.name == "save";
    for builtin in all().filter(|builtin| !uses_files(builtin)) {
        let most = if builtin.accepts(4) { 2 } else { 3 };
        for count in (0..=most).filter(|count| builtin.accepts(*count as usize)) {
            for combination in 0..values.len().pow(count) {
                let pick = |place| &values[combination / values.len().pow(place) % values.len()];
                let args: Vec<Value> = (0..count).map(pick).cloned().collect();
                let outcome = catch_unwind(AssertUnwindSafe(|| call(builtin, &args)));
                assert!(outcome.is_ok(), "{builtin:?} panicked on {args:?}");
                if let Ok(Ok(result)) = outcome {
                    check_facts(builtin, &args, &result);
                }
            }
        }
        assert_eq!(values, untouched, "{builtin:?} changed a value that it shares");
    }
}

#[test]
fn names_are_unique() {
    for builtin in all() {
        assert_eq!(all().filter(|other| other.name == builtin.name).count(), 1, "{builtin:?}");
    }
}

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(200) }
}

fn float() -> impl Strategy<Value = f64> {
    let any_size = prop::num::f64::POSITIVE | prop::num::f64::NEGATIVE | prop::num::f64::NORMAL;
    prop_oneof![3 => -1e3..1e3, 1 => any_size | prop::num::f64::SUBNORMAL]
}

fn number() -> impl Strategy<Value = Value> {
    prop_oneof![
        any::<bool>().prop_map(Value::from),
        (-3_i64..4).prop_map(Value::Int),
        any::<i64>().prop_map(Value::Int),
        float().prop_map(|x| Value::float(x).unwrap()),
        (-20_i64..20).prop_map(|top| fraction(top, 7)),
    ]
}

/// Results of one shape, each with how often it happened.
fn results() -> impl Strategy<Value = Vec<(Value, u64)>> {
    let pair = || (number(), number()).prop_map(|(a, b)| array(&[a, b]));
    prop_oneof![
        3 => prop::collection::vec((number(), 1_u64..5), 0..10),
        1 => prop::collection::vec((pair(), 1_u64..5), 0..6),
    ]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_fold_gives_what_the_stored_array_does(results in results(), other in number()) {
        let each = |(result, times): &(Value, u64)| vec![result.clone(); *times as usize];
        let stored = array(&results.iter().flat_map(each).collect::<Vec<_>>());
        for (builtin, start) in all().filter_map(|builtin| Some((builtin, builtin.reducer?))) {
            for rest in [&[][..], std::slice::from_ref(&other), &[fraction(1, 4)]] {
                let fold = if builtin.accepts(1 + rest.len()) { start(rest) } else { None };
                let Some(mut fold) = fold else { continue };
                let fed = results.iter().rev().try_for_each(|(result, times)| fold.add(result, *times));
                let whole = call(builtin, &[std::slice::from_ref(&stored), rest].concat());
                match (fed.and_then(|()| fold.finish()), whole) {
                    (Ok(a), Ok(b)) => prop_assert!(a.is_identical(&b), "{builtin:?}: {a:?}, {b:?}"),
                    (a, b) => prop_assert!(a.is_err() && b.is_err(), "{builtin:?}: {a:?}, {b:?}"),
                }
            }
        }
    }

    #[test]
    fn the_sum_of_two_floats_is_what_the_processor_gives(a in float(), b in float()) {
        let pair = array(&[a, b].map(|x| Value::float(x).unwrap()));
        prop_assert_eq!(call(find("sum").unwrap(), &[pair]).ok(), Value::finite(a + b));
    }

    #[test]
    fn weighted_moments_are_the_exact_ones_rounded_once(
        entries in prop::collection::vec((-1e9..1e9_f64, 1e-9..1.0_f64), 1..8),
    ) {
        let exact = |x: f64| RBig::try_from(x).unwrap();
        let weighted = |of: &dyn Fn(RBig) -> RBig| {
            entries.iter().fold(RBig::ZERO, |sum, (x, weight)| sum + of(exact(*x)) * exact(*weight))
        };
        let total = weighted(&|_| RBig::ONE);
        let mean = weighted(&|x| x) / &total;
        let variance = weighted(&|x| (x - &mean).sqr()) / &total;
        let value = |x: f64| Value::float(x).unwrap();
        let weights = [Value::dict(entries.iter().map(|(x, w)| (value(*x), value(*w)))).unwrap()];
        prop_assert_eq!(named("mean", &weights), value(mean.to_f64().value()));
        prop_assert_eq!(named("variance", &weights), value(variance.to_f64().value()));
    }

    #[test]
    fn rounding_goes_by_the_written_digits(tens in 0_i64..100_000_000, last in 4_i64..7, places in 0_i64..9) {
        let decimal = |digits: i64, places| Value::float(format!("{digits}e-{places}").parse().unwrap()).unwrap();
        let rounded = named("round", &[decimal(-(tens * 10 + last), places + 1), Value::Int(places)]);
        prop_assert_eq!(rounded, decimal(-(tens + i64::from(last >= 5)), places));
    }
}

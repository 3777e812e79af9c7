//! What each pass is for, on the smallest function that shows it. That the passes change no result
//! is tested on whole programs, against the evaluator.

use super::run_passes;
use crate::compile::flat::Binary::*;
use crate::compile::flat::{Address, Builder, Callee, Inst, Label, Operand, Regions, region};
use crate::compile::runtime::Stop;

/// What is left of a function of three parameters, which returns what `body` gives.
fn optimised(body: impl FnOnce(&mut Builder, [Operand; 3]) -> Operand) -> Vec<Inst> {
    let mut code = Builder::new(3, 0);
    let params = [0, 1, 2].map(|at| code.push(Inst::Param(at)));
    let result = body(&mut code, params);
    code.push(Inst::Return(result));
    run_passes(code.finish(), false).insts
}

macro_rules! count {
    ($insts:expr, $pattern:pat) => {
        $insts.iter().filter(|inst| matches!(inst, $pattern)).count()
    };
}

fn failed() -> Label {
    Label::exit(Some(Stop::Failed))
}

/// How many loads are left when `between` comes between two loads of an item.
fn loads_around(between: impl FnOnce(&mut Builder, Operand)) -> usize {
    let insts = optimised(|code, [array, other, _]| {
        let item = Address::new(array, 15, region::ITEMS);
        let before = code.load(item);
        between(code, other);
        let after = code.load(item);
        code.op(Add, before, after)
    });
    count!(insts, Inst::Load(_))
}

#[test]
fn a_load_is_repeated_only_if_its_place_may_have_changed() {
    let storing = |offset, regions: Regions| {
        loads_around(|code, other| code.store(Address::new(other, offset, regions), 8))
    };
    assert_eq!(storing(15, region::ITEMS), 2);
    assert_eq!(storing(23, region::ITEMS), 1);
    assert_eq!(storing(15, region::VALUES), 1);
    assert_eq!(loads_around(|code, _| _ = code.call(Callee::Function(1), Vec::new())), 2);
}

#[test]
fn an_object_that_does_not_escape_is_never_made() {
    let insts = optimised(|code, [value, ..]| {
        let item = Address::new(code.push(Inst::Allocate(24.into(), 1)), 15, region::ITEMS);
        code.store(item, value);
        code.load(item)
    });
    assert_eq!(insts, [Inst::Param(0), Inst::Return(Operand::Temp(0))]);
}

#[test]
fn a_store_goes_if_it_is_overwritten_before_anything_can_read_it() {
    let stores = |is_read: bool| {
        let insts = optimised(|code, [array, other, _]| {
            let item = |array| Address::new(array, 15, region::ITEMS);
            code.store(item(array), 8);
            let result = if is_read { code.load(item(other)) } else { other };
            code.store(item(array), 16);
            result
        });
        count!(insts, Inst::Store(..))
    };
    assert_eq!((stores(false), stores(true)), (1, 2));
}

#[test]
fn only_a_product_that_may_overflow_is_checked() {
    let checks = |mask: u64| {
        let insts = optimised(|code, [a, b, _]| {
            let (a, b) = (code.op(And, a, mask), code.op(And, b, mask));
            code.push(Inst::Checked(Mul, a, b, failed()))
        });
        count!(insts, Inst::Checked(..))
    };
    assert_eq!((checks((1 << 31) - 1), checks((1 << 32) - 1)), (0, 1));
}

#[test]
fn a_guard_goes_if_an_earlier_one_implies_it() {
    let guards = |limits: [u64; 2]| {
        let insts = optimised(|code, [index, ..]| {
            for limit in limits {
                let is_outside = code.op(BelowEq, limit, index);
                code.push(Inst::JumpIf(is_outside, failed()));
            }
            index
        });
        count!(insts, Inst::JumpIf(..))
    };
    assert_eq!((guards([10, 11]), guards([10, 9])), (1, 2));
}

#[test]
fn a_short_branch_becomes_a_select_unless_it_calls() {
    let branches = |arm: fn(&mut Builder, Operand) -> Operand| {
        let insts = optimised(|code, [a, b, c]| {
            let (result, yes, end) = (code.var_from(c), code.label(), code.label());
            let condition = code.op(Less, a, b);
            code.push(Inst::Branch(condition, yes, end));
            code.place(yes);
            let value = arm(code, c);
            code.set(result, value);
            code.place(end);
            code.get(result)
        });
        count!(insts, Inst::Branch(..))
    };
    assert_eq!(branches(|code, c| code.op(Add, c, 8)), 0);
    assert_eq!(branches(|code, c| code.call(Callee::Function(1), vec![c])), 1);
}

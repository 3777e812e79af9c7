//! Code that runs, but means something else where its author may have learnt it.

use foldhash::HashSet;

use super::survey::{Frame, Survey};
use super::{Findings, Subject};
use crate::builtins::{Primitive, Type};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{BinaryOp, Expr, ExprKind, Keep, Number};
use crate::syntax::{brief, print_pool};
use crate::tree::{Node, NodeKind, Target, Variable};

/// `5d10>7`, which counts successes in dice bots.
pub fn success_counts(scripts: &[Subject], survey: &Survey, found: &mut Findings) {
    for statement in scripts.iter().flat_map(|script| script.syntax) {
        find_success_counts(statement, survey, found);
    }
}

/// The roll, the comparison and the target, if `expr` in the script `text` has that form.
pub fn success_count<'a>(expr: &'a Expr, text: &str) -> Option<(&'a Expr, BinaryOp, &'a Expr)> {
    let ExprKind::Binary(op, left, right) = &expr.kind else { return None };
    if !op.is_comparison() || *op == BinaryOp::NotEqual {
        return None;
    }
    // `2 + 5d10>7` has the roll and its target side by side too.
    let roll = std::iter::successors(Some(&**left), |operand| operand.last_operand()).last();
    let target = std::iter::successors(Some(&**right), |operand| match &operand.kind {
        ExprKind::Binary(_, first, _) => Some(&**first),
        _ => None,
    });
    let (roll, target) = (roll?, target.last()?);
    let (ExprKind::Dice { dice, .. }, ExprKind::Number { value: Number::Whole(number), .. }) =
        (&roll.kind, &target.kind)
    else {
        return None;
    };
    let kept = match dice.keep {
        Keep::All => dice.count,
        Keep::Highest(kept) | Keep::Lowest(kept) => kept,
    };
    let typed = &text[roll.span.to(target.span).range()];
    // A target above the top face, as in `3d6>10`, can only be meant for the sum.
    if kept < 2 || *number > dice.top().into() || typed.contains([' ', '(', ')', '\t', '\n', '\r'])
    {
        return None;
    }
    Some((roll, *op, target))
}

fn find_success_counts(expr: &Expr, survey: &Survey, found: &mut Findings) {
    expr.kind.for_each_child(|child| find_success_counts(child, survey, found));
    let text = &survey.program.sources.get(expr.span.source).text;
    let Some((roll, op, target)) = success_count(expr, text) else { return };
    let (span, gap) = (roll.span.to(target.span), roll.span.until(target.span));
    found.warn(|| {
        let (sum, sign, target) = (brief(roll), op.symbol(), brief(target));
        let pool = print_pool(roll).unwrap_or_default();
        let warning = Diagnostic::warning(format!(
            "this compares the sum of the dice with {target}, where dice bots count successes"
        ))
        .at(span)
        .hint(format!("to count the dice, write `count(({pool}) {sign} {target})`"))
        .hint(format!("to compare their sum, put spaces in: `{sum} {sign} {target}`"))
        .fix([(span, &*format!("count(({pool}) {sign} {target})"))])
        .fix([(gap, &*format!(" {} ", &text[gap.range()]))]);
        match sign {
            "<" | ">" => warning.note(format!("some bots read `{sign}` as `{sign}=`")),
            _ => warning,
        }
    });
}

/// `combinations(hand, 2)`, which lists the pairs in Python.
pub fn listed_combinations(survey: &Survey, found: &mut Findings) {
    let globals: HashSet<Variable> = (survey.frames.iter())
        .flat_map(|frame| arrays_stored(frame, survey))
        .filter(|variable| variable.as_local().is_none())
        .collect();
    for frame in &survey.frames {
        let mut locals = None;
        frame.body.walk(&mut |node| {
            let Some((builtin, [things, size])) = survey.builtin_call(node) else { return };
            let mut holds_array = |variable| {
                globals.contains(&variable)
                    || locals.get_or_insert_with(|| arrays_stored(frame, survey)).contains(&variable)
            };
            if builtin.is(Primitive::Combinations)
                && !is_array(size, survey)
                && (is_array(things, survey)
                    || matches!(things.kind, NodeKind::Read(variable) if holds_array(variable)))
            {
                found.warn(|| {
                    let (a, k) = (survey.quoted(things.span), survey.quoted(size.span));
                    Diagnostic::warning("`combinations` counts, for each number in this array, and lists nothing")
                        .at(node.span)
                        .hint(format!("to list them, write `subsets({a}, {k})`; to count them, `combinations(len({a}), {k})`"))
                        .hint(format!("for a count from each number, write `map({a}, n -> combinations(n, {k}))`"))
                });
            }
        });
    }
}

fn arrays_stored(frame: &Frame, survey: &Survey) -> HashSet<Variable> {
    let mut variables = HashSet::default();
    frame.body.walk(&mut |node| {
        if let NodeKind::Set { target: Target::Place(place), value } = &node.kind
            && place.path.is_empty()
            && is_array(value, survey)
        {
            variables.insert(place.variable);
        }
    });
    variables
}

fn is_array(node: &Node, survey: &Survey) -> bool {
    use NodeKind::*;
    matches!(node.kind, Array(_) | Repeat { .. } | Binary(BinaryOp::Range, ..))
        || survey.builtin_call(node).is_some_and(|(builtin, _)| builtin.result == Type::Array)
}

//! Values that are worked out and thrown away, where a store was meant.

use foldhash::{HashMap, HashSet};

use super::Findings;
use super::survey::{Survey, is_plainly_data};
use crate::builtins::{Builtin, Code, Effect, Primitive, Study};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::tree::{Node, NodeKind, UnitKind};
use crate::value::Datum;
use crate::world::GlobalId;

pub fn check(survey: &Survey, found: &mut Findings) {
    for frame in &survey.frames {
        each_discarded(frame.body, &mut |node| discard(node, survey, found));
    }
    for frame in survey.frames.iter().filter(|frame| frame.unit.is_none()) {
        top_level(frame.body, survey, found);
    }
    let ignored = always_ignored(survey);
    for unit in survey.frames.iter().filter_map(|frame| frame.unit) {
        let is_ignored = matches!(unit.kind, UnitKind::Definition(id) if ignored.contains(&id));
        each_result(&unit.body, &mut |result| {
            if let Some(warning) = last_statement(result, &unit.name, is_ignored, survey) {
                found.warn(|| warning.at(result.span));
            }
        });
    }
}

/// A top-level comparison is echoed, so it is suspect only as a step, or in an `if` with no `else`.
fn top_level(statement: &Node, survey: &Survey, found: &mut Findings) {
    let is_action = matches!(&statement.kind, NodeKind::If { otherwise, .. }
        if matches!(otherwise.kind, NodeKind::Const(Datum::Null)));
    each_result(statement, &mut |result| {
        if let NodeKind::Binary(BinaryOp::Equal, left, right) = &result.kind
            && (is_step_from(left, right) || is_action && is_settable(left))
        {
            found.warn(|| {
                let warning = Diagnostic::warning("this compares, and stores nothing");
                advise_on_comparison(warning.at(result.span), BinaryOp::Equal, left, right, survey)
            });
        }
    });
}

/// The globals that are mentioned, but only ever as statements.
fn always_ignored(survey: &Survey) -> HashSet<GlobalId> {
    let mut uses: HashMap<GlobalId, isize> = HashMap::default();
    let mut count = |node: &Node, by| {
        survey.mention(node).into_iter().for_each(|id| *uses.entry(id).or_default() += by);
    };
    for frame in survey.all_frames() {
        frame.body.walk(&mut |node| count(node, 1));
        each_discarded(frame.body, &mut |node| count(node, -1));
    }
    uses.into_iter().filter(|(_, uses)| *uses == 0).map(|(id, _)| id).collect()
}

/// The last statement of a definition is its value, so a slip there is only a warning.
fn last_statement(
    node: &Node,
    name: &str,
    is_ignored: bool,
    survey: &Survey,
) -> Option<Diagnostic> {
    let ignored = || {
        Diagnostic::warning(format!("this stores nothing, and no code uses the value of `{name}`"))
    };
    match &node.kind {
        NodeKind::Binary(BinaryOp::Equal, left, right) => {
            let warning = if is_step_from(left, right) {
                Diagnostic::warning(
                    "this compares a variable with itself changed, and stores nothing",
                )
            } else {
                (is_ignored && is_settable(left)).then(ignored)?
            };
            Some(advise_on_comparison(warning, BinaryOp::Equal, left, right, survey))
        }
        _ => {
            let (builtin, args) = survey.builtin_call(node).filter(|_| is_ignored)?;
            revised(builtin, args).filter(|_| only_gives_a_value(builtin, args))?;
            Some(advise_on_call(ignored(), node, builtin, args, survey))
        }
    }
}

/// Visits each node whose value is thrown away.
fn each_discarded(body: &Node, visit: &mut impl FnMut(&Node)) {
    body.walk(&mut |node| match &node.kind {
        NodeKind::Block(statements) => {
            let unused = &statements[..statements.len().saturating_sub(1)];
            unused.iter().for_each(|statement| each_result(statement, visit));
        }
        NodeKind::While { body, .. } | NodeKind::For { body, .. } => each_result(body, visit),
        _ => {}
    });
}

/// Visits each node whose value can become that of `node`.
pub(super) fn each_result(node: &Node, visit: &mut impl FnMut(&Node)) {
    match &node.kind {
        NodeKind::Block(statements) => {
            statements.last().into_iter().for_each(|last| each_result(last, visit));
        }
        NodeKind::If { arms, otherwise } => {
            let values = arms.iter().map(|(_, value)| value).chain([&**otherwise]);
            values.for_each(|value| each_result(value, visit));
        }
        NodeKind::Logic(_, _, last) => each_result(last, visit),
        _ => visit(node),
    }
}

/// `hp = hp - 3`
fn is_step_from(variable: &Node, value: &Node) -> bool {
    let NodeKind::Binary(BinaryOp::Add | BinaryOp::Subtract, start, step) = &value.kind else {
        return false;
    };
    matches!((&variable.kind, &start.kind), (NodeKind::Read(a), NodeKind::Read(b)) if a == b)
        && matches!(step.kind, NodeKind::Const(_) | NodeKind::Dice(_) | NodeKind::Read(_))
}

fn discard(node: &Node, survey: &Survey, found: &mut Findings) {
    match &node.kind {
        NodeKind::Binary(op, left, right)
            if op.is_comparison() || matches!(op, BinaryOp::In | BinaryOp::NotIn) =>
        {
            found.error(|| {
                let error = Diagnostic::error("the result of this comparison is thrown away");
                advise_on_comparison(error.at(node.span), *op, left, right, survey)
            });
        }
        _ if starts_with_minus(node) => found.warn(|| {
            Diagnostic::warning("this is a statement of its own, and its value is thrown away")
                .at(node.span)
                .hint(
                    "to subtract it from the line above, end that line with \
                     `-`; to count down, write `x -= 1`",
                )
        }),
        _ => {
            if let Some((builtin, args)) = survey.builtin_call(node)
                && only_gives_a_value(builtin, args)
                && !may_pick_a_quote(builtin, args, survey)
            {
                found.error(|| {
                    let name = builtin.name;
                    let error = Diagnostic::error(format!(
                        "`{name}` changes nothing: it gives a value, which is thrown away here"
                    ));
                    advise_on_call(error.at(node.span), node, builtin, args, survey)
                });
            }
        }
    }
}

fn starts_with_minus(node: &Node) -> bool {
    match &node.kind {
        NodeKind::Binary(_, left, _) => starts_with_minus(left),
        kind => matches!(kind, NodeKind::Unary(UnaryOp::Negate, _)),
    }
}

fn only_gives_a_value(builtin: &Builtin, args: &[Node]) -> bool {
    match builtin.effect {
        // `type` belongs with the functions for input and output.
        Effect::Pure => !builtin.is(Primitive::Type),
        Effect::Draws => true,
        // `max(hp, floor)` is far more often a slip than a call that is made for its function's sake.
        Effect::Calls if builtin.paired_args(args.len()) > 0 => {
            args.iter().all(|arg| arg.deferred().is_none())
        }
        Effect::Calls => args.iter().skip(1).all(is_plainly_data),
        // The code of a sweep can print.
        Effect::Studies => !matches!(builtin.code, Code::Study(Study::Sweep)),
        Effect::Shows | Effect::Interacts | Effect::Loads | Effect::Checks => false,
        Effect::Plays | Effect::Commands | Effect::Follows => false,
        // A person is asked.
        Effect::Decides | Effect::Waits => false,
    }
}

/// `choose(actions)` runs the quote that it gives, so it can be a statement.
fn may_pick_a_quote(builtin: &Builtin, args: &[Node], survey: &Survey) -> bool {
    use Primitive::*;
    let may_hold_quote = |node: &Node| match node.kind {
        NodeKind::Quote(_) => true,
        NodeKind::Read(_) | NodeKind::Apply { .. } | NodeKind::Call { .. } => survey.has_quotes,
        _ => false,
    };
    matches!(builtin.primitive, Some(Choose | First | Last | Get))
        && args.iter().any(|arg| arg.any(may_hold_quote))
}

fn is_settable(node: &Node) -> bool {
    match &node.kind {
        NodeKind::Index { base, .. } | NodeKind::Field { base, .. } => is_settable(base),
        NodeKind::Array(parts) => parts.iter().all(is_settable) && !parts.is_empty(),
        kind => matches!(kind, NodeKind::Read(_)),
    }
}

fn advise_on_comparison(
    found: Diagnostic,
    op: BinaryOp,
    left: &Node,
    right: &Node,
    survey: &Survey,
) -> Diagnostic {
    let (target, value) = (survey.quoted(left.span), survey.quoted(right.span));
    let (purpose, word) = match (op, &left.kind) {
        (BinaryOp::Equal, _) if is_settable(left) => ("store", "set"),
        (BinaryOp::Equal, NodeKind::Apply { .. }) if target.ends_with(')') => {
            ("define a function", "gets")
        }
        (BinaryOp::Equal, _) => {
            return found.hint("`=` compares; to store, write `x set …` or `local x set …`");
        }
        _ => {
            return found.hint("keep it with `x set …`, act on it with `if … { … }`, or insist on it with `assert(…)`");
        }
    };
    let found = found.hint(format!("`=` compares; to {purpose}, write `{target} {word} {value}`"));
    let gap = left.span.until(right.span);
    match survey.program.sources.text(gap).trim_start().trim_start_matches('=').trim_start() {
        parentheses if parentheses.chars().all(|c| c == '(') => {
            found.fix([(gap, &*format!(" {word} {parentheses}"))])
        }
        _ => found,
    }
}

/// The variable that a call gives a new version of.
fn revised<'a>(builtin: &Builtin, args: &'a [Node]) -> Option<&'a Node> {
    args.first().filter(|first| is_settable(first) && builtin.revises)
}

fn advise_on_call(
    found: Diagnostic,
    node: &Node,
    builtin: &Builtin,
    args: &[Node],
    survey: &Survey,
) -> Diagnostic {
    let call = survey.quoted(node.span);
    match revised(builtin, args) {
        Some(first) => found
            .hint(format!("to keep it, write `{} set {call}`", survey.quoted(first.span)))
            .fix([(
                node.span.before(),
                &*format!("{} set ", survey.program.sources.text(first.span)),
            )]),
        None => found.hint(format!("keep it with `x set {call}`, or show it with `print({call})`")),
    }
}

//! Giving `turn % players` a variable of its own.
//!
//! A game that counts, and looks at the count only through a remainder, has as many states as the
//! count has values. A remainder of sums and products depends only on the remainders of their terms,
//! so each store can keep one up beside the count. The count is then dead, or only added to.

use super::analysis::{Analysis, Cell, Shape};
use super::build::{
    self, as_int, as_read, as_store, binary, bottom_up, int, new_local, reachable, read, sequence,
    take,
};
use super::passes::Context;
use super::{Module, Owner};
use crate::sorted::{SortedMap, SortedSet};
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::tree::{Local, Node, NodeKind, Role, Variable};

/// It takes one divisor in each body, so it is run until none is left.
pub(super) fn run(module: &mut Module, context: Context) -> bool {
    let mut has_changed = false;
    for owner in context.analysis.owners() {
        let Some((divisor, counts)) = choose(module, context, owner) else { continue };
        let (mut rests, mut prologue) = (SortedMap::new(), Vec::new());
        for count in counts {
            let (name, span) =
                (module.name_of(owner, count).to_owned(), module.body_of(owner).span);
            let has_start = module.has_start(context.source, owner, count);
            let rest = new_local(
                module.frame_mut(owner).1,
                &format!("{name} % {divisor}"),
                Role::Derived,
                span,
            );
            // The block keeps the next run from taking this for a remainder to keep up.
            let start = build::block(vec![read(count, span)], span);
            prologue
                .extend(has_start.then(|| Node::set(rest.into(), reduce(start, divisor), span)));
            rests.insert(count, rest.into());
        }
        let (body, locals) = module.frame_mut(owner);
        let mut shadows = Shadows { analysis: context.analysis, locals, divisor, rests };
        bottom_up(body, &mut |node| shadows.follow(node));
        let span = body.span;
        (*body, has_changed) = (sequence(prologue, take(body), span), true);
    }
    has_changed
}

/// A divisor, and the variables that can grow without end on their way to a remainder by it.
fn choose(
    module: &Module,
    Context { source, analysis, .. }: Context,
    owner: Owner,
) -> Option<(i64, SortedSet<Variable>)> {
    let body = module.body_of(owner);
    if !body.any(|node| remainder(node, analysis).is_some()) {
        return None;
    }
    let mut whole = module.plainly_stored(source, analysis, owner);
    whole.retain(|it| {
        analysis.held(Cell::of(owner, *it)).without(Shape::UNSET).is(Shape::COUNTABLE)
    });
    let variables_in =
        |sum| terms(sum, analysis).into_iter().filter_map(as_read).filter(|it| whole.contains(it));
    let (mut sources, mut divided) = (SortedMap::<_, Vec<_>>::new(), SortedMap::<_, Vec<_>>::new());
    body.walk(&mut |node| {
        if let Some((variable, value)) =
            as_store(node).filter(|(_, value)| can_be_split(value, analysis))
        {
            sources.entry(variable).or_default().extend(variables_in(value));
        } else if let Some((sum, divisor)) = remainder(node, analysis) {
            divided.entry(divisor).or_default().extend(variables_in(sum));
        }
    });
    let behind =
        |variable| reachable(variable, |it| sources.get(&it).into_iter().flatten().copied());
    let cyclic: SortedSet<Variable> =
        sources.keys().copied().filter(|it| behind(*it).contains(it)).collect();
    divided.into_iter().find_map(|(divisor, variables)| {
        let all = variables.into_iter().flat_map(|it| behind(it).into_iter().chain([it]));
        let counts: SortedSet<Variable> =
            all.filter(|it| !behind(*it).is_disjoint(&cyclic)).collect();
        (!counts.is_empty()).then_some((divisor, counts))
    })
}

/// `sum` and `n`, if `node` is `sum % n` of whole numbers.
fn remainder<'a>(node: &'a Node, analysis: &Analysis) -> Option<(&'a Node, i64)> {
    let NodeKind::Binary(BinaryOp::Remainder, sum, divisor) = &node.kind else { return None };
    let divisor = as_int(divisor).filter(|divisor| *divisor > 0)?;
    (analysis.shape(node).is(Shape::WHOLE) && can_be_split(sum, analysis)).then_some((sum, divisor))
}

fn is_arithmetic(node: &Node, analysis: &Analysis) -> bool {
    use BinaryOp::{Add, Multiply, Subtract};
    matches!(
        node.kind,
        NodeKind::Binary(Add | Subtract | Multiply, ..) | NodeKind::Unary(UnaryOp::Negate, _)
    ) && analysis.shape(node).is(Shape::WHOLE)
}

/// What `sum` adds, subtracts and multiplies, in order.
fn terms<'a>(sum: &'a Node, analysis: &Analysis) -> Vec<&'a Node> {
    let (mut terms, mut waiting) = (Vec::new(), vec![sum]);
    while let Some(node) = waiting.pop() {
        match is_arithmetic(node, analysis) {
            true => waiting.extend(node.children().into_iter().rev()),
            false => terms.push(node),
        }
    }
    terms
}

fn each_term(sum: &mut Node, analysis: &Analysis, visit: &mut impl FnMut(&mut Node)) {
    match is_arithmetic(sum, analysis) {
        true => sum.each_child_mut(&mut |operand| each_term(operand, analysis, visit)),
        false => visit(sum),
    }
}

/// Whether its variables can be read after its other terms.
fn can_be_split(sum: &Node, analysis: &Analysis) -> bool {
    let reads: SortedSet<Variable> = terms(sum, analysis).into_iter().filter_map(as_read).collect();
    reads.is_empty() || analysis.writes(sum).is_disjoint(&reads)
}

fn reduce(sum: Node, divisor: i64) -> Node {
    let span = sum.span;
    match as_int(&sum) {
        Some(n) => int(n.rem_euclid(divisor), span),
        None => binary(BinaryOp::Remainder, sum, int(divisor, span)),
    }
}

struct Shadows<'a> {
    analysis: &'a Analysis,
    locals: &'a mut Vec<Local>,
    divisor: i64,
    /// The variable for the remainder of each count.
    rests: SortedMap<Variable, Variable>,
}

impl Shadows<'_> {
    fn follow(&mut self, node: &mut Node) {
        let (analysis, span, id) = (self.analysis, node.span, node.id);
        let is_remainder = remainder(node, analysis).is_some_and(|(_, it)| it == self.divisor);
        let stored = as_store(node).and_then(|(count, _)| Some((count, *self.rests.get(&count)?)));
        match (&mut node.kind, stored) {
            (NodeKind::Binary(_, sum, _), _) if is_remainder => self.read_rests(sum),
            (NodeKind::Set { value, .. }, Some((count, rest))) => {
                let mut statements = Vec::new();
                if can_be_split(value, analysis) {
                    each_term(value, analysis, &mut |term| self.hold(term, &mut statements));
                } else {
                    self.hold(value, &mut statements);
                }
                let mut congruent = Node::clone(value);
                self.read_rests(&mut congruent);
                statements.push(Node::set(rest, reduce(congruent, self.divisor), span));
                *node =
                    Node { id, ..sequence(statements, Node::set(count, take(value), span), span) };
            }
            _ => {}
        }
    }

    /// Makes `term` one that can be worked out twice.
    fn hold(&mut self, term: &mut Node, statements: &mut Vec<Node>) {
        if !matches!(term.kind, NodeKind::Const(_) | NodeKind::Read(_))
            || self.analysis.site(term).is_some()
        {
            build::hold(term, self.locals, statements);
        }
    }

    fn read_rests(&self, sum: &mut Node) {
        each_term(sum, self.analysis, &mut |term| {
            if let Some(rest) = as_read(term).and_then(|count| self.rests.get(&count)) {
                term.kind = NodeKind::Read(*rest);
            }
        });
    }
}

//! Names that nothing sets, and calls that cannot match their function.

use foldhash::HashSet;

use super::Findings;
use super::survey::{Frame, Meaning, Survey};
use crate::builtins::Builtin;
use crate::diagnostic::Diagnostic;
use crate::library;
use crate::sorted::CompactSort;
use crate::tree::{Node, NodeKind, unknown_name, wrong_argument_count};
use crate::value::{CodeId, Value};
use crate::world::GlobalId;

pub fn check(survey: &Survey, found: &mut Findings) {
    let mut names = Names { survey, found, reported: HashSet::default() };
    for frame in &survey.frames {
        names.visit(frame.body, frame);
    }
}

struct Names<'a> {
    survey: &'a Survey<'a>,
    found: &'a mut Findings,
    reported: HashSet<GlobalId>,
}

impl Names<'_> {
    fn visit(&mut self, node: &Node, frame: &Frame) {
        let Some(node) = self.as_it_will_run(node) else { return };
        if let Some(global) = self.survey.mention(node) {
            self.mention(global, node, frame);
        }
        if let Some((builtin, args)) =
            self.survey.builtin_call(node).or_else(|| self.module_call(node))
            && !builtin.accepts(args.len())
        {
            self.found.error(|| builtin.arity_error(args.len()).at(node.span));
        }
        match &node.kind {
            NodeKind::Fail(error) => self.found.error(|| error.clone().at(node.span)),
            NodeKind::Set { target, .. } => target.each_place(&mut |place| {
                if !place.path.is_empty() {
                    self.visit(&Node::new(NodeKind::Read(place.variable), place.span), frame);
                }
            }),
            _ => {}
        }
        node.each_child(&mut |child| self.visit(child, frame));
    }

    /// Settles a choice between the user's name and a built-in one, as in `pit.play`, if it can.
    fn as_it_will_run<'n>(&self, node: &'n Node) -> Option<&'n Node> {
        if let NodeKind::If { arms, otherwise } = &node.kind
            && let [(Node { kind: NodeKind::IsSet(global), .. }, _)] = &arms[..]
        {
            return self.survey.global(*global).is_none().then_some(otherwise);
        }
        Some(node)
    }

    /// `pit.game(options)`
    fn module_call<'n>(&self, node: &'n Node) -> Option<(&'static Builtin, &'n [Node])> {
        let NodeKind::Call { callee, args } = &node.kind else { return None };
        let NodeKind::Const(callee) = &self.as_it_will_run(callee)?.kind else { return None };
        let Value::Function(closure) = Value::from(callee) else { return None };
        let CodeId::Builtin(id) = closure.code else { return None };
        Some((library::by_id(id), args))
    }

    fn mention(&mut self, id: GlobalId, node: &Node, frame: &Frame) {
        let survey = self.survey;
        let (program, name) = (survey.program, survey.program.global_name(id));
        let Some(global) = survey.global(id) else {
            if self.reported.insert(id) {
                self.found.error(|| {
                    let known = survey.bound_globals().map(|(id, _)| program.global_name(id));
                    let mut known: Vec<_> =
                        known.chain(frame.locals.iter().map(|l| &*l.name)).collect();
                    known.sort_compact();
                    unknown_name(name, node.span, program, known)
                });
            }
            return;
        };
        if let (None, Some(here), Some((first, last))) =
            (frame.unit, frame.statement, global.stored_in)
            && (first.source, last.source) == (here.source, here.source)
            && here.start < first.start
            && survey.fallback(id).is_none()
            && self.reported.insert(id)
        {
            self.found.error(|| {
                Diagnostic::error(format!("`{name}` has not been set yet"))
                    .at(node.span)
                    .label(first, "this is the first statement that sets it")
                    .hint("a script runs from top to bottom: move that statement up")
            });
        }
        let NodeKind::Apply { builtin, args, .. } = &node.kind else { return };
        let refuses = |meaning: &Meaning| {
            survey.can_afford_step()
                && matches!(meaning, Meaning::Function(unit) if !unit.accepts(args.len()))
        };
        // Until the user's function is defined, the call may still reach the built-in.
        if let [Meaning::Function(unit), ..] = global.meanings[..]
            && global.meanings.iter().all(refuses)
            && !builtin.is_some_and(|builtin| builtin.accepts(args.len()))
        {
            self.found.error(|| wrong_argument_count(unit, args.len()).at(node.span));
        }
    }
}

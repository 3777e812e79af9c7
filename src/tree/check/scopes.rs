//! A local where a global was meant, and a global where a local was.

use foldhash::HashSet;

use super::Findings;
use super::survey::Frame;
use super::usage::Usage;
use crate::diagnostic::Diagnostic;
use crate::tree::{Local, LocalId, Node, NodeKind, Role, Variable};
use crate::world::GlobalId;

/// `for p in 0..n-1 { halb }`, where `halb` uses the global `p`.
pub fn hidden_globals(frame: &Frame, usage: &Usage, found: &mut Findings) {
    let mut scope = Scope { frame, usage, found, hiding: Vec::new(), met: HashSet::default() };
    for (id, local) in (0..).map(LocalId).zip(frame.locals) {
        if local.role == Role::Parameter {
            scope.declare(id);
        }
    }
    scope.visit(frame.body);
}

struct Scope<'a> {
    frame: &'a Frame<'a>,
    usage: &'a Usage<'a>,
    found: &'a mut Findings,
    /// The locals in scope that share a global's name, each until it is reported.
    hiding: Vec<Option<(&'a Local, GlobalId)>>,
    met: HashSet<LocalId>,
}

impl Scope<'_> {
    fn declare(&mut self, id: LocalId) {
        let local = &self.frame.locals[id.0 as usize];
        if self.met.insert(id)
            && local.role != Role::Temporary
            && let Some(global) = self.usage.survey.program.find_global(&local.name)
        {
            self.hiding.push(Some((local, global)));
        }
    }

    fn visit(&mut self, node: &Node) {
        let outside = self.hiding.len();
        match &node.kind {
            NodeKind::For { variable, items, body } => {
                self.visit(items);
                self.declare(*variable);
                self.visit(body);
            }
            _ => node.each_child(&mut |child| self.visit(child)),
        }
        match &node.kind {
            NodeKind::Block(_)
            | NodeKind::If { .. }
            | NodeKind::While { .. }
            | NodeKind::For { .. } => {
                self.hiding.truncate(outside);
            }
            NodeKind::Set { target, .. } => target.each_place(&mut |place| {
                if let Variable::Local(id) = place.variable {
                    self.declare(id);
                }
            }),
            _ => self.check_mention(node),
        }
    }

    fn check_mention(&mut self, node: &Node) {
        let (usage, survey) = (self.usage, self.usage.survey);
        let Some(mentioned) = survey.mention(node) else { return };
        for entry in self.hiding.iter_mut().take_while(|_| survey.can_afford_step()) {
            let Some((local, _)) =
                entry.take_if(|(_, hidden)| usage.users(*hidden).contains(&mentioned))
            else {
                continue;
            };
            let (name, definition) = (&local.name, survey.program.global_name(mentioned));
            self.found.warn(|| {
                Diagnostic::warning(format!(
                    "this `{name}` hides the global `{name}`, which `{definition}` uses"
                ))
                .at(local.span)
                .label(node.span, format!("this sees only the global `{name}`"))
                .hint(format!(
                    "pass `{name}` to `{definition}` as an argument, or rename this one \
                     and store into the global with `{name} set …`"
                ))
            });
        }
    }
}

/// A recursive function whose working variable is a global, which the inner call overwrites.
pub fn shared_by_recursion(frame: &Frame, usage: &Usage, found: &mut Findings) {
    let Some(owner) = frame.owner else { return };
    let survey = usage.survey;
    let mut met = HashSet::default();
    frame.body.walk(&mut |node| {
        let NodeKind::Set { target, .. } = &node.kind else { return };
        target.each_place(&mut |place| {
            if let Variable::Global(global) = place.variable
                && met.insert(global)
                && survey.global(global).is_some_and(|global| global.stored_in.is_some())
                && usage.is_private_to(global, owner)
                && usage.users(owner).contains(&owner)
            {
                let [name, function] = [global, owner].map(|id| survey.program.global_name(id));
                found.warn(|| {
                    Diagnostic::warning(format!(
                        "`{function}` is recursive, and all its calls share the global `{name}`"
                    ))
                    .at(place.span)
                    .hint(format!("to give each call its own, write `local {name} set …`"))
                });
            }
        });
    });
}

//! The backward walk over a node: given what matters after it, what matters before.
//!
//! This is liveness, for any idea of what it is to matter. [`super::Liveness`] asks only whether a
//! local can be read. The solver also asks how much of it can be told, as of an array's order.

use foldhash::HashMap;

use crate::tree::{LocalId, Node, NodeKind, Variable};

pub trait Backward: Sized {
    /// What matters of the variables at one point.
    type Live: Clone + PartialEq;
    /// What matters of one value. The default is nothing.
    type Wanted: Clone + Default;

    const WHOLE: Self::Wanted;

    fn flow(&mut self) -> &mut Flow<Self>;

    fn join(live: &mut Self::Live, other: &Self::Live);

    /// Passes back over a store to the whole of `variable`, and gives what matters of the value.
    fn kill(live: &mut Self::Live, variable: Variable) -> Self::Wanted;

    /// What matters of each element of an array, and of an array given that of each element.
    fn on_element(array: &Self::Wanted) -> Self::Wanted;
    fn on_array(element: Self::Wanted) -> Self::Wanted;

    /// Takes `live` from after `node` to before it. It should leave what it can to [`Self::control`].
    fn visit(&mut self, node: &Node, wanted: &Self::Wanted, live: &mut Self::Live);

    /// Visits a node that only decides what runs next. False, with nothing done, for any other.
    fn control(&mut self, node: &Node, wanted: &Self::Wanted, live: &mut Self::Live) -> bool {
        let (whole, unused) = (&Self::WHOLE, &Self::Wanted::default());
        match &node.kind {
            NodeKind::Block(statements) => {
                for (from_end, statement) in statements.iter().rev().enumerate() {
                    self.visit(statement, if from_end == 0 { wanted } else { unused }, live);
                }
            }
            NodeKind::If { arms, otherwise } => {
                let after = live.clone();
                self.visit(otherwise, wanted, live);
                for (condition, then) in arms.iter().rev() {
                    let mut taken = after.clone();
                    self.visit(then, wanted, &mut taken);
                    Self::join(live, &taken);
                    self.visit(condition, whole, live);
                }
            }
            NodeKind::Logic(_, left, right) => {
                let skipped = live.clone();
                self.visit(right, whole, live);
                Self::join(live, &skipped);
                self.visit(left, whole, live);
            }
            NodeKind::While { condition, body } => {
                let after = std::mem::replace(live, self.flow().nothing.clone());
                rounds(self, (node, false), live, &mut |this, live| {
                    loop_body(this, body, &after, live);
                    Self::join(live, &after);
                    this.visit(condition, whole, live);
                });
            }
            NodeKind::For { variable, items, body } => {
                let (after, mut each) = (live.clone(), unused.clone());
                rounds(self, (node, false), live, &mut |this, live| {
                    loop_body(this, body, &after, live);
                    each = Self::kill(live, (*variable).into());
                });
                self.visit(items, &Self::on_array(each), live);
            }
            NodeKind::Repeat { count, body } => {
                let each = Self::on_element(wanted);
                rounds(self, (node, false), live, &mut |this, live| this.visit(body, &each, live));
                self.visit(count, whole, live);
            }
            NodeKind::Inlined { body, .. } => call_body(self, body, wanted, live),
            NodeKind::Break => live.clone_from(&self.flow().in_loop.0),
            NodeKind::Continue => live.clone_from(&self.flow().in_loop.1),
            NodeKind::Return(value) => {
                let wanted;
                (*live, wanted) = self.flow().in_call.clone();
                self.visit(value, &wanted, live);
            }
            _ => return false,
        }
        true
    }

    /// Visits the body of a function that a built-in calls any number of times, and gives what matters
    /// of its first parameter. `always` matters after each call.
    fn calls(
        &mut self,
        (params, body): (&[LocalId], &Node),
        wanted: &Self::Wanted,
        always: &Self::Live,
        live: &mut Self::Live,
    ) -> Self::Wanted {
        let mut first = Self::Wanted::default();
        rounds(self, (body, true), live, &mut |this, live| {
            Self::join(live, always);
            call_body(this, body, wanted, live);
            params.iter().rev().for_each(|param| first = Self::kill(live, (*param).into()));
        });
        first
    }
}

/// Where the jumps in the code that is being walked lead.
pub struct Flow<T: Backward> {
    pub nothing: T::Live,
    /// What matters at the head of each loop. It only grows, so nested loops settle quickly. Nothing
    /// moves during a walk, so a loop goes by its address.
    heads: HashMap<(*const Node, bool), T::Live>,
    /// What matters after `break` and after `continue`.
    in_loop: (T::Live, T::Live),
    /// What matters after `return`, and of its value.
    in_call: (T::Live, T::Wanted),
}

impl<T: Backward> Flow<T> {
    pub fn new(nothing: T::Live) -> Self {
        let (in_loop, in_call) = ((nothing.clone(), nothing.clone()), (nothing.clone(), T::WHOLE));
        Self { nothing, heads: HashMap::default(), in_loop, in_call }
    }
}

/// Grows `live` until going back through one more `round` adds nothing. The loop is a node, or else
/// the calls of which that node is the body.
fn rounds<T: Backward>(
    walk: &mut T,
    key: (*const Node, bool),
    live: &mut T::Live,
    round: &mut dyn FnMut(&mut T, &mut T::Live),
) {
    walk.flow().heads.get(&key).into_iter().for_each(|head| T::join(live, head));
    loop {
        let mut before = live.clone();
        round(walk, &mut before);
        T::join(&mut before, live);
        if before == *live {
            break;
        }
        *live = before;
    }
    walk.flow().heads.insert(key, live.clone());
}

fn loop_body<T: Backward>(walk: &mut T, body: &Node, after: &T::Live, live: &mut T::Live) {
    let outer = std::mem::replace(&mut walk.flow().in_loop, (after.clone(), live.clone()));
    walk.visit(body, &T::Wanted::default(), live);
    walk.flow().in_loop = outer;
}

fn call_body<T: Backward>(walk: &mut T, body: &Node, wanted: &T::Wanted, live: &mut T::Live) {
    let outer = std::mem::replace(&mut walk.flow().in_call, (live.clone(), wanted.clone()));
    walk.visit(body, wanted, live);
    walk.flow().in_call = outer;
}

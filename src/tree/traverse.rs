//! Visiting and rebuilding the nodes of a tree.

use super::{LocalId, Node, NodeKind, Place, Step, Target, Variable};
use crate::builtins::Code;

/// The pattern for the nodes that name no variable themselves. Unlike `_`, it takes in no new kind.
#[rustfmt::skip]
macro_rules! naming_no_variable {
    () => {
        Const(_) | Array(_) | Dict(_) | Dice(_) | Unary(..) | Binary(..) | Logic(..) | Repeat { .. }
        | Index { .. } | Field { .. } | Block(_) | If { .. } | While { .. } | Break | Continue
        | Return(_) | Call { .. } | Builtin { .. } | Inlined { .. } | Fail(_)
    };
}

impl Node {
    /// Visits this node and all below it, parents first. It does not enter deferred code.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        self.each_child(&mut |child| child.walk(visit));
    }

    /// Visits each variable that this node or one below it stores to, whole or in part.
    pub fn each_write(&self, visit: &mut impl FnMut(Variable)) {
        self.walk(&mut |node| node.each_own_write(visit));
    }

    /// The same, leaving its children aside.
    pub fn each_own_write(&self, visit: &mut impl FnMut(Variable)) {
        use NodeKind::*;
        match &self.kind {
            Set { target, .. } => target.each_place(&mut |place| visit(place.variable)),
            Define { global, .. } => visit(Variable::Global(*global)),
            For { variable, .. } => visit(Variable::Local(*variable)),
            Callback { params, .. } => params.iter().for_each(|id| visit((*id).into())),
            Read(_) | Apply { .. } | IsSet(_) | Quote(_) | Lambda(_) | naming_no_variable!() => {}
        }
    }

    /// Visits each variable that this node itself looks at: to read it, to capture it, or to store
    /// into a part of it.
    pub fn each_own_read(&self, visit: &mut impl FnMut(Variable)) {
        use NodeKind::*;
        match &self.kind {
            Read(variable) | Apply { variable, .. } => visit(*variable),
            IsSet(global) => visit((*global).into()),
            Set { target, .. } => target.each_place(&mut |place| {
                if !place.path.is_empty() {
                    visit(place.variable);
                }
            }),
            Define { code, .. } | Quote(code) | Lambda(code) => {
                code.captures.iter().for_each(|local| visit((*local).into()));
            }
            For { .. } | Callback { .. } | naming_no_variable!() => {}
        }
    }

    /// If it may start a study: the arguments that it evaluates, and the code that the study runs.
    pub fn study(&self) -> Option<(&[Node], &Node)> {
        let (NodeKind::Builtin { builtin, args }
        | NodeKind::Apply { builtin: Some(builtin), args, .. }) = &self.kind
        else {
            return None;
        };
        let (trial, settings) = args.split_last()?;
        matches!(builtin.code, Code::Study(_)).then_some((settings, trial))
    }

    /// Its children, in the order of [`Self::each_child`].
    pub fn children(&self) -> Vec<&Node> {
        let mut children = Vec::new();
        self.each_child(&mut |child| children.push(child));
        children
    }

    /// Whether `test` is true of this node or of one below it.
    pub fn any(&self, test: impl Fn(&Node) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |node| found = found || test(node));
        found
    }

    /// This node, with other children that give the same values.
    pub fn rebuilt(&self, children: Vec<Node>) -> Self {
        Self { kind: self.with_children(children), span: self.span, id: self.id }
    }

    /// A node like this one but for its children, which are given in the order of [`Self::each_child`].
    pub fn with_children(&self, children: Vec<Node>) -> NodeKind {
        use NodeKind::*;
        // Copying the old children would make a rewrite of the whole tree quadratic.
        let hole = || Box::new(Self::null(self.span));
        let holes = |count| vec![Self::null(self.span); count];
        let pairs = |count| vec![(Self::null(self.span), Self::null(self.span)); count];
        let kind = match &self.kind {
            Array(items) => Array(holes(items.len())),
            Dict(entries) => Dict(pairs(entries.len())),
            Unary(op, _) => Unary(*op, hole()),
            Binary(op, ..) => Binary(*op, hole(), hole()),
            Logic(op, ..) => Logic(*op, hole(), hole()),
            Repeat { .. } => Repeat { count: hole(), body: hole() },
            Index { .. } => Index { base: hole(), index: hole() },
            Field { name, .. } => Field { base: hole(), name: name.clone() },
            If { arms, .. } => If { arms: pairs(arms.len()), otherwise: hole() },
            While { .. } => While { condition: hole(), body: hole() },
            For { variable, .. } => For { variable: *variable, items: hole(), body: hole() },
            Set { target, .. } => Set { target: target.clone(), value: hole() },
            Builtin { builtin, args } => Builtin { builtin, args: holes(args.len()) },
            Inlined { name, .. } => Inlined { name: name.clone(), body: hole() },
            Callback { name, params, .. } => {
                Callback { name: name.clone(), params: params.clone(), body: hole() }
            }
            Block(statements) => Block(holes(statements.len())),
            Return(_) => Return(hole()),
            Call { args, .. } => Call { callee: hole(), args: holes(args.len()) },
            Apply { variable, builtin, args } => {
                Apply { variable: *variable, builtin: *builtin, args: holes(args.len()) }
            }
            other => other.clone(),
        };
        let (mut node, mut children) = (Self::new(kind, self.span), children.into_iter());
        node.each_child_mut(&mut |child| *child = children.next().expect("one for each child"));
        node.kind
    }

    /// Moves it to a frame in which its locals begin at `first`.
    pub fn shift_locals(&mut self, first: u32) {
        let shift = |local: LocalId| Variable::Local(LocalId(first + local.0));
        self.rename(&|variable| variable.as_local().map_or(variable, shift));
    }

    /// A local must stay a local, and a global that is defined or tested is left as it is.
    pub fn rename(&mut self, renamed: &impl Fn(Variable) -> Variable) {
        use NodeKind::*;
        let rename = |local: &mut LocalId| {
            *local = renamed((*local).into()).as_local().expect("a local stays a local");
        };
        match &mut self.kind {
            Read(variable) | Apply { variable, .. } => *variable = renamed(*variable),
            Set { target, .. } => {
                target.each_place_mut(&mut |place| place.variable = renamed(place.variable))
            }
            For { variable, .. } => rename(variable),
            Callback { params, .. } => params.iter_mut().for_each(rename),
            Define { code, .. } | Quote(code) | Lambda(code) => {
                code.captures.iter_mut().for_each(rename)
            }
            IsSet(_) | naming_no_variable!() => {}
        }
        self.each_child_mut(&mut |child| child.rename(renamed));
    }
}

/// Defines the visit of a node's children once, for shared and for mutable references.
macro_rules! child_visitor {
    ($each_child:ident, $each_place:ident $(, $mut:tt)?) => {
        impl Node {
            /// Visits the children in the order that they first run.
            pub fn $each_child<'a>(&'a $($mut)? self, visit: &mut dyn FnMut(&'a $($mut)? Node)) {
                use NodeKind::*;
                match &$($mut)? self.kind {
                    Const(_) | Read(_) | IsSet(_) | Dice(_) | Break | Continue | Fail(_) => {}
                    Define { .. } | Quote(_) | Lambda(_) => {}
                    Unary(_, only) | Field { base: only, .. } | Return(only) => visit(only),
                    Inlined { body, .. } | Callback { body, .. } => visit(body),
                    Binary(_, first, second)
                    | Logic(_, first, second)
                    | Repeat { count: first, body: second }
                    | Index { base: first, index: second }
                    | While { condition: first, body: second }
                    | For { items: first, body: second, .. } => {
                        visit(first);
                        visit(second);
                    }
                    Array(nodes)
                    | Block(nodes)
                    | Apply { args: nodes, .. }
                    | Builtin { args: nodes, .. } => nodes.into_iter().for_each(visit),
                    Call { callee, args } => {
                        visit(callee);
                        args.into_iter().for_each(visit);
                    }
                    Dict(pairs) => pairs.into_iter().flat_map(|(a, b)| [a, b]).for_each(visit),
                    If { arms, otherwise } => {
                        arms.into_iter().flat_map(|(a, b)| [a, b]).for_each(&mut *visit);
                        visit(otherwise);
                    }
                    Set { target, value } => {
                        let mut value = Some(&$($mut)? **value);
                        if matches!(target, Target::Each(_)) {
                            value.take().into_iter().for_each(&mut *visit);
                        }
                        target.$each_place(&mut |place| {
                            for step in &$($mut)? place.path {
                                if let Step::Index(index) = step {
                                    visit(index);
                                }
                            }
                        });
                        value.into_iter().for_each(visit);
                    }
                }
            }
        }

        impl Target {
            pub fn $each_place<'a>(&'a $($mut)? self, visit: &mut dyn FnMut(&'a $($mut)? Place)) {
                match self {
                    Self::Place(place) => visit(place),
                    Self::Each(targets) => targets.into_iter().for_each(|t| t.$each_place(visit)),
                }
            }
        }
    };
}

child_visitor!(each_child, each_place);
child_visitor!(each_child_mut, each_place_mut, mut);

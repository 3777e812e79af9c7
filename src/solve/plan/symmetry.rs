//! Finding dice whose faces are only labels, as the days are in the birthday problem.
//!
//! If a game only compares such faces with one another, and uses them as indices into tables that
//! start out uniform, then renaming the faces throughout a state cannot change its future. This is the
//! *scalarset* of model checking. It is inferred here as a type, and the walk renames at each roll.

use super::effects::{Effects, reads_here};
use super::intrinsics::{self, unguarded};
use super::order::is_plainly_single;
use super::shapes::{self, as_int, as_read, named};
use super::step::{Action, Game, Step, StepKind};
use crate::builtins::Primitive;
use crate::diagnostic::Span;
use crate::sorted::{SortedMap, SortedSet};
use crate::syntax::ast::{BinaryOp, Keep};
use crate::tree::{self, Node, NodeKind, Place, Target, Variable};
use crate::value::{Datum, Value};

/// How a value changes when the faces are renamed. The number is what the least face is called in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Plain,
    /// A face, or arrays of them.
    Labels(i64),
    /// An array or a dictionary with an entry for each face, or for some.
    Table(i64),
    /// An array of plain values, in an order that depends on the names.
    Jumbled,
    /// Only its length is plain.
    Opaque,
}

use Form::*;

/// What the walk needs in order to rename the faces before a roll.
pub struct Symmetry {
    pub least: i64,
    pub faces: usize,
    /// The faces that the game names, counted from the least. These keep their names.
    pub fixed: SortedSet<usize>,
    /// The live variables that renaming changes.
    pub variables: Vec<(Variable, Form)>,
}

/// The least face and how many there are, if `node` is one roll of a fair die.
pub fn fair_die(node: &Node) -> Option<(i64, usize)> {
    let (least, faces) = match (&node.kind, named(node)) {
        (NodeKind::Dice(dice), _)
            if dice.count == 1 && dice.is_plain() && dice.keep == Keep::All =>
        {
            (dice.lowest, dice.faces)
        }
        (_, Some((Primitive::D, [faces]))) => (1, u64::try_from(as_int(faces)?).ok()?),
        (_, Some((Primitive::Choose, [faces]))) => {
            let Value::Array(faces) = constant(faces)? else { return None };
            let Value::Int(least) = *faces.first()? else { return None };
            let is_next = |(at, face): (i64, &Value)| matches!(face, Value::Int(it) if it.checked_sub(at) == Some(least));
            (0..).zip(faces.iter()).all(is_next).then_some((least, faces.len() as u64))?
        }
        _ => return None,
    };
    ((3..=shapes::HUGE_DIE).contains(&faces) && least.unsigned_abs() < 1 << 20)
        .then_some((least, faces as usize))
}

/// The value of a constant, or of the kinds of expression that start a table off.
fn constant(node: &Node) -> Option<Value> {
    let node = unguarded(node);
    let size = |count: i64| usize::try_from(count).ok().filter(|it| *it <= 1 << 16);
    match (&node.kind, named(node)) {
        (NodeKind::Const(datum), _) => (!datum.has_code()).then(|| datum.into()),
        (NodeKind::Array(items), _) => {
            Value::array(items.iter().map(constant).collect::<Option<_>>()?).ok()
        }
        (NodeKind::Dict(entries), _) if entries.is_empty() => Value::dict([]).ok(),
        (NodeKind::Repeat { count, body }, _) => {
            Value::array(vec![constant(body)?; size(as_int(count)?)?]).ok()
        }
        (NodeKind::Binary(BinaryOp::Range, first, last), _) => {
            let (first, last) = (as_int(first)?, as_int(last)?);
            size(last.checked_sub(first)?)?;
            Value::array((first..=last).map(Value::Int).collect()).ok()
        }
        (_, Some((Primitive::Dict, [keys, value]))) => {
            let (Value::Array(keys), value) = (constant(keys)?, constant(value)?) else {
                return None;
            };
            let entries = keys.iter().map(|key| (key.clone(), value.clone()));
            Value::dict(entries).ok().filter(|_| !value.is_collection())
        }
        _ => None,
    }
}

/// The variable that a step rolls a fair die into, with that die.
fn roll(step: &Step) -> Option<(Variable, (i64, usize))> {
    let StepKind::Act(Action::Draw { target, node }) = &step.kind else { return None };
    Some((*target, fair_die(node)?))
}

fn each_step(steps: &mut [Step], visit: &mut dyn FnMut(&mut Step)) {
    for step in steps {
        visit(step);
        step.children_mut().into_iter().for_each(|steps| each_step(steps, visit));
    }
}

/// Marks the rolls whose faces can be renamed, and gives their places.
pub fn find(game: &mut Game, effects: &Effects) -> Vec<Span> {
    let (mut rolls, mut found) = (SortedMap::<usize, Vec<usize>>::new(), Vec::new());
    each_step(&mut game.main.steps, &mut |step| {
        roll(step)
            .into_iter()
            .for_each(|(_, (_, faces))| rolls.entry(faces).or_default().push(step.id));
    });
    for (faces, all) in rolls {
        // Dice of one size are likely to be compared. Failing that, each may be on its own.
        let together = Typing::of(game, effects, faces, &all).map(|it| vec![it]);
        let alone = || {
            all.chunks(1)
                .take(MOST_ALONE)
                .filter_map(|it| Typing::of(game, effects, faces, it))
                .collect()
        };
        for Typing { rolls, forms, fixed, .. } in together.unwrap_or_else(alone) {
            each_step(&mut game.main.steps, &mut |step| {
                if let Some((_, (least, _))) = roll(step).filter(|_| rolls.contains(&step.id)) {
                    let live =
                        forms.iter().filter(|it| step.interface.demands_after.is_live(*it.0));
                    let variables = live.map(|(variable, form)| (*variable, *form)).collect();
                    let symmetry = Symmetry { least, faces, fixed: fixed.clone(), variables };
                    step.interface.symmetry = Some(Box::new(symmetry));
                    found.push(step.span);
                }
            });
        }
    }
    found
}

/// Each try goes through the whole game.
const MOST_ALONE: usize = 8;

/// The forms that follow if the faces of some rolls are labels.
struct Typing<'a> {
    effects: &'a Effects,
    faces: usize,
    rolls: &'a [usize],
    forms: SortedMap<Variable, Form>,
    fixed: SortedSet<usize>,
    /// Whether the value of each open call is used.
    calls: Vec<bool>,
    is_broken: bool,
    /// Whether the game keeps many faces at once. With only a few there is little to gain.
    gathers: bool,
    /// The kinds of table that the game has, and those that it must not have.
    has: Tables,
    bars: Tables,
}

#[derive(Clone, Copy, Default)]
struct Tables {
    arrays: bool,
    dictionaries: bool,
}

impl<'a> Typing<'a> {
    fn of(game: &Game, effects: &'a Effects, faces: usize, rolls: &'a [usize]) -> Option<Self> {
        let mut forms = SortedMap::new();
        loop {
            let (known, (fixed, calls, has, bars)) = (forms.len(), Default::default());
            let (is_broken, gathers) = (false, false);
            let mut this =
                Self { effects, faces, rolls, forms, fixed, calls, is_broken, gathers, has, bars };
            game.main.steps.iter().for_each(|step| this.step(step, game, false));
            if this.forms.len() == known {
                let is_exposed = |it: &Variable| {
                    game.lazy.contains(*it)
                        || *it == game.main.result
                        || game.main.entry.contains(it)
                };
                let is_barred = this.has.arrays && this.bars.arrays
                    || this.has.dictionaries && this.bars.dictionaries;
                let holds = !(this.is_broken || is_barred || this.forms.keys().any(is_exposed));
                return (holds && this.gathers).then_some(this);
            }
            forms = this.forms;
        }
    }

    fn step(&mut self, step: &Step, game: &Game, is_repeated: bool) {
        let StepKind::Act(action) = &step.kind else {
            return step.children().iter().for_each(|step| self.step(step, game, is_repeated));
        };
        if let Some((target, (least, _))) = roll(step).filter(|_| self.rolls.contains(&step.id)) {
            self.is_broken |= is_repeated;
            return self.declare(target, Labels(least));
        }
        let mut touched: Vec<Variable> = action.target().into_iter().collect();
        match action {
            Action::Evaluate(node) => {
                self.visit(node, false);
                return;
            }
            Action::Pool { element, .. } => touched.push(*element),
            Action::Each { element, param, .. } => touched.extend([element, param]),
            Action::Call { procedure, args, .. } => {
                let footprint = &game.procedures[*procedure].footprint;
                touched.extend(args.iter().chain(&footprint.reads).chain(&footprint.writes));
            }
            Action::Pause(_) | Action::Attempt(_) => self.is_broken = true,
            Action::Test { .. } | Action::Draw { .. } | Action::Operate { .. } => {}
        }
        self.untouched(touched);
        action.node().into_iter().for_each(|node| self.plain(node));
        step.children().iter().for_each(|step| self.step(step, game, true));
    }

    fn untouched(&mut self, variables: impl IntoIterator<Item = Variable>) {
        self.is_broken |= variables.into_iter().any(|it| self.forms.contains_key(&it));
    }

    fn declare(&mut self, variable: Variable, form: Form) {
        self.is_broken |= *self.forms.entry(variable).or_insert(form) != form;

        self.gathers |= matches!(form, Table(_));
    }

    fn form_of(&self, variable: Variable) -> Form {
        self.forms.get(&variable).copied().unwrap_or(Plain)
    }

    fn plain(&mut self, node: &Node) {
        self.is_broken |= self.visit(node, true) != Plain;
    }

    /// The form of all these nodes. Any that is plain must be a constant that renaming leaves alone.
    fn unify(&mut self, nodes: &[&Node], expected: Form) -> Form {
        let forms: Vec<Form> = nodes.iter().map(|node| self.visit(node, true)).collect();
        let form =
            forms.iter().chain([&expected]).copied().find(|it| *it != Plain).unwrap_or(Plain);
        self.is_broken |= expected != Plain && expected != form;
        for (node, _) in nodes.iter().zip(forms).filter(|(_, own)| *own != form) {
            self.is_broken |= !constant(node).is_some_and(|value| self.admit(&value, form));
        }
        form
    }

    fn admit(&mut self, value: &Value, form: Form) -> bool {
        let faces = self.faces;
        let place = |face: &i64, least| {
            usize::try_from(face.checked_sub(least)?).ok().filter(|it| *it < faces)
        };
        let is_uniform = |entries: &[&Value]| entries.iter().all(|it| it.is_identical(entries[0]));
        match (value, form) {
            (Value::Null, _) | (Value::Text(_), Labels(_)) => true,
            (Value::Int(face), Labels(least)) => {
                // As an index into an array, any other number may count from the end.
                self.bars.arrays |= place(face, least).is_none();
                self.fixed.extend(place(face, least));
                true
            }
            (Value::Array(items), Labels(_)) => items.iter().all(|item| self.admit(item, form)),
            (Value::Array(items), Table(least @ 0..)) => {
                self.has.arrays = true;
                let entries: Vec<&Value> = items.iter().skip(least as usize).take(faces).collect();
                entries.len() == faces && is_uniform(&entries)
            }
            (Value::Dict(dict), Table(least)) if dict.distribution().is_none() => {
                self.has.dictionaries = true;
                let is_face =
                    |key: &Value| matches!(key, Value::Int(it) if place(it, least).is_some());
                let entries: Vec<&Value> =
                    dict.iter().filter(|it| is_face(it.0)).map(|it| it.1).collect();
                [0, faces].contains(&entries.len()) && is_uniform(&entries)
            }
            _ => false,
        }
    }

    fn visit(&mut self, node: &Node, is_used: bool) -> Form {
        let node = unguarded(node);
        let known = match self.effects.hidden(node).is_some() || shapes::is_study(node) {
            true => {
                let footprint = self.effects.of(node);
                self.untouched(footprint.reads.into_iter().chain(footprint.writes));
                Some(Plain)
            }
            false => self.by_kind(node, is_used),
        };
        let form = known.unwrap_or_else(|| {
            let mut touched = reads_here(node);
            node.each_own_write(&mut |variable| touched.push(variable));
            self.untouched(touched);
            node.children().into_iter().for_each(|child| self.plain(child));
            Plain
        });
        if is_used { form } else { Plain }
    }

    /// `None`, with nothing visited, if all its parts must simply be plain.
    fn by_kind(&mut self, node: &Node, is_used: bool) -> Option<Form> {
        let children = node.children();
        Some(match &node.kind {
            NodeKind::Read(variable) => self.form_of(*variable),
            NodeKind::Block(statements) => {
                let (last, earlier) = statements.split_last()?;
                earlier.iter().for_each(|statement| _ = self.visit(statement, false));
                self.visit(last, is_used)
            }
            NodeKind::If { arms, otherwise } => {
                arms.iter().for_each(|(condition, _)| self.plain(condition));
                let results: Vec<&Node> =
                    arms.iter().map(|it| &it.1).chain([&**otherwise]).collect();
                if is_used {
                    return Some(self.unify(&results, Plain));
                }
                results.into_iter().for_each(|result| _ = self.visit(result, false));
                Plain
            }
            NodeKind::While { condition, body } => {
                self.plain(condition);
                self.visit(body, false)
            }
            NodeKind::For { variable, items, body } => {
                self.bind((*variable).into(), items);
                self.is_broken |= !matches!(self.form_of((*variable).into()), Plain | Labels(_));
                self.visit(body, false)
            }
            NodeKind::Inlined { body, .. } | NodeKind::Callback { body, .. } => {
                // Only a built-in with a rule of its own gives a function anything but plain values.
                if let NodeKind::Callback { params, .. } = &node.kind {
                    self.untouched(params.iter().map(|param| (*param).into()));
                }
                self.result(body, is_used)
            }
            NodeKind::Return(value) => {
                self.is_broken |= self.visit(value, self.calls.last() != Some(&false)) != Plain;
                Plain
            }
            NodeKind::Set { target: Target::Place(place), value } => self.store(place, value),
            NodeKind::Array(_) => match self.unify(&children, Plain) {
                form @ (Plain | Labels(_)) => form,
                _ => self.fail(),
            },
            NodeKind::Index { base, index } => self.look_up(base, index),
            NodeKind::Unary(_, only) => {
                let form = self.visit(only, true);
                self.spread(form, None)
            }
            NodeKind::Binary(op, left, right) => self.operator(*op, left, right),
            NodeKind::Builtin { args, .. } => return self.builtin(node, args),
            _ => return None,
        })
    }

    fn fail(&mut self) -> Form {
        self.is_broken = true;
        Plain
    }

    fn result(&mut self, body: &Node, is_used: bool) -> Form {
        self.calls.push(is_used);
        let form = self.visit(body, is_used);
        self.calls.pop();
        let may_return = body.any(|node| matches!(node.kind, NodeKind::Return(_)));
        if form != Plain && may_return { self.fail() } else { form }
    }

    fn bind(&mut self, variable: Variable, value: &Node) -> Form {
        let form = self.unify(&[value], self.form_of(variable));
        if form != Plain {
            self.declare(variable, form);
        }
        form
    }

    fn store(&mut self, Place { variable, path, .. }: &Place, value: &Node) -> Form {
        let mut indices = path.iter().filter_map(|step| match step {
            tree::Step::Index(index) => Some(index),
            tree::Step::Field(_) => None,
        });
        let key = match (path.first(), self.form_of(*variable)) {
            (None, _) => return self.bind(*variable, value),
            (Some(tree::Step::Field(_)), form) => {
                self.is_broken |= form != Plain;
                Opaque
            }
            (Some(tree::Step::Index(index)), form) => {
                indices.next();
                self.unify(&[index], if let Table(least) = form { Labels(least) } else { Plain })
            }
        };
        indices.for_each(|index| self.plain(index));
        if let Labels(least) = key {
            self.declare(*variable, Table(least));
            self.plain(value);
            return Plain;
        }
        let form = self.bind(*variable, value);
        self.gathers |= form != Plain;
        // A dictionary of faces is not an array of them, and no constant of one is admitted.
        match (key, form) {
            (Plain, Plain | Labels(_)) => form,
            (Opaque, Plain) if matches!(path[0], tree::Step::Field(_)) => Plain,
            _ => self.fail(),
        }
    }

    fn look_up(&mut self, base: &Node, index: &Node) -> Form {
        match (self.visit(base, true), self.visit(index, true)) {
            (form @ (Plain | Labels(_)), Plain) => form,
            (Plain, Labels(least)) if let Some(table) = as_read(unguarded(base)) => {
                self.declare(table, Table(least));
                Plain
            }
            (Table(least), Labels(its)) if least == its => Plain,
            (Table(least), Plain)
                if constant(index).is_some_and(|it| self.admit(&it, Labels(least))) =>
            {
                Plain
            }
            (Table(least), Table(its))
                if least == its && super::elementwise::gives_flags(index) =>
            {
                self.bars.dictionaries = true;
                Jumbled
            }
            _ => self.fail(),
        }
    }

    /// The form of an operator's result, given that of one operand and the `other`, which is plain.
    fn spread(&mut self, form: Form, other: Option<&Node>) -> Form {
        let is_single = |node: &Node| match &unguarded(node).kind {
            NodeKind::Const(datum) => {
                matches!(datum, Datum::Int(_) | Datum::Float(_) | Datum::Bool(_))
            }
            _ => is_plainly_single(unguarded(node)),
        };
        match form {
            Plain => Plain,
            Table(_) | Jumbled if other.is_none_or(is_single) => form,
            _ => self.fail(),
        }
    }

    fn operator(&mut self, op: BinaryOp, left: &Node, right: &Node) -> Form {
        use BinaryOp::{Add, Equal, In, NotEqual, NotIn, Range, Subtract};
        let forms = [left, right].map(|operand| self.visit(operand, true));
        let shift = as_int(unguarded(right)).filter(|it| it.unsigned_abs() < 1 << 20);
        match (op, forms) {
            (_, [Plain, Plain]) => Plain,
            (Add, [Labels(least), Plain]) if let Some(shift) = shift => Labels(least + shift),
            (Subtract, [Labels(least), Plain]) if let Some(shift) = shift => Labels(least - shift),
            (In | NotIn, [Labels(least), Table(its)]) if least == its => {
                self.bars.arrays = true;
                Plain
            }

            (In | NotIn, [Plain, Table(_) | Jumbled]) => {
                self.bars.dictionaries |= forms[1] != Jumbled;
                Plain
            }
            (Equal | NotEqual | In | NotIn, [Labels(_), _] | [_, Labels(_)]) => {
                self.compare([left, right], forms)
            }
            (In | NotIn | Range, _) => self.fail(),
            (_, [form, Plain]) => self.spread(form, Some(right)),
            (_, [Plain, form]) => self.spread(form, Some(left)),
            _ => self.fail(),
        }
    }

    /// For a test of whether faces are the same.
    fn compare(&mut self, nodes: [&Node; 2], forms: [Form; 2]) -> Form {
        let holds = match forms {
            [Labels(_), Plain] => constant(nodes[1]).is_some_and(|it| self.admit(&it, forms[0])),
            [Plain, Labels(_)] => constant(nodes[0]).is_some_and(|it| self.admit(&it, forms[1])),
            [a, b] => a == b && matches!(a, Plain | Labels(_)),
        };
        if holds { Plain } else { self.fail() }
    }

    fn builtin(&mut self, node: &Node, args: &[Node]) -> Option<Form> {
        use Primitive::*;
        let name = match named(node) {
            _ if intrinsics::ITEMS.is_called_by(node) => Reverse,
            _ if intrinsics::HAS_ELEMENTS.is_called_by(node) => Len,
            found => found?.0,
        };
        let (first, others) = args.split_first()?;
        if let [function @ Node { kind: NodeKind::Callback { .. }, .. }] = others {
            return self.calling(name, first, function);
        }
        match (name, others) {
            (Append | Concat | Without, _) => {
                let form = self.unify(&args.iter().collect::<Vec<_>>(), Plain);
                self.gathers |= form != Plain;
                return Some(if matches!(form, Plain | Labels(_)) { form } else { self.fail() });
            }
            (Get, [key, default]) => {
                self.plain(default);
                return Some(if self.look_up(first, key) == Plain { Plain } else { self.fail() });
            }
            (Values, []) if let Some((Tally, [items])) = named(unguarded(first)) => {
                return Some(match self.visit(items, true) {
                    Plain | Jumbled => Plain,
                    Labels(_) => Jumbled,
                    _ => self.fail(),
                });
            }
            _ => {}
        }
        let form = self.visit(first, true);
        if let (Count | IndexOf | Same, [other], Plain | Labels(_)) = (name, others, form) {
            let its = self.visit(other, true);
            return Some(self.compare([first, other], [form, its]));
        }
        others.iter().for_each(|other| self.plain(other));
        Some(match (name, form, others) {
            (_, Plain, _) | (Len, ..) => Plain,
            (Unique | First | Last | Take | Drop | Reverse | Rotate | RemoveAt, Labels(_), _) => {
                form
            }
            (Sort | Tally, Labels(_), []) | (Keys | Where, Table(_) | Jumbled, []) => Opaque,
            (Values, Table(_) | Jumbled, []) => Jumbled,
            (Count, Table(_) | Jumbled, _) => Plain,
            (Sum | Any | All | Min | Max, Table(_) | Jumbled, []) => Plain,
            (Sort | Highest | Lowest | Tally | Median | Mean, Table(_) | Jumbled, _) => {
                self.bars.dictionaries |= form != Jumbled;
                Plain
            }
            _ => self.fail(),
        })
    }

    /// For a built-in that calls `function` on each of `items`.
    fn calling(&mut self, name: Primitive, items: &Node, function: &Node) -> Option<Form> {
        use Primitive::{All, Any, Count, Filter, Map, Sum};
        let (Map | Filter | Count | Any | All | Sum, NodeKind::Callback { params, body, .. }) =
            (name, &function.kind)
        else {
            return None;
        };
        let (form, param) = (self.visit(items, true), Variable::from(*params.first()?));
        match form {
            Labels(_) => self.declare(param, form),
            Plain => self.untouched([param]),
            _ => {
                // The calls come in an order that depends on the names.
                let footprint = self.effects.of(body);
                self.is_broken |= form == Opaque || !footprint.writes.is_empty();
                self.untouched([param]);
            }
        }
        Some(match (name, form, self.result(body, true)) {
            (Map, Plain | Labels(_), result @ (Plain | Labels(_))) => result,
            (Map, Table(_) | Jumbled, Plain) | (Filter, Plain | Labels(_) | Jumbled, Plain) => form,
            (Filter, _, Plain) => Opaque,
            (Count | Any | All | Sum, _, Plain) => Plain,
            _ => self.fail(),
        })
    }
}

//! The shapes that built-ins give. One with no rule here goes by the facts that it declares.

use super::operators::{Part, closed_arithmetic, text_of};
use super::shape::{DictShape, Shape, Shapes};
use crate::builtins::{Builtin, Primitive, Type};

impl Shapes {
    /// `called` is what the function among `args` gives, if there may be one.
    pub fn builtin(&mut self, builtin: &Builtin, args: &[Shape], called: Option<Shape>) -> Shape {
        use Primitive::*;
        let (Some(primitive), [first, rest @ ..]) = (builtin.primitive, args) else {
            return self.declared(builtin, args, called);
        };
        let (first, array) = (*first, self.parts(*first).array);
        let (items, length) = (self.items(first), array.and_then(|array| array.length));
        let all_leaves = args.iter().fold(Shape::NEVER, |all, it| all.or_single(self.leaves(*it)));
        let options = match (primitive, rest, called) {
            (Map, _, _) => {
                let result = called.unwrap_or_default();
                let dict = self.parts(first).dict.as_ref().map(|it| DictShape::of(it.keys, result));
                vec![
                    array.map_or(Shape::NEVER, |_| self.array(result, length)),
                    dict.map_or(Shape::NEVER, |dict| self.dict(dict)),
                ]
            }
            (Reduce, [_, start], _) => vec![called.unwrap_or_default(), *start],
            (Reduce, _, _) => vec![called.unwrap_or_default(), self.values(first)],
            (Sort | Reverse | Rotate, _, _) => vec![self.some_of(first)],
            (Filter | Take | Drop | Highest | Lowest | Unique | RemoveAt, _, _) => {
                vec![self.some_of(first)]
            }
            (Without, _, _) => {
                let counts = self.parts(first).dict.as_ref().map(|it| it.keys);
                let counts = counts.map(|keys| self.dict(DictShape::of(keys, Shape::WHOLE)));
                vec![self.some_of(first), counts.unwrap_or_default()]
            }
            (Cut, _, _) => {
                let each = self.some_of(first);
                vec![self.array(each, Some(2))]
            }
            (First | Last, _, _) => vec![items, text_of(first)],
            (Choose, _, _) => vec![self.members(first)],
            (Shuffle | Sample, _, _) => {
                let cards = self.members(first);
                vec![self.array(cards, None)]
            }
            (Keys, _, _) => {
                let has_positions = array.is_some() || first.may_be(Shape::TEXT);
                let positions = if has_positions { Shape::WHOLE } else { Shape::NEVER };
                vec![self.array(self.keys(first).or_single(positions), None)]
            }
            (Deal, _, _) => {
                let cards = self.members(first);
                let hand = self.array(cards, None);
                vec![self.array(hand, None)]
            }
            (Append, [last], _) => {
                let items = self.join(items, *last);
                vec![self.array(items, None)]
            }
            (Concat, _, _) => {
                let each: Vec<Shape> = args.iter().map(|arg| self.items(*arg)).collect();
                let items = self.join_all(each);
                vec![self.array(items, None)]
            }
            (Update, [value, index], _) => {
                vec![self.put(first, &Part::Index(*index, None), *value)]
            }
            (Get, [_, default], _) => vec![self.values(first), *default],
            (Values, _, _) => {
                let values = self.values(first).or_single(text_of(first));
                vec![self.array(values, None)]
            }
            (Merge, [more], _)
                if let (Some(old), Some(new)) = (self.record(first), self.record(*more))
                    && new.iter().all(|(name, _)| old.iter().any(|it| it.0 == *name)) =>
            {
                let new = new.to_vec();
                let put = |all, (name, value)| self.put(all, &Part::Field(name), value);
                vec![new.into_iter().fold(first, put)]
            }
            (Merge, [more], _) => {
                let both = self.parts(first).dict.clone().zip(self.parts(*more).dict.clone());
                let both = both.map(|(a, b)| self.join_dicts(&a, &b));
                both.map(|it| self.dict(DictShape { is_record: false, ..it })).into_iter().collect()
            }
            (Dict, [values], _) => {
                let each = self.items(*values);
                let values = if self.is_array(*values) { each } else { self.join(*values, each) };
                vec![self.dict(DictShape::of(items, values))]
            }
            (Tally | Freq, _, _) => {
                let outcomes = [self.members(first), self.values(first)];
                let outcomes = self.join_all(outcomes);
                let is_counts = primitive == Tally && self.is_array(first);
                vec![self.dict(DictShape::of(
                    outcomes,
                    if is_counts { Shape::WHOLE } else { Shape::NUMBER },
                ))]
            }
            (Roll, _, _) => {
                vec![Shape::WHOLE, first.singles().without(Shape::SINGLE.without(Shape::INEXACT))]
            }
            (Find, _, _) => vec![self.values(first), Shape::NULL],
            (Where, _, _) => vec![self.array(self.keys(first).or_single(Shape::WHOLE), None)],
            (Argmin | Argmax, _, _) => vec![self.keys(first), Shape::WHOLE],
            (IndexOf, _, _) => vec![Shape::WHOLE, Shape::NULL],
            (Min | Max, [], _) | (Min | Max, _, Some(_)) => {
                let several = self.by_element(args, all_leaves);
                vec![self.values(first), self.keys(first), called.map_or(items, |_| several)]
            }
            (Min | Max, _, None) => vec![self.by_element(args, all_leaves)],
            (Abs | Clamp, _, _) => {
                let flags = all_leaves.without(Shape::SINGLE.without(Shape::BOOLEAN));
                vec![self.by_element(args, closed_arithmetic(all_leaves).or_single(flags))]
            }
            (Sum | Product, _, _) => {
                let terms = called.unwrap_or_else(|| self.values(first));
                let total = closed_arithmetic(self.leaves(terms));
                vec![self.by_element(&[terms], total), Shape::WHOLE]
            }
            (Cumsum, _, _) => {
                let totals = self.by_element(&[items], closed_arithmetic(all_leaves));
                vec![self.array(totals, length)]
            }
            _ => vec![self.declared(builtin, args, called)],
        };
        self.join_all(options)
    }

    fn declared(&mut self, builtin: &Builtin, args: &[Shape], called: Option<Shape>) -> Shape {
        // The function that it calls is not among what it gives.
        let is_given =
            |(at, _): &(usize, &Shape)| called.is_none() || builtin.callback != Some(*at);
        let given = args.iter().enumerate().filter(is_given).map(|(_, arg)| *arg);
        let sources: Vec<Shape> = given.chain(called).collect();
        let single = match builtin.result {
            Type::Any => return self.made_of(&sources),
            Type::Null => Shape::NULL,
            Type::Boolean => Shape::BOOLEAN,
            Type::Int | Type::Whole => Shape::WHOLE,
            Type::Number => Shape::NUMBER,
            Type::Text => Shape::TEXT,
            Type::Array => {
                let items = self.made_of(&sources);
                self.array(items, None)
            }
            Type::Dictionary => {
                let values = self.made_of(&sources);
                self.dict(DictShape::of(Shape::DATA, values))
            }
        };
        match &args[..builtin.paired_args(args.len())] {
            [] => single,
            paired => self.by_element(paired, single),
        }
    }

    /// A collection like `whole` that may lack some of its parts.
    fn some_of(&mut self, whole: Shape) -> Shape {
        let parts = self.parts(whole).clone();
        let array = parts.array.map(|array| self.array(array.items, None));
        let dict = parts.dict.clone().map(|it| self.dict(DictShape { is_record: false, ..it }));
        self.join_all(array.into_iter().chain(dict).chain([text_of(whole)]))
    }
}

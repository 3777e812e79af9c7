//! Totals and counts. Those whose result does not depend on order are folds too.

use super::statistics::{Columns, Total};
use super::{Args, Builtin, Effect, Fold, Order, Primitive, Type, numbers};
use crate::diagnostic::{Diagnostic, Result};
use crate::guard;
use crate::host::Host;
use crate::value::{Value, number, ops};

pub const BUILTINS: &[Builtin] = &[
    Builtin::pure(
        "len(a)",
        "The number of elements of an array, entries of a dictionary or characters of a text.",
        ("len([4, 5, 6])", "3"),
        |args| match &args[0] {
            Value::Array(items) => Ok(Value::Int(items.len() as i64)),
            Value::Dict(dict) => Ok(dict.len().into()),
            Value::Text(text) => Ok(text.char_count().into()),
            _ => Err(args.expected_many(0, "an array, a dictionary or a text")),
        },
    )
    .reducing(|_| Some(Box::new(Length(0))))
    .primitive(Primitive::Len)
    .order(Order::Ignored)
    .giving(Type::Int),
    Builtin::pure(
        "sum(a, f?)",
        "The total of the elements, or of f of each. Arrays and dictionaries are added element by element.",
        ("[sum([1, 2, 3]), sum([1, 2, 3], x -> x * x)]", "[6, 14]"),
        |args| {
            args.check_alone()?;
            if let Value::Array(items) = &args[0]
                && let Some(total) =
                    items.iter().try_fold(0_i64, |sum, x| sum.checked_add(x.to_i64()?))
            {
                return Ok(Value::Int(total));
            }
            fold_all(Sum::default(), args.values(0)?)
        },
    )
    .or_calling(|host, args| fold_all(Sum::default(), args.mapped(host)?.iter()))
    .reducing(|rest| rest.is_empty().then(|| Box::new(Sum::default()) as _))
    .mistaken_for("put the values in an array, as in `sum([1, 2, 3])`")
    .meaning(&[(0, "put the values in an array: `sum([$all])`")])
    .primitive(Primitive::Sum)
    .order(Order::BreaksTies),
    Builtin::pure(
        "product(a)",
        "The elements multiplied together.",
        ("product([2, 3, 4])", "24"),
        product,
    )
    .primitive(Primitive::Product)
    .order(Order::Rounds),
    Builtin::pure(
        "cumsum(a)",
        "The running totals of an array.",
        ("cumsum([1, 2, 3])", "[1, 3, 6]"),
        |mut args| {
            let mut totals = Columns::<Total>::default();
            let running = args.take_array(0)?.map(|_, item| {
                totals.add("cumsum", &item, &Total::add)?;
                totals.read(&|total| total.value())
            });
            running.map(Value::Array)
        },
    )
    .primitive(Primitive::Cumsum)
    .giving(Type::Array),
    Builtin::hosted(
        Effect::Calls,
        "count(a, which?)",
        "How many elements are true, or are the same as a value, or pass a function.",
        ("[count([1, 6, 6] > 1), count([1, 6, 6], 1), count(1..9, x -> x % 2 = 0)]", "[2, 1, 4]"),
        count,
    )
    .reducing(|rest| match rest {
        [] => Some(Box::new(CountTrue(0))),
        [Value::Function(_)] => None,
        [sought, ..] => Some(Box::new(CountSame::new(sought))),
    })
    .primitive(Primitive::Count).taking_operations()
    .calling(1)
    .order(Order::Ignored)
    .giving(Type::Int),
    Builtin::pure(
        "any(flags, f?)",
        "Whether at least one element, at any depth, is true; or passes f, which is tried on them all.",
        ("any([1, 6, 2] = 6)", "true"),
        |args| Seek::ANY.among(&args),
    )
    .or_calling(|host, args| Seek::ANY.among_results(host, &args))
    .reducing(|rest| rest.is_empty().then(|| Box::new(Seek::ANY) as _))
    .primitive(Primitive::Any).taking_operations()
    .order(Order::Ignored)
    .giving(Type::Boolean),
    Builtin::pure(
        "all(flags, f?)",
        "Whether every element, at any depth, is true; or passes f, which is tried on them all.",
        ("all([1, 6, 2] > 1)", "false"),
        |args| Seek::ALL.among(&args),
    )
    .or_calling(|host, args| Seek::ALL.among_results(host, &args))
    .reducing(|rest| rest.is_empty().then(|| Box::new(Seek::ALL) as _))
    .primitive(Primitive::All).taking_operations()
    .order(Order::Ignored)
    .giving(Type::Boolean),
];

/// Runs a fold over stored elements.
#[inline]
pub(super) fn fold_all<'a>(
    mut fold: impl Fold,
    elements: impl Iterator<Item = &'a Value>,
) -> Result<Value> {
    elements.enumerate().try_for_each(|(step, element)| {
        guard::poll_every(step)?;
        fold.add(element, 1)
    })?;
    Box::new(fold).finish()
}

struct Length(u64);

impl Fold for Length {
    fn add(&mut self, _: &Value, times: u64) -> Result<()> {
        self.0 += times;
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Value> {
        Ok(self.0.into())
    }
}

#[derive(Default)]
struct Sum(Columns<Total>);

impl Fold for Sum {
    #[inline]
    fn add(&mut self, element: &Value, times: u64) -> Result<()> {
        self.0.add("sum", element, &|total, x| match times {
            1 => total.add(x),
            _ => total.add_product([x, &times.into()]),
        })
    }

    fn finish(mut self: Box<Self>) -> Result<Value> {
        self.0.read(&|total| total.value())
    }
}

fn product(args: Args) -> Result<Value> {
    let mut factors = args.elements(0)?;
    if let Some(small) = factors.clone().try_fold(1_i64, |all, x| all.checked_mul(x.to_i64()?)) {
        return Ok(Value::Int(small));
    }
    numbers::product_of_wholes(&factors.clone().collect::<Vec<_>>()).unwrap_or_else(|| {
        factors.try_fold(Value::Int(1), |all, factor| {
            guard::poll()?;
            ops::pairwise("product", all, factor.clone(), &|all, x| {
                number::multiply(&all, &numbers::as_number("product", x)?)
            })
        })
    })
}

fn count(host: &mut dyn Host, args: Args) -> Result<Value> {
    let elements = args.elements(0)?;
    match args.get(1) {
        None => fold_all(CountTrue(0), elements),
        Some(sought @ Value::Int(_)) => Ok(elements.filter(|x| *x == sought).count().into()),
        Some(test @ Value::Function(_)) => {
            let mut passed = 0;
            for (step, element) in elements.enumerate() {
                guard::poll_every(step)?;
                passed += i64::from(host.call(test, &mut [element.clone()])?.truth()?);
            }
            Ok(Value::Int(passed))
        }
        Some(sought) => fold_all(CountSame::new(sought), elements),
    }
}

/// The truth of one element of the flags given to `name`.
#[inline]
pub(super) fn flag(name: &str, element: &Value) -> Result<bool> {
    element.truth().map_err(|_| {
        let error = element.mismatch(format_args!("`{name}` needs elements that are true or false"));
        match element {
            Value::Array(_) => error
                .tailored(format!("for all the flags together write `{name}(flatten($only:a))`, and for each element alone, `map($only:a, {name})`")),
            _ => {
                let found = element.brief();
                error
                    .hint(format!("compare them first, as in `{name}(a = x)`; `len(a)` is how many there are"))
                    .or_template(format!("compare them first, as in `{name}($0 = {found})`; `len($only)` is how many there are"))
            }
        }
    })
}

struct CountTrue(u64);

impl Fold for CountTrue {
    #[inline]
    fn add(&mut self, element: &Value, times: u64) -> Result<()> {
        self.0 += times * u64::from(flag("count", element)?);
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Value> {
        Ok(self.0.into())
    }
}

struct CountSame {
    sought: Value,
    found: u64,
    saw_array: bool,
    saw_other: bool,
}

impl CountSame {
    fn new(sought: &Value) -> Self {
        Self { sought: sought.clone(), found: 0, saw_array: false, saw_other: false }
    }
}

impl Fold for CountSame {
    #[inline]
    fn add(&mut self, element: &Value, times: u64) -> Result<()> {
        self.found += times * u64::from(*element == self.sought);
        match element {
            Value::Array(_) => self.saw_array = true,
            Value::Null => {}
            _ => self.saw_other = true,
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Value> {
        if matches!(self.sought, Value::Array(_)) && self.saw_other && !self.saw_array {
            let sought = self.sought.brief();
            return Err(Diagnostic::error(format!(
                "`count` looks for the whole array {sought}, but no element is an array"
            ))
            .tailored(
                "to count the elements that are among these, write `count($0:a in $1:these)`",
            ));
        }
        Ok(self.found.into())
    }
}

/// `any` looks for a true flag, and `all` for a false one.
struct Seek {
    name: &'static str,
    sought: bool,
    is_found: bool,
}

impl Seek {
    const ANY: Self = Self { name: "any", sought: true, is_found: false };
    const ALL: Self = Self { name: "all", sought: false, is_found: false };

    fn among(mut self, args: &Args) -> Result<Value> {
        args.check_alone()?;
        args.elements(0)?.try_for_each(|element| self.add(element, 1))?;
        Ok(self.answer())
    }

    fn among_results(mut self, host: &mut dyn Host, args: &Args) -> Result<Value> {
        for result in args.mapped(host)? {
            self.is_found |= result.truth()? == self.sought;
        }
        Ok(self.answer())
    }

    fn answer(&self) -> Value {
        Value::from(self.is_found == self.sought)
    }
}

impl Fold for Seek {
    fn add(&mut self, element: &Value, _: u64) -> Result<()> {
        match element {
            Value::Array(items) => items.iter().try_for_each(|item| self.add(item, 1)),
            Value::Dict(dict) if dict.distribution().is_none() => {
                dict.values().try_for_each(|value| self.add(value, 1))
            }
            _ => {
                self.is_found |= flag(self.name, element)? == self.sought;
                Ok(())
            }
        }
    }

    fn finish(self: Box<Self>) -> Result<Value> {
        Ok(self.answer())
    }
}

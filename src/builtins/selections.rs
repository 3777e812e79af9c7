//! Every way to pick from an array. Each list is counted before it is made.

use super::{Args, Builtin, Primitive, Type};
use crate::diagnostic::{Diagnostic, Result};
use crate::guard;
use crate::limits::VALUE_ITEMS;
use crate::value::{Array, Value};

/// What an array takes beside its elements, roughly, as so many more of them.
const ARRAY_OVERHEAD: f64 = 5.0;

pub const BUILTINS: &[Builtin] = &[
    Builtin::pure(
        "subsets(a, k?)",
        "Every way to pick k elements, which keep their order. Without k, those of every size, smallest first.",
        ("subsets([1, 2, 3], 2)", "[[1, 2], [1, 3], [2, 3]]"),
        subsets,
    )
    .primitive(Primitive::Subsets)
    .yielding()
    .giving(Type::Array),
    Builtin::pure(
        "permutations(a, k?)",
        "Every order of the elements, or of k of them.",
        ("permutations([1, 2, 3], 2)", "[[1, 2], [1, 3], [2, 1], [2, 3], [3, 1], [3, 2]]"),
        permutations,
    )
    .primitive(Primitive::Permutations)
    .yielding()
    .giving(Type::Array),
];

fn subsets(args: Args) -> Result<Value> {
    let items = array(&args, "`combinations(n, k)` counts the ways to pick k of n")?;
    let (len, size) = (items.len(), size(&args)?);
    let (count, sizes) = match size {
        Some(size) if size > len => return Value::array(Vec::new()),
        Some(size) => {
            let fewer = size.min(len - size);
            let count = (0..fewer).fold(1.0, |ways, at| ways * (len - at) as f64 / (at + 1) as f64);
            (count, size..=size)
        }
        None => (libm::exp2(len as f64), 0..=len),
    };
    let mut list = List::new(&args, items, count, (sizes.start() + sizes.end()) as f64 / 2.0)?;
    for size in sizes {
        let mut picks: Vec<usize> = (0..size).collect();
        loop {
            list.add(&picks)?;
            let can_advance = |place: &usize| picks[*place] < len - size + place;
            let Some(place) = (0..size).rfind(can_advance) else { break };
            let next = picks[place] + 1;
            picks[place..].iter_mut().zip(next..).for_each(|(pick, at)| *pick = at);
        }
    }
    Value::array(list.made)
}

fn permutations(args: Args) -> Result<Value> {
    let items = array(&args, "`factorial(n) / factorial(n - k)` counts the orders of k of n")?;
    let (len, size) = (items.len(), size(&args)?.unwrap_or(items.len()));
    if size > len {
        return Value::array(Vec::new());
    }
    let count = (0..size).map(|at| (len - at) as f64).product();
    let mut list = List::new(&args, items, count, size as f64)?;
    // The picks come first, and then the unpicked positions in ascending order.
    let mut order: Vec<usize> = (0..len).collect();
    loop {
        list.add(&order[..size])?;
        let Some(last) = size.checked_sub(1) else { break };
        let next = size + order[size..].partition_point(|at| *at < order[last]);
        if next < len {
            order.swap(last, next);
            continue;
        }
        order[size..].reverse();
        let Some(pivot) = (0..last).rfind(|at| order[*at] < order[at + 1]) else { break };
        let above = pivot + order[pivot + 1..].partition_point(|at| *at > order[pivot]);
        order.swap(pivot, above);
        order[pivot + 1..].reverse();
    }
    Value::array(list.made)
}

fn array<'a>(args: &'a Args, to_count: &str) -> Result<&'a Array> {
    if args[0].is_numeric() {
        return Err(args.expected(0, "an array").hint(to_count));
    }
    args.array(0)
}

fn size(args: &Args) -> Result<Option<usize>> {
    let size = (args.len() > 1).then(|| args.count(1)).transpose()?;
    Ok(size.map(|size| usize::try_from(size).unwrap_or(usize::MAX)))
}

struct List<'a> {
    items: &'a Array,
    made: Vec<Value>,
}

impl<'a> List<'a> {
    fn new(args: &Args, items: &'a Array, count: f64, mean_size: f64) -> Result<Self> {
        if count * (mean_size + 1.0) > VALUE_ITEMS as f64 {
            let (name, len) = (args.builtin.name, items.len());
            return Err(Diagnostic::limit(format!(
                "there are too many {name} of these {len} elements: a value can hold at most {VALUE_ITEMS} items"
            ))
            .hint("to ask about a random one, use `sample(a, k)` or `shuffle(a)` in `exact` or `simulate`")
            .hint("`combinations(n, k)` and `factorial(n)` count without listing"));
        }
        guard::reserve((count * (mean_size + ARRAY_OVERHEAD)) as usize * size_of::<Value>())?;
        Ok(Self { items, made: Array::buffer(count.round() as u64)? })
    }

    fn add(&mut self, picks: &[usize]) -> Result<()> {
        guard::poll_every(self.made.len())?;
        self.made.push(Value::array(picks.iter().map(|at| self.items[*at].clone()).collect())?);
        Ok(())
    }
}

//! Choosing the units to inline, so that a module stays within a size.

use foldhash::{HashMap, HashSet};

use crate::ir::analysis::Analysis;
use crate::ir::{Module, Owner};
use crate::value::UnitId;

/// The sizes, in nodes, up to which a unit with several callers may be inlined. The first that
/// keeps the module within its budget is taken.
const THRESHOLDS: [usize; 6] = [usize::MAX, 1_000, 300, 100, 30, 8];

/// A longer chain of calls is too deep to inline anyway.
const MOST_DEPTH: usize = 500;

/// The units that stay calls: those that recur, and large ones with several callers.
pub(super) fn kept_apart(module: &Module, analysis: &Analysis, budget: usize) -> HashSet<UnitId> {
    let mut graph = CallGraph::default();
    for owner in analysis.owners() {
        let (size, calls) = graph.bodies.entry(owner).or_default();
        module.body_of(owner).walk(&mut |node| {
            *size += 1;
            let Some(site) = analysis.site(node) else { return };
            site.units.iter().for_each(|unit| *graph.callers.entry(*unit).or_default() += 1);
            calls.push(site.units.iter().copied().collect());
        });
    }
    let units = analysis.owners().flatten();
    let recursive: HashSet<UnitId> =
        units.filter(|it| analysis.is_plainly_recursive(*it)).collect();
    let mut apart = HashSet::default();
    for threshold in THRESHOLDS {
        let mut plan =
            Plan { graph: &graph, threshold, apart: recursive.clone(), sizes: HashMap::default() };
        let mut total = plan.size(None, 0);
        apart = plan.apart.clone();
        apart.iter().for_each(|unit| total = total.saturating_add(plan.size(Some(*unit), 0)));
        if total <= budget {
            break;
        }
    }
    apart
}

#[derive(Default)]
struct CallGraph {
    /// The size of each body, and the units that each of its calls may reach.
    bodies: HashMap<Owner, (usize, Vec<Vec<UnitId>>)>,
    callers: HashMap<UnitId, usize>,
}

struct Plan<'a> {
    graph: &'a CallGraph,
    threshold: usize,
    apart: HashSet<UnitId>,
    sizes: HashMap<Owner, usize>,
}

impl Plan<'_> {
    /// The size of a body once its calls are inlined. One that is being worked out counts as written.
    fn size(&mut self, owner: Owner, depth: usize) -> usize {
        let (own, calls) = &self.graph.bodies[&owner];
        if let Some(size) = self.sizes.get(&owner).or((depth > MOST_DEPTH).then_some(own)) {
            return *size;
        }
        self.sizes.insert(owner, *own);
        let mut total = *own;
        for units in calls {
            let largest = units.iter().map(|unit| self.inlined_size(*unit, depth + 1)).max();
            total = total.saturating_add(largest.unwrap_or(0));
        }
        self.sizes.insert(owner, total);
        total
    }

    fn inlined_size(&mut self, unit: UnitId, depth: usize) -> usize {
        let size = self.size(Some(unit), depth);
        if size > self.threshold && self.graph.callers[&unit] > 1 {
            self.apart.insert(unit);
        }
        if self.apart.contains(&unit) { 0 } else { size }
    }
}

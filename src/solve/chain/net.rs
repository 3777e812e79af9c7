//! The graph of a chain. A node with no edges is a sink, where weight comes to rest.

use super::components::Components;

#[derive(Clone)]
pub struct Edge<W> {
    pub to: u32,
    /// The number of its change in the counters, where 0 is none.
    pub change: u32,
    pub weight: W,
}

/// The weights out of each node that is not a sink add up to 1.
pub struct Net<W> {
    starts: Vec<usize>,
    edges: Vec<Edge<W>>,
}

impl<W: Clone> Net<W> {
    pub fn new() -> Self {
        Self { starts: vec![0], edges: Vec::new() }
    }

    /// Adds the next node.
    pub fn push(&mut self, edges: impl IntoIterator<Item = Edge<W>>) {
        self.edges.extend(edges);
        self.starts.push(self.edges.len());
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    #[inline(always)]
    pub fn edges(&self, node: usize) -> &[Edge<W>] {
        &self.edges[self.starts[node]..self.starts[node + 1]]
    }

    pub fn is_sink(&self, node: usize) -> bool {
        self.edges(node).is_empty()
    }

    /// Makes a sink of each node in a component that has no way out, and gives the components as
    /// they were. Every node can then reach a sink.
    pub fn close_traps(&mut self) -> Components {
        let components = Components::of(self, |_| true);
        let mut has_exit = vec![false; components.len()];
        for node in 0..self.len() {
            let home = components.number(node);
            has_exit[home] |=
                self.edges(node).iter().any(|edge| components.number(edge.to as usize) != home);
        }
        let is_trapped = |node: usize| !has_exit[components.number(node)] && !self.is_sink(node);
        if (0..self.len()).any(is_trapped) {
            let mut open = Self::new();
            (0..self.len()).for_each(|node| {
                open.push(self.edges(node).iter().filter(|_| !is_trapped(node)).cloned())
            });
            *self = open;
        }
        components
    }
}

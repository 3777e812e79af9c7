//! Strongly connected components, by Pearce's form of Tarjan's method.

use super::{Edge, Graph};

/// They come last first: no edge leads to a later one. Inside each, the nodes are in postorder, so
/// few edges lead to a later node either.
pub struct Components {
    pub order: Vec<u32>,
    ends: Vec<u32>,
}

const UNSEEN: u32 = 0;
const DONE: u32 = u32::MAX;

impl Components {
    /// Of all that play can reach.
    pub fn of(graph: &Graph) -> Self {
        Self::search(graph.len(), [graph.start], |node| graph.edges(node))
    }

    pub fn search<'a>(
        node_count: usize,
        roots: impl IntoIterator<Item = u32>,
        edges: impl Fn(u32) -> &'a [Edge],
    ) -> Self {
        let (mut lowest, mut clock) = (vec![UNSEEN; node_count], 0);
        let (mut order, mut ends, mut finished) = (Vec::new(), Vec::new(), Vec::<u32>::new());
        // Each node on the path, with its number and the edges that are left.
        let mut path: Vec<(u32, u32, &[Edge])> = Vec::new();
        for root in roots {
            let mut entering = (lowest[root as usize] == UNSEEN).then_some(root);
            loop {
                if let Some(node) = entering.take() {
                    clock += 1;
                    lowest[node as usize] = clock;
                    path.push((node, clock, edges(node)));
                }
                let Some((node, number, left)) = path.last_mut() else { break };
                let (node, number) = (*node as usize, *number);
                while let Some(edge) = left.first() {
                    if lowest[edge.to as usize] == UNSEEN {
                        entering = Some(edge.to);
                        break;
                    }
                    lowest[node] = lowest[node].min(lowest[edge.to as usize]);
                    *left = &left[1..];
                }
                if entering.is_some() {
                    continue;
                }
                path.pop();
                finished.push(node as u32);
                if lowest[node] == number {
                    let is_earlier = |other: &u32| lowest[*other as usize] < number;
                    let first = finished.iter().rposition(is_earlier).map_or(0, |at| at + 1);
                    finished[first..].iter().for_each(|member| lowest[*member as usize] = DONE);
                    order.extend(finished.drain(first..));
                    ends.push(order.len() as u32);
                }
            }
        }
        Self { order, ends }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[u32]> {
        (0..self.ends.len()).map(|at| {
            let start = at.checked_sub(1).map_or(0, |before| self.ends[before]);
            &self.order[start as usize..self.ends[at] as usize]
        })
    }
}

pub fn has_cycle(graph: &Graph, members: &[u32]) -> bool {
    members.len() > 1 || graph.edges(members[0]).iter().any(|edge| edge.to == members[0])
}

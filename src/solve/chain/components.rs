//! Strongly connected components, by Tarjan's method with a stack of its own.

use super::net::{Edge, Net};

/// They are numbered so that no edge leads to an earlier one.
pub struct Components {
    /// The nodes, component by component.
    pub order: Vec<u32>,
    starts: Vec<usize>,
    numbers: Vec<u32>,
}

const NONE: u32 = u32::MAX;

impl Components {
    /// Those of the edges that pass `is_followed`.
    pub fn of<W: Clone>(net: &Net<W>, is_followed: impl Fn(&Edge<W>) -> bool) -> Self {
        let (mut found, mut lowest) = (vec![NONE; net.len()], vec![0; net.len()]);
        let (mut order, mut sizes, mut numbers) = (Vec::new(), Vec::new(), vec![NONE; net.len()]);
        let (mut open, mut path, mut clock) = (Vec::new(), Vec::new(), 0);
        for root in 0..net.len() {
            path.extend((found[root] == NONE).then_some((root, 0)));
            while let Some((node, next_edge)) = path.pop() {
                if next_edge == 0 {
                    (found[node], lowest[node], clock) = (clock, clock, clock + 1);
                    open.push(node as u32);
                }
                let edges = net.edges(node);
                if let Some(edge) = edges.get(next_edge) {
                    path.push((node, next_edge + 1));
                    let to = edge.to as usize;
                    if is_followed(edge) && found[to] == NONE {
                        path.push((to, 0));
                    } else if is_followed(edge) && numbers[to] == NONE {
                        lowest[node] = lowest[node].min(found[to]);
                    }
                } else if lowest[node] == found[node] {
                    let first =
                        open.iter().rposition(|member| *member as usize == node).unwrap_or(0);
                    open[first..]
                        .iter()
                        .for_each(|member| numbers[*member as usize] = sizes.len() as u32);
                    sizes.push(open.len() - first);
                    order.extend(open.drain(first..).rev());
                } else if let Some((parent, _)) = path.last() {
                    lowest[*parent] = lowest[*parent].min(lowest[node]);
                }
            }
        }
        // They were found last first.
        order.reverse();
        numbers.iter_mut().for_each(|number| *number = sizes.len() as u32 - 1 - *number);
        let mut starts = vec![0];
        sizes.iter().rev().for_each(|size| starts.push(starts[starts.len() - 1] + size));
        Self { order, starts, numbers }
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The component that `node` is in.
    #[inline(always)]
    pub fn number(&self, node: usize) -> usize {
        self.numbers[node] as usize
    }

    #[inline(always)]
    pub fn members(&self, component: usize) -> &[u32] {
        &self.order[self.starts[component]..self.starts[component + 1]]
    }
}

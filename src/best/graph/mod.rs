//! Games as graphs, and their solvers. Nothing here knows the language.
//!
//! A node is a state in which either chance moves or a player decides. Decisions that the player
//! cannot tell apart share a *view* (an information set). Payoffs are rewards on the edges, with a
//! *lane* for each player. [`solve`] picks the method:
//!
//! | module | for |
//! | --- | --- |
//! | [`perfect`] | Players who see the state. It is the answer if each view has an option that is best in all its states. |
//! | [`beliefs`] | One player who sees only views, but remembers them all. The same test applies. |
//! | [`forgetful`] | One player whose view forgets what matters. |
//! | [`equilibrium`] | Two players with a constant sum and something hidden. |

mod beliefs;
mod chain;
mod components;
mod ending;
mod equilibrium;
mod evidence;
mod flow;
mod forgetful;
mod perfect;
mod sequences;
mod solve;
mod views;

pub use solve::{Move, Refusal, Solution, Stop, solve};

/// Where every game that ends goes.
pub const END: u32 = 0;
/// Where a game goes that the evidence rules out.
pub const REJECTED: u32 = 1;
/// A node that leads only to itself.
pub const ENDLESS: u32 = 2;

/// The number of the reward that is nothing for everyone.
pub const NO_REWARD: u32 = 0;

const CHANCE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Edge {
    pub to: u32,
    pub reward: u32,
    /// Above 0. An option has 1.
    pub chance: f64,
}

impl Edge {
    pub fn certain(to: u32, reward: u32) -> Self {
        Self { to, reward, chance: 1.0 }
    }
}

#[derive(Clone, Copy)]
struct Node {
    first_edge: u32,
    edge_count: u32,
    view: u32,
}

pub struct Graph {
    pub start: u32,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    pub lanes: usize,
    /// `lanes` numbers for each reward.
    pub rewards: Vec<f64>,
    /// The lane of the player who decides, for each view.
    pub players: Vec<u32>,
}

impl Graph {
    pub fn new(lanes: usize) -> Self {
        let (nodes, edges, players) = Default::default();
        let mut graph =
            Self { start: END, nodes, edges, lanes, rewards: vec![0.0; lanes], players };
        for _ in END..=ENDLESS {
            graph.add_node();
        }
        graph.set_edges(ENDLESS, None, [Edge::certain(ENDLESS, NO_REWARD)]);
        graph
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// A node whose edges are yet to be set.
    pub fn add_node(&mut self) -> u32 {
        self.nodes.push(Node { first_edge: 0, edge_count: 0, view: CHANCE });
        self.nodes.len() as u32 - 1
    }

    /// Takes back [`Self::add_node`].
    pub fn remove_last_node(&mut self) {
        self.nodes.pop();
    }

    /// Gives each view the number at its place in `numbers`.
    pub fn renumber_views(&mut self, numbers: &[u32]) {
        for node in self.nodes.iter_mut().filter(|node| node.view != CHANCE) {
            node.view = numbers[node.view as usize];
        }
    }

    /// With a view, the edges are its options in order.
    pub fn set_edges(
        &mut self,
        node: u32,
        view: Option<u32>,
        edges: impl IntoIterator<Item = Edge>,
    ) {
        let first_edge = self.edges.len() as u32;
        self.edges.extend(edges);
        let edge_count = self.edges.len() as u32 - first_edge;
        self.nodes[node as usize] = Node { first_edge, edge_count, view: view.unwrap_or(CHANCE) };
    }

    fn add_reward(&mut self, reward: &[f64]) -> u32 {
        self.rewards.extend(reward);
        (self.rewards.len() / self.lanes - 1) as u32
    }

    fn span(&self, node: u32) -> std::ops::Range<usize> {
        let Node { first_edge, edge_count, .. } = self.nodes[node as usize];
        first_edge as usize..(first_edge + edge_count) as usize
    }

    #[inline(always)]
    fn edges(&self, node: u32) -> &[Edge] {
        &self.edges[self.span(node)]
    }

    /// The edges that play can take from `node`, if `picks` has the option at each decision.
    #[inline(always)]
    fn taken(&self, node: u32, picks: &[u32]) -> &[Edge] {
        match self.view(node) {
            Some(_) => std::slice::from_ref(&self.edges(node)[picks[node as usize] as usize]),
            None => self.edges(node),
        }
    }

    /// `None` where chance moves.
    #[inline(always)]
    fn view(&self, node: u32) -> Option<usize> {
        let view = self.nodes[node as usize].view;
        (view != CHANCE).then_some(view as usize)
    }

    #[inline(always)]
    fn player(&self, node: u32) -> Option<usize> {
        self.view(node).map(|view| self.players[view] as usize)
    }

    #[inline(always)]
    fn reward(&self, edge: &Edge) -> &[f64] {
        &self.rewards[edge.reward as usize * self.lanes..][..self.lanes]
    }

    /// Each decision, with its view.
    fn decisions(&self) -> impl Iterator<Item = (u32, usize)> {
        (0..self.len() as u32).filter_map(|node| Some((node, self.view(node)?)))
    }

    /// Leads each edge past the nodes in which nothing can happen but one thing.
    fn bypass_certainties(&mut self) {
        // This also bounds the work in a cycle of them.
        const MOST_BYPASSED: usize = 8;
        for at in (0..self.edges.len()).rev() {
            let mut edge = self.edges[at];
            for _ in 0..MOST_BYPASSED {
                match (self.view(edge.to), self.edges(edge.to)) {
                    (None, [next]) if edge.reward.min(next.reward) == NO_REWARD => {
                        (edge.to, edge.reward) = (next.to, edge.reward.max(next.reward));
                    }
                    _ => break,
                }
            }
            self.edges[at] = edge;
        }
    }
}

//! Building the graph of a game, with a node for each state at each site.

use std::rc::Rc;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::graph::{END, ENDLESS, Edge, Graph, NO_REWARD, REJECTED};
use super::payoff::{Payoffs, Shape};
use super::refusal;
use crate::builtins::decisions::Decision;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::limits::{BEST_LENGTH, BEST_MOVES, EXACT_STATES};
use crate::solve::{Arrival, Id, Operand, Role, Rows, Stretches};
use crate::value::Value;

/// The limits are checked after this many edges.
const CHECK_EVERY: usize = 1 << 14;

/// What a draw that was cut off may change the value by.
const NEGLIGIBLE: f64 = 1e-12;

/// The states are kept for the sake of errors, if there are no more than this.
const MOST_EXPLAINED: usize = 200_000;

/// All that a player knows at a decision.
#[derive(PartialEq, Eq, Hash)]
pub struct View {
    pub player: Value,
    pub view: Value,
    pub options: Value,
}

/// What the numbers in a graph stand for.
pub struct Atlas {
    pub views: IndexSet<View, FixedState>,
    /// Where each view was first met.
    pub spans: Vec<Span>,
    pub shape: Shape,
    /// The variables at each decision, by its node.
    pub states: HashMap<u32, State>,
    pub rejected_at: Option<Span>,
    pub endless_loop: Option<Span>,
}

pub struct State {
    pub names: Rc<[String]>,
    pub values: Box<[Value]>,
}

impl Atlas {
    pub fn into_views(self) -> Vec<View> {
        self.views.into_iter().collect()
    }
}

/// The states that have been found at one site.
struct Found {
    states: Rows,
    nodes: Vec<u32>,
    explored: usize,
}

struct Explorer {
    graph: Graph,
    found: Vec<Found>,
    views: IndexSet<View, FixedState>,
    spans: Vec<Span>,
    /// The ids of the options in each array of them.
    options: HashMap<Id, Vec<Id>>,
    payoffs: Payoffs,
    /// The most weight that one stretch has left out.
    cut_off: f64,
}

pub fn explore(game: &mut Stretches) -> Result<(Graph, Atlas)> {
    let none = |width| Found { states: Rows::new(width), nodes: Vec::new(), explored: 0 };
    let found = game.sites.iter().map(|site| none(site.width())).collect();
    let (views, spans, options, payoffs) = Default::default();
    let mut this =
        Explorer { graph: Graph::new(0), found, views, spans, options, payoffs, cut_off: 0.0 };
    this.graph.start = node(&mut this.graph, &mut this.found[0], &game.start());
    for rounds in 0.. {
        let before = this.graph.len();
        for site in 0..this.found.len() {
            // What a site leads back to itself waits for the next round.
            let waiting = this.found[site].nodes.len();
            while this.found[site].explored < waiting {
                match game.sites[site].role {
                    Role::Decision(..) => this.decide(game, site, waiting)?,
                    _ => this.advance(game, site, waiting)?,
                }
                this.check_size(game, rounds)?;
            }
        }
        if this.graph.len() == before {
            break;
        }
    }
    this.finish(game)
}

#[inline]
fn node(graph: &mut Graph, found: &mut Found, state: &[Id]) -> u32 {
    let number = found.states.insert(state);
    if number == found.nodes.len() {
        found.nodes.push(graph.add_node());
    }
    found.nodes[number]
}

fn merge_alike(edges: &mut Vec<Edge>) {
    edges.sort_unstable_by_key(|edge| (edge.to, edge.reward));
    edges.dedup_by(|next, kept| {
        let is_alike = (next.to, next.reward) == (kept.to, kept.reward);
        kept.chance += if is_alike { next.chance } else { 0.0 };
        is_alike
    });
}

impl Explorer {
    fn decide(&mut self, game: &mut Stretches, site: usize, waiting: usize) -> Result<()> {
        let Role::Decision(operands, sources) = &game.sites[site].role else { return Ok(()) };
        let (operands, sources, span) = (*operands, sources.clone(), game.sites[site].span);
        let [here, after, ..] = &mut self.found[site..] else {
            unreachable!("a decision has a sequel")
        };
        let enough = self.graph.edge_count() + CHECK_EVERY;
        let (mut next, mut edges) = (Vec::new(), Vec::new());
        while here.explored < waiting && self.graph.edge_count() < enough {
            let state = here.states.get(here.explored);
            let ids = operands.map(|operand| match operand {
                Operand::Cell(at) => state[at],
                Operand::Constant(id) => id,
            });
            let [options, view, player] = ids.map(|id| game.value(id));
            let Value::Array(items) = &options else {
                unreachable!("the options have been checked")
            };
            let picks = self
                .options
                .entry(ids[0])
                .or_insert_with(|| items.iter().map(|it| game.intern(it.clone())).collect());
            edges.clear();
            for pick in &*picks {
                next.clear();
                next.extend(sources.iter().map(|source| source.map_or(*pick, |at| state[at])));
                edges.push(Edge::certain(node(&mut self.graph, after, &next), NO_REWARD));
            }
            let mut known = None;
            if items.len() > 1 {
                Decision::new(items, &view, &player).map_err(|error| error.at(span))?;
                known = Some(self.views.insert_full(View { player, view, options }).0 as u32);
                self.spans.resize(self.views.len(), span);
            }
            self.graph.set_edges(here.nodes[here.explored], known, edges.iter().copied());
            here.explored += 1;
        }
        Ok(())
    }

    fn advance(&mut self, game: &mut Stretches, site: usize, waiting: usize) -> Result<()> {
        let Self { graph, found, payoffs, cut_off, .. } = self;
        let (enough, mut state, mut edges) =
            (graph.edge_count() + CHECK_EVERY, Vec::new(), Vec::new());
        while found[site].explored < waiting && graph.edge_count() < enough {
            let Found { states, nodes, explored } = &mut found[site];
            let from = nodes[*explored];
            states.get(*explored).clone_into(&mut state);
            *explored += 1;
            let advanced = game.advance(site, &state, |arrival, chance| {
                let (to, reward) = match arrival {
                    Arrival::At { site, state, rewards } => {
                        (node(graph, &mut found[site], state), payoffs.on_the_way(rewards))
                    }
                    Arrival::Ended(payoff) => (END, payoffs.at_the_end(payoff)),
                    Arrival::Rejected => (REJECTED, NO_REWARD),
                    Arrival::Endless => (ENDLESS, NO_REWARD),
                    Arrival::CutOff => return *cut_off = cut_off.max(chance),
                };
                edges.push(Edge { to, reward, chance });
            });
            advanced.map_err(refusal::with_follow)?;
            merge_alike(&mut edges);
            graph.set_edges(from, None, edges.drain(..));
        }
        payoffs.check(game)
    }

    fn decisions(&self, game: &Stretches) -> usize {
        let sites = game.sites.iter().zip(&self.found);
        sites
            .filter(|(site, _)| matches!(site.role, Role::Decision(..)))
            .map(|it| it.1.nodes.len())
            .sum()
    }

    fn check_size(&self, game: &mut Stretches, rounds: usize) -> Result<()> {
        game.report(self.graph.len())?;
        let error = match () {
            () if self.decisions(game) > EXACT_STATES || self.graph.len() > 4 * EXACT_STATES => {
                refusal::too_many("states", EXACT_STATES)
            }
            () if self.graph.edge_count() > BEST_MOVES => {
                refusal::too_many("moves between its states", BEST_MOVES)
            }
            () if rounds > BEST_LENGTH => refusal::too_long(),
            () => return Ok(()),
        };
        Err(self.blame(game, error))
    }

    /// A decision's variables include its view, so those of another site say more.
    fn blame(&self, game: &Stretches, error: Diagnostic) -> Diagnostic {
        let size = |site: &usize| match game.sites[*site].role {
            Role::Chance if matches!(game.sites[site.saturating_sub(1)].role, Role::Chance) => {
                8 * self.found[*site].nodes.len()
            }
            _ => self.found[*site].nodes.len(),
        };
        let site = (0..self.found.len()).max_by_key(size).unwrap_or(0);
        refusal::with_follow(game.blame(error, site, &self.found[site].states))
    }

    fn finish(mut self, game: &Stretches) -> Result<(Graph, Atlas)> {
        let is_small = self.decisions(game) <= MOST_EXPLAINED;
        let (shape, rewards) = self.payoffs.in_lanes(game)?;
        let largest = rewards.iter().fold(1.0, |most, reward| reward.abs().max(most));
        if self.cut_off * largest > NEGLIGIBLE {
            return Err(refusal::heavy_tail());
        }
        let players: IndexSet<&Value, FixedState> =
            self.views.iter().map(|it| &it.player).collect();
        let lanes = shape.lanes_of(&players.iter().copied().collect::<Vec<_>>())?;
        let lane = |view: &View| lanes[players.get_index_of(&view.player).unwrap_or(0)];
        self.graph.players = self.views.iter().map(lane).collect();
        (self.graph.lanes, self.graph.rewards) = (shape.width(), rewards);

        let mut states = HashMap::default();
        let explains = players.len() > 1 && is_small;
        for (site, found) in self.found.iter().enumerate().filter(|_| explains) {
            if matches!(game.sites[site].role, Role::Decision(..)) {
                let names: Rc<[String]> = game.names(site).into();
                let values =
                    |state: &[Id]| state[..names.len()].iter().map(|id| game.value(*id)).collect();
                let state = |state| State { names: names.clone(), values: values(state) };
                states.extend(found.nodes.iter().copied().zip(found.states.iter().map(state)));
            }
        }
        let [rejected_at, endless_loop] = game.places();
        Ok((
            self.graph,
            Atlas {
                views: self.views,
                spans: self.spans,
                shape,
                states,
                rejected_at,
                endless_loop,
            },
        ))
    }
}

//! Building the graph of a game, with a node for each state at each site.

use std::rc::Rc;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::graph::{END, ENDLESS, Edge, Graph, NO_REWARD, REJECTED};
use super::payoff::{Payoffs, Shape};
use super::views::{self, View};
use super::{census, refusal};
use crate::builtins::decisions::Decision;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::limits::{BEST_DECISIONS, BEST_LENGTH, BEST_MOVES};
use crate::solve::{Arrival, Id, Role, Rows, Stretches};
use crate::value::Value;

/// The limits are checked after this many edges.
const CHECK_EVERY: usize = 1 << 14;

/// The size of the game is first forecast at this many edges, and again each time that they have
/// grown so many times.
const FIRST_CENSUS: usize = 1 << 17;
const CENSUS_GROWTH: usize = 8;

/// What a draw that was cut off may change the value by.
const NEGLIGIBLE: f64 = 1e-12;

/// The states are kept for the sake of errors, if there are no more than this.
const MOST_EXPLAINED: usize = 200_000;

/// What the numbers in a graph stand for.
pub struct Atlas {
    /// In order.
    pub views: Vec<View>,
    /// Their keys, if they can be columns.
    pub entries: Option<Vec<Value>>,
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

/// The states that have been found at one site.
struct Found {
    states: Rows,
    nodes: Vec<u32>,
    explored: usize,
    sample: Sample,
}

/// How often states meet just after a decision. In many games they never do, and then a table of
/// them is wasted. A sample of the states is always looked up, to find out.
#[derive(Default)]
struct Sample {
    size: usize,
    meetings: usize,
}

impl Sample {
    /// One state in 32, and the same each time that it comes.
    fn includes(state: &[Id]) -> bool {
        let mix = |hash: u32, id: &Id| (hash.rotate_left(13) ^ id.bits()).wrapping_mul(0x9e37_79b1);
        state.iter().fold(0, mix) >> 27 == 0
    }

    fn shows_meetings(&self) -> bool {
        self.size < 32 || 8 * self.meetings >= self.size
    }
}

struct Explorer {
    graph: Graph,
    found: Vec<Found>,
    /// The options, view and player of each view, and the site at which it was first met.
    views: Rows,
    view_sites: Vec<u32>,
    /// The ids of the options in each array of them.
    options: HashMap<Id, Rc<[Id]>>,
    payoffs: Payoffs,
    /// The most weight that one stretch has left out.
    cut_off: f64,
    /// The edges of the latest stretch.
    edges: Vec<Edge>,
    next_census: usize,
}

pub fn explore(game: &mut Stretches) -> Result<(Graph, Atlas)> {
    let none = |width| {
        let (nodes, explored, sample) = Default::default();
        Found { states: Rows::new(width), nodes, explored, sample }
    };
    let (view_sites, options, payoffs, edges) = Default::default();
    let mut this = Explorer {
        graph: Graph::new(0),
        found: game.sites.iter().map(|site| none(site.width())).collect(),
        views: Rows::new(3),
        view_sites,
        options,
        payoffs,
        cut_off: 0.0,
        edges,
        next_census: FIRST_CENSUS,
    };
    this.graph.start = this.found[0].node(&mut this.graph, &game.start());
    let mut rounds = 0;
    while this.found.iter().any(|found| found.explored < found.nodes.len()) {
        for site in 0..this.found.len() {
            // What a site leads back to itself waits for the next round.
            let waiting = this.found[site].nodes.len();
            while this.found[site].explored < waiting {
                this.explore_some(game, site, waiting).map_err(refusal::with_follow)?;
                this.payoffs.check(game)?;
                this.check_size(game, rounds).map_err(|error| this.blame(game, error))?;
            }
        }
        rounds += 1;
    }
    this.finish(game)
}

impl Found {
    #[inline]
    fn node(&mut self, graph: &mut Graph, state: &[Id]) -> u32 {
        let number = self.states.insert(state);
        if number == self.nodes.len() {
            self.nodes.push(graph.add_node());
        }
        self.nodes[number]
    }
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
    /// Gives edges to the states of a site before `waiting`, until the limits are due for a check.
    fn explore_some(&mut self, game: &mut Stretches, site: usize, waiting: usize) -> Result<()> {
        let decision = match &game.sites[site].role {
            Role::Decision(operands, sources) => Some((*operands, sources.clone())),
            _ => None,
        };
        let enough = self.graph.edge_count() + CHECK_EVERY;
        let (mut state, mut next, mut options) = (Vec::new(), Vec::new(), Vec::new());
        while self.found[site].explored < waiting && self.graph.edge_count() < enough {
            let Found { states, nodes, explored, .. } = &mut self.found[site];
            let node = nodes[*explored];
            states.get(*explored).clone_into(&mut state);
            *explored += 1;
            let Some((operands, sources)) = &decision else {
                self.advance(game, site, &state, node)?;
                continue;
            };
            let asked = operands.map(|operand| operand.of(&state));
            let picks = self.picks(game, asked[0]);
            let view = (picks.len() > 1).then(|| self.view(game, site, asked)).transpose()?;
            for pick in &*picks {
                next.clear();
                next.extend(sources.iter().map(|source| source.map_or(*pick, |at| state[at])));
                options.push(self.option(game, site + 1, &next)?);
            }
            self.graph.set_edges(node, view, options.drain(..));
        }
        Ok(())
    }

    fn picks(&mut self, game: &mut Stretches, options: Id) -> Rc<[Id]> {
        let intern = || match game.value(options) {
            Value::Array(items) => items.iter().map(|it| game.intern(it.clone())).collect(),
            _ => unreachable!("the options have been checked"),
        };
        self.options.entry(options).or_insert_with(intern).clone()
    }

    fn view(&mut self, game: &Stretches, site: usize, asked: [Id; 3]) -> Result<u32> {
        let number = self.views.insert(&asked);
        if number == self.view_sites.len() {
            self.view_sites.push(site as u32);
            if let [Value::Array(options), view, player] = &asked.map(|id| game.value(id)) {
                Decision::new(options, view, player).map_err(|it| it.at(game.sites[site].span))?;
            }
        }
        Ok(number as u32)
    }

    /// The edge of an option that leads to `state`, at the site after a decision.
    #[inline]
    fn option(&mut self, game: &mut Stretches, site: usize, state: &[Id]) -> Result<Edge> {
        let (found, is_sampled) = (&mut self.found[site], Sample::includes(state));
        if is_sampled || found.sample.shows_meetings() {
            let known = found.nodes.len();
            let node = found.node(&mut self.graph, state);
            found.sample.size += usize::from(is_sampled);
            found.sample.meetings += usize::from(is_sampled && found.nodes.len() == known);
            return Ok(Edge::certain(node, NO_REWARD));
        }
        self.stretch(game, site, state)?;
        if let [only @ Edge { chance: 1.0, .. }] = self.edges[..] {
            return Ok(only);
        }
        let node = self.graph.add_node();
        self.graph.set_edges(node, None, self.edges.iter().copied());
        Ok(Edge::certain(node, NO_REWARD))
    }

    fn advance(
        &mut self,
        game: &mut Stretches,
        site: usize,
        state: &[Id],
        node: u32,
    ) -> Result<()> {
        let new = self.graph.len() as u32;
        let last_site = self.stretch(game, site, state)?;
        match self.edges[..] {
            // A state that only leads to a new one hands its node on.
            [Edge { to, reward: NO_REWARD, chance: 1.0 }] if to == new => {
                self.graph.remove_last_node();
                *self.found[last_site].nodes.last_mut().expect("it has just been found") = node;
            }
            _ => self.graph.set_edges(node, None, self.edges.iter().copied()),
        }
        Ok(())
    }

    /// Sets `edges` to where chance leads from `state`, and gives the last site that it came to.
    fn stretch(&mut self, game: &mut Stretches, site: usize, state: &[Id]) -> Result<usize> {
        let Self { graph, found, payoffs, cut_off, edges, .. } = self;
        let mut last_site = site;
        edges.clear();
        game.advance(site, state, |arrival, chance| {
            let (to, reward) = match arrival {
                Arrival::At { site, state, rewards } => {
                    last_site = site;
                    (found[site].node(graph, state), payoffs.on_the_way(rewards))
                }
                Arrival::Ended(payoff) => (END, payoffs.at_the_end(payoff)),
                Arrival::Rejected => (REJECTED, NO_REWARD),
                Arrival::Endless => (ENDLESS, NO_REWARD),
                Arrival::CutOff => return *cut_off = cut_off.max(chance),
            };
            edges.push(Edge { to, reward, chance });
        })?;
        merge_alike(edges);
        Ok(last_site)
    }

    fn decisions(&self, game: &Stretches) -> usize {
        let sites = game.sites.iter().zip(&self.found);
        sites
            .filter(|(site, _)| matches!(site.role, Role::Decision(..)))
            .map(|it| it.1.nodes.len())
            .sum()
    }

    fn check_size(&mut self, game: &mut Stretches, rounds: usize) -> Result<()> {
        game.report(self.graph.len())?;
        if self.decisions(game) > BEST_DECISIONS || self.graph.len() > 3 * BEST_DECISIONS {
            return Err(refusal::too_many("states", BEST_DECISIONS));
        }
        if self.graph.edge_count() > BEST_MOVES {
            return Err(refusal::too_many("moves between its states", BEST_MOVES));
        }
        if rounds > BEST_LENGTH {
            return Err(refusal::too_long());
        }
        if self.graph.edge_count() < self.next_census {
            return Ok(());
        }
        let waiting = |found: &Found| found.nodes.len() - found.explored;
        let fullest = self.found.iter().enumerate().max_by_key(|(_, found)| waiting(found));
        let Some((site, found)) = fullest.filter(|(_, found)| waiting(found) > 0) else {
            return Ok(());
        };
        self.next_census = CENSUS_GROWTH * self.graph.edge_count();
        census::check(game, |draw| {
            (site, found.states.get(found.explored + draw % waiting(found)).to_vec())
        })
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
        let view = |(asked, site): (&[Id], &u32)| {
            let [options, view, player] = [0, 1, 2].map(|at| game.value(asked[at]));
            View { player, view, options, span: game.sites[*site as usize].span }
        };
        let met = self.views.iter().zip(&self.view_sites).map(view).collect();
        let views::Sorted { views, numbers, entries } = views::sort(met)?;
        self.graph.renumber_views(&numbers);
        let seats = views.chunk_by(|a, b| a.player == b.player);
        let players: IndexSet<&Value, FixedState> = seats.map(|it| &it[0].player).collect();
        let lanes = shape.lanes_of(&players.iter().copied().collect::<Vec<_>>())?;
        let lane = |view: &View| lanes[players.get_index_of(&view.player).unwrap_or(0)];
        self.graph.players = views.iter().map(lane).collect();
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
        Ok((self.graph, Atlas { views, entries, shape, states, rejected_at, endless_loop }))
    }
}

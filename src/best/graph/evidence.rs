//! Conditioning on what was given before the first decision.

use super::components::Components;
use super::solve::{Refusal, Stop};
use super::{Graph, REJECTED};
use crate::guard;

/// Removes the edges to [`REJECTED`], and weighs each other by its chance of not coming to one.
pub fn condition(graph: &mut Graph) -> Result<(), Stop> {
    if graph.edges.iter().all(|edge| edge.to != REJECTED) {
        return Ok(());
    }
    let decisions = graph.decisions().map(|(node, _)| node);
    if Components::search(graph.len(), decisions, |node| graph.edges(node))
        .order
        .contains(&REJECTED)
    {
        return Err(Refusal::LateEvidence.into());
    }
    let by_chance = |node| if graph.view(node).is_none() { graph.edges(node) } else { &[] };
    let components = Components::search(graph.len(), [graph.start], by_chance);
    let (mut kept, mut is_at_risk) = (vec![1.0; graph.len()], vec![false; graph.len()]);
    is_at_risk[REJECTED as usize] = true;
    for members in components.iter() {
        let mut edges = members.iter().flat_map(|node| by_chance(*node));
        if members == [REJECTED] || edges.any(|edge| is_at_risk[edge.to as usize]) {
            members
                .iter()
                .for_each(|it| (kept[*it as usize], is_at_risk[*it as usize]) = (0.0, true));
            // From below, the chances rise until floats can hold them no better.
            let mut has_risen = true;
            while std::mem::take(&mut has_risen) {
                guard::poll()?;
                for node in members {
                    let sum =
                        by_chance(*node).iter().map(|it| it.chance * kept[it.to as usize]).sum();
                    has_risen |= sum > std::mem::replace(&mut kept[*node as usize], sum);
                }
            }
        }
    }
    if kept[graph.start as usize] == 0.0 {
        return Err(Refusal::Impossible.into());
    }
    for node in components.order.into_iter().filter(|node| is_at_risk[*node as usize]) {
        let mut edges = graph.edges(node).to_vec();
        edges.retain(|edge| kept[edge.to as usize] > 0.0);
        edges.iter_mut().for_each(|it| it.chance *= kept[it.to as usize] / kept[node as usize]);
        graph.set_edges(node, None, edges);
    }
    Ok(())
}

//! Repeating code that changes nothing, without running it again for draws that it has seen.
//!
//! Such code is a tree: each fork is a draw and each leaf a result. The tree is learnt as it is
//! needed, by probing. A repetition is then a walk from the root, with the very draws that the code
//! would have made, and a count at the leaf.

use super::{Code, Flow, Machine, Unwind};
use crate::chance::{Chance, Probe, Question, Stream};
use crate::diagnostic::Span;
use crate::value::Value;

/// A larger tree would no longer be in the cache.
const MOST_FORKS: usize = 1 << 16;

/// Learning a fork costs about one run of the code, so give up after one for this many repetitions.
const REPETITIONS_PER_LESSON: u64 = 16;

const REPETITIONS_PER_POLL: u64 = 1 << 16;

#[derive(Clone, Copy)]
enum Fork {
    Unknown,
    /// The children of a draw are side by side from `first`.
    Even {
        count: u32,
        first: u32,
    },
    Happens {
        share: f64,
        first: u32,
    },
    Leaf,
}

pub(super) struct OutcomeTree<'a> {
    code: &'a Code,
    span: Span,
    /// The root is first.
    forks: Vec<Fork>,
    hits: Vec<u64>,
    /// For each fork, its parent and the answer that leads here.
    origins: Vec<(usize, u64)>,
    leaves: Vec<(usize, Value)>,
}

impl<'a> OutcomeTree<'a> {
    pub fn new(code: &'a Code, span: Span) -> Self {
        let (forks, hits, origins) = (vec![Fork::Unknown], vec![0], vec![(0, 0)]);
        Self { code, span, forks, hits, origins, leaves: Vec::new() }
    }

    /// Each result and how often it came, in the order of first sight.
    pub fn outcomes(&self) -> impl Iterator<Item = (&Value, u64)> {
        self.leaves
            .iter()
            .map(|(leaf, value)| (value, self.hits[*leaf]))
            .filter(|(_, times)| *times > 0)
    }

    /// Plays up to `count` repetitions, and gives how many. The rest are for the code itself.
    pub fn play(&mut self, m: &mut Machine, count: u64) -> Flow<u64> {
        let (mut done, mut lessons_left) = (0, count / REPETITIONS_PER_LESSON);
        while done < count {
            m.poll(self.span)?;
            let Some(stream) = m.chance.untapped() else { break };
            let (played, unknown) = self.walk(stream, (count - done).min(REPETITIONS_PER_POLL));
            done += played;
            if let Some(unknown) = unknown {
                if lessons_left == 0 || !self.learn(m, unknown) {
                    break;
                }
                lessons_left -= 1;
            }
        }
        Ok(done)
    }

    /// Plays until `count` or an unknown fork, and leaves `stream` after the last whole repetition.
    fn walk(&mut self, stream: &mut Stream, count: u64) -> (u64, Option<usize>) {
        let (forks, hits, root) = (&self.forks[..], &mut self.hits[..], self.forks[0]);
        let mut ahead = stream.clone();
        for played in 0..count {
            let (mut at, mut fork) = (0, root);
            loop {
                at = match fork {
                    Fork::Even { count, first } => {
                        first as usize + ahead.below(count.into()) as usize
                    }
                    Fork::Happens { share, first } => {
                        first as usize + usize::from(ahead.unit() >= share)
                    }
                    _ => at,
                };
                fork = forks[at];
                match fork {
                    Fork::Leaf => break,
                    Fork::Unknown => return (played, Some(at)),
                    _ => {}
                }
            }
            hits[at] += 1;
            stream.clone_from(&ahead);
        }
        (count, None)
    }

    /// Finds out what the code does at `fork`. If it fails there, or asks for a kind of draw that
    /// has no fork, this is false, and the code itself will meet that in its turn.
    fn learn(&mut self, m: &mut Machine, fork: usize) -> bool {
        let way_up = std::iter::successors(Some(fork), |at| Some(self.origins[*at].0));
        let mut answers: Vec<u64> =
            way_up.take_while(|at| *at != 0).map(|at| self.origins[at].1).collect();
        answers.reverse();
        let mut probe = Probe::default();
        probe.restart(&answers);
        let real_chance = std::mem::replace(&mut m.chance, Chance::probing(probe));
        let flow = self.code.eval(m);
        let question = m.chance.probe().and_then(Probe::take_question);
        m.chance = real_chance;

        let first = self.forks.len() as u32;
        let (learnt, children) = match (flow, question) {
            (Ok(value), _) => {
                self.leaves.push((fork, value));
                (Fork::Leaf, 0)
            }
            (Err(Unwind), Some(Question::Even(count))) if count <= (MOST_FORKS as u64) => {
                (Fork::Even { count: count as u32, first }, count)
            }
            (Err(Unwind), Some(Question::Happens(p))) => {
                (Fork::Happens { share: p.to_f64().unwrap_or_default(), first }, 2)
            }
            _ => return false,
        };
        self.forks[fork] = learnt;
        self.origins.extend((0..children).map(|answer| (fork, answer)));
        self.forks.resize(self.origins.len(), Fork::Unknown);
        self.hits.resize(self.origins.len(), 0);
        self.forks.len() <= MOST_FORKS
    }
}

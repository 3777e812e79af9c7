//! Small random games as tables, with a solver of their own that tries every strategy.

use std::collections::HashMap;

/// Each state has two options.
pub struct State {
    pub seat: usize,
    pub view: usize,
    /// For each option, equally likely results: the next state or the end, and what seat 0 gains.
    pub moves: [Vec<(Option<usize>, i64)>; 2],
}

/// It starts in one of its first `starts` states.
pub struct Game {
    pub states: Vec<State>,
    pub starts: usize,
}

/// The chance of the second option, at each view. No two seats share a view.
pub type Rule = Vec<f64>;

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((mixed ^ mixed >> 29).wrapping_mul(0x94d0_49bb_1331_11eb) >> 33) as usize % bound
    }
}

impl Game {
    /// Many moves are free and certain, so that there are ties and ways to stall.
    pub fn graph(random: &mut Random, seats: usize, views: Option<usize>, repeats: bool) -> Self {
        let count = 3 + random.below(4);
        let state = |at: usize| {
            let mut result = |_| {
                let next = if repeats {
                    random.below(count + 2)
                } else {
                    at + 1 + random.below(count - at)
                };
                let gain = match next < count {
                    true => [0, 0, 0, 0, -1, -2, 1][random.below(7)],
                    false => random.below(5) as i64 - 2,
                };
                ((next < count).then_some(next), gain)
            };
            let mut moves = [(); 2].map(|()| (0..3).map(&mut result).collect::<Vec<_>>());
            moves.iter_mut().for_each(|results| results.truncate(1 + random.below(3)));
            State {
                seat: random.below(seats),
                view: views.map_or(at, |views| random.below(views)),
                moves,
            }
        };
        Self { states: (0..count).map(state).collect(), starts: 2 }
    }

    /// A tree in which each view is all that its seat has seen and done, but not all that there is.
    pub fn remembering(random: &mut Random, turns: &[usize]) -> Self {
        let (mut states, mut views) = (Vec::new(), HashMap::new());
        let mut waiting = vec![(0, [Vec::new(), Vec::new()]); 3];
        while let Some((turn, mut memories)) = waiting.get(states.len()).cloned() {
            let seat = turns[turn];
            memories[seat].push(random.below(2));
            let unused = views.len();
            let view = *views.entry((turn, memories[seat].clone())).or_insert(unused);
            let moves = [0, 1].map(|pick| {
                let mut memories = memories.clone();
                memories[seat].push(pick);
                let goes_on = turn + 1 < turns.len() && random.below(4) > 0;
                waiting.extend(goes_on.then_some((turn + 1, memories)));
                vec![(goes_on.then(|| waiting.len() - 1), random.below(7) as i64 - 3)]
            });
            states.push(State { seat, view, moves });
        }
        Self { states, starts: 3 }
    }

    /// Defines `game`.
    pub fn script(&self) -> String {
        let result = |(next, gain): &(Option<usize>, i64)| [next.map_or(-1, |it| it as i64), *gain];
        let moves = |state: &State| {
            state.moves.each_ref().map(|it| it.iter().map(result).collect::<Vec<_>>())
        };
        let moves: Vec<_> = self.states.iter().map(moves).collect();
        let (seats, views): (Vec<_>, Vec<_>) =
            self.states.iter().map(|it| (it.seat, it.view)).unzip();
        format!(
            "moves set {moves:?}; seats set {seats:?}; views set {views:?}
            game gets {{
              at set d({}) - 1
              score set 0
              while at >= 0 {{
                local pick set decide([0, 1], views[at], seats[at])
                local result set choose(moves[at][pick])
                at set result[0]
                score += result[1]
              }}
              [score, -score]
            }}",
            self.starts
        )
    }

    pub fn view_count(&self) -> usize {
        self.states.iter().map(|state| state.view + 1).max().unwrap()
    }

    /// `rule` with each pure strategy for `seat` in turn.
    pub fn deviations(&self, rule: &Rule, seat: usize) -> impl Iterator<Item = Rule> {
        let is_theirs =
            |view: &usize| self.states.iter().any(|it| (it.seat, it.view) == (seat, *view));
        let views: Vec<usize> = (0..rule.len()).filter(is_theirs).collect();
        (0..1_u32 << views.len()).map(move |picks| {
            let mut rule = rule.clone();
            (0..).zip(&views).for_each(|(bit, view)| rule[*view] = f64::from(picks >> bit & 1));
            rule
        })
    }

    fn results(&self, at: usize, rule: &Rule) -> impl Iterator<Item = (Option<usize>, f64, f64)> {
        let State { view, moves, .. } = &self.states[at];
        let shares = [1.0 - rule[*view], rule[*view]];
        let played = moves.iter().zip(shares).filter(|(_, share)| *share > 0.0);
        played.flat_map(|(all, share)| {
            all.iter().map(move |it| (it.0, it.1 as f64, share / all.len() as f64))
        })
    }

    /// What each state has gained and its chance of having ended, after so many moves.
    fn after(&self, rule: &Rule, moves: usize) -> Vec<(f64, f64)> {
        let mut totals = vec![(0.0, 0.0); self.states.len()];
        for _ in 0..moves {
            let step = |at| {
                self.results(at, rule).fold((0.0, 0.0), |(gained, ended), (next, gain, chance)| {
                    let later = next.map_or((0.0, 1.0), |next| totals[next]);
                    (gained + chance * (gain + later.0), ended + chance * later.1)
                })
            };
            let next: Vec<_> = (0..totals.len()).map(step).collect();
            if next == std::mem::replace(&mut totals, next.clone()) {
                break;
            }
        }
        totals
    }

    /// What seat 0 gains, unless the game may never end.
    pub fn worth(&self, rule: &Rule) -> Option<f64> {
        let soon = self.after(rule, self.states.len());
        let (mut reached, mut done): (Vec<usize>, _) = ((0..self.starts).collect(), 0);
        while let Some(&at) = reached.get(done) {
            done += 1;
            for next in self.results(at, rule).filter_map(|it| it.0) {
                reached.extend((!reached.contains(&next)).then_some(next));
            }
        }
        let ends = reached.iter().all(|at| soon[*at].1 > 0.0);
        ends.then(|| {
            self.linear_worths(rule, &reached)[..self.starts].iter().sum::<f64>()
                / self.starts as f64
        })
    }

    /// Gauss-Jordan elimination, over these states.
    fn linear_worths(&self, rule: &Rule, states: &[usize]) -> Vec<f64> {
        let count = states.len();
        let mut rows = vec![vec![0.0; count + 1]; count];
        for (place, row) in rows.iter_mut().enumerate() {
            row[place] = 1.0;
            for (next, gain, chance) in self.results(states[place], rule) {
                row[count] += chance * gain;
                states
                    .iter()
                    .position(|it| Some(*it) == next)
                    .into_iter()
                    .for_each(|it| row[it] -= chance);
            }
        }
        for place in 0..count {
            let pivot: Vec<f64> = rows[place].iter().map(|it| it / rows[place][place]).collect();
            for row in rows.iter_mut().filter(|row| row[place] != 0.0) {
                let times = row[place];
                row.iter_mut().zip(&pivot).for_each(|(cell, other)| *cell -= times * other);
            }
            rows[place] = pivot;
        }
        rows.into_iter().map(|row| row[count]).collect()
    }

    /// Whether some state keeps on gaining under this rule.
    pub fn grows(&self, rule: &Rule) -> bool {
        self.after(rule, 1200)
            .iter()
            .zip(self.after(rule, 600))
            .any(|(late, early)| late.0 > early.0 + 1.0)
    }
}

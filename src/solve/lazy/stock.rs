//! The cards that hands and decks are drawn from, and what is known of those that have left it.
//!
//! The kinds of card are sorted into a tree of bins, with all of them in bin 0. A card that has been
//! asked whether it is an ace has been *taken* from the bin of aces, or from that of the others, and
//! stays taken after the game drops it. Cards in one bin are exchangeable, so one of them can be
//! asked about without deciding anything of the rest: it is simply drawn first.

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stock {
    cards: Vec<Card>,
    /// A bin comes after its parent.
    bins: Vec<Bin>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Card {
    copies: u64,
    /// The innermost bin that it is in.
    bin: usize,
}

/// Bin 0 keeps no counts, since a card that may be anything tells nothing of the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Bin {
    parent: usize,
    /// The cards that are known to be in this bin, and not in any within it.
    taken: u64,
    /// Its copies, less those taken from it or from a bin within it.
    left: u64,
}

impl Stock {
    pub fn new(copies: impl IntoIterator<Item = u64>) -> Self {
        let cards = copies.into_iter().map(|copies| Card { copies, bin: 0 }).collect();
        Self { cards, bins: vec![Bin::default()] }
    }

    /// How many kinds of card it began with.
    pub fn len(&self) -> usize {
        self.cards.len()
    }

    pub fn has_bins(&self) -> bool {
        self.bins.len() > 1
    }

    /// How many bins the innermost one is within.
    pub fn depth(&self) -> usize {
        let outer = |bin: &usize| (*bin > 0).then(|| self.bins[*bin].parent);
        (0..self.bins.len())
            .map(|bin| std::iter::successors(Some(bin), outer).count() - 1)
            .max()
            .unwrap_or(0)
    }

    pub fn copies(&self, card: usize) -> u64 {
        self.cards[card].copies
    }

    /// Whether a card that was taken from `bin` can be of this kind.
    pub fn allows(&self, bin: usize, card: usize) -> bool {
        let mut inner = self.cards[card].bin;
        while inner > bin && self.bins[inner].left > 0 {
            inner = self.bins[inner].parent;
        }
        inner == bin && self.cards[card].copies > 0
    }

    pub fn is_within(&self, mut inner: usize, outer: usize) -> bool {
        while inner > outer {
            inner = self.bins[inner].parent;
        }
        inner == outer
    }

    /// The bins directly within `bin`, with the cards left in each.
    pub fn inner_bins(&self, bin: usize) -> impl Iterator<Item = (usize, u64)> {
        let bins = self.bins.iter().enumerate().skip(1);
        bins.filter(move |(_, inner)| inner.parent == bin).map(|(at, inner)| (at, inner.left))
    }

    /// The kinds that are in `bin`, and in none within it.
    pub fn loose(&self, bin: usize) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(move |at| self.cards[*at].bin == bin && self.cards[*at].copies > 0)
    }

    /// A new bin within `parent`, for some of its loose kinds.
    pub fn add_bin(&mut self, parent: usize, cards: &[usize]) -> usize {
        let (bin, left) = (self.bins.len(), cards.iter().map(|card| self.copies(*card)).sum());
        cards.iter().for_each(|card| self.cards[*card].bin = bin);
        self.bins.push(Bin { parent, taken: 0, left });
        bin
    }

    /// Notes that `count` cards from the parent of `bin` are in `bin`.
    pub fn take(&mut self, bin: usize, count: u64) {
        self.bins[bin].taken += count;
        self.bins[bin].left -= count;
        if let parent @ 1.. = self.bins[bin].parent {
            self.bins[parent].taken -= count;
        }
    }

    /// Puts it in the one form of all that mean the same, and gives the new number of each bin.
    /// `held` are the bins from which the game still has cards.
    pub fn tidy(&mut self, held: &[usize]) -> Vec<usize> {
        self.remove_known(held);
        let (mut numbers, mut bins) = (vec![None; self.bins.len()], vec![Bin::default()]);
        numbers[0] = Some(0);
        for at in 0..self.len() {
            let Card { copies, bin } = self.cards[at];
            let bin = if copies == 0 { 0 } else { bin };
            self.cards[at].bin = self.renumber(bin, &mut numbers, &mut bins);
        }
        self.bins = bins;
        numbers.into_iter().map(Option::unwrap_or_default).collect()
    }

    /// A bin from which nothing has been taken says nothing, and is its parent.
    fn renumber(&self, old: usize, numbers: &mut [Option<usize>], bins: &mut Vec<Bin>) -> usize {
        if let Some(number) = numbers[old] {
            return number;
        }
        let mut number = self.renumber(self.bins[old].parent, numbers, bins);
        if self.bins[old].taken > 0 {
            bins.push(Bin { parent: number, ..self.bins[old] });
            number = bins.len() - 1;
        }
        numbers[old] = Some(number);
        number
    }

    /// Takes out for good the dropped cards whose kinds are known: those from a bin of one kind,
    /// and those that have emptied a bin.
    fn remove_known(&mut self, held: &[usize]) {
        let count = self.bins.len();
        let (mut is_held, mut is_empty) = (vec![false; count], vec![false; count]);
        let mut kinds = vec![0; count];
        held.iter().for_each(|bin| is_held[*bin] = true);
        self.cards.iter().filter(|card| card.copies > 0).for_each(|card| kinds[card.bin] += 1);
        for bin in (1..count).rev() {
            let parent = self.bins[bin].parent;
            is_held[parent] |= is_held[bin];
            kinds[parent] += kinds[bin];
        }
        for bin in 1..count {
            let Bin { parent, left, .. } = self.bins[bin];
            is_empty[bin] = is_empty[parent] || left == 0 && !is_held[bin];
        }
        // Nothing outside the bins that the game holds cards from can be drawn any more.
        let mut is_reachable = vec![false; count];
        for bin in 0..count {
            is_reachable[bin] = held.contains(&bin) || is_reachable[self.bins[bin].parent];
            self.bins[bin].taken *= u64::from(is_reachable[bin]);
        }
        for card in self.cards.iter_mut().filter(|card| card.copies > 0) {
            if is_empty[card.bin] || !is_reachable[card.bin] {
                card.copies = 0;
            }
            while card.bin > 0 && kinds[card.bin] == 1 && !is_held[card.bin] && card.copies > 0 {
                card.copies -= std::mem::take(&mut self.bins[card.bin].taken);
                card.bin = self.bins[card.bin].parent;
            }
        }
    }
}

//! The common built-ins on words, for their common operands. The rest are unhandled.

use std::cmp::Ordering::{Greater, Less};
use std::ops::Range;

use super::heap::Heap;
use super::operators::{arithmetic, position, truth};
use super::{Outcome, Runtime, Stop};
use crate::builtins::Primitive;
use crate::compile::word::*;
use crate::syntax::ast::BinaryOp;
use crate::value::Weights;

/// Searching an array once for each of more items than this is left to the built-in, which hashes.
const FEW_ITEMS: usize = 64;

fn natural(word: Word) -> Outcome<usize> {
    as_int(word).and_then(|n| n.try_into().ok()).ok_or(Stop::Unhandled)
}

fn is_array(word: Word) -> bool {
    word & TAG == ARRAY
}

impl Runtime<'_> {
    #[inline]
    pub(super) fn primitive(
        &mut self,
        which: Primitive,
        args: &[Word],
        owns: bool,
    ) -> Outcome<Word> {
        use Primitive::*;
        let (heap, program) = (&mut self.heap, &self.machine.shared.program);
        match (which, args) {
            (Len, &[a]) => heap.size(a).map(count),
            (First | Last, &[a]) if a & TAG != DICT => {
                heap.index(a, int(-i64::from(which == Last)))
            }
            (Take | Drop, &[a, n]) => {
                let (taken, left) = heap.divide(a, n)?;
                heap.part(a, if which == Take { taken } else { left }, owns)
            }
            (Cut, &[a, n]) => {
                let (taken, left) = heap.divide(a, n)?;
                let pair = [heap.part(a, taken, false)?, heap.part(a, left, owns)?];
                heap.array_of(&pair)
            }
            (Reverse, &[a]) if is_array(a) => {
                let a = heap.writable(a, owns, 0)?;
                heap.items_mut(a).reverse();
                Ok(a)
            }
            (Rotate, &[a, n])
                if is_array(a)
                    && let Some(n) = as_int(n) =>
            {
                heap.rotate(a, n, owns)
            }
            (Flatten, &[a]) if is_array(a) => {
                let flat = heap.array(heap.len(a))?;
                heap.gather(a, flat, 0)
            }
            (Zip, rows) => heap.zip(rows),
            (Transpose, &[a]) if is_array(a) => {
                let rows = heap.items(a).to_vec();
                heap.zip(&rows)
            }
            (Append, &[a, item]) if is_array(a) => {
                let (item, a) = (heap.share(item), heap.writable(a, owns, 1)?);
                heap.push(a, item);
                Ok(a)
            }
            (Concat, &[a, ref more @ ..]) if args.iter().all(|part| is_array(*part)) => {
                let mut added = 0;
                for part in more {
                    added += heap.len(*part);
                }
                let a = heap.writable(a, owns && !more.contains(&a), added)?;
                for part in more {
                    heap.extend(a, *part, 0..heap.len(*part));
                }
                Ok(a)
            }
            (Update, &[a, value, at]) if a & TAG == DICT || is_array(a) && at & TAG == INT => {
                let (value, a) = (heap.share(value), heap.writable(a, owns, 0)?);
                heap.store(a, &[at], 0, value)
            }
            (RemoveAt, &[a, at]) if is_array(a) => {
                let (at, a) = (position(at, heap.len(a))?, heap.writable(a, owns, 0)?);
                Ok(heap.remove(a, at))
            }
            (RemoveAt, &[a, key]) if a & TAG == DICT => {
                let gone = heap.find(a, key)?.ok_or(Stop::Failed)?;
                heap.entries_at(a, (0..heap.len(a)).filter(|at| *at != gone))
            }
            (Without, &[a, items]) if is_array(a) => heap.without(a, items, owns),
            (Min | Max | Argmin | Argmax, &[a]) if is_array(a) || heap.is_plain_dict(a) => {
                let at = heap.extreme(
                    a,
                    if matches!(which, Min | Argmin) { Less } else { Greater },
                    program,
                )?;
                Ok(match which {
                    Min | Max => heap.shared_item(a, at),
                    _ if is_array(a) => count(at),
                    _ => heap.shared_item(heap.keys(a), at),
                })
            }
            (Min | Max, &[a, b]) if (a | b) & 3 == 0 => {
                let wanted = if which == Min { Less } else { Greater };
                Ok(if heap.compare(b, a, program)? == wanted { b } else { a })
            }
            (Sort, &[a]) if is_array(a) => heap.sorted(a, a, false, program),
            (Highest | Lowest, &[a, n]) if is_array(a) => {
                let kept = natural(n)?.min(heap.len(a));
                let sorted = heap.sorted(a, a, which == Highest, program)?;
                heap.set_len(sorted, kept);
                Ok(sorted)
            }
            (IndexOf, &[a, sought]) if is_array(a) => {
                Ok(heap.position(a, sought)?.map_or(NULL, count))
            }
            (Unique, &[a]) if is_array(a) => heap.distinct(a),
            (Where | Count | Any | All, &[a]) if is_array(a) || heap.is_plain_dict(a) => {
                heap.flags(which, a)
            }
            (Count, &[a, sought]) if is_array(a) && (is_immediate(sought) || is_text(sought)) => (0
                ..heap.len(a))
                .try_fold(0, |n, at| Ok(n + count(heap.equal(heap.item(a, at), sought)?.into()))),
            (Sum, &[a]) if is_collection(a) => self.sum(a),
            (Product, &[a]) if is_array(a) => {
                let times = |all, x: &Word| arithmetic(BinaryOp::Multiply, all, *x);
                heap.items(a).iter().try_fold(int(1), times).ok_or(Stop::Unhandled)
            }
            (Mean, &[a]) if is_array(a) && heap.items(a).iter().all(|x| as_whole(*x).is_some()) => {
                let len = count(heap.len(a));
                arithmetic(BinaryOp::Divide, self.sum(a)?, len).ok_or(Stop::Unhandled)
            }
            (Tally, &[a]) if is_array(a) => {
                let sorted = heap.sorted(a, a, false, program)?;
                heap.tally(sorted)
            }
            (Median | Modes, &[a]) if is_array(a) && heap.len(a) > 0 && heap.has_only_ints(a) => {
                let sorted = heap.sorted(a, a, false, program)?;
                let middle = heap.item(sorted, (heap.len(a) - 1) / 2);
                Ok(if which == Median { middle } else { heap.longest_runs(sorted) })
            }
            (Cumsum, &[a]) if is_array(a) && heap.has_only_ints(a) => {
                let (totals, mut total) = (heap.copy(a, 0)?, 0_i64);
                for item in heap.items_mut(totals) {
                    total = total.checked_add(*item as i64).ok_or(Stop::Unhandled)?;
                    *item = total as Word;
                }
                Ok(totals)
            }
            (Keys, &[a]) if a & TAG == DICT => Ok(heap.share(heap.keys(a))),
            (Keys, &[a]) if is_array(a) => {
                let indices = heap.array(heap.len(a))?;
                (0..heap.len(a)).for_each(|at| heap.push(indices, count(at)));
                Ok(indices)
            }
            (Values, &[a]) if is_collection(a) => heap.slice(a, 0..heap.len(a)),
            (Get, &[a, key, default]) if a & TAG == DICT || is_array(a) && key & TAG == INT => {
                let at =
                    if is_array(a) { position(key, heap.len(a)).ok() } else { heap.find(a, key)? };
                Ok(heap.share(at.map_or(default, |at| heap.item(a, at))))
            }
            (Merge, &[a, b]) if heap.is_plain_dict(a) && b & TAG == DICT => {
                let mut merged = heap.writable(a, owns && a != b, 0)?;
                for at in 0..heap.len(b) {
                    let value = heap.shared_item(b, at);
                    merged = heap.insert(merged, heap.item(heap.keys(b), at), value)?;
                }
                Ok(merged)
            }
            (Dict, &[keys, values]) if is_array(keys) => heap.pair_up(keys, values),
            (Choose, &[a]) if a & TAG == DICT => heap.choose_by_weight(a),
            (Choose, &[a]) if is_array(a) && heap.len(a) > 0 => {
                let len = heap.len(a) as u64;
                let at = heap.drawing(|stream| stream.below(len));
                Ok(heap.shared_item(a, at as usize))
            }
            (Shuffle, &[deck]) => heap.draw_cards(deck, None),
            (Sample, &[deck, n]) => heap.draw_cards(deck, Some(natural(n)?)),
            (Deal, &[deck, hands, each]) => heap.deal(deck, natural(hands)?, natural(each)?),
            (Split, &[text, by]) if is_text(text) && is_text(by) => heap.split(text, Some(by)),
            (Trim, &[text]) if is_text(text) => heap.trim(text),
            (Join, &[a, between]) if is_array(a) && is_text(between) => self.join_items(a, between),
            (Stringify, &[a]) if a & TAG == INT || is_array(a) && heap.has_only_ints(a) => {
                self.join(1, |_, _| a)
            }
            (Number, &[text]) if is_text(text) => heap.read_digits(text),
            (Subsets | Permutations, &[a]) if is_array(a) => self.select_all(which, a, None),
            (Subsets | Permutations, &[a, size]) if is_array(a) && size & TAG == INT => {
                self.select_all(which, a, as_int(size))
            }
            _ => self.on_numbers(which, args).unwrap_or(Err(Stop::Unhandled)),
        }
    }
}

impl Heap {
    fn size(&mut self, a: Word) -> Outcome<usize> {
        match a {
            _ if is_collection(a) => Ok(self.len(a)),
            _ if is_text(a) => Ok(self.texts.char_count(a)),
            _ => Err(Stop::Failed),
        }
    }

    /// A collection like `a` that may be changed, with room for `more` items.
    #[inline(always)]
    fn writable(&mut self, a: Word, owns: bool, more: usize) -> Outcome<Word> {
        match (owns, more) {
            (false, _) => self.copy(a, more),
            (true, 0) => self.unique(a),
            (true, _) => self.reserve(a, more),
        }
    }

    /// The positions that `take` takes, and those that it leaves.
    #[inline]
    fn divide(&mut self, a: Word, n: Word) -> Outcome<(Range<usize>, Range<usize>)> {
        let n = as_int(n).filter(|_| a & TAG != DICT).ok_or(Stop::Unhandled)?;
        let len = self.size(a)?;
        let taken = len.min(n.unsigned_abs() as usize);
        Ok(if n < 0 { (len - taken..len, 0..len - taken) } else { (0..taken, taken..len) })
    }

    #[inline]
    fn part(&mut self, a: Word, positions: Range<usize>, owns: bool) -> Outcome<Word> {
        match a {
            _ if is_text(a) => self.texts.characters(a, positions),
            _ if owns && self.capacity(a) > 0 => Ok(self.narrow(a, positions)),
            _ => self.slice(a, positions),
        }
    }

    /// Moving a few items to the end costs only those items.
    fn rotate(&mut self, a: Word, n: i64, owns: bool) -> Outcome<Word> {
        let len = self.len(a);
        let steps = n.rem_euclid(len.max(1) as i64) as usize;
        let a = self.writable(a, owns, steps)?;
        let items = self.base.slot(a, ITEMS);
        self.words.copy_within(items..items + steps, items + len);
        Ok(self.narrow(a, steps..steps + len))
    }

    fn gather(&mut self, nested: Word, mut flat: Word, depth: u32) -> Outcome<Word> {
        self.step(depth)?;
        for at in 0..self.len(nested) {
            let item = self.item(nested, at);
            if is_array(item) {
                flat = self.gather(item, flat, depth + 1)?;
            } else {
                flat = self.reserve(flat, 1)?;
                self.share(item);
                self.push(flat, item);
            }
        }
        Ok(flat)
    }

    fn without(&mut self, mut a: Word, items: Word, owns: bool) -> Outcome<Word> {
        let wanted = match items & TAG {
            ARRAY if self.len(items) <= FEW_ITEMS && items != a => self.len(items),
            ARRAY | DICT => return Err(Stop::Unhandled),
            _ => 1,
        };
        a = self.writable(a, owns, 0)?;
        for nth in 0..wanted {
            let item = if is_array(items) { self.item(items, nth) } else { items };
            let at = self.position(a, item)?.ok_or(Stop::Failed)?;
            a = self.remove(a, at);
        }
        Ok(a)
    }

    pub(super) fn distinct(&mut self, a: Word) -> Outcome<Word> {
        if self.len(a) > FEW_ITEMS {
            return Err(Stop::Unhandled);
        }
        let kept = self.array(self.len(a))?;
        if self.items(a).iter().fold(0, |bits, item| bits | item) & !count(63) == 0 {
            // Faces and ranks fit in a set of bits, which needs no branch.
            let (mut seen, mut len) = (0_u64, 0);
            for at in 0..self.len(a) {
                let (item, before) = (self.item(a, at), seen);
                self.set_item(kept, len, item);
                seen |= 1 << (item >> 3);
                len += usize::from(seen != before);
            }
            self.set_len(kept, len);
            return Ok(kept);
        }
        for at in 0..self.len(a) {
            if self.position(kept, self.item(a, at))?.is_none() {
                let item = self.shared_item(a, at);
                self.push(kept, item);
            }
        }
        Ok(kept)
    }

    fn flags(&mut self, which: Primitive, flags: Word) -> Outcome<Word> {
        let add = |passed, flag: &Word| Ok::<_, Stop>(passed + usize::from(truth(*flag)?));
        let passed = self.items(flags).iter().try_fold(0, add)?;
        match which {
            Primitive::Count => return Ok(count(passed)),
            Primitive::Any => return Ok(boolean(passed > 0)),
            Primitive::All => return Ok(boolean(passed == self.len(flags))),
            _ => {}
        }
        let places = self.array(passed)?;
        for at in 0..self.len(flags) {
            if truth(self.item(flags, at))? {
                let place = if is_array(flags) {
                    count(at)
                } else {
                    self.shared_item(self.keys(flags), at)
                };
                self.push(places, place);
            }
        }
        Ok(places)
    }

    fn tally(&mut self, sorted: Word) -> Outcome<Word> {
        let (len, mut start) = (self.len(sorted), 0);
        let mut counts = self.dict(len.min(8))?;
        for end in 1..=len {
            let outcome = self.item(sorted, start);
            if end == len || !self.equal(outcome, self.item(sorted, end))? {
                let outcome = self.key(outcome)?;
                counts = self.add(counts, outcome, count(end - start))?;
                start = end;
            }
        }
        Ok(self.make_distribution(counts, Weights::Counts))
    }

    /// Cuts a sorted array of immediates, which has one owner, down to its commonest items.
    fn longest_runs(&mut self, sorted: Word) -> Word {
        let (items, mut run, mut longest, mut kept) = (self.items_mut(sorted), 0, 0, 0);
        let mut last = UNSET;
        for at in 0..items.len() {
            run = if std::mem::replace(&mut last, items[at]) == last { run + 1 } else { 1 };
            if run > longest {
                (longest, kept) = (run, 0);
            }
            items[kept] = last;
            kept += usize::from(run == longest);
        }
        self.set_len(sorted, kept);
        sorted
    }

    fn pair_up(&mut self, keys: Word, values: Word) -> Outcome<Word> {
        let len = self.len(keys);
        if is_array(values) && self.len(values) != len {
            return Err(Stop::Failed);
        }
        let mut dict = self.dict(len)?;
        for at in 0..len {
            let value =
                if is_array(values) { self.shared_item(values, at) } else { self.share(values) };
            dict = self.insert(dict, self.item(keys, at), value)?;
        }
        if self.len(dict) == len { Ok(dict) } else { Err(Stop::Unhandled) }
    }

    fn deal(&mut self, deck: Word, hands: usize, each: usize) -> Outcome<Word> {
        let cards = self.draw_cards(deck, Some(hands.checked_mul(each).ok_or(Stop::Failed)?))?;
        let dealt = self.array(hands)?;
        for hand in 0..hands {
            let hand = self.slice(cards, hand * each..(hand + 1) * each)?;
            self.push(dealt, hand);
        }
        Ok(dealt)
    }

    pub(super) fn group(&mut self, array: Word, keys: Word) -> Outcome<Word> {
        let mut groups = self.dict(4)?;
        for at in 0..self.len(array) {
            let (key, item) = (self.item(keys, at), self.shared_item(array, at));
            let group = match self.find(groups, key)? {
                Some(position) => self.reserve(self.item(groups, position), 1)?,
                None => self.array(4)?,
            };
            self.push(group, item);
            groups = self.insert(groups, key, group)?;
        }
        Ok(groups)
    }

    /// The columns of `rows`.
    fn zip(&mut self, rows: &[Word]) -> Outcome<Word> {
        let width = rows.first().filter(|row| is_array(**row)).map(|row| self.len(*row));
        let fits =
            |width: &usize| rows.iter().all(|row| is_array(*row) && self.len(*row) == *width);
        let width = width.filter(fits).ok_or(Stop::Unhandled)?;
        let columns = self.array(width)?;
        for at in 0..width {
            let column = self.array(rows.len())?;
            rows.iter().for_each(|row| self.extend(column, *row, at..at + 1));
            self.push(columns, column);
        }
        Ok(columns)
    }

    pub(super) fn select(&mut self, source: Word, positions: Word) -> Outcome<Word> {
        if is_array(source) {
            return self.index(source, positions);
        }
        let positions: Vec<usize> =
            self.items(positions).iter().map(|at| *at as usize / 8).collect();
        self.entries_at(source, positions.into_iter())
    }
}

"""The workloads on pools and hands, in Icepool: python3 pools_with_icepool.py WORKLOAD SIZE"""

import sys

from icepool import Deck, Die, MultisetExpression, d10, d20, multiset_function


def opposed(dice: int) -> Die[int]:
    @multiset_function
    def hits(mine: MultisetExpression, theirs: MultisetExpression) -> tuple[object, object]:
        return mine.versus_all(">", theirs).size(), theirs.versus_all(">", mine).size()

    return hits(d20.pool(dice), d20.pool(dice)).map(sum)


def paired(dice: int) -> Die[int]:
    return d10.pool(dice).sort_pair(">", d10.pool(dice)).size()


def sets(dice: int) -> Die[int]:
    return d10.pool(dice).largest_count()


def reroll(dice: int) -> Die[int]:
    return d10.reroll([1, 2], depth=1).highest(dice, dice // 2)


def cards(hand_size: int) -> Die[bool]:
    @multiset_function
    def melds(hand: MultisetExpression) -> tuple[object, object]:
        return hand.largest_count(), hand.largest_straight()

    hand = Deck(range(1, 14), times=4).deal(hand_size)
    return melds(hand).map(lambda of_a_kind, run: of_a_kind >= 3 and run >= 5)


if __name__ == "__main__":
    workloads = {work.__name__: work for work in (opposed, paired, sets, reroll, cards)}
    print(float(workloads[sys.argv[1]](int(sys.argv[2])).mean()))

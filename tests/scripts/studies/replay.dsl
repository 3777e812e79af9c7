replay(1) /* error: no `simulate` has run */
all_games set simulate(100, 3 # d20); same(replay(68), all_games[67]) /* → true */
replay(0) /* error: no trial 0 … count from 1 */
replay(101) /* error: no trial 101 … had 100 */
replay(-1) /* error: no trial -1 */
replay(1.5) /* error: whole number */
simulate(2, replay(d1)) /* error: inside a study */

/ It starts from the variables as they were, leaves those of the game, and disturbs no roll. /
bonus set 1; game gets { total set d100 + bonus; str += "got \(total)"; total }; games set simulate(5000, game)
bonus set 50; game gets 0; [replay(4321) = games[4320], total = games[4320], str = "got \(total)", bonus, game] /* → [true, true, true, 50, 0] */
seed(3); a set 5 # d100; seed(3); replay(1); same(a, 5 # d100) /* → true */

study(sides) gets simulate(9, d(sides) + sum(simulate(3, d6))); games set study(1000)
same(map(1..9, replay), games) /* → true */

sides set 1; rows set sweep({sides: [10, 1000]}, simulate(4, d(sides)))
[same(map(1..4, replay), last(rows).result), sides] /* → [true, 1] */
sides set 2; sides /* → 2 */

len(simulate(3, { local r set d6; print("rolled", r); given(r = 6); exact({ print("inner"); d2 }) })) /* → 3 */
{ replay(2); null } /* output: rolled 6 */

turn(p) gets { local cost set d1 + p; str += "\(p) pays\n"; print("turn", p); purse[p] -= cost; assert(purse[p] > 0) }
game gets { purse set [9, 4]; for t in 1..3 { for p in 0..1 { turn(p) } } }; 1 /* → 1 */
simulate(10, game) /* error: in trial 1 … purse = [7, 0] … p = 1 … end of its log … 1 pays … printed … turn 1 */
replay(1) /* error: replay of trial 1 … purse = [7, 0] */

/ The variables are those of the call that failed, even if the statement had let go of them. /
f(n, a) gets if[n = 0, 0, f(n - 1, a) + a[n + d1]]; simulate(9, f(3, [1, 2, 3, 4])) /* error: n = 3 … a = [1, 2, 3, 4] */
simulate(2, { hand set [d1]; bad set "x"; hand set remove_at(hand, bad) }) /* error: hand = [1] … bad = "x" */
simulate(2, map([d1, 0], x -> 1 / x)) /* error: x = 0 */

8 # d6; 3d6; d%; 4dF; 4d6kh3; 2d20kl1; 4d6dl1; 4d6dh1; 12 # d2!; 5d4!kh2; 20d6kh10
d1; d(7); d(2^32 - 1); d(2^32); d(3 * 2^61)
6 # choose(["a", "b", "c"]); 6 # choose({a: 1, b: 0, c: 2.5}); 6 # chance(0.3)
shuffle(1..10); shuffle({x: 3, y: 2}); shuffle(1..1000) |> take(5)
sample(1..100, 4); sample({land: 24, spell: 36}, 7); deal(1..12, 3, 2)
3 # random(); 3 # normal(10, 2)
tally(5000 # 2d6); sum(5000 # random())
[exp(1.5), log(7), 2^0.3, sqrt(2)]
seed(99); 4 # d100

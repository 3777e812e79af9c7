/ First steps: roll some dice, then ask how they usually fall /

d6
3d6 + 2
5 # d6

/ `set` keeps one roll, while `gets` rolls again at every mention /
kept set d20
fresh gets d20
[kept, kept, kept]
[fresh, fresh, fresh]

/ An ability score is the best three of four dice. Try it many times… /
ability gets 4d6kh3
simulate(100000, ability) |> mean |> round(1)

/ …or work out every way that it can fall /
fractions(ability) |> mean
exact(ability) |> at_least(15) |> percent
exact(ability) |> plot

/ Makes the README's two charts. From the repository's root: gelt -q docs/images/ability-scores.dsl /

scores set {"3d6": exact(3d6), "4d6, best three": exact(4d6kh3)}
plot(scores)
save(scores, "docs/images/ability-scores.svg", "Two ways to roll an ability score")

/ Rounds of Pit by the rules written in the language /
use "../../examples/pit_rules.dsl"
size set 1000
print(mean(size # play_round.ticks))

/ Monty Hall: whether switching wins depends on what the host knows /
switching_wins(host_knows) gets {
  prize set d3
  opened set choose(if[host_knows, filter([2, 3], door -> door != prize), [2, 3]])
  / You picked door 1, and the host has shown that there is nothing behind door 3 /
  given(opened = 3 and prize != 3)
  prize = 2
}

print("the host knows:", fractions(switching_wins(true))[true])
print("the host guesses:", fractions(switching_wins(false))[true])

pit.round(); pit.round({players: 3, bull_bear: false})
pit.game({rules: "table", prices: "cards", players: 7})
pit.game({strategies: ["random", "bear_first", "high_value", "careful", "smart"]})
simulate(4, pit.round().ticks)

-- The rules of outbreak.dsl: the team's score.
local shuffle = require "shuffle"
local min, max, remove = math.min, math.max, table.remove

local REGIONS = {
  { "Chicago", "Montreal", "New York", "London", "Madrid", "Paris", "Essen", "Milan" },
  { "Mexico City", "Miami", "Bogota", "Lima", "Sao Paulo", "Lagos", "Kinshasa", "Khartoum" },
  { "Algiers", "Cairo", "Istanbul", "Moscow", "Baghdad", "Riyadh", "Tehran", "Karachi" },
}
local ROUTES = {
  "Chicago-Montreal-New York-London-Essen-Milan-Istanbul-Moscow-Tehran-Karachi-Riyadh-Cairo",
  "Chicago-Mexico City-Miami-Bogota-Lima-Mexico City", "Miami-New York-Madrid-London-Paris-Essen",
  "Bogota-Sao Paulo-Lagos-Kinshasa-Khartoum-Cairo-Algiers-Madrid-Sao Paulo", "Lagos-Khartoum",
  "Milan-Paris-Algiers-Istanbul-Baghdad-Tehran", "Cairo-Baghdad-Karachi",
}
local RATES, EPIDEMIC = { [0] = 2, 2, 3, 3, 4 }, {}

-- A city is in the current chain or search if it bears the current stamp.
local cities, named, stamp = {}, {}, 0
for colour, names in ipairs(REGIONS) do
  for _, name in ipairs(names) do
    named[name] = { colour = colour, links = {}, stamp = 0, first_step = false }
    cities[#cities + 1] = named[name]
  end
end
for _, route in ipairs(ROUTES) do
  local previous
  for name in route:gmatch("[^-]+") do
    local city = named[name]
    if previous then
      table.insert(city.links, previous)
      table.insert(previous.links, city)
    end
    previous = city
  end
end

-- The top of a pile is its end.
local threats, struck, cured, cures, outbreaks, epidemics

local function total(city) return city.cubes[1] + city.cubes[2] + city.cubes[3] end

local function infect(city, colour, n)
  if city.stamp == stamp then return end
  local wanted = city.cubes[colour] + n
  city.cubes[colour] = min(3, wanted)
  if wanted > 3 then
    outbreaks, city.stamp = outbreaks + 1, stamp
    for i = 1, #city.links do infect(city.links[i], colour, 1) end
  end
end

local function strike(city, n)
  stamp = stamp + 1
  infect(city, city.colour, n)
  struck[#struck + 1] = city
end

local function put_back()
  shuffle(struck)
  for i = #struck, 1, -1 do threats[#threats + 1], struck[i] = struck[i], nil end
end

local function strike_next(n)
  if #threats == 0 then put_back() end
  strike(remove(threats), n)
end

local function epidemic()
  epidemics = epidemics + 1
  if #threats > 0 then strike(remove(threats, 1), 3) end
  put_back()
end

local queue = {}
local function way_to_trouble(start)
  stamp = stamp + 1
  queue[1], start.stamp = start, stamp
  local head, tail = 1, 1
  while head <= tail do
    local city = queue[head]
    for i = 1, #city.links do
      local near = city.links[i]
      if near.stamp ~= stamp then
        near.stamp, near.first_step = stamp, city == start and near or city.first_step
        if total(near) >= 2 then return near.first_step end
        tail = tail + 1
        queue[tail] = near
      end
    end
    head = head + 1
  end
end

local function act(p)
  for colour = 1, 3 do
    if not cured[colour] and p.held[colour] >= p.needs then
      cured[colour], cures, p.held[colour] = true, cures + 1, 0
      for i = #p.hand, 1, -1 do
        if p.hand[i].colour == colour then remove(p.hand, i) end
      end
      return
    end
  end
  local step = total(p.city) < 2 and way_to_trouble(p.city)
  if step then
    p.city = step
  else
    local cubes, worst = p.city.cubes, 1
    for colour = 2, 3 do
      if cubes[colour] > cubes[worst] then worst = colour end
    end
    cubes[worst] = max(0, cubes[worst] - (cured[worst] and 3 or p.treats))
  end
end

local function keep(p, card)
  p.hand[#p.hand + 1], p.held[card.colour] = card, p.held[card.colour] + 1
  if #p.hand > 7 then
    local colour = remove(p.hand, 1).colour
    p.held[colour] = p.held[colour] - 1
  end
end

local function player(treats, needs, actions)
  return { treats = treats, needs = needs, actions = actions, city = named.Paris, hand = {}, held = { 0, 0, 0 } }
end

return function()
  local deck, turns = { EPIDEMIC, EPIDEMIC, EPIDEMIC, EPIDEMIC }, 0
  threats, struck, cured, cures, outbreaks, epidemics = {}, {}, { false, false, false }, 0, 0, 0
  for i, city in ipairs(cities) do
    city.cubes, threats[i] = { 0, 0, 0 }, city
    deck[#deck + 1] = city
    deck[#deck + 1] = city
  end
  shuffle(threats)
  shuffle(deck)
  for n = 3, 1, -1 do
    strike_next(n)
    strike_next(n)
  end
  local team = { player(3, 4, 4), player(1, 3, 4), player(1, 4, 5) }
  while outbreaks < 8 and #deck > 0 and cures < 3 do
    local p = team[turns % #team + 1]
    for _ = 1, p.actions do act(p) end
    for _ = 1, 2 do
      local card = remove(deck)
      if card == EPIDEMIC then epidemic() else keep(p, card) end
    end
    for _ = 1, RATES[epidemics] do strike_next(1) end
    turns = turns + 1
  end
  return 10 * cures + turns - 2 * outbreaks
end

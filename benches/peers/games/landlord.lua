-- The rules of landlord.dsl: what the first player is worth at the end.
local shuffle = require "shuffle"
local random, min = math.random, math.min

local function street(colour, price, rent) return { kind = "street", colour = colour, price = price, rent = rent } end
local function station() return { kind = "station", price = 200 } end
local function works() return { kind = "works", price = 150 } end
local function tax(amount) return { kind = "tax", amount = amount } end
local CARD, REST = { kind = "card" }, { kind = "rest" }

local board = {
  [0] = REST, street("brown", 60, 2), CARD, street("brown", 60, 4), tax(200),
  station(), street("sky", 100, 6), CARD, street("sky", 100, 6), street("sky", 120, 8),
  REST, street("pink", 140, 10), works(), street("pink", 140, 10), street("pink", 160, 12),
  station(), street("orange", 180, 14), CARD, street("orange", 180, 14), street("orange", 200, 16),
  REST, street("red", 220, 18), CARD, street("red", 220, 18), street("red", 240, 20),
  station(), street("yellow", 260, 22), street("yellow", 260, 22), works(), street("yellow", 280, 24),
  { kind = "police" }, street("green", 300, 26), street("green", 300, 26), CARD, street("green", 320, 28),
  station(), CARD, street("blue", 350, 35), tax(100), street("blue", 400, 50),
}
local deck = {
  { to = 0 }, { to = 5 }, { to = 39 }, { back = 3 }, { jail = true }, { pardon = true },
  { cash = 50 }, { cash = 150 }, { fine = 50 }, { per_house = 40 }, { from_each = 10 },
}
local JAIL, HOUSE_PRICE, RENT_FACTOR = 10, 100, { [0] = 1, 5, 15, 30, 40 }

local players, top_card
local land, move_to

local function can_spend(p, price) return p.cash - price >= p.reserve end

local function pay(p, amount, payee)
  local paid = min(amount, p.cash)
  p.cash = p.cash - paid
  if payee then payee.cash = payee.cash + paid end
  if paid < amount then
    for _, square in ipairs(p.deeds) do square.owner, square.houses = false, 0 end
    p.out, p.deeds, p.houses = true, {}, 0
  end
end

local function jail(p) p.at, p.jailed = JAIL, 3 end

local RENT = {
  street = function(s) return s.rent * RENT_FACTOR[s.houses] end,
  station = function(s) return 25 * 2 ^ (s.owner.owns.station - 1) end,
  works = function(s) return (random(6) + random(6)) * (s.owner.owns.works == 2 and 10 or 4) end,
}

local function visit(p, square)
  if not square.owner then
    if can_spend(p, square.price) then
      local group = square.colour or square.kind
      pay(p, square.price)
      square.owner, p.deeds[#p.deeds + 1], p.owns[group] = p, square, (p.owns[group] or 0) + 1
    end
  elseif square.owner ~= p then
    pay(p, RENT[square.kind](square), square.owner)
  end
end

local function draw_card(p)
  top_card = top_card % #deck + 1
  local card = deck[top_card]
  if card.to then move_to(p, card.to)
  elseif card.back then land(p, (p.at - card.back) % 40)
  elseif card.jail then jail(p)
  elseif card.pardon then p.pardons = p.pardons + 1
  elseif card.cash then p.cash = p.cash + card.cash
  elseif card.fine then pay(p, card.fine)
  elseif card.per_house then pay(p, card.per_house * p.houses)
  else
    for _, other in ipairs(players) do
      if other ~= p and not other.out then pay(other, card.from_each, p) end
    end
  end
end

local ON_LANDING = {
  street = visit, station = visit, works = visit, card = draw_card, police = jail,
  tax = function(p, square) pay(p, square.amount) end,
  rest = function() end,
}

function land(p, place)
  p.at = place
  ON_LANDING[board[place].kind](p, board[place])
end

function move_to(p, place)
  if place < p.at then p.cash = p.cash + 200 end
  land(p, place)
end

-- One house, on the street with the fewest, and of those the nearest to Go.
local function build(p)
  if not can_spend(p, HOUSE_PRICE) then return end
  local site
  for i = 1, #p.deeds do
    local s = p.deeds[i]
    if s.colour and s.houses < 4 and p.owns[s.colour] >= 2
      and (not site or s.houses < site.houses or s.houses == site.houses and s.place < site.place) then
      site = s
    end
  end
  if site then
    pay(p, HOUSE_PRICE)
    site.houses, p.houses = site.houses + 1, p.houses + 1
  end
end

local function take_turn(p)
  for throw = 1, 3 do
    local a, b = random(6), random(6)
    if p.jailed > 0 then
      if p.pardons > 0 then
        p.pardons = p.pardons - 1
      elseif a ~= b then
        p.jailed = p.jailed - 1
        break
      end
      p.jailed = 0
    end
    if a == b and throw == 3 then
      jail(p)
      break
    end
    move_to(p, (p.at + a + b) % 40)
    if a ~= b or p.jailed > 0 or p.out then break end
  end
  build(p)
end

local function new_player(reserve)
  return {
    cash = 1500, reserve = reserve, at = 0, jailed = 0, pardons = 0, out = false, deeds = {}, owns = {}, houses = 0,
  }
end

return function()
  for place = 0, 39 do
    local square = board[place]
    if square.price then square.owner, square.houses, square.place = false, 0, place end
  end
  shuffle(deck)
  players, top_card = { new_player(100), new_player(300), new_player(500) }, 0
  for _ = 1, 40 do
    for i = 1, #players do
      if not players[i].out then take_turn(players[i]) end
    end
    local left = 0
    for i = 1, #players do
      if not players[i].out then left = left + 1 end
    end
    if left == 1 then break end
  end
  local first = players[1]
  local worth = first.cash + HOUSE_PRICE * first.houses
  for _, square in ipairs(first.deeds) do worth = worth + square.price end
  return worth
end

-- The rules of crazy_eights.dsl: the first seat's penalty after four deals.
local shuffle = require "shuffle"
local random, min, remove = math.random, math.min, table.remove

local ACE, TWO, EIGHT, QUEEN, SEATS = 1, 2, 8, 12, 4
local PACK = {}
for suit = 1, 4 do
  for rank = 1, 13 do
    PACK[#PACK + 1] = { suit = suit, rank = rank, penalty = rank == EIGHT and 50 or min(rank, 10) }
  end
end

local hands, stock, pile, top, called, seat, direction

local function next_seat() return (seat - 1 + direction) % SEATS + 1 end
local function fits(card) return card.rank == EIGHT or card.suit == called or card.rank == top.rank end

local function suit_length(hand, suit)
  local n = 0
  for i = 1, #hand do
    if hand[i].suit == suit then n = n + 1 end
  end
  return n
end

-- The place of the first card that fits with the most merit, or nil if none fits.
local function best_by(hand, merit)
  local best, most = nil, -1
  for i = 1, #hand do
    if fits(hand[i]) then
      local value = merit(hand[i], hand)
      if value > most then best, most = i, value end
    end
  end
  return best
end

local function penalty(card) return card.penalty end
local function tame_penalty(card) return card.rank == EIGHT and 0 or card.penalty end
local function tame_length(card, hand) return card.rank == EIGHT and 0 or suit_length(hand, card.suit) end
local function nastiness(card) return (card.rank == TWO or card.rank == QUEEN) and 100 or tame_penalty(card) end

local function careless(hand)
  local pick, seen = nil, 0
  for i = 1, #hand do
    if fits(hand[i]) then
      seen = seen + 1
      if seen == 1 or random(seen) == 1 then pick = i end
    end
  end
  return pick
end
local function dumper(hand) return best_by(hand, penalty) end
local function planner(hand) return best_by(hand, tame_length) end
local function spoiler(hand) return best_by(hand, #hands[next_seat()] <= 3 and nastiness or tame_penalty) end
local STRATEGIES = { planner, careless, dumper, spoiler }

-- The pile does not hold the top card.
local function draw(hand)
  if #stock == 0 then stock, pile = shuffle(pile), stock end
  local card = remove(stock)
  hand[#hand + 1] = card
  return card
end

local function play(hand, place)
  pile[#pile + 1] = top
  top = remove(hand, place)
  called = top.suit
  if top.rank == EIGHT then
    local most = -1
    for suit = 1, 4 do
      local n = suit_length(hand, suit)
      if n > most then called, most = suit, n end
    end
  elseif top.rank == TWO then
    seat = next_seat()
    draw(hands[seat])
    draw(hands[seat])
  elseif top.rank == QUEEN then
    seat = next_seat()
  elseif top.rank == ACE then
    direction = -direction
  end
end

local function take_turn(hand)
  local place = STRATEGIES[seat](hand)
  if place then return play(hand, place) end
  for _ = 1, 3 do
    local card = draw(hand)
    if not card then return end
    if fits(card) then return play(hand, #hand) end
  end
end

local function one_deal(leader)
  hands, stock, pile = {}, {}, {}
  for i = 1, #PACK do stock[i] = PACK[i] end
  shuffle(stock)
  for i = 1, SEATS do
    hands[i] = {}
    for _ = 1, 7 do draw(hands[i]) end
  end
  top = remove(stock)
  called, seat, direction = top.suit, leader, 1
  for _ = 1, 200 do
    local hand = hands[seat]
    take_turn(hand)
    if #hand == 0 then break end
    seat = next_seat()
  end
  local total = 0
  for _, card in ipairs(hands[1]) do total = total + card.penalty end
  return total
end

return function()
  local total = 0
  for leader = 1, SEATS do total = total + one_deal(leader) end
  return total
end

-- The rules of baseball.dsl: the fantasy points of the player of the game.
-- Like the script, it writes the commentary as text and reads it back.
local random, max = math.random, math.max

local OUTCOMES = { "walks", "singles", "fans", "grounds", "flies", "doubles", "triples", "homers" }
local KINDS = { -- the odds of each outcome, out of 100
  runner = { odds = { 11, 20, 14, 27, 22, 4, 1, 1 }, steals = 0.75 },
  hitter = { odds = { 8, 18, 16, 24, 25, 6, 0, 3 } },
  slugger = { odds = { 11, 10, 27, 17, 23, 5, 0, 7 } },
  rookie = { odds = { 6, 13, 28, 26, 24, 3, 0, 0 }, steals = 0.6 },
}
local POINTS = { singles = 3, doubles = 5, triples = 8, homers = 10, walks = 2, scores = 2, steals = 5, fans = -1 }

local function club(name, order)
  local lineup = {}
  for kind in order:gmatch("%a+") do
    lineup[#lineup + 1] = { name = name .. "-" .. #lineup + 1, odds = KINDS[kind].odds, steals = KINDS[kind].steals }
  end
  return { name = name, lineup = lineup }
end
local away = club("Owls", "runner runner hitter slugger slugger hitter hitter rookie rookie")
local home = club("Herons", "runner hitter slugger slugger slugger hitter rookie rookie runner")

local lines, inning, batting, fielding, bases, outs

local function say(who, what)
  lines[#lines + 1] = (batting == away and "Top " or "Bottom ") .. inning .. ": " .. who.name .. " " .. what
end

local function review_pitcher()
  if fielding.relievers == 0 or fielding.faced < 5 then return end
  local runs = 0
  for i = max(1, #lines - 7), #lines do
    if lines[i]:find("scores", 1, true) then runs = runs + 1 end
  end
  if runs >= 3 then
    fielding.relievers, fielding.faced = fielding.relievers - 1, 0
    say(fielding, "change pitchers")
  end
end

local function score(runner)
  batting.runs = batting.runs + 1
  say(runner, "scores")
  review_pitcher()
end

local function advance(n)
  for base = 3, 1, -1 do
    local runner = bases[base]
    if runner then
      bases[base] = false
      if base + n > 3 then score(runner) else bases[base + n] = runner end
    end
  end
end

local function force(runner, base)
  if base > 3 then return score(runner) end
  if bases[base] then force(bases[base], base + 1) end
  bases[base] = runner
end

local function hit(n)
  return function(batter)
    advance(outs == 2 and n + 1 or n)
    if n == 4 then score(batter) else bases[n] = batter end
  end
end

local PLAYS = { singles = hit(1), doubles = hit(2), triples = hit(3), homers = hit(4) }

function PLAYS.walks(batter) force(batter, 1) end
function PLAYS.fans() outs = outs + 1 end

function PLAYS.flies()
  outs = outs + 1
  if outs < 3 and bases[3] and random(6) >= 3 then
    score(bases[3])
    bases[3] = false
  end
end

function PLAYS.grounds()
  outs = outs + 1
  if outs < 3 and bases[1] and random(6) >= 4 then
    say(bases[1], "is forced out")
    bases[1], outs = false, outs + 1
  end
  if outs < 3 then advance(1) end
end

local function try_steal()
  local runner = bases[1]
  if not runner or bases[2] or not runner.steals or random(6) < 5 then return end
  bases[1] = false
  if random() < runner.steals then
    bases[2] = runner
    say(runner, "steals second")
  else
    outs = outs + 1
    say(runner, "is caught stealing")
  end
end

-- Tiredness adds to the odds of the first two outcomes.
local function outcome(odds, tired)
  local roll = random(100 + 2 * tired)
  for i = 1, #odds do
    roll = roll - odds[i] - (i <= 2 and tired or 0)
    if roll <= 0 then return OUTCOMES[i] end
  end
end

local function at_bat()
  local batter = batting.lineup[batting.up]
  local play = outcome(batter.odds, max(0, fielding.faced - 18))
  batting.up, fielding.faced = batting.up % 9 + 1, fielding.faced + 1
  say(batter, play)
  PLAYS[play](batter)
end

local function half_inning(side, other)
  batting, fielding, bases, outs = side, other, { false, false, false }, 0
  while outs < 3 and not (inning >= 9 and side == home and home.runs > away.runs) do
    try_steal()
    if outs < 3 then at_bat() end
  end
end

local function most_points()
  local points, most = {}, -math.huge
  for i = 1, #lines do
    local who, what = lines[i]:match(": (%S+) (%S+)")
    points[who] = (points[who] or 0) + (POINTS[what] or 0)
  end
  for _, n in pairs(points) do most = max(most, n) end
  return most
end

return function()
  lines, inning = {}, 0
  for _, side in ipairs { away, home } do side.runs, side.up, side.faced, side.relievers = 0, 1, 0, 3 end
  while inning < 9 or away.runs == home.runs do
    inning = inning + 1
    half_inning(away, home)
    half_inning(home, away)
  end
  return most_points()
end

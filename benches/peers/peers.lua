-- The workloads for LuaJIT and Lua 5.4: luajit peers.lua WORKLOAD SIZE
local random, floor, ceil, min = math.random, math.floor, math.ceil, math.min

local function mean(size, trial)
  local sum = 0
  for _ = 1, size do sum = sum + trial() end
  return sum / size
end

local function spin(size)
  local faces = { "nisht", "halb", "gants", "shtel ayn" }
  local shown = { nisht = 0, halb = 0, gants = 0, ["shtel ayn"] = 0 }
  for _ = 1, size do
    local face = faces[random(4)]
    shown[face] = shown[face] + 1
  end
  return shown.halb / size
end

local function pool(size)
  local sum = 0
  for _ = 1, size do
    local w, x, y, z = random(6), random(6), random(6), random(6)
    sum = sum + (w + x + y + z - min(w, x, y, z))
  end
  return sum / size
end

local function game()
  local seats, ante = 4, 3
  local coins, pot = { 10, 10, 10, 10 }, 0
  for _ = 1, 100 do
    for seat = 1, seats do
      if pot == 0 then
        for other = 1, seats do coins[other] = coins[other] - ante end
        pot = seats * ante
      end
      local face = random(4)
      if face == 1 then
        local half = floor((pot + 1) / 2)
        coins[seat], pot = coins[seat] + half, pot - half
      elseif face == 2 then
        coins[seat], pot = coins[seat] + pot, 0
      elseif face == 3 then
        coins[seat], pot = coins[seat] - ante, pot + ante
      end
    end
  end
  return coins[1]
end

local function log(turns)
  local names = { "halb", "ganz", "shtel ayn", "nisht" }
  local coins, pot, lines = { 10, 10, 10, 10 }, 0, {}
  for turn = 1, turns do
    for seat = 1, 4 do
      local antes = pot == 0
      if antes then
        for other = 1, 4 do coins[other] = coins[other] - 3 end
        pot = 12
      end
      local face = random(4)
      local gain = face == 1 and floor((pot + 1) / 2) or face == 2 and pot or face == 3 and -3 or 0
      coins[seat], pot = coins[seat] + gain, pot - gain
      local balances = pot + coins[1] + coins[2] + coins[3] + coins[4] == 40
      lines[#lines + 1] = "Turn=" .. turn .. ", round=" .. seat - 1 .. ", ante=" .. tostring(antes)
        .. ", result=" .. names[face] .. ", players=[" .. table.concat(coins, ",") .. "], pot=" .. pot
        .. ", zerosum=" .. tostring(balances) .. "\n"
    end
  end
  return #table.concat(lines) / turns
end

local function craps()
  local first = random(6) + random(6)
  if first == 2 or first == 3 or first == 12 then return 0 end
  if first == 7 or first == 11 then return 1 end
  while true do
    local throw = random(6) + random(6)
    if throw == 7 then return 0 end
    if throw == first then return 1 end
  end
end

-- The best two of up to three dice, without a table. A die that was not rolled is 0.
local function best_two(dice)
  local best, second = 0, 0
  for _ = 1, dice do
    local die = random(6)
    if die > best then best, second = die, best elseif die > second then second = die end
  end
  return best, second
end

local function risk()
  local attackers, defenders = 10, 10
  while attackers > 0 and defenders > 0 do
    local attack, next_attack = best_two(min(3, attackers))
    local defence, next_defence = best_two(min(2, defenders))
    if attack > defence then defenders = defenders - 1 else attackers = attackers - 1 end
    if next_attack > 0 and next_defence > 0 then
      if next_attack > next_defence then defenders = defenders - 1 else attackers = attackers - 1 end
    end
  end
  return attackers > 0 and 1 or 0
end

local jumps = {
  [1] = 38, [4] = 14, [9] = 31, [21] = 42, [28] = 84, [36] = 44, [51] = 67, [71] = 91, [80] = 100,
  [16] = 6, [47] = 26, [49] = 11, [56] = 53, [62] = 19, [64] = 60, [87] = 24, [93] = 73, [95] = 75,
  [98] = 78,
}

local function chutes()
  local squares = { 0, 0 }
  while true do
    for player = 1, 2 do
      local reached = squares[player] + random(6)
      if reached <= 100 then squares[player] = jumps[reached] or reached end
      if squares[player] == 100 then return player == 1 and 1 or 0 end
    end
  end
end

local function last()
  local coins, playing = { 5, 5, 5, 5 }, { true, true, true, true }
  local left, pot, turn = 4, 0, 1
  while true do
    if pot == 0 then
      for seat = 1, 4 do
        if coins[seat] > 0 then
          coins[seat], pot = coins[seat] - 1, pot + 1
        elseif playing[seat] then
          playing[seat], left = false, left - 1
        end
      end
    end
    if left == 1 then return playing[1] and 1 or 0 end
    while not playing[turn] do turn = turn % 4 + 1 end
    local face = random(4)
    if face == 1 then
      coins[turn], pot = coins[turn] + pot, 0
    elseif face == 2 then
      local half = ceil(pot / 2)
      coins[turn], pot = coins[turn] + half, pot - half
    elseif face == 3 and coins[turn] > 0 then
      coins[turn], pot = coins[turn] - 1, pot + 1
    elseif face == 3 then
      playing[turn], left = false, left - 1
    end
    turn = turn % 4 + 1
  end
end

local function calls(k)
  if k < 2 then return k end
  return calls(k - 1) + calls(k - 2)
end

local whole = { spin = spin, pool = pool, log = log, calls = calls }
local trials = { game = game, craps = craps, risk = risk, chutes = chutes, last = last }
local name, size = arg[1], tonumber(arg[2])
print(whole[name] and whole[name](size) or mean(size, trials[name]))

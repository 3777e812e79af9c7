-- The rules of battleship.dsl: the winner's unhit ship squares, negative if the second player wins.
local random, remove = math.random, table.remove

local SIZE, FLEET = 10, { 5, 4, 3, 3, 2 }
local DOWN, ACROSS = { 0, 1, 0, -1 }, { 1, 0, -1, 0 }

local function blank()
  local grid = {}
  for row = 1, SIZE do
    local line = {}
    for column = 1, SIZE do line[column] = false end
    grid[row] = line
  end
  return grid
end

local function inside(row, column) return row >= 1 and row <= SIZE and column >= 1 and column <= SIZE end
local function untried(chart, row, column) return inside(row, column) and not chart[row][column] end

local function place(sea, ship)
  local row, column, heading = random(SIZE), random(SIZE), random(2)
  local down, across = DOWN[heading], ACROSS[heading]
  for i = 0, FLEET[ship] - 1 do
    if not untried(sea, row + i * down, column + i * across) then return place(sea, ship) end
  end
  for i = 0, FLEET[ship] - 1 do sea[row + i * down][column + i * across] = ship end
end

-- Lists of squares, which are used again for each shot.
local function squares() return { n = 0, rows = {}, columns = {} } end
local open, beside, in_line = squares(), squares(), squares()

local function add(list, row, column)
  local n = list.n + 1
  list.n, list.rows[n], list.columns[n] = n, row, column
end

local function choose(list)
  local i = random(list.n)
  return list.rows[i], list.columns[i]
end

-- With a stride of 2, only the black squares.
local function find_open(chart, stride)
  open.n = 0
  for row = 1, SIZE do
    local line = chart[row]
    for column = 1 + (row - 1) % stride, SIZE, stride do
      if not line[column] then add(open, row, column) end
    end
  end
end

local function room(chart, row, column)
  local total = 0
  for way = 1, 4 do
    for i = 1, 3 do
      if not untried(chart, row + i * DOWN[way], column + i * ACROSS[way]) then break end
      total = total + 1
    end
  end
  return total
end

local function chequers(chart)
  find_open(chart, 2)
  if open.n == 0 then find_open(chart, 1) end
  return choose(open)
end

local function open_water(chart)
  find_open(chart, 1)
  local most, best_row, best_column = -1, 0, 0
  for _ = 1, 4 do
    local row, column = choose(open)
    local value = room(chart, row, column)
    if value > most then most, best_row, best_column = value, row, column end
  end
  return best_row, best_column
end

local function aim(me)
  local chart = me.chart
  beside.n, in_line.n = 0, 0
  for i = 1, #me.wounds do
    local wound = me.wounds[i]
    for way = 1, 4 do
      local row, column = wound.row + DOWN[way], wound.column + ACROSS[way]
      if untried(chart, row, column) then
        add(beside, row, column)
        local back_row, back_column = wound.row - DOWN[way], wound.column - ACROSS[way]
        if inside(back_row, back_column) and chart[back_row][back_column] == "hit" then add(in_line, row, column) end
      end
    end
  end
  if in_line.n > 0 then return choose(in_line) end
  if beside.n > 0 then return choose(beside) end
  return me.search(chart)
end

local function fire(me, enemy)
  local row, column = aim(me)
  local ship, wounds = enemy.sea[row][column], me.wounds
  me.chart[row][column] = ship and "hit" or "miss"
  if not ship then return end
  wounds[#wounds + 1] = { ship = ship, row = row, column = column }
  enemy.afloat[ship], enemy.strength = enemy.afloat[ship] - 1, enemy.strength - 1
  if enemy.afloat[ship] == 0 then
    for i = #wounds, 1, -1 do
      if wounds[i].ship == ship then remove(wounds, i) end
    end
  end
end

local function admiral(search)
  local p = { search = search, sea = blank(), chart = blank(), afloat = {}, strength = 0, wounds = {} }
  for ship, length in ipairs(FLEET) do
    place(p.sea, ship)
    p.afloat[ship], p.strength = length, p.strength + length
  end
  return p
end

return function()
  local red, blue = admiral(chequers), admiral(open_water)
  local me, enemy = red, blue
  while me.strength > 0 do
    fire(me, enemy)
    me, enemy = enemy, me
  end
  return red.strength - blue.strength
end

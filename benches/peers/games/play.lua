-- Prints the mean result of COUNT games. Each game is a file beside this one that returns a function.
-- Usage: luajit play.lua GAME COUNT
local name, count = arg[1], tonumber(arg[2] or "")
if not name or not count or count < 1 then
  io.stderr:write("usage: play.lua GAME COUNT\n")
  os.exit(2)
end
package.path = (arg[0]:match("^.*/") or "") .. "?.lua"
local play = require(name)
math.randomseed(1)
local total = 0
for _ = 1, count do total = total + play() end
print(string.format("%f", total / count))

local random = math.random

-- Shuffles a list in place, and returns it.
return function(list)
  for i = #list, 2, -1 do
    local j = random(i)
    list[i], list[j] = list[j], list[i]
  end
  return list
end

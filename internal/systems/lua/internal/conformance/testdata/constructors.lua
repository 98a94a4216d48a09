local function one() return 1 end
local function two() return 51, 52 end
local function none() end
show(#{ "a", "b", n = one() }, #{ two(), two() }, #{ (two()) }, #{ none() }, #{ two(), n = 1 })
show(#{ 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30,
  31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, two() })
show(unpack{ [1] = "key", "element", [2] = "second" })
show(unpack({ nil, nil, 3 }))
do local t = { 1 }; t = { t[1], t }; show(t[1], #t[2]) end

local t = { 1, 2, 3 }
table.remove(t, 0); show(table.concat(t))
table.remove(t, nil); show(table.concat(t))
show(table.remove({}), table.remove(t, 7))
table.insert(t, 0, "z"); show(t[0], t[1], t[2], t[3])
t = { 3, 1, 2 }; table.sort(t, nil); show(table.concat(t))
show(table.maxn{ [1.5] = 1, [2 ^ 30] = 2 }, table.concat({ [0] = "a", "b" }, "", 0, 1))
try(table.setn, {}, 1)
try(table.sort, { {}, {} })
try(next, {}, "absent")

-- A table may be emptied while it is gone through.
t = { 1, 2, 3, a = 1, b = 2, [0] = 3 }
local seen = 0
for k in pairs(t) do t[k] = nil; seen = seen + 1 + #t * 0 end
show(seen, next(t))
t, seen = { 1, 2, 3, a = 1 }, 0
for k in pairs(t) do if k == 3 then table.remove(t); table.remove(t) end; seen = seen + 1 end
show(seen)

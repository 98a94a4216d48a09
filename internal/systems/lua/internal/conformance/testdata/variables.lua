-- Assignments, scopes and closures.
do local a, b = 1, 2; a, b = b, a; show(a, b) end
do local i, t = 1, {}; i, t[i] = 2, 9; show(t[1], t[2]) end
do local t = {}; local u = t; t.x, t = 1, 2; show(u.x, t) end
do local a, b = nil, 2; a = (b or a) and a; show(a) end
do local a, b = 1, false; a = b or a + 1; b = a and b; show(a, b) end
show((function(s) local k = 5; s = s .. k; s = s:rep(2); return s .. k end)("a"))
show((function(a, b) b = tostring(a); return a, b end)(1, 2))
show((function(a, ...) local b, c = 2, 3; a = ...; return a, b, c end)(1, 9))

do -- A local function sees itself, and a function that is assigned to a local does not.
  local function f() return "outer" end
  local n = 0
  local f = function() n = n + 1; if n > 1 then return "inner" end return f() end
  show(f())
  local function g(k) if k == 0 then return "end" end return g(k - 1) end
  show(g(100000))
end

do -- Each way out of a loop leaves closures their own variables.
  local f
  while true do if true then local v = 10; f = function() return v end; break end end
  local a, b = 1, 2
  show(f())
  local all = {}
  for i = 1, 5 do local j = i * 2; all[i] = function() j = j + 1; return i, j end; if i == 3 then break end end
  local i = 0
  repeat local k = i; all[#all + 1] = function() return k end; i = i + 1 until k == 2
  for _, v in ipairs{ "a", "b" } do all[#all + 1] = function() return v end end
  for _, each in ipairs(all) do show(each()) show(each()) end
end

do local n = 0; local function f() n = n + 1 end; pcall(error, "x"); f(); show(n) end
do local f; pcall(function() local v = 5; f = function() return v end; error("x") end); pcall(show, 1, 2, 3); show(f()) end

for i = "1", "3", "2" do show(i) end
for i = #"abc", -#{ 1 }, -2 do show(i) end
for i = 1, 0 do show(i) end
for i = 1, 2, 0.25 do show(i) end
for i = 3, 1, -1 do local j = i; i = 10; show(j) end
do local i = 2; for i = i, i + 1 do show(i) end end
do local a, b, c = 1, 2, 3 end
for k in function(s, c) show(s, c) end do end

show((function(...) return arg.n, arg[1], arg[3] end)(1, nil, 3))
show((function(...) local a = ...; return arg end)(1))
show((function(...) return select("#", ...), select(-1, ...) end)(nil, nil, 4))

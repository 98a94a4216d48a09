local function f() error("x", 2) end
local function g()
  f()
end
try(g)
try(f)
try(function() return f() end)
try(function() local function h() error("x", 3) end; local function i() h() end
  i() end)
show(pcall(function() error("beyond pcall", 3) end))
try(error, "bare"); try(error); try(error, nil); try(error, "100%d", 0)
try(function() error(12) end); try(function() error(12, 0) end); try(function() error(true) end)
try(function() assert(false) end); try(function() assert(nil, "why %s") end); try(assert); show(assert(1, 2, 3))
show(xpcall(function() error("a", 0) end, function(e) return e .. "!", 2 end))
show(xpcall(error, function() end))
show(xpcall(function() return 1, 2 end, error))
try(nil); try({})

local up, t = nil, { s = "x" }
for _, mistake in ipairs{
  function() return missing.x end,
  function() local a; a.x = 1 end,
  function() return up.x end,
  function() return t.a.b end,
  function() return t[1][2] end,
  function() missing() end,
  function() t.f() end,
  function() t:m() end,
  function() return t() end,
  function() up:m() end,
  function() t.s:m() end,
  function() return up + 1 end,
  function() return 1 - t end,
  function() return t.s * 2 end,
  function() return "1" / t.a end,
  function() local a = {}; return 1 % a end,
  function() return -t end,
  function() return -t.s end,
  function() return #missing end,
  function() return #5 end,
  function() return "a" .. up .. "b" end,
  function() local a = true; return "a" .. "b" .. a end,
  function() return t < t end,
  function() return 1 > "2" end,
  function() return up <= 1 end,
  function() t[nil] = 1 end,
  function() t[0 / 0] = 1 end,
  function() for _ = up, 1 do end end,
  function() for _ = 1, "x" do end end,
  function() for _ = 1, 2, t do end end,
  function() for _ in t do end end,
  function() for _ in pairs(up) do end end,
  function() return setmetatable({}, { __index = 1 }).x end,
  function() local a = {}; setmetatable(a, { __index = a }); return a.x end,
  function() t.s:rep() end,
  function() local o = { rep = string.rep }; o:rep(1) end,
  function() math.floor("x") end,
  function() setmetatable(1, {}) end,
  function() setmetatable({}) end,
  function() setmetatable(setmetatable({}, { __metatable = 1 }), {}) end,
  function() return ("%d"):format() end,
  function() return ("%100d"):format(1) end,
} do
  try(mistake)
end

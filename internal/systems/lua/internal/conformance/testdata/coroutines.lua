local yield, resume, create, wrap, status = coroutine.yield, coroutine.resume, coroutine.create, coroutine.wrap,
  coroutine.status

local c = wrap(function() local a, b = yield(); show(a, b); local x = yield(); local y; show(x, y, yield()) end)
c(); c(7); c(1, 2, 3); c(4, 5)
try(c)

c = create(function(...) return yield(...) end)
show(resume(c, 1, 2)); show(status(c)); show(resume(c, 3, 4)); show(status(c)); show(resume(c))

c = create(function() local function f() return yield(1) end; local a, b = f(); return b, a end)
show(resume(c)); show(resume(c, "a"))

local outer
outer = create(function()
  show(status(outer), coroutine.running() == outer, resume(outer))
  show(pcall(function() return coroutine.running() == outer, status(outer) end))
  show(resume(create(function() return status(outer), resume(outer) end)))
  show(pcall(function() resume(create(function() end)) end))
  show(status(outer))
end)
show(resume(outer))
show(coroutine.running(), pcall(coroutine.running))

-- A yield cannot cross a pcall, a metamethod, an iterator or a library function.
try(yield)
for _, body in ipairs{
  function() return pcall(yield) end,
  function() return setmetatable({}, { __index = function() return yield() end }).x end,
  function() for _ in function() yield() end do end end,
  function() table.sort({ 1, 2 }, function() yield() end) end,
  function() return ("a"):gsub(".", yield) end,
  function() return "a" .. setmetatable({}, { __concat = yield }) end,
  function() return setmetatable({}, { __call = function(_, v) return yield(v) end })("through __call") end,
  function() local t; return t.x end,
  function() error({}) end,
  function() error("above", 2) end,
} do
  c = create(body)
  show(resume(c))
  show(status(c))
end
try(function() wrap(function() error("inner") end)() end)
try(create, 1)
try(resume, 1)

do -- The closures of a coroutine outlive it.
  local get
  c = create(function() local v = 1; get = function() v = v + 1; return v end; yield(); show(v); error("x") end)
  resume(c); get(); resume(c); show(get())
end

-- The rules of the game. Change one and save: it takes effect at once, and the balls stay where they are.

molt.component("Ball", { lives = molt.field("int", 3) })
molt.resource("Score", { bounces = 0, popped = 0 })
molt.resource("Rules", { balls = 12, speed = 4, speed_up = 1.2 }):range("balls", 0, 500):reset_on_reload()

local colours = { { 0.95, 0.3, 0.25 }, { 0.95, 0.75, 0.2 }, { 0.3, 0.8, 0.5 } } -- by lives left

local function serve(rules)
  local angle = molt.random.range(0, 2 * math.pi)
  molt.spawn{
    Ball = {},
    Velocity = { x = math.cos(angle) * rules.speed, y = math.sin(angle) * rules.speed },
    ["molt::Transform"] = { scale = { 0.5, 0.5, 0.5 } },
    ["molt::Shape"] = { kind = "sphere", color = colours[3] },
  }
end

molt.startup("set_stage", function()
  molt.spawn{ ["molt::Camera"] = { projection = "orthographic" }, ["molt::Transform"] = { position = { z = 10 } } }
  molt.spawn{ ["molt::Light"] = {} }
end)

molt.system("refill", { "Res<const Rules>", "Query<With<Ball>>" }, function(rules, balls)
  if #balls < rules.balls or molt.input.pressed("space") then serve(rules) end
end)

molt.system("wear_out", { "Events<Bounce>", "Query<Ball, Velocity, molt::Shape>", "Res<Score>", "Res<const Rules>" },
  function(bounces, balls, score, rules)
    for _, bounce in ipairs(bounces) do
      local ball, velocity, shape = balls:get(bounce.ball)
      if ball and ball.lives > 0 then
        score.bounces = score.bounces + 1
        ball.lives = ball.lives - 1
        velocity.x, velocity.y = velocity.x * rules.speed_up, velocity.y * rules.speed_up
        if ball.lives == 0 then
          score.popped = score.popped + 1
          molt.despawn(bounce.ball)
        else
          shape.color = colours[math.min(ball.lives, #colours)]
        end
      end
    end
  end)

molt.post_update("show", { "Res<const Score>", "Res<const Arena>" }, function(score, arena)
  molt.draw.rect({ z = -1 }, { 2 * arena.half_width + 0.5, 2 * arena.half_height + 0.5 }, { 0.13, 0.15, 0.2 })
  molt.draw.text({ 16, 16 }, ("%d bounces, %d popped. Space serves a ball."):format(score.bounces, score.popped))
end)

# Each name asks for the first of its moves that the scene has. Button 3 is the one held to gesture.
format: 1
gestures:
  right: right
  left: left
  up: fetch
  down: drop
  circle_clockwise: flip
  circle_counterclockwise: twist
  square_clockwise: [right_knee, right_outside]
  square_counterclockwise: [left_knee, left_outside]
  up_right: right_instep
  up_left: left_instep
  right_down: right_outside
  left_down: left_outside
  vee_right: right_inside
  vee_left: left_inside
  peak_right: [head, right_instep]
  peak_left: [head, left_instep]
  s_down: turn_around
  z_down: punch
  s_up: jump
  # Every shipped gesture has its move, so these two are for gestures that you teach under their names.
  pass: pass
  shoot: shoot
buttons: {0: fetch, 1: drop, 2: flip, 4: left, 5: right, 6: turn_left, 7: turn_right, 8: walk, 9: stand, 10: shoot, 11: pass}
pushes: {z_up: back}

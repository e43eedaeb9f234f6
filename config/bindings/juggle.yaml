# Each name asks for the first of its moves that the takes have. Button 3 is the one held to gesture.
format: 1
gestures:
  right: right
  left: left
  up: [instep, left]
  down: [inside, right]
  circle_clockwise: right_heel
  circle_counterclockwise: left_heel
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
  s_down: heel
  z_down: outside
  s_up: [knee, instep]
buttons: {0: instep, 1: inside, 2: heel, 4: left, 5: right, 6: left_outside, 7: right_outside, 8: instep, 9: inside,
  10: head, 11: chest, 12: stall}
pushes: {z_up: back}

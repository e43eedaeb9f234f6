# Each name asks for the first of its moves that the scene has. Button 3 is the one held to gesture.
format: 1
gestures:
  right: pass
  left: pass
  up: [lob, chest_pass]
  down: [bounce_pass, pass]
  circle_clockwise: pass
  circle_counterclockwise: pass
  square_clockwise: [right_knee, right_behind_back]
  square_counterclockwise: [left_knee, left_behind_back]
  up_right: [lob, chest_pass]
  up_left: [lob, chest_pass]
  right_down: [bounce_pass, pass]
  left_down: [bounce_pass, pass]
  vee_right: [right_instep, left_crossover]
  vee_left: [left_instep, right_crossover]
  peak_right: [head, left_between_legs]
  peak_left: [head, right_between_legs]
  s_down: pass
  z_down: pass
  s_up: [lob, chest_pass]
buttons: {0: pass, 1: [lob, bounce_pass], 2: pass, 4: fetch, 5: drop, 8: [lob, chest_pass], 9: [bounce_pass, pass], 10: shoot, 11: pass}
pushes: {z_up: back}

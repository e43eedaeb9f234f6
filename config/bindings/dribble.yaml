# Each name asks for the first of its moves that the takes have. Button 3 is the one held to gesture.
format: 1
gestures:
  right: right
  left: left
  up: dribble
  down: dribble
  circle_clockwise: right_behind_back
  circle_counterclockwise: left_behind_back
  square_clockwise: behind_back
  square_counterclockwise: between_legs
  up_right: right_dribble
  up_left: left_dribble
  right_down: right_dribble
  left_down: left_dribble
  vee_right: left_crossover
  vee_left: right_crossover
  peak_right: left_between_legs
  peak_left: right_between_legs
  s_down: crossover
  z_down: crossover
  s_up: between_legs
buttons: {0: dribble, 1: crossover, 2: between_legs, 4: left, 5: right, 6: left, 7: right, 8: behind_back, 9: dribble}
pushes: {z_up: back}

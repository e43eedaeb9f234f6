format: 1
gestures:
  right: turn_right
  left: turn_left
  up: walk
  down: stand
  circle_clockwise: [flip, turn_around]
  circle_counterclockwise: [twist, turn_around]
  square_clockwise: [double_flip, stand]
  square_counterclockwise: [double_twist, stand]
  up_right: [run, walk]
  up_left: [run, walk]
  right_down: [backward, stand]
  left_down: [backward, stand]
  vee_right: [right_punch, walk]
  vee_left: [left_punch, walk]
  peak_right: [jump, walk]
  peak_left: [jump, walk]
  s_down: turn_around
  z_down: [kick, stand]
  s_up: [spin_kick, walk]
buttons: {0: punch, 1: flip, 2: jump, 4: run, 5: backward, 6: turn_left, 7: turn_right, 8: walk, 9: stand}
pushes: {z_up: back}

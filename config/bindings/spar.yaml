format: 1
gestures:
  right: [right_punch, right_kick]
  left: [left_punch, left_kick]
  up: [jump, kick]
  down: guard
  circle_clockwise: [flip, kick, punch]
  circle_counterclockwise: [twist, kick, punch]
  square_clockwise: [double_flip, kick, punch]
  square_counterclockwise: [double_twist, kick, punch]
  up_right: [right_kick, right_punch]
  up_left: [left_kick, left_punch]
  right_down: [right_punch, right_kick]
  left_down: [left_punch, left_kick]
  vee_right: [right_punch, right_kick]
  vee_left: [left_punch, left_kick]
  peak_right: [right_kick, right_punch]
  peak_left: [left_kick, left_punch]
  s_down: [spin_kick, kick, punch]
  z_down: [punch, kick]
  s_up: [cartwheel, spin_kick, kick, punch]
buttons: {0: left_kick, 1: right_kick, 2: spin_kick, 4: double_flip, 5: twist, 6: left_punch, 7: right_punch, 8: jump, 9: flip}
pushes: {z_up: back}

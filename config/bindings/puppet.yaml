format: 1
gestures:
  right: wave
  left: reach
  up: cheer
  down: sit
  circle_clockwise: dance_b
  circle_counterclockwise: dance_b
  square_clockwise: walk
  square_counterclockwise: walk
  up_right: wave
  up_left: reach
  right_down: hang
  left_down: hang
  vee_right: kick
  vee_left: kick
  peak_right: cheer
  peak_left: cheer
  s_down: sit
  z_down: hang
  s_up: walk
buttons: {0: wave, 1: reach, 2: dance_b, 4: walk, 5: hang, 6: kick, 7: wave, 8: cheer, 9: sit}
pushes: {z_up: back}

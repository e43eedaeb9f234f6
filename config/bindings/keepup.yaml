# A gesture's power scales the change of height, and the height of a serve. Button 3 is the one held to gesture.
format: 1
gestures:
  up: higher
  down: lower
  left: left
  right: right
  circle_clockwise: serve
  circle_counterclockwise: serve
  square_clockwise: stop
  square_counterclockwise: stop
  s_up: higher
  z_up: higher
  s_down: lower
  z_down: lower
  up_left: left
  left_down: left
  vee_left: left
  peak_left: left
  up_right: right
  right_down: right
  vee_right: right
  peak_right: right
buttons: {0: serve, 1: stop, 2: serve, 4: higher, 5: lower, 6: left, 7: right, 8: higher, 9: lower, 10: stop}

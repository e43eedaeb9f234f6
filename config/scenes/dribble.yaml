description: Dribble a basketball
nodes: [animator, selector, recognizer, ball, avatar_publisher, markers]
sensors: {demo: demo, wiimote: wiimote, phone: phone, keyboard: keyboard, file: imu_recording}
inputs: [imu/data_raw, joy, move, command, push]
ignores: [height, twist_stamped]
parameters:
  sport: dribble

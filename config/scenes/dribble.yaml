format: 1
description: Dribble a basketball
players:
  player: {at: [0, 0], facing: 0, skills: [basketball]}
balls: [{kind: basketball}]
nodes: [animator, selector, recognizer, ball, avatar_publisher, markers]
sensors: {demo: demo, wiimote: wiimote, phone: phone, keyboard: keyboard, file: imu_recording}
inputs: [imu/data_raw, joy, move, command, push]
bindings: dribble

format: 1
description: Keep a football in the air
players:
  player: {at: [0, 0], facing: 0, skills: [football]}
balls: [{kind: football}]
nodes: [animator, selector, recognizer, ball, avatar_publisher, markers]
sensors: {demo: demo, wiimote: wiimote, phone: phone, keyboard: keyboard, file: imu_recording}
inputs: [imu/data_raw, joy, move, command, push]
bindings: juggle

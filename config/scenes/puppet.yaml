format: 1
description: Lead a body on strings
players:
  player: {at: [0, 0], facing: 0, skills: [puppet]}
nodes: [animator, recognizer, avatar_publisher, markers]
sensors: {demo: demo, wiimote: wiimote, phone: phone, keyboard: keyboard, file: imu_recording}
inputs: [imu/data_raw, joy, move, command, push]
bindings: puppet

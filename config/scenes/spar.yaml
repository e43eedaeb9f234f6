format: 1
description: Punch, kick and flip on command
players:
  player: {at: [0, 0], facing: 0, skills: [sparring]}
nodes: [animator, rival, rival_publisher, recognizer, avatar_publisher, markers]
sensors: {demo: demo, wiimote: wiimote, phone: phone, keyboard: keyboard, file: imu_recording}
inputs: [imu/data_raw, joy, move, command, push]
bindings: spar

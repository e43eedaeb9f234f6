format: 1
description: Two players pass a ball to each other
players:
  one:
    at: [0, 0]
    facing: 0
    skeleton: standard
    skills: &skills
      kicking: {}
      football: {}
      court: {}
      basketball: {motion: "", bones: "", contacts: ""}
  two: {at: [6, 0], facing: 180, skeleton: standard, skills: *skills}
balls: [{kind: football, at: [0.8, 0]}]
nodes: [animator, selector, recognizer, ball, avatar_publisher, markers]
sensors: {demo: demo, wiimote: wiimote, phone: phone, keyboard: keyboard, file: imu_recording}
inputs: [imu/data_raw, joy, move, command, push, path]
bindings: rally

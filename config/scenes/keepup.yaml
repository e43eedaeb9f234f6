format: 1
description: A robot keeps a ball up, in physics
nodes: [controller, simulator, ball_tracker, selector, recognizer, robot_publisher, markers]
sensors: {demo: demo, wiimote: wiimote, phone: phone, keyboard: keyboard, file: imu_recording}
inputs: [imu/data_raw, joy, move, command, push]
parameters: {sensor: none}
bindings: keepup

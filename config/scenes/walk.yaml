format: 1
description: Walk a drawn path, or be steered
players:
  player: {at: [0, 0], facing: 0, skills: [locomotion]}
nodes: [animator, recognizer, ball, avatar_publisher, markers]
sensors: {demo: demo, wiimote: wiimote, phone: phone, keyboard: keyboard, file: imu_recording}
inputs: [imu/data_raw, joy, move, command, push, path, goal_pose, cmd_vel]
bindings: walk

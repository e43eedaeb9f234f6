format: 1
description: Every skill in one place, with a ball on the floor
players:
  player:
    at: [0, 0]
    facing: 0
    skeleton: standard  # The hands and touch need it.
    # An option that is written here is fixed. The others are launch arguments.
    skills:
      locomotion: {motion: "", map: "", source_fps: 0, dribble: false}
      football: {}
      basketball: {motion: "", bones: "", contacts: ""}
      kicking: {}
      court: {}
      hands: {}
      touch: {motion: ""}
      puppet: {motion: ""}
balls: [{kind: football, at: [2, 0]}]
nodes: [animator, selector, recognizer, ball, avatar_publisher, markers]
sensors: {demo: demo, wiimote: wiimote, phone: phone, keyboard: keyboard, file: imu_recording}
inputs: [imu/data_raw, joy, move, command, push, path, goal_pose, cmd_vel, tracked_hands, touches]
bindings: play

description: Punch, kick and flip on command
nodes: [graph_animator, rival, rival_publisher, recognizer, avatar_publisher, markers]
sensors: {demo: demo, wiimote: wiimote, phone: phone, keyboard: keyboard, file: imu_recording}
inputs: [imu/data_raw, joy, move, command, push]
ignores: [path, dribble, twist_stamped]
parameters: {spar: true}

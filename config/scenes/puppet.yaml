description: Lead a body on strings
nodes: [puppet_animator, recognizer, avatar_publisher, markers]
sensors: {demo: demo, wiimote: wiimote, phone: phone, keyboard: keyboard, file: imu_recording}
inputs: [imu/data_raw, joy, move, command, push]
ignores: [twist_stamped]
parameters: {}

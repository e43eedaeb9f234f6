# What a scene's file gets for each of these keys that it leaves out.
nodes: [animator, recognizer, ball, avatar_publisher, markers]
# The sensor that each word after `sensor:=` stands for. The first is the default, and `file` plays a recording.
sensors: {demo: demo, wiimote: wiimote, phone: phone, keyboard: keyboard, file: imu_recording}
# The topics that drive the scene. Those of its skills are added to these.
inputs: [imu/data_raw, joy, move, command, push]
# A shipped scene's name, or a YAML file beside the scene's.
bindings: play
# Values for launch arguments that are not given.
parameters: {}

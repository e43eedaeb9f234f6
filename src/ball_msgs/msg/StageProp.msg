# A thing that stands on the floor.
string name
string kind              # `goal`, `hoop` or `cone`
geometry_msgs/Pose pose  # on the floor, under the middle of a goal's line, a hoop's rim or a cone. It faces its x axis

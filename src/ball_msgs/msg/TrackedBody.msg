# One person's whole body, as a camera or a suit sees it. With no names, nobody is in view.
# Metres; z is up, and x points from the person toward the camera, or wherever a suit calls forward.
std_msgs/Header header

# Any of the avatar's joints, and nose, l_ear, r_ear, l_index, r_index, l_little, r_little (knuckles),
# l_heel, r_heel, l_tip and r_tip (of the feet). Left and right are the person's own, as the sensor believes.
string[] names
float64[] positions     # x, y, z of each in turn
float64[] confidences   # 0 to 1 for each; empty if all are sure
float64[] orientations  # x, y, z, w of each, as in AvatarPose, or zeros; empty if the sensor gives only points
bool placed             # the positions are in a room whose floor is z = 0; otherwise they are about the hips

# Who and what is in a scene.
std_msgs/Header header

string[] players     # their names
string[] namespaces  # for each player, where its topics are, relative to the scene's. The first one's is empty
StageProp[] props

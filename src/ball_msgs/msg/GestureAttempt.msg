# What became of a stroke, whether or not it was a gesture.
std_msgs/Header header

string NAMED=named          # it was published on `gesture`
string UNKNOWN=unknown      # it is like no gesture
string FAULTY=faulty        # it was too still or too short to be one
string UNPRESSED=unpressed  # it was made without the button, which was needed
string EXAMPLE=example      # a lesson took it
string status  # one of the above

string label   # the gesture; for an unknown stroke the nearest one, if any is near
float64 power
string reason  # what was wrong with a faulty one, in a sentence

# A gesture, as the person who draws it sees it.
string label
bool taught  # it has an example in the user's store

# Its line from start to end, within -1 to 1. Both are empty where the model holds no picture.
float32[] right
float32[] up

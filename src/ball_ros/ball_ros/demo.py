"""The names by which a demo sensor is switched and watched, under its player's namespace."""

# Services, of std_srvs/Trigger.
ENABLE = "demo/enable"
DISABLE = "demo/disable"
GIVE_WAY = "demo/give_way"

STATE_TOPIC = "demo/state"
"""A latched std_msgs/String, which is one of the three words below."""
DRIVING = "driving"
WAITING = "waiting"
OFF = "off"

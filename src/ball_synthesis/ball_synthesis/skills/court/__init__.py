"""Basketball on a court: the running dribble, passes, the jump shot and the lay-up."""

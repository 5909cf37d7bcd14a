"""`rollserver relay`: a robot in someone's MUSH, whose players it makes guests of a game. It is a client of both."""

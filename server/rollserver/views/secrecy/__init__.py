"""Every decision of who may know what. The rest of the program asks here, and shows only what it is given.

Two decisions stand below this package, because finding a typed name needs them: `World.exists_for` says who knows of a
character, and `World.controls` says who may read their sheet. Both are in world/world.py.
"""

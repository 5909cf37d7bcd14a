"""Every decision of who may know what. The rest of the program asks here, and shows only what it is given."""

"""Each module plants one kind of trouble with its look-alikes, and asks about it."""

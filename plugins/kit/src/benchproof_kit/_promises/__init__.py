"""One function for each promise, named as its check is. It raises if the promise is broken."""

"""What the HTML report shows of this family. Only that report imports this package."""

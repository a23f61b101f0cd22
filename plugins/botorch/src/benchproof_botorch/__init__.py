"""The fitter `botorch`. Load it by name: `Registry().load("fitters", "botorch")()`."""

import jax

jax.config.update("jax_enable_x64", True)
wrap = jax.numpy.array
ASPECTS = ["value", "shape", "dtype", "type"]  # Its arrays are immutable, so none is a view.

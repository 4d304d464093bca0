# The reference tensor against the functions that mirror its methods.
version: 1
left: attrcheck.reference.Tensor
right: attrcheck.reference.functional
labels: {left: method, right: function}
checks: [names, signatures]
behaviour:
  probe: attrcheck.probes.reference_functional
allow:
  only-left:
    - names: [
        __abs__, __add__, __matmul__, __mul__, __neg__, __radd__, __rmatmul__, __rmul__, __rsub__, __rtruediv__,
        __sub__, __truediv__,
      ]
      reason: Operators are syntax on an instance. The functions are named add, mul and so on.
    - names: [__array__, __array_priority__, __dlpack__, __dlpack_device__, __getitem__, __setitem__]
      reason: Python, NumPy and DLPack look these protocols up on the instance.
    - names: [device, dtype, layout, names, ndim, requires_grad, shape]
      reason: Properties are read from an instance, and a module has none.
    - names: [dim, element_size, get_device, is_contiguous, is_pinned, nelement, numel]
      reason: The module offers metadata through the getters, size and stride alone.
    - names: [data, data_ptr, item, numpy, set_, storage, storage_offset, storage_type, tolist]
      reason: Each function works on all three twins, and these need the storage that only Tensor has.

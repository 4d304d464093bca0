# NumPy's array against sparse's COO, as of sparse 0.19.3.
version: 1
left: numpy.ndarray
right: sparse.COO
labels: {left: numpy, right: sparse}
checks: [names, signatures]
behaviour:
  probe: attrcheck.probes.numpy_sparse
  timeout: 60  # A first call compiles its kernel.
allow:
  only-left:
    - names: [
        __array_finalize__, __array_interface__, __array_struct__, __array_wrap__, __dlpack__, __dlpack_device__,
        base, byteswap, ctypes, dump, dumps, flags, flat, getfield, itemsize, setfield, setflags, strides, tobytes,
        tofile, view,
      ]
      reason: These reach or describe one block of memory, which the twin does not have.
    - names: [__delitem__, __setitem__, fill, partition, put, resize, sort]
      reason: These write to items in place, which COO does not support.
    - names: [
        __class_getitem__, __contains__, __copy__, __deepcopy__, __iter__, argmax, argmin, argpartition, argsort,
        choose, compress, conjugate, cumprod, cumsum, diagonal, item, ravel, repeat, searchsorted, take, tolist,
        trace,
      ]
      reason: COO has no such method. For some, the sparse module has a function.
  only-right:
    - names: [amax, amin, broadcast_to, isinf, isnan, reduce, round_]
      reason: Methods for what NumPy offers as functions.
    - names: [__dask_tokenize__, __dict__, __metaclass__, enable_caching]
      reason: COO is a Python class, with hooks for dask and for caching.
    - names: [
        asformat, coords, density, fill_value, format, from_iter, from_nodes, from_numpy, from_scipy_sparse,
        get_nodes, linear_loc, maybe_densify, nnz, to_scipy_sparse, tocsc, tocsr, todense,
      ]
      reason: These read, build or convert the sparse form.
  parameter-only-left:
    - names: [
        all(where), any(where), astype(order), astype(subok), clip(kwargs), copy(order), dot(out), reshape(copy),
      ]
      reason: COO's version does not take these.
  parameter-only-right:
    - names: [copy(deep)]
      reason: COO's copy takes `deep` where ndarray's takes `order`.
  parameter-order:
    - names: [all(keepdims), any(keepdims), max(out), mean(dtype), min(out), prod(dtype), sum(dtype)]
      reason: The twin lists these parameters in another order, so pass them by keyword.
  parameter-kind:
    - names: [dot(other), reshape(order), swapaxes(axis1)]
      reason: >-
        ndarray's method is written in C, and takes these by position or by keyword only. The twin's is Python, and
        differs in that.
  result:
    - names: [__matmul__, __rmatmul__]
      reason: A vector times an array of four dimensions comes out with its batch dimensions swapped.
    - names: [nonzero]
      reason: COO stores a negative zero, and so lists it among the items that are not zero.
    - names: [T, __getitem__, conj, mT, real, reshape, squeeze, swapaxes, transpose]
      reason: >-
        ndarray gives a view, or itself. COO's in-place operators replace the result's own data, so the write is lost.
    - names: [__imatmul__]
      reason: COO has no in-place product, and gives a new array.
    - names: [__pow__]
      reason: ndarray squares a boolean array with its own loop, and COO applies the power ufunc.
    - names: [conj]
      reason: COO applies the ufunc, which has no loop for booleans. ndarray returns a real array as it is.
    - names: [mean]
      reason: COO's mean takes `out`, and neither checks nor fills it.
    - names: [max, mean, prod, sum]
      reason: The twin lists these parameters in another order, so pass them by keyword.
    - names: [data, nbytes]
      reason: COO stores the values that are not zero, and their coordinates.
    - names: [__array_priority__]
      reason: It is higher on purpose, so that the twin's operators win in mixed expressions.
    - names: [__format__, __str__]
      reason: COO prints a summary, and not its items.
    - names: [
        __add__, __array_function__, __floordiv__, __imatmul__, __pow__, __radd__, __rfloordiv__, __rmatmul__,
        __rpow__, __rsub__, __rtruediv__, __sub__, __truediv__, clip, dot,
      ]
      reason: With a dense operand, these give a dense ndarray with the same items.
    - names: [__getitem__]
      reason: An item of a flattened array with no dimensions is the same number, and is no COO.
  raises:
    - names: [max, min, prod, std, sum, var]
      reason: The twin takes a list of axes, and ndarray only a tuple.
    - names: [__index__]
      reason: >-
        The twin converts any array of one item, and refuses others with its own error. ndarray converts only one with
        no dimensions.
    - names: [any]
      reason: The twin lists these parameters in another order, so pass them by keyword.
    - names: [copy]
      reason: COO's copy takes `deep` where ndarray's takes `order`.
    - names: [__imatmul__]
      reason: COO has no in-place product, and gives a new array.
    - names: [__imatmul__]
      reason: COO's product of empty batches has nothing to stack.
    - names: [
        __iadd__, __iand__, __ifloordiv__, __ilshift__, __imod__, __imul__, __ior__, __ipow__, __irshift__, __isub__,
        __itruediv__, __ixor__,
      ]
      reason: A broadcast ndarray is read-only, and a COO that is made from it is not.
    - names: [mean]
      reason: COO's mean takes `out`, and neither checks nor fills it.
    - names: [all, any, max, min, prod, sum, var]
      reason: COO checks and fills `out` with its own code, which neither broadcasts nor casts as NumPy does.
    - names: [max, min]
      reason: For an empty array COO gives its fill value, and ndarray refuses.
    - names: [__rmatmul__, dot, nonzero]
      reason: These need a fill value of zero. An array with no dimensions has its one item as the fill value.
    - names: [dot]
      reason: COO's dot needs an array as its operand.
    - names: [__getitem__]
      reason: COO does not take another sparse array as an index.
    - names: [flatten, reshape]
      reason: COO supports fewer values of `order`, and its reshape takes the shape as one argument.
    - names: [astype]
      reason: COO has `casting` in the place of ndarray's `order`.
    - names: [__array__]
      reason: A sparse array refuses to become a dense one unasked.
    - names: [transpose]
      reason: COO takes the axes as one sequence.
    - names: [std, var]
      reason: COO divides in place, which fails for a dtype that is no float.
    - names: [__bool__]
      reason: COO converts only an array with no dimensions.
    - names: [to_device]
      reason: ndarray refuses a `stream`, and COO ignores it.
    - names: [__format__]
      reason: ndarray formats an array with no dimensions as a number, and COO does not.
    - names: [squeeze]
      reason: NumPy takes an axis for an array with no dimensions here, and COO does not.
    - names: [
        __ifloordiv__, __imod__, __imul__, __ipow__, __itruediv__, all, any, clip, max, min, prod, round, sum, var,
      ]
      reason: COO returns NotImplemented for a ufunc whose `out` is a dense array, as it is in `dense *= sparse`.
    - names: [__iadd__, __isub__]
      reason: With a dense operand the result is dense, and COO fails when it takes over that result's `__dict__`.
    - names: [__getitem__, dot]
      reason: A dense array tries to convert its sparse operand, which refuses to become dense unasked.
    - names: [mean, std]
      reason: A COO with no dimensions is refused as `out`, for having one dimension.
    - names: [reshape]
      reason: ndarray infers a length for any negative number, and COO only for -1.
  error:
    - names: [__complex__, __float__, __int__]
      reason: >-
        The twin converts any array of one item, and refuses others with its own error. ndarray converts only one with
        no dimensions.
    - names: [__len__]
      reason: With no dimensions, COO fails on shape[0].
    - names: [mean, std, swapaxes, transpose]
      reason: COO meets an axis that is out of range in its own code, which raises no AxisError.
    - names: [__or__]
      reason: Where both the shapes and the dtypes are wrong, COO reports the shapes, and NumPy the dtypes.
    - names: [__rmatmul__]
      reason: COO reads the `size` of its operand, which a Python number does not have.

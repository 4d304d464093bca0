# NumPy's array against dask's Array, as of dask 2026.11.0.
version: 1
left: numpy.ndarray
right: dask.array.Array
labels: {left: numpy, right: dask}
checks: [names, signatures]
behaviour:
  probe: attrcheck.probes.numpy_dask
allow:
  only-left:
    - names: [
        __array_finalize__, __array_interface__, __array_struct__, __array_wrap__, __dlpack__, __dlpack_device__,
        base, byteswap, ctypes, data, dump, dumps, flags, flat, getfield, setfield, setflags, strides, tobytes,
        tofile,
      ]
      reason: These reach or describe one block of memory, which the twin does not have.
    - names: [
        __delitem__, __iadd__, __iand__, __ifloordiv__, __ilshift__, __imatmul__, __imod__, __imul__, __ior__,
        __ipow__, __irshift__, __isub__, __itruediv__, __ixor__, fill, partition, put, resize, sort,
      ]
      reason: These change the array in place. dask builds a new graph for each operation, and has no such forms.
    - names: [
        __array_namespace__, __class_getitem__, __contains__, __copy__, __setstate__, argpartition, argsort, compress,
        conjugate, device, diagonal, item, mT, searchsorted, take, to_device, tolist,
      ]
      reason: dask's Array has no such method. For some, dask.array has a function.
  only-right:
    - names: [A, __div__, __long__, __nonzero__, __rdiv__]
      reason: Spellings from Python 2 and numpy.matrix, which dask keeps.
    - names: [__dict__]
      reason: dask's Array is a Python class.
    - names: [argtopk, moment, shuffle, topk, vindex]
      reason: Operations of dask's own, which suit an array in chunks.
    - names: [
        __await__, __dask_graph__, __dask_keys__, __dask_layers__, __dask_optimize__, __dask_postcompute__,
        __dask_postpersist__, __dask_scheduler__, __dask_tokenize__, blocks, chunks, chunksize, compute,
        compute_chunk_sizes, dask, map_blocks, map_overlap, name, npartitions, numblocks, partitions, persist,
        rechunk, store, to_backend, to_dask_dataframe, to_delayed, to_hdf5, to_svg, to_tiledb, to_zarr, visualize,
      ]
      reason: These concern the chunks, or the graph and how it is run and stored.
  parameter-only-left:
    - names: [__new__(buffer), __new__(offset), __new__(order), __new__(strides)]
      reason: Each class is constructed from what it stores.
    - names: [
        all(where), any(where), choose(mode), choose(out), clip(kwargs), clip(out), copy(order), dot(out),
        flatten(order), ravel(order), reshape(copy), reshape(order), round(out), trace(out), view(type),
      ]
      reason: dask's version does not take these.
  parameter-only-right:
    - names: [__new__(chunks), __new__(dask), __new__(meta), __new__(name)]
      reason: Each class is constructed from what it stores.
    - names: [
        all(split_every), any(split_every), argmax(split_every), argmin(split_every), cumprod(method), cumsum(method),
        reshape(limit), reshape(merge_chunks),
      ]
      reason: These tune how the graph is built.
    - names: [__array__(kwargs), view(order)]
      reason: dask's version has a parameter of its own.
  parameter-order:
    - names: [__new__(dtype)]
      reason: Each class is constructed from what it stores.
    - names: [all(keepdims), any(keepdims), max(out), mean(out), min(out), prod(out), std(out), sum(out), var(out)]
      reason: The twin lists these parameters in another order, so pass them by keyword.
  parameter-kind:
    - names: [__array__(copy), argmax(out), argmin(out), dot(other), repeat(repeats), swapaxes(axis1)]
      reason: >-
        ndarray's method is written in C, and takes these by position or by keyword only. The twin's is Python, and
        differs in that.
    - names: [astype(order)]
      reason: Dask's astype takes only dtype by position.
  parameter-default:
    - names: [__new__(shape)]
      reason: Each class is constructed from what it stores.
    - names: [cumprod(axis), cumsum(axis)]
      reason: dask's method needs an axis.
  overload:
    - names: [view]
      reason: dask's version does not take these.
  result:
    - names: [std]
      reason: dask passes `out` on to var, so it ends up holding the variance.
    - names: [sum]
      reason: The twin lists these parameters in another order, so pass them by keyword.
    - names: [all, any, cumprod, cumsum, max, mean, min, std, sum, var]
      reason: dask makes `out` stand for the result, with the result's dtype, where NumPy casts into it.
    - names: [__matmul__, __rmatmul__, dot]
      reason: dask sums the chunks' products in int64, where NumPy keeps booleans and small integers as they are.
    - names: [argmax]
      reason: Among equal extremes, dask gives the first in the order of its chunks.
    - names: [T, __array__, __getitem__, conj, ravel, real, reshape, squeeze, swapaxes, transpose, view]
      reason: ndarray gives a view, or itself. dask gives a new array, so a write to it is lost.
    - names: [conj]
      reason: dask applies the ufunc, which has no loop for booleans. ndarray returns a real array as it is.
    - names: [std]
      reason: With no degrees of freedom left, dask gives nan, and NumPy inf.
    - names: [size]
      reason: After indexing with a mask, dask does not know its lengths, and gives nan.
    - names: [__array_priority__]
      reason: It is higher on purpose, so that the twin's operators win in mixed expressions.
    - names: [__format__, __str__]
      reason: dask describes the array without computing its items.
    - names: [__pos__, astype]
      reason: >-
        Where there is nothing to change, dask returns the array itself, and ndarray a copy, so a later write shows in
        both.
    - names: [__array__, __array_function__]
      reason: These give a plain ndarray. `__array__` is meant to, and `__array_function__` is given a plain operand.
    - names: [prod]
      reason: >-
        dask multiplies chunk by chunk. Where one partial product overflows and another is zero it gives nan, and
        NumPy, which met the zero first, gives 0.
  raises:
    - names: [max, mean, min, prod, std, sum, var]
      reason: The twin takes a list of axes, and ndarray only a tuple.
    - names: [__complex__, __float__, __int__]
      reason: >-
        The twin converts any array of one item, and refuses others with its own error. ndarray converts only one with
        no dimensions.
    - names: [var]
      reason: With an integer dtype, dask and NumPy round at different steps.
    - names: [__getitem__]
      reason: >-
        dask takes only some arrays as indices: integers in one dimension, or a mask whose shape it checks in its own
        way.
    - names: [flatten, nonzero, ravel, reshape]
      reason: >-
        dask works out the new shape itself, and can only merge or split dimensions. That fails for an empty array.
    - names: [view]
      reason: dask's view needs a last axis of known length, and has `order` in the place of ndarray's `type`.
    - names: [swapaxes]
      reason: dask does not check two equal axes against the number of dimensions.
    - names: [__pos__]
      reason: dask returns the array as it is, where NumPy has no loop for booleans.
    - names: [shape]
      reason: dask's shape follows from its chunks, and cannot be assigned.
    - names: [dot]
      reason: dask's dot needs operands with at least one dimension.
    - names: [repeat]
      reason: dask repeats only along a given axis, and by one count.
    - names: [astype]
      reason: dask refuses keywords other than `casting` and `copy`, and the `casting` rule `same_value`.
    - names: [argmin, cumprod, cumsum, max, min, squeeze]
      reason: NumPy takes an array with no dimensions as one item here, and dask does not.
    - names: [argmax, argmin, cumprod]
      reason: NumPy checks the dtype of `out` here, and dask its shape.
    - names: [all, any, std, sum, var]
      reason: The twin lists these parameters in another order, so pass them by keyword.
    - names: [max]
      reason: dask reduces an empty array chunk by chunk, so it refuses other axes than NumPy does.
    - names: [__format__]
      reason: ndarray formats an array with no dimensions as a number, and dask does not.
    - names: [__and__]
      reason: After indexing with a mask, dask does not know its lengths, and cannot broadcast.
    - names: [__setitem__]
      reason: dask fails on None as an index in an assignment.
    - names: [all, any, cumprod, cumsum, max, mean, min, prod, sum, var]
      reason: dask takes only another dask array as `out`.
    - names: [std]
      reason: NumPy refuses to cast the root into an integer `out`, and dask does not check its dtype.
    - names: [reshape]
      reason: ndarray takes None for its own shape, and dask does not.
  error:
    - names: [__pow__, choose, clip]
      reason: dask returns NotImplemented when it cannot work out the result's dtype.
    - names: [reshape]
      reason: dask takes a call with no shape for an empty shape.
    - names: [__floordiv__, __lshift__, __mod__, __rdivmod__, __rlshift__, __rrshift__, choose]
      reason: dask checks that the shapes broadcast before it checks the dtypes, and NumPy does so after.
    - names: [repeat, trace, transpose]
      reason: dask meets a faulty axis in its own code, which raises another class of error.
    - names: [__getitem__]
      reason: dask takes a string for the name of a field, and raises KeyError where there are none.
    - names: [__setitem__]
      reason: dask does not implement assignment to an index that is an array with no dimensions.
  hang:
    - names: [__setitem__]
      reason: >-
        With a dask array as the index, the graph grows with the square of the number of chunks, and 500 chunks
        outlast the timeout.

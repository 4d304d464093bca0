# NumPy's array against MaskedArray, with nothing masked, as of NumPy 2.4.6.
version: 1
left: numpy.ndarray
right: numpy.ma.MaskedArray
labels: {left: numpy, right: masked}
checks: [names, signatures]
behaviour:
  probe: attrcheck.probes.numpy_masked
allow:
  only-right:
    - names: [get_imag, get_real, iscontiguous, product, ptp]
      reason: Older spellings, which MaskedArray keeps and ndarray does not have.
    - names: [__dict__]
      reason: MaskedArray is a Python class, and keeps its mask in attributes.
    - names: [
        __setmask__, anom, baseclass, compressed, count, fill_value, filled, get_fill_value, harden_mask, hardmask,
        ids, mask, recordmask, set_fill_value, sharedmask, shrink_mask, soften_mask, toflex, torecords, unshare_mask,
      ]
      reason: These read, set or respect the mask and the fill value.
  parameter-only-left:
    - names: [__new__(buffer), __new__(offset), __new__(shape), __new__(strides)]
      reason: Each class is constructed from what it stores.
    - names: [all(where), any(where)]
      reason: MaskedArray's own versions do not take `where`.
  parameter-only-right:
    - names: [
        __new__(copy), __new__(data), __new__(fill_value), __new__(hard_mask), __new__(keep_mask), __new__(mask),
        __new__(ndmin), __new__(shrink), __new__(subok),
      ]
      reason: Each class is constructed from what it stores.
    - names: [
        argmax(fill_value), argmin(fill_value), argsort(endwith), argsort(fill_value), dot(strict), sort(endwith),
        sort(fill_value), tobytes(fill_value), tolist(fill_value), view(fill_value),
      ]
      reason: These say what to do with masked items.
  parameter-kind:
    - names: [dot(b), put(indices), resize(refcheck), take(indices), tofile(fid)]
      reason: >-
        ndarray's method is written in C, and takes these by position or by keyword only. The twin's is Python, and
        differs in that.
  parameter-default:
    - names: [__array_wrap__(return_scalar)]
      reason: MaskedArray's override has a default of its own.
    - names: [argsort(stable), sort(stable)]
      reason: MaskedArray does not support `stable`, and refuses any value but False.
  placeholder:
    - names: [resize, tofile]
      reason: >-
        MaskedArray refuses these: it does not own its data, and a file could not hold the mask.
  result:
    - names: [trace]
      reason: >-
        MaskedArray casts the trace to `dtype` after summing, and None means float64 there. That drops an imaginary
        part, and `out` gets the sum before the cast.
    - names: [argsort]
      reason: By default MaskedArray sorts the flattened array, and ndarray along the last axis.
    - names: [tobytes]
      reason: MaskedArray has `fill_value` in the place of ndarray's `order`.
    - names: [mean]
      reason: MaskedArray assigns the result through `out.flat`, and that is lost where `out` is not contiguous.
    - names: [dot]
      reason: An item of the product is masked unless some pair of unmasked items adds to it, so an empty sum is masked.
    - names: [__add__, __mul__, __pow__, __radd__, __rmul__, __rpow__, __rsub__, __sub__]
      reason: MaskedArray turns a Python number into an array first, so a narrow dtype is promoted.
    - names: [
        __floordiv__, __ifloordiv__, __imod__, __ipow__, __itruediv__, __mod__, __pow__, __rfloordiv__, __rmod__,
        __rpow__, __rtruediv__, __truediv__, mean, std, var,
      ]
      reason: >-
        Where a result is invalid, as in a division by zero, MaskedArray masks it, and ndarray gives inf, nan or 0.
    - names: [std, var]
      reason: MaskedArray computes these with its own arithmetic, which casts at other steps and may promote float32.
    - names: [__array_priority__]
      reason: It is higher on purpose, so that the twin's operators win in mixed expressions.
    - names: [base, flags]
      reason: A MaskedArray is a view of the array that it was made from.
    - names: [data]
      reason: On MaskedArray it is the array without its mask. On ndarray it is the buffer.
    - names: [dumps]
      reason: A pickle names the class.
    - names: [__format__, __str__]
      reason: Once it has a mask, even one that hides nothing, MaskedArray prints its items as Python objects.
    - names: [flat]
      reason: >-
        Setting `flat` writes to `ravel()`, which is a copy where the array is not contiguous, so the write is lost.
    - names: [std]
      reason: MaskedArray.std takes `mean`, and does not pass it on to var.
    - names: [__array_wrap__, base, take]
      reason: >-
        These rightly give a plain ndarray with the same items: the call returns a plain `out` or base, or is made on
        a plain array.
  raises:
    - names: [argsort]
      reason: MaskedArray does not support `stable`, and refuses any value but False.
    - names: [resize]
      reason: MaskedArray does not own its data, so it refuses to resize. Its method also requires a shape.
    - names: [max, min]
      reason: MaskedArray takes a fill value here, which ndarray passes on to a function that refuses it.
    - names: [__float__, __int__]
      reason: MaskedArray converts any array of one item, and ndarray only one with no dimensions.
    - names: [std]
      reason: MaskedArray.std takes `mean`, and does not pass it on to var.
    - names: [mean, std]
      reason: MaskedArray assigns the result to `out`, where ndarray has the reduction check and fill it.
    - names: [__imatmul__, __matmul__, __rmatmul__]
      reason: >-
        Its mask is combined from the operands' as for an element-wise operation, which needs shapes that broadcast.
    - names: [view]
      reason: A view with another item size has to reshape the mask, and fails.
    - names: [view]
      reason: MaskedArray takes a `type` of None as left out, and ndarray refuses it.
    - names: [all, any]
      reason: By position, ndarray's method takes a dtype before `out`, and MaskedArray's does not.
    - names: [argmax, argmin, tobytes]
      reason: MaskedArray has `fill_value` in the place of ndarray's `out` or `order`.
    - names: [sort]
      reason: ndarray refuses `kind` together with `stable`. MaskedArray does not pass `stable` on.
    - names: [round]
      reason: Rounding complex numbers into `out` assigns to its `real`, which MaskedArray does not allow.
    - names: [dot]
      reason: MaskedArray cannot put a product with no dimensions into `out`.
    - names: [__iadd__, __ifloordiv__, __imul__, __ipow__, __isub__]
      reason: MaskedArray turns a Python number into an int64 array first, which an unsigned array cannot take in place.
    - names: [dot]
      reason: MaskedArray.dot reads `out._data`, which a plain ndarray does not have.
    - names: [fill]
      reason: >-
        `fill` takes a MaskedArray of one item as a number, and refuses an ndarray of one item.
    - names: [flat]
      reason: >-
        Setting `flat` writes to `ravel()`, which copies a broadcast array, so nothing notices that it is read-only.
    - names: [ravel]
      reason: ndarray takes an `order` of None as left out. MaskedArray looks for it in a string, and fails.

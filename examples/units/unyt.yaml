# NumPy's functions on arrays in metres, as of NumPy 2.4.6 and unyt 3.2.0.
version: 1
left: numpy
right: numpy
labels: {left: plain, right: metres}
behaviour:
  probe: examples/units/probe.py
  unsupported: [NotImplementedError, UnitInconsistencyError, UnitOperationError]
allow:
  result:
    - names: [hstack]
      reason: unyt's hstack calls NumPy's vstack, so the arrays are joined along the wrong axis.
    - names: [histogramdd]
      reason: unyt's histogramdd takes each row of a matrix for a coordinate, where NumPy takes each row for a point.
    - names: [frexp]
      reason: unyt packs the pair of results into one plain array, so the exponents become floats.
    - names: [put, stack]
      reason: unyt's versions do not pass on their options, such as the `mode` of put and the `dtype` of stack.
    - names: [
        angle, copysign, divide, divmod, floor_divide, fmin, fmod, hypot, logaddexp, logaddexp2, maximum, minimum,
        multiply, pow, power, true_divide,
      ]
      reason: unyt turns a Python number into an array first, so a narrow or unsigned dtype is promoted.
    - names: [array2string, array_equiv, array_repr, array_str]
      reason: unyt counts the units, on purpose. The text names them, and arrays with unlike units are not equivalent.
    - names: [setxor1d]
      reason: >-
        Against a byte string, and with `assume_unique` for an array that has repeats, unyt keeps the repeats that
        NumPy drops.
    - names: [
        acos, acosh, arccos, arccosh, arcsin, arcsinh, arctan, arctanh, asin, asinh, atan, atanh, corrcoef, cos, cosh,
        deg2rad, exp, exp2, expm1, log, log10, log1p, log2, rad2deg, sin, sinc, sinh, tan, tanh,
      ]
      reason: >-
        The values agree. The result is a pure number, and unyt gives it as a plain array, without checking that the
        operand has no dimension.
    - names: [cov, diag, intersect1d, rint, round, take_along_axis, unique]
      reason: The values agree, but the result is a plain array, so the metres are silently lost.
    - names: [arange, full, gradient, interp, polyint, roots]
      reason: >-
        The values agree, and the result is a plain array. These calls take only a length or a constant from the
        operand in metres, get it inside a list, or are given an empty one.
    - names: [
        all, any, equal, greater, greater_equal, isfinite, isinf, isnan, isneginf, isposinf, less, less_equal,
        logical_and, logical_not, logical_or, logical_xor, not_equal, sign, signbit,
      ]
      reason: A truth value or a sign has no units, so unyt returns a plain array, even where `out` is in metres.
    - names: [__init__, mean, std]
      reason: >-
        unyt turns an integer `out` into floats of the same width, in place. In mean and std with an integer `dtype`,
        that is an `out` of NumPy's own.
    - names: [histogram2d]
      reason: The values agree. The counts are rightly a plain array, and the edges keep their metres.
  raises:
    - names: [angle, nanstd, nanvar, std, var]
      reason: >-
        unyt turns an operand whose units it converts into floats of the same width, and there are no floats of one
        byte.
    - names: [
        allclose, choose, column_stack, correlate, diff, dot, dstack, histogram, histogram_bin_edges, hstack, inner,
        kron, outer, pad, row_stack, stack, tensordot, tril, triu, vdot, vstack,
      ]
      reason: unyt attaches the units by multiplying with a Unit, which fails for booleans.
    - names: [all, any, cumulative_sum, fix, mean, median, nanmean, nanprod, nansum, prod, ptp, sum]
      reason: unyt reads the units of the input, and fails where that is plain and only `where` or `out` is in metres.
    - names: [
        array, asanyarray, asarray, ascontiguousarray, asfortranarray, eye, frombuffer, fromfunction, full, identity,
        ones, require, tri, zeros,
      ]
      reason: With `like`, unyt looks for the function's `_implementation`, which these do not have.
    - names: [
        arctan2, atan2, bitwise_and, bitwise_left_shift, bitwise_or, bitwise_right_shift, bitwise_xor, divide,
        floor_divide, left_shift, multiply, pow, power, right_shift, true_divide,
      ]
      reason: For `reduce` and `accumulate`, unyt gives one unit to a rule that needs two.
    - names: [
        __init__, bitwise_invert, bitwise_not, cumprod, cumulative_prod, digitize, invert, ldexp, logspace,
        nancumprod,
      ]
      reason: unyt does not support these functions, or `ufunc.at`, on an array in metres, and says so.
    - names: [amax, amin, arange, fromiter, gradient, max, min, nanmax, nanmin]
      reason: Read as one real number, a complex ndarray loses its imaginary part, and a complex unyt_array raises.
    - names: [insert, intersect1d, nanpercentile, nanquantile, quantile, searchsorted, select, trapezoid, union1d]
      reason: unyt's versions read `units` from an operand that is a list or a number.
    - names: [apply_over_axes, block, clip, histogram2d, histogramdd, where]
      reason: >-
        unyt's versions fail on forms that NumPy takes: no axes, an array with no dimensions, a bound that is left
        out, one list of edges for both axes, or None as a value.
    - names: [busday_count, busday_offset, interp, is_busday, place, putmask, setdiff1d]
      reason: >-
        NumPy converts an operand of an odd type here, such as a float for a date, a string, or a complex array in a
        list. With an array in metres the call fails.
  error:
    - names: [amax, amin, max, min, nanmax, nanmin, trace]
      reason: >-
        unyt reads the units of a reduction's input, and fails where that is a plain array and only `where` or `out`
        is in metres.
    - names: [genfromtxt, loadtxt]
      reason: unyt fails on `like`, before NumPy can find the bad argument.
    - names: [einsum, histogram2d, isclose, put_along_axis]
      reason: Both refuse the arguments, and with an array in metres another check fails first.

"""A small tensor library on NumPy, whose eager, graph and sharded twins offer one API."""

from . import _dtypes, functional, sharded
from ._device import Device
from ._eager import Tensor
from ._factories import empty, ones, tensor, zeros
from ._graph import Program, Value
from ._impl import TensorImpl
from ._sharded_tensor import ShardedTensor
from ._specs import ChunkShardingSpec, EnumerableShardingSpec, ShardMetadata
from ._storage import Storage

__all__ = [
    "ChunkShardingSpec",
    "Device",
    "EnumerableShardingSpec",
    "Program",
    "ShardMetadata",
    "ShardedTensor",
    "Storage",
    "Tensor",
    "TensorImpl",
    "Value",
    "bool",
    "empty",
    "float16",
    "float32",
    "float64",
    "functional",
    "int8",
    "int16",
    "int32",
    "int64",
    "ones",
    "sharded",
    "strided",
    "tensor",
    "uint8",
    "zeros",
]

bool = _dtypes.DType.bool
uint8 = _dtypes.DType.uint8
int8 = _dtypes.DType.int8
int16 = _dtypes.DType.int16
int32 = _dtypes.DType.int32
int64 = _dtypes.DType.int64
float16 = _dtypes.DType.float16
float32 = _dtypes.DType.float32
float64 = _dtypes.DType.float64
strided = _dtypes.Layout.strided

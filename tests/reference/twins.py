"""Builds the same tensor as each twin, and reads any twin back."""

import numpy as np

from attrcheck import reference as ref

SPREAD = ref.ChunkShardingSpec(0, ["cpu:0", "cpu:1", "cpu:2"])


class TwinMaker:
    """Turns eager tensors into one kind of twin, and that twin's results into eager tensors."""

    def __init__(self, kind):
        self.kind = kind
        self.program = ref.Program()
        self.feeds = {}

    def __call__(self, data, **options):
        return self.convert(ref.tensor(data, **options))

    def ones(self, *size, **options):
        return self.convert(ref.ones(*size, **options))

    def convert(self, tensor, spec=None):
        if self.kind is ref.Tensor:
            return tensor
        if self.kind is ref.ShardedTensor:
            return ref.sharded.shard(tensor, spec or default_spec(tensor))
        name = f"input{len(self.feeds)}"
        self.feeds[name] = tensor
        options = {field: getattr(tensor, field) for field in ("dtype", "names", "device", "requires_grad")}
        return self.program.input(name, tensor.shape, **options)

    def settle(self, twin):
        assert type(twin) is self.kind
        if self.kind is ref.Value:
            return self.program.run(twin, **self.feeds)
        return twin.full_tensor() if self.kind is ref.ShardedTensor else twin

    def values(self, twin):
        return self.settle(twin).tolist()


def default_spec(tensor):
    if tensor.ndim == 0:
        return ref.EnumerableShardingSpec([ref.ShardMetadata((), (), tensor.device)])
    return SPREAD if tensor.device == ref.Device("cpu") else ref.ChunkShardingSpec(0, [tensor.device] * 2)


def counting(*shape, **options):
    """0, 1, 2 and so on, in float32."""
    return ref.tensor(np.arange(np.prod(shape), dtype=np.float32).reshape(shape), **options)


def metadata_of(twin):
    return twin.shape, twin.stride(), twin.dtype, twin.device, twin.names, twin.requires_grad, twin.is_pinned()

"""Runs one function on the three reference twins: python examples/reference_tensor.py"""

from typing import TypeVar

from attrcheck import reference as ref

AnyTwin = TypeVar("AnyTwin", ref.Tensor, ref.Value, ref.ShardedTensor)

WEIGHTS = ref.tensor([[1.0, 0.0], [0.0, 1.0], [0.5, 0.5]], names=("feature", "output"))


def mean_score(batch: AnyTwin) -> AnyTwin:
    """Needs no word on which twin it is given, since they share one API."""
    return (batch @ WEIGHTS).sum("sample") / batch.size("sample")


def main() -> None:
    batch = ref.tensor([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [1.0, 3.5, 6.0]], names=("sample", "feature"))

    program = ref.Program()
    recorded = mean_score(program.input("batch", batch.shape, names=batch.names))
    print("Known before any data:", recorded)

    sharded = ref.sharded.shard(batch, ref.ChunkShardingSpec("sample", ["cpu:0", "cpu:1"]))
    for shard in sharded.local_shards():
        print(f"{shard.tensor.device} holds {shard.tensor.shape} of {sharded.shape}")

    print("eager  ", mean_score(batch).tolist())
    print("graph  ", program.run(recorded, batch=batch).tolist())
    print("sharded", mean_score(sharded).full_tensor().tolist())


if __name__ == "__main__":
    main()

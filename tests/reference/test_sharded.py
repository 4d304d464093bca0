"""Specs, shards and global metadata."""

import pytest

from attrcheck import reference as ref
from attrcheck.reference import _sharded_tensor, _shards
from tests.reference.twins import SPREAD, counting, metadata_of


def enumerable(*boxes):
    return ref.EnumerableShardingSpec([ref.ShardMetadata(*box, f"cpu:{rank}") for rank, box in enumerate(boxes)])


TILES = enumerable(((0, 0), (2, 2)), ((0, 2), (2, 2)), ((2, 0), (2, 4)))


def shard_values(sharded):
    return [shard.tensor.tolist() for shard in sharded.local_shards()]


@pytest.mark.parametrize("factory", [ref.sharded.empty, ref.sharded.zeros, ref.sharded.ones])
def test_factories_describe_the_whole(factory):
    options = {"dtype": ref.float64, "names": ("N", "C"), "requires_grad": True, "pin_memory": True}
    sharded = factory(SPREAD, 10, 20, **options)
    assert metadata_of(sharded) == metadata_of(sharded.full_tensor()) == metadata_of(ref.empty(10, 20, **options))
    assert (sharded.metadata().size, sharded.sharding_spec()) == ((10, 20), SPREAD)
    assert metadata_of(sharded.local_shards()[2].tensor) == metadata_of(ref.empty(2, 20, device="cpu:2", **options))


def test_factories_fill():
    assert shard_values(ref.sharded.zeros(SPREAD, 3)) == [[0]] * 3
    assert ref.sharded.ones(TILES, (4, 4)).full_tensor().tolist() == [[1] * 4] * 4


def test_properties_come_from_metadata_and_read_no_shard(monkeypatch):
    sharded = ref.sharded.ones(SPREAD, 3)
    other = ref.sharded.ones(SPREAD, 4, 5, dtype=ref.float16, requires_grad=True, pin_memory=True).transpose(0, 1)
    described = other.metadata()
    del sharded._shards
    monkeypatch.setattr(ref.ShardedTensor, "metadata", lambda _: described)
    assert (sharded.shape, sharded.dtype, sharded.layout) == ((5, 4), ref.float16, ref.strided)
    assert (sharded.requires_grad, sharded.is_pinned(), sharded.is_contiguous()) == (True, True, False)


@pytest.mark.parametrize(
    ("length", "expected"), [(5, [[0, 1], [2, 3], [4]]), (4, [[0, 1], [2, 3], []]), (1, [[0], [], []]), (0, [[]] * 3)]
)
def test_uneven_and_empty_chunks(length, expected):
    sharded = ref.sharded.shard(counting(length), SPREAD)
    assert shard_values(sharded) == expected
    assert sharded.sum().full_tensor().item() == sum(range(length))


@pytest.mark.parametrize("dim", ["C", -1])
def test_chunks_by_name_or_from_the_end(dim):
    sharded = ref.sharded.shard(counting(1, 2, names=("N", "C")), ref.ChunkShardingSpec(dim, ["cpu:0", "cpu:1"]))
    assert shard_values(sharded) == [[[0]], [[1]]]
    assert shard_values(sharded.transpose("N", "C").sum("N")) == [[0], [1]]


def test_the_device_is_the_shards_own_or_else_the_host():
    spread = ref.sharded.ones(SPREAD, 3)
    moved = spread.to("cpu:5")
    assert (str(spread.device), str(moved.device)) == ("cpu", "cpu:5")
    assert [shard.tensor.get_device() for shard in spread.local_shards() + moved.local_shards()] == [0, 1, 2, 5, 5, 5]


def test_shards_are_views_and_the_rest_are_copies():
    source = counting(3, 2)
    sharded = ref.sharded.shard(source, SPREAD)
    flipped = sharded.transpose(0, 1)
    copies = [sharded.clone(), flipped.contiguous(), flipped.reshape(2, 3, 1).clone(), sharded.to(copy=True)]
    full = sharded.full_tensor()
    sharded.local_shards()[0].tensor[0, 0] = 9
    seen = [source, full, *[twin.full_tensor() for twin in (*copies, sharded, flipped)]]
    assert [tensor.numpy().flat[0] for tensor in seen] == [0] * 6 + [9] * 2


@pytest.mark.parametrize("spec", [SPREAD, TILES], ids=["chunks", "tiles"])
@pytest.mark.parametrize(
    "operation",
    [
        lambda twin: (1 - twin * twin).abs().exp(),
        lambda twin: twin + counting(4),
        lambda twin: twin.transpose(0, 1).contiguous().to(ref.int8),
        lambda twin: twin.reshape(4, 1, 4),
        lambda twin: twin.mean(0),
        lambda twin: twin.sum(),
        lambda twin: twin @ counting(4, 2),
    ],
)
def test_operations_never_gather_the_whole(monkeypatch, spec, operation):
    sharded, assemble, sizes = ref.sharded.shard(counting(4, 4), spec), _shards.assemble, []

    def watched(*arguments, **options):
        region = assemble(*arguments, **options)
        sizes.append(region.numel())
        return region

    for module in (_shards, _sharded_tensor):
        monkeypatch.setattr(module, "assemble", watched)
    result = operation(sharded)
    assert max(sizes, default=0) < sharded.numel()
    assert result.full_tensor().tolist() == operation(counting(4, 4)).tolist()


def test_results_keep_their_operands_cuts():
    rows, tiles = ref.sharded.ones(SPREAD, 4, 4), ref.sharded.ones(TILES, 4, 4)
    for result in (2 * rows, ref.ones(4, 4) + rows, rows + tiles, rows.sum(1), rows @ tiles):
        assert result.sharding_spec() == SPREAD
    assert (tiles - rows).sharding_spec() == TILES
    assert rows.transpose(0, 1).sharding_spec().dim == 1


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: enumerable(((0,), (3,)), ((2,), (2,))), r"offsets=\(0,\).*offsets=\(2,\).* overlap"),
        (lambda: enumerable(((0,), (2,)), ((3,), (2,))), r"gap .* element at \(2,\)"),
        (lambda: enumerable(((0, 0), (2, 4)), ((2, 0), (2, 3))), r"gap .* element at \(2, 3\)"),
        (lambda: enumerable(((1,), (2,))), r"gap .* element at \(0,\)"),
        (lambda: ref.sharded.ones(TILES, 4, 5), r"gap .* element at \(0, 4\)"),
        (lambda: ref.sharded.ones(TILES, 4, 3), "do not fit"),
        (lambda: ref.sharded.ones(TILES, 16), "do not fit"),
        (lambda: enumerable(((0,), (1,)), ((1, 0), (1, 1))), "same number of dimensions"),
        (lambda: enumerable(((0,), (-1,))), "none negative"),
        (enumerable, "at least one shard"),
        (lambda: ref.ChunkShardingSpec(0, []), "at least one shard"),
        (lambda: ref.ChunkShardingSpec(0, ["cpu", "meta"]), "all shards are on meta"),
    ],
)
def test_bad_specs(build, message):
    with pytest.raises(ValueError, match=message):
        build()


def test_a_chunk_dimension_must_exist():
    with pytest.raises(IndexError, match="out of range"):
        ref.sharded.ones(ref.ChunkShardingSpec(2, ["cpu"]), 3, 3)

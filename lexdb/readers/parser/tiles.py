"""The two innermost loops, as vector code: Numba's own loops would not keep their sums in registers.

The code is for no processor in particular, and LLVM fits it to the one at hand. The arrays are contiguous.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

#: A tile is LANES rows by TILE columns. An instruction multiplies GROUP inputs into each of VECTOR sums.
LANES, TILE, GROUP, VECTOR = 4, 64, 4, 16
#: Scores are compared in whole points, of which this many make a unit.
POINTS = 64

_LONG, _INDEX = ir.IntType(32), ir.IntType(64)
_LONGS, _FLOATS = ir.VectorType(_LONG, VECTOR), ir.VectorType(ir.FloatType(), VECTOR)
_SHORTS = ir.VectorType(ir.IntType(16), 2 * VECTOR)
_CHOICE_BITS, _REACH, _LOWEST = 8, 2.0**21, -(2**30)


def _arrays(context: Any, builder: Any, kinds: Any, values: Any) -> list[Any]:
    return [
        context.make_array(kind)(context, builder, value) for kind, value in zip(kinds, values, strict=True)
    ]


def _address(builder: Any, array: Any, kind: Any, row: Any, item: Any) -> Any:
    """The address of an item of this `kind`, counted from the start of a row."""
    start = builder.bitcast(array.data, cgutils.voidptr_t)
    start = builder.gep(start, [builder.mul(row, builder.extract_value(array.strides, 0))])
    return builder.gep(builder.bitcast(start, kind.as_pointer()), [item])


def _call(builder: Any, name: str, result: Any, *operands: Any) -> Any:
    kind = ir.FunctionType(result, [operand.type for operand in operands])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), operands)


def _spread(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_LONGS(None), value, _LONG(0))
    return builder.shuffle_vector(first, first, _LONGS(None))


def _add_products(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    """To each sum, add the products of its GROUP unsigned `inputs` and signed `weights`."""
    inputs, weights, byte = builder.bitcast(inputs, _SHORTS), builder.bitcast(weights, _SHORTS), _SHORTS(8)
    wide = ir.VectorType(_LONG, 2 * VECTOR)
    for shift in (_SHORTS(0), byte):
        left = builder.lshr(builder.shl(inputs, shift), byte)
        right = builder.ashr(builder.shl(weights, shift), byte)
        products = builder.mul(builder.sext(left, wide), builder.sext(right, wide))
        picks = (_LONGS(list(range(odd, 2 * VECTOR, 2))) for odd in (0, 1))
        sums = builder.add(sums, builder.add(*(builder.shuffle_vector(products, products, p) for p in picks)))
    return sums


def _emit_apply(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    rows, weights, scales, out = _arrays(context, builder, signature.args, arguments)
    at_once = "+avx512vnni" in context.codegen().magic_tuple()[-1]  # one instruction, and many registers
    across, together = TILE // VECTOR, TILE // VECTOR if at_once else 1
    tiles, groups = (builder.extract_value(weights.shape, axis) for axis in (0, 1))
    cells = [(lane, vector) for lane in range(LANES) for vector in range(together)]
    totals = {cell: cgutils.alloca_once(builder, _LONGS) for cell in cells}

    def load(array: Any, kind: Any, row: Any, item: Any) -> Any:
        return builder.load(_address(builder, array, kind, row, item), align=1)

    with cgutils.for_range(builder, builder.mul(tiles, _INDEX(across // together))) as part:
        first = builder.mul(part.index, _INDEX(together))
        tile, within = builder.udiv(first, _INDEX(across)), builder.urem(first, _INDEX(across))
        for total in totals.values():
            builder.store(_LONGS(None), total)
        with cgutils.for_range(builder, groups) as group:
            start = builder.add(builder.mul(group.index, _INDEX(across)), within)
            for (lane, vector), total in totals.items():
                inputs = _spread(builder, load(rows, _LONG, _INDEX(lane), group.index))
                terms = (
                    builder.load(total),
                    inputs,
                    load(weights, _LONGS, tile, builder.add(start, _INDEX(vector))),
                )
                if at_once:
                    builder.store(_call(builder, "llvm.x86.avx512.vpdpbusd.512", _LONGS, *terms), total)
                else:
                    builder.store(_add_products(builder, *terms), total)
        for (lane, vector), total in totals.items():
            column = builder.add(first, _INDEX(vector))
            gains, offsets = (load(scales, _FLOATS, _INDEX(row), column) for row in (0, 1))
            values = builder.fadd(builder.fmul(builder.sitofp(builder.load(total), _FLOATS), gains), offsets)
            builder.store(values, _address(builder, out, _FLOATS, _INDEX(lane), column), align=4)


@intrinsic  # type: ignore[untyped-decorator]
def apply(context: Any, rows: Any, weights: Any, scales: Any, out: Any) -> Any:
    """Apply the `weights` and `scales` of a Layer to the first LANES `rows` of bytes, into float32 `out`."""
    return types.void(rows, weights, scales, out), _emit_apply


def _emit_choose(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Each score becomes a rank, with its points above its place, so that one maximum finds both."""
    (scores,) = _arrays(context, builder, signature.args[:1], arguments[:1])
    count = builder.trunc(arguments[1], _LONG)
    firsts, seconds = (cgutils.alloca_once_value(builder, _LONGS(_LOWEST)) for _ in range(2))

    def pick(order: str, a: Any, b: Any) -> Any:
        return builder.select(
            (builder.icmp_signed if a.type == _LONGS else builder.fcmp_ordered)(order, a, b), a, b
        )

    def highest(ranks: Any) -> Any:
        return _call(builder, f"llvm.vector.reduce.smax.v{VECTOR}i32", _LONG, ranks)

    with cgutils.for_range_slice(builder, _LONG(0), count, _LONG(VECTOR), _LONG) as (start, _):
        values = builder.load(
            builder.bitcast(builder.gep(scores.data, [start]), _FLOATS.as_pointer()), align=4
        )
        points = pick(
            "<", pick(">", builder.fmul(values, _FLOATS(POINTS)), _FLOATS(-_REACH)), _FLOATS(_REACH)
        )
        places = builder.add(_spread(builder, start), _LONGS(list(range(VECTOR))))
        ranks = builder.or_(builder.shl(builder.fptosi(points, _LONGS), _LONGS(_CHOICE_BITS)), places)
        ranks = builder.select(
            builder.icmp_signed("<", places, _spread(builder, count)), ranks, _LONGS(_LOWEST)
        )
        builder.store(pick(">", builder.load(seconds), pick("<", builder.load(firsts), ranks)), seconds)
        builder.store(pick(">", builder.load(firsts), ranks), firsts)
    leaders = builder.load(firsts)
    best = highest(leaders)
    second = highest(
        builder.select(
            builder.icmp_signed("==", leaders, _spread(builder, best)), builder.load(seconds), leaders
        )
    )
    margin = builder.sub(*(builder.ashr(rank, _LONG(_CHOICE_BITS)) for rank in (best, second)))
    place = builder.and_(best, _LONG(2**_CHOICE_BITS - 1))
    return context.make_tuple(
        builder, signature.return_type, [builder.sext(x, _INDEX) for x in (place, margin)]
    )


@intrinsic  # type: ignore[untyped-decorator]
def choose(context: Any, scores: Any, count: Any) -> Any:
    """The place of the best of the first `count` float32 scores (1 to 256), and its lead in POINTS.

    The scores are read a whole VECTOR at a time, so the array must reach that far.
    """
    return types.UniTuple(types.int64, 2)(scores, types.int64), _emit_choose

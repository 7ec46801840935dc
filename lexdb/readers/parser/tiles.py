"""One tile of a product of byte matrices, as vector code: Numba's own loops cannot keep it in registers."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

#: A tile is LANES rows by TILE columns. An instruction multiplies GROUP inputs into each of VECTOR sums.
LANES, TILE, GROUP, VECTOR = 4, 64, 4, 16

_LONG = ir.IntType(32)
_LONGS = ir.VectorType(_LONG, VECTOR)
_SHORTS = ir.VectorType(ir.IntType(16), 2 * VECTOR)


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


def _add_products_at_once(builder: Any, *operands: Any) -> Any:
    """The same in one instruction, on processors with AVX-512 VNNI."""
    kind = ir.FunctionType(_LONGS, [_LONGS] * 3)
    instruction = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.avx512.vpdpbusd.512")
    return builder.call(instruction, operands)


def _emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    rows, weights, sums = (
        context.make_array(kind)(context, builder, value)
        for kind, value in zip(signature.args, arguments, strict=True)
    )
    *_, features = context.codegen().magic_tuple()
    add = _add_products_at_once if "+avx512vnni" in features else _add_products
    number = context.get_value_type(types.intp)
    groups, vectors = builder.extract_value(weights.shape, 0), TILE // VECTOR

    def place(array: Any, kind: Any, row: Any, width: Any, column: Any) -> Any:
        start = builder.bitcast(array.data, kind.as_pointer())
        return builder.gep(start, [builder.add(builder.mul(row, width), column)])

    cells = [(lane, vector) for lane in range(LANES) for vector in range(vectors)]
    totals = {cell: cgutils.alloca_once_value(builder, _LONGS(None)) for cell in cells}
    with cgutils.for_range(builder, groups) as loop:
        for (lane, vector), total in totals.items():
            group = builder.load(place(rows, _LONG, number(lane), groups, loop.index), align=1)
            first = builder.insert_element(_LONGS(None), group, _LONG(0))
            inputs = builder.shuffle_vector(first, first, _LONGS(None))
            column = place(weights, _LONGS, loop.index, number(vectors), number(vector))
            builder.store(add(builder, builder.load(total), inputs, builder.load(column, align=1)), total)
    for (lane, vector), total in totals.items():
        target = place(sums, _LONGS, number(lane), number(vectors), number(vector))
        builder.store(builder.load(total), target, align=4)


@intrinsic  # type: ignore[untyped-decorator]
def multiply_tile(context: Any, rows: Any, weights: Any, sums: Any) -> Any:
    """Set int32 `sums` (LANES, TILE) to uint8 `rows` (LANES, inputs) times int8 `weights`.

    The weights are laid out as (inputs / GROUP, TILE, GROUP), and all three arrays are contiguous.
    """
    return types.void(rows, weights, sums), _emit

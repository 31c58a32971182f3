"""A wide fp32 vector for numba, which has none of its own.

LLVM cuts it into the registers of whatever CPU it runs on.
"""

import hashlib
import operator
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, overload, register_model

from pointerlab.kernels.dispatch import UNCOMPILED

Function = TypeVar("Function", bound=Callable[..., Any])

_FEATURES = numba.config.CPU_FEATURES or llvm.get_host_cpu_features().flatten()
# The matrix product keeps six of these in registers, with room for its operands.
LANES = 64 if "+avx512f" in _FEATURES else 16

_SOURCES = hashlib.sha256(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))

_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)


def kernel(signature: str) -> Callable[[Function], Function]:
    """Compile for one signature, once a machine, and only when a tuned form is first wanted."""

    def compiled(function: Function) -> Function:
        # Numba's cache goes by this name and watches one file, but kernels call into each other's files.
        function.__qualname__ += f"_{_SOURCES.hexdigest()[:8]}"
        dispatcher = numba.njit(cache=True, nogil=True, error_model="numpy")(function)
        UNCOMPILED.append((dispatcher, signature))
        return cast(Function, dispatcher)

    return compiled


def helper(function: Function) -> Function:
    """A function for kernels to call. It has no reference counting, so it cannot allocate."""
    return cast(Function, numba.njit(function, forceinline=True, error_model="numpy", _nrt=False))


class _VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__(name=f"float32x{LANES}")


_vector = _VectorType()
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _repeat(builder: Any, scalar: Any) -> Any:
    lanes = ir.Constant(ir.VectorType(scalar.type, LANES), ir.Undefined)
    first = builder.insert_element(lanes, scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, lanes, ir.Constant(_INTEGERS, None))


def _call(builder: Any, name: str, result: Any, *arguments: Any, fastmath: tuple[str, ...] = ()) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}")
    return builder.call(function, arguments, fastmath=fastmath)


def _lanewise(emit: Callable[..., Any]) -> Any:
    """An operation on two vectors, either of which may be a number."""

    def typed(_: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            def widen(value: Any, kind: Any) -> Any:
                if kind == _vector:
                    return value
                return _repeat(builder, context.cast(builder, value, kind, types.float32))

            return emit(builder, *map(widen, values, signature.args))

        return _vector(left, right), generate

    return intrinsic(typed)


def _define_operator(operation: Any, instruction: str) -> None:
    # `contract` lets a product and the sum after it become one fused instruction.
    apply = _lanewise(lambda builder, x, y: getattr(builder, instruction)(x, y, flags=["contract"]))
    overload(operation, jit_options={"forceinline": True})(
        lambda x, y: (lambda x, y: apply(x, y)) if _vector in (x, y) else None
    )


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")

filled = _lanewise(lambda builder, x, _: x)
# Written as comparisons so that a NaN in `x` stays a NaN.
at_most = _lanewise(lambda builder, x, limit: builder.select(builder.fcmp_ordered(">", x, limit), limit, x))
at_least = _lanewise(lambda builder, x, limit: builder.select(builder.fcmp_ordered("<", x, limit), limit, x))


def _add_to_exponent(builder: Any, x: Any, power: Any) -> Any:
    biased = builder.add(builder.bitcast(power, _INTEGERS), ir.Constant(_INTEGERS, [127] * LANES))
    scale = builder.shl(biased, ir.Constant(_INTEGERS, [23] * LANES))
    return builder.fmul(x, builder.bitcast(scale, _FLOATS))


_times_power_of_two = _lanewise(_add_to_exponent)


def _locate(context: Any, builder: Any, kind: Any, values: Any) -> tuple[Any, Any, Any]:
    """The address of `matrix[row, column]`, whether a whole vector fits there, and which lanes do."""
    matrix, row, column = context.make_array(kind)(context, builder, values[0]), values[1], values[2]
    address = cgutils.get_item_pointer(context, builder, kind, matrix, [row, column])
    room = builder.trunc(builder.sub(builder.extract_value(matrix.shape, 1), column), ir.IntType(32))
    inside = builder.icmp_signed("<", ir.Constant(_INTEGERS, list(range(LANES))), _repeat(builder, room))
    whole = builder.icmp_signed(">=", room, room.type(LANES))
    return builder.bitcast(address, _FLOATS.as_pointer()), whole, inside


@intrinsic  # type: ignore[untyped-decorator]
def load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """`matrix[row, column:column + LANES]`, with zeros past the row's end. The row must be contiguous."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address, whole, inside = _locate(context, builder, matrix, values)
        result = cgutils.alloca_once(builder, _FLOATS)
        with builder.if_else(whole, likely=True) as (plain, masked):
            with plain:
                builder.store(builder.load(address, align=4), result)
            with masked:
                operands = address, ir.IntType(32)(4), inside, ir.Constant(_FLOATS, None)
                builder.store(_call(builder, f"masked.load.v{LANES}f32.p0", _FLOATS, *operands), result)
        return builder.load(result)

    return _vector(matrix, types.intp, types.intp), generate


@intrinsic  # type: ignore[untyped-decorator]
def store(_: Any, matrix: Any, row: Any, column: Any, lanes: Any) -> Any:
    """The reverse of `load`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address, whole, inside = _locate(context, builder, matrix, values)
        with builder.if_else(whole, likely=True) as (plain, masked):
            with plain:
                builder.store(values[3], address, align=4)
            with masked:
                operands = values[3], address, ir.IntType(32)(4), inside
                _call(builder, f"masked.store.v{LANES}f32.p0", ir.VoidType(), *operands)

    return types.void(matrix, types.intp, types.intp, _vector), generate


@intrinsic  # type: ignore[untyped-decorator]
def total(_: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        name, zero = f"vector.reduce.fadd.v{LANES}f32", ir.FloatType()(-0.0)
        return _call(builder, name, ir.FloatType(), zero, values[0], fastmath=("reassoc",))

    return types.float32(_vector), generate


@helper
def zeros() -> Any:
    return filled(0, 0)


@helper
def exp(x: Any) -> Any:
    """2^k · e^r with |r| ≤ ln(2)/2 and a Taylor series for e^r. Arguments are clamped to ±86."""
    x = at_most(at_least(x, -86.0), 86.0)
    # Adding 1.5 · 2^23 rounds to a whole number and leaves it in the lowest bits.
    rounded = x * 1.4426950408889634 + 12582912.0
    k = rounded - 12582912.0
    r = x - k * 0.693359375 + k * 2.12194440e-4
    series = 1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r * (1 / 720))))))
    return _times_power_of_two(series, rounded)


@helper
def sigmoid(x: Any) -> Any:
    return 1 / (1 + exp(0 - x))


@helper
def tanh(x: Any) -> Any:
    return 2 * sigmoid(x + x) - 1

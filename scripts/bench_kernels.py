"""Int8 matrix products of the models' real shapes, in each library that could do them.

    python scripts/bench_kernels.py

It needs the extra numhg[bench]. Figures are billions of operations a second. A search has from 8
to 100 rows, the reader 100 for each passage, and the encoder about 400. Only numhg's kernel is
timed with the rounding of its input: the others are given bytes.
"""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
import onnxruntime
import openvino
import torch
from onnx import TensorProto, helper, numpy_helper
from openvino import opset13

from mhnhg.runtime.int8 import Quantized, packed

SHAPES = [(768, 768), (768, 2304), (768, 4096), (2048, 768), (3072, 768)]
ROWS = (8, 100, 400)
SECONDS = 0.3
THREADS = torch.get_num_threads()
Product = Callable[[], object]


def in_numhg(weight: Quantized, rows: torch.Tensor) -> Product:
    (layer,) = packed([weight])
    return partial(layer.multiply, rows / 128 - 1, 1 / 127, 128, layer.packed)


def in_onednn(weight: Quantized, rows: torch.Tensor) -> Product:
    ready = torch.ops.onednn.qlinear_prepack(weight.values, list(rows.shape))
    zeros = torch.zeros(len(weight.scales), dtype=torch.long)
    output = (None, 1.0, 0, torch.float32, "none", [], "")
    multiply = torch.ops.onednn.qlinear_pointwise
    return partial(multiply, rows, 1 / 127, 128, ready, weight.scales, zeros, *output)


def in_int_mm(weight: Quantized, rows: torch.Tensor) -> Product:
    return partial(torch._int_mm, rows.to(torch.int8), weight.values.T)


def in_onnxruntime(weight: Quantized, rows: torch.Tensor) -> Product:
    constants = {
        "weight": weight.values.numpy().T.copy(),
        "scale": np.array(1 / 127, np.float32),
        "scales": weight.scales.numpy(),
        "zero": np.array(128, np.uint8),
    }
    node = helper.make_node(
        "MatMulIntegerToFloat", ["rows", *constants], ["product"], domain="com.microsoft"
    )
    graph = helper.make_graph(
        [node],
        "product",
        [helper.make_tensor_value_info("rows", TensorProto.UINT8, rows.shape)],
        [helper.make_tensor_value_info("product", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(array, name) for name, array in constants.items()],
    )
    sets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    model = helper.make_model(graph, opset_imports=sets, ir_version=9)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    loaded = onnxruntime.InferenceSession(model.SerializeToString(), options)
    return partial(loaded.run, None, {"rows": rows.numpy()})


def in_openvino(weight: Quantized, rows: torch.Tensor) -> Product:
    given = opset13.parameter(list(rows.shape), np.uint8)
    limits = [opset13.constant(np.float32(limit)) for limit in (0, 255, -128 / 127, 1)]
    quantized = opset13.fake_quantize(opset13.convert(given, np.float32), *limits, 256)
    values = opset13.convert(opset13.constant(weight.values.numpy()), np.float32)
    matrix = opset13.multiply(values, opset13.constant(weight.scales.numpy()[:, None]))
    model = openvino.Model([opset13.matmul(quantized, matrix, False, True)], [given])
    loaded = openvino.compile_model(model, "CPU", {"INFERENCE_NUM_THREADS": THREADS})
    request = loaded.create_infer_request()
    return partial(request.infer, [rows.numpy()], share_inputs=True, share_outputs=True)


LIBRARIES = {
    "FBGEMM in torch, which numhg uses": in_numhg,
    "oneDNN in torch": in_onednn,
    "`torch._int_mm`": in_int_mm,
    "ONNX Runtime": in_onnxruntime,
    "OpenVINO": in_openvino,
}


def seconds(product: Product) -> float:
    product()
    calls, started = 0, time.perf_counter()
    while (taken := time.perf_counter() - started) < SECONDS:
        product()
        calls += 1
    return taken / calls


def speed(library: Callable[[Quantized, torch.Tensor], Product], count: int) -> float:
    operations = taken = 0.0
    for width, outputs in SHAPES:
        rows = torch.randint(256, (count, width), dtype=torch.uint8)
        taken += seconds(library(Quantized.of(torch.randn(outputs, width)), rows))
        operations += 2 * count * width * outputs
    return operations / taken / 1e9


if __name__ == "__main__":
    print("| Rows |", *(f"{count} |" for count in ROWS))
    print("|---" * (1 + len(ROWS)) + "|")
    for name, library in LIBRARIES.items():
        print(f"| {name} |", *(f"{speed(library, count):.0f} |" for count in ROWS), flush=True)

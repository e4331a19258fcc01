"""A program that runs two operators on the provider in its argument, and fails if it cannot.

It is a process of its own because ONNX Runtime does not raise when a CUDA library is missing. It
writes the reason to the process's standard error, and falls back to the CPU.
"""

import json
import sys

import numpy as np
import onnxruntime
from onnx.parser import parse_model

# MatMul needs cuBLAS. Neg needs a kernel that the runtime was compiled with for this card.
_MODEL = """
    <ir_version: 8, opset_import: ["": 18]>
    probe (float[2, 2] x) => (float[2, 2] y) { square = MatMul(x, x) y = Neg(square) }
"""


def failure(provider: str, options: dict[str, int]) -> str | None:
    onnxruntime.preload_dlls()
    x = np.array([[1, 2], [3, 4]], np.float32)
    try:
        session = onnxruntime.InferenceSession(
            parse_model(_MODEL).SerializeToString(),
            providers=[(provider, options)],
            enable_fallback=False,
        )
        if provider not in session.get_providers():
            return "The session fell back to the CPU."
        (y,) = session.run(None, {"x": x})
    except Exception as error:  # Its errors share no base class.
        return str(error)
    return None if np.array_equal(y, -x @ x) else "The card gave a wrong answer."


if __name__ == "__main__":
    sys.exit(failure(*json.loads(sys.argv[1])))

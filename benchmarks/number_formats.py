"""The encoder's layers in each number format, in torch and in ONNX Runtime, on one core.

    pip install onnx onnxruntime onnxscript
    python -m benchmarks.number_formats DOCRED_FILE [--avx2]

The input is the first document of about average length. The error is that of the last layer's
output, against fp32. `--avx2` keeps torch from using AVX-512; ONNX Runtime has no such switch.
"""

import argparse
import copy
import os
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import torch
from torch import Tensor, nn

from benchmarks.scoring import in_new_process, seconds
from factmill.training.files import load_documents
from factmill.workers.batches import TokenBatch, Tokens
from factmill.workers.encoder import Encoder
from factmill.workers.model import Model
from factmill.workers.precision import prepare_for_inference

CPU = torch.device("cpu")
USUAL_TOKENS = range(280, 300)
Run = Callable[[Tensor], Tensor]


class Layers(nn.Module):
    def __init__(self, encoder: Encoder, tokens: Tokens) -> None:
        super().__init__()
        self.layers, self.dtype = encoder.layer, encoder.word_embeddings.dtype
        self.batch = TokenBatch.of([tokens], encoder.config.max_positions, CPU)

    def forward(self, hidden: Tensor) -> Tensor:
        hidden = hidden.to(self.dtype)
        for layer in self.layers:
            hidden, _ = layer(hidden, self.batch, None)
        return hidden.float()


def in_onnx_runtime(layers: Layers, hidden: Tensor) -> Iterator[tuple[str, Run]]:
    import onnxruntime
    from onnxruntime.quantization import quantize_dynamic

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    with tempfile.TemporaryDirectory() as folder:
        paths = {name: Path(folder, f"{name}.onnx") for name in ("float32", "int8")}
        torch.onnx.export(layers.eval(), (hidden,), paths["float32"], verbose=False)
        quantize_dynamic(paths["float32"], paths["int8"], per_channel=True)
        for name, path in paths.items():
            session = onnxruntime.InferenceSession(path, options)

            def run(hidden: Tensor, session: onnxruntime.InferenceSession = session) -> Tensor:
                return torch.from_numpy(session.run(None, {"hidden": hidden.numpy()})[0])

            yield f"ONNX Runtime {name}", run


@torch.no_grad()
def measure(data: str, name: str, only_avx2: bool) -> None:
    if only_avx2:
        torch.cpu.get_capabilities = lambda: {"avx2": True}
    model = Model.load(name, device="cpu", precision="float32")
    marked = (model.scorer.mark(each.passage).tokens for each in load_documents(data))
    tokens = next(each for each in marked if len(each) in USUAL_TOKENS)
    encoder = model.scorer.network.encoder
    embedded: list[Tensor] = []
    with encoder.dropout.register_forward_hook(lambda _, __, output: embedded.append(output)):
        expected = encoder([tokens]).hidden[0]

    def runs() -> Iterator[tuple[str, Run]]:
        for precision in ("float32", "bfloat16", "int8"):
            converted = copy.deepcopy(encoder)
            prepare_for_inference(converted, nn.Identity(), model.pieces, CPU, precision)
            yield f"torch {precision}", Layers(converted, tokens)
        if not only_avx2:
            yield from in_onnx_runtime(Layers(encoder, tokens), embedded[0])

    print(f"| {len(tokens)} tokens | Time | Error |\n|---|--:|--:|")
    for format_name, run in runs():
        error = (run(embedded[0]) - expected).norm() / expected.norm()
        best = min(seconds(lambda run=run: run(embedded[0]), CPU) for _ in range(4))
        print(f"| {format_name} | {best * 1000:,.0f} ms | {error:.1%} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data")
    parser.add_argument("--model", default="base")
    parser.add_argument("--avx2", action="store_true")
    arguments = parser.parse_args()
    if arguments.avx2:
        os.environ.update(
            ATEN_CPU_CAPABILITY="avx2", ONEDNN_MAX_CPU_ISA="AVX2", MKL_ENABLE_INSTRUCTIONS="AVX2"
        )
    in_new_process(measure, arguments.data, arguments.model, arguments.avx2)


if __name__ == "__main__":
    main()

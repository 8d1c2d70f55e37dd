import os
import subprocess
import sys

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn
from torch.nn import functional

from factmill.workers.int8 import Int8Linear
from factmill.workers.precision import fastest_precision

pytestmark = pytest.mark.skipif(
    fastest_precision(torch.device("cpu")) != "int8", reason="this CPU runs float32"
)


@torch.no_grad()
def relative_error(seed, tokens, follows_gelu):
    torch.manual_seed(seed)
    linear, inputs = nn.Linear(64, 48), torch.randn(16 + tokens, 64)
    if follows_gelu:
        inputs = functional.gelu(inputs * 2)
    else:
        inputs[:, 7] += 30  # As in RoBERTa's residual stream.
        linear.weight[:, 7] = 0.001
    sample, inputs = inputs[:16], inputs[16:]
    layer = Int8Linear(linear, None if follows_gelu else sample, follows_gelu)
    outputs, expected = layer(inputs.clone()), linear(inputs)
    assert torch.equal(layer(inputs[:1].clone()), outputs[:1])
    return (outputs - expected).norm() / expected.norm()


@given(st.integers(0, 1000), st.integers(1, 40), st.booleans())
def test_each_token_is_near_float32_and_depends_on_no_other(seed, tokens, follows_gelu):
    assert relative_error(seed, tokens, follows_gelu) < 0.02


def test_sums_do_not_overflow_without_vnni():
    program = "from tests.workers.test_int8 import *; print(float(relative_error(0, 40, False)))"
    environment = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}
    assert float(subprocess.check_output([sys.executable, "-c", program], env=environment)) < 0.02

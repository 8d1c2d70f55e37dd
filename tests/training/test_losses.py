import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from factmill import FactmillError
from factmill.training import losses
from factmill.training.adapters import Dropout, LoraLinear
from factmill.training.loop import rate_share


@given(
    st.lists(st.tuples(st.floats(-30, 30), st.booleans()), min_size=1, max_size=6), st.floats(-9, 9)
)
def test_adaptive_thresholding_is_its_equation(relations, threshold):
    true = torch.tensor([threshold, *(logit for logit, holds in relations if holds)])
    false = torch.tensor([threshold, *(logit for logit, holds in relations if not holds)])
    expected = -true.log_softmax(0)[1:].sum() - false.log_softmax(0)[0]
    logits = torch.tensor([[threshold, *(logit for logit, _ in relations)]], requires_grad=True)
    targets = torch.tensor([[float(holds) for _, holds in relations]])
    loss = losses.adaptive_threshold_loss(logits, targets)
    assert loss.item() == pytest.approx(expected.item(), abs=1e-4)
    assert torch.autograd.grad(loss, logits)[0].isfinite().all()


def test_the_binary_loss_is_on_margins():
    loss = losses.binary_loss(torch.tensor([[6.0, 8.0, 5.0]]), torch.tensor([[1.0, 0.0]]))
    assert loss.item() == pytest.approx(-torch.tensor([2.0, 1.0]).sigmoid().log().sum().item())


def test_the_evidence_loss_ignores_padding():
    importance = torch.tensor([[0.25, 0.75, 0.0]], requires_grad=True)
    loss = losses.evidence_loss(importance, torch.tensor([[1.0, 0.0, 0.0]]))
    assert loss.exp().item() == pytest.approx(4)
    assert torch.autograd.grad(loss, importance)[0].tolist() == [[-4, 0, 0]]


def test_an_adapter_of_higher_rank_starts_as_the_merged_weights():
    torch.manual_seed(0)
    linear, lora_a, lora_b = torch.nn.Linear(6, 5), torch.randn(2, 6), torch.randn(5, 2)
    layer, inputs = LoraLinear(linear, 4, 2.0, torch.float32), torch.randn(3, 6)
    layer.start_from(lora_a, lora_b)
    merged = linear.weight + 2 * lora_b @ lora_a
    torch.testing.assert_close(layer(inputs), inputs @ merged.T + linear.bias)
    with pytest.raises(FactmillError, match="lora_rank must be 0 or 2 or more"):
        LoraLinear(linear, 1, 2.0, torch.float32).start_from(lora_a, lora_b)


def test_dropout_drops_its_share_in_every_column():
    torch.manual_seed(0)
    dropped = Dropout(0.1)(torch.ones(50_000, 4))
    assert (dropped == 0).float().mean(0).tolist() == pytest.approx([0.1] * 4, abs=0.005)
    assert dropped.mean().item() == pytest.approx(1, abs=0.005)


def test_the_rate_rises_and_then_falls():
    assert [rate_share(step, 6, 0.3) for step in range(1, 7)] == [0.5, 1, 1, 0.75, 0.5, 0.25]


def test_distillation_at_a_temperature_wants_the_teachers_margins():
    teacher = torch.tensor([[1.0, 4.0, -9.0]])
    for student, wanted in [(teacher + 3, [0, 0]), (torch.tensor([[0.0, 0.0, -20.0]]), [-1, -1])]:
        loss = losses.distillation_loss(student.requires_grad_(), teacher, 2.5)
        assert (
            torch.autograd.grad(loss, student)[0][0, 1:].round(decimals=5).sign().tolist() == wanted
        )

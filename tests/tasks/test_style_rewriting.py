"""The rewriter through the stock commands, from a pretrained model to a bundle and back."""

import pytest
import torch

from fairseq_styleeq import Rewriter
from fairseq_styleeq.export.checkpoints import load_checkpoints
from tests.stock import run_fairseq
from tests.toy_rewriter import pairs, toy_rewriter

SOURCE, OLD = "Abel has given oil to you.", "Abel hath given oil unto thee."


@pytest.fixture
def toy(tmp_path_factory):
    return toy_rewriter(tmp_path_factory)


def printed(output):
    lines = [line.split("\t") for line in output.splitlines() if line.startswith("D-")]
    return [line[2] for line in sorted(lines, key=lambda line: int(line[0][2:]))]


def test_the_model_starts_as_the_pretrained_one(toy):
    from transformers import BartModel

    ours = load_checkpoints([toy.train("started", updates=1, lr=0)]).model
    theirs = BartModel.from_pretrained(toy.pretrained()).eval()
    source, written = torch.tensor([[0, 40, 270, 41, 2]]), torch.tensor([[2, 280, 50]])
    with torch.no_grad():
        expected = theirs(source, decoder_input_ids=written).last_hidden_state @ theirs.shared.weight.T
        assert torch.allclose(ours(source, torch.tensor([5]), written)[0], expected, atol=1e-4)


def test_no_frozen_matrix_gets_a_transposed_batch(toy):
    model, layouts = load_checkpoints([toy.checkpoint()]).model, []
    for module in (
        model.decoder.output_projection,
        model.encoder.layers[0].self_attn,
        model.decoder.layers[0].fc1,
    ):
        module.register_forward_hook(
            lambda _, args, named, __: layouts.append((args or [named["query"]])[0].is_contiguous()),
            with_kwargs=True,
        )
    model(torch.full((3, 5), 40), torch.full((3,), 5), torch.full((3, 4), 50))
    assert layouts == [True] * 3


def test_generate_writes_each_style(toy):
    output = run_fairseq("generate", toy.data(), task="style_rewriting", path=toy.checkpoint(), cpu=True)
    assert printed(output.stdout) == [pair.target for pair in pairs(range(610, 620))]


@pytest.mark.parametrize(
    ("line", "options"), [(f"old 3: {SOURCE}", {}), (SOURCE, {"target_style": "old", "level": 3})]
)
def test_interactive_takes_prompts_or_sentences(toy, line, options):
    options |= {"task": "style_rewriting", "path": toy.checkpoint(), "cpu": True}
    assert printed(run_fairseq("interactive", toy.data(), stdin=line, **options).stdout) == [OLD]


def test_interactive_meets_constraints_and_outlives_bad_lines(toy):
    lines = [
        "",
        SOURCE,
        f"new 3: {SOURCE}",
        f"old 9: {SOURCE}",
        f"old 3: {SOURCE * 20}",
        f"old 3: {SOURCE}\tBoaz",
    ]
    options = {"task": "style_rewriting", "path": toy.checkpoint(), "cpu": True, "constraints": True}
    *skipped, output = printed(
        run_fairseq("interactive", toy.data(), stdin="\n".join(lines), **options).stdout
    )
    assert skipped == [""] * 5
    assert "Boaz" in output


def test_the_bundle_writes_what_the_checkpoint_does(toy):
    rewriter, old = Rewriter(toy.bundle().directory), pairs(range(610, 620))[::2]
    rewrites = rewriter.rewrite([pair.source for pair in old], to="old", strength=0.75)
    assert [rewrite.output for rewrite in rewrites] == [pair.target for pair in old]


def test_training_goes_on_from_a_bundle(toy):
    trained = load_checkpoints([toy.checkpoint()]).model.state_dict()
    resumed = toy.train("resumed", updates=1, lr=0, start_from=toy.bundle().directory)
    for name, weight in load_checkpoints([resumed]).model.state_dict().items():
        rows = slice(2 * ("positions" in name), None)  # a bundle has none for padding
        assert (weight - trained[name])[rows].abs().max() <= trained[name].abs().max() / 127, name

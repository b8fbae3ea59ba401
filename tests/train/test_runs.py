"""Whole runs of the trainer, on tiny models."""

import json
import os
import socket
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tiny_models import pairs, write_recipe, write_rows

import vidgist
from vidgist.cli import run
from vidgist.train.learner import Learner


def weights(folder):
    return load_file(folder / "model.safetensors")


def test_the_quick_recipe_learns_a_summarizer_that_can_be_used(tmp_path, capsys):
    out = tmp_path / "model"
    assert run(["train", "quick", "--out", str(out)]) == 0
    table = capsys.readouterr().out
    assert all(f"after {phase}" in table for phase in ("news", "articles", "videos"))
    assert (out / "training.png").read_bytes().startswith(b"\x89PNG")
    log = EventAccumulator(str(out / "tensorboard")).Reload()
    assert [event.step for event in log.Scalars("loss/train")] == list(range(1, 101))

    talk = tmp_path / "talk.txt"
    talk.write_text("today i will show you how to wash a window first wet the glass then dry it")
    summary = vidgist.summarize(talk, vidgist.Settings(summarizer=str(out), check=False)).summary
    assert "window" in summary.text


@pytest.mark.parametrize("optimizer", ["adam", "muon"])
def test_a_killed_run_resumes_to_the_same_weights(tmp_path, encoder, monkeypatch, optimizer):
    training = {"head": {"kind": optimizer, "rate": 5e-3}, "sentence_dropout": 0.2}
    recipe = write_recipe(tmp_path, encoder, training=training)
    whole = vidgist.train(recipe, tmp_path / "whole")

    learn = Learner.learn

    def die_in_step_six(self, batches, step, total):
        measure = learn(self, batches, step, total)
        if step == 6:
            raise KeyboardInterrupt
        return measure

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Learner, "learn", die_in_step_six)
        vidgist.train(recipe, tmp_path / "killed")
    assert not vidgist.train(recipe, tmp_path / "killed", steps=1).finished
    resumed = vidgist.train(recipe, tmp_path / "killed")

    assert resumed.finished
    assert resumed.validations == whole.validations
    torch.testing.assert_close(
        weights(tmp_path / "killed"), weights(tmp_path / "whole"), rtol=0, atol=0
    )


def test_two_processes_learn_what_one_does(tmp_path, encoder):
    recipe = write_recipe(tmp_path, encoder)
    alone = vidgist.train(recipe, tmp_path / "alone", device="cpu")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = (
        f"torch.distributed.run --nproc-per-node 2 --master-addr 127.0.0.1 --master-port {port}"
    )
    command = ["-m", "vidgist", "train", recipe, "--out", tmp_path / "two", "--device", "cpu"]
    done = subprocess.run(
        [sys.executable, "-m", *launch.split(), *command],
        capture_output=True,
        text=True,
        timeout=300,
        env={**os.environ, "GLOO_SOCKET_IFNAME": "lo"} if sys.platform == "linux" else None,
    )
    assert done.stdout.count("7 steps") == 1, done.stderr
    together = json.loads((tmp_path / "two" / "report.json").read_text())
    assert together["validations"][-1]["loss"] == pytest.approx(
        alone.validations[-1].loss, abs=1e-3
    )


def test_micro_batches_add_up_to_the_stated_batch(tmp_path, encoder):
    losses = []
    for size in (8, 3):
        model = {"dropout": 0, "encoder_dropout": 0}
        training = {"micro_batch": size, "head": {"rate": 1e-3}}
        rows = write_rows(tmp_path / "few.jsonl", pairs(9))
        phases = [{"train": rows.name, "steps": 1}]
        recipe = write_recipe(
            tmp_path, encoder, "ext", model=model, training=training, phases=phases
        )
        report = vidgist.train(recipe, tmp_path / str(size))
        assert report.examples == 8
        losses.append(report.validations[-1].loss["part0"])
    assert losses[0] == pytest.approx(losses[1], abs=1e-4)


def test_a_phase_stops_early_and_the_best_weights_are_kept(tmp_path, encoder):
    unlike = [{**row, "summary": "Stir it then cool it."} for row in pairs(8, 7)]
    phases = [{"steps": 200, "valid": write_rows(tmp_path / "unlike.jsonl", unlike).name}]
    recipe = write_recipe(
        tmp_path, encoder, training={"validate_every": 3, "patience": 2}, phases=phases
    )
    report = vidgist.train(recipe, tmp_path / "out")
    best = min(report.validations, key=lambda validation: validation.loss["part0"])
    assert (report.finished, report.stopped_early) == (True, ["part0"])
    assert (report.kept_step, report.steps) == (best.step, best.step + 6)


def test_a_model_that_always_says_the_same_is_reported(tmp_path, encoder, capsys):
    rows = write_rows(
        tmp_path / "same.jsonl", [{**row, "summary": "Make tea."} for row in pairs(30)]
    )
    recipe = write_recipe(tmp_path, encoder, phases=[{"train": rows.name, "steps": 15}])
    assert run(["train", str(recipe), "--out", str(tmp_path / "out")]) == 1
    assert "the same summary" in capsys.readouterr().err


def test_a_run_does_not_go_on_with_another_recipe_or_other_data(tmp_path, encoder):
    out = tmp_path / "out"
    vidgist.train(write_recipe(tmp_path, encoder, "ext"), out, steps=2)
    before = (out / "run" / "state.pt").read_bytes()
    with pytest.raises(vidgist.SettingsError, match="recipe has changed"):
        vidgist.train(write_recipe(tmp_path, encoder, "ext", training={"seed": 1}), out)
    recipe = write_recipe(tmp_path, encoder, "ext")
    write_rows(tmp_path / "1.jsonl", pairs(60, 9))
    with pytest.raises(vidgist.SettingsError, match="data has changed"):
        vidgist.train(recipe, out)
    assert (out / "run" / "state.pt").read_bytes() == before


def test_a_folder_with_other_files_is_left_alone(tmp_path, encoder):
    recipe = write_recipe(tmp_path, encoder)
    (tmp_path / "config.json").write_text("mine")
    with pytest.raises(vidgist.SettingsError, match="holds other files"):
        vidgist.train(recipe, tmp_path)
    assert (tmp_path / "config.json").read_text() == "mine"


def test_a_moved_run_goes_on_and_a_finished_model_is_never_overwritten(tmp_path, encoder):
    before, after = tmp_path / "before", tmp_path / "after"
    before.mkdir()
    vidgist.train(write_recipe(before, encoder, "ext"), before / "out", steps=2)
    before.rename(after)
    recipe = write_recipe(after, encoder, "ext", training={"micro_batch": 2})
    assert vidgist.train(recipe, after / "out").steps == 7
    (after / "out" / "run" / "state.pt").unlink()
    with pytest.raises(vidgist.SettingsError, match="holds a trained model"):
        vidgist.train(recipe, after / "out")


def test_the_model_folder_does_not_name_the_users_files(tmp_path, encoder):
    rows = write_rows(tmp_path / "Maria Lopez.jsonl", [*pairs(9), {"text": "No summary."}])
    vidgist.train(
        write_recipe(tmp_path, encoder, "ext", phases=[{"train": rows.name}]), tmp_path / "out"
    )
    files = [file for file in (tmp_path / "out").rglob("*") if file.is_file()]
    assert [file.name for file in files if b"Lopez" in file.read_bytes()] == []

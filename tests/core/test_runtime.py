import os
import subprocess
import sys

import numpy as np
import pytest

from vidgist.stages.core.errors import SettingsError
from vidgist.stages.core.openvino_runner import MODEL_FILE, OpenVinoRunner
from vidgist.stages.core.prepared import NO_TELEMETRY, prepare
from vidgist.stages.core.runtime import Network, load
from vidgist.stages.core.torch_runner import TorchRunner

TAGGERS = {
    Network("toy_networks:tagger", precision="float32"): 1e-4,
    Network("toy_networks:tagger", precision="bfloat16"): 0.02,
    Network("toy_networks:tagger", precision="int8"): 0.05,
    Network("toy_networks:tagger", precision="int8-dynamic"): 0.05,
}
DECODERS = {
    Network("toy_networks:decoder", precision="float32"): 1e-4,
    Network("toy_networks:decoder", ("bfloat16",), precision="int8-weights"): 0.05,
    Network("toy_networks:decoder", ("bfloat16",), precision="int4-weights"): 0.25,
}


@pytest.fixture(scope="module", autouse=True)
def exported(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VIDGIST_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        prepare(*(network.export_job() for network in [*TAGGERS, *DECODERS]))
        yield


def causal(batch, new, past):
    mask = np.triu(np.full((new, past + new), -1e9, np.float32), past + 1)
    return np.broadcast_to(mask, (batch, 1, *mask.shape))


@pytest.mark.parametrize(("network", "tolerance"), TAGGERS.items())
def test_export_agrees_with_torch_at_any_shape(network, tolerance):
    for shape in [(1, 1), (5, 31)]:
        ids = np.random.default_rng(0).integers(50, size=shape)
        (expected,) = TorchRunner(network, "cpu").run(ids=ids, mask=ids % 5 != 0)
        (actual,) = load(network, "cpu").run(ids=ids, mask=ids % 5 != 0)
        np.testing.assert_allclose(actual, expected, atol=tolerance)


@pytest.mark.parametrize(("network", "tolerance"), DECODERS.items())
def test_steps_on_kept_rows_agree_with_one_pass(network, tolerance):
    ids = np.random.default_rng(0).integers(50, size=(3, 6))
    reference = TorchRunner(network, "cpu")
    (whole,) = reference.run(ids=ids, mask=causal(3, 6, 0))
    for runner in [load(network, "cpu"), load(network, "cpu"), reference]:
        with runner.session() as session:
            session.run(ids=ids[:, :4], mask=causal(3, 4, 0))
            session.run(ids=ids[:, 4:5], mask=causal(3, 1, 4))
            session.keep([2, 1, 0])
            session.keep([0, 2])
            (last,) = session.run(ids=ids[[2, 0], 5:], mask=causal(2, 1, 5))
        np.testing.assert_allclose(last, whole[[2, 0], 5:], atol=tolerance)


def test_an_input_left_out_keeps_its_value():
    network = next(iter(TAGGERS))
    for runner in [load(network, "cpu"), TorchRunner(network, "cpu")]:
        with runner.session() as session:
            session.run(ids=np.array([[1, 2]]), mask=np.array([[1, 0]]))
            (logits,) = session.run(ids=np.array([[3, 4]]))
        assert logits[0].any(axis=1).tolist() == [True, False]


def test_a_network_is_loaded_once():
    assert load(Network("toy_networks:tagger"), "cpu") is load(
        Network("toy_networks:tagger"), "cpu"
    )


@pytest.mark.parametrize("device", ["gpu", "cuda:99"])
def test_a_wrong_device_is_named(device):
    with pytest.raises(SettingsError, match=device):
        load(Network("toy_networks:tagger"), device)


def run_python(code, home):
    unset = {"CI", *NO_TELEMETRY}
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    environment |= {"HOME": str(home), "PYTHONPATH": os.pathsep.join(sys.path)}
    return subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=True
    ).stdout


def test_a_warm_run_imports_nothing_heavy(tmp_path):
    code = """
import sys, numpy as np
from vidgist.stages.core.runtime import Network, load
load(Network("toy_networks:tagger"), "cpu").run(ids=np.ones((1, 2)), mask=np.ones((1, 2)))
print(sorted({"torch", "transformers", "nncf", "openvino_telemetry"} & set(sys.modules)))
"""
    assert run_python(code, tmp_path) == "[]\n"


def test_the_converter_reports_nothing(tmp_path):
    code = """
from openvino_telemetry.utils.sender import TelemetrySender
TelemetrySender.send = lambda *args, **kwargs: print("sent")
{}
import openvino.tools.ovc
"""
    ours = "from vidgist.stages.core.openvino_runner import import_openvino; import_openvino()"
    assert "sent" in run_python(code.format(""), tmp_path)
    assert "sent" not in run_python(code.format(ours), tmp_path)


def test_a_compiled_model_is_kept_and_a_damaged_copy_does_no_harm():
    network = Network("toy_networks:decoder", precision="float32")
    file = network.export_job().folder() / MODEL_FILE
    inputs = {"ids": np.array([[3, 1, 4]]), "mask": causal(1, 3, 0)}

    def run():
        return OpenVinoRunner(network, file, keep_compiled=True).run(**inputs)[0]

    first = run()
    (blob,) = file.parent.glob("compiled-*/*.blob")
    written = blob.stat().st_mtime_ns
    np.testing.assert_array_equal(run(), first)
    assert blob.stat().st_mtime_ns == written
    damaged = blob.read_bytes()[:100]
    blob.unlink()
    blob.write_bytes(damaged)
    np.testing.assert_array_equal(run(), first)

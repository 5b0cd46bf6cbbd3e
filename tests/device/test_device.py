"""-e GPU on a CUDA device. scripts/check-cuda runs these."""

import shutil
import sys
from statistics import median

import pytest
from kit.commands import BIN, analyze, cost, measure, report, run
from kit.gpu import SOURCES
from pytest import approx


@pytest.fixture(scope="module", params=["static", "shared"])
def program(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("device")
    run(["nvcc", "-O2", "-g", "-arch=native", "-cudart", request.param, SOURCES / "planted.cu"], folder)
    if run(["./a.out"], folder, status=None).status == 77:
        pytest.fail("There is no CUDA device here.")
    return folder / "a.out"


def test_planted_kernels_copies_graphs_and_idleness(program, tmp_path):
    seconds = float(measure([program], tmp_path, "-e", "GPU").out)
    database = analyze(tmp_path)
    assert cost(database.paths("GKER (sec)"), "main", "relax") == approx(seconds, rel=0.02)
    assert cost(database.paths("GKER:COUNT"), "replay", "cuGraphLaunch") == 30
    assert [cost(database.paths(name), "move") for name in ("GXCOPY:H2D", "GXCOPY:D2H", "GMSET:DEV")] == [
        1 << 20, 3000, 4000]
    idle = [finding for finding in report("summary", tmp_path)["findings"] if finding["path"][-1] == "prepare"]
    assert (idle[0]["kind"], idle[0]["seconds"]) == ("gpu-idle", approx(0.6, rel=0.2))


def test_pytorchs_kernels_lie_under_the_scripts_lines(tmp_path):
    pytest.importorskip("torch")
    (tmp_path / "train.py").write_text(
        "import torch\nmodel = torch.nn.Linear(2048, 2048).cuda()\n"
        "def step(): model(torch.ones(2048, 2048, device='cuda')).sum().backward()\n"
        "for _ in range(100): step()\nprint(model.bias.grad[0].item())\n")
    command = [sys.executable, "train.py"]
    assert measure(command, tmp_path, "-e", "GPU").out == run(command, tmp_path).out
    assert cost(analyze(tmp_path).paths("GKER:COUNT"), "<module>", "step") >= 300


def test_overhead(program, tmp_path):
    """It prints its figures, and judges none: only that no launch is lost."""
    ways = {"alone": [], "prof-run": [BIN / "prof-run", "-e", "GPU"]}
    if shutil.which("nsys"):
        ways["nsys"] = ["nsys", "profile", "--trace=cuda", "--force-overwrite=true", "-o", "nsys"]
    for name, prefix in ways.items():
        rounds = [run([*prefix, program, "time"], tmp_path).out.split()[:2] for _ in range(3)]
        empty, long = (median(map(float, column)) for column in zip(*rounds))
        print(f"{name}: {empty:.2f} us for an empty kernel, {long:.2f} us for one of 100 us")
    assert cost(analyze(tmp_path).paths("GKER:COUNT"), "main") == 220_001

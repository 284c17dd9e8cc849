import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import dask
import pytest
import saladsim
from distributed import Client, LocalCluster

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="module")
def client():
    cluster = LocalCluster(host="127.0.0.1", n_workers=2, threads_per_worker=1, dashboard_address=None)
    with cluster, Client(cluster) as client:
        yield client


def assert_same_runs(folder, files=("games.csv", "summary.json", "figures.csv")):
    for file in files:
        assert (folder / "far" / file).read_bytes() == (folder / "near" / file).read_bytes(), file


def test_workers_get_the_deck_and_the_model_from_the_caller(client, tmp_path):
    deck = shutil.copy(ROOT / "configs/decks/foods-with-meat.csv", tmp_path)
    model = shutil.copy(ROOT / "agents/models/master.safetensors", tmp_path)

    def run(name, client, vanishing=()):
        def tidy(observation, mask):
            # Once any shard has begun, no later one can read the caller's files.
            for file in vanishing:
                Path(file).unlink(missing_ok=True)
            return mask.argmax()

        keys = {"games": 300, "players": 3, "seed": 1, "deck": deck, "out": tmp_path / name}
        return saladsim.tournament(
            "master", f"learned:model={model}", tidy, log=keys["out"] / "log", client=client, **keys
        )

    assert run("near", None).summary == run("far", client, [deck, model]).summary
    assert_same_runs(tmp_path, ["games.csv", "summary.json", "log"])
    with pytest.raises(ValueError, match="never overwritten"):
        saladsim.solo(out=tmp_path / "far", client=client)


def test_a_folder_with_other_files_takes_a_run_as_it_does_locally(client, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    saladsim.tournament("solo", games=8, out=tmp_path, client=client)
    assert (tmp_path / "summary.json").exists() and (tmp_path / "notes.txt").read_text() == "mine"


def test_a_worker_killed_in_mid_run_changes_no_byte(client, tmp_path):
    mark = tmp_path / "killed"
    calls = []

    def fragile(observations, masks):
        calls.append(None)
        if os.getpid() != caller and len(calls) > 30 and not mark.exists():
            mark.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return masks.argmax(axis=1)

    caller = os.getpid()
    workers = client.run(os.getpid).values()
    agents = [saladsim.Policy(fragile, batched=True), "heuristic"]
    saladsim.tournament("tricks", agents, games=1000, seed=1, out=tmp_path / "far", client=client)
    saladsim.tournament("tricks", agents, games=1000, seed=1, out=tmp_path / "near")
    assert int(mark.read_text()) in workers
    assert_same_runs(tmp_path)


def test_the_command_line_does_the_same(client, tmp_path):
    line = ["sweep", "master", "heuristic", "random", "--vary", "players=2,3", "--games", "600", "--seed", "1"]
    far = subprocess.check_output(["salad-dask", client.scheduler.address, *line, "--out", tmp_path / "far"])
    assert far == subprocess.check_output(["salad", *line, "--out", tmp_path / "near"])
    assert_same_runs(tmp_path)
    refused = subprocess.run(["salad-dask", client.scheduler.address, "solo", "heurstic"], capture_output=True)
    assert refused.returncode == 2 and b"did you mean" in refused.stderr


def wait_until(holds):
    for _ in range(600):
        if holds():
            return
        time.sleep(0.1)
    raise AssertionError("it never held")


def busy(client):
    return any(client.run(lambda dask_worker: len(dask_worker.active_threads)).values())


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_no_shard_playing(client, tmp_path, stop):
    line = ["tournament", "tricks", "mc:worlds=1000000", "--games", "100k", "--out", tmp_path / "run"]
    with subprocess.Popen(["salad-dask", client.scheduler.address, *line]) as caller:
        wait_until(lambda: busy(client))
        caller.send_signal(stop)
    wait_until(lambda: not busy(client))


def test_a_scheduler_file_may_come_late(client, tmp_path):
    file = tmp_path / "scheduler.json"
    line = ["salad-dask", file, "tournament", "solo", "--games", "16", "--out", tmp_path / "run"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as caller:
        assert "waiting" in caller.stderr.readline()
        file.write_text(json.dumps({"address": client.scheduler.address}))
        caller.communicate()
    assert caller.returncode == 0


def test_a_shard_that_kills_every_worker_is_an_error_in_words():
    def deadly(observation, mask):
        os.kill(os.getpid(), signal.SIGKILL)

    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        LocalCluster(host="127.0.0.1", n_workers=1, threads_per_worker=1, dashboard_address=None) as cluster,
        Client(cluster, set_as_default=False) as client,
        pytest.raises(RuntimeError, match="died on the same shard"),
    ):
        saladsim.tournament("solo", deadly, games=8, client=client)

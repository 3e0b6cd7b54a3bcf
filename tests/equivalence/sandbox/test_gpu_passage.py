"""What `gpu=True` passes in. None of this needs a card, and none of it shows that CUDA runs."""

import os

from equivalence.sandbox import view
from equivalence.sandbox.command import command_for
from equivalence.sandbox.limits import Limits
from equivalence.sandbox.plan import Plan


def command_line(*, gpu):
    command = command_for(Plan("builtins:iter", None, Limits(), gpu=gpu, isolated=True), (), control=99)
    for descriptor in command.descriptors:
        os.close(descriptor)
    return " ".join(command.arguments) + " "


def test_devices_and_driver_files_are_bound_for_a_gpu_only(tmp_path, monkeypatch):
    devices = ["dev/nvidia0", "dev/nvidiactl", "dev/nvidia-uvm", "dev/dxg"]
    folders = ["usr/local/nvidia", "sys/module/nvidia", "sys/bus/pci", "sys/devices/pci0000:00"]
    for name in [*devices, *folders, "usr/local/nvidia/lib64", "dev/sda", "sys/firmware"]:
        (tmp_path / name).mkdir(parents=True)
    monkeypatch.setattr(view, "MACHINE", tmp_path)

    line = command_line(gpu=True)
    for name in devices:
        assert f"--dev-bind /{name} /{name} " in line
    for name in folders:
        assert f"--ro-bind {tmp_path / name} /{name} " in line
    assert "/usr/local/nvidia/lib64" in line.partition("--setenv LD_LIBRARY_PATH ")[2].split()[0]
    assert "/dev/sda" not in line
    assert "/sys/firmware" not in line
    assert "/nvidia" not in command_line(gpu=False)


def test_a_gpu_sandbox_has_the_libraries_the_choice_of_card_and_room_for_addresses(
    start, walled, tmp_path, monkeypatch
):
    for name in ("driver/libcuda.so.1", "documents/notes.txt"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).touch()
    kept = os.environ.get("LD_LIBRARY_PATH", "")
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{tmp_path / 'driver'}::{tmp_path / 'documents'}:{kept}")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "1")
    code = """
        folders = os.environ.get('LD_LIBRARY_PATH', '').split(':')
        names = {name for folder in folders if folder for name in os.listdir(folder)}
        yield [
            sorted(names & {'libcuda.so.1', 'notes.txt'}),
            os.environ['CUDA_VISIBLE_DEVICES'],
            attempt(lambda: mmap.mmap(-1, 2**36, flags=mmap.MAP_PRIVATE, prot=0)),
            attempt(lambda: mmap.mmap(-1, 4096)),
        ]
    """
    assert start(gpu=True).value(code) == [["libcuda.so.1"], "1", "done", "done"]
    assert walled.value(code) == [[], "", "ENOMEM", "EPERM"]

"""Commands on a disk that fills up: `unshare --map-root-user --mount python -m tests.faults.full_disk`."""

import os
import subprocess
from contextlib import suppress

from tests.benchmarks.measure import throwaway_home
from tests.faults.crashes import World, import_everything, memcurate, steps

ROOM_IN_KIB = (0, 40, 100)


def fill(ballast, room):
    with suppress(OSError), ballast.open("wb", buffering=0) as file:
        while file.write(bytes(1 << 16)):
            pass
    os.truncate(ballast, max(0, ballast.stat().st_size - room * 1024))


def starve(world, ballast):
    """Returns how many runs failed. Each must fail with a message, and leave what a later run can finish."""
    failures = 0
    for number, (args, _) in enumerate(steps(world)):
        world.save(f"before-{number}")
        world.load(f"before-{number}")
        origins_before = world.origins()
        assert memcurate(*args) == 0
        expected = world.verdicts(), world.origins()
        for room in ROOM_IN_KIB:
            world.load(f"before-{number}")
            fill(ballast, room)
            status = memcurate(*args)
            ballast.unlink()
            assert status in (0, 1, 2), f"{args[0]} crashed"
            world.assert_whole()
            assert all(
                now in whole for now, *whole in zip(world.origins(), origins_before, expected[1], strict=True)
            )
            if status:
                failures += 1
                assert memcurate(*args) == 0 or args[0] == "restore"
            assert (world.verdicts(), world.origins()) == expected, f"{args[0]} did not finish"
    return failures


if __name__ == "__main__":
    import_everything()
    with throwaway_home() as home:
        settings = (home / ".gitconfig").read_text()
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=24m", "small", home], check=True)
        try:
            (home / ".gitconfig").write_text(settings)
            failures = starve(World(home), home / "ballast")
        finally:
            os.chdir("/")
            subprocess.run(["umount", "--lazy", home], check=True)
    assert failures
    print(f"{failures} runs met a full disk: nothing lost, every next run complete")

"""Starts a program that opens a window, and presses its keys. Run under xvfb-run."""
import os
import subprocess
import time


def xdotool(*words):
    return subprocess.run(["xdotool", *map(str, words)], capture_output=True, text=True).stdout.split()


def start(test, command, folder, env=None, **streams):
    """Returns the process once its window has the focus. The test kills it at its end."""
    merged = {**os.environ, "WAYLAND_DISPLAY": None, "XDG_CONFIG_HOME": folder, **(env or {})}
    game = subprocess.Popen([str(word) for word in command], cwd=folder, stdout=subprocess.PIPE, text=True,
                            env={name: str(value) for name, value in merged.items() if value is not None}, **streams)
    test.addCleanup(game.communicate)
    test.addCleanup(game.kill)
    while not (windows := xdotool("search", "--onlyvisible", "--name", "^Keel")):
        test.assertIsNone(game.poll())
        time.sleep(0.05)
    xdotool("windowfocus", "--sync", windows[0])
    return game

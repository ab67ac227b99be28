"""The peers that are written in Java."""

from pathlib import Path

from bench import ROOT, Bench
from process import Command, run


def compiled(bench: Bench, source: str, classpath_script: str) -> Command:
    """The command that runs a source file below this folder, with the script's jars."""
    jars = run([ROOT / "scripts" / classpath_script]).output.decode().strip()
    classes = bench.new_folder()
    file = Path(__file__).parent / source
    run(["javac", "-cp", jars, "-d", classes, file])
    return ["java", "-cp", f"{classes}:{jars}", file.stem]

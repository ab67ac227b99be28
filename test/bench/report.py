"""The lines of the table, one kind for each kind of target."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass, replace


@dataclass(frozen=True)
class Line:
    work: str
    ours: str = ""
    peer: str = ""
    ratio: str = ""
    target: str = ""
    verdict: str = ""


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def rounded(number: float) -> str:
    """Three significant digits, or all those before the point."""
    return f"{number:,.0f}" if number >= 99.95 else f"{number:#.3g}"


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{rounded(seconds)} s"
    return f"{rounded(seconds * 1e3)} ms" if seconds >= 1e-3 else f"{rounded(seconds * 1e6)} µs"


def time_at_most(factor: float, work: str, ours: float, peer_name: str, peer: float) -> Line:
    return Line(
        work,
        duration(ours),
        f"{peer_name}: {duration(peer)}",
        f"{rounded(ours / peer)}x the time",
        f"at most {factor:g}x",
        verdict(ours <= factor * peer),
    )


def faster_by(factor: float, work: str, ours: float, peer_name: str, peer: float) -> Line:
    return Line(
        work,
        duration(ours),
        f"{peer_name}: {duration(peer)}",
        f"{rounded(peer / ours)}x as fast",
        f"at least {factor:g}x",
        verdict(peer >= factor * ours),
    )


def rate_at_least(factor: float, work: str, ours: float, peer_name: str, peer: float) -> Line:
    return Line(
        work,
        f"{rounded(ours)}/s",
        f"{peer_name}: {rounded(peer)}/s",
        f"{rounded(ours / peer)}x the rate",
        f"at least {factor:g}x",
        verdict(ours >= factor * peer),
    )


def at_most(limit: float, unit: str, work: str, ours: float) -> Line:
    return Line(
        work, f"{rounded(ours)} {unit}", "", "", f"at most {limit:g} {unit}", verdict(ours <= limit)
    )


def without_target(line: Line) -> Line:
    return replace(line, target="", verdict="")


def no_failures(work: str, failures: int, tries: int) -> Line:
    return Line(
        f"{work}, failures", f"{failures} of {tries:,}", "", "", "none", verdict(not failures)
    )


def markdown(lines: Iterable[Line]) -> str:
    head = [Line("Work", "idemcat", "Peer", "Ratio", "Target", "Result"), Line(*["---"] * 6)]
    return "\n".join(f"| {' | '.join(astuple(line))} |" for line in [*head, *lines])

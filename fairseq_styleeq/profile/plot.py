"""A profile as a picture."""

from __future__ import annotations

import io

from matplotlib.figure import Figure

from fairseq_styleeq.profile.comparing import Profile

_MARKERS = "os^"
_COLOURS = ("#0072b2", "#d55e00", "#009e73")


def plot_profile(profile: Profile, *, file_format: str) -> bytes:
    """A row a control: the text's rate as a bar, and the styles' as marks, the nearest three in colour."""
    names = list(profile.rates)
    figure = Figure(figsize=(8, 1.8 + 0.32 * len(names)), layout="constrained")
    axes = figure.subplots()
    axes.barh(names, list(profile.rates.values()), height=0.62, color="#d9d9d9", label="this text")
    for rank, style in enumerate(profile.distances):
        rates = [profile.styles[style].rates.get(name, float("nan")) for name in names]
        if rank < len(_MARKERS):
            label = style.replace("$", r"\$")
            axes.scatter(
                rates, names, marker=_MARKERS[rank], color=_COLOURS[rank], label=label, zorder=9 - rank
            )
        else:
            label = "other styles" if rank == len(_MARKERS) else ""
            axes.scatter(rates, names, marker="|", color="#777777", linewidths=1, label=label, zorder=2)
    axes.invert_yaxis()
    axes.set_xlabel("per 100 tokens")
    axes.set_title(f"Nearest style: {profile.nearest}", loc="left", parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=len(_MARKERS) + 2, frameon=False)
    picture = io.BytesIO()
    figure.savefig(picture, format=file_format, dpi=150)
    return picture.getvalue()

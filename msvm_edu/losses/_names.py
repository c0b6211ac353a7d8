"""What the losses are called in legends and tables."""

from msvm_edu._formula.exact import to_fraction
from msvm_edu.losses import _blends, _convex
from msvm_edu.losses._base import Loss
from msvm_edu.losses._truncated import Psi, Truncated

NAMES: dict[type, str] = {
    _convex.Naive: "(a) naive",
    _convex.LeeLinWahba: "(b) Lee–Lin–Wahba",
    _convex.WestonWatkins: "(c) Weston–Watkins",
    _convex.CrammerSinger: "(d) Crammer–Singer",
    _convex.Bounded: "(e) bounded",
    _convex.Logistic: "logistic",
    _blends.Reinforced: "reinforced",
    _blends.Adversarial: "adversarial",
    Psi: "ψ",
}
HINGE_LOSSES = (  # (a) to (d)
    _convex.Naive(),
    _convex.LeeLinWahba(),
    _convex.WestonWatkins(),
    _convex.CrammerSinger(),
)


def label(loss: Loss) -> str:
    if isinstance(loss, Truncated):
        base = label(loss.base)
        base = base.split()[0] if base in NAMES.values() else base
        return f"truncated {base}, s = {str(to_fraction(loss.s)).replace('-', '−')}"
    if type(loss) is _blends.Reinforced:
        return f"reinforced, γ = {to_fraction(loss.gamma)}"
    if type(loss) is _convex.LeeLinWahba and loss.cost is not None:
        return "(b) with costs"
    return NAMES.get(type(loss), repr(loss))

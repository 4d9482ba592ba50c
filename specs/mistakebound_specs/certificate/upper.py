"""The arguments that a certificate may give for an upper bound."""

from mistakebound_specs.certificate.reading import Json, field, only, require
from mistakebound_specs.certificate.refutation import check_refutation
from mistakebound_specs.certificate.state_graph import check_state_graph
from mistakebound_specs.classes import ConceptClass
from mistakebound_specs.errors import FalseCertificate, quoted
from mistakebound_specs.game import Learner
from mistakebound_specs.learners import SPECIFICATIONS, Setting

POTENTIAL = (
    "the potential bound: weighted halving makes at most "
    "floor(log2(surviving weight / least weight of a surviving member)) more mistakes"
)
CLOSED_FORMS = "the closed forms of the prior's total and least weight"
RANK = "the rank bound: on parities it makes at most n - (rank of the examples) more mistakes"
SYMMETRY = "symmetry: renaming variables so that blocks map onto blocks preserves the prior"
OPTIMAL = "Littlestone (1988): each mistake of soa lowers the Littlestone dimension"


def check_upper(
    argument: Json,
    upper: int,
    name: str,
    setting: Setting | None,
    start: Learner,
    concept_class: ConceptClass,
) -> tuple[str, list[str]]:
    """Check that the argument gives `upper`. Return its description and the theorems it uses."""
    kind = field(argument, "kind", str)
    if kind == "state-graph":
        return check_state_graph(argument, upper, start, concept_class)
    if setting is not None:
        specification = SPECIFICATIONS[name]
        has_prior = specification.prior_on(concept_class) is not None
        if kind == "refutation" and specification.upper_theorem == "potential":
            check_refutation(argument, upper, specification, setting)
            return "a refutation that covers every move", [POTENTIAL] + [RANK, SYMMETRY] * has_prior
        only(argument, "kind")
        if kind == "potential" == specification.upper_theorem:
            require(upper == specification.potential(setting), "the potential bound differs")
            return "the potential bound", [POTENTIAL] + [CLOSED_FORMS] * has_prior
        if kind == "rank" and has_prior:
            require(upper == setting.n, "the rank bound is n")
            return "the rank bound", [RANK]
        if kind == "littlestone" == specification.upper_theorem:
            require(upper == specification.bound(setting), "the Littlestone dimension differs")
            return "the Littlestone dimension, recomputed", [OPTIMAL]
    raise FalseCertificate(f"the argument {quoted(kind)} does not apply to {name} on this class")

"""Four networks from Mark Newman's collection."""

from functools import partial

import networkx as nx

from benchproof import digest
from benchproof_workflows import Condition, DataFile, Source
from benchproof_workflows.families.link_prediction import LinkPrediction


def _condition(network: str, credit: str, sha256: str) -> Condition:
    name, file = f"graph_{network}", f"{network}.gml"
    url = f"https://websites.umich.edu/~mejn/netdata/{network}.zip"
    source = Source(
        name,
        [DataFile(f"{name}/{file}", sha256, url, member=file)],
        partial(nx.read_gml, label="id"),
        credit,
        "free for scientific use",
    )
    seed = 20260907 + int(digest(name.encode())[:8], 16)
    return Condition(f"{name}__d6", LinkPrediction, source, settings={"seed": seed})


LINK_PREDICTION = [
    _condition(
        "adjnoun",
        "Newman, Phys. Rev. E 74, 036104 (2006)",
        "932e14f8155e96732cfea098765f5dcd59a5eafbe5e05e8266e10d4c439f735a",
    ),
    _condition(
        "dolphins",
        "Lusseau et al., Behav. Ecol. Sociobiol. 54, 396 (2003)",
        "58ce901a69d090fbbc205f49878576ff138fc64036bad0a259cb1c2ddeb36325",
    ),
    _condition(
        "football",
        "Girvan and Newman, PNAS 99, 7821 (2002)",
        "48bc58e19bf674cc9064e60fe7128f0b95a908e684fed575178f1388ac34e949",
    ),
    _condition(
        "lesmis",
        "Knuth, The Stanford GraphBase (1993)",
        "900f818c57e4112264fa53afba00bac128c50184a064d4b834abccb1ea4cbc37",
    ),
]

"""The guard sets, which no model learns from, and what they say of a folder's models."""

from collections.abc import Iterable
from typing import NamedTuple

from kosoado.core.errors import KnowledgeError
from kosoado.core.gold import Gold
from kosoado.db.folder import SHIPPED, Folder
from kosoado.discourse.methods import METHODS
from kosoado.evaluation import reports
from kosoado.lang import LANGUAGES
from kosoado.models.sessions import loading
from kosoado.models.stamps import is_intact
from kosoado.resolver import Engines, knowledge_of
from kosoado.scoring.trained import Models
from kosoado.training.corpora import read_gold

_GUARDED = ("labelled_arguments", "labelled_coreference", "labelled_bridging", "property", "pronouns", "left_alone")
# A figure may fall by this many points or items, whichever is more: any retraining moves it about that much.
_POINTS, _ITEMS = 2, 3


class Figure(NamedTuple):
    percent: float
    items: int

    def holds_up_to(self, before: Figure) -> bool:
        return before.percent - self.percent <= max(_POINTS, 100 * _ITEMS / self.items + 0.1)


def guard_set(lang: str) -> list[Gold]:
    return read_gold([SHIPPED / "guard" / f"{lang}.jsonl"])


def guard_figures(folder: Folder, languages: Iterable[str]) -> dict[str, Figure]:
    models = Models(knowledge_of(folder))
    figures: dict[str, Figure] = {}
    for lang in languages:
        for method in sorted(METHODS):
            found = reports.figures(guard_set(lang), Engines(models, METHODS[method]))
            figures |= {
                f"{lang} {method} {name}": Figure(found[name], found["items"][name])
                for name in _GUARDED
                if name in found
            }
    return figures


def check_models(folder: Folder) -> None:
    """Reads every model for damage, and runs it."""
    for *_, path in folder.files("models/*.onnx").values():
        with loading(path):
            if not is_intact(path):
                raise ValueError("it is damaged: its checksum is wrong")
    models = Models(knowledge_of(folder))
    for lang in (lang for lang in LANGUAGES if folder.files(f"models/{lang}-*")):
        models.encoder_path(lang, verify=True)
        for method in METHODS:
            try:
                reports.figures(guard_set(lang)[:3], Engines(models, METHODS[method]))
            except (LookupError, TypeError, ValueError) as error:
                raise KnowledgeError(
                    f"the {lang} models in {folder.path} are damaged ({error!r}): train them again, or delete them"
                ) from None

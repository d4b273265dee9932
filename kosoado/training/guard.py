"""The guard sets, which no model learns from, and what they say of a folder's models."""

from collections.abc import Iterable
from typing import NamedTuple, get_args

from kosoado.db.folder import SHIPPED, Folder
from kosoado.document import Language
from kosoado.engine.engine import Engine, Method
from kosoado.engine.models import Models
from kosoado.engine.stamps import is_intact
from kosoado.errors import KnowledgeError
from kosoado.knowledge.base import KnowledgeBase
from kosoado.syntax.network import loading
from kosoado.syntax.parser import Parser
from kosoado.training import reports
from kosoado.training.corpora import Gold, read_gold

_GUARDED = ("labelled_arguments", "labelled_coreference", "labelled_bridging", "property", "pronouns", "left_alone")
# A figure may fall by this many points or items, whichever is more: any retraining moves it about that much.
_POINTS, _ITEMS = 2, 3


class Figure(NamedTuple):
    percent: float
    items: int

    def holds_up_to(self, before: Figure) -> bool:
        return before.percent - self.percent <= max(_POINTS, 100 * _ITEMS / self.items + 0.1)


def guard_set(lang: Language) -> list[Gold]:
    return read_gold([SHIPPED / "guard" / f"{lang}.jsonl"])


def guard_figures(folder: Folder, languages: Iterable[Language]) -> dict[str, Figure]:
    models, parser = Models(KnowledgeBase(folder)), Parser(folder)
    figures: dict[str, Figure] = {}
    for lang in languages:
        for method in sorted(get_args(Method)):
            found = reports.figures(guard_set(lang), parser, Engine(models, method))
            figures |= {
                f"{lang} {method} {name}": Figure(found[name], found["items"][name])
                for name in _GUARDED
                if name in found
            }
    return figures


def check_models(folder: Folder) -> None:
    """Reads every model for damage, and runs it."""
    for path in folder.files("models/*.onnx").values():
        with loading(path):
            if not is_intact(path):
                raise ValueError("it is damaged: its checksum is wrong")
    models, parser = Models(KnowledgeBase(folder)), Parser(folder)
    for lang in (lang for lang in get_args(Language) if folder.files(f"models/{lang}-*")):
        models.encoder_path(lang, verify=True)
        for method in get_args(Method):
            try:
                reports.figures(guard_set(lang)[:3], parser, Engine(models, method))
            except (LookupError, TypeError, ValueError) as error:
                raise KnowledgeError(
                    f"the {lang} models in {folder.path} are damaged ({error!r}): train them again, or delete them"
                ) from None

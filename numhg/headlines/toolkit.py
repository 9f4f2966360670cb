"""The models that `generate` works with."""

from collections.abc import Mapping

from mhnhg.folders.folder import ModelFolder
from numhg.headlines.candidates.house_style import HouseStyle
from numhg.headlines.planner import Planner
from numhg.models import ModelStore, choose_models, task_of, writes_headlines
from numhg.options import GenerateOptions
from numhg.ranking.ranker import Ranker
from numhg.reader.reader import Reader


class Toolkit:
    """The models and the options of one `generate` job."""

    def __init__(
        self,
        options: GenerateOptions,
        folders: Mapping[str, ModelFolder],
        planner: Planner,
        store: ModelStore,
    ) -> None:
        self.options, self.folders, self.planner = options, folders, planner
        self.weights = planner.weights_for(options.style)
        models = store.networks(folders, options)
        self.writer = models.get("mhnhg") or models["headline"]
        """The model whose searches give the candidates."""
        self.uses_nodes = "mhnhg" in models or options.method == "mhnhg"
        self.fuses_in_encoder = "mhnhg" in models and not self.writer.folder.votes
        """Whether the writer is the paper's joint network."""
        self.votes = self.uses_nodes and not self.fuses_in_encoder
        self.hypothesis_model = models.get("headline") if "mhnhg" in models else None
        """The model that writes MH-NHG's hypotheses, where the writer does not write its own."""
        self.house_style = HouseStyle(self.writer, options.style)
        self.reader = Reader(models["reader"]) if "reader" in models else None
        self.ranker = Ranker.load(folders["ranker"], store=store)

    @classmethod
    def load(cls, options: GenerateOptions, store: ModelStore) -> "Toolkit":
        """Open the models that the options call for."""
        folders = _folders_for(options)
        return cls(options, folders, Planner.load(folders["planner"], store), store)


def _folders_for(options: GenerateOptions) -> dict[str, ModelFolder]:
    """A `shared` MH-NHG writes its own hypotheses, unless a headline model is named."""
    tasks = {task_of(name, "headline") for name in options.models}
    only_headline = "headline" in tasks and "mhnhg" not in tasks
    if options.method == "base" or (options.method is None and only_headline):
        return choose_models(options, ("headline", "ranker", "planner", "reader"))
    chosen = choose_models(options, ("headline", "mhnhg", "ranker", "planner", "reader"))
    if "headline" not in tasks and writes_headlines(chosen["mhnhg"]):
        del chosen["headline"]
    return chosen

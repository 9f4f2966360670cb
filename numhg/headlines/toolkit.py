"""The models that `generate` works with."""

from collections.abc import Mapping

from mhnhg.folders.folder import ModelFolder
from numhg.headlines.candidates.house_style import HouseStyle
from numhg.headlines.planner import Planner
from numhg.models import ModelStore
from numhg.options import GenerateOptions
from numhg.ranking.ranker import Ranker
from numhg.reader.reader import Reader


class Toolkit:
    """The models and the options of one `generate` job."""

    def __init__(
        self,
        options: GenerateOptions,
        folders: Mapping[str, ModelFolder],
        store: ModelStore,
        planner: Planner | None = None,
    ) -> None:
        """Open the models in `folders`. Training passes a `planner` that has no folder yet."""
        self.options, self.planner = options, planner or Planner.load(folders["planner"], store)
        self.weights = self.planner.weights_for(options.style)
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

"""scikit-learn's topic models."""

from topiclabel_adapters.base import is_instance


class SklearnAdapter:
    def accepts(self, model: object) -> bool:
        return is_instance(model, "sklearn.pipeline", "Pipeline")


ADAPTER = SklearnAdapter()

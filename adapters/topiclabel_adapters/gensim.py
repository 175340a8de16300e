"""gensim's topic models."""

from typing import Any


from topiclabel_adapters.attributes import AttributeStore
from topiclabel_adapters.base import Fitted, is_instance
from topiclabel_adapters.inference import Variational
from topiclabel_adapters.topics import distributions


class GensimAdapter(AttributeStore):
    def accepts(self, model: object) -> bool:
        return is_instance(model, "gensim.models", "LdaModel")

    def read(self, model: Any) -> Fitted:
        phi = distributions(model.get_topics(), "phi")
        vocab = [model.id2word[i] for i in range(phi.shape[1])]
        infer = Variational(model.expElogbeta, model.alpha.copy(), model.iterations)
        return Fitted(tuple(range(len(phi))), vocab, phi, infer=infer)


ADAPTER = GensimAdapter()

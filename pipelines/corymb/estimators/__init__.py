"""The clustering methods and the text stage, as scikit-learn estimators."""

from corymb.estimators.clusterers import Agglomerative, BisectingKMeans, KMeans, KMedoids, Mixture
from corymb.estimators.vectorizer import Vectorizer

__all__ = ["Agglomerative", "BisectingKMeans", "KMeans", "KMedoids", "Mixture", "Vectorizer"]

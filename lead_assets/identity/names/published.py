"""The method of "B2B Customer Conversion Prediction: A Document Representation, Graph Theory,
and CatBoost Driven Methodology", on the same cleaned names as the default."""

import heapq

import networkx as nx
import numpy as np
import polars as pl
from sklearn.cluster import KMeans, kmeans_plusplus
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sparse_dot_topn import sp_matmul_topn

from lead_assets.errors import InputError
from lead_assets.identity.names.words import whole_name

# The paper's own figures.
_VARIANCE_KEPT = 0.95
_MIN_COSINE = 0.7

# The paper fixes 30,000 clusters for its own words. A share suits a list of any length.
_CLUSTERS_PER_WORD = 0.9
# The work of k-means grows with the square of this.
_MAX_WORDS = 50_000
# Bounds the number of cliques, which can otherwise grow exponentially.
_MAX_LINKS = 30


def match_names(names: pl.DataFrame) -> tuple[np.ndarray, pl.DataFrame]:
    """The group of each distinct cleaned name, and the `score` of the pairs that were linked."""
    words = names.select(whole_name().str.split(" ")).to_series().to_list()
    cluster_of = _cluster_words(sorted({word for name in words for word in name}))
    bags = TfidfVectorizer(analyzer=lambda name: [cluster_of[word] for word in name])
    vectors = bags.fit_transform(words)
    links = sp_matmul_topn(vectors, vectors.T, top_n=_MAX_LINKS, threshold=_MIN_COSINE).tocoo()
    pairs = pl.DataFrame({"left": links.row, "right": links.col, "score": links.data})
    pairs = pairs.filter(pl.col("left") != pl.col("right"))
    return _take_cliques(nx.Graph(pairs[["left", "right"]].rows()), names.height), pairs


def _cluster_words(words: list[str]) -> dict[str, int]:
    if len(words) > _MAX_WORDS:
        raise InputError(
            f"The company names hold {len(words):,} distinct words, and the published method "
            f"takes at most {_MAX_WORDS:,}. Use the default `name_matching`."
        )
    if len(words) == 1:
        return {words[0]: 0}
    bigrams = CountVectorizer(analyzer="char_wb", ngram_range=(2, 2), dtype=np.float32)
    counts = bigrams.fit_transform(words).toarray()
    points = PCA(_VARIANCE_KEPT, svd_solver="covariance_eigh").fit_transform(counts)
    clusters = min(round(_CLUSTERS_PER_WORD * len(words)), len(np.unique(points.round(3), axis=0)))
    centres, _ = kmeans_plusplus(points, clusters, n_local_trials=1, random_state=0)
    labels = KMeans(clusters, init=centres).fit_predict(points)
    return dict(zip(words, labels.tolist(), strict=True))


def _take_cliques(graph: nx.Graph, size: int) -> np.ndarray:
    """Takes the largest clique as a group, removes it, and repeats."""
    groups, taken = np.arange(size), set[int]()
    queue = sorted((-len(clique), sorted(clique)) for clique in nx.find_cliques(graph))
    while queue:
        _, clique = heapq.heappop(queue)
        remaining = [node for node in clique if node not in taken]
        if remaining == clique:
            groups[clique] = clique[0]
            taken.update(clique)
        elif len(remaining) > 1:
            heapq.heappush(queue, (-len(remaining), remaining))
    return groups

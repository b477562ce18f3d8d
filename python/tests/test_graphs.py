"""Graphs that could be read in two ways, missing ends, directions and weights."""

import io
from datetime import timedelta
from decimal import Decimal

import backtrail as bt
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

ENDS = {"source": ["a", "a", "c"], "target": ["b", "c", "b"]}


def csv(text):
    return pd.read_csv(io.StringIO(text))


def roads(**attributes):
    """Return a triangle whose first edge is the direct way from a to b."""
    return nx.from_pandas_edgelist(pd.DataFrame(ENDS | attributes), edge_attr=True)


@pytest.mark.parametrize("gap", [None, float("nan"), np.float32("nan"), pd.NA, pd.NaT, np.ma.masked, Decimal("nan")])
def test_a_missing_end_is_refused(gap):
    for graph in ([("a", "b"), ("b", gap)], {"a": ["b", gap]}, pd.DataFrame({"u": ["a", gap], "v": ["b", "a"]})):
        with pytest.raises(ValueError, match="missing"):
            bt.colouring.count(graph, 2)


@pytest.mark.parametrize(
    ("graph", "remedy"),
    [
        (np.ma.masked_equal([[0, 1], [1, 2], [2, 9]], 9), "missing"),
        (pl.DataFrame({"u": [1, 2], "v": [2, None]}), "missing"),
        (nx.Graph([(1, float("nan"))]), "missing"),
        (np.array([[0, 1], [1, 2]]), 'format="edges"'),
        (np.array([[0, 1, 5], [1, 2, 5], [2, 0, 5]]), 'format="matrix"'),
        (pd.DataFrame([[0, 2], [2, 0]]), 'format="matrix"'),
        ([[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]], 'format="adjacency"'),
        ([[1, 3], [0, 2], [1, 3], [0, 2]], 'format="adjacency"'),
        ([("source", "target"), ("a", "b")], "looks like a header"),
        ([("source", "target", "km"), ("a", "b", -1)], "looks like a header"),
        (np.array([("from", "to"), ("a", "b")]), "looks like a header"),
        ({"a": {"b": 0}}, 'format="adjacency"'),
        (csv("source,target\n1,2\n2,3\n3,1\n1,x"), "one type"),
        (csv("source,target\na, b\nb, c"), "one type and spelling"),
        (pd.DataFrame({"source": ["2.0", "3"], "target": ["3", "2"]}), "one type and spelling"),
        (pd.DataFrame({"source": ["a", "b"], "target": ["b", ""]}), "missing"),
        (ENDS, 'format="adjacency"'),
        ({"nodes": [1, 2], "edges": [(1, 2)]}, 'format="adjacency"'),
        ({"a": {"a": 0, "b": 0}, "b": {"a": 0, "b": 0}}, "as in a matrix"),
        (pl.DataFrame(np.eye(4, k=1), schema=["source", "a", "b", "target"]), 'format="matrix"'),
        ({"a": [("b", 3)]}, "dict of dicts"),
        (pd.Series({"a": ["b", "c"]}), 'format="adjacency"'),
        (pd.DataFrame({"id": [1], "home": [2], "away": [3]}), "columns="),
        (pl.DataFrame({"home": ["a"], "away": ["b"], "score1": [1], "score2": [2]}), "columns="),
        (pd.DataFrame([[1, 0], [0, 1]], index=["a", "b"], columns=["x", "y"]), "same labels"),
        (np.array([[0, 1, np.nan], [1, 0, 0], [np.nan, 0, 0]]), "unclear"),
        (np.ones((5, 3)), "no square"),
        (np.array([[0.5, 1.5], [2.5, 1], [3, 4]]), "fractions"),
        (sparse.csr_array((3, 2)), "square"),
        (nx.path_graph(3).degree, "the graph itself"),
        ("edges.csv", "must be a list"),
    ],
)
def test_a_doubt_is_refused_with_its_remedy(graph, remedy):
    with pytest.raises(ValueError, match=remedy):
        bt.colouring.solve(graph)


def test_keywords_settle_a_doubt():
    array = np.array([[0, 2], [2, 0]])
    assert [set(bt.colouring.solve(array, format=own)) for own in ("edges", "matrix")] == [{0, 2}, {0, 1}]
    assert bt.colouring.chromatic_number([[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]], format="adjacency") == 4
    games = pd.DataFrame({"id": [1], "home": [2], "away": [3]})
    assert set(bt.colouring.problem(games, 2, columns=["home", "away"]).first()) == {2, 3}
    assert bt.paths.count([(7, "a", "b", "x")], "a", "b", columns=(1, 2)) == 1
    with pytest.raises(ValueError, match="two of"):
        bt.colouring.solve(games, columns=["home", "guest"])


@pytest.mark.parametrize("dtype", [bool, int, float])
def test_small_matrices_of_bits_are_matrices(dtype):
    for size in range(4):
        for graph in (nx.complete_graph(size), nx.path_graph(size), nx.empty_graph(size)):
            assert bt.colouring.count(nx.to_numpy_array(graph, dtype=dtype), 3) == bt.colouring.count(graph, 3)


def test_frames_keep_their_labels_and_their_directions():
    graph = nx.DiGraph(["ab", "bc", "ca"])
    backwards = nx.to_pandas_edgelist(graph)[["target", "source"]]
    assert bt.paths.shortest(backwards, "a", "c", directed=True) == list("abc")
    for form in (nx.to_pandas_adjacency(graph), graph.edges):
        assert bt.paths.shortest(form, "a", "c") == list("abc")
    assert bt.paths.shortest(pd.DataFrame(nx.to_numpy_array(graph), index=list("abc")), "a", "c") == list("abc")
    states = pl.DataFrame({"state": ["a", "b", "c"], "neighbours": [["b"], ["a"], []]})
    assert bt.colouring.count(states, 2) == 4
    assert bt.colouring.count(states.insert_column(1, pl.Series("area", [5, 6, 7])), 2) == 4
    assert bt.paths.shortest(pd.DataFrame({"state": [1, 2], "neighbours": ["2,7", "1"]}), 2, 7) == [2, 1, 7]


@pytest.mark.parametrize("cells", ["{},{}", "{} {}", "{}; {}", "['{}', '{}']"])
def test_neighbours_may_be_listed_in_text(cells):
    for names in (["DE", "BE", "NL", "IS"], [1, 2, 3, 4]):
        lists = [cells.format(*(other for other in names[:3] if other != own)) for own in names[:3]]
        for frame in (pd.DataFrame, pl.DataFrame):
            colours = bt.colouring.solve(frame({"state": names, "neighbours": [*lists, None]}))
            assert list(colours) == names and len(set(colours.values())) == 3


@pytest.mark.parametrize(
    "column", [{"oneway": [True, False, False]}, {"directed": ["yes", "no", "no"]}, {"Type": ["Directed"] * 3}]
)
def test_a_column_may_give_directions(column):
    frame = pd.DataFrame({"source": list("cab"), "target": list("abc")} | column)
    assert bt.paths.shortest(frame, "a", "c") == list("abc")
    graph = nx.from_pandas_edgelist(frame, edge_attr=True)
    for form in (graph, graph.edges, graph.edges(data=True)):
        with pytest.raises(ValueError, match='ignore="directions"'):
            bt.paths.count(form, "a", "c")
    for form in (frame, graph):
        assert (
            bt.paths.count(form, "a", "c", ignore="directions") == 2 == bt.paths.count(form, "a", "c", directed=False)
        )
        assert bt.colouring.count(form, 3) == 6


def test_ignoring_weights_that_are_not_used_is_an_error():
    with pytest.raises(ValueError, match="only shortest and longest"):
        bt.paths.count(roads(km=[9, 1, 1]), "a", "b", ignore="weights")


def test_a_street_network_has_an_edge_for_each_way():
    graph = nx.MultiDiGraph(
        [("a", "b", {"oneway": True}), ("b", "c", {"oneway": False}), ("c", "b", {"oneway": False})]
    )
    assert [bt.paths.count(graph, *ends) for ends in ("ac", "cb", "ca")] == [1, 1, 0]


def test_half_a_matrix_needs_its_direction():
    half = np.eye(4, k=1)
    with pytest.raises(ValueError, match="directed=True"):
        bt.paths.count(half, 3, 0)
    assert [bt.paths.count(half, 3, 0, directed=own) for own in (True, False)] == [0, 1]
    assert bt.colouring.chromatic_number(half) == 2


@pytest.mark.parametrize(
    ("graph", "keywords", "route"),
    [
        (roads(km=[9, 1, 1], name=list("xyz"), toll=[True, False, False]), {}, "acb"),
        (roads(price=[9, 1, 1], to=list("xyz")), {}, "acb"),
        (pd.DataFrame(ENDS | {"km": [9, 1, 1]}).set_index("km"), {}, "acb"),
        (pd.DataFrame(ENDS | {"km": [9, 1, 1]}).set_index(["source", "target"]), {}, "acb"),
        ([("a", "b", 1), ("a", "b", 0), ("a", "c", 0), ("c", "b", 0)], {"ignore": "weights"}, "ab"),
        ({"a": {"b": 1, "c": 0}, "c": {"b": 0}}, {"format": "adjacency"}, "acb"),
        (roads(length=["9", "1.5", "1"]), {}, "acb"),
        (roads(duration=[timedelta(hours=own) for own in (9, 1, 1)]), {}, "acb"),
        (roads(weight=[9, 0, 0]), {"ignore": "weights"}, "ab"),
        (roads(km=[9, 1, 1], fare=[1, 1, 1]), {"weight": "fare"}, "ab"),
        (roads(km=[9, 1, 1], fare=[1, 1, 1]), {"ignore": ["fare"]}, "acb"),
        ([("a", "b", 9), ("a", "c", 1), ("c", "b", 1), ("b", "a", 1)], {}, "ab"),
        ({"a": {"b": 9, "c": 1}, "c": {"b": 1}, "b": {"a": 1}}, {"directed": True}, "acb"),
    ],
)
def test_which_weights_are_used(graph, keywords, route):
    assert bt.paths.shortest(graph, "a", "b", **keywords) == list(route)


@pytest.mark.parametrize(
    ("graph", "keywords", "cause"),
    [
        (roads(year=[9, 1, 1]), {}, "`year`; name them with `weight="),
        (roads(fare=["$9", "$1", "$1"]), {}, "from 'a' to 'b'.*is no weight"),
        (pd.DataFrame(ENDS | {"travel_time": ["1:30", "0:20", "0:30"]}), {}, "1:30"),
        (pd.DataFrame(ENDS | {"weight": [9, 1, 1], "km": [1, 2, 3]}), {}, "`km` or `weight`"),
        (list(nx.MultiGraph(["ab", "ac", "cb"]).edges), {}, "its key"),
        (list(nx.MultiGraph(["ab", "ab", "cb"]).edges), {}, "its key"),
        (roads(km=[9, 1, 1], minutes=[1, 1, 1]), {}, 'ignore="weights"'),
        (roads(km=[9, 1, 1]), {"weight": "miles"}, "no edge has 'miles'"),
        (roads(km=[9, 1, 1]), {"ignore": "miles"}, "no edge has 'miles'"),
        (roads(km=[9, 1, 1]), {"weight": "km", "ignore": "weights"}, "both"),
        (roads(weight=[9, None, 1]), {}, "from 'a' to 'c'"),
        (roads(weight=[9, -1, 1]), {}, "is no weight"),
        ([("a", "b", 10**400)], {}, "is no weight"),
        ([("a", "b", 2), ("b", "c")], {}, "has no weight"),
        ({"a": {"b": 9}, "b": {"a": 1}}, {}, "directed=True"),
    ],
)
def test_weights_are_never_passed_over(graph, keywords, cause):
    for find in (bt.paths.shortest, bt.paths.longest):
        with pytest.raises(ValueError, match=cause):
            find(graph, "a", "b", **keywords)
    assert bt.paths.count(graph, "a", "b") > 0

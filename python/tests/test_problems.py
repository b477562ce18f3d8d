"""The ready-made problems and the lab."""

import itertools

import backtrail as bt
import networkx as nx
import pandas as pd
import pytest


def test_queens(tmp_path):
    boards = [
        columns
        for columns in itertools.permutations(range(6))
        if all(abs(columns[a] - columns[b]) != a - b for a in range(6) for b in range(a))
    ]
    assert sorted(map(tuple, bt.queens.solutions(6))) == boards
    assert bt.queens.solve(3) is None
    assert bt.queens.problem(6, placed=[(0, 1)]).first() == [1, 3, 5, 0, 2, 4]
    assert bt.queens.problem(8, unique=True).count() == 12
    assert bt.queens.count(10, checkpoint=tmp_path / "saved") == 724
    with pytest.raises(ValueError):
        bt.queens.count(11, checkpoint=tmp_path / "saved")


def test_graphs_keep_their_own_vertices():
    graph = nx.grid_2d_graph(3, 3)
    graph.add_node("alone")
    colours = bt.colouring.solve(graph)
    assert set(colours) == set(graph) and all(colours[one] != colours[other] for one, other in graph.edges)
    assert bt.colouring.count([("a", "b"), ("b", "c", 2.5)], 3) == 12
    assert sorted(bt.paths.solutions(graph, (0, 0), (2, 2))) == sorted(nx.all_simple_paths(graph, (0, 0), (2, 2)))
    assert [len(find(graph, (0, 0), (2, 2))) for find in (bt.paths.shortest, bt.paths.longest)] == [5, 9]
    assert bt.paths.shortest(nx.DiGraph([(1, 2)]), 2, 1) is None
    assert bt.paths.shortest({1: [2]}, 2, 1) == [2, 1]


def test_counts_have_any_size():
    assert bt.sat.problem([[1, 2]], variables=20_000).count() == 3 * 2**19_998
    assert sorted(bt.sat.solutions([[1, 2], [-1, -2]])) == [[-1, 2], [1, -2]]


def test_exact_cover_with_secondary_items_and_colours():
    assert bt.cover.count([[(0, 0), (0, 1)], [(0, 0)], [(0, 1)]]) == 2
    assert bt.cover.problem([["a"]], items=["a", "b"]).first() is None
    options = [{"a": None, "x": "red"}, {"b": None, "x": "blue"}, {"b": None, "x": "red"}]
    assert list(bt.cover.problem(options, secondary=["x"]).solutions()) == [[0, 2]]


def test_a_comparison_is_rows_and_a_page():
    report = bt.compare(
        {"<six>": bt.queens.problem(6)}, order=["static", "mrv"], values="descending", goal="count", repeats=2
    )
    frame = pd.DataFrame(report)
    assert set(frame["strategy"]) == {"static/descending", "mrv/descending"} and list(frame["answer"]) == [4] * 4
    assert "mrv/descending" in str(report) and "<six>" not in report.html and report._repr_html_().startswith("<iframe")


def test_a_run_that_hits_its_limit_has_no_answer():
    assert [
        row["answer"] for row in bt.compare(bt.queens.problem(20), order="mrv", goal="count", node_limit=99, repeats=1)
    ] == [None]


def test_every_view_of_a_graph_is_that_graph():
    graph = nx.complete_graph(5)
    for view in (
        graph,
        graph.edges,
        graph.edges(data=True),
        graph.adj,
        nx.to_dict_of_lists(graph),
        nx.to_pandas_edgelist(graph),
    ):
        assert bt.colouring.chromatic_number(view) == 5

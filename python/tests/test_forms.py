"""The same random graph, formula, cover or table in every form gives the answer that brute force gives."""

import itertools
import random

import backtrail as bt
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
SEEDS = range(12)


def frames(columns):
    """Return these columns as each library's frame, and as records."""
    frame = pd.DataFrame(columns)
    return {
        "pandas": frame,
        "pandas with an index": frame.set_axis(range(len(frame), 0, -1)),
        "nullable pandas": frame.convert_dtypes(),
        "polars": pl.DataFrame(columns),
        "arrow": pa.table(columns),
        "arrow batch": pa.record_batch(columns),
        "structured": frame.to_records(index=False),
    }


def ragged(rows):
    """Return rows of any length in every form."""
    return {
        "lists": rows,
        "generators": (iter(row) for row in rows),
        "numpy scalars": [list(np.array(row)) for row in rows],
        "pandas lists": pd.Series(rows),
        "polars lists": pl.Series(rows),
        "polars list column": pl.DataFrame({"rows": rows}),
        "arrow lists": pa.array(rows),
        "arrow scalars": list(pa.array(rows)),
        "parquet lists": pa.table({"rows": rows}).to_pandas(),
        "chunks": pa.chunked_array([rows[:1], rows[1:]]),
    }


def arrays(rows):
    """Return rows of one length as every kind of array."""
    array = np.array(rows)
    return {
        "array": array,
        "floats": array.astype(float),
        "objects": array.astype(object),
        "fortran": np.asfortranarray(array.astype(">i2")),
        "strided": np.repeat(array, 2, axis=1)[:, ::2],
        "np.matrix": np.matrix(array),
        "masked": np.ma.array(array),
        "bare pandas": pd.DataFrame(array),
        "bare polars": pl.DataFrame(array, orient="row"),
    }


def matrices(rows):
    kinds = (sparse.csr_array, sparse.coo_matrix, sparse.dok_array, sparse.lil_matrix, sparse.dia_array)
    return arrays(rows) | {kind.__name__: kind(np.array(rows)) for kind in kinds} | {"nested": rows}


def graph_forms(size, weights):
    triples = [(*edge, weight) for edge, weight in weights.items()]
    one, other, km = map(list, zip(*triples, strict=True))
    square = [[weights.get((min(a, b), max(a, b)), 0) for b in range(size)] for a in range(size)]
    graph, multigraph = nx.Graph(), nx.MultiGraph()
    graph.add_weighted_edges_from(triples)
    multigraph.add_weighted_edges_from(triples + triples[:2], "length")
    columns = {"id": list(range(len(km))), "km": km, "to_node": other, "note": ["x"] * len(km), "from_node": one}
    labelled = pd.DataFrame(square).iloc[::-1].rename(columns=str)
    forms = {
        "networkx": graph,
        "edge view": graph.edges,
        "edge data": graph.edges(data=True),
        "adjacency view": graph.adj,
        "multigraph": multigraph,
        "multigraph's view": multigraph.edges,
        "multigraph's keys": multigraph.edges(keys=True, data=True),
        "multigraph's dicts": nx.to_dict_of_dicts(multigraph),
        "dict of weights": weights,
        "dict of dicts": {a: {b: weight for b, weight in enumerate(row) if weight} for a, row in enumerate(square)},
        "records": pd.DataFrame(columns).to_dict("records"),
        "named tuples": pd.DataFrame(columns).itertuples(),
        "labelled matrix": labelled,
        "matrix with a column of labels": pl.DataFrame(labelled.reset_index().to_dict("list")),
        "masked matrix": np.ma.masked_equal(square, 0),
        "matrix of infinities": np.where(square, square, np.inf),
    }
    matrix_forms = {f"matrix: {name}": form for name, form in matrices(square).items()}
    return forms | frames(columns) | ragged(triples) | arrays(triples) | matrix_forms


@pytest.mark.parametrize("seed", SEEDS)
def test_a_graph_in_every_form(seed):
    rng = random.Random(seed)
    size = rng.randint(5, 6)
    edges = [(a, b) for a, b in itertools.combinations(range(size), 2) if b == a + 1 or rng.random() < 0.5]
    # No two sets of these have the same sum.
    weights = dict(zip(edges, rng.sample([2**power for power in range(15)], len(edges)), strict=True))
    colourings = sum(all(own[a] != own[b] for a, b in edges) for own in itertools.product(range(3), repeat=size))
    routes = sorted(
        nx.all_simple_paths(nx.Graph(edges), 0, size - 1),
        key=lambda route: sum(weights[min(step), max(step)] for step in itertools.pairwise(route)),
    )
    for ask, right in [
        (lambda graph: bt.colouring.count(graph, 3, threads=1), colourings),
        (lambda graph: bt.paths.count(graph, 0, size - 1, threads=1), len(routes)),
        (lambda graph: bt.paths.shortest(graph, 0, size - 1, threads=1), routes[0]),
        (lambda graph: bt.paths.longest(graph, 0, size - 1, threads=1), routes[-1]),
        (lambda graph: len(bt.paths.shortest(graph, 0, size - 1, ignore="weights")), min(map(len, routes))),
    ]:
        for name, graph in graph_forms(size, weights).items():
            assert ask(graph) == right, name


@pytest.mark.parametrize("seed", SEEDS)
def test_a_formula_in_every_form(seed):
    rng = random.Random(seed)
    full = [
        [rng.choice([1, -1]) * variable for variable in rng.sample(range(1, 6), 3)] for _ in range(rng.randint(2, 6))
    ]
    cut = [clause[: rng.randint(1, 3)] for clause in full]
    padded = pd.DataFrame(map(pd.Series, cut))
    for clauses, forms in [
        (full, arrays(full) | frames(dict(zip("abc", map(list, zip(*full, strict=True)), strict=True)))),
        (
            cut,
            ragged(cut) | {"padded": padded, "masked": np.ma.masked_invalid(padded), "sets": set(map(frozenset, cut))},
        ),
    ]:
        models = itertools.product(*([variable, -variable] for variable in range(1, 6)))
        right = sum(all(set(clause) & set(model) for clause in clauses) for model in models)
        for name, form in forms.items():
            assert bt.sat.problem(form, variables=5).count(threads=1) == right, name


@pytest.mark.parametrize("seed", SEEDS)
def test_a_cover_in_every_form(seed):
    rng = random.Random(seed)
    options = [rng.sample(range(4), rng.randint(1, 3)) for _ in range(5)] + [[0, 1], [2], [3]]
    bits = [[int(item in option) for item in range(4)] for option in options]
    columns = dict(zip("abcd", map(list, zip(*bits, strict=True)), strict=True))
    choices = (chosen for count in range(5) for chosen in itertools.combinations(range(8), count))
    right = [list(chosen) for chosen in choices if sorted(sum((options[own] for own in chosen), [])) == [0, 1, 2, 3]]  # noqa: RUF017
    others = {
        "padded": pd.DataFrame(map(pd.Series, options)),
        "truths": np.array(bits, dtype=bool),
        "named rows": pl.DataFrame({"name": list("stuvwxyz")} | columns),
    }
    for name, form in (ragged(options) | matrices(bits) | frames(columns) | others).items():
        assert sorted(map(sorted, bt.cover.solutions(form))) == sorted(right), name


@pytest.mark.parametrize("seed", SEEDS)
def test_a_table_in_every_form(seed):
    rng = random.Random(seed)
    rows = rng.sample(list(map(list, itertools.product(range(4), repeat=3))), rng.randint(2, 5))
    columns = dict(zip("abc", map(list, zip(*rows, strict=True)), strict=True))
    for name, form in (ragged(rows) | arrays(rows) | frames(columns)).items():
        m = bt.Model()
        items = m.ints(3, 0, 3)
        m.table(items, form)
        assert sorted(solution[items] for solution in m.solutions()) == sorted(rows), name


@pytest.mark.parametrize(
    "form", [tuple, iter, np.array, np.matrix, pd.Series, pd.DataFrame, lambda items: pd.DataFrame([items])]
)
def test_a_list_of_variables_in_every_form(form):
    m = bt.Model()
    items = m.ints(3, 0, 2)
    m.all_different(form(items))
    m.add(m.element(form(items), 0) == 2, form([items[1] < items[2], np.True_]))
    assert m.count() == 1 and np.ravel(m.solve()[form(items)]).tolist() == [2, 0, 1]


def test_numpy_scalars_are_numbers_and_truths():
    m = bt.Model()
    flag, items = m.bool(), m.ints(np.int8(2), np.float32(0), np.array(3))
    m.add(np.True_ == flag, np.False_ | flag, np.array([100, 2], dtype=np.int8) @ np.array(items) == 304)
    assert [solution[items] for solution in m.solutions()] == [[3, 2]]
    assert bt.queens.problem(np.uint8(6), placed=pl.DataFrame({"row": [0], "column": [1]})).count() == 1


@pytest.mark.parametrize(
    "empty", [[], set(), np.array([]), np.zeros((0, 2)), pd.DataFrame(), pd.Series([]), pl.DataFrame(), pa.table({})]
)
def test_empty_collections(empty):
    assert (bt.colouring.count(empty, 2), bt.sat.count(empty), bt.cover.count(empty)) == (1, 1, 1)
    m = bt.Model()
    m.all_different(empty)
    m.add(empty, bt.all_of(empty))
    assert m.count() == 1
    m.table([m.bool()], empty)
    assert m.count() == 0


def table(rows):
    m = bt.Model()
    m.table([m.int(0, 9, "x"), m.int(0, 9, "y")], rows)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: table(pd.DataFrame({"y": [1], "x": [2]})), "in the order"),
        (lambda: table([{1, 2}]), "no order"),
        (lambda: table({"x": [1, 2], "y": [3, 4]}), "not a dict"),
        (lambda: table(np.ma.masked_equal([[1, 2]], 2)), "whole number"),
        (lambda: table(np.array([[1, 2]], dtype="datetime64[ns]")), "whole number"),
        (lambda: bt.Model().element(np.eye(2), 0), "not a table"),
        (lambda: bt.Model().add(""), "expected a condition"),
        (lambda: bt.sat.count(["12"]), "must be a list"),
        (lambda: bt.sat.count(np.array([[1.5, 2]])), "whole number"),
        (lambda: bt.sat.count(pd.DataFrame({"id": [1], "a": [2]})), "'id'"),
        (lambda: bt.sat.count(pd.DataFrame([[1, 2], [None, None]])), "only missing"),
        (lambda: bt.sat.count(pl.LazyFrame({"a": [1]})), "collect"),
        (lambda: bt.cover.count([["a", None]]), "missing"),
        (lambda: bt.cover.count(pd.DataFrame({"a": [1, 0], "b": [0, 1], "cost": [1, 1]})), "no costs.*drop"),
        (lambda: bt.cover.count(np.eye(2)), "format="),
        (lambda: bt.cover.count([[1, 2]], format="matrix"), "only 0 and 1"),
        (lambda: bt.cover.problem([["a"]], secondary="a"), "must be a list"),
    ],
)
def test_what_could_be_misread_is_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize("heading", ["id", "index", "Unnamed: 0"])
@pytest.mark.parametrize("rows", [2, 3])
def test_the_numbers_of_a_covers_rows_are_no_item(heading, rows):
    assert bt.cover.count(pd.DataFrame({heading: range(rows), "a": 1, "b": 1})) == rows
    assert bt.cover.count(pd.DataFrame({heading: [0, 1], "a b": [1, 0], "i1": [0, 1]})) == 1
    assert bt.cover.count(pd.DataFrame({heading: ["x", "y"], "a": 1})) == 2


def test_format_says_what_rows_of_bits_are():
    assert [bt.cover.count(np.eye(2), format=format) for format in ("options", "matrix")] == [2, 1]
    assert bt.cover.solve([[1, 0, 0], [0, 1, 0]]) is None
    assert bt.cover.problem(pd.DataFrame({"a": [1, 0], "b": [0, 1], "c": [0, 0]}), secondary=["c"]).count() == 1

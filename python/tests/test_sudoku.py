"""Sudoku batches in every form."""

import io

import backtrail as bt
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

PUZZLES, SOLUTIONS = bt.sudoku.generate(20, seed=3)
CELLS, SOLVED_CELLS = bt.sudoku.generate(20, seed=3, as_array=True)
SMALL = "1.....2..3.....4"


def test_solutions_keep_the_givens_and_the_rules():
    grids = bt.sudoku.solve(CELLS).solutions.reshape(-1, 9, 9)
    boxes = grids.reshape(-1, 3, 3, 3, 3).swapaxes(2, 3).reshape(-1, 9, 9)
    assert all((np.sort(units) == np.arange(1, 10)).all() for units in (grids, grids.swapaxes(1, 2), boxes))
    assert ((CELLS == 0) | (CELLS == grids.reshape(-1, 81))).all()


def test_a_bad_row_is_invalid_and_moves_nothing():
    rows = [PUZZLES[0], None, "nonsense", "11" + "." * 79, PUZZLES[1][1:], SMALL, PUZZLES[1]]
    expected = [SOLUTIONS[0], None, None, None, None, "1243342143122134", SOLUTIONS[1]]
    statuses = ["unique", "invalid", "invalid", "none", "invalid", "unique", "unique"]
    result = bt.sudoku.solve(rows)
    assert (result.solutions, result.status, list(result.errors)) == (expected, statuses, [1, 2, 4])
    series = bt.sudoku.solve(pd.Series(rows, index=list("abcdefg")))
    assert (series.solutions["g"], list(series.status)) == (SOLUTIONS[1], statuses)
    for column in (pa.array(rows), pa.chunked_array([rows[:3], rows[3:]])):
        solutions = bt.sudoku.solve(column).solutions
        assert (type(solutions), solutions.to_pylist()) == (type(column), expected)
    assert bt.sudoku.solve(np.array(rows, dtype=object)).solutions.tolist() == expected


@pytest.mark.parametrize(
    "reshape",
    [
        lambda cells: cells,
        lambda cells: cells.astype(">i8")[::-2],
        lambda cells: np.asfortranarray(cells.astype(np.int8)),
        lambda cells: cells.reshape(-1, 9, 9).swapaxes(1, 2),
        lambda cells: cells[:0],
        lambda cells: cells[0],
        lambda cells: cells[0].reshape(9, 9),
    ],
)
def test_arrays_come_back_in_their_shape_and_type(reshape):
    solutions = bt.sudoku.solve(reshape(CELLS)).solutions
    assert solutions.dtype == reshape(CELLS).dtype and np.array_equal(solutions, reshape(SOLVED_CELLS))


def test_numbers_out_of_range_are_not_wrapped():
    cells = CELLS[:3].astype(np.int64)
    cells[0] += 256
    cells[1, 0] = -1
    result = bt.sudoku.solve(cells)
    assert result.status.tolist() == ["invalid", "invalid", "unique"] and not result.solutions[:2].any()


def test_lists_of_numbers_come_back_as_such():
    for shape in [(81,), (9, 9), (20, 81), (20, 9, 9)]:
        puzzles, solutions = (
            cells.flatten()[: np.prod(shape)].reshape(shape).tolist() for cells in (CELLS, SOLVED_CELLS)
        )
        assert bt.sudoku.solve(puzzles).solutions == solutions
    cells = CELLS[0].tolist()
    result = bt.sudoku.solve([cells, [-1, *cells[1:]], [pd.NA, *cells[1:]], "junk"])
    assert result.solutions == [SOLVED_CELLS[0].tolist(), None, None, None]
    assert bt.sudoku.solve(pa.array(CELLS.tolist())).solutions.to_pylist() == SOLVED_CELLS.tolist()


def test_large_batches_keep_their_order():
    cells = np.tile(CELLS, (3500, 1))
    cells[69_999, 0] = 10
    for puzzles in (cells, PUZZLES * 3499 + PUZZLES[:19] + ["?"]):
        result = bt.sudoku.solve(puzzles, threads=2)
        assert list(result.errors) == [69_999] and len(result.status) == 70_000
    assert result.solutions[:-1] == (SOLUTIONS * 3500)[:-1]


@pytest.mark.parametrize(
    "puzzles", [CELLS.astype(float), CELLS[:, :80], np.zeros((16, 16), int), pd.DataFrame(CELLS), 7]
)
def test_what_is_no_column_of_puzzles_is_refused(puzzles):
    with pytest.raises(ValueError):
        bt.sudoku.solve(puzzles)


def test_puzzles_that_were_read_as_numbers_get_a_warning():
    frame = pd.read_csv(io.StringIO("puzzle\n0200002003000004\n"))
    with pytest.warns(UserWarning, match="dtype=str"):
        assert list(bt.sudoku.solve(frame["puzzle"]).status) == ["invalid"]


@pytest.mark.parametrize("form", [list, pd.Series, pl.Series, pa.array, np.array, lambda rows: CELLS[: len(rows)]])
@pytest.mark.parametrize(
    "task", ["check", "count", "rate", "explain", "candidates", "minimise", "canonical", "shuffle", "dedupe"]
)
def test_every_task_takes_every_form(task, form):
    for rows in (PUZZLES[:3], []):
        assert [str(status) for status in getattr(bt.sudoku, task)(form(rows)).status] == getattr(bt.sudoku, task)(
            rows
        ).status


def test_the_tasks_on_one_puzzle():
    assert bt.sudoku.count("." * 16).counts == 288
    assert bt.sudoku.count("." * 16, limit=5).counts == 5
    assert bt.sudoku.count(SMALL, variant="anti-king").counts == 0
    assert bt.sudoku.count("variant 4x4\ncage 3 r1c1 r1c2\n").counts == 48
    assert bt.sudoku.rate(SMALL).names == "singles"
    assert bt.sudoku.rate(SMALL, by="technique").numbers == 1.12
    assert bt.sudoku.explain(SMALL, hint=True).steps[0].placement == (1, 2)
    assert bt.sudoku.candidates("12343412........").digits[8] == [2, 4]
    assert 1 in bt.sudoku.check("12....2..3.....4", minimal=True).spare
    assert bt.sudoku.check(bt.sudoku.minimise(SOLUTIONS[0]).puzzles, minimal=True).status == "minimal"
    assert bt.sudoku.problem("." * 16).count() == 288


def test_copies_are_duplicates_and_keep_their_solutions():
    copies = bt.sudoku.shuffle(CELLS, SOLVED_CELLS, copies=3, seed=1)
    assert (bt.sudoku.verify(copies.puzzles, copies.solutions).status == "correct").all()
    result = bt.sudoku.dedupe(copies.puzzles, against=PUZZLES[1:2])
    assert result.status[:7].tolist() == ["kept", "duplicate", "duplicate", "known", "known", "known", "kept"]
    assert result.same_as[:7].tolist() == [-1, 0, 0, 0, 0, 0, -1] and result.keep.sum() == 19


def test_malformed_predictions_are_wrong():
    predictions = ["1243342143122134", "1243342143122143", "no idea", None]
    result = bt.sudoku.score([SMALL] * 4, predictions)
    assert (result.right, result.cells_right) == ([True, False, False, False], [16, 14, 0, 0])
    assert (result.puzzle_accuracy, result.cell_accuracy, result.blank_accuracy) == (1 / 4, 30 / 64, 23 / 48)
    assert bt.sudoku.verify([SMALL] * 4, predictions).status == ["correct", "wrong", "wrong", "wrong"]
    with pytest.raises(ValueError, match="4 puzzles but 3"):
        bt.sudoku.score([SMALL] * 4, predictions[:3])


def test_a_stopped_batch_has_its_first_answers():
    with pytest.raises(bt.Stopped) as stopped:
        bt.sudoku.count(pd.Series([SMALL, "." * 81, SMALL]), timeout=0.3)
    assert list(stopped.value.found.counts) == [1]
    assert bt.sudoku.count([SMALL, "." * 81], puzzle_timeout=0.2).status == ["unique", "timeout"]


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_masked_cells_are_blanks_and_subclasses_are_arrays():
    masked = np.ma.array(np.where(CELLS, CELLS, 7), mask=CELLS == 0)
    for puzzles in (masked, list(masked), list(map(list, masked)), np.matrix(CELLS), CELLS.astype(object)):
        assert np.array_equal(bt.sudoku.solve(puzzles).solutions, SOLVED_CELLS)
    grids = [np.matrix(grid.reshape(9, 9)) for grid in CELLS]
    assert np.array_equal(bt.sudoku.solve(grids).solutions, SOLVED_CELLS.reshape(-1, 9, 9))


@pytest.mark.parametrize("column", [pd.Series, pl.Series, pa.array])
def test_columns_come_back_as_columns(column):
    grids = (CELLS.tolist(), SOLVED_CELLS.tolist()), [own.reshape(-1, 9, 9).tolist() for own in (CELLS, SOLVED_CELLS)]
    for puzzles, solutions in [(PUZZLES, SOLUTIONS), *grids]:
        found = bt.sudoku.solve(column([None, *puzzles])).solutions
        assert type(found) is type(column(puzzles))
        assert (found.to_pylist() if column is pa.array else found.to_list())[1:] == solutions


def test_no_puzzles_give_results_of_the_usual_types():
    for column, kind in [
        (pd.Series(PUZZLES), lambda found: found.dtype),
        (pl.Series(PUZZLES), lambda found: found.dtype),
        (pa.array(PUZZLES), lambda found: found.type),
        (CELLS, lambda found: found.dtype),
    ]:
        for task, field in [("dedupe", "keep"), ("dedupe", "same_as"), ("count", "counts"), ("solve", "solutions")]:
            none, some = (getattr(getattr(bt.sudoku, task)(column[:length]), field) for length in (0, 2))
            assert (len(none), kind(none)) == (0, kind(some))


def test_rules_beside_a_puzzle_are_never_left_out():
    record = {"puzzle": SMALL, "regions": "aaabacbbccbdcddd"}
    for table in (record, pd.DataFrame([record]), pl.DataFrame([record]), pd.DataFrame([record]).to_records()):
        with pytest.raises(ValueError, match="regions and cages"):
            bt.sudoku.solve(table)
    for rows in ([record], pl.Series([record]), [tuple(record.values())]):
        assert list(bt.sudoku.solve(rows).status) == ["invalid"]
    assert list(bt.sudoku.solve(pl.DataFrame({"puzzle": [SMALL]})).status) == ["unique"]


def test_a_ragged_grid_is_invalid():
    assert bt.sudoku.solve([[[1, 0, 0], [0] * 5, [0] * 4, [0] * 4]]).status == ["invalid"]


def test_solutions_that_were_read_as_numbers_are_refused():
    with pytest.raises(ValueError, match="dtype=str"):
        bt.sudoku.verify([SMALL] * 2, ["1243342143122134", 1243342143122134])


def test_the_remedy_for_a_text_is_a_keyword():
    text = f"a,b\n{PUZZLES[0]},{PUZZLES[1]}\n"
    assert bt.sudoku.solve(text, column="b").solutions == SOLUTIONS[1]
    assert bt.sudoku.verify(text, SOLUTIONS[1], column="b").status == "correct"
    unclear = "123456789ABCDEF" + "." * 241
    assert 'symbols="hex"' in bt.sudoku.check(unclear).errors[0]
    assert bt.sudoku.check(unclear, symbols="hex").status == "multiple"
    assert bt.sudoku.solve(PUZZLES[0].encode("utf-16"), encoding="utf-16").solutions == SOLUTIONS[0]
    with pytest.raises(ValueError, match="that are text"):
        bt.sudoku.solve(CELLS, symbols="hex")


@pytest.mark.parametrize("text", ["puzzle,arrows\n{},r1c1 r1c2\n", '{{"puzzle": "{}", "arrows": [[1, 2]]}}'])
def test_a_rule_in_a_text_is_left_out_only_by_name(text):
    text = text.format(PUZZLES[0])
    assert '`ignore="arrows"`' in bt.sudoku.solve(text).errors[0]
    for ignore in ("arrows", ["arrows"]):
        assert bt.sudoku.solve(text, ignore=ignore).solutions == SOLUTIONS[0]


def test_a_title_that_names_a_rule_asks_for_keywords():
    text = f"Anti-knight Sudoku\n{PUZZLES[0]}\n"
    error = bt.sudoku.solve(text).errors[0]
    assert "`variant`" in error and '`ignore="titles"`' in error and "`." not in error
    assert "correct `ignore`" in bt.sudoku.solve(PUZZLES[0], ignore="nothing").errors[0]
    assert bt.sudoku.solve(text, ignore="titles").solutions == SOLUTIONS[0]


def test_header_says_what_the_first_row_of_a_text_is():
    assert bt.sudoku.solve(f"puzzle,id\n{PUZZLES[0]},7\n", header=True).solutions == SOLUTIONS[0]
    assert bt.sudoku.solve(f"puzzle,id\n{PUZZLES[0]},7\n", header=False).status == "invalid"
    assert bt.sudoku.solve(f"7,{PUZZLES[0]}\n", header=False).solutions == SOLUTIONS[0]
    with pytest.raises(ValueError, match="True or False"):
        bt.sudoku.solve(PUZZLES[0], header="no")


def test_an_explanation_is_a_table_that_parquet_takes(tmp_path):
    hard = bt.sudoku.generate(1, technique="trial-and-error").puzzles[0]
    result = bt.sudoku.explain(pd.Series([SMALL, "." * 81, hard]))
    pd.DataFrame(result.table()).to_parquet(tmp_path / "steps.parquet")
    table = pd.read_parquet(tmp_path / "steps.parquet")
    assert table.groupby("puzzle").size().tolist() == [len(result.steps[0]), 1, len(result.steps[2])]
    assert table.iloc[0, :7].tolist() == [0, 1, "hidden-single", "r1c2", "2", "r1c2:2", ""]
    assert table[table["puzzle"] == 1][["step", "status"]].values.tolist() == [[0, "multiple"]]
    assert "trial-1" in set(table["technique"])
    assert pl.DataFrame(result.table()).shape == pa.table(result.table()).shape == table.shape


def test_searches_give_puzzles_with_one_solution():
    near = bt.sudoku.vicinity(PUZZLES[0], minimal=True)
    few = bt.sudoku.search("fewest-clues", PUZZLES, max_clues=21, pool=32, limit=3)
    hard = bt.sudoku.search("hardest", min_rating=16, pool=32, limit=3)
    filled = bt.sudoku.generate(3, pattern="".join("." if cell == "." else "x" for cell in PUZZLES[0]))
    for found in (near, few, hard, filled):
        assert len(found.puzzles) >= 3 and bt.sudoku.solve(found.puzzles).solutions == found.solutions
        assert set(bt.sudoku.check(found.puzzles).status) == {"unique"} and all(bt.sudoku.dedupe(found.puzzles).keep)
    assert near.ratings is None and hard.ratings == bt.sudoku.rate(hard.puzzles, by="technique").numbers
    assert all(puzzle.count(".") >= 60 for puzzle in few.puzzles)
    assert bt.sudoku.vicinity(CELLS[:1], minimal=True).puzzles.shape == (len(near.puzzles), 81)
    assert ((bt.sudoku.generate(2, pattern=CELLS[0] > 0, as_array=True).puzzles > 0) == (CELLS[0] > 0)).all()
    assert bt.sudoku.generate(1, pattern=SMALL, as_array=True).puzzles.shape == (1, 16)


def test_a_search_needs_an_end_and_sound_puzzles():
    with pytest.raises(ValueError, match="limit or timeout"):
        bt.sudoku.search("hardest")
    with pytest.raises(ValueError, match="row 1 does not have exactly one"):
        bt.sudoku.search("hardest", [PUZZLES[0], "." * 81], limit=1)
    with pytest.raises(ValueError, match="row 0 is invalid"):
        bt.sudoku.vicinity(["123"])
    with pytest.raises(bt.Stopped):
        bt.sudoku.search("fewest-clues", max_clues=17, limit=1, node_limit=1000)
    assert bt.sudoku.search("fewest-clues", max_clues=17, node_limit=1000).puzzles == []


def test_a_size_may_be_any_whole_number():
    assert bt.sudoku.generate(1, size=np.uint8(16), clues=250, as_array=True).puzzles.shape == (1, 256)
    assert bt.sudoku.generate(1, size=4.0, as_array=True).puzzles.shape == (1, 16)
    assert bt.sudoku.generate(1, size=4.0, pattern=SMALL, as_array=True).puzzles.shape == (1, 16)


def test_a_pattern_has_its_own_size_and_keeps_its_finds_when_it_gives_up():
    with pytest.raises(bt.Stopped, match="nothing new") as stopped:
        bt.sudoku.generate(50, pattern="x.....x..x.....x", size=4)
    assert set(bt.sudoku.check(stopped.value.found.puzzles).status) == {"unique"}
    with pytest.raises(ValueError, match="cells"):
        bt.sudoku.generate(1, pattern="x.....x..x.....x", size=9)


def test_large_grids_are_deduplicated_however_they_are_spelled():
    puzzles = bt.sudoku.generate(2, size=16, clues=150).puzzles
    copy = bt.sudoku.shuffle(puzzles[0]).puzzles
    lettered = "".join(cell if cell == "." else chr(64 + int(cell)) for cell in copy.split())
    assert bt.sudoku.dedupe([*puzzles, copy, lettered]).same_as == [-1, -1, 0, 0]

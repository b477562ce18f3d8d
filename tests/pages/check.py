"""Opens the lab's pages in Chromium, works each control, and fails on any error: check.py BACKTRAIL FOLDER.

It needs `pip install playwright` and a `chromium` on the path. The pages and their screenshots are left in FOLDER.
"""

import itertools
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

MAZE = "#######\n#S..#.#\n#.#...#\n#...#G#\n#######\n"
SUDOKU = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..\n"
GROETZSCH = "".join(f"a{i} a{(i + 1) % 5}\nb{i} a{(i + 1) % 5}\nb{i} a{(i + 4) % 5}\nhub b{i}\n" for i in range(5))
# Each trace's arguments, its input, and what the caption of the step to photograph has in it.
TRACES = {
    "queens": ("queens 8 --first --order static", "", "dead end"),
    "sudoku": ("sudoku solve --any", SUDOKU, "forces"),
    "colouring": ("color -k 3 --learn on", GROETZSCH, "jump back"),
    "magic": ("magic 4", "", "dead end"),
    "maze": ("maze --count", MAZE, "solution"),
    "formula": ("formula - --all", "(a or b) and (a or not b) and (c or d)", "solution"),
}
LOOKS = list(itertools.product(["light", "dark"], [1200, 380]))


def knapsack(size: int) -> str:
    items = ", ".join(f"x{item}" for item in range(size))
    weights, worths = [3 + item for item in range(size)], [2 + item * item % 11 for item in range(size)]
    return "".join(f"var 0..9: x{item};" for item in range(size)) + (
        f"var 0..999: worth; constraint int_lin_le({weights}, [{items}], 100);"
        f"constraint int_lin_eq({[*worths, -1]}, [{items}, worth], 0); solve maximize worth;"
    )


def work_the_player(page: Page, wanted: str) -> None:
    status, steps = page.locator("#status"), int(page.locator("#scrub").get_attribute("max") or 0) + 1
    expect(status).to_contain_text(f"Step 1 of {steps}")
    page.click("#step")
    expect(status).to_contain_text("Step 2 of")
    page.click("#back")
    expect(status).to_contain_text("Step 1 of")

    page.select_option("#speed", "1")
    page.click("#play")
    expect(page.locator("#play")).to_have_text("Pause")
    page.click("#play")
    expect(page.locator("#play")).to_have_text("Play")
    page.select_option("#speed", "500")
    page.locator("#scrub").fill(str(max(0, steps - 50)))
    page.click("#play")
    expect(status).to_contain_text(f"Step {steps} of {steps}")

    step = page.evaluate("wanted => frames.findIndex((frame, at) => at > 1 && frame[2].includes(wanted))", wanted)
    page.locator("#scrub").fill(str(step))
    expect(status).to_contain_text(wanted)
    assert page.locator("#diagram > g").count() > 0 or page.inner_text("#picture").strip(), "nothing is drawn"


def photograph(page: Page, stem: Path) -> None:
    for scheme, width in LOOKS:
        page.emulate_media(color_scheme="dark" if scheme == "dark" else "light")
        page.set_viewport_size({"width": width, "height": 760})
        assert page.evaluate("document.documentElement.scrollWidth") <= width, f"{stem} is too wide for {width}"
        page.screenshot(path=f"{stem}-{scheme}-{width}.png", full_page=True)


def main() -> None:
    program, folder = str(Path(sys.argv[1]).resolve()), Path(sys.argv[2]).resolve()
    folder.mkdir(parents=True, exist_ok=True)

    def backtrail(arguments: str, text: str) -> None:
        command = [program, *arguments.split()]
        ran = subprocess.run(command, input=text, text=True, capture_output=True, cwd=folder, check=False)
        assert ran.returncode in (0, 1), ran.stderr

    errors: list[str] = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda message: errors.append(message.text) if message.type == "error" else None)
        for name, (arguments, text, wanted) in TRACES.items():
            backtrail(f"{arguments} --trace {name}.html", text)
            page.goto((folder / f"{name}.html").as_uri())
            work_the_player(page, wanted)
            photograph(page, folder / name)
        backtrail("compare sat --random 30,50 --density 3..6:0.5 --order static,mrv --html compare.html", "")
        page.goto((folder / "compare.html").as_uri())
        expect(page.locator("svg")).to_have_count(6)
        photograph(page, folder / "compare")
        for size in (6, 7):
            (folder / f"knapsack-{size}.fzn").write_text(knapsack(size))
        backtrail("compare fzn knapsack-6.fzn knapsack-7.fzn --values ascending,descending --html optimisers.html", "")
        page.goto((folder / "optimisers.html").as_uri())
        expect(page.locator("svg")).to_have_count(5)
        photograph(page, folder / "optimisers")
    if errors:
        sys.exit("\n".join(errors))


if __name__ == "__main__":
    main()

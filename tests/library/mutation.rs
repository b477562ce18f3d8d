//! No damage to a file makes its reader panic. `.ci/fuzz` does the same with coverage guidance.

use backtrail::Input;
use backtrail::graph::Graph;
use backtrail::problems::cover::Cover;
use backtrail::problems::flatzinc::FlatZinc;
use backtrail::problems::route::Maze;
use backtrail::problems::sat::{Cnf, Formula};
use backtrail::problems::sudoku::{ReadOptions, Reader};

type Read = fn(Input) -> bool;

const SUDOKU: Read = |input| {
    Reader::new(input, &ReadOptions::new().variants(true))
        .is_ok_and(|reader| reader.filter(Result::is_err).count() == 0)
};
const GRAPH: Read = |input| Graph::read_with(input, &Default::default()).is_ok();
const MAZE: Read = |input| Maze::read(input).is_ok();

const SAMPLES: [(Read, &str); 15] = [
    (SUDOKU, "id,puzzle\n1,1.....2..3.....4\n\"2\",1.....2..3.....4\n"),
    (SUDOKU, "Grid 1\n1 . | . .\n. . | 2 .\n----+----\n. 3 | . .\n. . | . 4\n\n1...\n..2.\n.3..\n...4\n"),
    (SUDOKU, "1,,,\n,,2,\n,3,,\n,,,4\n,,,\n1,,,\n,,2,\n,3,,\n,,,4\n"),
    (SUDOKU, "{\"puzzle\": [[1,0,0,0],[0,0,2,0],[0,3,0,0],[0,0,0,4]]}\n"),
    (
        SUDOKU,
        "variant 4x4\ngivens 1... ..2.\n.3.. ...4\nregions aaab acbb ccbd cddd\ncage 7 r2c1 r3c1\nwindoku\n",
    ),
    (GRAPH, "p edge 3 2\ne 1 2\ne 2 3\n"),
    (GRAPH, "from,to\na,b\n\"c d\",b\n"),
    (GRAPH, ",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n"),
    (MAZE, "o---o---o\n|       |\no   o   o\n| S | G |\no---o---o\n"),
    (MAZE, "#####\n#S  #\n###G#\n"),
    (|input| Cnf::read(input).is_ok(), "c x\np cnf 3 2\n1 -2 0\n2 3 0\n%\n0\n"),
    (|input| Formula::read(input).is_ok(), "!(a & b) -> [c ∨ true]\n"),
    (|input| Cover::read(input).is_ok(), "| x\na 1:2|b | c\na c:1\nb\n"),
    (|input| Cover::read(input).is_ok(), ",a,b,|,c\np,1,0,1\nq,0,1,0\n"),
    (
        |input| FlatZinc::read(input).is_ok(),
        "var {1,3}: x; var 0..9: y; array [1..2] of var int: a :: output_array([1..2]) = [x,y];\n\
         constraint backtrail_regular(a,2,[2,0,2,1],1,1..2); constraint int_lin_le([1,-2],a,3);\n\
         solve :: int_search(a,smallest,indomain,complete) minimize y;",
    ),
];

#[test]
fn damaged_files_are_read_or_refused() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (read, sample) in SAMPLES {
        assert!(read(Input::from_bytes("test", sample)), "{sample}");
        let mut refusals = 0;
        for _ in 0..400 {
            let mut bytes = sample.as_bytes().to_vec();
            for _ in 0..rng.usize(1..4) {
                let (at, byte) = (
                    rng.usize(..bytes.len()),
                    rng.choice(sample.bytes().chain(*b"\xff\"\n:9").collect::<Vec<_>>()).unwrap(),
                );
                drop(bytes.splice(
                    at..bytes.len().min(at + rng.usize(..5)),
                    std::iter::repeat_n(byte, rng.usize(..3)),
                ));
            }
            refusals += usize::from(!read(Input::from_bytes("test", bytes)));
        }
        assert!(refusals > 0, "{sample}");
    }
}

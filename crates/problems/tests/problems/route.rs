//! Routes, against brute force and published answers.

use backtrail::graph::Graph;
use backtrail::problems::route::{Journey, Maze};
use backtrail::{Input, InputError, Instance, Search};
use backtrail_testing::{assert_solutions, list};

fn brute_force(
    route: &mut Vec<usize>,
    step: &dyn Fn(usize, usize) -> bool,
    ends: &[bool],
    routes: &mut Vec<Vec<usize>>,
) {
    let here = route[route.len() - 1];
    if ends[here] {
        return routes.push(route.clone());
    }
    for next in 0..ends.len() {
        if step(here, next) && !route.contains(&next) {
            route.push(next);
            brute_force(route, step, ends, routes);
            route.pop();
        }
    }
}

fn assert_routes(
    instance: &impl Instance<Solution = Vec<usize>>,
    shortest: Option<Vec<usize>>,
    expected: Vec<Vec<usize>>,
    seed: u64,
) {
    assert_eq!(shortest.as_ref().map(Vec::len), expected.iter().map(Vec::len).min());
    assert!(shortest.is_none_or(|route| expected.contains(&route)));
    assert_eq!(
        Search::new().first(instance).answer().unwrap().as_ref(),
        list(&Search::new().threads(1), instance).first()
    );
    assert_solutions(instance, |route| route, expected, seed);
}

fn read(text: impl Into<Vec<u8>>) -> Result<Maze, InputError> {
    Maze::read(Input::from_bytes("test", text))
}

#[test]
fn random_graphs_match_brute_force() {
    for seed in 0..150 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let size = rng.usize(1..9);
        let arcs: Vec<_> =
            (0..rng.usize(..4 * size)).map(|_| (rng.usize(..size), rng.usize(..size))).collect();
        let (from, to, mut routes) = (rng.usize(..size), rng.usize(..size), Vec::new());
        brute_force(
            &mut vec![from],
            &|a, b| arcs.contains(&(a, b)),
            &Vec::from_iter((0..size).map(|vertex| vertex == to)),
            &mut routes,
        );
        let journey = Journey::new(&Graph::from_arcs(size, arcs), from, to).unwrap();
        assert!(routes.iter().all(|route| journey.is_route(route) && !journey.is_route(&route[1..])));
        let longest = journey.longest(&Search::new()).answer().unwrap();
        assert_eq!(longest.as_ref().map(Vec::len), routes.iter().map(Vec::len).max(), "seed {seed}");
        assert!(longest.as_ref().is_none_or(|route| routes.contains(route)), "seed {seed}");
        assert_eq!(journey.longest(&Search::new().threads(1)).answer().unwrap(), longest, "seed {seed}");
        assert_routes(&journey, journey.shortest(&Search::new()).answer().unwrap(), routes, seed);
    }
}

#[test]
fn random_mazes_match_brute_force() {
    for seed in 0..150 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (width, height) = (rng.usize(1..6), rng.usize(3..6));
        let mut cells: Vec<u8> =
            (0..width * height).map(|_| if rng.u8(..5) == 0 { b'#' } else { b'.' }).collect();
        cells[..3].copy_from_slice(if seed % 2 == 0 { b"SG." } else { b"SGE" });
        rng.shuffle(&mut cells);
        let step = |a: usize, b: usize| {
            cells[b] != b'#' && (a / width).abs_diff(b / width) + (a % width).abs_diff(b % width) == 1
        };
        let (start, mut routes) = (cells.iter().position(|&cell| cell == b'S').unwrap(), Vec::new());
        brute_force(
            &mut vec![start],
            &step,
            &Vec::from_iter(cells.iter().map(|cell| b"GE".contains(cell))),
            &mut routes,
        );
        let maze = read(cells.chunks(width).collect::<Vec<_>>().join(&b'\n')).unwrap();
        assert_routes(&maze, maze.shortest(&Search::new()).answer().unwrap(), routes, seed);
    }
}

#[test]
fn a_six_by_six_grid_has_its_published_count() {
    let maze = read(format!("S.....\n{}.....G\n", "......\n".repeat(4))).unwrap();
    assert_eq!(Search::new().count(&maze).answer().unwrap(), 1_262_816);
}

#[test]
fn an_unreachable_goal_takes_linear_time_in_every_mode() {
    let floor = ".".repeat(99);
    let maze = read(format!("S{floor}\n{}{}\nG{floor}\n", format!(".{floor}\n").repeat(97), "#".repeat(100)))
        .unwrap();
    let search = Search::new().node_limit(20_001);
    assert_eq!((search.first(&maze).answer(), maze.shortest(&search).answer()), (Ok(None), Ok(None)));
    assert_eq!(search.count(&maze).answer().unwrap(), 0);
}

fn png(width: u32, height: u32, pixels: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut writer = png::Encoder::new(&mut file, width, height).write_header().unwrap();
    if !pixels.is_empty() {
        writer.write_image_data(pixels).unwrap();
    }
    drop(writer);
    file
}

#[test]
fn each_format_is_read_and_drawn_in_kind() {
    let cases: [(&[u8], &str, &str); 3] = [
        (b"A title\r\n#####  \r\n#s  #\r\n###e#\r\n\r\n", "EES", "#####\n#s**#\n###e#\n"),
        (
            b"o---o---o\n|       |\no   o   o\n| S | G |\no---o---o\n",
            "NES",
            "o---o---o\n| *   * |\no   o   o\n| S | G |\no---o---o\n",
        ),
        (&png(3, 3, &[255, 0, 0, 255, 200, 0, 0, 255, 0]), "SES", ""),
    ];
    for (input, steps, drawing) in cases {
        let maze = read(input).unwrap();
        let route = Search::new().first(&maze).answer().unwrap().unwrap();
        let drawn = maze.draw(&route);
        assert_eq!(maze.steps(&route), steps);
        assert!(drawn == drawing.as_bytes() || drawing.is_empty() && drawn.starts_with(b"\x89PNG"));
        assert!(read(drawn).unwrap().is_route(&route));
    }
}

#[test]
fn faults_name_their_line_and_cause() {
    let cases: [(&[u8], _, _); 7] = [
        (b"S..\n.?G\n", Some(2), "column 2"),
        (b"S..\n.G\n", Some(2), "2 cells"),
        (b"S.G\nS..\n", Some(2), "second start"),
        (b"S..\n", None, "no goal"),
        (b"o---o\n| S |\no--o\n", Some(3), "micromouse"),
        (&png(1_000_000, 1_000_000, &[]), None, "too large"),
        (&png(3, 3, &[255; 9])[..45], None, "cannot read"),
    ];
    for (input, line, cause) in cases {
        let error = read(input).unwrap_err();
        assert!(error.line() == line && error.message().to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_size_line_is_checked_against_the_maze() {
    let rows = "#S#####\n#.....#\n#####G#\n";
    for size in ["3", "7 3", "3x7", "7\n3", "A title\n3, 1"] {
        let maze = read(format!("{size}\n{rows}")).unwrap();
        assert_eq!((maze.width(), maze.height()), (7, 3), "{size}");
    }
    let error = read(format!("7 4\n{rows}")).unwrap_err();
    assert!(error.line() == Some(1) && error.message().to_string().contains("7 by 3"), "{error}");
}

#[test]
fn weighted_routes_are_the_best_of_all_routes() {
    for seed in 0..400 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (size, is_directed, most) = (rng.usize(2..9), rng.bool(), rng.choice([2, 40, 99_999]).unwrap());
        // Hundredths, so that this test's own sums are exact. Some edges are repeated, and some weigh nothing.
        let edges = Vec::from_iter(
            (0..rng.usize(..3 * size)).map(|_| (rng.usize(..size), rng.usize(..size), rng.u32(..most))),
        );
        let decimals = edges.iter().map(|&(from, to, weight)| (from, to, f64::from(weight) / 100.0));
        let graph = if is_directed {
            Graph::from_weighted_arcs(size, decimals)
        } else {
            Graph::from_weighted_edges(size, decimals)
        };
        let (graph, goal) = (graph.unwrap(), rng.usize(..size));
        let weights = |from: usize, to: usize| {
            let parallel = edges
                .iter()
                .filter(move |&&(a, b, _)| (a, b) == (from, to) || !is_directed && (b, a) == (from, to));
            parallel.map(|edge| edge.2)
        };
        let (ends, mut routes) = (Vec::from_iter((0..size).map(|vertex| vertex == goal)), Vec::new());
        brute_force(&mut vec![0], &|from, to| weights(from, to).next().is_some(), &ends, &mut routes);
        let light = |route: &Vec<usize>| {
            route.windows(2).flat_map(|step| weights(step[0], step[1]).min()).sum::<u32>()
        };
        let heavy = |route: &Vec<usize>| {
            route.windows(2).flat_map(|step| weights(step[0], step[1]).max()).sum::<u32>()
        };

        let journey = Journey::new(&graph, 0, goal).unwrap();
        let shortest = journey.shortest(&Search::new()).answer().unwrap();
        let longest = journey.longest(&Search::new().threads(3)).answer().unwrap();
        assert_eq!(shortest.as_ref().map(light), routes.iter().map(light).min(), "seed {seed}");
        assert_eq!(longest.as_ref().map(heavy), routes.iter().map(heavy).max(), "seed {seed}");
        assert_eq!(journey.longest(&Search::new().threads(1)).answer().unwrap(), longest, "seed {seed}");
        if let (Some(shortest), Some(longest)) = (shortest, longest) {
            assert!(routes.contains(&shortest) && routes.contains(&longest), "seed {seed}");
            assert_eq!(graph.lightest_total(&shortest), Some(f64::from(light(&shortest)) / 100.0));
            assert_eq!(graph.heaviest_total(&longest), Some(f64::from(heavy(&longest)) / 100.0));
        }
        let plain = Graph::from_arcs(
            size,
            routes.iter().flat_map(|route| route.windows(2).map(|step| (step[0], step[1]))),
        );
        let count = |graph| Search::new().count(&Journey::new(graph, 0, goal).unwrap()).answer().unwrap();
        assert_eq!(count(&graph), count(&plain), "seed {seed}");
    }
}

#[test]
fn weights_of_any_size_are_told_apart_and_bad_ones_are_refused() {
    for unit in [1e-300, 1e-9, 1.0, 1e20, 1e299] {
        let edges = [(0, 1, unit), (1, 2, unit), (0, 2, 2.5 * unit), (2, 3, 1e300)];
        let journey = Journey::new(&Graph::from_weighted_edges(4, edges).unwrap(), 0, 2).unwrap();
        assert_eq!(journey.shortest(&Search::new()).answer(), Ok(Some(vec![0, 1, 2])));
        assert_eq!(journey.longest(&Search::new()).answer(), Ok(Some(vec![0, 2])));
    }
    for edge in [(0, 1, -1.0), (0, 1, f64::NAN), (0, 1, f64::INFINITY), (0, 2, 1.0)] {
        assert!(Graph::from_weighted_edges(2, [edge]).is_err(), "{edge:?}");
    }
}

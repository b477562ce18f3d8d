//! Random graphs in every layout: whole they are read back with their weights, and damaged or cut they are never taken for other graphs.

use std::collections::{BTreeMap, BTreeSet};

use backtrail::graph::{Graph, GraphFormat, ReadOptions};
use backtrail::{Input, InputError};
use fastrand::Rng;
use serde_json::{Value, json};

const PLAIN_NAMES: [&str; 12] =
    ["Alder", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak", "Pine", "Rowan", "Yew"];
const AWKWARD_NAMES: [&str; 12] = [
    "Gate #1",
    "#rust",
    "Upper, North",
    "Lower; South",
    "Old \"Mill\"",
    "Zo\u{eb}",
    "Paris (TX)",
    "St. Anne's",
    "A|B",
    "Leeds - North",
    "Pier 9",
    "10:30",
];

/// A connected graph, and perhaps one vertex with no edges, which is the last.
struct Sample {
    size: usize,
    edges: Vec<(usize, usize)>,
    /// The weight of each edge, for the layouts that have them.
    weights: Vec<u32>,
}

impl Sample {
    fn random(rng: &mut Rng, may_have_loner: bool) -> Self {
        let joined = rng.usize(5..12);
        let mut edges: BTreeSet<_> = (1..joined).map(|to| (rng.usize(..to), to)).collect();
        edges.extend([(0, 1), (0, 2), (1, 2), (0, 3)]);
        edges.extend((1..joined).map(|to| (rng.usize(..to), to)));
        let (size, weights) = (
            joined + usize::from(may_have_loner && rng.bool()),
            edges.iter().map(|_| rng.u32(2..99)).collect(),
        );
        Self { size, edges: edges.into_iter().collect(), weights }
    }

    /// It is 0 where there is no edge.
    fn weight(&self, a: usize, b: usize) -> u32 {
        self.edges
            .iter()
            .position(|&edge| edge == (a.min(b), a.max(b)))
            .map_or(0, |index| self.weights[index])
    }

    fn has_edge(&self, a: usize, b: usize) -> bool {
        self.edges.contains(&(a.min(b), a.max(b)))
    }

    fn neighbours(&self, vertex: usize) -> impl Iterator<Item = usize> {
        (0..self.size).filter(move |&other| self.has_edge(vertex, other))
    }

    /// The edges, and then each vertex that has none.
    fn rows(&self) -> impl Iterator<Item = (usize, Option<usize>)> {
        let loners = (0..self.size).filter(|&vertex| self.neighbours(vertex).next().is_none());
        self.edges.iter().map(|&(from, to)| (from, Some(to))).chain(loners.map(|vertex| (vertex, None)))
    }
}

/// A file, whose records are one a line.
struct File {
    names: Vec<String>,
    head: Vec<String>,
    records: Vec<String>,
    tail: &'static str,
    options: ReadOptions,
    /// What is written after each weight, such as `.5`, if there are weights.
    decimals: Option<&'static str>,
}

impl File {
    fn new(names: Vec<String>, head: &str, records: impl IntoIterator<Item = String>) -> Self {
        let (head, records) = (head.lines().map(str::to_owned).collect(), records.into_iter().collect());
        Self { names, head, records, tail: "", options: ReadOptions::new(), decimals: None }
    }

    fn weighted(self, decimals: Option<&'static str>) -> Self {
        Self { decimals, ..self }
    }

    fn text(&self) -> String {
        self.head.iter().chain(&self.records).map(|line| format!("{line}\n")).collect::<String>() + self.tail
    }

    fn read(&self) -> Result<Content, InputError> {
        self.read_bytes(self.text().as_bytes())
    }

    fn read_bytes(&self, bytes: &[u8]) -> Result<Content, InputError> {
        let options = self.options.clone().needs_weights(true);
        let graph = Graph::read_with(Input::from_bytes("test", bytes), &options)?.0.graph;
        let names: Vec<String> = graph.vertices().map(|vertex| graph.name(vertex).to_owned()).collect();
        Ok(content(&names, |a, b| graph.lightest_total(&[a, b])))
    }
}

/// Each vertex's name, with those of its neighbours and the weights of the edges to them.
type Content = BTreeMap<String, BTreeMap<String, f64>>;

fn content(names: &[String], weight: impl Fn(usize, usize) -> Option<f64>) -> Content {
    let neighbours =
        |a: usize| (0..names.len()).filter_map(|b| Some((names[b].clone(), weight(a, b)?))).collect();
    (0..names.len()).map(|vertex| (names[vertex].clone(), neighbours(vertex))).collect()
}

fn numbers(sample: &Sample, first: usize) -> Vec<String> {
    (first..first + sample.size).map(|number| number.to_string()).collect()
}

fn some_of(pool: [&str; 12], sample: &Sample, rng: &mut Rng) -> Vec<String> {
    let mut names = pool.map(str::to_owned).to_vec();
    rng.shuffle(&mut names);
    names.truncate(sample.size);
    names
}

fn any_names(sample: &Sample, rng: &mut Rng) -> Vec<String> {
    match rng.u8(..3) {
        0 => numbers(sample, rng.usize(..2)),
        1 => some_of(PLAIN_NAMES, sample, rng),
        _ => some_of(AWKWARD_NAMES, sample, rng),
    }
}

fn simple_names(sample: &Sample, rng: &mut Rng) -> Vec<String> {
    if rng.bool() { numbers(sample, 0) } else { some_of(PLAIN_NAMES, sample, rng) }
}

fn join(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// A weight after a space, if the layout has weights.
fn spaced(weight: u32, decimals: Option<&str>) -> String {
    decimals.map_or(String::new(), |decimals| format!(" {weight}{decimals}"))
}

fn csv_row(cells: impl IntoIterator<Item = impl AsRef<str>>, separator: &str) -> String {
    let quote = |column: usize, cell: &str| {
        let needs_quotes =
            cell.contains(separator) || cell.contains(['"', '\n']) || column == 0 && cell.starts_with('#');
        if needs_quotes { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell.to_owned() }
    };
    join(cells.into_iter().enumerate().map(|(column, cell)| quote(column, cell.as_ref())), separator)
}

fn table(sample: &Sample, rng: &mut Rng) -> File {
    let (names, separator) = (any_names(sample, rng), rng.choice([",", ";", "\t"]).unwrap());
    let headings =
        [["source", "target"], ["From", "To"], ["from_id", "to_id"], ["Node 1", "Node 2"], ["home", "away"]];
    let [from, to] = rng.choice(headings).unwrap();
    let mut order = [0, 1, 2, 3, 4];
    rng.shuffle(&mut order);
    let margin = separator.repeat(rng.usize(..2));
    let row = |cells: [&str; 5]| margin.clone() + &csv_row(order.map(|column| cells[column]), separator);
    let title = rng.choice(["", "Roads of the county\n", "# exported\n\n"]).unwrap();
    let records = sample.rows().enumerate().map(|(index, (from, to))| {
        let note = rng.choice(["", "closed, for now", "a -> b", "two\nlines"]).unwrap();
        let weight = to.map_or(String::new(), |to| format!("{}.5", sample.weight(from, to)));
        row([&names[from], to.map_or("", |to| &names[to]), &index.to_string(), &weight, note])
    });
    let mut file =
        File::new(names.clone(), &format!("{title}{}", row([from, to, "id", "weight", "note"])), records);
    if from == "home" {
        file.options = ReadOptions::new().columns(from, to);
    }
    file.weighted(Some(".5"))
}

fn borders(sample: &Sample, rng: &mut Rng) -> File {
    let (codes, names) = (some_of(PLAIN_NAMES, sample, rng), some_of(AWKWARD_NAMES, sample, rng));
    let both_ways = sample.rows().chain(sample.edges.iter().map(|&(from, to)| (to, Some(from))));
    let records = both_ways.map(|(from, to)| {
        let (code, name) = to.map_or(("", ""), |to| (&codes[to], &names[to]));
        csv_row([&codes[from], &names[from], code, name], ",")
    });
    File::new(codes.clone(), "country_code,country_name,country_border_code,country_border_name", records)
}

fn neighbour_table(sample: &Sample, rng: &mut Rng) -> File {
    let (names, inner) = (some_of(PLAIN_NAMES, sample, rng), rng.choice([",", ", ", ";", " "]).unwrap());
    let records = (0..sample.size).map(|vertex| {
        let list = join(sample.neighbours(vertex).map(|other| &names[other]), inner);
        csv_row([&vertex.to_string(), &names[vertex], &list, "12"], ",")
    });
    File {
        options: ReadOptions::new().ignore("weights"),
        ..File::new(names.clone(), ",state,neighbours,area", records)
    }
}

fn networkx_edges(sample: &Sample, rng: &mut Rng) -> File {
    let (names, form) = (simple_names(sample, rng), rng.usize(..3));
    let record = |&(from, to): &(usize, usize)| {
        let weight = sample.weight(from, to);
        let extras =
            ["{}".to_owned(), format!("{{'weight': {weight}.5, 'kind': 'a #b'}}"), format!("{weight}.5")];
        format!("{} {} {}", names[from], names[to], extras[form])
    };
    File::new(names.clone(), "", sample.edges.iter().map(record)).weighted((form > 0).then_some(".5"))
}

fn links(sample: &Sample, rng: &mut Rng) -> File {
    let (names, link) = (simple_names(sample, rng), rng.choice([" -- ", " <-> ", " - ", "--"]).unwrap());
    let records =
        sample.rows().map(|(from, to)| join([from].into_iter().chain(to).map(|end| &names[end]), link));
    File::new(names.clone(), "", records)
}

fn lists(sample: &Sample, rng: &mut Rng) -> File {
    let names = simple_names(sample, rng);
    let (colon, inner) = rng.choice([(": ", ", "), (" : ", " "), (" ", " "), (",", ",")]).unwrap();
    let records = (0..sample.size).map(|vertex| {
        let later = sample.neighbours(vertex).filter(|&other| other > vertex);
        format!("{}{colon}{}", names[vertex], join(later.map(|other| &names[other]), inner))
    });
    File::new(names.clone(), "# each vertex, and its neighbours", records)
}

fn matrix(sample: &Sample, rng: &mut Rng) -> File {
    let (has_top, has_side, separator) = (rng.bool(), rng.bool(), rng.choice([",", ";", "\t", " "]).unwrap());
    let names = if has_top || has_side { some_of(PLAIN_NAMES, sample, rng) } else { numbers(sample, 1) };
    let (decimals, is_weighted) = (rng.choice(["", ".0", ".00e+00"]).unwrap(), rng.bool());
    let entry = |weight: u32| format!("{}{decimals}", if is_weighted { weight } else { weight.min(1) });
    let top = has_side.then_some("").into_iter().chain(names.iter().map(String::as_str));
    let head = if has_top {
        join(top, separator)
    } else {
        rng.choice([String::new(), sample.size.to_string()]).unwrap()
    };
    let records = (0..sample.size).map(|row| {
        let entries = (0..sample.size).map(|column| entry(sample.weight(row, column)));
        join(has_side.then(|| names[row].clone()).into_iter().chain(entries), separator)
    });
    File::new(names.clone(), &head, records).weighted(is_weighted.then_some(decimals))
}

fn numbered_edges(sample: &Sample, rng: &mut Rng) -> File {
    let (size, count) = (sample.size, sample.edges.len());
    let banner = "%%MatrixMarket matrix coordinate";
    let forms = [
        (format!("c a graph\np edge {size} {count}"), "e ", None),
        (format!("p edge {size} {count}"), "e ", Some("")),
        (format!("p tw {size} {count}"), "", None),
        (format!("{banner} pattern symmetric\n%\n{size} {size} {count}"), "", None),
        (format!("{banner} real general\n{size} {size} {count}"), "", Some(".5e0")),
    ];
    let (head, before, decimals) = rng.choice(forms).unwrap();
    let records = sample.edges.iter().map(|&(from, to)| {
        format!("{before}{} {}{}", to + 1, from + 1, spaced(sample.weight(from, to), decimals))
    });
    File::new(numbers(sample, 1), &head, records).weighted(decimals)
}

fn counted(sample: &Sample, rng: &mut Rng) -> File {
    let (first, decimals) = (rng.usize(..2), rng.bool().then_some(""));
    let head = format!("{}{}{}", sample.size, rng.choice([" ", "\n"]).unwrap(), sample.edges.len());
    let records = sample.edges.iter().map(|&(from, to)| {
        format!("{} {}{}", from + first, to + first, spaced(sample.weight(from, to), decimals))
    });
    File {
        options: ReadOptions::new().format(GraphFormat::Counted),
        ..File::new(numbers(sample, first), &head, records).weighted(decimals)
    }
}

fn metis(sample: &Sample, rng: &mut Rng) -> File {
    let (format, leading, decimals) = rng
        .choice([("", "", None), (" 1", "", Some("")), (" 010", "9 ", None), (" 11 2", "9 8 ", Some(""))])
        .unwrap();
    let records = (0..sample.size).map(|vertex| {
        leading.to_owned()
            + &join(
                sample
                    .neighbours(vertex)
                    .map(|other| format!("{}{}", other + 1, spaced(sample.weight(vertex, other), decimals))),
                " ",
            )
    });
    File::new(
        numbers(sample, 1),
        &format!("% a graph\n{} {}{format}", sample.size, sample.edges.len()),
        records,
    )
    .weighted(decimals)
}

fn graph6(sample: &Sample, rng: &mut Rng) -> File {
    let bits: Vec<bool> =
        (1..sample.size).flat_map(|to| (0..to).map(move |from| sample.has_edge(from, to))).collect();
    let sextet =
        |bits: &[bool]| bits.iter().enumerate().map(|(place, &bit)| u8::from(bit) << (5 - place)).sum();
    let code: String = [sample.size as u8]
        .into_iter()
        .chain(bits.chunks(6).map(sextet))
        .map(|value| char::from(value + 63))
        .collect();
    File::new(numbers(sample, 0), "", [format!("{}{code}", rng.choice(["", ">>graph6<<"]).unwrap())])
}

fn json_edges(sample: &Sample, rng: &mut Rng) -> File {
    let (names, form) = (any_names(sample, rng), rng.u8(..4));
    let record = |&(from, to): &(usize, usize)| match form {
        0 => format!("{},", json!([names[from], names[to]])),
        1 => format!("({:?}, {:?}, {{'weight': {}}}),", names[from], names[to], sample.weight(from, to)),
        2 => format!(
            "{},",
            json!({ "id": from, "source": names[from], "target": names[to], "km": sample.weight(from, to) })
        ),
        _ => json!({ "to": names[to], "from": names[from], "open": true }).to_string(),
    };
    let (head, tail) = if form == 3 { ("", "") } else { ("[", "]") };
    File {
        tail,
        ..File::new(names.clone(), head, sample.edges.iter().map(record))
            .weighted(matches!(form, 1 | 2).then_some(""))
    }
}

fn node_link(sample: &Sample, rng: &mut Rng) -> File {
    let names = any_names(sample, rng);
    let nodes: Value = names.iter().map(|name| json!({ "size": 3, "id": name })).collect();
    let key = rng.choice(["links", "edges"]).unwrap();
    let head = format!("{{\"directed\": false, \"nodes\": {nodes}, \"{key}\": [");
    let records = sample.edges.iter().enumerate().map(|(index, &(from, to))| {
        format!(
            "{}{}",
            if index == 0 { "" } else { "," },
            json!({ "source": names[from], "target": names[to], "key": 0, "weight": sample.weight(from, to) })
        )
    });
    File { tail: "]}", ..File::new(names.clone(), &head, records).weighted(Some("")) }
}

fn json_lists(sample: &Sample, rng: &mut Rng) -> File {
    let names = any_names(sample, rng);
    let records = (0..sample.size).map(|vertex| {
        format!(
            "{}: {},",
            json!(names[vertex]),
            sample.neighbours(vertex).map(|other| names[other].as_str()).collect::<Value>()
        )
    });
    File { tail: "}", ..File::new(names.clone(), "{", records) }
}

fn json_adjacency(sample: &Sample, rng: &mut Rng) -> File {
    let (names, has_nodes) = (any_names(sample, rng), rng.bool());
    let records = (0..sample.size).map(|vertex| {
        let weights =
            sample.neighbours(vertex).map(|other| (names[other].clone(), sample.weight(vertex, other)));
        if has_nodes {
            format!(
                "{},",
                Value::from_iter(weights.map(|(name, weight)| json!({ "weight": weight, "id": name })))
            )
        } else {
            format!("{}: {},", json!(names[vertex]), Value::from_iter(weights))
        }
    });
    let nodes = format!("{{\"nodes\": {}, \"adjacency\": [", json!(names));
    let (head, tail) = if has_nodes { (nodes.as_str(), "]}") } else { ("{", "}") };
    File { tail, ..File::new(names.clone(), head, records).weighted(Some("")) }
}

type Damage = fn(&str) -> String;

const CUT_SHORT: Damage = |record| record.chars().take(record.chars().count() / 4 + 1).collect();
const LAST_CELL_LOST: Damage =
    |record| record.rsplit_once([',', ';', '\t', ' ']).map_or("x", |(rest, _)| rest).to_owned();
const LOST: Damage = |_| "# gone".to_owned();
const LETTER_ADDED: Damage = |record| format!("{record}x");
const OPEN_QUOTE: Damage = |record| format!("\"{record}");
const BRACE: Damage = |_| "}".to_owned();
const BACKTICK: Damage = |record| format!("`{record}`");
const ARROW: Damage = |record| format!("{record} <-");

struct Layout {
    write: fn(&Sample, &mut Rng) -> File,
    holds_loners: bool,
    /// Whether it has a count or a closing bracket.
    shows_cuts: bool,
    /// Only damage that shows: where any word is a name, a record that loses a letter is just another record.
    damage: &'static [Damage],
}

const LAYOUTS: [Layout; 15] = [
    Layout { write: table, holds_loners: true, shows_cuts: false, damage: &[OPEN_QUOTE, BRACE] },
    Layout { write: borders, holds_loners: true, shows_cuts: false, damage: &[OPEN_QUOTE, BRACE, CUT_SHORT] },
    Layout {
        write: neighbour_table,
        holds_loners: true,
        shows_cuts: false,
        damage: &[OPEN_QUOTE, BRACE, CUT_SHORT, LAST_CELL_LOST],
    },
    Layout {
        write: networkx_edges,
        holds_loners: false,
        shows_cuts: false,
        damage: &[OPEN_QUOTE, BRACE, BACKTICK, ARROW],
    },
    Layout {
        write: links,
        holds_loners: true,
        shows_cuts: false,
        damage: &[OPEN_QUOTE, BRACE, BACKTICK, ARROW],
    },
    Layout {
        write: lists,
        holds_loners: true,
        shows_cuts: false,
        damage: &[OPEN_QUOTE, BRACE, BACKTICK, ARROW],
    },
    Layout {
        write: matrix,
        holds_loners: true,
        shows_cuts: true,
        damage: &[LAST_CELL_LOST, LOST, LETTER_ADDED, CUT_SHORT, BRACE],
    },
    Layout {
        write: numbered_edges,
        holds_loners: true,
        shows_cuts: true,
        damage: &[CUT_SHORT, LETTER_ADDED, BRACE, BACKTICK],
    },
    Layout {
        write: counted,
        holds_loners: true,
        shows_cuts: true,
        damage: &[LAST_CELL_LOST, LOST, LETTER_ADDED, BRACE],
    },
    Layout {
        write: metis,
        holds_loners: true,
        shows_cuts: true,
        damage: &[LAST_CELL_LOST, LOST, LETTER_ADDED, BRACE],
    },
    Layout { write: graph6, holds_loners: true, shows_cuts: true, damage: &[ARROW, OPEN_QUOTE] },
    Layout {
        write: json_edges,
        holds_loners: false,
        shows_cuts: false,
        damage: &[CUT_SHORT, LAST_CELL_LOST, LETTER_ADDED, BACKTICK],
    },
    Layout {
        write: node_link,
        holds_loners: true,
        shows_cuts: true,
        damage: &[CUT_SHORT, LAST_CELL_LOST, LETTER_ADDED, BACKTICK],
    },
    Layout {
        write: json_lists,
        holds_loners: true,
        shows_cuts: true,
        damage: &[CUT_SHORT, LETTER_ADDED, BACKTICK],
    },
    Layout {
        write: json_adjacency,
        holds_loners: true,
        shows_cuts: true,
        damage: &[CUT_SHORT, LETTER_ADDED, BACKTICK],
    },
];

fn cases() -> impl Iterator<Item = (File, Content, Damage, Rng)> {
    (0..100 * LAYOUTS.len()).map(|seed| {
        let (layout, mut rng) = (&LAYOUTS[seed % LAYOUTS.len()], Rng::with_seed(seed as u64));
        let sample = Sample::random(&mut rng, layout.holds_loners);
        let file = (layout.write)(&sample, &mut rng);
        let weight = |a, b| {
            file.decimals
                .map_or(1.0, |decimals| format!("{}{decimals}", sample.weight(a, b)).parse().unwrap())
        };
        let expected = content(&file.names, |a, b| sample.has_edge(a, b).then(|| weight(a, b)));
        (file, expected, *rng.choice(layout.damage).unwrap(), rng)
    })
}

#[test]
fn every_layout_is_read_back() {
    for (file, expected, ..) in cases() {
        assert_eq!(file.read(), Ok(expected), "\n{}", file.text());
    }
}

#[test]
fn a_damaged_record_gives_an_error_with_a_line_and_never_another_graph() {
    let mut refusals = 0;
    for (mut file, expected, damage, mut rng) in cases() {
        let place = rng.usize(..file.records.len());
        file.records[place] = damage(&file.records[place]);
        match file.read() {
            Ok(graph) => assert_eq!(graph, expected, "\n{}", file.text()),
            Err(error) => {
                assert!(error.line().is_some(), "{error}\n{}", file.text());
                refusals += 1;
            }
        }
    }
    assert!(refusals > 1200, "{refusals}");
}

/// A cut may leave a whole valid file. Its graph then has each edge as it was, but for those of the line that was cut,
/// and has lost edges only if the layout has no count or closing bracket to show it.
#[test]
fn a_cut_gives_an_error_or_the_graph_of_what_is_left() {
    let (mut refusals, mut parts) = (0, 0);
    for ((file, expected, _, mut rng), layout) in cases().zip(LAYOUTS.iter().cycle()) {
        let text = file.text();
        // With fewer than three records, there is too little to tell the layout by.
        let head: usize =
            file.head.iter().chain(file.records.iter().take(3)).map(|line| line.len() + 1).sum();
        let left = &text.as_bytes()[..rng.usize(head.min(text.len() - 1)..text.len())];
        let Ok(graph) = file.read_bytes(left) else {
            refusals += 1;
            continue;
        };
        let left = String::from_utf8_lossy(left);
        let cut_line = left.rsplit('\n').next().unwrap();
        for (from, neighbours) in &graph {
            for (to, weight) in neighbours {
                let is_as_it_was = expected.get(from).and_then(|own| own.get(to)) == Some(weight);
                let is_cut = !cut_line.is_empty()
                    && [from, to].iter().any(|name| {
                        cut_line.contains(&name.replace('"', "\"\"")) || name.parse::<u8>().is_ok()
                    });
                assert!(is_as_it_was || is_cut, "{from} to {to} in\n{left}");
            }
        }
        let is_in_last_record = text[..text.len() - 1].rfind('\n').is_none_or(|at| left.len() > at);
        assert!(graph == expected || !layout.shows_cuts || is_in_last_record, "\n{left}");
        parts += usize::from(graph != expected);
    }
    assert!(refusals > 800 && parts > 200, "{refusals} {parts}");
}

//! Reading graphs.

use backtrail::graph::{Graph, GraphFormat};
use backtrail::{Input, InputError};

/// The edges as `a-b`, or `a>b` if they go one way, then any lone vertices.
fn read(text: &str, format: Option<GraphFormat>) -> Result<String, InputError> {
    let (graph, _) = Graph::read(Input::from_bytes("test", text), format, false)?;
    let mut parts = Vec::new();
    for (a, b) in graph.vertices().flat_map(|a| graph.vertices().map(move |b| (a, b))) {
        match (graph.has_edge(a, b), graph.has_edge(b, a), graph.name(a), graph.name(b)) {
            (true, true, a, b) if a < b => parts.push(format!("{a}-{b}")),
            (true, false, a, b) => parts.push(format!("{a}>{b}")),
            _ if a == b
                && graph.vertices().all(|other| !graph.has_edge(a, other) && !graph.has_edge(other, a)) =>
            {
                parts.push(graph.name(a).to_owned())
            }
            _ => {}
        }
    }
    parts.sort();
    Ok(parts.join(","))
}

#[test]
fn every_spelling_gives_the_same_graph() {
    let numbered = [
        "c comment\np edge 3 2\ne 1 2\ne 2 3\n",
        "\u{feff}A title\r\nP COL 3 4\r\n\r\nE 1 2\r\nE 2 1\r\ne\t2\t3\r\ne 3 2\r\ne 3 3",
        "1 2\n2 3\n",
        "left,right\n1,2\n2,3\n",
        "1 2 0.5\n2 3 7\n",
        "1:2 2:1,3 3:2",
        "0 1 0\n1 0 1\n0 1 0\n",
        "1 -- 2 -- 3\n",
        "1-2\n2-3\n",
        "(1, 2),\n(2, 3)\n",
        "1|2\n2|3\n",
        "2: [1, 3]\n",
        "1: 2,\n2: 1 3\n3: 2\n",
    ];
    for text in numbered {
        assert_eq!(read(text, None).as_deref(), Ok("1-2,2-3"), "{text:?}");
    }
    let named = [
        "New Town: Old Town\nOld Town: Port\nIsle:\n",
        "A small map\n\nOld Town: New Town, Port # the middle one\nIsle\n",
        "From,To,Miles\nNew Town,Old Town,3\n,,\n\"Old Town\", Port,4\nIsle,,\n",
        "My map;\nsource;target\nNew Town;Old Town\nOld Town;Port\nIsle;\n",
        "region\tneighbours\nOld Town\tNew Town, Port\nIsle\t\nPort\tOld Town\n",
        "Old Town,New Town,Port\nIsle\n",
        ",New Town,Old Town,Port,Isle\nNew Town,0,1,0,0\nOld Town,1,0,1,0\nPort,0,1,0,0\nIsle,0,0,0,0\n",
        "\"New Town\" \"Old Town\"\n\"Old Town\" Port\nIsle\n",
    ];
    for text in named {
        assert_eq!(read(text, None).as_deref(), Ok("Isle,New Town-Old Town,Old Town-Port"), "{text:?}");
    }
    assert_eq!(read("```\nZo\u{eb} a\nZoe\u{308} b\n```\n", None).as_deref(), Ok("Zo\u{eb}-a,Zo\u{eb}-b"));
    assert_eq!(read("a -> b\nb -> c\n", None).as_deref(), Ok("a>b,b>c"));
    assert_eq!(read("exam1,exam2\nexam3,exam4\n", None).as_deref(), Ok("exam1-exam2,exam3-exam4"));
    assert_eq!(
        read("Ann: art, law, maths\nBo: art\n", Some(GraphFormat::Groups)).as_deref(),
        Ok("art-law,art-maths,law-maths")
    );
}

#[test]
fn doubtful_readings_get_a_warning() {
    for (text, doubt) in [
        ("3 2\n1 2\n2 3\n", "counts the vertices"),
        ("a>b\nb>c\n", "no edges"),
        ("York,Hull\nYORK.,Hull\n", "spell them alike"),
    ] {
        let (_, warnings) = Graph::read(Input::from_bytes("test", text), None, false).unwrap();
        assert!(warnings.len() == 1 && warnings[0].message().contains(doubt), "{text:?}: {warnings:?}");
    }
}

#[test]
fn faults_name_their_line_and_cause() {
    let cases = [
        ("p edge 1000000000 1\n", Some(1), "limits"),
        ("p edge 2 1\n\ne 1 3\n", Some(3), "no vertex 3"),
        ("p edge 2 1\ne 1 x\n", Some(2), "whole number"),
        ("p edge 2 1\ne 1\n", Some(2), "not an edge"),
        ("e 1 2\n", Some(1), "before the header"),
        ("p cnf 2 1\n1 2 0\n", Some(1), "p edge"),
        ("1 2 3\n2 3 1\n", Some(1), "--input-format"),
        ("a,b\n\"c,d\n", Some(2), "never closed"),
        ("graph g {\na -- b\n}\n", Some(1), "DOT"),
        ("# nothing\n", None, "no graph"),
        ("from,to\n", None, "no graph"),
    ];
    for (text, line, cause) in cases {
        let error = read(text, None).unwrap_err();
        assert!(error.line() == line && error.message().contains(cause), "{text:?}: {error}");
    }
}

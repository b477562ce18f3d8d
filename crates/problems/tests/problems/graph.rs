//! Reading graphs.

use backtrail::graph::{Graph, GraphFormat, ReadOptions};
use backtrail::{Input, InputError};

fn read_graph(input: Input, format: Option<GraphFormat>) -> Result<(Graph, Vec<InputError>), InputError> {
    let options = format.map_or(ReadOptions::new(), |format| ReadOptions::new().format(format));
    Graph::read_with(input, &options).map(|(reading, warnings)| (reading.graph, warnings))
}

fn read(text: &str, format: Option<GraphFormat>) -> Result<String, InputError> {
    Ok(describe(&read_graph(Input::from_bytes("test", text), format)?.0))
}

/// The edges as `a-b`, or `a>b` if they go one way, then any lone vertices.
fn describe(graph: &Graph) -> String {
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
    parts.join(",")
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
        "# A small map\n\nOld Town: New Town, Port # the middle one\nIsle\n",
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
fn names_that_are_nearly_alike_get_a_warning() {
    let [warning] = &warnings("York,Hull\nYORK.,Hull\n")[..] else { panic!() };
    assert!(warning.message().to_string().contains("spell them alike"), "{warning}");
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
        ("1 2 3\n2 3 1\n", Some(1), ".format("),
        ("a,b\n\"c,d\n", Some(2), "never closed"),
        ("graph g {\na -- b\n}\n", Some(1), "DOT"),
        (",a,b,c\na,0,n/a,1\nb,5,0,2\nc,1,2,0\n", Some(2), "not a number"),
        ("# nothing\n", None, "no graph"),
        ("from,to\n", None, "no graph"),
    ];
    for (text, line, cause) in cases {
        let error = read(text, None).unwrap_err();
        assert!(error.line() == line && error.message().to_string().contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn files_from_other_programs_give_the_same_graph() {
    let numbered = [
        "1 2 {}\n2 3 {'weight': 2, 'colour': '#f00'}\n",
        "edges = [(1, 2), (2, 3),]  # a path",
        "graph = {\n  1: [2],\n  2: (3,),\n}\n",
        "{\"1\": {\"1\": 0, \"2\": 1}, \"2\": {\"3\": 0.5}, \"3\": {\"1\": 0}}",
        "{\"nodes\": [{\"name\": \"1\"}, {\"name\": \"2\"}, {\"name\": \"3\"}], \"links\": [[0, 1], [1, 2]]}",
        "{\"nodes\": [1, 2, 3], \"adjacency\": {\"1\": [2], \"2\": [3]}}",
        "{\"nodes\": [{\"id\": 1}, {\"id\": 2}, {\"id\": 3}], \"adjacency\": [[{\"id\": 2}], [{\"id\": 3}], []]}",
        "p edge 3 4\ne 2 1\ne 3 2\n",
        "p edge 3 2\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n",
        "[[0, 1, 0], [1, 0, 1], [0, 1, 0]]",
        ",0,1\n0,1,2\n1,2,3\n",
        "source,target\n1,2.0\n2,3.0\n3,\n",
        "#,from,to\n7,1,2\n8,2,3\n",
        "| from | to |\n|---|---|\n| 1 | 2 |\n| 2 | 3 |\n",
        "1;2;0,5\n2;3;1,5\n",
        "Graph 1, order 3.\n  1 : 2;\n  2 : 1 3;\n  3 : 2;\n",
        "010\n101\n010\n",
        "Map\n2: 1, 3\n1: 2\n3: 2\n",
        "Map\n1-2\n2-3\n",
        ",2,1,3\n1,5,0,0\n2,0,5,2\n3,2,0,0\n",
        "%%MatrixMarket matrix array real symmetric\n3 3\n0\n1\n0\n0\n2.5\n0\n",
    ];
    for text in numbered {
        assert_eq!(read(text, None).as_deref(), Ok("1-2,2-3"), "{text:?}");
    }
    let named = [
        "\"from\" \"to\"\n\"1\" \"Gate #1\" \"Hall\"\n\"2\" \"Isle\" NA\n",
        "from,to,km\nGate #1,Hall,3 # by road\nIsle,,\nTotal,,3\n",
        "person1,person2\nHall,Gate #1\nIsle,-\n",
        "Gate #1: Hall\nIsle:\n",
        "Gate #1 -- Hall\nIsle\n",
        "name,neighbours\nHall,['Gate #1']\nIsle,[]\n",
        "full name,code,borders\nThe hall,Hall,Gate #1\nThe gate,Gate #1,Hall\nThe isle,Isle,\n",
    ];
    for text in named {
        assert_eq!(read(text, None).as_deref(), Ok("Gate #1-Hall,Isle"), "{text:?}");
    }
    assert_eq!(read("from,to\nZA,NA\nZA,BW\n", None).as_deref(), Ok("BW-ZA,NA-ZA"));
    assert_eq!(read("a <- b\nb → c\n", None).as_deref(), Ok("b>a,b>c"));
    let directed = r#"{"directed": true, "nodes": ["a", "b"], "edges": [{"source": "b", "target": "a"}]}"#;
    assert_eq!(read(directed, None).as_deref(), Ok("b>a"));
}

#[test]
fn json_and_graph6_may_have_very_long_lines() {
    let json = format!("[[1, 2],{}[2, 3]]", " ".repeat(2 << 20));
    assert_eq!(read(&json, None).as_deref(), Ok("1-2,2-3"));
    // 4096 vertices, of which only the first two are joined.
    let code = format!("~@??_{}", "?".repeat(4096 * 4095 / 2 / 6 - 1));
    let (graph, _) = read_graph(Input::from_bytes("test", code), None).unwrap();
    assert!(graph.vertices().len() == 4096 && graph.neighbours(0).eq([1]));
}

#[test]
fn two_readings_that_differ_are_decided_by_a_flag() {
    let cases = [
        ("4 2\n1 2\n2 3\n", ".format(counted)", GraphFormat::Counted, "1-2,2-3,4"),
        ("4 2\n1 2\n2 3\n", ".format(edges)", GraphFormat::Edges, "1-2,2-3,2-4"),
        ("3 2\n1 2 7\n2 3 8\n", ".format(counted)", GraphFormat::Counted, "1-2,2-3"),
        ("a,b,road\nb,c,rail\n", ".columns(", GraphFormat::Edges, "a-b,b-c"),
        ("a b\na c d\n", ".format(adjacency)", GraphFormat::Adjacency, "a-b,a-c,a-d"),
        ("4 0 2\n0 4 0\n2 0 4\n", ".format(", GraphFormat::Matrix, "1-3,2"),
    ];
    for (text, flag, format, graph) in cases {
        let error = read(text, None).unwrap_err();
        assert!(error.message().to_string().contains(flag), "{text:?}: {error}");
        assert_eq!(read(text, Some(format)).as_deref(), Ok(graph), "{text:?}");
    }
}

#[test]
fn what_is_not_read_is_refused_by_name() {
    let cases = [
        ("graph [\n  node [\n", "GML"),
        ("Creator \"x\"\ngraph\n[\n", "GML"),
        ("*Vertices 2\n1 \"a\"\n", "Pajek"),
        ("*Vertices 2\n*Edges\n1 2\n", ".format(counted)"),
        ("graph { subgraph { a -- b } }", "gvpr"),
        ("strict digraph { a -> b }", "DOT"),
        ("<?xml version='1.0'?>\n<graphml>", "GraphML"),
        (">>sparse6<<:Fa@x^", "sparse6"),
        ("a pp b\nb pp c d\n", "SIF"),
        ("p band 2 1\ne 1 2 3\n", "`p band`"),
        ("A_\nBw\n", "second graph6"),
        ("%%MatrixMarket matrix coordinate pattern general\n2 3 0\n", "square"),
        ("p tw 3 2\n1 2\n", "says 2 edges"),
        ("[[1, 2], [2,", "whole"),
        ("{\"source\": [1], \"target\": [2]}", "orient='records'"),
        ("{\"nodes\": [1], \"links\": [[1, 2]]}", "not among the nodes"),
        ("code,name,other_code,other_name,id\nA,Aa,B,Bb,1\nB,Bb,C,Cc,2\n", ".columns("),
        ("0,a,b,1\n1,b,c,0\n", ".columns("),
        ("1 Alice\n2 Bob\n3 Cy\n#\n1 2\n2 3\n", "TGF"),
        ("id,from,to\n1,Korea, South,Japan\n", "4 cells"),
        ("Gate #A,Hall\n", "comment or part of a name"),
        ("(0, 0) (0, 1)\n", "bracket"),
        ("{'edges': [['a', 'b', 'c'], ['b', 'c', 'd']]}", "more than two names"),
        (",0,1,2\n0,1,3,10\n1,1,2,2\n2,2,3,3\n", ".columns(2,3)"),
        ("a,b\nb;c\n", "other vertices"),
        ("a -> b 3\nb -> c 4\n", "weight"),
        ("a,\u{1b}[2Jb\n", "control character"),
    ];
    for (text, cause) in cases {
        let error = read(text, None).unwrap_err();
        assert!(error.line().is_some() && error.message().to_string().contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn a_late_byte_that_is_not_utf8_is_a_fault_except_in_a_comment() {
    let read = |head: &str, tail: &[u8]| {
        let bytes = [head.as_bytes(), "# padding\n".repeat(1 << 17).as_bytes(), tail].concat();
        read_graph(Input::from_bytes("test", bytes), None).map(|(graph, _)| graph)
    };
    let path = Ok(Graph::from_edges(3, [(0, 1), (1, 2)]));
    assert_eq!(read("p edge 3 2\ne 1 2\n", b"c Jos\xe9\ne 2 3\n"), path);
    assert_eq!(read("1 2\n", b"# Jos\xe9\n2 3\n"), path);
    let error = read("a b\n", b"c Jos\xe9\n").unwrap_err();
    assert!(
        error.line() == Some((1 << 17) + 2) && error.message().to_string().contains(".encoding("),
        "{error}"
    );
}

fn warnings(text: &str) -> Vec<InputError> {
    read_graph(Input::from_bytes("test", text), None).unwrap().1
}

#[test]
fn names_are_not_taken_for_headers_counts_or_missing_values() {
    let cases = [
        ("source,target\nPhrae,Nan\nPhayao,Nan\nPhrae,Phayao\n", "Nan-Phayao,Nan-Phrae,Phayao-Phrae"),
        ("Room 1,Room 2\nHall,Room 1\n", "Hall-Room 1,Room 1-Room 2"),
        ("5 2\n1 2\n2 3\n3 4\n1 5\n4\n", "1-2,1-5,2-3,2-5,3-4"),
        ("true,false,true\nfalse,false,true\ntrue,true,false\n", "1-3,2-3"),
        ("3 2\n1 2\n2 3\n", "1-2,2-3"),
        ("a b\nc d\n", "a-b,c-d"),
        ("a b\nc d\nd e\ne c\n", "a-b,c-d,c-e,d-e"),
        (
            "Leeds,York,4\nHull,Selby,1\nSelby,Bath,2\nBath,Hull,3\n",
            "Bath-Hull,Bath-Selby,Hull-Selby,Leeds-York",
        ),
        ("source,target\n#rust,#go\n#go,c\n#zig,c\n", "#go-#rust,#go-c,#zig-c"),
        ("#rust: #go, c\nc: #go\n", "#go-#rust,#go-c,#rust-c"),
        ("#rust #go\nc #rust\n", "#go-#rust,#rust-c"),
        ("#my roads\n#3 4\n1 2 #first\n", "1-2"),
        ("#source,target\na,b\n", "a-b"),
        ("#node1\tnode2\tscore\na\tb\t0.9\n", "a-b"),
        ("sep=x,b\nb,c\n", "b-c,b-sep=x"),
        (" source | target\n--------+-------\n a | b\n b | c\n(2 rows)\n", "a-b,b-c"),
        ("a,b,,c\n0,1,a,0\n1,0,b,1\n0,1,c,0\n", "a-b,b-c"),
        ("from,to\nZambia,\"NA\"\nNone,a\nb,None\n", "NA-Zambia,None-a,None-b"),
        ("Oak: Elm, Ash.\nElm: Fir.\nYew: none.\n", "Ash-Oak,Elm-Fir,Elm-Oak,Yew"),
        ("a: b, Acme Inc.\nAcme Inc.: b.\n", "Acme Inc.-a,Acme Inc.-b,a-b"),
        ("Line,bus0,bus1\n0,north,east\n1,east,south\n", "east-north,east-south"),
        ("St-Malo St-Lo\nSt-Lo St-Die\n", "St-Die-St-Lo,St-Lo-St-Malo"),
    ];
    for (text, graph) in cases {
        assert_eq!(read(text, None).as_deref(), Ok(graph), "{text:?}");
    }
}

#[test]
fn sure_headers_need_no_flag_and_get_no_warning() {
    for header in ["team1,team2", "sourceid,targetid", "start_stop,end_stop", "state,neighbouring states"] {
        let text = format!("{header}\na,b\n");
        assert_eq!((read(&text, None).as_deref(), warnings(&text)), (Ok("a-b"), vec![]), "{text:?}");
    }
    assert_eq!(read("gene1,gene2,score\na,b,3\n", None).as_deref(), Ok("a-b"));
}

#[test]
fn a_title_or_the_numbering_of_pandas_gets_one_warning() {
    let cases = [
        ("0,1\na,b\n", "a-b", 1, "a header"),
        ("0,1\n1,2\n2,3\n", "0-1,1-2,2-3", 1, "a header"),
        ("Map of a\nfrom,to\na,b\n", "a-b", 1, "title"),
        ("Map\n0 1 0\n1 0 1\n0 1 0\n", "1-2,2-3", 1, "title"),
    ];
    for (text, graph, line, doubt) in cases {
        assert_eq!(read(text, None).as_deref(), Ok(graph), "{text:?}");
        let [warning] = &warnings(text)[..] else { panic!("{text:?}: {:?}", warnings(text)) };
        assert!(
            warning.line() == Some(line) && warning.message().to_string().contains(doubt),
            "{text:?}: {warning}"
        );
    }
}

#[test]
fn the_flag_that_a_refusal_names_gives_the_graph() {
    let edges = || (".format(edges)", ReadOptions::new().format(GraphFormat::Edges));
    let lists = || (".format(adjacency)", ReadOptions::new().format(GraphFormat::Adjacency));
    let counted = (".format(counted)", ReadOptions::new().format(GraphFormat::Counted));
    let header = |has_header| (".header(", ReadOptions::new().header(has_header));
    let columns = |from, to| (".columns(", ReadOptions::new().columns(from, to));
    let cases = [
        ("Room 1,Room 2\nHall,Attic\n", header(false), "Attic-Hall,Room 1-Room 2"),
        ("Room 1,Room 2\nHall,Attic\n", header(true), "Attic-Hall"),
        ("hero,villain\nA,B\nB,C\n", header(true), "A-B,B-C"),
        ("hero,villain\nA,B\nB,C\n", header(false), "A-B,B-C,hero-villain"),
        ("Lehrer,Kind\nAnna,Bert\nBert,Carl\nCarl,Dora\n", header(true), "Anna-Bert,Bert-Carl,Carl-Dora"),
        ("Statesville,Cityview\nHall,Kitchen\n", header(false), "Cityview-Statesville,Hall-Kitchen"),
        ("Leeds,York\nHull,Selby\nSelby,Bath\n", header(false), "Bath-Selby,Hull-Selby,Leeds-York"),
        ("Hall,Borderland\nAttic,Kitchen\n", header(false), "Attic-Kitchen,Borderland-Hall"),
        ("home,away,score1,score2\nA,B,1,2\nB,C,0,1\n", columns("home", "away"), "A-B,B-C"),
        ("Winner,Loser\nAnna,Bert\n", header(true), "Anna-Bert"),
        ("source,target\nsource,a\na,target\n", header(true), "a-source,a-target"),
        ("hub a b\nd e\n", (".header(false)", lists().1.header(false)), "a-hub,b-hub,d-e"),
        ("\"Old Isle\"\na,b\n", header(false), "Old Isle,a-b"),
        ("Old Isle\na,b\nb,c\n", header(true), "a-b,b-c"),
        ("DEP,ARR\nLHR,JFK\n", header(true), "JFK-LHR"),
        ("a>b\nb>c\n", edges(), "a>b,b>c"),
        (
            "0,north,east\n1,east,south\n",
            (".columns(2,3)", ReadOptions::new().columns("2", "3")),
            "east-north,east-south",
        ),
        ("State Street,City Hall\na,b\n", header(false), "City Hall-State Street,a-b"),
        ("ex:a ns:b\nns:b q:c\nq:c ex:a\n", columns("1", "2"), "ex:a-ns:b,ex:a-q:c,ns:b-q:c"),
        ("10.0.0.1:80 10.0.0.2:80\n", columns("1", "2"), "10.0.0.1:80-10.0.0.2:80"),
        ("3\n4\n1 2\n2 1\n2 3\n3 2\n", counted, "1-2,2-3"),
        ("a:b c:d\n", lists(), "a-b,c-d"),
        ("1 2 7\n2 3 9\n3 1\n", edges(), "1-2,1-3,2-3"),
        ("a,b,red\nb,c,red\nc,a\n", columns("1", "2"), "a-b,a-c,b-c"),
        ("[[1,3],[0,2],[1,3],[0,2]]", edges(), "0-2,1-3"),
        ("[[1,3],[0,2],[1,3],[0,2]]", lists(), "0-1,0-3,1-2,2-3"),
        ("[[1],[0,2],[1],[]]", lists(), "0-1,1-2,3"),
        ("A-B, B-C, A-C\n", lists(), "A-B-A-C,A-B-B-C"),
        ("A-B 3\nB-C 4\n", edges(), "3-A-B,4-B-C"),
    ];
    for (text, (flag, options), graph) in cases {
        let error = read(text, None).unwrap_err();
        assert!(error.line() == Some(1) && error.message().to_string().contains(flag), "{text:?}: {error}");
        let (reading, _) = Graph::read_with(Input::from_bytes("test", text), &options).unwrap();
        assert_eq!(describe(&reading.graph), graph, "{text:?}");
    }
}

#[test]
fn what_could_change_the_graph_is_left_out_only_on_request() {
    let cases = [
        ("from,to\na,b\nc,NaN\nd,None\n", "missing", "a-b,c,d"),
        ("from,to\nZambia,NA\nZambia,Chad\n", "missing", "Chad-Zambia"),
        ("from,to\na,b\n%c,a\n%d,a\n", "comments", "a-b"),
        ("from,to\na,b\n//host/c,a\n", "comments", "a-b"),
        ("#rust,go\na,b\n", "comments", "a-b"),
        ("a: b #note\n", "comments", "a-b"),
        ("A small map\n\nOld Town: Port\nIsle\n", "titles", "Isle,Old Town-Port"),
        ("Map of a\na: b\n", "titles", "a-b"),
        ("Map of a\na -- b\n", "titles", "a-b"),
        ("Map of a\na,b\n", "titles", "a-b"),
        ("from,to,oneway\na,b,-1\n", "directions", "a-b"),
        ("from,to,direction\na,b,north\n", "directions", "a-b"),
        ("p edge 3 3\ne 1 2\ne 2 3\n", "count", "1-2,2-3"),
        ("p edge 3 4\ne 1 2\ne 2 3\n", "count", "1-2,2-3"),
        (",x,y,z\na,0,1,0\nb,1,0,1\nc,0,1,0\n", "labels", "a-b,b-c"),
    ];
    for (text, what, graph) in cases {
        let error = read(text, None).unwrap_err();
        assert!(
            error.line().is_some() && error.message().to_string().contains(&format!(".ignore({what})")),
            "{error}"
        );
        let read = Graph::read_with(Input::from_bytes("test", text), &ReadOptions::new().ignore(what));
        assert_eq!(describe(&read.unwrap().0.graph), graph, "{text:?}");
    }
    assert!(Graph::read_with(Input::from_bytes("test", "a b\n"), &ReadOptions::new().ignore("x")).is_err());
}

#[test]
fn a_column_may_give_directions() {
    let text = "Source,Target,Type\na,b,Directed\nb,c,Undirected\n";
    assert_eq!(read(text, None).as_deref(), Ok("a>b,b-c"));
    let read = Graph::read_with(Input::from_bytes("test", text), &ReadOptions::new().ignore("directions"));
    assert_eq!(describe(&read.unwrap().0.graph), "a-b,b-c");
}

#[test]
fn directions_have_many_spellings() {
    for text in [
        "from,to,oneway\na,b,Y\nb,c,N\n",
        "from,to,One way\na,b,t\nb,c,f\n",
        "from,to,is_directed\na,b,1\nb,c,0\n",
        "from,to,bidirectional\na,b,false\nb,c,true\n",
        "from,to,direction\na,b,one-way\nb,c,both\n",
        "a b {'oneway': True}\nb c {'oneway': False}\n",
        "{'options': {'type': 'directed'}, 'edges': [['a', 'b'], ['b', 'c'], ['c', 'b']]}",
        "{'options': {'type': 'mixed'}, 'edges': [['a', 'b'], ['b', 'c', {'undirected': true}]]}",
    ] {
        assert_eq!((read(text, None).as_deref(), warnings(text)), (Ok("a>b,b-c"), vec![]), "{text:?}");
    }
}

#[test]
fn a_long_first_line_is_not_compared_with_each_row() {
    let words = Vec::from_iter((0..30_000).map(|number| format!("w{number}"))).join(";");
    let rows = String::from_iter((0..30_000).map(|number| format!("a{number},b{number}\n")));
    assert_eq!(read(&format!("{words} x\n{rows}"), None).unwrap_err().line(), Some(1));
}

#[test]
fn weights_are_read_or_refused() {
    let weight = |text: &str| {
        let options = ReadOptions::new().needs_weights(true);
        Graph::read_with(Input::from_bytes("test", text), &options)
            .map(|(read, _)| read.graph.lightest_total(&[0, 1]))
    };
    for text in [
        "a;b;2,5\n",
        "{\"a\": {\"b\": 2.5}}",
        "id,from,to,note,Length (km)\n7,a,b,old,2.5\n",
        "a b 4\nb a 2.5\n",
    ] {
        assert_eq!(weight(text), Ok(Some(2.5)), "{text:?}");
    }
    for text in [
        "from,to,year\na,b,1999\n",
        "from,to,km_per_hour\na,b,30\n",
        "from,to,departure_time\na,b,600\n",
        "from;to;km\na;b;1.250\nb;c;2,5\n",
        "from,to,note\na,b,weight=10\n",
        "from,to,note\na,b,(10)\n",
        "{'edges': [['a', 'b']], 'weights': [10]}",
        "from,to,km\na,b,far\n",
        "from,to,road\na,b,5 km\n",
        "from,to,km\na,b,\"1,250\"\n",
        "a b 2\nb c\n",
        "a b -2\n",
        "a b 2\nb c inf\n",
        "a b {'weight': 2}\nb c {}\n",
        "a b 2 3\n",
        "{'a': {'b': {0: {'weight': 2}, 1: {'weight': 3}}}}",
        "%%MatrixMarket matrix coordinate complex general\n2 2 1\n1 2 3 4\n",
    ] {
        assert!(weight(text).unwrap_err().message().to_string().contains(".ignore(weights)"), "{text:?}");
        let (graph, warnings) = read_graph(Input::from_bytes("test", text), None).unwrap();
        assert!(!graph.is_weighted() && warnings.len() == 1, "{text:?}");
    }
}

#[test]
fn a_byte_that_is_not_utf8_is_a_fault_only_in_a_name() {
    let read =
        |bytes: &[u8]| read_graph(Input::from_bytes("test", bytes), None).map(|read| describe(&read.0));
    assert_eq!(read(b"Caf\xe9s of the town\nfrom,to,r\xe9f\na,b,\xe9\n").as_deref(), Ok("a-b"));
    assert_eq!(read(b"[{\"from\": 1, \"to\": 2, \"note\": \"\xe9\"}]").as_deref(), Ok("1-2"));
    assert!(read(b"from,to\nTroms\xf8,Oslo\n").unwrap_err().message().to_string().contains(".encoding("));
}

#[test]
fn a_table_names_the_columns_of_its_ends_whole() {
    let columns = |text: &str, options: ReadOptions| {
        Graph::read_with(Input::from_bytes("test", text), &options).unwrap().0.columns
    };
    let long = "the place `where` ".repeat(10) + "it starts";
    let table = format!("week,{long},away\n1,Leeds,York\n2,York,Hull\n");
    assert_eq!(columns(&table, ReadOptions::new().columns("3", "2")), Some(["away".to_owned(), long]));
    let numbers = Some(["2".to_owned(), "3".to_owned()]);
    assert_eq!(columns("1,a,b\n2,b,c\n", ReadOptions::new().columns("2", "3")), numbers);
    assert_eq!(columns("a: b, c\n", ReadOptions::new()), None);
}

#[test]
fn remedies_are_data() {
    let error = read("3 2\n1 2\n1 3\n", None).unwrap_err();
    let rendered = error.to_message().render(&|remedy| format!("{}={}", remedy.setting, remedy.advice));
    assert!(rendered.ends_with("say which with format=counted or format=edges"), "{rendered}");
}

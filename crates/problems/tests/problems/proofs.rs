//! Proofs of unsatisfiability, against a checker that shares nothing with the solver.

use std::collections::HashMap;
use std::io::{self, Write};

use backtrail::problems::sat::Cnf;
use backtrail::{Goal, Search};
use backtrail_testing::threshold_formula;

/// Whether unit propagation alone shows that the `clauses` imply `lemma`.
fn follows<'a>(lemma: &[i32], clauses: impl Iterator<Item = &'a Vec<i32>> + Clone, variables: usize) -> bool {
    let place = |literal: i32| (variables as i32 + literal) as usize;
    let mut is_false = vec![false; 2 * variables + 1];
    lemma.iter().for_each(|&literal| is_false[place(literal)] = true);
    loop {
        let mut has_news = false;
        for clause in clauses.clone() {
            let mut open = clause.iter().filter(|&&literal| !is_false[place(literal)]);
            match (open.next(), open.next()) {
                (None, _) => return true,
                (Some(&only), None) => has_news |= !std::mem::replace(&mut is_false[place(-only)], true),
                _ => {}
            }
        }
        if !has_news {
            return false;
        }
    }
}

/// Whether each line follows or deletes a clause that is there, and the last is the empty clause.
fn refutes(proof: &str, cnf: &Cnf) -> bool {
    let tidy = |mut clause: Vec<i32>| {
        clause.sort_unstable();
        clause.dedup();
        clause
    };
    let mut copies: HashMap<Vec<i32>, usize> = HashMap::new();
    cnf.clauses().for_each(|clause| *copies.entry(tidy(clause.to_vec())).or_default() += 1);
    for line in proof.lines() {
        let words = line.trim_start_matches("d ").strip_suffix('0').unwrap().split_whitespace();
        let clause = tidy(words.map(|word| word.parse().unwrap()).collect());
        if line.starts_with('d') {
            match copies.get_mut(&clause) {
                None => return false,
                Some(1) => drop(copies.remove(&clause)),
                Some(count) => *count -= 1,
            }
        } else if follows(&clause, copies.keys(), cnf.variables()) {
            *copies.entry(clause).or_default() += 1;
        } else {
            return false;
        }
    }
    proof.lines().last() == Some("0")
}

fn decide(cnf: &Cnf, search: &Search, goal: Goal) -> (Option<Vec<bool>>, String) {
    let mut proof = Vec::new();
    let model = cnf.find_or_refute(search, goal, &mut proof).unwrap().answer().unwrap();
    (model, String::from_utf8(proof).unwrap())
}

#[test]
fn each_answer_comes_with_a_model_or_a_proof() {
    let (mut refuted, mut deletions) = (0, 0);
    for seed in 0..60 {
        let variables = if seed < 6 { 150 } else { 10 + seed as i32 };
        let cnf = Cnf::new(variables as usize, threshold_formula(variables, seed)).unwrap();
        let search =
            Search::new().threads(1 + seed as usize % 3).memory(if seed % 5 == 0 { 4000 } else { 1 << 20 });
        match decide(&cnf, &search, if seed % 2 == 0 { Goal::First } else { Goal::Any }) {
            (Some(model), proof) => {
                assert!(cnf.is_satisfied_by(&model) && !proof.ends_with("\n0\n"), "seed {seed}")
            }
            (None, proof) => {
                assert!(refutes(&proof, &cnf), "seed {seed}");
                refuted += 1;
                deletions += proof.matches('d').count();
            }
        }
    }
    assert!(refuted > 10 && deletions > 100, "{refuted} proofs with {deletions} deletions");
}

#[test]
fn the_checker_refuses_a_proof_with_a_gap() {
    let cnf = Cnf::new(2, [[1, 2], [1, -2], [-1, 2], [-1, -2]]).unwrap();
    assert!(refutes("1 0\n0\n", &cnf));
    assert!(!refutes("0\n", &cnf) && !refutes("1 0\n", &cnf) && !refutes("d 1 2 0\n1 0\n0\n", &cnf));
}

#[test]
fn a_formula_that_fails_at_once_has_a_proof_too() {
    for clauses in [vec![vec![]], vec![vec![1], vec![-1]], vec![vec![1], vec![-1, 2], vec![-2, -1]]] {
        let cnf = Cnf::new(2, clauses).unwrap();
        let (model, proof) = decide(&cnf, &Search::new(), Goal::First);
        assert!(model.is_none() && refutes(&proof, &cnf));
    }
}

#[test]
fn a_proof_that_cannot_be_written_ends_the_search() {
    struct Full;
    impl Write for Full {
        fn write(&mut self, _bytes: &[u8]) -> io::Result<usize> {
            Err(io::ErrorKind::StorageFull.into())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let endless =
        Cnf::new(1000, [threshold_formula(1000, 1), threshold_formula(200, 2)[..400].to_vec()].concat());
    let error = endless.unwrap().find_or_refute(&Search::new(), Goal::First, Full).unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::StorageFull);
}

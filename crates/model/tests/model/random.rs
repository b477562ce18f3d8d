//! Random constraints, each stated to a model and also written out as a plain test.

use backtrail::model::{Condition, Expr, Model, Var, lists};
use fastrand::Rng;

/// A function of the values of all the variables.
pub type Plain<T> = Box<dyn Fn(&[i64]) -> T>;

pub struct Puzzle {
    pub model: Model,
    pub vars: Vec<Var>,
    pub domains: Vec<Vec<i64>>,
    pub tests: Vec<Plain<bool>>,
    pub rng: Rng,
    /// A comparison that the next test is to agree with, if a constraint on lists was stated as its equal.
    guard: Option<Plain<bool>>,
}

/// A variable plus an offset, or a constant.
#[derive(Clone, Copy)]
pub struct Item(Option<usize>, i64);

impl Item {
    fn of(self, values: &[i64]) -> i64 {
        self.0.map_or(0, |var| values[var]) + self.1
    }
}

fn all_of(items: &[Item], values: &[i64]) -> Vec<i64> {
    items.iter().map(|item| item.of(values)).collect()
}

fn at(list: &[i64], index: i64) -> Option<i64> {
    list.get(usize::try_from(index).ok()?).copied()
}

fn floor(dividend: i64, divisor: i64) -> Option<i64> {
    let near = dividend.checked_div(divisor)?;
    [near, near - 1].into_iter().find(|quotient| (dividend - quotient * divisor) * divisor.signum() >= 0)
}

pub const KINDS: &[fn(&mut Puzzle)] = &[
    Puzzle::linear,
    Puzzle::nested_condition,
    Puzzle::long_clause,
    Puzzle::all_different,
    Puzzle::element,
    Puzzle::count,
    Puzzle::extremum,
    Puzzle::table,
    Puzzle::regular,
    Puzzle::circuit,
    Puzzle::inverse,
    Puzzle::cumulative,
    Puzzle::disjunctive,
    Puzzle::lex,
    Puzzle::predicate,
    Puzzle::all_different_except,
    Puzzle::subcircuit,
    Puzzle::diffn,
    Puzzle::value_precede,
    Puzzle::global_cardinality,
    Puzzle::bin_packing,
];

impl Puzzle {
    /// Domains have few values, but some are far apart: in several words, or in a range that takes no holes.
    pub fn new(seed: u64) -> Self {
        let (mut rng, mut model) = (Rng::with_seed(seed), Model::new());
        let domain = |rng: &mut Rng| {
            let (lo, hi) = [(0, 1), (0, 3), (0, 4), (-2, 3), (-3, 0)][rng.usize(..5)];
            let mut values: Vec<i64> = (lo..=hi).filter(|_| rng.u8(..6) > 0).collect();
            for far in [30, 70, 200, 5000, 100_000] {
                if rng.u8(..14) == 0 {
                    values.push(if rng.bool() { far + rng.i64(0..3) } else { -far });
                }
            }
            if values.is_empty() { vec![lo] } else { values }
        };
        let domains: Vec<Vec<i64>> = (0..rng.usize(2..=5)).map(|_| domain(&mut rng)).collect();
        let mut declare = |values: &Vec<i64>| {
            if rng.u8(..4) > 0 {
                return model.int_among(values.clone());
            }
            // This one starts vast, and is cut to about one word before anything else is posted.
            let (var, lo, hi) =
                (model.int(-200_000..=200_000), values.iter().min().unwrap(), values.iter().max().unwrap());
            let (below, span) = (rng.i64(0..=2) * 31, rng.i64(62..=66));
            model.require(var.ge(lo - below) & var.le((lo - below + span).max(*hi)));
            model.any_of(values.iter().map(|value| var.eq(value)));
            var
        };
        let vars = domains.iter().map(&mut declare).collect();
        Self { model, vars, domains, tests: Vec::new(), rng, guard: None }
    }

    pub fn solutions(&self) -> Vec<Vec<i64>> {
        let mut all = vec![Vec::new()];
        for domain in &self.domains {
            all = all
                .iter()
                .flat_map(|start| domain.iter().map(move |&value| [&start[..], &[value]].concat()))
                .collect();
        }
        all.retain(|values| self.tests.iter().all(|test| test(values)));
        all.sort();
        all
    }

    fn item(&mut self) -> Item {
        let var = self.rng.usize(..self.vars.len());
        match self.rng.u8(..8) {
            0 => Item(None, self.rng.i64(0..3)),
            1 => Item(Some(var), self.rng.i64(-1..=2)),
            _ => Item(Some(var), 0),
        }
    }

    /// Half the time they are different variables, as far as there are enough.
    fn items(&mut self, count: usize) -> Vec<Item> {
        let (are_different, start, vars) = (self.rng.bool(), self.rng.usize(..5), self.vars.len());
        (0..count)
            .map(|place| if are_different { Item(Some((start + place) % vars), 0) } else { self.item() })
            .collect()
    }

    fn some_items(&mut self, least: usize) -> Vec<Item> {
        let count = self.rng.usize(least..=self.vars.len());
        self.items(count)
    }

    /// Mostly constants.
    fn sizes(&mut self, count: usize) -> Vec<Item> {
        (0..count)
            .map(|_| if self.rng.u8(..4) == 0 { self.item() } else { Item(None, self.rng.i64(0..4)) })
            .collect()
    }

    fn expr(&self, item: Item) -> Expr {
        item.0.map_or(Expr::from(0), |var| self.vars[var].into()) + item.1
    }

    fn exprs(&self, items: &[Item]) -> Vec<Expr> {
        items.iter().map(|&item| self.expr(item)).collect()
    }

    fn expect(&mut self, test: impl Fn(&[i64]) -> bool + 'static) {
        let guard = self.guard.take();
        self.tests
            .push(Box::new(move |values| test(values) == guard.as_ref().is_none_or(|guard| guard(values))));
    }

    /// States a constraint on lists outright, or half the time, that it holds just when a random comparison does.
    fn state(&mut self, constraint: Condition) {
        if self.rng.bool() {
            return self.model.require(constraint);
        }
        let (guard, is_true) = self.condition(0);
        self.model.require(guard.iff(constraint));
        self.guard = Some(is_true);
    }

    pub fn sum(&mut self) -> (Expr, Plain<Option<i64>>) {
        let (count, largest) = (self.rng.usize(1..=7), [1, 1, 3, 1000][self.rng.usize(..4)]);
        let terms: Vec<(i64, Item)> = self
            .items(count)
            .into_iter()
            .map(|item| (self.rng.i64(1..=largest) * [1, -1][self.rng.usize(..2)], item))
            .collect();
        let expr = terms.iter().map(|&(weight, item)| weight * self.expr(item)).sum();
        (
            expr,
            Box::new(move |values| Some(terms.iter().map(|(weight, item)| weight * item.of(values)).sum())),
        )
    }

    fn number(&mut self, depth: u32) -> (Expr, Plain<Option<i64>>) {
        if depth == 0 {
            let item = self.item();
            return (self.expr(item), Box::new(move |values| Some(item.of(values))));
        }
        if self.rng.u8(..8) == 0 {
            let (condition, is_true) = self.condition(depth - 1);
            return (condition.into(), Box::new(move |values| Some(is_true(values).into())));
        }
        let ((x, left), (y, right)) = (self.number(depth - 1), self.number(0));
        type Apply = fn(i64, i64) -> Option<i64>;
        let (expr, apply): (Expr, Apply) = match self.rng.u8(..11) {
            9 => (x.div_floor(y), floor),
            10 => (x.mod_floor(y), |x, y| Some(x - y * floor(x, y)?)),
            0 => (x + y, i64::checked_add),
            1 => (x - y, i64::checked_sub),
            2 => (x * y, i64::checked_mul),
            3 => (x / y, i64::checked_div),
            4 => (x % y, i64::checked_rem),
            5 => (x.min(y), |x, y| Some(x.min(y))),
            6 => (x.max(y), |x, y| Some(x.max(y))),
            7 if depth == 1 => (x.pow(2), |x, _| Some(x * x)),
            _ => (x.abs(), |x, _| Some(x.abs())),
        };
        (expr, Box::new(move |values| apply(left(values)?, right(values)?)))
    }

    fn comparison(&mut self, (x, left): (Expr, Plain<Option<i64>>)) -> (Condition, Plain<bool>) {
        let (y, right) = self.number(0);
        let (condition, holds): (Condition, fn(&i64, &i64) -> bool) = match self.rng.u8(..7) {
            0 | 1 => (x.eq(y), i64::eq),
            2 => (x.ne(y), i64::ne),
            3 => (x.le(y), i64::le),
            4 => (x.lt(y), i64::lt),
            5 => (x.ge(y), i64::ge),
            _ => (x.gt(y), i64::gt),
        };
        (
            condition,
            Box::new(move |values| left(values).zip(right(values)).is_some_and(|(x, y)| holds(&x, &y))),
        )
    }

    fn condition(&mut self, depth: u32) -> (Condition, Plain<bool>) {
        if depth == 0 || self.rng.bool() {
            let number = if self.rng.u8(..3) == 0 { self.sum() } else { self.number(depth) };
            return self.comparison(number);
        }
        let ((p, left), (q, right)) = (self.condition(depth - 1), self.condition(depth - 1));
        let (condition, combine): (Condition, fn(bool, bool) -> bool) = match self.rng.u8(..6) {
            0 => (p & q, |p, q| p && q),
            1 => (p | q, |p, q| p || q),
            2 => (p ^ q, |p, q| p != q),
            3 => (p.implies(q), |p, q| !p || q),
            4 => (p.iff(q), |p, q| p == q),
            _ => (!p, |p, _| !p),
        };
        (condition, Box::new(move |values| combine(left(values), right(values))))
    }

    fn linear(&mut self) {
        let sum = self.sum();
        let (condition, test) = self.comparison(sum);
        self.model.require(condition);
        self.tests.push(test);
    }

    fn nested_condition(&mut self) {
        let (condition, test) = self.condition(2);
        self.model.require(condition);
        self.tests.push(test);
    }

    fn long_clause(&mut self) {
        let length = self.rng.usize(0..24);
        let pairs: Vec<(Item, i64)> = (0..length).map(|_| (self.item(), self.rng.i64(-9..9))).collect();
        let conditions: Vec<Condition> =
            pairs.iter().map(|&(item, value)| self.expr(item).eq(value)).collect();
        self.model.any_of(conditions);
        self.expect(move |values| pairs.iter().any(|(item, value)| item.of(values) == *value));
    }

    fn all_different(&mut self) {
        let items = self.some_items(0);
        self.state(lists::all_different(self.exprs(&items)));
        self.expect(move |values| {
            (0..items.len()).all(|i| (0..i).all(|j| items[i].of(values) != items[j].of(values)))
        });
    }

    /// Says that a variable that the model has made equals a random item.
    fn expect_result(&mut self, result: Var, value: impl Fn(&[i64]) -> Option<i64> + 'static) {
        let item = self.item();
        self.model.require(result.eq(self.expr(item)));
        self.expect(move |values| value(values) == Some(item.of(values)));
    }

    fn element(&mut self) {
        let length = [0, 2, 3, 4, 4, 75][self.rng.usize(..6)];
        let (items, index) =
            (if self.rng.bool() { self.items(length) } else { self.sizes(length) }, self.item());
        let result = self.model.element(self.exprs(&items), self.expr(index));
        self.expect_result(result, move |values| at(&all_of(&items, values), index.of(values)));
    }

    fn count(&mut self) {
        let (items, wanted) = (self.some_items(0), self.item());
        let result = self.model.count(self.exprs(&items), self.expr(wanted));
        self.expect_result(result, move |values| {
            Some(items.iter().filter(|item| item.of(values) == wanted.of(values)).count() as i64)
        });
    }

    fn extremum(&mut self) {
        let (items, is_least) = (self.some_items(1), self.rng.bool());
        let result = if is_least {
            self.model.minimum(self.exprs(&items))
        } else {
            self.model.maximum(self.exprs(&items))
        };
        self.expect_result(result, move |values| {
            let all = all_of(&items, values).into_iter();
            if is_least { all.min() } else { all.max() }
        });
    }

    fn table(&mut self) {
        let (items, length) = (self.some_items(0), [0, 5, 30, 200][self.rng.usize(..4)]);
        let mut assignment = || {
            self.domains
                .iter()
                .map(|domain| domain[self.rng.usize(..domain.len())] + i64::from(self.rng.u8(..9) == 0))
                .collect::<Vec<_>>()
        };
        let rows: Vec<Vec<i64>> = (0..length).map(|_| all_of(&items, &assignment())).collect();
        self.state(lists::table(self.exprs(&items), &rows));
        self.expect(move |values| rows.contains(&all_of(&items, values)));
    }

    fn regular(&mut self) {
        let (items, states) = (self.some_items(0), [1, 3, 4, 90][self.rng.usize(..4)]);
        let mut moves = Vec::new();
        for (state, symbol) in
            (0..states).flat_map(|state| [-200, -1, 0, 1, 2, 3, 70, 5000].map(|symbol| (state, symbol)))
        {
            moves.extend((self.rng.u8(..5) > 0).then(|| (state, symbol, self.rng.usize(..states))));
        }
        let accepting: Vec<usize> = (0..states).filter(|_| self.rng.bool()).collect();
        self.state(lists::regular(self.exprs(&items), &moves, 0, &accepting));
        self.expect(move |values| {
            let step = |state, symbol| {
                moves.iter().find(|step| (step.0, step.1) == (state, symbol)).map(|step| step.2)
            };
            all_of(&items, values)
                .into_iter()
                .try_fold(0, step)
                .is_some_and(|state| accepting.contains(&state))
        });
    }

    fn circuit(&mut self) {
        let items = self.some_items(1);
        self.state(lists::circuit(self.exprs(&items)));
        self.expect(move |values| {
            let (next, mut visited) = (all_of(&items, values), vec![0]);
            while let Some(node) =
                at(&next, visited[visited.len() - 1]).filter(|node| !visited.contains(node))
            {
                visited.push(node);
            }
            next.len() > 1 && visited.len() == next.len() && at(&next, visited[visited.len() - 1]) == Some(0)
        });
    }

    fn inverse(&mut self) {
        let length = self.rng.usize(0..=3);
        let (f, g) = (self.items(length), self.items(length));
        self.state(lists::inverse(self.exprs(&f), self.exprs(&g)));
        self.expect(move |values| {
            let (f, g) = (all_of(&f, values), all_of(&g, values));
            (0..length).all(|i| at(&g, f[i]) == Some(i as i64) && at(&f, g[i]) == Some(i as i64))
        });
    }

    fn expect_schedule(&mut self, tasks: [Vec<Item>; 3], capacity: Item) {
        self.expect(move |values| {
            let [starts, durations, demands] = tasks.each_ref().map(|items| all_of(items, values));
            let runs = |task: usize, time: i64| starts[task] <= time && time < starts[task] + durations[task];
            let used = |time| {
                (0..starts.len()).filter(|&task| runs(task, time)).map(|task| demands[task]).sum::<i64>()
            };
            durations.iter().chain(&demands).all(|&size| size >= 0)
                && starts.iter().all(|&time| used(time) <= capacity.of(values))
        });
    }

    fn cumulative(&mut self) {
        let starts = self.some_items(0);
        let (durations, demands) = (self.sizes(starts.len()), self.sizes(starts.len()));
        let capacity = if self.rng.u8(..3) == 0 { self.item() } else { Item(None, self.rng.i64(2..5)) };
        self.state(lists::cumulative(
            self.exprs(&starts),
            self.exprs(&durations),
            self.exprs(&demands),
            self.expr(capacity),
        ));
        self.expect_schedule([starts, durations, demands], capacity);
    }

    fn disjunctive(&mut self) {
        let starts = self.some_items(0);
        let (durations, ones) = (self.sizes(starts.len()), vec![Item(None, 1); starts.len()]);
        self.state(lists::disjunctive(self.exprs(&starts), self.exprs(&durations)));
        self.expect_schedule([starts, durations, ones], Item(None, 1));
    }

    fn lex(&mut self) {
        let (lesser, greater, may_be_equal) = (self.some_items(0), self.some_items(0), self.rng.bool());
        let (x, y) = (self.exprs(&lesser), self.exprs(&greater));
        self.state(if may_be_equal { lists::lex_le(x, y) } else { lists::lex_lt(x, y) });
        self.expect(move |values| {
            let (x, y) = (all_of(&lesser, values), all_of(&greater, values));
            x < y || (may_be_equal && x == y)
        });
    }

    fn small_numbers(&mut self, count: usize) -> Vec<i64> {
        (0..count).map(|_| self.rng.i64(-1..=3)).collect()
    }

    fn all_different_except(&mut self) {
        let (items, shared) = (self.some_items(0), self.small_numbers(2));
        self.state(lists::all_different_except(self.exprs(&items), shared.clone()));
        self.expect(move |values| {
            let all = all_of(&items, values);
            (0..all.len()).all(|i| shared.contains(&all[i]) || !all[..i].contains(&all[i]))
        });
    }

    fn subcircuit(&mut self) {
        let items = self.some_items(0);
        self.state(lists::subcircuit(self.exprs(&items)));
        self.expect(move |values| {
            let next = all_of(&items, values);
            let moving: Vec<i64> =
                (0..next.len() as i64).filter(|&node| at(&next, node) != Some(node)).collect();
            let reaches = |from, to| {
                std::iter::successors(at(&next, from), |&node| at(&next, node)).take(9).any(|node| node == to)
            };
            moving.iter().all(|&from| moving.iter().all(|&to| reaches(from, to)))
        });
    }

    fn diffn(&mut self) {
        let count = self.rng.usize(0..=4);
        let parts = [self.items(count), self.items(count), self.sizes(count), self.sizes(count)];
        let [xs, ys, widths, heights] = parts.each_ref().map(|items| self.exprs(items));
        self.state(lists::diffn(xs, ys, widths, heights));
        self.expect(move |values| {
            let [x, y, width, height] = parts.each_ref().map(|items| all_of(items, values));
            let reaches_past = |i: usize, j: usize| x[i] + width[i] > x[j] && y[i] + height[i] > y[j];
            !(0..count).any(|i| (0..i).any(|j| reaches_past(i, j) && reaches_past(j, i)))
        });
    }

    fn value_precede(&mut self) {
        let (items, earlier, later) = (self.some_items(0), self.rng.i64(0..3), self.rng.i64(0..3));
        self.state(lists::value_precede(earlier, later, self.exprs(&items)));
        self.expect(move |values| {
            all_of(&items, values).into_iter().find(|value| [earlier, later].contains(value)) != Some(later)
        });
    }

    fn global_cardinality(&mut self) {
        let (items, length) = (self.some_items(0), self.rng.usize(0..=3));
        let (wanted, counts) = (self.small_numbers(length), self.items(length));
        self.state(lists::global_cardinality(self.exprs(&items), wanted.clone(), self.exprs(&counts)));
        self.expect(move |values| {
            let count =
                |value: &i64| all_of(&items, values).iter().filter(|own| *own == value).count() as i64;
            wanted.iter().map(count).eq(all_of(&counts, values))
        });
    }

    fn bin_packing(&mut self) {
        let (items, length) = (self.rng.usize(0..=3), self.rng.usize(0..=3));
        let (bins, weights, loads) = (self.items(items), self.small_numbers(items), self.items(length));
        self.state(lists::bin_packing(self.exprs(&bins), weights.clone(), self.exprs(&loads)));
        self.expect(move |values| {
            let mut room = all_of(&loads, values);
            for (bin, weight) in all_of(&bins, values).into_iter().zip(&weights) {
                let Some(room) = room.get_mut(bin as usize) else { return false };
                *room -= weight;
            }
            room.iter().all(|&room| room == 0)
        });
    }

    fn predicate(&mut self) {
        let items = self.some_items(0);
        let test = |values: &[i64]| values.iter().fold(1, |hash, value| (7 * hash + value) % 11) % 3 != 0;
        self.model.predicate(self.exprs(&items), test);
        self.expect(move |values| test(&all_of(&items, values)));
    }
}

//! A learner on each thread, passing their best nogoods to each other.
//!
//! The *leader* sets the length of a turn, and the helpers work for as long as it does. If the first solution
//! is wanted, the leader reads no nogoods and only its solution counts, so the helpers change nothing but how
//! soon a refutation comes.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard};

use super::learner::{Learner, Settings};
use super::log::{Fate, Log};
use crate::contract::{Goal, Observer, Remark, Rules, View};
use crate::facts::{Fact, Numbering};
use crate::run::{Run, SetOnDrop, Standing, Stop, Ticker, lock, unlocked};

/// The most atoms that a learner takes on. Its tables are then about a gigabyte.
const MAX_ATOMS: usize = 1 << 23;
/// The steps between two looks at the other learners: about a millisecond.
const STRETCH: u64 = 100_000;
/// The steps that the leader works alone, since most searches are over by then.
const HEAD_START: u64 = 1_000_000;
/// A mailbox that holds this many literals takes no more.
const MAILBOX_SIZE: usize = 1 << 16;

/// Hears what happens to each nogood, in an order in which each follows from those before it that are not forgotten.
pub type Journal<'a> = &'a mut (dyn FnMut(Fate, &[Fact]) + Send);

type TurnEnding = Result<Standing<Vec<usize>>, Stop>;

pub struct Team<'a> {
    rules: Box<dyn Rules + 'a>,
    atoms: usize,
    /// The leader first. A learner is made when it first has a turn.
    learners: Vec<Option<Learner>>,
    post_office: Mutex<PostOffice<'a>>,
    /// Whether a helper has found a solution that does not count, so that there is nothing to help with.
    is_solvable: AtomicBool,
}

/// What the learners share.
struct PostOffice<'a> {
    /// One for each learner.
    mailboxes: Vec<Log>,
    journal: Option<Journal<'a>>,
}

impl<'a> Team<'a> {
    /// `None` if the rules have too many values.
    pub(crate) fn new(rules: Box<dyn Rules + 'a>, journal: Option<Journal<'a>>) -> Option<Self> {
        let atoms = rules.sizes().into_iter().map(Numbering::atoms_for).fold(0, usize::saturating_add);
        let post_office = Mutex::new(PostOffice { mailboxes: vec![Log::default()], journal });
        (atoms <= MAX_ATOMS).then(|| Self {
            rules,
            atoms,
            learners: vec![None],
            post_office,
            is_solvable: false.into(),
        })
    }

    /// About the steps that it takes to make a learner.
    pub(crate) fn setup_steps(&self) -> u64 {
        4 * self.atoms as u64
    }

    /// The leader's work so far.
    pub(crate) fn steps(&self) -> u64 {
        self.learners[0].as_ref().map_or(0, |leader| self.setup_steps() + leader.steps())
    }

    /// Searches on until the leader has taken about this many `steps`. A solution is each aspect's value.
    pub(crate) fn search(&mut self, run: &Run, goal: Goal, steps: u64) -> TurnEnding {
        let memory = || run.threads.share_of_machine().saturating_mul(run.threads.count());
        let wanted = match &self.learners[0] {
            Some(leader) if self.steps() >= HEAD_START && !self.is_solvable.load(Relaxed) => {
                (memory() / leader.base_bytes().max(1)).clamp(1, run.threads.count())
            }
            _ => 1,
        };
        let (has_helpers, size) = (wanted > 1, wanted.max(self.learners.len()));
        self.learners.resize_with(size, || None);
        self.post_office().mailboxes.resize_with(size, Log::default);

        let mut learners = std::mem::take(&mut self.learners);
        let turn =
            Turn { team: self, run, goal, is_over: false.into(), ending: Mutex::new(Ok(Standing::Open)) };
        let (leader, helpers) = learners.split_first_mut().expect("there is a leader");
        if has_helpers {
            run.threads.scope(|scope| {
                for (number, seat) in (1..).zip(helpers) {
                    let turn = &turn;
                    scope.spawn(move |_| turn.work(number, seat, u64::MAX));
                }
                turn.work(0, leader, steps);
            });
        } else {
            turn.work(0, leader, steps);
        }
        let ending = unlocked(turn.ending);
        self.learners = learners;
        ending
    }

    /// Has one learner search to the end, in view of an `observer`, who sees its facts in the words of the `problem`.
    pub(crate) fn search_in_view(
        &self,
        run: &Run,
        problem: &dyn View,
        observer: &mut dyn Observer,
    ) -> TurnEnding {
        observer.remark(Remark::Posed, problem);
        let Some(mut learner) = Learner::new(&*self.rules, &Settings::of(run, 0)) else {
            observer.remark(Remark::Refuted, problem);
            return Ok(Standing::Refuted);
        };
        let standing = learner.search_in_view(&*self.rules, problem, observer, &mut Ticker::new(run));
        run.budget.add_stats(&learner.stats);
        Ok(standing?.map(|()| learner.facts().values()))
    }

    fn post_office(&self) -> MutexGuard<'_, PostOffice<'a>> {
        lock(&self.post_office)
    }
}

struct Turn<'t, 'a> {
    team: &'t Team<'a>,
    run: &'t Run,
    goal: Goal,
    is_over: AtomicBool,
    ending: Mutex<TurnEnding>,
}

impl Turn<'_, '_> {
    fn work(&self, number: usize, seat: &mut Option<Learner>, steps: u64) {
        let _guard = (number == 0).then(|| SetOnDrop(&self.is_over));
        let ending = match self.search(number, seat, steps) {
            Ok(Standing::Open) => return,
            Ok(Standing::Solved(_)) if number > 0 && self.goal == Goal::First => {
                self.team.is_solvable.store(true, Relaxed);
                return;
            }
            ending => ending,
        };
        self.is_over.store(true, Relaxed);

        let mut known = lock(&self.ending);
        if matches!(*known, Ok(Standing::Open) | Err(_)) {
            *known = ending;
        }
    }

    fn search(&self, number: usize, seat: &mut Option<Learner>, steps: u64) -> TurnEnding {
        let rules = &*self.team.rules;
        if seat.is_none() && !self.is_over.load(Relaxed) {
            let Some(learner) = Learner::new(rules, &Settings::of(self.run, number)) else {
                return Ok(Standing::Refuted);
            };
            *seat = Some(learner);
        }
        let Some(learner) = seat else { return Ok(Standing::Open) };
        let (mut ticker, end) = (Ticker::new(self.run), learner.steps().saturating_add(steps));
        let mut ending = Ok(Standing::Open);
        while matches!(ending, Ok(Standing::Open)) && learner.steps() < end && !self.is_over.load(Relaxed) {
            let searched = learner.search(rules, STRETCH.min(end - learner.steps()), &mut ticker);
            ending = searched.map(|standing| standing.map(|()| learner.facts().values()));
            self.exchange(number, learner);
        }
        self.run.budget.add_stats(&std::mem::take(&mut learner.stats));
        ending
    }

    /// Hands in a learner's log, and fetches its mail.
    fn exchange(&self, number: usize, learner: &mut Learner) {
        let PostOffice { mailboxes, journal } = &mut *self.team.post_office();
        if let Some(journal) = journal {
            let mut facts = Vec::new();
            for (fate, members) in learner.log.iter() {
                facts.clear();
                facts.extend(members.iter().map(|&member| learner.numbering().fact(member)));
                journal(fate, &facts);
            }
        }
        let first_reader = usize::from(self.goal == Goal::First);
        for (_, mailbox) in
            mailboxes.iter_mut().enumerate().skip(first_reader).filter(|&(own, _)| own != number)
        {
            for (fate, members) in learner.log.iter() {
                if fate == Fate::Shared && mailbox.size() < MAILBOX_SIZE {
                    mailbox.push(fate, members);
                }
            }
        }
        learner.log.clear();
        if learner.inbox.size() == 0 {
            std::mem::swap(&mut learner.inbox, &mut mailboxes[number]);
        }
    }
}

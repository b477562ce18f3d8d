//! Which atoms took part in the most dead ends of late.

const ABSENT: u32 = u32::MAX;
/// Scores are scaled down when they get this high.
const CEILING: f32 = 1e30;

/// A queue of atoms, the most active first. It is a binary heap that knows where each atom is.
pub(super) struct Activity {
    scores: Vec<f32>,
    heap: Vec<u32>,
    /// Each atom's place in the heap.
    places: Vec<u32>,
    /// What a dead end adds. Raising it is cheaper than lowering every score.
    reward: f32,
}

impl Activity {
    /// Queues all the atoms, to come in this order until some are rewarded.
    pub fn new(order: Vec<u32>) -> Self {
        let (mut scores, mut places) = (vec![0.0; order.len()], vec![ABSENT; order.len()]);
        for (place, &atom) in order.iter().enumerate() {
            scores[atom as usize] = 1.0 / (1 + place) as f32;
            places[atom as usize] = place as u32;
        }
        Self { scores, heap: order, places, reward: 1.0 }
    }

    /// Makes room for this many atoms. The new ones are not queued.
    pub fn grow(&mut self, atoms: usize) {
        self.scores.resize(atoms, 0.0);
        self.places.resize(atoms, ABSENT);
    }

    /// Empties the queue, and forgets the rewards of the atoms that are not kept.
    pub fn keep_only(&mut self, is_kept: &[bool]) {
        self.heap.drain(..).for_each(|atom| self.places[atom as usize] = ABSENT);
        for (atom, &is_kept) in is_kept.iter().enumerate() {
            if is_kept { self.queue(atom) } else { self.scores[atom] = 0.0 }
        }
    }

    pub fn score(&self, atom: usize) -> f32 {
        self.scores[atom]
    }

    /// About the number of recent dead ends that an atom took part in.
    pub fn recent(&self, atom: usize) -> f32 {
        self.scores[atom] / self.reward
    }

    #[inline]
    pub fn reward(&mut self, atom: usize) {
        self.scores[atom] += self.reward;
        if self.places[atom] != ABSENT {
            self.lift(atom as u32, self.places[atom] as usize);
        }
    }

    /// Makes all rewards so far count for this `share` of what they did.
    pub fn fade(&mut self, share: f32) {
        self.reward /= share;
        if self.reward > CEILING {
            self.scores.iter_mut().for_each(|score| *score /= CEILING);
            self.reward /= CEILING;
        }
    }

    #[inline]
    pub fn queue(&mut self, atom: usize) {
        if self.places[atom] == ABSENT {
            self.heap.push(atom as u32);
            self.lift(atom as u32, self.heap.len() - 1);
        }
    }

    pub fn first(&self) -> Option<usize> {
        self.heap.first().map(|&atom| atom as usize)
    }

    pub fn drop_first(&mut self) {
        self.places[self.heap.swap_remove(0) as usize] = ABSENT;
        let Some(&atom) = self.heap.first() else { return };
        let (score, mut place) = (self.scores[atom as usize], 0);
        while let Some(&left) = self.heap.get(2 * place + 1) {
            let right = self.heap.get(2 * place + 2).copied().unwrap_or(left);
            let child = 2 * place + 1 + usize::from(self.scores[right as usize] > self.scores[left as usize]);
            if self.scores[self.heap[child] as usize] <= score {
                break;
            }
            self.put(self.heap[child], place);
            place = child;
        }
        self.put(atom, place);
    }

    #[inline]
    fn lift(&mut self, atom: u32, mut place: usize) {
        let score = self.scores[atom as usize];
        while place > 0 && self.scores[self.heap[(place - 1) / 2] as usize] < score {
            self.put(self.heap[(place - 1) / 2], place);
            place = (place - 1) / 2;
        }
        self.put(atom, place);
    }

    #[inline]
    fn put(&mut self, atom: u32, place: usize) {
        self.heap[place] = atom;
        self.places[atom as usize] = place as u32;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_active_of_the_queued_atoms_comes_first() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut activity, mut is_queued) = (Activity::new((0..30).collect()), [true; 30]);
        for _ in 0..20_000 {
            let atom = rng.usize(..30);
            match (rng.u8(..4), activity.first()) {
                (0, Some(first)) => {
                    activity.drop_first();
                    is_queued[first] = false;
                }
                (1, _) => activity.reward(atom),
                (2, _) => activity.fade(0.9),
                _ => {
                    activity.queue(atom);
                    is_queued[atom] = true;
                }
            }
            let best =
                (0..30).filter(|&atom| is_queued[atom]).map(|atom| activity.score(atom)).reduce(f32::max);
            assert_eq!(activity.first().map(|atom| activity.score(atom)), best);
        }
    }
}

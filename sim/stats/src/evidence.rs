//! Decides what a page of results, in a terminal or in a browser, may call "clear".
//!
//! A page asks many questions of one run, such as "is any seat favoured?", and each question takes several tests, such
//! as one for each seat. If every test went by a 95% interval, most pages would report some effect that is only luck.
//! So a page has one allowance for error. Its questions share the allowance equally, and the tests of a question
//! share that question's part (Bonferroni's rule). The wider intervals that result are used for testing only: pages
//! print the same intervals as the run's files.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::interval::student;
use super::jackknife::GROUPS;
use super::summary::Interval;

/// A page promises a false finding in at most 5% of runs, and divides that by this number. The margin is needed
/// because intervals are approximate, above all in small runs.
const MARGIN: usize = 2;

/// One page's allowance for error.
pub struct Evidence {
    /// The degrees of freedom of Student's t, which sets how much the intervals are widened.
    freedom: u64,
    /// How many questions share the allowance.
    questions: usize,
    /// The names of the questions that have been asked so far.
    asked: RefCell<BTreeSet<String>>,
}

impl Evidence {
    /// Writes a page whose intervals rest on at least this many deals (independent shuffles of the cards).
    ///
    /// `write` is called twice, and the first call only counts the questions. So `write` must ask the same questions
    /// whatever their answers are.
    pub fn weigh<T>(deals: u64, write: impl Fn(&Self) -> T) -> T {
        let mut evidence = Self::new(deals, 1);
        write(&evidence);
        evidence.questions = evidence.asked.get_mut().len().max(1);
        write(&evidence)
    }

    /// The allowance of a page that knows beforehand how many questions it asks.
    pub fn new(deals: u64, questions: usize) -> Self {
        // The jackknife's intervals, which rest on `GROUPS` groups of deals, have the fewest degrees of freedom on a
        // page. Using their number for every interval means that none is widened too little.
        Self { freedom: deals.clamp(2, GROUPS) - 1, questions, asked: RefCell::default() }
    }

    /// A question that takes this many tests, each on an ordinary 95% interval. A page may ask the same question twice,
    /// such as in its opening and under a chart. Questions with the same `name` share one part of the allowance.
    pub fn ask(&self, name: &str, tests: usize) -> Question {
        self.ask_joint(name, tests, 1)
    }

    /// Like [`ask`](Self::ask), for intervals that were already widened so that `joint` of them hold all at once.
    pub fn ask_joint(&self, name: &str, tests: usize, joint: usize) -> Question {
        self.asked.borrow_mut().extend((tests > 0).then(|| name.to_owned()));
        Question { widening: student(self.freedom, MARGIN * self.questions * tests) / student(self.freedom, joint) }
    }
}

/// Tests estimates against one question's part of a page's allowance.
#[derive(Clone, Copy)]
pub struct Question {
    /// How many times wider than its printed interval an estimate's tested interval is.
    widening: f64,
}

impl Question {
    /// The values that the run cannot rule out, given an estimate and its printed interval.
    pub fn plausible(self, value: f64, ci: Option<Interval>) -> Option<Interval> {
        ci.map(|ends| ends.map(|end| value + self.widening * (end - value)))
    }

    /// 1 if an estimate is clearly above `baseline`, -1 if it is clearly below, and 0 if luck could explain the gap.
    pub fn side(self, value: f64, ci: Option<Interval>, baseline: f64) -> f64 {
        self.plausible(value, ci).map_or(0.0, |[low, high]| f64::from(low > baseline) - f64::from(high < baseline))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_with_more_questions_needs_a_larger_effect() {
        let side_among = |names: &[&str]| {
            Evidence::weigh(1000, |evidence| {
                let questions: Vec<_> = names.iter().map(|name| evidence.ask(name, 1)).collect();
                questions[0].side(-1.25, Some([-2.25, -0.25]), 0.0)
            })
        };
        assert_eq!(side_among(&["seats"]), -1.0);
        assert_eq!(side_among(&["seats", "seats"]), -1.0);
        assert_eq!(side_among(&["seats", "cards"]), 0.0);
    }
}

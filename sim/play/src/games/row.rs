//! One row of `games.csv`, written without formatting or allocation.

use std::sync::LazyLock;

/// One seat's share of a win or a loss, by how many seats split it.
pub const SHARES: [&str; 9] =
    ["0", "1", "0.5", "0.3333333333333333", "0.25", "0.2", "0.16666666666666666", "0.14285714285714285", "0.125"];

const SMALL: i32 = 1000;

/// Each number from `-SMALL` up to `SMALL` after a comma, with its length in the last byte.
static SMALL_FIELDS: LazyLock<Vec<[u8; 8]>> = LazyLock::new(|| {
    let field = |number: i32| {
        let text = format!(",{number}");
        std::array::from_fn(|index| {
            if index == 7 { text.len() as u8 } else { text.as_bytes().get(index).copied().unwrap_or(0) }
        })
    };
    (-SMALL..SMALL).map(field).collect()
});

/// A row being written. Each field brings the comma before it.
pub struct Row<'a> {
    out: &'a mut Vec<u8>,
    small: &'a [[u8; 8]],
}

impl<'a> Row<'a> {
    #[inline]
    pub fn new(out: &'a mut Vec<u8>) -> Self {
        Self { out, small: &SMALL_FIELDS }
    }

    #[inline]
    pub fn number(&mut self, number: i32) {
        // Scores are small and of unpredictable length: a fixed-size copy from a table needs no branch on that.
        match self.small.get(number.wrapping_add(SMALL) as usize) {
            Some(field) => {
                let end = self.out.len() + usize::from(field[7]);
                self.out.extend_from_slice(field);
                self.out.truncate(end);
            }
            None => self.text(itoa::Buffer::new().format(number).as_bytes()),
        }
    }

    #[inline]
    pub fn share(&mut self, among: usize) {
        if among < 2 { self.number(among as i32) } else { self.text(SHARES[among].as_bytes()) }
    }

    /// A field that is already quoted, if it needs to be.
    #[inline]
    pub fn text(&mut self, field: &[u8]) {
        self.out.push(b',');
        self.out.extend_from_slice(field);
    }
}

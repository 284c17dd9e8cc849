//! Writes one row of `games.csv`, which has a row for each seat of each game. There are millions of rows, so this
//! avoids `format!` and allocation.

use std::sync::LazyLock;

/// One seat's share of a win or a loss as text, indexed by the number of seats that split it.
pub const SHARES: [&str; 9] =
    ["0", "1", "0.5", "0.3333333333333333", "0.25", "0.2", "0.16666666666666666", "0.14285714285714285", "0.125"];

const SMALL: i32 = 1000;

/// The ready-made field of each number from `-SMALL` up to `SMALL`, such as `,-12`. The last byte holds its length.
static SMALL_FIELDS: LazyLock<Vec<[u8; 8]>> = LazyLock::new(|| {
    let field = |number: i32| {
        let text = format!(",{number}");
        std::array::from_fn(|index| {
            if index == 7 { text.len() as u8 } else { text.as_bytes().get(index).copied().unwrap_or(0) }
        })
    };
    (-SMALL..SMALL).map(field).collect()
});

/// A row being written. Each field writes the comma that comes before it.
pub struct CsvRow<'a> {
    out: &'a mut Vec<u8>,
    small: &'a [[u8; 8]],
}

impl<'a> CsvRow<'a> {
    #[inline]
    pub fn new(out: &'a mut Vec<u8>) -> Self {
        Self { out, small: &SMALL_FIELDS }
    }

    #[inline]
    pub fn number(&mut self, number: i32) {
        // Scores are small, but their length is unpredictable. Copying eight bytes and then cutting off the excess
        // avoids a branch on that length.
        match self.small.get(number.wrapping_add(SMALL) as usize) {
            Some(field) => {
                let end = self.out.len() + usize::from(field[7]);
                self.out.extend_from_slice(field);
                self.out.truncate(end);
            }
            None => self.text(itoa::Buffer::new().format(number).as_bytes()),
        }
    }

    /// Adds a seat's share of a win or a loss that `among` seats split. `among` is 0 for a seat that has no share.
    #[inline]
    pub fn share(&mut self, among: usize) {
        if among < 2 { self.number(among as i32) } else { self.text(SHARES[among].as_bytes()) }
    }

    /// Adds a field as it is. The caller must have quoted it, if it needs quotes.
    #[inline]
    pub fn text(&mut self, field: &[u8]) {
        self.out.push(b',');
        self.out.extend_from_slice(field);
    }
}

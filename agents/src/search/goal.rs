//! What a seat plays for.

/// What a seat of `tricks` plays for. The lowest total wins and the highest loses, so the three differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// As few points as it can.
    #[default]
    Points,
    /// The lowest total at the table.
    Win,
    /// Anything but the highest total.
    AvoidLast,
}
